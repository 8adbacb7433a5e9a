//! Unity's files, written with only the fields that each test is about.

mod assets;
mod bad_input;
mod materials;
mod modules;
mod prefabs;

use motefx_effect::model::Emitter;
use motefx_import::{Import, Options, import_file};

use crate::support::Folder;

const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

/// Turns +Z to point up.
const UPWARD: &str = "m_LocalRotation: {x: -0.7071068, y: 0, z: 0, w: 0.7071068}";
const ONE_BURST: &str = "EmissionModule: {enabled: 1, m_Bursts: [{time: 0, countCurve: {scalar: 1}}]}";
const MANY: &str = "EmissionModule: {enabled: 1, m_Bursts: [{time: 0, countCurve: {scalar: 400}}]}";

fn section(class: u32, id: i64, name: &str, fields: &[&str]) -> String {
    let lines: String = fields.iter().flat_map(|field| field.lines()).map(|line| format!("  {line}\n")).collect();
    format!("--- !u!{class} &{id}\n{name}:\n{lines}")
}

/// A game object, and its transform with the next id.
fn object(id: i64, name: &str, father: i64, transform: &[&str]) -> String {
    let links = [format!("m_GameObject: {{fileID: {id}}}"), format!("m_Father: {{fileID: {father}}}")];
    section(1, id, "GameObject", &[&format!("m_Name: {name}"), "m_IsActive: 1"])
        + &section(4, id + 1, "Transform", &[transform, &[&links[0], &links[1]]].concat())
}

/// A system and its renderer for the object with this id, with the two ids after its transform's.
fn system(id: i64, fields: &[&str], renderer: &[&str]) -> String {
    let owner = format!("m_GameObject: {{fileID: {id}}}");
    let mut usual = vec![&owner, "serializedVersion: 8", "lengthInSec: 2", "looping: 0", "scalingMode: 1", ONE_BURST];
    usual.push("InitialModule: {enabled: 1, startLifetime: {scalar: 3}, startSpeed: {scalar: 2}}");
    let key = |field: &str| field.split(':').next().map(str::to_owned);
    usual.retain(|usual| !fields.iter().any(|field| key(field) == key(usual)));
    section(198, id + 2, "ParticleSystem", &[fields, &usual].concat())
        + &section(199, id + 3, "ParticleSystemRenderer", &[renderer, &[&owner, "m_ApplyActiveColorSpace: 1"]].concat())
}

fn prefab(transform: &[&str], fields: &[&str], renderer: &[&str]) -> String {
    format!("{HEADER}{}{}", object(10, "Sparks", 0, transform), system(10, fields, renderer))
}

/// A curve that runs straight from `start` to `end`.
fn ramp(start: f32, end: f32) -> String {
    let key =
        |time: u8, value: f32| format!("{{time: {time}, value: {value}, inSlope: {0}, outSlope: {0}}}", end - start);
    format!("{{minMaxState: 1, scalar: 1, maxCurve: {{m_Curve: [{}, {}]}}}}", key(0, start), key(1, end))
}

fn guid(number: u8) -> String {
    format!("{number:032x}")
}

impl Folder {
    fn with_asset(self, name: &str, number: u8, contents: impl AsRef<[u8]>, settings: &str) -> Self {
        let meta = format!("fileFormatVersion: 2\nguid: {}\nAnyImporter: {{{settings}}}\n", guid(number));
        self.with(&format!("Assets/{name}"), contents).with(&format!("Assets/{name}.meta"), meta)
    }

    #[track_caller]
    fn import_prefab(self, text: &str) -> Import {
        let folder = self.with("Assets/Effects/Main.prefab", text);
        import_file(&folder.0.path().join("Assets/Effects/Main.prefab"), &Options::default()).expect("it imports")
    }
}

fn first(import: &Import) -> &Emitter {
    import.effect.all_emitters().next().expect("it has an emitter")
}
