//! Thinning effects so that together they hold no more particles than a game allows.

use super::playing::Playing;

/// Densities move in steps of this, so that they do not change with every effect that comes and goes.
const DENSITY_STEP: f64 = 1.0 / 256.0;

/// What the effects in view ask of the particle budget, and what each priority is given.
#[derive(Debug, Default)]
pub(super) struct Shares {
    /// One for each effect, by rising priority. The first of each priority has its density.
    pub(super) claims: Vec<Claim>,
}

#[derive(Debug)]
pub(super) struct Claim {
    priority: i32,
    particles: f64,
    density: f32,
}

impl Shares {
    /// Gives out `budget` from the highest priority down. Effects of one priority are thinned alike.
    ///
    /// An effect claims the most that it can hold at its level of detail. Its live count would lag a lifetime behind a change, and oscillate.
    pub(super) fn divide<'a>(&mut self, budget: usize, effects: impl Iterator<Item = &'a Playing>) {
        self.claims.clear();
        self.claims.extend(effects.map(|playing| Claim {
            priority: playing.settings.priority,
            particles: playing.instance.detailed_capacity(),
            density: 1.0,
        }));
        self.claims.sort_unstable_by_key(|claim| claim.priority);
        let mut left = budget as f64;
        for equals in self.claims.chunk_by_mut(|a, b| a.priority == b.priority).rev() {
            let wanted: f64 = equals.iter().map(|claim| claim.particles).sum();
            if wanted > left {
                equals[0].density = (libm::floor(left / wanted / DENSITY_STEP) * DENSITY_STEP) as f32;
            }
            left = (left - wanted).max(0.0);
        }
    }

    /// The share of their births that effects of this priority keep.
    pub(super) fn density(&self, priority: i32) -> f32 {
        self.claims
            .get(self.claims.partition_point(|claim| claim.priority < priority))
            .map_or(1.0, |claim| claim.density)
    }
}
