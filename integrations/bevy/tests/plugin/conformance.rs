//! The conformance set that every integration runs.

use std::path::{Path, PathBuf};
use std::process::Command;

use bevy::camera::Hdr;
use bevy::prelude::*;
use bevy_motefx::{EffectPlayer, Effects};
use image::RgbaImage;
use serde_json::Value;

use crate::folder_with;
use crate::stage::{Stage, mean_error};

struct Set {
    folder: PathBuf,
    scene: Value,
    stage: Stage,
    camera: Entity,
    wall: Entity,
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap_or_default() as f32
}

fn point(value: &Value) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| number(&value[axis])))
}

fn color(value: &Value) -> Color {
    Srgba::hex(value.as_str().expect("text")).expect("a colour").into()
}

impl Set {
    fn new() -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("conformance");
        let cases = std::fs::read(folder.join("cases.json")).expect("the cases");
        let scene: Value = serde_json::from_slice(&cases).expect("JSON");
        let mut stage = Stage::new(&folder, number(&scene["size"][0]) as u32);
        let (camera, wall) = (&scene["camera"], &scene["wall"]);
        let place = Transform::from_translation(point(&camera["position"]))
            .looking_at(point(&camera["target"]), point(&camera["up"]));
        let camera = stage.camera(place, number(&camera["field_of_view"]), color(&scene["background"])).id();

        let (world, min, max) = (stage.app.world_mut(), point(&wall["min"]), point(&wall["max"]));
        let mesh = Mesh3d(world.add_asset(Rectangle::from_corners(min.xy(), max.xy())));
        let unlit = StandardMaterial { base_color: color(&wall["color"]), unlit: true, ..default() };
        let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(unlit));
        let wall = world.spawn((mesh, material, Transform::from_translation(min.midpoint(max)))).id();
        Self { folder, scene, stage, camera, wall }
    }

    fn cases(&self) -> Vec<(String, Value)> {
        let cases = self.scene["cases"].as_array().expect("a list").iter();
        cases.map(|case| (case["name"].as_str().expect("a name").to_owned(), case.clone())).collect()
    }

    fn run(&mut self, name: &str, case: &Value) -> (RgbaImage, u64) {
        let player = EffectPlayer::new(self.stage.load(&format!("effects/{name}.json")));
        let player =
            player.with_seed(number(&self.scene["seed"]) as u32).paused_at(case["time"].as_f64().expect("a time"));
        let world = self.stage.app.world_mut();
        world.entity_mut(self.wall).insert(if case["wall"] == true { Visibility::Visible } else { Visibility::Hidden });
        let entity = world.spawn(player).id();
        let (picture, world) = (self.stage.picture(), self.stage.app.world_mut());
        let hash = world.resource::<Effects>().instance(entity).expect("it is shown").hash();
        world.despawn(entity);
        (picture, hash)
    }
}

#[test]
fn every_case_has_the_expected_picture_and_hash() {
    let (mut set, results) = (Set::new(), folder_with("conformance", &[]));
    for (name, case) in set.cases() {
        let (picture, hash) = set.run(&name, &case);
        picture.save(results.join(format!("{name}.png"))).unwrap();
        std::fs::write(results.join(format!("{name}.hash")), format!("{hash:016x}\n")).unwrap();
    }
    assert!(
        Command::new("python3").arg(set.folder.join("conform")).arg("check").arg(results).status().unwrap().success()
    );
}

#[test]
fn the_scene_is_read_with_hdr_and_multisampling() {
    let mut set = Set::new();
    let cases: Vec<_> = set.cases().into_iter().filter(|(_, case)| case["wall"] == true).collect();
    assert!(cases.len() >= 2);
    for (hdr, msaa) in [(false, Msaa::Sample4), (true, Msaa::Sample4), (true, Msaa::Off)] {
        set.stage.app.world_mut().entity_mut(set.camera).insert(msaa);
        if hdr {
            set.stage.app.world_mut().entity_mut(set.camera).insert(Hdr);
        }
        // The expected pictures have hard edges, and only these two cases show none.
        for (name, case) in
            cases.iter().filter(|(name, _)| msaa == Msaa::Off || ["soft", "distortion"].contains(&&**name))
        {
            let expected = image::open(set.folder.join(format!("expected/{name}.png"))).unwrap().into_rgba8();
            let error = mean_error(&set.run(name, case).0, &expected);
            assert!(error < 0.5, "{name} is out by {error} with HDR {hdr} and {msaa:?}");
        }
    }
}
