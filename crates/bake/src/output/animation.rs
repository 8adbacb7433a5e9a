//! Animated GIF and PNG. Both repeat for ever, as a preview should.

use super::still::software;
use crate::progress::Progress;
use crate::{Baked, Error};

/// Browsers show a shorter frame for a tenth of a second.
pub(crate) const SHORTEST_GIF_FRAME: f64 = 0.02;

/// The quantiser's own suggestion: it learns from every tenth pixel.
const PALETTE_SPEED: i32 = 10;

fn failed(error: impl std::fmt::Display) -> Error {
    Error::Failed(format!("cannot encode the animation: {error}"))
}

/// A frame's length in whole units. Rounding where each frame ends keeps the total true.
fn delay(frame: usize, frame_seconds: f64, units_per_second: u16) -> u16 {
    let end_of = |frames: usize| (frames as f64 * frame_seconds * f64::from(units_per_second)).round();
    (end_of(frame + 1) - end_of(frame)) as u16
}

pub(super) fn gif(baked: &Baked, progress: &mut Progress<'_>) -> Result<Vec<u8>, Error> {
    let [width, height] = baked.settings.size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    for (index, image) in baked.frames.iter().enumerate() {
        let all_or_nothing =
            |[red, green, blue, alpha]: [u8; 4]| if alpha < 128 { [0; 4] } else { [red, green, blue, 255] };
        let mut pixels: Vec<u8> = image.pixels().flat_map(|pixel| all_or_nothing(pixel.0)).collect();
        let mut frame = gif::Frame::from_rgba_speed(width, height, &mut pixels, PALETTE_SPEED);
        frame.delay = delay(index, baked.frame_seconds.max(SHORTEST_GIF_FRAME), 100);
        frame.dispose = gif::DisposalMethod::Background;
        encoder.write_frame(&frame).map_err(failed)?;
        progress.step()?;
    }
    encoder.into_inner().map_err(failed)
}

pub(super) fn apng(baked: &Baked, progress: &mut Progress<'_>) -> Result<Vec<u8>, Error> {
    let [width, height] = baked.settings.size;
    let units_per_second = match baked.frame_seconds {
        ..0.01 => 60_000,
        ..60.0 => 1000,
        _ => 1,
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let (keyword, text) = software();
    encoder.add_text_chunk(keyword, text).map_err(failed)?;
    encoder.set_animated(baked.frames.len() as u32, 0).map_err(failed)?;
    let mut writer = encoder.write_header().map_err(failed)?;
    for (index, image) in baked.frames.iter().enumerate() {
        writer
            .set_frame_delay(delay(index, baked.frame_seconds, units_per_second), units_per_second)
            .map_err(failed)?;
        writer.write_image_data(image).map_err(failed)?;
        progress.step()?;
    }
    writer.finish().map_err(failed)?;
    Ok(bytes)
}
