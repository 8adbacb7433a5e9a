//! Checks, packs or bakes what has changed in the project, and then lists what was wrong.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use egui::{Color32, Context, ProgressBar, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use motefx_assets::Project;
use motefx_bake::project::{self, Finding, Options, Report, Task};

use super::frame::{Place, buttons, window};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::chooser::{ChosenFile, FileRequest};
use crate::job::Job;
use crate::language::tr;
use crate::workspace::Workspace;
use crate::{icons, theme, widgets};

const FINDING_HEIGHT: f32 = 40.0;

#[derive(Default)]
struct Progress {
    /// How many effects are done, how many there are, and the name of the next.
    place: Mutex<(usize, usize, String)>,
    stop: AtomicBool,
}

pub struct BuildDialog {
    ctx: Context,
    project: Arc<Project>,
    task: Task,
    /// The titles of the project's effects that have unsaved edits.
    unsaved: Vec<String>,
    progress: Arc<Progress>,
    state: Result<Result<Report, String>, Job<Result<Report, String>>>,
}

impl BuildDialog {
    pub fn new(ctx: &Context, project: Arc<Project>, task: Task, unsaved: Vec<String>) -> Self {
        let (progress, state) = (Arc::default(), Ok(Ok(Report::default())));
        let mut dialog = Self { ctx: ctx.clone(), project, task, unsaved, progress, state };
        dialog.start(Options::default());
        dialog
    }

    fn start(&mut self, options: Options) {
        self.progress = Arc::default();
        let (project, task, progress) = (self.project.clone(), self.task.clone(), self.progress.clone());
        self.state = Err(Job::start(&self.ctx, move || {
            let mut follow = |done, total, name: &str| {
                progress.place.lock().into_iter().for_each(|mut place| *place = (done, total, name.to_owned()));
                !progress.stop.load(Ordering::Relaxed)
            };
            let mut report =
                project::run(&project.rescanned()?, &task, options, motefx_presets::loader(None), &mut follow);
            report.findings.sort_by_key(|finding| !finding.is_error);
            Ok(report)
        }));
    }

    fn running(&self, ui: &mut Ui) {
        let (done, total, name) = self.progress.place.lock().map(|place| place.clone()).unwrap_or_default();
        ui.add(ProgressBar::new(done as f32 / total.max(1) as f32).desired_height(6.0).fill(theme::ACCENT));
        let text = match total {
            0 => tr("Looking for what has changed…").to_owned(),
            _ => tr!(
                "{done} of {total}: {name}",
                done = widgets::grouped(done + 1),
                total = widgets::grouped(total),
                name
            ),
        };
        ui.add(egui::Label::new(text).truncate());
        ui.ctx().request_repaint_after_secs(0.1);
    }

    /// Returns the effect whose finding was clicked.
    fn finished<'a>(&self, ui: &mut Ui, report: &'a Report) -> Option<&'a str> {
        let [done, unchanged, failed] = [report.done.len(), report.unchanged, report.failed].map(widgets::grouped);
        let summary = match self.task {
            Task::Check => tr!("{done} checked, {unchanged} unchanged, {failed} failed", done, unchanged, failed),
            Task::Pack(_) => tr!("{done} packed, {unchanged} unchanged, {failed} failed", done, unchanged, failed),
            Task::Bake(..) => tr!("{done} baked, {unchanged} unchanged, {failed} failed", done, unchanged, failed),
        };
        let (icon, color) = if report.succeeded() { (icons::CHECK, theme::GOOD) } else { (icons::ERROR, theme::ERROR) };
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new(icon).font(theme::icon_font()).color(color));
            ui.label(egui::RichText::new(summary).font(theme::strong()).color(theme::TEXT_STRONG));
        });
        match &self.task {
            Task::Pack(_) | Task::Bake(..) if !report.succeeded() => {
                _ = ui.label(tr("Nothing was written, so every file is as it was."))
            }
            _ if report.cancelled => _ = ui.label(tr("It was stopped. The next run goes on from there.")),
            Task::Pack(folder) => _ = ui.weak(tr!("The pack is in {folder}", folder = folder.display())),
            _ => {}
        }
        let mut clicked = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().max_height((ui.ctx().content_rect().height() - 280.0).clamp(80.0, 420.0));
            area.show_rows(ui, FINDING_HEIGHT, report.findings.len(), |ui, rows| {
                for found in &report.findings[rows] {
                    if finding(ui, found) && !found.file.is_empty() {
                        clicked = Some(found.file.as_str());
                    }
                }
            });
        });
        clicked
    }
}

fn finding(ui: &mut Ui, Finding { file, message, is_error }: &Finding) -> bool {
    let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), FINDING_HEIGHT), Sense::click());
    row.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{file}: {message}")));
    widgets::paint_state(ui, &row, Color32::TRANSPARENT);
    let (icon, color) = if *is_error { (icons::ERROR, theme::ERROR) } else { (icons::WARNING, theme::WARNING) };
    widgets::paint_item_icon(ui, rect.left_top() + vec2(theme::PADDING, theme::PADDING), Some(icon), color);
    let (text, title) = (rect.with_min_x(rect.left() + 28.0), if file.is_empty() { tr("The project") } else { file });
    widgets::paint_line(ui, text.with_max_y(rect.top() + theme::ROW), title, theme::body(), theme::TEXT_STRONG);
    widgets::paint_line(ui, text.with_min_y(rect.top() + 18.0), message, theme::small(), theme::TEXT);
    row.on_hover_text(message).clicked()
}

impl Dialog for BuildDialog {
    fn show(&mut self, ctx: &Context, _: &mut DialogContext) -> Outcome {
        if let Some(report) = self.state.as_mut().err().and_then(Job::take) {
            self.state = Ok(report.flatten());
        }
        let (title, again) = match self.task {
            Task::Check => ("Check the project", "Check everything"),
            Task::Pack(_) => ("Pack the project", "Pack everything"),
            Task::Bake(..) => ("Bake the project", "Bake everything"),
        };
        let mut labels = if self.state.is_ok() { vec!["Close", again] } else { vec!["Stop"] };
        labels.extend((self.state.is_ok() && matches!(self.task, Task::Pack(_))).then_some("Another folder…"));
        let wrote = matches!(&self.state, Ok(Ok(report)) if report.wrote);
        labels.extend(wrote.then_some("Undo"));
        labels.extend(matches!(&self.state, Ok(Ok(report)) if report.was_refused).then_some("Replace those files"));
        let (mut pressed, mut opened) = (None, None);
        let dismissed = window(ctx, title, 560.0, Place::Middle, |ui| {
            match &self.state {
                Err(_) => self.running(ui),
                Ok(Ok(report)) => opened = self.finished(ui, report).map(|name| self.project.root().join(name)),
                Ok(Err(why)) => _ = ui.colored_label(theme::ERROR, why),
            }
            if !self.unsaved.is_empty() {
                let text = tr!(
                    "It goes by the saved files, and these have unsaved edits: {names}",
                    names = self.unsaved.join(", ")
                );
                ui.colored_label(theme::WARNING, text);
            }
            pressed = buttons(ui, &labels);
        });
        if let Some(path) = opened {
            return Outcome::Closed(Some(Action::Answer(Box::new(move |it: &mut Workspace| it.open(&path)))));
        }
        match pressed.or(dismissed.then_some(0)).map(|index| labels[index]) {
            Some("Close") => return Outcome::Closed(None),
            Some("Undo") => return Outcome::Closed(Some(Action::Answer(Box::new(Workspace::undo_build)))),
            Some("Stop") => self.progress.stop.store(true, Ordering::Relaxed),
            Some("Replace those files") => self.start(Options { all: false, force: true }),
            Some("Another folder…") => {
                let request =
                    FileRequest { wants_folder: true, ..FileRequest::open("Choose the pack's folder", "", &[]) };
                return Outcome::Open(Some(Action::ChooseFile(request)));
            }
            Some(_) => self.start(Options { all: true, force: false }),
            None => {}
        }
        Outcome::Open(None)
    }

    fn take_file(&mut self, folder: ChosenFile) {
        self.task = Task::Pack(folder.path);
        self.start(Options::default());
    }

    fn hides_viewport(&self) -> bool {
        true
    }

    fn is_writing(&self) -> bool {
        self.state.is_err()
    }
}
