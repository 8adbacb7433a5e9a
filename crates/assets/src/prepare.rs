//! Turning an image or a mesh into the form that a field uses, as the settings beside that field say.

use std::collections::HashMap;
use std::sync::Arc;

use motefx_effect::param::{Kind, Param};
use motefx_effect::{Asset, Effect, Path};

use crate::decode_image;
use crate::images::{portable_image, stencil_of};

/// The settings that an asset's form depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Recipe {
    /// Whether a stencil keeps its colours.
    colors: bool,
}

/// The recipe of each object in an effect that has such settings.
pub(crate) struct Recipes(HashMap<Path, Recipe>);

impl Recipes {
    pub(crate) fn of(effect: &mut Effect) -> Self {
        let mut all = HashMap::<Path, Recipe>::new();
        effect.walk_with_parts(&Path::default(), &mut |path, info, param| {
            if let ("use_color", Param::Flag(flag)) = (info.name, param) {
                all.entry(path.container()).or_default().colors = *flag;
            }
        });
        Self(all)
    }

    /// That of the asset at this place.
    pub(crate) fn at(&self, place: &Path) -> Recipe {
        self.0.get(&place.container()).copied().unwrap_or_default()
    }
}

/// `source` as a field of this kind needs it.
pub(crate) fn prepare(source: &Asset, kind: Kind, recipe: Recipe) -> Result<Asset, String> {
    match (source, kind) {
        (Asset::Image(bytes), Kind::Stencil) => {
            Ok(Asset::Stencil(Arc::new(stencil_of(&decode_image(bytes)?, recipe.colors)?)))
        }
        (Asset::Image(bytes), _) => portable_image(bytes).map(Asset::Image),
        _ => Ok(source.clone()),
    }
}
