//! Places on shapes, spread evenly by length, area or volume.

mod assets;
mod common;
mod round;
mod straight;

use assets::{ImageShape, MeshShape, Pixels, Triangles};
pub use common::{Draws, within_cone};
use motefx_effect::model::Fill;
use motefx_effect::{Path, Problem};
use round::{Cone, Cylinder, Sphere, Torus};
use straight::{Cuboid, Line, Rectangle};

use super::prelude::*;

macro_rules! shapes {
    ($($name:ident),+) => {
        #[derive(Clone, Debug)]
        pub enum Shape {
            $($name($name),)+
        }

        impl Shape {
            /// The furthest that any place on it is from its centre.
            pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
                match self {
                    $(Self::$name(own) => own.radius(ranges),)+
                }
            }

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
