//! Compiles a document as it is edited, on the preview's thread.

use std::sync::Arc;

use motefx_assets::Loader;
use motefx_effect::Asset;
use motefx_sim::Program;

use super::detail::uses_distance;
use super::messages::{Compiled, Source};
use super::staged::Stager;

#[derive(Clone)]
pub struct Compiler {
    pub loader: Loader,
    /// What was last compiled, whether or not that worked.
    pub source: Option<Source>,
    stager: Stager,
    pub compiled: Compiled,
    retired: Retired,
}

/// Earlier programs that the window may still hold. Freeing a large one takes long, so this thread lets go last.
#[derive(Default)]
struct Retired(Vec<Arc<Program>>);

impl Clone for Retired {
    /// Two lists would each wait for the other to let go.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Compiler {
    pub fn new(loader: Loader) -> Self {
        Self {
            loader,
            source: None,
            stager: Stager::default(),
            compiled: Compiled::default(),
            retired: Retired::default(),
        }
    }

    /// Compiles `source`, and returns true, unless that is what it last did.
    pub fn follow(&mut self, source: &Source) -> bool {
        self.retired.0.retain(|program| Arc::strong_count(program) > 1);
        if self.source.as_ref() == Some(source) {
            return false;
        }
        log::debug!("compiling the effect");
        let last = self.source.replace(source.clone());
        if last.as_ref().is_some_and(|last| last.reloads != source.reloads) {
            self.loader.refresh();
            self.stager.backdrops.refresh();
        }
        source.parts.replace_in(&mut self.loader, &last.map(|last| last.parts).unwrap_or_default());
        self.loader.set_folder(&source.folder);
        let (mut embedded, mut warnings) = self.loader.embed_lenient(&source.effect);

        // How it is presented changes no particle, so a heavy effect need not be played again for that.
        (embedded.name, embedded.description, embedded.camera, embedded.display) = Default::default();
        embedded.bakes.clear();
        embedded.backdrop = Default::default();
        let parts = embedded.all_items().filter_map(|item| match &item.as_part()?.file {
            Asset::Effect(effect) => Some((item.id(), effect.clone())),
            _ => None,
        });
        let (parts, uses_distance) = (parts.collect(), uses_distance(&embedded));
        let last = self.compiled.program.take();
        for program in last.iter().chain(self.compiled.staged.as_ref().map(|staged| &staged.program)) {
            if !self.retired.0.iter().any(|known| Arc::ptr_eq(known, program)) {
                self.retired.0.push(program.clone());
            }
        }
        let unchanged = last.clone().filter(|program| *program.effect() == embedded);
        let (program, error) = match unchanged.map_or_else(|| Program::compile(&embedded), Ok) {
            Ok(program) => {
                warnings.extend_from_slice(program.warnings());
                (Some(program), None)
            }
            Err(error) => (last, Some(error.to_string())),
        };
        let staged = program.as_ref().map(|program| self.stager.stage(program, source, &mut warnings));
        self.compiled = Compiled { program, staged, error, warnings, parts, uses_distance };
        true
    }
}
