//! Distance fields and vector fields, ready to sample.

use crate::param::Kind;
use crate::{Error, limits};

/// Where the samples of a [`Grid`] are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// How many there are along each axis.
    pub size: [u32; 3],
    /// The place of the first.
    pub origin: [f32; 3],
    /// The distance from one to the next, along each axis.
    pub cell: [f32; 3],
}

impl Lattice {
    /// The number of samples in all.
    pub fn count(&self) -> u64 {
        self.size.into_iter().map(u64::from).fold(1, u64::saturating_mul)
    }
}

/// What each sample of a [`Grid`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Samples {
    /// The distance to a mesh, where a cell is [`Grid::CELL`]. It is negative inside.
    Distances {
        /// The distance, in cells, within which the field holds the whole of the mesh, however thin that is.
        thickness: f32,
        /// The same for a collider that is hollow. A mesh that has no inside has none.
        hollow_thickness: Option<f32>,
    },
    /// The three components of a vector, where 1 is `i16::MAX`.
    Vectors,
}

/// Samples on a lattice, along X first, then Y, then Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    lattice: Lattice,
    samples: Samples,
    values: Vec<i16>,
}

// No grid holds a NaN, and `Eq` lets `Arc` compare by address first.
impl Eq for Grid {}

impl Grid {
    /// A distance of one cell, as it is stored.
    pub const CELL: f32 = 256.0;

    /// Makes a grid, or says what is wrong with it.
    pub fn new(lattice: Lattice, samples: Samples, values: Vec<i16>) -> Result<Self, Error> {
        let Lattice { size, origin, cell } = lattice;
        let (width, is_sound) = match samples {
            Samples::Distances { thickness, hollow_thickness } => {
                let both = [thickness, hollow_thickness.unwrap_or(0.0)];
                (1, cell == [cell[0]; 3] && both.iter().all(|own| (0.0..=1.0).contains(own)))
            }
            Samples::Vectors => (3, true),
        };
        let fault = if !size.iter().all(|side| (1..=limits::GRID_SIDE).contains(side)) {
            format!("a field must have from 1 to {} samples along each axis", limits::GRID_SIDE)
        } else if lattice.count() > limits::GRID_SAMPLES {
            format!("the field is over the limit of {} samples", limits::GRID_SAMPLES)
        } else if values.len() as u64 != width * lattice.count() {
            format!("the field needs {} values, not {}", width * lattice.count(), values.len())
        } else if !(0..3).all(|axis| origin[axis].abs() <= 1e7 && (1e-9..=1e7).contains(&cell[axis])) {
            "the field needs an origin within 1e7, and cells from 1e-9 to 1e7 wide".to_owned()
        } else if !is_sound {
            "a distance field needs cells that are cubes, and thicknesses from 0 to 1".to_owned()
        } else {
            return Ok(Self { lattice, samples, values });
        };
        Err(fault.into())
    }

    /// Where its samples are.
    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    /// What they hold.
    pub fn samples(&self) -> Samples {
        self.samples
    }

    /// One number for each distance, or three for each vector.
    pub fn values(&self) -> &[i16] {
        &self.values
    }

    /// The kind of setting that can use it.
    pub fn kind(&self) -> Kind {
        match self.samples {
            Samples::Distances { .. } => Kind::DistanceField,
            Samples::Vectors => Kind::VectorField,
        }
    }
}
