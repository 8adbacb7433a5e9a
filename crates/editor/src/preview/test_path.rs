//! Test paths that carry the whole effect about, as a game would, to judge its trails.

use std::f64::consts::TAU;

use glam::{Quat, Vec3, vec3};
use motefx_sim::Transform;

/// The shape of a test path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PathShape {
    /// At the origin.
    #[default]
    Still,
    /// Round the Y axis, facing along the path.
    Circle,
    /// Along the X axis.
    SideToSide,
    /// Upright, in the XY plane.
    FigureOfEight,
    /// To and fro on an arm, like the tip of a sword.
    Slash,
}

impl PathShape {
    pub(crate) const ALL: [(Self, &str); 5] = [
        (Self::Still, "Still"),
        (Self::Circle, "Circle"),
        (Self::SideToSide, "Side to side"),
        (Self::FigureOfEight, "Figure of eight"),
        (Self::Slash, "Slash"),
    ];
}

/// A path that carries the whole effect about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestPath {
    /// Its shape.
    pub shape: PathShape,
    /// How far the path reaches from the origin, in metres.
    pub reach: f32,
    /// The seconds that one lap takes.
    pub lap: f32,
}

impl Default for TestPath {
    fn default() -> Self {
        Self { shape: PathShape::Still, reach: 1.5, lap: 2.0 }
    }
}

impl TestPath {
    pub(crate) fn moves(&self) -> bool {
        self.shape != PathShape::Still
    }

    /// Where the effect is at `seconds`. It depends on nothing else, so that scrubbing agrees with playing.
    pub fn place(&self, seconds: f64) -> Transform {
        let phase = ((seconds / f64::from(self.lap)).fract() * TAU) as f32;
        let (sine, cosine) = phase.sin_cos();
        let (position, rotation) = match self.shape {
            PathShape::Still => (Vec3::ZERO, Quat::IDENTITY),
            PathShape::Circle => (vec3(cosine, 0.0, -sine), Quat::from_rotation_y(phase)),
            PathShape::SideToSide => (vec3(sine, 0.0, 0.0), Quat::IDENTITY),
            PathShape::FigureOfEight => (vec3(sine, 0.4 + 0.8 * sine * cosine, 0.0), Quat::IDENTITY),
            PathShape::Slash => {
                let turn = Quat::from_rotation_z(1.3 * sine);
                (turn * Vec3::Y, turn)
            }
        };
        Transform { position: (position * self.reach).to_array(), rotation: rotation.to_array(), scale: 1.0 }
    }
}
