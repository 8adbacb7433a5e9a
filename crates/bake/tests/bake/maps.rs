//! Normals and motion vectors.

use motefx_bake::{Format, Settings};
use serde_json::json;

use crate::support::{atlas_meta, baked, saved, square, write};

fn direction(byte: u8) -> f32 {
    (f32::from(byte) - 128.0) / 127.0
}

#[test]
fn normals_are_those_of_the_surface_as_the_camera_sees_it() {
    // The second has extra rows, and so another shader.
    for material in [json!({}), json!({ "cutoff": 0.1, "blend": "additive", "fresnel": { "inner": "#ffffff" } })] {
        let renderer =
            crate::support::with(json!({ "texture": null, "facing": "plane", "axis": [3, -4, 12] }), material);
        let normals =
            baked(&square(json!({ "renderer": renderer })), Settings { normals: true, frames: 1, ..saved() }).normals;
        let [x, y, z, _] = normals[0][(16, 16)].0.map(direction);
        assert!(
            [x - 3.0 / 13.0, y + 4.0 / 13.0, z - 12.0 / 13.0].iter().all(|error| error.abs() < 0.015),
            "{x} {y} {z}"
        );
        assert_eq!(normals[0][(0, 0)].0, [128, 128, 255, 255]);
    }
}

#[test]
fn motion_vectors_say_how_far_a_puff_moves_by_the_next_frame() {
    let launch = json!({ "aim": "given", "direction": [3, -4, 0] });
    let puff = square(json!({ "speed": 5, "launch": launch, "renderer": {} }));
    let baked =
        baked(&puff, Settings { motion_vectors: true, frames: 1, start: Some(0.0), end: Some(0.04), ..saved() });
    let strength = atlas_meta(&baked)["motionStrength"].as_f64().expect("a strength") as f32;
    // It moves 0.12 m right and 0.16 m down, in a frame that is 2 m wide.
    for place in [(16, 16), (13, 15), (18, 19)] {
        let [right, up, ..] = baked.motion_vectors[0][place].0.map(|byte| direction(byte) * strength);
        assert!((right - 0.06).abs() < 0.005 && (up + 0.08).abs() < 0.005, "{right} {up} at {place:?}");
    }
    assert_eq!(baked.motion_vectors[0][(0, 0)].0, [128, 128, 0, 255]);
}

#[test]
fn maps_are_replaced_and_removed_only_if_a_bake_wrote_them() {
    let folder = tempfile::tempdir().unwrap();
    let (out, normal) = (folder.path().join("a.png"), folder.path().join("a.normal.png"));
    let bake = |format, normals| baked(&square(json!({})), Settings { format, normals, frames: 2, ..saved() });
    let with_normals = bake(Format::Sheet, true);
    (0..2).for_each(|_| write(&with_normals, &out).unwrap());
    assert_eq!(image::image_dimensions(&normal).unwrap(), (64, 32));
    write(&bake(Format::Sheet, false), &out).unwrap();
    assert!(!normal.exists());
    std::fs::write(&normal, "painted").unwrap();
    assert_eq!(write(&with_normals, &out), Err(motefx_bake::Error::ForeignFile(normal)));
    write(&bake(Format::Sequence, true), &out).unwrap();
    assert!(folder.path().join("a.normal_001.png").exists());
}
