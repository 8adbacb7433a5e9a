//! Carries out the commands for backdrops, sounds and reviews.

use motefx_effect::Asset;
use motefx_effect::model::Sky;
use motefx_effect::param::Kind;

use super::Editor;
use crate::commands::Command;
use crate::dialogs::{Action, Picked, VideoDialog, picker};
use crate::edits::backdrop;
use crate::language::tr;
use crate::preview::Against;
use crate::viewport::OtherTab;
use crate::workspace::PreviewFile;

impl Editor {
    /// Whether one of these commands can be run now. It is `None` for any other command.
    pub(super) fn suits_backdrop(&self, command: Command) -> Option<bool> {
        use Command::*;
        let (document, review) = (&self.tab().document, &self.tab().preview.review);
        Some(match command {
            NightSky | DaySky | BackgroundImage | AddMannequin | AddModel | AddLevel | AddSound | ToggleSound => true,
            AttachEffect => !document.effect.backdrop.models.is_empty(),
            AttachSelection => !document.effect.backdrop.models.is_empty() && document.primary().is_some(),
            EmitFromSkin => document.primary_emitter().is_some(),
            ChooseSound => self.panels.timeline.selected_cue().is_some(),
            CompareWithSaved => document.saved().is_some(),
            CompareWithSnapshot => review.snapshot.is_some(),
            CompareWithTab => self.tabs().len() > 1,
            WriteVideo => self.graphics.gpu.is_some(),
            _ => return None,
        })
    }

    /// Whether a menu ticks one of these commands.
    pub(super) fn ticks_backdrop(&self, command: Command) -> bool {
        let document = &self.tab().document;
        match command {
            Command::NightSky => document.effect.backdrop.sky == Sky::Night,
            Command::DaySky => document.effect.backdrop.sky == Sky::Day,
            Command::EmitFromSkin => document.primary_emitter().is_some_and(|own| own.launch.points.is_some()),
            Command::ToggleSound => !self.panels.timeline.silent,
            _ => self.tab().preview.review.is_on(command),
        }
    }

    pub(super) fn run_on_backdrop(&mut self, command: Command) {
        use Command::*;
        let document = &mut self.workspace.tab_mut().document;
        match command {
            NightSky | DaySky => {
                backdrop::toggle_sky(&mut document.effect, if command == DaySky { Sky::Day } else { Sky::Night });
                self.finish_edit(Ok("Change background".into()));
            }
            BackgroundImage => self.workspace.ask_for_preview_file(Kind::Background, PreviewFile::Image),
            AddModel => self.workspace.ask_for_preview_file(Kind::Model, PreviewFile::Model),
            AddLevel => self.workspace.ask_for_preview_file(Kind::Model, PreviewFile::Level),
            AddMannequin => {
                let added = backdrop::add_model(&mut document.effect, Asset::builtin("mannequin"), false);
                self.finish_edit(added.map(|()| "Add the mannequin".into()));
            }
            AttachEffect => self.pick_bone(vec![None]),
            AttachSelection => match backdrop::attachable(document) {
                Ok(items) => self.pick_bone(items),
                Err(why) => self.requests.hint(why),
            },
            EmitFromSkin => {
                backdrop::toggle_points(document);
                if !document.effect.backdrop.models.iter().any(|model| model.gives_points) {
                    self.requests.hint("Add a character to the backdrop, to see particles come from its skin.");
                }
                self.finish_edit(Ok("Emit from the skin".into()));
            }
            AddSound => {
                self.settings.layout.timeline.shown = true;
                self.tab_mut().preview.playback.set_playing(false);
                self.pick_sound(None);
            }
            ChooseSound => self.pick_sound(self.panels.timeline.selected_cue()),
            ToggleSound => self.panels.timeline.silent ^= true,
            CompareWithTab => {
                let tabs = self.other_tabs().into_iter().map(|tab| (tab.title, Action::Picked(Picked::Tab(tab.id))));
                self.dialogs.open(picker::names("Find a tab", "Tabs", tabs));
            }
            WriteVideo => {
                let Some(gpu) = self.graphics.gpu.clone() else { return };
                self.dialogs.open(VideoDialog::new(&self.ctx, self.workspace.tab(), gpu, &self.dialogs.memory));
            }
            _ => self.edit(command),
        }
        self.take_events();
    }

    fn pick_bone(&mut self, items: Vec<Option<u32>>) {
        let (tab, mut known) = (self.workspace.tab(), std::collections::HashSet::new());
        let loaded = tab.preview.compiled.staged.as_ref().map(|staged| &staged.backdrop);
        let models = (0..tab.document.effect.backdrop.models.len()).filter_map(|index| loaded?.model(index));
        let names = models.flat_map(|model| model.bone_names()).filter(|&name| known.insert(name)).take(2000);
        let pick = |name: &str| (name.to_owned(), Action::Picked(Picked::Bone(items.clone(), name.to_owned())));
        let bones: Vec<_> = names.map(pick).collect();
        if bones.is_empty() {
            return self.requests.hint("The backdrop has no bones. Add the mannequin, or a character in a glTF file.");
        }
        self.dialogs.open(picker::names("Find a bone", "Bones", bones));
    }

    fn pick_sound(&mut self, cue: Option<usize>) {
        let mut sounds: Vec<_> = motefx_sound::BUILTIN_SOUNDS.iter().map(|(name, _)| Asset::builtin(name)).collect();
        for own in self.tab().document.effect.cues.iter().map(|cue| &cue.sound) {
            if *own != Asset::None && !sounds.contains(own) {
                sounds.push(own.clone());
            }
        }
        sounds.extend(cue.map(|_| Asset::None));
        let known = sounds.into_iter().map(|sound| (backdrop::name_of(&sound), Some(sound)));
        let all = std::iter::once((tr("From file…").to_owned(), None)).chain(known);
        let entries = all.map(|(name, sound)| (name, Action::Picked(Picked::Sound(cue, sound))));
        self.dialogs.open(picker::names("Find a sound", "Sounds", entries));
    }

    pub(super) fn take_picked(&mut self, picked: Picked) {
        let tab = self.workspace.tab_mut();
        let (effect, playhead) = (&mut tab.document.effect, tab.preview.playback.playhead());
        let edit = match picked {
            Picked::Bone(items, bone) => {
                backdrop::attach(effect, &items, &bone).map(|()| tr!("Attach to {bone}", bone))
            }
            Picked::Sound(cue, Some(sound)) => {
                backdrop::set_sound(effect, cue, playhead, sound).map(|()| "Change sound".into())
            }
            Picked::Sound(cue, None) => {
                return self.workspace.ask_for_preview_file(Kind::Sound, PreviewFile::Sound(cue));
            }
            Picked::Tab(id) => return tab.preview.review.against = Some(Against::Tab(id)),
        };
        self.finish_edit(edit);
    }

    /// The tabs that the one on show can be compared with.
    pub(super) fn other_tabs(&self) -> Vec<OtherTab> {
        let others = self.tabs().iter().filter(|tab| tab.id != self.tab().id);
        let other = |tab: &crate::tab::Tab| OtherTab {
            id: tab.id,
            title: tab.document.title(),
            source: tab.preview.source(tab.document.last_snapshot(), tab.document.path().map(Into::into)),
        };
        others.map(other).collect()
    }
}
