//! Checking, packing or baking all that has changed in a project, for the command line and the editor alike.

mod record;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use motefx_assets::{
    Export, FileKind, Loader, Packaging, Project, ProjectFile, Replace, WriteError, folder_of, read_file, write_exports,
};
use motefx_effect::{Effect, Error, Problem};
use motefx_sim::Program;

use crate::{BackdropLoader, Settings, SoundLoader};

use self::record::{Digests, Done, Record};

/// What to do with each effect.
#[derive(Clone, Debug)]
pub enum Task {
    /// Validate it, with its images and meshes.
    Check,
    /// Export it to the pack in this folder. Shared materials are left out.
    Pack(PathBuf),
    /// Write the bakes that are saved in it.
    Bake(wgpu::Device, wgpu::Queue),
}

impl Task {
    fn name(&self) -> &'static str {
        match self {
            Self::Check => "check",
            Self::Pack(_) => "pack",
            Self::Bake(..) => "bake",
        }
    }
}

/// Which effects a task takes, and what it may replace.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Take those that have not changed too.
    pub all: bool,
    /// Replace files that an earlier run did not write, or that have changed since.
    pub force: bool,
}

/// What is wrong with one effect, or with the run as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The effect's name in the project, or nothing.
    pub file: String,
    /// The place and the cause.
    pub message: String,
    /// Whether the task failed for it.
    pub is_error: bool,
}

/// What a task did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The names of the effects that were checked, packed or baked.
    pub done: Vec<String>,
    /// How many were left alone, because nothing that they are made from had changed.
    pub unchanged: usize,
    /// How many failed. A pack then writes nothing.
    pub failed: usize,
    /// The errors and the warnings, with the warnings of those that were left alone.
    pub findings: Vec<Finding>,
    /// Whether it was stopped part of the way.
    pub cancelled: bool,
    /// Whether a file was in the way that [`Options::force`] would replace.
    pub was_refused: bool,
}

impl Report {
    fn note(&mut self, file: &str, messages: impl IntoIterator<Item = String>, is_error: bool) {
        self.findings.extend(messages.into_iter().map(|message| Finding { file: file.to_owned(), message, is_error }));
    }

    /// Whether nothing failed and nothing was left undone.
    pub fn succeeded(&self) -> bool {
        !self.cancelled && self.findings.iter().all(|finding| !finding.is_error)
    }
}

/// The folder that the project was last packed to.
pub fn last_pack(project: &Project) -> Option<PathBuf> {
    Record::read(project.root(), "pack").folder.map(|folder| project.root().join(folder))
}

/// An effect's file in a pack, which has no subfolders: `fire/hit.json` is `fire-hit.json`.
pub fn packed_name(name: &str) -> String {
    name.replace('/', "-")
}

/// Does `task` with each effect that has changed since it last did, or whose output has.
///
/// `progress` is given how many effects are done, how many there are to do, and the name of the next. It returns false
/// to stop. `loader` gives the built-in assets, and its folder does not matter.
pub fn run(
    project: &Project,
    task: &Task,
    options: Options,
    mut loader: Loader,
    progress: &mut dyn FnMut(usize, usize, &str) -> bool,
) -> Report {
    let (root, mut digests, mut report) = (project.root(), Digests::default(), Report::default());
    let inside = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let earlier = Record::read(root, task.name());
    let folder = if let Task::Pack(folder) = task {
        Some(inside(&std::path::absolute(folder).unwrap_or_default()))
    } else {
        None
    };
    let mut record = Record { folder, ..Record::default() };
    let is_meant = |file: &&ProjectFile| {
        file.kind.is_effect() && (file.kind != FileKind::Material || !matches!(task, Task::Pack(_)))
    };
    let (mut changed, mut claims) = (Vec::new(), Claims::default());
    for file in project.files().iter().filter(is_meant) {
        let done = earlier.effects.get(&file.name).filter(|_| !options.all && earlier.folder == record.folder);
        match done.filter(|done| digests.of(root, &done.files) == done.digest) {
            Some(done) => {
                report.unchanged += 1;
                claims.0.extend(done.claims.iter().map(|claim| (claim.clone(), file.name.clone())));
                report.note(&file.name, done.warnings.clone(), false);
                record.effects.insert(file.name.clone(), done.clone());
            }
            None => changed.push(file),
        }
    }
    let mut finished = Vec::new();
    for (index, file) in changed.iter().enumerate() {
        report.cancelled |= !progress(index, changed.len(), &file.name);
        if report.cancelled {
            break;
        }
        // Read first, so that an edit during the run counts as a change in the next.
        digests.of(root, &Vec::from_iter(project.sources(file).into_iter().map(inside)));
        let mut goes_on = || {
            report.cancelled |= !progress(index, changed.len(), &file.name);
            !report.cancelled
        };
        let mut outcome = Outcome::default();
        let claim = |path: &Path| claims.take(&inside(path), &file.name);
        match one(file, task, options, &mut loader, &mut outcome, claim, &mut goes_on) {
            Ok(()) => finished.push((*file, outcome)),
            Err(_) if report.cancelled => {}
            Err(messages) => {
                report.failed += 1;
                report.was_refused |= outcome.was_refused;
                report.note(&file.name, messages, true);
            }
        }
    }
    if let Task::Pack(folder) = task {
        let exports: Vec<_> = finished.iter_mut().filter_map(|(_, outcome)| outcome.export.take()).collect();
        let inputs = project.files().iter().map(|file| &file.path).chain(finished.iter().flat_map(|it| &it.1.inputs));
        let inputs: Vec<_> = inputs.cloned().collect();
        if let Some(Err(why)) =
            report.succeeded().then(|| write_exports(&exports, &inputs, Replace::forced(options.force)))
        {
            report.was_refused = matches!(why, WriteError::Refused(_));
            report.note("", [why.to_string()], true);
        }
        if !report.succeeded() {
            return report;
        }
        let gone = earlier.effects.keys().filter(|name| project.file(&root.join(name)).is_none());
        for left in gone.map(|name| folder.join(packed_name(name))).filter(|left| left.is_file()) {
            let message = format!(
                "{} is still in the pack, though its effect has gone; delete it if no game needs it",
                left.display()
            );
            report.note("", [message], false);
        }
    }
    finished.iter().for_each(|(_, outcome)| digests.forget(&outcome.outputs));
    for (file, Outcome { inputs, outputs, claims, warnings, .. }) in finished {
        report.note(&file.name, warnings.clone(), false);
        let has_work = !matches!(task, Task::Bake(..)) || !outputs.is_empty();
        report.done.extend(has_work.then(|| file.name.clone()));
        let files: Vec<_> = inputs.iter().chain(&outputs).map(|path| inside(path)).collect();
        record.effects.insert(file.name.clone(), Done { digest: digests.of(root, &files), files, claims, warnings });
    }
    if let Some(Err(why)) = (record != earlier).then(|| record.write(root, task.name())) {
        report.note("", [format!("the next run will do it all again: {why}")], false);
    }
    report
}

/// The effect that each output belongs to. A command replaces its own output freely, so two must never share one.
#[derive(Default)]
struct Claims(HashMap<String, String>);

impl Claims {
    /// Returns what the output is known by, on any system.
    fn take(&mut self, output: &Path, effect: &str) -> Result<String, String> {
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
struct Outcome {
    claims: Vec<String>,
    was_refused: bool,
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    warnings: Vec<String>,
    /// It is written with the others, once all are known to be good.
    export: Option<Export>,
}

fn one(
    file: &ProjectFile,
    task: &Task,
    options: Options,
    loader: &mut Loader,
    outcome: &mut Outcome,
    mut claim: impl FnMut(&Path) -> Result<String, String>,
    goes_on: &mut dyn FnMut() -> bool,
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
            for bake in &effect.bakes {
                let path = crate::saved::saved_path(bake, &Settings::of(bake, effect), &file.path);
                outcome
                    .claims
                    .push(path.map_err(|why| why.to_string()).and_then(|it| claim(&it)).map_err(|why| vec![why])?);
            }
            let baked = crate::bake_saved(device, queue, loader, effect, &file.path, options.force, &mut |_| goes_on());
            outcome.was_refused = matches!(baked, Err(crate::Error::ForeignFile(_)));
            let baked = baked.map_err(|why| vec![why.to_string()])?;
            (outcome.outputs, outcome.warnings) = (baked.files, baked.warnings);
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
