//! Running the program as a user does.

use std::path::Path;
use std::process::Command;

/// What a finished command left behind.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The program, ready to run in `folder` with no display.
pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_motefx"));
    command.current_dir(folder).args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env_remove("RUST_LOG").env("MOTEFX_CONFIG_DIR", folder.join("config"));
    command
}

/// Runs the program in `folder`.
pub fn motefx(folder: &Path, arguments: &[&str]) -> Run {
    Run::of(&mut command(folder, arguments))
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program starts");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    /// Checks the exit code, and that standard error has the words.
    #[track_caller]
    pub fn fails(self, code: i32, words: &str) -> Self {
        assert!(self.code == Some(code) && self.stderr.contains(words), "expected {code} and {words:?}: {self:?}");
        self
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.succeeds().stdout).expect("standard output is JSON")
    }
}

/// A folder to run the program in, which is removed at the end of the test.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// Makes one that holds `effect` as `effect.json`.
    pub fn with(effect: &serde_json::Value) -> Self {
        let sandbox = Self(tempfile::Builder::new().prefix("мои effects").tempdir().expect("a temporary folder"));
        sandbox.write("effect.json", motefx_effect::pretty_json(effect));
        sandbox
    }

    pub fn path(&self, relative: &str) -> std::path::PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(relative), bytes).expect("the file is written");
    }

    pub fn read(&self, relative: &str) -> Vec<u8> {
        std::fs::read(self.path(relative)).expect("the file is there")
    }

    pub fn image(&self, relative: &str) -> image::RgbaImage {
        image::load_from_memory(&self.read(relative)).expect("it is an image").into_rgba8()
    }

    /// The program, with arguments that are separated by spaces.
    pub fn command(&self, line: &str) -> Command {
        command(self.0.path(), &line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run(&self, line: &str) -> Run {
        motefx(self.0.path(), &line.split_whitespace().collect::<Vec<_>>())
    }

    /// Runs it as on a machine with no graphics adapter.
    pub fn run_without_gpu(&self, line: &str) -> Run {
        Run::of(self.command(line).env("WGPU_BACKEND", "noop"))
    }
}
