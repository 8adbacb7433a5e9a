//! The mixer's timing, to the sample.

use std::f64::consts::TAU;
use std::sync::Arc;

use motefx_sound::{Frame, Hit, Mixer, Sound, Transport, mix};

use crate::{RATE, ramp, ramp_frame};

const SILENCE: Frame = [0.0; 2];
/// The frames over which what is cut off fades.
const FADE: usize = 192;

fn from(time: f64) -> Transport {
    Transport { time, speed: 1.0, repeat: None }
}

/// The next frames, taken in uneven blocks as a device would.
fn take(mixer: &mut Mixer, count: usize) -> Vec<Frame> {
    let mut out = vec![[9.0; 2]; count];
    out.chunks_mut(441).for_each(|block| mixer.fill(block));
    out
}

fn playing(hits: &[Hit], transport: Transport) -> (Mixer, Arc<[Hit]>) {
    let (mut mixer, hits) = (Mixer::new(RATE), Arc::from(hits));
    mixer.follow(&hits, Some(transport));
    (mixer, hits)
}

fn onsets(frames: &[Frame]) -> Vec<usize> {
    (0..frames.len()).filter(|&at| frames[at] != SILENCE && (at == 0 || frames[at - 1] == SILENCE)).collect()
}

#[test]
fn a_sound_begins_on_the_sample_of_its_cue_and_comes_through_unchanged() {
    let out = take(&mut playing(&[ramp(0.3, 1000)], from(0.0)).0, 24_000);
    let expected = |at: usize| if (14_400..15_400).contains(&at) { ramp_frame(at - 14_400) } else { SILENCE };
    assert_eq!((0..24_000).find(|&at| (out[at][0] - expected(at)[0]).abs() > 1e-9), None);
}

#[test]
fn a_seek_lands_in_the_middle_of_a_sound_and_a_pause_fades_it_out() {
    let (mut mixer, hits) = playing(&[ramp(1.0, 20_000)], from(0.0));
    take(&mut mixer, 500);
    mixer.follow(&hits, Some(from(1.25)));
    assert_eq!(take(&mut mixer, 100)[..2], [ramp_frame(12_000), ramp_frame(12_001)]);
    mixer.follow(&hits, None);
    let after = take(&mut mixer, 1000);
    assert!(after[..FADE].is_sorted_by(|a, b| a[0] >= b[0]) && after[0][0] > 0.99 * ramp_frame(12_100)[0]);
    assert!(after[FADE..].iter().all(|frame| *frame == SILENCE));
}

#[test]
fn a_picture_that_jitters_does_not_disturb_the_sound() {
    let (mut mixer, hits) = playing(&[ramp(0.0, 20_000)], from(0.0));
    for (frame, error) in [0.02, -0.01, 0.05, -0.03, 0.0].into_iter().enumerate() {
        assert_eq!(take(&mut mixer, 800)[0], ramp_frame(frame * 800));
        mixer.follow(&hits, Some(from((frame + 1) as f64 / 60.0 + error)));
    }
}

#[test]
fn a_repeat_does_not_drift_though_it_is_not_a_whole_number_of_samples() {
    let length = 1000.4 / f64::from(RATE);
    let transport = Transport { repeat: Some([2.0, 2.0 + length]), ..from(2.0) };
    let (mut mixer, hits) = playing(&[ramp(2.0, 10)], transport);
    let expected: Vec<_> = (0..50).map(|pass| (f64::from(pass) * 1000.4).round() as usize).collect();
    assert_eq!(onsets(&take(&mut mixer, 50_015)), expected);
    // The picture has gone round already, and the sound is five samples short of doing so.
    mixer.follow(&hits, Some(Transport { time: 2.0001, ..transport }));
    assert_eq!(onsets(&take(&mut mixer, 100)), [5]);
}

#[test]
fn speed_and_the_files_rate_set_the_time_and_the_pitch() {
    let wave = |seconds: f64| (TAU * 440.0 * seconds).sin() as f32;
    let sound = Arc::new(Sound::new(22_050, (0..22_050).map(|at| [wave(f64::from(at) / 22_050.0); 2]).collect()));
    for speed in [0.25, 1.0, 2.0] {
        let hit = Hit { time: 0.05, sound: sound.clone(), volume: 0.5 };
        let out = take(&mut playing(&[hit], Transport { speed, ..from(0.0) }).0, 20_000);
        let first = (2400.0 / speed) as usize;
        assert_eq!(onsets(&out)[0], first + 1, "a sine's first sample is 0");
        let error = |at: usize| (out[at][1] - 0.5 * wave((at - first) as f64 * speed / 48_000.0)).abs();
        assert!((first + 10..20_000).map(error).fold(0.0, f32::max) < 1e-4, "at {speed}");
    }
}

#[test]
fn sounds_add_up_and_the_output_stops_at_full_scale() {
    let hits = [ramp(0.0, 30_000), Hit { volume: 2.0, ..ramp(0.01, 30_000) }];
    let mut out = [SILENCE; 500];
    mix(&hits, 0.0, 1.0 / 48_000.0, &mut out);
    assert_eq!(out[490][0], (491.0 + 2.0 * 11.0) / 32768.0);
    assert_eq!(take(&mut playing(&hits, from(0.5)).0, 1), [[1.0, -1.0]]);
}

#[test]
fn a_waveform_has_the_loudest_sample_at_any_zoom() {
    let mut frames = vec![SILENCE; 480_000];
    frames[240_000] = [0.1, -0.7];
    let sound = Sound::new(RATE, frames);
    let spans = [(4.9999, 5.0001), (4.0, 6.0), (-5.0, 1e9), (0.0, 4.0), (5.01, 5.02), (11.0, 12.0), (-2.0, -1.0)];
    assert_eq!(spans.map(|(from, to)| sound.peak(from, to)), [0.7, 0.7, 0.7, 0.0, 0.0, 0.0, 0.0]);
}
