//! Moving the particles whose paths have no closed form.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::evaluate::BLOCK;
use super::frames::into_frame_axes;
use super::live_span::{LiveSpan, lifetime};
use super::pool::{Group, Row, groups};
use crate::compile::Plan;
use crate::lanes::*;
use crate::modules::{Motion, Scene};
use crate::play::{EmitterState, Tick};
use crate::time::SECONDS_PER_UNIT;
use crate::values::columns::{KEY, POSITION, VELOCITY};

/// The groups that go through each stage of a step together, for the reasons that they are evaluated so.
pub(super) type Block<'a, S> = ArrayVec<Motion<'a, S>, BLOCK>;

/// The sizes and the axes that a block was born with. Few modules read them, so they are kept out of its motions.
pub(super) struct Births<S: Simd>(ArrayVec<F<S>, BLOCK>, ArrayVec<[V3<S>; 3], BLOCK>);

impl<S: Simd> Births<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new(), ArrayVec::new())
    }
}

/// One emitter in one tick.
pub(super) struct Stepper<'a> {
    pub plan: &'a Plan,
    pub state: &'a EmitterState,
    pub scene: Scene<'a>,
    pub tick: &'a Tick,
    /// The acceleration and the drag that all its particles have.
    pub shared: (Vec3, f32),
    /// Whether children or the game will ask where its impacts were.
    pub reports_impacts: bool,
}

#[inline]
pub fn step<S: Simd>(
    simd: S,
    (rows, len): (&mut [Row], usize),
    plan: &Plan,
    state: &EmitterState,
    tick: &Tick,
    reports_impacts: bool,
) {
    let scene = state.current.scene(plan, state.seed, tick.phase_time);
    let shared = plan.forces.shared_sum(&plan.movers, &scene);
    let stepper = Stepper { plan, state, scene, tick, shared, reports_impacts };
    if cfg!(not(web_package)) {
        stepper.wake(rows);
    }
    if cfg!(not(web_package)) && stepper.is_plain(len) {
        stepper.step_plainly(simd, rows, len);
    } else {
        stepper.step_in_stages(simd, rows, len);
    }
}

impl Stepper<'_> {
    #[cfg_attr(not(web_package), inline(never))]
    pub(super) fn step_in_stages<S: Simd>(&self, simd: S, mut rows: &mut [Row], mut len: usize) {
        let columns = self.plan.columns.count;
        while let Some(own) = rows.split_off_mut(..len.div_ceil(LANES).min(BLOCK) * columns).filter(|_| len > 0) {
            let mut births = Births::new();
            let mut block = Block::new();
            self.integrate(simd, (own, rows), len, None, &mut births, &mut block);
            self.finish(simd, own, len, &mut block);
            len = len.saturating_sub(BLOCK * LANES);
        }
    }

    /// Whether all its particles have one acceleration, and no drag.
    #[inline(always)]
    pub(super) fn falls_freely(&self) -> bool {
        self.plan.forces.varying.is_empty() && self.shared.1 == 0.0
    }

    /// A group at the start of a step that takes these units of its lives, under only the forces that all share.
    #[inline(always)]
    pub(super) fn begin<'b, S: Simd>(&self, group: &[Row], [from, length]: [F<S>; 2]) -> Motion<'b, S> {
        let simd = from.simd;
        let per_life = 1.0 / to_float(lifetime(simd, self.plan, group).max(1));
        let (time, velocity) = (length * SECONDS_PER_UNIT, group.vector(simd, VELOCITY));
        Motion {
            key: group.bits(simd, KEY),
            t: (from + length * 0.5) * per_life,
            t_span: length * per_life,
            age: from * SECONDS_PER_UNIT,
            time,
            start: group.vector(simd, POSITION),
            shift: velocity * time,
            velocity,
            acceleration: V3::splat(simd, self.shared.0),
            drag: splat(simd, self.shared.1),
            size: None,
            axes: None,
        }
    }

    /// How much of the tick the first `len` particles of a group are alive for.
    #[inline(always)]
    pub(super) fn live_span<S: Simd>(&self, simd: S, group: &[Row], len: usize) -> LiveSpan<S> {
        let span = LiveSpan::new(simd, group, self.tick.end.wrapped(), self.tick.length);
        // The spare lanes of the last group hold leftovers, which must not wander off into slow arithmetic.
        LiveSpan { length: first_lanes(simd, len).select(span.length, I::splat(simd, 0)), ..span }
    }

    /// Fills `block` with steps that meet nothing, for the first `len` particles of `rows`. They span the tick, or else
    /// are a `trial` of these lengths from birth. The groups of `soon` are asked for meanwhile.
    pub(super) fn integrate<'b, S: Simd>(
        &self,
        simd: S,
        (rows, mut soon): (&[Row], &[Row]),
        len: usize,
        trial: Option<&I<S>>,
        births: &'b mut Births<S>,
        block: &mut Block<'b, S>,
    ) {
        let (plan, scene, columns) = (self.plan, &self.scene, &self.plan.columns);
        // With no drag the path is so short a sum that it needs no loop of its own.
        let is_free = self.falls_freely() && cfg!(not(web_package));
        kernel!(simd, {
            for (first, group) in (0..len).step_by(LANES).zip(groups(rows, columns.count)) {
                if let Some(group) = soon.split_off(..columns.count) {
                    prefetch(&group[..columns.drawn + usize::from(columns.contact.is_some())]);
                }
                let span = self.live_span(simd, group, len - first);
                let units = match trial {
                    Some(&length) => [splat(simd, 0.0), to_float(length)],
                    None => [to_float(span.from), to_float(span.length)],
                };
                let mut motion = self.begin(group, units);
                if is_free {
                    (motion.shift, motion.velocity) =
                        travel(&Ballistic::shared(motion.time, 0.0), motion.velocity, motion.acceleration);
                }
                _ = block.try_push(motion);
            }
        });
        if plan.drags_by_size || plan.orientation.axes_column.is_some() {
            kernel!(simd, {
                for group in groups(rows, columns.count) {
                    births.0.push(plan.looks.size.number(group, scene.slots, group.bits(simd, KEY)));
                    if let Some(first) = plan.orientation.axes_column {
                        let x = group.vector(simd, first);
                        births.1.push([x, group.vector(simd, first + 3), group.vector(simd, first + 6)]);
                    }
                }
            });
            for (index, motion) in block.iter_mut().enumerate() {
                (motion.size, motion.axes) = (births.0.get(index), births.1.get(index));
            }
        }
        for &place in &plan.forces.varying {
            plan.movers[place].apply(simd, scene, block);
            if let (true, Some(frame)) = (place + 1 == plan.upright_forces, &columns.frame) {
                for (motion, group) in block.iter_mut().zip(groups(rows, columns.count)) {
                    motion.acceleration = into_frame_axes(group, frame, motion.acceleration);
                }
            }
        }
        if !is_free {
            kernel!(simd, {
                for motion in block.iter_mut() {
                    let path = Ballistic::dragged(motion.time, motion.drag);
                    (motion.shift, motion.velocity) = travel(&path, motion.velocity, motion.acceleration);
                }
            });
        }
        plan.forces.others(&plan.movers).iter().for_each(|mover| mover.apply(simd, scene, block));
    }
}

/// How far particles move along a path, and their velocity at its end.
#[inline(always)]
pub(super) fn travel<S: Simd>(path: &Ballistic<S>, velocity: V3<S>, acceleration: V3<S>) -> (V3<S>, V3<S>) {
    let (shift, after) = path.apply(velocity, acceleration);
    (shift.within(FARTHEST), flush(after.within(FARTHEST)))
}

/// Rounds away what drag leaves of a velocity before it turns subnormal, where processors are slow and GPUs differ.
#[inline(always)]
fn flush<S: Simd>(velocity: V3<S>) -> V3<S> {
    const NUDGE: Vec3 = Vec3::splat(1e-8);
    (velocity + NUDGE) - NUDGE
}
