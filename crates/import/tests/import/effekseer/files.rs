//! The containers, models, and files that are damaged or missing.

use std::io::Write;

use flate2::write::ZlibEncoder;
use glam::Vec3;
use motefx_effect::model::Renderer;
use motefx_effect::{Asset, Mesh};
use motefx_import::{Format, Impact, Options};

use super::*;

fn wrapped(data: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(data).expect("it is written");
    let packed = encoder.finish().expect("it is compressed");
    [b"EFKE\0\0\0\0INFO\x02\0\0\0..EDIT".as_slice(), &(packed.len() as u32).to_le_bytes(), &packed].concat()
}

/// The `.efkefc` that holds the same tree.
fn packed(xml: &str) -> Vec<u8> {
    wrapped(&editing_data(xml))
}

fn editing_data(xml: &str) -> Vec<u8> {
    fn list(nodes: Vec<roxmltree::Node<'_, '_>>, words: &mut Vec<String>, out: &mut Vec<u8>) {
        out.extend((nodes.len() as u16).to_le_bytes());
        for node in nodes {
            for (index, word) in [node.tag_name().name(), node.text().unwrap_or("")].into_iter().enumerate() {
                out.extend(&1_u32.to_le_bytes()[..4 * index]);
                out.extend((words.len() as u16).to_le_bytes());
                words.push(word.to_owned());
            }
            out.extend(1_u32.to_le_bytes());
            list(node.children().filter(roxmltree::Node::is_element).collect(), words, out);
        }
    }
    let (document, mut words, mut elements) =
        (roxmltree::Document::parse(xml).expect("it is XML"), Vec::new(), Vec::new());
    list(vec![document.root_element()], &mut words, &mut elements);
    let mut table = (words.len() as u16).to_le_bytes().to_vec();
    for (id, word) in (0_u16..).zip(&words) {
        table.extend([&(word.len() as u16).to_le_bytes(), word.as_bytes(), &id.to_le_bytes()].concat());
    }
    [table.clone(), table, elements].concat()
}

#[test]
fn both_containers_and_any_way_of_saving_give_the_same_effect() {
    let plain = imported(SAMPLE);
    assert_eq!((plain.format, plain.impact()), (Format::Effekseer, Impact::Harmless), "{:?}", plain.report);
    let utf16: Vec<u8> = format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let commas = SAMPLE.replace(">0.", ">0,").replace("-0.", "-0,");
    for file in [packed(SAMPLE), format!("\u{feff}\n{}", SAMPLE.replace('\n', "\r\n")).into(), utf16, commas.into()] {
        assert!(imported(file).effect == plain.effect);
    }
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let whole = packed(SAMPLE);
    for length in (4..whole.len()).step_by(7) {
        refused(&whole[..length], "damaged or cut short");
    }
    refused(&SAMPLE[..SAMPLE.len() / 2], "cut short");
    refused(wrapped(&vec![0; 17 << 20]), "limit of 16 MiB");
    refused(project(&("<a>".repeat(5000) + &"</a>".repeat(5000))), "levels of nested elements");
    refused(project(&"<Node/>".repeat(257)), "limit of 256 nodes");
    refused(project(""), "no node");
    refused(
        project(&node("Name=Puff CommonValues/Life/Max=long")),
        "in the node \"Puff\", Max is \"long\", which is not a number",
    );
    refused("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull");
}

#[test]
fn settings_that_nothing_read_are_named_but_unselected_branches_are_not() {
    let import = single(
        "LocationValues/PVA/Velocity/X=1 DrawingValues/Ring/VertexCount=3 CommonValues/Wobble=2 ScalingValues/Type=99",
    );
    assert_eq!(import.report.len(), 1, "{:?}", import.report);
    reports(&import, "no counterpart here: CommonValues/Wobble, ScalingValues/Type");
}

#[test]
fn a_texture_that_is_missing_or_an_lfs_pointer_gets_the_remedy() {
    let file = project(&node("RendererCommonValues/ColorTexture=Texture/glow.png"));
    reports(&imported(&file), "keep the effect's folders together");
    reports(
        &Folder::new().with("Texture/glow.png", "version https://git-lfs.github.com/spec/v1\n").import(&file),
        "git lfs pull",
    );
}

/// One triangle that faces +Z, with a red first corner.
fn efkmodel(version: u32) -> Vec<u8> {
    let mut words = vec![version];
    words.extend([1].repeat(match version {
        2 => 2,
        5.. => 3,
        _ => 1,
    }));
    words.push(3);
    for (x, y, color) in [(0.0, 0.0, 0xff00_00ff), (0.0, 2.0, u32::MAX), (3.0, 0.0, u32::MAX)] {
        words.extend([x, y, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, x / 3.0, y / 2.0].map(f32::to_bits));
        words.extend([0, 0].iter().filter(|_| version >= 6).chain([&color].into_iter().filter(|_| version >= 1)));
    }
    words.extend([1, 0, 1, 2]);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn mesh(import: &Import) -> &Mesh {
    match &named(import, "Node").renderer {
        Renderer::Mesh(own) if let Asset::Mesh(mesh) = &own.mesh => mesh,
        _ => panic!("no mesh: {:?}", import.report),
    }
}

fn front(mesh: &Mesh, triangle: &[u32]) -> (Vec3, Vec3) {
    let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(mesh.positions()[triangle[corner] as usize]));
    ((b - a).cross(c - a), a + b + c)
}

#[test]
fn a_model_of_any_version_is_found_by_the_stem_of_its_source() {
    let file = project(&node("DrawingValues/Type=5 DrawingValues/Model/Model=Parts/blade.fbx"));
    let with = |model: &[u8]| {
        Folder::new().with("Parts/blade.efkmodel", model).import_with(&file, &Options::default()).expect("it imports")
    };
    for version in 0..=6 {
        let import = with(&efkmodel(version));
        let mesh = mesh(&import);
        assert_eq!((mesh.positions()[2], mesh.uvs()[1]), ([3.0, 0.0, 0.0], [0.0, 1.0]));
        assert_eq!(front(mesh, mesh.indices()).0, Vec3::Z * 6.0);
        assert_eq!(mesh.colors().first(), (version > 0).then_some(&[1.0, 0.0, 0.0, 1.0]));
        assert!(import.inputs.iter().any(|path| path.ends_with("blade.efkmodel")));
    }
    reports(&with(&efkmodel(5)[..100]), "cut short");
    reports(&imported(&file), "a ball takes its place");
}

#[test]
fn a_procedural_sphere_is_round_and_faces_outwards() {
    let models = format!(
        "<ProceduralModel><ProceduralModels>{}</ProceduralModels></ProceduralModel>",
        xml("Model/Shape/Radius=0.5")
    );
    let settings = "DrawingValues/Type=5 DrawingValues/Model/ModelReference=1 DrawingValues/Model/Reference=0";
    let import = imported(project_with("1.62", &node(settings), &models));
    let mesh = mesh(&import);
    assert_eq!(mesh.positions().len(), 100);
    mesh.positions().iter().for_each(|&place| near([Vec3::from(place).length()], [0.5], 1e-4));
    let outward: Vec<f32> = mesh
        .indices()
        .chunks(3)
        .map(|triangle| front(mesh, triangle))
        .map(|(normal, middle)| normal.dot(middle))
        .collect();
    assert!(outward.iter().all(|&share| share > -1e-6) && outward.iter().sum::<f32>() > 1.0);
}

#[test]
fn any_damage_to_a_binary_file_gives_an_error_or_a_report() {
    let nodes = [("Output", serde_json::json!([{ "Value": 1 }])), ("Panner", serde_json::json!([{ "Value1": 2 }]))];
    let seeds = [editing_data(SAMPLE), efkmodel(5), materials::efkmat(&nodes, &[(1, "Output", 0, "Emissive")])];
    let user = project(&node(
        "DrawingValues/Type=5 DrawingValues/Model/Model=a.efkmodel RendererCommonValues/Material=128 \
         RendererCommonValues/MaterialFile/Path=a.efkmat",
    ));
    let mut imports = 0;
    for round in 0..100 {
        let mut random = fastrand::Rng::with_seed(round);
        let [effect, model, material] = seeds.clone().map(|mut file| {
            let at = random.usize(..file.len());
            file[at] = random.u8(..);
            file
        });
        let folder = Folder::new().with("a.efkmodel", model).with("a.efkmat", material);
        imports += u32::from(folder.import_with(wrapped(&effect), &Options::default()).is_ok());
        compile(&folder.import(&user).effect);
    }
    assert!((10..100).contains(&imports), "{imports} of the damaged effects were imported");
}
