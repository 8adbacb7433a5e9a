//! As much of a camera as it takes to turn things toward it and to measure its pixels.

use glam::Vec3;
use motefx_effect::model::{Camera, Projection};

use crate::View;

/// The camera that [`Triangles`](crate::Triangles) are made for.
///
/// Its directions need not be of unit length or at right angles. One that is zero, or not a number, is replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    position: Vec3,
    pub(super) right: Vec3,
    pub(super) up: Vec3,
    back: Vec3,
    perspective: bool,
    /// The length that a pixel covers: at a depth of one metre in perspective, and otherwise everywhere.
    pixel: f32,
    pub(super) height_pixels: f32,
}

impl Lens {
    /// A camera with a vertical angle of view in degrees, whose picture is `height_pixels` high.
    pub fn perspective(view: View, up: [f32; 3], field_of_view: f32, height_pixels: u32) -> Self {
        let height = 2.0 * libm::tanf(field_of_view.to_radians() * 0.5);
        Self { perspective: true, ..Self::orthographic(view, up, height, height_pixels) }
    }

    /// A parallel view, whose picture is `height_metres` high in the world and `height_pixels` high on the screen.
    pub fn orthographic(view: View, up: [f32; 3], height_metres: f32, height_pixels: u32) -> Self {
        let back = unit_or(-Vec3::from(view.forward), Vec3::Z);
        let right = unit_or(Vec3::from(up).cross(back), back.any_orthonormal_vector());
        let pixel = height_metres.abs() / height_pixels.max(1) as f32;
        Self {
            position: Some(Vec3::from(view.position)).filter(|position| position.is_finite()).unwrap_or_default(),
            right,
            up: back.cross(right),
            back,
            perspective: false,
            pixel: if pixel.is_finite() { pixel } else { 0.0 },
            height_pixels: height_pixels.max(1) as f32,
        }
    }

    /// An effect's own camera, for a picture that is `height_pixels` high.
    pub fn orbit(camera: &Camera, height_pixels: u32) -> Self {
        let angles = if camera.projection == Projection::Flat { [0.0; 2] } else { [camera.yaw, camera.pitch] };
        let [(east, south), (rise, level)] = angles.map(|degrees| libm::sincosf(degrees.to_radians()));
        let (back, up) = (Vec3::new(east * level, rise, south * level), [-east * rise, level, -south * rise]);
        let view = View::new((Vec3::from(camera.target) + back * camera.distance).into(), (-back).into());
        let lens = Self::perspective(view, up, camera.field_of_view, height_pixels);
        match camera.projection {
            Projection::Perspective => lens,
            Projection::Orthographic | Projection::Flat => {
                Self { perspective: false, pixel: lens.pixel * camera.distance, ..lens }
            }
        }
    }

    /// What [`DrawData::fill`](crate::DrawData::fill) sorts by.
    pub fn view(&self) -> View {
        View { position: self.position.into(), forward: (-self.back).into(), perspective: Some(self.perspective) }
    }

    /// How far `point` is from the camera: in perspective from its place, and otherwise from its plane.
    pub(super) fn range(&self, point: Vec3) -> f32 {
        if self.perspective { self.position.distance(point) } else { self.depth(point) }
    }

    fn depth(&self, point: Vec3) -> f32 {
        (self.position - point).dot(self.back)
    }

    /// The unit vector from `point` to the camera.
    pub(super) fn toward(&self, point: Vec3) -> Vec3 {
        if self.perspective { unit_or(self.position - point, self.back) } else { self.back }
    }

    pub(super) fn metres_per_pixel(&self, point: Vec3) -> f32 {
        self.pixel * self.divisor(point).max(0.0)
    }

    /// The unit vector, parallel to the screen, that leads from `from` to `to` in the picture.
    pub(super) fn across_screen(&self, from: Vec3, to: Vec3) -> Vec3 {
        // Without dividing by depth, so that it holds when an end is behind the camera.
        let step = (to - self.position) * self.divisor(from) - (from - self.position) * self.divisor(to);
        unit_or(self.right * step.dot(self.right) + self.up * step.dot(self.up), self.up)
    }

    /// `direction` turned a quarter turn clockwise in the picture.
    pub(super) fn right_of(&self, direction: Vec3) -> Vec3 {
        direction.cross(self.back)
    }

    /// Where `point` shows, in pixels right and up from the middle, once those are divided by the third number.
    pub(super) fn project(&self, point: Vec3) -> Vec3 {
        let offset = (point - self.position) / self.pixel;
        Vec3::new(offset.dot(self.right), offset.dot(self.up), self.divisor(point))
    }

    fn divisor(&self, point: Vec3) -> f32 {
        if self.perspective { self.depth(point) } else { 1.0 }
    }
}

pub(super) fn unit_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    let square = vector.length_squared();
    if square > 1e-30 && square.is_finite() { vector / square.sqrt() } else { fallback }
}
