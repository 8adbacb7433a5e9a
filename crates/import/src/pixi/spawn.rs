//! Where Pixi's particles are born, and which way they leave.

use glam::Vec3;
use motefx_effect::Value;
use motefx_effect::model::{ModuleKind, Orbit, Spacing};

use super::config::{Config, coordinates};
use crate::curves::Band;
use crate::draft::Draft;
use crate::error::Result;
use crate::fields::{Datum, Fields};
use crate::job::Job;
use crate::report::{Report, plain};
use crate::shapes;
use crate::span::Span;

pub enum Spawn {
    Point,
    Rectangle {
        corner: [f32; 2],
        size: [f32; 2],
    },
    Ring {
        centre: [f32; 2],
        radius: Span,
        outward: bool,
    },
    /// Particle `i` of a wave heads along `start + i * spacing`, or at random if there is no spacing.
    Burst {
        spacing: f32,
        start: f32,
        distance: f32,
    },
    Chains(Vec<Vec<[f32; 2]>>),
}

fn rectangle(fields: &Fields) -> Result<Spawn> {
    Ok(Spawn::Rectangle { corner: coordinates(fields)?, size: [fields.number("w", 0.0)?, fields.number("h", 0.0)?] })
}

fn ring(fields: &Fields, [inner, outer]: [&str; 2], outward: bool) -> Result<Spawn> {
    let radius = fields.span(inner, outer)?.held_to(0.0, f32::MAX);
    Ok(Spawn::Ring { centre: coordinates(fields)?, radius, outward })
}

pub fn burst(fields: &Fields, [spacing, start]: [&str; 2]) -> Result<Spawn> {
    let (spacing, start) = (fields.number(spacing, 0.0)?, fields.number(start, 0.0)?);
    Ok(Spawn::Burst { spacing, start, distance: fields.number("distance", 0.0)?.abs() })
}

/// A list of points, or a list of such lists.
fn chains(fields: &Fields, key: &str) -> Result<Spawn> {
    let chain = |points: &[Datum]| -> Result<Vec<[f32; 2]>> {
        let not_points = || fields.error(key, "expected a list of points, each with an x and a y");
        points.iter().map(|point| coordinates(point.as_record().ok_or_else(not_points)?)).collect()
    };
    let items = fields.list(key)?;
    let lists: Option<Vec<_>> =
        items.iter().map(|item| if let Datum::List(list) = item { Some(&**list) } else { None }).collect();
    lists.unwrap_or(vec![items]).into_iter().map(chain).collect::<Result<_>>().map(Spawn::Chains)
}

pub fn shape(fields: &Fields, report: &mut Report) -> Result<Spawn> {
    let data = || fields.record("data")?.ok_or_else(|| fields.expected("data", "the shape's settings"));
    match fields.text("type")? {
        "rect" => rectangle(data()?),
        "torus" | "circle" => {
            let data = data()?;
            let misnamed = data.flag("rotation", false)?;
            if misnamed && !data.has("affectRotation") {
                report.assumed("the torus's \"rotation\" means affectRotation, though Pixi itself does not read it");
            }
            ring(data, ["innerRadius", "radius"], data.flag("affectRotation", misnamed)?)
        }
        "polygonalChain" => chains(fields, "data"),
        other => {
            report.left_out(format!("the spawn shape \"{}\", which is not one of Pixi's own", plain(other)));
            fields.pass_over(&["data"]);
            Ok(Spawn::Point)
        }
    }
}

pub fn old(root: &Fields) -> Result<Spawn> {
    let data = |key| root.record(key)?.ok_or_else(|| root.expected(key, "the shape's settings"));
    let spawn = match root.text("spawnType")? {
        "" | "point" => Ok(Spawn::Point),
        "rect" => rectangle(data("spawnRect")?),
        "circle" => ring(data("spawnCircle")?, ["", "r"], false),
        "ring" => ring(data("spawnCircle")?, ["minR", "r"], true),
        "burst" => burst(root, ["particleSpacing", "angleStart"]),
        "polygonalChain" => chains(root, "spawnPolygon"),
        _ => Err(root.expected("spawnType", "point, rect, circle, ring, burst or polygonalChain")),
    };
    root.pass_over(&["spawnRect", "spawnCircle", "spawnPolygon", "particleSpacing", "angleStart"]);
    spawn
}

/// Sets the shape, the launch and the speed. Returns the headings, anticlockwise from +X.
pub fn place(config: &Config<'_>, position: [f32; 2], wave: u32, draft: &mut Draft, job: &mut Job) -> Span {
    let axes = job.axes(false);
    let point = |[x, y]: [f32; 2]| Vec3::from(axes.point(x, y));
    let (mut centre, mut headings, mut speed) = (Vec3::ZERO, axes.turn(config.heading), config.speed.clone());
    let mut from_centre = None;
    match config.spawn {
        Spawn::Point => {}
        Spawn::Rectangle { corner, size } => {
            centre = point(corner) + point(size) / 2.0;
            draft.emitter.shape = shapes::rectangle(size[0], size[1]);
        }
        Spawn::Ring { centre: middle, radius, outward } => {
            centre = point(middle);
            draft.emitter.shape = shapes::ring(radius, 360.0);
            from_centre = outward.then_some(radius.middle());
            if radius.low < 0.5 * radius.high {
                job.report.approximated("the circle is filled evenly, where Pixi crowds its centre");
            }
        }
        Spawn::Burst { spacing, start, distance } => {
            let (mut arc, mut first) = (360.0, 0.0);
            if spacing != 0.0 {
                (draft.emitter.launch.spacing, draft.emitter.launch.steps) = (Spacing::Even, wave);
                let angles = axes.turn(Span::new(start, start + spacing * (wave - 1) as f32));
                let closed = spacing.abs() * wave as f32;
                (arc, first) = (if closed < 359.5 { 2.0 * angles.reach() } else { 360.0 }, angles.low);
                if closed > 360.5 {
                    job.report.approximated("a burst that goes round more than once is spread over one turn");
                }
            }
            draft.emitter.shape = shapes::ring(Span::exactly(distance), arc);
            draft.turn_shape(first);
            from_centre = Some(distance);
        }
        Spawn::Chains(ref chains) => {
            let links = chains.iter().flat_map(|chain| chain.array_windows());
            match shapes::outline(&links.map(|link| link.map(point)).collect::<Vec<_>>()) {
                Some(shape) => draft.emitter.shape = shape,
                None => job.report.left_out("the polygonal chain, which has no length or is too large"),
            }
        }
    }
    draft.emitter.transform.position = Value::constant((point(position) + centre).to_array());
    match from_centre {
        Some(radius) if headings.reach() < 180.0 => {
            speed = leave_centre(headings, radius, &speed, draft, job);
            headings = Span::new(0.0, 360.0);
        }
        _ => draft.fan(headings),
    }
    draft.set_speed(&speed);
    headings
}

/// Launches at `offsets` from the outward direction. Returns the outward part of the speed.
fn leave_centre(offsets: Span, radius: f32, speed: &Band, draft: &mut Draft, job: &mut Job) -> Band {
    draft.emitter.launch.spread = Value::constant(offsets.reach());
    let (around, outward) = offsets.middle().to_radians().sin_cos();
    if around.abs() < 0.01 || speed.is_zero() {
        return speed.times(outward.signum());
    }
    if radius < 1.0 {
        // From the very centre, turning the whole shape turns every heading.
        let turned = draft.emitter.transform.rotation.as_constant().map_or(0.0, |angles| angles[2]);
        draft.turn_shape(turned + offsets.middle());
        return speed.clone();
    }
    job.report.approximated("a heading across the radius becomes a turn about the centre");
    let rate = Value::constant((around * speed.mean().middle() / radius).to_degrees());
    draft.add(ModuleKind::Orbit(make!(Orbit { axis: Value::constant([0.0, 0.0, 1.0]), speed: rate })));
    speed.times(outward)
}
