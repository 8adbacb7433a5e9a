//! The first detail of each particle, which turns it and stretches it.

use glam::Vec3;

use super::Detail;
use crate::compile::{Form, LayerPlan};
use crate::cpu::{PoolView, Row};
use crate::lanes::*;
use crate::modules::Drawn;
use crate::pose::{Quat, Quats, direction};

/// The layer's axis, in those that its particles are turned from.
fn axis(pool_view: &PoolView<'_>, layer: &LayerPlan) -> Vec3 {
    pool_view.current.spaces.world_from_emitter.turn_with(direction(layer.axis.shared_vector(pool_view.slots))).1
}

/// What all the details of a pool begin with, if that is the same for each. It is, for most that lie flat or stand upright.
#[inline]
pub fn fixed_orientation(pool_view: &PoolView<'_>, layer: &LayerPlan) -> Option<Quat> {
    let tilt = || Some(pool_view.plan.shared_tilt?.mirrored(pool_view.handedness()));
    match layer.form {
        _ if cfg!(web_package) => None,
        Form::Upright => Some(Quat { axis: pool_view.shared_base()?.apply(axis(pool_view, layer)), w: 0.0 }),
        Form::Lying if !pool_view.plan.orientation.has_axis => {
            let tilt = tilt()?;
            Some(pool_view.shared_base()?.after(Quat::between(Vec3::Z, axis(pool_view, layer))).after(tilt))
        }
        _ => None,
    }
}

/// Writes the first detail of each particle of a group.
pub fn write<S: Simd>(
    pool_view: &PoolView<'_>,
    (layer, fixed): (&LayerPlan, &Option<Quat>),
    group: &[Row],
    drawn: &Drawn<S>,
    out: &mut [Detail],
) {
    kernel!(
        drawn.key.simd,
        store_records(detail_words(pool_view, (layer, fixed), group, drawn), bytemuck::cast_slice_mut(out))
    );
}

#[inline(always)]
fn detail_words<S: Simd>(
    pool_view: &PoolView<'_>,
    (layer, fixed): (&LayerPlan, &Option<Quat>),
    group: &[Row],
    drawn: &Drawn<S>,
) -> [U<S>; 8] {
    let (simd, pose) = (drawn.key.simd, &pool_view.current.spaces.world_from_emitter);
    let axis = || axis(pool_view, layer);
    let Quats(vector, w) = match layer.form {
        _ if let Some(fixed) = fixed => Quats::splat(simd, *fixed),
        Form::Upright => Quats(pool_view.base_in_world(group, drawn).apply(V3::splat(simd, axis())), splat(simd, 0.0)),
        Form::Lying => pool_view
            .base_in_world(group, drawn)
            .after(Quats::splat(simd, Quat::between(Vec3::Z, axis())))
            .after(pool_view.own_turn(group, drawn, false)),
        Form::OwnAxis => {
            let turn = pool_view.base_in_world(group, drawn).after(pool_view.own_turn(group, drawn, true));
            Quats(turn.apply(V3::splat(simd, Vec3::Y)), splat(simd, 0.0))
        }
        Form::Tilted => pool_view.own_turn(group, drawn, false),
        Form::Solid { align, .. } => {
            let base = match align {
                true => Quats::from_up(kernel!(simd, pool_view.drawn_velocity(group, drawn.velocity)).direction()),
                false => pool_view.base_in_world(group, drawn),
            };
            base.after(pool_view.own_turn(group, drawn, true))
        }
        Form::Moving | Form::Plain | Form::Trail { .. } | Form::Ribbon(_) | Form::Beam(..) => {
            Quats(pool_view.drawn_velocity(group, drawn.velocity), splat(simd, 0.0))
        }
    };
    let scale = drawn.size_axes;
    [
        vector.x.bitcast(),
        vector.y.bitcast(),
        vector.z.bitcast(),
        w.bitcast(),
        (scale.x * layer.width_sign(pose)).bitcast(),
        scale.y.bitcast(),
        scale.z.bitcast(),
        drawn.age.bitcast(),
    ]
}
