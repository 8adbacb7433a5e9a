//! The interface in Chinese and Japanese, and input methods.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use egui::accesskit::Role;
use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{Event, FontProvider, ImeEvent, Key, Modifiers};
use motefx_editor::commands::Command;
use motefx_editor::{Host, Language, sentence_case};
use motefx_effect::graph::NODE_TYPES;
use motefx_effect::param::{Param, Record, Variant};
use motefx_effect::{Effect, Value};
use tempfile::TempDir;

use super::session::{CTRL, Session, effect_of, sample, window};

fn start(folder: &Arc<TempDir>, change: impl FnOnce(&mut Host)) -> Session {
    std::fs::write(folder.path().join("effect.json"), effect_of(&sample()).to_json()).expect("it is written");
    Session::start_on(folder.clone(), Some("effect.json"), window(), change)
}

fn folder() -> Arc<TempDir> {
    Arc::new(tempfile::tempdir().expect("a temporary folder"))
}

fn variant_texts(variant: &Variant) -> [String; 3] {
    [sentence_case(variant.tag), variant.doc.into(), variant.section.into()]
}

/// The name and the help of every field and choice under `record`.
fn collect(record: &mut dyn Record, texts: &mut BTreeSet<String>, depth: usize) {
    let variants = record.as_choice().map_or(&[][..], |choice| choice.variants());
    texts.extend(variants.iter().flat_map(variant_texts));
    for index in 0..variants.len().max(1) {
        record.as_choice().zip(variants.get(index)).into_iter().for_each(|(choice, one)| _ = choice.select(one.tag));
        record.visit(&mut |info, param| {
            if !info.internal && !info.flattened {
                texts.extend([sentence_case(info.name), info.doc.into()]);
            }
            match param {
                Param::Group(group) => collect(group, texts, depth),
                // A group's members are what the effect's own list holds, and nodes have a table of their own.
                Param::List(_) if info.name == "nodes" || info.name == "emitters" && depth > 0 => {}
                Param::Optional(list) | Param::List(list) => collect(list.add(), texts, depth + 1),
                Param::Choice(choice) => texts.extend(choice.variants().iter().flat_map(variant_texts)),
                _ => {}
            }
        });
    }
}

/// `scripts/translations` reads the source, and this reads what the editor is really given.
#[test]
fn each_catalogue_has_every_field_choice_node_and_command() {
    let mut texts = BTreeSet::from_iter(Command::ALL.iter().map(|command| command.label().to_owned()));
    collect(&mut Effect::default(), &mut texts, 0);
    for node in &NODE_TYPES {
        texts.extend([node.variant.doc.to_owned(), node.variant.section.to_owned()]);
        texts.extend(node.sockets.iter().map(|socket| socket.doc().to_owned()));
    }
    texts.retain(|text| text.contains(char::is_lowercase));
    assert!(texts.len() > 1200);
    for language in [Language::Chinese, Language::Japanese] {
        let lacking: Vec<_> = texts.iter().filter(|text| language.translation("", text).is_none()).collect();
        assert!(
            lacking.is_empty(),
            "{language:?} lacks {lacking:#?}; run scripts/translations update, and fill them in"
        );
    }
}

#[test]
fn the_first_of_the_systems_languages_that_it_has_is_used() {
    for (locales, expected) in [
        ("ja-JP en-US", Language::Japanese),
        ("de-DE zh_CN.UTF-8 en", Language::Chinese),
        ("zh-Hans-HK", Language::Chinese),
        ("zh-TW zh-Hant ja", Language::Japanese),
        ("en-GB ja", Language::English),
        ("C jam", Language::English),
    ] {
        assert_eq!(
            Language::of_locales(&locales.split(' ').map(String::from).collect::<Vec<_>>()),
            expected,
            "{locales}"
        );
    }
}

/// The harness panics on a character that no font has.
#[test]
fn the_menu_changes_the_language_and_its_font_and_searches_find_both_names() {
    let (folder, asked) = (folder(), Arc::new(Mutex::new(Vec::new())));
    let mut session = start(&folder, |host| {
        let (fonts, asked) = (host.fonts.clone(), asked.clone());
        host.locales = vec!["ja-JP".into()];
        host.fonts = Arc::new(move |tag| {
            asked.lock().unwrap().extend(tag.map(String::from));
            fonts(tag)
        });
    });
    assert_eq!(*asked.lock().unwrap(), ["ja"]);
    session.select("Mist", Modifiers::NONE);
    session.type_in("サイズ", "１。５");
    assert_eq!((&session.emitter(2).size, session.steps()), (&Value::constant(1.5), vec!["サイズを変更"]));
    for query in ["寿命", "lifetime"] {
        session.press(CTRL, Key::F);
        session.press(CTRL, Key::A);
        session.send(Event::Text(query.into()));
        assert!(session.has(Role::Label, "寿命") && !session.has(Role::Label, "サイズ"), "{query}");
    }
    session.press(Modifiers::NONE, Key::Escape);
    session.run(Command::AddModule);
    session.enter("ほーみんぐ");
    assert_eq!(session.json()["emitters"][2]["modules"][1]["type"], "homing");

    session.node(Role::Button, "表示").click();
    session.settle();
    ["言語 (Language)", "简体中文"].into_iter().for_each(|label| session.click(label));
    assert!(session.has(Role::Button, "文件") && *asked.lock().unwrap() == ["ja", "zh-CN"]);
    assert!(start(&folder, |_| {}).has(Role::Button, "文件"));
}

struct NoFonts;

impl FontProvider for NoFonts {
    fn font_for(&self, _: &FallbackRequest<'_>) -> Option<FontInsert> {
        None
    }
}

#[test]
fn with_no_font_it_stays_in_english_and_says_what_to_install() {
    let mut session = start(&folder(), |host| {
        host.locales = vec!["zh-CN".into()];
        host.fonts = Arc::new(|_| Arc::new(NoFonts));
    });
    assert!(session.shows("no font for Simplified Chinese is installed"));
    ["View", "Language", "Japanese"].into_iter().for_each(|label| session.click(label));
    assert!(session.shows("no font for Japanese is installed") && session.has(Role::Button, "File"));
}

#[test]
fn keys_that_an_input_method_uses_do_not_reach_the_editor() {
    let mut session = start(&folder(), |host| host.locales = vec!["ja".into()]);
    let compose = |session: &mut Session, text: &str| {
        session.send(Event::Ime(ImeEvent::Preedit { text: "ほのお".into(), active_range_chars: None }));
        for key in [Key::Space, Key::ArrowDown, Key::Backspace, Key::Escape, Key::Tab, Key::Enter] {
            session.press(Modifiers::NONE, key);
        }
        session.press(CTRL, Key::K);
        session.send(Event::Ime(ImeEvent::Commit(text.into())));
        session.press(Modifiers::NONE, Key::Enter);
    };
    session.select("Mist", Modifiers::NONE);
    session.press(Modifiers::NONE, Key::F2);
    compose(&mut session, "炎");
    session.run(Command::AddEmitter);
    compose(&mut session, "雨");
    assert_eq!(session.names(), ["Rocket", "Stars", "炎", "Rain"]);
    assert!(session.steps().len() == 2 && !session.editor().tab().preview.playback.is_playing());
}
