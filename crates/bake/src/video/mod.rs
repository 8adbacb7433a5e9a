//! MP4 and WebM videos, with the effect's backdrop and its sounds. Frames are encoded as they are drawn.

mod ffmpeg;

use std::path::Path;
use std::sync::Arc;

use motefx_assets::{folder_of, protect_inputs, write_file};
use motefx_effect::model::Camera;
use motefx_effect::{Color, Effect, limits};
use motefx_sim::{MAX_TIME, Program};
use motefx_sound::{Hit, mix};

pub use self::ffmpeg::Ffmpeg;
use crate::frame_renderer::{FrameOptions, FrameRenderer, Look};
use crate::output::holds_effect;
use crate::progress::Progress;
use crate::{Destination, Error, Playback, Sounds, framing, steady_time, timing};

const SOUND_RATE: u32 = 48_000;
const MOST_SECONDS: f64 = 600.0;
/// A looping effect is shown for at least this long.
const LEAST_SECONDS: f64 = 4.0;

/// The kind of file that a video is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Container {
    /// H.264 and AAC, which play everywhere.
    #[default]
    Mp4,
    /// VP9 and Opus.
    WebM,
}

impl Container {
    /// Each one, in the order that a menu lists them.
    pub const ALL: [Self; 2] = [Self::Mp4, Self::WebM];

    /// The one that a file's name calls for, if it calls for a video.
    pub fn named_by(path: &Path) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|own| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(own.extension())))
    }

    /// The ending of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::WebM => "webm",
        }
    }
}

/// Everything that decides a video.
#[derive(Clone, Debug, PartialEq)]
pub struct VideoSettings {
    /// The kind of file.
    pub container: Container,
    /// Its width and height, which are even.
    pub size: [u32; 2],
    /// Its frames in a second.
    pub fps: f64,
    /// The time of the first frame. Without it, that is 0.
    pub start: Option<f64>,
    /// The time of the frame after the last. Without it, the video ends with the effect, its sounds and its animations.
    pub end: Option<f64>,
    /// Makes the effect seamless and shows exactly one loop. It cannot go with `end`.
    pub looped: bool,
    /// Without one, the camera frames the effect and the backdrop's characters.
    pub camera: Option<Camera>,
    /// Takes the place of the display's background colour.
    pub background: Option<Color>,
    /// Whether light may be brighter than white, bloom and be tone mapped.
    pub hdr: bool,
    /// With none, the video has no sound track.
    pub sounds: Sounds,
    /// The simulator, the seed, the named parameters and the backdrop.
    pub playback: Playback,
}

impl Default for VideoSettings {
    fn default() -> Self {
        Self {
            container: Container::Mp4,
            size: [1280, 720],
            fps: 60.0,
            start: None,
            end: None,
            looped: false,
            camera: None,
            background: None,
            hdr: true,
            sounds: Sounds::default(),
            playback: Playback::default(),
        }
    }
}

impl VideoSettings {
    /// Says what is wrong with them, if anything is.
    pub fn check(&self) -> Result<(), String> {
        let (start, end) = (self.start.unwrap_or(0.0), self.end.unwrap_or(MAX_TIME));
        if !self.size.iter().all(|side| (16..=limits::IMAGE_SIDE).contains(side) && side.is_multiple_of(2)) {
            Err(format!("a video's width and height must be even, and from 16 to {}", limits::IMAGE_SIDE))
        } else if !(1.0..=240.0).contains(&self.fps) {
            Err("a video has from 1 to 240 frames a second".into())
        } else if !(0.0 <= start && start < end && end <= MAX_TIME) {
            Err(format!("the end must come after the start, and both be from 0 to {MAX_TIME} s"))
        } else if self.looped && self.end.is_some() {
            Err("a loop has a length of its own, so it takes no end".into())
        } else {
            self.end.map_or(Ok(()), |end| check_length(end - start))
        }
    }

    /// The times of the first frame and of the one after the last.
    fn range(&self, program: &Program, progress: &mut Progress<'_>) -> Result<[f64; 2], Error> {
        let start = self.start.unwrap_or(0.0);
        if self.looped {
            // Whole loops later the picture is the same, and the sounds of the loop before ring on into this one.
            let length = program.loop_duration();
            let start = start + (self.sounds.longest() / length).ceil() * length;
            return Ok([start, start + length]);
        }
        let end = match (self.end, timing::sure_end(program, self.playback.stop_time)) {
            (Some(end), _) => end,
            (None, Some(end)) => {
                check_length(end - start).map_err(Error::Failed)?;
                let hits = self.sounds.hits(program, &self.playback, [start, end], &mut || progress.check().is_ok())?;
                let animations = self.playback.backdrop.as_ref().map_or(0.0, |backdrop| backdrop.end_time());
                hits.iter().map(Hit::end).fold(end.max(animations), f64::max)
            }
            (None, None) => {
                let seconds = (steady_time(program) - start).max(LEAST_SECONDS);
                start + (seconds / program.duration()).ceil() * program.duration()
            }
        };
        if end <= start {
            return Err(Error::Failed(format!("the effect is over at {end:.3} s; start before that")));
        }
        Ok([start, end])
    }
}

fn check_length(seconds: f64) -> Result<(), String> {
    match seconds <= MOST_SECONDS {
        true => Ok(()),
        false => Err(format!("at {seconds:.0} s the video is over the limit of {MOST_SECONDS} s; give an earlier end")),
    }
}

/// A video that has been encoded.
#[derive(Clone, Debug)]
pub struct Video {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// How many frames it has.
    pub frames: usize,
    /// What it could not show.
    pub warnings: Vec<String>,
}

/// Draws and encodes an effect whose assets are embedded. `progress` is as for [`bake`](crate::bake()).
pub fn video(
    (device, queue): (&wgpu::Device, &wgpu::Queue),
    ffmpeg: &Ffmpeg,
    effect: &Effect,
    settings: &VideoSettings,
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<Video, Error> {
    settings.check().map_err(Error::Failed)?;
    let (progress, mut effect) = (&mut Progress::new(progress), effect.clone());
    effect.seamless |= settings.looped;
    let program: Arc<Program> = Program::compile(&effect).map_err(Error::failed)?;
    let mut settings = settings.clone();
    let own_stop = timing::stop_time(&program).filter(|_| settings.end.is_none());
    settings.playback.stop_time = settings.playback.stop_time.or(own_stop);
    let renderer = &mut FrameRenderer::new((device, queue), &program, &settings.playback)?;
    let [start, end] = settings.range(&renderer.program, progress)?;
    check_length(end - start).map_err(Error::Failed)?;
    let frames = (((end - start) * settings.fps).round() as usize).max(1);
    // A loop closes only if its frames divide it exactly, which may change its speed by less than half a frame.
    let step = if settings.looped { (end - start) / frames as f64 } else { settings.fps.recip() };
    let times: Vec<_> = (0..frames).map(|frame| start + frame as f64 * step).collect();

    let (size, background) = (settings.size, settings.background.or(Some(effect.display.background)));
    let options = &FrameOptions {
        size,
        supersample: 1,
        background,
        hdr: settings.hdr,
        pixel_scale: 1.0,
        smooth_edges: true,
        look: Look::Authored,
    };
    let camera = match settings.camera.clone() {
        Some(camera) => camera,
        None => {
            progress.stage(64, 0.1);
            let some: Vec<_> = times.iter().copied().step_by(frames.div_ceil(24)).collect();
            let fitted = framing::fit(renderer, options, &some, progress)?;
            let camera = fitted.map_or_else(|| framing::enclosing_camera(renderer, &some, size, progress), Ok)?;
            renderer.hold_backdrop(camera, &some, size)
        }
    };
    let mut keep_going = || progress.check().is_ok();
    let hits = settings.sounds.hits(&renderer.program, &settings.playback, [start, end], &mut keep_going)?;
    let sound = (!settings.sounds.is_empty())
        .then(|| sound_track(&hits, start, step * settings.fps, frames as f64 / settings.fps));

    let mut encoding = ffmpeg.start(&settings, sound.as_deref())?;
    renderer.show_backdrop()?;
    progress.stage(frames + 1, 1.0);
    for &time in &times {
        encoding.add(&renderer.image(&camera, options, time)?)?;
        progress.step()?;
    }
    let bytes = encoding.finish()?;
    progress.step()?;
    Ok(Video { bytes, frames, warnings: renderer.warnings() })
}

/// This many seconds of sound, as ffmpeg is given them.
fn sound_track(hits: &[Hit], start: f64, speed: f64, seconds: f64) -> Vec<u8> {
    const BLOCK: usize = 1024;
    let (step, count) = (speed / f64::from(SOUND_RATE), (seconds * f64::from(SOUND_RATE)).round() as usize);
    let mut bytes = Vec::with_capacity(8 * count);
    for first in (0..count).step_by(BLOCK) {
        let block = &mut [[0.0; 2]; BLOCK][..BLOCK.min(count - first)];
        mix(hits, start + first as f64 * step, step, block);
        block.as_flattened().iter().for_each(|sample| bytes.extend(sample.clamp(-1.0, 1.0).to_le_bytes()));
    }
    bytes
}

impl Destination {
    /// Fails if a video could not be written here. Writing checks again, so this only saves the time spent on drawing.
    pub fn check_video(&self) -> Result<(), Error> {
        protect_inputs(std::slice::from_ref(&self.path), &self.inputs).map_err(Error::failed)?;
        let name = self.path.display();
        if !folder_of(&self.path).is_dir() {
            Err(Error::Failed(format!("the folder of {name} does not exist; create it, or choose another")))
        } else if !self.force && holds_effect(&self.path) {
            Err(Error::ForeignFile(self.path.clone()))
        } else {
            Ok(())
        }
    }
}

impl Video {
    /// Writes it. On failure an earlier file stays whole.
    pub fn write(&self, to: &Destination) -> Result<(), Error> {
        to.check_video()?;
        write_file(&to.path, &self.bytes).map_err(Error::failed)
    }
}
