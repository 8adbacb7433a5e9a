//! What `check` says of settings that do nothing and emitters that show nothing. Pictures show that it is right.

use motefx_presets::PRESETS;
use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// `base`, with the keys of `changes` put into it at any depth.
fn merged(mut base: Json, changes: &Json) -> Json {
    match (&mut base, changes) {
        (Json::Object(own), Json::Object(new)) => {
            for (key, change) in new {
                let old = own.get(key).cloned().unwrap_or_default();
                own.insert(key.clone(), merged(old, change));
            }
        }
        (Json::Array(own), Json::Array(new)) if own.len() == new.len() => {
            own.iter_mut().zip(new).for_each(|(old, change)| *old = merged(old.take(), change));
        }
        _ => return changes.clone(),
    }
    base
}

/// An effect with its emitters in a grid that the camera sees whole.
fn in_a_grid(emitters: impl IntoIterator<Item = Json>) -> Json {
    let placed = emitters.into_iter().enumerate().map(|(index, emitter)| {
        let position = [(index % 6) as f32 - 2.5, (index / 6) as f32 - 3.0, 0.0];
        merged(json!({ "name": format!("e{index}"), "transform": { "position": position } }), &emitter)
    });
    let camera = json!({ "target": [0, 0, 0], "distance": 10, "yaw": 20, "pitch": 10 });
    json!({ "version": 1, "duration": 2, "camera": camera, "emitters": placed.collect::<Vec<_>>() })
}

/// The places that `check` warns of with these words.
fn named(effect: &Json, words: &str) -> Vec<String> {
    let run = Sandbox::with(effect).run("check effect.json").succeeds();
    assert_eq!(run.stdout, "effect.json: ok\n");
    let lines = run.stderr.lines().inspect(|line| assert!(line.contains("warning: "), "{line}"));
    let mut places: Vec<_> = lines
        .filter(|line| line.contains(words))
        .map(|line| line.split(": ").nth(2).expect("it has a place").to_owned())
        .collect();
    places.sort();
    places
}

fn picture(effect: &Json, time: f32) -> image::RgbaImage {
    let sandbox = Sandbox::with(effect);
    sandbox.run(&format!("render effect.json --time {time} -o out.png --size 384x384 --background #000000")).succeeds();
    sandbox.image("out.png")
}

/// An emitter, settings that it cannot use, and their places. The first is born of the second.
fn unused_cases() -> Json {
    let shrink = json!({ "type": "size_over_life" });
    json!([
        [{}, { "timing": { "delay": 0.3, "length": 0.2, "period": 1, "phase": "stop" }, "inherit_velocity": 1,
               "emission": { "rate": 90, "per_metre": 5, "budget": 9, "bursts": [{}] }, "launch": { "steps": 3 } },
         "timing.delay timing.length timing.period timing.phase inherit_velocity launch.steps emission.rate \
          emission.per_metre emission.budget emission.bursts"],
        [{ "modules": [{ "type": "sub_emitter", "emitter": "e0", "trigger": "birth", "count": 1 }] },
         { "modules": [{ "rate": 3, "collisions": 4 }] }, "modules[0].rate modules[0].collisions"],
        [{ "emission": { "bursts": [{}] } }, { "emission": { "bursts": [{ "interval": 0.3 }] } },
         "emission.bursts[0].interval"],
        [{ "space": "local", "transform": { "scale": { "keys": [{ "t": 0, "value": 1 }, { "t": 2, "value": 2 }] } } },
         { "inherit_velocity": 1, "launch": { "steps": 3, "direction": [1, 0, 0] } },
         "inherit_velocity launch.steps launch.direction"],
        [{ "shape": { "type": "cone" }, "launch": { "aim": "given" } }, { "shape": { "angle": 70 } }, "shape.angle"],
        [{ "shape": { "type": "cylinder", "fill": "surface" }, "launch": { "flat": true } },
         { "shape": { "inner_radius": 0.2, "height": 3 } }, "shape.inner_radius shape.height"],
        [{ "modules": [{ "type": "collider", "response": "stick", "frame": "emitter", "hollow": true,
                         "shape": { "type": "sphere" } }] },
         { "modules": [{ "bounce": 1, "friction": 0.9, "rotation": [0, 180, 0] }] },
         "modules[0].bounce modules[0].friction modules[0].rotation"],
        [{ "renderer": { "type": "point" } },
         { "size": 1, "spin": 90, "modules": [shrink],
           "renderer": { "texture": "builtin:soft_dot", "mask": {}, "erosion": {}, "scroll": [1, 1] } },
         "size spin modules[0] renderer.texture renderer.mask renderer.erosion renderer.scroll"],
        [{ "renderer": { "type": "line" } },
         { "rotation": 40, "renderer": { "texture": "builtin:sparkle", "flipbook": {}, "gradient_map": {} } },
         "rotation renderer.texture renderer.flipbook renderer.gradient_map"],
        [{ "renderer": { "type": "point_sprite" } },
         { "size_axes": [2, 1, 1], "modules": [{ "type": "size_over_life", "axis": "x" }] },
         "size_axes modules[0].curve"],
        [{ "size": 6, "renderer": { "type": "point_sprite", "sizing": "pixels" } },
         { "renderer": { "min_pixels": 20, "max_pixels": 30 } }, "renderer.min_pixels renderer.max_pixels"],
        [{ "renderer": { "texture": null } },
         { "tilt": [40, 0, 0], "tumble": [0, 90, 0],
           "renderer": { "axis": [1, 0, 0], "stretch": 1, "tiling": [2, 2], "filter": "nearest", "flipbook": {} } },
         "tilt tumble renderer.axis renderer.stretch renderer.tiling renderer.filter renderer.flipbook"],
        [{ "renderer": { "texture": "builtin:flame_8x8", "flipbook": { "columns": 8, "rows": 8, "frame_rate": 9 } } },
         { "renderer": { "flipbook": { "cycles": 3 } } }, "renderer.flipbook.cycles"],
        [{ "renderer": { "type": "ribbon" } },
         { "modules": [{ "type": "rotation_over_life" }],
           "renderer": { "normal": [1, 0, 0], "sort": "depth", "tile_length": 0.1 } },
         "modules[0] renderer.normal renderer.sort renderer.tile_length"],
        [{ "emission": { "rate": 2 }, "size": 0.03, "renderer": { "type": "beam" } },
         { "renderer": { "jitter_rate": 2 } }, "renderer.jitter_rate"],
        [{ "renderer": { "type": "none" }, "modules": [{ "type": "trail", "inherit_color": false }] },
         { "color": "#ff0000", "opacity": 0.2 }, "color opacity"],
        [{ "modules": [{ "type": "force", "own_axes": true }, { "type": "speed_limit" }] },
         { "modules": [{ "frame": "world", "redraw": true, "position": [1, 0, 0] }, { "own_axes": true }],
           "orientation": { "order": "zxy", "axis_spread": 90 } },
         "modules[0].frame modules[0].redraw modules[0].position modules[1].own_axes orientation.order \
          orientation.axis_spread"],
        [{ "modules": [{ "type": "path", "travel": 0.2 }] },
         { "modules": [{ "frame": "world", "smooth": false, "spin": 90 }] },
         "modules[0].frame modules[0].smooth modules[0].spin"],
        [{}, { "orientation": { "from": "launch" }, "modules": [{ "type": "spin_over_life", "about": "x" }] },
         "orientation.from modules[0].curve"],
        [{ "renderer": { "distortion": 0.1 } }, { "renderer": { "blend": "multiply", "intensity": 3, "lighting": 1 } },
         "renderer.blend renderer.intensity renderer.lighting"]
    ])
}

#[test]
fn each_setting_that_does_nothing_is_named_and_changes_no_pixel() {
    let cases = unused_cases();
    let cases = cases.as_array().unwrap();
    let plain = in_a_grid(cases.iter().map(|case| case[0].clone()));
    let cluttered = in_a_grid(cases.iter().map(|case| merged(case[0].clone(), &case[1])));
    let places = cases.iter().enumerate().flat_map(|(index, case)| {
        case[2].as_str().unwrap().split_whitespace().map(move |place| format!("emitters[{index}].{place}"))
    });
    let mut places: Vec<_> = places.collect();
    places.sort();
    assert_eq!(named(&cluttered, "this does nothing"), places);
    assert_eq!(named(&plain, ""), [""; 0]);

    let expected = picture(&plain, 1.0);
    assert!(expected.pixels().filter(|pixel| pixel[0] > 0).count() > 2000);
    assert!(picture(&cluttered, 1.0) == expected);
}

#[test]
fn settings_that_act_by_a_longer_way_or_are_switched_off_are_not_named() {
    let inherits = json!({ "type": "sub_emitter", "emitter": "e0", "inherit_size": true, "inherit_color": true });
    let effect = in_a_grid([
        json!({ "timing": { "delay": 1 }, "speed": { "keys": [{ "t": 0, "value": 0 }, { "t": 1, "value": 3 }] } }),
        json!({ "size": 2, "color": "#ff0000", "renderer": { "type": "none" }, "modules": [inherits] }),
        json!({ "size": 2, "renderer": { "type": "point" }, "modules": [{ "type": "trail" }] }),
        json!({ "renderer": { "type": "line" }, "modules": [{ "type": "size_over_life", "enabled": false }] }),
        json!({ "enabled": false, "size": 2, "opacity": 0, "renderer": { "type": "point" } }),
        json!({ "opacity": 0.5, "emission": { "rate": 0, "budget": 10 } }),
    ]);
    assert_eq!(named(&effect, ""), [""; 0]);
}

#[test]
fn the_effects_own_settings_are_named_once() {
    let effect = |changes: Json| merged(in_a_grid([json!({})]), &changes);
    assert_eq!(named(&effect(json!({ "looping": false, "prewarm": true })), ""), ["prewarm"]);
    assert_eq!(named(&effect(json!({ "looping": false, "prewarm": true, "seamless": true })), ""), ["looping"]);
    assert_eq!(named(&effect(json!({ "camera": { "projection": "2d" } })), ""), ["camera.pitch", "camera.yaw"]);
}

#[test]
fn each_emitter_that_can_never_emit_or_be_seen_is_named_and_lights_no_pixel() {
    let flat = |value: Json| json!([{ "t": 0, "value": value }]);
    let ghost = |link: Json| {
        let link = merged(json!({ "type": "sub_emitter" }), &link);
        json!({ "lifetime": 0.5, "renderer": { "type": "none" }, "modules": [link] })
    };
    let cases = [
        (json!({}), "emission"),
        (json!({}), "emission"),
        (json!({}), "emission"),
        (ghost(json!({ "emitter": "e0", "probability": 0 })), ""),
        (ghost(json!({ "emitter": "e1", "trigger": "path", "rate": 1 })), ""),
        (merged(ghost(json!({ "emitter": "e2" })), &json!({ "timing": { "delay": 3 } })), "timing"),
        (json!({ "emission": { "rate": 0.4 } }), "emission"),
        (json!({ "emission": { "rate": 0, "bursts": [{ "count": 0 }] } }), "emission"),
        (json!({ "timing": { "delay": 1.5 }, "emission": { "rate": 0, "bursts": [{ "time": 1 }] } }), "timing"),
        (json!({ "emission": { "rate": { "value": 50, "parameter": "off" } } }), "emission"),
        (json!({ "lifetime": 0 }), "lifetime"),
        (json!({ "size_axes": [0, 1, 1] }), "size_axes"),
        (json!({ "modules": [{ "type": "size_over_life", "curve": flat(0.into()) }] }), "modules"),
        (json!({ "modules": [{ "type": "opacity_over_life", "curve": flat(0.into()) }] }), "modules"),
        (json!({ "modules": [{ "type": "palette", "gradient": [{ "t": 0, "color": "#ffffff00" }] }] }), "modules"),
        (json!({ "color": "#000000", "renderer": { "blend": "additive" } }), "color"),
        (json!({ "renderer": { "blend": "additive", "intensity": 0 } }), "renderer"),
        (json!({ "renderer": { "type": "ribbon", "width": flat(0.into()) } }), "renderer"),
        (json!({ "opacity": 0, "modules": [{ "type": "trail" }] }), "opacity"),
    ];
    let off = json!({ "looping": false, "parameters": [{ "name": "off", "default": 0, "max": 0 }] });
    let effect = merged(in_a_grid(cases.iter().map(|(emitter, _)| emitter.clone())), &off);
    let places = cases.iter().enumerate().filter(|(_, (_, key))| !key.is_empty());
    let mut places: Vec<_> = places.map(|(index, (_, key))| format!("emitters[{index}].{key}")).collect();
    places.sort();
    assert_eq!(named(&effect, "shows nothing"), places);
    for time in [1.0, 2.6] {
        assert!(picture(&effect, time).pixels().all(|pixel| pixel.0 == [0, 0, 0, 255]), "at {time} s");
    }

    let opening = merged(in_a_grid([json!({ "timing": { "phase": "start" } })]), &json!({ "seamless": true }));
    assert_eq!(named(&opening, "shows nothing"), ["emitters[0].timing"]);
}

#[test]
fn an_emitter_whose_one_birth_is_at_the_very_end_is_not_named() {
    let emitters = [
        json!({ "emission": { "rate": 0.5 } }),
        json!({ "timing": { "delay": 1.7 }, "emission": { "rate": 0, "bursts": [{ "time": 0.3 }] } }),
        json!({ "opacity": 0, "modules": [{ "type": "trail", "inherit_color": false }] }),
    ];
    assert_eq!(named(&merged(in_a_grid(emitters), &json!({ "looping": false })), ""), [""; 0]);
}

#[test]
fn no_preset_has_a_warning() {
    let names: Vec<_> = PRESETS.iter().map(|(name, _)| format!("preset:{name}")).collect();
    let run = Sandbox::with(&json!({})).run(&format!("check {}", names.join(" "))).succeeds();
    assert_eq!((run.stdout.lines().count(), &*run.stderr), (PRESETS.len(), ""));
}
