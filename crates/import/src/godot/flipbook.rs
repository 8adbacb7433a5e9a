//! Which frame of a sheet each of Godot's particles shows.

use motefx_effect::limits;
use motefx_effect::model::{Flipbook, Playback, SequenceStep};

use super::values::range;
use super::{Converter, Source};
use crate::curves::{self, Band};
use crate::error::Result;
use crate::fields::Fields;
use crate::span::Span;

impl Converter<'_, '_> {
    /// Godot shows the frame at `offset + speed * t` passes through the sheet, where `t` is the share of a life.
    pub(super) fn flipbook(&mut self, source: &Source<'_>, material: &Fields) -> Result<Option<Flipbook>> {
        let cells = |key| material.whole(key, 1).map(|count| count.clamp(1, 4096) as u32);
        let (columns, rows) = (cells("particles_anim_h_frames")?, cells("particles_anim_v_frames")?);
        if columns == 1 && rows == 1 {
            return Ok(None);
        }
        let (loops, frames) = (material.flag("particles_anim_loop", false)?, columns * rows);
        let (speed, mut offset) = (self.band(&source.process, "anim_speed")?, self.offset(source)?);
        let mut flipbook = make!(Flipbook { columns, rows });
        if !offset.changes() && offset.at(0.0) == Span::new(0.0, 1.0) && (loops || speed.is_zero()) {
            (flipbook.random_start, offset) = (true, Band::steady(Span::ZERO));
        }
        let (pace, first) = (speed.at(0.0).low, offset.at(0.0).low * frames as f32);
        let is_steady = [&speed, &offset].iter().all(|band| !band.changes() && !band.varies()) && pace >= 0.0;
        if is_steady && (pace == 0.0 || (first.fract() == 0.0 && first >= 0.0)) {
            let first = if loops { first.rem_euclid(frames as f32) } else { first };
            (flipbook.cycles, flipbook.first_frame) = (pace, (first as u32).min(frames - 1));
            if !loops && pace + first / frames as f32 > 1.0 {
                flipbook.playback = Playback::Once;
            }
            return Ok(Some(flipbook));
        }
        if speed.varies() && offset.varies() {
            self.job.report.nearly("a particle's first frame and its pace share one random draw");
        }
        let ends = [(&offset.low, &speed.low), (&offset.high, &speed.high)];
        let [low, high] =
            ends.map(|(offset, speed)| curves::traced(|t| curves::at(offset, t) + t * curves::at(speed, t)));
        let passes = Band { low, high };
        let least = passes.low.extent().0[0].min(passes.high.extent().0[0]).floor();
        let count = (passes.low.extent().1[0].max(passes.high.extent().1[0]).ceil() - least).max(1.0);
        let curve = if least == 0.0 && count == 1.0 {
            passes
        } else if passes.varies() && count * frames as f32 <= limits::SEQUENCE_STEPS as f32 {
            // A curve spans one pass, so the passes that it needs are laid end to end.
            let cell = |step: u32| match (least * frames as f32 + step as f32, frames as f32) {
                (place, frames) if loops => place.rem_euclid(frames) as u32,
                (place, frames) => place.clamp(0.0, frames - 1.0) as u32,
            };
            flipbook.sequence =
                (0..count as u32 * frames).map(|step| make!(SequenceStep { cell: cell(step) })).collect();
            let [low, high] =
                [passes.low, passes.high].map(|side| curves::rescaled(&side, 1.0 / count, -least / count));
            Band { low, high }
        } else {
            if passes.varies() {
                self.job.report.approximated("the flipbook plays at one pace for all particles");
            }
            let side = |t: f32| {
                if loops { passes.at(t).middle().rem_euclid(1.0) } else { passes.at(t).middle().clamp(0.0, 1.0) }
            };
            Band::product(Span::exactly(1.0), &curves::traced(side))
        };
        flipbook.curve = curve.profile();
        Ok(Some(flipbook))
    }

    /// On the GPU, Godot 4 adds the offset's curve to it. Everywhere else the curve multiplies.
    fn offset(&mut self, source: &Source<'_>) -> Result<Band> {
        let process = &*source.process;
        match self.curve(process, "anim_offset_curve")? {
            Some(curve) if !source.on_cpu && !process.has("anim_offset_curve_base") => {
                let start = range(process, "anim_offset", 0.0)?;
                Ok(Band {
                    low: curves::rescaled(&curve, 1.0, start.low),
                    high: curves::rescaled(&curve, 1.0, start.high),
                })
            }
            _ => self.band(process, "anim_offset"),
        }
    }
}
