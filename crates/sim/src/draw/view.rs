//! What draw data is sorted for.

/// Where the camera is, for sorting by depth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Its place in the world.
    pub position: [f32; 3],
    /// The direction that it looks in.
    pub forward: [f32; 3],
}

impl View {
    /// A camera at `position` that looks along `forward`, which need not be of unit length.
    pub fn new(position: [f32; 3], forward: [f32; 3]) -> Self {
        Self { position, forward }
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new([0.0; 3], [0.0, 0.0, -1.0])
    }
}
