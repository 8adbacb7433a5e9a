//! Position, rotation and uniform scale.
//!
//! Quaternions are done here in plain arithmetic, since a library's vector instructions round differently from one
//! platform to the next.

use glam::Vec3;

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

/// A unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quat {
    pub axis: Vec3,
    pub w: f32,
}

impl Quat {
    pub const NONE: Self = Self { axis: Vec3::ZERO, w: 1.0 };

    /// Scaled to unit length, unless it has none.
    pub fn normalised(axis: Vec3, w: f32) -> Option<Self> {
        let length = (axis.length_squared() + w * w).sqrt();
        (length > 1e-12 && length.is_finite()).then(|| Self { axis: axis / length, w: w / length })
    }

    /// About X, then Y, then Z, in degrees.
    pub fn from_angles(degrees: Vec3) -> Self {
        if degrees == Vec3::ZERO {
            return Self::NONE;
        }
        let about = |axis: Vec3, degrees: f32| {
            let (sine, cosine) = libm::sincosf(degrees.to_radians() * 0.5);
            Self { axis: axis * sine, w: cosine }
        };
        about(Vec3::Z, degrees.z).after(about(Vec3::Y, degrees.y)).after(about(Vec3::X, degrees.x))
    }

    /// The shortest turn from one unit vector to another. Between opposites it is about X.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        let w = 1.0 + from.dot(to);
        Self::normalised(from.cross(to), w).filter(|_| w > 1e-6).unwrap_or(Self { axis: Vec3::X, w: 0.0 })
    }

    pub fn after(self, first: Self) -> Self {
        Self {
            axis: first.axis * self.w + self.axis * first.w + self.axis.cross(first.axis),
            w: self.w * first.w - self.axis.dot(first.axis),
        }
    }

    pub fn inverse(self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    #[inline]
    pub fn apply(self, vector: Vec3) -> Vec3 {
        let twice = self.axis.cross(vector) * 2.0;
        vector + twice * self.w + self.axis.cross(twice)
    }

    /// Where it takes X, Y and Z.
    #[inline]
    pub fn axes(self) -> [Vec3; 3] {
        let (Vec3 { x, y, z }, w) = (self.axis, self.w);
        [
            Vec3::new(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
            Vec3::new(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
            Vec3::new(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)),
        ]
    }
}

/// Takes points from one space into another. Named `outer_from_inner`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub turn: Quat,
    pub scale: f32,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, turn: Quat::NONE, scale: 1.0 };

    /// A game's transform, unless it is out of range or not a number.
    pub fn checked(transform: Transform) -> Option<Self> {
        let ([x, y, z, w], position) = (transform.rotation, Vec3::from(transform.position));
        let in_range = position.abs().cmple(Vec3::splat(1e9)).all() && (1e-4..=1e4).contains(&transform.scale);
        let turn = Quat::normalised(Vec3::new(x, y, z), w).filter(|_| in_range)?;
        Some(Self { position, turn, scale: transform.scale })
    }

    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.position + self.vector(point)
    }

    #[inline]
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.turn.apply(vector) * self.scale
    }

    /// Where it takes X, Y and Z, scale included.
    #[inline]
    pub fn axes(&self) -> [Vec3; 3] {
        let [x, y, z] = self.turn.axes();
        [x * self.scale, y * self.scale, z * self.scale]
    }

    pub fn after(&self, inner: &Self) -> Self {
        Self {
            position: self.point(inner.position),
            turn: self.turn.after(inner.turn),
            scale: self.scale * inner.scale,
        }
    }

    pub fn inverse(&self) -> Self {
        let (turn, scale) = (self.turn.inverse(), 1.0 / self.scale);
        Self { position: -turn.apply(self.position) * scale, turn, scale }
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
        }
    }
}

impl From<Pose> for Transform {
    fn from(Pose { position, turn, scale }: Pose) -> Self {
        Self { position: position.into(), rotation: [turn.axis.x, turn.axis.y, turn.axis.z, turn.w], scale }
    }
}

/// `vector` at unit length, or +Y if it has no length.
#[inline]
pub fn direction(vector: Vec3) -> Vec3 {
    let length = vector.length();
    if length > 1e-12 { vector / length } else { Vec3::Y }
}
