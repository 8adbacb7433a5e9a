//! What an effect may cost on a device, and what it does cost. Work is counted and never timed, so every machine gives
//! the same answer, and none needs a GPU.

mod count;
mod meter;

use std::ops::{AddAssign, Index, IndexMut};

pub use count::{Costs, Moment, count};

/// A kind of device that there is a budget for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Device {
    /// A mid-range phone, at 1280x720 and quality 0
    Phone,
    /// A desktop with a modest graphics card, at 1920x1080 and quality 1
    #[default]
    Desktop,
}

/// One of the things that a budget limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The fragments that are shaded in a frame.
    Pixels,
    /// The particles that are alive, drawn or not.
    Particles,
    /// The triangles that are submitted.
    Triangles,
    /// The batches of the draw list.
    DrawCalls,
}

impl Measure {
    /// Each of them, in the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Pixels, Self::Particles, Self::Triangles, Self::DrawCalls];

    /// What it counts, in the plural.
    pub fn name(self) -> &'static str {
        ["shaded pixels", "particles", "triangles", "draw calls"][self as usize]
    }
}

/// A count of each [`Measure`], which index it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost(pub [u64; Measure::ALL.len()]);

impl Index<Measure> for Cost {
    type Output = u64;

    fn index(&self, measure: Measure) -> &u64 {
        &self.0[measure as usize]
    }
}

impl IndexMut<Measure> for Cost {
    fn index_mut(&mut self, measure: Measure) -> &mut u64 {
        &mut self.0[measure as usize]
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        Measure::ALL.into_iter().for_each(|measure| self[measure] += other[measure]);
    }
}

/// The most that one effect may cost in any frame, and how it is played and seen while that is counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// What it is for.
    pub device: Device,
    /// The width and height of the screen in pixels.
    pub size: [u32; 2],
    /// The quality that levels of detail go by.
    pub quality: f32,
    /// The most of each measure.
    pub limits: Cost,
    /// Whether the game draws at half resolution the emitters that ask for that, as only `motefx-render` can.
    pub half_resolution: bool,
}

impl Device {
    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        ["phone", "desktop"][self as usize]
    }

    /// Its budget. docs/budgets.md gives the reasons for the numbers.
    pub fn budget(self) -> Budget {
        let (size, quality, limits) = match self {
            Self::Phone => ([1280, 720], 0.0, [4_000_000, 2_000, 50_000, 12]),
            Self::Desktop => ([1920, 1080], 1.0, [32_000_000, 20_000, 1_000_000, 32]),
        };
        Budget { device: self, size, quality, limits: Cost(limits), half_resolution: false }
    }

    /// About the milliseconds that such a device takes over `cost`, with its processor's and its GPU's time added.
    pub fn milliseconds(self, cost: Cost) -> f64 {
        let nanoseconds = match self {
            Self::Phone => [1.0, 250.0, 10.0, 40_000.0],
            Self::Desktop => [0.125, 50.0, 0.5, 15_000.0],
        };
        cost.0.iter().zip(nanoseconds).map(|(&count, each)| count as f64 * each / 1e6).sum()
    }
}

impl Budget {
    /// The share of one limit that `cost` takes. Above 1 it is over.
    pub fn share(&self, cost: Cost, measure: Measure) -> f64 {
        cost[measure] as f64 / self.limits[measure].max(1) as f64
    }

    /// The greatest share of any limit that `cost` takes.
    pub fn load(&self, cost: Cost) -> f64 {
        Measure::ALL.map(|measure| self.share(cost, measure)).into_iter().fold(0.0, f64::max)
    }
}
