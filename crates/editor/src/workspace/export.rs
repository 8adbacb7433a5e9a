//! Exporting on another thread. As on the command line, only an earlier, unedited export is replaced unasked.

use std::path::{Path, PathBuf};

use motefx_assets::{Packaging, Replace, WriteError};
use motefx_effect::Problem;

use super::{Question, Workspace, file_name};
use crate::chooser::FileRequest;
use crate::job::Job;
use crate::tab::TabId;

/// More warnings than this would cover the viewport. The Warnings list has them all.
const MOST_WARNINGS: usize = 4;

struct Export {
    tab: TabId,
    path: PathBuf,
    packaging: Packaging,
}

pub struct FinishedExport(Export, Result<Vec<Problem>, WriteError>);

impl Workspace {
    /// Asks where to export the active effect.
    pub fn export(&mut self, packaging: Packaging) {
        let (tab, stem) = (self.tab().id, format!("{}.export", self.tab().document.file_stem()));
        self.choose_file(
            FileRequest::save("Export for a game", "Effects", &stem, &["json"]),
            move |workspace, file| {
                workspace.start_export(Export { tab, path: file.path, packaging }, Replace::OwnOutput);
            },
        );
    }

    fn start_export(&mut self, export: Export, replace: Replace) {
        let Some(tab) = self.tab_by_id(export.tab) else { return };
        let (mut loader, effect) = (tab.preview.loader.clone(), tab.document.snapshot());
        let source = tab.document.path().or(tab.file.imported_from.first().map(PathBuf::as_path)).map(Path::to_owned);
        self.exports.push(Job::start(&self.ctx, move || {
            let Export { path, packaging, .. } = &export;
            let outcome =
                motefx_bake::export::export(&mut loader, &effect, source.as_deref(), path, *packaging, replace);
            FinishedExport(export, outcome)
        }));
    }

    pub(super) fn poll_exports(&mut self) {
        let mut finished = Vec::new();
        self.exports.retain_mut(|job| job.take().map(|result| finished.push(result)).is_none());
        for result in finished {
            match result {
                Ok(export) => self.report_export(export),
                Err(why) => self.requests.error(why),
            }
        }
    }

    fn report_export(&mut self, FinishedExport(export, outcome): FinishedExport) {
        let name = file_name(&export.path);
        match outcome {
            Ok(warnings) if warnings.is_empty() => self.requests.info(format!("Exported {name}")),
            Ok(warnings) => {
                let lines: Vec<String> = warnings.iter().take(MOST_WARNINGS).map(ToString::to_string).collect();
                self.requests.warning(format!("Exported {name}, with warnings:\n{}", lines.join("\n")));
            }
            Err(WriteError::Refused(refusal)) => {
                let again = |workspace: &mut Self| workspace.start_export(export, Replace::Anything);
                self.ask(Question::replace(format!("{refusal}."), again));
            }
            Err(WriteError::Failed(why)) => self.ask(Question::new(format!("Cannot export {name}"), why.to_string())),
        }
    }
}
