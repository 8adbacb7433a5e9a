//! FBX files.

use motefx_assets::{Fbx, read_mesh};

use crate::support::damaged_copies;

/// A square of 100 by 50 centimetres, whose object is 200 centimetres up.
const SQUARE: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 {
            a: 0,0,0,100,0,0,100,50,0,0,50,0
        }
        PolygonVertexIndex: *4 {
            a: 0,1,2,-4
        }
        LayerElementUV: 0 {
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            UV: *8 {
                a: 0,0,1,0,1,0.25,0,0.25
            }
        }
    }
    Model: 2, "Model::Tile", "Mesh" {
        Properties70:  {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,200,0
        }
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",1,2
}
"#;

#[test]
fn a_scene_is_placed_in_metres_and_one_mesh_keeps_its_own_numbers() {
    let whole = read_mesh("fbx", SQUARE.as_bytes()).expect("it reads");
    assert_eq!(whole.indices().len(), 6);
    assert_eq!(
        (whole.positions()[2], whole.normals()[2], whole.uvs()[2]),
        ([1.0, 2.5, 0.0], [0.0, 0.0, 1.0], [1.0, 0.75])
    );
    let file = Fbx::parse(SQUARE.as_bytes()).expect("it reads");
    assert_eq!((file.names().collect::<Vec<_>>(), file.metres_per_unit()), (vec!["Tile"], 0.01));
    assert_eq!(file.mesh(0).expect("it has one").positions()[2], [100.0, 50.0, 0.0]);
}

#[test]
fn no_damage_panics() {
    assert!(damaged_copies(SQUARE.as_bytes(), 300).filter(|copy| read_mesh("fbx", copy).is_err()).count() > 0);
}
