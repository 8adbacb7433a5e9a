//! Position, rotation and scale.

mod chain;
mod quat;
mod quats;

pub use chain::{ALL_SCALES, Chain, SCALES};
use glam::{Mat3, Vec3};
pub use quat::Quat;
pub use quats::Quats;

/// Where an effect is in the game's world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Its origin.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w. It need not be of unit length.
    pub rotation: [f32; 4],
    /// Enlarges offsets, speeds, sizes and forces together. From 0.0001 to 10,000.
    pub scale: f32,
}

impl Default for Transform {
    fn default() -> Self {
        Pose::IDENTITY.into()
    }
}

impl Transform {
    /// Moved to `position`, and neither turned nor scaled.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, ..Self::default() }
    }
}

/// Takes points from one space into another. Named `outer_from_inner`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: Vec3,
    pub turn: Quat,
    pub scale: f32,
    /// What a scale of three numbers or a game's matrix has besides those: a mirror, uneven scale or shear. It acts first.
    pub skew: Option<Mat3>,
}

/// Each tick asks this several times of each emitter, so it compares four numbers at once.
impl PartialEq for Pose {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let halves = |&Self { position, turn: Quat { axis, w }, scale, .. }: &Self| {
            [position.extend(axis.x), glam::Vec4::new(axis.y, axis.z, w, scale)]
        };
        let ([a, b], [c, d]) = (halves(self), halves(other));
        (a.cmpeq(c) & b.cmpeq(d)).all() && self.skew == other.skew
    }
}

impl Pose {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, turn: Quat::NONE, scale: 1.0, skew: None };

    /// A game's transform, unless it is out of range or not a number.
    pub fn checked(transform: Transform) -> Option<Self> {
        let ([x, y, z, w], position) = (transform.rotation, Vec3::from(transform.position));
        let in_range = position.abs().cmple(Vec3::splat(1e9)).all() && (1e-4..=1e4).contains(&transform.scale);
        let turn = Quat::normalised(Vec3::new(x, y, z), w).filter(|_| in_range)?;
        Some(Self { position, turn, scale: transform.scale, skew: None })
    }

    /// A game's matrix, unless it is flat, out of range or not a number.
    pub fn from_matrix(matrix: [f32; 16]) -> Option<Self> {
        let [x, y, z, position] = [0, 4, 8, 12].map(|first| Vec3::from_slice(&matrix[first..]));
        let mut scales = [x, y, z].map(Vec3::length);
        scales.sort_unstable_by(f32::total_cmp);
        let [least, scale, most] = scales;
        let (linear, turn) = (Mat3::from_cols(x, y, z), Quat::from_up_and_front(y, z)?);
        let is_solid = least >= 1e-4 && most <= 1e4 && linear.determinant().abs() >= least * scale * most * 1e-3;
        let pose = Self::checked(Self { position, turn, scale, skew: None }.into()).filter(|_| is_solid)?;
        let skew = pose.turn.inverse().matrix() * linear * (1.0 / scale);
        Some(Self { skew: Some(skew).filter(|skew| !skew.abs_diff_eq(Mat3::IDENTITY, 1e-5)), ..pose })
    }

    #[inline]
    pub fn moved(&self, offset: Vec3) -> Self {
        Self { position: self.position + offset, ..*self }
    }

    /// No less than the most that it lengthens anything by.
    #[inline]
    pub fn largest_scale(&self) -> f32 {
        // The largest sum of a row of the skew's square bounds the square of that.
        let stretch = |skew: Mat3| ((skew.transpose() * skew).abs() * Vec3::ONE).max_element().sqrt();
        self.scale * self.skew.map_or(1.0, stretch)
    }

    /// Whether they differ at most in their positions.
    #[inline]
    pub fn has_axes_of(&self, other: &Self) -> bool {
        let turn = |pose: &Self| pose.turn.axis.extend(pose.turn.w);
        turn(self) == turn(other) && self.scale == other.scale && self.skew == other.skew
    }

    pub fn is_mirrored(&self) -> bool {
        self.skew.is_some_and(|skew| skew.determinant() < 0.0)
    }

    /// -1 if it mirrors, and otherwise 1.
    #[inline]
    pub fn handedness(&self) -> f32 {
        if self.is_mirrored() { -1.0 } else { 1.0 }
    }

    /// The turn that it gives a particle. A mirror is this turn after a mirror along the particle's X.
    pub fn particle_turn(&self) -> Quat {
        self.turn_with(Vec3::Y).0
    }

    /// That turn, and the unit vector that it takes to where the pose takes `unit`.
    #[inline]
    pub fn turn_with(&self, unit: Vec3) -> (Quat, Vec3) {
        match self.skew.and_then(|_| Quat::from_up_and_front(self.direction(Vec3::Y), self.direction(Vec3::Z))) {
            Some(turn) => (turn, turn.inverse().apply(self.direction(unit))),
            None => (self.turn, unit),
        }
    }

    /// Where it takes a unit vector, at unit length.
    #[inline]
    pub fn direction(&self, unit: Vec3) -> Vec3 {
        self.turn.apply(self.skew.map_or(unit, |skew| direction(skew * unit)))
    }

    /// Its axes at unit length and at right angles. Their XZ plane is where it takes that plane.
    pub fn square_axes(&self) -> [Vec3; 3] {
        let Some(skew) = self.skew else { return self.turn.axes() };
        let [x, z] = [Vec3::X, Vec3::Z].map(|axis| self.direction(axis));
        let handedness = skew.determinant().signum();
        let y = direction(z.cross(x)) * handedness;
        [x, y, x.cross(y) * handedness]
    }

    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.position + self.vector(point)
    }

    #[inline]
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.turn.apply(self.skew.map_or(vector, |skew| skew * vector)) * self.scale
    }

    /// Where it takes X, Y and Z, scale included.
    #[inline]
    pub fn axes(&self) -> [Vec3; 3] {
        if self.skew.is_some() {
            return Vec3::AXES.map(|axis| self.vector(axis));
        }
        let [x, y, z] = self.turn.axes();
        [x * self.scale, y * self.scale, z * self.scale]
    }

    /// The axes that take a direction where it does, though under a skew not to unit length.
    #[inline]
    pub fn direction_axes(&self) -> [Vec3; 3] {
        Self { scale: 1.0, ..*self }.axes()
    }

    pub fn after(&self, inner: &Self) -> Self {
        Self {
            position: self.point(inner.position),
            turn: self.turn.after(inner.turn),
            scale: self.scale * inner.scale,
            skew: match self.skew {
                Some(skew) => Some(inner.turn.inverse().carry(skew) * inner.skew.unwrap_or(Mat3::IDENTITY)),
                None => inner.skew,
            },
        }
    }

    pub fn inverse(&self) -> Self {
        let (turn, scale) = (self.turn.inverse(), 1.0 / self.scale);
        // Nested transforms can flatten it past what 32 bits can undo.
        let skew = self.skew.map(|skew| self.turn.carry(skew.inverse())).filter(Mat3::is_finite);
        let linear = Self { position: Vec3::ZERO, turn, scale, skew };
        Self { position: -linear.vector(self.position), ..linear }
    }

    /// The pose `share` of the way to `end`. Equal poses give that pose exactly. It can go a little past either.
    pub fn towards(&self, end: &Self, share: f32) -> Self {
        if self == end || share == 1.0 {
            return *end;
        }
        let (from, to) = (self.turn, end.turn);
        let weight = if from.axis.dot(to.axis) + from.w * to.w < 0.0 { -share } else { share };
        let turn =
            Quat::normalised(from.axis * (1.0 - share) + to.axis * weight, from.w * (1.0 - share) + to.w * weight);
        Self {
            position: self.position + (end.position - self.position) * share,
            turn: turn.unwrap_or(to),
            scale: self.scale + (end.scale - self.scale) * share.clamp(0.0, 1.0),
            skew: end.skew,
        }
    }
}

impl From<Pose> for Transform {
    fn from(Pose { position, turn, scale, .. }: Pose) -> Self {
        Self { position: position.into(), rotation: [turn.axis.x, turn.axis.y, turn.axis.z, turn.w], scale }
    }
}

/// `vector` at unit length, or +Y if it has no length.
#[inline]
pub fn direction(vector: Vec3) -> Vec3 {
    let length = vector.length();
    if length > 1e-12 { vector / length } else { Vec3::Y }
}
