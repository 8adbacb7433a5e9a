//! The corners and the colours of trails, ribbons and beams.

use motefx_render::{AnyDrawData, Canvas, GpuSimulator};
use serde_json::{Value as Json, json};

use crate::support::*;

/// A ribbon half a metre wide, with a particle at each of these places in XY.
fn ribbon(places: &[[f32; 2]], renderer: Json) -> Shot {
    let keys: Vec<_> = (0..).zip(places).map(|(t, [x, y])| json!({ "t": t, "value": [x, y, 0] })).collect();
    let emitter = json!({
        "transform": { "position": { "keys": keys } }, "size": 0.5,
        "emission": { "rate": 0, "bursts": [{ "count": 1, "repeats": places.len() - 1, "interval": 1 }] },
    });
    Shot::single(emitter, merged(json!({ "type": "ribbon" }), renderer)).at(places.len() as f64)
}

#[test]
fn a_strip_keeps_its_width_all_the_way_to_a_corner() {
    for renderer in [json!({}), json!({ "face_camera": false, "normal": [0, 0, 1] })] {
        for picture in ribbon(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]], renderer).draw_both_ways() {
            let inside = |&[x, y]: &[u32; 2]| x < 52 && y < 52 && (x >= 16 && y >= 44 || x >= 44 && y >= 16);
            let expected: Vec<_> = (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE]).filter(inside).collect();
            assert!(picture.lit() == expected);
        }
    }
}

#[test]
fn no_turn_grows_a_spike() {
    for degrees in [45.0, 100.0, 103.0, 150.0, 179.0f32] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        for picture in ribbon(&[[-1.5, 0.0], [0.0; 2], [cosine, sine]], json!({})).draw_both_ways() {
            assert!((27..37).filter(|&y| picture.at(12, y)[0] > 0.99).eq(28..36), "{degrees}");
            // The outside of the corner is within 1.6 half widths of it.
            let outer = picture.lit().into_iter().filter(|&[x, y]| x >= 32 && y >= 32);
            assert!(outer.map(|[x, y]| (x as f32 - 31.5).hypot(y as f32 - 31.5)).all(|reach| reach < 6.4), "{degrees}");
        }
    }
}

/// Each kind of strip, from 2 m left of the middle to 2 m right of it.
fn strips_with(tint: &Json) -> Vec<Shot> {
    let beam = |changes: Json| {
        let renderer = merged(json!({ "type": "beam", "end": [2, 0, 0], "tint": tint }), changes);
        Shot::single(json!({ "size": 0.5, "transform": { "position": [-2, 0, 0] } }), renderer)
    };
    let trail =
        json!({ "type": "trail", "duration": 1, "texture": null, "width": [{ "t": 0, "value": 1 }], "tint": tint });
    let trailing = merged(moving([2.0, 0.0, 0.0], [-80.0, 0.0, 0.0]), json!({ "size": 0.5, "modules": [trail] }));
    vec![
        beam(json!({ "segments": 1 })),
        beam(json!({ "segments": 3, "tile_length": 0.7 })),
        beam(json!({ "segments": 24 })),
        ribbon(&[[2.0, 0.0], [-2.0, 0.0]], json!({ "tint": tint })),
        Shot::single(trailing, json!({ "type": "none" })).at(0.05),
    ]
}

/// `expected` gives sRGB for a place from 0 to 1.
#[track_caller]
fn assert_tint(tint: Json, expected: impl Fn(f32) -> [f32; 3]) {
    for (index, shot) in strips_with(&tint).iter().enumerate() {
        for (way, picture) in shot.draw_both_ways().iter().enumerate() {
            for x in 0..SIDE {
                let found = picture.at(x, 32).map(motefx_shader::srgb_from_linear);
                let close = glam::Vec3::from(found).abs_diff_eq(expected((x as f32 + 0.5) / 64.0).into(), 3.0 / 255.0);
                assert!(close, "strip {index}, drawn in way {way}, has {found:?} in column {x}");
            }
        }
    }
}

#[test]
fn a_tint_mixes_in_srgb_with_any_number_of_pieces() {
    assert_tint(json!([{ "t": 0, "color": "#ff0000" }, { "t": 1, "color": "#0000ff" }]), |t| [1.0 - t, 0.0, t]);
}

#[test]
fn every_key_of_a_tint_shows_with_any_number_of_pieces() {
    let key =
        |t: f32, color: &str, interpolation: &str| json!({ "t": t, "color": color, "interpolation": interpolation });
    let through_green =
        json!([key(0.0, "#ff0000", "linear"), key(0.5, "#00ff00", "linear"), key(1.0, "#0000ff", "linear")]);
    assert_tint(through_green, |t| [(1.0 - 2.0 * t).max(0.0), 1.0 - (2.0 * t - 1.0).abs(), (2.0 * t - 1.0).max(0.0)]);
    assert_tint(
        json!([key(0.0, "#ff0000", "step"), key(0.25, "#0000ff", "step")]),
        |t| if t < 0.25 { RED } else { BLUE },
    );
    let eased = json!([key(0.0, "#000000", "bezier"), key(1.0, "#ffffff", "linear")]);
    assert_tint(eased, |t| [t * t * (3.0 - 2.0 * t); 3]);
}

#[test]
fn a_keyed_tint_multiplies_the_particles_colour_on_both_simulators() {
    let tint =
        json!([{ "t": 0, "color": "#000000" }, { "t": 0.25, "color": "#ffffff" }, { "t": 1, "color": "#000000" }]);
    for mut shot in strips_with(&tint) {
        shot.effect.emitters[0].as_emitter_mut().unwrap().color = motefx_effect::Value::constant([1.0, 0.5, 0.0, 1.0]);
        let mut instance = GpuSimulator::new(&GPU.device, &GPU.queue).instance(shot.instance().program()).unwrap();
        let (mut data, mut canvas) = (AnyDrawData::new(), Canvas::new(&GPU.device, shot.size).unwrap());
        instance.seek(shot.time);
        data.fill([&mut instance], &Default::default());
        let on_cpu = shot.draw();
        let stage = &mut stage();
        stage.render_any(&mut canvas, &data, &shot.scene).unwrap();
        for pixels in [on_cpu.linear, stage.read_linear(&canvas).unwrap()] {
            for (x, share) in [(7, 7.5 / 16.0), (39, 24.5 / 48.0)] {
                let [red, green, blue, _] = pixels[(32 * SIDE + x) as usize].map(motefx_shader::srgb_from_linear);
                assert_near([red, green, blue], [share, 0.5 * share, 0.0]);
            }
        }
    }
}
