//! Carries out the commands that change the active effect, the clipboard's among them.

use motefx_effect::model::{Item, Module, ModuleKind};

use super::Editor;
use crate::commands::Command;
use crate::edits::clipboard::Clip;
use crate::edits::rebased;
use crate::edits::{greatest, groups, items, links, modules, nudge};
use crate::language::tr;
use crate::viewport;

impl Editor {
    /// Carries out a command that concerns the active tab alone.
    pub(super) fn edit(&mut self, command: Command) {
        let tab = self.workspace.tab_mut();
        if command == Command::Delete && tab.document.selection.point().is_some() {
            return tab.edit(&mut self.requests, |mut editing| viewport::remove_selected_point(&mut editing));
        }
        let document = &mut tab.document;
        let module = modules::selected(document).cloned();
        let noun = if module.is_some() { "module".to_owned() } else { document.selection_noun() };
        let label = match (command, module) {
            (Command::SelectAll, _) => {
                let outline = document.effect.outline().clone();
                let visible = outline.visible(&document.effect, &document.rows);
                return document.selection.select(visible.into_iter().map(|index| outline.rows[index].id));
            }
            (Command::ToggleLocked, _) => {
                let ids = items::outermost(document);
                return document.rows.locked.extend(ids);
            }
            (Command::Duplicate, Some(module)) => return self.add_module(&module, "Duplicate module"),
            (Command::Duplicate, None) => items::duplicate(document).map(|()| tr!("Duplicate {noun}", noun)),
            (Command::Cut | Command::Delete, Some(_)) => {
                modules::delete(document);
                Ok(tr!("{verb} {noun}", verb = tr(command.label()), noun))
            }
            (Command::Cut, None) => items::delete_with_children(document).map(|()| tr!("Cut {noun}", noun)),
            (Command::Delete, None) => items::delete(document).map(|()| tr!("Delete {noun}", noun)),
            (Command::MoveUp | Command::MoveDown, module) => {
                let up = command == Command::MoveUp;
                match module.zip(document.selection.primary().and_then(|id| document.effect.emitter_mut(id))) {
                    Some((module, emitter)) => nudge(&mut emitter.modules, up, |other| other.id == module.id),
                    None => items::move_by_one(document, up),
                }
                Ok(tr!("Move {noun}", noun))
            }
            (Command::ToggleHidden, _) => {
                let show = !items::selected(document).any(Item::enabled);
                items::change_selected(document, |item| *item.enabled_mut() = show);
                Ok(tr!(
                    "{verb} {noun}",
                    verb = tr(if show { "Show" } else { "Hide" }),
                    noun = document.selection_noun()
                ))
            }
            (Command::Group, _) => {
                let label = tr!("Group {noun}", noun = document.selection_noun());
                groups::group(document).map(|()| label)
            }
            (Command::Ungroup, _) => groups::ungroup(document).map(|()| "Ungroup".to_owned()),
            (Command::Unpack, _) => groups::unpack(document, &mut tab.preview.loader).map(|()| "Unpack".to_owned()),
            (Command::Unlink, _) => {
                links::unlink(document);
                Ok(tr!("Unlink {noun}", noun = document.selection_noun()))
            }
            (Command::Reroll, _) => {
                items::reroll(document);
                Ok("Reroll seed".to_owned())
            }
            _ => match self.panels.viewport.run(command, tab) {
                Some(label) => Ok(label.to_owned()),
                None => return,
            },
        };
        self.finish_edit(label);
    }

    /// Makes an edit a step of its own, or says why it was refused.
    pub(super) fn finish_edit(&mut self, label: Result<String, String>) {
        let document = &mut self.workspace.tab_mut().document;
        match label {
            Ok(label) => document.describe(label),
            Err(why) => self.requests.error(why),
        }
        document.end_frame(false);
    }

    pub(super) fn add_module(&mut self, module: &Module, label: &str) {
        let added = modules::add(&mut self.tab_mut().document, module);
        let has_speed = self.tab().document.primary_emitter().is_some_and(|emitter| greatest(&emitter.speed) > 0.0);
        if added.is_ok() && has_speed && matches!(module.kind, ModuleKind::Path(_)) {
            self.requests.hint("A path adds to other motion. Set Speed to 0 to keep particles on its line.");
        }
        self.panels.inspector.show_last_module();
        self.finish_edit(added.map(|_| label.to_owned()));
    }

    pub(super) fn copy(&mut self) {
        let tab = self.tab();
        if let Some(clip) = Clip::of_selection(&tab.document, tab.preview.loader.folder()) {
            self.ctx.copy_text(clip.to_text(!tab.preview.loader.files(&clip.effect).is_empty()));
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        if let Some(label) = self.panels.graph.paste(text, self.workspace.tab_mut()) {
            return self.finish_edit(label);
        }
        let mut held_keys = false;
        self.workspace.tab_mut().edit(&mut self.requests, |editing| {
            held_keys = self.panels.timeline.paste(text, editing);
            held_keys.then_some("Paste keys")
        });
        if held_keys {
            return;
        }
        match Clip::from_text(text) {
            Ok(clip) if clip.is_module => {
                self.panels.inspector.show_last_module();
                self.add_clip(clip, "Paste module");
            }
            Ok(clip) => self.add_clip(clip, "Paste emitters"),
            Err(why) => self.requests.error(why),
        }
    }

    pub(super) fn add_clip(&mut self, mut clip: Clip, label: &str) {
        let tab = self.tab_mut();
        clip.effect = rebased(&clip.effect, clip.folder.as_deref(), tab.preview.loader.folder());
        let added = clip.add_to(&mut tab.document);
        self.finish_edit(added.map(|()| label.to_owned()));
    }
}
