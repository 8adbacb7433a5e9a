//! Collision with baked meshes, against the surfaces that they were baked from.

use super::shapes::burst;
use super::*;

/// One sheet with no thickness, 8 m square, that rises by 0.3 for each metre along X.
const RAMP: (&str, &str) = ("ramp.obj", "v -4 -1.2 -4\nv -4 -1.2 4\nv 4 1.2 4\nv 4 1.2 -4\nf 1 2 3 4\n");
const RAMP_CELL: f32 = 8.0 / 32.0;

fn collider(mesh: &str, size: f32, changes: Json) -> Json {
    let shape = json!({ "type": "mesh", "mesh": mesh, "size": size, "resolution": 32 });
    merged(json!({ "type": "collider", "shape": shape }), changes)
}

fn ramp_normal() -> Vec3 {
    Vec3::new(-0.3, 1.0, 0.0).normalize()
}

#[test]
fn nothing_passes_through_a_thin_open_sheet_from_either_side_at_any_speed() {
    for (side, speed) in [(1.0, 3.0), (-1.0, 3.0), (1.0, 200.0), (-1.0, 1e4), (1.0, 1e6)] {
        let launch = json!({ "aim": "given", "direction": [0, -side, 0], "spread": 25 });
        let emitter = json!({
            "shape": { "type": "rectangle" }, "launch": launch, "speed": speed, "transform": { "position": [0, 2.0 * side, 0] },
            "modules": [collider("ramp.obj", 1.0, json!({ "response": "stick" }))],
        });
        for particles in with_file(&burst(500, emitter), RAMP, 2.0) {
            assert_eq!(particles.len(), 500);
            for own in particles {
                let height = Vec3::from(own.position).dot(ramp_normal()) * side;
                assert!(height > 0.0 && height < RAMP_CELL && own.velocity == [0.0; 3], "{speed}: {own:?}");
            }
        }
    }
}

#[test]
fn a_bounce_is_a_reflection_and_a_slide_is_that_down_a_slope() {
    let elastic = json!([collider("ramp.obj", 1.0, json!({ "bounce": 1, "friction": 0, "margin": 0.5 }))]);
    for particles in with_file(&thrown([0.1, 3.0, 0.2], [0.0, -5.0, 0.0], elastic), RAMP, 1.0) {
        near(particles[0].velocity, (Vec3::NEG_Y * 5.0).reflect(ramp_normal()), 0.06, "reflected");
    }
    let slippery =
        json!([{ "type": "gravity" }, collider("ramp.obj", 1.0, json!({ "bounce": 0, "friction": 0, "margin": 0.3 }))]);
    for particles in with_file(&thrown([2.0, 1.2, 0.0], [0.0; 3], slippery), RAMP, 1.5) {
        let along = Vec3::new(0.0, -9.81, 0.0).reject_from(ramp_normal());
        near(particles[0].velocity, along * 1.5, 0.1, "sliding");
        assert!((0.3..0.3 + RAMP_CELL).contains(&Vec3::from(particles[0].position).dot(ramp_normal())));
    }
}

#[test]
fn a_closed_mesh_is_solid_and_a_hollow_one_holds_what_is_in_it() {
    let (radius, cell) = (1.0, 2.0 / 32.0);
    let ball = |changes| collider("builtin:sphere", 2.0, merged(json!({ "position": [0, 5, 0] }), changes));
    let from = |start: f32, speed: f32, module| {
        let shape = json!({ "type": "sphere", "radius": start, "fill": "surface" });
        burst(
            300,
            json!({ "shape": shape, "speed": speed, "transform": { "position": [0, 5, 0] }, "modules": [module] }),
        )
    };
    let cases = [
        (from(3.0, -5e3, ball(json!({ "response": "stick" }))), radius - 0.01..radius + cell / 2.0),
        // Those that are born inside are put out.
        (from(0.6, 0.0, ball(json!({}))), radius - 0.01..radius + cell),
        (from(0.2, 5e3, ball(json!({ "response": "stick", "hollow": true }))), radius - cell..radius),
        (from(0.2, 40.0, ball(json!({ "bounce": 1, "friction": 0, "hollow": true }))), 0.0..radius),
    ];
    for (emitter, range) in cases {
        for own in with_file(&emitter, RAMP, 0.5).concat() {
            let distance = Vec3::from(own.position).distance(Vec3::Y * 5.0);
            assert!(range.contains(&distance), "{distance} is not in {range:?}");
        }
    }
}

#[test]
fn a_room_that_faces_inwards_is_free_and_leaks_nowhere() {
    let corners: String = (0..8)
        .map(|at| format!("v {} {} {}\n", (at & 1) * 4, (at >> 1 & 1) as f32 * 2.3, (at >> 2) as f32 * 3.1))
        .collect();
    let room = corners + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
    let emitter = json!({
        "shape": { "type": "point" }, "speed": { "min": 1, "max": 300 }, "transform": { "position": [2, 1, 1.5] },
        "modules": [{ "type": "gravity" }, collider("room.obj", 1.0, json!({ "bounce": 0.8 }))],
    });
    for particles in with_file(&burst(400, emitter), ("room.obj", &room), 2.0) {
        let inside = |own: &ParticleState| {
            Vec3::from(own.position).cmpgt(Vec3::ZERO).all()
                && Vec3::from(own.position).cmplt(Vec3::new(4.0, 2.3, 3.1)).all()
        };
        assert_eq!(particles.iter().filter(|own| inside(own)).count(), 400);
    }
}

#[test]
fn a_moving_mesh_strikes_at_its_own_speed_and_a_kill_volume_ends_what_meets_it() {
    let path = keys([(0.0, [-2.0, 0.0, 0.0]), (4.0, [10.0, 0.0, 0.0])]);
    let bat = json!([collider("builtin:cube", 1.0, json!({ "position": path, "bounce": 1 }))]);
    for particles in with_file(&thrown([0.0; 3], [0.0; 3], bat), RAMP, 1.0) {
        near(particles[0].velocity, [6.0, 0.0, 0.0], 0.01, "twice its speed");
        near(particles[0].position, [3.0, 0.0, 0.0], 1.0 / 32.0, "struck at 0.5 s");
    }
    let deadly = json!([collider("ramp.obj", 1.0, json!({ "type": "kill_volume" }))]);
    for (x, left) in [(3.5, 0), (4.5, 1)] {
        let falling = thrown([x, 9.0, 0.0], [0.0, -900.0, 0.0], deadly.clone());
        assert_eq!(with_file(&falling, RAMP, 1.0).map(|all| all.len()), [left; 2]);
    }
}
