//! Everything that opens over the panels. A dialog is given what it reads, and returns the [`Action`] that it asks for.

mod bake;
mod build;
mod folder;
mod frame;
mod help;
mod import;
mod library;
mod move_file;
pub mod picker;
mod prompt;
mod recolor;
mod rescale;
mod texture;
mod video;

use std::path::PathBuf;

use eframe::egui_wgpu::RenderState;
use egui::Context;
use motefx_effect::graph::Node;
use motefx_effect::model::{Item, Module};
use motefx_effect::{Asset, Effect};

pub use self::bake::BakeDialog;
pub use self::build::BuildDialog;
pub use self::folder::FolderBrowser;
pub use self::help::{Shortcuts, about};
pub use self::import::ImportDialog;
pub use self::library::Library;
pub use self::move_file::MoveDialog;
pub use self::prompt::{QuestionDialog, wait_for_file_dialog};
pub use self::recolor::RecolorDialog;
pub use self::rescale::Rescale;
pub use self::texture::TextureDialog;
pub use self::video::VideoDialog;
use crate::chooser::{ChosenFile, FileRequest};
use crate::commands::Command;
use crate::presets::Preset;
use crate::requests::Requests;
use crate::tab::TabId;
use crate::thumbnails::EffectThumbnails;
use crate::workspace::Continuation;

/// What a dialog asks the editor to do.
pub enum Action {
    Run(Command),
    AddItem(Box<Item>),
    /// With the name of the undo step.
    AddModule(Box<Module>, String),
    AddNode(Box<Node>),
    OpenPreset(Preset),
    AddPreset(Preset),
    VariantOfPreset(Preset),
    SetEffect {
        tab: TabId,
        effect: Box<Effect>,
        label: &'static str,
    },
    SetBakes {
        tab: TabId,
        bakes: Vec<motefx_effect::model::Bake>,
        label: &'static str,
    },
    Picked(Picked),
    Import(PathBuf),
    /// Replaces an import with one that was made with other options, from the files `inputs`.
    ShowImport {
        tab: TabId,
        effect: Box<Effect>,
        inputs: Vec<PathBuf>,
    },
    DiscardTab(TabId),
    /// The file is given to [`Dialog::take_file`].
    ChooseFile(FileRequest),
    Answer(Continuation),
}

/// What is picked from a list of bones, sounds or tabs.
pub enum Picked {
    /// For these items, where `None` is the whole effect.
    Bone(Vec<Option<u32>>, String),
    /// For the cue at this index, or else for a new one. With no asset, a file is to be chosen.
    Sound(Option<usize>, Option<Asset>),
    Tab(u64),
}

/// Whether a dialog stays after this frame, and what it asks for.
pub enum Outcome {
    Open(Option<Action>),
    Closed(Option<Action>),
}

impl Outcome {
    fn new(closed: bool, action: Option<Action>) -> Self {
        if closed { Self::Closed(action) } else { Self::Open(action) }
    }
}

/// What dialogs keep from one opening to the next.
#[derive(Default)]
pub struct Memory {
    video: video::Choices,
    pub thumbnails: EffectThumbnails,
    bake: bake::Choices,
}

pub struct DialogContext<'a> {
    gpu: Option<&'a RenderState>,
    memory: &'a mut Memory,
    requests: &'a mut Requests,
}

pub trait Dialog {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome;

    /// Receives the answer to its [`Action::ChooseFile`].
    fn take_file(&mut self, _file: ChosenFile) {}

    /// Whether all that it does to the document is one undo step, which lasts until it closes.
    fn holds_step(&self) -> bool {
        false
    }

    /// Whether playback should rest while it is open, and leave the machine to it.
    fn hides_viewport(&self) -> bool {
        false
    }

    /// Whether it is writing files, which closing the window would cut short.
    fn is_writing(&self) -> bool {
        false
    }

    /// Whether it is waiting for an answer.
    fn is_question(&self) -> bool {
        false
    }
}

/// The open dialogs. The last is shown, and the others wait under it.
#[derive(Default)]
pub struct Dialogs {
    stack: Vec<Box<dyn Dialog>>,
    pub memory: Memory,
}

impl Dialogs {
    pub fn open(&mut self, dialog: impl Dialog + 'static) {
        self.stack.push(Box::new(dialog));
    }

    pub fn show(&mut self, ctx: &Context, gpu: Option<&RenderState>, requests: &mut Requests) -> Option<Action> {
        match self.stack.last_mut()?.show(ctx, &mut DialogContext { gpu, memory: &mut self.memory, requests }) {
            Outcome::Open(action) => action,
            Outcome::Closed(action) => {
                self.stack.pop();
                ctx.request_repaint();
                action
            }
        }
    }

    /// How many are open.
    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    /// Gives a file to the dialog that was on top when there were `depth`.
    pub fn give_file(&mut self, depth: usize, file: ChosenFile) {
        if let Some(dialog) = depth.checked_sub(1).and_then(|index| self.stack.get_mut(index)) {
            dialog.take_file(file);
        }
    }

    pub fn hold_step(&self) -> bool {
        self.stack.iter().any(|dialog| dialog.holds_step())
    }

    pub fn hide_viewport(&self) -> bool {
        self.stack.iter().any(|dialog| dialog.hides_viewport())
    }

    pub fn are_writing(&self) -> bool {
        self.stack.iter().any(|dialog| dialog.is_writing())
    }

    pub fn await_answer(&self) -> bool {
        self.stack.last().is_some_and(|dialog| dialog.is_question())
    }
}
