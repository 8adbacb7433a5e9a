//! Draws MoteFX effects with wgpu, and simulates them on the GPU.
