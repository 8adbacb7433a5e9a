//! How Particle Designer's particles are drawn.

use std::array::from_fn;

use motefx_effect::Track;
use motefx_effect::model::{Blend, ModuleKind, RotationOverLife};

use super::Source;
use crate::curves::{Band, at};
use crate::draft::Draft;
use crate::error::{Found, Result};
use crate::images::{Texture, unpack};
use crate::job::Job;
use crate::span::Span;

// OpenGL's blend factors.
const ZERO: i32 = 0;
const ONE: i32 = 1;
const SOURCE_COLOR: i32 = 768;
const ONE_MINUS_SOURCE_COLOR: i32 = 769;
const SOURCE_ALPHA: i32 = 770;
const ONE_MINUS_SOURCE_ALPHA: i32 = 771;
const TARGET_ALPHA: i32 = 772;
const ONE_MINUS_TARGET_ALPHA: i32 = 773;
const TARGET_COLOR: i32 = 774;

impl Source {
    pub(super) fn look(&self, draft: &mut Draft, job: &mut Job) -> Result<()> {
        let found = self.texture(job)?;
        let texture = job.or_stand_in(found);
        let (blend, uses_alpha) = self.blend(job)?;
        draft.set_sprite(&texture, blend, if self.cocos { 1.0 } else { texture.aspect() });

        let mut ramp = |start: Span, end: Span, most: f32| {
            if start.varies() && end.varies() {
                job.report.approximated("a particle's finishing size and colour follow from its starting draw");
            }
            let (start, end, drawn) = (start.held_to(0.0, most), end.held_to(0.0, most), [start, end]);
            if [start, end] != drawn && (start.varies() || end.varies()) {
                job.report.approximated("size and colour ranges that pass their limits are narrowed to the same mean");
            }
            Band::ramp(start, end)
        };
        let start = self.varied("startParticleSize")?;
        draft.set_size(&ramp(start, self.end_or("finishParticleSize", start)?.unwrap_or(start), f32::MAX));
        let mut channel = |name: &str| -> Result<Band> {
            let end = |which| self.varied_by(&format!("{which}Color{name}"), &format!("{which}ColorVariance{name}"));
            Ok(ramp(end("start")?, end("finish")?, 1.0))
        };
        set_channels(draft, &[channel("Red")?, channel("Green")?, channel("Blue")?]);
        let opacity = channel("Alpha")?;
        if uses_alpha {
            draft.set_opacity(&opacity);
        }
        self.rotation(draft, job)
    }

    fn texture(&self, job: &mut Job) -> Result<Found<Texture>> {
        let (name, data) = (self.fields.text("textureFileName")?.trim(), self.fields.text("textureImageData")?.trim());
        let named = |job: &mut Job| match name {
            "" => Err("the file names no image".to_owned()),
            _ => job.picture(name),
        };
        let embedded = |job: &mut Job| {
            let picture = unpack(data).and_then(|file| job.images.decode(file));
            picture.map_err(|cause| format!("the embedded image cannot be used: {cause}"))
        };
        let picture = match (data.is_empty(), self.cocos) {
            (true, _) => named(job),
            (false, true) => named(job).or_else(|_| embedded(job)),
            (false, false) => embedded(job).or_else(|cause| named(job).map_err(|_| cause)),
        };
        Ok(picture.map(|picture| picture.texture()))
    }

    /// The blend, and whether a particle's alpha changes what it draws.
    fn blend(&self, job: &mut Job) -> Result<(Blend, bool)> {
        let written = (self.fields.whole("blendFuncSource", ZERO)?, self.fields.whole("blendFuncDestination", ZERO)?);
        let additive = self.fields.flag("blendAdditive", false)?;
        if !self.fields.has("blendFuncSource") && !self.fields.has("blendFuncDestination") {
            return Ok((if additive { Blend::Additive } else { Blend::Alpha }, true));
        }
        let on_opaque_target = |factor| match factor {
            TARGET_ALPHA => ONE,
            ONE_MINUS_TARGET_ALPHA => ZERO,
            other => other,
        };
        let (source, target) = (on_opaque_target(written.0), on_opaque_target(written.1));
        let (blend, name, exact) = match (source, target) {
            (SOURCE_ALPHA | ONE, ONE) => (Blend::Additive, "additive", true),
            (SOURCE_ALPHA | ONE, ONE_MINUS_SOURCE_ALPHA) => (Blend::Alpha, "alpha", true),
            (TARGET_COLOR, ZERO | ONE_MINUS_SOURCE_ALPHA) | (ZERO, SOURCE_COLOR) => (Blend::Multiply, "multiply", true),
            (_, ONE | ONE_MINUS_SOURCE_COLOR | TARGET_COLOR) => (Blend::Additive, "additive", false),
            _ => (Blend::Alpha, "alpha", false),
        };
        if !exact || (source, target) != written {
            job.report
                .approximated(format!("the blend factors {} and {} become {name} blending", written.0, written.1));
        }
        Ok((blend, blend != Blend::Additive || source == SOURCE_ALPHA))
    }

    fn rotation(&self, draft: &mut Draft, job: &mut Job) -> Result<()> {
        let start = self.axes.clockwise(self.varied("rotationStart")?);
        let end = self.axes.clockwise(self.varied("rotationEnd")?);
        draft.emitter.rotation = start.into();
        let turn = end.plus(start.times(-1.0));
        if turn != Span::ZERO {
            draft.add(ModuleKind::RotationOverLife(make!(RotationOverLife { angle: turn.into() })));
        }
        if start.varies() {
            job.report.approximated("the turn over life is drawn apart from the starting angle");
        }
        if self.fields.flag("rotationIsDir", false)? && self.fields.whole("emitterType", 0)? == 0 {
            draft.point_along_velocity(Span::ZERO);
            job.report.approximated("sprites keep to their heading as it bends, not only at birth");
        }
        Ok(())
    }
}

/// Each channel is drawn on its own, so each one that varies needs a gradient of its own.
fn set_channels(draft: &mut Draft, channels: &[Band; 3]) {
    let gradients = |included: &dyn Fn(usize) -> bool| {
        [false, true].map(|high| {
            let color = |t| -> [f32; 4] {
                from_fn(|index| match channels.get(index).filter(|_| included(index)) {
                    Some(band) => at(if high { &band.high } else { &band.low }, t),
                    None => 1.0,
                })
            };
            Track::linear([(0.0, color(0.0)), (1.0, color(1.0))])
        })
    };
    let apart: Vec<usize> = (0..3).filter(|&index| channels[index].varies()).skip(1).collect();
    let [low, high] = gradients(&|index| !apart.contains(&index));
    draft.set_colors(low, high);
    for channel in apart {
        let [low, high] = gradients(&|index| index == channel);
        draft.color_over_life(low, high);
    }
}
