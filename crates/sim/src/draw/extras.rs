//! Writing the details of a layer that has several for each particle. gpu/extras.wgsl does the same.

use motefx_shader::DetailRow;

use super::Detail;
use super::frames::in_sequence;
use crate::compile::{Extras, LayerPlan};
use crate::cpu::{Group, PoolView, Row};
use crate::lanes::*;
use crate::modules::Drawn;
use crate::random::{component, uniform_lanes};

/// Fills all but the first of each particle's details in `out`, and copies the first from `firsts`.
pub fn write<S: Simd>(
    pool_view: &PoolView<'_>,
    (layer, extras): (&LayerPlan, &Extras),
    (group, drawn): (&[Row], &Drawn<S>),
    firsts: &mut [Detail; LANES],
    out: &mut [Detail],
) {
    let simd = drawn.key.simd;
    kernel!(simd, {
        let (zero, shared_key) = (splat(simd, 0.0), U::splat(simd, 0));
        let mut floats = [zero; 8 * DetailRow::MOST_DETAILS];
        for term in &extras.terms {
            let key = if term.is_shared { shared_key } else { drawn.key };
            let mut value = -drawn.age;
            match &term.curve {
                Some(curve) if term.is_color => {
                    floats[term.float..][..4].copy_from_slice(&curve.sample::<S, 4>(drawn.t, key));
                    continue;
                }
                Some(curve) => value = curve.number(drawn.t, key),
                None => {}
            }
            if let Some(factor) = term.factor {
                value *= match factor.column {
                    Some(column) => group.number(simd, column),
                    None => factor.field.number(pool_view.slots, key),
                };
            }
            floats[term.float] += value;
        }
        for axis in (0..2).filter(|&axis| extras.flip[axis] > 0.0) {
            let (key, place) =
                (if extras.shares_region { shared_key } else { drawn.key }, DetailRow::Region.float() + axis);
            let flipped = uniform_lanes(key, component(extras.flip_purpose, axis)).simd_lt(extras.flip[axis]);
            floats[place + 2] += flipped.select(floats[place], zero);
            floats[place] = flipped.select(-floats[place], floats[place]);
        }
        let form = DetailRow::Form.float();
        if let Some(axis) = extras.twist {
            let turn = pool_view.base_in_world(group, drawn).after(pool_view.own_turn(group, drawn, true));
            let V3 { x, y, z } = turn.apply(V3::splat(simd, axis * pool_view.handedness()));
            floats[form..][..3].copy_from_slice(&[x, y, z]);
        }
        if let Some(flipbook) = layer.flipbook.as_ref().filter(|_| extras.has_next_frame)
            && let Some(sequence) = &flipbook.sequence
        {
            floats[form + 3] = to_float(in_sequence(pool_view, flipbook, sequence, drawn)[1].bitcast());
        }
        for (part, floats) in floats.as_chunks::<8>().0[..layer.details].iter().enumerate() {
            if part > 0 {
                let mut words = [shared_key; 8];
                for (word, float) in words.iter_mut().zip(floats) {
                    *word = float.bitcast();
                }
                store_records(words, bytemuck::cast_slice_mut(firsts));
            }
            for (own, detail) in out.chunks_exact_mut(layer.details).zip(&*firsts) {
                own[part] = *detail;
            }
        }
    });
}
