//! Bounds on how far and how fast an emitter's particles can go. Each module says what it can add.

use glam::Vec3;
use motefx_effect::model::Frame;

use crate::values::{Curve, Field, Ranges};

/// What a module's bounds are worked out from. Distances are from the effect's origin, in the effect's units.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub ranges: Ranges<'a>,
    /// The furthest that the emitter is, and its greatest scale.
    pub offset: f32,
    pub scale: f32,
    /// Its greatest scale over its least.
    pub scale_ratio: f32,
    /// How fast its keys can move its origin, on average over a particle's life.
    pub speed: f32,
    /// The fastest that they move it at any moment.
    pub top_speed: f32,
    pub part: PartBounds,
    /// Whether its keys move, turn or scale it, and whether its particles go along with that.
    pub moves: bool,
    pub local: bool,
}

/// The same for what modules call the effect's frame, which in a part is that part's.
#[derive(Clone, Copy)]
pub struct PartBounds {
    pub offset: f32,
    pub scale: f32,
    pub moves: bool,
}

impl Setting<'_> {
    /// The most of a speed or an acceleration, times its curve over life and the emitter's scale.
    pub fn scaled_over_life(&self, amount: Field, curve: &Curve) -> f32 {
        self.ranges.most(amount) * curve.most() * self.scale
    }

    /// The furthest that a place can be, which is this far from the origin of its frame.
    pub fn distance(&self, frame: Frame, within_frame: f32) -> f32 {
        match frame {
            Frame::Emitter => self.offset + within_frame * self.scale,
            Frame::Effect => self.carried(self.part.offset + within_frame * self.part.scale),
            Frame::World => f32::INFINITY,
        }
    }

    /// The furthest that the emitter can take a particle that it picks up at this distance.
    pub fn carried(&self, distance: f32) -> f32 {
        if self.local && self.moves { self.offset + (distance + self.offset) * self.scale_ratio } else { distance }
    }

    /// Whether a frame moves, as the particles see it.
    pub fn frame_moves(&self, frame: Frame) -> bool {
        (self.moves && self.local != (frame == Frame::Emitter)) || (self.part.moves && frame == Frame::Effect)
    }
}

/// The most that an emitter's modules can do to a particle.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// The greatest acceleration and the least drag.
    pub acceleration: f32,
    pub drag: f32,
    /// A speed that it may be brought up to, and one that it is held under.
    pub cruise: f32,
    pub top_speed: f32,
    /// The greatest factor on its move.
    pub pace: f32,
    /// Speed that is added to its move.
    pub drift: f32,
    /// Roaming: how fast it is, and how far it gets if nothing disturbs it.
    pub roam_speed: f32,
    pub roam_distance: f32,
    pub orbit: Option<Circling>,
}

/// Turning about a point.
#[derive(Clone, Copy, Debug)]
pub struct Circling {
    /// Which point, and the furthest that it is. That is infinite if there is no one point that stands still.
    pub centre: (Frame, Vec3),
    pub distance: f32,
    /// In radians a second. It is infinite if the circle's width changes, which it may do in a step.
    pub rate: f32,
    /// The most that the circle widens by.
    pub growth: f32,
}

impl Envelope {
    pub const NONE: Self = Self {
        acceleration: 0.0,
        drag: 0.0,
        cruise: 0.0,
        top_speed: f32::INFINITY,
        pace: 1.0,
        drift: 0.0,
        roam_speed: 0.0,
        roam_distance: 0.0,
        orbit: None,
    };

    /// The furthest that a particle launched at `speed` goes in `time`, and its greatest speed. Circling is left out.
    pub fn travel(&self, speed: f32, time: f32) -> (f32, f32) {
        let (speed, time, push, drag) =
            (f64::from(speed), f64::from(time), f64::from(self.acceleration), f64::from(self.drag));
        // The solution of dv/dt = a - k v, which no sum of the forces can outrun.
        let once = if drag * time > 1e-4 { -libm::expm1(-drag * time) / drag } else { time };
        let twice = if drag * time > 1e-4 { (time - once) / drag } else { time * time / 2.0 };
        let (distance, fastest) =
            (speed * once + push * twice, speed.max(speed * libm::exp(-drag * time) + push * once));
        let (time, fastest) = (time as f32, fastest as f32 + self.cruise);
        let distance = (distance as f32 + self.cruise * time).min(self.top_speed * time);
        let roamed = self.roam_distance.min(self.roam_speed * time);
        (distance * self.pace + self.drift * time + roamed, fastest * self.pace.max(1.0) + self.drift + self.roam_speed)
    }
}
