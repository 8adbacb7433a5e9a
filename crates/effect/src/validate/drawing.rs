//! Rules between the fields of a flipbook.

use crate::model::{Emitter, Flipbook, Material, ModuleKind, RowMode};
use crate::{Path, Problem};

pub(super) fn check(emitter: &Emitter, path: &Path, problems: &mut Vec<Problem>) {
    let check_material = |material: &Material, path: Path, problems: &mut Vec<Problem>| {
        problems.extend(material.flipbook.as_ref().and_then(|book| check_flipbook(book, &path.key("flipbook"))));
    };
    if let Some(material) = emitter.renderer.material() {
        check_material(material, path.key("renderer"), problems);
    }
    for (index, module) in emitter.modules.iter().enumerate() {
        if let ModuleKind::Trail(trail) = &module.kind {
            check_material(&trail.material, path.key("modules").index(index), problems);
        }
    }
}

fn check_flipbook(flipbook: &Flipbook, path: &Path) -> Option<Problem> {
    let (rows, cells) = (flipbook.row_count(), flipbook.cells_to_play());
    if flipbook.row_mode == RowMode::Given && flipbook.row >= rows {
        let message = format!("there is no row {}; the rows are 0 to {}", flipbook.row, rows - 1);
        return Some(Problem::error(&path.key("row"), message));
    }
    let index = flipbook.sequence.iter().position(|step| step.cell >= cells)?;
    let message = format!("there is no cell {}; the cells are 0 to {}", flipbook.sequence[index].cell, cells - 1);
    Some(Problem::error(&path.key("sequence").index(index).key("cell"), message))
}
