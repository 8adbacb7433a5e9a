//! Things that particles run into.

use super::super::prelude::*;
use super::Frame;

record! {
    /// A solid region.
    pub struct Volume {
        /// Its form.
        shape: Solid = Solid::default() => field().always_saved(),
        /// What its position and rotation are measured from.
        frame: Frame = Frame::Effect => field(),
        /// Its centre, or a point on the plane.
        position: Value = value(ORIGIN) => POINT,
        /// Its angles. It turns about X, then Y, then Z.
        rotation: Value = value(ORIGIN) => ANGLES.each_tick(),
        /// Makes the outside solid and the inside free, as a container.
        hollow: bool = false => field(),
    }

    /// Everything below a plane.
    pub struct SolidPlane {}

    /// A solid ball.
    pub struct SolidSphere {
        /// Its radius.
        radius: Value = value(0.5) => LENGTH.each_tick(),
    }

    /// A solid box.
    pub struct SolidBox {
        /// Its full extent along each axis.
        size: Value = value([1.0; 3]) => LENGTH.kind(Kind::Vector).each_tick(),
    }

    /// A mesh, as a distance field that the editor bakes.
    pub struct SolidMesh {
        /// A built-in mesh, or a glTF, OBJ or FBX file. It may be open or thin, as a level's floor is.
        mesh: Asset = Asset::builtin("rock") => field().kind(Kind::DistanceField).always_saved(),
        /// The length that one unit of the mesh is given.
        size: Value = value(1.0) => LENGTH.each_tick(),
        /// The number of cells along its longest side. Particles hit within a cell of its surface.
        resolution: u32 = 48 => number(Unit::NONE, 8.0, 128.0).limit(2.0, 512.0),
    }

    /// Something to hit. Paths are swept, so nothing passes through at any speed.
    pub struct Collider {
        /// Where it is solid.
        volume: Volume = Volume::default() => field().flattened(),
        /// What a particle does when it hits.
        response: Response = Response::Bounce => field().always_saved(),
        /// The share of its speed into the surface that comes back.
        bounce: Value = value(0.5) => FRACTION.each_tick().random(),
        /// The grip of the surface: the speed lost along it for each unit of speed change across it.
        friction: Value = value(0.2) => number(Unit::NONE, 0.0, 1.0).limit(0.0, 100.0).each_tick().random(),
        /// How far from the surface a particle's centre stays.
        margin: Value = value(0.0) => number(Unit::METRES, 0.0, 0.5).each_tick(),
    }

    /// The planes, spheres, capsules and boxes that a game gives, as things to hit. The editor has none.
    pub struct GameColliders {
        /// What a particle does when it hits.
        response: Response = Response::Bounce => field().always_saved(),
        /// The share of its speed into the surface that comes back.
        bounce: Value = value(0.5) => FRACTION.each_tick().random(),
        /// The grip of the surface: the speed lost along it for each unit of speed change across it.
        friction: Value = value(0.2) => number(Unit::NONE, 0.0, 1.0).limit(0.0, 100.0).each_tick().random(),
        /// How far from the surface a particle's centre stays.
        margin: Value = value(0.0) => number(Unit::METRES, 0.0, 0.5).each_tick(),
    }

    /// A region that ends particles, those born in it too.
    pub struct KillVolume {
        /// Where it kills.
        volume: Volume = Volume::default() => field().flattened(),
    }
}

tagged! {
    /// The form of a solid region.
    pub enum Solid {
        /// Everything below a plane whose normal is +Y.
        Plane(SolidPlane) = "plane",
        /// A ball.
        Sphere(SolidSphere) = "sphere",
        /// A box.
        Box(SolidBox) = "box",
        /// A mesh.
        Mesh(SolidMesh) = "mesh",
    }
}

choice! {
    /// What a particle does when it hits a collider.
    pub enum Response {
        /// It rebounds, and in time slides or rests.
        Bounce = "bounce",
        /// It stays where it hit.
        Stick = "stick",
        /// It dies there.
        Die = "die",
    }
}
