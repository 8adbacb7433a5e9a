//! Optical flow, by Lucas and Kanade's method on a pyramid of ever smaller pictures.
//!
//! Motion is measured from pictures, and not taken from the particles, because much of it is in their materials:
//! flipbooks, scrolling, erosion and flow maps.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3};

use crate::linear_image::LinearImage;

/// The smallest picture's shorter side is at least this.
const SMALLEST_SIDE: usize = 8;
const ROUNDS: usize = 3;
/// The squared slope, in levels a pixel, below which a place takes after its neighbours more than after its own picture.
const FLATTEST: f32 = 2e-5;
/// The levels at which something begins to show, and surely does.
const PRESENCE: [f32; 2] = [0.03, 0.1];

#[derive(Clone)]
struct Plane<T> {
    width: usize,
    height: usize,
    values: Vec<T>,
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Plane<T> {
    fn from_fn(width: usize, height: usize, value: impl Fn(usize, usize) -> T) -> Self {
        Self { width, height, values: (0..width * height).map(|index| value(index % width, index / width)).collect() }
    }

    /// Past an edge, the edge repeats.
    fn get(&self, x: usize, y: usize) -> T {
        self.values[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
    }

    /// Between pixels, whose middles are at whole numbers.
    fn sample(&self, place: Vec2) -> T {
        let place = place.max(Vec2::ZERO).min(Vec2::new(self.width as f32, self.height as f32));
        let ((x, y), share) = ((place.x as usize, place.y as usize), place.fract());
        let row = |y| self.get(x, y) * (1.0 - share.x) + self.get(x + 1, y) * share.x;
        row(y) * (1.0 - share.y) + row(y + 1) * share.y
    }

    /// By the weights 1 2 3 2 1 along each axis.
    fn blurred(&self) -> Self {
        let filter = |at: usize, value: &dyn Fn(usize) -> T| {
            let pair = |apart| value(at.saturating_sub(apart)) + value(at + apart);
            (value(at) * 3.0 + pair(1) * 2.0 + pair(2)) * (1.0 / 9.0)
        };
        let across = Self::from_fn(self.width, self.height, |x, y| filter(x, &|x| self.get(x, y)));
        Self::from_fn(self.width, self.height, |x, y| filter(y, &|y| across.get(x, y)))
    }

    fn resized(&self, width: usize, height: usize) -> Self {
        let scale = self.size() / Vec2::new(width as f32, height as f32);
        Self::from_fn(width, height, |x, y| self.sample((Vec2::new(x as f32, y as f32) + 0.5) * scale - 0.5))
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }
}

/// A picture's brightness and alpha at several sizes, from the largest.
pub(super) struct Pyramid(Vec<Plane<Vec2>>);

/// How far each pixel moves, in pixels.
pub(super) struct Flow(Plane<Vec2>);

impl Flow {
    /// The place and the move are in widths and heights of the picture.
    pub fn at(&self, place: Vec2) -> Vec2 {
        self.0.sample(place * self.0.size() - 0.5) / self.0.size()
    }
}

impl Pyramid {
    pub fn new(image: &LinearImage) -> Self {
        let [width, height] = image.size().map(|side| side as usize);
        // Roots give what is faint about the weight that the eye does.
        let features =
            |&[red, green, blue, alpha]: &[f32; 4]| Vec2::new((red + green + blue) / 3.0, alpha).map(f32::sqrt);
        let largest = Plane { width, height, values: image.pixels().iter().map(features).collect() }.blurred();
        let halved = |last: &Plane<Vec2>| {
            (last.width.min(last.height) >= 2 * SMALLEST_SIDE)
                .then(|| last.resized(last.width / 2, last.height / 2).blurred())
        };
        Self(std::iter::successors(Some(largest), halved).collect())
    }

    /// From 0 to 1, how sure it is that something shows at or near a place, given in widths and heights.
    pub fn presence(&self, place: Vec2) -> f32 {
        let blurred = &self.0[1.min(self.0.len() - 1)];
        let [faintest, sure] = PRESENCE;
        ((blurred.sample(place * blurred.size() - 0.5).max_element() - faintest) / (sure - faintest)).clamp(0.0, 1.0)
    }

    /// Each size starts from the answer of the one below it, and so has less than a pixel left to find.
    pub fn flow_to(&self, later: &Self) -> Flow {
        let mut flow = Plane::from_fn(1, 1, |_, _| Vec2::ZERO);
        for (before, after) in self.0.iter().zip(&later.0).rev() {
            let growth = before.size() / flow.size();
            flow = flow.resized(before.width, before.height);
            flow.values.iter_mut().for_each(|moved| *moved *= growth);
            for _ in 0..ROUNDS {
                flow = refined(&flow, before, after);
            }
        }
        Flow(flow)
    }
}

/// Solves, round each pixel, for the one move that best explains what still differs between the pictures.
fn refined(flow: &Plane<Vec2>, before: &Plane<Vec2>, after: &Plane<Vec2>) -> Plane<Vec2> {
    let (width, height) = (before.width, before.height);
    let moved_back = Plane::from_fn(width, height, |x, y| after.sample(Vec2::new(x as f32, y as f32) + flow.get(x, y)));
    let both = Plane::from_fn(width, height, |x, y| (before.get(x, y) + moved_back.get(x, y)) * 0.25);
    let slopes = |x: usize, y: usize| {
        [both.get(x + 1, y) - both.get(x.saturating_sub(1), y), both.get(x, y + 1) - both.get(x, y.saturating_sub(1))]
    };
    let matrix = Plane::from_fn(width, height, |x, y| {
        let [across, down] = slopes(x, y);
        Vec3::new(across.dot(across) + FLATTEST, across.dot(down), down.dot(down) + FLATTEST)
    });
    let wanted = Plane::from_fn(width, height, |x, y| {
        let ([across, down], known) = (slopes(x, y), flow.get(x, y));
        let change = across * known.x + down * known.y + before.get(x, y) - moved_back.get(x, y);
        Vec2::new(across.dot(change), down.dot(change)) + known * FLATTEST
    });
    let (matrix, wanted) = (matrix.blurred(), wanted.blurred());
    Plane::from_fn(width, height, |x, y| {
        let ([a, b, c], wanted, known) = (matrix.get(x, y).to_array(), wanted.get(x, y), flow.get(x, y));
        let solved = Vec2::new(c * wanted.x - b * wanted.y, a * wanted.y - b * wanted.x) / (a * c - b * b).max(1e-12);
        // A slope says nothing of what is further off than about a pixel, as when a particle is born.
        known + (solved - known).clamp_length_max(1.0)
    })
}
