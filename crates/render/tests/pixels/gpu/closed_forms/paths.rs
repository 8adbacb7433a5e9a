//! Paths, against the lines and splines that they stand for.

use std::f32::consts::TAU;

use super::*;

/// One still particle that lives for 4 s, on a path that takes 2 s.
fn follower(points: &[Json], changes: Json) -> Json {
    let points: Vec<_> = points.iter().map(|point| json!({ "position": point })).collect();
    let path = merged(json!({ "type": "path", "points": points, "duration": 2 }), changes);
    one(json!({ "lifetime": 4, "modules": [path] }), json!({ "type": "none" }))
}

fn through<const N: usize>(points: [[i32; 3]; N], changes: Json) -> Json {
    follower(&points.map(|point| json!(point)), changes)
}

fn eased(interpolation: &str) -> Json {
    json!({ "curve": [{ "t": 0, "value": 0, "interpolation": interpolation }, { "t": 1, "value": 1 }] })
}

#[track_caller]
fn is_at(emitter: &Json, time: f64, expected: [f32; 3]) {
    for particle in sought(emitter, time) {
        near(particle.position, expected, MILLIMETRE, format!("at {time}: {emitter}"));
    }
}

/// Where a burst of particles are at each time, on each simulator.
fn crowd<const N: usize>(emitter: &Json, count: u32, times: [f64; N]) -> [[Vec<Vec3>; N]; 2] {
    let burst = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": count }] } });
    instances(&merged(emitter.clone(), burst), json!({})).map(|mut instance| {
        times.map(|time| {
            instance.seek(time);
            instance.read_particles().unwrap().iter().map(|own| own.position.into()).collect()
        })
    })
}

#[test]
fn a_particle_eases_from_its_first_point_to_its_last_and_can_overshoot() {
    let line = [[1, 0, 0], [1, 4, 0]];
    for (time, height) in [(0.0, 0.0), (1.0, 3.5), (3.0, 4.0)] {
        is_at(&through(line, eased("cubic_out")), time, [1.0, height, 0.0]);
    }
    is_at(&through(line, eased("back_in")), 1.0, [1.0, 4.0 * (2.8 / 8.0 - 1.8 / 4.0), 0.0]);
    is_at(&through(line, json!({ "duration": 0 })), 1.0, [1.0, 1.0, 0.0]);
    is_at(&through([[1, 2, 3]], json!({})), 1.0, [1.0, 2.0, 3.0]);
    is_at(&through([], json!({})), 1.0, [0.0; 3]);
}

#[test]
fn paths_add_to_each_other_and_to_a_throw() {
    let [across, up] = [([2, 0, 0], "quadratic_in"), ([0, 2, 0], "quartic_out")]
        .map(|(end, easing)| through([[0; 3], end], eased(easing))["modules"][0].clone());
    let modules = json!([across, up, { "type": "gravity", "acceleration": [0, 0, -2] }]);
    is_at(&thrown([0.0; 3], [0.0, 0.0, 3.0], modules), 1.0, [0.5, 1.875, 2.0]);
}

#[test]
fn each_particle_draws_each_of_its_points() {
    let points = [json!({ "min": [0, 0, 0], "max": [1, 1, 0] }), json!({ "min": [4, 0, 0], "max": [5, 1, 0] })];
    for [first, between, last] in crowd(&follower(&points, json!({})), 500, [0.0, 0.5, 2.0]) {
        let (mut variance, mut covariance) = (0.0, 0.0);
        for ((first, between), last) in first.into_iter().zip(between).zip(last) {
            assert!((0.0..=1.0).contains(&first.x) && (3.999..=5.001).contains(&last.x));
            near(between, first.lerp(last, 0.25), MILLIMETRE, "a quarter of the way");
            variance += (last.y - 0.5).powi(2) / 500.0;
            covariance += (first.y - 0.5) * (last.y - 0.5) / 500.0;
        }
        assert!((variance - 1.0 / 12.0).abs() < 0.015 && covariance.abs() < 0.015, "{variance} {covariance}");
    }
}

#[test]
fn a_spline_is_natural_through_three_points_and_catmull_rom_through_more() {
    // The natural spline through 0, 1 and 0 begins as (3u - u³) / 2.
    let arch = through([[0, 0, 0], [1, 1, 0], [2, 0, 0]], json!({ "even_speed": false }));
    is_at(&arch, 0.5, [0.5, 0.6875, 0.0]);
    is_at(&arch, 1.5, [1.5, 0.6875, 0.0]);
    // Half way along a segment, the four weights are -1, 9, 9 and -1 sixteenths.
    let square = [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]];
    is_at(&through(square, json!({ "even_speed": false })), 1.0, [-0.625, 0.625, 0.0]);
    is_at(&through(square, json!({ "closed": true, "travel": 2.5 })), 1.5, [0.625, -0.625, 0.0]);
    is_at(&through(square, json!({ "closed": true, "travel": -0.5 })), 1.5, [-0.625, -0.625, 0.0]);
    is_at(&through(square, json!({ "closed": true, "smooth": false })), 0.25, [0.5, 0.5, 0.0]);
}

#[test]
fn an_even_speed_goes_by_distance() {
    let bent = [[0, 0, 0], [1, 0, 0], [1, 0, 0], [1, 3, 0]];
    is_at(&through(bent, json!({ "smooth": false })), 1.0, [1.0, 1.0, 0.0]);
    // A spline through points on a line stays on it, however they are spaced.
    let line = through([[0, 0, 0], [1, 0, 0], [3, 0, 0], [8, 0, 0]], json!({}));
    for time in [0.1, 0.4, 0.75, 1.3, 1.9] {
        is_at(&line, time, [4.0 * time as f32, 0.0, 0.0]);
    }
}

#[test]
fn particles_spread_along_a_path_and_stop_at_its_end() {
    let even =
        |changes: Json| merged(through([[0; 3], [8, 0, 0]], changes), json!({ "launch": { "spacing": "even" } }));
    for [born, later] in crowd(&even(json!({ "start": 0.25, "spread": 0.5, "travel": 0.5 })), 3, [0.0, 2.0]) {
        near(Vec3::new(born[0].x, born[1].x, born[2].x), [2.0, 4.0, 6.0], MILLIMETRE, "at birth");
        near(Vec3::new(later[0].x, later[1].x, later[2].x), [6.0, 8.0, 8.0], MILLIMETRE, "later");
    }
    let corners = [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]];
    let ring =
        merged(through(corners, json!({ "closed": true, "spread": 1 })), json!({ "launch": { "spacing": "even" } }));
    for [places] in crowd(&ring, 4, [0.0]) {
        places
            .iter()
            .zip(corners)
            .for_each(|(&place, corner)| near(place, corner.map(|n| n as f32), MILLIMETRE, "ring"));
    }
    for [places] in crowd(&through([[0; 3], [8, 0, 0]], json!({ "spread": 1, "travel": 0 })), 2000, [1.0]) {
        let first_quarter = places.iter().filter(|place| place.x < 2.0).count();
        assert!(first_quarter.abs_diff(500) < 70, "{first_quarter}");
    }
}

#[test]
fn a_relative_path_keeps_the_axes_that_a_particle_started_with() {
    let rising = through([[0; 3], [0, 2, 0]], json!({}));
    let turning = json!({ "rotation": keys([(0.0, [0.0, 0.0, 90.0]), (1.0, [0.0, 0.0, 180.0])]), "scale": 2 });
    is_at(&merged(rising.clone(), json!({ "transform": turning })), 1.0, [-2.0, 0.0, 0.0]);
    is_at(&merged(rising.clone(), json!({ "transform": turning, "space": "local" })), 1.0, [0.0, -2.0, 0.0]);
    let outward = json!({
        "shape": { "type": "circle", "radius": 1, "fill": "surface" }, "launch": { "spacing": "even" },
        "orientation": { "from": "shape" },
    });
    is_at(&merged(rising, outward), 1.0, [2.0, 0.0, 0.0]);
}

#[test]
fn a_path_lands_on_a_target_that_the_game_moves_wherever_the_effect_goes() {
    let missile =
        follower(&[json!([1, 0, 0]), json!([0, 5, 0]), bound()], json!({ "relative": false, "frame": "world" }));
    let missile = merged(missile, json!({ "transform": { "position": [7, 7, 7] } }));
    is_at(&missile, 0.0, [1.0, 0.0, 0.0]);
    // Going far away moves the origin that the simulation measures from.
    for distance in [0.0, 3000.0] {
        let game = |game: &mut AnyInstance, time: f32| {
            game.set_parameter("place", &[3.0, 0.0, time.min(1.9)]).unwrap();
            game.set_transform(Transform::at([distance * time, 0.0, 0.0])).unwrap();
        };
        played(&missile, 2.0, 60.0, game).iter().for_each(|own| near(own.position, [3.0, 0.0, 1.9], 0.01, distance));
    }
}

#[test]
fn a_particle_circles_its_path_without_flipping() {
    let circling = json!({ "radius": 0.5, "angle": 90, "spin": 360, "radius_curve": ramp(1.0, 0.0) });
    for time in [0.0, 0.2, 1.1_f32] {
        let ((sine, cosine), radius) = ((TAU * (time + 0.25)).sin_cos(), 0.5 - time / 4.0);
        is_at(&through([[0; 3], [0, 2, 0]], circling.clone()), time.into(), [radius * cosine, time, -radius * sine]);
    }
    // Round an upright loop, one that starts across the loop's plane stays on that side of it.
    let hoop =
        through([[2, 0, 0], [0, 2, 0], [-2, 0, 0], [0, -2, 0]], json!({ "closed": true, "radius": 0.5, "angle": 90 }));
    for (time, [x, y]) in [(0.5, [0.0, 2.0]), (1.0, [-2.0, 0.0]), (2.0, [2.0, 0.0])] {
        is_at(&hoop, time, [x, y, -0.5]);
    }
}

#[test]
fn what_points_along_a_path_does_so_from_its_birth() {
    let streak = json!({ "renderer": { "type": "billboard", "texture": null, "facing": "velocity" } });
    for time in [0.0, 0.005, 1.0] {
        for particle in sought(&merged(through([[0; 3], [4, 0, 0]], json!({})), streak.clone()), time) {
            near(particle.velocity, [2.0, 0.0, 0.0], 0.01, time);
        }
    }
}

#[test]
fn a_collider_stops_a_particle_on_a_path() {
    let mut emitter = through([[0, 1, 0], [4, -3, 0]], json!({}));
    emitter["modules"].as_array_mut().unwrap().push(json!({ "type": "collider", "response": "stick" }));
    sought(&emitter, 2.0).iter().for_each(|particle| near(particle.position, [1.0, 0.0, 0.0], 0.005, "the floor"));
}
