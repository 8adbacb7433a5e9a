//! When an effect can be seen. Particles may be faded, eroded or out of view long before they die, so this is settled
//! by drawing.

use motefx_effect::model::Camera;

use super::activity::Activity;
use crate::Error;
use crate::frame_renderer::{FrameOptions, FrameRenderer};
use crate::framing::enclosing_camera;
use crate::progress::Progress;

/// A frame looks blank unless some pixel has more alpha, or sRGB brightness, than this.
const NOTICEABLE: u8 = 12;
/// How many moments are tried from each end.
const MOMENTS: usize = 24;
const MOST_HALVINGS: u32 = 16;

/// Answers whether anything shows at a moment of a scan.
pub(super) struct Visibility<'a> {
    renderer: &'a mut FrameRenderer,
    activity: &'a Activity,
    options: FrameOptions,
    camera: Camera,
    /// The samples that are worth drawing.
    moments: Vec<usize>,
}

impl<'a> Visibility<'a> {
    /// Without a `camera`, it looks from where the whole effect can be seen.
    pub fn new(
        renderer: &'a mut FrameRenderer,
        activity: &'a Activity,
        options: &FrameOptions,
        camera: Option<&Camera>,
        progress: &mut Progress<'_>,
    ) -> Result<Self, Error> {
        let moments = activity.highlights(MOMENTS);
        let times: Vec<_> = moments.iter().map(|&sample| activity.times[sample]).collect();
        let camera = camera.cloned().map_or_else(|| enclosing_camera(renderer, &times, options.size, progress), Ok)?;
        Ok(Self { renderer, activity, options: options.for_checking(), camera, moments })
    }

    pub fn shows_at(&mut self, time: f64, progress: &mut Progress<'_>) -> Result<bool, Error> {
        progress.step()?;
        Ok(self.renderer.linear(&self.camera, &self.options, time)?.extent(NOTICEABLE).is_some())
    }

    /// From the last blank moment to the next, each to well within one of `frames`. If the effect is too faint to
    /// notice, it is the time that it has particles for; if it has none, it is `None`.
    pub fn span(&mut self, frames: u32, progress: &mut Progress<'_>) -> Result<Option<[f64; 2]>, Error> {
        let (times, mut moments) = (&self.activity.times, self.moments.clone());
        let (Some(&earliest), Some(&latest)) = (moments.first(), moments.last()) else { return Ok(None) };
        let Some((before, first)) = self.first_shown(&moments, progress)? else {
            return Ok(Some([times[earliest.saturating_sub(1)], times[(latest + 1).min(times.len() - 1)]]));
        };
        moments.reverse();
        let (after, last) = self.first_shown(&moments, progress)?.unwrap_or((None, first));
        let is_empty = |sample: &usize| self.activity.is_empty_at(*sample);
        let before = (0..first).rfind(is_empty).max(before).unwrap_or(0);
        let after = (last..times.len()).find(is_empty).into_iter().chain(after).min().unwrap_or(times.len() - 1);

        let (mut shown, mut blank) = ([times[first], times[last]], [times[before], times[after]]);
        for _ in 0..MOST_HALVINGS {
            let precision = (shown[1] - shown[0]) / f64::from((4 * frames).max(128));
            for end in 0..2 {
                if (blank[end] - shown[end]).abs() > precision {
                    let middle = blank[end].midpoint(shown[end]);
                    let side = if self.shows_at(middle, progress)? { &mut shown } else { &mut blank };
                    side[end] = middle;
                }
            }
        }
        Ok(Some(blank))
    }

    /// The first of the samples that shows, after the one that was tried before it.
    fn first_shown(
        &mut self,
        samples: &[usize],
        progress: &mut Progress<'_>,
    ) -> Result<Option<(Option<usize>, usize)>, Error> {
        let mut blank = None;
        for &sample in samples {
            if self.shows_at(self.activity.times[sample], progress)? {
                return Ok(Some((blank, sample)));
            }
            blank = Some(sample);
        }
        Ok(None)
    }
}
