//! The particle types: the geometry that each particle becomes.

use super::prelude::*;
use super::{Frame, Material};

tagged! {
    /// How particles are drawn.
    pub enum Renderer {
        /// A textured quad.
        Billboard(Billboard) = "billboard",
        /// One untextured pixel.
        Point(Pixel) = "point",
        /// A textured square, upright on the screen.
        PointSprite(PointSprite) = "point_sprite",
        /// A streak one pixel wide that fades out behind the particle.
        Line(Streak) = "line",
        /// One strip through all the particles, from the newest to the oldest.
        Ribbon(Ribbon) = "ribbon",
        /// A strip from each particle to a point.
        Beam(Beam) = "beam",
        /// A mesh.
        Mesh(MeshRenderer) = "mesh",
        /// Nothing, for particles that only carry a trail or give birth.
        None(Invisible) = "none",
    }
}

record! {
    /// A textured quad.
    pub struct Billboard {
        /// How it is shaded.
        material: Material = Material::default() => field().flattened(),
        /// Which way it faces.
        facing: Facing = Facing::Camera => field(),
        /// The axis that it stands along, or the normal of the plane that it lies in, in the emitter's axes.
        axis: Value = value(UP) => DIRECTION.each_tick(),
        /// Its width over its height.
        aspect: Value = value(1.0) => number(Unit::NONE, 0.1, 4.0).limit(0.001, 1000.0).each_tick(),
        /// When it faces along its velocity, it is longer by the distance that it covers in this time.
        stretch: Value = value(0.0) => number(Unit::SECONDS, 0.0, 0.3).limit(0.0, 100.0).each_tick(),
        /// The place on it that sits on the particle and that it turns about, in widths and heights from its middle.
        pivot: [f32; 2] = [0.0; 2] => number(Unit::NONE, -0.5, 0.5).limit(-100.0, 100.0),
    }

    /// One pixel. Textures do not apply.
    pub struct Pixel {
        /// How it is shaded.
        material: Material = Material::untextured() => field().flattened(),
    }

    /// A square on the screen.
    pub struct PointSprite {
        /// How it is shaded.
        material: Material = Material::default() => field().flattened(),
        /// What the particle's size means.
        sizing: Sizing = Sizing::Distance => field(),
        /// The smallest that distance makes it.
        min_pixels: f32 = 1.0 => number(Unit::PIXELS, 0.0, 32.0).limit(0.0, 8192.0),
        /// The largest that nearness makes it.
        max_pixels: f32 = 128.0 => number(Unit::PIXELS, 1.0, 512.0).limit(0.0, 8192.0),
    }

    /// A thin streak. Textures do not apply.
    pub struct Streak {
        /// How it is shaded.
        material: Material = Material::untextured() => field().flattened(),
        /// It is as long as the distance that the particle covers in this time.
        stretch: Value = value(0.05) => number(Unit::SECONDS, 0.0, 0.3).limit(0.0, 100.0).each_tick(),
    }

    /// What trails, ribbons and beams share. The texture's U runs along a strip and V across it.
    pub struct Strip {
        /// Multiplies the particle's size to give the width along it.
        width: Profile = Profile::flat(1.0) => number(Unit::NONE, 0.0, 2.0).limit(0.0, 1000.0).always_saved(),
        /// Multiplies the colour along it.
        tint: Profile = Profile::flat(Color::WHITE) => color().always_saved(),
        /// The length that the texture repeats over. At 0 it is stretched over the whole strip.
        tile_length: f32 = 0.0 => LENGTH,
    }

    /// One strip through all of an emitter's particles.
    pub struct Ribbon {
        /// How it is shaded.
        material: Material = Material::untextured() => field().flattened(),
        /// Its width and colour, from the newest particle to the oldest.
        strip: Strip = Strip::default() => field().flattened(),
        /// Whether it turns to the camera. Otherwise it lies across `normal`, as a blade's sweep does.
        face_camera: bool = true => field(),
        /// The direction that it faces when it does not turn to the camera, in the emitter's axes.
        normal: Value = value(UP) => DIRECTION.each_tick(),
    }

    /// A strip between two points.
    pub struct Beam {
        /// How it is shaded.
        material: Material = Material::untextured() => field().flattened(),
        /// Its width and colour, from the particle to the end.
        strip: Strip = Strip::default() => field().flattened(),
        /// What the end is measured from.
        frame: Frame = Frame::Effect => field(),
        /// Where it ends.
        end: Value = value([0.0, 3.0, 0.0]) => POINT.random().always_saved(),
        /// The pieces that it is made of.
        segments: u32 = 24 => number(Unit::NONE, 1.0, 128.0).bounded(),
        /// How far it zigzags from the straight line.
        jitter: Value = value(0.0) => number(Unit::METRES, 0.0, 1.0).each_tick().random(),
        /// How often the zigzag jumps to a new form.
        jitter_rate: f32 = 15.0 => number(Unit::PER_SECOND, 0.0, 60.0).limit(0.0, 1000.0),
    }

    /// A mesh for each particle.
    pub struct MeshRenderer {
        /// A built-in mesh, or a glTF or OBJ file. One of its units is as long as the particle's size.
        mesh: Asset = Asset::builtin("cube") => field().kind(Kind::Mesh).always_saved(),
        /// How it is shaded.
        material: Material = Material::untextured() => field().flattened(),
        /// Turns the mesh's +Y along the particle's velocity.
        align: bool = false => field(),
        /// Hides what is behind it, as a solid does, and leaves out its back faces.
        solid: bool = false => field(),
    }

    /// No geometry.
    pub struct Invisible {}
}

choice! {
    /// Which way a billboard faces.
    pub enum Facing {
        /// It is parallel to the screen.
        Camera = "camera",
        /// Its top points along its velocity, and it turns about that to the camera.
        Velocity = "velocity",
        /// Its top points along the axis, and it turns about that to the camera.
        Axis = "axis",
        /// It lies in the plane across the axis, whatever the camera does.
        Plane = "plane",
    }

    /// What a point sprite's size means.
    pub enum Sizing {
        /// Metres: it shrinks with distance, between the least and the most pixels.
        Distance = "distance",
        /// Pixels, at any distance.
        Pixels = "pixels",
    }
}

impl Strip {
    pub(super) fn tapered() -> Self {
        Self { width: Profile::ramp(1.0, 0.0), ..Self::default() }
    }
}

macro_rules! material_of {
    ($renderer:expr, $($borrow:tt)+) => {
        match $renderer {
            Renderer::Billboard(drawn) => Some($($borrow)+ drawn.material),
            Renderer::Point(drawn) => Some($($borrow)+ drawn.material),
            Renderer::PointSprite(drawn) => Some($($borrow)+ drawn.material),
            Renderer::Line(drawn) => Some($($borrow)+ drawn.material),
            Renderer::Ribbon(drawn) => Some($($borrow)+ drawn.material),
            Renderer::Beam(drawn) => Some($($borrow)+ drawn.material),
            Renderer::Mesh(drawn) => Some($($borrow)+ drawn.material),
            Renderer::None(_) => None,
        }
    };
}

impl Renderer {
    /// How it is shaded, unless it draws nothing.
    pub fn material(&self) -> Option<&Material> {
        material_of!(self, &)
    }

    /// How it is shaded, to change.
    pub fn material_mut(&mut self) -> Option<&mut Material> {
        material_of!(self, &mut)
    }
}
