//! The modules of size, colour and light, and custom data.

use glam::Vec2;
use motefx_effect::model::{
    ColorBySpeed, ColorOverLife, CustomChannel, CustomData, LightModule, ModuleKind, SizeAxis, SizeBySpeed,
    SizeOverLife, SpeedRange,
};
use motefx_effect::{Value, limits};

use super::context::Context;
use super::emission::most_alive;
use super::node::Field;
use super::system::System;
use super::values::{self, Colors, band};
use crate::curves::{self, Band};
use crate::span::Span;

const POINT_LIGHT: i64 = 2;

pub fn speeds(field: Field) -> SpeedRange {
    let range = field.pair(Vec2::Y);
    make!(SpeedRange { slow: Value::constant(range.x), fast: Value::constant(range.y.max(range.x + 1e-4)) })
}

pub fn read(system: &mut System, context: &mut Context) {
    let fields = system.fields;
    if let Some(module) = fields.module("SizeModule") {
        let sizes = sizes(module);
        let is_mesh = system.source.renderer.is_some_and(|renderer| renderer.get("m_RenderMode").whole(0) == 4);
        for (axis, size) in sizes.into_iter().filter(|(axis, _)| is_mesh || *axis != SizeAxis::Z) {
            if size.changes() || size.at(0.0) != Span::exactly(1.0) {
                system.add(ModuleKind::SizeOverLife(make!(SizeOverLife { curve: size.profile(), axis })));
            }
        }
    }
    if let Some(module) = fields.module("SizeBySpeedModule") {
        let mut sizes = sizes(module);
        if sizes.len() > 1 {
            context.job.report.approximated("size by speed acts along every axis as it does along X");
        }
        let (speeds, curve) = (speeds(module.get("range")), sizes.swap_remove(0).1.profile());
        system.add(ModuleKind::SizeBySpeed(make!(SizeBySpeed { speeds, curve })));
    }
    if let Some(module) = fields.module("ColorModule") {
        let gradient = system.colors(module.get("gradient")).profile();
        system.add(ModuleKind::ColorOverLife(make!(ColorOverLife { gradient })));
    }
    if let Some(module) = fields.module("ColorBySpeedModule") {
        let (speeds, gradient) = (speeds(module.get("range")), system.colors(module.get("gradient")).profile());
        system.add(ModuleKind::ColorBySpeed(make!(ColorBySpeed { speeds, gradient })));
    }
    if let Some(module) = fields.module("LightsModule") {
        read_lights(module, system, context);
    }
}

fn sizes(module: Field) -> Vec<(SizeAxis, Band)> {
    let [x, y, z] = ["curve", "y", "z"].map(|key| band(module.get(key), 1.0));
    if module.get("separateAxes").flag(false) {
        vec![(SizeAxis::X, x), (SizeAxis::Y, y), (SizeAxis::Z, z)]
    } else {
        vec![(SizeAxis::All, x)]
    }
}

fn read_lights(module: Field, system: &mut System, context: &mut Context) {
    module.pass_over("randomDistribution color range* intensity* maxLights light");
    let (share, most) = (module.get("ratio").number(0.0), module.get("maxLights").number(20.0));
    if module.get("light").reference().is_none() || share <= 0.0 || most < 1.0 {
        return;
    }
    let light = match context.object(system.source.system, module.get("light"), "prefab") {
        Ok(light) => light,
        Err(cause) => return context.job.report.left_out(format!("the particles' lights: {cause}")),
    };
    if light.get("m_Type").whole(POINT_LIGHT) != POINT_LIGHT {
        context.job.report.approximated("the particles' lights shine in every direction");
    }
    let scaled =
        |curve: &str, key: &str| values::split(&band(module.get(curve), 1.0).times(light.get(key).number(1.0)));
    let ((intensity, intensity_over_life), (range, range_over_life)) =
        (scaled("intensityCurve", "m_Intensity"), scaled("rangeCurve", "m_Range"));
    let wanted = (share * most_alive(system)).ceil().clamp(1.0, most);
    let mut lights = make!(LightModule { intensity, intensity_over_life, range, range_over_life });
    lights.count = wanted.min(limits::LIGHTS as f32) as u32;
    if wanted > limits::LIGHTS as f32 {
        context.job.report.approximated(format!("at most {} particles carry a light", limits::LIGHTS));
    }
    lights.color = Value::constant(light.get("m_Color").color().map(|channel| channel.min(1.0)));
    (lights.inherit_color, lights.inherit_size) = (module.get("color").flag(true), module.get("range").flag(true));
    let start = system.colors(system.fields.get("InitialModule").get("startColor")).at(0.0)[3];
    let fading = system.fields.module("ColorModule").map(|module| system.colors(module.get("gradient")));
    let alpha = curves::traced(|t| start * fading.as_ref().map_or(1.0, |fading| fading.at(t)[3]));
    match (lights.inherit_color, module.get("intensity").flag(true)) {
        _ if alpha.extent().0[0] > 0.95 => {}
        (true, false) => context.job.report.approximated("a light fades with its particle's alpha"),
        (false, true) => {
            let own = lights.intensity_over_life.min.clone();
            lights.intensity_over_life = curves::traced(|t| curves::at(&own, t) * curves::at(&alpha, t)).into();
        }
        _ => {}
    }
    system.add(ModuleKind::Light(lights));
}

/// Keeps the first stream, for whoever rebuilds the custom shader. No other shader reads it.
pub fn read_custom_data(system: &mut System, has_custom_shader: bool, context: &mut Context) {
    let Some(module) = system.fields.module("CustomDataModule") else { return };
    module.pass_over("mode* vector* color*");
    if !has_custom_shader {
        return;
    }
    let bands: Vec<Band> = match module.get("mode0").whole(0) {
        1 => {
            let channels = 0..module.get("vectorComponentCount0").whole(4).min(4);
            channels.map(|channel| band(module.get(&format!("vector0_{channel}")), 0.0)).collect()
        }
        2 => {
            let tracks = Colors::read(module.get("color0"), false).tracks;
            let channel = |channel: usize| tracks.each_ref().map(|track| curves::mapped(track, |color| color[channel]));
            (0..4).map(channel).map(|[low, high]| Band { low, high }).collect()
        }
        _ => Vec::new(),
    };
    let channels = [CustomChannel::X, CustomChannel::Y, CustomChannel::Z, CustomChannel::W];
    for (channel, band) in channels.into_iter().zip(bands).filter(|(_, band)| !band.is_zero()) {
        let (value, curve) = values::split(&band);
        system.add(ModuleKind::CustomData(make!(CustomData { channel, value, curve })));
    }
    if module.get("mode1").whole(0) != 0 {
        context.job.report.shader_code("the second stream of custom data, which only the custom shader reads");
    }
}
