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

/// A part of 2 s that emits throughout and has a cue at 1.5 s, in an effect of 1 s.
fn too_short(looping: bool, changes: Value) -> Value {
    let emitters = [burst(0, json!({ "emission": { "rate": 2 }, "lifetime": 0.1 }))];
    let inner =
        json!({ "duration": 2, "looping": false, "cues": [{ "time": 1.5, "name": "late" }], "emitters": emitters });
    holding(json!({ "duration": 1, "looping": looping, "emitters": [part(changes)] }), inner)
}

#[test]
fn an_effect_that_does_not_loop_waits_for_a_longer_part() {
    let mut instance = instance(too_short(false, json!({ "timing": { "delay": 1.25 } })));
    assert!(instance.program().warnings().is_empty());
    near(instance.program().end_time().unwrap() as f32, 3.35, 1e-3);
    assert!(heard(&mut instance, 2.0, 60.0).is_empty() && !instance.is_finished());
    assert_eq!(heard(&mut instance, 4.0, 60.0), ["late 2.75"]);
    assert!(instance.is_finished());
}

#[test]
fn a_part_that_overlaps_itself_gives_its_cue_in_every_cycle() {
    let mut instance = instance(too_short(true, json!({})));
    assert!(instance.program().warnings().is_empty());
    assert_eq!(heard(&mut instance, 4.0, 60.0), ["late 1.5", "late 2.5", "late 3.5"]);
}

#[test]
fn what_a_length_cuts_from_a_part_is_named() {
    let warnings = |effect| compile(effect).warnings().iter().map(ToString::to_string).collect::<Vec<_>>();
    let ended = warnings(too_short(true, json!({ "timing": { "length": 0.8 } })));
    assert!(ended.len() == 1 && ended[0].contains("\"late\" never comes"), "{ended:?}");

    let looped = json!({ "duration": 0.75, "cues": [{ "time": 0.5, "name": "beat" }] });
    let delayed = |delay: f32| {
        let emitters = [part(json!({ "timing": { "delay": delay } }))];
        warnings(holding(json!({ "duration": 1, "looping": false, "emitters": emitters }), looped.clone()))
    };
    assert!(delayed(0.25).is_empty() && delayed(0.75)[0].contains("\"beat\" never comes"));
}

/// Two particles, which die at 0.5 s and at 0.75 s. Each then starts a part, which has nothing but two cues.
fn hits() -> Value {
    let link = json!({ "type": "sub_emitter", "emitter": "Hit" });
    let emission = json!({ "bursts": [{ "count": 1, "repeats": 1, "interval": 0.25 }] });
    let emitters =
        [burst(1, json!({ "emission": emission, "lifetime": 0.5, "modules": [link] })), part(json!({ "name": "Hit" }))];
    let cues = json!([{ "time": 0, "name": "crack" }, { "time": 1.5, "name": "echo" }]);
    let outer =
        json!({ "duration": 1, "looping": false, "cues": [{ "time": 0.625, "name": "own" }], "emitters": emitters });
    holding(outer, json!({ "duration": 2, "looping": false, "cues": cues }))
}

const HITS: [&str; 5] = ["crack 0.5", "own 0.625", "crack 0.75", "echo 2", "echo 2.25"];

#[test]
fn those_of_a_part_that_an_event_starts_come_once_for_each_start() {
    for fps in [1.0, 4.0, 29.97, 1000.0] {
        let mut instance = instance(hits());
        assert_eq!(heard(&mut instance, 4.0, fps), HITS, "at {fps}");
        assert!(instance.is_finished());
    }
    let mut instance = instance(hits());
    instance.seek(2.125);
    assert_eq!((instance.cues().count(), instance.live(), instance.particles().len()), (0, 0, 0));
    assert_eq!(heard(&mut instance, 4.0, 60.0), HITS[4..]);
}

#[test]
fn a_manager_reports_those_that_events_start_and_allocates_nothing() {
    let (program, mut manager) = (compile(hits()), Manager::new());
    manager.play(&program, &Play::default()).unwrap();
    let mut all = Vec::with_capacity(10);
    let counted = allocation_counter::measure(|| {
        for _ in 0..40 {
            manager.update(0.1, &[]);
            all.extend(manager.cues().iter().map(|(_, cue)| cue.clone()));
        }
    });
    assert_eq!((counted.count_total, manager.iter().count()), (0, 0));
    assert_eq!(listed(all), HITS);
}
