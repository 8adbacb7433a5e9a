//! Deciding whether a camera can see an effect.

use glam::{Mat4, Vec3, Vec4};

/// A camera that a [`Manager`](crate::Manager) plays effects for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    position: Vec3,
    /// The left, right, lower and upper planes, facing inwards. Engines disagree on depth, so it is left out.
    sides: [Vec4; 4],
    layers: u32,
}

impl Viewer {
    /// A camera at `position` that sees every layer. `clip_from_world` is its projection times its view, in columns.
    pub fn new(position: [f32; 3], clip_from_world: [[f32; 4]; 4]) -> Self {
        let matrix = Mat4::from_cols_array_2d(&clip_from_world);
        let [x, y, w] = [0, 1, 3].map(|row| matrix.row(row));
        Self { position: position.into(), sides: [w + x, w - x, w + y, w - y], layers: u32::MAX }
    }

    /// The same camera, which sees only the effects that share a bit with `layers`.
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// How far it is from `origin`, if it sees any of these layers.
    pub(super) fn distance(&self, origin: Vec3, layers: u32) -> Option<f32> {
        (self.layers & layers != 0).then(|| origin.distance(self.position))
    }

    /// What is not a number counts as seen.
    pub(super) fn sees(&self, extent: Extent, origin: Vec3, max_distance: f32, layers: u32) -> bool {
        let is_behind = |side: &Vec4| {
            let furthest_in = Vec3::select(side.truncate().cmpge(Vec3::ZERO), extent.max, extent.min);
            side.truncate().dot(furthest_in) + side.w < 0.0
        };
        let is_far = origin.distance_squared(self.position) > max_distance * max_distance;
        self.layers & layers != 0 && !is_far && !self.sides.iter().any(is_behind)
    }
}

/// A box along the world's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    min: Vec3,
    max: Vec3,
}

/// Where an effect has been while its present particles were born, since those in world space stay behind.
#[derive(Clone, Copy, Debug)]
pub(super) struct RecentPlaces {
    /// The box of its origins and its largest radius, over the last span of time and over the present one.
    spans: [(Extent, f32); 2],
    span_began: f64,
}

impl RecentPlaces {
    pub(super) fn at(origin: Vec3, time: f64) -> Self {
        Self { spans: [(Extent { min: origin, max: origin }, 0.0); 2], span_began: time }
    }

    pub(super) fn shift(&mut self, offset: Vec3) {
        for (origins, _) in &mut self.spans {
            (origins.min, origins.max) = (origins.min + offset, origins.max + offset);
        }
    }

    /// Notes where it is now, and returns a box that holds its particles. None of them outlasts `linger`.
    pub(super) fn update(&mut self, origin: Vec3, radius: f32, time: f64, linger: f64) -> Extent {
        if (time - self.span_began).abs() > linger {
            *self = Self { spans: [self.spans[1], Self::at(origin, time).spans[1]], span_began: time };
        }
        let (origins, largest) = &mut self.spans[1];
        (origins.min, origins.max, *largest) = (origins.min.min(origin), origins.max.max(origin), largest.max(radius));
        let [(older, older_radius), (newer, newer_radius)] = self.spans;
        let (min, max) = (older.min.min(newer.min), older.max.max(newer.max));
        // Particles that inherit its velocity can go on about as far again.
        let margin = max - min + older_radius.max(newer_radius);
        Extent { min: min - margin, max: max + margin }
    }
}
