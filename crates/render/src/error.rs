//! What can go wrong, with its remedy.

use std::fmt;

/// Why something could not be drawn. Its text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// There is no graphics adapter to draw with.
    #[non_exhaustive]
    NoAdapter {
        /// What was looked for.
        cause: String,
    },
    /// The adapter would not start.
    NoDevice(String),
    /// The device lacks something that drawing particles needs.
    Unsupported(String),
    /// A picture is empty, or larger than the device allows.
    #[non_exhaustive]
    Size {
        /// The width and height that were asked for.
        size: [u32; 2],
        /// The longest side that is allowed.
        limit: u32,
    },
    /// An image cannot be used.
    Image(String),
    /// The host's target cannot be drawn into.
    Target(String),
    /// The device refused the work, or ran out of memory.
    Gpu(String),
    /// The device has too little of something to simulate an effect.
    Limit(String),
}

const DRIVER_REMEDY: &str = if cfg!(windows) {
    "Install a graphics driver that supports DirectX 12"
} else if cfg!(target_vendor = "apple") {
    "Use a Mac that supports Metal"
} else {
    "Install a Vulkan driver (on Debian and Ubuntu, `mesa-vulkan-drivers` and `libvulkan1` work even with no GPU)"
};

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAdapter { cause } => write!(
                out,
                "no graphics adapter was found: {cause}. {DRIVER_REMEDY}, \
                 and check WGPU_BACKEND and WGPU_ADAPTER_NAME if they are set"
            ),
            Self::NoDevice(cause) => write!(
                out,
                "the graphics adapter would not start: {cause}. Update its driver, or choose another with WGPU_BACKEND"
            ),
            Self::Unsupported(cause) => write!(
                out,
                "the graphics device cannot draw particles: {cause}. Ask it for wgpu's default limits, or draw plain triangles"
            ),
            Self::Size { size: [width, height], limit } => {
                write!(out, "a picture of {width}x{height} cannot be drawn: use sides from 1 to {limit} pixels")
            }
            Self::Image(cause) => write!(out, "the image cannot be used: {cause}"),
            Self::Target(cause) => write!(out, "the target cannot be drawn into: {cause}"),
            Self::Limit(cause) => write!(out, "the graphics device cannot simulate the effect: {cause}"),
            Self::Gpu(cause) => write!(
                out,
                "the graphics device failed: {cause}. Try a smaller picture or fewer particles, or update its driver"
            ),
        }
    }
}

impl std::error::Error for Error {}

/// Runs `work`, and returns as an error whatever wgpu would have panicked about.
pub(crate) fn guarded<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let result = work();
    // Every scope must be closed, innermost first. Running out of memory causes the other errors, so it is named.
    let mut first = None;
    for scope in scopes.into_iter().rev() {
        first = first.or(pollster::block_on(scope.pop()));
    }
    match first {
        Some(error) => Err(Error::Gpu(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))),
        None => result,
    }
}
