//! The transforms of an effect file, one inside another.

use glam::{Mat3, Vec3};

use super::{Pose, Quat};

/// What the size of each axis of a transform's scale is held between.
pub const SCALES: [f32; 2] = [1e-3, 1e3];
/// The same for all the scales of a chain together, so that no depth of groups can overflow.
pub const ALL_SCALES: [f32; 2] = [1e-4, 1e4];

/// The product of some transforms, from the outermost in.
#[derive(Clone, Copy, Debug)]
pub struct Chain {
    pose: Option<Pose>,
    /// The products of their least scales and of their greatest.
    scales: [f32; 2],
}

impl Default for Chain {
    fn default() -> Self {
        Self { pose: None, scales: [1.0; 2] }
    }
}

impl Chain {
    /// Adds a position, angles in degrees, and a scale.
    pub fn push(&mut self, [position, angles, scale]: [Vec3; 3]) {
        let [least, most] = self.scales;
        let [low, high] = [SCALES[0].max(ALL_SCALES[0] / least), SCALES[1].min(ALL_SCALES[1] / most)];
        let sizes = scale.abs().max(Vec3::splat(low)).min(Vec3::splat(high));
        self.scales = [least * sizes.min_element(), most * sizes.max_element()];
        // Sizes go by the middle one of the three, as they do under a game's matrix.
        let middle = sizes.x.min(sizes.y).max(sizes.x.max(sizes.y).min(sizes.z));
        let uneven = Vec3::select(scale.cmplt(Vec3::ZERO), -sizes, sizes) / middle;
        let skew = (uneven != Vec3::ONE).then(|| Mat3::from_diagonal(uneven));
        let inner = Pose { position, turn: Quat::from_angles(angles), scale: middle, skew };
        self.pose = Some(self.pose.map_or(inner, |outer| outer.after(&inner)));
    }

    /// From the innermost space into the outermost.
    pub fn pose(&self) -> Pose {
        self.pose.unwrap_or(Pose::IDENTITY)
    }
}
