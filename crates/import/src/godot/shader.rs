//! What can be told about a `ShaderMaterial` without running its code: its modes, and its parameters by their names.

use motefx_effect::decode_text;

use super::Converter;
use crate::error::Result;
use crate::fields::{Datum, Fields};
use crate::report::plain;

/// Words in the names of the image that a particle shows, and in those of images that do something else.
const MAIN_IMAGE: &[&str] = &["albedo", "main", "base", "diffuse", "sprite", "particle"];
const OTHER_IMAGE: &[&str] =
    &["noise", "mask", "normal", "distort", "gradient", "ramp", "dissolve", "curve", "rough", "metal", "flow", "depth"];
const TINTS: &[&str] =
    &["albedo", "albedo_color", "color", "colour", "tint", "tint_color", "modulate", "base_color", "main_color"];

/// The names that Godot gives a process material's settings when it converts one to a shader.
const MOTION: &[(&str, &str)] = &[
    ("initial_linear_velocity_min", "initial_velocity_min"),
    ("initial_linear_velocity_max", "initial_velocity_max"),
    ("initial_angle_min", "angle_min"),
    ("initial_angle_max", "angle_max"),
    ("tangent_accel_min", "tangential_accel_min"),
    ("tangent_accel_max", "tangential_accel_max"),
    ("inherit_emitter_velocity_ratio", "inherit_velocity_ratio"),
    ("color_value", "color"),
    ("hue_rot_curve", "hue_variation_curve"),
    ("angle_texture", "angle_curve"),
    ("angular_velocity_texture", "angular_velocity_curve"),
    ("linear_accel_texture", "linear_accel_curve"),
    ("radial_accel_texture", "radial_accel_curve"),
    ("tangent_accel_texture", "tangential_accel_curve"),
    ("damping_texture", "damping_curve"),
    ("scale_texture", "scale_curve"),
    ("animation_speed_curve", "anim_speed_curve"),
    ("animation_offset_curve", "anim_offset_curve"),
];

fn parameters(material: &Fields) -> impl Iterator<Item = (&str, &Datum)> {
    material.all().filter_map(|(key, datum)| {
        Some((key.strip_prefix("shader_parameter/").or(key.strip_prefix("shader_param/"))?, datum))
    })
}

/// A shader's statements, without comments.
struct Code(String);

impl Code {
    fn new(text: &str) -> Self {
        let blocks = text.split("/*").enumerate();
        let outside: String =
            blocks.map(|(at, it)| if at == 0 { it } else { it.split_once("*/").unwrap_or_default().1 }).collect();
        Self(outside.lines().map(|line| line.split("//").next().unwrap_or_default()).collect::<Vec<_>>().join("\n"))
    }

    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_')
    }

    fn has(&self, word: &str) -> bool {
        Self::words(&self.0).any(|own| own == word)
    }

    /// Whether the declaration of a uniform has a hint that starts with `hint`.
    fn hints(&self, name: &str, hint: &str) -> bool {
        let declares =
            |statement: &&str| statement.contains("uniform") && Self::words(statement).any(|word| word == name);
        self.0.split(';').find(declares).is_some_and(|it| Self::words(it).any(|word| word.starts_with(hint)))
    }
}

impl Converter<'_, '_> {
    fn code(&mut self, material: &Fields) -> Result<Option<Code>> {
        let text = match material.get("shader") {
            Some(Datum::Link(link)) if !link.written.ends_with("res") => {
                self.project.locate(link).ok().and_then(|path| {
                    let file = motefx_assets::read_file(&path).ok()?;
                    self.job.inputs.insert(path);
                    Some(decode_text(&file).ok()?.into_owned())
                })
            }
            _ => match self.project.resource(material, "shader") {
                Some(Ok(shader)) => Some(shader.text("code")?.to_owned()),
                _ => None,
            },
        };
        self.project.budget.spend(text.as_ref().map_or(0, String::len) / 16)?;
        Ok(text.filter(|text| !text.is_empty()).map(|text| Code::new(&text)))
    }

    /// The settings of the standard or canvas material that is most like it.
    pub(super) fn shader_look(&mut self, material: &Fields, two_d: bool) -> Result<Fields> {
        // With no code to go by, it is taken for the usual soft sprite.
        let code =
            self.code(material)?.unwrap_or_else(|| Code("unshaded ALPHA COLOR MODELVIEW_MATRIX= TEXTURE".into()));
        let mut fields = Fields::default();
        let blend =
            ["blend_mix", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"].map(|mode| code.has(mode));
        fields.set_number("blend_mode", blend.iter().position(|&has| has).unwrap_or(0) as f32);
        let is_image = |datum: &Datum| match datum {
            Datum::Record(texture) => texture.class.contains("Texture") && !texture.class.starts_with("Curve"),
            other => matches!(other, Datum::Link(_)),
        };
        let rank = |name: &str| {
            let has = |words: &[&str]| words.iter().any(|word| name.to_ascii_lowercase().contains(word));
            let is_color = code.hints(name, "source_color") || code.hints(name, "hint_albedo");
            (has(OTHER_IMAGE), !has(MAIN_IMAGE), !is_color)
        };
        let images = parameters(material).filter(|(_, datum)| is_image(datum)).take(16);
        let main = images.min_by_key(|(name, _)| rank(name)).filter(|_| !two_d || !code.has("TEXTURE"));
        let mut taken = Vec::new();
        if let Some((name, image)) = main {
            fields.set("albedo_texture", image.clone(), None);
            taken.push(format!("the image \"{}\"", plain(name)));
        }
        for (name, datum) in parameters(material) {
            let is_color = matches!(datum, Datum::Numbers(numbers) if (3..=4).contains(&numbers.len()));
            if is_color && TINTS.contains(&&*name.to_ascii_lowercase()) && !fields.has("albedo_color") {
                fields.set("albedo_color", datum.clone(), None);
                taken.push(format!("the colour \"{}\"", plain(name)));
            } else if name.starts_with("particles_anim_") || (!two_d && matches!(name, "uv1_scale" | "uv1_offset")) {
                fields.set(name, datum.clone(), None);
            }
        }
        fields.set_number("particles_animation", f32::from(fields.has("particles_anim_h_frames")));
        if !two_d {
            fields.class = "StandardMaterial3D".into();
            let turns = code.0.replace(' ', "").contains("MODELVIEW_MATRIX=");
            let is_sharp = main.is_some_and(|(name, _)| code.hints(name, "filter_nearest"));
            let transparency = if code.has("ALPHA_SCISSOR_THRESHOLD") { 2.0 } else { f32::from(code.has("ALPHA")) };
            let cull = if code.has("cull_disabled") { 2.0 } else { f32::from(code.has("cull_front")) };
            for (key, number) in [
                ("render_priority", material.number("render_priority", 0.0)?),
                ("shading_mode", f32::from(!code.has("unshaded"))),
                ("transparency", transparency),
                ("cull_mode", cull),
                ("no_depth_test", f32::from(code.has("depth_test_disabled"))),
                ("vertex_color_use_as_albedo", f32::from(code.has("COLOR"))),
                ("billboard_mode", if turns { 3.0 } else { 0.0 }),
                ("billboard_keep_scale", 1.0),
                ("texture_filter", f32::from(!is_sharp)),
            ] {
                fields.set_number(key, number);
            }
        }
        let kept = taken.iter().map(|what| format!(", and {what}")).collect::<String>();
        self.job.report.shader_code(format!("the code of the material's shader; its modes are kept{kept}"));
        Ok(fields)
    }

    /// The process material that has the settings which the shader's parameters are named after.
    pub(super) fn shader_motion(&mut self, material: &Fields) -> Fields {
        let mut fields = Fields::default();
        let wanted = |name: &str, datum: &Datum| match (name, datum) {
            (_, Datum::Number(_)) => {
                name.ends_with("_min")
                    || name.ends_with("_max")
                    || name.starts_with("emission_ring_")
                    || matches!(name, "spread" | "flatness" | "lifetime_randomness" | "emission_sphere_radius")
            }
            ("direction" | "gravity" | "emission_box_extents" | "emission_ring_axis", Datum::Numbers(it)) => {
                it.len() == 3
            }
            ("color_value", Datum::Numbers(numbers)) => numbers.len() == 4,
            (_, Datum::Record(texture)) => {
                texture.class.starts_with(if name.ends_with("ramp") { "Gradient" } else { "Curve" })
            }
            _ => false,
        };
        for (name, datum) in parameters(material).filter(|(name, datum)| wanted(name, datum)) {
            fields.set(name, datum.clone(), None);
        }
        fields.rename(MOTION);
        let shapes = [("emission_sphere_radius", 1.0), ("emission_box_extents", 3.0), ("emission_ring_radius", 6.0)];
        if let Some((_, shape)) = shapes.into_iter().find(|(key, _)| fields.has(key)) {
            fields.set_number("emission_shape", shape);
        }
        fields.pass_over(&["*"]);
        self.job.report.shader_code("the code of the process shader; parameters with the usual names are kept");
        fields
    }
}
