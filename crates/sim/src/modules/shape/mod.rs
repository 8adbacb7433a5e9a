//! Places on shapes, spread evenly by length, area or volume.

mod colors;
mod common;
mod image;
mod mesh;
mod points;
mod round;
mod straight;
mod sweep;
mod transform;

pub use colors::Colors;
pub use common::{Draws, within_cone};
use image::{ImageShape, Pixels};
use mesh::MeshShape;
use motefx_effect::model::Fill;
use motefx_effect::{Path, Problem};
pub use points::{GamePoint, GamePoints, MOST_GAME_POINTS, PointList};
use round::{Cone, Cylinder, Sphere, Torus};
use straight::{Cuboid, Line, Rectangle};
pub use sweep::{Ordinal, PlaceSweep};
pub use transform::ShapeTransform;

use super::prelude::*;

macro_rules! shapes {
    ($($name:ident),+; $($colored:ident),+) => {
        #[derive(Clone, Debug)]
        pub enum Shape {
            $($name($name),)+
            $($colored($colored),)+
        }

        impl Shape {
            /// The furthest that any place on it is from its centre.
            pub fn radius(&self, ranges: &Ranges<'_>) -> f32 {
                match self {
                    $(Self::$name(own) => own.radius(ranges),)+
                    $(Self::$colored(own) => own.radius(ranges),)+
                }
            }

            /// A place, and the unit direction that the shape gives there. One that has colours writes them.
            #[inline(always)]
            pub fn sample<S: Simd>(
                &self,
                slots: &[Slot],
                draws: &Draws<S>,
                flat: bool,
                colors: &mut Colors<S>,
            ) -> (V3<S>, V3<S>) {
                match self {
                    $(Self::$name(own) => own.sample(slots, draws, flat),)+
                    $(Self::$colored(own) => kernel!(draws.key.simd, own.sample(slots, draws, colors)),)+
                }
            }
        }

        #[cfg(feature = "gpu")]
        impl Uniform for Shape {
            fn write(&self, name: &'static str, scene: &Scene<'_>, out: &mut Writer<'_>) {
                match self {
                    $(Self::$name(own) => own.write(name, scene, out),)+
                    $(Self::$colored(own) => own.write(name, scene, out),)+
                }
            }
        }
    };
}

shapes!(Cone, Line, Rectangle, Cylinder, Sphere, Cuboid, Torus; MeshShape, ImageShape);

impl Shape {
    /// In a `flat` emitter, balls become circles.
    pub fn new(shape: &model::Shape, flat: bool, fields: &mut Fields<'_>, path: &Path) -> Result<Self, Problem> {
        use model::Shape as Authored;
        let (zero, one, half_turn) = (Value::constant(0.0), Value::constant(1.0), Value::constant(180.0));
        let mut point = model::Sphere::default();
        (point.radius, point.fill) = (zero.clone(), Fill::Surface);
        let mut circle = |[radius, inner_radius, thickness, arc]: [&Value; 4], fill: Fill| {
            let mut tube = model::Cylinder::default();
            (tube.radius, tube.inner_radius, tube.arc) = (radius.clone(), inner_radius.clone(), arc.clone());
            (tube.height, tube.fill) = (Value::constant(0.0), fill);
            Self::Cylinder(Cylinder::new(&tube, thickness, fields))
        };
        Ok(match shape {
            Authored::Circle(own) => circle([&own.radius, &own.inner_radius, &one, &own.arc], own.fill),
            Authored::Point(_) if flat => circle([&zero, &zero, &one, &point.arc], Fill::Surface),
            Authored::Sphere(own) if flat => circle([&own.radius, &zero, &own.thickness, &own.arc], own.fill),
            Authored::Hemisphere(own) if flat => circle([&own.radius, &zero, &own.thickness, &half_turn], own.fill),
            Authored::Point(_) => Self::Sphere(Sphere::new(&point, 180.0, fields)),
            Authored::Sphere(own) => Self::Sphere(Sphere::new(own, 180.0, fields)),
            Authored::Hemisphere(own) => Self::Sphere(Sphere::new(own, 90.0, fields)),
            Authored::Cone(own) => Self::Cone(Cone::new(own, fields)),
            Authored::Line(own) => Self::Line(Line::new(own, fields)),
            Authored::Rectangle(own) => Self::Rectangle(Rectangle::new(own, fields)),
            Authored::Cylinder(own) => Self::Cylinder(Cylinder::new(own, &one, fields)),
            Authored::Box(own) => Self::Cuboid(Cuboid::new(own, fields)),
            Authored::Torus(own) => Self::Torus(Torus::new(own, fields)),
            Authored::Mesh(own) => Self::MeshShape(MeshShape::compile(own, path, fields)?),
            Authored::Image(own) => {
                Self::ImageShape(ImageShape::new(own, Pixels::new(own, &path.key("image"))?, fields))
            }
        })
    }

    /// How many triangles, edges or vertices it has, if it is a mesh.
    pub fn element_count(&self) -> Option<u32> {
        if let Self::MeshShape(mesh) = self { Some(mesh.element_count()) } else { None }
    }
}
