//! Files as people save them, files that are not effects, and files that would exhaust the machine.

use image::{ImageFormat, RgbaImage};
use motefx_effect::Effect;
use motefx_import::recognise;

use crate::designer::{gzipped, plist, plist_holding};
use crate::support::*;

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for text in ALL {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let others = [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n"),
        ];
        let clean = imported(text).effect;
        for file in others.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(imported(file).effect, clean);
        }
    }
    let latin = [b"F\xfcnkchen", GDX.trim_start_matches("Sparks").as_bytes()].concat();
    refused(latin, "line 1: the file is not UTF-8 text; save it as UTF-8");
    let pasted = format!("// copied\n{}", edited(PIXI_OLDEST, &[("\"point\"", "\"point\",")]));
    assert_eq!(imported(pasted).effect, imported(PIXI_OLDEST).effect);
}

#[test]
fn an_import_saves_and_opens_unchanged() {
    for text in ALL {
        let effect = imported(text).effect;
        assert_eq!(effect.validate(), []);
        assert_eq!(Effect::parse(effect.to_json().as_bytes()).unwrap().effect, effect);
        assert_eq!(recognise(effect.to_json().as_bytes()), None);
    }
}

#[test]
fn a_file_that_holds_no_effect_says_what_it_seems_to_be() {
    refused("", "an empty file");
    refused("version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    refused(png(1, 1, [0; 4]), "a PNG image");
    refused(b"SKFE\0\0\0\0", "a compiled Effekseer effect");
    refused("<plist><dict><key>frames</key><dict/></dict></plist>", "a sprite sheet's property list");
    refused(r#"{ "frames": {}, "meta": {} }"#, "a sprite sheet's JSON");
    refused(imported(PIXI).effect.to_json(), "a MoteFX effect");
    refused("[gd_scene format=3]\n[node name=\"A\" type=\"Node\"]", "no GPUParticles or CPUParticles node");
    refused("[gd_scene load_steps=2 format=1]", "a Godot 2 file");
    refused("[gd_resource type=\"Theme\" format=3]\n[resource]", "a Godot Theme");
}

#[test]
fn errors_give_the_line_the_key_and_the_fix() {
    refused(
        plist(&[("speed", "1,5")]),
        "line 12: speed: expected a number, found \"1,5\"; write a decimal with a point",
    );
    refused(plist(&[("emitterType", "2")]), "line 9: emitterType: expected 0 for gravity mode");
    refused(edited(PEX, &[("150", "NaN")]), "line 12: speed: expected a number");
    refused(edited(GDX, &[("max: 500", "max: many")]), "line 9: Count.max: expected a number");
    refused(edited(PIXI_OLDEST, &[("#FF0000", "red")]), "line 4: color.start: expected a colour");
    refused(edited(GODOT_3D, &[("(0, -2, 0)", "(0, -9,8, 0)")]), "line 26: gravity: expected a vector of 2 or 3");
    refused(edited(GODOT_3D, &[("(\"quad\")", "(\"qaud\")")]), "no SubResource above this line has the id \"qaud\"");
    for text in [PLIST, PEX, GDX, PIXI] {
        refused(&text[..text[..text.len() * 2 / 3].rfind('\n').unwrap()], "cut short");
    }
}

#[test]
fn unknown_and_repeated_settings_are_reported() {
    reports(
        &imported(edited(PLIST, &[("<key>angle<", "<key>angel<")])),
        "left out: settings with no counterpart here: angel",
    );
    reports(&imported(edited(PEX, &[("<angle", "<speed value=\"1\"/>\n<angle")])), "speed is given more than once");
    reports(&imported(edited(GDX, &[("behind", "glow")])), "Options.glow");
    reports(&imported(edited(PIXI_OLDEST, &[("\"x\": 50", "\"z\": 50")])), "pos.z");
    reports(&imported(edited(GODOT_3D, &[("spread", "spin_3d = 1\nspread")])), "spin_3d");
    reports(&imported(GODOT_2D.to_owned() + "skew = 0.5"), "Rain: settings with no counterpart here: skew");
}

#[test]
fn numbers_past_a_limit_are_held_to_it_or_refused_by_name() {
    reports(&imported(plist(&[("speed", "1e30")])), "speed is held to its limits");
    refused(plist(&[("maxParticles", "1e30")]), "the effect cannot be played here");
    refused(edited(GDX, &[("scalingCount: 1", "scalingCount: 4000000000")]), "a count from 1 to 1024");
    refused(format!("{GDX}\n").repeat(257), "limit of 256 emitters");
}

#[test]
fn deep_nesting_is_refused() {
    let deep = "[".repeat(50_000);
    refused(edited(PIXI, &[("0.02", &deep)]), "nested deeper than the limit");
    refused(edited(GODOT_3D, &[("100", &deep)]), "nested deeper than the limit");
    refused(edited(PLIST, &[("<real>200</real>", &"<array>".repeat(50_000))]), "limit of 10000 XML tags");
    let link = |id: usize| format!("[sub_resource type=\"A\" id=\"{}\"]\nnext = SubResource(\"{id}\")\n", id + 1);
    let chain: String = (0..100).map(link).collect();
    refused(
        format!("[gd_scene format=3]\n[sub_resource type=\"A\" id=\"0\"]\n{chain}"),
        "nested deeper than the limit",
    );
}

#[test]
fn each_limit_on_a_source_is_refused_by_name() {
    refused(vec![b' '; (64 << 20) + 1], "limit of 64 MiB");
    let attributes: String = (0..101).map(|index| format!(" a{index} = '1'")).collect();
    refused(edited(PEX, &[("<angle", &format!("<angle{attributes}"))]), "limit of 100 attributes");
    refused(edited(PIXI, &[("0.02", &format!("[{}]", "0,".repeat(100_000)))]), "limit of 100000 JSON values");
    refused(GDX.to_owned() + &"\n".repeat(200_000), "limit of 200000 lines");
    refused(format!("{GODOT_2D}a = [{}]", "{ \"a\": 1 },".repeat(100_000)), "limit of 500000 values");
    refused(format!("{GODOT_2D}a = PackedFloat32Array({})", "1,".repeat(4_000_001)), "limit of 4000000 numbers");
}

#[test]
fn the_limit_on_pixels_is_met_before_an_image_is_decoded() {
    let mut largest = png(1, 1, [0; 4]);
    largest[16..24].copy_from_slice(&[0, 0, 32, 0, 0, 0, 32, 0]);
    largest.resize(9000, 0);
    let folder = Folder::new().with("largest.png", largest);
    let mut options = motefx_import::Options::default();
    options.texture = Some(folder.0.path().join("spark.png"));
    let import = folder.import_with(plist(&[("textureFileName", "largest.png")]), &options).unwrap();
    reports(&import, "together are over the limit of 67108864 pixels");
}

#[test]
fn data_that_balloons_is_refused() {
    reports(&imported(plist_holding(&gzipped(&vec![0; 33 << 20]))), "inflates to over the limit of 32 MiB");
    refused(edited(PEX, &[("\n<", "<!DOCTYPE a [<!ENTITY b \"c\">]><")]), "XML entities");

    // Each of 40 arrays holds the next one twice.
    let mut list = b"bplist00\x5cmaxParticles".to_vec();
    let mut offsets = Vec::new();
    for next in 1..=40 {
        offsets.push(list.len() as u8);
        list.extend([0xa2, next, next]);
    }
    offsets.push(8);
    let table = list.len() as u64;
    list.extend(offsets.iter().chain(&[0, 0, 0, 0, 0, 0, 1, 1]));
    list.extend([41, 0, table].map(u64::to_be_bytes).as_flattened());
    refused(list, "far more than an emitter does");

    let instance = |name| format!("[node name=\"n{name}\" parent=\".\" instance=ExtResource(\"1\")]\n");
    let scene =
        "[gd_scene format=3]\n[ext_resource path=\"res://self.tscn\" id=\"1\"]\n[node name=\"A\" type=\"Node\"]\n"
            .to_owned()
            + &(0..20).map(instance).collect::<String>();
    let error = Folder::new().with("self.tscn", &scene).import_with(&scene, &Default::default()).unwrap_err();
    assert!(error.to_string().contains("over the limit of 500000 values"), "{error}");
}

#[test]
fn a_small_image_that_claims_a_huge_size_gives_a_stand_in() {
    let mut claims = png(1, 1, [0; 4]);
    claims[16..24].copy_from_slice(&[0, 1, 0, 0, 0, 1, 0, 0]);
    reports(&imported(plist_holding(&claims)), "65536x65536");
    reports(&imported(plist_holding(&encoded(&RgbaImage::new(9000, 1), ImageFormat::Tiff))), "9000x1");
    let vast = edited(GODOT_3D, &[("fill = 1", "width = 2000000000\nheight = 2000000000")]);
    assert_eq!(texture(&imported(vast)).dimensions(), (128, 128));
}

#[test]
fn only_images_are_embedded_and_names_stay_plain() {
    let import = Folder::new().with("notes.png", "private words").import(plist(&[("textureFileName", "notes.png")]));
    reports(&import, "\"notes.png\" cannot be used");
    assert!(!import.effect.to_json().contains("base64"));
    assert_eq!(
        imported(edited(GDX, &[("Sparks", "a\u{1b}[2Jb")])).effect.emitters[0].as_emitter().unwrap().name,
        "a [2Jb"
    );
}
