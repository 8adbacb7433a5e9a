//! Tells an effect that is meant to fill the frame, such as rain, from one that merely outgrows it, such as an explosion.
//!
//! An explosion starts inside the saved view and flies out. Rain was made wider than the view on purpose: it is born
//! steadily beyond both sides. A star field streams past the camera. No frame could hold either of those.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use motefx_effect::Value;
use motefx_effect::model::{Camera, Emitter, Space};
use motefx_render::Viewpoint;
use motefx_sim::Program;

use crate::timing::root_emitters;
use crate::{Error, Playback, Player, steady_time};

/// The share of an emitter's births that must lie beyond each of two opposite edges.
const BEYOND_EACH_EDGE: f32 = 1.0 / 8.0;
/// The share of an emitter's particles that must have passed the camera.
const BEHIND_CAMERA: f32 = 1.0 / 10.0;
/// Fewer particles than this say nothing about their spread.
const FEWEST_PARTICLES: u32 = 8;
const MOMENTS: u32 = 4;

/// How many of an emitter's particles are outside a view, on each side.
#[derive(Clone, Copy, Default)]
struct Outside {
    total: u32,
    /// Left, right, below and above.
    beyond: [u32; 4],
    behind: u32,
}

impl Outside {
    fn add(&mut self, clip: Vec4) {
        self.total += 1;
        if clip.w <= 0.0 {
            self.behind += 1;
            return;
        }
        for (count, offset) in self.beyond.iter_mut().zip([-clip.x, clip.x, -clip.y, clip.y]) {
            *count += u32::from(offset > clip.w);
        }
    }

    fn reaches(&self, count: u32, share: f32) -> bool {
        self.total >= FEWEST_PARTICLES && count as f32 >= share * self.total as f32
    }

    fn spans_view(&self) -> bool {
        let [left, right, below, above] = self.beyond;
        self.reaches(left.min(right).max(below.min(above)), BEYOND_EACH_EDGE)
    }
}

pub(super) fn fills_frame(program: &Arc<Program>, playback: &Playback, saved: &Camera) -> Result<bool, Error> {
    let has_rate = |emitter: &Emitter| emitter.emission.rate.channels().any(|rate| rate.extent().1[0] > 0.0);
    let steady: Vec<_> =
        root_emitters(program.emitters()).filter(|(_, emitter)| has_rate(emitter)).map(|(index, _)| index).collect();
    if steady.is_empty() {
        return Ok(false);
    }
    // With no motion, each particle stays on the emitter's shape where it was born.
    let mut at_birth = program.effect().clone();
    let mut indices = 0..;
    at_birth.each_emitter(&mut |emitter| {
        emitter.enabled = indices.next().is_some_and(|index| steady.contains(&index));
        (emitter.speed, emitter.inherit_velocity) = (Value::constant(0.0), Value::constant(0.0));
        emitter.space = Space::Local;
        emitter.modules.clear();
    });
    let births = count_outside(&Program::compile(&at_birth).map_err(Error::failed)?, playback, saved)?;
    if births.iter().any(Outside::spans_view) {
        return Ok(true);
    }
    let moving = count_outside(program, playback, saved)?;
    Ok(steady.iter().map(|&index| moving[index]).any(|outside| outside.reaches(outside.behind, BEHIND_CAMERA)))
}

/// Counts for each emitter. The view is square, so that the answer does not depend on the size of the bake.
fn count_outside(program: &Arc<Program>, playback: &Playback, camera: &Camera) -> Result<Vec<Outside>, Error> {
    let clip_from_world = Mat4::from_cols_array_2d(&Viewpoint::orbit(camera, [1, 1]).clip_from_world());
    let mut player = Player::new(program, &Playback { stop_time: None, ..playback.on_cpu() })?;
    let start = if program.looping() { steady_time(program) } else { 0.0 };
    let mut counts = vec![Outside::default(); program.emitters().len()];
    for moment in 1..=MOMENTS {
        player.advance_to(start + program.duration() * f64::from(moment) / f64::from(MOMENTS))?;
        for particle in player.particles()? {
            counts[particle.emitter].add(clip_from_world * Vec3::from(particle.position).extend(1.0));
        }
    }
    Ok(counts)
}
