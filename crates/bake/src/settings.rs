//! What to bake.

use std::path::{Path, PathBuf};

use motefx_effect::model::Camera;
use motefx_effect::{Color, limits};
use motefx_sim::{MAX_TIME, Program};

use crate::grid::Grid;
use crate::maps::Map;
use crate::output::{atlas_path, frame_suffix};
use crate::{Alpha, Depth, Format, Framing, Playback};

pub(crate) const MOST_FRAMES: u32 = 4096;
const MOST_DIRECTIONS: u32 = 64;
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
    /// How many frames are drawn from each direction.
    pub frames: u32,
    /// The frames in a second. With it, their number follows from the time that is baked.
    pub frame_rate: Option<f64>,
    /// How many sides the effect is seen from, at equal angles. The frames of each follow those of the last.
    pub directions: u32,
    /// Frames across a sheet. Without it there are about as many as down, or a row for each direction.
    pub columns: Option<u32>,
    /// The width and height of one frame.
    pub size: [u32; 2],
    /// For pixel art, whether the width and the height are just enough to hold the effect, in place of `size`.
    pub fitted_sides: [bool; 2],
    /// The time of the first frame. Without it, the frames begin when the effect first shows or, if it never pauses,
    /// when it is full.
    pub start: Option<f64>,
    /// The time of the frame after the last. Without it, they end when the effect last shows, or after one cycle.
    pub end: Option<f64>,
    /// Makes the effect seamless and bakes exactly one loop. It cannot go with `end`.
    pub looped: bool,
    /// Where the camera comes from. Without it the effect is fitted, unless it is meant to fill the frame.
    pub framing: Option<Framing>,
    /// Takes the place of the effect's saved camera.
    pub camera: Option<Camera>,
    /// Samples along each side of a pixel, from 1 to 4. Without it there are 2, or 1 for an effect whose edges stay sharp.
    pub supersample: Option<u32>,
    /// Pixels round each frame of a sheet that repeat its edge.
    pub padding: Option<u32>,
    /// Cuts the empty border off each frame of a sheet, and packs what is left.
    pub trim: bool,
    /// The point of each frame that the atlas tells an engine to place the sprite by.
    pub pivot: Option<Pivot>,
    /// Also writes the frames' normals.
    pub normals: bool,
    /// Also writes how each part of a frame moves by the next.
    pub motion_vectors: bool,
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

/// The point of a frame that an engine places a sprite by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pivot {
    /// Where the effect's origin is.
    Origin,
    /// In shares of the untrimmed frame, from its top left.
    At([f32; 2]),
}

impl Pivot {
    /// The middle of the frame.
    pub const CENTER: Self = Self::At([0.5, 0.5]);
    /// The middle of its lower edge.
    pub const BOTTOM: Self = Self::At([0.5, 1.0]);
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: Format::Sheet,
            depth: Depth::Eight,
            frames: 16,
            frame_rate: None,
            directions: 1,
            columns: None,
            size: [256; 2],
            fitted_sides: [false; 2],
            start: None,
            end: None,
            looped: false,
            framing: None,
            camera: None,
            supersample: None,
            padding: None,
            trim: false,
            pivot: None,
            normals: false,
            motion_vectors: false,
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
        within("the number of directions", self.directions, 1, MOST_DIRECTIONS)?;
        within("the number of frames in all directions", self.total_frames(), 1, MOST_FRAMES)?;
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
        let images = u64::from(self.total_frames()) * (1 + self.maps().count() as u64);
        if self.frame_rate.is_some_and(|rate| !(0.001..=1000.0).contains(&rate)) {
            Err("the frame rate must be from 0.001 to 1000".into())
        } else if !(0.0 <= start && start < end && end <= MAX_TIME) {
            Err(format!("the end must come after the start, and both be from 0 to {MAX_TIME} s"))
        } else if images * u64::from(self.size[0] * self.size[1]) > most_pixels {
            Err(format!("the frames are over the limit of {most_pixels} pixels; bake fewer or smaller ones"))
        } else if self.looped && self.end.is_some() {
            Err("a loop has a length of its own, so it takes no end".into())
        } else if self.alpha == Some(Alpha::Premultiplied) && self.format.is_animation() {
            Err("an animated image has straight alpha; for premultiplied alpha, bake a sheet or a sequence".into())
        } else if self.depth != Depth::Eight && self.format.is_animation() {
            Err("an animated image has 8 bits a channel; for more, bake a sheet or a sequence".into())
        } else if self.depth == Depth::Exr && self.alpha == Some(Alpha::Straight) {
            Err("an EXR has premultiplied alpha; for straight alpha, bake a PNG".into())
        } else if self.maps().count() > 0 && self.format.is_animation() {
            Err("an animated image has no normals or motion vectors; bake a sheet or a sequence".into())
        } else if self.format != Format::Sheet && (self.trim || self.pivot.is_some()) {
            Err("only a sheet has an atlas to record trimming and a pivot; leave them out, or bake a sheet".into())
        } else if self.trim && self.columns.is_some() {
            Err("trimmed frames are packed, so they have no columns; leave out one or the other".into())
        } else if self.trim && self.background.is_some() {
            Err("a frame with a background has nothing to trim; leave out one or the other".into())
        } else if self.format == Format::Sheet {
            if self.trim { Ok(()) } else { self.grid().check() }
        } else if self.columns.is_some() || self.padding.is_some() {
            Err("only a sheet has columns and padding; leave them out, or bake a sheet".into())
        } else {
            Ok(())
        }
    }

    /// The frames of all directions. Where a rate decides that, it is the least that there can be.
    pub(crate) fn total_frames(&self) -> u32 {
        self.directions.saturating_mul(if self.frame_rate.is_some() { 1 } else { self.frames })
    }

    /// The images that are written beside the colours.
    pub(crate) fn maps(&self) -> impl Iterator<Item = Map> {
        [(self.normals, Map::Normal), (self.motion_vectors, Map::Motion)]
            .into_iter()
            .filter_map(|(on, map)| on.then_some(map))
    }

    /// The width and height of the sheet, if it is not trimmed.
    pub fn sheet_size(&self) -> [u32; 2] {
        self.grid().size()
    }

    /// The files that a bake to `out` writes. Of a sequence with a frame rate, only the first are known beforehand.
    pub fn outputs(&self, out: &Path) -> Vec<PathBuf> {
        let count = self.total_frames();
        let numbered = |out: &Path, depth| {
            let name = |frame| {
                let mut name = out.file_stem().unwrap_or_default().to_owned();
                name.push(frame_suffix(frame, count, depth));
                out.with_file_name(name)
            };
            (0..count).map(name).collect::<Vec<_>>()
        };
        let maps = self.maps().map(|map| map.path(out));
        match self.format {
            Format::Sheet => [out.to_owned(), atlas_path(out)].into_iter().chain(maps).collect(),
            Format::Sequence => {
                numbered(out, self.depth).into_iter().chain(maps.flat_map(|map| numbered(&map, Depth::Eight))).collect()
            }
            Format::Gif | Format::Apng => vec![out.to_owned()],
        }
    }

    /// The samples along each side of a pixel. Averaging them would give pixel art colours that it does not have.
    pub(crate) fn supersample_for(&self, program: &Program) -> u32 {
        if program.effect().pixel_art.is_some() {
            return 1;
        }
        let is_pixel_art =
            program.layers().iter().flat_map(|layer| &layer.shader.textures).any(|texture| texture.nearest);
        let is_sharp = is_pixel_art || !program.effect().display.smooth_edges;
        self.supersample.unwrap_or(if is_sharp { 1 } else { USUAL_SUPERSAMPLE })
    }

    pub(crate) fn grid(&self) -> Grid {
        let (total, padding) = (self.total_frames(), self.padding.unwrap_or(0));
        let rows = Some(total / self.directions.max(1)).filter(|_| self.directions > 1);
        let by_direction = rows.filter(|&columns| Grid::new(total, Some(columns), self.size, padding).check().is_ok());
        Grid::new(total, self.columns.or(by_direction), self.size, padding)
    }
}
