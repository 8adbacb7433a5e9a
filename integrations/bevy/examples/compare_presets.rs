//! Measures how far Bevy's picture of each preset is from that of `motefx render`, as a mean in 255ths.
//!
//! ```sh
//! cargo run --example compare_presets -- PATH/TO/motefx
//! ```
//!
//! Both draw from the preset's camera, with no floor, bloom or tone mapping. The pictures are left in `target/presets`.

#[path = "../tests/plugin/stage.rs"]
mod stage;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use bevy::camera::{Hdr, ScalingMode};
use bevy::prelude::*;
use bevy_motefx::motefx_sim::motefx_effect::model;
use bevy_motefx::{Effect, EffectPlayer};
use serde_json::Value;
use stage::{Stage, mean_error};

const SIDE: u32 = 256;

fn main() -> Result {
    let program = std::env::args().nth(1).ok_or("give the path of the motefx program")?;
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = here.join("target/presets");
    fs::create_dir_all(&folder)?;
    let motefx = |arguments: String| -> Result {
        let mut command = Command::new(fs::canonicalize(&program)?);
        let status = command.args(arguments.split(' ')).current_dir(&folder).stdout(Stdio::null()).status()?;
        if status.success() { Ok(()) } else { Err(format!("motefx {arguments} failed").into()) }
    };
    let files = fs::read_dir(here.join("../../presets"))?.flatten().flat_map(|file| file.file_name().into_string());
    let mut names: Vec<_> = files.filter_map(|file| Some(file.strip_suffix(".json")?.to_owned())).collect();
    names.sort();

    let mut stage = Stage::new(&folder, SIDE);
    let camera = stage.camera(Transform::IDENTITY, 45.0, Color::srgb_u8(0x10, 0x11, 0x15)).insert(Hdr).id();
    for name in names {
        motefx(format!("export preset:{name} -o {name}.json --force"))?;
        let path = folder.join(format!("{name}.json"));
        let mut file: Value = serde_json::from_slice(&fs::read(&path)?)?;
        file["display"] = serde_json::json!({ "smooth_edges": false });
        fs::write(&path, file.to_string())?;

        let handle = stage.load(&format!("{name}.json"));
        let world = stage.app.world_mut();
        let program = world.resource::<Assets<Effect>>().get(&handle).ok_or("it has not loaded")?.program().clone();
        let time = if program.looping() { 1.5 } else { 0.25 * program.duration() };
        world.entity_mut(camera).insert(viewpoint(program.effect().camera.as_ref().ok_or("it has no camera")?));
        let entity = world.spawn(EffectPlayer::new(handle).with_seed(program.effect().seed).paused_at(time)).id();
        let picture = stage.picture();
        stage.app.world_mut().despawn(entity);
        picture.save(folder.join(format!("{name}.bevy.png")))?;

        motefx(format!("render {name}.json --time {time} --size {SIDE}x{SIDE} -o {name}.png"))?;
        let expected = image::open(folder.join(format!("{name}.png")))?.into_rgba8();
        println!("{name:20} {:.2}", mean_error(&picture, &expected));
    }
    Ok(())
}

fn viewpoint(camera: &model::Camera) -> (Transform, Projection) {
    let rotation = Quat::from_euler(EulerRot::YXZ, camera.yaw.to_radians(), -camera.pitch.to_radians(), 0.0);
    let translation = Vec3::from(camera.target) + rotation * Vec3::Z * camera.distance;
    let fov = camera.field_of_view.to_radians();
    let projection = if camera.projection == model::Projection::Perspective {
        PerspectiveProjection { fov, near: 0.01, ..default() }.into()
    } else {
        let scaling_mode = ScalingMode::FixedVertical { viewport_height: 2.0 * camera.distance * (fov / 2.0).tan() };
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }.into()
    };
    (Transform { translation, rotation, ..default() }, projection)
}
