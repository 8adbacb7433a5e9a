//! Fresnel, faces, depth, displacement and decals.

use motefx_effect::Value;
use serde_json::{Value as Json, json};

use crate::layers::coordinates;
use crate::support::*;

fn leaning(degrees: f32, material: Json) -> Json {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    one(json!({}), merged(json!({ "facing": "plane", "axis": [sine, 0, cosine] }), material))
}

#[test]
fn a_fresnel_mixes_its_colours_by_the_angle_to_the_camera() {
    let colors = json!({ "inner": "#ff0000", "outer": "#00ff00", "power": 3, "intensity": 0.5 });
    let middle = |fresnel: Json| {
        let material = json!({ "base_color": "#bcbcbc", "fresnel": merged(colors.clone(), fresnel) });
        Shot::of([leaning(60.0, material)]).draw().middle()
    };
    let (base, rim) = (linear(0xbc), [0.5 * 0.875, 0.5 * 0.125, 0.0]);
    assert_near(middle(json!({})), rim.map(|light| base * light));
    assert_near(middle(json!({ "combine": "add" })), rim.map(|light| base + light));
    assert_near(middle(json!({ "combine": "subtract" })), rim.map(|light| base - light));
    assert_near(middle(json!({ "power_of_inner": true })), [rim[1] * base, rim[0] * base, 0.0]);
    assert_near(Shot::of([leaning(60.0, json!({ "fresnel": {} }))]).draw().middle(), [0.25; 3]);
}

fn wall(color: &str, z: f32) -> Json {
    one(
        json!({ "color": color, "size": 8, "transform": { "position": [0, 0, z] } }),
        json!({ "blend": "opaque", "order": -1 }),
    )
}

#[test]
fn a_fresnel_shows_where_it_meets_the_scene() {
    let shell = leaning(0.0, json!({ "fresnel": { "contact_distance": 0.4 } }));
    assert_near(Shot::of([wall("#000000", -0.1), shell]).draw().middle(), [0.75; 3]);
}

#[test]
fn only_the_chosen_faces_are_drawn() {
    let kinds = [
        json!({ "facing": "plane", "axis": [0, 0, 1] }),
        json!({ "type": "mesh" }),
        json!({ "type": "mesh", "solid": true }),
    ];
    for kind in kinds {
        for (faces, expected) in [("both", [true, true]), ("front", [true, false]), ("back", [false, true])] {
            let shot = Shot::single(json!({ "opacity": 0.5 }), merged(kind.clone(), json!({ "faces": faces })));
            let seen = [0.0, 180.0].map(|yaw| shot.clone().seen_from(yaw, 0.0).draw().middle()[0]);
            assert_near(seen, expected.map(|is_drawn| if is_drawn { 0.5 } else { 0.0 }));
        }
    }
}

#[test]
fn a_cutoff_shapes_what_writes_depth() {
    let behind = merged(
        card("#0000ff", [0.0, 0.0, -1.0], 2.0),
        json!({ "renderer": { "texture": null, "type": "billboard", "order": 1 } }),
    );
    let fade = || png(256, 1, |x, _| [255, 0, 0, x as u8]);
    let picture = |material| Shot::of([behind.clone(), one(json!({}), material)]).texture(fade()).draw();
    let opaque = picture(json!({ "blend": "opaque", "cutoff": 0.25 }));
    assert_within(
        [23, 24].map(|x| opaque.at(x, 32)).as_flattened().try_into().unwrap(),
        [0.0, 0.0, 1.0, 1.0, 0.0, 0.0],
        0.02,
    );
    let written = picture(json!({ "write_depth": true, "cutoff": 0.25 }));
    assert_near(written.at(23, 32), BLUE);
    assert_within(written.at(40, 32), [24.5 / 32.0, 0.0, 0.0], 0.012);
    assert_near(picture(json!({ "cutoff": 0.25 })).at(40, 32), BLUE);
}

#[test]
fn a_material_can_ignore_depth() {
    for (depth_test, expected) in [(true, RED), (false, WHITE)] {
        let hidden = one(json!({}), json!({ "depth_test": depth_test }));
        assert_near(Shot::of([wall("#ff0000", 1.0), hidden]).draw().middle(), expected);
    }
}

/// The noise that docs/materials.md gives.
fn noise([x, y, z]: [f32; 3], phase: f32) -> [f32; 3] {
    let wave = |turns: f32| (turns * std::f32::consts::TAU).sin();
    let [a, b, c] = [wave(z - phase + 0.1), wave(x - phase + 0.4), wave(y - phase + 0.7)];
    [wave(y + phase + 0.2 * a + 0.1 * c), wave(z + phase + 0.2 * b + 0.1 * a), wave(x + phase + 0.2 * c + 0.1 * b)]
}

#[test]
fn displacement_moves_vertices_by_its_noise_and_stays_in_bounds() {
    for (outward, time) in [(false, 1.0), (false, 2.5), (true, 1.0)] {
        // With no waves in space the whole quad moves as one, by the noise at the particle's random offset.
        let displacement = json!({ "strength": 0.8, "frequency": 0, "rate": 0.2, "outward": outward });
        let shot = Shot::single(json!({ "size": 1 }), json!({ "type": "mesh", "displacement": displacement }));
        let shot = shot.seen_from(if outward { 60.0 } else { 0.0 }, 0.0).at(time);
        let [low, high] = shot.data().particles()[0].random.to_le_bytes().map(|byte| f32::from(byte) / 256.0);
        let [x, y, z] = noise([low, high, 0.0], 0.2 * time as f32).map(|part| 0.8 * part);
        let expected = if outward { [-(x + y + z) / 3.0 * 0.866, 0.0] } else { [x / 3_f32.sqrt(), y / 3_f32.sqrt()] };
        let [left, top, width, height] = shot.draw().extent().map(|pixels| pixels as f32 / 16.0);
        assert_within([left + width / 2.0 - 2.0, 2.0 - top - height / 2.0], expected, 1.0 / 16.0);

        let mut instance = shot.instance();
        instance.seek(time);
        assert!(instance.bounds().unwrap().max[2] >= 0.8 && instance.reach() >= 1.5);
    }
}

/// A decal whose red is its U and whose green is its V.
fn decal_on(scene: impl IntoIterator<Item = Json>, decal: Json) -> Shot {
    let layer = |channel, color| json!({ "channel": channel, "combine": "emit", "color": color });
    let layers = [layer("red", "#ff0000"), layer("green", "#00ff00")];
    let material = json!({ "decal": decal, "base_color": "#000000", "layers": layers });
    let mut shot = Shot::of(scene.into_iter().chain([leaning(0.0, material)]));
    shot.material().layers.iter_mut().for_each(|layer| layer.lookup.texture = coordinates());
    shot
}

#[test]
fn a_decal_lies_on_the_scene_within_its_reach() {
    // The last reach holds the camera.
    for (z, reach, alpha) in [(-0.5, 1.0, 1.0), (0.4, 1.0, 1.0), (-0.75, 1.0, 0.5), (-1.1, 1.0, 0.0), (-0.5, 3.0, 1.0)]
    {
        let picture = decal_on([wall("#000000", z)], json!({ "reach": reach })).perspective().draw();
        let on_wall = |pixel: f32| 0.5 + (pixel - 32.0) / 32.0 * (2.0 - z) / 2.0;
        assert_within(picture.at(38, 24), [alpha * on_wall(38.5), alpha * on_wall(24.5), 0.0], 0.01);
        assert_near(picture.at(55, 32), BLACK);
    }
    let aside = decal_on([wall("#000000", -0.4)], json!({ "reach": 1 })).seen_from(0.0, 0.0);
    assert_within(aside.draw().at(38, 24), [22.5 / 32.0, 8.5 / 32.0, 0.0], 0.01);
}

#[test]
fn a_decal_leaves_steep_surfaces_and_lies_flat_with_no_scene() {
    for (max_angle, alpha) in [(60, 1.0), (30, 0.0)] {
        let mut shot = decal_on(
            [leaning(40.0, json!({ "blend": "opaque", "order": -1 }))],
            json!({ "reach": 2, "max_angle": max_angle }),
        );
        shot.effect.emitters[0].as_emitter_mut().unwrap().color = Value::constant(motefx_effect::Color([0, 0, 0, 255]));
        assert_within(shot.draw().at(38, 24), [alpha * 22.5 / 32.0, alpha * 8.5 / 32.0, 0.0], 0.01);
    }
    let alone = decal_on([], json!({ "reach": 1 })).seen_from(60.0, 0.0).draw();
    assert_eq!(alone.extent(), [24, 16, 16, 32]);
    assert_within(alone.at(36, 24), [0.5 + 4.5 / 16.0, 8.5 / 32.0, 0.0], 0.01);
}
