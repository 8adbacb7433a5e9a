//! The models that Effekseer makes from settings: an outline turned round an axis, or ribbons wound over that.

use std::array::from_fn;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use motefx_effect::model::PathModule;
use motefx_effect::{Components, Track};

use super::drawing::color::{self, WHITE};
use super::model::Model;
use super::read::Field;
use crate::report::Report;

/// The most vertices along either side of a grid, and the most ribbons.
const MOST_DIVISIONS: f32 = 256.0;

pub fn model(settings: Field<'_>, report: &mut Report) -> Model {
    // The first versions had no groups of settings.
    let group = |name: &str| if settings.at(name).exists() { settings.at(name) } else { settings };
    let (outline, mut model) = (outline(group("Shape")), Model::default());
    let on_surface = |angle: f32, depth: f32| {
        let Vec2 { x: radius, y } = outline(depth);
        Vec3::new(radius * angle.sin(), y, radius * angle.cos())
    };
    let count = |number: f32, least: f32| number.clamp(least, MOST_DIVISIONS) as u32;
    if settings.at("Type").choice(0, 2) == 0 {
        let own = group("Mesh");
        let [from, to] = own.at("AngleBeginEnd").numbers([0.0, 360.0]).map(f32::to_radians);
        let (size, twist) =
            (own.at("Divisions").numbers([10.0; 2]).map(|it| count(it, 2.0)), own.at("Rotate").number(0.0));
        add_grid(size, &mut model, |u, v| on_surface(from + (to - from) * u + twist * TAU * v, v));
    } else {
        let own = group("Ribbon");
        let (ribbons, turns) = (count(own.at("Count").number(2.0), 1.0), own.at("Rotate").number(1.0));
        let ([first, last], [start, end]) =
            (own.at("RibbonScales").numbers([0.2; 2]), own.at("RibbonAngles").numbers([0.0; 2]));
        let planes = if own.at("CrossSection").choice(0, 3) == 1 { 2 } else { 1 };
        let size = [3, count(own.at("Vertices").number(10.0), 2.0)];
        for (ribbon, plane) in (0..ribbons).flat_map(|ribbon| (0..planes).map(move |plane| (ribbon, plane))) {
            add_grid(size, &mut model, |u, v| {
                let angle = |v: f32| (ribbon as f32 / ribbons as f32 + turns * v) * TAU;
                let [before, after] = [(v - 0.01).max(0.0), (v + 0.01).min(1.0)];
                let along = (on_surface(angle(after), after) - on_surface(angle(before), before)).normalize_or(Vec3::Y);
                let round = Vec3::new(angle(v).cos(), 0.0, -angle(v).sin());
                let normal =
                    round.cross(on_surface(angle(v), after) - on_surface(angle(v), before)).normalize_or(Vec3::Z);
                let (sine, cosine) = (start + (end - start) * v + 90.0 * plane as f32).to_radians().sin_cos();
                let side = normal.cross(along) * cosine + normal * sine;
                on_surface(angle(v), v) + side * (0.5 - u) * (first + (last - first) * v)
            });
        }
    }
    let noises = ["TiltNoisePower", "WaveNoisePower", "CurlNoisePower"].map(|name| group("ShapeNoise").at(name));
    let others = [group("Ribbon").at("RibbonNoises"), group("VertexColorNoise").at("NoisePower")];
    if noises.iter().chain(&others).any(|noise| noise.numbers([0.0; 3]) != [0.0; 3]) {
        report.left_out("the noise of its procedural model");
    }
    model.colors = model.uvs.iter().copied().map(colors(group("VertexColor"))).collect();
    let (corner, size) = (group("UV").at("UVPosition").numbers([0.0; 2]), group("UV").at("UVSize").numbers([1.0; 2]));
    model.uvs.iter_mut().for_each(|uv| *uv = from_fn(|axis| corner[axis] + uv[axis] * size[axis]));
    let axis = group("Shape").at("AxisType").choice(1, 3);
    if axis != 1 {
        model.positions.iter_mut().for_each(|place| *place = if axis == 0 { place.yxz() } else { place.xzy() });
        model.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }
    model
}

fn add_grid([across, along]: [u32; 2], model: &mut Model, place: impl Fn(f32, f32) -> Vec3) {
    for (row, column) in (0..along).flat_map(|row| (0..across).map(move |column| (row, column))) {
        let (u, v, own) =
            (column as f32 / (across - 1) as f32, row as f32 / (along - 1) as f32, model.uvs.len() as u32);
        model.positions.push(place(u, v));
        model.normals.push(Vec3::ZERO);
        model.uvs.push([u, 1.0 - v]);
        if row + 1 < along && column + 1 < across {
            model.triangles.extend([[own, own + across + 1, own + 1], [own, own + across, own + across + 1]]);
        }
    }
}

/// The radius and the height from one end to the other.
fn outline(shape: Field<'_>) -> Box<dyn Fn(f32) -> Vec2> {
    let [radius, second, depth] = ["Radius", "Radius2", "Depth"].map(|name| shape.at(name).number(1.0));
    match shape.at("PrimitiveType").choice(0, 4) {
        0 => {
            let [low, high] = [("DepthMin", -1.0), ("DepthMax", 1.0)]
                .map(|(name, usual)| (shape.at(name).number(usual) / radius.abs().max(1e-6)).clamp(-1.0, 1.0).asin());
            Box::new(move |share| Vec2::from_angle(low + (high - low) * share) * radius)
        }
        1 => Box::new(move |share| Vec2::new(radius, depth) * share),
        2 => Box::new(move |share| Vec2::new(radius + (second - radius) * share, depth * share)),
        _ => {
            let points: [Vec3; 4] = from_fn(|index| {
                let usual = [1.0, [0.0, 0.5, 1.0, 2.0][index]];
                Vec2::from(shape.at(&format!("Point{}", index + 1)).numbers(usual)).extend(0.0)
            });
            let reached = |index: usize| points[..=index].windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
            let places = Track::linear((0..4).map(|index| (reached(index) / reached(3).max(1e-6), index as f32)));
            let (spline, points) = (PathModule::default(), points.map(Vec3::into));
            Box::new(move |share| Vec3::from(spline.point_at(&points, places.sample(share)[0])).truncate())
        }
    }
}

/// Nine colours, laid over the texture's square.
fn colors(settings: Field<'_>) -> impl Fn([f32; 2]) -> Components {
    let (middle, area) =
        (settings.at("ColorCenterPosition").numbers([0.5; 2]), settings.at("ColorCenterArea").numbers([0.0; 2]));
    let ramp = move |axis: usize, [first, second, third]: [Components; 3]| {
        let reach = area[axis] / 2.0;
        Track::linear([(0.0, first), (middle[axis] - reach, second), (middle[axis] + reach, second), (1.0, third)])
    };
    let rows = ["Upper", "Middle", "Lower"].map(|row| {
        ramp(
            0,
            ["Left", "Center", "Right"].map(|column| color::fixed(settings.at(&format!("Color{row}{column}")), WHITE)),
        )
    });
    move |[u, v]| ramp(1, rows.each_ref().map(|row| row.sample(u))).sample(v)
}
