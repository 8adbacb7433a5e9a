//! The frames span what can be seen.

use motefx_bake::{Baked, Error, Settings};
use serde_json::{Value as Json, json};

use crate::support::{baked, frames_with, saved, seconds, seen_box, small, square, squares, try_bake, with};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// The keys of a small square of one colour, which is born at `time` and is beside the middle by `x`.
fn flash(color: &str, x: f64, time: f64, lifetime: f64) -> Json {
    json!({
        "emission": { "bursts": [{ "time": time, "count": 1 }] },
        "lifetime": lifetime, "size": 0.4, "color": color, "transform": { "position": [x, 0, 0] },
    })
}

#[track_caller]
fn assert_spans(baked: &Baked, wanted: f64) {
    assert!((seconds(baked) / wanted - 1.0).abs() < 0.03, "{} s for {wanted} s", seconds(baked));
    assert!(baked.frames.iter().all(|frame| seen_box(frame).is_some()), "a frame is blank: {:?}", baked.times);
    assert_eq!(baked.warnings, [""; 0]);
}

#[test]
fn one_burst_fills_the_frames_however_late_or_short_it_is() {
    for (duration, time, lifetime) in [(30.0, 0.0, 0.4), (5.0, 4.2, 0.3), (2.0, 1.37, 0.004), (600.0, 333.3, 0.02)] {
        let effect = with(square(flash("#ff0000", 0.0, time, lifetime)), json!({ "duration": duration }));
        let baked = baked(&effect, small());
        assert_spans(&baked, lifetime);
        assert!((baked.times[0] - time - lifetime / 8.0).abs() < lifetime / 30.0, "{:?}", baked.times);
    }
}

#[test]
fn a_looping_effect_is_baked_without_its_pause() {
    let cases = [
        (flash("#ff0000", 0.0, 0.0, 0.5), 0.5),
        // It lives across the end of the cycle.
        (flash("#ff0000", 0.0, 2.8, 0.6), 0.6),
        (with(flash("#ff0000", 0.0, 7.0, 0.5), json!({ "timing": { "period": 10 } })), 0.5),
        (json!({ "emission": { "rate": 0.02 }, "lifetime": 4 }), 4.0),
        // One birth, which falls earlier in each cycle.
        (json!({ "emission": { "rate": 1.05 }, "timing": { "length": 1 }, "lifetime": 0.3 }), 0.3),
    ];
    for (keys, lifetime) in cases {
        let baked = baked(&with(square(keys), json!({ "duration": 3, "looping": true })), saved());
        assert_spans(&baked, lifetime);
        assert_eq!(baked.loop_cycles, None);
    }
}

#[test]
fn a_loop_that_never_pauses_is_baked_once_it_is_full() {
    let jet = square(json!({ "emission": { "rate": 200 }, "size": 0.1, "speed": 0.3, "lifetime": 2.5 }));
    let steady = baked(&with(jet, json!({ "looping": true })), saved());
    assert!(steady.frame_seconds == 0.25 && steady.frames.iter().all(|frame| seen_box(frame) == Some([15, 3, 17, 17])));
}

#[test]
fn particles_that_live_on_unseen_take_no_frames() {
    let keys =
        json!([{ "t": 0.2, "value": 0 }, { "t": 0.2, "value": 1 }, { "t": 0.5, "value": 1 }, { "t": 0.5, "value": 0 }]);
    let fading = square(json!({ "lifetime": 2, "modules": [{ "type": "opacity_over_life", "curve": keys }] }));
    assert_spans(&baked(&fading, saved()), 0.6);
    assert_spans(&baked(&with(fading, json!({ "looping": true, "duration": 2 })), saved()), 0.6);
    // Its lower edge leaves the saved view at 1.5 m.
    assert_spans(&baked(&square(json!({ "lifetime": 9, "speed": 1 })), saved()), 1.47);
}

#[test]
fn a_trail_is_followed_after_its_particle_has_died() {
    let trail = json!({ "type": "trail", "duration": 1 });
    let effect = square(json!({ "lifetime": 0.5, "speed": 4, "size": 0.5, "modules": [trail] }));
    let baked = baked(&effect, Settings { frames: 8, ..small() });
    assert!((1.2..=1.51).contains(&seconds(&baked)), "{}", seconds(&baked));
    assert!(baked.frames.iter().all(|frame| seen_box(frame).is_some()));
}

#[test]
fn start_and_stop_emitters_show_whether_or_not_the_effect_loops() {
    let start = with(flash("#ff0000", -0.6, 0.0, 0.02), json!({ "timing": { "phase": "start" } }));
    let stop = with(flash("#0000ff", 0.6, 0.0, 0.5), json!({ "timing": { "phase": "stop" } }));
    for looping in [false, true] {
        let effect = squares([start.clone(), flash("#00ff00", 0.0, 0.0, 1.0), stop.clone()]);
        let baked = baked(&with(effect, json!({ "looping": looping })), Settings { frames: 6, ..saved() });
        assert_spans(&baked, 1.5);
        assert_eq!([RED, BLUE].map(|color| frames_with(&baked, color)), [1, 2], "looping: {looping}");
    }
}

#[test]
fn flashes_between_frames_are_caught_and_the_other_frames_stay_put() {
    let on_death = json!([{ "type": "sub_emitter", "emitter": 9, "count": 1 }]);
    let parent = with(flash("#ffffff", 0.0, 0.0, 1.31), json!({ "modules": on_death }));
    let child = with(flash("#0000ff", 0.6, 0.0, 0.01), json!({ "id": 9 }));
    let effect = squares([flash("#00ff00", 0.0, 0.0, 2.0), flash("#ff0000", -0.6, 0.4, 0.005), parent, child]);
    let baked = baked(&effect, saved());
    assert_spans(&baked, 2.0);
    assert_eq!([RED, BLUE].map(|color| frames_with(&baked, color)), [1, 1]);
    for (time, wanted) in baked.times.iter().zip([0.4, 0.75, 1.31, 1.75]) {
        assert!((time - wanted).abs() < 0.012, "{:?}", baked.times);
    }
}

#[test]
fn a_flash_that_no_frame_is_left_for_is_named() {
    let second = with(flash("#00ff00", 0.0, 0.9, 0.05), json!({ "name": "Second" }));
    let baked = baked(&squares([flash("#ff0000", 0.0, 0.0, 0.01), second]), Settings { frames: 1, ..saved() });
    assert_eq!([RED, GREEN].map(|color| frames_with(&baked, color)), [1, 0]);
    assert!(matches!(&baked.warnings[..], [only] if only.contains("\"Second\"")), "{:?}", baked.warnings);
}

#[test]
fn times_that_the_user_gives_are_kept_exactly() {
    let effect = squares([flash("#00ff00", 0.0, 0.0, 2.0), flash("#ff0000", -0.6, 0.4, 0.005)]);
    assert_eq!(baked(&effect, Settings { end: Some(1.0), ..saved() }).times, [0.0, 0.25, 0.5, 0.75]);
    let from_one = baked(&effect, Settings { start: Some(1.0), ..saved() }).times;
    assert!(from_one.iter().zip([1.0, 1.25, 1.5, 1.75]).all(|(found, wanted)| (found - wanted).abs() < 1e-6));
    let late = try_bake(&effect, &Settings { start: Some(3.0), ..saved() }, &mut |_| true);
    assert!(matches!(late, Err(Error::Failed(why)) if why.contains("over at 2.000 s")));
}

#[test]
fn a_slow_emitter_beside_a_steady_one_is_in_the_frames() {
    let steady = json!({ "emission": { "rate": 30 }, "lifetime": 0.4, "size": 0.2, "color": "#00ff00" });
    let slow = with(flash("#ff0000", 0.5, 0.0, 0.5), json!({ "emission": { "rate": 0.2 } }));
    let baked = baked(&with(squares([steady, slow]), json!({ "looping": true })), Settings { frames: 20, ..saved() });
    // It shows for a tenth of the time.
    assert_eq!((frames_with(&baked, GREEN), frames_with(&baked, RED)), (20, 2));
}

#[test]
fn a_loop_names_the_emitters_that_it_leaves_out() {
    let opening = json!({ "name": "Puff", "timing": { "phase": "start" } });
    let baked = baked(&squares([json!({}), opening]), Settings { looped: true, ..saved() });
    assert!(baked.warnings.len() == 1 && baked.warnings[0].starts_with("\"Puff\" plays only"), "{:?}", baked.warnings);
}
