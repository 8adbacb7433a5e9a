//! What is declared about a parameter.

/// The description of one parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// Its key in the file.
    pub name: &'static str,
    /// What it does, in a sentence or two. In WebAssembly it is empty without the `docs` feature.
    pub doc: &'static str,
    /// What a value, profile or asset holds.
    pub kind: Kind,
    /// What it is measured in.
    pub unit: Unit,
    /// The least and the most that a file may say. For a list, its length.
    pub limit: [f64; 2],
    /// The range that is usually wanted.
    pub slider: [f32; 2],
    /// When the simulator reads it. Only a [`Value`](crate::Value) is read more than once.
    pub read: Read,
    /// Whether each particle may draw its own from a range.
    pub random: bool,
    /// Whether it is a vector that may be written as one number, for all three axes.
    pub uniform: bool,
    /// Whether a group's keys are saved among its parent's.
    pub flattened: bool,
    /// Whether it is saved even when it has its default.
    pub always_saved: bool,
    /// Whether it is bookkeeping that an artist does not edit.
    pub internal: bool,
    /// What a material must have for it to act.
    pub needs: Needs,
}

/// What a material must have for one of its fields to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// It always acts.
    Nothing,
    /// Geometry that is wider than a point or a line.
    Area,
    /// An area, with a texture on it.
    Texture,
}

/// What a value, profile or asset holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// One number.
    Number,
    /// Three numbers.
    Vector,
    /// An sRGB colour with straight alpha.
    Color,
    /// An image to draw with.
    Texture,
    /// An image whose opaque pixels emit.
    Stencil,
    /// Triangles.
    Mesh,
    /// A mesh that is baked into distances.
    DistanceField,
    /// Vectors from a file, or baked from a mesh.
    VectorField,
    /// Another effect.
    Effect,
    /// A character, a prop or a level, in a backdrop.
    Model,
    /// An image behind the effect, in a backdrop.
    Background,
    /// A sound on a cue.
    Sound,
    /// The colours of pixel art. Embedded, they are an image with a pixel for each.
    Palette,
}

impl Kind {
    /// Whether an asset of this kind serves only previews, and so is never embedded or exported.
    pub const fn is_preview(self) -> bool {
        matches!(self, Self::Model | Self::Background | Self::Sound)
    }

    /// Whether an asset of this kind may be made from a mesh.
    pub const fn takes_mesh(self) -> bool {
        matches!(self, Self::Mesh | Self::DistanceField | Self::VectorField)
    }

    /// How many of a value's four components it uses.
    pub const fn components(self) -> usize {
        match self {
            Self::Vector => 3,
            Self::Color => 4,
            _ => 1,
        }
    }
}

/// When the simulator reads a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Read {
    /// When the effect is loaded. It cannot be keyed or bound.
    Once,
    /// When a particle is born, which then keeps it.
    Birth,
    /// At every tick, for all live particles.
    Tick,
}

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unit {
    /// How it is written after a number.
    pub symbol: &'static str,
    /// The power of length in it.
    pub length: i32,
    /// The power of time in it.
    pub time: i32,
}

impl Unit {
    /// A factor or a count.
    pub const NONE: Self = Self::new("", 0, 0);
    /// A length.
    pub const METRES: Self = Self::new("m", 1, 0);
    /// A speed.
    pub const SPEED: Self = Self::new("m/s", 1, -1);
    /// An acceleration.
    pub const ACCELERATION: Self = Self::new("m/s²", 1, -2);
    /// A time.
    pub const SECONDS: Self = Self::new("s", 0, 1);
    /// A rate.
    pub const PER_SECOND: Self = Self::new("/s", 0, -1);
    /// A count along a length.
    pub const PER_METRE: Self = Self::new("/m", -1, 0);
    /// An angle.
    pub const DEGREES: Self = Self::new("°", 0, 0);
    /// A rate of turn.
    pub const TURN_RATE: Self = Self::new("°/s", 0, -1);
    /// A change in a rate of turn.
    pub const TURN_ACCELERATION: Self = Self::new("°/s²", 0, -2);
    /// A change in a rate.
    pub const PER_SECOND_SQUARED: Self = Self::new("/s²", 0, -2);
    /// A length on screen.
    pub const PIXELS: Self = Self::new("px", 0, 0);

    const fn new(symbol: &'static str, length: i32, time: i32) -> Self {
        Self { symbol, length, time }
    }
}

/// One option of a [`Choice`](super::Choice).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// How it is saved.
    pub tag: &'static str,
    /// What it does. In WebAssembly it is empty without the `docs` feature.
    pub doc: &'static str,
    /// The heading that a menu lists it under, or empty.
    pub section: &'static str,
}

impl Variant {
    pub(crate) const fn new(tag: &'static str, doc: &'static str, section: &'static str) -> Self {
        Self { tag, doc: kept_doc(doc), section: if cfg!(web_package) { "" } else { section } }
    }
}

/// A web page downloads every byte, and a game shows no docs.
pub(crate) const fn kept_doc(doc: &'static str) -> &'static str {
    if cfg!(all(target_family = "wasm", not(feature = "docs"))) { "" } else { doc.trim_ascii() }
}

/// Large enough for effects measured in pixels, small enough that products of a few stay finite.
const LARGEST: f64 = 1e6;

/// Describes a field that is not a number.
pub(crate) const fn field() -> Info {
    number(Unit::NONE, 0.0, 1.0)
}

/// Describes a number with the given slider range. It may be negative only if the slider goes there.
pub(crate) const fn number(unit: Unit, low: f32, high: f32) -> Info {
    Info {
        name: "",
        doc: "",
        kind: Kind::Number,
        unit,
        limit: [if low < 0.0 { -LARGEST } else { 0.0 }, LARGEST],
        slider: [low, high],
        read: Read::Once,
        random: false,
        uniform: false,
        flattened: false,
        always_saved: false,
        internal: false,
        needs: Needs::Nothing,
    }
}

/// Describes a vector whose sliders reach as far either side of zero.
pub(crate) const fn vector(unit: Unit, reach: f32) -> Info {
    number(unit, -reach, reach).kind(Kind::Vector)
}

/// Describes a colour or a gradient.
pub(crate) const fn color() -> Info {
    field().kind(Kind::Color).limit(0.0, 1.0)
}

impl Info {
    pub(crate) const fn named(self, name: &'static str, doc: &'static str) -> Self {
        // Only an editor has sliders, and declarations that are more alike compress better.
        let slider = if cfg!(web_package) { [0.0; 2] } else { self.slider };
        Self { name, doc: kept_doc(doc), slider, ..self }
    }

    pub(crate) const fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) const fn limit(self, low: f64, high: f64) -> Self {
        Self { limit: [low, high], ..self }
    }

    /// Makes the slider's range the hard limit.
    pub(crate) const fn bounded(self) -> Self {
        self.limit(self.slider[0] as f64, self.slider[1] as f64)
    }

    pub(crate) const fn at_most(self, count: usize) -> Self {
        self.limit(0.0, count as f64)
    }

    pub(crate) const fn at_birth(self) -> Self {
        Self { read: Read::Birth, ..self }
    }

    pub(crate) const fn each_tick(self) -> Self {
        Self { read: Read::Tick, ..self }
    }

    pub(crate) const fn random(self) -> Self {
        Self { random: true, ..self }
    }

    /// Makes it a vector that may be written as one number.
    pub(crate) const fn uniform(self) -> Self {
        Self { uniform: true, ..self.kind(Kind::Vector) }
    }

    pub(crate) const fn flattened(self) -> Self {
        Self { flattened: true, ..self }
    }

    pub(crate) const fn always_saved(self) -> Self {
        Self { always_saved: true, ..self }
    }

    pub(crate) const fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    pub(crate) const fn internal(self) -> Self {
        Self { internal: true, ..self }
    }
}
