//! Asks for the new name or folder of one of a project's files.

use std::collections::HashSet;
use std::path::PathBuf;

use egui::{Align2, Context, Key, TextEdit};
use motefx_assets::Project;

use super::frame::{Place, buttons, window};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::language::tr;
use crate::workspace::Workspace;
use crate::{theme, widgets};

pub struct MoveDialog {
    root: PathBuf,
    from: PathBuf,
    /// The way to it from the project's folder, without `ending`.
    name: String,
    ending: String,
    users: usize,
    is_new: bool,
}

impl MoveDialog {
    pub fn new(project: &Project, from: PathBuf) -> Self {
        let way = from.strip_prefix(project.root()).unwrap_or(&from).to_string_lossy().replace('\\', "/");
        let ending = from.extension().filter(|_| from.is_file()).map(|it| format!(".{}", it.to_string_lossy()));
        let moved = project.files().iter().filter(|file| file.path.starts_with(&from));
        let users = moved.flat_map(|file| project.users(file)).map(|(user, _)| &user.path);
        let users = users.filter(|user| !user.starts_with(&from)).collect::<HashSet<_>>().len();
        let ending = ending.unwrap_or_default();
        let name = way.strip_suffix(&ending).unwrap_or(&way).to_owned();
        Self { root: project.root().to_owned(), from, name, ending, users, is_new: true }
    }
}

impl Dialog for MoveDialog {
    fn show(&mut self, ctx: &Context, _: &mut DialogContext) -> Outcome {
        let (mut pressed, mut entered) = (None, false);
        window(ctx, "Rename or move", 420.0, Place::Middle, |ui| {
            let id = ui.scope_id().with("new name");
            if self.is_new && !ui.is_sizing_pass() {
                self.is_new = false;
                // Only the last name is selected, so that typing renames it and leaves it in its folder.
                let start = self.name.rfind('/').map_or(0, |at| self.name[..=at].chars().count());
                let [start, end] = [start, self.name.chars().count()].map(egui::text::CCursor::new);
                let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
                state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
                state.store(ctx, id);
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            ui.spacing_mut().interact_size.y = theme::HEADER;
            let edit = TextEdit::singleline(&mut self.name).id(id).char_limit(1024).align(Align2::LEFT_CENTER);
            let edit =
                edit.suffix(egui::RichText::new(&self.ending).color(theme::TEXT_WEAK)).text_color(theme::TEXT_STRONG);
            let field = ui.add(edit.desired_width(ui.available_width())).accessible_name(tr("New name"));
            entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            ui.add_space(4.0);
            ui.weak(tr("To move it, put a folder before its name, as in fire/sparks. New folders are made."));
            ui.label(match self.users {
                0 => tr("Nothing else in the project uses it.").to_owned(),
                count => tr!("Files that use it, and will be mended: {count}", count = widgets::grouped(count)),
            });
            pressed = buttons(ui, &["Rename", "Cancel"]);
        });
        let name = self.name.trim().replace('\\', "/");
        let name = name.strip_suffix(&self.ending).unwrap_or(&name).trim_matches('/');
        let (from, to) = (self.from.clone(), self.root.join(format!("{name}{}", self.ending)));
        let agreed = entered || pressed == Some(0);
        let moves = (agreed && to != from)
            .then(|| Action::Answer(Box::new(move |it: &mut Workspace| it.move_file(&from, &to))));
        Outcome::new(agreed || pressed.is_some() || ctx.input(|input| input.key_pressed(Key::Escape)), moves)
    }
}
