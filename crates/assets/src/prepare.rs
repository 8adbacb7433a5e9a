//! Turning an image or a mesh into the form that a field uses, as the settings beside that field say.

use std::collections::HashMap;
use std::sync::Arc;

use motefx_effect::model::FieldFlow;
use motefx_effect::param::{Choice, Kind, Param};
use motefx_effect::{Asset, Effect, Path, Problem};

use crate::images::{portable_image, stencil_of};
use crate::{Loader, TOTAL_SAMPLES, decode_image, each_asset, fields, palette};

/// The most fields that may be baked for one effect.
pub(crate) const MOST_BAKED: usize = 32;

/// The settings that an asset's form depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    /// Whether a stencil keeps its colours.
    colors: bool,
    /// The cells along a mesh's longest side, for a field. With none, the mesh is left as it is.
    resolution: Option<u32>,
    flow: FieldFlow,
}

impl Recipe {
    /// For what stands in for an asset that failed.
    pub(crate) const COARSE: Self = Self { colors: false, resolution: Some(8), flow: FieldFlow::Towards };
}

/// The recipe of each object in an effect that has such settings.
pub(crate) struct Recipes(HashMap<Path, Recipe>);

impl Recipes {
    pub(crate) fn of(effect: &mut Effect) -> Self {
        let mut all = HashMap::<Path, Recipe>::new();
        effect.walk_with_parts(&Path::default(), &mut |path, info, param| {
            match (info.name, param) {
                ("use_color", Param::Flag(flag)) => all.entry(path.container()).or_default().colors = *flag,
                ("resolution", Param::Integer(cells)) => {
                    // An editor embeds an effect before it is validated.
                    let [least, most] = info.limit.map(|limit| limit as u32);
                    all.entry(path.container()).or_default().resolution = Some((*cells).clamp(least, most));
                }
                ("flow", Param::Choice(flow)) => {
                    _ = all.entry(path.container()).or_default().flow.select(flow.selected())
                }
                _ => {}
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
        (Asset::Image(bytes), Kind::Palette) => palette::embedded(&palette::of_image(bytes)?),
        (Asset::Image(bytes), _) => portable_image(bytes).map(Asset::Image),
        (Asset::Mesh(mesh), Kind::DistanceField | Kind::VectorField) => match recipe.resolution {
            Some(resolution) => Ok(Asset::Grid(fields::bake(mesh, kind, resolution, recipe.flow)?.into())),
            None => Ok(source.clone()),
        },
        (Asset::Grid(grid), _) if grid.kind() != kind => Err("this kind of field cannot be used here".into()),
        _ => Ok(source.clone()),
    }
}

impl Loader {
    /// Checks the total of the samples that the effect needs baked, before any of them is.
    pub(crate) fn check_total_samples(&mut self, effect: &mut Effect, recipes: &Recipes) -> Result<(), Problem> {
        let (mut counted, mut total, mut outcome) = (Vec::new(), 0, Ok(()));
        each_asset(effect, |path, kind, asset| {
            let recipe = recipes.at(path);
            if outcome.is_ok()
                && let (Kind::DistanceField | Kind::VectorField, Some(resolution)) = (kind, recipe.resolution)
                && let Ok(Asset::Mesh(mesh)) = self.load(asset, Kind::Mesh)
                && !counted.contains(&(Arc::as_ptr(&mesh), kind, recipe))
            {
                counted.push((Arc::as_ptr(&mesh), kind, recipe));
                total += fields::lattice(&mesh, kind, resolution).map_or(0, |lattice| lattice.count());
                if total > TOTAL_SAMPLES || counted.len() > MOST_BAKED {
                    let message = format!(
                        "together the fields are over the limit of {MOST_BAKED} fields or {TOTAL_SAMPLES} samples; lower a resolution"
                    );
                    outcome = Err(Problem::error(path, message));
                }
            }
        });
        outcome
    }
}
