//! The message for a mesh or an image that a program needs and has not been given.

use motefx_effect::{Asset, Path, Problem};

pub fn not_embedded(asset: &Asset, path: &Path) -> Problem {
    if *asset == Asset::None {
        return Problem::error(path, "nothing is chosen here; pick a built-in or a file");
    }
    Problem::error(
        path,
        format!(
            "{} is not embedded; export the effect, which embeds it, or load a packed effect through a pack",
            motefx_effect::quoted(&asset.to_string())
        ),
    )
}
