//! Reading the effects that an effect uses as parts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::model::{Emitter, Item, Parameter, Part};
use motefx_effect::{Asset, Effect, Error, Path as Place, Problem, Severity, limits, suggest};

use crate::paths::{canonical, relative_path};
use crate::watched::Watched;
use crate::{find_file, folder_of, read_file, shared_material};

/// Where parts come from, and those that have been read.
#[derive(Clone, Default)]
pub(crate) struct Parts {
    pub builtin: &'static [(&'static str, &'static [u8])],
    /// Effects that take the place of their files.
    pub open: HashMap<PathBuf, Arc<Effect>>,
    read: HashMap<PathBuf, (Watched, Result<Arc<Effect>, String>)>,
}

/// An effect whose parts are embedded, though its images and meshes are not. Every path starts from its own folder.
pub(crate) struct Inlined {
    pub effect: Effect,
    /// Each is an error. The part that it is about has been left empty.
    pub problems: Vec<Problem>,
    /// The file of each part, whether or not it could be read.
    pub files: Vec<PathBuf>,
    /// The place of each part's `file`, and the chain of parts down to it. An outer part comes before those in it.
    pub chains: Vec<(Place, String)>,
}

impl Parts {
    /// Forgets the files that have changed, appeared or gone. Returns whether there were any.
    pub fn refresh(&mut self) -> bool {
        let before = self.read.len();
        self.read.retain(|_, (file, _)| file.is_unchanged());
        self.read.len() < before
    }

    /// The valid effect that `asset` names from `folder`, with its own paths made to start there too.
    pub fn get(&mut self, folder: &Path, asset: &Asset) -> Result<Effect, String> {
        let file = match asset {
            Asset::File(written) => find_file(folder, written),
            Asset::Builtin(name) => {
                let advice = || suggest(name, self.builtin.iter().map(|(known, _)| *known));
                let found = self.builtin.iter().find(|(known, _)| known == name);
                return parse(found.ok_or_else(|| format!("there is no such built-in part; {}", advice()))?.1);
            }
            Asset::Effect(effect) => return Ok(Effect::clone(effect)),
            Asset::None => return Ok(Effect::default()),
            _ => return Err("it is not an effect".into()),
        };
        let key = canonical(&file);
        let mut effect = Effect::clone(&*match self.open.get(&key) {
            Some(open) => Error::check(open.validate()).map(|_| open.clone()).map_err(first_problem)?,
            None => {
                let read = || (Watched::now(&file), read_file(&file).and_then(|bytes| parse(&bytes)).map(Arc::new));
                self.read.entry(key).or_insert_with(read).1.clone()?
            }
        });
        let beside = folder_of(&file);
        effect.assign_ids();
        effect.each_asset(&mut |_, _, asset| {
            if let Asset::File(written) = asset {
                let found = find_file(&beside, written);
                *written = relative_path(folder, &found).unwrap_or_else(|| found.to_string_lossy().into_owned());
            }
        });
        Ok(effect)
    }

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

fn parse(file: &[u8]) -> Result<Effect, String> {
    let effect = Effect::parse(file).map_err(first_problem)?.effect;
    Error::check(effect.validate()).map_err(|error| first_problem(error.located_in(file)))?;
    Ok(effect)
}

fn first_problem(error: Error) -> String {
    error.problems.first().map(Problem::to_string).unwrap_or_default()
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
    parts: &'a mut Parts,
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
                .get(self.folder, &file)
                .and_then(|found| shared_material::take(material, &found, parameters));
            if let Err(cause) = taken {
                self.inlined.problems.push(Problem::error(&place, self.describe(&cause)));
            }
            self.chain.pop();
        }
    }

    /// Adds a file to the chain, and returns whether it was there already.
    fn enter(&mut self, asset: &Asset) -> bool {
        let name = asset.to_string().chars().filter(|letter| !letter.is_control()).take(200).collect();
        let file = if let Asset::File(path) = asset { Some(canonical(&find_file(self.folder, path))) } else { None };
        let is_circle = file.is_some() && self.chain.iter().any(|(_, other)| *other == file);
        self.inlined.files.extend(file.clone());
        self.chain.push((name, file));
        is_circle
    }

    fn part(&mut self, part: &mut Part, outer: &Effect, place: &Place, depth: usize) -> Result<(), String> {
        if part.file == Asset::None {
            return Ok(());
        }
        let is_circle = self.enter(&part.file);
        let (here, size, problems) = (place.key("file"), self.size, self.inlined.problems.len());
        self.inlined.chains.push((here.clone(), self.describe("")));
        let outcome = match self.parts.get(self.folder, &part.file) {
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
