//! A layer's shader, geometry, state and textures, for a host that draws the compact records with MoteFX's shaders.

use std::ffi::{CString, c_char};
use std::sync::OnceLock;

use motefx_shader::{BaseVertex, BlendFactor, Content, Form, Language, LayerShader, Stage, Texels, Texture};

use crate::effect::{MotefxEffect, answer};
use crate::pointers::start_of;
use crate::status::{Failure, MotefxStatus, c_text, item};

/// A browser needs only one, and every page would download the others.
const LANGUAGES: &[&Language] = if cfg!(target_family = "wasm") { &[Language::GLSL] } else { Language::ALL };

/// A layer's shader in one language. No name from the effect's file is in it.
#[repr(C)]
pub struct MotefxShader {
    /// The functions of the vertex stage, to put between a host's own bindings and its own entry point.
    pub vertex_functions: *const c_char,
    /// Those of the fragment stage.
    pub fragment_functions: *const c_char,
    /// A vertex shader that compiles as it is.
    pub vertex: *const c_char,
    /// A fragment shader likewise. It is the same text in a language that has one file for both.
    pub fragment: *const c_char,
}

/// What to draw once for each record of a layer, and with what state.
#[repr(C)]
pub struct MotefxMaterial {
    /// The base mesh: a quad, or the layer's mesh with its faces in the order that they must be drawn in.
    pub vertices: *const BaseVertex,
    /// The length of `vertices`.
    pub vertex_count: usize,
    /// Three places in `vertices` for each triangle.
    pub indices: *const u32,
    /// The length of `indices`.
    pub index_count: usize,
    /// For `motefx_effect_material_texture`.
    pub texture_count: usize,
    /// Multiplies the colour that the shader writes.
    pub color_source: BlendFactor,
    /// Multiplies the colour that is there already, which is then added.
    pub color_destination: BlendFactor,
    /// Multiplies the alpha that the shader writes.
    pub alpha_source: BlendFactor,
    /// Multiplies the alpha that is there already.
    pub alpha_destination: BlendFactor,
    /// Whether it writes depth.
    pub writes_depth: bool,
    /// Whether faces that wind clockwise are left out.
    pub culls_back_faces: bool,
    /// Whether its records are strip points, and not particles.
    pub reads_strip_points: bool,
    /// Whether it reads the scene's depth, if it is given that.
    pub reads_scene_depth: bool,
    /// Whether it needs a copy of the scene's colour. Leave it out where there is none.
    pub reads_scene_color: bool,
    /// Whether it is tested against depth.
    pub tests_depth: bool,
    /// Whether the shader's colour is taken from the one that is there, and not added to it. A float target must then be
    /// held at 0. Alphas are always added.
    pub subtracts: bool,
    /// How many rows of four floats its shader's `shading` has: a batch's own, and then `motefx_draw_extra_rows`.
    pub shading_rows: u32,
    /// How many details each record has. MoteFX's shaders know this by themselves.
    pub details_per_record: u8,
}

/// A 2D array texture that a layer's shader reads. It holds either a table or an image.
#[repr(C)]
pub struct MotefxMaterialTexture {
    /// Rows of RGBA, or null. Store them as one layer of 16-bit floats, with no mipmaps.
    pub table: *const f32,
    /// The table's width and height.
    pub table_size: [u32; 2],
    /// For `motefx_effect_texture`, or -1 for a table. Decode it, and give its pixels to `motefx_sheet_create`.
    pub image: i32,
    /// What the image's numbers mean. Store colour in an sRGB format, and data in a plain one.
    pub content: Content,
    /// Its columns and rows of frames.
    pub grid: [u32; 2],
    /// How many of the cells are used.
    pub frame_count: u32,
    /// Whether it is read as sharp squares with no mipmaps, and not smoothly.
    pub nearest: bool,
    /// Whether it repeats along U and V. Otherwise it is clamped.
    pub repeats: [bool; 2],
}

/// What has been handed out about one layer. Each part is made when it is first asked for.
#[derive(Default)]
pub(crate) struct HandedOut {
    texts: [OnceLock<[CString; 4]>; LANGUAGES.len()],
    base_mesh: OnceLock<(Vec<BaseVertex>, Vec<u32>)>,
    table: OnceLock<Vec<[f32; 4]>>,
}

impl MotefxEffect {
    fn layer(&self, layer: usize) -> Result<(&LayerShader, &HandedOut), Failure> {
        Ok((&item(self.program.layers(), layer, "layer")?.shader, &self.handed_out[layer]))
    }

    pub(crate) fn material_texture(&self, layer: usize, index: usize) -> Result<&Texture, Failure> {
        item(&self.layer(layer)?.0.textures, index, "texture")
    }
}

fn texts(shader: &LayerShader, language: &Language) -> [CString; 4] {
    let complete = |stage| shader.complete(language, language.file_for(stage).0);
    let functions = |stage| shader.functions(language, stage);
    [functions(Stage::Vertex), functions(Stage::Fragment), complete(Stage::Vertex), complete(Stage::Fragment)]
        .map(|text| c_text(&text))
}

/// A layer's shader, where `language` is one of MOTEFX_LANGUAGE_*. The WebAssembly module has only GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_shader(
    effect: *const MotefxEffect,
    layer: usize,
    language: u32,
    out: *mut MotefxShader,
    size: usize,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| {
        let ((shader, handed_out), number) = (effect.layer(layer)?, language as usize);
        let language = item(LANGUAGES, number, "language")?;
        let [vertex_functions, fragment_functions, vertex, fragment] =
            handed_out.texts[number].get_or_init(|| texts(shader, language)).each_ref().map(|text| text.as_ptr());
        Ok(MotefxShader { vertex_functions, fragment_functions, vertex, fragment })
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size, ask) }
}

/// The geometry and the state that go with a layer's shader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_material(
    effect: *const MotefxEffect,
    layer: usize,
    out: *mut MotefxMaterial,
    size: usize,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| {
        let (shader, handed_out) = effect.layer(layer)?;
        let (vertices, indices) =
            handed_out.base_mesh.get_or_init(|| (shader.base_mesh.vertices(), shader.base_mesh.indices()));
        let state = shader.variant.state();
        Ok(MotefxMaterial {
            vertices: start_of(vertices),
            vertex_count: vertices.len(),
            indices: start_of(indices),
            index_count: indices.len(),
            texture_count: shader.textures.len(),
            color_source: state.color_blend[0],
            color_destination: state.color_blend[1],
            alpha_source: state.alpha_blend[0],
            alpha_destination: state.alpha_blend[1],
            writes_depth: state.writes_depth,
            culls_back_faces: state.culls_back_faces,
            reads_strip_points: shader.variant.shape.is_strip(),
            reads_scene_depth: state.reads_scene_depth,
            reads_scene_color: state.reads_scene_color,
            tests_depth: state.tests_depth,
            subtracts: state.subtracts,
            shading_rows: shader.rows as u32,
            details_per_record: shader.variant.details_per_record() as u8,
        })
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size, ask) }
}

/// The texture that a layer's shader knows by this index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_material_texture(
    effect: *const MotefxEffect,
    layer: usize,
    index: usize,
    out: *mut MotefxMaterialTexture,
    size: usize,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| {
        let texture = effect.material_texture(layer, index)?;
        let (table, table_size, image, form) = match &texture.texels {
            Texels::Image(image, form) => (&[][..], [0; 2], *image as i32, *form),
            Texels::Ramps(ramps) => {
                let table = effect.handed_out[layer].table.get_or_init(|| ramps.texels());
                (table.as_flattened(), ramps.size(), -1, Form::whole(Content::Data))
            }
        };
        Ok(MotefxMaterialTexture {
            table: start_of(table),
            table_size,
            image,
            content: form.content,
            grid: form.grid,
            frame_count: form.frames,
            nearest: texture.nearest,
            repeats: texture.repeats,
        })
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size, ask) }
}
