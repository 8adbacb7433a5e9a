//! The parts of a material that are laid over its texture: layers, a dissolve, flow, a rim, light maps and the rest.

use super::prelude::*;

pub(super) const TEXTURE: Info = field().kind(Kind::Texture).always_saved();
pub(super) const TILING: Info = number(Unit::NONE, -4.0, 4.0).limit(-1000.0, 1000.0);
pub(super) const SCROLL: Info = number(Unit::PER_SECOND, -2.0, 2.0).limit(-1000.0, 1000.0);
pub(super) const OFFSET: Info = number(Unit::NONE, -1.0, 1.0).limit(-1000.0, 1000.0);
const BRIGHTNESS: Info = number(Unit::NONE, 0.0, 10.0).limit(0.0, 1000.0).each_tick();

record! {
    /// A texture, and how it is laid over a particle.
    pub struct Lookup {
        /// A built-in texture, or an image file.
        texture: Asset = Asset::builtin("noise_clouds") => TEXTURE,
        /// What is taken from it.
        channel: TextureChannel = TextureChannel::Rgba => field(),
        /// What its U and V run along.
        mapping: Mapping = Mapping::Uv => field(),
        /// How many times it repeats along U and V.
        tiling: [f32; 2] = [1.0; 2] => TILING,
        /// Added to U and V after tiling.
        offset: [f32; 2] = [0.0; 2] => OFFSET,
        /// How fast it slides along U and V, in repeats.
        scroll: [f32; 2] = [0.0; 2] => SCROLL,
        /// Turns it anticlockwise about its middle.
        rotation: Value = value(0.0) => number(Unit::DEGREES, -180.0, 180.0).each_tick(),
        /// What lies past its edges.
        wrap: Wrap = Wrap::Automatic => field(),
        /// Each particle sees it from its own random offset.
        random_offset: bool = false => field(),
        /// Whether the material's warp bends it, as that does the main texture.
        warped: bool = false => field(),
        /// The point that a distance is measured from, in the emitter's axes.
        center: Value = value(ORIGIN) => POINT,
        /// The distance at which U is 1. Key it to send out a ripple.
        radius: Value = value(1.0) => LENGTH.each_tick(),
    }

    /// One more texture, combined with the main one and the layers before it.
    pub struct TextureLayer {
        /// Its texture.
        lookup: Lookup = Lookup::default() => field().flattened(),
        /// How it joins what is under it.
        combine: Combine = Combine::Multiply => field().always_saved(),
        /// What it changes.
        affects: Affects = Affects::Both => field(),
        /// Multiplies its texture.
        color: Value = value(Color::WHITE) => color().each_tick(),
        /// How much it acts. Above 1, what it adds or emits is brighter.
        strength: Value = value(1.0) => number(Unit::NONE, 0.0, 2.0).limit(0.0, 1000.0).each_tick(),
        /// Whether the gradient map and the particle's colour act on it too. Otherwise it is combined after them.
        tinted: bool = true => field(),
    }

    /// Burns a particle away, from the dark parts of a texture to the bright ones.
    pub struct Dissolve {
        /// The texture that says which parts go first. Without one, the faintest go first.
        lookup: Lookup = Lookup::default() => field().flattened(),
        /// How far it has gone over life, from whole at 0 to gone at 1.
        curve: Profile = Profile::ramp(0.0, 1.0) => FRACTION.random().always_saved(),
        /// Added to the curve, for all particles alike.
        amount: Value = value(0.0) => number(Unit::NONE, -1.0, 1.0).each_tick(),
        /// The range of the texture's values over which it fades out.
        softness: Value = value(0.02) => FRACTION.each_tick(),
        /// The range of values, just before that, which glows.
        edge_width: Value = value(0.08) => FRACTION.each_tick(),
        /// The share of the edge over which the glow fades inward. At 0 it is a hard band.
        edge_softness: f32 = 1.0 => FRACTION,
        /// The colour of the glow.
        edge_color: Value = value(Color([255, 110, 20, 255])) => color().each_tick(),
        /// Multiplies the glow's light.
        edge_intensity: Value = value(4.0) => BRIGHTNESS,
    }

    /// Makes a still texture run along a map of directions without end, as water or lava does.
    pub struct Flow {
        /// Its red and green, about their middle, are the flow to the right and up. Its alpha multiplies that.
        texture: Asset = Asset::builtin("distort_noise") => TEXTURE,
        /// How many times the map repeats along U and V.
        tiling: [f32; 2] = [1.0; 2] => TILING,
        /// How far the main texture travels before it fades into a fresh copy, in widths and heights of that.
        strength: Value = value(0.2) => number(Unit::NONE, 0.0, 1.0).limit(0.0, 10.0).each_tick(),
        /// How many times a second it does so.
        rate: f32 = 1.0 => number(Unit::PER_SECOND, 0.0, 4.0).limit(0.0, 1000.0),
    }

    /// Moves each frame of a flipbook into the next as it fades, so that a few frames play smoothly.
    pub struct MotionVectors {
        /// A sheet with the same frames. Its red and green, about their middle, say how far right and up each part
        /// moves by the next frame.
        texture: Asset = Asset::None => TEXTURE,
        /// The move that full red or green stands for, in widths and heights of a frame.
        strength: f32 = 0.1 => number(Unit::NONE, 0.0, 0.5).limit(0.0, 10.0),
    }

    /// Colours a surface by how far it turns away from the camera, as on a bubble or a shield.
    pub struct Fresnel {
        /// How its colour joins the particle's. Its alpha always multiplies.
        combine: FresnelCombine = FresnelCombine::Multiply => field(),
        /// The colour where the surface faces the camera.
        inner: Value = value(Color([255, 255, 255, 0])) => color().each_tick(),
        /// The colour where it is seen edge on.
        outer: Value = value(Color::WHITE) => color().each_tick(),
        /// The higher it is, the thinner the outer colour's rim.
        power: Value = value(2.0) => number(Unit::NONE, 0.1, 8.0).limit(0.0, 100.0).each_tick(),
        /// Has a higher power shrink the inner colour's spot instead.
        power_of_inner: bool = false => field(),
        /// Multiplies the light of both colours.
        intensity: Value = value(1.0) => BRIGHTNESS,
        /// It also turns to the outer colour within this distance of solid things, to show where it meets them.
        contact_distance: Value = value(0.0) => number(Unit::METRES, 0.0, 1.0).each_tick(),
    }

    /// A colour for each corner of the texture, mixed across it.
    pub struct CornerColors {
        /// Multiplies the particle's colour at the top left.
        top_left: Value = value(Color::WHITE) => color().each_tick(),
        /// Multiplies it at the top right.
        top_right: Value = value(Color::WHITE) => color().each_tick(),
        /// Multiplies it at the bottom left.
        bottom_left: Value = value(Color::WHITE) => color().each_tick(),
        /// Multiplies it at the bottom right.
        bottom_right: Value = value(Color::WHITE) => color().each_tick(),
    }

    /// Bumps that catch the light.
    pub struct NormalMap {
        /// Laid out as the main texture is. Its red and green, about their middle, lean the surface right and up.
        texture: Asset = Asset::None => TEXTURE,
        /// Multiplies the slopes.
        strength: Value = value(1.0) => number(Unit::NONE, 0.0, 2.0).limit(0.0, 100.0).each_tick(),
    }

    /// How smoke looks when it is lit from each of six sides. Both images are laid out as the main texture is.
    pub struct SixWay {
        /// Its red, green and blue are the smoke lit from the right, from above and from behind.
        positive: Asset = Asset::None => TEXTURE,
        /// Its red, green and blue are the smoke lit from the left, from below and from the front.
        negative: Asset = Asset::None => TEXTURE,
    }

    /// Moves vertices by a smooth noise, so that a mesh wobbles or a strip waves.
    pub struct Displacement {
        /// The furthest that a vertex moves.
        strength: Value = value(0.1) => number(Unit::METRES, 0.0, 1.0).each_tick(),
        /// How many waves there are in a metre.
        frequency: f32 = 1.0 => number(Unit::PER_METRE, 0.0, 4.0).limit(0.0, 1000.0),
        /// How many times a second the waves pass.
        rate: f32 = 0.5 => number(Unit::PER_SECOND, 0.0, 4.0).limit(0.0, 1000.0),
        /// Whether vertices move only in and out of the surface. Otherwise they move in any direction.
        outward: bool = true => field(),
    }

    /// Projects a billboard that lies in a plane onto the solid things near it, so that it follows uneven ground.
    pub struct Decal {
        /// How far it reaches on each side of its plane. It fades over the further half.
        reach: Value = value(0.25) => number(Unit::METRES, 0.0, 2.0).each_tick(),
        /// It is gone from surfaces that lean this far from its plane, where it would be stretched.
        max_angle: f32 = 75.0 => number(Unit::DEGREES, 0.0, 90.0).bounded(),
    }

    /// Lets each particle have its own value of one of the material's numbers.
    pub struct Driver {
        /// What it reads from the particle.
        input: DriverInput = DriverInput::CustomX => field().always_saved(),
        /// What it changes.
        target: DriverTarget = DriverTarget::Intensity => field().always_saved(),
        /// The layer that it changes, from 1.
        layer: u32 = 1 => number(Unit::NONE, 1.0, limits::TEXTURE_LAYERS as f32).bounded(),
        /// What it gives when the input is 0.
        from: Value = value(0.0) => number(Unit::NONE, -2.0, 2.0).each_tick(),
        /// What it gives when the input is 1.
        to: Value = value(1.0) => number(Unit::NONE, -2.0, 2.0).each_tick(),
    }
}

choice! {
    /// What is taken from a texture.
    pub enum TextureChannel {
        /// Its colour and alpha. A dissolve takes its brightness.
        Rgba = "rgba",
        /// One number: its brightness times its alpha.
        Brightness = "brightness",
        /// One number: its red.
        Red = "red",
        /// One number: its green.
        Green = "green",
        /// One number: its blue.
        Blue = "blue",
        /// One number: its alpha.
        Alpha = "alpha",
    }

    /// What a texture's U and V run along.
    pub enum Mapping {
        /// Across and down the particle.
        Uv = "uv",
        /// Just as the main texture's do, with its tiling, warp, flow and frames.
        Texture = "texture",
        /// U runs clockwise from the top, and V from the middle to the edge.
        Polar = "polar",
        /// Across and down the screen, once in its height.
        Screen = "screen",
        /// U runs outward from a point in space.
        Distance = "distance",
    }

    /// What lies past a texture's edges.
    pub enum Wrap {
        /// It repeats wherever it is tiled or scrolled past them.
        Automatic = "auto",
        /// It repeats.
        Repeat = "repeat",
        /// Its edges go on for ever.
        Clamp = "clamp",
        /// It repeats, mirrored each time.
        Mirror = "mirror",
    }

    /// How a layer joins what is under it.
    pub enum Combine {
        /// It darkens or fades it.
        Multiply = "multiply",
        /// It is added.
        Add = "add",
        /// It is taken away.
        Subtract = "subtract",
        /// It lightens it, never past white.
        Screen = "screen",
        /// It darkens the dark parts and lightens the light ones.
        Overlay = "overlay",
        /// It covers it.
        Over = "over",
        /// The lesser of the two is kept.
        Min = "min",
        /// The greater of the two is kept.
        Max = "max",
        /// It glows, whatever the particle's colour and the scene's light.
        Emit = "emit",
        /// It does not show, and multiplies the strength of the next layer.
        Mask = "mask",
        /// It does not show. Its red and green, about their middle, move the later layers right and up.
        Warp = "warp",
    }

    /// What a layer changes.
    pub enum Affects {
        /// Colour and alpha together. A layer of one channel is white, with that as its alpha.
        Both = "both",
        /// Colour alone. A layer of one channel is grey.
        Color = "color",
        /// Alpha alone.
        Alpha = "alpha",
    }

    /// How a fresnel's colour joins the particle's.
    pub enum FresnelCombine {
        /// It tints it.
        Multiply = "multiply",
        /// It glows on it.
        Add = "add",
        /// It is taken away.
        Subtract = "subtract",
    }

    /// What a driver reads from a particle.
    pub enum DriverInput {
        /// The X channel of its custom data.
        CustomX = "custom_x",
        /// The Y channel of its custom data.
        CustomY = "custom_y",
        /// The Z channel of its custom data.
        CustomZ = "custom_z",
        /// The W channel of its custom data.
        CustomW = "custom_w",
        /// The share of its life that has passed.
        Life = "life",
        /// A random number from 0 to 1 that it keeps.
        Random = "random",
    }

    /// What a driver changes.
    pub enum DriverTarget {
        /// Multiplies the intensity.
        Intensity = "intensity",
        /// Is added to the main texture's U.
        TextureU = "texture_u",
        /// Is added to the main texture's V.
        TextureV = "texture_v",
        /// Is added to the dissolve's amount.
        Dissolve = "dissolve",
        /// Multiplies the light of the dissolve's edge.
        Edge = "edge",
        /// Is added to erosion's threshold.
        Erosion = "erosion",
        /// Is added to the cutoff.
        Cutoff = "cutoff",
        /// Is added to how additive it is.
        Additive = "additive",
        /// Multiplies the warp's strength.
        Warp = "warp",
        /// Multiplies the flow's strength.
        Flow = "flow",
        /// Multiplies the mask's strength.
        Mask = "mask",
        /// Multiplies the fresnel's intensity.
        Fresnel = "fresnel",
        /// Multiplies the lighting.
        Lighting = "lighting",
        /// Multiplies the distortion.
        Distortion = "distortion",
        /// Multiplies the displacement's strength, by -1 to 1.
        Displacement = "displacement",
        /// Multiplies the slopes of the normal map.
        NormalMap = "normal_map",
        /// Multiplies a layer's strength.
        LayerStrength = "layer_strength",
        /// Is added to a layer's U.
        LayerU = "layer_u",
        /// Is added to a layer's V.
        LayerV = "layer_v",
        /// Is added to a layer's rotation, in degrees.
        LayerRotation = "layer_rotation",
        /// Multiplies a layer's tiling, about its middle.
        LayerTiling = "layer_tiling",
        /// Multiplies a layer's radius.
        LayerRadius = "layer_radius",
    }
}

impl Wrap {
    /// Whether a texture repeats along an axis, where `runs_on` says whether something else than its tiling, offset and
    /// scroll takes its coordinates past its edges.
    pub fn repeats(self, runs_on: bool, [tiling, offset, scroll]: [f32; 3]) -> bool {
        match self {
            Self::Repeat => true,
            Self::Clamp | Self::Mirror => false,
            Self::Automatic => {
                runs_on || scroll != 0.0 || [offset, offset + tiling].iter().any(|end| !(0.0..=1.0).contains(end))
            }
        }
    }
}

impl Lookup {
    /// Whether its texture repeats along U and V. `wraps` says whether the geometry's coordinates go past 1, and
    /// `is_moved` whether a driver or an earlier layer moves it.
    pub fn repeats(&self, wraps: [bool; 2], is_moved: bool) -> [bool; 2] {
        [0, 1].map(|axis| {
            let runs_on = match self.mapping {
                Mapping::Screen => true,
                Mapping::Polar => axis == 0,
                Mapping::Uv => wraps[axis],
                Mapping::Texture | Mapping::Distance => false,
            };
            let placing = [self.tiling[axis], self.offset[axis], self.scroll[axis]];
            // Far from its centre a ripple is gone, however it is moved.
            let is_moved = is_moved && self.mapping != Mapping::Distance;
            self.wrap.repeats(runs_on || is_moved || self.random_offset, placing)
        })
    }
}

impl DriverTarget {
    /// Whether it is a number of one layer, and not of the whole material.
    pub fn is_of_layer(self) -> bool {
        self as u32 >= Self::LayerStrength as u32
    }
}

impl Driver {
    /// Whether both change the same number, so that only the later one acts.
    pub fn has_same_target(&self, other: &Self) -> bool {
        self.target == other.target && (!self.target.is_of_layer() || self.layer == other.layer)
    }
}
