//! Questions about where the particles are, which the preview answers in this frame or a later one.

use egui::Pos2;

use crate::preview::{ParticleSample, Sampling};
use crate::tab::TabId;

#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Frame,
    /// Which emitter is under the pointer. With `add`, it joins or leaves the selection.
    Pick {
        pointer: Pos2,
        add: bool,
    },
}

#[derive(Default)]
pub struct Queries {
    waiting: Option<(TabId, Query)>,
    asked: u64,
}

impl Queries {
    /// It takes the place of any other that is waiting.
    pub fn ask(&mut self, tab: TabId, query: Query) {
        if self.waiting.replace((tab, query)) != Some((tab, query)) {
            self.asked += 1;
        }
    }

    /// What the preview of `tab` is to sample. A query for another tab is dropped.
    pub fn sampling(&mut self, tab: TabId) -> Option<(Sampling, u64)> {
        self.waiting.take_if(|(asked_for, _)| *asked_for != tab);
        let sampling = match self.waiting?.1 {
            Query::Frame => Sampling::Pass,
            Query::Pick { .. } => Sampling::Drawn,
        };
        Some((sampling, self.asked))
    }

    /// The query that these samples answer, unless a newer one has taken its place.
    pub fn answer(&mut self, (number, samples): (u64, Vec<ParticleSample>)) -> Option<(Query, Vec<ParticleSample>)> {
        self.waiting.take_if(|_| number == self.asked).map(|(_, query)| (query, samples))
    }
}
