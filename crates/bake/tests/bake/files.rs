//! A bake replaces and removes only what an earlier bake wrote.

use std::fs;
use std::path::PathBuf;

use image::{Rgba, RgbaImage};
use motefx_bake::{Baked, Destination, Error, Format, Settings};

use crate::support::{baked, rising, saved, write};

/// The two frames of a sequence, as version 0.1 wrote them.
const RELEASED_FRAMES: [&[u8]; 2] = [include_bytes!("released/up_000.png"), include_bytes!("released/up_001.png")];

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).expect("the file is written");
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect("the file is there")
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).expect("the folder is there").flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        names
    }
}

fn sequence(frames: u32) -> Baked {
    baked(&rising(), Settings { format: Format::Sequence, frames, ..saved() })
}

#[test]
fn a_shorter_sequence_leaves_only_its_own_frames_and_other_peoples_files() {
    let (folder, three) = (Folder::new(), sequence(3));
    write(&sequence(6), &folder.path("up.png")).unwrap();
    write(&three, &folder.path("up_more.png")).unwrap();
    folder.put("up_006.png", "not a frame");
    folder.put("up_007.png", folder.read("up_001.png"));
    folder.put("up_004.png.import", "an engine's");
    for _ in 0..2 {
        write(&three, &folder.path("up.png")).unwrap();
        let own = ["up_000.png", "up_001.png", "up_002.png"];
        let others = ["up_004.png.import", "up_006.png", "up_007.png"];
        assert_eq!(folder.names(), [own, others, ["up_more_000.png", "up_more_001.png", "up_more_002.png"]].concat());
    }
}

#[test]
fn a_frame_that_no_bake_wrote_or_that_was_painted_over_is_replaced_only_by_force() {
    let three = sequence(3);
    for name in ["up_000.png", "up_002.png"] {
        let folder = Folder::new();
        write(&three, &folder.path("up.png")).unwrap();
        RgbaImage::from_pixel(32, 32, Rgba([1, 2, 3, 255])).save(folder.path(name)).unwrap();
        let painted = folder.read(name);
        assert_eq!(write(&three, &folder.path("up.png")), Err(Error::ForeignFile(folder.path(name))));
        assert!(folder.read(name) == painted);
        three.write(&Destination { force: true, ..Destination::new(folder.path("up.png")) }, &mut |_| true).unwrap();
        assert!(folder.read(name) != painted);
    }
}

#[test]
fn what_the_released_program_baked_is_replaced_freely() {
    let folder = Folder::new();
    folder.put("up_000.png", RELEASED_FRAMES[0]);
    folder.put("up_001.png", RELEASED_FRAMES[1]);
    write(&sequence(1), &folder.path("up.png")).unwrap();
    assert!(folder.names() == ["up_000.png"] && folder.read("up_000.png") != RELEASED_FRAMES[0]);

    folder.put("up.atlas.json", include_bytes!("released/up.atlas.json"));
    write(&baked(&rising(), saved()), &folder.path("up.png")).unwrap();
}

#[test]
fn an_atlas_is_replaced_only_if_a_bake_wrote_it_and_goes_with_its_sheet() {
    let (folder, sheet) = (Folder::new(), baked(&rising(), saved()));
    let effect = rising().to_string();
    for theirs in [r#"{ "frames": {}, "meta": { "app": "Another", "image": "ui.png" } }"#, "notes", "[]", &effect] {
        folder.put("ui.atlas.json", theirs);
        assert_eq!(write(&sheet, &folder.path("ui.png")), Err(Error::ForeignFile(folder.path("ui.atlas.json"))));
        assert!(folder.names() == ["ui.atlas.json"] && folder.read("ui.atlas.json") == theirs.as_bytes());
    }

    let (folder, apng) = (Folder::new(), baked(&rising(), Settings { format: Format::Apng, ..saved() }));
    write(&sheet, &folder.path("ui.png")).unwrap();
    write(&sheet, &folder.path("ui.png")).unwrap();
    write(&apng, &folder.path("ui.apng")).unwrap();
    assert_eq!(folder.names(), ["ui.apng", "ui.atlas.json", "ui.png"]);
    write(&apng, &folder.path("ui.png")).unwrap();
    assert_eq!(folder.names(), ["ui.apng", "ui.png"]);
}

#[test]
fn an_effect_and_its_textures_are_kept() {
    let folder = Folder::new();
    folder.put("misnamed.png", rising().to_string());
    let refused = write(&baked(&rising(), saved()), &folder.path("misnamed.png"));
    assert_eq!(refused, Err(Error::ForeignFile(folder.path("misnamed.png"))));

    // The effect has since taken an earlier frame for its texture.
    write(&sequence(3), &folder.path("up.png")).unwrap();
    let to = Destination { path: folder.path("up.png"), inputs: vec![folder.path("up_002.png")], force: true };
    assert!(matches!(sequence(3).write(&to, &mut |_| true), Err(Error::Failed(why)) if why.contains("input")));
    sequence(1).write(&to, &mut |_| true).unwrap();
    assert_eq!(folder.names(), ["misnamed.png", "up_000.png", "up_002.png"]);
}
