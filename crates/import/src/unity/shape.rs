//! The shape module. Unity's round shapes point along its +Z, and ours along +Y.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec3};
use motefx_effect::model::{
    Aim, BoxFill, Circle, Cone, Cuboid, Emitter, Facing, Fill, Force, Frame, ImageShape, Inherit, LimitAxis, Line,
    MeshPart, MeshShape, ModuleKind, OrientationBase, Rectangle, Renderer, Shape, Sphere, Sweep, SweepMode, Torus,
    VelocityOverLife,
};
use motefx_effect::{Asset, Value};

use super::context::Context;
use super::node::Field;
use super::scene::class;
use super::system::System;
use super::tree::{angles_of, mirrored, rounded, turn_of};
use super::values::{self, band};
use crate::error::Found;

/// The way that Unity's +Z points here.
const FORWARD: Vec3 = Vec3::NEG_Z;

/// A shape before it is placed.
struct Form<'a> {
    shape: Shape,
    /// Whether it must be tipped over to point forward, which swaps its Y and Z.
    is_tipped: bool,
    /// Whether particles leave forward, whatever the shape's own directions.
    is_aimed: bool,
    /// The settings that choose a place along it, and whether its two ends meet.
    sweep: Option<(Field<'a>, bool)>,
}

pub fn read(system: &mut System, context: &mut Context) {
    let Some(module) = system.fields.module("ShapeModule") else {
        let launch = &mut system.emitter.launch;
        (launch.aim, launch.direction) = (Aim::Given, Value::constant(FORWARD.to_array()));
        system.emitter.shape = Shape::Point(Default::default());
        return;
    };
    // Each shape leaves the settings of the others as they were.
    module.pass_over(
        "angle length box* radius* arc donutRadius placementMode m_Mesh* m_SkinnedMeshRenderer m_Sprite* m_UseMesh* \
         m_Texture* alignToDirection",
    );
    let (kind, mut scale) = (module.get("type").whole(4), module.get("m_Scale").vector(Vec3::ONE));
    if !module.get("m_Scale").exists() && matches!(kind, 5 | 15 | 16) {
        scale = Vec3::from(["boxX", "boxY", "boxZ"].map(|key| module.get(key).number(1.0)));
    }
    let mut turn = turn_of(module.get("m_Rotation").vector(Vec3::ZERO));
    let mut offset = mirrored(module.get("m_Position").vector(Vec3::ZERO));
    if !matches!(system.scaling_mode(), 0 | 1) {
        let outer = system.source.pose.scale();
        scale *= Vec3::from(Vec3::AXES.map(|axis| (outer * (turn * axis)).length()));
        offset *= outer;
    }
    let mut form = form(kind, module, &mut scale, system, context);
    let launch = &mut system.emitter.launch;
    if form.is_aimed {
        (launch.aim, launch.direction) = (Aim::Given, Value::constant(rounded(turn * FORWARD)));
    }
    launch.sweep = form.sweep.and_then(|(field, is_closed)| sweep(field, is_closed, context));
    let is_whole = launch.sweep.is_none() && form.sweep.is_none_or(|(_, is_closed)| is_closed);
    if form.is_tipped {
        // Tipping alone would send an arc towards -Y, where Unity's goes towards +Y.
        scale = Vec3::new(scale.x, scale.z, if is_whole { scale.y } else { -scale.y });
        turn *= Quat::from_rotation_x(-FRAC_PI_2);
    }
    launch.shape_scale = Value::constant(scale.to_array());
    launch.shape_rotation = Value::constant(angles_of(turn));
    launch.shape_offset = Value::constant(offset.to_array());
    launch.jitter = Value::constant(module.get("randomPositionAmount").number(0.0));
    launch.spherical_direction = Value::constant(module.get("sphericalDirectionAmount").number(0.0));
    let random = module.get("randomDirectionAmount").or(module.get("randomDirection")).number(0.0);
    match &mut form.shape {
        // From a cone's base, a random direction stays within the cone.
        Shape::Cone(cone) if matches!(kind, 4 | 7) => {
            let angle = module.get("angle").number(25.0);
            (cone.angle, launch.spread) = (Value::constant(angle * (1.0 - random)), Value::constant(angle * random));
        }
        _ => launch.random_direction = Value::constant(random),
    }
    system.emitter.shape = form.shape;
}

/// A shape that takes the scale into its own size leaves 1 in its place.
fn form<'a>(kind: i64, module: Field<'a>, scale: &mut Vec3, system: &System, context: &mut Context) -> Form<'a> {
    let amount = |key: &str, default: f32| module.get(key).get("value").or(module.get(key)).number(default);
    let (radius, arc) = (amount("radius", 1.0).abs(), amount("arc", 360.0));
    let is_shell = matches!(kind, 1 | 3 | 7 | 9 | 11);
    let share = if is_shell { 0.0 } else { module.get("radiusThickness").number(1.0).clamp(0.0, 1.0) };
    let (fill, thickness) = if share == 0.0 { (Fill::Surface, 1.0) } else { (Fill::Volume, share) };
    let round = Some((module.get("arc"), arc >= 360.0));
    let tipped = |shape, sweep| Form { shape, is_tipped: true, is_aimed: false, sweep };
    let (hole, width) = (radius * (1.0 - thickness), 2.0 * radius);
    let [radius, arc, thickness] = [radius, arc, thickness].map(Value::constant);
    let texture = module.get("m_Texture").reference();
    if texture.is_some() && !matches!(kind, 6 | 13 | 14 | 18) {
        context.job.report.left_out("the texture on the shape, which colours and clips its particles");
    }
    match kind {
        0..=3 => {
            // Balls had no arc before they had a texture.
            let has_arc = module.get("m_Texture").exists();
            let arc = if has_arc { arc } else { Value::constant(360.0) };
            let ball = make!(Sphere { radius, thickness, arc, fill });
            tipped(if kind < 2 { Shape::Sphere(ball) } else { Shape::Hemisphere(ball) }, round.filter(|_| has_arc))
        }
        4 | 7..=9 => {
            let angle = Value::constant(module.get("angle").number(25.0));
            let length = Value::constant(if kind >= 8 { module.get("length").number(5.0) } else { 0.0 });
            tipped(Shape::Cone(make!(Cone { angle, radius, thickness, arc, length, fill })), round)
        }
        10 | 11 => {
            tipped(Shape::Circle(make!(Circle { radius, inner_radius: Value::constant(hole), arc, fill })), round)
        }
        17 => {
            let tube_radius = Value::constant(module.get("donutRadius").number(0.2));
            tipped(Shape::Torus(make!(Torus { radius, tube_radius, thickness, arc, fill })), round)
        }
        12 => {
            let shape = Shape::Line(make!(Line { length: Value::constant(width) }));
            Form { is_tipped: false, ..tipped(shape, Some((module.get("radius"), false))) }
        }
        5 | 15 | 16 => {
            let size = std::mem::replace(scale, Vec3::ONE).abs();
            let fill = [BoxFill::Volume, BoxFill::Surface, BoxFill::Edges][(kind - 14).max(0) as usize];
            if kind != 5 && module.get("boxThickness").vector(Vec3::ZERO) != Vec3::ZERO {
                context.job.report.approximated("the box's faces or edges have no thickness");
            }
            let shape = Shape::Box(make!(Cuboid { size: Value::constant([size.x, size.z, size.y]), fill }));
            Form { is_aimed: kind != 5, ..tipped(shape, None) }
        }
        18 if texture.is_none() => {
            let [width, depth, _] = std::mem::replace(scale, Vec3::ONE).abs().to_array().map(Value::constant);
            tipped(Shape::Rectangle(make!(Rectangle { width, depth })), None)
        }
        _ => {
            let found = if matches!(kind, 6 | 13 | 14) {
                mesh(kind, module, system, context)
            } else {
                image(kind, module, scale, context)
            };
            let shape = found.unwrap_or_else(|cause| {
                context.job.report.stand_in(format!("{cause}; particles leave from a point"));
                Shape::Point(Default::default())
            });
            let is_mesh = matches!(&shape, Shape::Mesh(mesh) if mesh.emit_from != MeshPart::Triangles);
            let (is_aimed, sweep) =
                (!matches!(shape, Shape::Mesh(_)), is_mesh.then(|| (module.get("m_MeshSpawn"), true)));
            Form { shape, is_tipped: false, is_aimed, sweep }
        }
    }
}

fn mesh(kind: i64, module: Field, system: &System, context: &mut Context) -> Found<Shape> {
    let (tree, own) = (context.tree, system.source.system);
    let named = |key: &str| tree.scene.follow(own, module.get(key));
    let holder = match kind {
        13 => named("m_MeshRenderer").and_then(|it| tree.component(tree.scene.owner(it)?, class::MESH_FILTER)),
        14 => named("m_SkinnedMeshRenderer"),
        _ => None,
    };
    let mesh = match holder {
        Some(holder) => context.mesh(holder, holder.get("m_Mesh"))?,
        None if kind == 6 => context.mesh(own, module.get("m_Mesh"))?,
        None => return Err("the shape's renderer is not in this file".into()),
    };
    if holder.is_some() {
        context.job.report.approximated("the renderer's mesh emits from the system's own place, and is not animated");
    }
    if module.get("m_UseMeshMaterialIndex").flag(false) {
        context.job.report.approximated("the whole mesh emits, and not only the part that has one material");
    }
    let parts = [MeshPart::Vertices, MeshPart::Edges, MeshPart::Triangles];
    let emit_from = parts[module.get("placementMode").whole(0).clamp(0, 2) as usize];
    let normal_offset = Value::constant(module.get("m_MeshNormalOffset").number(0.0));
    let has_colors = matches!(&mesh, Asset::Mesh(mesh) if !mesh.colors().is_empty());
    let use_color = has_colors && module.get("m_UseMeshColors").flag(true);
    let mut shape = make!(MeshShape { mesh, emit_from, normal_offset, use_color });
    if module.get("m_Texture").reference().is_some() && module.get("m_TextureColorAffectsParticles").flag(true) {
        (shape.texture, shape.use_color) = (context.texture(module.get("m_Texture")).asset, true);
    }
    Ok(Shape::Mesh(shape))
}

/// A sprite, or a rectangle that has a texture.
fn image(kind: i64, module: Field, scale: &mut Vec3, context: &mut Context) -> Found<Shape> {
    let (texture, width, threshold) = match kind {
        18 => {
            let texture = context.texture(module.get("m_Texture"));
            scale.y *= texture.aspect();
            (texture, 1.0, module.get("m_TextureClipThreshold").number(0.0))
        }
        19 => {
            let (picture, pixels_per_metre) = context.sprite(module.get("m_Sprite"))?;
            (picture.texture(), picture.pixels.width() as f32 / pixels_per_metre, 0.5)
        }
        20 => return Err("a sprite renderer is not read as a shape".into()),
        _ => return Err(format!("the shape numbered {kind} is not known")),
    };
    let use_color = kind == 18 && module.get("m_TextureColorAffectsParticles").flag(true);
    Ok(Shape::Image(make!(ImageShape { image: texture.asset, width: Value::constant(width), threshold, use_color })))
}

fn sweep(field: Field, is_closed: bool, context: &mut Context) -> Option<Sweep> {
    let spread = field.get("spread").number(0.0);
    let steps = if spread > 0.0 { (1.0 / spread).round().min(1e6) as u32 + u32::from(!is_closed) } else { 0 };
    let mode = match field.get("mode").whole(0) {
        1 => SweepMode::Loop,
        2 => SweepMode::PingPong,
        3 => SweepMode::Burst,
        _ if steps > 0 => SweepMode::Random,
        _ => return None,
    };
    let mut sweep = make!(Sweep { mode, steps });
    if matches!(mode, SweepMode::Loop | SweepMode::PingPong) {
        let speed = band(field.get("speed"), 1.0);
        (sweep.speed, sweep.reverse) = (values::mean(&speed).abs(), values::mean(&speed) < 0.0);
        if speed.changes() {
            context.job.report.approximated("the shape is swept at its mean speed, where Unity's follows a curve");
        }
    }
    Some(sweep)
}

/// Takes the shape's turn away, for the emitter to have, if nothing else goes by the emitter's axes. A system that points
/// up is then not turned at all.
pub fn take_turn(emitter: &mut Emitter) -> Quat {
    let is_even = |value: &Value| value.as_constant().is_some_and(|[x, y, z, _]| x == y && y == z);
    let is_origin = |value: &Value| value.as_constant() == Some([0.0; 4]);
    let has_axes = |kind: &ModuleKind| match kind {
        ModuleKind::Force(Force { frame, .. }) | ModuleKind::VelocityOverLife(VelocityOverLife { frame, .. }) => {
            *frame == Frame::Emitter
        }
        ModuleKind::SpeedLimit(limit) => limit.axis != LimitAxis::All,
        ModuleKind::CurlNoise(noise) => !is_even(&noise.field.axes),
        ModuleKind::RadialVelocity(radial) => !is_origin(&radial.position),
        ModuleKind::SubEmitter(link) => link.inherit_rotation != Inherit::Automatic,
        _ => matches!(kind, ModuleKind::Orbit(_)),
    };
    let is_fixed = matches!(emitter.renderer, Renderer::Mesh(_)) || emitter.renderer.facing() == Some(Facing::Plane);
    if (is_fixed && emitter.orientation.from != OrientationBase::World)
        || emitter.modules.iter().any(|module| has_axes(&module.kind))
        || emitter.launch.aim == Aim::Given
        || !is_origin(&emitter.launch.shape_offset)
        || !is_even(&emitter.transform.scale)
    {
        return Quat::IDENTITY;
    }
    let angles = std::mem::replace(&mut emitter.launch.shape_rotation, Value::constant([0.0; 3]));
    let [x, y, z, _] = angles.min.sample(0.0).map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}
