//! What an emitter costs to play, in steps: one step is one module acting on one particle for one tick.

use super::Plan;

/// The steps that a birth counts as.
pub const BIRTH_STEPS: u64 = 2;
/// Finding the dead among this many particles counts as one step.
const SWEPT_PER_STEP: u64 = 8;

impl Plan {
    /// The steps that each tick takes, however few particles there are.
    pub fn tick_steps(&self) -> u64 {
        16 + 4 * self.animated.len() as u64
    }

    /// Whether the dead can be left in the pool between ticks that nobody sees, since nothing else looks at them.
    #[inline]
    pub fn can_skip_sweep(&self) -> bool {
        self.emits && !self.is_stepped() && self.children.is_empty() && self.cap.is_none()
    }

    /// The steps that it takes to carry this many particles through a tick. `seeking` is whether the pool began empty,
    /// and nobody sees the tick.
    #[inline]
    pub fn steps(&self, particles: u64, seeking: bool) -> u64 {
        let movers =
            if self.is_stepped() { (self.movers.len() + self.paths.len() + self.colliders.len()).max(1) } else { 0 };
        match (movers + self.children.len() + usize::from(self.followed_parent().is_some())) as u64 {
            0 if seeking && self.can_skip_sweep() => 0,
            0 => particles / SWEPT_PER_STEP,
            modules => particles.saturating_mul(modules),
        }
    }
}
