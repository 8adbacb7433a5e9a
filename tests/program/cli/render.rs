//! `render` and `info`.

use image::imageops::crop_imm;
use serde_json::json;

use super::jet;
use crate::bake::{seen_box, square};
use crate::support::Sandbox;

#[test]
fn info_names_the_adapter_and_the_backend() {
    let text = Sandbox::with(&jet()).run("info").succeeds().stdout;
    let names_backend = ["Vulkan", "DX12", "Metal"].iter().any(|name| text.contains(&format!("backend: {name}")));
    assert!(text.contains("adapter: ") && names_backend, "{text}");
}

#[test]
fn a_frame_is_drawn_from_the_saved_camera_on_the_chosen_background() {
    let mut effect = square(json!({ "color": "#ff8000" }));
    effect["display"] = json!({ "background": "#000080" });
    let sandbox = Sandbox::with(&effect);
    for (option, corner) in
        [("", [0, 0, 128, 255]), ("--background #204060", [32, 64, 96, 255]), ("--background transparent", [0; 4])]
    {
        sandbox.run(&format!("render effect.json --time 0.5 -o out.png --size 64x32 {option}")).succeeds();
        let image = sandbox.image("out.png");
        assert_eq!((image.dimensions(), image[(0, 0)].0, image[(32, 16)].0), ((64, 32), corner, [255, 128, 0, 255]));
    }
    assert_eq!(seen_box(&sandbox.image("out.png")), Some([24, 8, 40, 24]));
}

#[test]
fn framing_by_life_holds_all_of_it_and_a_contact_sheet_matches_single_frames() {
    let mut effect = jet();
    effect["emitters"][0]["transform"] = json!({ "position": [300, -40, 7] });
    let sandbox = Sandbox::with(&effect);
    let render = |when: &str| {
        sandbox
            .run(&format!("render effect.json {when} --camera life -o out.png --size 64x64 --background transparent"))
            .succeeds();
        sandbox.image("out.png")
    };
    let sheet = render("--times 0.25,3,0.5 --columns 2");
    let cell = |x, y| crop_imm(&sheet, x, y, 64, 64).to_image();
    assert!(sheet.dimensions() == (128, 128) && cell(0, 64) == render("--time 0.5"));
    let ([_, young_top, _, young_foot], [_, top, _, foot]) =
        (seen_box(&cell(0, 0)).unwrap(), seen_box(&cell(64, 0)).unwrap());
    assert!(top > 0 && foot < 64 && foot - top > 36, "the full jet spans rows {top} to {foot}");
    assert!(young_foot.abs_diff(foot) <= 1 && young_foot - young_top < (foot - top) / 2);
}

#[test]
fn no_hdr_shows_what_a_target_with_no_bloom_would() {
    let mut effect = square(json!({ "renderer": { "texture": null, "blend": "additive", "intensity": 20 } }));
    effect["display"] = json!({ "background": "#000000", "bloom": 1, "tone_mapping": "filmic" });
    let sandbox = Sandbox::with(&effect);
    let beside_and_inside = |option: &str| {
        sandbox.run(&format!("render effect.json --time 0.5 -o out.png --size 64x64 {option}")).succeeds();
        [12, 32].map(|x| sandbox.image("out.png")[(x, 32)][0])
    };
    assert!(beside_and_inside("")[0] > 20);
    assert_eq!(beside_and_inside("--no-hdr"), [0, 255]);
}
