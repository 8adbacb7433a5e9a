use std::sync::Arc;

use glam::Mat4;

use crate::support::*;

const FRAME: f64 = 1.0 / 60.0;

/// 100 particles a second that rise at 1 m/s for a second, times `heat`.
fn flame(changes: Value) -> Arc<Program> {
    let emitter = json!({
        "emission": { "rate": { "value": 100, "parameter": "heat" }, "budget": 50 },
        "shape": { "type": "cone", "angle": 20, "radius": 0 }, "speed": 1, "lifetime": 1,
    });
    let parameters = json!([{ "name": "heat", "default": 1, "min": 0, "max": 2 }]);
    compile(with(json!({ "duration": 2, "parameters": parameters, "emitters": [emitter] }), changes))
}

fn one_shot() -> Arc<Program> {
    flame(json!({ "looping": false, "duration": 0.5 }))
}

fn seeded_at(position: [f32; 3]) -> Play {
    let mut play = Play::at(Transform::at(position));
    play.seed = Some(7);
    play
}

/// A camera 10 m along +Z from `x` that looks back, and sees 10 m to each side of it there.
fn camera(x: f32) -> [Viewer; 1] {
    let projection = Mat4::from_cols_array(&[1., 0., 0., 0., 0., 1., 0., 0., 0., 0., -1., -1., 0., 0., -0.1, 0.]);
    let eye = Vec3::new(x, 0.0, 10.0);
    [Viewer::new(eye.into(), (projection * Mat4::from_translation(-eye)).to_cols_array_2d())]
}

fn run(manager: &mut Manager, frames: u32, viewers: &[Viewer]) {
    (0..frames).for_each(|_| manager.update(FRAME, viewers));
}

/// The hash of a plain instance with the seed 7, sought to `time`.
fn sought(program: &Arc<Program>, position: [f32; 3], time: f64, set: impl FnOnce(&mut Instance)) -> Option<u64> {
    let mut instance = Instance::new(program).expect("memory");
    instance.set_seed(7);
    instance.teleport(Transform::at(position)).expect("a place");
    set(&mut instance);
    instance.seek(time);
    assert!(instance.live() > 0);
    Some(instance.hash())
}

fn hash(manager: &Manager, handle: Handle) -> Option<u64> {
    manager.instance(handle).map(Instance::hash)
}

fn live(manager: &Manager, handle: Handle) -> usize {
    manager.instance(handle).expect("it is shown").live()
}

#[test]
fn a_one_shot_ends_by_itself_and_its_handle_never_names_the_next() {
    for viewers in [&[][..], &camera(500.0)] {
        let (mut manager, program) = (Manager::new(), one_shot());
        let first = manager.play(&program, &Play::default()).unwrap();
        while manager.contains(first) {
            let time = manager.get(first).unwrap().time();
            manager.update(FRAME, viewers);
            // The last is born at 0.5 s and lives for 1 s.
            assert_eq!(manager.events() == [ManagerEvent::Finished(first)], !manager.contains(first));
            assert!(if manager.contains(first) { time < 1.6 } else { time > 1.45 }, "{time}");
        }
        let second = manager.play(&program, &Play::default()).unwrap();
        manager.remove(first);
        assert!(manager.get_mut(first).is_none() && manager.contains(Handle::from_bits(second.to_bits())));
        assert!([0, 1, u64::MAX].iter().all(|&bits| !manager.contains(Handle::from_bits(bits))));
    }
}

#[test]
fn each_play_has_another_seed_unless_one_is_given() {
    let (mut manager, program) = (Manager::new(), flame(json!({})));
    let plays = [Play::default(), Play::default(), seeded_at([0.0; 3]), seeded_at([0.0; 3])];
    let handles = plays.map(|play| manager.play(&program, &play).unwrap());
    run(&mut manager, 30, &[]);
    let [a, b, c, d] = handles.map(|handle| hash(&manager, handle));
    assert!(a != b && a != c && c == d);
    assert_eq!(c, sought(&program, [0.0; 3], 0.5, |_| {}));
}

#[test]
fn a_reused_instance_remembers_nothing() {
    let (mut manager, program) = (Manager::new(), flame(json!({})));
    let first = manager.play(&program, &Play::at(Transform::at([9.0; 3]))).unwrap();
    manager.set_budget(Some(50));
    run(&mut manager, 20, &[]);
    let playing = manager.get_mut(first).unwrap();
    playing.set_parameter("heat", &[2.0]).unwrap();
    playing.emit(0, 50).unwrap();
    playing.stop();
    manager.remove(first);
    manager.set_budget(None);
    let second = manager.play(&program, &seeded_at([1.0, 0.0, 0.0])).unwrap();
    run(&mut manager, 45, &[]);
    assert_eq!(hash(&manager, second), sought(&program, [1.0, 0.0, 0.0], 0.75, |_| {}));
}

#[test]
fn pause_speed_and_layers() {
    let (mut manager, mut data, program) = (Manager::new(), DrawData::new(), flame(json!({})));
    let [slow, held] = [0, 1].map(|_| manager.play(&program, &seeded_at([0.0; 3])).unwrap());
    manager.get_mut(slow).unwrap().set_speed(0.5);
    manager.get_mut(held).unwrap().set_layers(0b10);
    run(&mut manager, 12, &[]);
    manager.get_mut(held).unwrap().set_paused(true);
    run(&mut manager, 48, &[]);
    for (layers, count) in [(0b01, 50), (0b10, 20), (0b11, 70), (0b100, 0)] {
        manager.fill(&mut data, &View::default(), layers);
        assert_eq!(data.particles().len(), count);
    }
    manager.update(FRAME, &[camera(0.0)[0].with_layers(0b10)]);
    assert!(manager.instance(slow).is_none() && manager.instance(held).is_some());
}

#[test]
fn an_effect_out_of_view_is_not_simulated_and_returns_exactly() {
    let (mut manager, program) = (Manager::new(), flame(json!({})));
    let handle = manager.play(&program, &seeded_at([0.0; 3])).unwrap();
    run(&mut manager, 30, &camera(0.0));
    for away in [6, 600] {
        run(&mut manager, away, &camera(100.0));
        assert_eq!(manager.shown(u32::MAX).count(), 0);
        run(&mut manager, 1, &camera(0.0));
        let time = manager.get(handle).unwrap().time();
        assert_eq!(hash(&manager, handle), sought(&program, [0.0; 3], time, |_| {}));
    }
    near(manager.get(handle).unwrap().time() as f32, 638.0 / 60.0, 1e-5);

    manager.get_mut(handle).unwrap().set_max_distance(9.9);
    run(&mut manager, 1, &camera(0.0));
    assert!(manager.instance(handle).is_none());
}

#[test]
fn an_effect_that_is_placed_after_it_is_played_is_culled_from_the_start() {
    let mut manager = Manager::new();
    let handle = manager.play(&flame(json!({})), &Play::default()).unwrap();
    manager.get_mut(handle).unwrap().teleport(Transform::at([100.0, 0.0, 0.0])).unwrap();
    run(&mut manager, 1, &camera(0.0));
    assert!(manager.instance(handle).is_none());
}

#[test]
fn an_effect_is_shown_while_any_of_its_particles_can_be_seen() {
    // Its origin is out of view, and it throws particles 30 m.
    let jet = compile(alone(with(
        thrown([0.0; 3], [-30.0, 0.0, 0.0], json!([])),
        json!({ "emission": { "rate": 50 }, "lifetime": 1 }),
    )));
    let mut manager = Manager::new();
    let wide = manager.play(&jet, &seeded_at([35.0, 0.0, 0.0])).unwrap();
    let fleeing = manager.play(&flame(json!({})), &seeded_at([0.0; 3])).unwrap();
    run(&mut manager, 120, &camera(0.0));
    assert!(manager.instance(wide).is_some());

    // It leaves particles behind, which last for a second.
    manager.get_mut(fleeing).unwrap().teleport(Transform::at([500.0, 0.0, 0.0])).unwrap();
    run(&mut manager, 59, &camera(0.0));
    assert!(manager.instance(fleeing).is_some());
    run(&mut manager, 150, &camera(0.0));
    assert!(manager.instance(fleeing).is_none());
}

#[test]
fn a_stop_or_an_emit_out_of_view_is_not_lost() {
    let (mut manager, program) = (Manager::new(), flame(json!({})));
    let [stopped, emitting] = [0, 1].map(|_| manager.play(&program, &seeded_at([0.0; 3])).unwrap());
    run(&mut manager, 180, &camera(100.0));
    manager.get_mut(stopped).unwrap().stop();
    manager.get_mut(emitting).unwrap().emit(0, 40).unwrap();
    run(&mut manager, 29, &camera(100.0));
    run(&mut manager, 1, &camera(0.0));
    assert!(live(&manager, stopped).abs_diff(50) <= 1 && live(&manager, emitting) == 140);
    run(&mut manager, 40, &camera(100.0));
    assert!(!manager.contains(stopped));
}

#[test]
fn a_long_prewarm_is_spread_over_a_few_updates_even_while_the_effect_moves() {
    let emitter = json!({ "emission": { "rate": 2000 }, "lifetime": 3, "modules": [{ "type": "curl_noise" }] });
    let (mut manager, program) = (Manager::new(), compile(with(alone(emitter), json!({ "prewarm": true }))));
    for moves in [false, true] {
        let handle = manager.play(&program, &seeded_at([5.0, 0.0, 0.0])).unwrap();
        let mut updates = 0;
        while manager.instance(handle).is_none() {
            updates += 1;
            let x = if moves { 5.0 + 0.01 * updates as f32 } else { 5.0 };
            manager.get_mut(handle).unwrap().set_transform(Transform::at([x, 0.0, 0.0])).unwrap();
            manager.update(FRAME, &[]);
            assert!(updates <= 9);
        }
        assert!(updates >= 4 && live(&manager, handle) == 6000, "{updates}");
        let expected = sought(&program, [5.0, 0.0, 0.0], f64::from(updates) * FRAME, |_| {});
        assert_eq!(hash(&manager, handle) == expected, !moves);
    }
}

#[test]
fn the_budget_thins_the_lowest_priority_first() {
    let emitter = json!({ "emission": { "rate": 1000 }, "lifetime": 1 });
    let (mut manager, program) = (Manager::new(), compile(alone(emitter)));
    let handles = [0, 5, -1, 0].map(|priority| {
        let mut play = Play::default();
        play.priority = priority;
        manager.play(&program, &play).unwrap()
    });
    manager.set_budget(Some(2 * program.capacity()));
    run(&mut manager, 90, &[]);
    let [a, high, low, b] = handles.map(|handle| live(&manager, handle));
    assert!(high == 1000 && low == 0 && a.abs_diff(500) < 60 && b.abs_diff(500) < 60, "{a} {high} {low} {b}");
    manager.set_budget(None);
    run(&mut manager, 90, &[]);
    assert_eq!(handles.map(|handle| live(&manager, handle)), [1000; 4]);
}

#[test]
fn a_kept_effect_finishes_once_and_can_be_scrubbed() {
    let (mut manager, program, mut play) = (Manager::new(), one_shot(), seeded_at([0.0; 3]));
    play.keep = true;
    let handle = manager.play(&program, &play).unwrap();
    let finishes =
        |manager: &mut Manager| (0..200).map(|_| (manager.update(FRAME, &[]), manager.events().len()).1).sum();
    assert_eq!((finishes(&mut manager), manager.get(handle).unwrap().is_finished()), (1_usize, true));
    manager.get_mut(handle).unwrap().seek(0.25);
    assert_eq!(hash(&manager, handle), sought(&program, [0.0; 3], 0.25, |_| {}));
    assert_eq!(finishes(&mut manager), 1);
    manager.get_mut(handle).unwrap().restart();
    run(&mut manager, 15, &[]);
    assert_eq!(live(&manager, handle), 25);
}

#[test]
fn a_replaced_effect_keeps_its_time_seed_place_and_parameters() {
    let (mut manager, old, new) = (Manager::new(), flame(json!({})), flame(json!({ "tick_rate": 30, "duration": 3 })));
    let handle = manager.play(&old, &seeded_at([1.0, 2.0, 3.0])).unwrap();
    manager.get_mut(handle).unwrap().set_parameter("heat", &[2.0]).unwrap();
    run(&mut manager, 90, &[]);
    manager.replace(&old, &new).unwrap();
    let hot = |instance: &mut Instance| instance.set_parameter("heat", &[2.0]).unwrap();
    assert_eq!(hash(&manager, handle), sought(&new, [1.0, 2.0, 3.0], 1.5, hot));
    assert_eq!(Arc::strong_count(&old), 1);
    manager.unload(&new);
    assert!(!manager.contains(handle) && Arc::strong_count(&new) == 1);
}

#[test]
fn events_name_their_effect_and_bad_input_changes_nothing() {
    let mut options = Options::default();
    options.event_capacity = 16;
    let (mut manager, program) = (Manager::with_options(&options), one_shot());
    assert_eq!(manager.play(&program, &Play::at(Transform::at([f32::NAN; 3]))), Err(PlayError::BadTransform));
    assert!(matches!(manager.preload(&program, usize::MAX), Err(PlayError::TooManyInstances { .. })));
    let (handle, mut deaths) = (manager.play(&program, &Play::default()).unwrap(), 0);
    let unheard = manager.play(&program, &Play::default()).unwrap();
    manager.get_mut(unheard).unwrap().set_reports_events(false);
    for seconds in [f64::NAN, -1.0].into_iter().chain([FRAME; 120]) {
        manager.update(seconds, &[]);
        assert!(
            !manager.events().iter().any(|event| matches!(event, ManagerEvent::Particle(own, _) if *own == unheard))
        );
        deaths += manager
            .events()
            .iter()
            .filter(|event| matches!(event, ManagerEvent::Particle(own, _) if *own == handle))
            .count();
    }
    assert_eq!((deaths, manager.iter().count()), (50, 0));
}

#[test]
fn once_preloaded_nothing_is_allocated() {
    let mut options = Options::default();
    options.event_capacity = 16;
    let (mut manager, mut data) = (Manager::with_options(&options), DrawData::new());
    let programs = [one_shot(), flame(json!({ "prewarm": true }))];
    programs.iter().for_each(|program| manager.preload(program, 24).unwrap());
    manager.reserve_draw_data(&mut data);
    manager.set_budget(Some(2000));
    let (mut last, mut drawn) = (Handle::default(), 0);
    let counted = allocation_counter::measure(|| {
        for frame in 0..600 {
            if frame % 10 == 0 {
                manager.get_mut(last).into_iter().for_each(Playing::stop);
                let play = Play::at(Transform::at([(frame % 70) as f32, 0.0, 0.0]));
                [_, last] = programs.each_ref().map(|program| manager.play(program, &play).unwrap());
            }
            manager.update(FRAME, &camera((frame % 200) as f32 / 4.0));
            manager.fill(&mut data, &View::default(), u32::MAX);
            drawn += data.particles().len();
        }
    });
    assert!(drawn > 50_000, "{drawn}");
    assert_eq!(counted.count_total, 0);
}
