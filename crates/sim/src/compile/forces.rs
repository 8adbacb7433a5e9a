//! Which of an emitter's forces can be added up once in a tick, for all its particles.

use glam::Vec3;

use crate::modules::{Mover, Scene, Stage};

/// The places of an emitter's forces among its movers. The others follow them.
#[derive(Clone, Debug, Default)]
pub struct Forces {
    /// Sums round by their order, so one is shared only if all that add to the same sum before it are.
    shared: Vec<usize>,
    pub varying: Vec<usize>,
    /// Whether all of those are drags that go by neither size nor speed.
    pub only_drag_varies: bool,
    /// Whether any of them reads how much of a life has passed.
    pub read_life: bool,
}

impl Forces {
    /// Where some are `upright`, the sum is turned part of the way through.
    pub fn new(movers: &[Mover], upright: usize) -> Self {
        let mut forces = Self { only_drag_varies: upright == 0, ..Self::default() };
        let (mut pushes_shared, mut drags_shared) = (upright == 0, upright == 0);
        for (place, mover) in movers.iter().enumerate().filter(|(_, mover)| mover.stage() == Stage::Force) {
            let (is_shared, pushes, drags) = match mover {
                Mover::Gravity(own) => (own.is_shared(), true, false),
                Mover::Drag(own) => (own.is_shared(), false, true),
                Mover::Wind(own) => (own.is_shared(), true, true),
                other => (false, true, matches!(other, Mover::VectorField(_))),
            };
            if is_shared && (pushes_shared || !pushes) && (drags_shared || !drags) && cfg!(not(web_package)) {
                forces.shared.push(place);
                continue;
            }
            (pushes_shared, drags_shared) = (pushes_shared && !pushes, drags_shared && !drags);
            forces.varying.push(place);
            forces.only_drag_varies &= matches!(mover, Mover::Drag(own) if !own.by_size && !own.by_speed);
            forces.read_life |= matches!(mover, Mover::Drag(own) if own.curve.as_constant().is_none());
        }
        forces
    }

    /// The rest of the movers.
    #[inline]
    pub fn others<'a>(&self, movers: &'a [Mover]) -> &'a [Mover] {
        &movers[self.shared.len() + self.varying.len()..]
    }

    /// The acceleration and the drag of those that are shared, with the bits that their kernels would give.
    #[inline]
    pub fn shared_sum(&self, movers: &[Mover], scene: &Scene<'_>) -> (Vec3, f32) {
        let ([x, y, z], slots) = (scene.spaces.force_axes, scene.slots);
        let turned = |vector: Vec3| x * vector.x + y * vector.y + z * vector.z;
        self.shared.iter().fold((Vec3::ZERO, 0.0), |(push, drag), &place| match &movers[place] {
            Mover::Gravity(own) => (push + turned(own.acceleration.shared_vector(slots)), drag),
            Mover::Drag(own) => (push, drag + own.coefficient.shared(slots) * own.curve.min.start[0].max(0.0)),
            Mover::Wind(own) => {
                let grip = own.grip.shared(slots);
                (push + turned(own.velocity.shared_vector(slots)) * grip, drag + grip)
            }
            _ => (push, drag),
        })
    }
}
