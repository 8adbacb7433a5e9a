//! How geometry is shaded.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;

use super::layers::*;
use super::prelude::*;
use super::{Flipbook, Region};
use crate::graph::Graph;
use crate::param::Needs;

record! {
    /// The shading of a particle type or a trail.
    pub struct Material {
        /// A built-in texture, or a PNG, JPEG or TGA file. Without one it is plain white.
        texture: Asset = Asset::builtin("soft_dot") => TEXTURE,
        /// How it combines with what is behind it.
        blend: Blend = Blend::Alpha => field().always_saved(),
        /// Multiplies its light. Above 1 it is brighter than white, and blooms.
        intensity: Value = value(1.0) => number(Unit::NONE, 0.0, 10.0).limit(0.0, 1000.0).each_tick(),
        /// How the texture is enlarged.
        filter: Filter = Filter::Smooth => field().needs(Needs::Area),
        /// The order of its particles.
        sort: Sort = Sort::Automatic => field(),
        /// Emitters with a higher order draw over those with a lower one.
        order: f32 = 0.0 => number(Unit::NONE, -10.0, 10.0),
        /// Plays the texture as a sheet of frames.
        flipbook: Option<Flipbook> = None => field().needs(Needs::Texture),
        /// Shows each particle a part of the texture, which can slide, change over life and be flipped.
        region: Option<Region> = None => field().needs(Needs::Texture),
        /// How many times the texture repeats along U and V.
        tiling: [f32; 2] = [1.0; 2] => TILING.needs(Needs::Texture),
        /// How fast the texture slides along U and V, in repeats.
        scroll: [f32; 2] = [0.0; 2] => SCROLL.needs(Needs::Texture),
        /// A second texture that bends the first, so that a still picture flickers or flows.
        warp: Option<Warp> = None => field().needs(Needs::Area),
        /// A second texture that multiplies alpha.
        mask: Option<Mask> = None => field().needs(Needs::Area),
        /// Recolours the texture by its brightness.
        gradient_map: Option<GradientMap> = None => field().needs(Needs::Area),
        /// Eats the texture away as particles age.
        erosion: Option<Erosion> = None => field().needs(Needs::Area),
        /// It fades out over this distance in front of solid things, to hide where it cuts them.
        soft_distance: Value = value(0.0) => number(Unit::METRES, 0.0, 2.0).each_tick(),
        /// It fades out within this distance of the camera.
        near_fade: Value = value(0.0) => LENGTH.each_tick(),
        /// How much it is shaded by the scene's light. Sprites are lit as if they were round.
        lighting: Value = value(0.0) => FRACTION.each_tick(),
        /// Above 0 it draws no colour, and shifts what is behind it by up to this distance, as heat does. The
        /// texture's red and green, about their middle, give the direction.
        distortion: Value = value(0.0) => number(Unit::METRES, 0.0, 0.3).each_tick(),
        /// From covering what is behind it at 0, to only adding light at 1. In between, a glow still shows in daylight.
        additive: Value = value(0.0) => FRACTION.each_tick(),
        /// Multiplies the texture, before the particle's colour meets it.
        base_color: Value = value(Color::WHITE) => color().each_tick(),
        /// How the particle's colour meets the texture's. Their alphas always multiply.
        color_mode: ColorMode = ColorMode::Multiply => field(),
        /// A colour for each corner.
        corner_colors: Option<CornerColors> = None => field().needs(Needs::Area),
        /// Added to the texture's U and V after tiling.
        offset: [f32; 2] = [0.0; 2] => OFFSET.needs(Needs::Texture),
        /// What lies past the texture's edges.
        wrap: Wrap = Wrap::Automatic => field().needs(Needs::Texture),
        /// Makes the texture run along a map of directions.
        flow: Option<Flow> = None => field().needs(Needs::Texture),
        /// Moves each frame of the flipbook into the next.
        motion_vectors: Option<MotionVectors> = None => field().needs(Needs::Texture),
        /// More textures, combined in order.
        layers: Vec<TextureLayer> = Vec::new() => field().at_most(limits::TEXTURE_LAYERS).needs(Needs::Area),
        /// Burns it away, with a glowing edge.
        dissolve: Option<Dissolve> = None => field().needs(Needs::Area),
        /// Colours it by how far it turns from the camera.
        fresnel: Option<Fresnel> = None => field().needs(Needs::Area),
        /// How far light reaches round to the dark side: 0 for a hard surface, and more for smoke.
        light_wrap: f32 = 0.5 => FRACTION,
        /// Bumps that catch the light.
        normal_map: Option<NormalMap> = None => field().needs(Needs::Texture),
        /// Lights it as a volume of smoke, from pictures of that lit from six sides.
        six_way: Option<SixWay> = None => field().needs(Needs::Texture),
        /// Moves its vertices by a noise.
        displacement: Option<Displacement> = None => field().needs(Needs::Area),
        /// Projects it onto solid things.
        decal: Option<Decal> = None => field().needs(Needs::Area),
        /// Nothing is drawn where alpha is below this.
        cutoff: Value = value(0.0) => FRACTION.each_tick(),
        /// What is drawn of it hides whatever is drawn behind it later, as a solid does.
        write_depth: bool = false => field(),
        /// Whether solid things in front of it hide it.
        depth_test: bool = true => field(),
        /// Which sides of it are drawn.
        faces: Faces = Faces::Automatic => field().needs(Needs::Area),
        /// Draws it with a quarter of the pixels, which suits large, soft smoke. The editor and the wgpu renderer do
        /// this, and other engines draw it as usual.
        half_resolution: bool = false => field().needs(Needs::Area),
        /// Each lets a particle's custom data, age or random number change one of the material's numbers.
        drivers: Vec<Driver> = Vec::new() => field().at_most(limits::DRIVERS),
        /// Nodes that work out its colour and alpha, in place of its layers, mask, dissolve and the like.
        graph: Option<Graph> = None => field().needs(Needs::Area).internal(),
        /// Another effect's file, whose first material is used in place of all of this one but its sort and order.
        file: Asset = Asset::None => field().kind(Kind::Effect),
        /// The polygon that each frame of the texture is trimmed to, in base64. An export works it out.
        outlines: String = String::new() => field().internal(),
    }

    /// A sliding texture that moves each part of the main one. Each particle sees it from its own random offset.
    pub struct Warp {
        /// Its red and green, about their middle, move the main texture right and up. Its alpha multiplies that.
        texture: Asset = Asset::builtin("distort_noise") => TEXTURE,
        /// How many times it repeats along U and V.
        tiling: [f32; 2] = [1.0; 2] => TILING,
        /// How fast it slides along U and V, in repeats.
        scroll: [f32; 2] = [0.0, -0.5] => SCROLL,
        /// The furthest that it moves the main texture, in widths and heights of that.
        strength: Value = value(0.1) => number(Unit::NONE, 0.0, 0.5).limit(0.0, 10.0).each_tick(),
    }

    /// A second, sliding texture. Each particle sees it from its own random offset.
    pub struct Mask {
        /// Its red times its alpha multiplies the particle's alpha.
        texture: Asset = Asset::builtin("noise_clouds") => TEXTURE,
        /// How many times it repeats along U and V.
        tiling: [f32; 2] = [1.0; 2] => TILING,
        /// How fast it slides along U and V, in repeats.
        scroll: [f32; 2] = [0.0, 0.3] => SCROLL,
        /// How much it acts.
        strength: Value = value(1.0) => FRACTION.each_tick(),
    }

    /// Colours for the texture's brightness.
    pub struct GradientMap {
        /// Read at the texture's brightness times its alpha. Its alpha multiplies the texture's.
        gradient: Profile = Profile::ramp(Color([200, 30, 0, 255]), Color([255, 240, 160, 255])) => color().always_saved(),
    }

    /// A threshold on the texture's alpha.
    pub struct Erosion {
        /// The alpha below which the texture is gone, over life.
        curve: Profile = Profile::ramp(0.0, 1.0) => FRACTION.always_saved(),
        /// The range of alpha above that over which it fades in.
        softness: Value = value(0.2) => FRACTION.each_tick(),
    }
}

choice! {
    /// How a particle combines with what is behind it.
    pub enum Blend {
        /// It covers it.
        Alpha = "alpha",
        /// It adds light.
        Additive = "additive",
        /// The texture's colour is already multiplied by its alpha, so one image can both cover and glow.
        Premultiplied = "premultiplied",
        /// It darkens and tints it.
        Multiply = "multiply",
        /// It takes its light away from it, down to black.
        Subtract = "subtract",
        /// It lightens it, never past white.
        Screen = "screen",
        /// It replaces it whatever its alpha, and writes depth. A cutoff gives it a shape.
        Opaque = "opaque",
    }

    /// How a particle's colour meets its texture's.
    pub enum ColorMode {
        /// It tints it.
        Multiply = "multiply",
        /// It is added to it.
        Add = "add",
        /// It is taken from it.
        Subtract = "subtract",
        /// It darkens the dark parts and lightens the light ones.
        Overlay = "overlay",
        /// It gives its hue and saturation, and the texture keeps its brightness.
        Hue = "hue",
        /// The difference between the two is shown.
        Difference = "difference",
    }

    /// Which sides of a particle are drawn.
    pub enum Faces {
        /// The front of a solid mesh, and both sides of anything else.
        Automatic = "auto",
        /// Both.
        Both = "both",
        /// The front: a mesh's outside, or the side that a plane's axis points from.
        Front = "front",
        /// The back: a mesh's inside.
        Back = "back",
    }

    /// How a texture is enlarged.
    pub enum Filter {
        /// Smoothly, with mipmaps.
        Smooth = "smooth",
        /// As sharp squares, for pixel art.
        Nearest = "nearest",
    }

    /// The order that an emitter's particles draw in.
    pub enum Sort {
        /// By depth if the blend needs an order, and otherwise not at all.
        Automatic = "auto",
        /// The furthest first. Ties go by id.
        Depth = "depth",
        /// The newest on top.
        Newest = "newest_on_top",
        /// The oldest on top.
        Oldest = "oldest_on_top",
        /// In any order, which is the fastest.
        None = "none",
    }
}

impl Material {
    pub(super) fn untextured() -> Self {
        Self { texture: Asset::None, ..Self::default() }
    }

    /// The textures of its layers and of its dissolve.
    pub fn lookups(&self) -> impl Iterator<Item = &Lookup> {
        self.layers.iter().map(|layer| &layer.lookup).chain(self.dissolve.iter().map(|dissolve| &dissolve.lookup))
    }

    /// Whether it has a texture for a warp to bend.
    pub fn has_warped_texture(&self) -> bool {
        self.texture != Asset::None || self.lookups().any(|lookup| lookup.warped) || self.graph_uses("main_warp")
    }

    /// Whether it can give light to a particle whose colour is black.
    pub(crate) fn has_own_color(&self) -> bool {
        self.color_mode != ColorMode::Multiply
            || self.graph.is_some()
            || self.file != Asset::None
            || !self.layers.is_empty()
            || self.dissolve.is_some()
            || self.fresnel.is_some()
    }

    /// Whether it can be drawn apart from the scene and laid over that, as half resolution needs.
    pub fn can_be_laid_over(&self) -> bool {
        matches!(self.blend, Blend::Alpha | Blend::Additive | Blend::Premultiplied)
            && !self.write_depth
            && self.decal.is_none()
    }

    /// The bytes of its `outlines`, or none if those are not base64.
    pub fn outline_bytes(&self) -> Vec<u8> {
        BASE64.decode(self.outlines.as_str()).unwrap_or_default()
    }

    /// Sets its `outlines`.
    pub fn set_outline_bytes(&mut self, bytes: &[u8]) {
        self.outlines = BASE64.encode(bytes);
    }

    /// Whether one of its drivers changes this.
    pub fn drives(&self, target: DriverTarget) -> bool {
        self.drivers.iter().any(|driver| driver.target == target)
    }
}
