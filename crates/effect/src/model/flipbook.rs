//! Which frame, and which part, of a texture each particle shows.

use super::SpeedRange;
use super::prelude::*;

const CELLS: Info = number(Unit::NONE, 1.0, 16.0).limit(1.0, 64.0).always_saved();
const CELL: Info = number(Unit::NONE, 0.0, 63.0).limit(0.0, 4095.0);
const SHARE_OF_TEXTURE: Info = number(Unit::NONE, 0.0, 1.0).limit(-1000.0, 1000.0).random();
const SLIDE: Info = number(Unit::PER_SECOND, -2.0, 2.0).limit(-1000.0, 1000.0).each_tick().random();

record! {
    /// A texture as a grid of frames, read row by row from the top left.
    pub struct Flipbook {
        /// Frames across.
        columns: u32 = 4 => CELLS,
        /// Frames down.
        rows: u32 = 4 => CELLS,
        /// How many of the cells are used. At 0 all are.
        frames: u32 = 0 => number(Unit::NONE, 0.0, 64.0).limit(0.0, 4096.0),
        /// Passes through the frames in a particle's life. At 0, with no frame rate, each keeps its first frame.
        cycles: f32 = 1.0 => number(Unit::NONE, 0.0, 8.0).limit(0.0, 1000.0),
        /// Frames a second. Above 0 it takes the place of cycles.
        frame_rate: f32 = 0.0 => number(Unit::PER_SECOND, 0.0, 60.0).limit(0.0, 1000.0),
        /// The frame that each particle starts on, from 0.
        first_frame: u32 = 0 => CELL,
        /// Starts each particle on a random frame.
        random_start: bool = false => field(),
        /// Fades from each frame to the next.
        blend_frames: bool = false => field(),
        /// What happens after the last frame.
        playback: Playback = Playback::Loop => field(),
        /// How far through the frames it is at each point of a pass. Bend it to hurry some frames and hold others.
        curve: Profile = Profile::ramp(0.0, 1.0) => FRACTION.random(),
        /// Goes through the frames as a particle speeds up, rather than as it ages.
        speeds: Option<SpeedRange> = None => field(),
        /// Whether a particle plays the whole sheet, or one row of it.
        row_mode: RowMode = RowMode::All => field(),
        /// The row that is played, from 0 at the top.
        row: u32 = 0 => number(Unit::NONE, 0.0, 15.0).limit(0.0, 63.0),
        /// The cells to play, in this order. With none, they all play in turn.
        sequence: Vec<SequenceStep> = Vec::new() => field().at_most(limits::SEQUENCE_STEPS),
    }

    /// One step of a flipbook's sequence.
    pub struct SequenceStep {
        /// The cell that it shows, counted from 0 in the sheet, or in the row if a row is played.
        cell: u32 = 0 => CELL.always_saved(),
        /// How many frames it lasts.
        hold: u32 = 1 => number(Unit::NONE, 1.0, 8.0).limit(1.0, 32.0),
    }

    /// The part of the texture, or of each frame, that a particle shows. It is measured from the top left, in widths
    /// and heights of the whole.
    pub struct Region {
        /// Its left edge, over life. A range gives each particle a random offset.
        left: Profile = Profile::flat(0.0) => SHARE_OF_TEXTURE,
        /// Its top edge, over life.
        top: Profile = Profile::flat(0.0) => SHARE_OF_TEXTURE,
        /// Its width, over life.
        width: Profile = Profile::flat(1.0) => SHARE_OF_TEXTURE,
        /// Its height, over life.
        height: Profile = Profile::flat(1.0) => SHARE_OF_TEXTURE,
        /// How fast the texture slides to the right under it, from each particle's birth.
        scroll_u: Value = value(0.0) => SLIDE,
        /// How fast the texture slides down under it, from each particle's birth.
        scroll_v: Value = value(0.0) => SLIDE,
        /// The shares of particles that show it mirrored from left to right, and from top to bottom.
        flip: [f32; 2] = [0.0; 2] => FRACTION,
        /// Swaps U and V, so that a picture that was drawn upright runs along a strip.
        transpose: bool = false => field(),
    }
}

choice! {
    /// What a flipbook does after its last frame.
    pub enum Playback {
        /// It starts again.
        Loop = "loop",
        /// It stays there.
        Once = "once",
        /// It plays back to the first. One pass is there and back.
        Bounce = "bounce",
    }

    /// Which rows of a flipbook a particle plays.
    pub enum RowMode {
        /// All of them, one after another.
        All = "all",
        /// The one that is given.
        Given = "given",
        /// One that each particle picks at random.
        Random = "random",
    }
}

impl Flipbook {
    /// How many of its cells are used.
    pub fn frame_count(&self) -> u32 {
        let cells = self.columns.saturating_mul(self.rows).max(1);
        if self.frames == 0 { cells } else { self.frames.min(cells) }
    }

    /// How many rows those cells reach into.
    pub fn row_count(&self) -> u32 {
        self.frame_count().div_ceil(self.columns.max(1))
    }

    /// How many cells one particle can choose from: those of the sheet, or of a row.
    pub fn cells_to_play(&self) -> u32 {
        if self.row_mode == RowMode::All { self.frame_count() } else { self.frame_count().min(self.columns.max(1)) }
    }

    /// Whether each frame is followed by the next cell of the sheet.
    pub fn plays_in_order(&self) -> bool {
        self.row_mode == RowMode::All && self.sequence.is_empty() && self.playback != Playback::Bounce
    }
}

impl Region {
    /// Whether it can reach past the texture's edges, along U and V.
    pub fn leaves_texture(&self) -> [bool; 2] {
        let axes = [(&self.left, &self.width, &self.scroll_u), (&self.top, &self.height, &self.scroll_v)];
        axes.map(|(start, length, scroll)| {
            let ends = |profile: &Profile, t: f32| {
                [&profile.min, profile.max.as_ref().unwrap_or(&profile.min)].map(|track| track.sample(t)[0])
            };
            // The two are read together, since one often shrinks as the other grows.
            let leaves = |step: u16| {
                let ([a, b], [c, d]) = (ends(start, f32::from(step) / 256.0), ends(length, f32::from(step) / 256.0));
                [a, b, a + c, a + d, b + c, b + d].iter().any(|edge| !(-0.001..=1.001).contains(edge))
            };
            scroll.as_constant() != Some([0.0; 4]) || (0..=256).any(leaves)
        })
    }
}
