//! What is drawn along its velocity, when it has stopped or has just been born.

use super::*;

/// A sprite and a mesh, each 1 m long and 0.25 m wide.
fn arrows(emitter: Json) -> [Json; 2] {
    let sprite = json!({ "type": "billboard", "texture": null, "facing": "velocity", "aspect": 0.25 });
    let mesh = json!({ "type": "mesh", "align": true });
    [
        merged(emitter.clone(), json!({ "size": 0.25, "renderer": sprite })),
        merged(emitter, json!({ "size": 0.25, "size_axes": [1, 4, 1], "renderer": mesh })),
    ]
}

#[track_caller]
fn covers(emitter: &Json, time: f64, [width, height]: [u32; 2]) {
    for (picture, simulator) in pictures(emitter, time).iter().zip(["CPU", "GPU"]) {
        let [_, _, wide, high] = picture.extent();
        assert!(
            wide.abs_diff(width) <= 1 && high.abs_diff(height) <= 1,
            "{wide} by {high} on the {simulator}: {emitter}"
        );
    }
}

#[test]
fn whatever_stops_a_particle_leaves_its_heading() {
    let wall = json!({ "type": "collider", "position": [0.5, 0, 0], "rotation": [0, 0, 90], "bounce": 0 });
    let brake = keys([(0.0, [-2.0, 0.0, 0.0]), (1.0, [-2.0, 0.0, 0.0]), (1.0, [0.0; 3])]);
    let stoppers = [
        json!([{ "type": "damping", "deceleration": 2 }]),
        json!([{ "type": "drag", "coefficient": 200 }]),
        json!([{ "type": "drag", "coefficient": { "min": 40, "max": 50 } }]),
        json!([{ "type": "thrust", "acceleration": -20 }, { "type": "drag", "coefficient": 5 }]),
        json!([{ "type": "speed_limit", "limit": keys([(0.0, 2.0), (0.5, 0.0)]) }]),
        json!([{ "type": "speed_over_life", "curve": [{ "t": 0, "value": 1 }, { "t": 0.01, "value": 0 }] }]),
        json!([{ "type": "gravity", "acceleration": brake }]),
        json!([{ "type": "gravity" }, { "type": "collider", "friction": 0.5, "bounce": 0 }]),
        json!([merged(wall.clone(), json!({ "response": "stick" }))]),
        json!([wall]),
    ];
    for modules in stoppers {
        arrows(thrown([0.0; 3], [2.0, 0.0, 0.0], modules)).iter().for_each(|arrow| covers(arrow, 2.0, [64, 16]));
    }
}

#[test]
fn a_stuck_arrow_turns_with_what_it_is_in_and_not_along_its_way() {
    let (position, rotation) = ([(1.0, [0.0; 3]), (3.0, [0.0, -1.0, 0.0])], [(1.0, [0.0; 3]), (1.5, [0.0, 0.0, 90.0])]);
    let board =
        json!({ "type": "collider", "response": "stick", "position": keys(position), "rotation": keys(rotation) });
    for arrow in arrows(thrown([0.0, 1.0, 0.0], [0.0, -2.0, 0.0], json!([board]))) {
        covers(&arrow, 0.9, [16, 64]);
        covers(&arrow, 2.0, [64, 16]);
    }
}

#[test]
fn a_particle_has_its_heading_from_its_first_frame() {
    let steady = json!([{ "t": 0, "value": 1 }]);
    let starters = [
        json!([{ "type": "orbit", "frame": "effect", "axis": [0, 0, 1] }]),
        json!([{ "type": "velocity_over_life", "velocity": [1, 0, 0], "curve": steady }]),
        json!([{ "type": "attractor", "position": [3, 0, 0] }]),
        json!([{ "type": "gravity", "acceleration": [3, 0, 0] }]),
        json!([{ "type": "gravity", "acceleration": [3, 0, 0] }, { "type": "kill_volume" }]),
    ];
    for modules in starters {
        let mut emitter = thrown([0.0, 1.0, 0.0], [0.0; 3], modules);
        emitter["emission"] = json!({ "rate": 1 });
        arrows(emitter).iter().for_each(|arrow| covers(arrow, 1.0, [64, 16]));
    }
}

#[test]
fn a_line_has_its_length_from_its_first_frame() {
    // A quarter turn a second at 1 m is π/2 m/s, so the line is 50 pixels long, and half a pixel more at each end.
    let orbit = json!([{ "type": "orbit", "frame": "effect", "axis": [0, 0, 1] }]);
    let line =
        merged(thrown([0.0, 1.01, 0.0], [0.0; 3], orbit), json!({ "renderer": { "type": "line", "stretch": 0.495 } }));
    covers(&line, 0.0, [51, 1]);
}
