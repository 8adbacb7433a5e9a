//! `motefx bake`, when it is to write a video.

use motefx_bake::{Destination, Ffmpeg, Framing, VideoSettings, video};
use motefx_effect::Effect;

use super::{Arguments, failure, progress, report};
use crate::cli::picture::open_gpu;
use crate::cli::{Failure, print};

impl Arguments {
    pub(super) fn video_settings(&self, effect: &Effect) -> Result<VideoSettings, Failure> {
        let background = self.picture.background(Some(effect.display.background));
        let unused = [
            ("--saved", self.saved.is_some()),
            ("--columns", self.columns.is_some()),
            ("--format", self.format.is_some()),
            ("--supersample", self.supersample.is_some()),
            ("--padding", self.padding.is_some()),
            ("--trim", self.trim),
            ("--pivot", self.pivot.is_some()),
            ("--directions", self.directions.is_some()),
            ("--normals", self.normals),
            ("--motion-vectors", self.motion_vectors),
            ("--alpha", self.alpha.is_some()),
            ("--depth", self.picture.has_depth()),
            ("--background transparent", background.is_none()),
        ];
        if let Some((option, _)) = unused.iter().find(|(_, is_given)| *is_given) {
            return Err(Failure::usage(format!("a video has no use for {option}; leave it out")));
        } else if self.frames.is_some() && (self.end.is_some() || self.looped) {
            return Err(Failure::usage(
                "--frames sets a video's length, so it cannot go with --end or --loop; use --fps",
            ));
        }
        let usual = VideoSettings::default();
        let fps = self.fps.unwrap_or(usual.fps);
        Ok(VideoSettings {
            size: self.size.unwrap_or(usual.size),
            fps,
            start: self.start,
            end: self.end.or(self.frames.map(|frames| self.start.unwrap_or(0.0) + f64::from(frames) / fps)),
            looped: self.looped,
            camera: effect.camera.clone().filter(|_| self.camera != Some(Framing::Fit)),
            background,
            hdr: !self.picture.no_hdr,
            ..usual
        })
    }
}

pub fn write(effect: &Effect, settings: &VideoSettings, to: &Destination) -> Result<(), Failure> {
    settings.check().map_err(Failure::usage)?;
    to.check_video().map_err(failure)?;
    let (ffmpeg, gpu) = (Ffmpeg::find().map_err(failure)?, open_gpu()?);
    let made =
        video((&gpu.device, &gpu.queue), &ffmpeg, effect, settings, &mut progress("drawing")).map_err(failure)?;
    report(&[], &made.warnings);
    made.write(to).map_err(failure)?;
    print(to.path.display())
}
