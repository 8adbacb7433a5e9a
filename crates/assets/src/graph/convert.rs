//! Turns a layered material into a graph that draws the same picture. It follows `painted.wgsl` step by step.

use motefx_effect::graph::Input;
use motefx_effect::model::{ColorMode, Dissolve, DriverInput, DriverTarget, Material};
use motefx_effect::param::Record;
use motefx_effect::{Asset, Profile, Value};

use super::layers::Texel;
use super::{GraphBuilder, parts_of};

/// The colour, alpha and emitted light so far.
#[derive(Clone)]
pub(super) struct Paint {
    pub(super) color: Input,
    pub(super) alpha: Input,
    pub(super) emission: Input,
}

pub(super) struct Converter<'a> {
    pub(super) material: &'a Material,
    pub(super) builder: GraphBuilder,
    pub(super) distorts: bool,
    pub(super) wraps: [bool; 2],
}

pub(super) fn number(value: &Value) -> Input {
    Input::Number(value.clone())
}

/// `material` with a graph in place of [the fields that one replaces](Material::REPLACED_BY_GRAPH). `wraps` says
/// whether the geometry's coordinates go past 1 along U and V, as a tiled strip's do. A graph stays as it is.
pub fn to_graph(material: &Material, wraps: [bool; 2]) -> Material {
    let mut converted = material.clone();
    if material.graph.is_none() {
        let distorts = material.distortion.channels().any(|channel| channel.extent().1[0] > 0.0);
        let mut converter = Converter { material, builder: GraphBuilder::default(), distorts, wraps };
        converter.output();
        converted.graph = Some(converter.builder.finish());
        Material::REPLACED_BY_GRAPH.iter().for_each(|name| converted.reset(name));
        converted.drivers.retain(|driver| !driver.target.is_replaced_by_graph());
    }
    converted
}

impl Converter<'_> {
    /// What a driver gives `target`, or `otherwise` if none does. `layer` counts from 1.
    pub(super) fn driven(&mut self, target: DriverTarget, layer: u32, otherwise: f32) -> Input {
        let mut drivers = self.material.drivers.iter().filter(|driver| driver.target == target);
        let Some(driver) = drivers.rfind(|driver| !target.is_of_layer() || driver.layer == layer) else {
            return Input::number(otherwise);
        };
        let (tag, part) = match driver.input {
            DriverInput::CustomX => ("custom", "x"),
            DriverInput::CustomY => ("custom", "y"),
            DriverInput::CustomZ => ("custom", "z"),
            DriverInput::CustomW => ("custom", "w"),
            DriverInput::Life => ("age", "x"),
            DriverInput::Random => ("random", "z"),
        };
        let share = parts_of(&self.builder.input(tag), part);
        self.builder.mix(number(&driver.from), number(&driver.to), share)
    }

    /// `value` times what a driver gives `target`.
    pub(super) fn scaled(&mut self, value: Input, target: DriverTarget, layer: u32) -> Input {
        let factor = self.driven(target, layer, 1.0);
        self.builder.times(value, factor)
    }

    fn over_life(&mut self, curve: &Profile, target: DriverTarget) -> Input {
        let (own, more) =
            (self.builder.node("curve", [Input::link(""), Input::Ramp(curve.clone())]), self.driven(target, 0, 0.0));
        self.builder.plus(own, more)
    }

    fn output(&mut self) {
        let (material, one) = (self.material, Input::number(1.0));
        let main = if material.texture == Asset::None { one.clone() } else { self.builder.input("main_texture") };
        let mut paint = Paint { color: parts_of(&main, "rgb"), alpha: parts_of(&main, "a"), emission: Input::link("") };
        let [base_color, base_alpha] = self.builder.color(&material.base_color);
        if !self.distorts {
            paint.color = self.builder.times(paint.color, base_color);
        }
        let layers = self.read_layers();
        paint = self.combined(paint, &layers, true);
        let left = self.uncovered(&paint.alpha);
        let distortion = if self.distorts { self.distortion(&paint.color) } else { Input::link("") };
        if let Some(map) = material.gradient_map.as_ref().filter(|_| !self.distorts) {
            let light = self.builder.node("luminance", [paint.color]);
            let brightness = parts_of(&self.builder.node("to_srgb", [light]), "r");
            let place = self.builder.times(brightness, paint.alpha.clone());
            let mapped = self.builder.node("gradient", [place, Input::Ramp(map.gradient.clone())]);
            (paint.color, paint.alpha) =
                (parts_of(&mapped, "rgb"), self.builder.times(paint.alpha, parts_of(&mapped, "a")));
        }

        // The output can apply the particle's colour if that is only a last factor.
        let is_tinted = material.color_mode == ColorMode::Multiply
            && material.layers.iter().all(|layer| layer.tinted)
            && material.dissolve.as_ref().is_none_or(|dissolve| dissolve.lookup.texture != Asset::None);
        let own = if is_tinted { one } else { self.builder.input("particle_color") };
        let [tint, opacity] = self.with_corners(["rgb", "a"].map(|parts| parts_of(&own, parts)));
        paint.color = self.colored(paint.color, tint);
        paint = self.combined(paint, &layers, false);
        paint.alpha =
            [left, opacity, base_alpha].into_iter().fold(paint.alpha, |all, own| self.builder.times(all, own));
        if let Some(dissolve) = &material.dissolve {
            paint = self.dissolved(paint, dissolve);
        }
        let Paint { color, alpha, emission } = paint;
        let (offset, max_offset) = (Input::link(""), Input::number(1.0));
        self.builder.node("output", [color, alpha, emission, distortion, offset, max_offset, Input::Flag(is_tinted)]);
    }

    /// What the mask and erosion leave.
    fn uncovered(&mut self, alpha: &Input) -> Input {
        let mut share = Input::number(1.0);
        if let Some(mask) = self.material.mask.as_ref().filter(|mask| mask.texture != Asset::None) {
            let texel = self.sliding(&mask.texture, mask.tiling, mask.scroll);
            let value = self.builder.times(parts_of(&texel, "r"), parts_of(&texel, "a"));
            let mut strength = self.scaled(number(&mask.strength), DriverTarget::Mask, 0);
            if strength.target().is_some() || mask.strength.parameter.is_some() {
                strength = self.builder.node("saturate", [strength]);
            }
            share = self.builder.mix(share, value, strength);
        }
        if let Some(erosion) = &self.material.erosion {
            let (value, threshold) = (
                self.builder.times(alpha.clone(), share.clone()),
                self.over_life(&erosion.curve, DriverTarget::Erosion),
            );
            let above = self.builder.node("subtract", [value, threshold]);
            let kept = self.builder.node("remap", [above, Input::number(0.0), number(&erosion.softness)]);
            share = self.builder.times(share, kept);
        }
        share
    }

    fn distortion(&mut self, color: &Input) -> Input {
        // A colour that is a value has more parts than a pair takes.
        let color = self.builder.node("vector", [color.clone()]);
        let decoded = [parts_of(&color, "rg"), Input::number(255.0 / 127.0), Input::number(-128.0 / 127.0)];
        let direction = self.builder.node("tile", decoded);
        self.builder.node("multiply", [direction, number(&self.material.distortion)])
    }

    fn with_corners(&mut self, tint: [Input; 2]) -> [Input; 2] {
        let Some(corners) = &self.material.corner_colors else { return tint };
        let uv = self.builder.input("uv");
        let uv = self.builder.node("saturate", [uv]);
        let [top, bottom] = [[&corners.top_left, &corners.top_right], [&corners.bottom_left, &corners.bottom_right]]
            .map(|[left, right]| {
                self.builder.mix(Input::Color(left.clone()), Input::Color(right.clone()), parts_of(&uv, "x"))
            });
        let (mixed, [color, alpha]) = (self.builder.mix(top, bottom, parts_of(&uv, "y")), tint);
        [self.builder.times(color, parts_of(&mixed, "rgb")), self.builder.times(alpha, parts_of(&mixed, "a"))]
    }

    fn colored(&mut self, texture: Input, particle: Input) -> Input {
        match self.material.color_mode {
            ColorMode::Multiply => self.builder.times(texture, particle),
            ColorMode::Add => self.builder.plus(texture, particle),
            ColorMode::Subtract => {
                let rest = self.builder.node("subtract", [texture, particle]);
                self.positive(rest)
            }
            ColorMode::Overlay => self.overlaid(texture, particle),
            ColorMode::Hue => {
                let particle = self.builder.node("add", [particle, Input::number(1e-9)]);
                let [brightness, own] = [texture, particle.clone()].map(|color| self.peak(color));
                let factor = self.builder.node("divide", [brightness, own]);
                self.builder.times(particle, factor)
            }
            ColorMode::Difference => {
                let rest = self.builder.node("subtract", [texture, particle]);
                self.builder.node("absolute", [rest])
            }
        }
    }

    fn peak(&mut self, color: Input) -> Input {
        let color = self.builder.node("vector", [color]);
        let most = self.builder.node("maximum", [parts_of(&color, "r"), parts_of(&color, "g")]);
        self.builder.node("maximum", [most, parts_of(&color, "b")])
    }

    fn dissolved(&mut self, whole: Paint, dissolve: &Dissolve) -> Paint {
        let pattern = if dissolve.lookup.texture == Asset::None {
            whole.alpha.clone()
        } else {
            let texel = self.lookup(&dissolve.lookup, Texel::Data, 0, &[]);
            self.channel(&texel, dissolve.lookup.channel)
        };
        let over_life = self.over_life(&dissolve.curve, DriverTarget::Dissolve);
        let amount = self.builder.plus(over_life, number(&dissolve.amount));
        let eaten =
            self.builder.node("dissolve", [pattern, amount, number(&dissolve.softness), number(&dissolve.edge_width)]);
        let mut edge = parts_of(&eaten, "y");
        if dissolve.edge_softness < 1.0 {
            edge =
                self.builder.node("remap", [edge, Input::number(0.0), Input::number(dissolve.edge_softness.max(1e-4))]);
        }
        let [glow, opacity] = self.builder.color(&dissolve.edge_color);
        let (edge, mut strength) = (self.builder.times(edge, opacity), number(&dissolve.edge_intensity));
        if self.material.drives(DriverTarget::Edge) {
            let driven = self.scaled(strength, DriverTarget::Edge, 0);
            strength = self.positive(driven);
        }
        let glow = self.builder.times(glow, strength);
        Paint {
            color: self.builder.mix(whole.color, Input::number(0.0), edge.clone()),
            alpha: self.builder.times(whole.alpha, parts_of(&eaten, "x")),
            emission: self.builder.mix(
                if whole.emission.is_open() { Input::number(0.0) } else { whole.emission },
                glow,
                edge,
            ),
        }
    }
}
