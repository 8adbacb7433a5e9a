//! Frames that close, and an atlas that says whether they do.

use motefx_bake::{Playback, Settings, is_continuous};
use serde_json::json;

use crate::support::{atlas_meta, baked, frames_with, parsed, saved, seconds, smoke_and_glow, square, squares, with};

const WHITE: [u8; 3] = [255; 3];

fn looped(frames: u32) -> Settings {
    Settings { frames, looped: true, ..saved() }
}

#[test]
fn a_loop_closes_exactly() {
    let mut effect = smoke_and_glow();
    effect["looping"] = true.into();
    effect["emitters"][0]["renderer"]["sort"] = "none".into();
    effect["emitters"][0]["color"] = json!({ "min": "#ff0000", "max": "#0000ff" });
    let from = |start: f64, looped| baked(&effect, Settings { start: Some(start), looped, ..saved() }).frames;
    let (first, shifted) = (from(0.0, true), from(0.25, true));
    assert!(first[0] != first[1] && shifted[..3] == first[1..]);
    assert!(shifted[3] == first[0], "the frame after the last is the first");
    assert!(from(2.25, false)[3] != from(2.0, false)[0], "without the option, cycles differ");
}

#[test]
fn the_atlas_says_loop_only_if_the_frames_close() {
    let looping = with(square(json!({ "emission": { "rate": 5 } })), json!({ "looping": true }));
    let seamless = with(looping.clone(), json!({ "seamless": true }));
    let between = |start, end| Settings { start: Some(start), end: Some(end), ..saved() };
    let cases = [
        (&looping, saved(), None),
        (&looping, between(1.0, 2.0), None),
        (&looping, looped(4), Some(1)),
        (&seamless, saved(), Some(1)),
        (&seamless, between(0.3, 2.3), Some(2)),
        (&seamless, between(0.0, 1.5), None),
    ];
    for (effect, settings, durations) in cases {
        let meta = atlas_meta(&baked(effect, settings.clone()));
        assert_eq!(
            (&meta["loop"], &meta["loopDurations"]),
            (&json!(durations.is_some()), &json!(durations)),
            "{settings:?}"
        );
    }
}

#[test]
fn a_loop_is_long_enough_for_a_burst_that_is_later_than_the_duration() {
    let late =
        json!({ "timing": { "period": 3 }, "emission": { "bursts": [{ "time": 1.9, "count": 1 }] }, "lifetime": 0.5 });
    let baked = baked(&square(late), looped(12));
    assert_eq!((baked.loop_cycles, baked.frame_seconds, frames_with(&baked, WHITE)), (Some(3), 0.25, 2));
    assert!(matches!(&baked.notes[..], [only] if only.contains("3 durations")));
}

#[test]
fn a_loop_keeps_a_low_rate() {
    for (rate, gain) in [(0.1, 1.0), (1.5, 1.0), (1.0, 0.25)] {
        // Particles do not overlap, so the share of frames that show one is the rate times the lifetime.
        let (wanted, lifetime) = (rate * gain, 0.5 / (rate * gain));
        let emitter = json!({ "emission": { "rate": { "value": rate, "parameter": "gain" } }, "lifetime": lifetime });
        let effect = with(square(emitter), json!({ "parameters": [{ "name": "gain", "type": "number" }] }));
        let playback = Playback { parameters: vec![("gain".into(), vec![gain as f32])], ..Playback::default() };
        let baked = baked(&effect, Settings { playback, start: Some(0.001), ..looped(60) });
        let found = frames_with(&baked, WHITE) as f64 / 60.0 / lifetime;
        assert!((found / wanted - 1.0_f64).abs() <= 0.11, "{found} a second for {wanted}, over {} s", seconds(&baked));
        assert_eq!(baked.loop_cycles, Some(seconds(&baked).round() as u32));
    }
}

#[test]
fn a_loop_keeps_its_pause_and_still_catches_a_flash() {
    let flash = square(json!({ "emission": { "bursts": [{ "time": 0.6, "count": 1 }] }, "lifetime": 0.01 }));
    let baked = baked(&flash, looped(4));
    assert_eq!((seconds(&baked), frames_with(&baked, WHITE)), (1.0, 1));
}

#[test]
fn only_an_effect_that_never_pauses_is_continuous() {
    let steady = json!({ "emission": { "rate": 20 } });
    let cases = [
        (square(steady.clone()), true),
        (square(json!({})), false),
        (square(json!({ "emission": { "rate": 0.1 } })), false),
        (square(with(steady.clone(), json!({ "timing": { "length": 0.2 } }))), false),
        (squares([steady.clone(), json!({ "timing": { "phase": "stop" } })]), false),
    ];
    for (effect, continuous) in cases {
        assert_eq!(is_continuous(&parsed(&with(effect.clone(), json!({ "looping": true })))), continuous, "{effect}");
    }
    assert!(!is_continuous(&parsed(&square(steady))));
}
