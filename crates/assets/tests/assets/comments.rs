//! A save keeps comments and `$schema` where they were.

use std::fs;

use motefx_assets::{Comments, Packaging, Replace, Saved};
use motefx_effect::model::{Emitter, ModuleKind};
use motefx_effect::{Effect, Interpolation, Value};

use crate::support::{Folder, png};

/// As a save lays it out.
const TIDY: &str = r##"// The camp fire.
/* Ask Ana
   before changing it. */
{
  "$schema": "effect.schema.json", // For completion.
  "version": 1,
  "name": "Fire // not a comment",
  "seed": 1,
  "duration": /* seconds */ 2,
  "looping": true,
  "emitters": [
    // The body.
    {
      "id": 1,
      "name": "Flame",
      "timing": {
        "delay": 0.5 // After the flash.
      },
      "emission": { "rate": 20 },
      "shape": { "type": "cone", "angle": 20, "radius": 0 },
      "lifetime": {
        // Any shorter flickers.
        "min": 1,
        "max": 2
      },
      "speed": 3, // Matches the wind.
      "size": 0.5,
      "color": "#ffaa00",
      "modules": [
        { "type": "drag", "coefficient": 0.25, "id": 7 }, // Air.
        { "type": "drag", "coefficient": 4, "id": 8 } // Water.
      ],
      "renderer": { "type": "billboard", "texture": "builtin:dot", "blend": "alpha" }
    },
    { // Above it.
      "id": 2,
      "name": "Smoke",
      "emission": { "rate": 5 },
      "shape": { "type": "point" },
      "lifetime": 4,
      "speed": 0.5, // Lazy.
      "size": 1,
      "color": "#808080",
      "renderer": { "type": "billboard", "texture": "builtin:dot", "blend": "alpha" }
    }
    // Sparks to come.
  ]
} // The end.
// Really.
"##;

fn parse(text: &str) -> Effect {
    Effect::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}")).effect
}

/// Saves after a change, and checks that the file holds the changed effect and that a second save alters nothing.
#[track_caller]
fn saved(text: &str, change: impl FnOnce(&mut Effect)) -> Saved {
    let apply = |text: &str, effect| Comments::read(text.as_bytes(), ".".as_ref()).apply(effect, ".".as_ref());
    let mut effect = parse(text);
    change(&mut effect);
    let saved = apply(text, &effect);
    assert_eq!(parse(&saved.text), effect);
    let again = apply(&saved.text, &effect);
    assert_eq!((&again.text, again.orphans.len()), (&saved.text, 0));
    saved
}

/// Checks for a run of lines, whatever their indents.
#[track_caller]
fn assert_lines(saved: &Saved, wanted: &[&str]) {
    let lines: Vec<_> = saved.text.lines().map(str::trim).collect();
    assert!(lines.windows(wanted.len()).any(|run| run == wanted), "no {wanted:#?} in\n{}", saved.text);
}

#[test]
fn changing_one_number_changes_only_that_number() {
    assert_eq!(saved(TIDY, |_| {}).text, TIDY);
    let faster = |effect: &mut Effect| effect.emitters[0].as_emitter_mut().unwrap().speed = Value::constant(4.5);
    for typed in [TIDY.to_owned(), format!("\u{feff}{}", TIDY.replace('\n', "\r\n")), TIDY.replace('\n', "\r")] {
        assert_eq!(saved(&typed, faster).text, TIDY.replace("\"speed\": 3,", "\"speed\": 4.5,"));
    }
}

#[test]
fn a_file_with_no_comments_is_saved_canonically() {
    let typed = r#"{"emitters":[{"opacity":1}],"version":1.0}"#;
    assert_eq!(saved(typed, |_| {}).text, parse(typed).to_json());
}

#[test]
fn comments_follow_emitters_and_modules_that_are_added_renamed_and_reordered() {
    let saved = saved(TIDY, |effect| {
        effect.emitters[0].as_emitter_mut().unwrap().modules.swap(0, 1);
        (*effect.emitters[0].name_mut(), *effect.emitters[1].name_mut()) = ("Smoke".into(), "Flame".into());
        effect.emitters.swap(0, 1);
        effect.insert_items(None, 0, vec![Emitter::default().into()]);
    });
    assert_lines(&saved, &["\"emitters\": [", "{", "\"id\": 3,"]);
    assert_lines(&saved, &["{ // Above it.", "\"id\": 2,", "\"name\": \"Flame\","]);
    assert_lines(&saved, &["// The body.", "{", "\"id\": 1,", "\"name\": \"Smoke\","]);
    let water = r#"{ "type": "drag", "coefficient": 4, "id": 8 }, // Water."#;
    assert_lines(&saved, &[water, r#"{ "type": "drag", "coefficient": 0.25, "id": 7 } // Air."#]);
    assert_eq!(saved.orphans, [""; 0]);
}

#[test]
fn a_typed_file_with_no_ids_is_followed_too() {
    let typed = r#"{ "emitters": [{ "name": "A" }, /* second */ { "name": "B", "modules": [
        { "type": "gravity" /* down */ }, { "type": "drag" },
    ] }], "version": 1, "$schema": "s" }"#;
    let saved = saved(typed, |effect| {
        effect.remove_item(1);
        effect.emitters[0].as_emitter_mut().unwrap().modules.reverse();
    });
    assert_lines(&saved, &["/* second */", "{", "\"id\": 2,"]);
    assert_lines(&saved, &["{", "\"type\": \"gravity\", /* down */"]);
    assert_lines(&saved, &["\"version\": 1,", "\"$schema\": \"s\","]);
}

#[test]
fn a_value_that_returns_to_its_default_stays_for_its_comment() {
    let saved = saved(TIDY, |effect| effect.emitters[0].as_emitter_mut().unwrap().timing = Default::default());
    assert_eq!(saved.text, TIDY.replace("\"delay\": 0.5", "\"delay\": 0"));
}

#[test]
fn a_comment_whose_subject_is_gone_is_kept_and_reported() {
    let saved = saved(TIDY, |effect| {
        effect.remove_item(2);
        // The newcomer takes the id that is free again.
        assert_eq!(effect.insert_items(None, 1, vec![Emitter::default().into()]), [2]);
        effect.emitters[0].as_emitter_mut().unwrap().lifetime = Value::constant(3.0);
        effect.emitters[0].as_emitter_mut().unwrap().modules.clear();
    });
    assert_eq!(saved.orphans, ["\"min\"", "\"drag\"", "\"drag\"", "\"Smoke\""]);
    assert_lines(
        &saved,
        &["// About \"min\", which is no longer here:", "// Any shorter flickers.", "\"lifetime\": 3,"],
    );
    assert_lines(&saved, &["\"modules\": [", "// About \"drag\", which is no longer here:", "// Air."]);
    assert_lines(&saved, &["// About \"Smoke\" > \"speed\", which is no longer here:", "// Lazy.", "]"]);
}

#[test]
fn a_name_cannot_break_out_of_the_note_about_it() {
    let typed = r#"{ "version": 1, "emitters": [/* mine */ { "name": "a\n{}, */" }] }"#;
    assert!(saved(typed, |effect| effect.emitters.clear()).text.contains("/* mine */"));
}

#[test]
fn comments_follow_keys_bursts_and_parameters_which_have_no_ids() {
    let typed = r#"{ "version": 1, "parameters": [{ "name": "a" }, /* heat */ { "name": "b" }], "emitters": [{
        "emission": { "bursts": [{ "time": 0, "count": 1 }, /* encore */ { "time": 1, "count": 2 }] },
        "tilt": [0, /* yaw */ 5, 0],
        "modules": [{ "type": "size_over_life", "curve": [
            /* last */ { "t": 1, "value": 0 },
            { "t": 0, "value": 1, /* sharp */ "interpolation": "step" },
        ] }] }] }"#;
    let saved = saved(typed, |effect| {
        effect.parameters.remove(0);
        let emitter = effect.emitters[0].as_emitter_mut().unwrap();
        emitter.tilt = Value::constant([5.0, 0.0, 0.0]);
        emitter.emission.bursts.remove(0);
        emitter.emission.bursts[0].time = 2.0;
        let ModuleKind::SizeOverLife(size) = &mut emitter.modules[0].kind else { panic!("it is the only module") };
        size.curve.min.keys[0].interpolation = Interpolation::Linear;
        size.curve.min.keys.insert(1, motefx_effect::Key::new(0.5, 2.0));
    });
    assert!(saved.text.contains("/* heat */\n    { \"name\": \"b\""), "{}", saved.text);
    assert_lines(&saved, &["/* encore */", r#"{ "time": 2, "count": 2 }"#]);
    assert_lines(&saved, &["5,", "/* yaw */", "0,", "0"]);
    assert_lines(&saved, &["/* sharp */", "\"interpolation\": \"linear\""]);
    assert_lines(&saved, &["/* last */", r#"{ "t": 1, "value": 0 }"#]);
}

#[test]
fn a_comment_between_any_two_tokens_survives_any_edit() {
    let plain = parse(TIDY).to_json();
    let gaps = plain.match_indices(['{', '[', ':', ',', '}', ']']).flat_map(|(at, _)| [at, at + 1]);
    let gaps: Vec<_> = gaps.filter(|&at| plain[..at].matches('"').count().is_multiple_of(2)).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let (mut typed, mut comments) = (plain.clone(), Vec::new());
        for &at in gaps.iter().rev().filter(|_| rng.u8(..3) == 0) {
            let mark = format!("<{}>", comments.len());
            let forms = [format!("// {mark}\n"), format!("/* {mark} */"), format!("\n/* {mark}\n// */\n")];
            typed.insert_str(at, &forms[(at + round) % 3]);
            comments.push(mark);
        }
        let mut effect = parse(&typed);
        effect.emitters.truncate(round % 3);
        effect.all_emitters_mut().for_each(|emitter| emitter.lifetime = Value::constant(1.0));
        for _ in 0..2 {
            typed = Comments::read(typed.as_bytes(), ".".as_ref()).apply(&effect, ".".as_ref()).text;
            assert_eq!(parse(&typed), effect);
            assert!(comments.iter().all(|mark| typed.matches(mark).count() == 1), "round {round}:\n{typed}");
        }
    }
}

#[test]
fn saving_elsewhere_keeps_the_comments_and_the_way_to_the_schema() {
    let folder = Folder::new();
    let (effect, comments) = (parse(TIDY), Comments::read(TIDY.as_bytes(), &folder.path("")));
    let copy = folder.write("deep/copy.json", "");
    comments.save(&effect, &copy).unwrap();
    assert_eq!(fs::read_to_string(&copy).unwrap(), TIDY);
    folder.write("effect.schema.json", "{}");
    comments.save(&effect, &copy).unwrap();
    assert_eq!(fs::read_to_string(&copy).unwrap(), TIDY.replace("effect.schema", "../effect.schema"));
}

#[test]
fn an_export_has_neither() {
    let folder = Folder::new();
    let out = folder.path("out.json");
    folder.write("a.png", png(1));
    let export = folder.loader("").export(&parse(&TIDY.replace("builtin:dot", "a.png")), &out, Packaging::SingleFile);
    export.unwrap().write(None, Replace::OwnOutput).unwrap();
    let strict: serde_json::Value = serde_json::from_slice(&fs::read(out).unwrap()).unwrap();
    let keys: Vec<_> = strict.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["version", "name", "seed", "duration", "looping", "emitters", "embedded"]);
}
