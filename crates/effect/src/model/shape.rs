//! Where particles are born.

use super::prelude::*;

const EXTENT: Info = LENGTH.at_birth();
const ARC: Info = number(Unit::DEGREES, 0.0, 360.0).bounded().at_birth();
const THICKNESS: Info = FRACTION.at_birth();
const POLAR_ANGLE: Info = number(Unit::DEGREES, 0.0, 180.0).bounded().at_birth();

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
        /// A box. Particles leave along +Y from its volume, or outwards from its faces or edges.
        Box(Cuboid) = "box",
        /// A cylinder along Y. Particles leave away from its axis.
        Cylinder(Cylinder) = "cylinder",
        /// A ring-shaped tube in XZ. Particles leave away from the middle of the tube.
        Torus(Torus) = "torus",
        /// The triangles, edges or vertices of a mesh. Particles leave along its normals.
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

    /// The part of a box that emits.
    pub enum BoxFill {
        /// All of it.
        Volume = "volume",
        /// Its six faces.
        Surface = "surface",
        /// Its twelve edges.
        Edges = "edges",
    }

    /// The part of a mesh that emits.
    pub enum MeshPart {
        /// Its triangles, evenly by area.
        Triangles = "triangles",
        /// The edges of its triangles, evenly by length.
        Edges = "edges",
        /// Its vertices.
        Vertices = "vertices",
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
        /// How far in from the rim it emits, as a share of the radius. Less than 1 makes a hollow spray.
        thickness: Value = value(1.0) => THICKNESS,
        /// How far round it goes, from +X towards -Z.
        arc: Value = value(360.0) => ARC,
        /// Starts each particle up to this far along its direction, which fills the cone's volume.
        length: Value = value(0.0) => EXTENT,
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
        /// How far in from the surface it emits, as a share of the radius.
        thickness: Value = value(1.0) => THICKNESS,
        /// How far round it goes, from +X towards -Z.
        arc: Value = value(360.0) => ARC,
        /// The angle down from +Y at which it begins.
        min_angle: Value = value(0.0) => POLAR_ANGLE,
        /// The angle down from +Y at which it ends. A hemisphere ends at 90 at the most.
        max_angle: Value = value(180.0) => POLAR_ANGLE,
        /// Whether all of it emits, or only the surface.
        fill: Fill = Fill::Volume => field(),
    }

    /// A box.
    pub struct Cuboid {
        /// Its full extent along each axis.
        size: Value = value([1.0; 3]) => EXTENT.kind(Kind::Vector),
        /// Whether all of it emits, or only the faces or the edges.
        fill: BoxFill = BoxFill::Volume => field(),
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
        /// How far in from the surface it emits, as a share of the tube's radius.
        thickness: Value = value(1.0) => THICKNESS,
        /// How far round it goes, from +X towards -Z.
        arc: Value = value(360.0) => ARC,
        /// Whether all of it emits, or only the surface.
        fill: Fill = Fill::Volume => field(),
    }

    /// A mesh's surface.
    pub struct MeshShape {
        /// A built-in mesh, or a glTF, OBJ or FBX file.
        mesh: Asset = Asset::builtin("cube") => field().kind(Kind::Mesh).always_saved(),
        /// The length that one unit of the mesh is given.
        size: Value = value(1.0) => EXTENT,
        /// The part of it that emits.
        emit_from: MeshPart = MeshPart::Triangles => field(),
        /// How far out along the normal particles start.
        normal_offset: Value = value(0.0) => number(Unit::METRES, -0.5, 0.5).at_birth(),
        /// Multiplies each particle's colour by that of the vertices and the texture where it is born.
        use_color: bool = false => field(),
        /// An image that colours the mesh, by its texture coordinates.
        texture: Asset = Asset::None => field().kind(Kind::Stencil),
    }

    /// An image's opaque pixels.
    pub struct ImageShape {
        /// A built-in texture, or an image file.
        image: Asset = Asset::builtin("soft_dot") => field().kind(Kind::Stencil).always_saved(),
        /// The width of the whole image. Its height follows.
        width: Value = value(2.0) => EXTENT,
        /// The least alpha that counts as opaque. In an image with no transparency, it is the least brightness.
        threshold: f32 = 0.5 => FRACTION,
        /// Multiplies each particle's colour by that of its pixel.
        use_color: bool = false => field(),
    }
}
