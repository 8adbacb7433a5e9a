#[test]
fn the_simulator_depends_on_no_gpu_or_ui_crate() {
    let arguments = "tree --offline -p motefx-sim --all-features --edges normal,build --prefix none --format {lib}";
    let mut tree = std::process::Command::new(env!("CARGO"));
    let output = tree.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let names = String::from_utf8(output.stdout).unwrap();
    assert!(names.lines().any(|name| name == "motefx_effect"), "{}", String::from_utf8_lossy(&output.stderr));
    let heavy =
        ["wgpu", "naga", "ash", "glow", "metal", "egui", "eframe", "winit", "raw_window_handle", "image", "rfd"];
    let found: Vec<_> = names.lines().filter(|name| heavy.iter().any(|heavy| name.starts_with(heavy))).collect();
    assert!(found.is_empty(), "{found:?}");
}
