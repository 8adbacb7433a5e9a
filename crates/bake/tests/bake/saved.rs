//! The bakes that are saved in an effect.

use std::path::Path;

use motefx_bake::{Error, bake_saved};
use motefx_effect::Effect;
use serde_json::{Value as Json, json};

use crate::support::{GPU, square, with};

/// Does the bakes of `folder/boom.json`, and returns the files from that folder.
fn run(folder: &Path, keys: Json, force: bool) -> Result<Vec<String>, Error> {
    let effect = Effect::parse(with(square(json!({})), keys).to_string().as_bytes()).expect("it parses").effect;
    let file = folder.join("boom.json");
    let mut loader = motefx_presets::loader(Some(&file));
    let done = bake_saved(&GPU.device, &GPU.queue, &mut loader, &effect, &file, force, &mut |_| true)?;
    let relative = |file: &Path| file.strip_prefix(folder).expect("it is inside").to_string_lossy().replace('\\', "/");
    Ok(done.files.iter().map(|file| relative(file)).collect())
}

fn small(keys: Json) -> Json {
    with(json!({ "width": 8, "height": 8, "frames": 2, "framing": "fill" }), keys)
}

fn both() -> Json {
    json!({ "bakes": [small(json!({ "name": "../ui", "folder": "out/ui" })), small(json!({ "name": "", "format": "gif" }))] })
}

#[test]
fn each_goes_to_its_own_file_and_replaces_its_earlier_work() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let files = run(folder.path(), both(), false).unwrap();
        assert_eq!(files, ["out/ui/boom____ui.png", "out/ui/boom____ui.atlas.json", "boom.gif"]);
    }
    assert_eq!(image::image_dimensions(folder.path().join("out/ui/boom____ui.png")).unwrap(), (16, 8));
}

#[test]
fn one_that_fails_stops_them_all() {
    let folder = tempfile::tempdir().unwrap();
    let gif = folder.path().join("boom.gif");
    std::fs::write(&gif, "GIF89a by hand").unwrap();
    assert_eq!(run(folder.path(), both(), false), Err(Error::ForeignFile(gif.clone())));
    for (keys, words) in [
        (json!({ "bakes": [small(json!({ "name": "A" })), small(json!({ "name": "a" }))] }), "two bakes"),
        (
            json!({ "bakes": [small(json!({})), small(json!({ "name": "b", "folder": "/tmp" }))] }),
            "from the effect's own",
        ),
        (
            json!({ "bakes": [small(json!({})), { "name": "b", "frame_rate": 999, "span": { "end": 9 } }] }),
            "boom_b.png: at that",
        ),
        (json!({ "bakes": [small(json!({}))], "pixel_art": { "palette": "gone.gpl" } }), "gone.gpl"),
    ] {
        let error = run(folder.path(), keys, false).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!((std::fs::read_dir(folder.path()).unwrap().count(), std::fs::read(&gif).unwrap().len()), (1, 14));
    assert_eq!(run(folder.path(), both(), true).unwrap().len(), 3);
}

#[test]
fn a_picture_that_was_painted_over_is_kept_even_with_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    for (format, depth) in [("sheet", "8"), ("sheet", "exr"), ("gif", "8"), ("apng", "8")] {
        let bake = |background: &str| {
            let keys = json!({ "name": format, "format": format, "depth": depth, "background": background });
            run(folder.path(), json!({ "bakes": [small(keys)] }), false)
        };
        let path = folder.path().join(&bake("#ff0000").unwrap()[0]);
        let red = std::fs::read(&path).unwrap();
        bake("#0000ff").expect("it replaces its own work");
        // The blue picture with the red one's mark is what a program that keeps comments would save.
        let mut painted = std::fs::read(&path).unwrap();
        let mark = |file: &[u8]| file.windows(7).rposition(|bytes| bytes == b"MoteFX ").expect("it is marked");
        let (from, to, length) = (mark(&red), mark(&painted), if depth == "exr" || format == "gif" { 15 } else { 19 });
        painted[to..][..length].copy_from_slice(&red[from..][..length]);
        std::fs::write(&path, &painted).unwrap();
        assert_eq!(bake("#00ff00"), Err(Error::ForeignFile(path.clone())));
        assert_eq!(std::fs::read(&path).unwrap(), painted);
    }
}
