//! Particles that live in a frame: reading it, and placing them by it.

use glam::Vec3;

use super::evaluate::PoolView;
use super::live_span::{LiveSpan, SHORTEST_STEP};
use super::pool::{Group, Row};
use crate::lanes::*;
use crate::modules::Drawn;
use crate::pose::Quats;
use crate::time::UNITS_PER_SECOND;
use crate::values::frames::*;

/// The frames of a group of particles.
#[derive(Clone, Copy)]
pub struct Frames<S: Simd>(pub [F<S>; FRAME_NUMBERS]);

impl<S: Simd> Frames<S> {
    #[cfg_attr(not(web_package), inline(always))]
    pub fn load(simd: S, group: &[Row], first: usize, width: usize) -> Self {
        let mut numbers = [splat(simd, 1.0); FRAME_NUMBERS];
        for (offset, number) in numbers[..width].iter_mut().enumerate() {
            *number = group.number(simd, first + offset);
        }
        Self(numbers)
    }

    #[inline(always)]
    pub fn three(&self, first: usize) -> V3<S> {
        V3::new(self.0[first], self.0[first + 1], self.0[first + 2])
    }

    #[inline(always)]
    pub fn set_three(&mut self, first: usize, value: V3<S>) {
        (self.0[first], self.0[first + 1], self.0[first + 2]) = (value.x, value.y, value.z);
    }

    #[inline(always)]
    pub fn turn(&self) -> Quats<S> {
        Quats(self.three(FRAME_TURN), self.0[FRAME_TURN + 3])
    }

    #[inline(always)]
    pub fn set_turn(&mut self, turn: Quats<S>) {
        self.set_three(FRAME_TURN, turn.0);
        self.0[FRAME_TURN + 3] = turn.1;
    }

    #[inline(always)]
    pub fn vector(&self, vector: V3<S>) -> V3<S> {
        kernel!(vector.x.simd, self.turn().apply(vector.within(FARTHEST) * self.three(FRAME_SCALE)))
    }

    #[cfg_attr(not(web_package), inline(always))]
    pub fn point(&self, point: V3<S>) -> V3<S> {
        (self.three(FRAME_POSITION) + self.vector(point)).within(FARTHEST)
    }

    pub fn lane(&self, lane: usize) -> [f32; FRAME_NUMBERS] {
        std::array::from_fn(|index| self.0[index][lane])
    }
}

/// Where points within the particles' frames are in pool space, at the end of the latest tick.
#[inline(always)]
pub fn placed<S: Simd>(group: &[Row], columns: Option<FrameColumns>, point: V3<S>) -> V3<S> {
    match columns {
        Some(FrameColumns { after, .. }) => {
            kernel!(point.x.simd, Frames::load(point.x.simd, group, after, FRAME_COLOR).point(point))
        }
        None => point,
    }
}

/// Turns vectors from the pool's axes into those of the particles' frames, at the end of the latest tick.
#[inline(always)]
pub fn into_frame_axes<S: Simd>(group: &[Row], columns: &FrameColumns, vector: V3<S>) -> V3<S> {
    let (simd, first) = (vector.x.simd, columns.after + FRAME_TURN);
    kernel!(simd, Quats(-group.vector(simd, first), group.number(simd, first + 3)).apply(vector))
}

impl PoolView<'_> {
    /// The particles' frames at these ages within the latest tick.
    #[inline(always)]
    pub fn frames<S: Simd>(&self, group: &[Row], columns: &FrameColumns, age: I<S>) -> Frames<S> {
        let simd = age.simd;
        kernel!(simd, {
            let mut frames = Frames::load(simd, group, columns.after, columns.width);
            if columns.before != columns.after {
                let span = LiveSpan::new(simd, group, self.tick_end.wrapped(), self.tick_length);
                let ahead =
                    to_float((span.from + span.length - age).max(0).min(span.length)) / to_float(span.length.max(1));
                for (offset, number) in frames.0[..columns.width].iter_mut().enumerate() {
                    *number -= (*number - group.number(simd, columns.before + offset)) * ahead;
                }
                let Quats(axis, w) = frames.turn();
                let per_length = 1.0 / (axis.dot(axis) + w * w).sqrt().max(TINY);
                frames.set_turn(Quats(axis * per_length, w * per_length));
            }
            frames
        })
    }

    /// Takes evaluated particles from their frames into pool space.
    #[inline(always)]
    pub fn place_in_frames<S: Simd>(
        &self,
        group: &[Row],
        columns: &FrameColumns,
        drawn: &mut Drawn<S>,
        detailed: bool,
    ) {
        let (simd, within) = (drawn.key.simd, drawn.position);
        let frames = self.frames(group, columns, drawn.units);
        let scale = frames.three(FRAME_SCALE);
        let largest = scale.abs().largest();
        (drawn.position, drawn.size) = (frames.point(within), (drawn.size * largest).min(1e9));
        for (channel, &factor) in drawn.color.iter_mut().zip(&frames.0[FRAME_COLOR..]) {
            *channel *= factor;
        }
        if !detailed {
            return;
        }
        drawn.size_axes = drawn.size_axes * scale * (1.0 / largest.max(TINY));
        drawn.velocity = frames.vector(drawn.velocity);
        if columns.before != columns.after {
            let length = LiveSpan::new(simd, group, self.tick_end.wrapped(), self.tick_length).length;
            let moved = placed(group, Some(*columns), within)
                - placed(group, Some(FrameColumns { after: columns.before, ..*columns }), within);
            let carried = moved * (UNITS_PER_SECOND as f32 / to_float(length.max(1)));
            drawn.velocity += V3::select(length.simd_gt(SHORTEST_STEP), carried, V3::splat(simd, Vec3::ZERO));
        }
        drawn.velocity = drawn.velocity.within(FARTHEST);
    }
}
