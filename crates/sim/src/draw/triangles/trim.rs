//! The polygon that a quad is trimmed to. The shaders' trim.wgsl puts its corners in the same places.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use motefx_effect::model::ColorMode;
use motefx_shader::{DetailRow, Feature, Outlines, POLYGON, linear_from_srgb};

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
        let (first, mut corners) = (out.vertices.len() as u32, [Vec2::ZERO; 32]);
        let (Some(count), Some(faces)) =
            (self.corners(particle, details, paint, rates, &mut corners), self.batch.layer().shader.base_mesh.faces())
        else {
            return false;
        };
        for &uv in &corners[..count] {
            out.vertices.push(paint.vertex(top_left + across * uv.x - up * uv.y, uv.into(), style));
        }
        out.indices.extend(faces.iter().map(|corner| first + corner));
        true
    }

    fn has(&self, feature: Feature) -> bool {
        self.batch.layer().shader.variant.has(feature)
    }

    /// Writes the quad's U and V at each corner of the polygon and then of any hole, and counts those, unless nothing is
    /// cut off.
    fn corners(
        &self,
        particle: &Particle,
        details: &[Detail],
        paint: &Paint<'_>,
        rates: Vec4,
        corners: &mut [Vec2; 32],
    ) -> Option<usize> {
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

        let level = self.level(particle, cfg!(not(web_package)) && paint.is_shaded);
        let [sides, cuts, flat_bevels, steep_bevels] = self.outline(particle, details, paint, level)?;
        let low = (sides.xy() - margin).max(first).min(last);
        let high = (1.0 - sides.zw() + margin).max(low).min(last);
        let insets = Vec4::from((low, 1.0 - high));
        let mut cuts = (cuts - (margin.x + margin.y) - insets.xzxz() - insets.yyww()).max(Vec4::ZERO);
        let center = 0.5 * (low + high);
        let hole = f32::from(self.outlines.holes[level.min(7)]) / 255.0 - (center - 0.5).length() - margin.length();
        if cuts == Vec4::ZERO && (low, high) == (first, last) && hole <= 0.0 {
            return None;
        }
        let room = |side: f32, neighbours: Vec4| side / (cuts + neighbours).max(Vec4::splat(1e-6));
        cuts *= room(high.x - low.x, cuts.yxwz()).min(room(high.y - low.y, cuts.zwxy())).min(Vec4::ONE);

        let count = 16 << usize::from(self.has(Feature::Hollow));
        for (index, uv) in corners[..count].iter_mut().enumerate() {
            let [x, y] = POLYGON[index % 16];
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
            let bevel = (256.0 / 170.0 * bevels[corner] - (2.0 - side).dot(end + margin)).max(0.0);
            let inward = match toward.abs().dot(side) < 0.4 * toward.abs().dot(across) {
                true => side * bevel.min(0.5 * ((high - low).dot(side) - cut - cuts[other])),
                false => (across - side) * bevel.min(0.5 * cut),
            };
            let mut place = Vec2::select(is_high, high, low) - toward.signum() * (side * cut + inward);
            if index >= 16 {
                place = center + (place - center) * (hole / place.distance(center).max(1e-6)).clamp(0.0, 1.0);
            }
            *uv = swapped(((place - shift) / scale).max(Vec2::ZERO).min(Vec2::ONE));
        }
        Some(count)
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

    /// The four rows of the outline that holds the frames that a particle shows, as shares of 256.
    fn outline(&self, particle: &Particle, details: &[Detail], paint: &Paint<'_>, level: usize) -> Option<[Vec4; 4]> {
        let shading = &self.batch.shading;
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
            let both = |index: usize| f32::from(own[index].min(next[index])) / 256.0;
            Some([0, 4].map(|first| Vec4::new(both(first), both(first + 1), both(first + 2), both(first + 3))))
        };
        let ([sides, corners], [flat, steep]) = (rows(cuts)?, rows(bevels)?);
        Some([sides, corners, flat, steep])
    }

    /// Which of a frame's outlines it needs. Plain triangles have no erosion, and no gradient map to dim a rim.
    fn level(&self, particle: &Particle, is_shaded: bool) -> usize {
        let (Outlines { alphas, lights, levels, tolerance, .. }, layer) = (self.outlines, self.batch.layer());
        if is_shaded && layer.shader.variant.has_lights() {
            return 0;
        }
        let [red, green, blue, opacity] = particle.color;
        let share = |bits: u16| f32::from(bits) / 65535.0;
        let is_dimmed = !is_shaded || layer.material.color_mode == ColorMode::Multiply;
        let tint = if is_dimmed { linear_from_srgb(share(red.max(green).max(blue))) } else { 1.0 };
        let received = if self.has(Feature::Lit) { RECEIVED } else { 1.0 };
        let light = tint * self.batch.shading.intensity * received * 12.92;
        let covers = if self.has(Feature::Additive) { 0.0 } else { 1.0 };
        let erosion = layer.material.erosion.as_ref().filter(|_| is_shaded).map(|erosion| {
            let [min, max] = [&erosion.curve.min, erosion.curve.max.as_ref().unwrap_or(&erosion.curve.min)]
                .map(|track| track.sample(share(particle.life))[0].clamp(0.0, 1.0));
            min + (max - min) * share(particle.random)
        });
        let left = |alpha: u8| {
            let softness = self.batch.shading.erosion_softness.max(1e-4);
            erosion.map_or(1.0, |erosion| (((f32::from(alpha) + 0.25) / 255.0 - erosion) / softness).clamp(0.0, 1.0))
        };
        let lacks_map = !is_shaded && self.has(Feature::GradientMapped);
        let is_unseen = |&place: &usize| {
            let own_light = if lacks_map { 1.0 } else { f32::from(lights[place]) / 255.0 };
            let steps = f32::from(alphas[place]) * share(opacity) * (light * own_light).max(covers);
            let tolerance = if place >= 4 && self.has(Feature::Eroded) { 0 } else { tolerance };
            steps * left(alphas[place]) <= f32::from(tolerance) / 255.0
        };
        (0..alphas.len()).filter(is_unseen).count().min(levels.saturating_sub(1).into())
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
