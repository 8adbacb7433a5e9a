//! The palettes of pixel art.

use image::{ImageFormat, Rgba, RgbaImage};
use motefx_assets::{Packaging, palette_colors};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect};

use crate::support::{Folder, encode};

const COLORS: [[u8; 3]; 3] = [[0, 0, 0], [255, 128, 0], [18, 52, 86]];
const GIMP: &str =
    "GIMP Palette\nName: Dusk\nColumns: 3\n#\n  0   0   0\tBlack\n255 128   0\t火\n\n18 52 86\n0 0 0 Again\n";
const HEX: &str = "000000\n#FF8000\n; a comment\n123456";

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<[u8; 3]>, String> {
    let folder = Folder::new();
    folder.write(name, bytes);
    palette_colors(
        &folder.loader("").load(&Asset::File(name.into()), Kind::Palette).map_err(|error| error.to_string())?,
    )
}

#[test]
fn every_form_gives_the_same_colours() {
    for (name, text) in [("a.gpl", GIMP), ("a.HEX", HEX)] {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")];
        for file in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(load(name, &file), Ok(COLORS.to_vec()), "{file:?}");
        }
    }
    assert_eq!(load("a.gpl", b"GIMP Palette\n0 0 0 Noir\n255 128 0 Orang\xe9\n18 52 86"), Ok(COLORS.to_vec()));
    let aseprite = "GIMP Palette\nChannels: RGBA\n9 9 9 0 Clear\n0 0 0 255\n255 128 0 255\n18 52 86 255";
    assert_eq!(load("a.gpl", aseprite), Ok(COLORS.to_vec()));
    let swatch = |x: u32, _| COLORS.get(x as usize / 4).map_or(Rgba([7, 7, 7, 0]), |&[r, g, b]| Rgba([r, g, b, 255]));
    assert_eq!(load("a.png", encode(RgbaImage::from_fn(16, 4, swatch), ImageFormat::Png)), Ok(COLORS.to_vec()));
}

#[test]
fn a_bad_one_gives_the_place_and_the_cause() {
    let many: String = (0..257).map(|code| format!("{code:06x}\n")).collect();
    for (name, text, words) in [
        ("a.gpl", "GIMP Palette\r\n0 0 0\r\n1 256 3", "a.gpl: line 3: expected red, green and blue"),
        ("a.hex", "000000\n+12345", "line 2: expected a colour such as ff8800, found \"+12345\""),
        ("a.hex", "", "no colours"),
        ("a.hex", &many, "limit of 256 colours"),
    ] {
        let error = load(name, text).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn its_path_follows_a_save_and_no_export_holds_or_needs_it() {
    let folder = Folder::new();
    let file = br#"{ "version": 1, "pixel_art": { "palette": "a.hex" }, "bakes": [{ "name": "ui" }] }"#;
    let (effect, mut loader) = (Effect::parse(file).unwrap().effect, folder.loader(""));
    let export = loader.export(&effect, &folder.path("out.json"), Packaging::SingleFile).unwrap();
    assert_eq!(*export.effect(), Effect::default());
    folder.write("a.hex", HEX);
    let moved = loader.rebased(&effect, &folder.path("deeper"));
    assert_eq!(moved.pixel_art.unwrap().palette, Asset::File("../a.hex".into()));
}
