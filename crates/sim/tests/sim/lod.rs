//! Levels of detail.

use glam::Mat4;

use crate::groups::group;
use crate::support::*;

fn live(instance: &Instance) -> Vec<usize> {
    (0..instance.program().emitters().len()).map(|emitter| instance.stats(emitter).live).collect()
}

/// Emitters of 1, 2, 3 and 4 particles: for desktops, for phones, for close up and for far off.
fn switched() -> Value {
    let lods = [
        json!({ "min_quality": 0.5 }),
        json!({ "max_quality": 0.25 }),
        json!({ "max_distance": 20 }),
        json!({ "min_distance": 20 }),
    ];
    json!({ "emitters": (1..).zip(lods).map(|(count, lod)| burst(count, json!({ "lod": lod }))).collect::<Vec<_>>() })
}

#[test]
fn emitters_switch_by_quality_and_by_distance_and_a_seek_follows() {
    let mut instance = instance(switched());
    let cases = [
        (1.0, 0.0, [1, 0, 3, 0]),
        (0.5, 19.9, [1, 0, 3, 0]),
        (0.25, 20.0, [0, 2, 0, 4]),
        (f32::NAN, f32::NAN, [1, 0, 3, 0]),
    ];
    for (quality, distance, expected) in cases {
        instance.set_quality(quality);
        instance.set_distance(distance);
        instance.seek(1.0);
        assert_eq!(live(&instance), expected, "{quality} at {distance}");
    }
}

#[test]
fn a_group_thins_a_parent_and_its_child_once_and_the_rest_are_as_they_were() {
    let link = json!([{ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "count": 2 }]);
    let (parent, child) =
        (burst(2000, json!({ "shape": { "type": "sphere" }, "modules": link })), burst(0, json!({ "name": "Child" })));
    let thinned = |members: Value| group(json!({ "lod": { "low_density": 0.25 } }), members);
    let at_quality = |emitters: Value, quality: f32| {
        let mut instance = instance(json!({ "emitters": emitters }));
        instance.set_quality(quality);
        instance.seek(1.0);
        instance
    };
    let [full, low] = [1.0, 0.0].map(|quality| at_quality(json!([thinned(json!([parent, child]))]), quality));
    let (counts, all) = (live(&low), full.particles());
    near(counts[0] as f32, 500.0, 80.0);
    assert_eq!((live(&full), counts[1]), (vec![2000, 4000], 2 * counts[0]));
    assert!(low.particles().iter().all(|one| all.contains(one)));

    let apart = live(&at_quality(json!([parent, thinned(json!([child]))]), 0.0));
    assert_eq!(apart[0], 2000);
    near(apart[1] as f32, 1000.0, 110.0);
}

#[test]
fn a_manager_goes_by_its_quality_and_the_nearest_camera_that_sees_the_effects_layer() {
    let (program, mut manager) = (compile(switched()), Manager::new());
    let camera = |z: f32| Viewer::new([0.0, 0.0, z], Mat4::from_scale(Vec3::splat(1e-3)).to_cols_array_2d());
    let cases = [
        (1.0, vec![], [1, 0, 3, 0]),
        (0.0, vec![camera(30.0), camera(10.0)], [0, 2, 3, 0]),
        (1.0, vec![camera(30.0), camera(10.0).with_layers(2)], [1, 0, 0, 4]),
    ];
    for (quality, viewers, expected) in cases {
        manager.set_quality(quality);
        let handle = manager.play(&program, &Play::default()).unwrap();
        manager.update(0.1, &viewers);
        assert_eq!(live(manager.instance(handle).unwrap()), expected);
        manager.remove(handle);
    }
}

#[test]
fn what_is_switched_off_takes_nothing_from_the_budget() {
    let program = compile(
        json!({ "duration": 100, "emitters": [burst(500, json!({})), burst(9000, json!({ "lod": { "min_quality": 1 } }))] }),
    );
    let mut manager = Manager::new();
    manager.set_budget(Some(600));
    manager.set_quality(0.0);
    let handle = manager.play(&program, &Play::default()).unwrap();
    manager.update(0.1, &[]);
    assert_eq!(live(manager.instance(handle).unwrap()), [500, 0]);
}
