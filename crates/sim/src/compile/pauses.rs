//! Where an emitter's schedule pauses, so that its ribbon can break there.

/// Times are in units from the start of a cycle.
#[derive(Clone, Debug, Default)]
pub struct Pauses {
    /// When the rate falls to zero, and when it rises again.
    stops: Vec<i64>,
    resumes: Vec<i64>,
    /// Whether emission stops or resumes where one cycle meets the next.
    pub between_cycles: bool,
}

impl Pauses {
    /// `emitting` says whether there are steady births in each equal cell of the `length` that a period emits for.
    pub fn new(emitting: &[bool], length: i64, period: i64) -> Self {
        let edges = |to: bool| {
            let cells = (1..emitting.len()).filter(|&cell| emitting[cell] == to && emitting[cell - 1] != to);
            cells.map(|cell| cell as i64 * length / emitting.len() as i64).collect()
        };
        let between_cycles = length < period || emitting.first() != emitting.last();
        Self { stops: edges(false), resumes: edges(true), between_cycles }
    }

    /// Whether a ribbon breaks before the steady births after `from` up to `until`, and whether it breaks after them.
    #[inline]
    pub fn around(&self, from: i64, until: i64) -> [bool; 2] {
        let next = |times: &[i64]| times.get(times.partition_point(|&time| time <= from)).map_or(i64::MAX, |&at| at);
        let (stop, resume) = (next(&self.stops), next(&self.resumes));
        [resume < until.min(stop), stop <= until || resume == until]
    }
}
