//! The animations that play on a scene's particles and on the nodes that carry them.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec4;
use motefx_effect::{Effect, Track, limits};

use super::Converter;
use super::keys::{self, Blending};
use super::project::Scene;
use crate::error::Result;
use crate::fields::{Datum, Fields};
use crate::report::{Report, plain};

/// The most tracks that are read from one animation.
const MOST_TRACKS: usize = 4096;

/// The properties of other nodes that can change particles.
const CARRIED: &[&str] = &[
    "position",
    "rotation",
    "rotation_degrees",
    "quaternion",
    "scale",
    "skew",
    "transform",
    "global_position",
    "global_rotation",
    "global_transform",
    "progress",
    "progress_ratio",
    "modulate",
    "visible",
    "strength",
];

/// How long an animation lasts, in real seconds. One that plays to and fro lasts both ways.
#[derive(Clone, Copy, PartialEq)]
pub struct Clock {
    pub length: f32,
    pub loops: bool,
}

/// One property of one node over time.
pub struct Animated {
    node: usize,
    /// As in `position`, `modulate:a` or `process_material:color`.
    property: String,
    /// In real seconds.
    pub track: Track,
    /// Whether each value is one number.
    is_scalar: bool,
    pub clock: Clock,
    pub used: Cell<bool>,
}

impl Animated {
    pub fn at(&self, seconds: f32) -> Vec4 {
        let Clock { length, loops } = self.clock;
        self.track.sample(if loops && seconds > length { seconds % length } else { seconds.min(length) }).into()
    }

    /// The components of the property `name` that it sets, if it is a track of that.
    fn components(&self, name: &str) -> Option<std::ops::Range<usize>> {
        let one = match self.property.strip_prefix(name)? {
            // A 2D node turns about Z.
            "" if self.is_scalar && name.starts_with("rotation") => 2,
            "" => return Some(0..4),
            ":x" | ":r" => 0,
            ":y" | ":g" => 1,
            ":z" | ":b" => 2,
            ":w" | ":a" => 3,
            _ => return None,
        };
        Some(one..one + 1)
    }
}

/// Sorted by node.
#[derive(Default)]
pub struct Animations(Vec<Animated>);

impl Animations {
    pub fn of<'a>(&'a self, node: usize, name: &'a str) -> impl Iterator<Item = &'a Animated> {
        let own = self.0[self.0.partition_point(|it| it.node < node)..].iter().take_while(move |it| it.node == node);
        own.filter(move |it| it.components(name).is_some())
    }

    /// The property at a time, with `saved` for the components that nothing animates.
    pub fn value(&self, node: usize, name: &str, mut saved: Vec4, seconds: f32) -> Vec4 {
        for animated in self.of(node, name) {
            let (value, components) = (animated.at(seconds), animated.components(name).unwrap_or_default());
            components.clone().for_each(|index| saved[index] = value[index - components.start]);
        }
        saved
    }

    /// A factor with 1 in place of each component that is animated.
    pub fn unanimated(&self, node: usize, name: &str, mut saved: Vec4) -> Vec4 {
        self.of(node, name).filter_map(|it| it.components(name)).flatten().for_each(|index| saved[index] = 1.0);
        saved
    }

    /// The clock of the animation that has the most to do with the node.
    pub fn clock(&self, node: usize) -> Option<Clock> {
        let own = || self.0.iter().find(|it| it.node == node);
        self.of(node, "emitting").next().or_else(own).or(self.0.first()).map(|it| it.clock)
    }

    /// Makes the effect last as long as the animations that it took, and reports the tracks that it did not take.
    pub fn finish(&self, scene: &Scene, effect: &mut Effect, report: &mut Report) {
        let used = || self.0.iter().filter(|it| it.used.get()).map(|it| it.clock);
        if let Some(Clock { length, loops }) = used().max_by(|a, b| a.length.total_cmp(&b.length)) {
            let cycles = if loops && effect.looping { (effect.duration / length - 1e-3).ceil().max(1.0) } else { 1.0 };
            effect.duration = if loops && effect.looping { cycles * length } else { effect.duration.max(length) };
        }
        report.emitter = None;
        if effect.prewarm && used().any(|clock| !clock.loops) {
            effect.prewarm = false;
            report.left_out("preprocess, since the effect would start after its animation");
        }
        let unused = self.0.iter().filter(|it| !it.used.get());
        let names: Vec<_> = unused.map(|it| format!("{}:{}", scene.nodes[it.node].name, plain(&it.property))).collect();
        if !names.is_empty() {
            let more = if names.len() > 10 { format!(" and {} more", names.len() - 10) } else { String::new() };
            report.left_out(format!("the animation of {}{more}", names[..names.len().min(10)].join(", ")));
        }
    }
}

impl Converter<'_, '_> {
    /// Takes from each player the animation that plays by itself, or failing that the first one that starts particles.
    pub(super) fn animations(&mut self, scene: &mut Scene) -> Result<Animations> {
        let mut matters: Vec<bool> = scene.nodes.iter().map(|it| it.is_particles() || it.acts_on_particles()).collect();
        for (index, node) in scene.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                matters[parent] |= matters[index];
            }
        }
        let mut all = Vec::new();
        for (index, node) in scene.nodes.iter().enumerate() {
            match &*node.fields.class {
                "AnimationPlayer" => all.extend(self.played_by(scene, index, &matters)?),
                "AnimationTree" => self.job.report.assumed(format!("\"{}\" blends no animations", node.name)),
                _ => {}
            }
        }
        // A plain setting that has only one key is simply set.
        all.retain(|Animated { node, property, track, is_scalar, .. }| {
            let is_special = CARRIED.contains(&property.as_str()) || property == "emitting" || property.contains(':');
            let ([only], true, false) = (&track.keys[..], is_scalar, is_special) else { return true };
            scene.nodes[*node].fields.set_number(property, only.value[0]);
            false
        });
        all.sort_by_key(|it| it.node);
        Ok(Animations(all))
    }

    fn played_by(&mut self, scene: &Scene, index: usize, matters: &[bool]) -> Result<Vec<Animated>> {
        let player = &scene.nodes[index].fields;
        let root = Some(player.text("root_node")?).filter(|path| !path.is_empty()).unwrap_or("..");
        let Some(root) = scene.follow(index, root) else { return Ok(Vec::new()) };
        let speed = Some(player.number("speed_scale", 1.0)?).filter(|&speed| speed > 0.0).unwrap_or(1.0);
        let autoplay = player.text("autoplay")?;
        let mut named = self.named_animations(player);
        named.retain(|(name, _)| name != "RESET");
        named.sort_by_key(|(name, _)| name != autoplay);
        for (name, animation) in named {
            let tracks = self.tracks(&animation, scene, root, speed, matters)?;
            let starts = |it: &Animated| it.property == "emitting" && it.track.extent().1[0] > 0.0;
            if name == autoplay && !tracks.is_empty() {
                return Ok(tracks);
            } else if tracks.iter().any(starts) {
                self.job.report.assumed(format!("the animation \"{}\" is played from the start", plain(&name)));
                return Ok(tracks);
            }
        }
        Ok(Vec::new())
    }

    fn named_animations(&mut self, player: &Fields) -> Vec<(String, Rc<Fields>)> {
        let (mut libraries, mut named) = (Vec::new(), Vec::new());
        for (key, datum) in player.all() {
            if let Some(name) = key.strip_prefix("anims/") {
                named.extend(self.resource(player, key).map(|animation| (name.to_owned(), animation)));
            } else if let Some(name) = key.strip_prefix("libraries/") {
                libraries.extend(self.resource(player, key).map(|library| (name, library)));
            } else if let ("libraries", Datum::Record(list)) = (key, datum) {
                libraries.extend(list.all().filter_map(|(name, _)| Some((name, self.resource(list, name)?))));
            }
        }
        for (prefix, library) in libraries {
            let Some(Datum::Record(list)) = library.get("_data") else { continue };
            for (name, _) in list.all() {
                let whole = if prefix.is_empty() { name.to_owned() } else { format!("{prefix}/{name}") };
                named.extend(self.resource(list, name).map(|animation| (whole, animation)));
            }
        }
        named
    }

    fn tracks(
        &mut self,
        animation: &Fields,
        scene: &Scene,
        root: usize,
        speed: f32,
        matters: &[bool],
    ) -> Result<Vec<Animated>> {
        let (length, mode) = (animation.number("length", 1.0)?.max(0.001), animation.whole("loop_mode", 0)?);
        let lasts = if mode == 2 { 2.0 * length } else { length } / speed;
        let clock = Clock { length: lasts.clamp(0.01, limits::SECONDS), loops: mode != 0 };
        let mut found = Vec::new();
        for index in (0..MOST_TRACKS).take_while(|index| animation.has(&format!("tracks/{index}/type"))) {
            let key = |name: &str| format!("tracks/{index}/{name}");
            let path = animation.text(&key("path"))?;
            let (path, property) = path.split_once(':').unwrap_or((path, ""));
            self.project.budget.spend(1 + path.len() / 32)?;
            let Some(node) = scene.follow(root, path).filter(|&node| matters[node]) else { continue };
            if !animation.flag(&key("enabled"), true)? {
                continue;
            }
            let blending = Blending {
                interpolation: animation.whole(&key("interp"), 1)?,
                wraps_at: (mode == 1 && animation.flag(&key("loop_wrap"), true)?).then_some(length),
            };
            for (property, mut track, is_scalar) in keys::read(animation, index, property, blending)? {
                let property = match property.split_once(':').unwrap_or((&property, "")) {
                    ("translation", _) => property.replacen("translation", "position", 1),
                    ("unit_offset", _) => "progress_ratio".into(),
                    ("offset", _) if scene.nodes[node].fields.class.starts_with("PathFollow") => "progress".into(),
                    (name, _) if scene.nodes[node].is_particles() || CARRIED.contains(&name) => property,
                    _ => continue,
                };
                self.project.budget.spend(track.keys.len())?;
                if mode == 2 {
                    track = keys::there_and_back(&track, length);
                }
                track.keys.iter_mut().for_each(|key| key.t /= speed);
                found.push(Animated { node, property, track, is_scalar, clock, used: Cell::new(false) });
            }
        }
        Ok(found)
    }
}
