//! Places on shapes, spread evenly by length, area or volume.

use std::sync::Arc;

use motefx_effect::model::Fill;
use motefx_effect::{Asset, Mesh, Path, Problem};

use super::not_embedded;
use super::prelude::*;
use crate::compile::Slot;
use crate::random::{component, draws, uniform_lanes};

/// Numbers from 0 to 1 that pick a place. The first three are one random number, or three forms of one even step.
pub struct Draws<S: Simd> {
    /// For a closed loop: it stops a step short of 1.
    pub around: F<S>,
    /// For an open line: it reaches both ends.
    pub along: F<S>,
    /// For an area or a volume: it keeps half a step from both ends.
    pub level: F<S>,
    pub second: F<S>,
    pub third: F<S>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// Of an angle and a radius.
    Cone,
    /// Of a length.
    Line,
    /// Of a width and a depth.
    Rectangle,
    /// Of a radius, an inner radius, an arc and a height. A circle has no height.
    Cylinder,
    /// Of a radius. A point has none.
    Sphere { half: bool },
    /// Of a size.
    Box,
    /// Of a radius, a tube's radius and an arc.
    Torus,
    /// Of a size. `shares` holds the share of the area up to the end of each triangle.
    Mesh { mesh: Arc<Mesh>, shares: Vec<f32> },
    /// Of a width. `pixels` holds the lower left corner of each opaque pixel, for a width of 1.
    Image { pixels: Vec<[f32; 2]>, pixel: f32 },
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub form: Form,
    pub surface: bool,
    /// Its measures, in the order that its form lists them.
    pub measures: [Field; 4],
}

impl Shape {
    pub fn new(shape: &model::Shape, flat: bool, fields: &mut Fields<'_>, path: &Path) -> Result<Self, Problem> {
        use model::Shape as Authored;
        let (zero, whole_turn) = (Value::constant(0.0), Value::constant(360.0));
        let (form, fill, measures): (_, _, &[&Value]) = match shape {
            Authored::Cone(cone) => (Form::Cone, cone.fill, &[&cone.angle, &cone.radius]),
            Authored::Line(line) => (Form::Line, Fill::Volume, &[&line.length]),
            Authored::Rectangle(rectangle) => (Form::Rectangle, rectangle.fill, &[&rectangle.width, &rectangle.depth]),
            Authored::Circle(circle) => {
                (Form::Cylinder, circle.fill, &[&circle.radius, &circle.inner_radius, &circle.arc])
            }
            Authored::Cylinder(tube) => {
                (Form::Cylinder, tube.fill, &[&tube.radius, &tube.inner_radius, &tube.arc, &tube.height])
            }
            Authored::Sphere(ball) if flat => (Form::Cylinder, ball.fill, &[&ball.radius, &zero, &whole_turn]),
            Authored::Hemisphere(ball) if flat => {
                (Form::Cylinder, ball.fill, &[&ball.radius, &zero, &Value::constant(180.0)])
            }
            Authored::Sphere(ball) => (Form::Sphere { half: false }, ball.fill, &[&ball.radius]),
            Authored::Hemisphere(ball) => (Form::Sphere { half: true }, ball.fill, &[&ball.radius]),
            Authored::Box(cuboid) => (Form::Box, cuboid.fill, &[&cuboid.size]),
            Authored::Torus(torus) => (Form::Torus, torus.fill, &[&torus.radius, &torus.tube_radius, &torus.arc]),
            Authored::Mesh(solid) => (mesh_form(&solid.mesh, &path.key("mesh"))?, Fill::Surface, &[&solid.size]),
            Authored::Image(image) => (image_form(image, &path.key("image"))?, Fill::Volume, &[&image.width]),
            _ if flat => (Form::Cylinder, Fill::Surface, &[&zero, &zero, &whole_turn]),
            _ => (Form::Sphere { half: false }, Fill::Surface, &[]),
        };
        let measures = std::array::from_fn(|index| {
            fields.add(measures.get(index).unwrap_or(&&zero), motefx_effect::param::Kind::Vector, POSITIVE)
        });
        Ok(Self { form, surface: fill == Fill::Surface, measures })
    }

    /// A place, and the unit direction that the shape gives there.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], key: U<S>, draws: &Draws<S>, flat: bool) -> (V3<S>, V3<S>) {
        let (simd, [a, b, c, d], surface) = (key.simd, self.measures, self.surface);
        let (zero, up) = (splat(simd, 0.0), V3::splat(simd, Vec3::Y));
        let (first, second) = (a.shared(slots), b.shared(slots));
        match &self.form {
            Form::Cone => cone(first.min(180.0) / 360.0, second, surface, flat, draws),
            Form::Line => (V3::new((draws.along - 0.5) * first, zero, zero), up),
            Form::Rectangle => (stand(kernel!(simd, rectangle(first, second, surface, draws)), flat), up),
            Form::Cylinder => {
                let (place, outward) =
                    kernel!(simd, cylinder([first, second, c.shared(slots), d.shared(slots)], surface, draws));
                (stand(place, flat), stand(outward, flat))
            }
            Form::Sphere { half } => kernel!(simd, sphere(first, *half, surface, key, draws)),
            Form::Box => kernel!(simd, cuboid(a.shared_vector(slots), surface, draws)),
            Form::Torus => {
                let (place, outward) = kernel!(simd, torus([first, second, c.shared(slots)], surface, draws));
                (stand(place, flat), stand(outward, flat))
            }
            Form::Mesh { mesh, shares } => {
                let (mut place, mut normal) = (up, up);
                (0..LANES).for_each(|lane| on_mesh(mesh, shares, draws, lane, [&mut place, &mut normal]));
                (place * first, normal.direction())
            }
            Form::Image { pixels, pixel } => {
                let mut corner = V3::new(zero, zero, zero);
                for lane in 0..LANES {
                    [corner.x[lane], corner.y[lane]] =
                        pixels[((draws.level[lane] * pixels.len() as f32) as usize).min(pixels.len() - 1)];
                }
                ((corner + V3::new(draws.second, draws.third, zero) * *pixel) * first, V3::splat(simd, Vec3::Z))
            }
        }
    }
}

fn mesh_form(asset: &Asset, path: &Path) -> Result<Form, Problem> {
    let Asset::Mesh(mesh) = asset else { return Err(not_embedded(asset, path)) };
    let mut total = 0.0;
    let areas = mesh.indices().as_chunks::<3>().0.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|index| Vec3::from(mesh.positions()[index as usize]));
        total += f64::from((b - a).cross(c - a).length());
        total
    });
    let sums: Vec<f64> = areas.collect();
    Ok(Form::Mesh { mesh: mesh.clone(), shares: sums.iter().map(|sum| (sum / total.max(1e-30)) as f32).collect() })
}

fn image_form(shape: &model::ImageShape, path: &Path) -> Result<Form, Problem> {
    let Asset::Stencil(stencil) = &shape.image else { return Err(not_embedded(&shape.image, path)) };
    let [width, height] = stencil.size().map(|side| side as usize);
    let pixel = 1.0 / width as f32;
    let opaque = stencil
        .alpha()
        .iter()
        .enumerate()
        .filter(|(_, alpha)| **alpha > 0 && f32::from(**alpha) >= shape.threshold * 255.0);
    let corner = |index: usize| {
        [(index % width) as f32 * pixel - 0.5, (height as f32 / 2.0 - (index / width + 1) as f32) * pixel]
    };
    let pixels: Vec<_> = opaque.map(|(index, _)| corner(index)).collect();
    if pixels.is_empty() {
        return Err(Problem::error(
            path,
            format!("the image has no pixel with an alpha of {} or more; lower the threshold", shape.threshold),
        ));
    }
    Ok(Form::Image { pixels, pixel })
}

fn on_mesh<S: Simd>(mesh: &Mesh, shares: &[f32], draws: &Draws<S>, lane: usize, [place, normal]: [&mut V3<S>; 2]) {
    let triangle = shares.partition_point(|&share| share <= draws.level[lane]).min(shares.len() - 1);
    let (from_corner, across) = (draws.second[lane].sqrt(), draws.third[lane]);
    let weights = [1.0 - from_corner, from_corner * (1.0 - across), from_corner * across];
    let blend = |values: &[[f32; 3]]| {
        let corners = mesh.indices()[3 * triangle..].iter().zip(weights);
        corners.fold(Vec3::ZERO, |sum, (&index, weight)| sum + Vec3::from(values[index as usize]) * weight)
    };
    place.set_lane(lane, blend(mesh.positions()));
    normal.set_lane(lane, blend(mesh.normals()));
}

/// Stands XZ up into XY for a 2D effect.
#[inline(always)]
fn stand<S: Simd>(vector: V3<S>, flat: bool) -> V3<S> {
    if flat { V3::new(vector.x, -vector.z, vector.y) } else { vector }
}

/// A direction within `turns` of +Y, that `share` of the cone's solid angle lies inside of.
#[inline(always)]
pub fn within_cone<S: Simd>(turns: f32, share: F<S>, (sine_around, cosine_around): (F<S>, F<S>)) -> V3<S> {
    // 1 - cos, from the half angle's sine so that a narrow cone keeps its precision.
    let half = sine(splat(share.simd, turns * 0.5));
    let drop = share * half * half * 2.0;
    let across = (drop * (2.0 - drop)).max(0.0).sqrt();
    V3::new(across * cosine_around, 1.0 - drop, -across * sine_around)
}

#[inline(always)]
fn cone<S: Simd>(turns: f32, radius: f32, rim: bool, flat: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let (zero, one) = (splat(draws.level.simd, 0.0), splat(draws.level.simd, 1.0));
    if flat {
        let side = if rim { draws.level.simd_lt(0.5).select(-one, one) } else { draws.along * 2.0 - 1.0 };
        let (sine, cosine) = sine_cosine(side * turns);
        return (V3::new(side * radius, zero, zero), V3::new(sine, cosine, zero));
    }
    let (share, around) =
        (if rim { one } else { draws.level }, sine_cosine(if rim { draws.around } else { draws.second }));
    (V3::new(around.1, zero, -around.0) * (share.sqrt() * radius), within_cone(turns, share, around))
}

#[inline(always)]
fn rectangle<S: Simd>(width: f32, depth: f32, edge: bool, draws: &Draws<S>) -> V3<S> {
    let zero = splat(draws.level.simd, 0.0);
    if !edge {
        return V3::new((draws.level - 0.5) * width, zero, (draws.second - 0.5) * depth);
    }
    // The second half of the way round is the first, turned about.
    let back = draws.around.simd_ge(0.5);
    let travelled = back.select(draws.around - 0.5, draws.around) * (2.0 * (width + depth));
    let place = V3::new(travelled.min(width) - width * 0.5, zero, (travelled - width).max(0.0) - depth * 0.5);
    V3::select(back, -place, place)
}

/// The unit direction in XZ a share of the way along an arc.
#[inline(always)]
fn on_arc<S: Simd>(degrees: f32, share: F<S>) -> V3<S> {
    let (sine, cosine) = sine_cosine(share * (degrees.min(360.0) / 360.0));
    V3::new(cosine, splat(share.simd, 0.0), -sine)
}

#[inline(always)]
fn cylinder<S: Simd>([radius, inner, arc, height]: [f32; 4], wall: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let (outward, distance, rise) = if wall || inner == radius {
        (
            on_arc(arc, if arc < 360.0 { draws.along } else { draws.around }),
            splat(draws.level.simd, radius),
            draws.second,
        )
    } else {
        (
            on_arc(arc, draws.second),
            (inner * inner + draws.level * (radius * radius - inner * inner)).max(0.0).sqrt(),
            draws.third,
        )
    };
    (V3 { y: (rise - 0.5) * height, ..outward * distance }, outward)
}

#[inline(always)]
fn sphere<S: Simd>(radius: f32, half: bool, surface: bool, key: U<S>, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let outward = within_cone(if half { 0.25 } else { 0.5 }, draws.level, sine_cosine(draws.second));
    if surface {
        return (outward * radius, outward);
    }
    // The largest of three even numbers is spread as a cube root is.
    let depth = draws.third.max(uniform_lanes(key, draws::DEPTH)).max(uniform_lanes(key, component(draws::DEPTH, 1)));
    (outward * (depth * radius), outward)
}

#[inline(always)]
fn cuboid<S: Simd>(size: Vec3, faces: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let simd = draws.level.simd;
    let (u, v) = (draws.second - 0.5, draws.third - 0.5);
    if !faces {
        return (V3::new(draws.level - 0.5, u, v) * size, V3::splat(simd, Vec3::Y));
    }
    let areas = [size.y * size.z, size.x * size.z, size.x * size.y];
    let signed = (draws.level * 2.0 - 1.0) * (areas[0] + areas[1] + areas[2]);
    let (zero, side) = (splat(simd, 0.0), signed.simd_lt(0.0).select(splat(simd, -1.0), splat(simd, 1.0)));
    let (x, z) = (signed.abs().simd_lt(areas[0]), signed.abs().simd_gt(areas[0] + areas[1]));
    let normal = V3::new(x.select(side, zero), (x | z).select(zero, side), z.select(side, zero));
    let on_face = V3::select(x, V3::new(zero, u, v), V3::select(z, V3::new(u, v, zero), V3::new(u, zero, v)));
    ((on_face + normal * 0.5) * size, normal)
}

#[inline(always)]
fn torus<S: Simd>([radius, tube, arc]: [f32; 3], surface: bool, draws: &Draws<S>) -> (V3<S>, V3<S>) {
    let ring = on_arc(arc, if arc < 360.0 { draws.along } else { draws.around });
    let distance = if surface { splat(ring.x.simd, tube) } else { draws.third.sqrt() * tube };
    // The outer side of the tube has more room, so the angle round it is drawn that way, to first order.
    let lean = (distance / radius.max(TINY)).min(1.0) * (1.0 / std::f32::consts::TAU);
    let (sine, cosine) = sine_cosine(draws.second - lean * sine(draws.second));
    let outward = V3 { y: sine, ..ring * cosine };
    (ring * radius + outward * distance, outward)
}
