//! Distance fields and vector fields, as items of the list of embedded data.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value as Json, json};

use super::embedded::bytes;
use super::read::{Object, only_keys, required};
use super::read_values::numbers;
use crate::{Asset, Grid, Lattice, Path, Problem, Samples};

pub(super) const DISTANCES: &str = "distance_field";
pub(super) const VECTORS: &str = "vector_field";

const KEYS: [&str; 7] = ["type", "size", "origin", "cell", "values", "thickness", "hollow_thickness"];

pub(super) fn read(object: &Object, tag: &str, path: &Path) -> Result<Asset, Problem> {
    only_keys(object, if tag == VECTORS { &KEYS[..5] } else { &KEYS }, path)?;
    let read = |key, count: usize| {
        let ((json, path), mut all) = (required(object, key, path)?, [0.0; 3]);
        numbers(&mut all[..count], json, &path).map(|()| all)
    };
    let size = read("size", 3)?.map(|side| side as u32);
    let (lattice, mut samples) =
        (Lattice { size, origin: read("origin", 3)?, cell: read("cell", 3)? }, Samples::Vectors);
    if tag == DISTANCES {
        let hollow = object.contains_key("hollow_thickness").then(|| read("hollow_thickness", 1)).transpose()?;
        samples =
            Samples::Distances { thickness: read("thickness", 1)?[0], hollow_thickness: hollow.map(|own| own[0]) };
    }
    let values = bytes(object, "values", path)?.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
    let grid = Grid::new(lattice, samples, values).map_err(|error| Problem::error(path, error.to_string()))?;
    Ok(Asset::Grid(Arc::new(grid)))
}

pub(super) fn write(grid: &Grid) -> Json {
    let Lattice { size, origin, cell } = *grid.lattice();
    let values: Vec<_> = grid.values().iter().flat_map(|value| value.to_le_bytes()).collect();
    let mut json = json!({ "type": VECTORS });
    json["size"] = size.as_slice().into();
    json["origin"] = origin.as_slice().into();
    json["cell"] = cell.as_slice().into();
    if let Samples::Distances { thickness, hollow_thickness } = grid.samples() {
        json["type"] = DISTANCES.into();
        json["thickness"] = thickness.into();
        if let Some(thickness) = hollow_thickness {
            json["hollow_thickness"] = thickness.into();
        }
    }
    json["values"] = STANDARD.encode(values).into();
    json
}
