//! Changing the colours of an effect, while each stays as light or as dark as it was.

mod mapping;
mod texture;
mod tone;

use std::collections::HashSet;
use std::sync::Arc;

use motefx_effect::model::{Emitter, Item, Parameter, Part, Recolor};
use motefx_effect::param::{Kind, Param, walk};
use motefx_effect::{Asset, Effect, Path, UnusedSettings, limits};

pub use self::mapping::{ColorMapping, palette_of, palettes};
pub(crate) use self::texture::TextureColors;
use crate::Loader;

/// An effect in new colours, and what its user should know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recolored {
    /// The effect.
    pub effect: Effect,
    /// The colour parameters that stay as they are, because other items use them too.
    pub shared_parameters: Vec<String>,
    /// Whether a shared material was copied into the effect, so that its file stays as it is.
    pub copied_material: bool,
}

impl Loader {
    /// Recolours the items with these ids and their members or, given none, the whole effect. It reaches every colour,
    /// gradient, light, parameter, graph, coloured texture and part, and changes no other file.
    pub fn recolor(&mut self, effect: &Effect, ids: &[u32], recolor: &Recolor) -> Recolored {
        let mut done = Recolored { effect: effect.clone(), shared_parameters: Vec::new(), copied_material: false };
        let mapping = ColorMapping::new(recolor);
        if mapping.changes_nothing() {
            return done;
        }
        let is_chosen = |id: u32| {
            ids.is_empty() || ids.contains(&id) || effect.ancestors(id).iter().any(|group| ids.contains(&group.id))
        };
        let mut parameters = effect.parameters.clone();
        // The names of the parameters that the other items use, and then of those that the chosen ones do.
        let mut bound = [HashSet::new(), HashSet::new()];
        done.effect.for_each_item_mut(|item| {
            let chosen = is_chosen(item.id());
            match item {
                Item::Emitter(emitter) if chosen => {
                    done.copied_material |= self.copy_colored_materials(emitter, &mapping, &mut parameters);
                    self.recolor_emitter(effect, emitter, &mapping);
                }
                Item::Part(part) if chosen => self.recolor_part(part, recolor, &mapping),
                Item::Group(_) => return,
                _ => {}
            }
            walk(item, &Path::default(), &mut |_, _, param| {
                let names = &mut bound[usize::from(chosen)];
                match param {
                    Param::Value(value) => names.extend(value.parameter.clone()),
                    Param::Settings(settings) => names.extend(settings.0.iter().filter_map(|it| it.parameter.clone())),
                    _ => {}
                }
            });
        });
        for parameter in parameters.iter_mut().filter(|parameter| parameter.kind.kind() == Kind::Color) {
            match bound.each_ref().map(|names| names.contains(&parameter.name)) {
                [true, true] => done.shared_parameters.push(parameter.name.clone()),
                [false, used] if used || ids.is_empty() => mapping.record(parameter),
                _ => {}
            }
        }
        done.effect.parameters = parameters;
        done
    }

    fn recolor_emitter(&mut self, effect: &Effect, emitter: &mut Emitter, mapping: &ColorMapping) {
        let unused = UnusedSettings::of_emitter(effect, emitter);
        // The trails' materials are in modules, and every trail shows its texture.
        let draws_texture = unused.reason(None, &Path::default().key("renderer").key("texture")).is_none();
        let places: Vec<_> = emitter.materials().map(|(place, _)| place).collect();
        for (material, place) in emitter.materials_mut().zip(places) {
            if material.file == Asset::None && (draws_texture || place != Path::default().key("renderer")) {
                self.map_texture_colors(material);
            }
        }
        // A colour that does nothing stays as it is, or a default would become an override and a warning.
        let mut modules = std::mem::take(&mut emitter.modules);
        mapping.fields(emitter, &|path| unused.reason(None, path).is_none());
        for (index, module) in modules.iter_mut().enumerate() {
            let is_off = !module.enabled;
            mapping.fields(module, &|path| is_off || unused.reason(Some(index), path).is_none());
        }
        emitter.modules = modules;
    }

    /// Returns whether it copied any. A shared material that has no colours to change stays shared.
    fn copy_colored_materials(
        &mut self,
        emitter: &mut Emitter,
        mapping: &ColorMapping,
        parameters: &mut Vec<Parameter>,
    ) -> bool {
        let mut copied = false;
        for material in emitter.materials_mut().filter(|material| material.file != Asset::None) {
            let mut with_its_own = parameters.clone();
            let Ok(shared) = self.shared_material(material, &mut with_its_own) else { continue };
            let (mut changed, mut gained) = (shared.clone(), with_its_own[parameters.len()..].to_vec());
            self.map_texture_colors(&mut changed);
            mapping.record(&mut changed);
            gained.iter_mut().for_each(|parameter| mapping.record(parameter));
            if changed != shared || gained != with_its_own[parameters.len()..] {
                (*material, *parameters, copied) = (shared, with_its_own, true);
            }
        }
        copied
    }

    /// A part that has a file is told what to do to it, so that it goes on following that file.
    fn recolor_part(&mut self, part: &mut Part, recolor: &Recolor, mapping: &ColorMapping) {
        for setting in part.set.0.iter_mut().filter(|setting| setting.kind == Kind::Color) {
            setting.value = mapping.color(setting.value);
        }
        if let Asset::Effect(effect) = &mut part.file {
            *effect = Arc::new(self.recolor(effect, &[], recolor).effect);
            return;
        }
        let steps = &mut part.recolor;
        match steps.last_mut().filter(|_| recolor.palette == Recolor::default().palette) {
            Some(last) => {
                last.hue = (last.hue + recolor.hue) % 360.0;
                last.saturation = (last.saturation * recolor.saturation).min(10.0);
            }
            None => {
                // Each palette replaces the hues of those before it, so the earliest matters least.
                steps.drain(..(steps.len() + 1).saturating_sub(limits::RECOLORS));
                steps.push(recolor.clone());
            }
        }
        steps.retain(|step| !ColorMapping::new(step).changes_nothing());
    }

    /// The effect that a part plays, in the colours that the part asks for. Its paths start from this loader's folder.
    pub fn recolored_part(&mut self, part: &Part) -> Result<Arc<Effect>, motefx_effect::Error> {
        let effect = self.part(&part.file)?;
        Ok(part.recolor.iter().fold(effect, |effect, step| Arc::new(self.recolor(&effect, &[], step).effect)))
    }

    /// Gives each embedded part the colours that it asks for, from the innermost.
    pub(crate) fn settle_colors(&mut self, effect: &mut Effect) {
        effect.for_each_item_mut(|item| {
            let Item::Part(Part { file: Asset::Effect(inner), recolor, .. }) = item else { return };
            let inner = Arc::make_mut(inner);
            self.settle_colors(inner);
            for step in std::mem::take(recolor) {
                *inner = self.recolor(inner, &[], &step).effect;
            }
        });
    }
}
