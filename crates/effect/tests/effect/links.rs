//! What is said of sub-emitters before an effect plays.

use motefx_effect::model::Trigger;

use crate::support::{assert_refused, parse};

/// An emitter with these modules, and then these items.
fn family(modules: &str, items: &str) -> String {
    format!(r#"{{ "version": 1, "emitters": [{{ "id": 1, "modules": [{modules}] }}, {items}] }}"#)
}

#[test]
fn a_suggested_link_keeps_the_childs_own_look() {
    let cases = [
        (r#""emission": { "bursts": [{ "count": 7 }] }"#, Trigger::Death, Some(7)),
        (r#""emission": { "rate": 20 }, "lifetime": { "min": 1, "max": 2 }"#, Trigger::Death, Some(30)),
        (r#""emission": { "rate": 600 }"#, Trigger::Path, Some(3)),
        (r#""emission": { "rate": 20 }"#, Trigger::Birth, None),
        (r#""emission": { "bursts": [{ "count": 7, "repeats": 1 }] }"#, Trigger::Collision, None),
        (r#""emission": { "bursts": [{ "count": 7 }] }, "timing": { "delay": 0.1 }"#, Trigger::Death, None),
        (r#""type": "group""#, Trigger::Death, None),
    ];
    for (keys, trigger, count) in cases {
        let effect = parse(family("", &format!(r#"{{ "id": 2, {keys} }}"#)));
        let link = effect.suggest_link(2, trigger, false);
        assert_eq!((!link.runs_clock(&effect)).then_some(link.count), count, "{keys}");
        assert!(link.emitter.0 == Some(2) && link.trigger == trigger);
        assert!(trigger != Trigger::Path || link.rate == 200.0);
    }
}

#[test]
fn what_is_attached_has_one_parent() {
    let modules = r#"{ "type": "sub_emitter", "emitter": 2, "attach": true }, { "type": "sub_emitter", "emitter": 2 }"#;
    assert_refused(family(modules, r#"{ "id": 2 }"#), &["attach", "one parent"]);
}

#[test]
fn a_hidden_parents_looks_are_used_by_the_children_that_inherit_them() {
    let unused = |link: &str| {
        let looks = r#""renderer": { "type": "none" }, "size": 2, "size_axes": [1, 2, 3], "spin": 9, "tilt": [9, 0, 0], "opacity": 0.5"#;
        let parent = format!(r#"{{ {looks}, "modules": [{{ "type": "sub_emitter", "emitter": 2{link} }}] }}"#);
        parse(format!(r#"{{ "version": 1, "emitters": [{parent}, {{ "id": 2 }}] }}"#)).unused_settings().len()
    };
    assert_eq!(unused(""), 5);
    assert_eq!(unused(r#", "attach": true"#), 3);
    assert_eq!(unused(r#", "attach": true, "inherit_scale": "birth", "follow_color": true"#), 0);
}

#[test]
fn a_childs_emission_is_unused_unless_its_own_clock_runs() {
    let child = r#"{ "id": 2, "timing": { "delay": 1 }, "emission": { "bursts": [{ "count": 3 }] } }"#;
    let unused = |link: &str, items: &str| {
        let effect = parse(family(&format!(r#"{{ "type": "sub_emitter", {link} }}"#), items));
        effect.unused_settings().iter().map(|problem| problem.path.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(unused(r#""emitter": 2"#, child), ["emitters[1].emission.bursts", "emitters[1].timing.delay"]);
    assert_eq!(
        unused(r#""emitter": 2, "own_clock": true, "count": 4, "end_with_parent": true"#, child),
        ["emitters[0].modules[0].count", "emitters[0].modules[0].end_with_parent"]
    );
    assert_eq!(
        unused(r#""emitter": 3"#, &format!(r#"{{ "type": "group", "id": 3, "emitters": [{child}] }}"#)),
        [""; 0]
    );
}
