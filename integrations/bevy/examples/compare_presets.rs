//! Draws the presets that `integrations/conformance/compare-presets` has prepared in a folder, into `bevy` there.
//! `scripts/test-bevy presets` runs both.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/plugin/stage.rs"]
mod stage;

use std::fs;

use bevy::camera::{Hdr, ScalingMode};
use bevy::prelude::*;
use bevy_motefx::EffectPlayer;
use serde_json::{Value, from_value};
use stage::Stage;

fn main() -> Result {
    let folder = fs::canonicalize(std::env::args().nth(1).ok_or("give the folder that has cases.json")?)?;
    let mut scene: Value = serde_json::from_slice(&fs::read(folder.join("cases.json"))?)?;
    fs::create_dir_all(folder.join("bevy"))?;
    let background = Color::from(Srgba::hex(from_value::<String>(scene["background"].take())?)?);
    let mut stage = Stage::new(&folder, from_value(scene["side"].take())?);
    let camera = stage.camera(Transform::IDENTITY, 45.0, background).insert(Hdr).id();

    let (side, height) = (from_value(scene["ground"]["side"].take())?, from_value(scene["ground"]["height"].take())?);
    let world = stage.app.world_mut();
    let mesh = Mesh3d(world.add_asset(Plane3d::default().mesh().size(side, side)));
    let unlit =
        MeshMaterial3d::<StandardMaterial>(world.add_asset(StandardMaterial { unlit: true, ..background.into() }));
    let ground = world.spawn((mesh, unlit, Transform::from_xyz(0.0, height, 0.0))).id();

    for mut case in from_value::<Vec<Value>>(scene["cases"].take())? {
        let name: String = from_value(case["name"].take())?;
        let player = EffectPlayer::new(stage.load(&format!("effects/{name}.motefx")));
        let player = player.with_seed(from_value(case["seed"].take())?).paused_at(from_value(case["time"].take())?);
        let world = stage.app.world_mut();
        world.entity_mut(camera).insert(viewpoint(case["camera"].take())?);
        world.entity_mut(ground).insert(if case["ground"] == true { Visibility::Visible } else { Visibility::Hidden });
        let entity = world.spawn(player).id();
        stage.picture().save(folder.join(format!("bevy/{name}.png")))?;
        stage.app.world_mut().despawn(entity);
    }
    Ok(())
}

fn viewpoint(mut camera: Value) -> Result<(Transform, Projection)> {
    let [x, y, z] = from_value(camera["rotation"].take())?;
    let place = Transform::from_translation(Vec3::from_array(from_value(camera["position"].take())?));
    let projection = match from_value(camera["parallel_height"].take())? {
        None => {
            let fov = from_value::<f32>(camera["field_of_view"].take())?.to_radians();
            PerspectiveProjection { fov, near: 0.01, ..default() }.into()
        }
        Some(viewport_height) => {
            let scaling_mode = ScalingMode::FixedVertical { viewport_height };
            OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }.into()
        }
    };
    Ok((place.with_rotation(Quat::from_euler(EulerRot::YXZ, y, x, z)), projection))
}
