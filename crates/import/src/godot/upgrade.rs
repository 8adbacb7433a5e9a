//! Gives Godot 3's nodes and resources the names, defaults and ranges that mean the same in Godot 4.

use crate::error::Result;
use crate::fields::{Datum, Fields};
use crate::span::Span;

const PARTICLE_KEYS: &[(&str, &str)] = &[
    ("flag_align_y", "particle_flag_align_y"),
    ("flag_rotate_y", "particle_flag_rotate_y"),
    ("flag_disable_z", "particle_flag_disable_z"),
];

const MATERIAL_KEYS: &[(&str, &str)] = &[
    ("flags_transparent", "transparency"),
    ("flags_no_depth_test", "no_depth_test"),
    ("flags_use_point_size", "use_point_size"),
    ("flags_do_not_receive_shadows", "disable_receive_shadows"),
    ("flags_disable_ambient_light", "disable_ambient_light"),
    ("flags_albedo_tex_force_srgb", "albedo_texture_force_srgb"),
    ("params_diffuse_mode", "diffuse_mode"),
    ("params_specular_mode", "specular_mode"),
    ("params_blend_mode", "blend_mode"),
    ("params_cull_mode", "cull_mode"),
    ("params_depth_draw_mode", "depth_draw_mode"),
    ("params_point_size", "point_size"),
    ("params_billboard_mode", "billboard_mode"),
    ("params_billboard_keep_scale", "billboard_keep_scale"),
    ("params_alpha_scissor_threshold", "alpha_scissor_threshold"),
    ("emission_energy", "emission_energy_multiplier"),
    ("proximity_fade_enable", "proximity_fade_enabled"),
];

/// Each quantity, and how far below its value full randomness reaches, as a share of that value.
const QUANTITIES: &[(&str, f32)] = &[
    ("initial_velocity", 1.0),
    ("angular_velocity", 2.0),
    ("orbit_velocity", 1.0),
    ("linear_accel", 1.0),
    ("radial_accel", 1.0),
    ("tangential_accel", 1.0),
    ("damping", 1.0),
    ("angle", 1.0),
    ("hue_variation", 2.0),
    ("anim_speed", 1.0),
    ("anim_offset", 1.0),
];

fn default(fields: &mut Fields, key: &str, datum: Datum) {
    if !fields.has(key) {
        fields.set(key, datum, None);
    }
}

/// Reads a number that Godot 4 has no setting for.
fn take(fields: &mut Fields, key: &str, default: f32) -> Result<f32> {
    let number = fields.number(key, default)?;
    fields.set(key, Datum::Null, None);
    Ok(number)
}

fn set_range(fields: &mut Fields, name: &str, range: Span) {
    fields.set_number(&format!("{name}_min"), range.low);
    fields.set_number(&format!("{name}_max"), range.high);
}

pub fn node(fields: &mut Fields) -> Result<()> {
    fields.class = match &*fields.class {
        "Particles" => "GPUParticles3D",
        "Particles2D" => "GPUParticles2D",
        "CPUParticles" => "CPUParticles3D",
        "PathFollow" => "PathFollow3D",
        same => same,
    }
    .into();
    fields.rename(&[("translation", "position"), ("playback_speed", "speed_scale")]);
    if fields.class.contains("PUParticles") {
        default(fields, "local_coords", Datum::Flag(true));
    }
    if &*fields.class == "CPUParticles2D" {
        default(fields, "gravity", Datum::Numbers([0.0, 98.0].into()));
    }
    if fields.class.starts_with("CPUParticles") {
        motion(fields, "scale_amount")?;
    } else if fields.class.starts_with("GPUParticles") && fields.whole("draw_order", 0)? == 2 {
        fields.set_number("draw_order", 3.0);
    }
    Ok(())
}

fn motion(fields: &mut Fields, scale_key: &str) -> Result<()> {
    fields.rename(PARTICLE_KEYS);
    // There was only the sphere's surface, and the shapes after it came one sooner.
    let shape = fields.whole("emission_shape", 0)?;
    fields.set_number("emission_shape", if shape > 0 { shape.saturating_add(1) } else { shape } as f32);
    for &(name, reach) in QUANTITIES {
        let value = take(fields, name, 0.0)?;
        let factor = Span::new(1.0 - reach * take(fields, &format!("{name}_random"), 0.0)?, 1.0);
        // A curve was added to the value, and the draw multiplied their sum.
        if fields.has(&format!("{name}_curve")) {
            fields.set_number(&format!("{name}_curve_base"), value);
            set_range(fields, name, factor);
        } else {
            set_range(fields, name, factor.times(value));
        }
    }
    let (scale, random) = (take(fields, scale_key, 1.0)?, take(fields, &format!("{scale_key}_random"), 0.0)?);
    set_range(fields, scale_key, Span::new(scale, scale + (1.0 - scale) * random));
    Ok(())
}

fn material(fields: &mut Fields) -> Result<()> {
    fields.rename(MATERIAL_KEYS);
    let by_vertex = take(fields, "flags_vertex_lighting", 0.0)?;
    let shading = if take(fields, "flags_unshaded", 0.0)? != 0.0 { 0.0 } else { 1.0 + by_vertex };
    fields.set_number("shading_mode", shading);
    if take(fields, "params_use_alpha_scissor", 0.0)? != 0.0 {
        fields.set_number("transparency", 2.0);
        default(fields, "alpha_scissor_threshold", Datum::Number(0.98));
    }
    if fields.whole("billboard_mode", 0)? == 3 {
        fields.set_number("billboard_keep_scale", 1.0);
    }
    Ok(())
}

pub fn resource(fields: &mut Fields) -> Result<()> {
    let class = fields.class.clone();
    let mut lengths = |defaults: &[(&str, f32)]| {
        defaults.iter().for_each(|&(key, length)| default(fields, key, Datum::Number(length)));
    };
    match &*class {
        "ParticlesMaterial" => motion(fields, "scale")?,
        "SpatialMaterial" => material(fields)?,
        "CubeMesh" | "PrismMesh" => default(fields, "size", Datum::Numbers([2.0; 3].into())),
        "SphereMesh" => lengths(&[("radius", 1.0), ("height", 2.0)]),
        "CylinderMesh" => lengths(&[("top_radius", 1.0), ("bottom_radius", 1.0)]),
        "CapsuleMesh" => lengths(&[("radius", 1.0), ("mid_height", 1.0)]),
        "GradientTexture" => lengths(&[("width", 2048.0)]),
        "NoiseTexture" => fields.rename(&[("as_normalmap", "as_normal_map")]),
        "Animation" => fields.rename(&[("loop", "loop_mode")]),
        _ => {}
    }
    fields.class = match &*class {
        "ParticlesMaterial" => "ParticleProcessMaterial",
        "SpatialMaterial" => "StandardMaterial3D",
        "CubeMesh" => "BoxMesh",
        "GradientTexture" => "GradientTexture1D",
        "NoiseTexture" => "NoiseTexture2D",
        same => same,
    }
    .into();
    Ok(())
}
