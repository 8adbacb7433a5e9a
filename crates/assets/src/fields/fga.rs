//! Unreal's `.fga` vector fields: three counts, two corners of a box, and then a vector for each cell, along X first.

use glam::{DVec3, UVec3};
use motefx_effect::{Grid, Lattice, Samples, limits};

const HEADER: usize = 9;

/// The field with Y up, centred in a box whose longest side is 1, and with a longest vector of 1. Files come in every
/// unit, so only their proportions can be relied on.
pub(crate) fn load(bytes: &[u8]) -> Result<Grid, String> {
    if let Some(what) = crate::foreign::describe(bytes) {
        return Err(format!("it is {what}, and not an .fga vector field"));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut numbers = numbers(&text);
    let header: Vec<_> = numbers.by_ref().take(HEADER).collect::<Result<_, _>>()?;
    let &[counts, low, high] = header.as_chunks::<3>().0 else {
        return Err("an .fga file begins with three counts and the two corners of its box".into());
    };
    if !counts.iter().all(|count| count.fract() == 0.0 && (1.0..=limits::GRID_SIDE.into()).contains(count)) {
        return Err(format!("its first three numbers must be whole, and from 1 to the limit of {}", limits::GRID_SIDE));
    }
    let (size, count) = (DVec3::from(counts).as_uvec3(), DVec3::from(counts).element_product() as usize);
    if count as u64 > limits::GRID_SAMPLES {
        return Err(format!("its {count} vectors are over the limit of {}; export fewer", limits::GRID_SAMPLES));
    }
    let components: Vec<_> = numbers.collect::<Result<_, _>>()?;
    if components.len() != 3 * count {
        let (found, UVec3 { x, y, z }) = (components.len(), size);
        return Err(format!(
            "a field of {x}x{y}x{z} needs {} numbers after its box, but it has {found}; a decimal takes a point, not a comma",
            3 * count
        ));
    }
    let vectors = components.as_chunks::<3>().0;
    let longest = vectors.iter().map(|&vector| DVec3::from(vector).length()).fold(f64::MIN_POSITIVE, f64::max);
    let mut values = Vec::with_capacity(3 * count);
    for (y, z) in (0..size.y).flat_map(|y| (0..size.z).map(move |z| (y, z))) {
        let row = &vectors[((z * size.y + y) * size.x) as usize..][..size.x as usize];
        values.extend(row.iter().flat_map(|&vector| super::stored((y_up(vector.into()) / longest).as_vec3())));
    }
    let lattice = lattice(y_up(counts.into()), y_up(DVec3::from(high) - DVec3::from(low)))?;
    Grid::new(lattice, Samples::Vectors, values).map_err(|error| error.to_string())
}

/// Unreal's axes are left-handed, with Z up.
fn y_up(vector: DVec3) -> DVec3 {
    DVec3::new(vector.x, vector.z, vector.y)
}

fn lattice(counts: DVec3, extent: DVec3) -> Result<Lattice, String> {
    // A field of one layer may have no depth.
    let is_flat = extent.cmpeq(DVec3::ZERO) & counts.cmpeq(DVec3::ONE);
    let extent = DVec3::select(is_flat, DVec3::splat((extent / counts).max_element()), extent);
    if extent.min_element() <= 0.0 {
        return Err("the second corner of its box must be beyond the first along every axis".into());
    }
    let extent = extent / extent.max_element();
    let cell = extent / counts;
    let origin = ((cell - extent) / 2.0).as_vec3().into();
    Ok(Lattice { size: counts.as_uvec3().into(), origin, cell: cell.as_vec3().into() })
}

fn numbers(text: &str) -> impl Iterator<Item = Result<f64, String>> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    lines.flat_map(|(line, number): (&str, usize)| {
        let words =
            line.split('#').next().unwrap_or_default().split(|at: char| ",;\"".contains(at) || at.is_whitespace());
        words.filter(|word| !word.is_empty()).map(move |word| {
            word.parse().ok().filter(|value: &f64| value.abs() <= 1e30).ok_or_else(|| {
                let shown: String = word.chars().take(40).collect();
                format!("line {number}: {shown:?} is not a number between -1e30 and 1e30")
            })
        })
    })
}
