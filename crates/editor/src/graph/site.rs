//! Which material the panel is for.

use motefx_effect::Effect;
use motefx_effect::graph::Graph;
use motefx_effect::model::{Material, ModuleKind, Renderer};

use crate::document::Document;
use crate::language::tr;

/// The material of an emitter's particles, or of its trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub emitter: u32,
    /// The trail's place among the modules.
    pub trail: Option<usize>,
}

impl Site {
    /// That of the selected trail, or else of the selected emitter, or else of its trail. Points and lines have none.
    pub fn of(document: &Document) -> Option<Self> {
        let emitter = document.effect.emitter(document.selection.primary()?)?;
        let trails =
            || (0..emitter.modules.len()).filter(|&at| matches!(emitter.modules[at].kind, ModuleKind::Trail(_)));
        let chosen = trails().find(|&at| Some(emitter.modules[at].id) == document.selection.module());
        let has_area = !matches!(emitter.renderer, Renderer::None(_) | Renderer::Point(_) | Renderer::Line(_));
        let trail = if has_area { chosen } else { Some(chosen.or(trails().next())?) };
        Some(Self { emitter: emitter.id, trail })
    }

    pub fn title(self, effect: &Effect) -> String {
        let name = effect.emitter(self.emitter).map_or("", |emitter| &emitter.name);
        if self.trail.is_some() { tr!("{name} trail", name) } else { name.to_owned() }
    }

    pub fn material(self, effect: &Effect) -> Option<&Material> {
        let emitter = effect.emitter(self.emitter)?;
        let Some(at) = self.trail else { return emitter.renderer.material() };
        if let ModuleKind::Trail(trail) = &emitter.modules.get(at)?.kind { Some(&trail.material) } else { None }
    }

    pub fn material_mut(self, effect: &mut Effect) -> Option<&mut Material> {
        let emitter = effect.emitter_mut(self.emitter)?;
        let Some(at) = self.trail else { return emitter.renderer.material_mut() };
        if let ModuleKind::Trail(trail) = &mut emitter.modules.get_mut(at)?.kind {
            Some(&mut trail.material)
        } else {
            None
        }
    }

    pub fn graph(self, effect: &Effect) -> Option<&Graph> {
        self.material(effect)?.graph.as_ref()
    }

    pub fn graph_mut(self, effect: &mut Effect) -> Option<&mut Graph> {
        self.material_mut(effect)?.graph.as_mut()
    }

    /// Whether its geometry's coordinates can go past 1, along U and V.
    pub fn wraps(self, effect: &Effect) -> [bool; 2] {
        let Some(emitter) = effect.emitter(self.emitter) else { return [false; 2] };
        let strip =
            match (self.trail.and_then(|at| emitter.modules.get(at)).map(|module| &module.kind), &emitter.renderer) {
                (Some(ModuleKind::Trail(trail)), _) => &trail.strip,
                (_, Renderer::Ribbon(ribbon)) => &ribbon.strip,
                (_, Renderer::Beam(beam)) => &beam.strip,
                (_, renderer) => return [matches!(renderer, Renderer::Mesh(_)); 2],
            };
        [strip.tile_length > 0.0, false]
    }
}
