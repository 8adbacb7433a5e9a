//! libGDX's 2D effects. Times there are milliseconds, and +Y is up.

mod emission;
mod motion;
mod read;

use motefx_effect::Value;
use motefx_effect::model::{Blend, ModuleKind, RotationOverLife, SizeAxis, Space};

use crate::curves::{self, Band};
use crate::draft::Draft;
use crate::error::{Found, Result};
use crate::images::{Fit, MOST_FRAMES, Texture};
use crate::job::Job;
use crate::report::plain;
use read::Source;

pub fn convert(text: &str, job: &mut Job) -> Result<Vec<Draft>> {
    read::read(text)?.iter().map(|source| convert_emitter(source, job)).collect()
}

fn convert_emitter(source: &Source<'_>, job: &mut Job) -> Result<Draft> {
    let name = if source.name.is_empty() { "Emitter".into() } else { plain(source.name) };
    let mut draft = Draft::new(&name, true);
    job.report.emitter = Some(name);
    let options = source.section("Options")?;
    options.pass_over(&["behind"]);
    if options.flag("attached", false)? {
        draft.emitter.space = Space::Local;
    }
    let cycle = emission::emission(source, &mut draft, job)?;
    let on_rim = emission::shape(source, &cycle, &mut draft, job)?;
    let heading = motion::motion(source, on_rim, cycle.lifetime, &mut draft, job)?;
    look(source, &mut draft, job)?;
    rotation(source, heading, &mut draft, job)?;
    job.report.unread(&source.unread());
    Ok(draft)
}

/// A value over a particle's life.
fn over_life(source: &Source<'_>, title: &str, job: &mut Job) -> Result<Band> {
    let value = source.scaled(title)?;
    if value.draws_twice() {
        job.report.approximated(format!("the low and high ends of {title} share one random draw"));
    }
    Ok(value.band())
}

fn look(source: &Source<'_>, draft: &mut Draft, job: &mut Job) -> Result<()> {
    let found = texture(source, job)?;
    let texture = job.or_stand_in(found);
    let blend = if source.section("Options")?.flag("additive", false)? { Blend::Additive } else { Blend::Alpha };
    let width = over_life(source, if source.has("Scale") { "Scale" } else { "X Scale" }, job)?;
    if source.has("Y Scale") && source.scaled("Y Scale")?.active {
        draft.set_sprite(&texture, blend, 1.0);
        let ((across, widening), (down, lengthening)) = (width.split(), over_life(source, "Y Scale", job)?.split());
        let size = across.high.max(down.high).max(1e-6);
        draft.emitter.size = Value::constant(size);
        let axes = |across: f32, down: f32| [across / size, down / size, 1.0];
        draft.emitter.size_axes = Value::range(axes(across.low, down.low), axes(across.high, down.high));
        draft.size_over_life(SizeAxis::X, widening);
        draft.size_over_life(SizeAxis::Y, lengthening);
    } else {
        draft.set_sprite(&texture, blend, texture.aspect());
        draft.set_size(&width);
    }
    let tint = source.tint()?;
    draft.set_colors(tint.clone(), tint);
    let mut transparency = source.scaled("Transparency")?;
    transparency.relative = false;
    draft.set_opacity(&transparency.band());
    Ok(())
}

fn texture(source: &Source<'_>, job: &mut Job) -> Result<Found<Texture>> {
    let options = source.section("Options")?;
    let (used, random) = match options.text("spriteMode")? {
        "" | "single" => (1, false),
        "random" => (MOST_FRAMES, true),
        "animated" => (MOST_FRAMES, false),
        _ => return Err(options.expected("spriteMode", "single, random or animated")),
    };
    if used > 1 && source.images.len() > used {
        job.report.left_out(format!("the images after the first {used}"));
    }
    let premultiplied = options.flag("premultipliedAlpha", false)?;
    let mut open = |name: &&str| {
        let picture = job.picture(name)?;
        if premultiplied { job.images.straighten(&picture) } else { Ok(picture) }
    };
    let frames: Found<Vec<_>> = source.images.iter().take(used).map(&mut open).collect();
    let mut texture = frames.and_then(|frames| job.images.sheet(&frames, Fit::Stretched));
    if let (Ok(texture), true) = (&mut texture, random) {
        texture.pick_at_random();
    }
    Ok(texture)
}

fn rotation(source: &Source<'_>, heading: motion::Heading, draft: &mut Draft, job: &mut Job) -> Result<()> {
    let (rotation, axes) = (source.scaled("Rotation")?, job.axes(true));
    let mut start = axes.turn(rotation.band().at(0.0));
    if curves::constant(&rotation.curve).is_none() {
        let mut module =
            make!(RotationOverLife { angle: axes.turn(rotation.high).into(), curve: rotation.curve.clone().into() });
        start = axes.turn(rotation.low);
        if !rotation.relative {
            module.start = std::mem::take(&mut start).into();
        }
        draft.add(ModuleKind::RotationOverLife(module));
    }
    let aligned = source.section("Options")?.flag("aligned", false)?;
    match heading {
        motion::Heading::Still(angle) if aligned => draft.emitter.rotation = start.plus(angle).into(),
        motion::Heading::Moving { drifts } if aligned => {
            draft.point_along_velocity(start);
            if drifts {
                job.report.approximated("aligned sprites follow their whole velocity, with Wind and Gravity");
            }
        }
        _ => draft.emitter.rotation = start.into(),
    }
    Ok(())
}
