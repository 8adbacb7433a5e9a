//! Asking for an instance's memory before it is needed. In a scene of thousands, little of it is still in the cache.

use super::Instance;
use crate::lanes::{prefetch, prefetch_start};
use crate::play::EmitterState;

/// How far along an instance's pointers to go. Each takes the one before to have arrived.
#[derive(Clone, Copy)]
pub enum Depth {
    Own,
    Shard,
    Emitters,
    RowsToTick,
    RowsToDraw,
}

impl Instance {
    #[inline(always)]
    pub(crate) fn prefetch(&self, depth: Depth) {
        if cfg!(not(target_arch = "x86_64")) {
            return;
        }
        match depth {
            Depth::Own => prefetch_start(self, usize::MAX),
            Depth::Shard => prefetch_start(&self.shards[0], usize::MAX),
            Depth::Emitters => {
                let shard = &self.shards[0];
                prefetch(&shard.pools.heads);
                shard.scheduler.emitters.iter().for_each(|state| prefetch_start(state, EmitterState::BUSY_BYTES));
            }
            Depth::RowsToTick => self.shards[0].pools.prefetch_rows(false),
            Depth::RowsToDraw => self.shards[0].pools.prefetch_rows(true),
        }
    }
}
