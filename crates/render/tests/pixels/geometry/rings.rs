use super::*;

/// A ring whose size is 2 m, so that its radii are half their values in metres.
fn ring(emitter: Json, changes: Json) -> Shot {
    let base = json!({ "type": "ring", "facing": "camera", "segments": 128, "inner_radius": 0.4, "outer_radius": 0.9 });
    Shot::single(emitter, merged(base, changes))
}

fn opaque(changes: Json) -> Json {
    merged(json!({ "inner_color": "#ffffff", "outer_color": "#ffffff" }), changes)
}

/// Anticlockwise from the top.
fn degrees(at: Vec2) -> f32 {
    (-at.x).atan2(at.y).to_degrees().rem_euclid(360.0)
}

#[test]
fn a_ring_fades_from_its_middle_circle_to_both_edges() {
    ring(json!({}), json!({ "middle": 0.8 })).assert_shows(|at| {
        let radius = at.length();
        [((radius - 0.8) / 0.8).min((1.8 - radius) / 0.2).max(0.0); 3]
    });
}

#[test]
fn its_radii_and_colours_change_over_life() {
    let changes = json!({
        "inner_radius": ramp(0.0, 1.0), "outer_radius": ramp(0.6, 1.4), "middle_radius": ramp(0.0, 0.4),
        "inner_color": "#ff0000", "middle_color": "#00ff00",
        "outer_color": [{ "t": 0, "color": "#000000" }, { "t": 0.5, "color": "#0000ff" }],
    });
    // A quarter of the way through, the circles are at 0.5, 1.25 and 1.6 m.
    ring(json!({}), changes).at(2.5).assert_shows(|at| match at.length() {
        radius @ 0.5..1.25 => Vec3::X.lerp(Vec3::Y, (radius - 0.5) / 0.75).into(),
        radius @ 1.25..1.6 => Vec3::Y.lerp(Vec3::Z * light(0.5), (radius - 1.25) / 0.35).into(),
        _ => BLACK,
    });
}

#[test]
fn an_arc_fades_at_its_ends_and_turns_with_its_particle() {
    let arc = json!({ "start_angle": 30.0, "end_angle": ramp(30.0, 542.0), "start_fade": 120.0, "end_fade": 60.0 });
    ring(json!({ "rotation": 20 }), opaque(arc)).at(5.0).assert_shows(|at| {
        let along = degrees(at) - 50.0;
        let alpha = (along / 120.0).min((256.0 - along) / 60.0).clamp(0.0, 1.0);
        [if (0.8..1.8).contains(&at.length()) { alpha } else { 0.0 }; 3]
    });
}

#[test]
fn unequal_heights_make_a_cone_that_stands_on_the_ground() {
    let cone = json!({ "facing": "plane", "inner_height": -0.25, "outer_height": 0.25, "middle_height": 0.1 });
    // From the side, its outline goes through (0.8, -1), (1.3, 0.4) and (1.8, 1).
    ring(json!({ "size_axes": [1, 1, 2] }), opaque(cone)).assert_shows(|at| {
        let radius = if at.y < 0.4 { 0.8 + (at.y + 1.0) * 0.5 / 1.4 } else { 1.3 + (at.y - 0.4) * 0.5 / 0.6 };
        white_if(at.y.abs() < 1.0 && at.x.abs() < radius)
    });
}

#[test]
fn the_texture_runs_round_a_ring_and_inwards() {
    let shot = ring(json!({}), opaque(json!({ "filter": "nearest" }))).texture(quarters());
    shot.assert_shows(|at| match at.length() {
        radius @ 0.8..1.8 => quarter(degrees(at) / 360.0, 1.8 - radius),
        _ => BLACK,
    });
}

#[test]
fn a_ring_faces_in_every_way_that_a_billboard_does() {
    // Each squashes its outline by a half along one axis of the picture, and `along` is the other.
    let cases = [
        (json!({ "tilt": [60, 0, 0] }), json!({ "facing": "camera_tilted" }), Vec2::X),
        (json!({}), json!({ "facing": "plane", "axis": [0.866, 0, 0.5] }), Vec2::Y),
        (json!({ "size_axes": [0.5, 1, 1] }), json!({ "facing": "axis", "axis": [1, 1, 0] }), Vec2::ONE),
        (
            json!({ "size_axes": [0.5, 1, 1], "tilt": [0, 0, 45] }),
            json!({ "facing": "own_axis" }),
            Vec2::new(-1.0, 1.0),
        ),
        (
            merged(moving([0.0; 3], [2.0, 1.0, 0.0]), json!({ "size_axes": [0.5, 1, 1] })),
            json!({ "facing": "velocity" }),
            Vec2::new(2.0, 1.0),
        ),
    ];
    for (emitter, facing, along) in cases {
        let along = along.normalize();
        let inside = |at: Vec2| (0.8..1.8).contains(&Vec2::new(at.dot(along), 2.0 * at.perp_dot(along)).length());
        ring(emitter, opaque(facing)).assert_shows(|at| white_if(inside(at)));
    }
}

#[test]
fn sorted_rings_keep_their_own_forms() {
    let emitter =
        json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1, "repeats": 2, "interval": 2.5 }] } });
    let growing =
        opaque(json!({ "inner_radius": ramp(0.0, 1.0), "outer_radius": ramp(0.1, 1.1), "sort": "oldest_on_top" }));
    let inside = |radius: f32| [0.2, 0.7, 1.2].iter().any(|inner| (0.0..0.2).contains(&(radius - inner)));
    ring(emitter, growing).at(6.0).assert_shows(|at| white_if(inside(at.length())));
}
