//! The curve and gradient editors.

use egui::{FullOutput, Key, OutputCommand, ViewportCommand, ViewportId, pos2, vec2};
use motefx_effect::param::{Param, walk};
use motefx_effect::{Color, Effect, IntoComponents, Path, Profile, Track};
use serde_json::json;

use super::{Session, assert_near, open_in, points, window};

/// Calls `visitor` with the effect's first curve or gradient.
fn first_profile(effect: &mut Effect, visitor: impl FnOnce(&mut Profile)) {
    let mut visitor = Some(visitor);
    walk(effect, &Path::default(), &mut |_, _, param| {
        if let Param::Profile(profile) = param
            && let Some(visitor) = visitor.take()
        {
            visitor(profile);
        }
    });
}

/// The open editor of `row`, the first profile of a module, which starts as `profile`.
fn open(module: &str, row: &str, profile: Profile) -> Session {
    let effect = json!({ "emitters": [{ "modules": [{ "type": module }] }] });
    let mut session = open_in(effect, window().with_size([1280.0, 1600.0]));
    session.edit(|effect| first_profile(effect, |first| *first = profile));
    session.click(row);
    session
}

impl Session {
    /// Clicks a button, and returns what `find` sees in the output of one of the frames that follow.
    fn output_of_click<T>(&mut self, label: &str, find: impl Fn(&FullOutput) -> Option<T>) -> T {
        self.control(label).click_accesskit();
        let found = (0..8).find_map(|_| {
            self.harness.step();
            find(self.harness.output())
        });
        found.expect("the click has that result")
    }

    fn profile(&self) -> Profile {
        let mut found = Profile::flat(0.0);
        first_profile(&mut self.effect().clone(), |first| found.clone_from(first));
        found
    }
}

fn peak() -> Profile {
    Track::linear([(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]).into()
}

#[test]
fn opening_a_curve_changes_nothing() {
    let odd: Profile = Track::linear([(0.123456, 1.234567), (0.9, -3.0)]).into();
    assert_eq!(open("size_over_life", "Curve", odd.clone()).profile(), odd);
}

#[test]
fn keys_are_added_dragged_and_deleted() {
    let mut editor = open("size_over_life", "Curve", Profile::ramp(0.0, 1.0));
    let [low, high] = [editor.centre("Curve key 1"), editor.centre("Curve key 2")];
    let at = |t: f32, value: f32| low + (high - low) * vec2(t, value);
    editor.clicks_at(at(0.25, 0.8), 2);
    assert_eq!(points(&editor.profile().min), [(0.0, 0.0), (0.25, 0.8), (1.0, 1.0)]);
    editor.drag_to(at(0.25, 0.8), at(0.6, 0.1));
    assert_eq!(points(&editor.profile().min)[1], (0.6, 0.1));
    editor.tap(Key::Delete);
    assert_eq!(editor.profile(), Profile::ramp(0.0, 1.0));
}

#[test]
fn the_graph_grows_to_keep_a_dragged_key_in_view() {
    let mut editor = open("size_over_life", "Curve", peak());
    let [zero, one] = [editor.centre("Curve key 1"), editor.centre("Curve key 2")];
    editor.hold_drag(one, vec2(0.0, one.y - zero.y));
    assert_eq!(points(&editor.profile().min)[1], (0.5, 2.0));
    assert_near(editor.centre("Curve key 2").distance(one), 0.0, 0.5);
}

#[test]
fn the_last_key_cannot_be_deleted() {
    let mut editor = open("size_over_life", "Curve", Profile::flat(1.0));
    editor.click_on("Curve key 1");
    editor.click_on("Delete key");
    assert_eq!(editor.profile(), Profile::flat(1.0));
}

#[test]
fn typed_values_take_either_decimal_mark_and_keep_to_the_limits() {
    let mut editor = open("opacity_over_life", "Curve", peak());
    editor.click_on("Curve key 2");
    editor.type_in("Key time", "0,2");
    editor.type_in("Key value", "0.75");
    assert_eq!(points(&editor.profile().min)[1], (0.2, 0.75));
    editor.drag_to(editor.centre("Curve key 2"), pos2(0.0, 1599.0));
    assert_eq!(points(&editor.profile().min)[1], (0.0, 0.0));
}

#[test]
fn two_keys_at_one_time_make_a_step() {
    let mut editor = open("size_over_life", "Curve", peak());
    editor.click_on("Curve key 3");
    editor.type_in("Key time", "0.5");
    let track = &editor.profile().min;
    assert_eq!(points(track), [(0.0, 0.0), (0.5, 1.0), (0.5, 0.0)]);
    assert_near(track.sample(0.499)[0], 0.998, 1e-4);
    assert_eq!(track.sample(0.5)[0], 0.0);
    editor.click_on("Bezier");
    editor.click_on("Reverse curve");
    assert!((0..=100).all(|step| editor.profile().min.sample(step as f32 / 100.0)[0].is_finite()));
}

#[test]
fn reversing_a_stepped_curve_mirrors_it() {
    let mut editor = open("size_over_life", "Curve", peak());
    editor.click_on("Blink");
    let blink = editor.profile().min.clone();
    editor.click_on("Reverse curve");
    for t in [0.1, 0.3, 0.5, 0.7, 0.9] {
        assert_eq!(editor.profile().min.sample(t), blink.sample(1.0 - t));
    }
    assert_eq!([0.1, 0.3].map(|t| blink.sample(t)[0]), [1.0, 0.0]);
}

#[test]
fn a_second_curve_is_offered_only_where_it_can_be_saved() {
    let mut editor = open("size_over_life", "Curve", peak());
    editor.click_on("Random between two");
    editor.click_on("Curve max key 2");
    editor.click_on("Constant");
    assert_eq!(editor.profile(), Profile::between(peak().min, Profile::ramp(1.0, 1.0).min));

    let mut strip = open("trail", "Width", Profile::flat(1.0));
    assert!(!strip.shows("Random between two"));
    strip.paste_text(&editor.copy());
    assert_eq!(strip.profile(), peak());
}

#[test]
fn only_a_curve_is_pasted_into_a_curve() {
    let gradient = open("color_over_life", "Gradient", Profile::flat(Color::WHITE)).copy();
    let mut editor = open("size_over_life", "Curve", peak());
    for text in [&gradient, "", "{\"motefx_keys\":[]}", "[1, 2"] {
        editor.paste_text(text);
        assert_eq!(editor.profile(), peak());
    }
    let copied = editor.output_of_click("Copy curve", |output| {
        output.platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    });
    editor.click_on("Rise");
    editor.output_of_click("Paste curve", |output| {
        output.viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::RequestPaste).then_some(())
    });
    editor.paste_text(&copied);
    assert_eq!(editor.profile(), peak());
}

#[test]
fn a_new_stop_takes_the_colour_there_in_eight_bits() {
    let mut editor =
        open("color_over_life", "Gradient", Profile::ramp(Color([0, 0, 0, 255]), Color([255, 102, 10, 255])));
    let [first, last] = [editor.centre("Gradient key 1"), editor.centre("Gradient key 2")];
    editor.clicks_at(first.lerp(last, 0.4) - vec2(0.0, 24.0), 2);
    let key = editor.profile().min.keys[1];
    assert_eq!((key.t, key.value), (0.4, Color([102, 41, 4, 255]).into_components()));

    editor.type_in("Hex colour", "#20c0ff80");
    editor.drag_to(editor.centre("Gradient key 2"), first.lerp(last, 0.9));
    let key = editor.profile().min.keys[1];
    assert_eq!((key.t, key.value), (0.9, Color([0x20, 0xc0, 0xff, 0x80]).into_components()));
}

#[test]
fn a_ready_made_gradient_replaces_the_stops() {
    let mut editor = open("color_over_life", "Gradient", Profile::flat(Color([1, 2, 3, 4])));
    editor.click_on("Fade out");
    assert_eq!(editor.profile(), Profile::ramp(Color::WHITE, Color([255, 255, 255, 0])));
}
