//! Adding and removing the points of a path.

use std::array::from_fn;

use motefx_effect::model::{ModuleKind, PathModule, PathPoint};
use motefx_effect::{Effect, limits};

use super::tidy;
use crate::language::tr;

fn path_mut(effect: &mut Effect, emitter: u32, module: u32) -> Option<&mut PathModule> {
    let module = effect.emitter_mut(emitter)?.modules.iter_mut().find(|other| other.id == module)?;
    if let ModuleKind::Path(path) = &mut module.kind { Some(path) } else { None }
}

/// Puts a point at `position` before the one at `index`.
pub fn add_point(
    effect: &mut Effect,
    emitter: u32,
    module: u32,
    index: usize,
    position: [f32; 3],
) -> Result<(), String> {
    let Some(path) = path_mut(effect, emitter, module) else { return Ok(()) };
    if path.points.len() >= limits::PATH_POINTS {
        return Err(tr!("A path has at most {limit} points.", limit = limits::PATH_POINTS));
    }
    let rounded = from_fn(|axis| tidy((f64::from(position[axis]).clamp(-1e6, 1e6) * 1e3).round() / 1e3) + 0.0);
    path.points.insert(index.min(path.points.len()), PathPoint::from(rounded));
    Ok(())
}

pub fn remove_point(effect: &mut Effect, emitter: u32, module: u32, index: usize) -> Result<(), String> {
    match path_mut(effect, emitter, module).filter(|path| index < path.points.len()) {
        Some(path) if path.points.len() <= 2 => return Err("A path needs two points.".into()),
        Some(path) => drop(path.points.remove(index)),
        None => {}
    }
    Ok(())
}
