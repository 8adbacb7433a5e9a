//! Lists every texture, preset and part, so that adding a file is all it takes.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, error, fs};

type Outcome<T> = Result<T, Box<dyn error::Error>>;

fn main() -> Outcome<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("textures.rs"), table("textures", "png")?)?;
    fs::write(out.join("presets.rs"), table(".", "json")?)?;
    fs::write(out.join("parts.rs"), table("parts", "json")?)?;
    Ok(())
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
