//! How an emitter is drawn, flattened.

use glam::Vec3;
use motefx_effect::model::{Blend, Corners, DriverInput, Emitter, Facing, Material, Renderer, Sort, Twist};
use motefx_effect::{Asset, Problem, Value};
use motefx_shader::{Feature, LayerShader, MeshSurface, Surface};

use super::history::trail_of;
use super::shading::ShadingPlan;
use super::{BeamPlan, Extras, FlipbookPlan, Geometry, Layer, Plan, StripPlan};
use crate::pose::Pose;
use crate::time::Timebase;
use crate::values::fields::POSITIVE;
use crate::values::{Field, Fields};

/// Stands for the renderer where a module would give its id.
const RENDERER_ID: u32 = u32::MAX;
/// A share of the view that no billboard reaches.
const NO_SCREEN_LIMIT: f32 = 1e9;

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
    /// Details that hold the particle's own Y in the world.
    OwnAxis,
    /// Details that hold the turn that the particle's angles give.
    Tilted,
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
pub struct LayerPlan {
    pub form: Form,
    /// Never automatic.
    pub sort: Sort,
    pub flipbook: Option<FlipbookPlan>,
    pub records_per_particle: usize,
    /// How many details each record has, and what those after the first hold.
    pub details: usize,
    pub extras: Option<Extras>,
    /// A billboard's axis or a ribbon's normal, in the emitter's axes.
    pub axis: Field,
    pub shading: ShadingPlan,
    /// Whether its particles can be drawn with a negative width.
    can_mirror: bool,
}

impl LayerPlan {
    /// What multiplies the X of a particle's size, if its emitter has this pose in the world.
    #[inline]
    pub fn width_sign(&self, pose: &Pose) -> f32 {
        if self.can_mirror { pose.handedness() } else { 1.0 }
    }

    /// How many details are written for each particle. A strip's points copy theirs from those.
    #[inline]
    pub fn particle_details(&self) -> usize {
        if self.form.strip().is_some() && self.extras.is_none() { 0 } else { self.details }
    }

    /// Whether its particles are gathered and put in order before they become records.
    #[cfg(feature = "gpu")]
    pub fn is_ordered(&self) -> bool {
        self.sort != Sort::None || self.form.strip().is_some()
    }
}

impl Form {
    pub fn strip(&self) -> Option<&StripPlan> {
        match self {
            Self::Trail { strip, .. } | Self::Ribbon(strip) | Self::Beam(strip, _) => Some(strip),
            Self::Plain
            | Self::Moving
            | Self::Upright
            | Self::Lying
            | Self::OwnAxis
            | Self::Tilted
            | Self::Solid { .. } => None,
        }
    }

    /// Whether a particle's rotation is part of the turn in its detail, and so is left out of its record.
    #[inline]
    pub fn holds_rotation(&self, plan: &Plan) -> bool {
        matches!(self, Self::Solid { .. } | Self::OwnAxis)
            || matches!(self, Self::Lying | Self::Tilted) && plan.orientation.has_axis
    }

    /// Whether a particle's first detail turns it or stretches it.
    pub fn has_details(&self) -> bool {
        !matches!(self, Self::Plain) && self.strip().is_none()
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
    corners: Option<&'a Corners>,
    extras: Extras,
}

impl<'a> Look<'a> {
    fn new(material: &'a Material, geometry: Geometry, form: Form) -> Self {
        let extras = Extras { twist: form.strip().and_then(|strip| strip.twist), ..Extras::default() };
        Self {
            material,
            geometry,
            form,
            records_per_particle: 1,
            axis: None,
            aspect: None,
            stretch: None,
            corners: None,
            extras,
        }
    }
}

/// The emitter's trail, if it has one, and then its particles, if they are drawn. Its effect has up to `lights` lights.
pub fn compile(
    emitter: &Emitter,
    plan: &Plan,
    lights: u32,
    timebase: &Timebase,
    fields: &mut Fields<'_>,
    textures: &mut Vec<Asset>,
) -> Result<Vec<(Layer, LayerPlan)>, Problem> {
    let mut layers = Vec::new();
    if !emitter.enabled {
        return Ok(layers);
    }
    if let Some((place, shared)) = emitter.materials().find(|(_, material)| material.file != Asset::None) {
        return Err(crate::modules::not_embedded(&shared.file, &place.within(&plan.place).key("file")));
    }
    if let (Some((id, trail)), Some(history)) = (trail_of(emitter), plan.columns.history) {
        fields.enter(id);
        let form =
            Form::Trail { strip: StripPlan::new(&trail.strip, false, fields), inherit_color: trail.inherit_color };
        let look = Look::new(&trail.material, Geometry::Strip { face_camera: true }, form);
        layers.push(layer(
            Look {
                records_per_particle: history.samples + 1 + plan.columns.impacts.map_or(0, |impacts| impacts.count),
                ..look
            },
            plan,
            lights,
            timebase,
            fields,
            textures,
        ));
    }
    fields.enter(RENDERER_ID);
    if let Some(look) = look(&emitter.renderer, plan, fields)? {
        layers.push(layer(look, plan, lights, timebase, fields, textures));
    }
    Ok(layers)
}

fn look<'a>(renderer: &'a Renderer, plan: &Plan, fields: &mut Fields<'_>) -> Result<Option<Look<'a>>, Problem> {
    let stretched = plan.looks.size_axes.column.is_some()
        || plan.nesting.may_mirror
        || matches!(renderer, Renderer::Ring(_))
        || (plan.role.scales && plan.role.attached_to.is_some())
        || plan.looks.size_axes.field.purpose != 0
        || plan.looks.size_axes.field.shared_vector(&fields.slots) != Vec3::ONE
        || plan.appearance.iter().any(|module| module.scales_one_axis());
    let flat_form = if stretched { Form::Moving } else { Form::Plain };
    let form_for = |facing: Facing| match facing {
        Facing::Velocity => Form::Moving,
        Facing::Axis => Form::Upright,
        Facing::Plane => Form::Lying,
        Facing::OwnAxis => Form::OwnAxis,
        Facing::CameraTilted => Form::Tilted,
        Facing::Camera | Facing::CameraPosition => flat_form,
    };
    Ok(Some(match renderer {
        Renderer::Point(point) => Look::new(&point.material, Geometry::Point, Form::Plain),
        Renderer::PointSprite(sprite) => {
            let pixels = [sprite.min_pixels.min(sprite.max_pixels), sprite.max_pixels];
            Look::new(&sprite.material, Geometry::Sprite { sizing: sprite.sizing, pixels }, Form::Plain)
        }
        Renderer::Billboard(quad) => {
            let corners =
                quad.corners.as_ref().filter(|_| quad.facing != Facing::Plane || quad.material.decal.is_none());
            let most = if quad.max_screen_size > 0.0 { quad.max_screen_size } else { NO_SCREEN_LIMIT };
            let geometry = Geometry::Billboard {
                facing: quad.facing,
                pivot: quad.pivot,
                corners: Corners::places(corners),
                screen_sizes: (quad.min_screen_size + quad.max_screen_size > 0.0)
                    .then_some([quad.min_screen_size.min(most), most]),
            };
            let look = Look::new(&quad.material, geometry, form_for(quad.facing));
            let stretch = (quad.facing == Facing::Velocity).then_some(&quad.stretch);
            Look { axis: Some(&quad.axis), aspect: Some(&quad.aspect), stretch, corners, ..look }
        }
        Renderer::Ring(ring) => {
            let mut extras = Extras::default();
            let geometry =
                Geometry::Ring { facing: ring.facing, segments: ring.segments, radius: extras.add_ring(ring, fields) };
            Look { axis: Some(&ring.axis), extras, ..Look::new(&ring.material, geometry, form_for(ring.facing)) }
        }
        Renderer::Line(line) => {
            Look { stretch: Some(&line.stretch), ..Look::new(&line.material, Geometry::Line, Form::Moving) }
        }
        Renderer::Ribbon(ribbon) => {
            let (face_camera, twist) = match ribbon.twist {
                Twist::None => (ribbon.face_camera, None),
                Twist::Full => (false, Some(Vec3::X)),
                Twist::ToCamera => (true, Some(Vec3::Y)),
            };
            let pivot = twist.map_or(0.0, |_| ribbon.pivot);
            let form = Form::Ribbon(StripPlan { twist, pivot, ..StripPlan::new(&ribbon.strip, true, fields) });
            Look { axis: Some(&ribbon.normal), ..Look::new(&ribbon.material, Geometry::Strip { face_camera }, form) }
        }
        Renderer::Beam(beam) => {
            let form = Form::Beam(StripPlan::new(&beam.strip, false, fields), BeamPlan::new(beam, fields));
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

fn layer(
    look: Look<'_>,
    plan: &Plan,
    lights: u32,
    timebase: &Timebase,
    fields: &mut Fields<'_>,
    textures: &mut Vec<Asset>,
) -> (Layer, LayerPlan) {
    let Look { material, geometry, form, records_per_particle, axis, aspect, stretch, corners, mut extras } = look;
    let material = &material.as_drawn(geometry.shape().has_area());
    let distorts = fields.extent(&material.distortion, POSITIVE)[1] > 0.0;
    let covers = matches!(material.blend, Blend::Alpha | Blend::Premultiplied | Blend::Opaque) || geometry.is_solid();
    let sort = match (material.sort, &form) {
        (_, Form::Ribbon(_)) => Sort::Oldest,
        (Sort::Automatic, _) if covers || distorts => Sort::Depth,
        (Sort::Automatic, _) => Sort::None,
        (chosen, _) => chosen,
    };
    let flipbook = material.flipbook.as_ref().map(|flipbook| FlipbookPlan::new(flipbook, fields));
    let flipbook_loops = flipbook.as_ref().is_some_and(|book| book.loops);

    let wraps = [0, 1].map(|axis| {
        if let Geometry::Mesh { mesh, .. } = &geometry {
            return (material.texture != Asset::None || material.lookups().next().is_some())
                && mesh.uvs().iter().any(|uv| !(-0.001..=1.001).contains(&uv[axis]));
        }
        axis == 0 && form.strip().is_some_and(|strip| strip.tile_length > 0.0)
    });
    // Besides a mirror, only a curve on one axis can make a size negative.
    let may_mirror = plan.nesting.may_mirror || plan.appearance.iter().any(|module| module.scales_one_axis());
    let plain = Surface::new(material, geometry.shape());
    let mut surface =
        Surface { has_details: form.has_details(), distorts, flipbook_loops, wraps, aspect, stretch, lights, ..plain };
    match &geometry {
        Geometry::Sprite { pixels, .. } => surface.pixels = *pixels,
        &Geometry::Billboard { facing, pivot, screen_sizes, .. } => {
            (surface.facing, surface.pivot, surface.corners) = (Some(facing), pivot, corners);
            surface.pixels = screen_sizes.unwrap_or_default();
        }
        &Geometry::Ring { facing, segments, .. } => (surface.facing, surface.ring_segments) = (Some(facing), segments),
        Geometry::Strip { face_camera } => surface.normal = axis.filter(|_| !face_camera),
        Geometry::Mesh { mesh, solid } => {
            surface.mesh = Some(MeshSurface { mesh, solid: *solid, may_mirror });
        }
        Geometry::Point | Geometry::Line => {}
    }
    if let Some(strip) = form.strip() {
        (surface.tint, surface.across) = (strip.fine_tint.as_ref(), strip.across.as_ref());
        (surface.smoothing, surface.twisted, surface.pivot) =
            (strip.smoothing, strip.twist.is_some(), [strip.pivot, 0.0]);
    }
    // A strip's points have no random numbers unless they are asked for.
    let is_random = material.drivers.iter().any(|driver| driver.input == DriverInput::Random)
        || material.dissolve.as_ref().is_some_and(|dissolve| dissolve.curve.max.is_some());
    surface.reads_particle = !plan.custom_data.is_empty() || is_random && form.strip().is_some();
    extras.terms.extend_from_slice(&plan.custom_data);
    if let Some(region) = surface.region() {
        extras.add_region(region, matches!(form, Form::Ribbon(_)), fields);
    }

    let (shader, shading) = (LayerShader::new(&surface, textures), ShadingPlan::new(&surface, timebase, fields));
    let axis = fields.vector(axis.unwrap_or(&Value::constant([0.0, 1.0, 0.0])));
    let (texture, mask, repeats) = (shader.image("texture"), shader.image("mask"), surface.repeats());
    let (material, details) = (material.clone(), shader.variant.details_per_record());
    let extras = (details > 1).then(|| Extras { has_next_frame: shader.variant.has(Feature::Reordered), ..extras });
    // A mesh whose faces are culled needs a second copy of them to be mirrored, which others must not pay for.
    let is_culled = matches!(geometry, Geometry::Mesh { .. }) && shader.variant.state().culls_back_faces;
    let can_mirror = form.has_details() && (may_mirror || !is_culled);
    (
        Layer { emitter: plan.index, geometry, material, texture, mask, distorts, flipbook_loops, repeats, shader },
        LayerPlan { form, sort, flipbook, records_per_particle, details, extras, axis, shading, can_mirror },
    )
}
