use super::*;

/// Still particles, born a second apart from time 0, of an emitter with these keys.
fn born_at(places: &[Vec2], changes: Json) -> Json {
    let keys: Vec<_> = (0..).zip(places).map(|(t, at)| json!({ "t": t, "value": [at.x, at.y, 0] })).collect();
    let burst = json!({ "time": 0, "count": 1, "repeats": places.len() - 1, "interval": 1 });
    merged(
        json!({ "emission": { "rate": 0, "bursts": [burst] }, "transform": { "position": { "keys": keys } } }),
        changes,
    )
}

#[test]
fn colours_differ_across_a_strip_and_along_it() {
    let edges = |top: &str, bottom: &str| json!([{ "t": 0, "color": top }, { "t": 1, "color": bottom }]);
    let across = json!({ "ends": edges("#ffffff00", "#ffffff"), "middle": edges("#ffffff", "#ffffff00") });
    let beam = json!({ "type": "beam", "end": [1.5, 0, 0], "segments": 12, "across": across });
    Shot::single(json!({ "transform": { "position": [-1.5, 0, 0] } }), beam).assert_shows(|at| {
        let (v, outer) = (0.5 - at.y / 2.0, at.x.abs() / 1.5);
        [if outer < 1.0 && at.y.abs() < 1.0 { v * outer + (1.0 - v) * (1.0 - outer) } else { 0.0 }; 3]
    });
}

#[test]
fn a_track_has_three_widths() {
    let width = json!([{ "t": 0, "value": 0.25 }, { "t": 0.5, "value": 1 }, { "t": 1, "value": 0.5 }]);
    let emitter = born_at(&[-1.5, 0.0, 1.5].map(|x| Vec2::X * x), json!({}));
    Shot::single(emitter, json!({ "type": "ribbon", "width": width, "smoothing": 3 })).at(2.5).assert_shows(|at| {
        white_if(at.x.abs() < 1.5 && at.y.abs() < 1.0 - at.x.abs() / 1.5 * if at.x > 0.0 { 0.75 } else { 0.5 })
    });
}

#[test]
fn a_smoothed_ribbon_through_points_on_a_circle_is_that_circle() {
    // Straight pieces would stray 5 cm from it.
    let places: Vec<_> = (0..7).map(|step| Vec2::from_angle((step as f32 * 30.0).to_radians()) * 1.5).collect();
    for facing in [json!({}), json!({ "face_camera": false, "normal": [0, 0, 1] })] {
        let ribbon = merged(json!({ "type": "ribbon", "smoothing": 8 }), facing);
        let shot = Shot::single(born_at(&places, json!({ "size": 0.5 })), ribbon).at(6.5);
        shot.assert_shows(|at| white_if(at.y > 0.0 && (at.length() - 1.5).abs() < 0.25));
    }
}

#[test]
fn particles_that_only_turn_sweep_out_a_fan() {
    // The oldest of the five has turned by 135 degrees, and the newest by 15.
    let emitter = born_at(&[Vec2::ZERO; 5], json!({ "spin": 30, "size": 0.5, "size_axes": [2, 1, 1] }));
    let ribbon = json!({ "type": "ribbon", "twist": "full", "pivot": -1.25, "smoothing": 8 });
    Shot::single(emitter, ribbon).at(4.5).assert_shows(|at| {
        white_if((15.0..135.0).contains(&at.to_angle().to_degrees()) && (0.75..1.75).contains(&at.length()))
    });
}

#[test]
fn a_twisting_ribbon_narrows_as_it_turns_edge_on_unless_it_turns_to_the_camera() {
    // From the top down, they have turned about Y by 0, 30 and 60 degrees.
    let turning = json!({ "tumble": [0, 30, 0], "tilt": [0, -15, 0] });
    let emitter = born_at(&[-1.5, 0.0, 1.5].map(|y| Vec2::Y * y), turning);
    let shot = |twist: &str| Shot::single(emitter.clone(), json!({ "type": "ribbon", "twist": twist })).at(2.5);
    let middle = 0.75_f32.sqrt();
    shot("full").assert_shows(|at| {
        let half = middle + (if at.y > 0.0 { 1.0 } else { 0.5 } - middle) * at.y.abs() / 1.5;
        white_if(at.y.abs() < 1.5 && at.x.abs() < half)
    });
    shot("to_camera").assert_shows(|at| white_if(at.y.abs() < 1.5 && at.x.abs() < 1.0));
}

#[test]
fn bounds_and_reach_hold_every_vertex_of_the_new_shapes() {
    let zigzag = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    let renderers = [
        json!({ "type": "ribbon", "smoothing": 8, "width": 0.01 }),
        json!({ "type": "ribbon", "smoothing": 8, "twist": "full", "pivot": 2 }),
        json!({ "type": "ring", "outer_radius": ramp(1.0, 3.0), "inner_height": -2.0, "middle_radius": 2.0 }),
        json!({ "corners": { "top_left": [-3, 2] } }),
    ];
    for renderer in renderers {
        let shot = Shot::single(born_at(&zigzag, json!({ "spin": 50, "size_axes": [3, 1, 1] })), renderer.clone());
        let (mut instance, mut triangles) = (shot.instance(), motefx_sim::Triangles::new());
        instance.seek(9.0);
        let lens = motefx_sim::Lens::orthographic(Default::default(), [0.0, 1.0, 0.0], 4.0, SIDE);
        triangles.fill(&shot.data_of(&instance), &lens).unwrap();
        let bounds = instance.bounds().unwrap();
        assert!(!triangles.vertices().is_empty());
        for at in triangles.vertices().iter().map(|vertex| Vec3::from(vertex.position)) {
            let is_held = at.clamp(bounds.min.into(), bounds.max.into()) == at && at.length() <= instance.reach();
            assert!(is_held, "{at} is outside for {renderer}");
        }
    }
}
