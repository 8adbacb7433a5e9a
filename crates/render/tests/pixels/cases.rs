//! Faults in drawing that other particle tools have had.

use serde_json::json;

use crate::host::Host;
use crate::support::*;
use crate::textures::{cell_red, numbered_sheet};

/// Particles of many colours and lifetimes, all at one depth, so that slots are reused and every sort is a tie.
fn level_smoke() -> Shot {
    let emitter = json!({
        "emission": { "rate": 40 }, "lifetime": { "min": 0.2, "max": 2 }, "size": 1.5, "speed": 0.5,
        "launch": { "flat": true }, "color": { "min": "#ff0000", "max": "#00ffff" }, "opacity": 0.7,
    });
    Shot::single(emitter, json!({})).at(9.0)
}

#[test]
fn the_order_of_pool_slots_does_not_show() {
    let shot = level_smoke();
    let mut played = shot.instance();
    (0..=270).for_each(|frame| played.advance_to(f64::from(frame) / 30.0));
    assert!(shot.draw_data(&shot.data_of(&played)).srgb == shot.draw().srgb);
}

#[test]
fn depth_ties_break_on_the_id() {
    let (by_depth, mut by_id) = (level_smoke(), level_smoke());
    by_id.material().sort = motefx_effect::model::Sort::Newest;
    assert!(by_depth.draw().srgb == by_id.draw().srgb);
    by_id.material().sort = motefx_effect::model::Sort::Oldest;
    assert!(by_depth.draw().srgb != by_id.draw().srgb);
}

#[test]
fn the_nearer_particle_is_on_top_from_either_side() {
    let colors = json!([{ "t": 0, "color": "#ff0000", "interpolation": "step" }, { "t": 0.1, "color": "#0000ff" }]);
    let pair = json!({
        "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }, { "time": 1, "count": 1 }] },
        "modules": [{ "type": "color_over_life", "gradient": colors }],
    });
    let shot = Shot::single(merged(moving([0.0; 3], [0.0, 0.0, 0.5]), pair), json!({})).at(1.5);
    assert_near(shot.draw().middle(), BLUE);
    assert_near(shot.seen_from(180.0, 0.0).draw().middle(), RED);
}

#[test]
fn a_turned_sprite_keeps_its_angle_and_shape_from_every_side() {
    let shot = Shot::single(json!({ "rotation": 45 }), json!({ "aspect": 2 })).perspective();
    let inside = |[x, y]: [u32; 2]| {
        let (right, up) = (x as f32 - 31.5, 31.5 - y as f32);
        (right + up).abs() < 16.0 * 2f32.sqrt() && (up - right).abs() < 8.0 * 2f32.sqrt()
    };
    let expected: Vec<_> =
        (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE]).filter(|&at| inside(at)).collect();
    for (yaw, pitch) in [(0.0, 0.0), (90.0, 0.0), (180.0, 20.0), (-37.0, -60.0), (10.0, 90.0), (0.0, -90.0)] {
        assert!(shot.clone().seen_from(yaw, pitch).draw().lit() == expected, "from {yaw}, {pitch}");
    }
}

#[test]
fn a_trail_starts_at_its_birth_point_in_a_reused_slot_too() {
    let trailing = json!({
        "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1, "repeats": 5, "interval": 1 }] },
        "lifetime": 0.5, "size": 0.25,
        "modules": [{ "type": "trail", "duration": 0.4, "width": [{ "t": 0, "value": 1 }] }],
    });
    let shot = Shot::single(merged(moving([1.0, 1.0, 0.0], [2.5, 0.0, 0.0]), trailing), json!({ "type": "none" }));
    let mut instance = shot.instance();
    for birth in [0.0, 1.0, 4.0] {
        instance.advance_to(birth + 0.2);
        assert_eq!(shot.draw_data(&shot.data_of(&instance)).extent(), [48, 14, 8, 4], "born at {birth}");
    }
}

#[test]
fn frames_blend_from_the_end_of_one_row_to_the_start_of_the_next() {
    let flipbook = json!({ "flipbook": { "columns": 8, "rows": 6, "blend_frames": true } });
    let picture = Shot::single(json!({ "lifetime": 48 }), flipbook).texture(numbered_sheet(8, 6)).at(7.5).draw();
    for [x, y] in [[16, 16], [32, 32], [47, 47]] {
        assert_near([picture.at(x, y)[0]], [0.5 * (linear(cell_red(7)) + linear(cell_red(8)))]);
    }
}

#[test]
fn the_stage_and_a_game_draw_emitters_in_one_order() {
    let first_but_on_top = one(json!({ "color": "#ff0000", "size": 1 }), json!({ "order": 1 }));
    let shot = Shot::of([first_but_on_top, card("#00ff00", [0.0, 0.0, 1.0], 3.0), card("#0000ff", [0.0; 3], 2.0)]);
    let (staged, hosted) = (shot.draw(), Host::new(1, false).draw(&shot.data(), None));
    for (x, expected) in [(32, RED), (20, BLUE), (12, GREEN)] {
        assert_eq!([staged.at(x, 32), hosted.at(x, 32)], [expected; 2]);
    }
}
