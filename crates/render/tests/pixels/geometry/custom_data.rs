use super::*;

/// Channel Z is 0.8 times a line from 0 to 1 over life, plus a quarter.
fn carrying(emitter: Json) -> Json {
    let modules = json!([
        { "type": "custom_data", "channel": "z", "value": 0.8, "curve": ramp(0.0, 1.0) },
        { "type": "custom_data", "channel": "z", "value": 0.25 },
        { "type": "custom_data", "channel": "x", "value": 7 },
    ]);
    merged(emitter, json!({ "modules": modules }))
}

fn driven_by(channel: &str, renderer: Json) -> Json {
    merged(renderer, json!({ "drivers": [{ "input": channel, "target": "intensity" }] }))
}

fn brightest(picture: &Picture) -> f32 {
    picture.linear.iter().map(|pixel| pixel[0]).fold(0.0, f32::max)
}

#[test]
fn custom_data_reaches_the_shader_of_every_particle_type() {
    let white = "#ffffff";
    let renderers = [
        json!({ "type": "point" }),
        json!({ "type": "point_sprite" }),
        json!({}),
        json!({ "facing": "plane", "axis": [0, 0, 1], "sort": "none" }),
        json!({ "type": "mesh" }),
        json!({ "type": "ring", "facing": "camera", "inner_color": white, "outer_color": white }),
        json!({ "type": "beam", "segments": 3, "end": [1, 0, 0] }),
    ];
    for renderer in renderers {
        let shot = Shot::single(carrying(json!({})), driven_by("custom_z", renderer.clone())).at(5.0);
        for picture in [shot.draw(), shot.draw_from_gpu()] {
            assert!((brightest(&picture) - 0.65).abs() < 0.006, "{} for {renderer}", brightest(&picture));
        }
    }
    let mut trailing = carrying(moving([-1.0, 0.0, 0.0], [0.4, 0.0, 0.0]));
    let trail = driven_by("custom_z", json!({ "type": "trail", "duration": 3 }));
    trailing["modules"].as_array_mut().unwrap().push(trail);
    let shot = Shot::single(trailing, json!({ "type": "none" })).at(5.0);
    [shot.draw(), shot.draw_from_gpu()].iter().for_each(|picture| assert_near([brightest(picture)], [0.65]));
}

#[test]
fn a_keyed_value_is_kept_from_birth_and_mixes_along_a_ribbon() {
    let keys = |from: Json, to: Json| json!({ "keys": [{ "t": 0, "value": from }, { "t": 1, "value": to }, { "t": 2, "value": from }] });
    let emitter = json!({
        "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }, { "time": 1, "count": 1 }] },
        "transform": { "position": keys(json!([-1.5, 0, 0]), json!([1.5, 0, 0])) },
        "modules": [{ "type": "custom_data", "channel": "w", "value": keys(json!(0.2), json!(0.8)) }],
    });
    for smoothing in [1, 4] {
        let ribbon = driven_by("custom_w", json!({ "type": "ribbon", "smoothing": smoothing }));
        let shot = Shot::single(emitter.clone(), ribbon).at(3.0);
        let expected = |at: Vec2| [if at.x.abs() < 1.5 && at.y.abs() < 1.0 { 0.5 + 0.2 * at.x } else { 0.0 }; 3];
        assert_picture("the CPU", &shot.draw(), &expected);
        assert_picture("the GPU", &shot.draw_from_gpu(), &expected);
    }
}

#[test]
fn each_particle_draws_its_own_and_a_parameter_multiplies_it() {
    let module = json!({ "type": "custom_data", "channel": "y", "value": { "min": 1, "max": 2, "parameter": "heat" } });
    let emitter = one(
        json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1000 }] }, "modules": [module] }),
        json!({}),
    );
    let file = json!({ "version": 1, "parameters": [{ "name": "heat", "type": "number", "default": 1, "max": 4 }], "emitters": [emitter] });
    let mut instance = motefx_sim::Instance::new(&Program::load(file.to_string().as_bytes()).unwrap()).unwrap();
    instance.set_parameter("heat", &[3.0]).unwrap();
    instance.advance(0.5);
    let data = Shot::of([]).data_of(&instance);
    // It is the first four floats of each particle's second detail.
    let drawn: Vec<_> = data.details().chunks(2).map(|own| own[1].orientation).collect();
    assert!(drawn.len() == 1000 && drawn.iter().all(|&[x, y, z, w]| [x, z, w] == [0.0; 3] && (3.0..6.0).contains(&y)));
    assert_within([drawn.iter().map(|own| own[1]).sum::<f32>() / 1000.0], [4.5], 0.1);
}

#[test]
fn it_reaches_the_vertex_stage() {
    let displaced = |strength: f32, renderer: Json| {
        let module = json!({ "type": "custom_data", "value": 0.5 });
        Shot::single(
            json!({ "modules": [module] }),
            merged(json!({ "displacement": { "strength": strength } }), renderer),
        )
        .draw()
        .lit()
    };
    let driven = displaced(1.0, json!({ "drivers": [{ "input": "custom_x", "target": "displacement" }] }));
    assert!(driven == displaced(0.5, json!({})) && driven != displaced(1.0, json!({})));
}

#[test]
fn an_emitter_without_it_has_no_details() {
    assert!(Shot::single(json!({}), json!({})).data().details().is_empty());
    assert_eq!(Shot::single(json!({}), json!({ "facing": "plane" })).data().details().len(), 1);
}
