//! Cameras that are lined up with the pixels of pixel art.

use glam::{DVec2, I64Vec2, UVec2, Vec3};
use image::RgbaImage;
use motefx_effect::model::{Camera, Projection};
use motefx_render::Viewpoint;

/// How far from the origin's plane the pixels are drawn from. It is fixed, so that depth is the same in every view.
const DISTANCE: f64 = 20.0;
/// Keeps the numbers of pixels far from overflowing.
const MOST_ZOOM: f64 = 4096.0;

/// A picture in which each pixel of the art covers a whole number of pixels, and the origin is on a corner of one.
#[derive(Clone, Debug, PartialEq)]
pub struct PixelView {
    /// Gives the direction.
    facing: Camera,
    pixels_per_metre: f64,
    /// How many of the picture's pixels there are along each side of one of the art's.
    zoom: i64,
    /// Where the picture's top left corner is, in its pixels, to the right of the origin and below it.
    corner: I64Vec2,
    size: [u32; 2],
}

impl PixelView {
    /// The nearest to `camera` that shows at least as much, unless that would need pixels smaller than the picture's.
    pub fn near(camera: &Camera, size: [u32; 2], pixels_per_metre: f32) -> Self {
        let scale = f64::from(size[1]) / Self::height_of(camera, pixels_per_metre);
        Self::zoomed(camera, size, pixels_per_metre, (scale + 1e-3).floor().clamp(1.0, MOST_ZOOM) as i64)
    }

    /// The view at true resolution that is centred where `camera` is.
    pub(crate) fn exact(camera: &Camera, size: [u32; 2], pixels_per_metre: f32) -> Self {
        Self::zoomed(camera, size, pixels_per_metre, 1)
    }

    /// How many of the art's pixels `camera` shows from top to bottom.
    pub(crate) fn height_of(camera: &Camera, pixels_per_metre: f32) -> f64 {
        let half_angle = f64::from(camera.field_of_view).to_radians() / 2.0;
        2.0 * f64::from(camera.distance) * half_angle.tan() * f64::from(pixels_per_metre)
    }

    fn zoomed(camera: &Camera, size: [u32; 2], pixels_per_metre: f32, zoom: i64) -> Self {
        let mut facing = camera.clone();
        if facing.projection == Projection::Perspective {
            facing.projection = Projection::Orthographic;
        }
        let pixels_per_metre = f64::from(pixels_per_metre);
        let [across, down] = axes(&facing).map(|axis| f64::from(axis.dot(camera.target.into())));
        let middle = DVec2::new(across, down) * pixels_per_metre * zoom as f64;
        let corner = (middle - UVec2::from(size).as_dvec2() / 2.0 + 0.49).floor().as_i64vec2();
        Self { facing, pixels_per_metre, zoom, corner, size }
    }

    /// The parallel camera that shows just this.
    pub fn camera(&self) -> Camera {
        let metres = (self.pixels_per_metre * self.zoom as f64).recip();
        let middle = (self.corner.as_dvec2() + UVec2::from(self.size).as_dvec2() / 2.0) * metres;
        let ([right, down], mut camera) = (axes(&self.facing), self.facing.clone());
        camera.target = (right * middle.x as f32 + down * middle.y as f32).into();
        camera.distance = DISTANCE as f32;
        camera.field_of_view = (2.0 * (f64::from(self.size[1]) * metres / 2.0 / DISTANCE).atan().to_degrees()) as f32;
        camera
    }

    /// The picture's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The part of it that has this size, and whose corner is this far from its own.
    pub(crate) fn part(&self, offset: I64Vec2, size: [u32; 2]) -> Self {
        Self { corner: self.corner + offset, size, ..self.clone() }
    }

    pub(super) fn corner(&self) -> I64Vec2 {
        self.corner
    }

    /// The art's own pixels that it touches, and one more all round, whose outlines reach into it.
    pub(super) fn cells(&self) -> Self {
        let cell = |place: I64Vec2| place.div_euclid(I64Vec2::splat(self.zoom));
        let (first, last) = (cell(self.corner) - 1, cell(self.corner + UVec2::from(self.size).as_i64vec2() - 1) + 1);
        Self { zoom: 1, corner: first, size: (last - first + 1).as_uvec2().into(), ..self.clone() }
    }

    /// The picture, from an image of its [`cells`](Self::cells).
    pub(super) fn enlarged(&self, cells: &RgbaImage) -> RgbaImage {
        let ([width, height], zoom) = (self.size, self.zoom as usize);
        let skipped = (self.corner - self.cells().corner * self.zoom).as_usizevec2();
        let mut picture = RgbaImage::new(width, height);
        let (mut rows, mut wide) = (picture.chunks_mut(width as usize * 4), Vec::new());
        for (y, row) in cells.chunks(cells.width() as usize * 4).enumerate() {
            let count = ((y + 1) * zoom).saturating_sub(skipped.y).min(zoom);
            wide.clear();
            row.chunks(4).for_each(|pixel| wide.extend(pixel.repeat(zoom)));
            rows.by_ref().take(count).for_each(|out| out.copy_from_slice(&wide[skipped.x * 4..][..width as usize * 4]));
        }
        picture
    }
}

/// The directions in which a picture's columns and rows are counted.
fn axes(camera: &Camera) -> [Vec3; 2] {
    let viewpoint = Viewpoint::orbit(camera, [1, 1]);
    [viewpoint.right().into(), -Vec3::from(viewpoint.up())]
}
