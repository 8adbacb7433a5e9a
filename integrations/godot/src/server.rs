//! Runs all the effects of the scene tree, once in each frame and after the game's scripts and tweens.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{Engine, INode};
use godot::prelude::*;
use motefx_sim::{DrawData, GameCollider};

use crate::library::{self, Change};
use crate::place::Host;
use crate::player::Player;
use crate::world::{Notice, World};
use crate::{colliders, report, scene};

/// How often the files are looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(150);

thread_local! {
    static SERVER: RefCell<Server> = RefCell::default();
}

#[derive(Default)]
struct Server {
    /// Those in the tree, by their nodes' ids.
    players: BTreeMap<i64, Rc<RefCell<Player>>>,
    /// By the id of the scenario or the canvas.
    worlds: BTreeMap<u64, Rc<RefCell<World>>>,
    data: DrawData,
    budget: Option<usize>,
    quality: Option<f32>,
    watched: Option<Instant>,
    has_clock: bool,
}

impl Server {
    fn world_of(&mut self, host: &Host) -> Rc<RefCell<World>> {
        if !std::mem::replace(&mut self.has_clock, true) {
            start_clock(&host.node());
        }
        let world = self.worlds.entry(host.world().to_u64()).or_insert_with(|| {
            let mut world = World::new(host);
            world.manager.set_budget(self.budget);
            world.manager.set_quality(self.quality.unwrap_or(1.0));
            Rc::new(RefCell::new(world))
        });
        world.clone()
    }

    fn update(&mut self, seconds: f64, colliders: &[(Rid, GameCollider)]) -> Vec<Notice> {
        let (mut notices, in_editor) = (Vec::new(), Engine::singleton().is_editor_hint());
        if self.watched.is_none_or(|last| last.elapsed() >= WATCH_PERIOD) {
            self.watched = Some(Instant::now());
            self.players.values().filter(|_| in_editor).for_each(|player| player.borrow_mut().follow_rename());
            library::refresh().into_iter().for_each(|change| self.apply(change, &mut notices));
            self.worlds.retain(|_, world| Rc::strong_count(world) > 1 || !world.borrow().is_abandoned());
        }
        self.players.values().for_each(|player| player.borrow_mut().follow_node(in_editor));
        self.worlds.values().for_each(|world| world.borrow_mut().update(seconds, colliders, &mut notices));
        notices
    }

    fn apply(&mut self, Change { file, old, new }: Change, notices: &mut Vec<Notice>) {
        for world in self.worlds.values() {
            let (manager, Some(old)) = (&mut world.borrow_mut().manager, &old) else { break };
            if let Some(Err(error)) = new.as_ref().map(|new| manager.replace(old, new)) {
                report(&file.path, error);
            }
            manager.unload(old);
        }
        for player in self.players.values().filter(|player| player.borrow().uses(&file)) {
            player.borrow_mut().reloaded();
            let node = player.borrow().node();
            notices.extend(node.map(|node| Notice { node, signal: "property_list_changed", arguments: Vec::new() }));
        }
    }

    fn draw(&mut self) {
        self.data.set_particle_scroll(true);
        self.worlds.values().for_each(|world| world.borrow_mut().draw(&mut self.data));
        self.players.values().for_each(|player| player.borrow_mut().draw(&mut self.data));
    }
}

pub fn enter(player: &Rc<RefCell<Player>>, host: Host) {
    let world = SERVER.with_borrow_mut(|server| {
        server.players.insert(host.node().instance_id().to_i64(), player.clone());
        server.world_of(&host)
    });
    player.borrow_mut().enter(host, world);
}

pub fn exit(node: InstanceId) {
    if let Some(player) = SERVER.with_borrow_mut(|server| server.players.remove(&node.to_i64())) {
        player.borrow_mut().exit();
    }
}

pub fn set_budget(particles: Option<usize>) {
    SERVER.with_borrow_mut(|server| {
        server.budget = particles;
        server.worlds.values().for_each(|world| world.borrow_mut().manager.set_budget(particles));
    });
}

pub fn set_quality(quality: f32) {
    SERVER.with_borrow_mut(|server| {
        server.quality = Some(quality);
        server.worlds.values().for_each(|world| world.borrow_mut().manager.set_quality(quality));
    });
}

pub fn shift_origin(offset: Vector3) {
    SERVER.with_borrow(|server| server.worlds.values().for_each(|world| world.borrow_mut().shift_origin(offset)));
}

pub fn shut_down() {
    SERVER.take();
}

/// The root may be busy adding its children, so the clock joins it when that is done.
fn start_clock(node: &Gd<Node>) {
    let Some(mut root) = node.get_tree().get_root() else { return };
    let mut clock = MoteFXClock::new_alloc();
    scene::note_all(&root.clone().upcast());
    node.get_tree().connect("node_added", &clock.callable("note"));
    clock.set_process_mode(ProcessMode::ALWAYS);
    clock.set_process_priority(i32::MAX);
    let arguments = [clock.to_variant(), false.to_variant(), InternalMode::FRONT.ord().to_variant()];
    root.call_deferred("add_child", &arguments);
}

/// The hidden node that gives the effects their frames.
#[derive(GodotClass)]
#[class(init, tool, internal, base = Node)]
struct MoteFXClock {
    base: Base<Node>,
}

#[godot_api]
impl MoteFXClock {
    #[func]
    fn note(node: Gd<Node>) {
        scene::note(&node);
    }

    #[func]
    fn run_frame(&mut self, seconds: f64) {
        let shapes = self.base().get_tree().get_nodes_in_group(colliders::GROUP);
        let colliders: Vec<_> = shapes.iter_shared().filter_map(colliders::of).collect();
        let notices = SERVER.with_borrow_mut(|server| server.update(seconds, &colliders));
        // A listener may do anything to the tree, which this node is then told of.
        let _unbound = self.base_mut();
        for Notice { mut node, signal, arguments } in notices {
            // An earlier signal's listener may have freed it.
            if node.is_instance_valid() {
                node.emit_signal(signal, &arguments);
            }
        }
        SERVER.with_borrow_mut(Server::draw);
    }
}

#[godot_api]
impl INode for MoteFXClock {
    /// Nodes hear of their moves only after every node has processed. The newest tween runs after that, in the same
    /// frame, and still before Godot passes on what the signals' listeners move.
    fn process(&mut self, seconds: f64) {
        let run = self.base().callable("run_frame").bind(&[seconds.to_variant()]);
        let mut tween = self.base_mut().create_tween();
        tween.set_ignore_time_scale();
        tween.tween_callback(&run);
    }

    fn exit_tree(&mut self) {
        SERVER.with_borrow_mut(|server| server.has_clock = false);
    }
}
