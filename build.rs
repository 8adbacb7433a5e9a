//! Gives the Windows program its icon.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        add_windows_resources();
    }
}

/// The icon, the version and the manifest. The program works without them, so a missing tool does not stop the build.
fn add_windows_resources() {
    let (icon, manifest) = ("assets/motefx.ico", "assets/windows.manifest");
    println!("cargo::rerun-if-changed={icon}\ncargo::rerun-if-changed={manifest}");
    let mut resources = winresource::WindowsResource::new();
    resources.set_icon(icon).set_manifest_file(manifest).set("ProductName", "MoteFX").set("FileDescription", "MoteFX");
    if let Err(error) = resources.compile() {
        println!("cargo::warning=motefx.exe will have no icon ({error}); install the Windows SDK, or MinGW's windres");
    }
}
