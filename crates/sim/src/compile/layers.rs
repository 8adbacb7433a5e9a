//! How an emitter is drawn, flattened.

use glam::Vec3;
use motefx_effect::model::{Beam, Blend, Emitter, Facing, Flipbook, Frame, Material, Renderer, Sort, Strip};
use motefx_effect::{Asset, Piece, Problem, Profile, Value};
use motefx_shader::{LayerShader, MeshSurface, Surface};

use super::plan::trail_of;
use super::shading::ShadingPlan;
use super::{Geometry, Layer, Plan};
use crate::time::Timebase;
use crate::values::fields::POSITIVE;
use crate::values::{Curve, Field, Fields};

/// Stands for the renderer where a module would give its id.
const RENDERER_ID: u32 = u32::MAX;

/// What the records of a layer are made from.
#[derive(Clone, Debug)]
pub enum Form {
    /// A particle each, and no details.
    Plain,
    /// Details that hold the velocity.
    Moving,
    /// Details that hold the layer's axis.
    Upright,
    /// Details that hold the turn into the plane across the layer's axis.
    Lying,
    /// Details that hold a mesh's turn.
    Solid {
        align: bool,
        radius: f32,
    },
    Trail {
        strip: StripPlan,
        inherit_color: bool,
    },
    Ribbon(StripPlan),
    Beam(StripPlan, BeamPlan),
}

#[derive(Clone, Debug)]
pub struct StripPlan {
    pub width: Curve,
    pub tint: Curve,
    /// The tint again, if mixing it from one point to the next would miss some of it. Each point then has a detail.
    pub fine_tint: Option<Profile>,
    pub widest: f32,
    pub tile_length: f32,
}

#[derive(Clone, Debug)]
pub struct BeamPlan {
    pub frame: Frame,
    pub end: Field,
    pub jitter: Field,
    pub segments: u32,
    pub jitter_rate: f32,
}

/// The place in the flipbook is `start + per_life * life + per_second * age`, in passes.
#[derive(Clone, Copy, Debug)]
pub struct FlipbookPlan {
    pub frames: u32,
    pub start: f32,
    pub per_life: f32,
    pub per_second: f32,
    pub random_start: bool,
    /// Whether it can go past its last frame, and so comes round to its first.
    pub loops: bool,
}

#[derive(Clone, Debug)]
pub struct LayerPlan {
    pub form: Form,
    /// Never automatic.
    pub sort: Sort,
    pub flipbook: Option<FlipbookPlan>,
    pub records_per_particle: usize,
    /// A billboard's axis or a ribbon's normal, in the emitter's axes.
    pub axis: Field,
    pub shading: ShadingPlan,
}

impl LayerPlan {
    /// Whether its particles are gathered and put in order before they become records.
    pub fn is_ordered(&self) -> bool {
        self.sort != Sort::None || self.form.strip().is_some()
    }
}

impl Form {
    pub fn strip(&self) -> Option<&StripPlan> {
        match self {
            Self::Trail { strip, .. } | Self::Ribbon(strip) | Self::Beam(strip, _) => Some(strip),
            Self::Plain | Self::Moving | Self::Upright | Self::Lying | Self::Solid { .. } => None,
        }
    }

    /// Whether a particle's rotation is part of the turn in its detail, and so is left out of its record.
    #[inline]
    pub fn holds_rotation(&self, plan: &Plan) -> bool {
        matches!(self, Self::Solid { .. }) || matches!(self, Self::Lying) && plan.orientation.has_axis
    }

    /// Whether each point of its strips has a detail.
    pub fn has_point_details(&self) -> bool {
        self.strip().is_some_and(|strip| strip.fine_tint.is_some())
    }

    /// Whether each particle has a detail.
    pub fn has_details(&self) -> bool {
        matches!(self, Self::Moving | Self::Upright | Self::Lying | Self::Solid { .. })
    }
}

/// What a particle type or a trail contributes to its layer.
struct Look<'a> {
    material: &'a Material,
    geometry: Geometry,
    form: Form,
    records_per_particle: usize,
    axis: Option<&'a Value>,
    aspect: Option<&'a Value>,
    stretch: Option<&'a Value>,
}

impl<'a> Look<'a> {
    fn new(material: &'a Material, geometry: Geometry, form: Form) -> Self {
        Self { material, geometry, form, records_per_particle: 1, axis: None, aspect: None, stretch: None }
    }
}

/// The emitter's trail, if it has one, and then its particles, if they are drawn.
pub fn compile(
    emitter: &Emitter,
    plan: &Plan,
    timebase: &Timebase,
    fields: &mut Fields<'_>,
    textures: &mut Vec<Asset>,
) -> Result<Vec<(Layer, LayerPlan)>, Problem> {
    let mut layers = Vec::new();
    if !emitter.enabled {
        return Ok(layers);
    }
    if let (Some((id, trail)), Some(history)) = (trail_of(emitter), plan.columns.history) {
        fields.enter(id);
        let form = Form::Trail { strip: strip(&trail.strip, false, fields), inherit_color: trail.inherit_color };
        let look = Look::new(&trail.material, Geometry::Strip { face_camera: true }, form);
        layers.push(layer(
            Look {
                records_per_particle: history.samples + 1 + plan.columns.impacts.map_or(0, |impacts| impacts.count),
                ..look
            },
            plan,
            timebase,
            fields,
            textures,
        ));
    }
    fields.enter(RENDERER_ID);
    if let Some(look) = look(&emitter.renderer, plan, fields)? {
        layers.push(layer(look, plan, timebase, fields, textures));
    }
    Ok(layers)
}

fn look<'a>(renderer: &'a Renderer, plan: &Plan, fields: &mut Fields<'_>) -> Result<Option<Look<'a>>, Problem> {
    let stretched = plan.looks.size_axes.column.is_some()
        || plan.looks.size_axes.field.purpose != 0
        || plan.looks.size_axes.field.shared_vector(&fields.slots) != Vec3::ONE
        || plan.appearance.iter().any(|module| module.scales_one_axis());
    let flat_form = if stretched { Form::Moving } else { Form::Plain };
    Ok(Some(match renderer {
        Renderer::Point(point) => Look::new(&point.material, Geometry::Point, Form::Plain),
        Renderer::PointSprite(sprite) => {
            let pixels = [sprite.min_pixels.min(sprite.max_pixels), sprite.max_pixels];
            Look::new(&sprite.material, Geometry::Sprite { sizing: sprite.sizing, pixels }, Form::Plain)
        }
        Renderer::Billboard(quad) => {
            let form = match quad.facing {
                Facing::Velocity => Form::Moving,
                Facing::Axis => Form::Upright,
                Facing::Plane => Form::Lying,
                Facing::Camera => flat_form,
            };
            let look = Look::new(&quad.material, Geometry::Billboard { facing: quad.facing, pivot: quad.pivot }, form);
            let stretch = (quad.facing == Facing::Velocity).then_some(&quad.stretch);
            Look { axis: Some(&quad.axis), aspect: Some(&quad.aspect), stretch, ..look }
        }
        Renderer::Line(line) => {
            Look { stretch: Some(&line.stretch), ..Look::new(&line.material, Geometry::Line, Form::Moving) }
        }
        Renderer::Ribbon(ribbon) => {
            let geometry = Geometry::Strip { face_camera: ribbon.face_camera };
            Look {
                axis: Some(&ribbon.normal),
                ..Look::new(&ribbon.material, geometry, Form::Ribbon(strip(&ribbon.strip, true, fields)))
            }
        }
        Renderer::Beam(beam) => {
            let form = Form::Beam(strip(&beam.strip, false, fields), beam_plan(beam, fields));
            let look = Look::new(&beam.material, Geometry::Strip { face_camera: true }, form);
            Look { records_per_particle: beam.segments as usize + 1, ..look }
        }
        Renderer::Mesh(solid) => {
            let Asset::Mesh(mesh) = &solid.mesh else {
                return Err(crate::modules::not_embedded(&solid.mesh, &plan.place.key("renderer").key("mesh")));
            };
            let radius = mesh.positions().iter().map(|&position| Vec3::from(position).length()).fold(0.0, f32::max);
            let geometry = Geometry::Mesh { mesh: mesh.clone(), solid: solid.solid };
            Look::new(&solid.material, geometry, Form::Solid { align: solid.align, radius })
        }
        Renderer::None(_) => return Ok(None),
    }))
}

/// `many_colors` says whether the colour that the tint multiplies can differ from point to point.
fn strip(strip: &Strip, many_colors: bool, fields: &mut Fields<'_>) -> StripPlan {
    let (width, tint) = (Curve::new(&strip.width, fields), Curve::new(&strip.tint, fields));
    let is_mixed =
        |piece: Piece| !many_colors && piece.from <= 0.0 && piece.to >= 1.0 && piece.coefficients[1..] == [[0.0; 4]; 2];
    let mut changes = strip.tint.min.pieces().filter(|piece| piece.coefficients != [[0.0; 4]; 3]);
    let fine_tint = (!changes.all(is_mixed)).then(|| strip.tint.clone());
    StripPlan { width, tint, fine_tint, widest: strip.width.min.extent().1[0], tile_length: strip.tile_length }
}

fn beam_plan(beam: &Beam, fields: &mut Fields<'_>) -> BeamPlan {
    let end = fields.stream("end", 3).vector(&beam.end);
    let jitter = fields.stream("jitter", 4).number(&beam.jitter, POSITIVE);
    BeamPlan { frame: beam.frame, end, jitter, segments: beam.segments, jitter_rate: beam.jitter_rate }
}

fn flipbook_plan(flipbook: &Flipbook) -> FlipbookPlan {
    let frames = flipbook.frame_count();
    let per_life = if flipbook.frame_rate > 0.0 { 0.0 } else { flipbook.cycles };
    let (start, random_start) = ((flipbook.first_frame % frames) as f32 / frames as f32, flipbook.random_start);
    let per_second = flipbook.frame_rate / frames as f32;
    FlipbookPlan {
        frames,
        start,
        per_life,
        per_second,
        random_start,
        loops: random_start || per_second > 0.0 || start + per_life > 1.0,
    }
}

fn layer(
    look: Look<'_>,
    plan: &Plan,
    timebase: &Timebase,
    fields: &mut Fields<'_>,
    textures: &mut Vec<Asset>,
) -> (Layer, LayerPlan) {
    let Look { material, geometry, form, records_per_particle, axis, aspect, stretch } = look;
    let distorts = fields.extent(&material.distortion, POSITIVE)[1] > 0.0;
    let covers = matches!(material.blend, Blend::Alpha | Blend::Premultiplied | Blend::Opaque) || geometry.is_solid();
    let sort = match (material.sort, &form) {
        (_, Form::Ribbon(_)) => Sort::Oldest,
        (Sort::Automatic, _) if covers || distorts => Sort::Depth,
        (Sort::Automatic, _) => Sort::None,
        (chosen, _) => chosen,
    };
    let flipbook = material.flipbook.as_ref().map(flipbook_plan);
    let flipbook_loops = flipbook.is_some_and(|book| book.loops);

    let wraps = [0, 1].map(|axis| {
        if let Geometry::Mesh { mesh, .. } = &geometry {
            return material.texture != Asset::None
                && mesh.uvs().iter().any(|uv| !(-0.001..=1.001).contains(&uv[axis]));
        }
        axis == 0 && form.strip().is_some_and(|strip| strip.tile_length > 0.0)
    });
    let plain = Surface::new(material, geometry.shape());
    let mut surface =
        Surface { has_details: form.has_details(), distorts, flipbook_loops, wraps, aspect, stretch, ..plain };
    match &geometry {
        Geometry::Sprite { pixels, .. } => surface.pixels = *pixels,
        Geometry::Billboard { pivot, .. } => surface.pivot = *pivot,
        Geometry::Strip { face_camera } => {
            surface.normal = axis.filter(|_| !face_camera);
            surface.tint = form.strip().and_then(|strip| strip.fine_tint.as_ref());
        }
        Geometry::Mesh { mesh, solid } => {
            // Only a curve on one axis can make a size negative.
            let may_mirror = plan.appearance.iter().any(|module| module.scales_one_axis());
            surface.mesh = Some(MeshSurface { mesh, solid: *solid, may_mirror });
        }
        Geometry::Point | Geometry::Line => {}
    }

    let (shader, shading) = (LayerShader::new(&surface, textures), ShadingPlan::new(&surface, timebase, fields));
    let axis = fields.vector(axis.unwrap_or(&Value::constant([0.0, 1.0, 0.0])));
    let (texture, mask, repeats) = (shader.image("texture"), shader.image("mask"), surface.repeats());
    let material = material.clone();
    (
        Layer { emitter: plan.index, geometry, material, texture, mask, distorts, flipbook_loops, repeats, shader },
        LayerPlan { form, sort, flipbook, records_per_particle, axis, shading },
    )
}
