//! Materials that are kept in files of their own, for several effects to use.
//!
//! Such a file is an effect that shows the material, so it opens, plays and is edited live as a part is.

use motefx_effect::model::{Material, Parameter};
use motefx_effect::param::{Param, walk};
use motefx_effect::{Asset, Effect, Error, Path};

use crate::Loader;
use crate::graph::Swatch;

/// The effect to save `material` as. It has the parameters of `source` that the material is bound to, and its cycle.
pub fn material_file(material: &Material, name: &str, source: &Effect) -> Effect {
    let swatch = Swatch { grid: [1; 2], aspect: 1.0, seconds: source.duration };
    let mut effect = swatch.effect([Some(material.clone())], &bound_parameters(material, source));
    effect.all_emitters_mut().for_each(|emitter| emitter.name = "Material".into());
    effect.camera.iter_mut().for_each(|camera| camera.distance = 0.7);
    (effect.name, effect.display) = (name.to_owned(), source.display.clone());
    effect.display.floor = false;
    effect
}

fn bound_parameters(material: &Material, source: &Effect) -> Vec<Parameter> {
    let mut names = Vec::new();
    walk(&mut material.clone(), &Path::default(), &mut |_, _, param| {
        if let Param::Value(value) = param {
            names.extend(value.parameter.clone());
        }
    });
    source.parameters.iter().filter(|parameter| names.contains(&parameter.name)).cloned().collect()
}

/// Replaces `own` with the first material of `file`, but for its sort and order. Any parameter that this is bound to
/// and that `parameters` lacks is added there.
pub(crate) fn take(own: &mut Material, file: &Effect, parameters: &mut Vec<Parameter>) -> Result<(), String> {
    let (_, shared) = file.all_emitters().find_map(|emitter| emitter.materials().next()).ok_or("it has no material")?;
    if shared.file != Asset::None {
        return Err(format!("its material is itself shared; use {} in its place", shared.file));
    }
    let (sort, order) = (own.sort, own.order);
    own.clone_from(shared);
    (own.sort, own.order) = (sort, order);
    for parameter in bound_parameters(shared, file) {
        if parameters.iter().all(|known| known.name != parameter.name) {
            parameters.push(parameter);
        }
    }
    Ok(())
}

impl Loader {
    /// A copy of the material that the `file` of `own` names, with paths that start from this loader's folder. Any
    /// parameter that it is bound to and that `parameters` lacks is added there.
    pub fn shared_material(&mut self, own: &Material, parameters: &mut Vec<Parameter>) -> Result<Material, Error> {
        let (file, mut copy) = (self.part(&own.file)?, own.clone());
        take(&mut copy, &file, parameters).map_err(|cause| format!("{}: {cause}", own.file))?;
        Ok(copy)
    }
}
