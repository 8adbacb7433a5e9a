//! Every command on an effect that has groups and parts.

use motefx_sim::{Instance, Pack};

use super::*;

fn sandbox() -> Sandbox {
    let used = |name: &str, x: i32| json!({ "type": "effect", "name": name, "file": "parts/jet.json", "set": { "power": 2 }, "transform": { "position": [x, 0, 0] } });
    let group = json!({ "type": "group", "name": "Far", "timing": { "delay": 0.25 }, "lod": { "min_quality": 0.5, "max_distance": 9 }, "emitters": [used("Right", 1)] });
    let hidden = json!({ "type": "effect", "file": "gone.json", "enabled": false });
    let sandbox = Sandbox::with(&json!({ "version": 1, "duration": 1, "emitters": [used("Left", -1), group, hidden] }));
    let mut part = jet();
    part["cues"] = json!([{ "time": 0.125, "name": "hiss" }]);
    part["emitters"][0]["renderer"] = json!({ "texture": "dot.png" });
    std::fs::create_dir(sandbox.path("parts")).expect("it works");
    sandbox.write("parts/jet.json", part.to_string());
    image::RgbaImage::from_pixel(2, 2, image::Rgba([255; 4])).save(sandbox.path("parts/dot.png")).expect("it works");
    sandbox
}

#[test]
fn sim_lists_flattened_emitters_and_cues_at_a_level_of_detail() {
    let sandbox = sandbox();
    let report = sandbox.run("sim effect.json --time 0.505 --particles").json();
    let of = |report: &Json, key: &str| {
        report["emitters"].as_array().unwrap().iter().map(|one| one[key].clone()).collect::<Json>()
    };
    assert_eq!((of(&report, "live"), of(&report, "within")), (json!([50, 25]), json!([["Left"], ["Far", "Right"]])));
    assert_eq!(report["cues"], json!([{ "time": 0.125, "name": "hiss" }, { "time": 0.375, "name": "hiss" }]));
    let last = &report["particles"][74];
    assert_eq!((&last["position"][0], &last["velocity"][1]), (&json!(1.0), &json!(4.0)));
    assert_eq!(sandbox.run("sim effect.json --time 0.505 --seek").json()["cues"], json!([]));
    for option in ["--quality 0", "--distance 10"] {
        assert_eq!(of(&sandbox.run(&format!("sim effect.json --time 0.505 {option}")).json(), "live"), json!([50, 0]));
    }
    sandbox.run("sim effect.json --time 1 --quality 2").fails(2, "from 0 to 1");
}

#[test]
fn exports_and_packs_hold_their_parts_once() {
    let sandbox = sandbox();
    let hash = |file: &str| sandbox.run(&format!("sim {file} --time 1.3")).json()["hash"].as_str().unwrap().to_owned();
    let expected = hash("effect.json");
    sandbox.run("export effect.json -o parts/jet.json --force").fails(1, "jet.json");
    sandbox.run("export effect.json -o whole.json").succeeds();
    sandbox.run("pack effect.json -o pack").succeeds();
    std::fs::remove_dir_all(sandbox.path("parts")).unwrap();
    sandbox.run("check effect.json").fails(1, "emitters[1].emitters[0].file: parts/jet.json: ");
    for file in ["whole.json", "pack/effect.json"] {
        assert_eq!(hash(file), expected);
        assert_eq!(String::from_utf8_lossy(&sandbox.read(file)).matches("\"hiss\"").count(), 1);
        let read = |path: &str| std::fs::read(sandbox.path(&format!("pack/{path}")));
        let program = Pack::new().load(&sandbox.read(file), read).unwrap();
        let mut instance = Instance::new(&program).unwrap();
        instance.seek(1.3);
        assert_eq!(format!("{:016x}", instance.hash()), expected);
        assert!(matches!(program.textures(), [motefx_effect::Asset::Image(_)]));
    }
}

#[test]
fn a_bake_frames_the_parts() {
    let sandbox = sandbox();
    sandbox.run("bake effect.json -o sheet.png --frames 1 --size 64x64 --loop").succeeds();
    let sheet = sandbox.image("sheet.png");
    for half in [0..32, 32..64] {
        assert!(sheet.enumerate_pixels().any(|(x, _, pixel)| half.contains(&x) && pixel[3] > 100));
    }
}

#[test]
fn a_parameter_that_a_shared_material_brings_can_be_set() {
    let user = json!({ "emission": { "rate": 10 }, "renderer": { "type": "billboard", "file": "glow.json" } });
    let sandbox = Sandbox::with(&json!({ "version": 1, "emitters": [user] }));
    let mut glow = jet();
    glow["emitters"][0]["renderer"] = json!({ "type": "billboard", "intensity": { "parameter": "power" } });
    sandbox.write("glow.json", glow.to_string());
    sandbox.run("sim effect.json --time 0.5 --set power=0.5").succeeds();
    sandbox.run("sim effect.json --time 0.5 --set tint=1").fails(2, "no parameter");
}
