//! The solid models of a backdrop, as one distance field that particles hit.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use motefx_assets::distance_field;
use motefx_effect::model::{Collider, Frame, ModuleKind, Solid, SolidMesh, Volume};
use motefx_effect::{Asset, Effect, Grid, Mesh};

use super::PlacedModel;

/// About how many samples the field has. It takes about a second to bake.
const SAMPLES: u64 = 1 << 19;

#[derive(Debug, Default)]
pub(super) struct Ground {
    models: Vec<PlacedModel>,
    /// Half the side of the cube round the origin that is baked.
    range: f32,
    /// It is baked when an emitter first needs it.
    field: OnceLock<Result<Arc<Grid>, String>>,
}

impl PartialEq for Ground {
    fn eq(&self, other: &Self) -> bool {
        let shape = |own: &PlacedModel| (Arc::as_ptr(&own.model), own.place);
        self.range == other.range && self.models.iter().map(shape).eq(other.models.iter().map(shape))
    }
}

impl Ground {
    pub fn new(models: &[PlacedModel], range: f32) -> Self {
        let models = models.iter().filter(|own| own.declared.solid).cloned().collect();
        Self { models, range, field: OnceLock::new() }
    }

    /// Puts it in the place of each emitter's floor, and of the game's colliders.
    pub fn add_to(&self, effect: &mut Effect) -> Result<(), String> {
        let mut outcome = Ok(());
        effect.each_emitter(&mut |emitter| {
            let mut has_ground = false;
            for module in emitter.modules.iter_mut().filter(|module| module.enabled && !self.models.is_empty()) {
                let Some(mut collider) = replaced(&module.kind) else { continue };
                match self.field.get_or_init(|| self.bake()) {
                    Err(cause) => outcome = Err(cause.clone()),
                    Ok(_) if has_ground => module.enabled = false,
                    Ok(field) => {
                        let mut solid = SolidMesh::default();
                        solid.mesh = Asset::Grid(field.clone());
                        (collider.volume.shape, collider.volume.frame) = (Solid::Mesh(solid), Frame::World);
                        (module.kind, has_ground) = (ModuleKind::Collider(collider), true);
                    }
                }
            }
        });
        outcome
    }

    /// An animated model is solid as it stands in its file.
    fn bake(&self) -> Result<Arc<Grid>, String> {
        let (mut positions, mut indices) = (Vec::new(), Vec::new());
        for own in &self.models {
            let joints = own.joints(None);
            for surface in &own.model.surfaces {
                let places: Vec<_> = surface.places(&joints).collect();
                let mut numbers = vec![None; places.len()];
                let mut add = |place: Vec3| {
                    positions.push(place.to_array());
                    positions.len() as u32 - 1
                };
                for triangle in surface.mesh.indices().as_chunks::<3>().0 {
                    let corners = triangle.map(|index| places[index as usize]);
                    if corners.iter().all(|corner| corner.abs().max_element() <= self.range) {
                        let number =
                            |index: u32| *numbers[index as usize].get_or_insert_with(|| add(places[index as usize]));
                        indices.extend(triangle.map(number));
                    } else if corners.iter().all(|corner| corner.is_finite()) {
                        let kept: Vec<_> = clipped(corners.to_vec(), self.range).into_iter().map(&mut add).collect();
                        indices.extend((2..kept.len()).flat_map(|at| [kept[0], kept[at - 1], kept[at]]));
                    }
                }
            }
        }
        if indices.is_empty() {
            return Err(format!("none is within {} m of the origin; move it, or raise collision_range", self.range));
        }
        let (normals, uvs) = (vec![[0.0, 1.0, 0.0]; positions.len()], vec![[0.0; 2]; positions.len()]);
        let mesh = Mesh::new(positions, normals, uvs, indices).map_err(|error| error.to_string())?;
        distance_field(&mesh, SAMPLES).map(Arc::new)
    }
}

/// A collider with the response of a module that the ground takes the place of.
fn replaced(module: &ModuleKind) -> Option<Collider> {
    let is_floor = |Volume { shape, frame, position, rotation, hollow, .. }: &Volume| {
        let is_level = rotation.as_constant().is_some_and(|[x, _, z, _]| x == 0.0 && z == 0.0);
        let is_at_zero = position.as_constant().is_some_and(|[_, height, ..]| height == 0.0);
        matches!(shape, Solid::Plane(_)) && *frame != Frame::Emitter && is_level && is_at_zero && !hollow
    };
    let mut collider = Collider::default();
    (collider.response, collider.bounce, collider.friction, collider.margin) = match module.clone() {
        ModuleKind::Collider(own) if is_floor(&own.volume) => (own.response, own.bounce, own.friction, own.margin),
        ModuleKind::GameColliders(own) => (own.response, own.bounce, own.friction, own.margin),
        _ => return None,
    };
    Some(collider)
}

/// The part of a convex polygon that is within `range` of the origin along each axis.
fn clipped(mut corners: Vec<Vec3>, range: f32) -> Vec<Vec3> {
    for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let whole = std::mem::take(&mut corners);
        for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
            let [near, far] = [from, to].map(|corner| corner.dot(outward) - range);
            corners.extend((near <= 0.0).then_some(from));
            corners.extend(((near <= 0.0) != (far <= 0.0)).then(|| from.lerp(to, near / (near - far))));
        }
    }
    corners
}
