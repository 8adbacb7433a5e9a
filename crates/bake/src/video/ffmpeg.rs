//! The system's `ffmpeg`, which encodes a video.
//!
//! It sees only a pipe and two files in a temporary folder. No name that a user chose reaches it, so none can be taken for
//! an option or a protocol.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::{Container, SOUND_RATE, VideoSettings};
use crate::Error;

const HOW_TO_GET: &str = cfg_select! {
    windows => "install it with `winget install ffmpeg`",
    target_os = "macos" => "install it with `brew install ffmpeg`",
    _ => "install your system's ffmpeg package, as with `sudo apt install ffmpeg`",
};

/// An encoder's name, and the options for a picture with no visible loss.
type Encoder = (&'static str, &'static str);

impl Container {
    /// The encoders of its pictures and of its sound, from the best. A build of ffmpeg may lack any of them.
    fn encoders(self) -> [&'static [Encoder]; 2] {
        match self {
            Self::Mp4 => [
                &[("libx264", "-crf 17 -preset fast"), ("libopenh264", "-b:v 16M"), ("mpeg4", "-q:v 2")],
                &[("aac", "-b:a 192k")],
            ],
            Self::WebM => [
                &[("libvpx-vp9", "-crf 24 -b:v 0 -row-mt 1 -cpu-used 4"), ("libvpx", "-crf 6 -b:v 16M")],
                &[("libopus", "-b:a 160k"), ("libvorbis", "-q:a 6")],
            ],
        }
    }
}

/// An `ffmpeg` that has been found to run.
#[derive(Clone, Debug)]
pub struct Ffmpeg {
    program: PathBuf,
    encoders: Vec<String>,
}

fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    #[cfg(windows)]
    {
        const NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, NO_WINDOW);
    }
    command.args(["-hide_banner", "-loglevel", "error"]).stdin(Stdio::null());
    command
}

impl Ffmpeg {
    /// The one that `MOTEFX_FFMPEG` names, or else the one on the path. The error says how to get it.
    pub fn find() -> Result<Self, Error> {
        if let Some(named) = std::env::var_os("MOTEFX_FFMPEG").filter(|named| !named.is_empty()) {
            return Self::at(named);
        }
        // A program that is started from the Finder does not have Homebrew on its path.
        let homebrew = ["/opt/homebrew/bin/ffmpeg", "/usr/local/bin/ffmpeg"].into_iter();
        let mut others = homebrew.filter(|_| cfg!(target_os = "macos"));
        Self::at("ffmpeg").or_else(|missing| others.find_map(|path| Self::at(path).ok()).ok_or(missing))
    }

    /// The one at this path.
    pub fn at(program: impl Into<PathBuf>) -> Result<Self, Error> {
        let program = program.into();
        let cause = match command(&program).arg("-encoders").output() {
            Ok(listed) if listed.status.success() => {
                let listed = String::from_utf8_lossy(&listed.stdout);
                let names = listed.lines().filter_map(|line| line.split_whitespace().nth(1));
                return Ok(Self { encoders: names.map(str::to_owned).collect(), program });
            }
            Ok(listed) => format!("does not work ({})", listed.status),
            Err(error) if error.kind() == ErrorKind::NotFound => "was not found".into(),
            Err(error) => format!("cannot be started ({error})"),
        };
        let (name, otherwise) = (program.display(), "or from ffmpeg.org, or set MOTEFX_FFMPEG to where it is");
        Err(Error::Failed(format!("a video needs ffmpeg, and `{name}` {cause}; {HOW_TO_GET} {otherwise}")))
    }

    fn choose(&self, wanted: &[Encoder]) -> Result<Encoder, Error> {
        let found = wanted.iter().find(|(name, _)| self.encoders.iter().any(|own| own == name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = wanted.iter().map(|(name, _)| *name).collect();
            let names = names.join(" or ");
            Error::Failed(format!("this ffmpeg has no {names} encoder; get a full build, or choose the other format"))
        })
    }

    /// Starts to encode. `sound` is stereo, in little-endian 32-bit floats.
    pub(super) fn start(&self, settings: &VideoSettings, sound: Option<&[u8]>) -> Result<Encoding, Error> {
        let failed = |error: std::io::Error| Error::Failed(format!("cannot start ffmpeg: {error}"));
        let folder = tempfile::Builder::new().prefix("motefx-video-").tempdir().map_err(failed)?;
        let file = |name: &str| OsString::from_iter(["file:".as_ref(), folder.path().join(name).as_os_str()]);
        let (mut command, [width, height]) = (command(&self.program), settings.size);
        let [pictures, sounds] = settings.container.encoders();
        let input = format!("-f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {}", settings.fps);
        command.args(input.split(' ')).args(["-i", "pipe:0"]);
        if let Some(sound) = sound {
            std::fs::write(folder.path().join(SOUND), sound).map_err(failed)?;
            let (encoder, options) = self.choose(sounds)?;
            command.args(format!("-f f32le -ar {SOUND_RATE} -ac 2 -i").split(' ')).arg(file(SOUND));
            command.args(["-c:a", encoder]).args(options.split(' '));
        }
        let (encoder, options) = self.choose(pictures)?;
        command.args(["-c:v", encoder]).args(options.split(' ')).args(COLOR.split(' '));
        command.args(match settings.container {
            Container::Mp4 => &["-movflags", "+faststart", "-f", "mp4"][..],
            Container::WebM => &["-f", "webm"],
        });
        // Its messages go to a file, since a full pipe would stop it while this waits to write a frame.
        let log = File::create(folder.path().join(LOG)).map_err(failed)?;
        let child = command.arg(file(VIDEO)).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log).spawn();
        Ok(Encoding { child: child.map_err(failed)?, folder })
    }
}

const SOUND: &str = "sound";
const VIDEO: &str = "video";
const LOG: &str = "log";

/// Left alone, ffmpeg would convert by BT.601 and say nothing, and players would then guess BT.709 and shift the hues.
const COLOR: &str = "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

/// An ffmpeg that is waiting for frames. Dropping it ends it, and leaves nothing behind.
pub(super) struct Encoding {
    child: Child,
    folder: TempDir,
}

impl Encoding {
    /// Gives it rows of RGBA.
    pub fn add(&mut self, frame: &[u8]) -> Result<(), Error> {
        match self.child.stdin.as_mut().map(|pipe| pipe.write_all(frame)) {
            Some(Ok(())) => Ok(()),
            _ => self.wait().and(Err(Error::failed("ffmpeg stopped before the last frame"))),
        }
    }

    /// The whole file.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        self.wait()?;
        let file = std::fs::read(self.folder.path().join(VIDEO));
        file.map_err(|error| Error::Failed(format!("ffmpeg wrote no video: {error}")))
    }

    fn wait(&mut self) -> Result<(), Error> {
        let status = self.child.wait().map_err(Error::failed)?;
        if status.success() {
            return Ok(());
        }
        let log = std::fs::read(self.folder.path().join(LOG)).unwrap_or_default();
        let said: String = String::from_utf8_lossy(&log).trim().chars().take(500).collect();
        Err(Error::Failed(format!("ffmpeg failed ({status}): {said}")))
    }
}

impl Drop for Encoding {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
