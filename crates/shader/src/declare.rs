//! The two macros that material.rs is written with, and what they make.

use motefx_effect::Value;

/// One field of [`Shading`](crate::Shading).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in Rust, in C and in the shaders.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// Where it begins, in floats.
    pub offset: usize,
    /// How many floats it has.
    pub floats: usize,
}

/// Where the simulator takes a field of [`Shading`](crate::Shading), or a float of an extra row, from.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// One or two numbers that never change.
    Fixed([f32; 2]),
    /// A number that can be keyed or bound, and the range that it is held to.
    Number(&'a Value, [f32; 2]),
    /// A length that can be keyed or bound, and that grows with the emitter's scale.
    Length(&'a Value),
    /// How far a texture has slid at these repeats a second, along U and V.
    Scroll([f32; 2]),
    /// A direction in the emitter's axes, as a unit vector in the world's.
    Direction(&'a Value),
    /// A point in the emitter's axes, as a point in the world.
    Point(&'a Value),
    /// A count in each metre, which falls as the emitter's scale grows.
    PerLength(f32),
    /// A colour that can be keyed or bound, as linear light and alpha.
    Color(&'a Value),
    /// Three numbers that can be keyed or bound.
    Vector(&'a Value),
    /// The seconds that the effect has played, or that a seamless one has of its cycle.
    Time,
}

impl Source<'_> {
    pub(crate) const ZERO: Self = Self::number(0.0);

    pub(crate) const fn number(value: f32) -> Self {
        Self::Fixed([value, 0.0])
    }
}

/// Declares `Shading`. Each line gives a field's doc, its type and its [`Source`].
macro_rules! shading {
    (|$surface:ident, $material:ident| $($(#[doc = $doc:literal])+ $name:ident: $type:ty = $source:expr,)+) => {
        const PADDING: usize = (4 - (0 $(+ size_of::<$type>() / 4)+) % 4) % 4;

        /// The numbers of a layer's material as they are now. Lengths are in the world's units.
        ///
        /// It holds only floats, and fills a whole number of rows of four. Later versions add fields only at the end.
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[non_exhaustive]
        pub struct Shading {
            $($(#[doc = $doc])+ pub $name: $type,)+
            padding: [f32; PADDING],
        }

        impl Shading {
            /// How many rows of four floats it fills.
            pub const ROWS: usize = size_of::<Self>() / 16;

            /// Its fields, in order.
            pub const PARAMETERS: &[$crate::Parameter] = &[$(
                $crate::Parameter {
                    name: stringify!($name),
                    doc: concat!($($doc),+).trim_ascii(),
                    offset: std::mem::offset_of!(Self, $name) / 4,
                    floats: size_of::<$type>() / 4,
                },
            )+];

            /// All of it, to copy to a uniform.
            pub fn floats(&self) -> &[f32] {
                bytemuck::cast_slice(std::slice::from_ref(self))
            }

            /// All of it, to change.
            #[inline]
            pub fn floats_mut(&mut self) -> &mut [f32] {
                bytemuck::cast_slice_mut(std::slice::from_mut(self))
            }

            /// Which floats each field takes, and where they come from for this layer.
            pub fn sources<'a>($surface: &$crate::Surface<'a>) -> Vec<(std::ops::Range<usize>, $crate::Source<'a>)> {
                let $material = $surface.material;
                let floats = |start: usize, bytes: usize| start / 4..(start + bytes) / 4;
                vec![$((floats(std::mem::offset_of!(Self, $name), size_of::<$type>()), $source)),+]
            }
        }
    };
}

/// Declares `Feature`. Each is a `bool` constant in the shaders. An image also gives them `sample_NAME`, and a ramp a
/// constant `NAME_ROW` for `ramp`. A choice is a constant whole number.
macro_rules! features {
    (
        |$surface:ident, $material:ident|
        switches { $($(#[doc = $switch_doc:literal])+ $switch:ident $switch_name:literal = $on:expr,)+ }
        images { $($(#[doc = $image_doc:literal])+ $image:ident $image_name:literal $slot:literal = $picture:expr,)+ }
        ramps { $($(#[doc = $ramp_doc:literal])+ $ramp:ident $ramp_name:literal = $profile:expr,)+ }
        choices { $($choice_name:literal = $choice:expr,)+ }
    ) => {
        /// The names of the shaders' whole numbers that say how a feature acts.
        pub const CHOICES: &[&str] = &[$($choice_name),+];

        pub(crate) fn choices($surface: &$crate::Surface<'_>) -> [u32; CHOICES.len()] {
            let $material = $surface.material;
            [$($choice),+]
        }

        /// A part of the shaders that a layer without it does not pay for. Later versions may add more.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Feature {
            $($(#[doc = $switch_doc])+ $switch,)+
            $($(#[doc = $image_doc])+ $image,)+
            $($(#[doc = $ramp_doc])+ $ramp,)+
        }

        impl Feature {
            /// Every feature, with the name of its constant in the shaders.
            pub const ALL: &[(Self, &str)] = &[
                $((Self::$switch, $switch_name),)+ $((Self::$image, $image_name),)+ $((Self::$ramp, $ramp_name),)+
            ];
            /// The features that read an image, with the name of its slot.
            pub const IMAGES: &[(Self, &str)] = &[$((Self::$image, $slot)),+];
            /// The features that read a ramp, with the name of the constant that holds its first row.
            pub const RAMPS: &[(Self, &str)] = &[$((Self::$ramp, concat!($ramp_name, "_ROW"))),+];
        }

        pub(crate) fn switches($surface: &$crate::Surface<'_>) -> Vec<(Feature, bool)> {
            let $material = $surface.material;
            vec![$((Feature::$switch, $on)),+]
        }

        /// In the order of `Feature::IMAGES`.
        pub(crate) fn images<'a>($surface: &$crate::Surface<'a>) -> Vec<Option<$crate::texture::Image<'a>>> {
            let $material = $surface.material;
            vec![$($picture),+]
        }

        /// In the order of `Feature::RAMPS`.
        pub(crate) fn ramps($surface: &$crate::Surface<'_>) -> Vec<Option<$crate::texture::Ramp>> {
            let $material = $surface.material;
            vec![$($profile),+]
        }
    };
}
