//! Finding where and when an effect can be seen.

use std::array::from_fn;
use std::sync::Arc;

use motefx_effect::model::Camera;
use motefx_render::frame_bounds;
use motefx_sim::Program;

use crate::player::Playback;

/// Moments that are looked at over an effect's life.
const SAMPLES: u32 = 96;

/// A little from above, so that effects which lie on the ground are not seen edge on.
const PITCH_DEGREES: f32 = 15.0;

/// Where the camera comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Framing {
    /// The effect's saved camera, if it has one
    #[default]
    Saved,
    /// One that frames the effect over its life, from the saved camera's side
    #[value(name = "auto")]
    Automatic,
}

impl Framing {
    /// The saved camera, unless one has to be found.
    pub fn saved_camera(self, program: &Program) -> Option<Camera> {
        program.effect().camera.clone().filter(|_| self == Self::Saved)
    }
}

/// The least box, as its low and high corners, that holds both.
pub fn enclosing<const N: usize>(first: [[f32; N]; 2], second: [[f32; N]; 2]) -> [[f32; N]; 2] {
    [from_fn(|axis| first[0][axis].min(second[0][axis])), from_fn(|axis| first[1][axis].max(second[1][axis]))]
}

fn moments([start, end]: [f64; 2]) -> impl Iterator<Item = f64> {
    (0..=SAMPLES).map(move |step| start + (end - start) * f64::from(step) / f64::from(SAMPLES))
}

/// A camera that sees all that the effect does between two times, and at the moments in `also`.
pub fn camera_over(
    program: &Arc<Program>,
    playback: &Playback,
    span: [f64; 2],
    also: &[f64],
    [width, height]: [u32; 2],
) -> Result<Camera, String> {
    let mut instance = playback.instance(program)?;
    let boxes = moments(span).chain(also.iter().copied()).filter_map(|time| {
        instance.advance_to(time);
        instance.on_cpu()?.bounds().map(|bounds| [bounds.min, bounds.max])
    });
    let [min, max] = boxes.reduce(enclosing).unwrap_or([[-1.0; 3], [1.0; 3]]);
    let camera = program.effect().camera.clone().unwrap_or_else(|| {
        let mut camera = Camera::default();
        camera.pitch = PITCH_DEGREES;
        camera
    });
    Ok(frame_bounds(&camera, min, max, width as f32 / height as f32))
}

/// When the last particle of an effect that ends is seen to have gone, which is often well before it is sure to be.
pub fn visible_end(program: &Arc<Program>, playback: &Playback, sure_end: f64) -> Result<f64, String> {
    let mut instance = playback.instance(program)?;
    let mut end = sure_end;
    // The second look is closer, for a short burst in a long cycle.
    for _ in 0..2 {
        let alive = moments([0.0, end]).filter(|&time| {
            instance.advance_to(time);
            instance.on_cpu().is_some_and(|instance| instance.live() > 0)
        });
        end = alive.last().map_or(end, |last| end.min(last + end / f64::from(SAMPLES)));
    }
    Ok(end)
}
