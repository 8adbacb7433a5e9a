//! Effects that are used as parts of others.

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use motefx_editor::commands::Command;
use motefx_effect::{Asset, Effect};
use serde_json::{Value as Json, json};

use super::session::{CTRL, Session};
use super::tree::spell;

/// `rate` particles a second, times the parameter, that live for 1 s.
fn spark(rate: u32) -> String {
    let emitter =
        json!({ "name": "Dot", "emission": { "rate": { "value": rate, "parameter": "heat" } }, "lifetime": 1 });
    json!({ "version": 1, "parameters": [{ "name": "heat", "max": 4 }], "emitters": [emitter] }).to_string()
}

fn using(file: &str) -> Json {
    json!({ "version": 1, "emitters": [
        { "type": "effect", "name": "Spark", "file": file },
        { "name": "Mist", "emission": { "rate": 5 }, "lifetime": 1 }] })
}

impl Session {
    fn live(&self) -> usize {
        self.editor().tab().preview.stats.live()
    }

    #[track_caller]
    fn wait_for_live(&mut self, count: usize) {
        self.wait_until(&format!("{count} are alive"), |session| session.live() == count);
        self.settle();
    }

    fn places(&self) -> Vec<[i32; 3]> {
        let particles = self.editor().tab().preview.drawn_particles();
        let mut places: Vec<_> =
            particles.iter().map(|it| (it.position * 100.0).round().as_ivec3().to_array()).collect();
        places.sort_unstable();
        places
    }
}

/// The part's file appears only after the effect is open. Its 10 particles a second and the mist's 5 are all alive.
fn with_spark() -> Session {
    let mut session = Session::with(&using("parts/spark.json"));
    session.write("parts/spark.json", spark(10));
    session.seek(2.03);
    session.wait_for_live(15);
    session
}

#[test]
fn a_group_becomes_a_part_and_is_unpacked_with_the_same_particles() {
    let mut session = Session::with(&spell());
    session.seek(2.02);
    let before = session.places();
    session.write("parts/other.txt", "");
    session.will_choose("parts/cast");
    session.run(Command::MakePart);
    assert_eq!(session.item("Cast").as_part().map(|part| &part.file), Some(&Asset::File("parts/cast.json".into())));
    let saved = Effect::parse(session.read("parts/cast.json").as_bytes()).expect("it opens").effect;
    assert_eq!(saved.all_emitters().map(|emitter| emitter.name.as_str()).collect::<Vec<_>>(), ["Glow", "Motes"]);
    assert_eq!((before.len(), session.places()), (32, before.clone()));
    session.click("Unpack");
    assert_eq!((session.outline().as_str(), session.places()), ("Cast[Glow Motes] Bolt Shards", before));
    assert_eq!(session.steps(), ["Unpack", "Make a reusable part"]);
}

#[test]
fn a_part_is_never_saved_over_a_file_in_use() {
    let mut session = with_spark();
    session.select("Mist", Modifiers::NONE);
    for file in ["effect.json", "parts/spark.json"] {
        let before = session.read(file);
        session.will_choose(file);
        session.run(Command::MakePart);
        assert!(session.shows("Cannot make"), "{file}");
        session.press(Modifiers::NONE, Key::Escape);
        assert_eq!((session.read(file), session.document().is_modified()), (before, false));
    }
}

#[test]
fn a_parts_parameter_is_set_for_one_use_and_reset() {
    let mut session = with_spark();
    session.type_in("heat", "3");
    assert_eq!((session.json()["emitters"][0]["set"].clone(), session.live()), (json!({ "heat": 3 }), 35));
    session.node(Role::Label, "heat").click_secondary();
    session.settle();
    session.click("Reset to default");
    assert_eq!((session.document().is_modified(), session.live()), (false, 15));
}

#[test]
fn an_edit_of_a_part_shows_where_it_is_used_whether_it_is_saved_or_not() {
    let mut session = with_spark();
    let edit = |session: &mut Session, rate: &str| {
        session.click("Open part");
        assert_eq!(session.document().title(), "spark");
        session.type_in("Rate", rate);
    };
    edit(&mut session, "20");
    session.run(Command::PreviousTab);
    assert_eq!((session.live(), session.read("parts/spark.json")), (25, spark(10)));

    session.run(Command::NextTab);
    session.run(Command::CloseTab);
    session.click("Don't save");
    assert_eq!(session.live(), 15);

    edit(&mut session, "30");
    session.press(CTRL, Key::S);
    session.run(Command::CloseTab);
    assert_eq!(session.live(), 35);

    session.write("parts/spark.json", spark(100));
    session.wait_for_live(105);
    assert!(!session.document().is_modified());
}

#[test]
fn a_missing_part_is_an_error_on_its_row_and_the_rest_plays_and_is_edited() {
    let mut session = Session::with(&using("gone.json"));
    session.seek(2.03);
    assert!(session.shows("Spark: gone.json"));
    session.select("Mist", Modifiers::NONE);
    session.type_in("Rate", "10");
    assert_eq!((session.live(), &session.editor().tab().preview.compiled.error), (10, &None));

    session.write("spark.json", spark(10));
    session.select("Spark", Modifiers::NONE);
    session.will_choose("spark.json");
    session.click("File");
    session.click("From file…");
    assert!(!session.shows("gone.json") && session.live() == 20);
}

#[test]
fn a_circle_of_parts_shows_before_it_is_saved() {
    let mut session = with_spark();
    session.click("Open part");
    session.will_choose("effect.json");
    session.run(Command::AddPart);
    session.seek(2.03);
    assert!(session.shows("in a circle"));
    assert_eq!(session.live(), 10);
    session.run(Command::PreviousTab);
    assert!(session.shows("Spark: ") && session.shows("in a circle"));
    assert_eq!(session.live(), 5);
}

#[test]
fn a_built_in_part_is_added() {
    let mut session = Session::with(&json!({ "version": 1 }));
    session.press(Modifiers::SHIFT, Key::A);
    session.enter("part: shock");
    session.seek(0.15);
    assert!(session.json()["emitters"][0]["file"].as_str().is_some_and(|file| file.starts_with("builtin:shock")));
    assert!(session.live() > 0 && session.editor().tab().preview.compiled.warnings.is_empty());
}

#[test]
fn adding_a_part_lengthens_an_effect_that_would_cut_it() {
    for (duration, expected) in [(1, 3.0), (5, 5.0)] {
        let mut session = Session::with(&json!({ "version": 1, "duration": duration }));
        session.write("long.json", json!({ "version": 1, "duration": 3, "looping": false }).to_string());
        session.will_choose("long.json");
        session.run(Command::AddPart);
        session.settle();
        assert_eq!(session.editor().tab().document.effect.duration, expected);
    }
}

#[test]
fn rescaling_reaches_into_parts() {
    let mut session = with_spark();
    let before = session.places();
    session.run(Command::Rescale);
    session.type_in("Size factor", "2");
    assert!(session.item("Spark").as_part().is_some());
    let heights = |places: &[[i32; 3]]| places.iter().map(|place| place[1]).sum::<i32>();
    assert!((heights(&session.places()) - 2 * heights(&before)).abs() <= 23, "each of 15 is rounded to 1 cm");
    session.type_in("Time factor", "2");
    session.click("Apply");
    assert_eq!(session.outline(), "Spark[Dot] Mist");
    assert_eq!(session.emitter(0).lifetime.min.sample(0.0)[0], 2.0);
    assert_eq!(session.read("parts/spark.json"), spark(10));
}
