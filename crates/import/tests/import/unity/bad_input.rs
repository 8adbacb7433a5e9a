//! Files as they really come, and those past a limit.

use motefx_import::{Options, import, import_file};

use super::prefabs::instance;
use super::*;
use crate::support::{compile, count_near, imported, refused, reports};

pub fn binary() -> Vec<u8> {
    [&[0; 11][..], &[22], &[0; 36], b"2021.3.1f1\0"].concat()
}

#[test]
fn line_ends_marks_and_wrapped_values_change_nothing() {
    let clean = prefab(&["m_LocalScale: {x: 2, y: 2, z: 2}"], &[], &[]);
    let wrapped =
        clean.replace("y: 2, ", "y: 2,\n    ").replace("  m_IsActive", "  m_TagString: 'one\n\n'\n  m_IsActive");
    for text in [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean}"), wrapped] {
        assert_eq!(imported(text).effect, imported(&clean).effect);
    }
}

#[test]
fn what_cannot_be_read_is_named_with_the_remedy() {
    let clean = prefab(&[], &[], &[]);
    refused(binary(), "Force Text");
    refused(format!("fileFormatVersion: 2\nguid: {}\n", guid(1)), "a Unity .meta file");
    refused(HEADER.to_owned() + &object(1, "Empty", 0, &[]), "holds no Particle System");
    refused(clean.replace("lengthInSec: 2", "lengthInSec: 2,5"), "lengthInSec: expected a number, found \"2,5\"");
    refused(clean.replace("  looping", "<<<<<<< HEAD\n  looping"), "merge conflict");
    refused(&clean[..clean.find("  InitialModule").expect("it has one")], "cut short");
    refused(prefab(&[], &[&format!("deep: {}{}", "[".repeat(100), "]".repeat(100))], &[]), "limit of 64 levels");
    let crowd: String = (1..=257).map(|id| object(id * 10, "One", 0, &[]) + &system(id * 10, &[], &[])).collect();
    refused(HEADER.to_owned() + &crowd, "limit of 256 particle systems");
}

#[test]
fn a_prefab_that_holds_itself_and_a_system_that_starts_itself_are_reported() {
    let own =
        prefab(&[], &["SubModule: {enabled: 1, subEmitterDeath: {fileID: 12}}"], &[]) + &instance(4096, 1, 11, &[], "");
    let import = Folder::new().with_asset("Effects/Main.prefab", 1, "", "").import_prefab(&own);
    reports(&import, "Main.prefab holds itself");
    reports(&import, "leads back to itself");
    count_near(&import, 1.0, 1.0, 0.0);
}

#[test]
fn a_chain_of_prefabs_that_doubles_is_refused() {
    let mut folder = Folder::new().with_asset("1.prefab", 1, prefab(&[], &[], &[]), "");
    for level in 2..=30_u8 {
        let inner = |side: i64| instance(side << (2 * level), level - 1, 2, &[], "");
        let text = [HEADER, &object(1, "Level", 0, &[]), &inner(1), &inner(2)].concat();
        folder = folder.with_asset(&format!("{level}.prefab"), level, text, "");
    }
    let error = import_file(&folder.0.path().join("Assets/30.prefab"), &Options::default()).expect_err("it is refused");
    assert!(error.to_string().contains("over the limit"), "{error}");
}

#[test]
fn no_number_makes_an_effect_that_does_not_play() {
    let text = include_str!("../fixtures/fountain.prefab");
    assert_eq!(imported(text).effect.all_emitters().count(), 2);
    let odd = ["0", "-1", "1", "2", "3", "4", "1e-30", "1e30", "-1e30", "Infinity", "NaN", "9223372036854775807"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let words = text.split(": ").map(|word| match word.split_at(word.find([',', '}', '\n']).unwrap_or(0)) {
            (number, rest)
                if number.parse::<f32>().is_ok() && !matches!(number, "10" | "11" | "20") && random.u8(..12) == 0 =>
            {
                odd[random.usize(..odd.len())].to_owned() + rest
            }
            _ => word.to_owned(),
        });
        let changed = words.collect::<Vec<_>>().join(": ");
        match import(changed.as_bytes(), None, &Options::default()) {
            Ok(import) => drop(compile(&import.effect)),
            Err(error) => assert!(error.to_string().contains("limit"), "{error}\n{changed}"),
        }
    }
}
