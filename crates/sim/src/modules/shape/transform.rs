//! A shape's own place within its emitter.

use crate::modules::prelude::*;
use crate::pose::Quat;

#[derive(Clone, Debug)]
pub struct ShapeTransform {
    scale: Vector,
    rotation: Vector,
    pub offset: Vector,
}

impl ShapeTransform {
    /// There is none if it would change nothing.
    pub fn new(launch: &model::Launch, fields: &mut Fields<'_>) -> Option<Self> {
        let is = |value: &Value, each: f32| value.as_constant() == Some([each, each, each, 0.0]);
        let plain = is(&launch.shape_scale, 1.0) && is(&launch.shape_rotation, 0.0) && is(&launch.shape_offset, 0.0);
        (!plain).then(|| Self {
            scale: Vector::new(&launch.shape_scale, [-1e3, 1e3], fields),
            rotation: Vector::new(&launch.shape_rotation, SIGNED, fields),
            offset: Vector::new(&launch.shape_offset, SIGNED, fields),
        })
    }

    pub fn axes(&self, slots: &[Slot]) -> [Vec3; 3] {
        Quat::from_angles(self.rotation.get(slots)).axes()
    }

    /// The furthest that it takes a place which is this far from the shape's centre.
    pub fn radius(&self, ranges: &Ranges<'_>, radius: f32) -> f32 {
        radius * ranges.extent(self.scale.0).max_element() + ranges.longest(self.offset.0)
    }

    /// A direction that the scale flattens to nothing is only turned.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, slots: &[Slot], place: V3<S>, normal: V3<S>) -> (V3<S>, V3<S>) {
        let (axes, scale) = (self.axes(slots), self.scale.get(slots));
        let (stretched, length) = (normal * scale).split_length();
        let normal = V3::select(length.simd_gt(TINY), stretched, normal);
        ((place * scale).turned(axes) + self.offset.get(slots), normal.turned(axes))
    }
}

#[cfg(feature = "gpu")]
impl Uniform for Option<ShapeTransform> {
    fn write(&self, name: &'static str, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let Some(own) = self else {
            out.once("fn transform_shape(spot: Spot) -> Spot { return spot; }");
            out.once("fn shape_centre() -> vec3f { return vec3f(0.0); }");
            return;
        };
        out.record(name, "ShapeTransform", |out| {
            out.axes("axes", own.axes(scene.slots)).vector("scale", own.scale.get(scene.slots));
            out.vector("offset", own.offset.get(scene.slots))
        });
        out.once(
            "fn transform_shape(spot: Spot) -> Spot {
                let own = values.launch.transform;
                let stretched = spot.heading * own.scale;
                let normal = select(spot.heading, unit(stretched), length(stretched) > TINY);
                return Spot(own.axes * (spot.position * own.scale) + own.offset, own.axes * normal);
            }
            fn shape_centre() -> vec3f { return values.launch.transform.offset; }",
        );
    }
}
