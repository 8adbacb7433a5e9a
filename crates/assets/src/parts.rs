//! Embedding the effects that an effect uses as parts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::model::{Emitter, Item, Parameter, Part};
use motefx_effect::{Asset, Effect, Path as Place, Problem, Severity, limits};

use crate::paths::canonical;
use crate::sources::{Sources, shown};
use crate::{find_file, shared_material};

/// An effect whose parts are embedded, though its images and meshes are not. Every path starts from its own folder.
pub(crate) struct Inlined {
    pub effect: Effect,
    /// Each is an error. The part that it is about has been left empty.
    pub problems: Vec<Problem>,
    /// The file of each part and of its bases, whether or not it could be read.
    pub files: Vec<PathBuf>,
    /// The place of each part's `file`, and the chain of parts down to it. An outer part comes before those in it.
    pub chains: Vec<(Place, String)>,
}

impl Sources {
    /// Embeds the parts of `effect`, whose paths start from `folder`, and theirs.
    pub fn inline(&mut self, folder: &Path, effect: &Effect) -> Inlined {
        let inlined =
            Inlined { effect: Effect::default(), problems: Vec::new(), files: Vec::new(), chains: Vec::new() };
        let mut walk = Walk { parts: self, folder, inlined, chain: Vec::new(), size: Size::of(effect) };
        let mut effect = effect.clone();
        // What fails below the top is given up there, so this cannot fail.
        walk.effect(&mut effect, &Place::default(), 0).ok();
        Inlined { effect, ..walk.inlined }
    }
}

/// How much an effect holds, with the parts that have been embedded so far.
#[derive(Clone, Copy)]
struct Size([usize; 3]);

impl Size {
    const LIMITS: [(usize, &str); 3] =
        [(limits::EMITTERS, "emitters"), (limits::ITEMS, "emitters, groups and parts"), (limits::CUES, "cues")];

    fn of(effect: &Effect) -> Self {
        Self([effect.all_emitters().count(), effect.all_items().count(), effect.cues.len()])
    }

    fn add(&mut self, effect: &Effect) -> Result<(), String> {
        for ((count, more), (limit, what)) in self.0.iter_mut().zip(Self::of(effect).0).zip(Self::LIMITS) {
            *count += more;
            if *count > limit {
                return Err(format!("with those of its parts, the effect's {what} are over the limit of {limit}"));
            }
        }
        Ok(())
    }
}

struct Walk<'a> {
    parts: &'a mut Sources,
    folder: &'a Path,
    inlined: Inlined,
    /// The parts that are being embedded, from the outermost: each one's name and, if it has one, its file.
    chain: Vec<(String, Option<PathBuf>)>,
    size: Size,
}

impl Walk<'_> {
    fn describe(&self, cause: &str) -> String {
        let names: Vec<_> = self.chain.iter().map(|(name, _)| name.as_str()).collect();
        format!("{}: {cause}", names.join(" -> "))
    }

    /// Fails on a circle or past a limit, since then the whole of the outermost part has to be given up.
    fn effect(&mut self, effect: &mut Effect, place: &Place, depth: usize) -> Result<(), String> {
        let places: Vec<_> = effect.nodes().into_iter().map(|node| (node.place.within(place), node.depth)).collect();
        let (mut places, mut outcome, mut outer) = (places.into_iter(), Ok(()), Effect::default());
        outer.parameters.clone_from(&effect.parameters);
        effect.for_each_item_mut(|item| {
            let (Some((place, groups)), Ok(())) = (places.next(), &outcome) else { return };
            if !self.chain.is_empty() && item.as_emitter().is_none() && depth + groups >= limits::DEPTH {
                let cause = format!("groups and parts are nested deeper than the limit of {}", limits::DEPTH);
                outcome = Err(self.describe(&cause));
            } else if let Item::Part(part) = item {
                outcome = self.part(part, &outer, &place, depth + groups + 1);
            } else if let Item::Emitter(emitter) = item {
                self.shared_materials(emitter, &place, &mut outer.parameters);
            }
        });
        effect.parameters = outer.parameters;
        outcome
    }

    /// A material whose file fails is left as the emitter has it.
    fn shared_materials(&mut self, emitter: &mut Emitter, place: &Place, parameters: &mut Vec<Parameter>) {
        let places: Vec<_> = emitter.materials().map(|(own, _)| own.within(place).key("file")).collect();
        for (material, place) in emitter.materials_mut().zip(places).filter(|(own, _)| own.file != Asset::None) {
            let file = std::mem::take(&mut material.file);
            self.enter(&file);
            let taken = self
                .parts
                .part(self.folder, &file, &mut self.inlined.files)
                .and_then(|found| shared_material::take(material, &found, parameters));
            if let Err(cause) = taken {
                self.inlined.problems.push(Problem::error(&place, self.describe(&cause)));
            }
            self.chain.pop();
        }
    }

    /// Adds a file to the chain, and returns whether it was there already.
    fn enter(&mut self, asset: &Asset) -> bool {
        let file = if let Asset::File(path) = asset { Some(canonical(&find_file(self.folder, path))) } else { None };
        let is_circle = file.is_some() && self.chain.iter().any(|(_, other)| *other == file);
        self.chain.push((shown(asset), file));
        is_circle
    }

    fn part(&mut self, part: &mut Part, outer: &Effect, place: &Place, depth: usize) -> Result<(), String> {
        if part.file == Asset::None {
            return Ok(());
        }
        let is_circle = self.enter(&part.file);
        let (here, size, problems) = (place.key("file"), self.size, self.inlined.problems.len());
        self.inlined.chains.push((here.clone(), self.describe("")));
        let outcome = match self.parts.part(self.folder, &part.file, &mut self.inlined.files) {
            _ if is_circle => Err(self.describe("these parts use each other in a circle")),
            Err(cause) => Ok(Err(self.describe(&cause))),
            Ok(mut effect) => (self.size.add(&effect).map_err(|cause| self.describe(&cause)))
                .and_then(|()| self.effect(&mut effect, &here, depth))
                .map(|()| Ok(effect)),
        };
        self.chain.pop();
        let found = match outcome {
            Err(message) if !self.chain.is_empty() => return Err(message),
            Err(message) => {
                self.size = size;
                self.inlined.problems.truncate(problems);
                Err(message)
            }
            Ok(found) => found,
        };
        part.file = Asset::Effect(Arc::new(found.unwrap_or_else(|message| {
            self.inlined.problems.push(Problem::error(&here, message));
            part.set.0.clear();
            Effect::default()
        })));
        // A setting that no longer fits its part is left out, so that the rest can play.
        let wrong = part.check_settings(outer, place).into_iter().filter(|problem| problem.severity == Severity::Error);
        for problem in wrong {
            part.set.0.retain(|setting| !problem.path.starts_with(&place.key("set").key(setting.name.clone())));
            self.inlined.problems.push(problem);
        }
        Ok(())
    }
}
