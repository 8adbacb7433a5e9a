//! What a node does, whether it is 2D or 3D: its settings, and its play in its world's manager.

mod followed;
mod frame;
mod parameters;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use motefx_sim::{EmitFrom, GamePoint, Handle, Instance, Play, Playing};

use self::followed::FollowedNode;
pub use self::parameters::PREFIX;
use crate::draw::{DrawList, Target};
use crate::library::{self, EffectFile};
use crate::place::{self, Host};
use crate::report;
use crate::world::World;

/// The properties that need no work when they are set. They are passed on in the next frame.
pub struct Settings {
    pub paused: bool,
    pub speed: f32,
    pub priority: i32,
    pub layers: u32,
    pub max_distance: f32,
}

pub struct Player {
    /// Call [`Self::note_change`] after changing them.
    pub settings: Settings,
    /// Whether it plays one cycle, and then frees its node.
    pub one_shot: bool,
    resource: Option<Gd<Resource>>,
    file: Option<Rc<EffectFile>>,
    seed: i64,
    playing: bool,
    parameters: BTreeMap<String, Variant>,
    points: Vec<GamePoint>,
    /// Where it begins when it next has a world and a good file.
    start_time: Option<f64>,
    placed: Option<Placed>,
}

/// What a player has while its node is in a world.
struct Placed {
    node: FollowedNode,
    world: Rc<RefCell<World>>,
    handle: Handle,
    /// A 2D node has its own list, since it is drawn in its turn among the canvas's items.
    list: Option<DrawList>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            settings: Settings { paused: false, speed: 1.0, priority: 0, layers: 1, max_distance: 0.0 },
            one_shot: false,
            resource: None,
            file: None,
            seed: -1,
            playing: true,
            parameters: BTreeMap::new(),
            points: Vec::new(),
            start_time: None,
            placed: None,
        }
    }
}

impl Player {
    pub fn enter(&mut self, host: Host, world: Rc<RefCell<World>>) {
        let list = match &host {
            Host::Spatial(_) => None,
            Host::Canvas(node) => Some(DrawList::new(Target::Canvas(node.get_canvas_item()))),
        };
        self.placed = Some(Placed { node: FollowedNode::new(host), world, handle: Handle::default(), list });
        self.start_if_wanted();
    }

    /// It goes on from the same time if it enters again.
    pub fn exit(&mut self) {
        self.start_time =
            self.with_play(|play| play.time()).filter(|&time| self.playing && time > 0.0).or(self.start_time);
        self.end();
        self.placed = None;
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        self.placed.as_ref().map(|placed| placed.node.host.node())
    }

    pub fn effect(&self) -> Option<Gd<Resource>> {
        self.resource.clone()
    }

    pub fn set_effect(&mut self, resource: Option<Gd<Resource>>) {
        if self.resource != resource {
            self.end();
            self.file = resource.as_ref().and_then(open);
            self.resource = resource;
            self.start_if_wanted();
        }
    }

    /// Follows its file to where Godot's editor has moved it.
    pub fn follow_rename(&mut self) {
        if let (Some(resource), Some(file)) = (self.resource.clone(), &self.file)
            && resource.get_path() != file.path.as_str()
        {
            self.resource = None;
            self.set_effect(Some(resource));
        }
    }

    pub fn uses(&self, file: &Rc<EffectFile>) -> bool {
        self.file.as_ref().is_some_and(|own| Rc::ptr_eq(own, file))
    }

    /// Follows a new version of its file, which the manager is already playing if there was an old one.
    pub fn reloaded(&mut self) {
        match self.with_play(|_| ()) {
            Some(()) => {
                self.pass_parameters();
                self.pass_points();
            }
            None => self.start_if_wanted(),
        }
    }

    pub fn seed(&self) -> i64 {
        self.seed
    }

    pub fn set_seed(&mut self, seed: i64) {
        if std::mem::replace(&mut self.seed, seed) != seed && seed >= 0 {
            self.with_play(|play| play.set_seed(seed as u32));
            self.show_change();
        }
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// An animation sets this in every frame, so only a change acts.
    pub fn set_playing(&mut self, playing: bool) {
        match (self.playing, playing) {
            (false, true) => self.play(),
            (true, false) => self.stop(),
            _ => {}
        }
    }

    pub fn play(&mut self) {
        (self.playing, self.start_time) = (true, None);
        self.start();
    }

    pub fn stop(&mut self) {
        self.playing = false;
        self.with_play(Playing::stop);
    }

    pub fn time(&self) -> f64 {
        self.with_play(|play| play.time()).or(self.start_time).unwrap_or(0.0)
    }

    pub fn seek(&mut self, time: f64) {
        if self.with_play(|_| ()).is_none() {
            self.start_time = Some(time);
            return self.start();
        }
        let Some(placed) = &mut self.placed else { return };
        let place = placed.node.host.place();
        placed.node.jump();
        placed.node.sought = true;
        self.with_play(|play| {
            place::jump_to(play, place);
            play.seek(time);
        });
    }

    pub fn is_finished(&self) -> bool {
        self.with_play(|play| play.is_finished()).unwrap_or(true)
    }

    pub fn emit(&mut self, emitter: &str, count: i64, from: Option<EmitFrom>) {
        let Some(program) = self.file.as_ref().and_then(|file| file.program()) else { return };
        let Some(index) = program.emitters().iter().position(|known| known.emitter.name == emitter) else {
            return self.report(format!("it has no emitter named {emitter:?}"));
        };
        let (count, place) =
            (count.clamp(0, u32::MAX.into()) as u32, self.placed.as_ref().map(|it| it.node.host.place()));
        let emit = |play: &mut Playing| match from {
            Some(from) => play.emit_from(index, count, &from),
            None => {
                // The node may have moved since the last frame.
                if let Some(place) = place {
                    place::move_to(play, place);
                }
                play.emit(index, count)
            }
        };
        if let Some(Err(error)) = self.with_play(emit) {
            self.report(error);
        }
    }

    pub fn set_points(&mut self, points: impl Iterator<Item = GamePoint>) {
        self.points.clear();
        self.points.extend(points);
        self.pass_points();
    }

    fn pass_points(&mut self) {
        if let Some(Err(error)) = self.with_play(|play| play.set_points(&self.points)) {
            self.points.clear();
            self.report(error);
        }
    }

    /// Makes instances ahead of time, for this many nodes to play its effect at once.
    pub fn reserve(&self, count: usize) {
        if let (Some(placed), Some(version)) = (&self.placed, self.file.as_ref().and_then(|file| file.version()))
            && let Err(error) = placed.world.borrow_mut().prepare(&version, count)
        {
            self.report(error);
        }
    }

    /// Looks at its particles, unless it is culled or over.
    pub fn with_instance<T>(&self, look: impl FnOnce(&Instance) -> T) -> Option<T> {
        let placed = self.placed.as_ref()?;
        placed.world.borrow().manager.instance(placed.handle).map(look)
    }

    fn start_if_wanted(&mut self) {
        if self.playing || self.start_time.is_some() {
            self.start();
        }
    }

    fn start(&mut self) {
        self.end();
        let (Some(placed), Some(file)) = (&mut self.placed, self.file.as_ref().filter(|file| file.version().is_some()))
        else {
            return;
        };
        let mut play = Play::default();
        (play.seed, play.keep) = ((self.seed >= 0).then_some(self.seed as u32), true);
        let started = placed.world.borrow_mut().play(file, &play, &placed.node.host);
        match started {
            Ok(handle) => placed.handle = handle,
            Err(error) => return self.report(error),
        }
        placed.node.jump();
        self.pass_parameters();
        self.pass_points();
        if let Some(time) = self.start_time.take() {
            self.seek(time);
        }
    }

    fn end(&mut self) {
        if let Some(placed) = &mut self.placed {
            placed.world.borrow_mut().remove(std::mem::take(&mut placed.handle));
        }
    }

    /// A paused effect would not otherwise show a new seed or parameter.
    fn show_change(&mut self) {
        if self.settings.paused && !self.is_finished() {
            self.seek(self.time());
        }
    }

    fn with_play<T>(&self, work: impl FnOnce(&mut Playing) -> T) -> Option<T> {
        let placed = self.placed.as_ref()?;
        placed.world.borrow_mut().manager.get_mut(placed.handle).map(work)
    }

    fn report(&self, cause: impl std::fmt::Display) {
        report(self.file.as_ref().map_or("", |file| &file.path), cause);
    }
}

/// The file that a resource stands for.
fn open(resource: &Gd<Resource>) -> Option<Rc<EffectFile>> {
    let path = resource.get_path();
    if path.is_empty() || path.to_string().contains("::") {
        report("an effect has no file", "load one that MoteFX exported");
        return None;
    }
    Some(library::open(&path))
}
