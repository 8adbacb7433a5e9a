//! Where particles are born.

use super::prelude::*;

const EXTENT: Info = LENGTH.at_birth();
const ARC: Info = number(Unit::DEGREES, 0.0, 360.0).bounded().at_birth();

tagged! {
    /// Where particles are born, centred on the emitter.
    pub enum Shape {
        /// A disc in XZ that sprays along +Y.
        Cone(Cone) = "cone",
        /// One place. Particles leave in every direction.
        Point(Point) = "point",
        /// A line along X. Particles leave along +Y.
        Line(Line) = "line",
        /// A rectangle in XZ. Particles leave along +Y.
        Rectangle(Rectangle) = "rectangle",
        /// A disc, ring or arc in XZ. Particles leave outwards.
        Circle(Circle) = "circle",
        /// A ball. Particles leave outwards.
        Sphere(Sphere) = "sphere",
        /// The upper half of a ball. Particles leave outwards.
        Hemisphere(Sphere) = "hemisphere",
        /// A box. Particles leave along +Y from its volume, or outwards from its surface.
        Box(Cuboid) = "box",
        /// A cylinder along Y. Particles leave away from its axis.
        Cylinder(Cylinder) = "cylinder",
        /// A ring-shaped tube in XZ. Particles leave away from the middle of the tube.
        Torus(Torus) = "torus",
        /// The surface of a mesh. Particles leave along its normals.
        Mesh(MeshShape) = "mesh",
        /// The opaque pixels of an image in XY. Particles leave along +Z.
        Image(ImageShape) = "image",
    }
}

choice! {
    /// The part of a shape that emits.
    pub enum Fill {
        /// All of it.
        Volume = "volume",
        /// Its outside, or the edge of a flat shape.
        Surface = "surface",
    }
}

record! {
    /// One place.
    pub struct Point {}

    /// A spray from a disc.
    pub struct Cone {
        /// The half angle of the spray. At 0 it is a straight jet.
        angle: Value = value(20.0) => number(Unit::DEGREES, 0.0, 90.0).limit(0.0, 180.0).at_birth().always_saved(),
        /// The radius of the disc. Particles near its edge lean out the most.
        radius: Value = value(0.0) => EXTENT.always_saved(),
        /// Whether all of it emits, or only the rim.
        fill: Fill = Fill::Volume => field(),
    }

    /// A straight line.
    pub struct Line {
        /// Its length.
        length: Value = value(2.0) => EXTENT,
    }

    /// A rectangle.
    pub struct Rectangle {
        /// Its extent along X.
        width: Value = value(2.0) => EXTENT,
        /// Its extent along Z.
        depth: Value = value(2.0) => EXTENT,
        /// Whether all of it emits, or only the edge.
        fill: Fill = Fill::Volume => field(),
    }

    /// A disc, ring or arc.
    pub struct Circle {
        /// Its outer radius.
        radius: Value = value(1.0) => EXTENT,
        /// The radius of the hole.
        inner_radius: Value = value(0.0) => EXTENT,
        /// How far round it goes, from +X towards -Z.
        arc: Value = value(360.0) => ARC,
        /// Whether all of it emits, or only the outer edge.
        fill: Fill = Fill::Volume => field(),
    }

    /// A ball.
    pub struct Sphere {
        /// Its radius.
        radius: Value = value(0.5) => EXTENT,
        /// Whether all of it emits, or only the surface.
        fill: Fill = Fill::Volume => field(),
    }

    /// A box.
    pub struct Cuboid {
        /// Its full extent along each axis.
        size: Value = value([1.0; 3]) => EXTENT.kind(Kind::Vector),
        /// Whether all of it emits, or only the faces.
        fill: Fill = Fill::Volume => field(),
    }

    /// A cylinder.
    pub struct Cylinder {
        /// Its outer radius.
        radius: Value = value(0.5) => EXTENT,
        /// The radius of its bore.
        inner_radius: Value = value(0.0) => EXTENT,
        /// Its full height.
        height: Value = value(1.0) => EXTENT,
        /// How far round it goes, from +X towards -Z.
        arc: Value = value(360.0) => ARC,
        /// Whether all of it emits, or only the curved wall.
        fill: Fill = Fill::Volume => field(),
    }

    /// A ring-shaped tube.
    pub struct Torus {
        /// From the centre to the middle of the tube.
        radius: Value = value(1.0) => EXTENT,
        /// The radius of the tube.
        tube_radius: Value = value(0.2) => EXTENT,
        /// How far round it goes, from +X towards -Z.
        arc: Value = value(360.0) => ARC,
        /// Whether all of it emits, or only the surface.
        fill: Fill = Fill::Volume => field(),
    }

    /// A mesh's surface.
    pub struct MeshShape {
        /// A built-in mesh, or a glTF or OBJ file.
        mesh: Asset = Asset::builtin("cube") => field().kind(Kind::Mesh).always_saved(),
        /// The length that one unit of the mesh is given.
        size: Value = value(1.0) => EXTENT,
    }

    /// An image's opaque pixels.
    pub struct ImageShape {
        /// A built-in texture, or an image file.
        image: Asset = Asset::builtin("soft_dot") => field().kind(Kind::Stencil).always_saved(),
        /// The width of the whole image. Its height follows.
        width: Value = value(2.0) => EXTENT,
        /// The least alpha that counts as opaque. In an image with no transparency, it is the least brightness.
        threshold: f32 = 0.5 => FRACTION,
    }
}
