//! Keys that move a model's bones, read as the glTF specification says.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};

/// One of a model's animations.
#[derive(Debug)]
pub struct Animation {
    /// What the file calls it.
    pub name: String,
    /// The time of its last key, in seconds.
    pub length: f32,
    /// By the bone that they move.
    pub(crate) channels: HashMap<usize, Vec<Channel>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the slope that arrives, its own value, and the slope that leaves.
    Cubic,
}

#[derive(Debug)]
pub(crate) struct Channel {
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one, in order.
    pub times: Arc<[f32]>,
    pub values: Vec<Vec4>,
}

impl Animation {
    /// A bone's transform, if this moves it. What it leaves alone stays as in `rest`.
    pub(crate) fn pose(&self, bone: usize, rest: (Vec3, Quat, Vec3), time: f32) -> Option<Affine3A> {
        let (mut scale, mut rotation, mut translation) = rest;
        for channel in self.channels.get(&bone)? {
            let value = channel.sample(time);
            match channel.property {
                Property::Translation => translation = value.truncate(),
                Property::Rotation => rotation = turn(value),
                Property::Scale => scale = value.truncate(),
            }
        }
        Some(Affine3A::from_scale_rotation_translation(scale, rotation, translation))
    }
}

fn turn(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

impl Channel {
    fn value(&self, key: usize) -> Vec4 {
        self.values[if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key }]
    }

    /// The first and the last key hold beyond the ends.
    fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&own| own <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.value(key);
        }
        let (span, from, to) = (self.times[next] - self.times[key], self.value(key), self.value(next));
        let share = (time - self.times[key]) / span;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => from,
            (Interpolation::Linear, Property::Rotation) => turn(from).slerp(turn(to), share).into(),
            (Interpolation::Linear, _) => from.lerp(to, share),
            (Interpolation::Cubic, _) => {
                let (leaving, arriving) = (self.values[3 * key + 2] * span, self.values[3 * next] * span);
                let rise = to - from;
                let (square, cube) = (3.0 * rise - 2.0 * leaving - arriving, leaving + arriving - 2.0 * rise);
                from + share * (leaving + share * (square + share * cube))
            }
        }
    }
}
