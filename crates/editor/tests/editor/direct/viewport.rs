//! The camera, selection, gizmos and handles. The view is 4 m high, so places on screen follow from the world's.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use motefx_effect::model::{Camera, ModuleKind, Projection, Renderer, Shape, Solid};
use motefx_effect::{Channel, Track, Value};
use serde_json::json;

use super::super::session::png;
use super::{Session, assert_near, open, open_in, open_with_gpu, window};

/// Seen from the front with no perspective, and with the first emitter selected.
pub fn front(emitters: serde_json::Value) -> Session {
    let camera = json!({ "target": [0, 0, 0], "distance": 2, "field_of_view": 90, "projection": "orthographic" });
    open(json!({ "camera": camera, "emitters": emitters }))
}

impl Session {
    fn metre(&self) -> f32 {
        self.rect("Viewport").height() / 4.0
    }

    pub fn place(&self, x: f32, y: f32) -> Pos2 {
        self.centre("Viewport") + vec2(x, -y) * self.metre()
    }

    /// Drags a handle by metres, right and up.
    pub fn pull(&mut self, handle: &str, x: f32, y: f32) {
        let (from, metre) = (self.centre(handle), self.metre());
        self.drag_to(from, from + vec2(x, -y) * metre);
    }

    fn pixel(&mut self, at: Pos2) -> [u8; 3] {
        let [red, green, blue, _] = self.harness.render().expect("it renders").get_pixel(at.x as u32, at.y as u32).0;
        [red, green, blue]
    }

    fn camera(&self) -> Camera {
        self.preview().camera.clone().expect("the viewport has been shown")
    }

    pub fn position(&self, emitter: usize) -> Value {
        self.emitter(emitter).transform.position.clone()
    }
}

#[test]
fn the_camera_orbits_pans_and_zooms_without_editing() {
    let mut session = front(json!([{}]));
    let empty = session.place(1.0, -1.0);
    session.harness.hover_at(empty);
    session.button(PointerButton::Middle, empty, true);
    session.harness.hover_at(session.place(0.0, -0.5));
    session.button(PointerButton::Middle, session.place(0.0, -0.5), false);
    session.settle();
    let [x, y, _] = session.camera().target;
    assert_near(x, 1.0, 0.01);
    assert_near(y, -0.5, 0.01);

    let marker = session.centre("Emitter marker");
    session.zoom_at(marker, 2.0);
    assert_eq!(session.camera().distance, 1.0);
    assert_near(session.centre("Emitter marker").distance(marker), 0.0, 1.0);

    session.drag_to(empty, empty + vec2(-100.0, 50.0));
    assert_near(session.camera().yaw, 40.0, 0.01);
    assert_near(session.camera().pitch, 20.0, 0.01);
    assert!(!session.document().is_modified());
}

#[test]
fn the_view_is_turned_to_an_axis_and_saved() {
    let mut session = front(json!([{}]));
    session.click_on("View from the right");
    assert_eq!((session.camera().yaw, session.camera().pitch), (90.0, 0.0));
    session.click_on("View from the right");
    assert_eq!(session.camera().yaw, -90.0);
    session.tap(Key::Num7);
    session.tap(Key::Num5);
    session.click_on("Camera");
    session.click_on("Save this view in the effect");
    let saved = session.effect().camera.clone().unwrap();
    assert_eq!((saved.pitch, saved.projection), (90.0, Projection::Perspective));
}

#[test]
fn the_toolbars_keep_apart_in_a_narrow_window() {
    for width in [800.0, 930.0, 960.0, 1170.0] {
        let session = open_in(json!({ "emitters": [{}] }), window().with_size([width, 600.0]));
        let tools = session.rect("Select tool").union(session.rect("Gizmos and handles"));
        let view = session.rect("View projection").union(session.rect("Frame all"));
        assert!(
            !tools.expand(8.0).intersects(view) && session.rect("Viewport").contains_rect(tools.union(view)),
            "{width}"
        );
    }
}

#[test]
fn a_drag_pans_the_2d_view() {
    let mut session = front(json!([{}]));
    session.click_on("View projection");
    session.click_on("2D");
    session.drag_to(session.place(1.0, -1.0), session.place(0.5, -1.0));
    assert_near(session.camera().target[0], 0.5, 0.01);
    assert_eq!(session.camera().yaw, 0.0);
}

#[test]
fn frame_all_finds_a_far_effect() {
    let mut session = front(json!([{ "transform": { "position": [50, 20, 0] }, "speed": 0, "size": 1 }]));
    session.tap(Key::F);
    assert_near(session.centre("Emitter marker").distance(session.centre("Viewport")), 0.0, 2.0);
    assert!((0.5..1.5).contains(&session.camera().distance));
}

#[test]
fn a_click_selects_by_marker_or_by_particle() {
    let jet =
        json!({ "name": "Jet", "transform": { "position": [-1.5, -1, 0] }, "shape": { "type": "cone", "angle": 0 } });
    let mut session = front(json!([{ "name": "Still", "speed": 0 }, jet]));
    session.scrub(1.4);
    session.clicks_at(session.place(-1.5, 0.0), 1);
    assert_eq!(session.document().selection.items, [2]);
    session.holding(Modifiers::SHIFT, |session| session.click_on("Still marker"));
    assert_eq!(session.document().selection.items, [2, 1]);
    session.clicks_at(session.place(1.5, -1.5), 1);
    assert_eq!(session.document().selection.primary(), None);
}

#[test]
fn an_arrow_moves_along_its_axis_alone() {
    let mut session = front(json!([{}]));
    session.pull("Move along X", 0.73, 0.4);
    assert_eq!(session.position(0), Value::constant([0.73, 0.0, 0.0]));
    session.holding(Modifiers::COMMAND, |session| session.pull("Move along Y", 0.0, -0.47));
    assert_eq!(session.position(0), Value::constant([0.73, -0.5, 0.0]));
    assert_eq!(session.steps(), ["Move along Y", "Move along X"]);
}

#[test]
fn a_handle_follows_the_pointer_in_perspective() {
    let camera = json!({ "target": [0, 0, 0], "distance": 5, "yaw": 35, "pitch": 30 });
    let mut session = open(json!({ "camera": camera, "emitters": [{}] }));
    let to = session.centre("Move freely") + vec2(90.0, -40.0);
    session.drag_to(session.centre("Move freely"), to);
    assert_near(session.centre("Move freely").distance(to), 0.0, 1.5);
}

#[test]
fn selected_emitters_move_together() {
    let mut session = front(json!([{}, { "name": "Other", "transform": { "position": [-1, -1, 0] } }]));
    session.holding(Modifiers::SHIFT, |session| session.click_on("Other marker"));
    session.pull("Move freely", 0.5, 0.25);
    assert_eq!([session.position(0), session.position(1)], [[0.5, 0.25, 0.0], [-0.5, -0.75, 0.0]].map(Value::constant));
}

#[test]
fn moving_a_keyed_emitter_sets_a_key_at_the_playhead() {
    let mut session = front(json!([{ "transform": { "position": { "keys": [{ "t": 0, "value": [-1, 0, 0] }] } } }]));
    session.scrub(2.0);
    session.pull("Move along Y", 0.0, 0.5);
    assert_eq!(
        session.position(0).min,
        Channel::Keyed(Track::linear([(0.0, [-1.0, 0.0, 0.0]), (2.0, [-1.0, 0.5, 0.0])]))
    );
}

#[test]
fn moving_a_keyed_emitter_while_playing_sets_one_key() {
    let mut session = front(json!([{ "transform": { "position": { "keys": [{ "t": 4, "value": [0, 0, 0] }] } } }]));
    session.playback_mut().set_playing(true);
    session.pull("Move along X", 0.5, 0.0);
    let expected = Track::linear([(0.0, [0.5, 0.0, 0.0]), (4.0, [0.0; 3])]);
    let Channel::Keyed(mut track) = session.position(0).min else { panic!("the keys are gone") };
    assert_near(std::mem::take(&mut track.keys[0].t), session.playback().playhead(), 1e-3);
    assert_eq!(track, expected);
}

#[test]
fn a_ring_turns_and_an_arm_scales() {
    let mut session = front(json!([{}]));
    session.tap(Key::E);
    let centre = session.place(0.0, 0.0);
    let arm = vec2(1.0, -1.0).normalized() * 72.0;
    session.drag_to(centre + arm, centre + vec2(-arm.x, arm.y));
    assert_eq!(session.emitter(0).transform.rotation, Value::constant([0.0, 0.0, 90.0]));
    session.tap(Key::R);
    // The turn has brought the X arm to point up.
    let tip = session.centre("Scale along X");
    assert_near(tip.distance(centre - vec2(0.0, 72.0)), 0.0, 1.0);
    session.drag_to(tip, tip - vec2(0.0, 100.0));
    assert_eq!(session.emitter(0).transform.scale, Value::constant([2.0, 1.0, 1.0]));
    session.drag(centre, vec2(1.0, -1.0).normalized() * 100.0);
    assert_eq!(session.emitter(0).transform.scale, Value::constant([4.0, 2.0, 2.0]));
}

#[test]
fn a_shapes_handle_allows_for_the_emitters_scale_and_stops_at_zero() {
    let mut session = front(json!([{ "transform": { "scale": 2 }, "shape": { "type": "sphere", "radius": 0.5 } }]));
    let radius = |session: &Session| match &session.emitter(0).shape {
        Shape::Sphere(ball) => ball.radius.min.sample(0.0)[0],
        other => panic!("{other:?}"),
    };
    assert_near(session.centre("Shape radius").distance(session.place(-1.0, 0.0)), 0.0, 1.0);
    session.pull("Shape radius", -0.5, 0.0);
    assert_eq!(radius(&session), 0.75);
    session.pull("Shape radius", 2.5, 0.0);
    assert_eq!(radius(&session), 0.0);
}

#[test]
fn every_shape_has_handles_that_can_be_hidden() {
    let mut session = front(json!([{}]));
    let has_handle = |session: &Session| {
        ["radius", "length", "width", "size"].iter().any(|size| session.shows(&format!("Shape {size}")))
    };
    for variant in Shape::VARIANTS {
        for flat in [false, true] {
            session.edit(|effect| {
                effect.emitter_mut(1).unwrap().shape = Shape::from_tag(variant.tag).unwrap();
                effect.emitter_mut(1).unwrap().launch.flat = flat;
            });
            assert_eq!(has_handle(&session), variant.tag != "point", "{}", variant.tag);
        }
    }
    session.tap(Key::H);
    assert!(!has_handle(&session) && !session.shows("Move freely"));
}

#[test]
fn a_forces_handle_is_in_the_frame_that_it_is_measured_from() {
    for (frame, shown, moved) in [("emitter", [0.0, -1.0], [0.0, 0.5, 0.0]), ("effect", [0.0, 1.0], [-0.5, 1.0, 0.0])] {
        let transform = json!({ "position": [1, -1, 0], "rotation": [0, 0, 90] });
        let mut session =
            front(json!([{ "transform": transform, "modules": [{ "type": "attractor", "frame": frame }] }]));
        assert_near(session.centre("Attractor position").distance(session.place(shown[0], shown[1])), 0.0, 1.0);
        session.pull("Attractor position", if frame == "emitter" { 0.5 } else { -0.5 }, 0.0);
        let ModuleKind::Attractor(attractor) = &session.emitter(0).modules[0].kind else { panic!() };
        assert_eq!(attractor.position, Value::constant(moved));
    }
}

#[test]
fn a_homing_target_is_dragged() {
    let homing = json!({ "type": "homing", "position": [0, 1, 0] });
    let mut session = front(json!([{ "transform": { "position": [1, -1, 0] }, "modules": [homing] }]));
    assert_near(session.centre("Homing target").distance(session.place(0.0, 1.0)), 0.0, 1.0);
    session.pull("Homing target", -0.5, 0.0);
    let ModuleKind::Homing(homing) = &session.emitter(0).modules[0].kind else { panic!() };
    assert_eq!(homing.position, Value::constant([-0.5, 1.0, 0.0]));
}

#[test]
fn a_collider_takes_the_gizmo_when_it_is_clicked() {
    let collider = json!({ "type": "collider", "position": [1, -1, 0], "shape": { "type": "sphere" } });
    let mut session = front(json!([{ "modules": [collider] }]));
    session.click_on("Collider position");
    session.pull("Move along Y", 0.0, 0.3);
    session.pull("Collider size", -0.2, 0.0);
    let ModuleKind::Collider(collider) = &session.emitter(0).modules[0].kind else { panic!() };
    let Solid::Sphere(ball) = &collider.volume.shape else { panic!() };
    assert_eq!((&collider.volume.position, &ball.radius), (&Value::constant([1.0, -0.7, 0.0]), &Value::constant(0.7)));
    assert_eq!(session.position(0), Value::constant([0.0; 3]));
}

#[test]
fn a_random_beam_end_keeps_its_spread() {
    let mut session =
        front(json!([{ "renderer": { "type": "beam", "end": { "min": [-2, 1, 0], "max": [0, 1, 0] } } }]));
    session.pull("Beam end", 0.0, -1.5);
    let Renderer::Beam(beam) = &session.emitter(0).renderer else { panic!() };
    assert_eq!(beam.end, Value::range([-2.0, -0.5, 0.0], [0.0, -0.5, 0.0]));
}

#[test]
fn the_picture_follows_the_background_and_the_view_mode() {
    let faint = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }] }, "speed": 0, "size": 2, "opacity": 0.01, "color": "#00ff00" });
    let camera = json!({ "target": [0, 0, 0], "projection": "2d" });
    let mut session =
        open_with_gpu(json!({ "camera": camera, "display": { "background": "#000080" }, "emitters": [faint] }));
    session.scrub(0.5);
    session.tap(Key::H);
    session.tap(Key::G);
    let [inside, outside] = [session.place(0.3, 0.3), session.place(-2.5, 0.5)];
    assert_eq!(session.pixel(outside), [0, 0, 128]);
    assert!(session.pixel(inside)[1] < 40);
    session.click_on("View mode");
    session.click_on(motefx_render::ViewMode::Opaque.label());
    assert!(session.pixel(inside)[1] > 100);

    session.write("red.png", png([200, 0, 0, 255]));
    session.write("broken.png", "not an image");
    for (file, color) in [("red.png", [200, 0, 0]), ("broken.png", [0, 0, 128])] {
        session.will_choose(file);
        session.click_on("Backdrop");
        session.click_on("Background image…");
        assert_eq!(session.pixel(outside), color);
    }
    assert!(session.shows("broken.png: "));
}

#[test]
fn the_key_to_the_overdraw_view_has_the_pictures_colours() {
    let stack = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }] }, "speed": 0, "size": 2 });
    let mut session =
        open_with_gpu(json!({ "camera": { "target": [0, 0, 0], "projection": "2d" }, "emitters": [stack] }));
    session.scrub(0.5);
    session.tap(Key::H);
    session.click_on("View mode");
    session.click_on("Overdraw");
    for (layers, name) in [(1, "1"), (2, "2"), (4, "4"), (8, "8"), (16, "16"), (32, "32"), (100, "64+")] {
        session.edit(|effect| effect.emitter_mut(1).unwrap().emission.bursts[0].count = layers);
        let [drawn, key] =
            [session.place(0.3, 0.2), session.centre(&format!("Overdraw of {name}"))].map(|at| session.pixel(at));
        assert!((0..3).all(|channel| drawn[channel].abs_diff(key[channel]) <= 2), "{layers}: {drawn:?} and {key:?}");
    }
}

#[test]
fn what_is_sized_in_pixels_looks_the_same_on_a_200_percent_display() {
    let renderers =
        [json!({ "type": "point" }), json!({ "type": "line" }), json!({ "type": "point_sprite", "sizing": "pixels" })];
    for renderer in renderers {
        let size = if renderer["type"] == "point_sprite" { 20 } else { 1 };
        let emitter = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }] }, "speed": 0.5,
            "shape": { "type": "cone", "angle": 0, "radius": 0 }, "size": size, "renderer": renderer });
        let camera = json!({ "target": [0.013, 0.007, 0], "distance": 2, "projection": "2d" });
        let effect = json!({ "camera": camera, "display": { "background": "#000000" }, "emitters": [emitter] });
        // The light in the middle of the view, in square points.
        let [plain, dense] = [1.0, 2.0].map(|scale: f32| {
            let mut session = open_in(effect.clone(), window().with_pixels_per_point(scale).wgpu());
            session.scrub(0.5);
            session.tap(Key::H);
            session.tap(Key::G);
            let middle = session.rect("Viewport").shrink(100.0) * scale;
            let picture = session.harness.render().expect("it renders");
            let inside =
                picture.enumerate_pixels().filter(|(x, y, _)| middle.contains(Pos2::new(*x as f32, *y as f32)));
            inside.map(|(.., pixel)| egui::ecolor::linear_f32_from_gamma_u8(pixel[1])).sum::<f32>() / (scale * scale)
        });
        assert!(plain > 0.3 && (dense / plain - 1.0).abs() < 0.25, "{renderer}: {plain} and {dense}");
    }
}
