//! Quaternions in plain arithmetic, since a library's vector instructions round differently from one platform to the next.

use glam::{Mat3, Vec3};

/// A unit quaternion.
#[repr(C)]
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

    /// The turn that takes +Y along `up`, and +Z as near to `front` as it then can.
    pub fn from_up_and_front(up: Vec3, front: Vec3) -> Option<Self> {
        let y = up.try_normalize()?;
        let z = front.reject_from_normalized(y).try_normalize()?;
        let x = y.cross(z);
        // Each of these is the quaternion times one of its own components, so the largest of those is the most precise.
        let multiples = [
            (1.0 + x.x + y.y + z.z, Vec3::new(y.z - z.y, z.x - x.z, x.y - y.x), 1.0 + x.x + y.y + z.z),
            (1.0 + x.x - y.y - z.z, Vec3::new(1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x), y.z - z.y),
            (1.0 - x.x + y.y - z.z, Vec3::new(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y), z.x - x.z),
            (1.0 - x.x - y.y + z.z, Vec3::new(x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z), x.y - y.x),
        ];
        multiples.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).and_then(|(_, axis, w)| Self::normalised(axis, w))
    }

    pub fn matrix(self) -> Mat3 {
        let [x, y, z] = self.axes();
        Mat3::from_cols(x, y, z)
    }

    /// What does to turned vectors what `linear` does to vectors that are not turned.
    pub fn carry(self, linear: Mat3) -> Mat3 {
        self.matrix() * linear * self.inverse().matrix()
    }

    pub fn after(self, first: Self) -> Self {
        Self {
            axis: first.axis * self.w + self.axis * first.w + self.axis.cross(first.axis),
            w: self.w * first.w - self.axis.dot(first.axis),
        }
    }

    /// As it looks in a mirror along X, if `handedness` is -1.
    pub fn mirrored(self, handedness: f32) -> Self {
        Self { axis: self.axis * Vec3::new(1.0, handedness, handedness), w: self.w }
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
