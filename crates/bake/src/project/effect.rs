//! A task's work on one effect.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use motefx_assets::{Export, Loader, Packaging, ProjectFile, folder_of, read_file};
use motefx_effect::{Effect, Error, Problem};
use motefx_sim::Program;

use super::{Options, Task, packed_name};
use crate::output::Files;
use crate::saved::{check_jobs, draw_jobs, saved_jobs};
use crate::{BackdropLoader, SoundLoader};

/// The effect that each output belongs to. A command replaces its own output freely, so two must never share one.
#[derive(Default)]
pub(super) struct Claims(pub HashMap<String, String>);

impl Claims {
    /// Returns what the output is known by, on any system.
    pub fn take(&mut self, output: &Path, effect: &str) -> Result<String, String> {
        let mut plain = PathBuf::new();
        for step in output.components() {
            if step != Component::ParentDir || plain.file_name().is_none() || !plain.pop() {
                plain.push(step);
            }
        }
        let claim = plain.to_string_lossy().to_lowercase();
        match self.0.entry(claim.clone()).or_insert_with(|| effect.to_owned()) {
            owner if owner == effect => Ok(claim),
            owner => Err(format!("{} is written for {owner} too; rename one of the two", plain.display())),
        }
    }
}

#[derive(Default)]
pub(super) struct Outcome {
    pub claims: Vec<String>,
    pub was_refused: bool,
    pub inputs: Vec<PathBuf>,
    pub outputs: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// These two are written with the other effects', once all are known to be good.
    pub export: Option<Export>,
    pub baked: Option<Files>,
}

/// `goes_on` is asked as a bake is drawn. Without it, a bake is only checked.
pub(super) fn prepare(
    file: &ProjectFile,
    task: &Task,
    options: Options,
    loader: &mut Loader,
    outcome: &mut Outcome,
    mut claim: impl FnMut(&Path) -> Result<String, String>,
    goes_on: Option<&mut dyn FnMut() -> bool>,
) -> Result<(), Vec<String>> {
    let bytes = read_file(&file.path).map_err(|why| vec![why])?;
    let describe = |mut problems: Vec<Problem>| {
        Problem::locate(&mut problems, &bytes);
        problems.iter().map(Problem::to_string).collect::<Vec<_>>()
    };
    let fail = |error: Error| describe(error.problems);
    loader.set_folder(folder_of(&file.path));
    let opened = loader.open(&bytes, Some(&file.path)).map_err(fail)?;
    let effect = &opened.effect;
    let mut warnings = Error::check(opened.problems()).map_err(fail)?;
    match task {
        Task::Check => warnings.extend(check(loader, effect).map_err(fail)?),
        Task::Pack(folder) => {
            let out = std::path::absolute(folder.join(packed_name(&file.name))).map_err(|why| vec![why.to_string()])?;
            outcome.claims.push(claim(Path::new(&packed_name(&file.name))).map_err(|why| vec![why])?);
            let (export, more) = crate::export::prepare(loader, effect, &out, Packaging::Pack).map_err(fail)?;
            warnings.extend(more);
            (outcome.outputs, outcome.export) = (export.files(), Some(export));
        }
        Task::Bake(..) if effect.bakes.is_empty() => warnings.clear(),
        Task::Bake(device, queue) => {
            let said = |why: crate::Error| vec![why.to_string()];
            let (embedded, jobs) = saved_jobs(loader, effect, &file.path, options.force).map_err(said)?;
            for (_, to) in &jobs {
                outcome.claims.push(claim(&to.path).map_err(|why| vec![why])?);
            }
            let draw =
                |goes_on: &mut dyn FnMut() -> bool| draw_jobs(device, queue, &embedded, &jobs, &mut |_| goes_on());
            let drawn = check_jobs(&jobs).and_then(|()| goes_on.map(draw).transpose());
            outcome.was_refused = matches!(drawn, Err(crate::Error::ForeignFile(_)));
            if let Some((files, baked)) = drawn.map_err(said)? {
                (outcome.baked, outcome.outputs, outcome.warnings) = (Some(files), baked.files, baked.warnings);
            }
        }
    }
    outcome.warnings.extend(describe(warnings));
    outcome.inputs = [vec![file.path.clone()], loader.files(effect)].concat();
    outcome.inputs.extend(opened.variant.iter().flat_map(|variant| variant.base().files.clone()));
    Ok(())
}

/// The warnings that any command would give, and then one for each setting that does nothing.
fn check(loader: &mut Loader, effect: &Effect) -> Result<Vec<Problem>, Error> {
    let (embedded, mut problems) = loader.embed_lenient(effect);
    let program = Program::compile(&embedded).map_err(|mut error| {
        error.problems.append(&mut problems);
        error
    })?;
    let mut warnings = Error::check(problems)?;
    warnings.extend_from_slice(program.warnings());
    let is_new = |setting: &Problem| program.warnings().iter().all(|warning| warning.path != setting.path);
    warnings.extend(effect.unused_settings().into_iter().filter(is_new));
    warnings.extend(BackdropLoader::default().load(effect, loader.folder()).1);
    warnings.extend(SoundLoader::default().load(program.effect(), loader.folder()).1);
    Ok(warnings)
}
