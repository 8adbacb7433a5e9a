use crate::support::*;

fn painted(changes: Value, module: Value, time: f64) -> ParticleState {
    one_at(burst(1, with(json!({ "size": 2, "modules": [module] }), changes)), time)
}

#[test]
fn ranges_are_drawn_evenly_and_independently() {
    let changes = json!({ "size": { "min": 1, "max": 3 }, "opacity": { "min": 0, "max": 1 }, "color": { "min": "#ff0000", "max": "#0000ff" } });
    let all = particles_at(alone(burst(20_000, changes)), 0.0);
    near(mean(all.iter().map(|particle| particle.size)), 2.0, 0.015);
    near(mean(all.iter().map(|particle| (particle.size - 2.0).powi(2))), 1.0 / 3.0, 0.01);
    near(mean(all.iter().map(|particle| (particle.size - 2.0) * (particle.color[3] - 0.5))), 0.0, 0.005);
    all.iter().for_each(|particle| near(particle.color[0] + particle.color[2], 1.0, 1e-6));
}

#[test]
fn curves_join_by_lines_steps_and_cubics() {
    let curve = json!([
        { "t": 0.1, "value": 1 },
        { "t": 0.3, "value": 2 },
        { "t": 0.3, "value": 5, "interpolation": "step" },
        { "t": 0.5, "value": 1, "interpolation": "bezier", "out": 0 },
        { "t": 0.9, "value": 3, "in": 0 },
    ]);
    // The cubic is 3u² - 2u³.
    for (time, factor) in
        [(0.0, 1.0), (2.0, 1.5), (2.999, 1.9995), (3.001, 5.0), (4.99, 5.0), (6.0, 1.3125), (9.5, 3.0)]
    {
        near(painted(json!({}), json!({ "type": "size_over_life", "curve": curve }), time).size, 2.0 * factor, 1e-4);
    }
}

#[test]
fn a_gradient_and_an_opacity_curve_multiply_the_starting_colour() {
    let gradient = json!({ "type": "color_over_life", "gradient": [{ "t": 0, "color": "#ffffff" }, { "t": 1, "color": "#00ff0000" }] });
    let color = painted(json!({ "color": "#ff3366", "opacity": 0.5 }), gradient, 2.5).color;
    color.into_iter().zip([0.75, 0.2, 0.3, 0.375]).for_each(|(channel, expected)| near(channel, expected, 1e-5));
    near(painted(json!({}), json!({ "type": "opacity_over_life" }), 0.75).color[3], 0.5, 1e-5);
}

#[test]
fn each_particle_keeps_its_own_mix_of_two_curves() {
    let ramp = |end: f32| json!([{ "t": 0, "value": 0 }, { "t": 1, "value": end }]);
    let effect = alone(burst(
        2000,
        json!({ "size": 1, "modules": [{ "type": "size_over_life", "curve": { "min": ramp(2.0), "max": ramp(6.0) } }] }),
    ));
    let (early, late) = (particles_at(effect.clone(), 2.5), particles_at(effect, 5.0));
    early.iter().zip(&late).for_each(|(early, late)| near(late.size, 2.0 * early.size, 1e-5));
    near(mean(late.iter().map(|particle| (particle.size - 2.0).powi(2))), 1.0 / 3.0, 0.03);
}

#[test]
fn rotation_is_the_start_plus_spin_plus_its_curve() {
    near(
        painted(json!({ "rotation": 10, "spin": 30 }), json!({ "type": "rotation_over_life", "angle": 100 }), 2.0)
            .rotation,
        90.0,
        1e-4,
    );
}

#[test]
fn size_and_colour_follow_speed() {
    near(
        painted(json!({ "speed": 3 }), json!({ "type": "size_by_speed", "slow": 2, "fast": 6 }), 1.0).size,
        2.0 * 0.625,
        1e-5,
    );
    let gradient = json!([{ "t": 0, "color": "#000000" }, { "t": 1, "color": "#ffffff" }]);
    near(
        painted(json!({ "speed": 1 }), json!({ "type": "color_by_speed", "gradient": gradient }), 1.0).color[1],
        0.2,
        1e-5,
    );
}

#[test]
fn a_stepped_palette_deals_out_its_colours_in_proportion() {
    let gradient = json!([{ "t": 0, "color": "#ff0000", "interpolation": "step" }, { "t": 0.25, "color": "#00ff00" }]);
    let all =
        particles_at(alone(burst(10_000, json!({ "modules": [{ "type": "palette", "gradient": gradient }] }))), 1.0);
    assert!(all.iter().all(|particle| particle.color[0] * particle.color[1] == 0.0));
    near(mean(all.iter().map(|particle| particle.color[0])), 0.25, 0.015);
}

#[test]
fn size_acts_along_one_axis() {
    let changes = json!({ "size_axes": [1, 3, 1], "modules": [{ "type": "size_over_life", "axis": "x" }] });
    let draw = draw_at(alone(burst(1, changes)), 2.5);
    assert_eq!((draw.particles()[0].size, draw.details()[0].scale), (0.2, [0.75, 3.0, 1.0]));
}

#[test]
fn a_curve_of_a_thousand_keys_goes_through_them() {
    let key = |index: u16| json!({ "t": f32::from(index) / 1000.0, "value": (f32::from(index) / 50.0).sin() + 2.0 });
    let module = json!({ "type": "size_over_life", "curve": (0..=1000).map(key).collect::<Vec<_>>() });
    let emitter = json!({ "emission": { "rate": 777 }, "lifetime": 1, "size": 1, "modules": [module] });
    let particles = particles_at(alone(emitter), 2.0);
    assert_eq!(particles.len(), 777);
    particles.iter().for_each(|particle| near(particle.size, (20.0 * particle.age as f32).sin() + 2.0, 2e-4));
}
