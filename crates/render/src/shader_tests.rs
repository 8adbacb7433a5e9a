//! Checks of the shaders that need no adapter.
