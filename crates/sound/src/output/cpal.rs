//! WASAPI and Core Audio.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::{Shared, Stream};

/// Plays until the device is no longer needed. Both systems mix in 32-bit floats.
pub(super) fn play(shared: &Arc<Shared>, _name: &str) -> Result<(), String> {
    let failed = |error: cpal::Error| format!("the audio device failed: {error}");
    let device = cpal::default_host().default_output_device().ok_or("there is no audio device")?;
    let config = device.default_output_config().map_err(failed)?.config();
    let (channels, mut stream) = (usize::from(config.channels.max(1)), Stream::new(shared, config.sample_rate));
    let mut frames = Vec::new();
    let fill = move |out: &mut [f32], _: &cpal::OutputCallbackInfo| {
        frames.resize(out.len() / channels, [0.0; 2]);
        stream.fill(&mut frames);
        out.fill(0.0);
        for (own, &[left, right]) in out.chunks_exact_mut(channels).zip(&frames) {
            match own {
                [first, second, ..] => (*first, *second) = (left, right),
                only => only.fill(0.5 * (left + right)),
            }
        }
    };
    let (report, errors) = channel();
    let playing =
        device.build_output_stream(config, fill, move |error| _ = report.send(error), None).map_err(failed)?;
    playing.play().map_err(failed)?;
    // After an error, such as that the headphones were pulled out, the default device is opened afresh.
    while shared.needs_device() && errors.try_recv().is_err() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}
