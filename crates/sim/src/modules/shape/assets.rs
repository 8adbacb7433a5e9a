//! The shapes that come from a mesh or an image.

use std::sync::Arc;

use motefx_effect::{Asset, Mesh, Path, Problem};

use super::Draws;
use crate::modules::not_embedded;
use crate::modules::prelude::*;

/// A mesh, with the share of its area up to the end of each triangle.
#[derive(Clone, Debug)]
pub struct Triangles {
    mesh: Arc<Mesh>,
    shares: Vec<f32>,
    /// The distance to its furthest vertex.
    radius: f32,
}

impl Triangles {
    pub fn new(asset: &Asset, path: &Path) -> Result<Self, Problem> {
        let Asset::Mesh(mesh) = asset else { return Err(not_embedded(asset, path)) };
        let mut total = 0.0;
        let areas = mesh.indices().as_chunks::<3>().0.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|index| Vec3::from(mesh.positions()[index as usize]));
            total += f64::from((b - a).cross(c - a).length());
            total
        });
        let sums: Vec<f64> = areas.collect();
        let radius = mesh.positions().iter().map(|&position| Vec3::from(position).length()).fold(0.0, f32::max);
        Ok(Self {
            mesh: mesh.clone(),
            radius,
            shares: sums.iter().map(|sum| (sum / total.max(1e-30)) as f32).collect(),
        })
    }
}

#[cfg(feature = "gpu")]
impl Uniform for Triangles {
    /// A triangle is a row of three indices and its share. The vertices follow, as a position and a normal.
    fn write(&self, name: &'static str, _: &Scene<'_>, out: &mut Writer<'_>) {
        let Self { mesh, shares, .. } = self;
        let triangles = mesh.indices().as_chunks().0.iter().zip(shares);
        let [first, _] = out.table(shares.len(), triangles.map(|(&[a, b, c], share)| [a, b, c, share.to_bits()]));
        let vertices = mesh.positions().iter().zip(mesh.normals()).flat_map(|(&at, &normal)| [at, normal]);
        out.table(2 * mesh.positions().len(), vertices.map(|vector| row(vector.into(), 0)));
        out.record(name, "Triangles", |out| out.whole("first", first).index("count", shares.len()));
    }
}

shape! {
    /// A mesh's surface.
    pub struct MeshShape(shape: &model::MeshShape, triangles: Triangles; fields) {
        size: Number = Number::new(&shape.size, POSITIVE, fields);
        triangles: Triangles = triangles;
    }
    wgsl = "
        var low = 0u;
        var high = own.triangles.count - 1u;
        while low < high {
            let probe = (low + high) / 2u;
            if table(own.triangles.first + probe).w <= draws.level {
                low = probe + 1u;
            } else {
                high = probe;
            }
        }
        let rows = tables[own.triangles.first + low].xyz * 2u + (own.triangles.first + own.triangles.count);
        let from_corner = sqrt(draws.second);
        let weights = vec3f(1.0 - from_corner, from_corner * (1.0 - draws.third), from_corner * draws.third);
        let positions = mat3x3f(table(rows.x).xyz, table(rows.y).xyz, table(rows.z).xyz);
        let normals = mat3x3f(table(rows.x + 1u).xyz, table(rows.y + 1u).xyz, table(rows.z + 1u).xyz);
        return Spot(positions * weights * own.size, direction(normals * weights));
    ";
}

impl MeshShape {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        self.triangles.radius * ranges.most(self.size.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, _: bool) -> (V3<S>, V3<S>) {
        let (Triangles { mesh, shares, .. }, up) = (&self.triangles, V3::splat(draws.key.simd, Vec3::Y));
        let (mut place, mut normal) = (up, up);
        (0..LANES).for_each(|lane| on_mesh(mesh, shares, draws, lane, [&mut place, &mut normal]));
        (place * self.size.get(slots), normal.direction())
    }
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

/// The lower left corner of each opaque pixel of an image whose width is 1, and the side of a pixel.
#[derive(Clone, Debug)]
pub struct Pixels {
    corners: Vec<[f32; 2]>,
    side: f32,
    /// The distance to a corner of the image.
    radius: f32,
}

impl Pixels {
    pub fn new(shape: &model::ImageShape, path: &Path) -> Result<Self, Problem> {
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
                format!(
                    "the image has no pixel with an alpha, or if it is opaque a brightness, of {} or more; lower the threshold",
                    shape.threshold
                ),
            ));
        }
        Ok(Self { corners: pixels, side: pixel, radius: Vec3::new(1.0, height as f32 * pixel, 0.0).length() / 2.0 })
    }
}

#[cfg(feature = "gpu")]
impl Uniform for Pixels {
    fn write(&self, name: &'static str, _: &Scene<'_>, out: &mut Writer<'_>) {
        let count = self.corners.len();
        let [first, _] = out.table(count, self.corners.iter().map(|&[x, y]| row(Vec3::new(x, y, 0.0), 0)));
        out.record(name, "Pixels", |out| out.whole("first", first).index("count", count).number("side", self.side));
    }
}

shape! {
    /// An image's opaque pixels.
    pub struct ImageShape(shape: &model::ImageShape, pixels: Pixels; fields) {
        width: Number = Number::new(&shape.width, POSITIVE, fields);
        pixels: Pixels = pixels;
    }
    wgsl = "
        let pixel = min(u32(draws.level * f32(own.pixels.count)), own.pixels.count - 1u);
        let place = table(own.pixels.first + pixel).xy + vec2f(draws.second, draws.third) * own.pixels.side;
        return Spot(vec3f(place * own.width, 0.0), vec3f(0.0, 0.0, 1.0));
    ";
}

impl ImageShape {
    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        self.pixels.radius * ranges.most(self.width.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, _: bool) -> (V3<S>, V3<S>) {
        let (Pixels { corners, side, .. }, zero) = (&self.pixels, splat(draws.key.simd, 0.0));
        let mut corner = V3::new(zero, zero, zero);
        for lane in 0..LANES {
            [corner.x[lane], corner.y[lane]] =
                corners[((draws.level[lane] * corners.len() as f32) as usize).min(corners.len() - 1)];
        }
        (
            (corner + V3::new(draws.second, draws.third, zero) * *side) * self.width.get(slots),
            V3::splat(zero.simd, Vec3::Z),
        )
    }
}
