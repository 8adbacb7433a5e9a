//! Godot's vectors, ranges and curves.

use std::rc::Rc;

use glam::{Vec3, Vec4};
use motefx_effect::{Interpolation, IntoComponents, Key, Track, limits};

use super::Converter;
use super::gradient::Gradient;
use crate::curves::{self, Band};
use crate::error::Result;
use crate::fields::{Datum, Fields};
use crate::report::plain;
use crate::span::Span;

/// A 2D vector takes the default's Z.
pub fn vector(fields: &Fields, key: &str, default: Vec3) -> Result<Vec3> {
    match fields.numbers(key)? {
        None => Ok(default),
        Some(&[x, y]) => Ok(Vec3::new(x, y, default.z)),
        Some(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
        Some(_) => Err(fields.expected(key, "a vector of 2 or 3 numbers, with a point in each decimal")),
    }
}

pub fn color(fields: &Fields, key: &str, default: Vec4) -> Result<Vec4> {
    match fields.numbers(key)? {
        None => Ok(default),
        Some(&[red, green, blue]) => Ok(Vec4::new(red, green, blue, 1.0)),
        Some(&[red, green, blue, alpha]) => Ok(Vec4::new(red, green, blue, alpha)),
        Some(_) => Err(fields.expected(key, "a colour of 4 numbers, with a point in each decimal")),
    }
}

/// `name_min` and `name_max`. Whichever is set last drags the other along if they cross.
pub fn range(fields: &Fields, name: &str, default: f32) -> Result<Span> {
    let (min, max) = (format!("{name}_min"), format!("{name}_max"));
    let (low, high) = (fields.number(&min, default)?, fields.number(&max, default)?);
    let last = if fields.order(&min) > fields.order(&max) { low } else { high };
    Ok(if low > high { Span::exactly(last) } else { Span::new(low, high) })
}

fn curve(fields: &Fields) -> Result<Track> {
    let data = fields.list("_data")?;
    let key = |point: &[Datum]| {
        let [Datum::Numbers(place), arriving, leaving, _, _] = point else { return None };
        let mut key = Key::new(*place.first()?, *place.get(1)?);
        key.interpolation = Interpolation::Bezier;
        key.slope_in = Some(arriving.as_number()?.into_components());
        key.slope_out = Some(leaving.as_number()?.into_components());
        Some(key)
    };
    let keys: Option<Vec<Key>> = data.chunks(5).take(limits::KEYS + 1).map(key).collect();
    let expected = || fields.error("_data", format!("expected up to {} points of 5 items each", limits::KEYS));
    let track = Track::new(keys.filter(|keys| keys.len() <= limits::KEYS).ok_or_else(expected)?);
    Ok(match track.keys[..] {
        [] => curves::flat(0.0),
        [first, .., last] if first.t < 0.0 || last.t > 1.0 => curves::traced(|t| track.sample(t)),
        _ => track,
    })
}

/// A direction, without the digits that only rounding gave it.
pub fn rounded(vector: Vec3) -> [f32; 3] {
    ((vector * 1e5).round() / 1e5 + 0.0).into()
}

/// Godot writes bytes as numbers, or from 4.3 in base64. Empty if they are absent.
pub fn bytes(fields: &Fields, key: &str) -> Result<Vec<u8>> {
    match fields.get(key) {
        Some(Datum::Numbers(numbers)) => Ok(numbers.iter().map(|&number| number as u8).collect()),
        Some(Datum::Text(text)) => crate::images::decode_base64(text).map_err(|cause| fields.error(key, cause)),
        _ => Ok(Vec::new()),
    }
}

impl Converter<'_, '_> {
    /// The resource that a setting holds. One that cannot be had is reported.
    pub fn resource(&mut self, fields: &Fields, key: &str) -> Option<Rc<Fields>> {
        let found = self.project.resource(fields, key)?;
        found.map_err(|cause| self.job.report.left_out(format!("{key}: {cause}"))).ok()
    }

    /// The resource of this class that a setting holds, directly or as the `inner` setting of a texture.
    fn unwrapped(&mut self, fields: &Fields, key: &str, inner: &str, class: &str) -> Option<Rc<Fields>> {
        let mut resource = self.resource(fields, key)?;
        if resource.class.starts_with(class) && &*resource.class != class {
            resource = self.resource(&resource, inner)?;
        }
        if &*resource.class != class {
            self.job.report.left_out(format!("{key}, which is a {} and not a {class}", plain(&resource.class)));
            return None;
        }
        Some(resource)
    }

    pub fn curve(&mut self, fields: &Fields, key: &str) -> Result<Option<Track>> {
        // Where one number is wanted of three curves, it is the first.
        let inner = if self.curves_by_axis(fields, key)?.is_some() { "curve_x" } else { "curve" };
        self.unwrapped(fields, key, inner, "Curve").map(|resource| curve(&resource)).transpose()
    }

    /// The curves of a `CurveXYZTexture`, if the setting is one.
    pub fn curves_by_axis(&mut self, fields: &Fields, key: &str) -> Result<Option<[Track; 3]>> {
        let Some(texture) = self.resource(fields, key).filter(|it| &*it.class == "CurveXYZTexture") else {
            return Ok(None);
        };
        let mut axis = |key| {
            let found = self.unwrapped(&texture, key, "curve", "Curve");
            found.map_or(Ok(curves::flat(0.0)), |resource| curve(&resource))
        };
        Ok(Some([axis("curve_x")?, axis("curve_y")?, axis("curve_z")?]))
    }

    pub fn gradient(&mut self, fields: &Fields, key: &str) -> Result<Option<Gradient>> {
        let Some(resource) = self.unwrapped(fields, key, "gradient", "Gradient") else { return Ok(None) };
        let holder = self.resource(fields, key).unwrap_or_default();
        Gradient::read(&resource, holder.class.contains("Texture") && !holder.flag("use_hdr", false)?).map(Some)
    }

    /// A range and the curve over life that multiplies it, or nothing if the range is zero.
    pub fn quantity(&mut self, fields: &Fields, name: &str) -> Result<Option<(Span, Track)>> {
        let (range, curve) = (range(fields, name, 0.0)?, self.curve(fields, &format!("{name}_curve"))?);
        // Godot 3 adds the curve to a value.
        let base = fields.number(&format!("{name}_curve_base"), 0.0)?;
        let curve = curve.map_or_else(|| curves::flat(1.0), |curve| curves::rescaled(&curve, 1.0, base));
        Ok((range != Span::ZERO).then_some((range, curve)))
    }

    /// The same as one band, which is zero if the quantity is.
    pub fn band(&mut self, fields: &Fields, name: &str) -> Result<Band> {
        let quantity = self.quantity(fields, name)?;
        Ok(quantity.map_or(Band::steady(Span::ZERO), |(range, curve)| Band::product(range, &curve)))
    }
}
