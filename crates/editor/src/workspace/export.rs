//! Exporting on another thread. As on the command line, only an earlier, unedited export is replaced unasked.

use std::path::PathBuf;

use motefx_assets::{Packaging, Replace, WriteError};
use motefx_effect::Problem;

use super::{Question, Workspace, file_name};
use crate::chooser::FileRequest;
use crate::job::Job;
use crate::language::tr;
use crate::live_link::{self, ExportTask, LiveLink};
use crate::tab::TabId;

/// More warnings than this would cover the viewport. The Warnings list has them all.
const MOST_WARNINGS: usize = 4;

struct Export {
    tab: TabId,
    path: PathBuf,
    packaging: Packaging,
}

pub struct FinishedExport(Export, ExportTask, Result<Vec<Problem>, WriteError>);

impl Workspace {
    /// Asks where to export the active effect.
    pub fn export(&mut self, packaging: Packaging) {
        // An effect in a pack has its own name, as on the command line.
        let ending = if packaging == Packaging::Pack { "" } else { ".export" };
        let (tab, stem) = (self.tab().id, format!("{}{ending}", self.tab().document.file_stem()));
        // The second is the one that the Godot add-on has for its own.
        let extensions: &[&str] = if packaging == Packaging::Pack { &["json"] } else { &["json", "motefx"] };
        self.choose_file(
            FileRequest::save("Export for a game", "Effects", &stem, extensions),
            move |workspace, file| {
                workspace.start_export(Export { tab, path: file.path, packaging }, Replace::OwnOutput);
            },
        );
    }

    fn start_export(&mut self, export: Export, replace: Replace) {
        let Some(tab) = self.tab_by_id(export.tab) else { return };
        let bases = tab.document.variant().map(|variant| variant.base().files.clone()).unwrap_or_default();
        if let Err(why) = motefx_assets::protect_inputs(std::slice::from_ref(&export.path), &bases) {
            return self.ask(Question::new(tr!("Cannot export {name}", name = file_name(&export.path)), why));
        }
        let (version, loader, source) = (tab.document.version(), tab.preview.loader.clone(), tab.source());
        let mut task = ExportTask { version, loader, source, path: export.path.clone(), packaging: export.packaging };
        self.exports.push(Job::start(&self.ctx, move || {
            let outcome = task.run(replace);
            FinishedExport(export, task, outcome)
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

    fn report_export(&mut self, FinishedExport(export, task, outcome): FinishedExport) {
        let name = file_name(&export.path);
        if outcome.is_ok() {
            self.start_live_link(export.tab, task);
        }
        match outcome {
            Ok(warnings) if warnings.is_empty() => {
                self.requests.info(tr!("Exported {name}. Edits now update it.", name))
            }
            Ok(warnings) => {
                let lines: Vec<String> = warnings.iter().take(MOST_WARNINGS).map(ToString::to_string).collect();
                self.requests.warning(tr!("Exported {name}, with warnings:\n{lines}", name, lines = lines.join("\n")));
            }
            Err(WriteError::Refused(refusal)) => {
                let again = |workspace: &mut Self| workspace.start_export(export, Replace::Anything);
                self.ask(Question::replace(format!("{refusal}."), again));
            }
            Err(WriteError::Failed(why)) => self.ask(Question::new(tr!("Cannot export {name}", name), why.to_string())),
        }
    }

    /// Links a tab to the file that `task` has written, which no other tab then is.
    fn start_live_link(&mut self, id: TabId, task: ExportTask) {
        for tab in &mut self.tabs {
            // Switched off first, or it would put its own effect back as it goes.
            tab.live_link.take_if(|link| link.path() == task.path).into_iter().for_each(|mut link| link.switch(false));
        }
        if let Some(tab) = self.tab_by_id(id) {
            tab.live_link = Some(LiveLink::new(task));
        }
    }

    /// Switches the active tab's live link on or off.
    pub fn toggle_live_link(&mut self) {
        self.tab_mut().live_link.iter_mut().for_each(|link| link.switch(!link.is_on()));
    }

    pub fn is_updating_live_links(&self) -> bool {
        self.tabs.iter().any(|tab| tab.live_link.as_ref().is_some_and(LiveLink::is_busy))
    }

    pub(super) fn update_live_links(&mut self) {
        for tab in self.tabs.iter_mut().filter(|tab| tab.live_link.is_some()) {
            // A variant that is not whole leaves the last good export as it is.
            if tab.document.fault().is_some() {
                tab.live_link.iter_mut().for_each(LiveLink::wait);
                continue;
            }
            let (version, is_saved, source) = (tab.document.version(), !tab.document.is_modified(), tab.source());
            let Some(link) = &mut tab.live_link else { continue };
            let was_busy = link.is_busy();
            if let Err(refusal) = link.update(&version, is_saved, &tab.preview, source.as_deref()) {
                self.requests.warning(tr!("The live link is off: {refusal}. Export again to replace it.", refusal));
            }
            // One more frame after it is done shows how it went.
            if was_busy || link.is_busy() {
                self.ctx.request_repaint_after(live_link::INTERVAL / 4);
            }
        }
    }
}
