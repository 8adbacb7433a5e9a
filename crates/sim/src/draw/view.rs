//! What draw data is sorted for.

/// Where the camera is, for sorting by depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Its place in the world.
    pub position: [f32; 3],
    /// The direction that it looks in.
    pub forward: [f32; 3],
}

impl Default for View {
    fn default() -> Self {
        Self { position: [0.0; 3], forward: [0.0, 0.0, -1.0] }
    }
}
