//! Compiles every texture and preset into the program, so that adding a file is all it takes, and gives the
//! Windows program its icon.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, error, fs};

type Outcome<T> = Result<T, Box<dyn error::Error>>;

fn main() -> Outcome<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("textures.rs"), table("assets/textures", "png")?)?;
    fs::write(out.join("presets.rs"), table("presets", "json")?)?;
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        add_windows_resources();
    }
    Ok(())
}

/// The icon, the version and the manifest. The program works without them, so a missing tool does not stop the build.
fn add_windows_resources() {
    let (icon, manifest) = ("assets/icon/motefx.ico", "assets/windows.manifest");
    println!("cargo::rerun-if-changed={icon}\ncargo::rerun-if-changed={manifest}");
    let mut resources = winresource::WindowsResource::new();
    resources.set_icon(icon).set_manifest_file(manifest).set("ProductName", "MoteFX").set("FileDescription", "MoteFX");
    if let Err(error) = resources.compile() {
        println!("cargo::warning=motefx.exe will have no icon ({error}); install the Windows SDK, or MinGW's windres");
    }
}

/// Source for a slice of the names and contents of the files in `folder` that have the extension, sorted by name.
fn table(folder: &str, extension: &str) -> Outcome<String> {
    println!("cargo::rerun-if-changed={folder}");
    let mut names = Vec::new();
    for entry in fs::read_dir(Path::new(folder))? {
        let path = entry?.path();
        if path.extension().is_some_and(|found| found == extension) {
            names.extend(path.file_stem().and_then(|stem| stem.to_str()).map(str::to_owned));
        }
    }
    names.sort();
    let mut source = String::from("&[\n");
    for name in names {
        let file = format!("/{folder}/{name}.{extension}");
        writeln!(source, "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {file:?}))),")?;
    }
    Ok(source + "]")
}
