//! Fits a camera to the pixels that show.
//!
//! Bounds cannot do this alone. They hold faded particles and clear corners, and know nothing of bloom or of what is
//! sized in pixels. So the frames are drawn, measured, and drawn again from a better camera.

use glam::{UVec2, Vec2, Vec3};
use motefx_effect::model::Camera;
use motefx_render::Viewpoint;

use super::{enclosing_camera, starting_camera};
use crate::Error;
use crate::directions::Direction;
use crate::frame_renderer::{FrameOptions, FrameRenderer, Look};
use crate::linear_image::Extent;
use crate::progress::Progress;

/// The most alpha, or sRGB brightness, that goes unnoticed where the edge of a frame cuts it off.
const FAINTEST: u8 = 4;
/// The share of the frame that the effect should reach across.
const FILL: f32 = 0.95;
/// The least margin in a small frame, in pixels.
const MARGIN_PIXELS: f32 = 1.5;
/// A change of zoom this small is not worth another pass.
const SETTLED: f32 = 0.03;
/// After zooming in by more than this, things that were too small to see may show.
const LARGE_ZOOM: f32 = 1.7;
/// How far to zoom out when the effect runs off the frame by an unknown distance.
const RETREAT: f32 = 1.35;
/// What is sized in pixels never grows, so zooming in on it has to stop somewhere.
const MOST_ZOOM: f32 = 500.0;
const MOST_PASSES: u32 = 10;
/// Zooming out in these steps, one after another, makes room for a frame that only just touches the edge.
const NUDGES: [f32; 5] = [1.03, 1.05, 1.1, 1.2, 1.4];

/// The frames that are drawn for measuring have between this many samples and the next, unless there are few of them.
const PROBE_SAMPLES: [f32; 2] = [160.0 * 160.0, 400.0 * 400.0];
/// The samples that one pass over few frames may draw.
const PASS_SAMPLES: f32 = 2e6;

/// A camera that just holds all that shows at these times, or `None` if the effect runs off every frame, as a sprite
/// does that is sized in pixels and is larger than the frame.
pub(crate) fn fit(
    renderer: &mut FrameRenderer,
    options: &FrameOptions,
    times: &[f64],
    progress: &mut Progress<'_>,
) -> Result<Option<Camera>, Error> {
    let probe = probe_options(options, times.len());
    let mut camera = enclosing_camera(renderer, times, options.size, progress)?;
    let mut seen = measure(renderer, &camera, &probe, times, progress)?;
    if seen.is_empty() {
        // Invisible particles can fly so far that the visible ones are too small to see among them.
        camera = starting_camera(renderer);
        seen = measure(renderer, &camera, &probe, times, progress)?;
    }
    let fill =
        (1.0 - 2.0 * MARGIN_PIXELS / UVec2::from(options.size).as_vec2()).clamp(Vec2::splat(0.5), Vec2::splat(FILL));
    // The widest view that is known to be too narrow, and the last camera that held everything.
    let (mut too_narrow, mut best) = (half_height(&camera) / MOST_ZOOM, None::<Camera>);
    for _ in 0..MOST_PASSES {
        let Some(extent) = seen.iter().map(|&(_, extent)| extent).reduce(Extent::union) else {
            return Ok(Some(best.unwrap_or(camera)));
        };
        let height = half_height(&camera);
        let wanted = if extent.touches_edge() {
            too_narrow = height;
            best.as_ref().map_or(height * RETREAT, |best| (height * half_height(best)).sqrt())
        } else {
            best = Some(camera.clone());
            let wanted = height * ((extent.max - extent.min) / fill).max_element();
            // A first measure from far away is coarse, so some room is left for the next.
            let wanted = if height > wanted * LARGE_ZOOM { wanted * 1.15 } else { wanted };
            if wanted > too_narrow { wanted } else { (too_narrow * height).sqrt() }
        };
        let centre = extent.min.midpoint(extent.max);
        let is_centred = (centre - 0.5).abs().max_element() < SETTLED;
        camera = zoomed(&centred(&camera, centre, probe.size), wanted / height);
        if !extent.touches_edge() && is_centred && (wanted / height - 1.0).abs() < SETTLED {
            best = Some(camera);
            break;
        }
        let next = if height > wanted * LARGE_ZOOM { times.to_vec() } else { outermost(&seen) };
        seen = measure(renderer, &camera, &probe, &next, progress)?;
    }
    best.map_or(Ok(None), |best| keep_inside(renderer, best, options, times, progress))
}

/// Zooms out until nothing touches the edge at any of these times. It gives `None` if that does not help.
pub(crate) fn keep_inside(
    renderer: &mut FrameRenderer,
    mut camera: Camera,
    options: &FrameOptions,
    times: &[f64],
    progress: &mut Progress<'_>,
) -> Result<Option<Camera>, Error> {
    // Bloom depends a little on the size, so the real frames are checked, unless they are too small to have a margin.
    let has_margin = options.size.iter().all(|&side| side as f32 >= 8.0 * MARGIN_PIXELS);
    let probe = if has_margin { options.for_checking() } else { probe_options(options, times.len()) };
    let probe = FrameOptions { look: Look::Smooth, ..probe };
    // Changing direction can mean playing from the start, so several are measured a whole pass at a time.
    for times in times.chunks(if renderer.directions > 1 { times.len().max(1) } else { 1 }) {
        let mut nudges = NUDGES.iter();
        while measure(renderer, &camera, &probe, times, progress)?.iter().any(|(_, extent)| extent.touches_edge()) {
            let Some(&nudge) = nudges.next() else { return Ok(None) };
            camera = zoomed(&camera, nudge);
        }
    }
    Ok(Some(camera))
}

fn probe_options(options: &FrameOptions, frames: usize) -> FrameOptions {
    let [least, most] = PROBE_SAMPLES;
    options.resampled(least, most.max(PASS_SAMPLES / frames as f32))
}

/// Each time at which something shows from any direction, and where it does.
pub(super) fn measure(
    renderer: &mut FrameRenderer,
    camera: &Camera,
    probe: &FrameOptions,
    times: &[f64],
    progress: &mut Progress<'_>,
) -> Result<Vec<(f64, Extent)>, Error> {
    let mut seen = Vec::new();
    for direction in Direction::all(renderer.directions) {
        renderer.direction = direction;
        for &time in times {
            seen.extend(renderer.linear(camera, probe, time)?.extent(FAINTEST).map(|extent| (time, extent)));
            progress.step()?;
        }
    }
    renderer.direction = Direction::FIRST;
    Ok(seen)
}

/// The times that come nearest to each edge, in order. The others are unlikely to decide the next pass.
fn outermost(seen: &[(f64, Extent)]) -> Vec<f64> {
    let mut times = Vec::new();
    let mut seen = seen.to_vec();
    for side in 0..4 {
        seen.sort_by(|(_, a), (_, b)| a.margins()[side].total_cmp(&b.margins()[side]));
        let nearest =
            seen.iter().enumerate().take_while(|&(rank, (_, extent))| rank < 2 || extent.margins()[side] == 0.0);
        times.extend(nearest.map(|(_, &(time, _))| time));
    }
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

/// Half the height of the view, at a distance of 1.
fn half_height(camera: &Camera) -> f32 {
    (camera.field_of_view / 2.0).to_radians().tan()
}

/// Widens the view by `factor`. The camera stays where it is, so the picture is scaled exactly.
fn zoomed(camera: &Camera, factor: f32) -> Camera {
    let mut camera = camera.clone();
    camera.field_of_view = 2.0 * (half_height(&camera) * factor).atan().to_degrees();
    camera
}

/// Moves the camera sideways, without turning it, to bring a place in the frame to its middle.
fn centred(camera: &Camera, place: Vec2, size: [u32; 2]) -> Camera {
    let viewpoint = Viewpoint::orbit(camera, size);
    let shift = (place - 0.5) * UVec2::from(size).as_vec2() * viewpoint.metres_per_pixel(camera.target);
    let across = Vec3::from(viewpoint.right()) * shift.x - Vec3::from(viewpoint.up()) * shift.y;
    let mut camera = camera.clone();
    camera.target = (Vec3::from(camera.target) + across).into();
    camera
}
