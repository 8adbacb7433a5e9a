//! Cues come once each as they are played through.

use glam::Mat4;

use crate::groups::{holding, part};
use crate::support::*;

/// A loop of 2 s with cues at its start and at 0.5 s, and a part whose cue comes 0.25 s after its delay of 1 s.
fn spell(changes: Value) -> Value {
    let cues = json!([{ "time": 0.5, "name": "cast" }, { "time": 0, "name": "start" }]);
    let parts = [part(json!({ "timing": { "delay": 1 } })), part(json!({ "enabled": false }))];
    let inner = json!({ "duration": 0.5, "looping": false, "cues": [{ "time": 0.25, "name": "hit" }] });
    holding(with(json!({ "duration": 2, "cues": cues, "emitters": parts }), changes), inner)
}

fn listed(cues: impl IntoIterator<Item = CueEvent>) -> Vec<String> {
    cues.into_iter().map(|cue| format!("{} {}", cue.name, cue.time)).collect()
}

fn heard(instance: &mut Instance, time: f64, fps: f64) -> Vec<String> {
    let mut cues = Vec::new();
    play_with(instance, time, fps, |instance, _| cues.extend(instance.cues()));
    listed(cues.into_iter().chain(instance.cues()))
}

const TWO_CYCLES: [&str; 6] = ["start 0", "cast 0.5", "hit 1.25", "start 2", "cast 2.5", "hit 3.25"];

#[test]
fn each_comes_once_in_order_at_any_frame_rate() {
    for changes in [json!({}), json!({ "prewarm": true }), json!({ "seamless": true })] {
        for fps in [0.1, 1.0, 4.0, 29.97, 60.0, 1000.0] {
            assert_eq!(heard(&mut instance(spell(changes.clone())), 3.9, fps), TWO_CYCLES, "{changes} at {fps}");
        }
    }
    let mut instance = instance(spell(json!({})));
    instance.advance(1999.0);
    assert_eq!(instance.cues().count(), 2999);
    instance.advance(0.0);
    assert_eq!(instance.cues().count(), 0);
}

#[test]
fn a_seek_has_none_and_leaves_one_where_it_lands_for_the_next_step() {
    let mut instance = instance(spell(json!({})));
    instance.seek(2.5);
    assert_eq!(instance.cues().count(), 0);
    instance.advance(0.0);
    assert_eq!(instance.cues().count(), 0);
    assert_eq!(heard(&mut instance, 3.25, 60.0), TWO_CYCLES[4..]);
    instance.seek(3.25);
    assert!(heard(&mut instance, 3.9, 60.0).is_empty());
    instance.advance_to(1.0);
    assert_eq!(instance.cues().count(), 0);
    instance.restart();
    assert_eq!(heard(&mut instance, 3.9, 60.0), TWO_CYCLES);
}

#[test]
fn they_end_with_the_effect_which_waits_for_the_last() {
    let mut once = instance(spell(json!({ "looping": false })));
    once.advance(1.2);
    assert!(!once.is_finished());
    assert_eq!(heard(&mut once, 9.0, 60.0), ["hit 1.25"]);
    assert!(once.is_finished());
    for end in [Instance::stop, Instance::clear] {
        let mut looping = instance(spell(json!({})));
        looping.advance(0.7);
        end(&mut looping);
        assert!(heard(&mut looping, 9.0, 60.0).is_empty() && looping.is_finished());
    }
}

#[test]
fn a_manager_reports_those_of_culled_effects_and_allocates_nothing() {
    let (program, mut manager) = (compile(spell(json!({ "looping": false }))), Manager::new());
    let viewer = [Viewer::new([0.0; 3], Mat4::IDENTITY.to_cols_array_2d())];
    let [near, far] = [0.0, 500.0].map(|x| manager.play(&program, &Play::at(Transform::at([x, 0.0, 0.0]))).unwrap());
    let mut all = Vec::with_capacity(10);
    let counted = allocation_counter::measure(|| {
        for _ in 0..30 {
            manager.update(0.3, &viewer);
            assert!(manager.instance(far).is_none());
            all.extend_from_slice(manager.cues());
        }
    });
    assert_eq!((counted.count_total, manager.iter().count()), (0, 0));
    for handle in [near, far] {
        assert_eq!(listed(all.iter().filter(|(of, _)| *of == handle).map(|(_, cue)| cue.clone())), TWO_CYCLES[..3]);
    }
}

#[test]
fn a_paused_play_that_is_scrubbed_has_none() {
    let (program, mut manager, mut play) = (compile(spell(json!({}))), Manager::new(), Play::default());
    play.paused = true;
    let handle = manager.play(&program, &play).unwrap();
    for time in [0.0, 1.25, 3.0, 0.5] {
        manager.get_mut(handle).unwrap().seek(time);
        manager.update(0.1, &[]);
        assert!(manager.cues().is_empty());
    }
    manager.get_mut(handle).unwrap().set_paused(false);
    manager.update(0.1, &[]);
    assert_eq!(listed(manager.cues().iter().map(|(_, cue)| cue.clone())), ["cast 0.5"]);
}
