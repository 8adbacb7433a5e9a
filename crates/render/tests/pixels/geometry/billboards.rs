use super::*;

fn within(at: Vec2, half: [f32; 2]) -> [f32; 3] {
    white_if(at.abs().cmplt(half.into()).all())
}

#[test]
fn a_tilted_quad_keeps_its_tilt_from_every_side() {
    let shot = Shot::single(json!({ "tilt": [0, 60, 0], "size": 3 }), json!({ "facing": "camera_tilted" }));
    for (yaw, pitch) in [(0.0, 0.0), (70.0, 40.0)] {
        shot.clone().seen_from(yaw, pitch).assert_shows(|at| within(at, [0.75, 1.5]));
    }
}

#[test]
fn a_quad_on_its_own_axis_leans_with_its_angles_and_shows_its_whole_width() {
    let emitter = json!({ "tilt": [60, 0, 0], "size": 3 });
    let shot = Shot::single(emitter, json!({ "facing": "own_axis" }));
    shot.assert_shows(|at| within(at, [1.5, 0.75]));
    let turned = Shot::single(json!({ "rotation": 90, "size_axes": [0.5, 1, 1] }), json!({ "facing": "own_axis" }));
    turned.assert_shows(|at| within(at, [1.0, 0.5]));
}

#[test]
fn a_quad_that_faces_the_cameras_place_turns_to_it() {
    let emitter = json!({ "size": 1, "transform": { "position": [1, 0, 0] } });
    // The camera is 2 m in front of the origin, so the quad's right is (2, 0, 1) / sqrt(5).
    Shot::single(emitter, json!({ "facing": "camera_position" })).perspective().assert_shows(|at| {
        let right = Vec2::new(2.0, 1.0).normalize();
        let across = (at.x - 1.0) / (right.x + at.x * right.y / 2.0);
        within(Vec2::new(across, at.y * (2.0 - across * right.y) / 2.0), [0.5; 2])
    });
}

#[test]
fn a_billboards_size_on_screen_is_held_between_its_limits() {
    let limits = json!({ "aspect": 2, "min_screen_size": 0.25, "max_screen_size": 0.5 });
    // The picture is 4 m high at the origin, and twice that 2 m further off.
    for (size, depth, shown) in [(0.1, 0.0, 1.0), (1.5, 0.0, 1.5), (9.0, 0.0, 2.0), (1.5, -2.0, 1.0), (3.0, -2.0, 1.5)]
    {
        let shot = Shot::single(json!({ "size": size, "transform": { "position": [0, 0, depth] } }), limits.clone());
        shot.perspective().assert_shows(|at| within(at, [shown / 2.0, shown / 4.0]));
    }
}

#[test]
fn moved_corners_take_the_texture_with_them() {
    let slanted = json!({ "filter": "nearest", "corners": { "top_left": [0.25, 0.25], "top_right": [0.25, 0.25] } });
    Shot::single(json!({}), slanted).texture(quarters()).assert_shows(|at| {
        let up = (at.y + 1.0) / 2.5;
        let u = (at.x + 1.0 - 0.5 * up) / 2.0;
        if (0.0..1.0).contains(&u) && (0.0..1.0).contains(&up) { quarter(u, 1.0 - up) } else { BLACK }
    });
}
