//! The classes that scripts see. `MoteFX3D` and `MoteFX2D` are declared once, and pass everything to a [`Player`].

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{INode2D, INode3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::place::{self, Host};
use crate::player::{PREFIX, Player};
use crate::{library, lights, report, server};
use motefx_sim::{EmitFrom, GamePoint};

/// What belongs to no one node.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
struct MoteFX;

#[godot_api]
impl MoteFX {
    /// Reads an effect's file ahead of its first play, and returns whether it is good.
    #[func]
    fn read_effect(path: GString) -> bool {
        library::open(&path).version().is_some()
    }

    /// Moves every 3D effect and its particles, for a game that has moved its whole world by this much.
    #[func]
    fn shift_origin(offset: Vector3) {
        server::shift_origin(offset);
    }

    /// Limits the particles in view in each world. 0 lifts the limit.
    #[func]
    fn set_particle_budget(particles: i64) {
        server::set_budget(usize::try_from(particles).ok().filter(|&particles| particles > 0));
    }

    /// Sets the quality that levels of detail go by, from 0 for the slowest device to 1.
    #[func]
    fn set_quality(quality: f32) {
        server::set_quality(quality);
    }

    /// Sets how many of the effects' lights become Godot's in each world. It is 8 at first.
    #[func]
    fn set_light_limit(lights: i64) {
        lights::set_limit(usize::try_from(lights).unwrap_or(0));
    }
}

macro_rules! effect_node {
    (
        $class:ident: $base:ident, $interface:ident, $host:ident, $vector:ident, $vectors:ident, $from_script:ident,
        $notification:ident, $entered:ident, $exited:ident,
        $($setting:ident, $get:ident, $set:ident: $type:ident [$($export:tt)*],)*
    ) => {
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        struct $class {
            #[var(get, set, hint = RESOURCE_TYPE, hint_string = "MoteFXEffect,JSON", usage_flags = [STORAGE, EDITOR])]
            effect: PhantomVar<Option<Gd<Resource>>>,
            #[var(get = is_playing, set, usage_flags = [STORAGE, EDITOR])]
            playing: PhantomVar<bool>,
            #[var(get, set, hint = RANGE, hint_string = "-1,4294967295,1", usage_flags = [STORAGE, EDITOR])]
            seed: PhantomVar<i64>,
            #[var(get, set = seek, hint = RANGE, hint_string = "0,10,0.001,or_greater,suffix:s", usage_flags = [EDITOR])]
            time: PhantomVar<f64>,
            $(
                #[var(get = $get, set = $set, $($export)* usage_flags = [STORAGE, EDITOR])]
                $setting: PhantomVar<$type>,
            )*
            player: Rc<RefCell<Player>>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            #[signal]
            fn finished();

            #[signal]
            fn cue(name: GString);

            #[signal]
            fn particle_died(emitter: GString, position: $vector, velocity: $vector);

            #[signal]
            fn particle_collided(emitter: GString, position: $vector, velocity: $vector, normal: $vector);

            /// Plays one cycle of an effect at a global position, in a new child of `parent` that then frees itself.
            #[func]
            fn spawn(effect: Option<Gd<Resource>>, parent: Option<Gd<Node>>, position: $vector) -> Option<Gd<$class>> {
                let Some(mut parent) = parent.filter(|parent| parent.is_inside_tree()) else {
                    report("spawn", "the parent must be in the scene tree");
                    return None;
                };
                let mut node = $class::new_alloc();
                let player = node.bind().player.clone();
                player.borrow_mut().one_shot = true;
                player.borrow_mut().set_effect(effect);
                parent.add_child(&node);
                if !node.is_inside_tree() {
                    node.free();
                    return None;
                }
                node.set_global_position(position);
                let free = node.callable("queue_free");
                node.connect("finished", &free);
                // It has no good file.
                if player.borrow().is_finished() {
                    node.queue_free();
                }
                Some(node)
            }

            #[func]
            fn play(&mut self) {
                self.player.borrow_mut().play();
            }

            #[func]
            fn stop(&mut self) {
                self.player.borrow_mut().stop();
            }

            #[func]
            fn seek(&mut self, seconds: f64) {
                self.player.borrow_mut().seek(seconds);
            }

            #[func]
            fn teleport(&mut self) {
                self.player.borrow_mut().teleport();
            }

            #[func]
            fn emit(&mut self, emitter: GString, count: i64) {
                self.player.borrow_mut().emit(&emitter.to_string(), count, None);
            }

            #[func]
            fn emit_from(&mut self, emitter: GString, count: i64, position: $vector, velocity: $vector) {
                let mut from = EmitFrom::at(place::$from_script(position).to_array());
                from.velocity = place::$from_script(velocity).to_array();
                self.player.borrow_mut().emit(&emitter.to_string(), count, Some(from));
            }

            /// Gives the places, in the node's own space, that emitters with `launch.points` emit from. The other lists
            /// may be shorter.
            #[func]
            fn set_points(
                &mut self,
                positions: $vectors,
                #[opt(default = &$vectors::new())] normals: $vectors,
                #[opt(default = &$vectors::new())] velocities: $vectors,
                #[opt(default = &PackedColorArray::new())] colors: PackedColorArray,
            ) {
                let (normals, velocities, colors) = (normals.as_slice(), velocities.as_slice(), colors.as_slice());
                let own = |vector: &$vector| place::$from_script(*vector).to_array();
                let points = positions.as_slice().iter().enumerate().map(|(index, position)| {
                    let mut point = GamePoint::at(own(position));
                    point.normal = normals.get(index).map_or(point.normal, own);
                    point.velocity = velocities.get(index).map_or(point.velocity, own);
                    point.color = colors.get(index).map_or(point.color, |color| [color.r, color.g, color.b, color.a]);
                    point
                });
                self.player.borrow_mut().set_points(points);
            }

            #[func]
            fn reserve(&mut self, count: i64) {
                self.player.borrow().reserve(usize::try_from(count).unwrap_or(0));
            }

            #[func]
            fn set_parameter(&mut self, name: GString, value: Variant) {
                self.player.borrow_mut().set_parameter(&name.to_string(), &value);
            }

            #[func]
            fn get_parameter(&self, name: GString) -> Variant {
                self.player.borrow().parameter(&name.to_string()).unwrap_or_default()
            }

            #[func]
            fn is_finished(&self) -> bool {
                self.player.borrow().is_finished()
            }

            #[func]
            fn get_particle_count(&self) -> i64 {
                self.player.borrow().with_instance(|instance| instance.live() as i64).unwrap_or(0)
            }

            #[func]
            fn get_hash(&self) -> GString {
                let hash = self.player.borrow().with_instance(|instance| instance.hash());
                GString::from(&format!("{:016x}", hash.unwrap_or(0)))
            }

            #[func]
            fn get_effect(&self) -> Option<Gd<Resource>> {
                self.player.borrow().effect()
            }

            #[func]
            fn set_effect(&mut self, effect: Option<Gd<Resource>>) {
                self.player.borrow_mut().set_effect(effect);
                self.base_mut().notify_property_list_changed();
            }

            #[func]
            fn is_playing(&self) -> bool {
                self.player.borrow().is_playing()
            }

            #[func]
            fn set_playing(&mut self, playing: bool) {
                self.player.borrow_mut().set_playing(playing);
            }

            #[func]
            fn get_seed(&self) -> i64 {
                self.player.borrow().seed()
            }

            #[func]
            fn set_seed(&mut self, seed: i64) {
                self.player.borrow_mut().set_seed(seed);
            }

            #[func]
            fn get_time(&self) -> f64 {
                self.player.borrow().time()
            }

            $(
                #[func]
                fn $get(&self) -> $type {
                    self.player.borrow().settings.$setting
                }

                #[func]
                fn $set(&mut self, value: $type) {
                    self.player.borrow_mut().settings.$setting = value;
                    self.player.borrow_mut().note_change();
                }
            )*
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                use $notification as Notice;
                match what {
                    Notice::$entered => server::enter(&self.player, Host::$host(self.to_gd().upcast())),
                    Notice::$exited => server::exit(self.to_gd().instance_id()),
                    Notice::RESET_PHYSICS_INTERPOLATION => self.player.borrow_mut().teleport(),
                    Notice::TRANSFORM_CHANGED | Notice::VISIBILITY_CHANGED | Notice::PAUSED | Notice::UNPAUSED => {
                        self.player.borrow_mut().note_change();
                    }
                    _ => {}
                }
            }

            fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
                self.player.borrow().properties()
            }

            fn on_get(&self, property: StringName) -> Option<Variant> {
                let property = property.to_string();
                let name = property.strip_prefix(PREFIX)?;
                self.player.borrow().parameter(name)
            }

            fn on_set(&mut self, property: StringName, value: Variant) -> bool {
                let property = property.to_string();
                let Some(name) = property.strip_prefix(PREFIX) else { return false };
                self.player.borrow_mut().set_parameter(name, &value);
                true
            }

            fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
                let property = property.to_string();
                let name = property.strip_prefix(PREFIX)?;
                self.player.borrow().default_parameter(name)
            }
        }
    };
}

effect_node! {
    MoteFX3D: Node3D, INode3D, Spatial, Vector3, PackedVector3Array, from_spatial,
    Node3DNotification, ENTER_WORLD, EXIT_WORLD,
    paused, is_paused, set_paused: bool [],
    speed, get_speed, set_speed: f32 [hint = RANGE, hint_string = "0,4,0.01,or_greater",],
    priority, get_priority, set_priority: i32 [],
    layers, get_layers, set_layers: u32 [hint = LAYERS_3D_RENDER,],
    max_distance, get_max_distance, set_max_distance: f32 [hint = RANGE, hint_string = "0,500,0.1,or_greater,suffix:m",],
}

effect_node! {
    MoteFX2D: Node2D, INode2D, Canvas, Vector2, PackedVector2Array, from_canvas,
    CanvasItemNotification, ENTER_CANVAS, EXIT_CANVAS,
    paused, is_paused, set_paused: bool [],
    speed, get_speed, set_speed: f32 [hint = RANGE, hint_string = "0,4,0.01,or_greater",],
    priority, get_priority, set_priority: i32 [],
}
