//! The effect that a command is given.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_assets::{Loader, Signature, read_file};
use motefx_bake::{Backdrop, BackdropLoader, SoundLoader, Sounds};
use motefx_effect::{Asset, Effect, Error, Problem, suggest};
use motefx_sim::Program;

use super::{Failure, describe, warn};

/// An effect file or a preset that has been parsed.
pub struct Source {
    pub effect: Effect,
    pub loader: Loader,
    name: PathBuf,
    bytes: Cow<'static, [u8]>,
    /// The files of its bases, if it is a variant.
    bases: Vec<PathBuf>,
}

impl Source {
    /// Reads and parses it, and prints any warnings.
    pub fn open(name: &Path) -> Result<Self, Failure> {
        let bytes = match motefx_presets::preset_in(name) {
            Some(preset) => motefx_presets::preset(preset).map(Cow::Borrowed).ok_or_else(|| {
                format!(
                    "there is no such preset; {}",
                    suggest(preset, motefx_presets::PRESETS.iter().map(|(name, _)| *name))
                )
            }),
            None => read_file(name).map(Cow::Owned),
        };
        let bytes = bytes.map_err(|cause| Failure::in_file(name, &cause.into()))?;
        let mut loader = motefx_presets::loader(Some(name));
        let opened = loader.open(&bytes, Some(name)).map_err(|error| Failure::in_file(name, &error))?;
        let (problems, bases) = (opened.problems(), opened.variant.map(|variant| variant.base().files.clone()));
        let source =
            Self { effect: opened.effect, loader, name: name.to_owned(), bytes, bases: bases.unwrap_or_default() };
        source.warn(Error::check(problems).map_err(|error| source.failure(error))?);
        Ok(source)
    }

    /// Whether a game plays it as it is: an export wrote it, or like those of version 0.1 it names no other file.
    pub fn is_export(&self) -> bool {
        let mut is_whole = self.bases.is_empty();
        self.effect
            .clone()
            .each_asset(&mut |_, _, asset| is_whole &= !matches!(asset, Asset::File(_) | Asset::Builtin(_)));
        is_whole || ["export", "pack"].iter().any(|command| Signature::read(&self.bytes, command).is_some())
    }

    /// Embeds its assets and compiles it, and prints any warnings.
    pub fn compile(&mut self) -> Result<Arc<Program>, Failure> {
        // Stand-ins let one run report a missing texture together with whatever else is wrong.
        let (embedded, mut problems) = self.loader.embed_lenient(&self.effect);
        let program = Program::compile(&embedded).map_err(|mut error| {
            error.problems.append(&mut problems);
            self.failure(error)
        })?;
        let mut warnings = Error::check(problems).map_err(|error| self.failure(error))?;
        warnings.extend_from_slice(program.warnings());
        self.warn(warnings);
        Ok(program)
    }

    /// Reads its backdrop, and prints a warning for what is wrong with that.
    pub fn backdrop(&self) -> Arc<Backdrop> {
        let (backdrop, warnings) = BackdropLoader::default().load(&self.effect, self.loader.folder());
        self.warn(warnings);
        backdrop
    }

    /// Reads the sounds of its program, and prints a warning for each that fails.
    pub fn sounds(&self, program: &Program) -> Sounds {
        let (sounds, warnings) = SoundLoader::default().load(program.effect(), self.loader.folder());
        self.warn(warnings);
        sounds
    }

    /// The files that it is made from, which no command may overwrite.
    pub fn files(&self) -> Vec<PathBuf> {
        std::iter::once(self.name.clone()).chain(self.bases.clone()).chain(self.loader.files(&self.effect)).collect()
    }

    /// Reports problems with their lines in the file.
    pub fn failure(&self, error: Error) -> Failure {
        Failure::in_file(&self.name, &error.located_in(&self.bytes))
    }

    /// Prints warnings with their lines in the file.
    pub fn warn(&self, mut warnings: Vec<Problem>) {
        Problem::locate(&mut warnings, &self.bytes);
        warnings.iter().for_each(|warning| warn(describe(&self.name, warning)));
    }
}
