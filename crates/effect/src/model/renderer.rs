//! The particle types: the geometry that each particle becomes.

use super::prelude::*;
use super::{Frame, Material, Ring};

const SHARE_OF_VIEW: Info = number(Unit::NONE, 0.0, 1.0).limit(0.0, 100.0);
const CORNER_OFFSET: Info = number(Unit::NONE, -1.0, 1.0).limit(-1000.0, 1000.0);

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
        /// A ring, an arc or a cone, for shock waves and slashes.
        Ring(Ring) = "ring",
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
        /// However far away it is, its longer side covers at least this share of the picture's height.
        min_screen_size: f32 = 0.0 => SHARE_OF_VIEW,
        /// However near it is, its longer side covers at most this share of the picture's height. At 0 there is no limit.
        max_screen_size: f32 = 0.0 => SHARE_OF_VIEW,
        /// Moves its corners, to make a wedge or a slanted shape.
        corners: Option<Corners> = None => field(),
    }

    /// How far each corner of a billboard is moved, in widths to the right and heights up.
    pub struct Corners {
        /// The corner that shows the texture's top left.
        top_left: [f32; 2] = [0.0; 2] => CORNER_OFFSET,
        /// The corner that shows its top right.
        top_right: [f32; 2] = [0.0; 2] => CORNER_OFFSET,
        /// The corner that shows its bottom left.
        bottom_left: [f32; 2] = [0.0; 2] => CORNER_OFFSET,
        /// The corner that shows its bottom right.
        bottom_right: [f32; 2] = [0.0; 2] => CORNER_OFFSET,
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
        /// Multiplies the colour from one edge to the other.
        across: Option<TintAcross> = None => field(),
        /// Above 1 it follows a curve through its points, with this many pieces from each to the next.
        smoothing: u32 = 1 => number(Unit::NONE, 1.0, 8.0).limit(1.0, 32.0),
    }

    /// Colours across a strip, from the edge that shows the texture's top to the other.
    pub struct TintAcross {
        /// The colours at both ends of the strip.
        ends: Profile = soft_edges() => color().always_saved(),
        /// The colours halfway along it.
        middle: Profile = soft_edges() => color().always_saved(),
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
        /// Whether its edges turn with each particle.
        twist: Twist = Twist::None => field(),
        /// The place across a twisting ribbon that sits on each particle, in widths from its middle.
        pivot: f32 = 0.0 => number(Unit::NONE, -0.5, 0.5).limit(-100.0, 100.0),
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
        /// A built-in mesh, or a glTF, OBJ or FBX file. One of its units is as long as the particle's size.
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
    /// Which way a billboard or a ring faces.
    pub enum Facing {
        /// It is parallel to the screen.
        Camera = "camera",
        /// Its top points along its velocity, and it turns about that to the camera.
        Velocity = "velocity",
        /// Its top points along the axis, and it turns about that to the camera.
        Axis = "axis",
        /// It lies in the plane across the axis, whatever the camera does.
        Plane = "plane",
        /// It turns to where the camera is, so that it stays round at the edge of a wide view.
        CameraPosition = "camera_position",
        /// It starts parallel to the screen, and its tilt turns it from there.
        CameraTilted = "camera_tilted",
        /// Its top points along its own Y, as its angles turn that, and it turns about that to the camera.
        OwnAxis = "own_axis",
    }

    /// How a ribbon's edges follow its particles' angles.
    pub enum Twist {
        /// They do not. It lies across its path.
        None = "none",
        /// They lie along each particle's own X. Particles that only turn sweep out a fan.
        Full = "full",
        /// They turn about each particle's own Y to the camera.
        ToCamera = "to_camera",
    }

    /// What a point sprite's size means.
    pub enum Sizing {
        /// Metres: it shrinks with distance, between the least and the most pixels.
        Distance = "distance",
        /// Pixels, at any distance.
        Pixels = "pixels",
    }
}

fn soft_edges() -> Profile {
    let clear = Color([255, 255, 255, 0]);
    crate::Track::linear([(0.0, clear), (0.5, Color::WHITE), (1.0, clear)]).into()
}

impl TintAcross {
    /// Both gradients, as the two ends of one range.
    pub fn profile(&self) -> Profile {
        Profile::between(self.ends.min.clone(), self.middle.min.clone())
    }
}

impl Corners {
    /// Where the bottom left, bottom right, top left and top right corners are, in widths and heights from the middle.
    pub fn places(corners: Option<&Self>) -> [[f32; 2]; 4] {
        let offsets =
            corners.map_or([[0.0; 2]; 4], |own| [own.bottom_left, own.bottom_right, own.top_left, own.top_right]);
        std::array::from_fn(|corner| [0, 1].map(|axis| (corner >> axis & 1) as f32 - 0.5 + offsets[corner][axis]))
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
            Renderer::Ring(drawn) => Some($($borrow)+ drawn.material),
            Renderer::Mesh(drawn) => Some($($borrow)+ drawn.material),
            Renderer::None(_) => None,
        }
    };
}

impl Renderer {
    /// Which way it faces, if it is a billboard or a ring.
    pub fn facing(&self) -> Option<Facing> {
        if let Self::Billboard(Billboard { facing, .. }) | Self::Ring(Ring { facing, .. }) = self {
            Some(*facing)
        } else {
            None
        }
    }

    /// How it is shaded, unless it draws nothing.
    pub fn material(&self) -> Option<&Material> {
        material_of!(self, &)
    }

    /// How it is shaded, to change.
    pub fn material_mut(&mut self) -> Option<&mut Material> {
        material_of!(self, &mut)
    }
}
