//! `motefx import`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::motefx;

const RISING: &str = r#"<particleEmitterConfig>
  <texture name="../art/dot.png"/><maxParticles value="51"/><particleLifeSpan value="1"/><duration value="-1"/>
  <angle value="270"/><speed value="200"/><startParticleSize value="10"/><sparkle value="3"/>
</particleEmitterConfig>"#;

/// `in/rising.pex`, its image, and an empty `out`.
fn project() -> TempDir {
    let folder = TempDir::new().expect("a temporary folder");
    let inside = |name| folder.path().join(name);
    ["in", "art", "out"].into_iter().try_for_each(|name| fs::create_dir(inside(name))).expect("the folders are made");
    fs::write(inside("in/rising.pex"), RISING).expect("the effect is written");
    image::RgbaImage::from_pixel(4, 4, [255; 4].into()).save(inside("art/dot.png")).expect("the image is written");
    folder
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).expect("the folder is there").flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

#[test]
fn an_import_stands_alone_and_reports_on_standard_error() {
    let folder = project();
    let run = motefx(folder.path(), &["import", "in/rising.pex", "-o", "out/a.json"]).succeeds();
    assert!(run.stderr.contains("rising.pex: left out: settings with no counterpart here: sparkle"), "{run:?}");
    assert_eq!(names(&folder.path().join("out")), ["a.json"]);
    fs::remove_dir_all(folder.path().join("art")).unwrap();
    motefx(folder.path(), &["check", "out/a.json"]).succeeds();
}

#[test]
fn the_scale_and_the_flip_reach_the_motion() {
    let folder = project();
    for (options, wanted) in [(&[][..], 2.0), (&["--pixels-per-metre", "50", "--flip"], -4.0)] {
        motefx(folder.path(), &[&["import", "in/rising.pex", "-o", "a.json"], options].concat()).succeeds();
        let state = motefx(folder.path(), &["sim", "a.json", "--time", "0.5", "--particles"]).json();
        assert!((state["particles"][0]["velocity"][1].as_f64().unwrap() - wanted).abs() < 1e-3, "{state}");
    }
    let arguments = ["import", "in/rising.pex", "-o", "a.json", "--pixels-per-metre", "0"];
    motefx(folder.path(), &arguments).fails(2, "a number from 0.001");
}

#[test]
fn images_go_beside_the_effect_and_never_over_another_file() {
    let folder = project();
    let out = folder.path().join("out");
    fs::write(out.join("a-1.png"), "someone's work").unwrap();
    for _ in 0..2 {
        motefx(folder.path(), &["import", "in/rising.pex", "-o", "out/a.json", "--images", "beside"]).succeeds();
        assert_eq!(names(&out), ["a-1.png", "a-2.png", "a.json"]);
    }
    assert_eq!(fs::read_to_string(out.join("a-1.png")).unwrap(), "someone's work");
    assert!(fs::read_to_string(out.join("a.json")).unwrap().contains("\"a-2.png\""));
    assert_eq!(names(folder.path()), ["art", "in", "out"]);
    motefx(folder.path(), &["check", "out/a.json"]).succeeds();
}

#[test]
fn a_failed_import_leaves_nothing_and_no_input_is_overwritten() {
    let folder = project();
    for input in ["in/rising.pex", "art/dot.png"] {
        motefx(folder.path(), &["import", "in/rising.pex", "-o", input]).fails(1, "would overwrite the input");
    }
    motefx(folder.path(), &["import", "in/rising.pex", "-o", "out", "--images", "beside"]).fails(1, "it is a folder");
    motefx(folder.path(), &["import", "art/dot.png", "-o", "a.json"]).fails(1, "dot.png: this seems to be a PNG image");
    motefx(folder.path(), &["import", "gone.p", "-o", "a.json"]).fails(1, "gone.p: no such file");
    assert_eq!(names(folder.path()), ["art", "in", "out"]);
}
