//! What draw data is sorted for.

/// Where the camera is, for sorting by depth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Its place in the world.
    pub position: [f32; 3],
    /// The direction that it looks in.
    pub forward: [f32; 3],
    /// Whether it has perspective or a parallel projection, if that is known. Knowing lets more effects share batches.
    pub perspective: Option<bool>,
}

impl View {
    /// A camera at `position` that looks along `forward`, which need not be of unit length.
    pub fn new(position: [f32; 3], forward: [f32; 3]) -> Self {
        Self { position, forward, perspective: None }
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new([0.0; 3], [0.0, 0.0, -1.0])
    }
}
