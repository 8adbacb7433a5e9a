//! How a particle finds its frame.

use motefx_effect::Profile;
use motefx_effect::model::{Flipbook, Playback, RowMode};

use crate::modules::Speeds;
use crate::values::{Curve, Fields};

/// The place in the flipbook is `start + per_life * life + per_second * age`, in passes.
#[derive(Clone, Debug, Default)]
pub struct FlipbookPlan {
    /// How many cells the texture is cut into.
    pub frames: u32,
    pub start: f32,
    pub per_life: f32,
    pub per_second: f32,
    pub random_start: bool,
    /// Whether it can go past its last frame, and so comes round to its first.
    pub loops: bool,
    /// Without one, a pass goes evenly through every cell.
    pub sequence: Option<Sequence>,
}

#[derive(Clone, Debug)]
pub struct Sequence {
    /// The cell of each frame of a pass.
    pub cells: Vec<u32>,
    /// The place in `cells` that a particle starts from.
    pub first: u32,
    /// It bends each pass.
    pub curve: Option<Curve>,
    /// Where the speed takes the place of life.
    pub speeds: Option<Speeds>,
    /// How many rows a particle picks from, what it draws that for, and the cells from one to the next.
    pub rows: u32,
    pub row_purpose: u32,
    pub columns: u32,
}

impl Sequence {
    /// The furthest into a pass that a curve or a speed goes, so that it holds the last frame.
    pub const NEARLY_ONE: f32 = 0.999_99;
}

impl FlipbookPlan {
    pub fn new(flipbook: &Flipbook, fields: &mut Fields<'_>) -> Self {
        let is_bent = flipbook.curve != Profile::ramp(0.0, 1.0);
        let is_plain = flipbook.plays_in_order() && !is_bent && flipbook.speeds.is_none();
        let sequence = (!is_plain).then(|| {
            let cells = cells(flipbook);
            Sequence {
                first: flipbook.first_frame % cells.len() as u32,
                cells,
                curve: is_bent.then(|| Curve::new(&flipbook.curve, fields.stream("curve", 40))),
                speeds: flipbook.speeds.as_ref().map(|speeds| Speeds::new(speeds, fields)),
                rows: if flipbook.row_mode == RowMode::Random { flipbook.row_count() } else { 1 },
                row_purpose: fields.stream("row", 41).take_purpose(),
                columns: flipbook.columns,
            }
        });
        let frames = flipbook.frame_count();
        let steps = sequence.as_ref().map_or(frames, |sequence| sequence.cells.len() as u32);
        let frame_rate = if flipbook.speeds.is_some() { 0.0 } else { flipbook.frame_rate };
        let per_life = if frame_rate > 0.0 { 0.0 } else { flipbook.cycles };
        let (start, random_start) = ((flipbook.first_frame % steps) as f32 / steps as f32, flipbook.random_start);
        let per_second = frame_rate / steps as f32;
        let loops = match flipbook.playback {
            Playback::Loop => random_start || per_second > 0.0 || start + per_life > 1.0 || is_bent && start > 0.0,
            Playback::Once => false,
            Playback::Bounce => true,
        };
        Self { frames, start, per_life, per_second, random_start, loops, sequence }
    }
}

fn cells(flipbook: &Flipbook) -> Vec<u32> {
    let (choices, mut cells) = (flipbook.cells_to_play(), Vec::new());
    for step in &flipbook.sequence {
        cells.resize(cells.len() + step.hold as usize, step.cell.min(choices - 1));
    }
    if cells.is_empty() {
        cells.extend(0..choices);
    }
    if flipbook.playback == Playback::Bounce {
        // Neither end is shown twice running.
        for index in (1..cells.len() - 1).rev() {
            cells.push(cells[index]);
        }
    }
    if flipbook.row_mode == RowMode::Given {
        cells.iter_mut().for_each(|cell| *cell += flipbook.row * flipbook.columns);
    }
    cells
}
