//! Asking for the start of a pool before a kernel comes to it.

use super::CpuPools;
use super::evaluate::BLOCK;
use super::pool::Row;
use crate::lanes::{LANES, prefetch_start};
use crate::values::columns::END;

impl CpuPools {
    /// Asks for the first block of the pool of the emitter at this place, if there is one. Kernels ask for the rest.
    #[inline]
    pub(crate) fn prefetch_pool(&self, emitter: usize) {
        let Some(head) = self.heads.get(emitter).filter(|head| head.len > 0) else { return };
        let (rows, groups): (&[Row], _) = (bytemuck::pod_align_to(&self.words).1, head.len.div_ceil(LANES).min(BLOCK));
        prefetch_start(&rows[head.rows.clone()], groups * usize::from(head.busy_columns) * size_of::<Row>());
    }

    /// Asks for what a tick begins with: the first block of a pool that is stepped, and its deaths for any other.
    #[inline]
    pub(crate) fn prefetch_for_tick(&self) {
        let rows: &[Row] = bytemuck::pod_align_to(&self.words).1;
        for (emitter, head) in self.heads.iter().enumerate().filter(|(_, head)| head.len > 0) {
            if head.is_stepped {
                self.prefetch_pool(emitter);
                continue;
            }
            let ends = (0..head.len.div_ceil(LANES))
                .rev()
                .take(BLOCK)
                .map(|group| group * usize::from(head.busy_columns) + END);
            ends.filter_map(|row| rows.get(head.rows.start + row)).for_each(|row| prefetch_start(row, 1));
        }
    }
}
