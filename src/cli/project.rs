//! `motefx project`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use motefx_assets::{Change, Project, Role};
use motefx_bake::project::{self, Options, Task};

use super::{Failure, print, warn};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Validate each effect that has changed
    Check(Which),
    /// Export each effect that has changed to a pack
    Pack {
        #[command(flatten)]
        which: Which,
        /// The pack's folder. The default is the one that was last used
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Replace files that an earlier pack did not write, or that have changed since
        #[arg(long)]
        force: bool,
    },
    /// Write the saved bakes of each effect that has changed
    Bake {
        #[command(flatten)]
        which: Which,
        /// Replace files that an earlier bake did not write
        #[arg(long)]
        force: bool,
    },
    /// List the effects that use a file
    Uses {
        /// The project's folder
        folder: PathBuf,
        /// A file in it
        file: PathBuf,
    },
    /// Move or rename a file or a folder, and mend every effect that uses it
    Move {
        /// The project's folder
        folder: PathBuf,
        /// A file or a folder in it
        from: PathBuf,
        /// Its new path, or a folder to put it in
        to: PathBuf,
    },
    /// Take back the last move, pack or bake
    Undo {
        /// The project's folder
        folder: PathBuf,
    },
}

#[derive(clap::Args)]
struct Which {
    /// The project's folder
    folder: PathBuf,
    /// Take every effect, whether or not it has changed
    #[arg(long)]
    all: bool,
}

pub fn run(Arguments { action }: Arguments) -> Result<(), Failure> {
    match action {
        Action::Check(Which { folder, all }) => {
            build(&open(&folder)?, &folder, &Task::Check, Options { all, force: false })
        }
        Action::Pack { which: Which { folder, all }, output, force } => {
            let project = open(&folder)?;
            let output = output.or_else(|| project::last_pack(&project));
            let output = output.ok_or_else(|| Failure::usage("name the pack's folder with -o the first time"))?;
            build(&project, &folder, &Task::Pack(output), Options { all, force })
        }
        Action::Bake { which: Which { folder, all }, force } => {
            let (project, gpu) = (open(&folder)?, motefx_render::Gpu::new().map_err(Failure::input)?);
            build(&project, &folder, &Task::Bake(gpu.device.clone(), gpu.queue.clone()), Options { all, force })
        }
        // Taking back a change that was cut short is all the undoing that was meant.
        Action::Undo { folder } if recover(&folder)? => Ok(()),
        Action::Undo { folder } => {
            let name = Change::undo(&folder).map_err(|why| Failure::input(format!("{}: {why}", folder.display())))?;
            print(format_args!("{}: the last {name} is undone", folder.display()))
        }
        Action::Uses { folder, file } => uses(&open(&folder)?, &within(&folder, &file)),
        Action::Move { folder, from, to } => {
            let (project, start) =
                (open(&folder)?, if within(&folder, &from) == from { Path::new("") } else { &folder });
            let (from, mut to) = (start.join(from), start.join(to));
            if to.is_dir() || to.as_os_str().as_encoded_bytes().ends_with(b"/") {
                to.extend(from.file_name());
            }
            let plan = project.plan_move(&from, &to).map_err(Failure::input)?;
            plan.apply().map_err(Failure::input)?;
            let name = |path: &Path| folder.join(path.strip_prefix(project.root()).unwrap_or(path));
            plan.mended()
                .try_for_each(|(path, ..)| print(format_args!("{}: mended", name(&plan.destination(path)).display())))
        }
    }
}

/// Takes back a change that was cut short, and returns whether there was one.
fn recover(folder: &Path) -> Result<bool, Failure> {
    let cut_short = format!("{}: a move, pack or bake was cut short", folder.display());
    let found = Change::recover(folder).map_err(|why| Failure::input(format!("{cut_short}: {why}")))?;
    if found {
        warn(format!("warning: {cut_short}, and has been taken back"));
    }
    Ok(found)
}

fn open(folder: &Path) -> Result<Project, Failure> {
    recover(folder)?;
    Project::open(folder).map_err(Failure::input)
}

/// A path is taken from the current folder or, if nothing is there, from the project's.
fn within(folder: &Path, file: &Path) -> PathBuf {
    if file.exists() { file.to_owned() } else { folder.join(file) }
}

fn uses(project: &Project, path: &Path) -> Result<(), Failure> {
    let file = project.file(path);
    let file = file.ok_or_else(|| Failure::input(format!("{} is not one of the project's files", path.display())))?;
    project.all_users(file).into_iter().try_for_each(|(user, role, named)| {
        let how = match role {
            _ if named.path != file.path => format!("through {}", named.name),
            Role::Base => "as its base".to_owned(),
            Role::Part => "as a part".to_owned(),
            Role::Material => "as a material".to_owned(),
            _ => "directly".to_owned(),
        };
        print(format_args!("{}: {how}", user.name))
    })
}

fn build(project: &Project, folder: &Path, task: &Task, options: Options) -> Result<(), Failure> {
    let (is_terminal, mut shown) = (io::stderr().is_terminal(), None);
    let report = project::run(project, task, options, motefx_presets::loader(None), &mut |done, total, name| {
        // A log gets a line for each tenth of a long run, and a terminal one line that changes.
        let step = if is_terminal { done } else { done * 10 / total };
        if shown.replace(step) != Some(step) && (is_terminal || total >= 20) {
            let line = format!("[{}/{total}] {}", done + 1, motefx_effect::quoted(name));
            write!(io::stderr(), "{}", if is_terminal { format!("\r{line:72.72}\r") } else { line + "\n" }).ok();
        }
        true
    });
    if is_terminal && shown.is_some() {
        write!(io::stderr(), "\r{:72}\r", "").ok();
    }
    for finding in &report.findings {
        warn(match (&*finding.file, finding.is_error) {
            ("", true) => format!("error: {}", finding.message),
            ("", false) => format!("warning: {}", finding.message),
            (file, true) => format!("{}: {}", folder.join(file).display(), finding.message),
            (file, false) => format!("{}: warning: {}", folder.join(file).display(), finding.message),
        });
    }
    let verb = match task {
        Task::Check => "checked",
        Task::Pack(_) => "packed",
        Task::Bake(..) => "baked",
    };
    report.done.iter().try_for_each(|name| print(format_args!("{}: {verb}", folder.join(name).display())))?;
    print(format_args!("{} {verb}, {} unchanged, {} failed", report.done.len(), report.unchanged, report.failed))?;
    match task {
        _ if report.succeeded() => Ok(()),
        _ if report.was_refused => Err(Failure::input("a file is in the way; pass --force to replace it")),
        Task::Pack(_) => Err(Failure::input("nothing was written to the pack")),
        Task::Bake(..) => Err(Failure::input("nothing was baked")),
        Task::Check => Err(Failure::input("some effects failed")),
    }
}
