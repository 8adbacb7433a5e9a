//! Renders a graph, or one of its nodes, to a texture or a flipbook.

use std::path::PathBuf;

use eframe::egui_wgpu::RenderState;
use egui::Context;
use motefx_assets::Loader;
use motefx_bake::{Destination, TextureSettings, render_texture};
use motefx_effect::Effect;

use super::frame::{Place, buttons, choice_row, row, window};
use super::{Action, Dialog, DialogContext, Outcome};
use crate::chooser::{ChosenFile, FileRequest};
use crate::graph::Site;
use crate::job::Job;
use crate::language::tr;
use crate::tab::Tab;
use crate::theme;
use crate::widgets::{self, NumberField};

pub struct TextureDialog {
    effect: Effect,
    site: Site,
    loader: Loader,
    /// The files that the effect is made from.
    inputs: Vec<PathBuf>,
    gpu: RenderState,
    settings: TextureSettings,
    chosen: Option<ChosenFile>,
    job: Option<Job<Result<PathBuf, String>>>,
    failure: Option<String>,
}

impl TextureDialog {
    /// `node` is the place of the node that it starts with, if that is not the output.
    pub fn new(tab: &Tab, site: Site, node: Option<usize>, gpu: RenderState) -> Self {
        let effect = tab.document.effect.clone();
        let node = node.and_then(|index| site.graph(&effect)?.nodes.get(index));
        let node = node.filter(|node| node.tag() != "output" && !node.name.is_empty()).map(|node| node.name.clone());
        let (settings, loader) = (TextureSettings { node, ..TextureSettings::default() }, tab.preview.loader.clone());
        Self { effect, site, loader, inputs: tab.files(), gpu, settings, chosen: None, job: None, failure: None }
    }

    fn rows(&mut self, ui: &mut egui::Ui) {
        let nodes = self.site.graph(&self.effect).into_iter().flat_map(|graph| &graph.nodes);
        let named = nodes.filter(|node| node.tag() != "output" && !node.name.is_empty());
        let options: Vec<_> =
            [(None, "Output")].into_iter().chain(named.map(|node| (Some(node.name.clone()), &*node.name))).collect();
        let TextureSettings { node, size: [width, height], frames, seconds, as_data, .. } = &mut self.settings;
        choice_row(ui, "Node", "The node whose result is drawn.", node, &options);
        for (label, side) in [("Width", width), ("Height", height)] {
            let field = NumberField::new(side, label).unit("px").limit(1, 8192).slider(16, 1024);
            row(ui, label, "The size of one frame.", |ui, width| ui.add(field.width(width)));
        }
        let field = NumberField::new(frames, "Frames").limit(1, 4096).slider(1, 64);
        let hint = "More than one makes a flipbook. Over it, age runs from 0 to 1 and every speed comes round.";
        row(ui, "Frames", hint, |ui, width| ui.add(field.width(width)));
        if *frames > 1 {
            let field = NumberField::new(seconds, "Length").unit("s").limit(0.01, 3600).slider(0.1, 5);
            row(ui, "Length", "The time that the frames cover.", |ui, width| ui.add(field.width(width)));
        }
        let hint = "Stores the numbers as they are, for a mask or a flow map, and not as sRGB colour. A node that gives one or two numbers always is.";
        row(ui, "Data", hint, |ui, _| widgets::checkbox(ui, as_data, "Data"));
    }

    fn request(&self) -> FileRequest {
        let node =
            self.settings.node.as_deref().unwrap_or("texture").replace(|letter: char| !letter.is_alphanumeric(), "_");
        // A grid in its name sets the flipbook of a material that is given the file.
        let stem = match self.settings.grid() {
            [1, 1] => node,
            [columns, rows] => format!("{node}_{columns}x{rows}"),
        };
        FileRequest::save("Save the texture", "PNG images", &stem, &["png"])
    }

    fn start(&self, ctx: &Context, path: PathBuf) -> Job<Result<PathBuf, String>> {
        let (effect, site, settings, gpu) = (self.effect.clone(), self.site, self.settings.clone(), self.gpu.clone());
        let (mut loader, destination) =
            (self.loader.clone(), Destination { inputs: self.inputs.clone(), ..Destination::new(&path) });
        Job::start(ctx, move || {
            let effect = loader.embed(&effect).map_err(|why| why.to_string())?;
            let material = site.material(&effect).ok_or("the material is gone")?;
            let rendered = render_texture(&gpu.device, &gpu.queue, material, &effect.parameters, &settings);
            rendered.and_then(|rendered| rendered.write(&destination)).map(|()| path).map_err(|why| why.to_string())
        })
    }
}

impl Dialog for TextureDialog {
    fn show(&mut self, ctx: &Context, context: &mut DialogContext) -> Outcome {
        match self.chosen.take() {
            Some(ChosenFile { path, is_taken: true }) => {
                self.failure = Some(tr!("{path} exists already.", path = path.display()))
            }
            Some(ChosenFile { path, .. }) => (self.job, self.failure) = (Some(self.start(ctx, path)), None),
            None => {}
        }
        match self.job.as_mut().and_then(Job::take).map(Result::flatten) {
            Some(Ok(path)) => {
                context.requests.info(tr!("Saved {path}", path = path.display()));
                return Outcome::Closed(None);
            }
            Some(Err(why)) => (self.job, self.failure) = (None, Some(why)),
            None => {}
        }
        let (mut pressed, is_idle) = (None, self.job.is_none());
        let dismissed = window(ctx, "Render to a texture", 320.0, Place::Middle, |ui| {
            ui.add_enabled_ui(is_idle, |ui| {
                self.rows(ui);
                if let Some(why) = self.settings.check().err().or(self.failure.clone()) {
                    ui.colored_label(theme::ERROR, why);
                }
                pressed = buttons(ui, &[if is_idle { "Save…" } else { "Rendering…" }, "Cancel"]);
            });
        });
        let saves = pressed == Some(0) && self.settings.check().is_ok();
        Outcome::new(is_idle && dismissed || pressed == Some(1), saves.then(|| Action::ChooseFile(self.request())))
    }

    fn take_file(&mut self, file: ChosenFile) {
        self.chosen = Some(file);
    }

    fn is_writing(&self) -> bool {
        self.job.is_some()
    }
}
