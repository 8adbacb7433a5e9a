//! Distance fields, vector fields and coloured stencils. What particles do with them is tested in motefx-render.

use std::sync::Arc;

use glam::{UVec3, Vec3};
use image::{ImageFormat, Rgba, RgbaImage};
use motefx_assets::Packaging;
use motefx_effect::param::{Kind, Param, walk};
use motefx_effect::{Asset, Effect, Error, Grid, Lattice};
use serde_json::{Value as Json, json};

use crate::support::*;

fn assets(effect: &Effect, kind: Kind) -> Vec<Asset> {
    let mut all = Vec::new();
    walk(&mut effect.clone(), &Default::default(), &mut |_, info, param| match param {
        Param::Asset(asset) if info.kind == kind => all.push(asset.clone()),
        _ => {}
    });
    all
}

fn collider(mesh: &str, resolution: u32) -> Json {
    let shape = json!({ "type": "mesh", "mesh": mesh, "resolution": resolution });
    json!({ "modules": [{ "type": "collider", "shape": shape }], "renderer": { "type": "none" } })
}

fn grids(effect: &Effect) -> Vec<Arc<Grid>> {
    let grid = |asset| if let Asset::Grid(grid) = asset { grid } else { panic!("{asset} is not baked") };
    assets(effect, Kind::DistanceField).into_iter().map(grid).collect()
}

fn fga(file: impl AsRef<[u8]>) -> Result<Asset, Error> {
    let folder = Folder::new();
    folder.write("a.FGA", file);
    folder.loader("").load(&Asset::File("a.FGA".into()), Kind::VectorField)
}

#[test]
fn the_distances_to_a_cube_are_those_of_its_formula() {
    let baked = Folder::new().loader("").embed(&effect(json!([collider("builtin:cube", 10)]))).unwrap();
    let grid = &grids(&baked)[0];
    assert_eq!(grid.lattice().size, [15; 3]);
    for (&value, index) in grid.values().iter().zip(0..) {
        let beyond = (UVec3::new(index % 15, index / 15 % 15, index / 225).as_vec3() - 7.0).abs() - 5.0;
        let distance = beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0);
        assert!((f32::from(value) / Grid::CELL - distance).abs() < 0.01, "{beyond}: {value}");
    }
}

#[test]
fn a_mesh_is_baked_once_for_each_resolution_until_its_file_changes() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let (mut loader, three) = (folder.loader(""), effect([8, 12, 8].map(|cells| collider("a.obj", cells)).into()));
    let [first, again] = [0, 1].map(|_| grids(&loader.embed(&three).unwrap()));
    assert!(Arc::ptr_eq(&first[0], &first[2]) && Arc::ptr_eq(&first[1], &again[1]));
    assert_eq!([first[0].lattice().size, first[1].lattice().size], [[13, 13, 5], [17, 17, 5]]);
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0.5 0\nf 1 2 3\n");
    assert!(loader.refresh());
    assert_eq!(grids(&loader.embed(&three).unwrap())[0].lattice().size, [13, 9, 5]);
}

#[test]
fn exports_hold_the_field_and_a_pack_stores_it_once() {
    let (folder, source) = (Folder::new(), effect(json!([collider("builtin:rock", 8)])));
    let mut loader = folder.loader("");
    let baked = grids(&loader.embed(&source).unwrap());
    for (name, packaging) in
        [("one.json", Packaging::SingleFile), ("a.json", Packaging::Pack), ("b.json", Packaging::Pack)]
    {
        let export = loader.export(&source, &folder.path(name), packaging).unwrap();
        export.write(None, motefx_assets::Replace::OwnOutput).unwrap();
        let text = std::fs::read_to_string(folder.path(name)).unwrap();
        let opened = Effect::parse(text.as_bytes()).unwrap().effect;
        assert!(!text.contains("positions") && opened.unused_settings().is_empty());
        assert_eq!(grids(&folder.loader("").embed(&opened).unwrap()), baked);
    }
    assert_eq!(names_in(&folder.path("assets")).len(), 1);
}

#[test]
fn what_is_too_large_is_refused_before_any_room_is_made_for_it() {
    let folder = Folder::new();
    folder.write("dot.obj", "v 1 1 1\nf 1 1 1\n");
    folder.write("pile.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n".to_owned() + &"f 1 2 3\n".repeat(1000));
    let many = [150, 151, 152].map(|cells| collider("builtin:cube", cells));
    let cases = [
        (json!([collider("builtin:cube", 200)]), "8615125 samples, which is over the limit"),
        (json!(many), "together the fields are over the limit"),
        (json!([collider("pile.obj", 200)]), "triangles cover more than the limit"),
        (json!([collider("dot.obj", 8)]), "dot.obj"),
    ];
    for (emitters, words) in cases {
        assert!(peak_bytes(|| assert_fails(folder.loader("").embed(&effect(emitters)), words)) < 1 << 20);
    }
    assert!(peak_bytes(|| assert_fails(fga("1000,1000,1000,0,0,0,1,1,1"), "over the limit")) < 1 << 20);
}

const FGA: &str = "1,2,3,\n0,0,0,\n100,200,600,\n1,0,0,\n0,2,0,\n0,0,4,\n-4,0,0,\n0,0,0,\n0,0,-1,\n";

#[test]
fn an_fga_file_is_turned_to_y_up_and_scaled_to_one() {
    let Asset::Grid(grid) = fga(FGA).unwrap() else { panic!("not a field") };
    let (third, sixth) = (1.0 / 3.0, 1.0 / 6.0);
    assert_eq!(
        *grid.lattice(),
        Lattice { size: [1, 3, 2], origin: [0.0, -third, -sixth / 2.0], cell: [sixth, third, sixth] }
    );
    let vectors = [[8192, 0, 0], [0, 32767, 0], [0, 0, 0], [0, 0, 16384], [-32767, 0, 0], [0, -8192, 0]];
    assert_eq!(grid.values(), vectors.as_flattened());
}

#[test]
fn an_fga_file_reads_the_same_however_it_was_saved() {
    let utf16: Vec<_> = format!("\u{feff}{FGA}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        FGA.replace('\n', "\r\n"),
        FGA.replace('\n', ""),
        FGA.replace(",\n", "\r").replace(',', "\t"),
        FGA.replace(',', "; "),
        FGA.replace(',', ".000e+00,"),
        format!("\u{feff}# Wind, 3 layers\n\n{FGA}\n"),
    ];
    for form in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(fga(&form).unwrap(), fga(FGA).unwrap());
    }
}

#[test]
fn a_damaged_fga_file_is_refused_with_the_cause() {
    assert_fails(fga("1,2"), "begins with three counts");
    assert_fails(fga(FGA.replace("-4", "nan")), "line 7");
    assert_fails(fga(FGA.replace("-4", "-4,5")), "needs 18 numbers after its box, but it has 19");
    assert_fails(fga(FGA.replace("600", "-600")), "second corner");
    assert_fails(fga(FGA.replace("1,2,3", "1,2.5,3")), "must be whole");
    let refused = damaged_copies(FGA.as_bytes(), 200).filter(|copy| fga(copy).is_err()).count();
    assert!((1..200).contains(&refused));
}

#[test]
fn a_stencil_has_colours_only_where_they_are_used_and_clear_pixels_tint_nothing() {
    let folder = Folder::new();
    let stripes =
        RgbaImage::from_fn(1024, 2, |x, _| Rgba(if x % 2 == 0 { [200, 100, 0, 250] } else { [0, 0, 255, 0] }));
    folder.write("a.png", encode(stripes, ImageFormat::Png));
    let emitters =
        [false, true].map(|used| json!({ "shape": { "type": "image", "image": "a.png", "use_color": used }, "renderer": { "type": "none" } }));
    let embedded = folder.loader("").embed(&effect(emitters.into())).unwrap();
    let saved = Effect::parse(embedded.to_json().as_bytes()).unwrap().effect;
    let [Asset::Stencil(plain), Asset::Stencil(colored)] = &assets(&saved, Kind::Stencil)[..] else {
        panic!("not stencils")
    };
    assert!(plain.colors().is_empty());
    assert_eq!(colored.colors(), [[200, 100, 0, 125]; 512]);
}
