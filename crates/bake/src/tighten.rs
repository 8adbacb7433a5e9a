//! Zooms automatic framing in on the pixels that show. An effect's bounds also hold its faded particles and the clear
//! corners of its textures, which would waste most of a sheet.

use glam::{Vec2, Vec3};
use motefx_render::Viewpoint;

use super::{BakeError, Progress};
use crate::capture::{Capture, Look, enclosing};

const PROBE_SIDE: u32 = 256;
const MOST_PROBES: usize = 64;
/// The share of the frame to fill on each pass. The first also centres, which moves near things more than far ones.
const FILLS: [f32; 2] = [0.75, 0.94];
/// How far to step back when the effect runs off the frame, as bloom or a sprite that is sized in pixels can.
const RETREAT: f32 = 1.25;

pub(super) fn tighten(
    capture: &mut Capture,
    look: &Look,
    times: &[f64],
    progress: &mut Progress<'_>,
) -> Result<(), BakeError> {
    let probes: Vec<_> = times.iter().step_by(times.len().div_ceil(MOST_PROBES)).collect();
    progress.total += (probes.len() * FILLS.len()) as u32;
    let size = look.size.map(|side| side.div_ceil(look.size[0].max(look.size[1]).div_ceil(PROBE_SIDE)));
    capture.set_look(Look { size, supersample: 1, background: None, hdr: look.hdr })?;
    for (pass, fill) in FILLS.into_iter().enumerate() {
        let mut extents = Vec::new();
        for &&time in &probes {
            extents.extend(capture.light(time)?.extent());
            progress.step()?;
        }
        let Some([low, high]) = extents.into_iter().reduce(enclosing).map(|corners| corners.map(Vec2::from)) else {
            continue;
        };
        let camera = &mut capture.camera;
        let centre = if pass == 0 { low.midpoint(high) } else { Vec2::splat(0.5) };
        let viewpoint = Viewpoint::orbit(camera, size);
        let shift =
            (centre - 0.5) * Vec2::from(size.map(|side| side as f32)) * viewpoint.metres_per_pixel(camera.target);
        let across = Vec3::from(viewpoint.right()) * shift.x - Vec3::from(viewpoint.up()) * shift.y;
        camera.target = (Vec3::from(camera.target) + across).into();

        let runs_off = low.min_element() <= 0.0 || high.max_element() >= 1.0;
        let zoom = if runs_off { RETREAT } else { 2.0 * (centre - low).max(high - centre).max_element() / fill };
        let half_angle = ((camera.field_of_view / 2.0).to_radians().tan() * zoom).atan();
        camera.field_of_view = (2.0 * half_angle.to_degrees()).clamp(1.0, 140.0);
    }
    Ok(capture.set_look(look.clone())?)
}
