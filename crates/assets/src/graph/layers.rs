//! The part of a conversion that reads a material's layers and combines them.

use motefx_effect::Asset;
use motefx_effect::graph::Input;
use motefx_effect::model::{Affects, Combine, DriverTarget, Lookup, Mapping, TextureChannel, TextureLayer, Wrap};

use super::convert::{Converter, Paint, number};
use super::parts_of;

/// How an image's bytes are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Texel {
    Color,
    Data,
}

/// A layer that has been read.
pub(super) struct Read<'a> {
    layer: &'a TextureLayer,
    color: Input,
    alpha: Input,
    strength: Input,
}

/// The direction and the strength of a warp.
type Push = [Input; 2];

impl<'a> Converter<'a> {
    pub(super) fn positive(&mut self, value: Input) -> Input {
        self.builder.node("maximum", [value, Input::number(0.0)])
    }

    fn placed(
        &mut self,
        mut place: Input,
        tiling: [f32; 2],
        offset: [f32; 2],
        scroll: [f32; 2],
        is_random: bool,
    ) -> Input {
        if (tiling, offset) != ([1.0; 2], [0.0; 2]) {
            place = self.builder.node("tile", [place, Input::Pair(tiling), Input::Pair(offset)]);
        }
        if scroll != [0.0; 2] {
            place = self.builder.node("scroll", [place, Input::Pair(scroll)]);
        }
        if is_random {
            let own = parts_of(&self.builder.input("random"), "xy");
            place = self.builder.plus(place, own);
        }
        place
    }

    /// A mask, which each particle sees from its own offset.
    pub(super) fn sliding(&mut self, image: &Asset, tiling: [f32; 2], scroll: [f32; 2]) -> Input {
        let uv = self.builder.input("uv");
        let place = self.placed(uv, tiling, [0.0; 2], scroll, true);
        self.builder.node("texture", [place, Input::Image(image.clone()), Input::Flag(true)])
    }

    fn push(&mut self, texel: &Input, strength: Input) -> Push {
        [parts_of(texel, "rg"), self.builder.times(parts_of(texel, "a"), strength)]
    }

    /// Where a lookup is before its tiling. `layer` counts from 1, and is 0 for a dissolve.
    fn mapped(&mut self, lookup: &Lookup, layer: u32) -> Input {
        if lookup.mapping == Mapping::Distance {
            let (here, center) = (
                self.builder.input("position"),
                self.builder.node("emitter_point", [Input::Vector(lookup.center.clone())]),
            );
            let radius = self.builder.node("emitter_length", [number(&lookup.radius)]);
            let (away, radius) =
                (self.builder.node("distance", [here, center]), self.scaled(radius, DriverTarget::LayerRadius, layer));
            let radius = self.builder.node("maximum", [radius, Input::number(1e-6)]);
            let share = self.builder.node("divide", [away, radius]);
            return self.builder.node("pair", [share, Input::number(0.5)]);
        }
        let place = self.builder.input(if lookup.mapping == Mapping::Screen { "screen_uv" } else { "uv" });
        let (zoom, turn) =
            (self.driven(DriverTarget::LayerTiling, layer, 1.0), self.driven(DriverTarget::LayerRotation, layer, 0.0));
        let (mut place, angle) =
            (self.builder.mix(Input::number(0.5), place, zoom), self.builder.plus(number(&lookup.rotation), turn));
        if angle != Input::number(0.0) {
            place = self.builder.node("rotate", [place, angle]);
        }
        if lookup.mapping == Mapping::Polar { self.builder.node("polar", [place]) } else { place }
    }

    /// A lookup's texel, after the warps of the layers before it.
    pub(super) fn lookup(&mut self, lookup: &Lookup, texel: Texel, layer: u32, pushes: &[Push]) -> Input {
        let (image, data) = (Input::Image(lookup.texture.clone()), Input::Flag(texel == Texel::Data));
        if lookup.mapping == Mapping::Texture {
            return self.builder.node("sheet_texture", [Input::link(""), image, data]);
        }
        let place = self.mapped(lookup, layer);
        let mut place = self.placed(place, lookup.tiling, lookup.offset, lookup.scroll, lookup.random_offset);
        let slide = [DriverTarget::LayerU, DriverTarget::LayerV].map(|target| self.driven(target, layer, 0.0));
        if slide.iter().any(|part| part.target().is_some()) {
            let slide = self.builder.node("pair", slide);
            place = self.builder.plus(place, slide);
        }
        let material = self.material;
        if lookup.warped && material.warp.is_some() {
            let bend = self.builder.input("main_warp");
            place = self.builder.plus(place, bend);
        }
        for [direction, strength] in pushes.iter().cloned() {
            place = self.builder.node("warp", [place, direction, strength]);
        }
        if lookup.wrap == Wrap::Mirror {
            place = self.builder.node("mirror", [place]);
        }
        let moves = |target: DriverTarget| target.is_of_layer() && target != DriverTarget::LayerStrength;
        let is_moved =
            !pushes.is_empty() || material.drivers.iter().any(|driver| driver.layer == layer && moves(driver.target));
        let [clamp_u, clamp_v] = lookup.repeats(self.wraps, is_moved).map(|repeats| Input::Flag(!repeats));
        self.builder.node("texture", [place, image, data, clamp_u, clamp_v])
    }

    /// One number from a texel that was read as data.
    pub(super) fn channel(&mut self, texel: &Input, channel: TextureChannel) -> Input {
        let part = match channel {
            TextureChannel::Red => "r",
            TextureChannel::Green => "g",
            TextureChannel::Blue => "b",
            TextureChannel::Alpha => "a",
            TextureChannel::Rgba | TextureChannel::Brightness => {
                let brightness = self.builder.node("luminance", [texel.clone()]);
                return self.builder.times(brightness, parts_of(texel, "a"));
            }
        };
        parts_of(texel, part)
    }

    /// The layers that show, with what those that mask and warp have done to them.
    pub(super) fn read_layers(&mut self) -> Vec<Read<'a>> {
        let (mut read, mut pushes, mut mask, one) = (Vec::new(), Vec::new(), Input::number(1.0), Input::number(1.0));
        for (layer, index) in self.material.layers.iter().zip(1..) {
            let is_whole = layer.lookup.channel == TextureChannel::Rgba;
            let is_color = is_whole && layer.combine != Combine::Warp && !self.distorts;
            let texel = self.lookup(&layer.lookup, if is_color { Texel::Color } else { Texel::Data }, index, &pushes);
            let [color, alpha] = if is_color {
                ["rgb", "a"].map(|parts| parts_of(&texel, parts))
            } else if is_whole {
                [self.builder.node("divide", [parts_of(&texel, "rgb"), parts_of(&texel, "a")]), parts_of(&texel, "a")]
            } else if layer.affects == Affects::Color && layer.combine != Combine::Mask {
                [self.channel(&texel, layer.lookup.channel), one.clone()]
            } else {
                [one.clone(), self.channel(&texel, layer.lookup.channel)]
            };
            let [tint, opacity] = self.builder.color(&layer.color);
            let (color, alpha) = (self.builder.times(color, tint), self.builder.times(alpha, opacity));
            let own = self.scaled(number(&layer.strength), DriverTarget::LayerStrength, index);
            let earlier = std::mem::replace(&mut mask, one.clone());
            let strength = self.builder.times(own.clone(), earlier.clone());
            if layer.combine == Combine::Mask {
                let passed = self.builder.mix(one.clone(), alpha, own.clone());
                let passed = if own == one { passed } else { self.positive(passed) };
                mask = self.builder.times(earlier, passed);
            } else if layer.combine == Combine::Warp {
                pushes.push(self.push(&texel, strength));
            } else {
                read.push(Read { layer, color, alpha, strength });
            }
        }
        read
    }

    pub(super) fn overlaid(&mut self, under: Input, over: Input) -> Input {
        let product = self.builder.node("multiply", [under.clone(), over.clone()]);
        let dark = self.builder.times(product, Input::number(2.0));
        let [a, b] = [under.clone(), over].map(|side| self.builder.node("one_minus", [side]));
        let product = self.builder.times(a, b);
        let light = self.builder.mix(Input::number(1.0), Input::number(-1.0), product);
        self.builder.node("compare", [under, Input::number(0.5), dark.clone(), dark, light])
    }

    /// `covers` is the alpha of `over`.
    fn joined(&mut self, under: Input, over: Input, covers: &Input, combine: Combine) -> Input {
        match combine {
            Combine::Multiply | Combine::Emit | Combine::Mask | Combine::Warp => self.builder.times(under, over),
            Combine::Add => self.builder.plus(under, over),
            Combine::Subtract => self.builder.node("subtract", [under, over]),
            Combine::Min => self.builder.node("minimum", [under, over]),
            Combine::Max => self.builder.node("maximum", [under, over]),
            Combine::Overlay => self.overlaid(under, over),
            Combine::Screen => {
                let room = self.builder.node("remap", [under.clone(), Input::number(1.0), Input::number(0.0)]);
                let added = self.builder.times(over, room);
                self.builder.plus(under, added)
            }
            Combine::Over if *covers == Input::number(1.0) => over,
            Combine::Over => {
                let left = self.builder.mix(under, Input::number(0.0), covers.clone());
                self.builder.plus(over, left)
            }
        }
    }

    /// Joins `over` to `under` by `strength`, and holds the result to what a colour or an alpha can be.
    fn blended(&mut self, [under, over, covers, strength]: [Input; 4], combine: Combine, is_alpha: bool) -> Input {
        let stays_within = match combine {
            Combine::Multiply | Combine::Min | Combine::Max | Combine::Over | Combine::Screen => true,
            Combine::Add => !is_alpha,
            Combine::Subtract | Combine::Overlay | Combine::Emit | Combine::Mask | Combine::Warp => false,
        } && strength == Input::number(1.0);
        let joined = self.joined(under.clone(), over, &covers, combine);
        match (self.builder.mix(under, joined, strength), stays_within, is_alpha) {
            (mixed, true, _) => mixed,
            (mixed, false, true) => self.builder.node("saturate", [mixed]),
            (mixed, false, false) => self.positive(mixed),
        }
    }

    /// Combines the layers that come before the particle's colour, which are `tinted`, or else those after it.
    pub(super) fn combined(&mut self, mut paint: Paint, layers: &[Read<'_>], tinted: bool) -> Paint {
        let one = Input::number(1.0);
        for read in layers.iter().filter(|read| read.layer.tinted == tinted) {
            let (combine, [color, alpha, strength]) =
                (read.layer.combine, [&read.color, &read.alpha, &read.strength].map(Input::clone));
            if combine == Combine::Emit {
                let amount = self.builder.times(alpha, strength);
                let amount =
                    if self.material.drives(DriverTarget::LayerStrength) { self.positive(amount) } else { amount };
                let light = self.builder.times(color, amount);
                paint.emission = self.builder.plus(paint.emission, light);
            } else if read.layer.affects == Affects::Color {
                let share = self.builder.times(alpha, strength);
                paint.color = self.blended([paint.color, color, one.clone(), share], combine, false);
            } else if read.layer.affects == Affects::Alpha {
                paint.alpha = self.blended([paint.alpha, alpha.clone(), alpha, strength], combine, true);
            } else if combine == Combine::Multiply && strength == one {
                (paint.color, paint.alpha) =
                    (self.builder.times(paint.color, color), self.builder.times(paint.alpha, alpha));
            } else {
                let (under, over) =
                    (self.builder.times(paint.color, paint.alpha.clone()), self.builder.times(color, alpha.clone()));
                let light = self.blended([under, over, alpha.clone(), strength.clone()], combine, false);
                paint.alpha = self.blended([paint.alpha, alpha.clone(), alpha, strength], combine, true);
                paint.color = self.builder.node("divide", [light, paint.alpha.clone()]);
            }
        }
        paint
    }
}
