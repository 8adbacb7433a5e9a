//! Where an emitter's schedule pauses, so that its ribbon can break there.

use crate::time::Time;

/// Times are from the start of a cycle.
#[derive(Clone, Debug, Default)]
pub struct Pauses {
    /// When the rate falls to zero, and when it rises again.
    stops: Vec<Time>,
    resumes: Vec<Time>,
    /// Whether emission stops or resumes where one cycle meets the next.
    pub between_cycles: bool,
}

impl Pauses {
    /// `emitting` says whether there are steady births in each equal cell of the `length` that a period emits for.
    pub fn new(emitting: &[bool], length: Time, period: Time) -> Self {
        let edges = |to: bool| {
            let cells = (1..emitting.len()).filter(|&cell| emitting[cell] == to && emitting[cell - 1] != to);
            cells.map(|cell| length * cell as i64 / emitting.len() as i64).collect()
        };
        let between_cycles = length < period || emitting.first() != emitting.last();
        Self { stops: edges(false), resumes: edges(true), between_cycles }
    }

    /// Whether a ribbon breaks before the steady births after `from` up to `until`, and whether it breaks after them.
    #[inline]
    pub fn around(&self, from: Time, until: Time) -> [bool; 2] {
        let next =
            |times: &[Time]| times.get(times.partition_point(|&time| time <= from)).map_or(Time::NEVER, |&at| at);
        let (stop, resume) = (next(&self.stops), next(&self.resumes));
        [resume < until.min(stop), stop <= until || resume == until]
    }
}
