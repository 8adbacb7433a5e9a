//! Files as people really save them give the same effect as clean ones, or a message that says how to mend them.

use motefx_effect::{Asset, Effect};
use serde_json::Value as Json;

use crate::support::{SAMPLE, assert_refused, emitter, parse, sample_with};

#[test]
fn any_encoding_and_line_ending_gives_the_same_effect() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for ending in ["\n", "\r\n", "\r", "\t\u{20}"] {
        for mark in ["", "\u{feff}"] {
            let text = mark.to_owned() + &SAMPLE.replace('\n', ending);
            for file in [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.clone().into_bytes()] {
                assert_eq!(parse(file), parse(SAMPLE), "{ending:?} {mark:?}");
            }
        }
    }
}

#[test]
fn keys_come_in_any_order() {
    fn reversed(json: Json) -> Json {
        match json {
            Json::Object(object) => object.into_iter().rev().map(|(key, item)| (key, reversed(item))).collect(),
            Json::Array(items) => items.into_iter().map(reversed).collect(),
            other => other,
        }
    }
    assert_eq!(parse(reversed(serde_json::from_str(SAMPLE).unwrap()).to_string()), parse(SAMPLE));
}

#[test]
fn other_spellings_mean_the_same() {
    let spellings = [
        ("\"version\": 1", "\"version\": 1.0"),
        ("1000", "1e3"),
        ("1000", "1.0E+3"),
        ("\"count\": 30", "\"count\": 30.0"),
        ("0.25", "25e-2"),
        ("#ffaa00", "#FFAA00"),
        ("#ffaa00", "#fa0"),
        ("#ffaa00", "#FA0F"),
        ("#ffaa00", "ffaa00ff"),
        ("textures/spark", r"textures\\spark"),
        ("textures/spark", r"textures\/spark"),
        ("火花", r"\u706b\u82b1"),
        ("\"emitter\": \"Smoke\"", "\"emitter\": 2.0"),
        ("\"Smoke\" }\n", "\"Smoke\", },\n"),
        (r#"{ "t": 0, "value": 1 }, { "t": 1, "value": 0 }"#, r#"{ "t": 1, "value": 0 }, { "t": 0, "value": 1 }"#),
    ];
    for (old, new) in spellings {
        let parsed = Effect::parse(sample_with(old, new).as_bytes()).unwrap();
        assert_eq!((parsed.effect, parsed.warnings), (parse(SAMPLE), Vec::new()), "{new}");
    }
}

#[test]
fn a_pasted_windows_path_that_happens_to_be_json_is_read_as_a_path() {
    let effect = parse(emitter(r#""renderer": { "texture": "art\textures\new\red\big\fire.png" }"#));
    let texture = &effect.emitters[0].renderer.material().unwrap().texture;
    assert_eq!(*texture, Asset::File("art/textures/new/red/big/fire.png".into()));
}

#[test]
fn comments_are_read_with_a_warning() {
    let parsed = Effect::parse(sample_with("1000,", "1000, // lucky\n /* and\n long */").as_bytes()).unwrap();
    assert_eq!(parsed.effect, parse(SAMPLE));
    let warnings: Vec<_> = parsed.warnings.iter().map(ToString::to_string).collect();
    assert_eq!(warnings, ["line 4: the file has comments, which saving drops"]);
}

#[test]
fn an_ambiguous_file_gets_the_line_the_path_and_the_fix() {
    let mistakes: [(&str, &str, &[&str]); 20] = [
        ("0.25 },", "0.25 }", &["line 11: emitters[0].shape: ", "expected comma"]),
        ("\"additive\"", "additive", &["line 19: emitters[0].renderer.blend: ", "double quotes"]),
        ("2.5", "2,5", &["line 5: duration: ", "write 2.5"]),
        ("0.25", "0,05", &["line 11: emitters[0].shape.radius: ", "write 0.05 "]),
        ("1000", "1,000", &["line 4: seed: 1,000 has a comma", "no separators in thousands"]),
        ("0.25", "\"1,000\"", &["line 11: emitters[0].shape.radius: ", "no separators in thousands"]),
        ("-9.81", "-9,08", &["line 15: emitters[0].modules[0].acceleration[", "write -9.08 "]),
        ("0.25", "\"0,25\"", &["line 11: emitters[0].shape.radius: ", "write 0.25"]),
        ("-9.81", "-9,81", &["line 15: emitters[0].modules[0].acceleration: ", "not a comma"]),
        ("\"color\"", "\"lifetime\": 1, \"color\"", &["line 13: emitters[0].lifetime: ", "repeated"]),
        ("\"lifetime\"", "\"liftime\"", &["line 12: emitters[0].liftime: ", "did you mean \"lifetime\"?"]),
        ("\"color\"", "\"Colour\"", &["line 13: emitters[0].Colour: ", "did you mean \"color\"?"]),
        ("gravity", "gravty", &["line 15: emitters[0].modules[0].type: ", "did you mean \"gravity\"?"]),
        ("additive", "screen", &["line 19: emitters[0].renderer.blend: ", "alpha, additive"]),
        ("\"max\": 1.5", "\"mxa\": 1.5", &["line 12: emitters[0].lifetime.mxa: ", "did you mean \"max\"?"]),
        ("\"parameter\": \"power\"", "\"parameter\": \"powr\"", &["line 10: ", "did you mean \"power\"?"]),
        ("\"emitter\": \"Smoke\"", "\"emitter\": \"smoke\"", &["line 17: ", "did you mean \"Smoke\"?"]),
        ("\"sphere\"", "“sphere”", &["line 11: ", "straight quotes"]),
        ("textures/spark", r"textures\spark", &["line 19: emitters[0].renderer.texture: ", "write /"]),
        ("\"count\": 30", "\"count\": 30.5", &["line 10: emitters[0].emission.bursts[0].count: ", "whole number"]),
    ];
    for (old, new, words) in mistakes {
        assert_refused(sample_with(old, new), words);
        assert_refused(sample_with(old, new).replace('\n', "\r\n"), words);
        assert_refused(sample_with(old, new).replace('\n', "\r"), words);
    }
}

#[test]
fn a_suggestion_is_as_near_in_any_script() {
    let named = |written: &str| {
        sample_with("\"emitter\": \"Smoke\"", &format!("\"emitter\": \"{written}\"")).replace("Smoke", "白色烟雾")
    };
    assert_refused(named("白色烟"), &["did you mean \"白色烟雾\"?"]);
    assert_refused(named("大型爆炸"), &["expected one of Sparks, 白色烟雾"]);
}

#[test]
fn a_legacy_code_page_is_refused_with_the_remedy() {
    assert_refused(b"{\n\"version\": 1,\n\"name\": \"\xc9tincelles\" }", &["line 3: ", "save it as UTF-8"]);
}

#[test]
fn several_mistakes_are_reported_at_once() {
    assert_refused(sample_with("\"radius\"", "\"raduis\"").replace("#ffaa00", "orange"), &["line 11: ", "line 13: "]);
}

#[test]
fn a_schema_key_is_read_with_a_warning() {
    let parsed =
        Effect::parse(sample_with("\"version\": 1", "\"$schema\": \"a.json\", \"version\": 1").as_bytes()).unwrap();
    assert_eq!(parsed.effect, parse(SAMPLE));
    assert_eq!(parsed.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(), ["$schema: saving drops this key"]);
}
