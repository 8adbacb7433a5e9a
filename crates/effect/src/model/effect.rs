//! The top level of a file.

use super::prelude::*;
use super::{Cue, Item};
use crate::{Components, IntoComponents};

record! {
    /// A particle effect.
    pub struct Effect {
        /// What the effect is called.
        name: String = String::new() => field().always_saved(),
        /// One line on what it shows.
        description: String = String::new() => field(),
        /// The heading that a library lists it under.
        category: String = String::new() => field(),
        /// Picks the randomness. The same seed always plays the same.
        seed: u32 = 1 => ANY_INTEGER.always_saved(),
        /// The length of one cycle. Without looping, emission stops there.
        duration: f32 = 5.0 => TIME.limit(0.01, limits::SECONDS as f64).always_saved(),
        /// Repeats emission every cycle. Particles outlive the boundary.
        looping: bool = true => field().always_saved(),
        /// Starts a looping effect already full, as if it had been playing for some whole cycles.
        prewarm: bool = false => field(),
        /// The least time that prewarming covers. An export sets it where a hidden emitter made the prewarm longer.
        min_prewarm: f32 = 0.0 => TIME.limit(0.0, 50_000.0).internal(),
        /// Makes every cycle the same, so that the loop closes exactly. It implies looping and prewarm.
        seamless: bool = false => field(),
        /// Steps of the simulation in a second. Drawing is exact between them.
        tick_rate: u32 = 60 => number(Unit::NONE, 10.0, 240.0).bounded(),
        /// Values that a game sets while the effect plays.
        parameters: Vec<Parameter> = Vec::new() => field().at_most(limits::PARAMETERS),
        /// Moments that the game is told of.
        cues: Vec<Cue> = Vec::new() => field().at_most(limits::CUES),
        /// The emitters, groups and parts. Later ones draw over earlier ones of the same order.
        emitters: Vec<Item> = Vec::new() => field().at_most(limits::EMITTERS).always_saved(),
        /// The view that previews and renders start from. Without one they frame the effect.
        camera: Option<Camera> = None => field(),
        /// How previews and renders present the effect. A game applies its own.
        display: Display = Display::default() => field(),
        /// The characters, props and sky that previews show it with. An export leaves them out.
        #[cfg(not(web_package))]
        backdrop: super::Backdrop = super::Backdrop::default() => field(),
        /// Shows the effect as pixel art in the viewport, in renders and in bakes. An export leaves it out.
        #[cfg(not(web_package))]
        pixel_art: Option<super::PixelArt> = None => field(),
        /// Named settings for baking it to sprites. An export leaves them out.
        #[cfg(not(web_package))]
        bakes: Vec<super::Bake> = Vec::new() => field().at_most(limits::BAKES),
    }

    /// A named value that multiplies the fields bound to it.
    pub struct Parameter {
        /// The name that fields and games use.
        name: String = "amount".into() => field().always_saved(),
        /// What it holds.
        kind: ParameterKind = ParameterKind::default() => field().flattened(),
    }

    /// A number within a range.
    pub struct NumberParameter {
        /// Its value until a game sets it.
        default: f32 = 1.0 => number(Unit::NONE, -2.0, 2.0).always_saved(),
        /// The least that it can be set to.
        min: f32 = 0.0 => number(Unit::NONE, -2.0, 2.0).always_saved(),
        /// The most that it can be set to. Pools are sized for it.
        max: f32 = 2.0 => number(Unit::NONE, -2.0, 10.0).always_saved(),
    }

    /// Three numbers.
    pub struct VectorParameter {
        /// Its value until a game sets it.
        default: [f32; 3] = [1.0; 3] => vector(Unit::NONE, 10.0).always_saved(),
    }

    /// A colour.
    pub struct ColorParameter {
        /// Its value until a game sets it.
        default: Color = Color::WHITE => color().always_saved(),
    }

    /// A camera that orbits a point.
    pub struct Camera {
        /// The point that it looks at.
        target: [f32; 3] = UP => vector(Unit::METRES, 5.0).always_saved(),
        /// Its turn about +Y. At 0 it looks along -Z; at 90, along -X.
        yaw: f32 = 0.0 => number(Unit::DEGREES, -180.0, 180.0),
        /// Its angle above the horizon.
        pitch: f32 = 0.0 => number(Unit::DEGREES, -90.0, 90.0).bounded(),
        /// How far it is from the target.
        distance: f32 = 6.0 => number(Unit::METRES, 0.1, 30.0).limit(0.001, 1e6).always_saved(),
        /// The vertical angle of view. A parallel view shows the height that this covers at the target.
        field_of_view: f32 = 40.0 => number(Unit::DEGREES, 1.0, 140.0).bounded(),
        /// How depth is shown.
        projection: Projection = Projection::Perspective => field(),
    }

    /// The setting that an effect is shown in.
    pub struct Display {
        /// The colour behind the effect.
        background: Color = Color([0x10, 0x11, 0x15, 0xff]) => color(),
        /// Shows solid ground at height 0.
        floor: bool = false => field(),
        /// Multiplies all light before tone mapping.
        exposure: f32 = 1.0 => number(Unit::NONE, 0.0, 4.0).limit(0.0, 100.0),
        /// How much light brighter than white bleeds into its surroundings.
        bloom: f32 = 0.0 => number(Unit::NONE, 0.0, 1.0).limit(0.0, 10.0),
        /// How light brighter than white is shown.
        tone_mapping: ToneMapping = ToneMapping::None => field(),
        /// Where previews, renders and bakes blend. Choose what the game's engine does.
        blend_space: BlendSpace = BlendSpace::Linear => field(),
        /// Smooths the edges of meshes and quads. An effect with a nearest filter is pixel art, and always stays sharp.
        smooth_edges: bool = true => field(),
        /// Whether a bake holds all of the effect, or keeps the saved camera's frame.
        framing: Framing = Framing::Automatic => field(),
    }
}

tagged! {
    /// What a named parameter holds.
    pub enum ParameterKind {
        /// A number. It can multiply a number, a vector, or a colour's red, green and blue.
        Number(NumberParameter) = "number",
        /// A vector. It multiplies a vector axis by axis.
        Vector(VectorParameter) = "vector",
        /// A colour. It multiplies a colour channel by channel.
        Color(ColorParameter) = "color",
    }
}

choice! {
    /// How a camera shows depth.
    pub enum Projection {
        /// Far things are smaller.
        Perspective = "perspective",
        /// A parallel view from any side.
        Orthographic = "orthographic",
        /// A parallel view of the XY plane, for 2D effects. Yaw and pitch are ignored.
        Flat = "2d",
    }

    /// Which numbers are blended.
    pub enum BlendSpace {
        /// Linear light, as in most 3D engines.
        Linear = "linear",
        /// The sRGB values as they are stored, as in most 2D engines and browsers.
        Srgb = "srgb",
    }

    /// How light brighter than white is shown.
    pub enum ToneMapping {
        /// Each channel is cut off at white.
        None = "none",
        /// Highlights roll off and whiten, as on film.
        Filmic = "filmic",
    }

    /// How a bake frames an effect that has a saved camera.
    pub enum Framing {
        /// As fill if particles are steadily born beyond both sides of the view or fly past the camera, and otherwise as fit.
        Automatic = "auto",
        /// The frame holds all that shows, from the saved camera's direction.
        Fit = "fit",
        /// The effect fills the saved camera's frame and runs off its edges, as rain does.
        Fill = "fill",
    }
}

impl ParameterKind {
    /// The kind of value that it holds.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Number(_) => Kind::Number,
            Self::Vector(_) => Kind::Vector,
            Self::Color(_) => Kind::Color,
        }
    }

    /// Its value until a game sets it.
    pub fn default_value(&self) -> Components {
        match self {
            Self::Number(number) => number.default.into_components(),
            Self::Vector(vector) => vector.default.into_components(),
            Self::Color(color) => color.default.into_components(),
        }
    }

    /// Whether a field of this kind can be bound to it.
    pub fn fits(&self, field: Kind) -> bool {
        self.kind() == Kind::Number || self.kind() == field
    }
}
