//! Between the world and the viewport's points.

use egui::{Pos2, Rect, vec2};
use glam::Vec3;
use motefx_effect::model::{Camera, Projection};
use motefx_render::Viewpoint;

/// How far in front of a perspective camera a line is cut, in metres.
const NEAR: f32 = 0.01;

/// The camera as the stage uses it, placed on the screen.
#[derive(Clone, Copy)]
pub struct Projector {
    pub viewpoint: Viewpoint,
    pub rect: Rect,
    pixels_per_point: f32,
    perspective: bool,
    /// Where the camera is and which way it looks, which take too long to work out for each line.
    eye: Vec3,
    forward: Vec3,
}

impl Projector {
    pub fn new(camera: &Camera, rect: Rect, pixels_per_point: f32) -> Self {
        let size = [rect.width(), rect.height()].map(|side| ((side * pixels_per_point).round() as u32).max(1));
        let perspective = camera.projection == Projection::Perspective;
        let viewpoint = Viewpoint::orbit(camera, size);
        let (eye, forward) = (viewpoint.position().into(), viewpoint.forward().into());
        Self { viewpoint, rect, pixels_per_point, perspective, eye, forward }
    }

    /// Where a point shows, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let [x, y] = self.viewpoint.project(point.to_array())?;
        Some(self.rect.min + vec2(x, y) / self.pixels_per_point).filter(|at| at.is_finite())
    }

    /// Where each of the points shows, unless any is too near the camera or behind it.
    pub fn project_all(&self, points: &[Vec3]) -> Option<Vec<Pos2>> {
        let mut all = Vec::with_capacity(points.len());
        for &point in points {
            let is_clear = !self.perspective || (point - self.eye).dot(self.forward) >= NEAR;
            all.push(self.project(point).filter(|_| is_clear)?);
        }
        Some(all)
    }

    /// The part of a line that is in front of the camera.
    pub fn project_line(&self, mut ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        if self.perspective {
            let depths = ends.map(|end| (end - self.eye).dot(self.forward()) - NEAR);
            if (depths[0] < 0.0) != (depths[1] < 0.0) {
                ends[usize::from(depths[1] < 0.0)] = ends[0].lerp(ends[1], depths[0] / (depths[0] - depths[1]));
            }
        }
        Some([self.project(ends[0])?, self.project(ends[1])?])
    }

    /// Where the line of sight through `at` meets a plane, unless it only does so behind the camera.
    pub fn on_plane(&self, at: Pos2, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let (origin, direction) = self.viewpoint.ray(((at - self.rect.min) * self.pixels_per_point).into());
        let (origin, direction) = (Vec3::from(origin), Vec3::from(direction));
        let distance = (point - origin).dot(normal) / direction.dot(normal);
        (distance.is_finite() && (distance > 0.0 || !self.perspective)).then(|| origin + direction * distance)
    }

    /// The metres that one point of the screen covers at `point`.
    pub fn metres_per_point(&self, point: Vec3) -> f32 {
        self.viewpoint.metres_per_pixel(point.to_array()) * self.pixels_per_point
    }

    /// The direction in which the camera sees `point`.
    pub fn view_direction(&self, point: Vec3) -> Vec3 {
        let from_camera = point - self.eye;
        if self.perspective { from_camera.normalize_or(self.forward()) } else { self.forward() }
    }

    pub fn right(&self) -> Vec3 {
        self.viewpoint.right().into()
    }

    pub fn up(&self) -> Vec3 {
        self.viewpoint.up().into()
    }

    pub fn forward(&self) -> Vec3 {
        self.forward
    }
}
