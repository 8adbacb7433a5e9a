//! The real ALSA library, with its device that writes to a file.

use std::sync::Arc;
use std::time::{Duration, Instant};

use motefx_sound::{Hit, Output, Transport};

use crate::ramp;

/// Plays from time 0 until `done`, as a picture would.
fn play_until(output: &mut Output, hits: &Arc<[Hit]>, done: impl Fn(&Output) -> bool) {
    let began = Instant::now();
    while !done(output) {
        assert!(began.elapsed() < Duration::from_secs(60), "{:?}", output.failure());
        // It repeats, so a machine that stalls for a moment misses nothing.
        let transport = Transport { time: 0.0, speed: 1.0, repeat: Some([0.0, 0.1]) };
        output.follow(hits, Some(transport.later(began.elapsed().as_secs_f64())));
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_device_is_given_each_sample_of_a_repeat() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("heard.raw");
    let mut output = Output::with_device(&format!("file:FILE=\"{}\",FORMAT=raw", file.display()));
    let frame = |at: i16| if at % 4800 < 1000 { [at % 4800 + 1, -(at % 4800) - 1] } else { [0; 2] };
    let two_passes: Vec<u8> = (0..9600).flat_map(frame).flat_map(i16::to_ne_bytes).collect();
    let has_them = |heard: Vec<u8>| heard.windows(two_passes.len()).step_by(4).any(|own| own == two_passes);
    play_until(&mut output, &Arc::from([ramp(0.0, 1000)]), |_| std::fs::read(&file).is_ok_and(has_them));
    assert_eq!(output.failure(), None);
}

#[test]
fn a_missing_device_is_reported_and_stops_nothing() {
    let mut output = Output::with_device("motefx_has_no_such_device");
    play_until(&mut output, &Arc::from([ramp(0.0, 10)]), |output| output.failure().is_some());
    assert!(output.failure().unwrap().contains("no audio device"));
}
