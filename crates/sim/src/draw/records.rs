//! What a renderer is given: plain records in world space, which can be copied to a GPU as they are.

use bytemuck::{Pod, Zeroable};

/// One particle, as every type but strips draws it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Particle {
    /// Where it is.
    pub position: [f32; 3],
    /// Its full width in metres, or in pixels for a sprite that is sized so.
    pub size: f32,
    /// sRGB with straight alpha, where 65535 is 1. Decode it to linear light before blending.
    pub color: [u16; 4],
    /// Its angle, anticlockwise from the front, where 65536 is a turn. A mesh has it in its [`Detail`] instead.
    pub rotation: u16,
    /// How much of its life has passed, where 65535 is all.
    pub life: u16,
    /// Its place in the flipbook, where 65536 is the number of frames. The fraction of a frame is for blending.
    pub frame: u16,
    /// A random number that it keeps. Its low and high bytes, over 256, offset the mask along U and V.
    pub random: u16,
}

/// More about a particle, for the batches that need it. Without one, the scale is 1.
///
/// Custom data, a region of the texture, a twist or a ring gives each record more details after this one. Those are
/// rows of four floats, whose meanings are in docs/shaders.md.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Detail {
    /// For a line, or a billboard that faces along its velocity: that velocity. For a billboard on an axis: the unit
    /// axis. For a mesh, or a billboard in a plane: the quaternion (x, y, z, w) that turns its own axes into the
    /// world's, where a billboard lies in its own XY and faces +Z. For a strip point: its colour before the tint.
    pub orientation: [f32; 4],
    /// Multiplies the size along its own X, Y and Z. For a strip point, the first is its place along its strip.
    pub scale: [f32; 3],
    /// Its age in seconds.
    pub age: f32,
}

/// One point of a trail, ribbon or beam. It joins the next unless it is the last of its strip.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct StripPoint {
    /// Where the middle of the strip is. Neighbouring points may coincide.
    pub position: [f32; 3],
    /// The full width there.
    pub width: f32,
    /// As [`Particle::color`].
    pub color: [u16; 4],
    /// The texture's U there. V runs from 0 to 1 across the strip.
    pub u: f32,
    /// As [`Particle::life`].
    pub life: u16,
    /// The flipbook's frame, as a whole number.
    pub frame: u8,
    /// [`Self::FIRST`] and [`Self::LAST`].
    pub ends: u8,
}

/// A point light, in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Light {
    /// Where it is.
    pub position: [f32; 3],
    /// The distance at which its light ends.
    pub range: f32,
    /// Its colour in linear light, from 0 to 1.
    pub color: [f32; 3],
    /// Multiplies the colour, to give the light on a white surface one metre away. It falls with the square of the
    /// distance, and fades to nothing at the range.
    pub intensity: f32,
}

impl StripPoint {
    /// Set in `ends` where a strip begins.
    pub const FIRST: u8 = 1;
    /// Set in `ends` where a strip ends.
    pub const LAST: u8 = 2;
}

const _: () = assert!(StripPoint::FIRST == motefx_shader::STRIP_FIRST && StripPoint::LAST == motefx_shader::STRIP_LAST);
