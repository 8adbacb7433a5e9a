//! What a renderer is given: plain records in world space, which can be copied to a GPU as they are.

use bytemuck::{Pod, Zeroable};

/// What each record of a layer becomes: one for each way to place vertices. Later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawShape {
    /// One pixel.
    Point = 0,
    /// A square on the screen, whose size is in pixels.
    SpriteInPixels = 1,
    /// A square on the screen, whose size is in metres and is held to the layer's range of pixels.
    SpriteInMetres = 2,
    /// A quad that is parallel to the screen.
    FacingCamera = 3,
    /// A quad whose top points along the detail's velocity, and that turns about it to the camera.
    AlongVelocity = 4,
    /// A quad whose top points along the detail's axis, and that turns about it to the camera.
    AlongAxis = 5,
    /// A quad in the plane that the detail's quaternion gives.
    InPlane = 6,
    /// A line one pixel wide, from the particle back along its velocity, where its alpha reaches 0.
    Line = 7,
    /// A band through strip points that turns to the camera.
    Strip = 8,
    /// A band through strip points that lies across the batch's normal.
    FlatStrip = 9,
    /// The layer's mesh.
    Mesh = 10,
}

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
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Detail {
    /// For a line, or a billboard that faces along its velocity: that velocity. For a billboard on an axis: the unit
    /// axis. For a mesh, or a billboard in a plane: the quaternion (x, y, z, w) that turns its own axes into the
    /// world's, where a billboard lies in its own XY and faces +Z.
    pub orientation: [f32; 4],
    /// Multiplies the size along its own X, Y and Z.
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

impl StripPoint {
    /// Set in `ends` where a strip begins.
    pub const FIRST: u8 = 1;
    /// Set in `ends` where a strip ends.
    pub const LAST: u8 = 2;
}

/// The values of a layer that can change while the effect plays, as they are now. Lengths are in the world's units.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Shading {
    /// Multiplies the light.
    pub intensity: f32,
    /// The distance in front of solid things over which it fades, or 0.
    pub soft_distance: f32,
    /// The distance from the camera within which it fades, or 0.
    pub near_fade: f32,
    /// How much the scene's light shades it, from 0 to 1.
    pub lighting: f32,
    /// How far it shifts what is behind it.
    pub distortion: f32,
    /// How much the mask acts, from 0 to 1.
    pub mask_strength: f32,
    /// The range of alpha over which erosion fades.
    pub erosion_softness: f32,
    /// A billboard's height is `size * scale[1] / aspect`, and its width `size * scale[0]`.
    pub aspect: f32,
    /// Seconds of velocity added to a billboard's height, or that a line reaches behind its particle.
    pub stretch: f32,
    /// Added to the texture's coordinates after tiling.
    pub texture_offset: [f32; 2],
    /// Added to the mask's coordinates after tiling.
    pub mask_offset: [f32; 2],
    /// The unit normal of a strip that does not turn to the camera.
    pub normal: [f32; 3],
    // The C header is made from this, so a new field goes here at the end.
}
