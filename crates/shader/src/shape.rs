//! The ways to place a record's vertices.

/// What each record of a layer becomes: one for each way to place vertices. Later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawShape {
    /// One pixel.
    Point = 0,
    /// A square on the screen, whose size is in pixels.
    SpriteInPixels = 1,
    /// A square on the screen, whose size is in metres and is held to the layer's range of pixels.
    SpriteInMetres = 2,
    /// A quad that is parallel to the screen.
    FacingCamera = 3,
    /// A quad whose top points along the detail's velocity, and that turns about it to the camera.
    AlongVelocity = 4,
    /// A quad whose top points along the detail's axis, and that turns about it to the camera.
    AlongAxis = 5,
    /// A quad in the plane that the detail's quaternion gives.
    InPlane = 6,
    /// A line one pixel wide, from the particle back along its velocity, where its alpha reaches 0.
    Line = 7,
    /// A band through strip points that turns to the camera.
    Strip = 8,
    /// A band through strip points that lies across the batch's normal.
    FlatStrip = 9,
    /// The layer's mesh.
    Mesh = 10,
}

impl DrawShape {
    /// Whether it is wider than a pixel, so that textures and what acts on them apply.
    pub fn has_area(self) -> bool {
        !matches!(self, Self::Point | Self::Line)
    }

    /// Whether its records are strip points, rather than particles.
    pub fn is_strip(self) -> bool {
        matches!(self, Self::Strip | Self::FlatStrip)
    }
}
