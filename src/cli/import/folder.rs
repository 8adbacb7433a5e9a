//! `motefx import FOLDER`: every effect of a project, with one report and a contact sheet.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use motefx_assets::{
    Refusal, Replace, Signature, WriteError, check_replaceable, protect_inputs, read_file, sign, write_files,
};
use motefx_import::{Folder, FolderEntry, Impact, Import, Options};

use super::sheet::ContactSheet;
use super::{Saving, summary};
use crate::cli::{Failure, print, warn};

const REPORT: &str = "import-report.txt";
const COMMAND: &str = "import";
const BAR_WIDTH: usize = 24;

/// How the imports of a folder came out.
#[derive(Default)]
struct Tally {
    whole: usize,
    but_for_shaders: usize,
    different: usize,
    failed: usize,
    /// The report's entry for each.
    details: String,
}

impl Tally {
    fn add(&mut self, number: usize, entry: &FolderEntry, outcome: &Result<Import, String>) {
        let (count, verdict) = match outcome.as_ref().map(Import::impact) {
            Ok(Impact::Harmless) => (&mut self.whole, "loses nothing that shows"),
            Ok(Impact::ShaderCode) => (&mut self.but_for_shaders, "loses only shader code"),
            Ok(Impact::Visible) => (&mut self.different, "looks different"),
            Err(_) => (&mut self.failed, "failed"),
        };
        *count += 1;
        let lines = match outcome {
            Ok(import) => [summary(&entry.output, import)]
                .into_iter()
                .chain(import.report.iter().map(|note| note.to_string()))
                .collect(),
            Err(cause) => vec![cause.clone()],
        };
        write!(self.details, "\n{number}. {}: {verdict}\n   {}\n", entry.name, lines.join("\n   ")).ok();
    }

    fn headline(&self) -> String {
        let Self { whole, but_for_shaders, different, failed, .. } = self;
        let done = whole + but_for_shaders + different;
        format!(
            "{done} of {} imported: {whole} with no loss that shows, {but_for_shaders} with none but shader code, \
             {different} with differences that show",
            done + failed
        )
    }
}

/// Draws a bar on a terminal, or with nothing, clears it.
fn show_progress(progress: Option<(usize, usize, &str)>) {
    let line = progress.map_or(String::new(), |(done, total, name)| {
        let name: String = name.rsplit('/').next().unwrap_or(name).chars().take(32).collect();
        format!("[{:-<BAR_WIDTH$}] {done}/{total} {name}", "#".repeat(BAR_WIDTH * done / total))
    });
    if io::stderr().is_terminal() {
        write!(io::stderr(), "{line:78}\r").ok();
    }
}

pub fn run(source: &Path, output: &Path, options: &Options, saving: Saving) -> Result<(), Failure> {
    if output.is_file() || (!output.is_dir() && output.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))) {
        return Err(Failure::usage(format!("{} holds many effects, so -o must name a folder", source.display())));
    }
    let folder = Folder::open(source).map_err(|error| Failure::input(format!("{}: {error}", source.display())))?;
    folder.faults.iter().for_each(|fault| warn(format!("error: {fault}")));
    if folder.entries.is_empty() {
        return Err(Failure::input(format!("{}: it holds no effect that can be imported", source.display())));
    }
    std::fs::create_dir_all(output)
        .map_err(|error| Failure::input(format!("cannot make {}: {error}", output.display())))?;
    // Only these have a name that an output could have.
    let is_json = |path: &&PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let sources: Vec<_> = folder.entries.iter().map(|entry| &entry.path).filter(is_json).cloned().collect();
    let (mut tally, mut sheet) = (Tally::default(), ContactSheet::new(folder.entries.len()));
    for (index, entry) in folder.entries.iter().enumerate() {
        show_progress(Some((index, folder.entries.len(), &entry.name)));
        let outcome = folder.import(entry, options).map_err(|error| error.to_string()).and_then(|import| {
            let path = make_way(output, &entry.output)?;
            protect_inputs(std::slice::from_ref(&path), &sources)?;
            saving.save(&import, &path).map_err(|error| explained(&error))?;
            Ok(import)
        });
        if let Err(cause) = &outcome {
            show_progress(None);
            warn(format!("error: {}: {cause}", entry.path.display()));
        }
        tally.add(index + 1, entry, &outcome);
        sheet.iter_mut().for_each(|sheet| sheet.add(&entry.name, outcome.as_ref().ok()));
    }
    show_progress(None);
    let pages = sheet.and_then(ContactSheet::pages).unwrap_or_else(|cause| {
        warn(format!("warning: there is no contact sheet: {cause}"));
        Vec::new()
    });
    let faults: String = folder.faults.iter().map(|fault| format!("\n{fault}\n")).collect();
    print(format!("{}: {}", output.display(), tally.headline()))?;
    let report = format!("{}\n{}\n{}{faults}", source.display(), tally.headline(), tally.details);
    write_report(output, report, &pages, saving.replace)?.iter().try_for_each(|path| print(path.display()))?;
    match tally.failed + folder.faults.len() {
        0 => Ok(()),
        count => Err(Failure::input(format!("{count} could not be imported; {REPORT} gives each cause"))),
    }
}

fn explained(error: &WriteError) -> String {
    match error {
        WriteError::Refused(_) => format!("{error}; move it, or pass --force to replace it"),
        WriteError::Failed(_) => error.to_string(),
    }
}

/// Makes the folders of a file within `folder`, and returns its path. A link on the way could lead anywhere.
fn make_way(folder: &Path, relative: &Path) -> Result<PathBuf, String> {
    if let Some(link) =
        relative.ancestors().filter(|it| *it != Path::new("")).map(|it| folder.join(it)).find(|it| it.is_symlink())
    {
        return Err(format!("{} is a link, which could lead out of the folder; remove it", link.display()));
    }
    let path = folder.join(relative);
    let parent = path.parent().unwrap_or(folder);
    std::fs::create_dir_all(parent).map_err(|error| format!("cannot make {}: {error}", parent.display()))?;
    Ok(path)
}

/// Writes the report and the sheet's pages, and removes the pages that an earlier import had more of.
fn write_report(folder: &Path, report: String, pages: &[Vec<u8>], replace: Replace) -> Result<Vec<PathBuf>, Failure> {
    let page_name =
        |number| if number == 1 { "contact-sheet.png".into() } else { format!("contact-sheet-{number}.png") };
    let report = sign(report, COMMAND, &pages.iter().map(Vec::as_slice).collect::<Vec<_>>());
    let names = [REPORT.to_owned()].into_iter().chain((1..=pages.len()).map(page_name));
    let paths =
        names.map(|name| make_way(folder, name.as_ref())).collect::<Result<Vec<_>, _>>().map_err(Failure::input)?;
    let earlier = read_file(&paths[0]).ok().and_then(|file| Signature::read(&file, COMMAND));
    let is_ours = |path: &Path| read_file(path).is_ok_and(|file| earlier.as_ref().is_some_and(|it| it.covers(&file)));
    if replace == Replace::OwnOutput {
        check_replaceable(&paths[0], report.as_bytes(), COMMAND).map_err(WriteError::from)?;
        if let Some(path) = paths[1..].iter().find(|path| path.exists() && !is_ours(path)) {
            return Err(WriteError::from(Refusal::new(path, COMMAND)).into());
        }
    }
    let contents = [report.as_bytes()].into_iter().chain(pages.iter().map(Vec::as_slice));
    write_files(paths.iter().map(PathBuf::as_path).zip(contents)).map_err(Failure::input)?;
    for stale in (pages.len() + 1..).map(|number| folder.join(page_name(number))).take_while(|path| is_ours(path)) {
        std::fs::remove_file(&stale)
            .map_err(|error| Failure::input(format!("cannot remove {}: {error}", stale.display())))?;
    }
    Ok(paths)
}
