//! Effects among Bevy's own things, against colours that are worked out by hand.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, ScalingMode, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_motefx::{EffectPlayer, Effects};
use image::RgbaImage;

use crate::folder_with;
use crate::stage::Stage;

/// A square of 1 m that faces the camera, in the colour of its parameter.
const SQUARE: &[u8] = br##"{ "version": 1, "looping": false,
  "parameters": [{ "name": "tint", "type": "color", "default": "#ffffff" }],
  "emitters": [{ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }] }, "shape": { "type": "point" },
    "space": "local", "lifetime": 9, "speed": 0, "size": 1, "color": { "value": "#ffffff", "parameter": "tint" },
    "renderer": { "type": "billboard", "texture": null, "blend": "alpha" } }] }"##;

fn stage(name: &str) -> Stage {
    Stage::new(&folder_with(name, &[("square.motefx", SQUARE)]), 64)
}

/// At the origin it sees 8 m each way, so a metre there is 8 pixels.
fn camera(stage: &mut Stage) -> EntityWorldMut<'_> {
    stage.camera(Transform::from_xyz(0.0, 0.0, 4.0), 90.0, Color::BLACK)
}

fn square(stage: &mut Stage, color: Color, z: f32) -> EntityWorldMut<'_> {
    let player = EffectPlayer::new(stage.load("square.motefx")).with_parameter("tint", color).paused_at(1.0);
    stage.app.world_mut().spawn((player, Transform::from_xyz(0.0, 0.0, z)))
}

#[track_caller]
fn assert_light(picture: &RgbaImage, [x, y]: [u32; 2], light: [f32; 3]) {
    let (found, expected) = (picture[(x, y)].0, Srgba::from(LinearRgba::from_f32_array_no_alpha(light)).to_u8_array());
    assert!((0..3).all(|part| found[part].abs_diff(expected[part]) <= 2), "{found:?} is not {expected:?}");
}

#[test]
fn copies_of_one_effect_sort_around_a_translucent_mesh() {
    let mut stage = stage("sorting");
    camera(&mut stage);
    square(&mut stage, Color::srgba(0.0, 0.0, 1.0, 0.5), 1.0);
    square(&mut stage, Color::srgba(1.0, 0.0, 0.0, 0.5), -1.0);
    let world = stage.app.world_mut();
    let glass = StandardMaterial { unlit: true, ..Color::srgba(0.0, 1.0, 0.0, 0.5).into() };
    let glass =
        (Mesh3d(world.add_asset(Rectangle::default())), MeshMaterial3d::<StandardMaterial>(world.add_asset(glass)));
    // Each halves those behind it. Bevy sorts a mesh by where it came into view, so each place gets a new one.
    for (z, light) in [(0.0, [0.125, 0.25, 0.5]), (2.0, [0.125, 0.5, 0.25]), (-2.0, [0.25, 0.125, 0.5])] {
        let pane = stage.app.world_mut().spawn((glass.clone(), Transform::from_xyz(0.0, 0.0, z))).id();
        assert_light(&stage.picture(), [32, 32], light);
        stage.app.world_mut().despawn(pane);
    }
}

#[test]
fn it_follows_its_parent_and_hides_with_it() {
    let mut stage = stage("following");
    camera(&mut stage);
    let parent = stage.app.world_mut().spawn((Transform::from_xyz(2.0, 0.0, 0.0), Visibility::Visible)).id();
    let child =
        square(&mut stage, Color::WHITE, 0.0).insert((ChildOf(parent), Transform::from_xyz(0.0, 1.0, 0.0))).id();
    let mut lit_after = |change: &dyn Fn(&mut EntityWorldMut)| {
        change(&mut stage.app.world_mut().entity_mut(parent));
        let picture = stage.picture();
        let lit = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 128).map(|(x, y, _)| (x, y));
        let lit: Vec<_> = lit.collect();
        assert_eq!(stage.app.world().resource::<Effects>().instance(child).is_some(), !lit.is_empty());
        lit.first().copied().zip(lit.last().copied())
    };
    assert_eq!(lit_after(&|_| {}), Some(((44, 20), (51, 27))));
    assert_eq!(lit_after(&|parent| _ = parent.insert(Transform::from_scale(Vec3::ZERO))), None);
    let mirrored = Transform::from_scale(Vec3::new(2.0, -2.0, 2.0));
    assert_eq!(lit_after(&|parent| _ = parent.insert(mirrored)), Some(((24, 40), (39, 55))));
    assert_eq!(lit_after(&|parent| _ = parent.insert(Visibility::Hidden)), None);
}

#[test]
fn each_camera_draws_its_own_layers_in_its_own_viewport() {
    let mut stage = stage("cameras");
    let half = |order: u32, clear_color| Camera {
        order: order as isize,
        viewport: Some(Viewport { physical_position: uvec2(32 * order, 0), physical_size: uvec2(32, 64), ..default() }),
        clear_color,
        ..default()
    };
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 4.0 };
    let parallel = Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() });
    camera(&mut stage).insert(half(0, Color::BLACK.into()));
    camera(&mut stage).insert((half(1, ClearColorConfig::None), RenderLayers::layer(40), parallel));
    square(&mut stage, Color::srgba(1.0, 0.0, 0.0, 0.5), 0.0);
    square(&mut stage, Color::srgba(0.0, 1.0, 0.0, 0.5), 0.0).insert(RenderLayers::layer(40));
    let picture = stage.picture();
    assert_light(&picture, [19, 32], [0.5, 0.0, 0.0]);
    assert_light(&picture, [20, 32], [0.0; 3]);
    assert_light(&picture, [55, 32], [0.0, 0.5, 0.0]);
    assert_light(&picture, [56, 32], [0.0; 3]);
}

#[test]
fn it_takes_the_fog_and_the_tone_mapping_of_the_camera() {
    let mut stage = stage("tones");
    let camera = camera(&mut stage).id();
    square(&mut stage, Color::srgb(1.0, 0.0, 0.0), 0.0);
    // At 4 m, each of these leaves a quarter.
    let falloffs = [
        FogFalloff::Linear { start: 1.0, end: 5.0 },
        FogFalloff::Exponential { density: 4_f32.ln() / 4.0 },
        FogFalloff::ExponentialSquared { density: 4_f32.ln().sqrt() / 4.0 },
    ];
    for falloff in falloffs {
        let fog = DistanceFog { color: Color::srgb(0.0, 0.0, 1.0), falloff, ..default() };
        stage.app.world_mut().entity_mut(camera).insert(fog);
        assert_light(&stage.picture(), [32, 32], [0.25, 0.0, 0.75]);
    }
    let reinhard = [0.25 / 1.25, 0.0, 0.75 / 1.75];
    stage.app.world_mut().entity_mut(camera).insert(Tonemapping::Reinhard);
    assert_light(&stage.picture(), [32, 32], reinhard);
    stage.app.world_mut().entity_mut(camera).insert(Hdr);
    assert_light(&stage.picture(), [32, 32], reinhard);
}

#[test]
fn an_effects_light_lights_the_scene_as_it_does_the_editors_floor() {
    let lamp = br##"{ "version": 1, "emitters": [{ "emission": { "rate": 0 }, "renderer": { "type": "point" },
      "modules": [{ "type": "light", "follow": "emitter", "color": "#ff0000", "intensity": 2, "range": 40 }] }] }"##;
    let mut stage = Stage::new(&folder_with("lamp", &[("lamp.motefx", lamp)]), 64);
    camera(&mut stage);
    let player = EffectPlayer::new(stage.load("lamp.motefx"));
    let world = stage.app.world_mut();
    world.insert_resource(GlobalAmbientLight::NONE);
    world.query::<&mut DirectionalLight>().iter_mut(world).for_each(|mut sun| sun.illuminance = 0.0);
    let matt = world.add_asset(StandardMaterial { perceptual_roughness: 0.5, reflectance: 0.0, ..default() });
    let wall = Mesh3d(world.add_asset(Rectangle::new(9.0, 9.0)));
    world.spawn((wall, MeshMaterial3d::<StandardMaterial>(matt)));
    let lamp = world.spawn((player, Transform::from_xyz(0.0, 0.0, 2.0))).id();
    // Light falls with the square of the distance.
    assert_light(&stage.picture(), [32, 32], [0.5, 0.0, 0.0]);
    stage.app.world_mut().despawn(lamp);
    assert_light(&stage.picture(), [32, 32], [0.0; 3]);
}

#[test]
fn subtracting_stops_at_black_on_a_float_target() {
    let ink = String::from_utf8_lossy(SQUARE).replace(r#""blend": "alpha""#, r#""blend": "subtract""#);
    let mut stage = Stage::new(&folder_with("ink", &[("square.motefx", SQUARE), ("ink.motefx", ink.as_bytes())]), 64);
    camera(&mut stage).insert(Hdr);
    let player = EffectPlayer::new(stage.load("ink.motefx")).paused_at(1.0);
    stage.app.world_mut().spawn((player, Transform::from_xyz(0.0, 0.0, -1.0)));
    square(&mut stage, Color::srgba(1.0, 0.0, 0.0, 0.5), 0.0);
    assert_light(&stage.picture(), [32, 32], [0.5, 0.0, 0.0]);
}

/// The square with more in its renderer, in place of its blend.
fn square_with(renderer: &str) -> String {
    String::from_utf8_lossy(SQUARE).replace(r#""blend": "alpha""#, renderer)
}

fn place(stage: &mut Stage, file: &str, color: Color, z: f32) {
    let player = EffectPlayer::new(stage.load(file)).with_parameter("tint", color).paused_at(1.0);
    stage.app.world_mut().spawn((player, Transform::from_xyz(0.0, 0.0, z)));
}

#[test]
fn soft_particles_fade_against_solid_ones() {
    let [solid, soft] = [r#""blend": "opaque""#, r#""blend": "alpha", "soft_distance": 2"#].map(square_with);
    let files = [("solid.motefx", solid.as_bytes()), ("soft.motefx", soft.as_bytes())];
    let mut stage = Stage::new(&folder_with("solids", &files), 64);
    camera(&mut stage);
    place(&mut stage, "solid.motefx", Color::srgb(1.0, 0.0, 0.0), 0.0);
    place(&mut stage, "soft.motefx", Color::srgb(0.0, 1.0, 0.0), 0.5);
    assert_light(&stage.picture(), [32, 32], [0.75, 0.25, 0.0]);
}

#[test]
fn a_distortion_bends_what_is_translucent_behind_it_and_nothing_is_drawn_twice() {
    // With no texture, it shifts the scene by its whole strength along both axes.
    let lens = square_with(r#""blend": "alpha", "distortion": 0.25"#).replace(r#""size": 1"#, r#""size": 4"#);
    let mut stage =
        Stage::new(&folder_with("lens", &[("square.motefx", SQUARE), ("lens.motefx", lens.as_bytes())]), 64);
    camera(&mut stage).insert((Hdr, Msaa::Sample4));
    square(&mut stage, Color::srgba(1.0, 0.0, 0.0, 0.5), -0.01);
    let world = stage.app.world_mut();
    let glass = world.add_asset(StandardMaterial { unlit: true, ..Color::srgba(0.0, 1.0, 0.0, 0.5).into() });
    let pane = Mesh3d(world.add_asset(Rectangle::new(20.0, 20.0)));
    world.spawn((pane, MeshMaterial3d::<StandardMaterial>(glass), Transform::from_xyz(0.0, 0.0, -1.0)));
    let corner = |picture: &RgbaImage| picture.enumerate_pixels().find(|it| it.2[0] > 128).map(|(x, y, _)| [x, y]);
    assert_eq!(corner(&stage.picture()), Some([28, 28]));

    place(&mut stage, "lens.motefx", Color::WHITE, 0.0);
    let picture = stage.picture();
    // A quarter of a metre is two pixels.
    assert_eq!(corner(&picture).map(|corner| corner.map(|at| at.abs_diff(28))), Some([2, 2]));
    assert_light(&picture, [32, 32], [0.5, 0.25, 0.0]);
    assert_light(&picture, [2, 2], [0.0, 0.5, 0.0]);
}
