//! The particle that a strip belongs to.

use crate::cpu::{PoolView, Row};
use crate::lanes::Width;

pub struct Source<'a> {
    pub pool_view: &'a PoolView<'a>,
    pub group: &'a [Row],
    pub lane: usize,
    pub width: Width,
}

impl Source<'_> {
    #[inline]
    pub fn bits(&self, column: usize) -> u32 {
        self.group[column].0[self.lane]
    }
}
