//! The tree of objects, nested prefabs and packages.

use std::io::Write;

use motefx_import::{Options, import_file};

use super::*;
use crate::support::{aged, count_near, imported, near, png, reports};

/// An instance of the prefab with this number. Each change is a target, a path and a value.
pub fn instance(id: i64, number: u8, father: i64, changes: &[(i64, &str, &str)], more: &str) -> String {
    let change = |(target, path, value): &(i64, &str, &str)| {
        format!("{{target: {{fileID: {target}, guid: {}}}, propertyPath: '{path}', {value}}}", guid(number))
    };
    let changes = changes.iter().map(change).collect::<Vec<_>>().join(",\n    ");
    let modification =
        format!("m_Modification: {{m_TransformParent: {{fileID: {father}}}, m_Modifications: [{changes}], {more}}}");
    section(
        1001,
        id,
        "PrefabInstance",
        &[&modification, &format!("m_SourcePrefab: {{fileID: 100100000, guid: {}}}", guid(number))],
    )
}

#[test]
fn each_scaling_mode_takes_its_own_part_of_the_hierarchy() {
    let shape = "ShapeModule: {enabled: 1, type: 4, angle: 0, radius: 0, m_Position: {y: 1}}";
    for (mode, position, size) in [(0, [2.0, 6.0, -12.0], 6.0), (1, [2.0, 3.0, -6.0], 3.0), (2, [2.0, 6.0, -2.0], 1.0)]
    {
        let root = object(1, "Root", 0, &["m_LocalScale: {x: 2, y: 2, z: 2}", "m_LocalPosition: {x: 50}"]);
        let own = object(10, "Sparks", 2, &["m_LocalScale: {x: 3, y: 3, z: 3}", "m_LocalPosition: {x: 1}"]);
        let import =
            imported(format!("{HEADER}{root}{own}{}", system(10, &[&format!("scalingMode: {mode}"), shape], &[])));
        let (_, particle) = &aged(&import, 0, 1.0)[0];
        near(particle.position, position, 0.01);
        near([particle.size], [size], 0.01);
    }
}

#[test]
fn objects_become_groups_and_inactive_ones_are_reported() {
    let quarter = "m_LocalRotation: {x: 0, y: 0.7071068, z: 0, w: 0.7071068}";
    let mut text = prefab(&[], &[], &[]) + &object(5, "Pair", 11, &[quarter]);
    for (id, name) in [(20, "Left"), (30, "Right"), (40, "Off")] {
        let own = object(id, name, 6, &["m_LocalPosition: {z: 1}"]) + &system(id, &[], &[]);
        text += &if name == "Off" { own.replace("m_IsActive: 1", "m_IsActive: 0") } else { own };
    }
    let import = imported(text);
    let names: Vec<_> = import.effect.nodes().iter().map(|node| (node.item.name(), node.depth)).collect();
    assert_eq!(names, [("Sparks", 0), ("Pair", 0), ("Left", 1), ("Right", 1)]);
    near(aged(&import, 1, 1.0)[0].1.position, [3.0, 0.0, 0.0], 0.01);
    reports(&import, "inactive: Off");
}

#[test]
fn overrides_reach_through_two_levels_and_leave_other_instances_alone() {
    let (inner, big) = (0x1234_5678_9abc_def0_i64, "EmissionModule.m_Bursts.Array.data[1].countCurve.scalar");
    let variant =
        format!("{HEADER}{}", instance(inner, 1, 0, &[(12, "InitialModule.startSpeed.scalar", "value: 5")], ""));
    let changes = [
        (inner ^ 12, "EmissionModule.m_Bursts.Array.size", "value: 2"),
        (inner ^ 12, big, "value: 6"),
        (inner ^ 11, "m_LocalPosition.y", "value: 4"),
        (999, "gone", "value: 1"),
    ];
    let main =
        [HEADER, &object(1, "Root", 0, &[]), &instance(4096, 2, 2, &changes, ""), &instance(8192, 1, 2, &[], "")]
            .concat();
    let main = main + &instance(16384, 1, 2, &[], "m_RemovedComponents: [{fileID: 12}]");
    let folder =
        Folder::new().with_asset("a.prefab", 1, prefab(&[], &[], &[]), "").with_asset("b/b.prefab", 2, variant, "");
    let import = folder.import_prefab(&main);
    count_near(&import, 1.0, 8.0, 0.0);
    near(aged(&import, 0, 1.0)[6].1.position, [0.0, 4.0, -5.0], 0.01);
    near(aged(&import, 1, 1.0)[0].1.position, [0.0, 0.0, -2.0], 0.01);
}

#[test]
fn a_stripped_object_stands_for_one_in_an_instance() {
    let alias = ["m_CorrespondingSourceObject: {fileID: 11}", "m_PrefabInstance: {fileID: 4096}"];
    let alias = section(4, 77, "Transform", &alias).replace("&77", "&77 stripped");
    let moved = instance(4096, 1, 2, &[(11, "m_LocalPosition.x", "value: 7")], "");
    let main =
        [HEADER, &object(1, "Root", 0, &[]), &moved, &alias, &object(20, "Added", 77, &[]), &system(20, &[], &[])]
            .concat();
    let import = Folder::new().with_asset("a.prefab", 1, prefab(&[], &[], &[]), "").import_prefab(&main);
    near(aged(&import, 1, 1.0)[0].1.position, [7.0, 0.0, -2.0], 0.01);
}

fn package(assets: &[(u8, &str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (number, path, contents) in assets {
        for (name, bytes) in [("asset", *contents), ("pathname", format!("{path}\n00").as_bytes())] {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            archive.append_data(&mut header, format!("{}/{name}", guid(*number)), bytes).expect("it is added");
        }
    }
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&archive.into_inner().expect("it ends")).and_then(|()| packed.finish()).expect("it packs")
}

#[test]
fn a_package_is_read_without_writing_anything() {
    let effect = prefab(&[], &[], &[&materials::named(2)]);
    let (material, picture) =
        (materials::material("fileID: 10720, guid: 0000000000000000f000000000000000", "", "", ""), png(6, 2, [9; 4]));
    let mut assets = vec![
        (1, "../../Assets/Fire.prefab", effect.as_bytes()),
        (2, "/a.mat", material.as_bytes()),
        (3, "C:\\a.png", &picture),
    ];
    let folder = Folder::new().with("in/one.unitypackage", package(&assets));
    assets.push((4, "Assets/Smoke.prefab", effect.as_bytes()));
    let two = package(&assets);
    let folder = folder.with("in/two.unitypackage", &two).with("in/cut.unitypackage", &two[..two.len() / 2]);
    let open = |name: &str| import_file(&folder.0.path().join("in").join(name), &Options::default());
    let import = open("one.unitypackage").expect("it imports");
    assert_eq!((import.effect.name.as_str(), crate::support::texture(&import).dimensions()), ("Fire", (6, 2)));
    assert!(open("two.unitypackage").expect_err("it is refused").to_string().contains("holds 2 effects"));
    assert!(open("cut.unitypackage").expect_err("it is refused").to_string().contains("download it again"));
    assert_eq!(open("two.unitypackage/Assets/Smoke.prefab").expect("it imports").effect.name, "Smoke");
    let count = |name: &str| std::fs::read_dir(folder.0.path().join(name)).expect("it lists").count();
    assert_eq!([count(""), count("in")], [3, 3]);
}
