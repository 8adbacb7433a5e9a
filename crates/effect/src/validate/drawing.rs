//! Rules between the fields of flipbooks and of lights.

use crate::model::{Emitter, Flipbook, LightCarrier, Material, ModuleKind, RowMode};
use crate::{Path, Problem};

pub(super) fn check(emitter: &Emitter, is_child: bool, path: &Path, problems: &mut Vec<Problem>) {
    let check_material = |material: &Material, path: Path, problems: &mut Vec<Problem>| {
        problems.extend(material.flipbook.as_ref().and_then(|book| check_flipbook(book, &path.key("flipbook"))));
    };
    if let Some(material) = emitter.renderer.material() {
        check_material(material, path.key("renderer"), problems);
    }
    for (index, module) in emitter.modules.iter().enumerate() {
        let path = path.key("modules").index(index);
        if let ModuleKind::Trail(trail) = &module.kind {
            check_material(&trail.material, path, problems);
        } else if matches!(&module.kind, ModuleKind::Light(light) if light.follow == LightCarrier::Emitter)
            && module.enabled
            && is_child
        {
            let message =
                "a sub-emitter has no place of its own, so this light is never on; let it follow the particles";
            problems.push(Problem::warning(&path.key("follow"), message));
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
