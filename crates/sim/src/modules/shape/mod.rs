//! Places on shapes, spread evenly by length, area or volume.

mod assets;
mod round;
mod straight;

use assets::{ImageShape, MeshShape, Pixels, Triangles};
use motefx_effect::model::Fill;
use motefx_effect::{Path, Problem};
use round::{Cone, Cylinder, Sphere, Torus};
use straight::{Cuboid, Line, Rectangle};

use super::prelude::*;

/// Numbers from 0 to 1 that pick a place. `around`, `along` and `level` are one random number, or
/// three forms of one even step.
pub struct Draws<S: Simd> {
    /// For a shape that needs more numbers.
    pub key: U<S>,
    /// For a closed loop: it stops a step short of 1.
    pub around: F<S>,
    /// For an open line: it reaches both ends.
    pub along: F<S>,
    /// For an area or a volume: it keeps half a step from both ends.
    pub level: F<S>,
    pub second: F<S>,
    pub third: F<S>,
}

macro_rules! shapes {
    ($($name:ident),+) => {
        #[derive(Clone, Debug)]
        pub enum Shape {
            $($name($name),)+
        }

        impl Shape {
            /// A place, and the unit direction that the shape gives there.
            #[inline(always)]
            pub fn sample<S: Simd>(&self, slots: &[Slot], draws: &Draws<S>, flat: bool) -> (V3<S>, V3<S>) {
                match self {
                    $(Self::$name(own) => own.sample(slots, draws, flat),)+
                }
            }
        }

        #[cfg(feature = "gpu")]
        impl Uniform for Shape {
            fn write(&self, name: &'static str, scene: &Scene<'_>, out: &mut Writer<'_>) {
                match self {
                    $(Self::$name(own) => own.write(name, scene, out),)+
                }
            }
        }
    };
}

shapes!(Cone, Line, Rectangle, Cylinder, Sphere, Cuboid, Torus, MeshShape, ImageShape);

impl Shape {
    /// In a `flat` emitter, balls become circles.
    pub fn new(shape: &model::Shape, flat: bool, fields: &mut Fields<'_>, path: &Path) -> Result<Self, Problem> {
        use model::Shape as Authored;
        let (zero, whole_turn, half_turn) = (Value::constant(0.0), Value::constant(360.0), Value::constant(180.0));
        let mut circle = |[radius, inner_radius, arc]: [&Value; 3], fill: Fill| {
            let mut tube = model::Cylinder::default();
            (tube.radius, tube.inner_radius, tube.arc) = (radius.clone(), inner_radius.clone(), arc.clone());
            (tube.height, tube.fill) = (Value::constant(0.0), fill);
            Self::Cylinder(Cylinder::new(&tube, fields))
        };
        Ok(match shape {
            Authored::Circle(own) => circle([&own.radius, &own.inner_radius, &own.arc], own.fill),
            Authored::Point(_) if flat => circle([&zero, &zero, &whole_turn], Fill::Surface),
            Authored::Sphere(own) if flat => circle([&own.radius, &zero, &whole_turn], own.fill),
            Authored::Hemisphere(own) if flat => circle([&own.radius, &zero, &half_turn], own.fill),
            Authored::Point(_) => Self::Sphere(Sphere::new(&zero, Fill::Surface, false, fields)),
            Authored::Sphere(own) => Self::Sphere(Sphere::new(&own.radius, own.fill, false, fields)),
            Authored::Hemisphere(own) => Self::Sphere(Sphere::new(&own.radius, own.fill, true, fields)),
            Authored::Cone(own) => Self::Cone(Cone::new(own, fields)),
            Authored::Line(own) => Self::Line(Line::new(own, fields)),
            Authored::Rectangle(own) => Self::Rectangle(Rectangle::new(own, fields)),
            Authored::Cylinder(own) => Self::Cylinder(Cylinder::new(own, fields)),
            Authored::Box(own) => Self::Cuboid(Cuboid::new(own, fields)),
            Authored::Torus(own) => Self::Torus(Torus::new(own, fields)),
            Authored::Mesh(own) => {
                Self::MeshShape(MeshShape::new(own, Triangles::new(&own.mesh, &path.key("mesh"))?, fields))
            }
            Authored::Image(own) => {
                Self::ImageShape(ImageShape::new(own, Pixels::new(own, &path.key("image"))?, fields))
            }
        })
    }
}

/// Stands XZ up into XY for a 2D effect.
#[inline(always)]
fn stand<S: Simd>(vector: V3<S>, flat: bool) -> V3<S> {
    if flat { V3::new(vector.x, -vector.z, vector.y) } else { vector }
}

/// A direction within `turns` of +Y, that `share` of the cone's solid angle lies inside of.
#[inline(always)]
pub fn within_cone<S: Simd>(turns: f32, share: F<S>, (sine_around, cosine_around): (F<S>, F<S>)) -> V3<S> {
    // 1 - cos, from the half angle's sine so that a narrow cone keeps its precision.
    let half = sine(splat(share.simd, turns * 0.5));
    let drop = share * half * half * 2.0;
    let across = (drop * (2.0 - drop)).max(0.0).sqrt();
    V3::new(across * cosine_around, 1.0 - drop, -across * sine_around)
}
