//! Normal maps, six-way smoke and the effect's own lights.

use glam::Vec3;
use motefx_effect::Asset;
use serde_json::{Value as Json, json};

use crate::support::*;

/// The default light, in the world.
fn toward_light() -> Vec3 {
    Vec3::new(0.4, 0.8, 0.45).normalize()
}

fn lit(emitter: Json, material: Json) -> Shot {
    Shot::single(emitter, merged(json!({ "lighting": 1 }), material)).texture(plain([255; 4]))
}

fn bumped(emitter: Json, material: Json, texel: [u8; 4]) -> Shot {
    let mut shot = lit(emitter, merged(json!({ "light_wrap": 0, "normal_map": {} }), material));
    shot.material().normal_map.as_mut().unwrap().texture = plain(texel);
    shot
}

#[test]
fn light_wraps_as_far_as_it_is_told() {
    for wrap in [0.0, 1.0] {
        let shot = lit(json!({}), json!({ "facing": "plane", "axis": [0, 0, 1], "light_wrap": wrap }));
        assert_near(shot.draw().middle(), [0.2 + 0.85 * (toward_light().z + wrap) / (1.0 + wrap); 3]);
    }
}

#[test]
fn a_normal_map_leans_the_surface_and_turns_with_it() {
    let lean = 76.0 / 127.0_f32;
    let expected = |normal: Vec3| [0.2 + 0.85 * normal.normalize().dot(toward_light()).max(0.0); 3];
    let height = (1.0 - lean * lean).sqrt();
    for kind in ["billboard", "mesh", "point_sprite"] {
        let kind = json!({ "type": kind });
        let middle = |rotation, texel| bumped(json!({ "rotation": rotation }), kind.clone(), texel).draw().at(36, 28);
        assert_near(middle(0, [204, 128, 255, 255]), expected(Vec3::new(lean, 0.0, height)));
        assert_near(middle(0, [128, 52, 255, 255]), expected(Vec3::new(0.0, -lean, height)));
        assert_near(middle(90, [204, 128, 255, 255]), expected(Vec3::new(0.0, lean, height)));
    }
    let gentle = bumped(json!({}), json!({ "normal_map": { "strength": 0.5 } }), [204, 128, 255, 255]);
    assert_near(gentle.draw().middle(), expected(Vec3::new(0.5 * lean, 0.0, height)));
}

fn smoke(emitter: Json, [positive, negative]: [Asset; 2]) -> Shot {
    let mut shot = lit(emitter, json!({ "six_way": {} }));
    let maps = shot.material().six_way.as_mut().unwrap();
    (maps.positive, maps.negative) = (positive, negative);
    shot
}

#[test]
fn six_way_smoke_mixes_the_three_sides_that_face_the_light() {
    let maps = || [plain([204, 153, 255, 255]), plain([51, 0, 102, 255])];
    let ([right, top, back, left, _, front], ambient) = ([0.8, 0.6, 1.0, 0.2, 0.0, 0.4], 0.2 * 0.5);
    let expected = |sides: [f32; 3]| [ambient + 0.85 * (toward_light() * toward_light()).dot(sides.into()); 3];
    assert_near(smoke(json!({}), maps()).draw().at(40, 20), expected([right, top, front]));
    assert_near(smoke(json!({}), maps()).seen_from(180.0, 0.0).draw().at(40, 20), expected([left, top, back]));
    // Turned a quarter, its right is up and its bottom is to the right.
    assert_near(smoke(json!({ "rotation": 90 }), maps()).draw().at(40, 20), expected([0.0, right, front]));
}

/// An emitter that draws nothing, and carries a red light.
fn lamp(position: [f32; 3], intensity: f32) -> Json {
    let light = json!({ "type": "light", "count": 1, "color": "#ff0000", "intensity": intensity, "range": 3 });
    one(json!({ "transform": { "position": position }, "modules": [light] }), json!({ "type": "none" }))
}

/// What a surface that faces along `normal` receives from a lamp of intensity 1 at this offset from it.
fn from_lamp(offset: Vec3, normal: Vec3) -> f32 {
    let window = 1.0 - (offset.length() / 3.0).powi(4);
    window * window / offset.length_squared() * offset.normalize().dot(normal)
}

#[test]
fn the_effects_brightest_lights_shine_on_its_lit_particles() {
    let wall = one(json!({}), json!({ "facing": "plane", "axis": [0, 0, 1], "lighting": 1, "light_wrap": 0 }));
    // Nine lamps at one place, of which the first is the dimmest and is left out.
    let lamps = (1..=9).map(|number| lamp([0.5, 0.0, 1.5], if number == 1 { 0.05 } else { 0.1 }));
    let shot = Shot::of(lamps.chain([wall])).at(0.5);
    let daylight = 0.2 + 0.85 * toward_light().z;
    let red = daylight + 0.8 * from_lamp(Vec3::new(0.5 + 7.5 / 16.0, -7.5 / 16.0, 1.5), Vec3::Z);
    assert_within(shot.draw().at(24, 24), [red, daylight, daylight], 0.002);

    let simulator = motefx_render::GpuSimulator::new(&GPU.device, &GPU.queue);
    let mut instance = simulator.instance(shot.instance().program()).unwrap();
    instance.seek(0.5);
    let (mut data, mut canvas) =
        (motefx_render::AnyDrawData::new(), motefx_render::Canvas::new(&GPU.device, shot.size).unwrap());
    data.fill([&mut instance], &motefx_render::Viewpoint::orbit(&shot.scene.camera, shot.size).sort_view());
    let mut stage = stage();
    stage.render_any(&mut canvas, &data, &shot.scene).unwrap();
    assert_within(
        stage.read_linear(&canvas).unwrap()[(24 * SIDE + 24) as usize],
        [red, daylight, daylight, 1.0],
        0.002,
    );
}

#[test]
fn lights_shine_on_the_floor() {
    let floor = |intensity| {
        let shot = Shot::of([lamp([0.0, 1.0, 0.0], intensity)]).at(0.5).seen_from(0.0, 90.0);
        shot.with(|scene| scene.display.floor = true).draw().at(40, 32)
    };
    let ([red, green, blue], added) =
        (floor(0.0), 0.25 * 2.0 * from_lamp(Vec3::new(8.5 / 16.0, 1.0, 0.5 / 16.0), Vec3::Y));
    assert_near(floor(2.0), [red + added, green, blue]);
}
