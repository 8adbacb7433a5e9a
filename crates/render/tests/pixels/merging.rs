//! Instances that share a batch look as they do alone.

use motefx_render::Viewpoint;
use motefx_sim::{DrawData, Instance, Transform};
use serde_json::json;

use crate::support::{Shot, assert_within, card, merged, quarters};

#[test]
fn a_shared_batch_keeps_each_ones_intensity_and_scroll() {
    let flicker = json!({ "keys": [{ "t": 0, "value": 0.2 }, { "t": 1, "value": 1 }] });
    for scroll in [[0.6, 0.0], [0.0, -0.4]] {
        let renderer = json!({ "renderer": { "blend": "additive", "intensity": flicker, "scroll": scroll } });
        let shot = Shot::of([merged(card("#ffc080", [0.0; 3], 0.8), renderer)]).texture(quarters());
        let program = shot.instance().program().clone();
        let copies = [(-0.5, 0.2), (0.5, 0.7)].map(|(x, time)| {
            let mut copy = Instance::new(&program).unwrap();
            copy.teleport(Transform::at([x, 0.0, 0.0])).unwrap();
            copy.seek(time);
            copy
        });
        let mut data = DrawData::new();
        data.set_particle_scroll(true);
        data.fill(&copies, &Viewpoint::orbit(&shot.scene.camera, shot.size).sort_view());
        assert_eq!(data.batches().len(), 1);
        let (together, alone) =
            (shot.draw_data(&data), copies.each_ref().map(|copy| shot.draw_data(&shot.data_of(copy))));
        for own in &alone {
            assert!(own.lit().len() > 50);
            own.lit().into_iter().for_each(|[x, y]| assert_within(together.at(x, y), own.at(x, y), 0.005));
        }
    }
}
