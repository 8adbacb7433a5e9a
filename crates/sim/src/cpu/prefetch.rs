//! Asking for the start of a pool before a kernel comes to it.

use super::CpuPools;
use super::evaluate::BLOCK;
use crate::lanes::LANES;

impl CpuPools {
    /// Asks for the first block of the pool of the emitter at this place, if there is one. Kernels ask for the rest.
    #[inline]
    pub(crate) fn prefetch_pool(&self, emitter: usize) {
        let Some(head) = self.heads.get(emitter).filter(|head| head.len > 0) else { return };
        self.rows.prefetch(head.rows.start, head.len.div_ceil(LANES).min(BLOCK) * usize::from(head.busy_columns));
    }

    /// Asks for the first block of each pool that a tick steps.
    #[inline]
    pub(crate) fn prefetch_for_tick(&self) {
        (0..self.heads.len())
            .filter(|&emitter| self.heads[emitter].is_stepped)
            .for_each(|emitter| self.prefetch_pool(emitter));
    }
}
