//! The effects of one 3D world or one canvas: their manager, their signals and their draw lists.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use godot::prelude::*;
use motefx_sim::{DrawData, EventKind, GameCollider, Handle, Manager, ManagerEvent, Options, Play, PlayError, View};

use crate::draw::{DrawList, Frame, Target};
use crate::library::{EffectFile, Version};
use crate::lights::{CanvasLights, SpatialLights};
use crate::place::Host;
use crate::report;
use crate::scene::{self, Lighting, Sight};

/// The most deaths and collisions that a node signals in one frame.
const EVENT_CAPACITY: usize = 256;

/// The signals of a particle's death, and of its collision.
pub const PARTICLE_SIGNALS: [&str; 2] = ["particle_died", "particle_collided"];

/// Something to tell scripts of, once nothing is borrowed that they could call.
pub struct Notice {
    pub node: Gd<Node>,
    pub signal: &'static str,
    pub arguments: Vec<Variant>,
}

pub struct World {
    pub manager: Manager,
    id: Rid,
    /// It is absent for a canvas.
    spatial: Option<Gd<godot::classes::World3D>>,
    hosts: HashMap<Handle, (Host, Rc<EffectFile>)>,
    /// A list for each mask of visual layers that is in use.
    lists: BTreeMap<u32, (DrawList, SpatialLights)>,
    canvas_lights: CanvasLights,
    sight: Sight,
}

impl World {
    pub fn new(host: &Host) -> Self {
        let mut options = Options::default();
        options.event_capacity = EVENT_CAPACITY;
        let spatial = match host {
            Host::Spatial(node) => node.get_world_3d(),
            Host::Canvas(_) => None,
        };
        let (hosts, lists, canvas_lights, sight) = Default::default();
        Self { manager: Manager::with_options(&options), id: host.world(), spatial, hosts, lists, canvas_lights, sight }
    }

    /// Whether nothing but this is left of the world. A canvas cannot be asked, so its pools last while it has nodes.
    pub fn is_abandoned(&self) -> bool {
        self.spatial.as_ref().is_none_or(|world| world.get_reference_count() == 1)
    }

    /// The handle names nothing if the file has no good version.
    pub fn play(&mut self, file: &Rc<EffectFile>, play: &Play, host: &Host) -> Result<Handle, PlayError> {
        let Some(version) = file.version() else { return Ok(Handle::default()) };
        self.prepare(&version, 0)?;
        let handle = self.manager.play(&version.program, play)?;
        self.hosts.insert(handle, (host.clone(), file.clone()));
        Ok(handle)
    }

    /// Makes an effect's shaders and meshes, and `count` instances of it.
    pub fn prepare(&mut self, version: &Version, count: usize) -> Result<(), PlayError> {
        let target = if self.spatial.is_some() { Target::Scenario(self.id, 0) } else { Target::Canvas(self.id) };
        for layer in &version.layers {
            layer.geometry(target);
        }
        self.manager.preload(&version.program, count)
    }

    pub fn shift_origin(&mut self, offset: Vector3) {
        if self.spatial.is_some() {
            self.manager.shift_origin(offset.to_array()).unwrap_or_else(|error| report("shift_origin", error));
        }
    }

    pub fn remove(&mut self, handle: Handle) {
        self.manager.remove(handle);
        self.hosts.remove(&handle);
    }

    pub fn update(&mut self, seconds: f64, colliders: &[(Rid, GameCollider)], notices: &mut Vec<Notice>) {
        match &self.spatial {
            Some(world) => self.sight.look_at_world(world),
            None => self.sight.look_at_canvas(self.id),
        }
        let own: Vec<_> = colliders.iter().filter(|(world, _)| *world == self.id).map(|&(_, one)| one).collect();
        self.manager.set_colliders(&own).unwrap_or_else(|error| report(crate::colliders::GROUP, error));
        self.manager.update(seconds, &self.sight.viewers);

        // Cues go first, since a node may free itself when it finishes.
        for (handle, cue) in self.manager.cues() {
            let node = self.hosts.get(handle).map(|(host, _)| host.node());
            notices.extend(node.map(|node| Notice { node, signal: "cue", arguments: vec![(&*cue.name).to_variant()] }));
        }
        let names = PARTICLE_SIGNALS.map(StringName::from);
        for event in self.manager.events() {
            let (ManagerEvent::Finished(handle) | ManagerEvent::Particle(handle, _) | ManagerEvent::Refused(handle, _)) =
                *event;
            let Some((host, file)) = self.hosts.get(&handle) else { continue };
            let node = host.node();
            match event {
                ManagerEvent::Finished(_) => notices.push(Notice { node, signal: "finished", arguments: Vec::new() }),
                ManagerEvent::Refused(_, why) => report(&file.path, why),
                ManagerEvent::Particle(_, event) => {
                    let collided = event.kind == EventKind::Collision;
                    let is_heard = host.has_connections(&names[usize::from(collided)]);
                    let Some(program) = file.program().filter(|_| is_heard) else { continue };
                    let emitter = program.emitter_name(event.emitter);
                    let mut arguments =
                        vec![emitter.to_variant(), host.to_script(event.position), host.to_script(event.velocity)];
                    arguments.extend(collided.then(|| host.direction_to_script(event.normal)));
                    notices.push(Notice { node, signal: PARTICLE_SIGNALS[usize::from(collided)], arguments });
                }
            }
        }
    }

    /// Draws all the effects of a 3D world, sorted for its main camera. Of a canvas it shows only the lights.
    pub fn draw(&mut self, data: &mut DrawData) {
        let Some(world) = &self.spatial else { return self.light_canvas() };
        let (manager, id) = (&self.manager, self.id);
        let shown = manager.iter().filter(|(_, play)| play.is_shown() && play.settings().layers != 0);
        for (_, play) in shown.clone() {
            let layers = play.settings().layers;
            self.lists
                .entry(layers)
                .or_insert_with(|| (DrawList::new(Target::Scenario(id, layers)), SpatialLights::new(id, layers)));
        }
        let lighting = Lighting::of(world, self.sight.camera.as_ref());
        let frame = Frame { view: self.sight.view, lighting, is_linear: true };
        for (&layers, (list, lights)) in &mut self.lists {
            let plays = shown.clone().filter(|(_, play)| play.settings().layers == layers);
            data.fill(plays.filter_map(|(handle, _)| manager.instance(handle)), &frame.view);
            list.show(data, &frame);
            lights.show(data.lights());
        }
    }

    fn light_canvas(&mut self) {
        let mut lights = Vec::new();
        for instance in self.manager.shown(u32::MAX).filter(|instance| instance.program().has_lights()) {
            instance.each_light(&mut |light| lights.push(light));
        }
        motefx_sim::Light::sort(&mut lights, &self.sight.view);
        self.canvas_lights.show(self.id, &lights);
    }

    /// Draws one effect of a canvas.
    pub fn draw_alone(&self, handle: Handle, host: &Host, list: &mut DrawList, data: &mut DrawData) {
        let is_linear = host.node().get_viewport().is_some_and(|viewport| scene::has_linear_canvas(&viewport));
        let frame = Frame { view: View::default(), lighting: Lighting::default(), is_linear };
        data.fill(self.manager.instance(handle), &frame.view);
        list.show(data, &frame);
    }
}
