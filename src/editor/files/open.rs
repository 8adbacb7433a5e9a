//! Opening, dropping, reloading and recovering.

use std::path::{Path, PathBuf};

use motefx_assets::{IMAGE_EXTENSIONS, Loader, MESH_EXTENSIONS};
use motefx_effect::model::{Emitter, MeshRenderer, Renderer};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect, Parsed, Value};

use super::file_name;
use crate::editor::autosave::Orphan;
use crate::editor::chooser::Request;
use crate::editor::dialogs::{ImportDialog, Prompt};
use crate::editor::document::Document;
use crate::editor::edits::{emitters, fields, templates, textures};
use crate::editor::inspector::FileWanted;
use crate::editor::tab::{Tab, TabId};
use crate::editor::watch::Stamp;
use crate::editor::{Editor, notices};
use crate::library;

/// What the editor starts with: the first of these that the library has.
const FIRST_PRESETS: [&str; 2] = ["campfire", "fire"];

fn parse(file: &[u8]) -> Result<Parsed, String> {
    Effect::parse(file).map_err(|error| error.to_string())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

impl Editor {
    /// Shows a document in a new tab, which takes the place of a stand-in that was only looked at.
    pub(in crate::editor) fn add_tab(&mut self, document: Document) -> TabId {
        self.tab_mut().document.end_frame(false);
        let replaced = (self.tab().is_stand_in && self.tab().document.is_untouched()).then_some(self.tab().id);
        self.active += 1;
        self.tabs.insert(self.active, Tab::new(document));
        replaced.into_iter().for_each(|id| self.remove_tab(id));
        self.ctx.request_repaint();
        self.tab().id
    }

    pub(in crate::editor) fn open_first_preset(&mut self) {
        let first = FIRST_PRESETS.into_iter().find_map(library::preset).and_then(|file| parse(file).ok());
        first.into_iter().for_each(|parsed| self.open_copy(&parsed.effect, None));
        self.tab_mut().is_stand_in = true;
    }

    /// Opens an effect of the user's presets, or any other whose paths start from `folder`, as a new document.
    pub(in crate::editor) fn open_copy(&mut self, effect: &Effect, folder: Option<&Path>) {
        let mut document = Document::new(rebased(effect, folder, library::loader(None).folder()), None);
        // The first emitter is often a faint backdrop. The one that covers most is what an artist will want to change.
        let most = |value: &Value| value.channels().map(|channel| channel.extent().1[0]).fold(0.0, f32::max);
        let weight = |emitter: &&Emitter| (most(&emitter.emission.rate) * most(&emitter.size) * 1000.0) as u64;
        document.selection.select(effect.emitters.iter().rev().max_by_key(weight).map(|emitter| emitter.id));
        self.add_tab(document);
    }

    pub(in crate::editor) fn ask_to_open(&mut self) {
        self.choose_file(Request::open("Open an effect", "Effects", &["json"]), |editor, path| editor.open(&path));
    }

    pub(in crate::editor) fn ask_to_import(&mut self) {
        let request = Request::open("Import an effect", "Other tools' effects", motefx_import::EXTENSIONS);
        self.choose_file(request, ImportDialog::open);
    }

    /// Opens an effect file or a `preset:NAME`, or offers to import another tool's file.
    pub fn open(&mut self, path: &Path) {
        if let Err(why) = self.try_open(path) {
            eprintln!("{}: {why}", path.display());
            self.show(Prompt::new(format!("Cannot open {}", file_name(path)), format!("{}\n\n{why}", path.display())));
        }
    }

    fn try_open(&mut self, path: &Path) -> Result<(), String> {
        if let Some(name) = library::preset_in(path) {
            let file = library::preset(name).ok_or("There is no such preset. The Presets menu lists them all.")?;
            self.open_copy(&parse(file)?.effect, None);
            return Ok(());
        }
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if let Some(id) = self.tab_of_file(&path) {
            self.activate(id);
            self.check_disk(id);
            return Ok(());
        }
        let file = motefx_assets::read_file(&path)?;
        let parsed = match parse(&file) {
            Err(_) if motefx_import::recognise(&file).is_some() => {
                ImportDialog::open(self, path);
                return Ok(());
            }
            parsed => parsed?,
        };
        for warning in &parsed.warnings {
            notices::warning(&self.ctx, format!("{}: {warning}", file_name(&path)));
        }
        self.settings.remember(&path);
        self.save_settings();
        self.add_tab(Document::new(parsed.effect, Some(path)));
        Ok(())
    }

    fn tab_of_file(&self, path: &Path) -> Option<TabId> {
        let real = path.canonicalize().ok()?;
        let is_same = |tab: &&Tab| tab.document.path().and_then(|own| own.canonicalize().ok()).as_ref() == Some(&real);
        self.tabs.iter().find(is_same).map(|tab| tab.id)
    }

    pub(in crate::editor) fn take_dropped_files(&mut self) {
        let files = self.ctx.input(|input| input.raw.dropped_files.clone());
        if !files.is_empty() && self.dialogs.iter().any(|dialog| dialog.holds_step()) {
            return notices::info(&self.ctx, "Close the dialog, and drop the file again.");
        }
        for path in files.iter().map(|file| file.path()) {
            if has_extension(path, IMAGE_EXTENSIONS) {
                self.use_dropped_asset(path, Kind::Texture);
            } else if has_extension(path, MESH_EXTENSIONS) {
                self.use_dropped_asset(path, Kind::Mesh);
            } else {
                self.open(path);
            }
        }
    }

    fn link(&mut self, path: &Path, kind: Kind) -> Option<Asset> {
        let linked = self.tab_mut().preview.loader.link(path, kind);
        linked.map_err(|why| self.show(Prompt::new(format!("Cannot use {}", file_name(path)), why))).ok()
    }

    /// Gives an image or a mesh to the selected emitters, or to a new one.
    fn use_dropped_asset(&mut self, path: &Path, kind: Kind) {
        let Some(asset) = self.link(path, kind) else { return };
        let document = &mut self.tabs[self.active].document;
        if document.selection.emitters.is_empty() {
            let mut emitter = templates::basic();
            emitter.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if let Err(why) = emitters::add(document, vec![emitter]) {
                return notices::error(&self.ctx, why);
            }
        }
        for emitter in emitters::selected_mut(document) {
            if kind == Kind::Texture
                && matches!(emitter.renderer, Renderer::None(_) | Renderer::Point(_) | Renderer::Line(_))
            {
                fields::change_type(&mut emitter.renderer, "billboard");
            }
            let before = emitter.clone();
            match (&mut emitter.renderer, kind) {
                (renderer, Kind::Texture) => {
                    renderer.material_mut().into_iter().for_each(|own| own.texture = asset.clone())
                }
                (Renderer::Mesh(own), _) => own.mesh = asset.clone(),
                (renderer, _) => {
                    let mut drawn = MeshRenderer::default();
                    drawn.mesh = asset.clone();
                    *renderer = Renderer::Mesh(drawn);
                }
            }
            textures::suit_changed(&before, emitter);
        }
        document.describe(format!("Use {}", file_name(path)));
    }

    /// Lets the user choose a file for a field of the selected emitters.
    pub(in crate::editor) fn ask_for_asset(&mut self, FileWanted { field, kind }: FileWanted) {
        let request = match kind {
            Kind::Mesh => Request::open("Choose a mesh", "Meshes", MESH_EXTENSIONS),
            _ => Request::open("Choose an image", "Images", IMAGE_EXTENSIONS),
        };
        let (tab, ids) = (self.tab().id, self.tab().document.selection.emitters.clone());
        self.choose_file(request, move |editor, path| {
            let Some(asset) = editor.activate(tab).then(|| editor.link(&path, kind)).flatten() else { return };
            let document = &mut editor.tab_mut().document;
            for emitter in document.effect.emitters.iter_mut().filter(|emitter| ids.contains(&emitter.id)) {
                let before = emitter.clone();
                fields::set_asset(emitter, field, &asset);
                textures::suit_changed(&before, emitter);
            }
            document.describe(format!("Use {}", file_name(&path)));
        });
    }

    /// Takes in whatever has changed among a tab's files.
    pub(in crate::editor) fn check_disk(&mut self, id: TabId) {
        let ctx = self.ctx.clone();
        let Some(tab) = self.tab_by_id(id) else { return };
        tab.preview.reload_assets();
        let Some(path) = tab.document.path().map(Path::to_owned) else { return };
        let stamp = Stamp::of(&path);
        if std::mem::replace(&mut tab.stamp, stamp) == stamp {
            return;
        }
        let name = file_name(&path);
        let effect = match motefx_assets::read_file(&path).and_then(|file| parse(&file)) {
            Ok(parsed) if tab.document.saved() == Some(&parsed.effect) => return,
            Ok(parsed) => parsed.effect,
            Err(why) => {
                tab.set_saved(path, None);
                return notices::warning(
                    &ctx,
                    format!("{name} changed on disk and cannot be read, so what is open here stays. {why}"),
                );
            }
        };
        // A file that was unreadable for a moment is no reason to ask.
        let has_edits = tab.last_synced.as_ref() != Some(&tab.document.effect) && tab.document.effect != effect;
        tab.set_saved(path, Some(effect.clone()));
        let reload = move |editor: &mut Self| {
            let Some(tab) = editor.tab_by_id(id) else { return };
            tab.document.effect = effect;
            tab.document.describe("Reload from disk");
            tab.document.end_frame(false);
        };
        if has_edits {
            self.activate(id);
            let text = "Reloading replaces your unsaved edits. You can undo it.";
            self.show(
                Prompt::new(format!("{name} changed on disk"), text).button("Reload", reload).cancel("Keep my edits"),
            );
        } else {
            reload(self);
            notices::info(&ctx, format!("Reloaded {name}"));
        }
    }

    pub(in crate::editor) fn offer_recovery(&mut self, mut orphans: Vec<Orphan>) {
        for Orphan { effect, slot, .. } in orphans.extract_if(.., |orphan| orphan.effect.is_err()) {
            let aside = slot.file().with_extension("damaged");
            if let (Err(why), Ok(())) = (effect, std::fs::rename(slot.file(), &aside)) {
                notices::warning(
                    &self.ctx,
                    format!("An autosave cannot be read ({why}). It is kept as {}.", aside.display()),
                );
                slot.delete();
            }
        }
        let documents: Vec<Document> = orphans.iter().filter_map(recovered).collect();
        if documents.is_empty() {
            return;
        }
        let titles: Vec<String> = documents.iter().map(|document| format!("•  {}", document.title())).collect();
        let text = format!("MoteFX did not close properly. These effects had unsaved edits:\n\n{}", titles.join("\n"));
        self.show(Prompt::new("Recover unsaved work?", text).cancel("Later").choice(
            ["Recover", "Discard"],
            |editor, choice| {
                for (orphan, document) in orphans.into_iter().zip(documents) {
                    if choice == 0 {
                        let stale = document.path().and_then(|path| editor.tab_of_file(path));
                        let id = editor.add_tab(document);
                        editor.autosave.adopt(id, orphan.slot);
                        let stale =
                            stale.filter(|&id| editor.tab_by_id(id).is_some_and(|tab| !tab.document.is_modified()));
                        stale.into_iter().for_each(|id| editor.remove_tab(id));
                    } else {
                        orphan.slot.delete();
                    }
                }
            },
        ));
    }
}

fn recovered(orphan: &Orphan) -> Option<Document> {
    let path: Option<PathBuf> = orphan.origin.path.clone();
    let to = library::loader(path.as_deref());
    Some(Document::unsaved(rebased(orphan.effect.as_ref().ok()?, orphan.origin.folder.as_deref(), to.folder()), path))
}

/// An effect whose paths start from `from`, as seen from `to`.
pub(in crate::editor) fn rebased(effect: &Effect, from: Option<&Path>, to: &Path) -> Effect {
    match from.filter(|from| *from != to) {
        Some(from) => Loader::new(library::TEXTURES, from).rebased(effect, to),
        None => effect.clone(),
    }
}
