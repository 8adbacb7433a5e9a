//! Questions about an instance at its present time.

use glam::Vec3;

use super::{Instance, Shard};
use crate::compile::Plan;
use crate::cpu::{Event, PoolView};
use crate::lanes::*;
use crate::time::Time;

/// What one emitter costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmitterStats {
    /// Its particles that are alive now.
    pub live: usize,
    /// The most that its pool can hold.
    pub capacity: usize,
    /// Births that the game asked for and that were past the budget.
    pub dropped: u64,
    /// The time spent simulating it so far, if the instance was given a clock.
    pub nanoseconds: u64,
}

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: [f32; 3],
    /// Its greatest corner.
    pub max: [f32; 3],
}

/// One particle as it is drawn, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ParticleState {
    /// The emitter's place in the effect's list.
    pub emitter: usize,
    /// Its birth number in that emitter, from 0; or for a child, a hash of its parent's id and the event.
    pub id: u64,
    /// In seconds.
    pub age: f64,
    /// In metres.
    pub position: [f32; 3],
    /// In metres a second.
    pub velocity: [f32; 3],
    /// Its full width.
    pub size: f32,
    /// sRGB and alpha, from 0 to 1.
    pub color: [f32; 4],
    /// In degrees.
    pub rotation: f32,
}

/// The 64-bit finaliser of MurmurHash3, over `state` and one more word.
fn absorb(state: u64, word: u32) -> u64 {
    let bits = state.rotate_left(17) ^ u64::from(word) ^ 0x9e37_79b9_7f4a_7c15;
    let bits = (bits ^ (bits >> 33)).wrapping_mul(0xff51_afd7_ed55_8ccd);
    let bits = (bits ^ (bits >> 33)).wrapping_mul(0xc4ce_b9fe_1a85_ec53);
    bits ^ (bits >> 33)
}

/// Adding zero makes -0 and 0 one number, since platforms disagree on which is the smaller.
pub fn absorb_numbers<'a>(state: u64, numbers: impl IntoIterator<Item = &'a f32>) -> u64 {
    numbers.into_iter().fold(state, |state, number| absorb(state, (number + 0.0).to_bits()))
}

impl ParticleState {
    /// What it adds to [`Instance::hash`], for a tool that has only a list of particles. The sum wraps, and
    /// `emitter_id` is its emitter's saved id. Its own id is left out, so that
    /// two cycles of a seamless loop hash alike.
    pub fn hash(&self, emitter_id: u32) -> u64 {
        let numbers = [self.age as f32, self.size, self.rotation];
        absorb_numbers(emitter_id.into(), self.position.iter().chain(&self.velocity).chain(&self.color).chain(&numbers))
    }
}

/// The time that an instance shows: `back` units before the end of a tick.
#[derive(Clone, Copy, Debug)]
pub struct Shown {
    tick_end: Time,
    tick_length: i32,
    back: i32,
    /// Otherwise its pools are not to be looked at.
    pub has_particles: bool,
}

impl Shard {
    #[inline(always)]
    pub(crate) fn pool_view<'a>(&'a self, plan: &'a Plan, shown: Shown) -> PoolView<'a> {
        let Shown { tick_end, tick_length, back, has_particles } = shown;
        let pool = if has_particles { self.pools.rows(plan) } else { (0, &[][..]) };
        let mut pool_view =
            PoolView::new(plan, &self.scheduler.emitters[plan.index], pool, tick_end, tick_length, back);
        if let Some(cap) = &self.pools.heads[plan.index].child_cap {
            pool_view.next_serial = cap.next_number(back);
        }
        pool_view
    }
}

impl Instance {
    /// An emitter's pool in one shard, to be looked at now.
    pub(crate) fn pool_view<'a>(&'a self, shard: &'a Shard, plan: &'a Plan) -> PoolView<'a> {
        shard.pool_view(plan, self.shown())
    }

    #[inline]
    pub(crate) fn shown(&self) -> Shown {
        let (timebase, tick) = (&self.program.timebase, self.shown_tick());
        let tick_end = tick.map_or(self.moment(), |tick| timebase.end_of(tick));
        let back = (tick_end - self.moment()).wrapped();
        Shown { tick_end, tick_length: timebase.tick.wrapped(), back, has_particles: tick.is_some() }
    }

    fn count(&self, plan: &Plan) -> usize {
        let in_shard = |shard: &Shard| {
            let pool_view = self.pool_view(shard, plan);
            with_simd!(shard.pools.width, simd => kernel!(simd, {
                let mut count = 0;
                for (group, used) in pool_view.groups() {
                    count += (pool_view.present(simd, group, 0).1 & used).count_ones() as usize;
                }
                count
            }))
        };
        self.shards.iter().map(in_shard).sum()
    }

    /// How many particles are alive now.
    pub fn live(&self) -> usize {
        self.program.listed_plans().iter().map(|plan| self.count(plan)).sum()
    }

    /// Whether it is over: nothing is left to draw and nothing more will be born, unless the game asks for it. A looping
    /// effect is over only after it has been stopped.
    pub fn is_finished(&self) -> bool {
        #[cfg(feature = "gpu")]
        if let Some(device) = &self.shards[0].pools.device {
            return self.has_finished_emitting() && device.is_surely_empty();
        }
        let is_empty = |shard: &Shard| shard.pools.heads.iter().all(|head| head.len == 0);
        self.has_finished_emitting() && self.shards.iter().all(is_empty)
    }

    /// What the emitter at this place in the list costs. It is all zero if there is none.
    pub fn stats(&self, emitter: usize) -> EmitterStats {
        let Some(plan) = self.program.listed_plans().get(emitter) else { return EmitterStats::default() };
        let heads = || self.shards.iter().map(|shard| &shard.pools.heads[emitter]);
        EmitterStats {
            live: self.count(plan),
            capacity: self.program.capacities[emitter],
            dropped: heads().map(|head| head.dropped).sum::<u64>()
                + self.shards[0].scheduler.emitters[emitter].budget_use.refused_births(),
            nanoseconds: heads().map(|head| head.nanoseconds).sum(),
        }
    }

    /// The deaths and collisions of the last advance, if [`Options::event_capacity`](crate::Options) asked for them.
    /// They are found a tick at a time, so one can come up to a tick before it is drawn. A seek has none.
    pub fn events(&self) -> &[Event] {
        &self.shards[0].pools.events
    }

    pub(crate) fn ignore_events(&mut self, ignores: bool) {
        self.shards[0].pools.ignores_events = ignores;
    }

    /// How many events of the last advance did not fit.
    pub fn missed_events(&self) -> u64 {
        self.shards[0].pools.missed_events
    }

    /// All the memory that it holds, in bytes.
    pub fn allocated_bytes(&self) -> usize {
        let in_shard =
            |shard: &Shard| size_of_val(shard) + shard.pools.allocated_bytes() + shard.scheduler.allocated_bytes();
        let requests = self.input.requests.capacity() * size_of::<crate::play::Request>();
        size_of_val(self)
            + size_of_val(&self.input.parameters[..])
            + self.input.parameter_speeds.allocated_bytes()
            + self.input.colliders.allocated_bytes()
            + self.input.points.as_ref().map_or(0, |list| list.points.capacity() * size_of::<crate::GamePoint>())
            + requests
            + self.started_cues.capacity() * size_of::<(Time, usize)>()
            + self.shards.iter().map(in_shard).sum::<usize>()
    }

    /// Every live particle, by emitter and then by id. It is for tests and tools, and allocates.
    pub fn particles(&self) -> Vec<ParticleState> {
        let mut particles = Vec::new();
        self.each_particle(&mut |particle| particles.push(particle));
        particles.sort_unstable_by_key(|particle| (particle.emitter, particle.id));
        particles
    }

    pub(crate) fn each_particle(&self, visit: &mut dyn FnMut(ParticleState)) {
        for shard in &self.shards {
            for plan in self.program.listed_plans() {
                with_simd!(shard.pools.width, simd => list(simd, &self.pool_view(shard, plan), visit));
            }
        }
    }
}

fn list<S: Simd>(simd: S, pool_view: &PoolView<'_>, visit: &mut dyn FnMut(ParticleState)) {
    let pose = &pool_view.current.spaces.world_from_pool;
    let scale = pool_view.size_scale();
    kernel!(simd, {
        for (group, used) in pool_view.groups() {
            let (age, present) = pool_view.present(simd, group, 0);
            let drawn = pool_view.at(group, age);
            for lane in set_lanes(present & used) {
                visit(ParticleState {
                    emitter: pool_view.plan.index,
                    id: pool_view.id(group, lane),
                    age: Time::from(age[lane]).seconds(),
                    position: (pose.point(drawn.position.lane(lane)) + Vec3::ZERO).into(),
                    velocity: (pose.vector(drawn.velocity.lane(lane)) + Vec3::ZERO).into(),
                    size: drawn.size[lane] * scale,
                    color: drawn.color.map(|channel| channel[lane].clamp(0.0, 1.0)),
                    rotation: drawn.rotation[lane],
                });
            }
        }
    });
}
