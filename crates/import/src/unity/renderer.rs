//! The renderer: what each particle is drawn as.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use glam::{Quat, Vec3};
use motefx_effect::model::{
    Billboard, Emitter, Faces, Facing, Material, MeshRenderer, ModuleKind, OrientationBase, Renderer, SizeAxis, Sort,
};
use motefx_effect::{Asset, Value};

use super::context::Context;
use super::node::Field;
use super::rotation::{self, Axes};
use super::scene::Object;
use super::system::{BOOKKEEPING, System};
use super::values;
use super::{appearance, flipbook, material, meshes, trails};

// Render modes.
const STRETCHED: i64 = 1;
const HORIZONTAL: i64 = 2;
const VERTICAL: i64 = 3;
const MESH: i64 = 4;
const NOTHING: i64 = 5;

/// The last queue of Unity's opaque pass.
const LAST_OPAQUE: f32 = 2500.0;

/// What a particle's angles are measured from.
#[derive(Clone, Copy, PartialEq)]
enum Alignment {
    View,
    World,
    Local,
    CameraPosition,
    Velocity,
    Launch,
}

pub fn read(system: &mut System, context: &mut Context) {
    system.emitter.renderer = Renderer::None(Default::default());
    let renderer = system.source.renderer;
    if renderer.is_none() {
        context.job.report.left_out("its looks, since the file has no renderer for it and may be cut short");
    }
    let fields = Field(renderer.map(|renderer| &*renderer.body));
    fields.pass_over(BOOKKEEPING);
    // Baked light, shadows, ray tracing, batching and vertex layouts, and the settings of other render modes.
    fields.pass_over(
        "m_CastShadows m_ReceiveShadows m_DynamicOccludee m_Static* m_MotionVectors m_Light* m_UseLightProbes \
         m_ReflectionProbeUsage m_RenderingLayerMask m_RendererPriority m_ProbeAnchor m_ScaleInLightmap m_ReceiveGI \
         m_PreserveUVs m_IgnoreNormals* m_ImportantGI m_Stitch* m_Selected* m_MinimumChartSize m_AutoUV* m_RayTrac* \
         m_SmallMeshCulling m_ForceMeshLod m_GlobalIllumination* m_SubsetIndices m_SortingLayerID m_ShadowBias \
         m_NormalDirection m_EnableGPUInstancing m_UseCustom* m_VertexStream* m_TrailVertexStreams m_AllowRoll m_Mesh* \
         m_CameraVelocityScale m_VelocityScale m_LengthScale m_FreeformStretching m_RotateWithStretchDirection \
         m_MinParticleSize m_MaxParticleSize m_RenderAlignment m_Pivot m_Flip m_SortMode",
    );
    let Some(renderer) = renderer.filter(|_| fields.get("m_Enabled").flag(true)) else {
        fields.pass_over("*");
        pass_over_looks(system, "TrailModule");
        return;
    };
    let (mode, mut materials) = (fields.get("m_RenderMode").whole(0), fields.get("m_Materials").items());
    let (first, second) = (materials.next().unwrap_or(Field(None)), materials.next().unwrap_or(Field(None)));
    let mut queue = 3000.0;
    if mode == NOTHING {
        pass_over_looks(system, "");
    } else {
        let mut shading = material::read(renderer, first, Some(&mut system.emitter), context);
        queue = shading.queue;
        appearance::read_custom_data(system, shading.is_custom, context);
        flipbook::read(system, &mut shading, context);
        let flip = fields.get("m_Flip").vector(Vec3::ZERO);
        if flip.truncate() != Default::default() && mode != MESH {
            shading.material.region.get_or_insert_default().flip = flip.truncate().to_array();
        } else if flip != Vec3::ZERO && mode == MESH {
            context.job.report.left_out("the flipping of meshes");
        }
        shading.material.sort = match fields.get("m_SortMode").whole(0) {
            2 => Sort::Oldest,
            3 => Sort::Newest,
            5 | 6 => {
                context.job.report.approximated("the nearest particles are drawn on top, and not the furthest");
                Sort::Automatic
            }
            _ => Sort::Automatic,
        };
        if mode == MESH {
            read_meshes(renderer, shading.material, system, context);
        } else {
            system.emitter.renderer = Renderer::Billboard(billboard(fields, mode, shading.material, system, context));
        }
    }
    let [layer, order, fudge] =
        ["m_SortingLayer", "m_SortingOrder", "m_SortingFudge"].map(|key| fields.get(key).number(0.0));
    system.order = [f32::from(queue > LAST_OPAQUE), layer, order, queue, 0.0 - fudge];
    trails::read(system, renderer, second, context);
}

/// Marks the modules that only change how particles are drawn, for a system that draws none.
fn pass_over_looks(system: &System, also: &str) {
    system.fields.get("InitialModule").pass_over("startRotation* rotation3D randomizeRotationDirection");
    for name in ["UVModule", "RotationModule", "RotationBySpeedModule", "CustomDataModule", also] {
        system.fields.get(name).pass_over("*");
    }
}

fn alignment(fields: Field, default: i64, system: &mut System) -> Alignment {
    let follows_launch = system.fields.module("ShapeModule").is_some_and(|it| it.get("alignToDirection").flag(false));
    let (alignment, from) = match fields.get("m_RenderAlignment").whole(default) {
        4 => (Alignment::Velocity, OrientationBase::Velocity),
        _ if follows_launch => (Alignment::Launch, OrientationBase::Launch),
        1 => (Alignment::World, OrientationBase::World),
        2 => (Alignment::Local, OrientationBase::Emitter),
        3 => (Alignment::CameraPosition, OrientationBase::Emitter),
        _ => (Alignment::View, OrientationBase::Emitter),
    };
    system.emitter.orientation.from = from;
    alignment
}

fn billboard(fields: Field, mode: i64, material: Material, system: &mut System, context: &mut Context) -> Billboard {
    let pivot = fields.get("m_Pivot").vector(Vec3::ZERO);
    let mut quad = make!(Billboard { material, pivot: (-pivot.truncate()).to_array() });
    if pivot.z != 0.0 {
        context.job.report.left_out("the pivot's depth");
    }
    quad.min_screen_size = fields.get("m_MinParticleSize").number(0.0);
    // Unity's default guards against overdraw close to the camera, and is no part of an effect's design.
    let most = fields.get("m_MaxParticleSize").number(0.5);
    quad.max_screen_size = if most < 0.5 { most.max(1e-4) } else { 0.0 };
    let is_tilted = rotation::read(system, if mode == STRETCHED { Axes::Fixed } else { Axes::Quad }, context);
    match mode {
        STRETCHED => stretch(fields, pivot.y, &mut quad, system, context),
        HORIZONTAL | VERTICAL => {
            quad.facing = if mode == HORIZONTAL { Facing::Plane } else { Facing::Axis };
            system.emitter.orientation.from = OrientationBase::World;
            // In these modes the size is the quad's diagonal.
            values::scale(&mut system.emitter.size, FRAC_1_SQRT_2);
        }
        _ => match alignment(fields, 0, system) {
            Alignment::View | Alignment::CameraPosition if is_tilted => quad.facing = Facing::CameraTilted,
            Alignment::View => {}
            Alignment::CameraPosition => quad.facing = Facing::CameraPosition,
            Alignment::World | Alignment::Local => {
                (quad.facing, quad.axis) = (Facing::Plane, Value::constant([0.0, 0.0, 1.0]));
                return quad;
            }
            Alignment::Velocity | Alignment::Launch => quad.facing = Facing::Plane,
        },
    }
    quad.material.faces = Faces::Automatic;
    quad
}

/// Unity's stretched quad trails behind its particle, with the texture's left edge leading.
fn stretch(fields: Field, pivot: f32, quad: &mut Billboard, system: &mut System, context: &mut Context) {
    let [by_size, by_speed] =
        [("m_LengthScale", 2.0), ("m_VelocityScale", 0.0)].map(|(key, or)| fields.get(key).number(or));
    let length = by_size * values::mean(&system.size) + by_speed * values::mean(&system.speed).abs();
    let sign = if length < 0.0 { -1.0 } else { 1.0 };
    if by_size * by_speed < 0.0 {
        context.job.report.approximated("of its two stretches, which have opposite signs, only the larger is kept");
    }
    let (by_size, by_speed) = ((by_size * sign).clamp(1e-3, 1e3), (by_speed * sign).max(0.0));
    (quad.facing, quad.aspect, quad.stretch) =
        (Facing::Velocity, Value::constant(1.0 / by_size), Value::constant(by_speed));
    let is_freeform = fields.get("m_FreeformStretching").flag(false);
    quad.pivot[1] = if is_freeform { 0.0 } else { 0.5 } - sign * pivot / by_size.max(1.0);
    if sign < 0.0 {
        system.emitter.rotation = Value::constant(180.0);
    }
    if quad.material.texture != Asset::None && quad.material.texture != Asset::builtin("soft_dot") {
        quad.material.region.get_or_insert_default().transpose = true;
    }
    if fields.get("m_CameraVelocityScale").number(0.0) != 0.0 {
        context.job.report.nearly("the camera's movement does not stretch it");
    }
    if is_freeform {
        context.job.report.approximated("freeform stretching is plain stretching about the particle, with no rotation");
    }
}

fn swap_height_and_depth(emitter: &mut Emitter) {
    values::change(&mut emitter.size_axes, |sizes| sizes.swap(1, 2));
    for module in &mut emitter.modules {
        if let ModuleKind::SizeOverLife(size) = &mut module.kind {
            size.axis = match size.axis {
                SizeAxis::Y => SizeAxis::Z,
                SizeAxis::Z => SizeAxis::Y,
                axis @ (SizeAxis::All | SizeAxis::X) => axis,
            };
        }
    }
}

fn read_meshes(renderer: &Object, mut material: Material, system: &mut System, context: &mut Context) {
    let fields = renderer.body.field();
    let alignment = alignment(fields, 2, system);
    let is_upright = matches!(alignment, Alignment::Velocity | Alignment::Launch);
    let is_tilted = rotation::read(system, if is_upright { Axes::UprightMesh } else { Axes::Mesh }, context);
    if matches!(alignment, Alignment::View | Alignment::CameraPosition) {
        system.emitter.orientation.from = OrientationBase::World;
        let note = "its meshes keep the angles that they have from the front, and do not turn with the camera";
        if is_tilted && (system.emitter.tilt.max.is_some() || system.emitter.tumble.max.is_some()) {
            context.job.report.nearly(note)
        } else {
            context.job.report.approximated(note)
        }
    }
    let turn = if is_upright { Quat::from_rotation_x(FRAC_PI_2) } else { Quat::IDENTITY };
    if is_upright {
        swap_height_and_depth(&mut system.emitter);
    }
    if material.faces == Faces::Automatic {
        material.faces = Faces::Both;
    }
    let is_weighted = fields.get("m_MeshDistribution").whole(0) == 1;
    let mut meshes = Vec::new();
    for number in ["", "1", "2", "3"] {
        let field = fields.get(&format!("m_Mesh{number}"));
        let weight = if is_weighted { fields.get(&format!("m_MeshWeighting{number}")).number(1.0) } else { 1.0 };
        if field.reference().is_none() || weight <= 0.0 {
            continue;
        }
        let pivot = fields.get("m_Pivot").vector(Vec3::ZERO);
        let mesh = context.mesh(renderer, field).and_then(|mesh| meshes::placed(mesh, pivot, turn));
        let mesh = mesh.unwrap_or_else(|cause| {
            context.job.report.stand_in(format!("{cause}; a cube takes its place"));
            Asset::builtin("cube")
        });
        meshes.push((Renderer::Mesh(make!(MeshRenderer { mesh, material: material.clone() })), weight));
    }
    let total: f32 = meshes.iter().map(|(_, weight)| weight).sum();
    let mut shares = meshes.into_iter().map(|(mesh, weight)| (mesh, weight / total));
    match shares.next() {
        Some((first, _)) => system.emitter.renderer = first,
        None => context.job.report.nearly("it names no mesh, so it draws nothing, as in Unity"),
    }
    system.other_meshes = shares.collect();
}
