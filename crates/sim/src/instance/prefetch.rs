//! Asking for an instance's memory before it is needed. In a scene of thousands, little of it is still in the cache.

use super::Instance;
use crate::lanes::{PREFETCHES, prefetch, prefetch_start};

/// How far along an instance's pointers to go. Each takes the one before to have arrived.
#[derive(Clone, Copy)]
pub enum Depth {
    Own,
    Shard,
    Emitters,
    /// What a tick reads of its pools.
    Rows,
}

impl Instance {
    #[inline(always)]
    pub(crate) fn prefetch(&self, depth: Depth) {
        if !PREFETCHES {
            return;
        }
        match depth {
            Depth::Own => prefetch_start(self, usize::MAX),
            Depth::Shard => prefetch_start(&self.shards[0], usize::MAX),
            Depth::Emitters => {
                let shard = &self.shards[0];
                prefetch(&shard.pools.heads);
                shard.scheduler.prefetch();
            }
            Depth::Rows => self.shards[0].pools.prefetch_for_tick(),
        }
    }
}
