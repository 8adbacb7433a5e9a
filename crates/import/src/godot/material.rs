//! The materials of Godot's particles, in 2D and 3D.

use glam::{Vec2, Vec3, Vec4};
use motefx_effect::Value;
use motefx_effect::model::{Blend, Filter, Flipbook, Material};

use super::color::Tint;
use super::meshes::Geometry;
use super::values::{color, vector};
use super::{Converter, Source};
use crate::error::Result;
use crate::fields::Fields;
use crate::images::Texture;
use crate::report::plain;
use crate::span::Span;

/// Settings of a material that concern Godot's lighting, shadows and depth, or a feature that is switched off.
const IRRELEVANT: &[&str] = &[
    "resource_*",
    "particles_anim*",
    "proximity_fade_*",
    "distance_fade_m*",
    "emission",
    "emission_energy_multiplier",
    "use_particle_trails",
    "vertex_color_is_srgb",
    "cull_mode",
    "depth_draw_mode",
    "disable_*",
    "texture_repeat",
    "grow_amount",
    "light_mode",
];

/// What a node's material says.
pub struct Surface {
    pub material: Material,
    pub tint: Tint,
    /// Godot's `billboard_mode`.
    pub billboard: i32,
    /// Whether particles change size. A billboard does not, unless it is told to.
    pub scales: bool,
}

impl Converter<'_, '_> {
    pub(super) fn look_2d(&mut self, source: &Source<'_>) -> Result<(Geometry, Surface)> {
        let node = source.node;
        let texture = self.texture(node, "texture")?.unwrap_or_else(Texture::blank);
        let mut material = make!(Material { texture: texture.asset, order: node.number("z_index", 0.0)? });
        let mut size = Vec2::from(texture.size);
        if matches!(node.whole("texture_filter", 0)?, 1 | 3 | 5) {
            material.filter = Filter::Nearest;
        }
        match self.resource(node, "material") {
            Some(canvas) if &*canvas.class == "CanvasItemMaterial" => {
                material.blend = self.blend(&canvas)?;
                if canvas.flag("particles_animation", false)? {
                    material.flipbook = self.flipbook(source, &canvas)?;
                }
                size /= material.flipbook.as_ref().map_or(Vec2::ONE, |it| Vec2::new(it.columns as f32, it.rows as f32));
                canvas.pass_over(IRRELEVANT);
                self.job.report.unread(&canvas.unread());
            }
            Some(other) => self.job.report.left_out(format!("the material, which is a {}", plain(&other.class))),
            None => {}
        }
        let color = source.modulate * color(node, "self_modulate", Vec4::ONE)?;
        let geometry = match node.flag("trail_enabled", false)? {
            true => Geometry::Trail { width: size.x, along: None },
            false => Geometry::Quad { size, normal: Vec3::Z, centre: Vec2::ZERO },
        };
        let tint = Tint { color, uses_particle: true, opaque: false };
        Ok((geometry, Surface { material, tint, billboard: 3, scales: true }))
    }

    pub(super) fn look_3d(&mut self, source: &Source<'_>) -> Result<(Geometry, Surface)> {
        let (geometry, mesh) = self.geometry(source)?;
        let found = self.project.resource(source.node, "material_override");
        let cause = match found.or_else(|| self.project.resource(mesh.as_ref()?, "material")) {
            Some(Ok(fields)) if matches!(&*fields.class, "StandardMaterial3D" | "ORMMaterial3D") => {
                return Ok((geometry, self.standard_surface(source, &fields)?));
            }
            Some(Ok(other)) => format!("the material is a {}, whose code cannot be read", plain(&other.class)),
            Some(Err(cause)) => format!("the material: {cause}"),
            None => "the node has no material".into(),
        };
        let material = if matches!(geometry, Geometry::Quad { .. }) {
            make!(Material { texture: self.job.or_stand_in(Err(cause)).asset })
        } else {
            self.job.report.stand_in(format!("{cause}; a plain one takes its place"));
            make!(Material { texture: Texture::blank().asset, lighting: Value::constant(1.0) })
        };
        let tint = Tint { color: Vec4::ONE, uses_particle: true, opaque: false };
        let billboard = if matches!(geometry, Geometry::Quad { .. }) { 3 } else { 0 };
        Ok((geometry, Surface { material, tint, billboard, scales: true }))
    }

    fn standard_surface(&mut self, source: &Source<'_>, fields: &Fields) -> Result<Surface> {
        let texture = self.texture(fields, "albedo_texture")?.unwrap_or_else(Texture::blank).asset;
        let mut material = make!(Material { texture, blend: self.blend(fields)? });
        material.order = fields.number("render_priority", 0.0)?;
        material.lighting = Value::constant(f32::from(fields.whole("shading_mode", 1)? != 0));
        material.tiling = vector(fields, "uv1_scale", Vec3::ONE)?.truncate().into();
        if matches!(fields.whole("texture_filter", 3)?, 0 | 2 | 4) {
            material.filter = Filter::Nearest;
        }
        let soft = fields.flag("proximity_fade_enabled", false)?;
        if soft {
            material.soft_distance = Value::constant(fields.number("proximity_fade_distance", 1.0)?);
        }
        if fields.whole("distance_fade_mode", 0)? != 0 {
            material.near_fade = Value::constant(fields.number("distance_fade_max_distance", 10.0)?);
            self.job.report.approximated("distance fade becomes a fade near the camera");
        }
        let billboard = fields.whole("billboard_mode", 0)?;
        if billboard == 3 {
            material.flipbook = self.flipbook(source, fields)?;
        }
        let mut albedo = color(fields, "albedo_color", Vec4::ONE)?;
        let glow =
            color(fields, "emission", Vec4::ZERO)?.truncate() * fields.number("emission_energy_multiplier", 1.0)?;
        if fields.flag("emission_enabled", false)? && material.lighting != Value::constant(0.0) {
            albedo = (albedo.truncate() * 0.5 + glow).extend(albedo.w);
            material.lighting = Value::constant(0.0);
            self.job.report.approximated("the material's emission is added to its colour, and it is not lit");
        }
        albedo.w *= 1.0 - source.node.number("transparency", 0.0)?;
        let opaque = fields.whole("transparency", 0)? == 0 && material.blend == Blend::Alpha && !soft;
        let uses_particle = fields.flag("vertex_color_use_as_albedo", false)?;
        let scales = fields.flag("billboard_keep_scale", false)? || billboard == 0;
        fields.pass_over(IRRELEVANT);
        self.job.report.unread(&fields.unread());
        Ok(Surface { material, tint: Tint { color: albedo, uses_particle, opaque }, billboard, scales })
    }

    fn blend(&mut self, material: &Fields) -> Result<Blend> {
        Ok(match material.whole("blend_mode", 0)? {
            1 => Blend::Additive,
            2 => {
                self.job.report.approximated("subtractive blending becomes multiplying");
                Blend::Multiply
            }
            3 => Blend::Multiply,
            4 => Blend::Premultiplied,
            _ => Blend::Alpha,
        })
    }

    fn flipbook(&mut self, source: &Source<'_>, material: &Fields) -> Result<Option<Flipbook>> {
        let cells = |key| material.whole(key, 1).map(|count| count.max(1) as u32);
        let (columns, rows) = (cells("particles_anim_h_frames")?, cells("particles_anim_v_frames")?);
        if columns == 1 && rows == 1 {
            return Ok(None);
        }
        let (speed, offset) = (self.band(&source.process, "anim_speed")?, self.band(&source.process, "anim_offset")?);
        // An offset that rises over life plays the sheet just as a speed does.
        let mut cycles = speed.mean().middle() + offset.at(1.0).middle() - offset.at(0.0).middle();
        let random_start = offset.at(0.0).varies();
        let holds = cycles > 1.0 && !material.flag("particles_anim_loop", false)?;
        let whole_sheet = !random_start || offset.at(0.0) == Span::new(0.0, 1.0);
        let frames = columns.saturating_mul(rows);
        let first_frame = if random_start { 0 } else { ((offset.at(0.0).low * frames as f32) as u32).min(frames - 1) };
        if holds || !whole_sheet || speed.varies() || speed.changes() || offset.changes() {
            self.job.report.approximated("the flipbook plays at one steady pace, from one frame or from any");
            cycles = if holds { 1.0 } else { cycles };
        }
        Ok(Some(make!(Flipbook { columns, rows, cycles, first_frame, random_start })))
    }
}
