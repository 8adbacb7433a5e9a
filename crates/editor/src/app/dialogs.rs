//! Shows the dialog that is on top, and carries out what it asks for.

use super::Editor;
use crate::dialogs::{Action, wait_for_file_dialog};
use crate::edits::clipboard::Clip;
use crate::language::tr;

impl Editor {
    pub(super) fn show_dialogs(&mut self) {
        if let Some(dialog) = &self.file_dialog {
            if wait_for_file_dialog(&self.ctx, dialog.request.title) {
                self.file_dialog = None;
            }
        } else if let Some(action) = self.dialogs.show(&self.ctx, self.graphics.gpu.as_ref(), &mut self.requests) {
            self.act(action);
        }
        self.pause_behind_dialogs();
    }

    /// Playback rests while a dialog hides it, and leaves the machine to the dialog.
    fn pause_behind_dialogs(&mut self) {
        let tab = self.workspace.tab_mut();
        if !self.dialogs.hide_viewport() {
            let paused = self.paused_tab.take().and_then(|id| self.workspace.tab_by_id(id));
            paused.into_iter().for_each(|tab| tab.preview.playback.set_playing(true));
        } else if tab.preview.playback.is_playing() {
            tab.preview.playback.set_playing(false);
            self.paused_tab = Some(tab.id);
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Run(command) => self.requests.command(command),
            Action::AddItem(item) => {
                let label = tr!("Add {name}", name = item.name().to_lowercase());
                let added = self.workspace.add_item(*item);
                self.finish_edit(added.map(|()| label));
            }
            Action::AddModule(module, label) => self.add_module(&module, &label),
            Action::AddNode(node) => {
                let label = self.panels.graph.add(*node, &mut self.workspace.tab_mut().document);
                self.finish_edit(label);
            }
            Action::OpenPreset(preset) => self.workspace.open_copy(&preset.effect, preset.folder.as_deref()),
            Action::VariantOfPreset(preset) => {
                self.workspace.open_copy(&preset.effect, None);
                let copy = self.tab().id;
                self.workspace.new_variant(None);
                self.workspace.remove_tab(copy);
            }
            Action::AddPreset(preset) => {
                let clip = Clip::of_effect((*preset.effect).clone(), preset.folder);
                self.add_clip(clip, &tr!("Add {name}", name = preset.title));
            }
            Action::SetEffect { tab, effect, label } => {
                if let Some(tab) = self.workspace.tab_by_id(tab) {
                    *tab.document.effect = *effect;
                    tab.document.describe(label);
                }
            }
            Action::SetBakes { tab, bakes, label } => {
                if let Some(tab) = self.workspace.tab_by_id(tab) {
                    tab.document.effect.bakes = bakes;
                    tab.document.describe(label);
                }
            }
            Action::Picked(picked) => self.take_picked(picked),
            Action::Import(path) => self.import(path),
            Action::ShowImport { tab, effect, inputs } => _ = self.workspace.show_import(Some(tab), *effect, inputs),
            Action::DiscardTab(tab) => self.workspace.remove_tab(tab),
            Action::ChooseFile(request) => {
                let asker = self.dialogs.depth();
                self.choose_file(request, move |editor, file| editor.dialogs.give_file(asker, file));
            }
            Action::Answer(then) => then(&mut self.workspace),
        }
    }
}
