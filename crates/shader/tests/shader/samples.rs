//! Layers that between them reach every line of the shaders.

use std::sync::Arc;

use motefx_effect::model::{Blend, Corners, Faces, Facing, Material, Playback, TintAcross, Wrap};
use motefx_effect::param::{Param, Record};
use motefx_effect::{Asset, Color, Mesh, Profile, Value};
use motefx_shader::{DrawShape, LayerShader, MeshSurface, Outlines, Surface};

pub const SHAPES: [DrawShape; 11] = [
    DrawShape::Point,
    DrawShape::SpriteInPixels,
    DrawShape::SpriteInMetres,
    DrawShape::FacingCamera,
    DrawShape::AlongVelocity,
    DrawShape::AlongAxis,
    DrawShape::InPlane,
    DrawShape::Line,
    DrawShape::Strip,
    DrawShape::FlatStrip,
    DrawShape::Mesh,
];

/// One triangle that faces +Z.
pub fn triangle() -> Arc<Mesh> {
    let positions = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    Mesh::new(positions, vec![[0.0, 0.0, 1.0]; 3], vec![[0.0; 2]; 3], vec![0, 1, 2]).unwrap().into()
}

/// Adds every optional part and raises every value, so that a new feature is found without a change here.
fn switch_on(record: &mut dyn Record) {
    record.visit(&mut |info, param| match param {
        Param::Optional(optional) => switch_on(optional.add()),
        Param::List(list) => (0..info.limit[1].min(8.0) as usize).for_each(|_| switch_on(list.add())),
        Param::Group(group) => switch_on(group),
        Param::Flag(flag) => *flag = true,
        Param::Value(value) => *value = Value::constant(0.5),
        Param::Asset(asset) => *asset = Asset::File("a name from a file.png".into()),
        _ => {}
    });
}

/// Each shape, both plain and with every feature. The blends and distortion take turns. Two trimmed quads come last.
pub fn layers() -> Vec<LayerShader> {
    let (mut plain, mut rich) = (Material::default(), Material::default());
    plain.texture = Asset::None;
    switch_on(&mut rich);
    use Blend::*;
    let (mesh, tint) = (triangle(), Profile::flat(Color::WHITE));
    let (across, corners) = (TintAcross::default(), Corners::default());
    rich.flipbook.iter_mut().for_each(|flipbook| flipbook.playback = Playback::Bounce);
    let mut layers = Vec::new();
    for (index, shape) in SHAPES.into_iter().enumerate() {
        rich.blend = [Additive, Multiply, Premultiplied, Subtract, Opaque, Alpha, Screen][index % 7];
        (rich.depth_test, rich.faces, rich.wrap) = (index % 2 == 0, Faces::Front, Wrap::Mirror);
        let mesh = |solid| (shape == DrawShape::Mesh).then_some(MeshSurface { mesh: &mesh, solid, may_mirror: solid });
        let plain = Surface { mesh: mesh(false), ..Surface::new(&plain, shape) };
        let rich = Surface {
            has_details: true,
            distorts: shape == DrawShape::AlongAxis,
            tint: shape.is_strip().then_some(&tint),
            across: shape.is_strip().then_some(&across),
            smoothing: if shape.is_strip() { 4 } else { 1 },
            twisted: shape == DrawShape::FlatStrip,
            facing: match shape {
                DrawShape::FacingCamera => Some(Facing::CameraTilted),
                DrawShape::AlongVelocity => Some(Facing::CameraPosition),
                _ => None,
            },
            pixels: [0.1, 0.5],
            corners: (shape == DrawShape::AlongAxis).then_some(&corners),
            ring_segments: if shape == DrawShape::AlongVelocity { 8 } else { 0 },
            mesh: mesh(true),
            lights: 8,
            ..Surface::new(&rich, shape)
        };
        layers.extend([plain, rich].map(|surface| LayerShader::new(&surface, &mut Vec::new())));
    }
    let (mut bare, mut moving) = (Material::default(), rich.clone());
    (moving.graph, moving.region, moving.decal, moving.displacement) = (None, None, None, None);
    let trimmed = [&mut bare, &mut moving].map(|material| {
        material.texture = Asset::Image([0; 20].into());
        Outlines {
            size: [8; 2],
            even_mipmaps: 4,
            levels: 1,
            sharing: 1,
            tolerance: 1,
            alphas: [255; 8],
            lights: [255; 8],
            holes: [64; 8],
            cuts: &[[32; 8]],
            bevels: &[[0; 8]],
        }
        .store(material);
        let mut layer = LayerShader::new(&Surface::new(material, DrawShape::FacingCamera), &mut Vec::new());
        layer.trim(material, 1);
        layer
    });
    layers.into_iter().chain(trimmed).collect()
}
