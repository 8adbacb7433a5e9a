//! The nearest place on a mesh to each sample of a lattice. All is measured in cells.

use glam::{IVec3, UVec3, Vec3};
use motefx_effect::{Lattice, Mesh};

/// Within this distance of the mesh, which takes in every cell that it touches, the nearest place is exact.
pub(super) const EXACT_WITHIN: f32 = 1.75;
/// What is this near the mesh is on it.
pub(super) const TOUCHING: f32 = 2e-3;
/// The most cells that a mesh's triangles may cover between them, which is what the time goes by.
const MOST_COVERED: f64 = (1 << 22) as f64;
const UNKNOWN: Vec3 = Vec3::splat(1e9);

#[derive(Clone, Copy)]
pub(super) struct Triangle(pub [Vec3; 3]);

impl Triangle {
    /// Its length is twice the area.
    pub(super) fn normal(&self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    fn nearest(&self, place: Vec3) -> Vec3 {
        let ([a, b, c], normal) = (self.0, self.normal());
        let edges = [(a, b - a), (b, c - b), (c, a - c)];
        if edges.iter().all(|&(start, along)| along.cross(place - start).dot(normal) > 1e-20) {
            return place - normal * ((place - a).dot(normal) / normal.length_squared());
        }
        let [one, other, last] = edges.map(|(start, along)| {
            start + along * ((place - start).dot(along) / along.length_squared().max(1e-20)).clamp(0.0, 1.0)
        });
        let nearer = |a: Vec3, b: Vec3| if a.distance_squared(place) <= b.distance_squared(place) { a } else { b };
        nearer(nearer(one, other), last)
    }

    /// Whether it lies between `place` and the next sample along an axis.
    fn separates(&self, place: Vec3, axis: usize) -> bool {
        let normal = self.normal();
        let share = (self.0[0] - place).dot(normal) / normal[axis];
        let crossing = place + Vec3::AXES[axis] * share;
        (0.0..=1.0).contains(&share) && self.nearest(crossing).distance(crossing) < TOUCHING
    }
}

pub(super) struct NearestPoints {
    pub size: IVec3,
    pub triangles: Vec<Triangle>,
    /// For each sample, the nearest place and the number of its triangle.
    nearest: Vec<(Vec3, u32)>,
    /// For each sample, a bit for each axis along which the mesh lies between it and the next.
    pub walls: Vec<u8>,
}

impl NearestPoints {
    pub(super) fn new(mesh: &Mesh, lattice: &Lattice) -> Result<Self, String> {
        let (origin, cell) = (Vec3::from(lattice.origin), Vec3::from(lattice.cell));
        let corner = |index: u32| (Vec3::from(mesh.positions()[index as usize]) - origin) / cell;
        let triangles: Vec<_> = mesh.indices().as_chunks::<3>().0.iter().map(|own| Triangle(own.map(corner))).collect();
        let covered =
            |own @ &Triangle([a, b, c]): &Triangle| own.normal().length() / 2.0 + a.distance(b) + b.distance(c);
        if triangles.iter().map(|own| f64::from(covered(own))).sum::<f64>() > MOST_COVERED {
            return Err(format!(
                "its triangles cover more than the limit of {MOST_COVERED} cells; lower the resolution or simplify it"
            ));
        }
        let (size, count) = (UVec3::from(lattice.size).as_ivec3(), lattice.count() as usize);
        let mut all = Self { size, triangles, nearest: vec![(UNKNOWN, 0); count], walls: vec![0; count] };
        for number in 0..all.triangles.len() {
            let [a, b, c] = all.triangles[number].0;
            let low = (a.min(b).min(c) - EXACT_WITHIN).ceil().as_ivec3().max(IVec3::ZERO);
            let high = (a.max(b).max(c) + EXACT_WITHIN).floor().as_ivec3().min(size - 1);
            all.visit(number, low, high);
        }
        all.spread();
        Ok(all)
    }

    pub(super) fn count(&self) -> usize {
        self.nearest.len()
    }

    pub(super) fn number(&self, at: IVec3) -> usize {
        ((at.z * self.size.y + at.y) * self.size.x + at.x) as usize
    }

    pub(super) fn place(&self, number: usize) -> IVec3 {
        let (number, IVec3 { x, y, .. }) = (number as i32, self.size);
        IVec3::new(number % x, number / x % y, number / (x * y))
    }

    pub(super) fn holds(&self, at: IVec3) -> bool {
        at.cmpge(IVec3::ZERO).all() && at.cmplt(self.size).all()
    }

    /// From the mesh to a sample, and the normal of the mesh there.
    pub(super) fn offset(&self, number: usize) -> (Vec3, Vec3) {
        let (place, triangle) = (self.place(number).as_vec3(), &self.triangles[self.nearest[number].1 as usize]);
        (place - triangle.nearest(place), triangle.normal().normalize_or_zero())
    }

    /// Offers a triangle to the samples near it in a box. Halving the box makes the work follow the triangle's area.
    fn visit(&mut self, number: usize, low: IVec3, high: IVec3) {
        let (triangle, extent) = (self.triangles[number], high - low);
        if extent.max_element() > 3 {
            let centre = (low + high).as_vec3() / 2.0;
            if triangle.nearest(centre).distance(centre) <= extent.as_vec3().length() / 2.0 + EXACT_WITHIN {
                let (axis, mut end, mut start) = (extent.max_position(), high, low);
                end[axis] = low[axis] + extent[axis] / 2;
                start[axis] = end[axis] + 1;
                self.visit(number, low, end);
                self.visit(number, start, high);
            }
            return;
        }
        for at in box_of(low, high) {
            let (place, sample) = (at.as_vec3(), self.number(at));
            let nearest = triangle.nearest(place);
            let squared = nearest.distance_squared(place);
            if squared < self.nearest[sample].0.distance_squared(place) {
                self.nearest[sample] = (nearest, number as u32);
            }
            for axis in (0..3).filter(|&axis| squared < 1.01 && triangle.separates(place, axis)) {
                self.walls[sample] |= 1 << axis;
            }
        }
    }

    /// Hands the nearest places on from neighbour to neighbour, forwards and then backwards.
    fn spread(&mut self) {
        let around: Vec<_> = box_of(IVec3::NEG_ONE, IVec3::ONE).collect();
        let (count, (earlier, later)) = (self.count(), around.split_at(13));
        let forwards = (0..count).map(|sample| (sample, earlier));
        for (sample, steps) in forwards.chain((0..count).rev().map(|sample| (sample, later))) {
            let (at, mut best) = (self.place(sample), self.nearest[sample]);
            let mut least = best.0.distance_squared(at.as_vec3());
            for neighbour in steps.iter().map(|&step| at + step).filter(|&neighbour| self.holds(neighbour)) {
                let offered = self.nearest[self.number(neighbour)];
                let squared = offered.0.distance_squared(at.as_vec3());
                if squared < least {
                    (best, least) = (offered, squared);
                }
            }
            self.nearest[sample] = best;
        }
    }
}

/// The samples from one corner to another, both included, along X first.
pub(super) fn box_of(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    (low.z..=high.z)
        .flat_map(move |z| (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec3::new(x, y, z))))
}
