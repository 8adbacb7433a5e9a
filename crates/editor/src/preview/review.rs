//! What a document is compared with: another version of it, another tab, or its own other seeds.

use std::path::PathBuf;
use std::sync::Arc;

use motefx_effect::Effect;

use super::messages::Source;

/// The seeds along each side of the grid.
pub const SEEDS_ACROSS: u32 = 3;

/// What is shown beside a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Against {
    /// What its file holds.
    Saved,
    /// What it was when the snapshot was taken.
    Snapshot,
    /// The tab with this id.
    Tab(u64),
    /// Its own seed, and the next few from this one on.
    Seeds(u32),
}

/// How a document is being reviewed. None of it is saved.
#[derive(Clone, Default)]
pub struct Review {
    /// Without one, the document is shown alone.
    pub against: Option<Against>,
    /// With the folder that its paths start from.
    pub(crate) snapshot: Option<(Arc<Effect>, PathBuf)>,
    /// The share of the view's width that the other version covers. Without one, the two are side by side.
    pub wipe: Option<f32>,
}

/// A picture to draw besides the document's own, with the same camera and at the same time.
#[derive(Clone, PartialEq)]
pub enum Other {
    /// Another version of the document, which is muted and soloed as that is.
    Version(Arc<Effect>, PathBuf),
    Tab(Source),
    Seed(u32),
}

/// The seeds of the grid's cells after the first, which has the document's `own`.
pub fn other_seeds(first: u32, own: u32) -> impl Iterator<Item = u32> {
    let seeds = (0..).map(move |step| first.wrapping_add(step));
    seeds.filter(move |&seed| seed != own).take((SEEDS_ACROSS * SEEDS_ACROSS - 1) as usize)
}
