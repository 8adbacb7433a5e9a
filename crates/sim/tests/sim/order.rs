//! Several effects in one draw list.

use std::sync::Arc;

use crate::support::*;

/// An effect with one particle in each of these layers.
fn layered(blend: &str, orders: &[i32]) -> Arc<Program> {
    let layer = |order| burst(1, json!({ "renderer": { "order": order, "blend": blend } }));
    compile(json!({ "emitters": orders.iter().map(layer).collect::<Vec<_>>() }))
}

fn at(program: &Arc<Program>, z: f32) -> Instance {
    let mut instance = Instance::new(program).expect("memory");
    instance.teleport(Transform::at([0.0, 0.0, z])).expect("it is in range");
    instance.advance(0.1);
    instance
}

/// For each batch its layer's order, and the Z of each of its records.
fn list(instances: &[Instance], view: &View, others: &[f32]) -> Vec<(f32, Vec<f32>)> {
    let mut draw = DrawData::new();
    draw.fill_around(instances, view, others);
    assert!(draw.batches().is_sorted_by(|a, b| a.depth >= b.depth));
    let entry = |batch: &Batch| {
        let records = &draw.particles()[batch.records.start as usize..batch.records.end as usize];
        (batch.layer().material.order, records.iter().map(|record| record.position[2]).collect())
    };
    draw.batches().iter().map(entry).collect()
}

#[test]
fn the_nearer_effect_is_drawn_later_and_order_acts_within_each() {
    let (two, one) = (layered("alpha", &[5, -5]), layered("alpha", &[0]));
    let all = [at(&two, -1.0), at(&one, -2.0), at(&two, -3.0), at(&two, -4.0)];
    let expected = |depths: [f32; 4]| {
        let orders = |z: f32| if z == -2.0 { &[0.0][..] } else { &[-5.0, 5.0] };
        Vec::from_iter(depths.into_iter().flat_map(|z| orders(z).iter().map(move |&order| (order, vec![z]))))
    };
    assert_eq!(list(&all, &View::default(), &[]), expected([-4.0, -3.0, -2.0, -1.0]));
    assert_eq!(list(&all, &View::new([0.0, 0.0, -9.0], [0.0, 0.0, 1.0]), &[]), expected([-1.0, -2.0, -3.0, -4.0]));
}

#[test]
fn an_effect_is_where_its_emitters_are() {
    let behind = compile(alone(burst(1, json!({ "transform": { "position": [0, 0, -7] } }))));
    let all = [at(&layered("alpha", &[0]), -3.0), at(&behind, 0.0)];
    assert_eq!(list(&all, &View::default(), &[]), [(0.0, vec![-7.0]), (0.0, vec![-3.0])]);
}

#[test]
fn additive_effects_share_batches_until_something_comes_between() {
    let (sparks, glow, smoke) = (layered("additive", &[0, 1]), layered("additive", &[2]), layered("alpha", &[3]));
    let mut all: Vec<_> = (0..100).map(|index| at([&sparks, &glow][index % 2], -(index as f32))).collect();
    let sizes = |all: &[Instance], others: &[f32]| {
        Vec::from_iter(list(all, &View::default(), others).into_iter().map(|(order, records)| (order, records.len())))
    };
    assert_eq!(sizes(&all, &[]), [(2.0, 50), (0.0, 50), (1.0, 50)]);
    assert_eq!(sizes(&all, &[19.5]), [(2.0, 40), (0.0, 40), (1.0, 40), (2.0, 10), (0.0, 10), (1.0, 10)]);
    all.push(at(&smoke, -19.5));
    assert_eq!(sizes(&all, &[]), [(2.0, 40), (0.0, 40), (1.0, 40), (3.0, 1), (2.0, 10), (0.0, 10), (1.0, 10)]);
}

#[test]
fn copies_at_one_depth_share_batches() {
    let two = layered("alpha", &[0, 1]);
    assert_eq!(
        list(&[at(&two, -1.0), at(&two, -1.0)], &View::default(), &[]),
        [0.0, 1.0].map(|order| (order, vec![-1.0; 2]))
    );
}
