//! A mirrored effect is the flipped picture, whether a group or the game mirrors it.

use motefx_sim::Instance;

use super::*;

/// One particle that is off the middle, and is turned, spinning and moving in ways that have no symmetry.
fn lopsided(changes: Json, renderer: Json) -> Json {
    let turned = json!({
        "transform": { "position": [0.3, -0.2, 0], "rotation": [5, 10, 20] }, "size": 1.7,
        "speed": 0.6, "launch": { "aim": "given", "direction": [1, 2, 0] },
        "rotation": 25, "spin": 30, "tilt": [10, 20, 15],
    });
    one(merged(turned, changes), renderer)
}

fn under(scale: f32, members: &[Json]) -> Shot {
    let group = json!({ "type": "group", "transform": { "scale": [scale, 1, 1] }, "emitters": members });
    Shot::of([group]).texture(quarters()).at(0.5)
}

/// From the CPU and from the GPU, on a parent whose scale is -1 along X.
fn mirrored_by_game(shot: &Shot) -> [Picture; 2] {
    let program = Program::compile(&shot.effect).unwrap();
    [AnyInstance::from(Instance::new(&program).unwrap()), SIMULATOR.instance(&program).unwrap()].map(|mut instance| {
        instance.teleport_matrix(glam::Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)).to_cols_array()).unwrap();
        instance.seek(shot.time);
        shot.draw_any(&mut instance)
    })
}

#[track_caller]
fn assert_flipped(what: &str, plain: &Picture, mirrored: &Picture) {
    let unlike = |other: &Picture| {
        let differs = |x, y| !Vec3::from(plain.at(x, y)).abs_diff_eq(other.at(SIDE - 1 - x, y).into(), 0.05);
        (0..SIDE * SIDE).filter(|index| differs(index % SIDE, index / SIDE)).count()
    };
    assert!(unlike(plain) > 40, "{what} is too even to show a mirror");
    // An edge can round either way.
    assert!(unlike(mirrored) <= 3, "{what}: {} pixels are not those of the flipped picture", unlike(mirrored));
}

#[track_caller]
fn assert_mirrors(members: &[Json], by_game: bool) {
    let (plain, what) = (under(1.0, members), json!(members));
    let pictures = plain.every_way();
    for ((way, plain), (_, mirrored)) in pictures.iter().zip(under(-1.0, members).every_way()) {
        assert_flipped(&format!("from {way}, {what}"), plain, &mirrored);
    }
    if by_game {
        for ((way, plain), mirrored) in pictures.iter().zip(mirrored_by_game(&plain)) {
            assert_flipped(&format!("by the game, from {way}, {what}"), plain, &mirrored);
        }
    }
}

fn plane() -> Json {
    json!({ "facing": "plane", "axis": [0.2, 0.1, 1], "pivot": [0.2, 0] })
}

#[test]
fn quads_and_rings_are_mirrored() {
    assert_mirrors(&[lopsided(json!({}), plane())], true);
    assert_mirrors(&[lopsided(json!({}), json!({ "facing": "camera" }))], false);
    for facing in ["camera_tilted", "velocity", "axis", "own_axis"] {
        assert_mirrors(&[lopsided(json!({}), json!({ "facing": facing }))], true);
    }
    for facing in ["camera", "plane"] {
        let arc = json!({ "type": "ring", "facing": facing, "axis": [0, 0, 1], "start_angle": 10, "end_angle": 160 });
        assert_mirrors(&[lopsided(json!({ "size": 3 }), arc)], true);
    }
}

#[test]
fn meshes_are_mirrored_from_any_starting_axes_and_are_still_seen_from_outside() {
    for (from, space) in [("emitter", "world"), ("birth", "local"), ("birth", "world"), ("world", "local")] {
        let changes = json!({ "orientation": { "from": from }, "space": space });
        assert_mirrors(&[lopsided(changes, json!({ "type": "mesh", "blend": "additive", "solid": false }))], true);
    }
    for solid in [false, true] {
        assert_mirrors(&[lopsided(json!({}), json!({ "type": "mesh", "blend": "alpha", "solid": solid }))], false);
    }
}

#[test]
fn flat_and_twisted_ribbons_are_mirrored() {
    let stream = json!({ "emission": { "rate": 20 }, "speed": 3, "size": 1, "rotation": 0 });
    let ribbons = [
        json!({ "twist": "full", "pivot": 0.3 }),
        json!({ "twist": "to_camera" }),
        json!({ "face_camera": false, "normal": [0, 0, 1] }),
    ];
    for ribbon in ribbons {
        assert_mirrors(&[lopsided(stream.clone(), merged(json!({ "type": "ribbon" }), ribbon))], true);
    }
}

#[test]
fn children_of_a_turned_parent_are_mirrored() {
    let cases = [
        (json!({ "attach": true }), "world"),
        (json!({ "attach": true }), "local"),
        (json!({ "inherit_rotation": "birth" }), "local"),
        (json!({ "align": true }), "world"),
    ];
    for (settings, space) in cases {
        let link =
            merged(json!({ "type": "sub_emitter", "emitter": "Child", "trigger": "birth", "count": 1 }), settings);
        let parent = lopsided(json!({ "space": space, "modules": [link] }), json!({ "type": "none" }));
        assert_mirrors(&[parent, lopsided(json!({ "name": "Child" }), plane())], true);
    }
}
