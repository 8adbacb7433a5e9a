//! Finds, checks and embeds the images and meshes of MoteFX effects, and saves files safely.
