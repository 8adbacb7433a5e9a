//! What the editor needs of the system.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::chooser::Chooser;
use crate::language::{FontSource, system_fonts};

type Reveal = Arc<dyn Fn(&Path) -> io::Result<()> + Send + Sync>;

/// What the editor needs of the system. Tests supply their own.
#[derive(Clone)]
pub struct Host {
    /// Holds the settings, the autosaves, the log and the user's presets.
    pub folder: PathBuf,
    /// Asks the user for a file.
    pub chooser: Chooser,
    /// Shows a folder in the file manager.
    pub reveal: Reveal,
    /// How long a frame waits for the viewport's picture before it goes on with the last.
    pub picture_wait: Duration,
    /// ALSA's name for the audio device, where other systems use their default. With none, sounds are not played.
    pub audio_device: Option<String>,
    /// The user's languages as tags such as `ja-JP`, the most wanted first.
    pub locales: Vec<String>,
    /// Gives the system's fonts for a language.
    pub fonts: FontSource,
    /// Set to the cause when the graphics device stops working.
    pub device_lost: Arc<OnceLock<String>>,
}

impl Host {
    /// A host with a folder and a file dialog of its own.
    pub fn new(folder: PathBuf, chooser: Chooser) -> Self {
        let (reveal, picture_wait) = (Arc::new(|folder: &Path| open::that_detached(folder)), Duration::from_millis(10));
        Self {
            folder,
            chooser,
            reveal,
            picture_wait,
            audio_device: None,
            locales: Vec::new(),
            fonts: Arc::new(system_fonts),
            device_lost: Arc::default(),
        }
    }

    /// The user's own folder. It can show no file dialog until it is given a window to be their parent.
    pub(crate) fn system() -> Self {
        let chosen = std::env::var_os("MOTEFX_CONFIG_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = chosen.unwrap_or_else(|| dirs::config_dir().unwrap_or_else(std::env::temp_dir).join("motefx"));
        let silent = Self::new(std::path::absolute(&folder).unwrap_or(folder), Arc::new(|_| None));
        Self { audio_device: Some("default".into()), locales: sys_locale::get_locales().collect(), ..silent }
    }

    /// Where the user's presets are kept.
    pub(crate) fn presets_folder(&self) -> PathBuf {
        self.folder.join("presets")
    }

    /// Where autosaves are kept.
    pub fn recovery_folder(&self) -> PathBuf {
        self.folder.join("recovery")
    }
}
