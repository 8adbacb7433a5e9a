//! Painting handles, and finding the one under the pointer.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use glam::Vec3;

use super::builder::{Handle, HandleStyle};
use super::projector::Projector;
use crate::language::tr;
use crate::theme;

/// How near the pointer must be to a handle, in points.
pub const REACH: f32 = 7.0;

/// A dark edge keeps thin lines readable over bright particles.
fn shadow(width: f32) -> Stroke {
    Stroke::new(width + 2.0, theme::GROUND.gamma_multiply(0.35))
}

pub fn paint_line(painter: &Painter, projector: &Projector, points: &[Vec3], stroke: Stroke) {
    let mut runs = Vec::from_iter(projector.project_all(points).filter(|run| run.len() > 1));
    if runs.is_empty() {
        for [from, to] in points.windows(2).filter_map(|pair| projector.project_line([pair[0], pair[1]])) {
            match runs.last_mut().filter(|run| run.last() == Some(&from)) {
                Some(run) => run.push(to),
                None => runs.push(vec![from, to]),
            }
        }
    }
    for mut run in runs {
        // A distant circle has far more points than can be seen.
        let end = run.pop();
        run.dedup_by(|next, kept| next.distance_sq(*kept) < 9.0);
        run.extend(end);
        painter.line(run.clone(), shadow(stroke.width));
        painter.line(run, stroke);
    }
}

fn distance_to_line(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_sq(to).max(1e-6);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

impl Handle {
    /// Its name, with its number if it is one of a list of points.
    pub fn label(&self) -> String {
        match self.field.index().filter(|_| matches!(self.style, HandleStyle::Diamond)) {
            Some(index) => format!("{} {}", tr(self.name), index + 1),
            None => tr(self.name).to_owned(),
        }
    }

    /// How far the pointer is from it. Small things seem nearer than the lines that they lie on.
    pub fn distance(&self, projector: &Projector, pointer: Pos2) -> f32 {
        let to_path = |points: &[Vec3]| {
            let lines = points.windows(2).filter_map(|pair| projector.project_line([pair[0], pair[1]]));
            lines.map(|line| distance_to_line(pointer, line)).fold(f32::INFINITY, f32::min)
        };
        let to_point = projector.project(self.at).map_or(f32::INFINITY, |at| at.distance(pointer));
        match &self.style {
            HandleStyle::Arrow(from) | HandleStyle::Block(from) => {
                (to_path(&[*from, self.at]) + 1.0).min(to_point - 2.0)
            }
            HandleStyle::Ring(points) => to_path(points) + 1.0,
            HandleStyle::Hub => to_point - 4.5,
            HandleStyle::Dot | HandleStyle::Diamond | HandleStyle::Tile(_) => to_point - 4.0,
        }
    }

    pub fn paint(&self, painter: &Painter, projector: &Projector, lit: bool) {
        let Some(at) = projector.project(self.at) else { return };
        let color = if lit { self.color.lerp_to_gamma(theme::TEXT_STRONG, 0.6) } else { self.color };
        let (stroke, edge) = (Stroke::new(if lit { 3.0 } else { 2.0 }, color), Stroke::new(1.0, theme::GROUND));
        let size = if lit { 6.0 } else { 4.5 };
        let polygon =
            |points: Vec<Pos2>, fill: Color32, stroke: Stroke| painter.add(Shape::convex_polygon(points, fill, stroke));
        match &self.style {
            HandleStyle::Dot => {
                painter.circle(at, size, color, edge);
                painter.circle_filled(at, size - 2.0, theme::TEXT_STRONG);
            }
            HandleStyle::Hub => drop(painter.circle(at, size + 2.0, theme::GROUND.gamma_multiply(0.4), (1.5, color))),
            HandleStyle::Diamond => {
                polygon(
                    [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|arm| at + arm * size * 1.5).to_vec(),
                    color,
                    edge,
                );
            }
            HandleStyle::Arrow(from) => {
                paint_line(painter, projector, &[*from, self.at], stroke);
                let along = projector.project(*from).map_or(Vec2::UP, |from| (at - from).normalized());
                polygon(
                    vec![
                        at + along * 8.0,
                        at - along * 5.0 - along.rot90() * size,
                        at - along * 5.0 + along.rot90() * size,
                    ],
                    color,
                    Stroke::NONE,
                );
            }
            HandleStyle::Block(from) => {
                paint_line(painter, projector, &[*from, self.at], stroke);
                painter.rect(Rect::from_center_size(at, vec2(size, size) * 2.2), 2, color, edge, StrokeKind::Outside);
            }
            HandleStyle::Tile(corners) => {
                let corners = corners.iter().filter_map(|&corner| projector.project(corner)).collect();
                polygon(corners, color.gamma_multiply(if lit { 0.7 } else { 0.3 }), Stroke::new(1.0, color));
            }
            HandleStyle::Ring(points) => paint_line(painter, projector, points, stroke),
        }
    }
}
