//! The trail module: a strip behind each particle, or one through them all.

use motefx_effect::model::{ColorOverLife, Faces, ModuleKind, Renderer, Ribbon, Space, Strip, Trail};
use motefx_effect::{Profile, Value};

use super::context::Context;
use super::material;
use super::node::Field;
use super::scene::Object;
use super::system::System;
use super::values::{self, band};
use crate::curves;

/// A share of a colour or a size that is as good as none.
const FAINT: f32 = 0.05;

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
    if !over_life.changes() || is_drawn || !inherit_color {
        if over_life.changes() {
            context.job.report.approximated("the trail's own colour over life is its mean");
        }
        let mean: [f32; 4] = std::array::from_fn(|channel| curves::mean(|t| over_life.at(t)[channel]));
        strip.tint.min =
            curves::mapped(&strip.tint.min, |tint| [0, 1, 2, 3].map(|channel| tint[channel] * mean[channel]));
    } else {
        system.add(ModuleKind::ColorOverLife(make!(ColorOverLife { gradient: over_life.profile() })));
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
            system.emitter.color = Value::constant([1.0; 4]);
            system.emitter.modules.retain(|module| {
                !matches!(
                    module.kind,
                    ModuleKind::ColorOverLife(_) | ModuleKind::ColorBySpeed(_) | ModuleKind::Palette(_)
                )
            });
        }
        return;
    }
    let share = module.get("ratio").number(1.0);
    if share <= 0.0 {
        return;
    } else if share < 0.95 {
        context
            .job
            .report
            .approximated(format!("every particle has a trail, where Unity gives one to {:.0}%", share * 100.0));
    }
    let by_size = if module.get("sizeAffectsLifetime").flag(false) { values::mean(&system.size) } else { 1.0 };
    let duration = (values::mean(&band(module.get("lifetime"), 1.0)) * by_size).min(1.0) * system.mean_life();
    if module.get("dieWithParticles").flag(true) && !is_gone_at_death(module, inherit_color, system) {
        context.job.report.approximated("a trail runs out after its particle dies, where Unity's vanishes at once");
    }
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

fn is_gone_at_death(module: Field, inherit_color: bool, system: &System) -> bool {
    let (colors, sizes) = (system.fields.module("ColorModule"), system.fields.module("SizeModule"));
    let fades = |field: Field| system.colors(field).at(1.0)[3] < FAINT;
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
