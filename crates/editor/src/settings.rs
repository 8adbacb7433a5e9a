//! What the editor remembers from one run to the next.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::panels::BudgetChoice;
use super::session::Session;
use super::viewport::ViewSettings;
use crate::language::{Language, tr};

const MOST_RECENT: usize = 12;
const MOST_VIEWS: usize = 256;
pub const SCALES: std::ops::RangeInclusive<f32> = 0.6..=2.5;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// The files that were last saved while the viewport was in 2D, the latest first.
    saved_in_2d: Vec<PathBuf>,
    pub layout: Layout,
    pub scale: f32,
    /// Without one, it is the system's.
    pub language: Option<Language>,
    /// The window's size, before `scale`.
    pub window: [f32; 2],
    pub maximised: bool,
    /// The sections that are not open or closed as they start.
    pub folds: BTreeSet<String>,
    pub view: ViewSettings,
    pub budget: BudgetChoice,
    pub session: Session,
    /// The colours that were kept in the picker.
    pub swatches: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub emitters: Pane,
    pub inspector: Pane,
    pub timeline: Pane,
    /// While it is shown, it takes the place of the timeline.
    pub graph: Pane,
    /// It is shown only while a project is open.
    pub project: Pane,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pane {
    pub shown: bool,
    pub size: f32,
}

impl Default for Layout {
    fn default() -> Self {
        let [emitters, inspector, timeline, project] =
            [248.0, 352.0, 200.0, 256.0].map(|size| Pane { shown: true, size });
        Self { emitters, inspector, timeline, project, graph: Pane { shown: false, size: 480.0 } }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            saved_in_2d: Vec::new(),
            layout: Layout::default(),
            scale: 1.0,
            language: None,
            window: [1440.0, 900.0],
            maximised: false,
            folds: BTreeSet::new(),
            view: ViewSettings::default(),
            budget: BudgetChoice::default(),
            session: Session::default(),
            swatches: Vec::new(),
        }
    }
}

fn file_in(folder: &Path) -> PathBuf {
    folder.join("settings.json")
}

impl Settings {
    /// Reads the settings. A damaged file is set aside, and the defaults come with a message that says so.
    pub fn load(folder: &Path) -> (Self, Option<String>) {
        let file = file_in(folder);
        match Self::read(folder) {
            Ok(settings) => (settings, None),
            Err(_) if !file.exists() => (Self::default(), None),
            Err(why) => {
                let aside = folder.join("settings.damaged.json");
                let kept = if std::fs::rename(&file, &aside).is_ok() { aside } else { file };
                let message = tr!(
                    "The settings file was damaged ({why}), so the layout and recent files were reset. It is kept as {kept}.",
                    why,
                    kept = kept.display()
                );
                (Self::default(), Some(message))
            }
        }
    }

    pub fn read(folder: &Path) -> Result<Self, String> {
        let json = motefx_effect::parse_json(&motefx_assets::read_file(&file_in(folder))?)
            .map_err(|error| error.to_string())?;
        let mut settings: Self = serde_json::from_value(json).map_err(|error| error.to_string())?;
        settings.scale = settings.scale.clamp(*SCALES.start(), *SCALES.end());
        settings.window = settings.window.map(|side| side.clamp(480.0, 8192.0));
        settings.recent.truncate(MOST_RECENT);
        Ok(settings)
    }

    /// Writes the settings, keeping the recent files that another editor has added.
    pub fn save(&mut self, folder: &Path) -> Result<(), String> {
        let file = file_in(folder);
        let mut theirs = Self::read(folder).map(|settings| settings.recent).unwrap_or_default();
        theirs.retain(|path| !self.recent.contains(path));
        self.recent.extend(theirs);
        self.recent.truncate(MOST_RECENT);
        std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        motefx_assets::write_file(&file, &serde_json::to_vec_pretty(self).map_err(|error| error.to_string())?)
    }

    pub fn remember_view(&mut self, path: &Path, in_2d: bool) {
        self.saved_in_2d.retain(|other| other != path);
        if in_2d && path.to_str().is_some() {
            self.saved_in_2d.insert(0, path.to_owned());
            self.saved_in_2d.truncate(MOST_VIEWS);
        }
    }

    pub fn was_saved_in_2d(&self, path: &Path) -> bool {
        self.saved_in_2d.iter().any(|saved| saved == path)
    }

    pub fn remember(&mut self, path: &Path) {
        // JSON cannot hold a name that is not Unicode.
        if path.to_str().is_some() {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT);
        }
    }
}
