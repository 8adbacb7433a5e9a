//! Writing one transform inside another as a single transform, where that can be done.

use glam::{EulerRot, Mat3, Vec3};
use motefx_effect::model::Transform;
use motefx_effect::{Channel, Components, Value};

/// A transform that never changes, as its three parts and as a matrix.
#[derive(Clone, Copy)]
pub(super) struct Fixed {
    position: Vec3,
    linear: Mat3,
    /// What it multiplies sizes by.
    size: f32,
}

fn constant(value: &Value) -> Option<Vec3> {
    value.as_constant().map(|components| Vec3::from_slice(&components))
}

fn middle(scale: Vec3) -> f32 {
    let sizes = scale.abs();
    sizes.x.min(sizes.y).max(sizes.x.max(sizes.y).min(sizes.z))
}

fn turn(degrees: Vec3) -> Mat3 {
    Mat3::from_euler(EulerRot::ZYX, degrees.z.to_radians(), degrees.y.to_radians(), degrees.x.to_radians())
}

/// Drops the last digits of arithmetic, so that a file gets 2 and not 1.9999999.
fn tidy(vector: Vec3) -> [f32; 3] {
    vector.to_array().map(|number| {
        let short = (f64::from(number) * 1e3).round() / 1e3;
        if (short - f64::from(number)).abs() < 2e-6 * (1.0 + short.abs()) { short as f32 + 0.0 } else { number }
    })
}

/// Maps a value's points by `point`, and its slopes by `slope`.
fn map(value: &mut Value, point: impl Fn(Vec3) -> Vec3, slope: impl Fn(Vec3) -> Vec3) {
    let apply = |components: &mut Components, by: &dyn Fn(Vec3) -> Vec3| {
        let mapped = tidy(by(Vec3::from_slice(components)));
        components[..3].copy_from_slice(&mapped);
    };
    match &mut value.min {
        Channel::Constant(components) => apply(components, &point),
        Channel::Keyed(track) => {
            // The slopes that are chosen for a curve go axis by axis, so they would not turn with it.
            let slopes: Vec<_> = (0..track.keys.len()).map(|index| track.slopes(index)).collect();
            let curves = track.keys.iter().any(|key| key.interpolation == motefx_effect::Interpolation::Bezier);
            for (key, (arriving, leaving)) in track.keys.iter_mut().zip(slopes) {
                if curves {
                    (key.slope_in, key.slope_out) = (Some(arriving), Some(leaving));
                }
                apply(&mut key.value, &point);
                key.slope_in.iter_mut().chain(&mut key.slope_out).for_each(|own| apply(own, &slope));
            }
        }
    }
}

impl Fixed {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, linear: Mat3::IDENTITY, size: 1.0 };

    pub fn of(transform: &Transform) -> Option<Self> {
        let scale = constant(&transform.scale).filter(|scale| scale.abs().min_element() >= 1e-3)?;
        let linear = turn(constant(&transform.rotation)?) * Mat3::from_diagonal(scale);
        Some(Self { position: constant(&transform.position)?, linear, size: middle(scale) })
    }

    pub fn after(self, inner: Self) -> Self {
        let position = self.position + self.linear * inner.position;
        Self { position, linear: self.linear * inner.linear, size: self.size * inner.size }
    }

    pub fn inverse(self) -> Self {
        let linear = self.linear.inverse();
        Self { position: -(linear * self.position), linear, size: 1.0 / self.size }
    }

    /// The same with no move, as it acts on what an event starts.
    pub fn unmoved(self) -> Self {
        Self { position: Vec3::ZERO, ..self }
    }

    /// The one transform that does `inner` and then this. There is none if that would be a shear, or if `inner` has
    /// keys or a parameter that this cannot be folded into.
    pub fn around(self, inner: &Transform) -> Option<Transform> {
        let mut whole = inner.clone();
        let only_scales = self.linear.abs_diff_eq(Mat3::IDENTITY * self.size, 1e-6 * self.size);
        let (unscaled, unmoved) = (only_scales && (self.size - 1.0).abs() < 1e-6, self.position.length() < 1e-6);
        if inner.position.parameter.is_some() && !(only_scales && unmoved) {
            return None;
        } else if !(unscaled && unmoved) {
            map(&mut whole.position, |point| self.position + self.linear * point, |slope| self.linear * slope);
        }
        if unscaled {
            return Some(whole);
        } else if only_scales {
            map(&mut whole.scale, |scale| scale * self.size, |slope| slope * self.size);
            return Some(whole);
        }
        // The turn and the scale of this and of the inner turn, which must leave the inner scale's axes square.
        let linear = self.linear * turn(constant(&inner.rotation)?);
        let mut scale = Vec3::new(linear.x_axis.length(), linear.y_axis.length(), linear.z_axis.length());
        if linear.determinant() < 0.0 {
            let diagonal = Vec3::new(linear.x_axis.x, linear.y_axis.y, linear.z_axis.z) / scale;
            scale[diagonal.min_position()] *= -1.0;
        }
        let rotation = linear * Mat3::from_diagonal(scale.recip());
        let is_even = (scale.abs() - self.size).abs().max_element() < 1e-5 * self.size;
        let keeps_size = constant(&inner.scale)
            .is_some_and(|own| (middle(own * scale) / (middle(own) * self.size) - 1.0).abs() < 1e-4);
        if !(rotation.transpose() * rotation).abs_diff_eq(Mat3::IDENTITY, 1e-4) || !(is_even || keeps_size) {
            return None;
        }
        let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
        whole.rotation = Value::constant(tidy(Vec3::new(x, y, z).map(f32::to_degrees)));
        map(&mut whole.scale, |own| own * scale, |slope| slope * scale);
        Some(whole)
    }
}
