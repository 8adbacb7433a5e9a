//! The polygon that a quad is trimmed to. The shaders' trim.wgsl puts its corners in the same places.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use motefx_shader::{DetailRow, Feature, Outlines, POLYGON, POLYGON_INDICES, linear_from_srgb};

use super::paint::{Paint, Style, row};
use super::{Lens, Triangles};
use crate::{Batch, Detail, Particle};

/// The most light that a lit particle is taken to receive, which is that of the default light.
const RECEIVED: f32 = 1.05;

/// What is the same for every polygon of a batch.
pub(super) struct Trimmer<'a> {
    batch: &'a Batch,
    outlines: Outlines<'a>,
}

impl<'a> Trimmer<'a> {
    /// There is none unless the batch's layer is trimmed.
    pub fn new(batch: &'a Batch) -> Option<Self> {
        Some(Self { batch, outlines: batch.layer().shader.outlines()? })
    }

    /// Adds the polygon of a quad with these corners. Returns false if it is to stay a quad.
    pub fn add(
        &self,
        (particle, details): (&Particle, &[Detail]),
        [bottom_left, bottom_right, top_left, _]: [Vec3; 4],
        (paint, style): (&Paint<'_>, &Style),
        out: &mut Triangles,
    ) -> bool {
        let (across, up) = (bottom_right - bottom_left, top_left - bottom_left);
        let rates = uv_rates(paint.lens, bottom_left + (across + up) * 0.5, across, up);
        let Some(corners) = self.corners(particle, details, paint, rates) else { return false };
        let first = out.vertices.len() as u32;
        let vertex = |uv: Vec2| paint.vertex(top_left + across * uv.x - up * uv.y, uv.into(), style);
        out.vertices.extend(corners.map(vertex));
        out.indices.extend(POLYGON_INDICES.map(|corner| first + corner));
        true
    }

    fn has(&self, feature: Feature) -> bool {
        self.batch.layer().shader.variant.has(feature)
    }

    /// The quad's U and V at each corner of the polygon, unless nothing is cut off.
    fn corners(&self, particle: &Particle, details: &[Detail], paint: &Paint<'_>, rates: Vec4) -> Option<[Vec2; 16]> {
        let (shading, region) = (&self.batch.shading, paint.region(details));
        let offset = Vec2::from(shading.texture_offset) + Vec2::from(self.batch.layer().material.offset);
        let (scale, shift) =
            (region.xy() * Vec2::from(shading.tiling), region.zw() * Vec2::from(shading.tiling) + offset);
        let (first, last) = (shift.min(shift + scale), shift.max(shift + scale));
        let is_within = first.min_element() > -1e-4 && last.max_element() < 1.0001 && scale.abs().min_element() > 1e-4;
        if !is_within || shading.particle_scroll != 0.0 {
            return None;
        }
        let is_transposed = self.has(Feature::Transposed);
        let swapped = |pair: Vec2| if is_transposed { Vec2::new(pair.y, pair.x) } else { pair };
        let rates = if is_transposed { rates.zwxy() } else { rates };
        let margin = self.margin(rates * Vec4::from((scale.abs(), scale.abs())).xxyy());

        let [sides, cuts, flat_bevels, steep_bevels] = self.outline(particle, details, paint)?;
        let low = (sides.xy() - margin).max(first).min(last);
        let high = (1.0 - sides.zw() + margin).max(low).min(last);
        let insets = Vec4::from((low, 1.0 - high));
        let mut cuts = (cuts - (margin.x + margin.y) - insets.xzxz() - insets.yyww()).max(Vec4::ZERO);
        if cuts == Vec4::ZERO && (low, high) == (first, last) {
            return None;
        }
        let room = |side: f32, neighbours: Vec4| side / (cuts + neighbours).max(Vec4::splat(1e-6));
        cuts *= room(high.x - low.x, cuts.yxwz()).min(room(high.y - low.y, cuts.zwxy())).min(Vec4::ONE);

        Some(POLYGON.map(|[x, y]| {
            let toward = swapped(Vec2::new(x, -y)) * scale.signum();
            let is_high = toward.cmpgt(Vec2::ZERO);
            let corner = is_high.bitmask() as usize;
            // The axis of the box's side that this end of the cut is on, and the corner at that side's other end.
            let (side, bevels, other) = match toward.x.abs() < toward.y.abs() {
                true => (Vec2::X, flat_bevels, corner ^ 1),
                false => (Vec2::Y, steep_bevels, corner ^ 2),
            };
            let (cut, across) = (cuts[corner], 1.0 - side);
            let end = Vec2::select(is_high, insets.zw(), insets.xy()) + side * cut;
            let bevel = (1.5 * bevels[corner] - (2.0 - side).dot(end + margin)).max(0.0);
            let inward = match toward.abs().dot(side) < 0.4 * toward.abs().dot(across) {
                true => side * bevel.min(0.5 * ((high - low).dot(side) - cut - cuts[other])),
                false => (across - side) * bevel.min(0.5 * cut),
            };
            let place = Vec2::select(is_high, high, low) - toward.signum() * (side * cut + inward);
            swapped(((place - shift) / scale).max(Vec2::ZERO).min(Vec2::ONE))
        }))
    }

    /// How far outside its outline a texel can show, along the texture's U and V.
    fn margin(&self, rates: Vec4) -> Vec2 {
        let size = Vec2::from(self.outlines.size.map(|side| f32::from(side.max(1))));
        let texels = rates * Vec4::from((size, size)).xxyy();
        let side = ((1.05 * texels.xz().length().max(texels.yw().length())).ceil() as u32).min(1 << 16);
        let (side, even_mipmaps) = (side.next_power_of_two(), u32::from(self.outlines.even_mipmaps));
        let spread =
            if side.ilog2() < even_mipmaps { 1.5 } else { 2.5 * even_mipmaps.min(1) as f32 } * (side - 1) as f32;
        let motion = self.batch.layer().material.motion_vectors.as_ref().filter(|_| self.has(Feature::Flows));
        let warp = if self.has(Feature::Warped) { self.batch.shading.warp_strength } else { 0.0 };
        spread / size + 0.6 * (rates.xz() + rates.yw()) + 1.01 * (warp + motion.map_or(0.0, |own| own.strength.abs()))
    }

    /// The four rows of the outline that holds the frames that a particle shows, each from 0 to 1.
    fn outline(&self, particle: &Particle, details: &[Detail], paint: &Paint<'_>) -> Option<[Vec4; 4]> {
        let (shading, level) = (&self.batch.shading, self.level(particle));
        let Outlines { levels, sharing, cuts, bevels, .. } = self.outlines;
        let column = |frame: u32| frame as usize / usize::from(sharing.max(1)) * usize::from(levels) + level;
        let last = shading.frames as u32 - 1;
        let frame = paint.frame_number(particle.frame).min(last);
        let next = if !self.has(Feature::BlendFrames) {
            frame
        } else if self.has(Feature::Reordered) {
            (row(details, DetailRow::Form, 0).w + 0.5) as u32
        } else if frame == last {
            shading.frame_after_last as u32
        } else {
            frame + 1
        };
        let rows = |table: &[[u8; 8]]| {
            let (own, next) = (table.get(column(frame))?, table.get(column(next))?);
            let both = |index: usize| f32::from(own[index].min(next[index])) / 255.0;
            Some([0, 4].map(|first| Vec4::new(both(first), both(first + 1), both(first + 2), both(first + 3))))
        };
        let ([sides, corners], [flat, steep]) = (rows(cuts)?, rows(bevels)?);
        Some([sides, corners, flat, steep])
    }

    /// Which of a frame's outlines it needs.
    fn level(&self, &Particle { color: [red, green, blue, alpha], .. }: &Particle) -> usize {
        if self.has(Feature::Layered) || self.has(Feature::Distorts) {
            return 0;
        }
        let received = if self.has(Feature::Lit) { RECEIVED } else { 1.0 };
        let light = linear_from_srgb(f32::from(red.max(green).max(blue)) / 65535.0) * self.batch.shading.intensity;
        let covers = if self.has(Feature::Additive) { 0.0 } else { 1.0 };
        let steps = f32::from(alpha) / 65535.0 * (light * received * 12.92).max(covers);
        let unseen = (f32::from(self.outlines.tolerance) / 255.0 / steps.max(1e-6)) as u32;
        (unseen.checked_ilog2().map_or(0, |power| power as usize + 1))
            .min(self.outlines.levels.saturating_sub(1).into())
    }
}

/// The most that a quad's U changes over a pixel along X and Y, and then its V.
fn uv_rates(lens: &Lens, middle: Vec3, across: Vec3, up: Vec3) -> Vec4 {
    let c = lens.project(middle);
    let [a, b] = [across, up].map(|side| lens.project(middle + side) - c);
    let plane = a.cross(b);
    let slope = |one: Vec3, other: Vec3| one.cross(other).truncate().abs() + 0.5 * plane.truncate().abs();
    let furthest = c.z.abs() + 0.5 * (a.z.abs() + b.z.abs());
    (Vec4::from((slope(b, c), slope(c, a))) * (furthest / plane.dot(c).abs().max(1e-20))).min(Vec4::ONE)
}
