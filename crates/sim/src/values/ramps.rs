//! A track as a sum of ramps, which gives the same bits however it is evaluated.
//!
//! A short track is summed whole, sixteen lanes at a time. In a long one each lane looks up the ramp that it is on,
//! which holds the sum of all before it.

use glam::Vec4;
use motefx_effect::{Components, Piece, Track};

use crate::lanes::*;

/// Past this many ramps, looking up costs less than summing.
const MOST_SUMMED: usize = 24;

/// Adds `u * (linear + u * (square + u * cube))`, where `u` is `(t - from) * scale + bias` held between 0 and 1.
#[derive(Clone, Debug)]
pub struct Ramp {
    pub from: f32,
    pub scale: f32,
    pub bias: f32,
    pub cubic: bool,
    pub coefficients: [Components; 3],
    /// The sum of the start and all earlier ramps, which is complete from the time `since` on.
    pub before: Components,
    pub since: f32,
}

impl Ramp {
    #[inline(always)]
    fn share(&self, t: f32) -> f32 {
        ((t - self.from) * self.scale + self.bias).clamp(0.0, 1.0)
    }

    #[inline(always)]
    fn rise(&self, u: f32) -> Vec4 {
        let [linear, square, cube] = &self.coefficients;
        u * (Vec4::from(*linear) + u * (Vec4::from(*square) + u * Vec4::from(*cube)))
    }

    /// A time from which it has fully risen. Rounding can put that just after the end of its piece.
    fn risen(&self, piece: &Piece) -> f32 {
        let (mut t, mut nudge) = (piece.to, (piece.to - piece.from) * f32::EPSILON + f32::MIN_POSITIVE);
        while self.share(t) < 1.0 {
            (t, nudge) = (t + nudge, nudge * 2.0);
        }
        t
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ramps {
    pub start: Components,
    pub ramps: Vec<Ramp>,
    index: Option<Index>,
}

/// Finds the last ramp whose `since` has come: by a table of equal cells from 0 to 1, and then by halving.
#[derive(Clone, Debug)]
struct Index {
    /// That ramp at the start of each cell. Their number is a power of two, so a cell's start is exact.
    cells: Vec<u32>,
    /// Each ramp's `since`, and then as many infinities as a search can reach.
    since: Vec<f32>,
    /// What it takes to cross the most crowded cell.
    halvings: u32,
}

impl Index {
    fn new(ramps: &[Ramp]) -> Self {
        let count = (4 * ramps.len()).next_power_of_two();
        let at = |cell: usize| ramps.partition_point(|ramp| ramp.since <= cell as f32 / count as f32) as u32 - 1;
        let cells: Vec<u32> = (0..count).map(at).collect();
        let ends = cells[1..].iter().copied().chain([ramps.len() as u32 - 1]);
        let widest = cells.iter().zip(ends).map(|(first, last)| last - first).max().unwrap_or(0);
        let halvings = u32::BITS - widest.leading_zeros();
        let padding = std::iter::repeat_n(f32::INFINITY, 1 << halvings);
        Self { cells, since: ramps.iter().map(|ramp| ramp.since).chain(padding).collect(), halvings }
    }

    #[inline(always)]
    fn find<S: Simd>(&self, t: F<S>) -> [u32; LANES] {
        let count = self.cells.len();
        let cells = to_whole(clamp(t * count as f32, 0.0, (count - 1) as f32));
        let mut found = [0; LANES];
        for (lane, ramp) in found.iter_mut().enumerate() {
            *ramp = self.cells[cells[lane] as usize & (count - 1)];
        }
        for halving in (0..self.halvings).rev() {
            for (lane, ramp) in found.iter_mut().enumerate() {
                *ramp += u32::from(self.since[(*ramp + (1 << halving)) as usize] < t[lane]) << halving;
            }
        }
        found
    }
}

impl Ramps {
    pub fn new(track: &Track) -> Self {
        let start = track.sample(f32::NEG_INFINITY);
        let (mut before, mut since) = (start, f32::NEG_INFINITY);
        let changing = track.pieces().filter(|piece| piece.coefficients != [[0.0; 4]; 3]);
        let ramps = changing.map(|piece| {
            let (scale, bias) =
                if piece.to - piece.from > 1e-7 { (1.0 / (piece.to - piece.from), 0.0) } else { (1e30, 1.0) };
            let cubic = piece.coefficients[1..] != [[0.0; 4]; 2];
            let ramp = Ramp { from: piece.from, scale, bias, cubic, coefficients: piece.coefficients, before, since };
            (before, since) = ((Vec4::from(before) + ramp.rise(1.0)).into(), since.max(ramp.risen(&piece)));
            ramp
        });
        let ramps: Vec<_> = ramps.collect();
        Self { start, index: (ramps.len() > MOST_SUMMED).then(|| Index::new(&ramps)), ramps }
    }

    /// The first `N` components at `t`.
    #[cfg_attr(not(web_package), inline(always))]
    #[cfg_attr(web_package, inline(never), optimize(speed))]
    pub fn sample<S: Simd, const N: usize>(&self, t: F<S>) -> [F<S>; N] {
        let Some(index) = &self.index else { return self.sum(t) };
        let (all, mut wanted) = (self.look_up(index, t), [t; N]);
        wanted.copy_from_slice(&all[..N]);
        wanted
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "one index serves four arrays")]
    fn sum<S: Simd, const N: usize>(&self, t: F<S>) -> [F<S>; N] {
        let mut sum = [t; N];
        for c in 0..N {
            sum[c] = splat(t.simd, self.start[c]);
        }
        for Ramp { from, scale, bias, cubic, coefficients: [linear, square, cube], .. } in &self.ramps {
            let u = clamp((t - *from) * *scale + *bias, 0.0, 1.0);
            if *cubic {
                for c in 0..N {
                    sum[c] += u * (linear[c] + u * (square[c] + u * cube[c]));
                }
            } else {
                for c in 0..N {
                    sum[c] += u * linear[c];
                }
            }
        }
        sum
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, index: &Index, t: F<S>) -> [F<S>; 4] {
        kernel!(t.simd, {
            let mut values = [t; 4];
            for (lane, first) in index.find(t).into_iter().enumerate() {
                let mut sum = Vec4::from(self.ramps[first as usize].before);
                for ramp in self.begun(first, t[lane]) {
                    sum += ramp.rise(ramp.share(t[lane]));
                }
                [values[0][lane], values[1][lane], values[2][lane], values[3][lane]] = sum.to_array();
            }
            values
        })
    }

    /// The ramps from `first` on that have begun by `t`. It is nearly always one.
    #[inline(always)]
    fn begun(&self, first: u32, t: f32) -> impl Iterator<Item = &Ramp> {
        self.ramps[first as usize..].iter().take_while(move |ramp| ramp.from <= t)
    }
}

#[cfg(test)]
mod tests {
    use motefx_effect::{Interpolation, Key};

    use super::*;

    /// A thousand keys of every interpolation, at the times that `place` gives for even shares.
    fn long(place: fn(f32) -> f32) -> Track {
        let mut rng = fastrand::Rng::with_seed(1);
        Track::new((0..1000).map(|index| {
            let mut key = Key::new(place(index as f32 / 999.0), [(); 4].map(|()| rng.f32()));
            key.interpolation = [Interpolation::Linear, Interpolation::Bezier, Interpolation::Step][rng.usize(..3)];
            key
        }))
    }

    #[test]
    fn a_thousand_keys_take_a_few_steps_and_give_the_bits_of_the_whole_sum() {
        let (even, crowded, paired) =
            (long(|t| t), long(|t| 0.5 + t.powi(4) * 1e-3), long(|t| (t * 500.0).floor() / 500.0));
        for (track, most_halvings) in [(even, 2), (crowded, 10), (paired, 3)] {
            let ramps = Ramps::new(&track);
            let index = ramps.index.as_ref().expect("it is long");
            assert!(index.halvings <= most_halvings, "{} halvings", index.halvings);
            let around_keys = track.keys.iter().flat_map(|key| [key.t.next_down().max(0.0), key.t, key.t.next_up()]);
            let between: Vec<f32> = (0..4096).map(|step| (step as f32 + 0.37) / 4000.0).collect();
            let all: Vec<f32> = around_keys.chain(between.iter().copied()).collect();
            with_simd!(Width::detect(u32::MAX), simd => {
                for &times in all.as_chunks::<LANES>().0 {
                    let t = F::load_array(simd, times);
                    for (looked_up, summed) in ramps.sample::<_, 4>(t).into_iter().zip(ramps.sum::<_, 4>(t)) {
                        assert!((0..LANES).all(|lane| looked_up[lane] == summed[lane]), "at {times:?}");
                    }
                }
                for &times in between.as_chunks::<LANES>().0 {
                    let found = index.find(F::load_array(simd, times));
                    assert!(found.into_iter().zip(times).all(|(first, t)| ramps.begun(first, t).count() <= 2));
                }
            });
        }
    }
}
