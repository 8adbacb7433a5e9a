//! Test paths that carry the whole effect about, as a game would, to judge its trails.

use std::f64::consts::TAU;

use glam::{Quat, Vec3, vec3};
use motefx_sim::Transform;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SwingPath {
    #[default]
    Still,
    Circle,
    SideToSide,
    FigureOfEight,
    Slash,
}

impl SwingPath {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Still, "Still"),
        (Self::Circle, "Circle"),
        (Self::SideToSide, "Side to side"),
        (Self::FigureOfEight, "Figure of eight"),
        (Self::Slash, "Slash"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swing {
    pub path: SwingPath,
    /// How far the path reaches from the origin, in metres.
    pub reach: f32,
    /// The seconds that one lap takes.
    pub lap: f32,
}

impl Default for Swing {
    fn default() -> Self {
        Self { path: SwingPath::Still, reach: 1.5, lap: 2.0 }
    }
}

impl Swing {
    pub fn moves(&self) -> bool {
        self.path != SwingPath::Still
    }

    /// Where the effect is at `seconds`. It depends on nothing else, so that scrubbing agrees with playing.
    pub fn place(&self, seconds: f64) -> Transform {
        let phase = ((seconds / f64::from(self.lap)).fract() * TAU) as f32;
        let (sine, cosine) = phase.sin_cos();
        let (position, rotation) = match self.path {
            SwingPath::Still => (Vec3::ZERO, Quat::IDENTITY),
            SwingPath::Circle => (vec3(cosine, 0.0, -sine), Quat::from_rotation_y(phase)),
            SwingPath::SideToSide => (vec3(sine, 0.0, 0.0), Quat::IDENTITY),
            SwingPath::FigureOfEight => (vec3(sine, 0.4 + 0.8 * sine * cosine, 0.0), Quat::IDENTITY),
            SwingPath::Slash => {
                let turn = Quat::from_rotation_z(1.3 * sine);
                (turn * Vec3::Y, turn)
            }
        };
        Transform { position: (position * self.reach).to_array(), rotation: rotation.to_array(), scale: 1.0 }
    }
}
