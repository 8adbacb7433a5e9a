//! How much of a tick each particle is alive for.

use super::pool::{Group, Row};
use crate::compile::Plan;
use crate::lanes::*;
use crate::values::columns::{BORN, END};

/// A step of no more units than this is too short for its move to show a velocity.
pub const SHORTEST_STEP: i32 = 16;

/// The part of a tick that particles are alive for, as ages in units.
#[derive(Clone, Copy)]
pub struct LiveSpan<S: Simd> {
    /// At the end of the tick, dead or not.
    pub age: I<S>,
    pub from: I<S>,
    /// Less than a tick for those that are born or die in it, and 0 for those that were dead already.
    pub length: I<S>,
}

impl<S: Simd> LiveSpan<S> {
    #[cfg_attr(not(web_package), inline(always))]
    pub fn new(simd: S, group: &[Row], tick_end: i32, tick_length: i32) -> Self {
        let born = group.whole(simd, BORN);
        let age = tick_end - born;
        let from = (age - tick_length).max(0);
        Self { age, from, length: (age.min(group.whole(simd, END) - born) - from).max(0) }
    }
}

#[inline(always)]
pub fn lifetime<S: Simd>(simd: S, plan: &Plan, group: &[Row]) -> I<S> {
    match plan.columns.life {
        Some(column) => group.whole(simd, column),
        None => group.whole(simd, END) - group.whole(simd, BORN),
    }
}
