//! How Particle Designer's particles are drawn.

use std::array::from_fn;

use motefx_effect::model::{Blend, ModuleKind, RotationOverLife, SizeOverLife};
use motefx_effect::{Profile, Track};

use super::Source;
use crate::curves::{Band, at};
use crate::draft::Draft;
use crate::error::{Found, Result};
use crate::images::{Texture, unpack};
use crate::job::Job;
use crate::report::{Impact, NoteKind};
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
const ONE_MINUS_TARGET_COLOR: i32 = 775;

impl Source {
    pub(super) fn look(&self, draft: &mut Draft, job: &mut Job) -> Result<()> {
        let found = self.texture(job)?;
        let texture = job.or_stand_in(found);
        let (blend, uses_alpha) = self.blend(job)?;
        draft.set_sprite(&texture, blend, if self.cocos { 1.0 } else { texture.aspect() });

        let mut ramp = |start: Span, end: Span, most: f32| {
            if start.varies() && end.varies() && most == 1.0 {
                job.report.nearly("a particle's finishing colour follows from its starting draw");
            }
            let (start, end, drawn) = (start.held_to(0.0, most), end.held_to(0.0, most), [start, end]);
            if [start, end] != drawn && (start.varies() || end.varies()) {
                job.report.nearly("size and colour ranges that pass their limits are narrowed to the same mean");
            }
            Band::ramp(start, end)
        };
        let start = self.varied("startParticleSize")?;
        let end = self.end_or("finishParticleSize", start)?;
        let size = ramp(start, end.unwrap_or(start), f32::MAX);
        match (size.at(0.0), size.at(1.0)) {
            // The two ends are drawn apart.
            (first, last) if end.is_some() && first.varies() && last.varies() => {
                let top = first.high.max(last.high);
                let [low, high] = [first, last].map(|span| span.times(1.0 / top).into());
                draft.emitter.size = Span::exactly(top).into();
                draft.add(ModuleKind::SizeOverLife(make!(SizeOverLife { curve: Profile::ramp(0.0, 1.0), low, high })));
            }
            _ => draft.set_size(&size),
        }
        let mut channel = |name: &str| -> Result<Band> {
            let end = |which| self.varied_by(&format!("{which}Color{name}"), &format!("{which}ColorVariance{name}"));
            Ok(ramp(end("start")?, end("finish")?, 1.0))
        };
        set_channels(draft, &[channel("Red")?, channel("Green")?, channel("Blue")?]);
        let opacity = channel("Alpha")?;
        if uses_alpha {
            draft.set_opacity(&opacity);
        }
        self.rotation(draft)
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
        // Blending multiplies by alpha here, so an image that already is multiplied would have it applied twice.
        let straight = picture.and_then(|it| if it.is_premultiplied() { job.images.straighten(&it) } else { Ok(it) });
        Ok(straight.map(|picture| picture.texture()))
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
            (ONE_MINUS_TARGET_COLOR, ONE) | (ONE, ONE_MINUS_SOURCE_COLOR) => (Blend::Screen, "screen", true),
            (ONE, ZERO) => (Blend::Opaque, "opaque", true),
            (SOURCE_ALPHA, ONE_MINUS_SOURCE_COLOR) => (Blend::Screen, "screen", false),
            (_, ONE | ONE_MINUS_SOURCE_COLOR | TARGET_COLOR) => (Blend::Additive, "additive", false),
            _ => (Blend::Alpha, "alpha", false),
        };
        if !exact || (source, target) != written {
            let message = format!("the blend factors {} and {} become {name} blending", written.0, written.1);
            job.report.add(NoteKind::Approximated, if exact { Impact::Harmless } else { Impact::Visible }, message);
        }
        Ok((blend, !matches!(blend, Blend::Additive | Blend::Screen) || source == SOURCE_ALPHA))
    }

    fn rotation(&self, draft: &mut Draft) -> Result<()> {
        let start = self.axes.clockwise(self.varied("rotationStart")?);
        let end = self.axes.clockwise(self.varied("rotationEnd")?);
        let mut turn = make!(RotationOverLife { angle: end.plus(start.times(-1.0)).into() });
        if self.fields.flag("rotationIsDir", false)? && self.fields.whole("emitterType", 0)? == 0 {
            // The heading takes the place of the starting angle, and the turn from there stays the same.
            draft.point_along_launch(Span::ZERO);
        } else if start.varies() {
            (turn.start, turn.angle) = (start.into(), end.into());
        } else {
            draft.emitter.rotation = start.into();
        }
        if start != end || start.varies() {
            draft.add(ModuleKind::RotationOverLife(turn));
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
