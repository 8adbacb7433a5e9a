//! `motefx check --budget`

use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// A view 4 m high, so that a metre is 180 pixels of a phone's and 270 of a desktop's.
fn effect(emitters: impl IntoIterator<Item = Json>) -> Json {
    let camera = json!({ "target": [0, 0, 0], "distance": 2, "field_of_view": 90 });
    json!({ "version": 1, "duration": 2, "looping": false, "camera": camera, "emitters": Vec::from_iter(emitters) })
}

/// Still, untextured squares.
fn cards(name: &str, time: f32, count: u32, size: f32) -> Json {
    json!({
        "name": name, "emission": { "rate": 0, "bursts": [{ "time": time, "count": count }] }, "shape": { "type": "point" },
        "lifetime": 0.05, "speed": 0, "size": size, "renderer": { "type": "billboard", "texture": null },
    })
}

fn counts(sandbox: &Sandbox, options: &str) -> Json {
    serde_json::from_str(&sandbox.run_without_gpu(&format!("check effect.json --json --budget {options}")).stdout)
        .expect("it is JSON")
}

#[track_caller]
fn assert_pixels(counts: &Json, expected: f64) {
    let found = counts["pixels"]["peak"].as_f64().expect("it is a number");
    assert!((found / expected - 1.0).abs() < 1e-3, "{found} is not {expected}");
}

#[test]
fn a_short_flash_that_is_over_fails_by_name_and_moment_with_no_gpu() {
    // Each card of the flash is larger than the screen.
    let sandbox = Sandbox::with(&effect([cards("Embers", 0.5, 7, 1.0), cards("Flash", 1.5, 5, 50.0)]));
    let run = sandbox.run_without_gpu("check effect.json --budget phone").fails(1, "at 1.500 s");
    let run = run.fails(1, "shaded pixels, over the phone budget of 4,000,000");
    assert!(run.stderr.contains("\"Flash\" has 4,60") && !run.stderr.contains("Embers"), "{run:?}");
    sandbox.run("check effect.json --budget phone --max-pixels 4608100").succeeds();
    sandbox.run("check effect.json --budget desktop --max-particles 6").fails(1, "\"Embers\" has 7");
    sandbox.run("check effect.json --max-pixels 5").fails(2, "--budget");

    let counts = counts(&sandbox, "desktop");
    let peaks = ["particles", "triangles", "draw_calls"].map(|measure| counts[measure]["peak"].as_u64());
    assert_eq!((peaks, &counts["ok"]), ([7, 14, 1].map(Some), &json!(true)));
    assert_pixels(&counts, 5.0 * 1920.0 * 1080.0);
}

#[test]
fn a_phone_is_judged_at_its_own_quality() {
    let mut fog = cards("Fog", 0.0, 100, 2.0);
    fog["lod"] = json!({ "min_quality": 0.5 });
    let sandbox = Sandbox::with(&effect([fog, cards("Glow", 0.0, 1, 2.0)]));
    assert_pixels(&counts(&sandbox, "phone"), 360.0 * 360.0);
    assert_pixels(&counts(&sandbox, "desktop"), 101.0 * 540.0 * 540.0);
}

#[test]
fn crowds_strips_meshes_and_half_resolution_are_counted_by_their_areas() {
    let changed = |count, size, renderer: Json| {
        let mut emitter = cards("Own", 0.0, count, size);
        emitter["renderer"] = renderer;
        emitter
    };
    let beam = json!({ "type": "beam", "end": [2, 0, 0], "segments": 40 });
    let halved = json!({ "type": "billboard", "texture": null, "half_resolution": true });
    let cases = [
        (cards("Crowd", 0.0, 9000, 0.1), "", 9000.0 * 18.0 * 18.0),
        (changed(1, 0.5, beam), "", 360.0 * 90.0),
        // Only its nearest face shows, from 1.5 m.
        (changed(1, 1.0, json!({ "type": "mesh", "mesh": "builtin:cube", "solid": true })), "", 240.0 * 240.0),
        (changed(8, 2.0, halved.clone()), "", 8.0 * 360.0 * 360.0),
        (changed(8, 2.0, halved), "--half-resolution", 8.0 * 180.0 * 180.0 + 1280.0 * 720.0),
    ];
    for (emitter, option, expected) in cases {
        let counts = counts(&Sandbox::with(&effect([emitter])), &format!("phone {option}"));
        assert_pixels(&counts, expected);
    }
}

#[test]
fn what_plays_only_as_a_loop_stops_is_counted() {
    let mut last = cards("Last", 0.0, 3000, 0.01);
    last["timing"] = json!({ "phase": "stop" });
    let mut looping = effect([cards("Steady", 0.0, 1, 0.01), last]);
    looping["looping"] = true.into();
    Sandbox::with(&looping).run("check effect.json --budget phone").fails(1, "\"Last\" has 3,000");
}

#[test]
fn an_export_holds_the_outlines_unless_it_is_asked_not_to() {
    let sandbox = Sandbox::with(&json!({ "version": 1, "emitters": [{}] }));
    let triangles = ["", "--no-trim"].map(|option| {
        sandbox.run(&format!("export effect.json -o out.json {option}")).succeeds();
        motefx_sim::Program::load(&sandbox.read("out.json")).unwrap().layers()[0].shader.base_mesh.triangle_count()
    });
    assert_eq!(triangles, [14, 2]);
}

#[test]
fn what_only_a_game_sets_going_is_moved_or_named() {
    let emitter = |name, emission| json!({ "name": name, "lifetime": 1, "size": 0.01, "emission": emission });
    let emitters =
        [emitter("Wake", json!({ "rate": 0, "per_metre": 300 })), emitter("Hits", json!({ "rate": 0, "budget": 50 }))];
    let sandbox = Sandbox::with(&effect(emitters));
    let run = sandbox.run("check effect.json --budget phone").fails(1, "\"Wake\" has");
    run.fails(1, "warning: \"Hits\" had no particles");
    // A second at 10 m/s.
    assert!(counts(&sandbox, "phone")["particles"]["peak"].as_u64().unwrap().abs_diff(3000) <= 50);
}
