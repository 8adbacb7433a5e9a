//! The trail module: a strip behind each particle, or one through them all.

use motefx_effect::model::{
    Blend, Driver, DriverInput, DriverTarget, Faces, Lookup, Material, ModuleKind, Renderer, Ribbon, Space, Strip,
    TextureLayer, Trail, Wrap,
};
use motefx_effect::{Color, Profile};

use super::context::Context;
use super::material;
use super::node::Field;
use super::scene::Object;
use super::system::System;
use super::values::{self, Colors, band};
use crate::curves;
use crate::error::Found;

/// A share of a colour or a size that is as good as none.
const FAINT: f32 = 0.05;
const LAYER_SIDE: u32 = 128;

pub fn read(system: &mut System, renderer: &Object, material: Field, context: &mut Context) {
    let Some(module) = system.fields.module("TrailModule") else { return };
    module.pass_over(
        "minVertexDistance shadowBias generateLightingData splitSubEmitterRibbons attachRibbonsToTransform ribbonCount \
         ratio lifetime worldSpace dieWithParticles sizeAffectsLifetime",
    );
    let mut material = material::read(renderer, material, None, context).material;
    material.faces = Faces::Automatic;
    let repeats = module.get("textureScale").pair(glam::Vec2::ONE).to_array();
    material.tiling = [0, 1].map(|axis| material.tiling[axis] * repeats[axis]);
    let is_drawn = !matches!(system.emitter.renderer, Renderer::None(_));
    let (is_ribbon, inherit_color) = (module.get("mode").whole(0) == 1, module.get("inheritParticleColor").flag(true));
    let mut strip = strip(module, system, context);
    let over_life = system.colors(module.get("colorOverLifetime"));
    if !over_life.changes() {
        let color = over_life.at(0.0);
        strip.tint.min = curves::mapped(&strip.tint.min, |tint| [0, 1, 2, 3].map(|at| tint[at] * color[at]));
    }
    let share = if is_ribbon { 1.0 } else { module.get("ratio").number(1.0) };
    if share <= 0.0 {
        return;
    }
    let is_cut = !is_ribbon && module.get("dieWithParticles").flag(true);
    let is_cut = is_cut && !is_gone_at_death(module, inherit_color, material.blend, system);
    if (over_life.changes() || is_cut || share < 1.0)
        && let Err(cause) = add_life_layer(&mut material, &over_life, is_cut, share, context)
    {
        context.job.report.left_out(format!("the trail's share of particles, colour over life and end: {cause}"));
    }
    if is_ribbon {
        if module.get("ribbonCount").whole(1) > 1 {
            context.job.report.approximated("one ribbon joins all the particles, where Unity has several");
        }
        let ribbon = Renderer::Ribbon(make!(Ribbon { material, strip }));
        if is_drawn {
            context.job.report.approximated("the ribbon has particles of its own, which take other random paths");
            system.ribbon = Some(ribbon);
        } else {
            system.emitter.renderer = ribbon;
        }
        if !inherit_color && is_drawn {
            context.job.report.approximated("the ribbon takes its particles' colour");
        } else if !inherit_color {
            material::whiten(&mut system.emitter);
        }
        return;
    }
    let by_size = if module.get("sizeAffectsLifetime").flag(false) { values::mean(&system.size) } else { 1.0 };
    let duration = (values::mean(&band(module.get("lifetime"), 1.0)) * by_size).min(1.0) * system.mean_life();
    if module.get("worldSpace").flag(false) && system.emitter.space == Space::Local {
        context.job.report.nearly("trails move with the emitter, as their particles do");
    }
    let segments = (duration * 30.0).clamp(16.0, 64.0) as u32;
    system.add(ModuleKind::Trail(make!(Trail {
        duration: duration.max(0.01),
        segments,
        inherit_color,
        strip,
        material
    })));
}

/// A trail here has no colour over life, is on every particle and outlives it. So a layer multiplies it by one pixel of
/// a picture, which the particle's life picks from left to right and its random number from top to bottom.
fn add_life_layer(
    material: &mut Material,
    colors: &Colors,
    is_cut: bool,
    share: f32,
    context: &mut Context,
) -> Found<()> {
    let (has_life, has_share) = (colors.changes() || is_cut, share < 1.0);
    let size = [has_life, has_share].map(|is_used| if is_used { LAYER_SIDE } else { 1 });
    let picture = context.job.images.paint(size, |x, y| {
        let is_clear = (is_cut && x == LAYER_SIDE - 1) || y as f32 >= share * size[1] as f32;
        let color = if colors.changes() { colors.at(x as f32 / (LAYER_SIDE - 1) as f32) } else { [1.0; 4] };
        if is_clear { [0; 4] } else { Color::from_components(color).0 }
    })?;
    let lookup = make!(Lookup { texture: picture.texture().asset, tiling: [0.0; 2], wrap: Wrap::Clamp });
    material.layers.insert(0, make!(TextureLayer { lookup }));
    let drivers =
        [(has_life, DriverInput::Life, DriverTarget::LayerU), (has_share, DriverInput::Random, DriverTarget::LayerV)];
    let used = drivers.into_iter().filter(|(is_used, ..)| *is_used);
    material.drivers.extend(used.map(|(_, input, target)| make!(Driver { input, target })));
    Ok(())
}

fn is_gone_at_death(module: Field, inherit_color: bool, blend: Blend, system: &System) -> bool {
    let (colors, sizes) = (system.fields.module("ColorModule"), system.fields.module("SizeModule"));
    let fades = |field: Field| {
        let [red, green, blue, alpha] = system.colors(field).at(1.0);
        alpha < FAINT || (blend == Blend::Additive && red.max(green).max(blue) < FAINT)
    };
    (inherit_color && colors.is_some_and(|colors| fades(colors.get("gradient"))))
        || (module.get("sizeAffectsWidth").flag(true)
            && sizes.is_some_and(|sizes| band(sizes.get("curve"), 1.0).at(1.0).middle().abs() < FAINT))
}

fn strip(module: Field, system: &System, context: &mut Context) -> Strip {
    let mut width = values::middle(&band(module.get("widthOverTrail"), 1.0));
    if !module.get("sizeAffectsWidth").flag(true) {
        width = width.times(1.0 / values::mean(&system.size).abs().max(1e-3));
        if system.size.varies() || system.fields.module("SizeModule").is_some() {
            context.job.report.approximated("the trail's width goes by its particle's size");
        }
    }
    let colors = system.colors(module.get("colorOverTrail"));
    let tint: Profile = match &colors.tracks {
        [one, other] if one == other => one.clone().into(),
        _ => curves::traced(|t| colors.at(t)).into(),
    };
    let tile_length = match module.get("textureMode").whole(0) {
        0 | 2 => 0.0,
        3 => module.get("minVertexDistance").number(0.2),
        _ => 1.0,
    };
    make!(Strip { width: width.profile(), tint, tile_length })
}
