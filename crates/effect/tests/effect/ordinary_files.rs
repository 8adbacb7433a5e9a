//! Files as people really save them give the same effect as clean ones, or a message that says how to mend them.

use motefx_effect::Effect;
use serde_json::Value as Json;

use crate::support::{SAMPLE, assert_refused, emitter, parse, sample_with};

#[test]
fn any_encoding_and_line_ending_gives_the_same_effect() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for ending in ["\n", "\r\n", "\r", "\t\u{20}"] {
        let plain = SAMPLE.replace('\n', ending);
        let marked = format!("\u{feff}{plain}");
        for file in [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into(), plain.into()] {
            assert_eq!(parse(file), parse(SAMPLE), "{ending:?}");
        }
    }
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_refused(utf16(r#"{ "version": 1 }"#, bytes), &["UTF-16 with no byte-order mark", "save it as UTF-8"]);
        assert_refused(utf16(SAMPLE, bytes), &["save it as UTF-8"]);
    }
}

#[test]
fn what_version_control_leaves_in_a_file_is_named_with_the_remedy() {
    assert_refused("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", &["git lfs pull"]);
    assert_refused(format!("```json\n{SAMPLE}\n```"), &["line 1: ", "remove the ``` lines"]);
    assert_refused("{\n<<<<<<< HEAD\n\"version\": 1\n=======\n>>>>>>> other\n}", &["line 2: ", "merge conflict"]);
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
fn a_pasted_windows_path_that_happens_to_be_json_is_refused_with_the_remedy() {
    for name in ["textures", "new", "red", "big", "fire"] {
        let file = emitter(&format!(r#""renderer": {{ "texture": "art\{name}.png" }}"#));
        assert_refused(file, &["emitters[0].renderer.texture: ", r"write / in place of \"]);
    }
}

#[test]
fn comments_and_a_schema_key_are_read_with_no_warning() {
    let noted = sample_with("1000,", "1000, // lucky\n /* and\n long */ \"$schema\": \"a.json\",");
    for ending in ["\n", "\r\n", "\r"] {
        let parsed = Effect::parse(noted.replace('\n', ending).as_bytes()).unwrap();
        assert_eq!((parsed.effect, parsed.warnings), (parse(SAMPLE), Vec::new()));
    }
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
        ("additive", "dodge", &["line 19: emitters[0].renderer.blend: ", "alpha, additive"]),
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
