//! glTF and GLB files, with their skins and animations.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(model) = motefx_assets::read_model("gltf", file) else { return };
    for moment in model.animations.iter().take(4).map(|animation| Some((animation, 0.4))).chain([None]) {
        let joints = model.joints(moment);
        for surface in &model.surfaces {
            assert_eq!(surface.places(&joints).count(), surface.influences.len());
            assert!(surface.influences.iter().all(|(_, weights)| (weights.iter().sum::<f32>() - 1.0).abs() < 0.01));
        }
    }
});
