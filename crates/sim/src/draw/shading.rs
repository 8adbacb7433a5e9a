//! A layer's changing values, at the time shown.

use super::Shading;
use crate::compile::LayerPlan;
use crate::cpu::Showing;
use crate::pose::direction;
use crate::time::{Calendar, seconds};

#[inline]
pub fn shading(layer: &LayerPlan, showing: &Showing<'_>, calendar: &Calendar) -> Shading {
    let [intensity, soft_distance, near_fade, lighting, distortion, mask_strength, erosion_softness, aspect, stretch] =
        layer.shading.map(|field| field.shared(showing.slots));
    let pose = &showing.latched.world_from_emitter;
    let mut shading = Shading {
        intensity,
        soft_distance: soft_distance * pose.scale,
        near_fade,
        lighting,
        distortion: distortion * pose.scale,
        mask_strength,
        erosion_softness,
        aspect,
        stretch,
        ..Shading::default()
    };
    if layer.scroll != [0.0; 4] {
        let time = seconds(calendar.phase_time(showing.tick_end - i64::from(showing.back)));
        // The image moves along +U when its coordinates fall.
        let [u, v, mask_u, mask_v] = layer.scroll.map(|speed| (libm::ceil(speed * time) - speed * time) as f32);
        (shading.texture_offset, shading.mask_offset) = ([u, v], [mask_u, mask_v]);
    }
    if layer.has_normal {
        shading.normal = pose.turn.apply(direction(layer.axis.shared_vector(showing.slots))).into();
    }
    shading
}
