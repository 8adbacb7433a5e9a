//! The shape that comes from a mesh.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use motefx_effect::model::MeshPart;
use motefx_effect::{Asset, Mesh, Path, Problem};

use super::colors::{Colors, Texture, set_color, to_srgb};
use super::common::{Draws, pick};
use crate::modules::not_embedded;
use crate::modules::prelude::*;

/// The triangles, edges or vertices of a mesh.
#[derive(Clone, Debug)]
pub struct Elements {
    mesh: Arc<Mesh>,
    /// Three vertices for each, of which the last repeats in an edge or a vertex. Triangles have theirs in the mesh.
    own_corners: Vec<[u32; 3]>,
    /// The share of the area, the length or the number, up to the end of each.
    shares: Vec<f32>,
    /// Each vertex's sRGB colour, if it has one that is used.
    colors: Vec<Vec4>,
    /// The distance to the furthest vertex.
    radius: f32,
}

impl Elements {
    fn new(shape: &model::MeshShape, mesh: &Arc<Mesh>) -> Self {
        let own_corners = match shape.emit_from {
            MeshPart::Triangles => Vec::new(),
            MeshPart::Edges => edges(mesh),
            MeshPart::Vertices => (0..mesh.positions().len() as u32).map(|vertex| [vertex; 3]).collect(),
        };
        let colors = mesh.colors().iter().filter(|_| shape.use_color).map(|&color| to_srgb(color)).collect();
        let radius = mesh.positions().iter().map(|&position| Vec3::from(position).length()).fold(0.0, f32::max);
        let (mut all, mut total) = (Self { mesh: mesh.clone(), own_corners, shares: Vec::new(), colors, radius }, 0.0);
        let sums = all.corners().iter().map(|corners| {
            let [a, b, c] = corners.map(|index| Vec3::from(mesh.positions()[index as usize]));
            total += f64::from(match shape.emit_from {
                MeshPart::Triangles => (b - a).cross(c - a).length(),
                MeshPart::Edges => (b - a).length(),
                MeshPart::Vertices => 1.0,
            });
            total
        });
        let sums: Vec<f64> = sums.collect();
        all.shares = sums.iter().map(|sum| (sum / total.max(1e-30)) as f32).collect();
        all
    }

    fn corners(&self) -> &[[u32; 3]] {
        if self.own_corners.is_empty() { self.mesh.indices().as_chunks().0 } else { &self.own_corners }
    }
}

/// Each edge once, in the order of its vertices.
fn edges(mesh: &Mesh) -> Vec<[u32; 3]> {
    let sides = mesh.indices().as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut edges: Vec<_> = sides.map(|(a, b)| [a.min(b), a.max(b), a.max(b)]).collect();
    motefx_effect::sort_compactly(&mut edges, Ord::cmp);
    edges.dedup();
    edges
}

#[cfg(feature = "gpu")]
impl Uniform for Elements {
    /// An element is a row of three indices and its share. A vertex is two rows: its position and U, its normal and V.
    fn write(&self, name: &'static str, _: &Scene<'_>, out: &mut Writer<'_>) {
        let Self { mesh, shares, colors, .. } = self;
        let elements = self.corners().iter().zip(shares);
        let [first, _] = out.table(shares.len(), elements.map(|(&[a, b, c], share)| [a, b, c, share.to_bits()]));
        let vertices = mesh.positions().iter().zip(mesh.normals()).zip(mesh.uvs());
        let rows = vertices.flat_map(|((&at, &normal), &[u, v])| [(at, u), (normal, v)]);
        out.table(2 * mesh.positions().len(), rows.map(|(vector, last)| row(vector.into(), last.to_bits())));
        let [first_color, _] = out.table(colors.len(), colors.iter().map(|color| color.to_array().map(f32::to_bits)));
        out.record(name, "Elements", |out| {
            out.whole("first", first).index("count", shares.len());
            out.whole("colors", if colors.is_empty() { 0 } else { first_color })
        });
    }
}

shape! {
    /// A mesh's triangles, edges or vertices.
    pub struct MeshShape(shape: &model::MeshShape, mesh: &Arc<Mesh>, texture: Texture; fields) {
        size: Number = Number::new(&shape.size, POSITIVE, fields);
        normal_offset: Number = Number::new(&shape.normal_offset, SIGNED, fields);
        on_triangles: bool = shape.emit_from == MeshPart::Triangles;
        elements: Elements = Elements::new(shape, mesh);
        image: Texture = texture;
    }
    wgsl = "
        let list = own.elements;
        var low = select(0u, pick(draws.level, list.count), draws.swept);
        var high = select(list.count - 1u, low, draws.swept);
        while low < high {
            let probe = (low + high) / 2u;
            if table(list.first + probe).w <= draws.level {
                low = probe + 1u;
            } else {
                high = probe;
            }
        }
        let corners = tables[list.first + low].xyz;
        let rows = corners * 2u + (list.first + list.count);
        let from_corner = select(draws.second, sqrt(draws.second), own.on_triangles != 0u);
        let weights = vec3f(1.0 - from_corner, from_corner * (1.0 - draws.third), from_corner * draws.third);
        let place = mat3x4f(table(rows.x), table(rows.y), table(rows.z)) * weights;
        let normal = mat3x4f(table(rows.x + 1u), table(rows.y + 1u), table(rows.z + 1u)) * weights;
        let on_vertex = corners.x == corners.y && corners.y == corners.z;
        let uv = select(vec2f(place.w, normal.w), vec2f(table(rows.x).w, table(rows.x + 1u).w), on_vertex);
        shape_color = texture_color(own.image, uv);
        if list.colors != 0u {
            let at = corners + list.colors;
            shape_color *= mat3x4f(table(at.x), table(at.y), table(at.z)) * weights;
        }
        let outward = direction(normal.xyz);
        return Spot(place.xyz * own.size + outward * own.normal_offset, outward);
    ";
}

impl MeshShape {
    /// `path` is the shape's.
    pub fn compile(shape: &model::MeshShape, path: &Path, fields: &mut Fields<'_>) -> Result<Self, Problem> {
        let Asset::Mesh(mesh) = &shape.mesh else { return Err(not_embedded(&shape.mesh, &path.key("mesh"))) };
        let texture = if !shape.use_color || shape.texture == Asset::None {
            None
        } else if let Asset::Stencil(image) = &shape.texture {
            Some(image.clone()).filter(|image| !image.colors().is_empty())
        } else {
            return Err(not_embedded(&shape.texture, &path.key("texture")));
        };
        Ok(Self::new(shape, mesh, Texture(texture), fields))
    }

    pub fn element_count(&self) -> u32 {
        self.elements.shares.len() as u32
    }

    pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
        self.elements.radius * ranges.most(self.size.0) + ranges.most(self.normal_offset.0)
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, colors: &mut Colors<S>) -> (V3<S>, V3<S>) {
        let (up, offset) = (V3::splat(draws.key.simd, Vec3::Y), self.normal_offset.get(slots));
        let (mut places, mut normals, mut last) = (up, up, None);
        for lane in 0..LANES {
            let numbers = [draws.level[lane], draws.second[lane], draws.third[lane]];
            last.take_if(|(before, _)| *before != numbers);
            let (_, (place, normal, color)) = *last.get_or_insert_with(|| (numbers, self.at(numbers, draws.swept)));
            places.set_lane(lane, place);
            normals.set_lane(lane, normal);
            set_color(colors, lane, color);
        }
        let (places, normals) = (places * self.size.get(slots), normals.direction());
        (if offset == 0.0 { places } else { places + normals * offset }, normals)
    }

    /// The place, the normal and the colour that three numbers pick.
    fn at(&self, [level, second, across]: [f32; 3], in_order: bool) -> (Vec3, Vec3, Vec4) {
        let Elements { mesh, shares, colors, .. } = &self.elements;
        let element =
            if in_order { pick(level, shares.len()) } else { shares.partition_point(|&share| share <= level) };
        let [a, b, c] = self.elements.corners()[element.min(shares.len() - 1)].map(|index| index as usize);
        let from_corner = if self.on_triangles { second.sqrt() } else { second };
        let mut weights = [1.0 - from_corner, from_corner * (1.0 - across), from_corner * across];
        if !self.on_triangles && a == b {
            weights = [1.0, 0.0, 0.0];
        }
        let corners = [(a, weights[0]), (b, weights[1]), (c, weights[2])];
        let blend = |values: &[[f32; 3]]| {
            corners.iter().fold(Vec3::ZERO, |sum, &(index, weight)| sum + Vec3::from(values[index]) * weight)
        };
        let mut color = Vec4::ONE;
        if self.image.0.is_some() {
            let uv = corners.iter().fold(Vec2::ZERO, |sum, &(at, weight)| sum + Vec2::from(mesh.uvs()[at]) * weight);
            color = self.image.at(uv.into());
        }
        if !colors.is_empty() {
            color *= corners.iter().fold(Vec4::ZERO, |sum, &(index, weight)| sum + colors[index] * weight);
        }
        (blend(mesh.positions()), blend(mesh.normals()), color)
    }
}
