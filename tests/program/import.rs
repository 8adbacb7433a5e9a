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

#[test]
fn a_folder_is_imported_whole_though_one_file_is_bad() {
    let folder = project();
    let inside = |name| folder.path().join(name);
    let write = |name, text: &str| fs::write(inside(name), text).unwrap();
    ["in/deep", "in/.hidden"].into_iter().for_each(|name| fs::create_dir(inside(name)).unwrap());
    write("in/Rising.json", r#"{ "lifetime": { "min": 1, "max": 1 }, "frequency": 0.1 }"#);
    write("in/deep/rain.tscn", "[gd_scene format=3]\n[node name=\"Rain\" type=\"CPUParticles2D\"]");
    write("in/deep/menu.tscn", "[gd_scene format=3]\n[node name=\"Menu\" type=\"Control\"]");
    write("in/.hidden/copy.pex", RISING);
    write("in/cut.pex", &RISING[..60]);
    write("in/package.json", "{}");
    let import = |more: &[&str]| motefx(folder.path(), &[&["import", "in", "-o", "out/all"], more].concat());
    let run = import(&[]).fails(1, "cut.pex: ");
    assert!(run.stdout.contains("3 of 4 imported: 1 with no loss that shows"), "{run:?}");
    let written = ["Rising-json.json", "contact-sheet.png", "deep", "import-report.txt", "rising-pex.json"];
    assert_eq!(
        (names(&inside("out/all")), names(&inside("out/all/deep"))),
        (written.map(String::from).into(), vec!["rain.json".into()])
    );
    let report = fs::read_to_string(inside("out/all/import-report.txt")).unwrap();
    assert!(report.contains("2. cut.pex: failed") && report.contains("counterpart here: sparkle"), "{report}");
    assert_eq!(image::image_dimensions(inside("out/all/contact-sheet.png")).unwrap(), (516, 420));

    fs::remove_file(inside("in/cut.pex")).unwrap();
    import(&[]).succeeds();
    for precious in ["out/all/deep/rain.json", "out/all/contact-sheet.png", "out/all/import-report.txt"] {
        write(precious, "someone's work");
        import(&[]).fails(1, "--force");
        assert_eq!(fs::read(inside(precious)).unwrap(), b"someone's work");
        import(&["--force"]).succeeds();
    }
    motefx(folder.path(), &["check", "out/all/deep/rain.json", "out/all/rising-pex.json"]).succeeds();
}

#[test]
fn a_folder_needs_effects_and_a_folder_to_go_to_and_keeps_its_own_files() {
    let folder = project();
    motefx(folder.path(), &["import", "art", "-o", "out"]).fails(1, "holds no effect");
    motefx(folder.path(), &["import", "in", "-o", "a.json"]).fails(2, "name a folder");
    let pixi = r#"{ "lifetime": { "min": 1, "max": 1 }, "frequency": 0.1 }"#;
    fs::write(folder.path().join("in/drip.json"), pixi).unwrap();
    motefx(folder.path(), &["import", "in", "-o", "in", "--force"]).fails(1, "would overwrite the input");
    assert_eq!(fs::read_to_string(folder.path().join("in/drip.json")).unwrap(), pixi);
}
