//! Reading the effects that others name: as parts, as shared materials and as the bases of variants.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_effect::{Asset, Effect, Error, Problem, limits, suggest};

use crate::paths::{canonical, way_to};
use crate::rebase::rebase_bakes;
use crate::variant::{Base, Contents, resolve};
use crate::watched::Watched;
use crate::{find_file, folder_of, read_file};

/// Names and effect files.
pub(crate) type Table = &'static [(&'static str, &'static [u8])];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Builtin(String),
    File(PathBuf),
}

/// Where effects come from, and those that have been read.
#[derive(Clone, Default)]
pub(crate) struct Sources {
    pub parts: Table,
    pub presets: Table,
    /// Effects that take the place of their files.
    pub open: HashMap<PathBuf, Arc<Effect>>,
    read: HashMap<Source, Entry>,
}

#[derive(Clone)]
struct Entry {
    watched: Option<Watched>,
    contents: Result<Arc<Contents>, String>,
    /// What breaks the rules that span several fields, with its line. A base may, while it is being edited.
    fault: Option<String>,
    /// For a variant, the base that it was last applied to, and the result.
    resolved: Option<Arc<(Effect, Result<Effect, String>)>>,
}

/// The variants that are waiting for their bases, and every file that has been looked for.
#[derive(Default)]
struct Chain {
    waiting: Vec<Source>,
    files: Vec<PathBuf>,
}

/// An asset's name, safe and short enough for a message.
pub(crate) fn shown(asset: &Asset) -> String {
    asset.to_string().chars().filter(|letter| !letter.is_control()).take(200).collect()
}

fn first_problem(error: Error) -> String {
    error.problems.first().map(Problem::to_string).unwrap_or_default()
}

impl Entry {
    fn new(watched: Option<Watched>, file: Result<Vec<u8>, String>) -> Self {
        let mut fault = None;
        let contents = file.and_then(|file| {
            let contents = Contents::parse(&file).map_err(first_problem)?;
            if let Contents::Effect(effect) = &contents {
                fault = Error::check(effect.validate()).err().map(|error| first_problem(error.located_in(&file)));
            }
            Ok(Arc::new(contents))
        });
        Self { watched, contents, fault, resolved: None }
    }
}

impl Sources {
    /// Forgets the files that have changed, appeared or gone. Returns whether there were any.
    pub fn refresh(&mut self) -> bool {
        let before = self.read.len();
        self.read.retain(|_, entry| entry.watched.iter().all(Watched::is_unchanged));
        self.read.len() < before
    }

    /// The valid effect that `asset` names from `folder`, with its own paths made to start there too. The files of its
    /// bases, if it is a variant, are added to `files`.
    pub fn part(&mut self, folder: &Path, asset: &Asset, files: &mut Vec<PathBuf>) -> Result<Effect, String> {
        let mut chain = Chain::default();
        let found = self.get(folder, asset, &mut chain, true);
        files.append(&mut chain.files);
        found
    }

    /// The base that a variant in `folder` names. `own` is the variant's file.
    pub fn base(&mut self, folder: &Path, file: &Asset, own: Option<&Path>) -> Base {
        let waiting = Vec::from_iter(own.map(|own| Source::File(canonical(own))));
        let mut chain = Chain { waiting, files: Vec::new() };
        let (effect, fault) = match self.get(folder, file, &mut chain, false) {
            Ok(effect) => (effect, None),
            Err(cause) => (Effect::default(), Some(format!("{}: {cause}", shown(file)))),
        };
        Base { file: file.clone(), effect, fault, files: chain.files }
    }

    fn get(&mut self, folder: &Path, asset: &Asset, chain: &mut Chain, is_part: bool) -> Result<Effect, String> {
        let (source, file) = match asset {
            Asset::File(written) => {
                let file = find_file(folder, written);
                (Source::File(chain.files.push_mut(canonical(&file)).clone()), Some(file))
            }
            Asset::Builtin(name) => (Source::Builtin(name.clone()), None),
            Asset::Effect(effect) => return Ok(Effect::clone(effect)),
            Asset::None => return Ok(Effect::default()),
            _ => return Err("it is not an effect".into()),
        };
        if chain.waiting.contains(&source) {
            return Err("these variants are each other's bases, in a circle".into());
        } else if chain.waiting.len() > limits::BASES {
            return Err(format!("the variants are nested deeper than the limit of {}", limits::BASES));
        }
        let beside = file.as_deref().map_or(folder.to_owned(), folder_of);
        let open = if let Source::File(file) = &source { self.open.get(file) } else { None };
        let checked = |effect: Effect| match is_part {
            true => Error::check(effect.validate()).map(|_| effect).map_err(first_problem),
            false => Ok(effect),
        };
        let mut effect = match open {
            Some(open) => checked(Effect::clone(open))?,
            None => {
                let entry = self.entry(&source, file.as_deref(), is_part)?;
                match (&*entry.contents.clone()?, entry.fault.clone().filter(|_| is_part)) {
                    (_, Some(fault)) => return Err(fault),
                    (Contents::Effect(effect), None) => Effect::clone(effect),
                    (Contents::Variant(variant), None) => {
                        let last = entry.resolved.clone();
                        chain.waiting.push(source.clone());
                        let base = self.get(&beside, &variant.base, chain, false);
                        let base = base.map_err(|cause| format!("its base {}: {cause}", shown(&variant.base)))?;
                        let resolved = last.filter(|last| last.0 == base).unwrap_or_else(|| {
                            let effect = resolve(&base, variant);
                            Arc::new((base, effect))
                        });
                        self.read.entry(source).and_modify(|entry| entry.resolved = Some(resolved.clone()));
                        checked(resolved.1.clone()?)?
                    }
                }
            }
        };
        effect.assign_ids();
        effect.each_asset(&mut |_, _, asset| {
            if let Asset::File(written) = asset {
                *written = way_to(folder, &find_file(&beside, written));
            }
        });
        rebase_bakes(&mut effect, &beside, folder);
        Ok(effect)
    }

    fn entry(&mut self, source: &Source, file: Option<&Path>, is_part: bool) -> Result<&Entry, String> {
        let builtin = match source {
            Source::Builtin(name) => {
                let found = self.parts.iter().chain(self.presets).find(|(known, _)| known == name);
                let (what, others) = if is_part { ("part", &[][..]) } else { ("preset or part", self.presets) };
                let advice = || suggest(name, self.parts.iter().chain(others).map(|(known, _)| *known));
                found.ok_or_else(|| format!("there is no such built-in {what}; {}", advice()))?.1
            }
            Source::File(_) => &[],
        };
        Ok(self.read.entry(source.clone()).or_insert_with(|| match file {
            Some(file) => Entry::new(Some(Watched::now(file)), read_file(file)),
            None => Entry::new(None, Ok(builtin.to_vec())),
        }))
    }
}
