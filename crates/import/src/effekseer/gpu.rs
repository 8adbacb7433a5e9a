//! The separate particles that Effekseer 1.8 lets a node emit on the GPU.

use glam::{Quat, Vec3};
use motefx_effect::model::{
    Aim, Billboard, Circle, CurlNoise, Drag, Emitter, EulerOrder, Facing, Fill, Gravity, MeshRenderer, MeshShape,
    ModuleKind, NoiseField, Renderer, Shape, SizeOverLife, Sphere, Trail, Vortex,
};
use motefx_effect::{Profile, Value};

use super::births::{Births, Trigger};
use super::drawing::color::{self, Tint};
use super::drawing::material;
use super::life::Life;
use super::motion::{spawn, xyz_angles};
use super::read::{Field, vector_value};
use super::{FRAME_RATE, Importer, easing, plain_emitter};
use crate::span::Span;

/// An emitter for each of the node's particles to start, and its particles' life.
pub fn read(settings: Field<'_>, importer: &mut Importer<'_, '_>) -> Option<(Emitter, Life)> {
    if !settings.at("Enabled").flag(false) {
        settings.skip();
        return None;
    }
    let (basic, mut emitter) = (settings.at("Basic"), plain_emitter());
    let life = Life::of(basic.at("LifeTime").random(100.0).span.held_to(1.0, 1e6));
    let (count, each_frame) = (basic.at("EmitCount"), basic.at("EmitPerFrame").number(10.0));
    let total = if count.at("Infinite").flag(false) { f32::INFINITY } else { count.number(1000.0).floor().max(0.0) };
    count.skip();
    let (offset, interval) = (basic.at("EmitOffset").random(0.0).span, Span::exactly(1.0 / each_frame.max(1e-3)));
    let none = Trigger::None;
    Births { total, offset, interval, start: none, stop: none, remove: none, is_smooth: true }.apply(
        0.0,
        true,
        &mut emitter,
    );
    emitter.lifetime = life.seconds.into();
    shape(settings.at("EmitShape"), &mut emitter, importer);
    motion(settings, &mut emitter, importer);
    looks(settings, &life, &mut emitter, importer);
    Some((emitter, life))
}

fn shape(settings: Field<'_>, emitter: &mut Emitter, importer: &mut Importer<'_, '_>) {
    let length = |name: &str| Value::constant(settings.at(name).number(1.0));
    match settings.at("Shape").choice(0, 5) {
        0 => {}
        1 => {
            spawn::lay_line(
                settings.at("LineStart").point(Vec3::ZERO),
                settings.at("LineEnd").point(Vec3::ZERO),
                emitter,
            );
            emitter.launch.jitter = Value::constant(settings.at("LineWidth").number(0.0) / 2.0);
        }
        2 => {
            let axis = settings.at("CircleAxis").point(Vec3::Y).normalize_or(Vec3::Y);
            emitter.launch.shape_rotation = Value::constant(xyz_angles(Quat::from_rotation_arc(Vec3::Y, axis)));
            emitter.shape =
                Shape::Circle(make!(Circle { radius: length("CircleOuter"), inner_radius: length("CircleInner") }));
        }
        3 => emitter.shape = Shape::Sphere(make!(Sphere { radius: length("SphereRadius"), fill: Fill::Surface })),
        _ => {
            let mesh = importer.model_at(settings.at("ModelPath").text());
            emitter.shape = Shape::Mesh(make!(MeshShape { mesh, size: length("ModelSize") }));
        }
    }
    let is_turned = settings.at("RotationApplied").flag(false) && !matches!(emitter.shape, Shape::Point(_));
    emitter.launch.aim = if is_turned { Aim::Shape } else { Aim::Given };
    settings.skip();
}

fn motion(settings: Field<'_>, emitter: &mut Emitter, importer: &mut Importer<'_, '_>) {
    let (velocity, force) = (settings.at("Velocity"), settings.at("Force"));
    let per_second_squared = FRAME_RATE * FRAME_RATE;
    emitter.launch.direction = Value::constant(velocity.at("Direction").numbers([0.0, 0.0, 1.0]));
    emitter.launch.spread = Value::constant(velocity.at("Spread").number(15.0));
    emitter.speed = velocity.at("InitialSpeed").random(1.0).times(FRAME_RATE).into();
    let mut add = |is_used: bool, module: ModuleKind| emitter.modules.extend(is_used.then(|| module.into()));
    let gravity = force.at("Gravity").point(Vec3::ZERO) * per_second_squared;
    add(
        gravity != Vec3::ZERO,
        ModuleKind::Gravity(make!(Gravity { acceleration: Value::constant(gravity.to_array()) })),
    );

    let damping = velocity.at("Damping").random(0.0);
    add(!damping.is_zero(), ModuleKind::Drag(make!(Drag { coefficient: damping.times(FRAME_RATE / 100.0).into() })));
    let (vortex, turbulence) = (force.at("Vortex"), force.at("Turbulence"));
    let [swirl, pull] = ["Rotation", "Attraction"].map(|name| vortex.at(name).number(0.0));
    let whirl = make!(Vortex {
        position: Value::constant(vortex.at("Center").numbers([0.0; 3])),
        axis: Value::constant(vortex.at("Axis").numbers([0.0, 1.0, 0.0])),
        swirl: Value::constant(swirl * FRAME_RATE),
        pull: Value::constant(pull * FRAME_RATE),
    });
    add([swirl, pull] != [0.0; 2], ModuleKind::Vortex(whirl));
    let (power, scale) = (turbulence.at("Power").number(0.0), turbulence.at("Scale").number(4.0));
    let field = make!(NoiseField {
        scale,
        frequency: 0.0,
        octaves: turbulence.at("Octave").number(1.0).clamp(1.0, 4.0) as u32
    });
    add(power != 0.0, ModuleKind::CurlNoise(make!(CurlNoise { speed: Value::constant(6.0 * power), field })));
    turbulence.at("Seed").skip();
    if !damping.is_zero() || [swirl, pull, power] != [0.0; 3] {
        importer
            .job
            .report
            .approximated("its damping, vortex and turbulence are MoteFX's own, at about their strengths");
    }
}

fn looks(settings: Field<'_>, life: &Life, emitter: &mut Emitter, importer: &mut Importer<'_, '_>) {
    let (form, colors, scale) = (settings.at("RenderShape"), settings.at("RenderColor"), settings.at("Scale"));
    let (size, is_eased) = (form.at("ShapeSize").number(1.0), scale.at("Type").choice(0, 3) == 2);
    let own = scale.branch(&["Fixed", "Easing"], is_eased.into());
    if is_eased {
        let [low, high] = ["InitialSingleScale", "TerminalSingleScale"].map(|name| own.at(name).random(1.0).into());
        let module = make!(SizeOverLife { low, high, curve: easing::by_speeds(own).into() });
        emitter.modules.push(ModuleKind::SizeOverLife(module).into());
    }
    emitter.size = own.at("SingleScale").random(1.0).times(size).into();
    emitter.size_axes = vector_value(own.at(if is_eased { "InitialXYZScale" } else { "XYZScale" }).vector([1.0; 3]));
    Tint::read(colors.at("ColorAll"), colors, "ColorAll", life).apply(emitter);
    let fades = ["FadeIn", "FadeOut"].map(|name| (colors.at(name).number(0.0), Profile::ramp(0.0, 1.0).min));
    color::add_fades(fades, life, emitter, &mut importer.job.report);

    let (basic, shading) = (settings.at("RenderBasic"), settings.at("RenderMaterial"));
    let (mut material, texture) = (material::blended(basic.at("BlendType"), basic), shading.at("ColorTexture"));
    material.texture = importer.texture(texture.at("Path").text()).0;
    (material.filter, material.wrap) = (material::filter(texture), material::wrap(texture));
    material.intensity = material::intensity(colors.at("Emissive").number(1.0));
    material.lighting = Value::constant(shading.at("Material").choice(0, 2) as f32);

    let turning = settings.at("Rotation");
    let angles = turning.at("InitialAngle").vector([0.0; 3]);
    let speeds = turning.at("AngularVelocity").vector([0.0; 3]).map(|speed| speed.times(FRAME_RATE));
    let facing =
        [Facing::Camera, Facing::Velocity, Facing::OwnAxis, Facing::Plane][form.at("SpriteBillboard").choice(0, 4)];
    let kind = form.at("Shape").choice(0, 3);
    if kind == 0 && facing == Facing::Camera {
        (emitter.rotation, emitter.spin) = (angles[2].into(), speeds[2].into());
    } else if kind < 2 {
        (emitter.tilt, emitter.tumble) = (vector_value(angles), vector_value(speeds));
        emitter.orientation.order = EulerOrder::Zxy;
    }
    match kind {
        0 => {
            let mut sprite = make!(Billboard { material, facing });
            if facing == Facing::Plane {
                sprite.axis = Value::constant([0.0, 0.0, 1.0]);
            }
            emitter.renderer = Renderer::Billboard(sprite);
        }
        1 => {
            emitter.renderer =
                Renderer::Mesh(make!(MeshRenderer { mesh: importer.model_at(form.at("ModelPath").text()), material }))
        }
        _ => {
            let frames = form.at("TrailLength").number(16.0);
            let mut trail = make!(Trail { material, duration: frames / FRAME_RATE, segments: frames.min(64.0) as u32 });
            trail.strip.width = Profile::flat(1.0);
            emitter.modules.push(ModuleKind::Trail(trail).into());
        }
    }
    form.skip();
}
