//! Unused settings of vector fields and mesh colliders.

use super::UnusedSettings;
use crate::model::{Collider, Emitter, FieldMode, KillVolume, ModuleKind, Solid};
use crate::{Asset, Path};

const BAKED: &str = "the field is already baked; choose the mesh again to change it";

pub(super) fn mark(unused: &mut UnusedSettings, emitter: &Emitter) {
    for (index, module) in emitter.modules.iter().enumerate() {
        unused.within(Some(index), Path::default(), |unused| {
            if let ModuleKind::VectorField(own) = &module.kind {
                let settings = "mode strength curve grip frame position rotation size outside flow resolution";
                unused.mark(own.field == Asset::None, settings, "no field is chosen");
                unused.mark(own.mode == FieldMode::Force, "grip", "the field is a force");
                unused.mark(ends_in(&own.field, "fga"), "flow resolution", "the field is not baked from a mesh");
                unused.mark_chosen(is_baked(&own.field), "flow resolution", BAKED, false);
            } else if let ModuleKind::Collider(Collider { volume, .. }) | ModuleKind::KillVolume(KillVolume { volume }) =
                &module.kind
                && let Solid::Mesh(solid) = &volume.shape
            {
                unused.mark_chosen(is_baked(&solid.mesh), "shape.resolution", BAKED, false);
            }
        });
    }
}

fn ends_in(asset: &Asset, ending: &str) -> bool {
    matches!(asset, Asset::File(path) if path.rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
}

/// An export holds the field, and a pack has it in a file of its own.
fn is_baked(asset: &Asset) -> bool {
    matches!(asset, Asset::Grid(_)) || ends_in(asset, "json")
}
