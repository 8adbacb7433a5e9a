//! Pixi.

use image::{ImageFormat, RgbaImage};
use motefx_effect::model::Blend;
use motefx_import::{Format, Import, Options};

use crate::support::*;

/// An emitter of 100 particles a second that live for 2 s, with more keys.
fn emitter(keys: &str) -> Import {
    imported(format!(r#"{{ "lifetime": {{ "min": 2, "max": 2 }}, "frequency": 0.01, {keys} }}"#))
}

const SPEED: &str = r#""speed": { "start": 100, "end": 100 }"#;

#[test]
fn all_three_generations_follow_the_same_rules() {
    let list = edited(
        PIXI_OLDEST,
        &[(r#""start": 300, "end": 100"#, r#""list": [{ "time": 0, "value": 300 }, { "time": 1, "value": 100 }]"#)],
    );
    for import in [PIXI_OLDEST, &list, PIXI].map(imported) {
        assert_eq!((import.format, material(&import, 0).blend), (Format::Pixi, Blend::Additive));
        count_near(&import, 5.0, 100.0, 1.0);
        for (t, particle) in aged(&import, 0, 3.0) {
            // 300° clockwise with Y down is 60° above the horizontal.
            let (u, distance) = (t / 2.0, 3.0 * t - 0.5 * t * t);
            near(particle.position, [0.5 + 0.5 * distance, -1.0 + 0.866 * distance, 0.0], 0.03);
            near([particle.size], [0.4 - 0.2 * u], 0.005);
            near(particle.color, [1.0 - u, 0.0, u, 1.0 - u], 0.02);
            same_angle(particle.rotation, 60.0 - 10.0 * t);
        }
    }
    assert_eq!(imported(PIXI).report, []);
}

#[test]
fn acceleration_cancels_the_speed_curve() {
    for (t, particle) in aged(&imported(edited(PIXI_OLDEST, &[("\"y\": 0", "\"y\": 200")])), 0, 3.0) {
        near(particle.position, [0.5 + 1.5 * t, -1.0 + 2.598 * t - t * t, 0.0], 0.01);
    }
}

#[test]
fn the_wave_that_uses_up_the_emitters_life_is_not_emitted() {
    let text = edited(PIXI_OLDEST, &[("0.02", "0.05"), ("\"emitterLifetime\": -1", "\"emitterLifetime\": 0.31")]);
    count_near(&imported(&text), 0.01, 1.0, 0.0);
    count_near(&imported(&text), 1.0, 6.0, 0.0);
}

#[test]
fn chance_and_the_pool_thin_the_stream() {
    count_near(&emitter(r#""spawnChance": 0.25"#), 5.0, 50.0, 1.0);
    count_near(&emitter(r#""maxParticles": 30"#), 5.0, 30.0, 1.0);
}

#[test]
fn a_burst_spaces_its_wave() {
    for (wave, spacing, wanted) in [(4, 90, &[-100.0, -10.0, 80.0, 170.0][..]), (3, 20, &[-50.0, -30.0, -10.0])] {
        let import = imported(format!(
            r#"{{ "lifetime": {{ "min": 1, "max": 1 }}, "frequency": 2, {SPEED}, "spawnType": "burst",
                 "particlesPerWave": {wave}, "particleSpacing": {spacing}, "angleStart": 10 }}"#
        ));
        let mut headings: Vec<f32> = particles(&import, 2.5).iter().map(heading).collect();
        headings.sort_by(f32::total_cmp);
        assert_eq!(headings.len(), wave);
        headings.iter().zip(wanted).for_each(|(&found, &wanted)| same_angle(found, wanted));
    }
}

#[test]
fn a_ring_heads_outward_and_half_a_turn_sends_it_in() {
    for (turn, sign) in [(0, 1.0), (180, -1.0)] {
        let ring = r#""spawnType": "ring", "spawnCircle": { "x": 0, "y": 0, "r": 300, "minR": 300 }"#;
        let import = emitter(&format!(r#"{SPEED}, {ring}, "startRotation": {{ "min": {turn}, "max": {turn} }}"#));
        for (t, particle) in aged(&import, 0, 3.0) {
            near([particle.position[0].hypot(particle.position[1])], [3.0 + sign * t], 0.01);
        }
    }
}

#[test]
fn a_rectangle_is_given_by_its_corner_and_a_chain_emits_by_length() {
    let rectangle = emitter(r#""spawnType": "rect", "spawnRect": { "x": 100, "y": 200, "w": 300, "h": 100 }"#);
    near(range_of(&rectangle, 3.0, |particle| particle.position[0]), [1.0, 4.0], 0.1);
    near(range_of(&rectangle, 3.0, |particle| particle.position[1]), [-3.0, -2.0], 0.1);
    let corners = r#"[{ "x": 300, "y": 0 }, { "x": 0, "y": 0 }, { "x": 0, "y": 100 }]"#;
    let chain = emitter(&format!(r#""spawnType": "polygonalChain", "spawnPolygon": {corners}"#));
    let below = particles(&chain, 3.0).iter().filter(|particle| particle.position[1] < -0.01).count();
    near([below as f32], [50.0], 18.0);
    near(range_of(&chain, 3.0, |particle| particle.position[0].min(-particle.position[1])), [0.0; 2], 0.01);
}

#[test]
fn a_path_is_an_offset_across_the_heading() {
    let along = |path: &str| emitter(&format!(r#"{SPEED}, "extraData": {{ "path": "{path}" }}"#));
    for (t, particle) in aged(&along("-sin(x / 20) * -(10 + pow(2, 2) * 10)"), 0, 3.0) {
        near(particle.position, [t, -0.5 * (5.0 * t).sin(), 0.0], 0.05);
    }
    reports(&along("alert(x)"), "left out: the path \"alert(x)\"");
}

#[test]
fn stepped_lists_hold_and_an_ease_remaps_life() {
    let keys = r#"[{ "time": 0, "value": 1 }, { "time": 0.5, "value": 0.25 }, { "time": 1, "value": 0 }]"#;
    for (t, particle) in aged(&emitter(&format!(r#""alpha": {{ "list": {keys}, "isStepped": true }}"#)), 0, 3.0) {
        assert!(
            (t - 1.0).abs() < 0.05 || t > 1.95 || (particle.color[3] - if t < 1.0 { 1.0 } else { 0.25 }).abs() < 0.01
        );
    }
    let eased = emitter(r#""alpha": { "start": 0, "end": 1 }, "ease": [{ "s": 0, "cp": 0, "e": 1 }]"#);
    for (t, particle) in aged(&eased, 0, 3.0) {
        near([particle.color[3]], [t * t / 4.0], 0.02);
    }
}

#[test]
fn frames_are_cut_from_a_sheet_untrimmed_and_unturned() {
    let atlas = RgbaImage::from_fn(4, 4, |x, y| [x as u8, y as u8, 0, 255].into());
    let sheet = r#"{ "meta": { "image": "atlas.png" }, "frames": {
        "a": { "frame": { "x": 0, "y": 0, "w": 1, "h": 2 }, "spriteSourceSize": { "x": 1, "y": 0 }, "sourceSize": { "w": 2, "h": 2 } },
        "b": { "frame": { "x": 2, "y": 2, "w": 2, "h": 2 }, "rotated": true } } }"#;
    let folder = Folder::new().with("art/atlas.png", encoded(&atlas, ImageFormat::Png)).with("art/atlas.json", sheet);
    let animation =
        r#""animatedSingle", "config": { "anim": { "framerate": 12, "loop": true, "textures": ["a", "b"] } }"#;
    let import =
        folder.import(edited(PIXI, &[(r#""textureSingle", "config": { "texture": "spark.png" }"#, animation)]));
    let top_row: Vec<_> = texture(&import).pixels().take(4).map(|pixel| pixel.0).collect();
    assert_eq!(top_row, [[0; 4], [0, 0, 0, 255], [3, 2, 0, 255], [3, 3, 0, 255]]);
    assert_eq!(material(&import, 0).flipbook.as_ref().unwrap().frame_rate, 12.0);
}

#[test]
fn a_given_texture_sets_the_size_where_the_file_names_none() {
    let (folder, mut options) = (Folder::new().with("big.png", png(50, 50, [255; 4])), Options::default());
    options.texture = Some(folder.0.path().join("big.png"));
    for (t, particle) in aged(&folder.import_with(PIXI_OLDEST, &options).unwrap(), 0, 1.0) {
        near([particle.size], [1.0 - 0.25 * t], 0.01);
    }
}

#[test]
fn unknown_behaviours_and_overruled_keys_are_reported() {
    reports(&imported(edited(PIXI, &[("spawnPoint", "homing")])), "left out: the behaviour \"homing\"");
    reports(&imported(edited(PIXI, &[("\"accel\"", "\"wobble\"")])), "rotation.wobble");
    reports(
        &imported(edited(PIXI, &[("\"pos\"", "\"maxSpeed\": 1, \"pos\"")])),
        "also ignores beside behaviors: maxSpeed",
    );
}
