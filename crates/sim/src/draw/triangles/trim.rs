//! The octagon that a quad is trimmed to. The shaders' trim.wgsl puts its corners in the same places.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use motefx_shader::{DetailRow, Feature, OCTAGON, OCTAGON_INDICES, Outlines, linear_from_srgb};

use super::paint::{Paint, Style, row};
use super::{Lens, Triangles};
use crate::{Batch, Detail, Particle};

/// The most light that a lit particle is taken to receive, which is that of the default light.
const RECEIVED: f32 = 1.05;

/// What is the same for every octagon of a batch.
pub(super) struct Trimmer<'a> {
    batch: &'a Batch,
    outlines: Outlines<'a>,
}

impl<'a> Trimmer<'a> {
    /// There is none unless the batch's layer is trimmed.
    pub fn new(batch: &'a Batch) -> Option<Self> {
        Some(Self { batch, outlines: batch.layer().shader.outlines()? })
    }

    /// Adds the octagon of a quad with these corners. Returns false if it is to stay a quad.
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
        out.indices.extend(OCTAGON_INDICES.map(|corner| first + corner));
        true
    }

    fn has(&self, feature: Feature) -> bool {
        self.batch.layer().shader.variant.has(feature)
    }

    /// The quad's U and V at each corner of the octagon, unless nothing is cut off.
    fn corners(&self, particle: &Particle, details: &[Detail], paint: &Paint<'_>, rates: Vec4) -> Option<[Vec2; 8]> {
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

        let [sides, cuts] = self.outline(particle, details, paint)?;
        let low = (sides.xy() - margin).max(first).min(last);
        let high = (1.0 - sides.zw() + margin).max(low).min(last);
        let insets = Vec4::from((low, 1.0 - high));
        let mut cuts = (cuts - (margin.x + margin.y) - insets.xzxz() - insets.yyww()).max(Vec4::ZERO);
        if cuts == Vec4::ZERO && (low, high) == (first, last) {
            return None;
        }
        let room = |side: f32, neighbours: Vec4| side / (cuts + neighbours).max(Vec4::splat(1e-6));
        cuts *= room(high.x - low.x, cuts.yxwz()).min(room(high.y - low.y, cuts.zwxy())).min(Vec4::ONE);

        Some(OCTAGON.map(|[x, y]| {
            let toward = swapped(Vec2::new(x, -y)) * scale.signum();
            let cut = cuts[usize::from(toward.x > 0.0) + 2 * usize::from(toward.y > 0.0)];
            let slide = if toward.x.abs() < toward.y.abs() { Vec2::X } else { Vec2::Y };
            let place = Vec2::select(toward.cmpgt(Vec2::ZERO), high, low) - toward.signum() * slide * cut;
            swapped(((place - shift) / scale).max(Vec2::ZERO).min(Vec2::ONE))
        }))
    }

    /// How far outside its outline a texel can show, along the texture's U and V.
    fn margin(&self, rates: Vec4) -> Vec2 {
        let size = Vec2::from(self.outlines.size.map(|side| f32::from(side.max(1))));
        let texels = rates * Vec4::from((size, size)).xxyy();
        let side = ((1.05 * texels.xz().length().max(texels.yw().length())).ceil() as u32).min(1 << 16);
        let spread = 0.5 * f32::from(self.outlines.spread) * (side.next_power_of_two() - 1) as f32;
        let motion = self.batch.layer().material.motion_vectors.as_ref().filter(|_| self.has(Feature::Flows));
        let warp = if self.has(Feature::Warped) { self.batch.shading.warp_strength } else { 0.0 };
        spread / size + 0.6 * (rates.xz() + rates.yw()) + 1.01 * (warp + motion.map_or(0.0, |own| own.strength.abs()))
    }

    /// What is cut from the sides and from the corners of the frames that a particle shows.
    fn outline(&self, particle: &Particle, details: &[Detail], paint: &Paint<'_>) -> Option<[Vec4; 2]> {
        let (shading, level) = (&self.batch.shading, self.level(particle));
        let of = |frame: u32| self.outlines.outlines.get(frame as usize * usize::from(self.outlines.levels) + level);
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
        let (own, next) = (of(frame)?, of(next)?);
        let cut = |index: usize| f32::from(own[index].min(next[index])) / 255.0;
        Some([0, 4].map(|first| Vec4::from(std::array::from_fn::<_, 4, _>(|index| cut(first + index)))))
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
