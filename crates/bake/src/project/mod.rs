//! Checking, packing or baking all that has changed in a project, for the command line and the editor alike.

mod effect;
mod record;

use std::path::{Path, PathBuf};

use motefx_assets::{Change, FileKind, Loader, Project, ProjectFile, Replace, WriteError, stage_exports};

use self::effect::{Claims, Outcome};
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
    /// How many failed. Nothing is then written.
    pub failed: usize,
    /// The errors and the warnings, with the warnings of those that were left alone.
    pub findings: Vec<Finding>,
    /// Whether it was stopped part of the way.
    pub cancelled: bool,
    /// Whether a file was in the way that [`Options::force`] would replace.
    pub was_refused: bool,
    /// Whether it changed any file, and so is what [`Change::undo`] would take back.
    pub wrote: bool,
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

/// Does `task` with each effect that has changed since it last did, or whose output has. A pack or a bake is one
/// [`Change`], so it writes all of its files or none, and can be undone.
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
    let mut change = match (!matches!(task, Task::Check)).then(|| Change::begin(root, task.name())).transpose() {
        Ok(change) => change,
        Err(why) => {
            report.note("", [why], true);
            return report;
        }
    };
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
        // After a failure nothing will be written, so the rest are only looked over for more.
        let draws = report.failed == 0;
        let mut goes_on = || {
            report.cancelled |= !progress(index, changed.len(), &file.name);
            !report.cancelled
        };
        let mut outcome = Outcome::default();
        let claim = |path: &Path| claims.take(&inside(path), &file.name);
        let goes_on = draws.then_some(&mut goes_on as &mut dyn FnMut() -> bool);
        let prepared = effect::prepare(file, task, options, &mut loader, &mut outcome, claim, goes_on);
        // The frames go to the journal at once, since those of a whole project may not fit in memory.
        let staged = outcome.baked.take().zip(change.as_mut()).map_or(Ok(()), |(files, change)| files.stage(change));
        match prepared.and(staged.map_err(|why| vec![why.to_string()])) {
            Ok(()) => finished.push((*file, outcome)),
            Err(_) if report.cancelled => {}
            Err(messages) => {
                report.failed += 1;
                report.was_refused |= outcome.was_refused;
                report.note(&file.name, messages, true);
            }
        }
    }
    if let Some(mut change) = change {
        let exports: Vec<_> = finished.iter_mut().filter_map(|(_, outcome)| outcome.export.take()).collect();
        let inputs = project.files().iter().map(|file| &file.path).chain(finished.iter().flat_map(|it| &it.1.inputs));
        let write = || {
            stage_exports(&exports, &Vec::from_iter(inputs.cloned()), Replace::forced(options.force), &mut change)?;
            change.commit().map_err(WriteError::from)
        };
        match report.succeeded().then(write) {
            Some(Err(why)) => {
                report.was_refused = matches!(why, WriteError::Refused(_));
                report.note("", [why.to_string()], true);
            }
            wrote => report.wrote = matches!(wrote, Some(Ok(true))),
        }
        if !report.succeeded() {
            return report;
        }
    }
    if let Task::Pack(folder) = task {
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
