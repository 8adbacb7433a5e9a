//! Cameras as matrices, and the geometry of picking and framing.

use glam::camera::rh::proj::directx;
use glam::{BVec3, Mat3, Mat4, Vec2, Vec3, Vec4Swizzles};
use motefx_effect::model::{Camera, Projection};

/// The near plane of an orbiting camera, as a share of its distance from the target.
const NEAR_SHARE: f32 = 1e-3;
/// How deep a parallel view sees either way, in multiples of its height or its distance.
const PARALLEL_DEPTH: f32 = 100.0;
/// How much of the picture a framed box fills.
const FRAMED_SHARE: f32 = 0.92;

/// Where a picture is seen from. View space is right-handed and looks along -Z; depth runs between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// The camera's rotation and position, inverted.
    pub view_from_world: [[f32; 4]; 4],
    /// A perspective or parallel projection.
    pub clip_from_view: [[f32; 4]; 4],
    /// The viewport's width and height in pixels.
    pub size: [u32; 2],
    /// How many of those pixels stand for one in points, lines and sprite sizes. Raise it when supersampling.
    pub pixel_scale: f32,
}

impl Viewpoint {
    /// The view of a game's own camera.
    pub fn new(view_from_world: [[f32; 4]; 4], clip_from_view: [[f32; 4]; 4], size: [u32; 2]) -> Self {
        Self { view_from_world, clip_from_view, size, pixel_scale: 1.0 }
    }

    /// The view that a [`Stage`](crate::Stage) takes through `camera`. Its depth is reversed, so 1 is nearest, and
    /// in perspective it has no far plane.
    pub fn orbit(camera: &Camera, size: [u32; 2]) -> Self {
        let aspect = size[0].max(1) as f32 / size[1].max(1) as f32;
        let view_from_turned = orientation(camera).transpose();
        let shift = -(view_from_turned * Vec3::from(camera.target)) - Vec3::Z * camera.distance;
        let view_from_world = Mat4::from_translation(shift) * Mat4::from_mat3(view_from_turned);
        let clip_from_view = if camera.projection == Projection::Perspective {
            let near = camera.distance * NEAR_SHARE;
            directx::perspective_infinite_reverse(camera.field_of_view.to_radians(), aspect, near)
        } else {
            let top = camera.distance * half_tangent(camera);
            let depth = camera.distance.max(top) * PARALLEL_DEPTH;
            directx::orthographic(-top * aspect, top * aspect, -top, top, depth, -depth)
        };
        Self::new(view_from_world.to_cols_array_2d(), clip_from_view.to_cols_array_2d(), size)
    }

    /// The two matrices as one.
    pub fn clip_from_world(&self) -> [[f32; 4]; 4] {
        (self.projection() * self.view()).to_cols_array_2d()
    }

    /// Where the camera is.
    pub fn position(&self) -> [f32; 3] {
        self.view().inverse().w_axis.xyz().into()
    }

    /// The unit vector toward the right of the picture.
    pub fn right(&self) -> [f32; 3] {
        self.view().row(0).xyz().normalize_or_zero().into()
    }

    /// The unit vector toward the top of the picture.
    pub fn up(&self) -> [f32; 3] {
        self.view().row(1).xyz().normalize_or_zero().into()
    }

    /// The unit vector that the camera looks along.
    pub fn forward(&self) -> [f32; 3] {
        (-self.view().row(2).xyz().normalize_or_zero()).into()
    }

    /// What [`DrawData::fill`](motefx_sim::DrawData::fill) sorts by.
    pub fn sort_view(&self) -> motefx_sim::View {
        let mut view = motefx_sim::View::new(self.position(), self.forward());
        view.perspective = Some(self.is_perspective());
        view
    }

    /// Where `point` shows, in pixels from the top left, unless it is behind a perspective camera.
    pub fn project(&self, point: [f32; 3]) -> Option<[f32; 2]> {
        let clip = self.clip(point);
        (clip.w > 0.0).then(|| ((clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * self.extent()).into())
    }

    /// The origin and unit direction of the ray through a place in the picture, in pixels from the top left.
    pub fn ray(&self, pixel: [f32; 2]) -> ([f32; 3], [f32; 3]) {
        let screen = (Vec2::from(pixel) / self.extent() - 0.5) * Vec2::new(2.0, -2.0);
        let projection = self.projection();
        let scale = Vec2::new(projection.x_axis.x, projection.y_axis.y);
        let (origin, direction) = if self.is_perspective() {
            (Vec3::ZERO, ((screen + projection.z_axis.xy()) / scale).extend(-1.0))
        } else {
            (((screen - projection.w_axis.xy()) / scale).extend(0.0), Vec3::NEG_Z)
        };
        let world_from_view = self.view().inverse();
        let direction = (world_from_view * direction.extend(0.0)).xyz().normalize_or_zero();
        ((world_from_view * origin.extend(1.0)).xyz().into(), direction.into())
    }

    /// The length that one pixel covers at `point`.
    pub fn metres_per_pixel(&self, point: [f32; 3]) -> f32 {
        (2.0 * self.clip(point).w / (self.clip_from_view[1][1] * self.extent().y)).abs()
    }

    pub(crate) fn is_perspective(&self) -> bool {
        self.clip_from_view[2][3] != 0.0
    }

    pub(crate) fn view(&self) -> Mat4 {
        Mat4::from_cols_array_2d(&self.view_from_world)
    }

    pub(crate) fn projection(&self) -> Mat4 {
        Mat4::from_cols_array_2d(&self.clip_from_view)
    }

    pub(crate) fn extent(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side.max(1) as f32))
    }

    fn clip(&self, point: [f32; 3]) -> glam::Vec4 {
        self.projection() * (self.view() * Vec3::from(point).extend(1.0))
    }
}

/// Moves `camera`, without turning it, so that a box just fits a picture whose width over height is `aspect`.
/// A box that is not finite leaves it where it is.
pub fn frame_bounds(camera: &Camera, min: [f32; 3], max: [f32; 3], aspect: f32) -> Camera {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let middle = (min + max) * 0.5;
    let mut framed = camera.clone();
    if !(middle.is_finite() && aspect.is_finite() && aspect > 0.0) {
        return framed;
    }
    let view_from_turned = orientation(camera).transpose();
    let slopes = Vec2::new(aspect, 1.0) * half_tangent(camera) * FRAMED_SHARE;
    let needed = corners(min, max).map(|corner| {
        let seen = view_from_turned * (corner - middle);
        let nearer = if camera.projection == Projection::Perspective { seen.z } else { 0.0 };
        (seen.truncate().abs() / slopes).max_element() + nearer * (1.0 + 2.0 * NEAR_SHARE)
    });
    let distance = needed.fold(0.0, f32::max);
    framed.target = middle.into();
    if distance > 0.0 {
        framed.distance = distance.clamp(1e-3, 1e6);
    }
    framed
}

pub(crate) fn corners(min: Vec3, max: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |corner| Vec3::select(BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), max, min))
}

pub(crate) fn half_tangent(camera: &Camera) -> f32 {
    (camera.field_of_view.to_radians() * 0.5).tan()
}

fn orientation(camera: &Camera) -> Mat3 {
    if camera.projection == Projection::Flat {
        return Mat3::IDENTITY;
    }
    Mat3::from_rotation_y(camera.yaw.to_radians()) * Mat3::from_rotation_x(-camera.pitch.to_radians())
}
