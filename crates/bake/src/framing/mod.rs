//! Where an effect is seen from.

mod fill;
mod fit;
mod pixels;

use glam::{BVec3, Vec3};
use motefx_effect::model::{Camera, Framing as Intent, Projection};
use motefx_render::frame_bounds;

pub(crate) use fit::{fit, keep_inside};
pub(crate) use pixels::{fit_pixels, fixed_pixels};

use crate::frame_renderer::FrameRenderer;
use crate::progress::Progress;
use crate::{Error, Player};

/// A little from above, so that effects which lie on the ground are not seen edge on.
const PITCH_DEGREES: f32 = 15.0;

/// Where a bake's camera comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Framing {
    /// The exact frame of the effect's saved camera, if it has one
    Saved,
    /// A frame that just holds all that shows, from the saved camera's direction
    #[value(name = "auto")]
    Fit,
}

/// The saved camera if it is the one to use, or `None` if a camera has to be fitted.
pub(crate) fn fixed_camera(renderer: &FrameRenderer, framing: Option<Framing>) -> Result<Option<Camera>, Error> {
    let effect = renderer.program.effect();
    let Some(saved) = &effect.camera else { return Ok(None) };
    let keep = match framing {
        Some(framing) => framing == Framing::Saved,
        None if effect.display.framing == Intent::Automatic => {
            fill::fills_frame(&renderer.program, &renderer.playback, saved)?
        }
        None => effect.display.framing == Intent::Fill,
    };
    Ok(keep.then(|| saved.clone()))
}

/// The camera whose direction automatic framing keeps.
fn starting_camera(renderer: &FrameRenderer) -> Camera {
    camera_for(renderer.program.effect())
}

/// The saved camera, or one that looks the way that suits the effect.
pub(crate) fn camera_for(effect: &motefx_effect::Effect) -> Camera {
    let mut camera = effect.camera.clone().unwrap_or_else(|| {
        let mut camera = Camera::default();
        match effect.is_flat() {
            true => camera.projection = Projection::Flat,
            false => camera.pitch = PITCH_DEGREES,
        }
        camera
    });
    if effect.pixel_art.is_some() && camera.projection == Projection::Perspective {
        camera.projection = Projection::Orthographic;
    }
    camera
}

/// A camera that sees every vertex at these times. That includes faded particles and the clear corners of textures.
pub(crate) fn enclosing_camera(
    renderer: &FrameRenderer,
    times: &[f64],
    [width, height]: [u32; 2],
    progress: &mut Progress<'_>,
) -> Result<Camera, Error> {
    let mut player = Player::new(&renderer.program, &renderer.playback.on_cpu())?;
    let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for &time in times {
        player.advance_to(time)?;
        if let Some(bounds) = player.bounds() {
            (min, max) = (min.min(bounds.min.into()), max.max(bounds.max.into()));
        }
        progress.check()?;
    }
    let camera = starting_camera(renderer);
    if renderer.directions > 1 {
        // The box round all that turning about the axis sweeps out.
        let across = if camera.projection == Projection::Flat {
            BVec3::new(true, true, false)
        } else {
            BVec3::new(true, false, true)
        };
        let reach = Vec3::splat(Vec3::select(across, min.abs().max(max.abs()), Vec3::ZERO).length());
        (min, max) = (Vec3::select(across, -reach, min), Vec3::select(across, reach, max));
    }
    Ok(frame_bounds(&camera, min.into(), max.into(), width as f32 / height as f32))
}
