//! Where the particles are, for picking and framing.

use std::time::Instant;

use glam::Vec3;
use motefx_effect::model::Sizing;
use motefx_sim::{DrawData, Geometry, View};

use super::player::Player;
use super::{FRAME_BUDGET, Preview, threads};

/// The moments of a pass that a survey looks at, and about how many particles it keeps from each.
const MOMENTS: u32 = 40;
const SPECKS_A_MOMENT: usize = 400;

/// A particle, or a point of a strip.
#[derive(Clone, Copy, Debug)]
pub struct Speck {
    pub emitter: u32,
    pub position: Vec3,
    /// In metres. It is 0 for what is sized in pixels.
    pub radius: f32,
}

fn specks(data: &DrawData) -> impl Iterator<Item = Speck> {
    data.batches().iter().flat_map(move |batch| {
        let emitter = batch.program.effect().emitters[batch.layer().emitter].id;
        batch.records.clone().map(|record| record as usize).map(move |record| {
            let (position, width) = match batch.layer().geometry {
                Geometry::Strip { .. } => (data.strip_points()[record].position, data.strip_points()[record].width),
                Geometry::Point | Geometry::Line | Geometry::Sprite { sizing: Sizing::Pixels, .. } => {
                    (data.particles()[record].position, 0.0)
                }
                _ => (data.particles()[record].position, data.particles()[record].size),
            };
            Speck { emitter, position: position.into(), radius: width.abs() / 2.0 }
        })
    })
}

impl Preview {
    /// What the last [`Self::draw_data`] held. The GPU's particles are not read back, so a survey stands in for them.
    pub fn drawn(&self) -> impl Iterator<Item = Speck> {
        let surveyed = if self.is_on_gpu() { self.survey() } else { Vec::new() };
        specks(self.data.on_cpu()).filter(|speck| self.is_shown(speck.emitter)).chain(surveyed)
    }

    /// A sample of what is shown now and over a whole pass, or over as much of one as can be played in a moment.
    pub fn survey(&self) -> Vec<Speck> {
        let (began, mut data, mut found) = (Instant::now(), DrawData::new(), Vec::new());
        let mut look = |player: &Player| {
            player.fill(&mut data, &View::default());
            let stride = 1 + (data.particles().len() + data.strip_points().len()) / SPECKS_A_MOMENT;
            found.extend(specks(&data).step_by(stride).filter(|speck| self.is_shown(speck.emitter)));
        };
        self.player.iter().for_each(|(player, _)| look(player));
        if let Some(program) = &self.program
            && let Ok(mut scout) = Player::new(program, &self.inputs, threads())
        {
            // A looping effect is followed until it is full.
            let seconds = self.span.seconds + if self.span.endless { program.linger() } else { 0.0 };
            let in_time = || began.elapsed() < 8 * FRAME_BUDGET;
            // A heavy effect has time for few moments, so the first is the one that is likely to reach furthest.
            let evenly = (1..=MOMENTS).map(|moment| seconds * f64::from(moment) / f64::from(MOMENTS));
            for time in std::iter::once(0.9 * program.linger()).chain(evenly) {
                if !(in_time() && scout.go_to(time, &in_time)) {
                    break;
                }
                look(&scout);
            }
        }
        found
    }
}
