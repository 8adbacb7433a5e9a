//! Counting the pixels that a batch shades, by adding up the areas of its triangles on the screen.

use glam::{Vec2, Vec3};
use motefx_effect::model::Faces;
use motefx_shader::Feature;

use super::paint::Paint;
use super::{Lens, Triangles, shapes};
use crate::{Batch, DrawData, Geometry, PlayError};

/// Of a batch with more records or triangles than these, evenly spread records stand for the rest.
const MOST_RECORDS: usize = 256;
const MOST_TRIANGLES: usize = 4096;
/// The pieces of a strip that are counted together.
const STRIP_RUN: u32 = 16;
/// Nothing shows that is nearer than this to a perspective camera, in metres.
const NEAREST: f32 = 1e-4;

/// Counts shaded pixels with no GPU. Keep one, for its memory.
#[derive(Debug, Default)]
pub struct PixelCounter {
    triangles: Triangles,
    /// Their vertices, as [`Lens::project`] gives them.
    projected: Vec<Vec3>,
}

impl PixelCounter {
    /// One that has counted nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many fragments the shaders run for one of `data`'s batches, in a picture of `lens` that is `width` pixels wide.
    /// Nothing is taken as hidden by depth, and vertices that a material moves are counted where they start.
    ///
    /// # Errors
    /// If there is no memory for the triangles of one record.
    pub fn count(&mut self, data: &DrawData, batch: &Batch, lens: &Lens, width: u32) -> Result<f64, PlayError> {
        let (shader, records) = (&batch.layer().shader, batch.records.clone());
        let (is_strip, screen) = (shader.variant.shape.is_strip(), Vec2::new(width as f32, lens.height_pixels));
        let run = if is_strip { STRIP_RUN } else { 1 };
        let runs = records.len().div_ceil(run as usize);
        let most = (MOST_TRIANGLES / (run as usize * shader.base_mesh.triangle_count())).clamp(1, MOST_RECORDS);
        let counted = runs.min(most);
        let (mut paint, mut part, mut pixels) = (Paint::new(batch, data.extra_rows(batch), lens), batch.clone(), 0.0);
        paint.is_shaded = true;
        for sample in 0..counted as u64 {
            let skipped = ((2 * sample + 1) * runs as u64 / (2 * counted as u64)) as u32 * run;
            // A strip's last piece ends at the first point of the next run.
            part.records =
                records.start + skipped..records.end.min(records.start + skipped + run + u32::from(is_strip));
            part.first_detail =
                batch.first_detail.map(|first| first + skipped * shader.variant.details_per_record() as u32);
            self.triangles.vertices.clear();
            self.triangles.indices.clear();
            shapes::expand(data, &part, &paint, &mut self.triangles)?;
            pixels += match shader.decal_reach(data.extra_rows(batch)) {
                Some(reach) => self.box_area(reach, lens, screen),
                None => self.area(batch, lens, screen),
            };
        }
        Ok(pixels * runs as f64 / counted.max(1) as f64)
    }

    fn area(&mut self, batch: &Batch, lens: &Lens, screen: Vec2) -> f64 {
        let (layer, Triangles { vertices, indices, .. }, points) =
            (batch.layer(), &self.triangles, &mut self.projected);
        points.clear();
        points.extend(vertices.iter().map(|vertex| lens.project(vertex.position.into())));
        let areas = indices.as_chunks::<3>().0.iter().map(|&[a, b, c]| {
            let area = signed_area([points[a as usize], points[b as usize], points[c as usize]], screen);
            f64::from(match (layer.shader.variant.has(Feature::OneSided), layer.material.faces) {
                (false, _) => area.abs(),
                (true, Faces::Back) => (-area).max(0.0),
                (true, _) => area.max(0.0),
            })
        });
        // The shaders leave half a pixel on each side of a line for its smooth edge.
        areas.sum::<f64>() * if matches!(layer.geometry, Geometry::Line) { 2.0 } else { 1.0 }
    }

    /// A decal is drawn as a box round its quad, of which the near faces show, or from inside the far ones.
    fn box_area(&self, reach: f32, lens: &Lens, screen: Vec2) -> f64 {
        let Some(quad) = self.triangles.vertices.first_chunk::<4>() else { return 0.0 };
        let quad = quad.map(|vertex| Vec3::from(vertex.position));
        let axis = (quad[1] - quad[0]).cross(quad[2] - quad[0]).normalize_or_zero() * reach;
        let corner = |index: usize| lens.project(quad[index % 4] + if index < 4 { -axis } else { axis });
        let sides = [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]];
        let faces = sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        // The far faces cover the same pixels as the near ones, and are there from inside too.
        faces.map(|face| f64::from((-signed_area(face.map(corner), screen)).max(0.0))).sum()
    }
}

/// The pixels of a triangle that are on the screen, which are negative if it winds clockwise. Its corners are as
/// [`Lens::project`] gives them.
fn signed_area(corners: [Vec3; 3], screen: Vec2) -> f32 {
    let (half, [a, b, c]) = (screen * 0.5, corners);
    let shows =
        |point: Vec3| point.z >= NEAREST && point.x.abs() <= half.x * point.z && point.y.abs() <= half.y * point.z;
    if shows(a) && shows(b) && shows(c) {
        let first = a.truncate() / a.z;
        return 0.5 * (b.truncate() / b.z - first).perp_dot(c.truncate() / c.z - first);
    }
    let edges = [(0.0, 0.0, 1.0), (1.0, 0.0, half.x), (-1.0, 0.0, half.x), (0.0, 1.0, half.y), (0.0, -1.0, half.y)];
    // Each edge adds at most one corner, but for rounding.
    let (mut polygon, mut count) = ([Vec3::ZERO; 12], 3);
    polygon[..3].copy_from_slice(&corners);
    for (edge, least) in edges.into_iter().zip([NEAREST, 0.0, 0.0, 0.0, 0.0]) {
        let inside = |point: Vec3| point.dot(edge.into()) - least;
        if polygon[..count].iter().all(|&point| inside(point) >= 0.0) {
            continue;
        }
        let (whole, sides) = (polygon, std::mem::take(&mut count));
        for index in 0..sides {
            let (from, to) = (whole[index], whole[(index + 1) % sides]);
            let (start, end) = (inside(from), inside(to));
            let crossing = ((start >= 0.0) != (end >= 0.0)).then(|| from + (to - from) * (start / (start - end)));
            for point in (start >= 0.0).then_some(from).into_iter().chain(crossing).take(polygon.len() - count) {
                polygon[count] = point;
                count += 1;
            }
        }
    }
    let place = |index: usize| (polygon[index].truncate() / polygon[index].z).max(-half).min(half);
    let area: f32 = (2..count).map(|index| (place(index - 1) - place(0)).perp_dot(place(index) - place(0))).sum();
    if area.is_finite() { area * 0.5 } else { 0.0 }
}
