//! Counting who is alive, for a cap that stops births. A lifetime follows from a particle's key, so no pool is asked.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{AGE_BITS, Birth, CurrentValues, Tick};
use crate::compile::BirthLimit;
use crate::random::{draws, hash, uniform};
use crate::time::{TickNumber, Time};

#[derive(Clone, Debug, Default)]
pub struct Living {
    /// When each dies of age, with the soonest first.
    deaths: BinaryHeap<Reverse<Time>>,
    /// After a seek, the ticks whose births are yet to be counted, as far as they come before the first that is run.
    pub uncounted: Option<Range<TickNumber>>,
}

impl Living {
    pub fn new(limit: Option<BirthLimit>, capacity: usize) -> Self {
        let most = limit.map_or(0, |limit| capacity.min(limit.cap as usize));
        Self { deaths: BinaryHeap::with_capacity(most), uncounted: None }
    }

    pub fn clear(&mut self) {
        self.deaths.clear();
        self.uncounted = None;
    }

    /// Takes in as many of a run as there is room for at its first birth. `began` is when the emitter's first cycle did,
    /// if the run is of its schedule.
    pub fn admit(
        &mut self,
        limit: &BirthLimit,
        began: Option<Time>,
        birth: &Birth,
        current: &CurrentValues,
        tick: &Tick,
    ) -> Range<u32> {
        let run = &birth.run;
        let born = |number: u32| tick.end - Time::from(((run.first_age - number * run.age_step) >> AGE_BITS) as i32);
        while self.deaths.peek().is_some_and(|&Reverse(death)| death <= born(0)) {
            self.deaths.pop();
        }
        if let Some(began) = began.filter(|_| limit.pauses) {
            let empty_in = limit.empty_every - (born(0) - began) % limit.empty_every;
            if born(run.count - 1) + limit.longest > born(0) + empty_in {
                return 0..0;
            }
        }
        let count = run.count.min(limit.cap - self.deaths.len() as u32);
        for number in 0..count {
            let key = hash(hash(number.wrapping_add(run.index.wrapped())) ^ birth.seed);
            let life = current.lifetime.0 + (current.lifetime.1 * uniform(key, draws::LIFETIME)) as i32;
            self.deaths.push(Reverse(born(number) + Time::from(life).min(limit.longest)));
        }
        0..count
    }

    pub fn allocated_bytes(&self) -> usize {
        self.deaths.capacity() * size_of::<Time>()
    }
}
