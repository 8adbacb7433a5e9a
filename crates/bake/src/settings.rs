//! What to bake.

use std::path::{Path, PathBuf};

use motefx_effect::{Color, limits};
use motefx_sim::{MAX_TIME, Program};

use crate::grid::Grid;
use crate::output::{atlas_path, frame_suffix};
use crate::{Alpha, Depth, Format, Framing, Playback};

const MOST_FRAMES: u32 = 4096;
const USUAL_SUPERSAMPLE: u32 = 2;
const MOST_PADDING: u32 = 64;
/// All frames are held in memory, at four bytes a pixel. Deeper ones take three times that, and may have a quarter as many.
const MOST_PIXELS: u64 = 1 << 28;

/// Everything that decides a bake.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The kind of file.
    pub format: Format,
    /// How the pixels of a sheet or a sequence are stored.
    pub depth: Depth,
    /// How many frames are drawn.
    pub frames: u32,
    /// Frames across a sheet. Without it there are about as many as down.
    pub columns: Option<u32>,
    /// The width and height of one frame.
    pub size: [u32; 2],
    /// The time of the first frame. Without it, the frames begin when the effect first shows or, if it never pauses,
    /// when it is full.
    pub start: Option<f64>,
    /// The time of the frame after the last. Without it, they end when the effect last shows, or after one cycle.
    pub end: Option<f64>,
    /// Makes the effect seamless and bakes exactly one loop. It cannot go with `end`.
    pub looped: bool,
    /// Where the camera comes from. Without it the effect is fitted, unless it is meant to fill the frame.
    pub framing: Option<Framing>,
    /// Samples along each side of a pixel, from 1 to 4. Without it there are 2, or 1 for an effect whose edges stay sharp.
    pub supersample: Option<u32>,
    /// Pixels round each frame of a sheet that repeat its edge.
    pub padding: Option<u32>,
    /// What the colour of a translucent pixel means. Without it, alpha is premultiplied if the effect adds light and
    /// the format can say so, and is otherwise straight.
    pub alpha: Option<Alpha>,
    /// Without one, frames are transparent.
    pub background: Option<Color>,
    /// Whether light may be brighter than white, bloom and be tone mapped.
    pub hdr: bool,
    /// The simulator, the seed and the named parameters.
    pub playback: Playback,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: Format::Sheet,
            depth: Depth::Eight,
            frames: 16,
            columns: None,
            size: [256; 2],
            start: None,
            end: None,
            looped: false,
            framing: None,
            supersample: None,
            padding: None,
            alpha: None,
            background: None,
            hdr: true,
            playback: Playback::default(),
        }
    }
}

impl Settings {
    /// Says what is wrong with them, if anything is.
    pub fn check(&self) -> Result<(), String> {
        let within = |what: &str, value: u32, low: u32, high: u32| match (low..=high).contains(&value) {
            true => Ok(()),
            false => Err(format!("{what} must be from {low} to {high}, not {value}")),
        };
        within("the number of frames", self.frames, 1, MOST_FRAMES)?;
        within("the number of columns", self.columns.unwrap_or(1), 1, MOST_FRAMES)?;
        let supersample = self.supersample.unwrap_or(USUAL_SUPERSAMPLE);
        within("supersampling", supersample, 1, 4)?;
        within("padding", self.padding.unwrap_or(0), 0, MOST_PADDING)?;
        let longest_side = limits::IMAGE_SIDE / supersample;
        self.size
            .iter()
            .try_for_each(|&side| within("with this supersampling, a frame's side", side, 1, longest_side))?;
        let (start, end) = (self.start.unwrap_or(0.0), self.end.unwrap_or(MAX_TIME));
        let most_pixels = if self.depth == Depth::Eight { MOST_PIXELS } else { MOST_PIXELS / 4 };
        if !(0.0 <= start && start < end && end <= MAX_TIME) {
            Err(format!("the end must come after the start, and both be from 0 to {MAX_TIME} s"))
        } else if u64::from(self.frames) * u64::from(self.size[0] * self.size[1]) > most_pixels {
            Err(format!("the frames are over the limit of {most_pixels} pixels; bake fewer or smaller ones"))
        } else if self.looped && self.end.is_some() {
            Err("a loop has a length of its own, so it takes no end".into())
        } else if self.alpha == Some(Alpha::Premultiplied) && self.format.is_animation() {
            Err("an animated image has straight alpha; for premultiplied alpha, bake a sheet or a sequence".into())
        } else if self.depth != Depth::Eight && self.format.is_animation() {
            Err("an animated image has 8 bits a channel; for more, bake a sheet or a sequence".into())
        } else if self.depth == Depth::Exr && self.alpha == Some(Alpha::Straight) {
            Err("an EXR has premultiplied alpha; for straight alpha, bake a PNG".into())
        } else if self.format == Format::Sheet {
            self.grid().check()
        } else if self.columns.is_some() || self.padding.is_some() {
            Err("only a sheet has columns and padding; leave them out, or bake a sheet".into())
        } else {
            Ok(())
        }
    }

    /// The width and height of the sheet.
    pub fn sheet_size(&self) -> [u32; 2] {
        self.grid().size()
    }

    /// The files that a bake to `out` writes.
    pub fn outputs(&self, out: &Path) -> Vec<PathBuf> {
        let numbered = |frame| {
            let mut name = out.file_stem().unwrap_or_default().to_owned();
            name.push(frame_suffix(frame, self));
            out.with_file_name(name)
        };
        match self.format {
            Format::Sheet => vec![out.to_owned(), atlas_path(out)],
            Format::Sequence => (0..self.frames).map(numbered).collect(),
            Format::Gif | Format::Apng => vec![out.to_owned()],
        }
    }

    /// The samples along each side of a pixel. Averaging them would give pixel art colours that it does not have.
    pub(crate) fn supersample_for(&self, program: &Program) -> u32 {
        let is_pixel_art =
            program.layers().iter().flat_map(|layer| &layer.shader.textures).any(|texture| texture.nearest);
        let is_sharp = is_pixel_art || !program.effect().display.smooth_edges;
        self.supersample.unwrap_or(if is_sharp { 1 } else { USUAL_SUPERSAMPLE })
    }

    pub(crate) fn grid(&self) -> Grid {
        Grid::new(self.frames, self.columns, self.size, self.padding.unwrap_or(0))
    }
}
