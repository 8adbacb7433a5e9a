//! Meshes and sprites.

use motefx_effect::model::Renderer;
use motefx_effect::{Asset, Mesh};
use motefx_import::Import;

use super::*;
use crate::support::{self, count_near, encoded, imported, near};

fn mesh_of(folder: Folder, id: i64) -> Mesh {
    let import = folder.import_prefab(&prefab(
        &[],
        &[],
        &["m_RenderMode: 4", &format!("m_Mesh: {{fileID: {id}, guid: {}}}", guid(5))],
    ));
    match &first(&import).renderer {
        Renderer::Mesh(drawn) if let Asset::Mesh(mesh) = &drawn.mesh => Mesh::clone(mesh),
        _ => panic!("no mesh: {:?}", import.report),
    }
}

#[test]
fn a_models_mesh_is_found_by_name_and_scaled_by_its_settings() {
    let part = |id: u8, name: &str, x: u8| {
        format!(
            "Geometry: {id}, \"Geometry::\", \"Mesh\" {{\nVertices: *9 {{\na: {x},0,50,0,10,0,0,0,0\n}}\n\
             PolygonVertexIndex: *3 {{\na: 0,1,-3\n}}\n}}\nModel: {}, \"Model::{name}\", \"Mesh\" {{\n}}\n",
            id + 1
        )
    };
    let links = "C: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",4,0\nC: \"OO\",3,4\n";
    let objects = part(1, "Other", 100) + &part(3, "disc_generator1", 200);
    let file = format!("; FBX 7.4.0 project file\nObjects: {{\n{objects}}}\nConnections: {{\n{links}}}\n");
    let model = |settings: &str| Folder::new().with_asset("a.fbx", 5, &file, settings);
    let old = model("fileIDToRecycleName: {4300000: disc_generator1}, meshes: {globalScale: 3, useFileScale: 1}");
    near(mesh_of(old, 4_300_000).positions()[0], [-6.0, 0.0, -1.5], 1e-4);
    // The id that Unity gives a mesh of that name.
    near(mesh_of(model(""), 7_779_851_965_599_567_157).positions()[0], [-200.0, 0.0, -50.0], 1e-4);
}

#[test]
fn a_mesh_asset_is_mirrored_and_keeps_its_front() {
    let hex = |numbers: &[f32]| {
        numbers.iter().map(|number| format!("{:08x}", number.to_bits().swap_bytes())).collect::<String>()
    };
    // Places in one stream, and after its padding, texture coordinates of half precision in the next.
    let data = hex(&[0.0, 0.0, 2.0, 0.0, 1.0, 2.0, 1.0, 0.0, 2.0, 0.0, 0.0, 0.0]) + "000000000000003c00380034";
    let channels = "[{dimension: 3}, {}, {}, {}, {stream: 1, format: 1, dimension: 2}, {}, {}, {}, {}]";
    let vertices = format!("m_VertexData: {{m_VertexCount: 3, m_Channels: {channels}, _typelessdata: {data}}}");
    let asset =
        section(43, 4_300_000, "Mesh", &["m_SubMeshes: [{indexCount: 3}]", "m_IndexBuffer: 000001000200", &vertices]);
    let mesh = mesh_of(Folder::new().with_asset("a.asset", 5, HEADER.to_owned() + &asset, ""), 4_300_000);
    let corner = mesh.positions().iter().position(|place| *place == [1.0, 0.0, -2.0]).expect("it is mirrored");
    assert_eq!((mesh.uvs()[corner], mesh.normals()[corner]), ([0.5, 0.75], [0.0, 0.0, 1.0]));
}

#[test]
fn several_meshes_share_the_births() {
    let mesh = |key: &str, id: u32| format!("{key}: {{fileID: {id}, guid: 0000000000000000e000000000000000}}");
    let meshes = [mesh("m_Mesh", 10202), mesh("m_Mesh1", 10207), mesh("m_Mesh2", 10208)];
    let import: Import = imported(prefab(&[], &[MANY], &["m_RenderMode: 4", &meshes.join("\n")]));
    count_near(&import, 0.5, 400.0, 0.0);
    assert!(import.effect.all_emitters().all(|emitter| matches!(emitter.emission.bursts[0].count, 133 | 134)));
}

#[test]
fn a_sprite_is_cut_from_the_bottom_left() {
    let sheet = image::RgbaImage::from_fn(4, 4, |x, y| [x as u8, y as u8, 0, 255].into());
    let settings = "spriteMode: 2, spriteSheet: {sprites: [{internalID: -7, rect: {x: 2, y: 0, width: 2, height: 2}}]}";
    let module = format!("UVModule: {{enabled: 1, mode: 1, sprites: [{{sprite: {{fileID: -7, guid: {}}}}}]}}", guid(3));
    let folder = Folder::new().with_asset("a.tif", 3, encoded(&sheet, image::ImageFormat::Tiff), settings);
    let cut = support::texture(&folder.import_prefab(&prefab(&[], &[&module], &[])));
    assert_eq!((cut.dimensions(), cut[(0, 0)].0), ((2, 2), [2, 2, 0, 255]));
}

#[test]
fn a_mesh_that_follows_its_velocity_has_its_depth_along_it() {
    let start = "InitialModule: {enabled: 1, size3D: 1, startSize: 1, startSizeY: 2, startSizeZ: 4}";
    let quad = "m_Mesh: {fileID: 10210, guid: 0000000000000000e000000000000000}";
    let import = imported(prefab(&[], &[start], &["m_RenderMode: 4", "m_RenderAlignment: 4", quad]));
    let Renderer::Mesh(drawn) = &first(&import).renderer else { panic!("no mesh") };
    let Asset::Mesh(mesh) = &drawn.mesh else { panic!("it is not turned") };
    // Ours point +Y along the velocity, and Unity's quad faces backwards.
    near(mesh.normals()[0], [0.0, -1.0, 0.0], 1e-5);
    near(first(&import).size_axes.min.sample(0.0), [0.25, 1.0, 0.5, 0.0], 1e-5);
}
