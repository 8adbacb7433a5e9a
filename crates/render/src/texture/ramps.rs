//! A material's gradient map and erosion curve as a small texture.

use half::f16;
use motefx_effect::Profile;

use crate::color::linear_from_srgb;
use crate::resources;

/// Samples along a ramp.
pub(crate) const RAMP_WIDTH: u32 = 256;

/// Two rows for the gradient and two for the curve: the ends of each one's random range.
pub(super) fn upload(device: &wgpu::Device, queue: &wgpu::Queue, profiles: &[Option<Profile>; 2]) -> wgpu::TextureView {
    let mut texels = vec![[0u16; 4]; RAMP_WIDTH as usize * 4];
    for (place, (profile, rows)) in profiles.iter().zip(texels.chunks_mut(RAMP_WIDTH as usize * 2)).enumerate() {
        let Some(profile) = profile else { continue };
        let tracks = [&profile.min, profile.max.as_ref().unwrap_or(&profile.min)];
        for (track, row) in tracks.into_iter().zip(rows.chunks_mut(RAMP_WIDTH as usize)) {
            for (index, texel) in row.iter_mut().enumerate() {
                let mut value = track.sample(index as f32 / (RAMP_WIDTH - 1) as f32).map(|part| part.clamp(0.0, 1.0));
                if place == 0 {
                    value[..3].iter_mut().for_each(|channel| *channel = linear_from_srgb(*channel));
                }
                *texel = value.map(|part| f16::from_f32(part).to_bits());
            }
        }
    }
    let format = wgpu::TextureFormat::Rgba16Float;
    let view = resources::texture(device, "ramps", [RAMP_WIDTH, 4], format, wgpu::TextureUsages::COPY_DST);
    resources::write_level(queue, view.texture(), 0, bytemuck::cast_slice(&texels));
    view
}
