//! Cuts a face into triangles that cover its own area.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use glam::{DVec3, Vec3};

/// Cutting a concave face takes more than linear time.
const MOST_CONCAVE_CORNERS: usize = 10_000;

/// The triangles of a face, wound as it is. Its corners are places in `positions`.
pub(super) fn triangulate(face: &[u32], positions: &[Vec3]) -> Result<Vec<[u32; 3]>, String> {
    let Some((&first, rest)) = face.split_first() else { return Ok(Vec::new()) };
    let fan: Vec<_> = rest.array_windows().map(|&[second, third]| [first, second, third]).collect();
    if fan.len() < 2 {
        return Ok(fan);
    }
    let point = |index: u32| positions[index as usize].as_dvec3();
    let sides = |[a, b, c]: [u32; 3]| (point(b) - point(a), point(c) - point(a));
    let area = |triangle| sides(triangle).0.cross(sides(triangle).1);
    let normal: DVec3 = fan.iter().map(|&triangle| area(triangle)).sum();
    // The slack allows for corners that were rounded along a straight edge.
    let folds_back = fan.iter().any(|&triangle| area(triangle).dot(normal) < -1e-5 * normal.length_squared());
    let turn = |&triangle: &[u32; 3]| libm::atan2(area(triangle).length(), sides(triangle).0.dot(sides(triangle).1));
    let spirals = fan.iter().map(turn).sum::<f64>() > std::f64::consts::TAU;
    if !(folds_back || spirals) || !normal.is_finite() {
        return Ok(fan);
    }
    if face.len() > MOST_CONCAVE_CORNERS {
        return Err(format!("a concave face is over the limit of {MOST_CONCAVE_CORNERS} corners; export triangles"));
    }
    let corners: Vec<_> = face.iter().map(|&index| point(index).to_array()).collect();
    let (mut flat, mut cut) = (Vec::new(), Vec::<u32>::new());
    if project3d_to_2d(&corners, corners.len(), &mut flat) {
        Earcut::new().earcut(flat, &[], &mut cut);
    }
    let triangles = cut.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| face[corner as usize]));
    Ok(triangles.map(|[a, b, c]| if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }).collect())
}
