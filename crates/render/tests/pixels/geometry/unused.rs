use super::*;

#[test]
fn settings_of_the_geometry_that_can_do_nothing_are_named() {
    let book = |flipbook: Json| json!({ "texture": "builtin:runes_4x4", "flipbook": flipbook });
    let cases = [
        (json!({}), json!({ "type": "ring", "facing": "camera", "axis": [1, 0, 0] }), "renderer.axis"),
        (json!({ "tilt": [9, 0, 0] }), json!({ "type": "ring", "facing": "camera" }), "tilt"),
        (
            json!({ "tilt": [9, 0, 0] }),
            json!({ "type": "ribbon", "twist": "full", "face_camera": false }),
            "renderer.face_camera",
        ),
        (json!({}), json!({ "type": "ribbon", "pivot": 0.5 }), "renderer.pivot"),
        (json!({ "tilt": [9, 0, 0] }), json!({ "facing": "own_axis", "region": {} }), "renderer.region"),
        (json!({}), book(json!({ "row": 1 })), "renderer.flipbook.row"),
        (json!({}), book(json!({ "speeds": {}, "frame_rate": 5 })), "renderer.flipbook.frame_rate"),
        (json!({ "modules": [{ "type": "light", "follow": "emitter", "count": 2 }] }), json!({}), "modules[0].count"),
        (json!({ "size": 0.2, "modules": [{ "type": "custom_data" }] }), json!({ "type": "none" }), "modules[0]"),
    ];
    for (emitter, renderer, place) in cases {
        let named: Vec<_> =
            Shot::single(emitter, renderer).effect.unused_settings().iter().map(|one| one.to_string()).collect();
        assert!(named.len() == 1 && named[0].contains(&format!("emitters[0].{place}")), "{place}: {named:?}");
    }
}
