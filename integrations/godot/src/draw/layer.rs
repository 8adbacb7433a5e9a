//! The shader, mesh and textures of one layer of an effect.

use std::cell::OnceCell;
use std::collections::HashMap;

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Shader, Texture2DArray};
use godot::prelude::*;
use motefx_sim::motefx_effect::Asset;
use motefx_sim::motefx_shader::{BaseMesh, Feature, Form, Language, LayerShader, Stage, Texels};
use motefx_sim::{Layer, Program};

use super::records::RecordTexture;
use super::{Target, textures};
use crate::{library, report};

/// What effects have in common, so that Godot makes each only once.
#[derive(Default)]
pub struct SharedResources {
    /// By their text. They are few and slow to compile, so they are kept.
    shaders: HashMap<String, Gd<Shader>>,
    images: Vec<(Asset, Form, Gd<Texture2DArray>)>,
}

impl SharedResources {
    pub fn drop_unused(&mut self) {
        self.images.retain(|(_, _, texture)| texture.get_reference_count() > 1);
    }

    fn image(&mut self, asset: &Asset, form: Form) -> Result<Gd<Texture2DArray>, String> {
        if let Some((_, _, texture)) = self.images.iter().find(|known| known.1 == form && known.0 == *asset) {
            return Ok(texture.clone());
        }
        let texture = textures::from_image(asset, form)?;
        self.images.push((asset.clone(), form, texture.clone()));
        Ok(texture)
    }

    fn shader(&mut self, text: String) -> Gd<Shader> {
        let compile = |text: &String| {
            let mut shader = Shader::new_gd();
            shader.set_code(text.as_str());
            // Asking for this makes Godot begin to compile it now, rather than when it is first drawn.
            shader.get_rid();
            shader
        };
        self.shaders.entry(text).or_insert_with_key(compile).clone()
    }
}

pub struct LayerResources {
    pub shader: LayerShader,
    pub textures: Vec<Gd<Texture2DArray>>,
    spatial_language: &'static Language,
    spatial: OnceCell<Geometry>,
    canvas: OnceCell<Geometry>,
}

/// What differs between 3D and 2D.
pub struct Geometry {
    pub shader: Gd<Shader>,
    pub mesh: Gd<ArrayMesh>,
    pub vertices: Option<RecordTexture>,
}

impl LayerResources {
    pub fn new(program: &Program, layer: &Layer, shared: &mut SharedResources) -> Result<Self, String> {
        let textures = layer.shader.textures.iter().map(|texture| {
            let made = match &texture.texels {
                Texels::Image(index, form) => shared.image(&program.textures()[*index], *form),
                Texels::Ramps(ramps) => textures::from_ramps(ramps),
            };
            let emitter = program.emitter_name(layer.emitter);
            made.map_err(|cause| format!("the {} of {emitter:?} cannot be used: {cause}", texture.slot))
        });
        let textures = textures.collect::<Result<_, _>>()?;
        // In Godot's opaque pass a layer is seen by distortions and soft particles, but it loses its place in the order.
        let mut earlier = program.layers().iter().take_while(|other| !std::ptr::eq(*other, layer));
        let may_go_first = earlier.all(|other| other.shader.variant.has(Feature::Opaque));
        let spatial_language = if may_go_first { Language::GODOT_OPAQUE_FIRST } else { Language::GODOT };
        Ok(Self {
            shader: layer.shader.clone(),
            textures,
            spatial_language,
            spatial: OnceCell::new(),
            canvas: OnceCell::new(),
        })
    }

    /// It is made when it is first asked for.
    pub fn geometry(&self, target: Target) -> &Geometry {
        let shader =
            |language| library::with_shared(|shared| shared.shader(self.shader.complete(language, Stage::Both)));
        let base = &self.shader.base_mesh;
        match target {
            Target::Scenario(..) => self.spatial.get_or_init(|| Geometry {
                shader: shader(self.spatial_language),
                mesh: spatial_mesh(base),
                vertices: None,
            }),
            Target::Canvas(_) => self.canvas.get_or_init(|| {
                let (mesh, vertices) = canvas_mesh(base);
                Geometry { shader: shader(Language::GODOT_CANVAS), mesh, vertices: Some(vertices) }
            }),
        }
    }
}

fn spatial_mesh(base: &BaseMesh) -> Gd<ArrayMesh> {
    let vertices = base.vertices();
    let each = || vertices.iter();
    let color = |[red, green, blue, alpha]: [f32; 4]| Color::from_rgba(red, green, blue, alpha);
    let positions: PackedVector3Array = each().map(|vertex| Vector3::from_array(vertex.position)).collect();
    let normals: PackedVector3Array = each().map(|vertex| Vector3::from_array(vertex.normal)).collect();
    let uvs: PackedVector2Array = each().map(|vertex| Vector2::from_array(vertex.uv)).collect();
    let hands: PackedVector2Array = each().map(|vertex| Vector2::new(vertex.handedness, 0.0)).collect();
    let colors: PackedColorArray = each().map(|vertex| color(vertex.color)).collect();
    let indices: PackedInt32Array = base.indices().into_iter().map(|index| index as i32).collect();
    mesh([
        (ArrayType::VERTEX, positions.to_variant()),
        (ArrayType::NORMAL, normals.to_variant()),
        (ArrayType::TEX_UV, uvs.to_variant()),
        (ArrayType::TEX_UV2, hands.to_variant()),
        (ArrayType::COLOR, colors.to_variant()),
        (ArrayType::INDEX, indices.to_variant()),
    ])
}

/// A canvas has too few attributes, so its shader reads each corner of each triangle from a texture.
fn canvas_mesh(base: &BaseMesh) -> (Gd<ArrayMesh>, RecordTexture) {
    let (vertices, indices) = (base.vertices(), base.indices());
    let mut bytes = Vec::new();
    for &index in &indices {
        bytes.extend_from_slice(bytemuck::bytes_of(&vertices[index as usize]));
        bytes.resize(bytes.len().next_multiple_of(64), 0);
    }
    let mut texture = RecordTexture::default();
    texture.upload(&bytes).unwrap_or_else(|cause| report("a mesh is not drawn", cause));
    let corners = [Vector2::ZERO, Vector2::new(1.0, 0.0), Vector2::new(0.0, 1.0)];
    let corners: PackedVector2Array = corners.into_iter().cycle().take(indices.len()).collect();
    (mesh([(ArrayType::VERTEX, corners.to_variant())]), texture)
}

fn mesh(attributes: impl IntoIterator<Item = (ArrayType, Variant)>) -> Gd<ArrayMesh> {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    for (attribute, values) in attributes {
        arrays.set(attribute.ord() as usize, &values);
    }
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh
}
