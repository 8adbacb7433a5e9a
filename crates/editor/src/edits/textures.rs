//! Sets a material up for the image that was chosen for it.

use motefx_effect::Asset;
use motefx_effect::model::{Emitter, Filter, Flipbook, Material, ModuleKind};

/// Built-in sheets that loop, with their frame rates.
const LOOPS: [(&str, f32); 5] =
    [("flame_8x8", 30.0), ("bee_2x2", 30.0), ("coin_4x4", 24.0), ("pixel_flame_4x2", 10.0), ("pixel_coin_4x2", 10.0)];
/// Built-in sheets larger than 2x2 whose cells are alternatives and not frames.
const ASSORTMENTS: [&str; 3] = ["flame_tongues_4x4", "debris_4x4", "runes_4x4"];

/// What an image or a mesh is called, without its folder or extension.
pub(crate) fn short_name(asset: &Asset) -> Option<&str> {
    match asset {
        Asset::Builtin(name) => Some(name),
        Asset::File(path) => std::path::Path::new(path).file_stem()?.to_str(),
        _ => None,
    }
}

/// The columns and rows that a name such as `smoke_8x8` gives. One such as `smoke_256x256` gives a size.
pub fn grid_in_name(name: &str) -> Option<[u32; 2]> {
    let (columns, rows) = name.rsplit_once(['_', '-'])?.1.split_once(['x', 'X'])?;
    let grid: [u32; 2] = [columns.parse().ok()?, rows.parse().ok()?];
    grid.iter().all(|cells| (1..32).contains(cells)).then_some(grid)
}

fn flipbook_for(asset: &Asset) -> Option<Flipbook> {
    let name = short_name(asset)?;
    let mut flipbook = Flipbook::default();
    [flipbook.columns, flipbook.rows] = grid_in_name(name)?;
    if !matches!(asset, Asset::Builtin(_)) {
        return Some(flipbook);
    }
    if let Some(&(_, frame_rate)) = LOOPS.iter().find(|(looping, _)| *looping == name) {
        (flipbook.frame_rate, flipbook.random_start) = (frame_rate, true);
    } else if name.ends_with("_2x2") || ASSORTMENTS.contains(&name) {
        (flipbook.cycles, flipbook.random_start) = (0.0, true);
    }
    Some(flipbook)
}

fn adapt(material: &mut Material, old: &Asset) {
    let flipbook = flipbook_for(&material.texture);
    // A grid that the artist set by hand stays, unless the new image is known to have another or none.
    if flipbook.is_some() || flipbook_for(old).is_some() || matches!(material.texture, Asset::Builtin(_)) {
        material.flipbook = flipbook;
    }
    let is_pixel_art = |asset: &Asset| matches!(asset, Asset::Builtin(name) if name.starts_with("pixel_"));
    if is_pixel_art(&material.texture) != is_pixel_art(old) {
        material.filter = if is_pixel_art(old) { Filter::Smooth } else { Filter::Nearest };
    }
}

/// Keeps each driver with its layer when layers are moved or deleted, and drops one whose layer is gone.
fn follow_layers(old: &Material, new: &mut Material) {
    if old.drivers != new.drivers || !new.layers.iter().all(|layer| old.layers.contains(layer)) {
        return;
    }
    let layers = &new.layers;
    new.drivers.retain_mut(|driver| {
        let index = (driver.layer as usize).saturating_sub(1);
        let was = old.layers.get(index).filter(|&was| driver.target.is_of_layer() && layers.get(index) != Some(was));
        was.is_none_or(|was| {
            layers.iter().position(|layer| layer == was).map(|now| driver.layer = now as u32 + 1).is_some()
        })
    });
}

/// Sets the flipbook and filter of each material whose texture is not what it was `before`, and its drivers' layers.
pub(crate) fn adapt_materials(before: &Emitter, emitter: &mut Emitter) {
    let same_type = before.renderer.tag() == emitter.renderer.tag();
    // A change of type carries the other fields over, but a graph is not among the inspector's.
    if let Some((old, new)) = before.renderer.material().zip(emitter.renderer.material_mut()).filter(|_| !same_type) {
        new.graph.clone_from(&old.graph);
    }
    let drawn = before.renderer.material().zip(emitter.renderer.material_mut()).filter(|_| same_type);
    let trails =
        before.modules.iter().zip(&mut emitter.modules).filter_map(|(old, new)| match (&old.kind, &mut new.kind) {
            (ModuleKind::Trail(was), ModuleKind::Trail(is)) if old.id == new.id => {
                Some((&was.material, &mut is.material))
            }
            _ => None,
        });
    for (old, new) in drawn.into_iter().chain(trails) {
        if old.texture != new.texture {
            adapt(new, &old.texture);
        }
        follow_layers(old, new);
    }
}
