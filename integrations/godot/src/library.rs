//! The effect files that are in use, which are read again when they change.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::SystemTime;

use godot::classes::{FileAccess, ProjectSettings, ResourceLoader};
use godot::prelude::*;
use motefx_sim::motefx_effect::limits::FILE_BYTES;
use motefx_sim::{Pack, Program};

use crate::draw::{LayerResources, SharedResources};
use crate::report;

thread_local! {
    static LIBRARY: RefCell<Library> = RefCell::default();
}

#[derive(Default)]
struct Library {
    files: HashMap<String, Rc<EffectFile>>,
    /// The present version of each file, by its program's address.
    versions: HashMap<*const Program, Rc<Version>>,
    pack: Pack,
    shared: SharedResources,
}

/// An effect's file, and the last good version of it.
pub struct EffectFile {
    pub path: String,
    on_disk: PathBuf,
    stamp: Cell<Option<(SystemTime, u64)>>,
    version: RefCell<Option<Rc<Version>>>,
}

/// A compiled effect, with what Godot needs to draw each of its layers.
pub struct Version {
    pub program: Arc<Program>,
    pub layers: Vec<LayerResources>,
}

/// A program that is no longer wanted, and the one that takes its place.
pub struct Change {
    pub file: Rc<EffectFile>,
    pub old: Option<Arc<Program>>,
    pub new: Option<Arc<Program>>,
}

impl EffectFile {
    pub fn version(&self) -> Option<Rc<Version>> {
        self.version.borrow().clone()
    }

    pub fn program(&self) -> Option<Arc<Program>> {
        self.version().map(|version| version.program.clone())
    }

    /// Godot's own times are in whole seconds, which would miss a second edit. A file in an exported game has none.
    fn read_stamp(&self) -> Option<(SystemTime, u64)> {
        let metadata = std::fs::metadata(&self.on_disk).ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }
}

impl Library {
    /// Returns whether the file was good. If not, the cause is logged and the last version stays.
    fn read(&mut self, file: &EffectFile) -> bool {
        file.stamp.set(file.read_stamp());
        match self.compile(&file.path) {
            Ok(version) => {
                let version = Rc::new(version);
                self.forget(file);
                self.versions.insert(Arc::as_ptr(&version.program), version.clone());
                file.version.replace(Some(version));
                true
            }
            Err(cause) => {
                report(&file.path, cause);
                false
            }
        }
    }

    fn compile(&mut self, path: &str) -> Result<Version, String> {
        let read_asset = |asset: &str| read_bytes(&beside(path, asset));
        let program = self.pack.load(&read_bytes(path)?, read_asset).map_err(|error| error.to_string())?;
        for warning in program.warnings() {
            godot_warn!("MoteFX: {path}: {warning}");
        }
        let layers = program.layers().iter().map(|layer| LayerResources::new(&program, layer, &mut self.shared));
        let layers = layers.collect::<Result<_, _>>()?;
        Ok(Version { program, layers })
    }

    fn forget(&mut self, file: &EffectFile) {
        if let Some(version) = file.version.take() {
            self.versions.remove(&Arc::as_ptr(&version.program));
        }
    }
}

/// The file at a path of Godot's. It is read if it is not in use already.
pub fn open(path: &GString) -> Rc<EffectFile> {
    LIBRARY.with_borrow_mut(|library| {
        if let Some(file) = library.files.get(&path.to_string()) {
            return file.clone();
        }
        let on_disk = ProjectSettings::singleton().globalize_path(path).to_string().into();
        let file = EffectFile { path: path.to_string(), on_disk, stamp: Cell::default(), version: RefCell::default() };
        library.read(&file);
        library.files.entry(path.to_string()).or_insert(Rc::new(file)).clone()
    })
}

/// The version that a program belongs to, while that is the present one.
pub fn version_of(program: &Arc<Program>) -> Option<Rc<Version>> {
    LIBRARY.with_borrow(|library| library.versions.get(&Arc::as_ptr(program)).cloned())
}

pub fn with_shared<T>(work: impl FnOnce(&mut SharedResources) -> T) -> T {
    LIBRARY.with_borrow_mut(|library| work(&mut library.shared))
}

/// Reads the files that have changed, and drops those that no node or resource refers to.
pub fn refresh() -> Vec<Change> {
    LIBRARY.with_borrow_mut(|library| {
        let mut changes = Vec::new();
        let mut files = std::mem::take(&mut library.files);
        files.retain(|path, file| {
            let is_used = Rc::strong_count(file) > 1 || ResourceLoader::singleton().has_cached(path.as_str());
            let old = file.program();
            if !is_used {
                library.forget(file);
            }
            if !is_used || file.read_stamp() != file.stamp.get() && library.read(file) {
                changes.push(Change { file: file.clone(), old, new: file.program() });
            }
            is_used
        });
        library.files = files;
        library.shared.drop_unused();
        changes
    })
}

pub fn shut_down() {
    LIBRARY.take();
}

/// The path of a file that an effect names.
pub fn beside(effect: &str, asset: &str) -> String {
    format!("{}{asset}", &effect[..effect.rfind('/').map_or(0, |slash| slash + 1)])
}

pub fn read_bytes(path: &str) -> Result<Vec<u8>, String> {
    let Some(mut file) = FileAccess::open(path, godot::classes::file_access::ModeFlags::READ) else {
        return Err(format!("it cannot be opened ({:?})", FileAccess::get_open_error()));
    };
    let length = file.get_length();
    if length > FILE_BYTES as u64 {
        return Err(format!("it is over the limit of {} MiB", FILE_BYTES >> 20));
    }
    Ok(file.get_buffer(length as i64).as_slice().to_vec())
}
