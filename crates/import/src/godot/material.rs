//! The materials of Godot's particles, in 2D and 3D.

use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};
use motefx_effect::model::{Blend, Combine, Faces, Filter, Mapping, Material, NormalMap, TextureLayer, Wrap};
use motefx_effect::{Asset, Value};
use motefx_shader::linear_from_srgb;

use super::color::Tint;
use super::look::Pass;
use super::meshes::Geometry;
use super::values::{color, vector};
use super::{Converter, Source};
use crate::error::{Found, Result};
use crate::fields::Fields;
use crate::images::Texture;
use crate::report::plain;

/// Settings of a material that concern Godot's shadows and the detail of its lighting, or a feature that is switched off.
const IRRELEVANT: &[&str] = &[
    "resource_*",
    "metadata/*",
    "particles_anim*",
    "proximity_fade_*",
    "distance_fade_m*",
    "emission*",
    "normal_*",
    "alpha_*",
    "albedo_texture_force_srgb",
    "use_particle_trails",
    "point_size",
    "disable_*",
    "diffuse_mode",
    "specular_mode",
    "grow_amount",
    "light_mode",
];
const HIGHLIGHTS: &[&str] = &["metallic*", "roughness*", "rim*", "clearcoat*", "backlight*", "ao_*"];

/// What a node's material says.
pub struct Surface {
    pub material: Material,
    pub tint: Tint,
    /// Godot's `billboard_mode`.
    pub billboard: i32,
    /// Whether particles change size. A billboard does not, unless it is told to.
    pub scales: bool,
    /// The width in pixels, if particles are drawn as points.
    pub point_size: Option<f32>,
}

fn blend(material: &Fields) -> Result<Blend> {
    Ok(match material.whole("blend_mode", 0)? {
        1 => Blend::Additive,
        2 => Blend::Subtract,
        3 => Blend::Multiply,
        4 => Blend::Premultiplied,
        _ => Blend::Alpha,
    })
}

impl Converter<'_, '_> {
    pub(super) fn pass_2d(&mut self, source: &Source<'_>) -> Result<Pass> {
        let (node, layout) = (source.node, source.layout);
        let lineage = || layout.lineage(source.index).map(|at| &layout.scene.nodes[at].fields);
        let owner = lineage().find(|fields| fields.flag("use_parent_material", false) != Ok(true)).unwrap_or(node);
        node.pass_over(&["material"]);
        let canvas = match self.resource(owner, "material") {
            Some(shader) if &*shader.class == "ShaderMaterial" => Rc::new(self.shader_look(&shader, true)?),
            Some(other) if &*other.class != "CanvasItemMaterial" => {
                self.job.report.left_out(format!("the material, which is a {}", plain(&other.class)));
                Rc::default()
            }
            canvas => canvas.unwrap_or_default(),
        };
        let mut material = make!(Material { blend: blend(&canvas)? });
        // Godot's multiplying takes no notice of alpha.
        let opaque = material.blend == Blend::Multiply;
        let (holder, key) = if canvas.has("albedo_texture") { (&*canvas, "albedo_texture") } else { (node, "texture") };
        let sprite = self.sprite(holder, key, opaque)?;
        let mut size =
            Vec2::from(if node.has("texture") { self.sprite(node, "texture", false)?.texture.size } else { [1.0; 2] });
        material.texture = sprite.texture.asset;
        let mut filters = lineage().filter_map(|fields| fields.whole("texture_filter", 0).ok()).filter(|&it| it != 0);
        if sprite.is_sharp.unwrap_or(filters.next().map_or(self.settings.nearest, |filter| filter % 2 == 1)) {
            material.filter = Filter::Nearest;
        }
        for fields in lineage() {
            material.order += fields.number("z_index", 0.0)?;
            if !fields.flag("z_as_relative", true)? {
                break;
            }
        }
        material.order -= 0.5 * f32::from(node.flag("show_behind_parent", false)?);
        if canvas.flag("particles_animation", false)? {
            material.flipbook = self.flipbook(source, &canvas)?;
        }
        size /= material.flipbook.as_ref().map_or(Vec2::ONE, |it| Vec2::new(it.columns as f32, it.rows as f32));
        let mut modulate = source.steady(source.index, &["self_modulate"], color(node, "self_modulate", Vec4::ONE)?);
        for (at, fields) in layout.lineage(source.index).zip(lineage()) {
            modulate *= source.steady(at, &["modulate"], color(fields, "modulate", Vec4::ONE)?);
        }
        let color = modulate * color(&canvas, "albedo_color", Vec4::ONE)?;
        canvas.pass_over(IRRELEVANT);
        self.job.report.unread(&canvas.unread());
        let geometry = match node.flag("trail_enabled", false)? {
            true => Geometry::Trail { width: size.x, along: None },
            false => Geometry::Quad { size, centre: Vec2::ZERO },
        };
        // Where the image is darker than white, a colour above white still brightens it.
        let is_linear = self.settings.is_linear(true);
        let tint = Tint { color, opaque, stops_at_white: sprite.is_white && !is_linear, ..Tint::PLAIN };
        Ok(Pass { geometry, surface: Surface { material, tint, billboard: 0, scales: true, point_size: None } })
    }

    /// `found` is the material of the mesh, if it has one.
    pub(super) fn surface(
        &mut self,
        source: &Source<'_>,
        geometry: &Geometry,
        found: Option<Found<Rc<Fields>>>,
    ) -> Result<Surface> {
        let cause = match found {
            Some(Ok(fields)) if matches!(&*fields.class, "StandardMaterial3D" | "ORMMaterial3D") => {
                return self.standard_surface(source, &fields);
            }
            Some(Ok(shader)) if &*shader.class == "ShaderMaterial" => {
                let fields = self.shader_look(&shader, false)?;
                return self.standard_surface(source, &fields);
            }
            Some(Ok(other)) => format!("the material is a {}", plain(&other.class)),
            Some(Err(cause)) => format!("the material: {cause}"),
            None => {
                // Godot's own, which is opaque and grey.
                let mut fields = Fields::default();
                fields.set("albedo_color", crate::fields::Datum::Numbers([0.8, 0.8, 0.8].into()), None);
                return self.standard_surface(source, &fields);
            }
        };
        let is_quad = matches!(geometry, Geometry::Quad { .. });
        let material = if is_quad {
            make!(Material { texture: self.job.or_stand_in(Err(cause)).asset })
        } else {
            self.job.report.stand_in(format!("{cause}; a plain one takes its place"));
            make!(Material { texture: Texture::blank().asset, lighting: Value::constant(1.0) })
        };
        Ok(Surface {
            material,
            tint: Tint::PLAIN,
            billboard: if is_quad { 3 } else { 0 },
            scales: true,
            point_size: None,
        })
    }

    fn standard_surface(&mut self, source: &Source<'_>, fields: &Fields) -> Result<Surface> {
        let mut material = make!(Material { blend: blend(fields)?, order: fields.number("render_priority", 0.0)? });
        let (transparency, fade) = (fields.whole("transparency", 0)?, fields.whole("distance_fade_mode", 0)?);
        let (soft, clear) = (fields.flag("proximity_fade_enabled", false)?, source.node.number("transparency", 0.0)?);
        let opaque = (transparency == 0 && !soft && fade != 1) || material.blend == Blend::Multiply;
        let sprite =
            self.sprite(fields, "albedo_texture", opaque && (material.blend != Blend::Alpha || clear > 0.0))?;
        material.texture = sprite.texture.asset;
        if transparency == 2 {
            material.cutoff = Value::constant(fields.number("alpha_scissor_threshold", 0.5)?);
        } else if transparency == 3 {
            self.job.report.approximated("hashed alpha becomes blended alpha");
        }
        let fades_whole = clear > 0.0 || source.layout.animations.of(source.index, "transparency").next().is_some();
        if material.blend == Blend::Alpha && (opaque || transparency == 2) && !fades_whole {
            material.blend = Blend::Opaque;
        }
        material.tiling = vector(fields, "uv1_scale", Vec3::ONE)?.truncate().into();
        material.offset = vector(fields, "uv1_offset", Vec3::ZERO)?.truncate().into();
        if !fields.flag("texture_repeat", true)? {
            material.wrap = Wrap::Clamp;
        }
        if sprite.is_sharp.unwrap_or(false) || matches!(fields.whole("texture_filter", 3)?, 0 | 2 | 4) {
            material.filter = Filter::Nearest;
        }
        material.faces = [Faces::Front, Faces::Back, Faces::Both][fields.whole("cull_mode", 0)?.clamp(0, 2) as usize];
        material.depth_test = !fields.flag("no_depth_test", false)?;
        material.write_depth = fields.whole("depth_draw_mode", 0)? == 1 && material.blend != Blend::Opaque;
        if soft {
            material.soft_distance = Value::constant(fields.number("proximity_fade_distance", 1.0)?);
        }
        if fade != 0 {
            let ends = ["distance_fade_min_distance", "distance_fade_max_distance"];
            if fields.number(ends[0], 0.0)? < fields.number(ends[1], 10.0)? {
                material.near_fade = Value::constant(fields.number(ends[1], 10.0)?);
                self.job.report.approximated("distance fade becomes a fade near the camera");
            } else {
                self.job.report.left_out("the fade far from the camera");
            }
        }
        let billboard = fields.whole("billboard_mode", 0)?;
        if billboard == 3 {
            material.flipbook = self.flipbook(source, fields)?;
        }
        if fields.whole("shading_mode", 1)? != 0 {
            self.light(fields, &mut material)?;
        }
        let tint = Tint {
            color: source.steady_albedo(color(fields, "albedo_color", Vec4::ONE)?),
            uses_particle: fields.flag("vertex_color_use_as_albedo", false)?,
            decodes_particle: fields.flag("vertex_color_is_srgb", false)?,
            opaque,
            stops_at_white: false,
        };
        if clear > 0.0 {
            material.base_color = Value::constant([1.0, 1.0, 1.0, 1.0 - clear]);
        }
        let scales = fields.flag("billboard_keep_scale", false)? || billboard == 0;
        let point_size = fields.flag("use_point_size", false)?.then(|| fields.number("point_size", 1.0)).transpose()?;
        fields.pass_over(IRRELEVANT);
        fields.pass_over(HIGHLIGHTS);
        self.job.report.unread(&fields.unread());
        Ok(Surface { material, tint, billboard, scales, point_size })
    }

    /// Sets what only a shaded material has.
    fn light(&mut self, fields: &Fields, material: &mut Material) -> Result<()> {
        (material.lighting, material.light_wrap) = (Value::constant(1.0), 0.0);
        if fields.number("metallic", 0.0)? > 0.3 || fields.number("roughness", 1.0)? < 0.6 || fields.has("rim_enabled")
        {
            self.job.report.approximated("the material is matt, with no highlights or reflections");
        }
        if fields.flag("normal_enabled", false)? && fields.has("normal_texture") {
            let texture = self.sprite(fields, "normal_texture", false)?.texture.asset;
            let strength = Value::constant(fields.number("normal_scale", 1.0)?.abs());
            material.normal_map = Some(make!(NormalMap { texture, strength }));
        }
        if !fields.flag("emission_enabled", false)? {
            return Ok(());
        }
        let (glow, energy) =
            (color(fields, "emission", Vec4::W)?.truncate(), fields.number("emission_energy_multiplier", 1.0)?);
        let image = self.sprite(fields, "emission_texture", true)?.texture.asset;
        let parts = match (fields.whole("emission_operator", 0)?, image) {
            (_, Asset::None) => vec![(glow, Asset::None)],
            (0, image) => vec![(glow, Asset::None), (Vec3::ONE, image)],
            (_, image) => vec![(glow, image)],
        };
        for (glow, texture) in parts.into_iter().filter(|part| part.0.max_element() > 0.0) {
            let peak = glow.max_element().max(1.0);
            let (color, strength) = ((glow / peak).extend(1.0).to_array(), energy * linear_from_srgb(peak));
            let (color, strength) = (Value::constant(color), Value::constant(strength));
            let mut layer = make!(TextureLayer { combine: Combine::Emit, color, strength });
            if texture != Asset::None {
                layer.lookup.mapping = Mapping::Texture;
            }
            layer.lookup.texture = texture;
            material.layers.push(layer);
        }
        Ok(())
    }
}
