//! The component's settings and verbs, one-shots and events.

use bevy::prelude::*;
use bevy_motefx::motefx_sim::{EventKind, Instance};
use bevy_motefx::{Effect, EffectCue, EffectFinished, EffectPlayer, Effects, ParticleEvent, PlayEffect};

use crate::stage::run_until;
use crate::{folder_with, load, server, take_messages};

pub const STREAM: &str = r#"{ "version": 1, "duration": 0.5, "looping": true,
  "parameters": [{ "name": "heat", "default": 1, "min": 0, "max": 3 }],
  "emitters": [{ "emission": { "rate": { "value": 100, "parameter": "heat" } }, "lifetime": 1,
    "renderer": { "type": "point" } }] }"#;

/// One particle that rises at 2 m/s to a ceiling 1 m up, and lives for a second.
const SHOT: &str = r#"{ "version": 1, "duration": 0.1, "looping": false, "emitters": [{
  "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 1 }] }, "lifetime": 1, "speed": 2,
  "shape": { "type": "cone", "angle": 0, "radius": 0 }, "renderer": { "type": "point" },
  "modules": [{ "type": "collider", "shape": { "type": "sphere", "radius": 1 }, "position": [0, 2, 0] }] }] }"#;

fn app_with(name: &str, effect: &str) -> (App, Handle<Effect>) {
    let mut app = server(&folder_with(name, &[("effect.json", effect.as_bytes())]));
    let effect = load(&mut app, "effect.json").expect("it loads");
    (app, effect)
}

pub fn instance(app: &App, entity: Entity) -> &Instance {
    app.world().resource::<Effects>().instance(entity).expect("it is shown")
}

/// Changes a player, runs some frames, and gives its time in whole milliseconds.
fn time_after(app: &mut App, entity: Entity, frames: u32, change: impl FnOnce(&mut EffectPlayer)) -> f64 {
    change(&mut app.world_mut().get_mut::<EffectPlayer>(entity).expect("a player"));
    (0..frames).for_each(|_| app.update());
    (app.world().resource::<Effects>().playing(entity).expect("it plays").time() * 1000.0).round()
}

fn frames_until_despawned(app: &mut App, entity: Entity) -> u32 {
    let mut frames = 0;
    run_until(app, |app| {
        frames += 1;
        app.world().get_entity(entity).is_err()
    });
    frames
}

#[test]
fn its_clock_follows_pause_speed_seek_stop_and_restart() {
    let (mut app, effect) = app_with("clock", STREAM);
    let entity = app.world_mut().spawn(EffectPlayer::new(effect)).id();
    assert_eq!(time_after(&mut app, entity, 10, |_| {}), 100.0);
    assert_eq!(time_after(&mut app, entity, 10, |player| player.speed = 2.0), 300.0);
    assert_eq!(time_after(&mut app, entity, 10, |player| player.paused = true), 300.0);
    assert_eq!(time_after(&mut app, entity, 1, |player| player.seek(5.0)), 5000.0);
    time_after(&mut app, entity, 1, EffectPlayer::stop);
    time_after(&mut app, entity, 45, |player| player.paused = false);
    assert_eq!(take_messages::<EffectFinished>(&mut app), []);
    run_until(&mut app, |app| take_messages::<EffectFinished>(app) == [EffectFinished { entity }]);
    assert_eq!(time_after(&mut app, entity, 10, EffectPlayer::restart), 200.0);
    assert_eq!(instance(&app, entity).live(), 20);

    app.world_mut().entity_mut(entity).remove::<EffectPlayer>();
    app.update();
    assert_eq!(app.world().resource::<Effects>().manager().iter().count(), 0);
}

#[test]
fn seeds_vary_unless_given_and_parameters_reach_the_effect() {
    let (mut app, effect) = app_with("seeds", STREAM);
    let plain = EffectPlayer::new(effect).paused_at(0.5);
    let seeded = plain.clone().with_seed(7);
    let hot = plain.clone().with_parameter("heat", 3.0).with_parameter("unknown", Vec3::ONE);
    let entities = [plain.clone(), plain, seeded.clone(), seeded, hot].map(|player| app.world_mut().spawn(player).id());
    app.update();
    let hashes = entities.map(|entity| instance(&app, entity).hash());
    assert!(hashes[0] != hashes[1] && hashes[2] == hashes[3]);
    assert_eq!(entities.map(|entity| instance(&app, entity).live()), [50, 50, 50, 50, 150]);
}

#[test]
fn a_one_shot_reports_its_collision_its_death_and_its_end() {
    #[derive(Resource)]
    struct EndedAt(Vec3);

    let (mut app, effect) = app_with("events", SHOT);
    let observer = |end: On<EffectFinished>, places: Query<&Transform>, mut commands: Commands| {
        commands.insert_resource(EndedAt(places.get(end.entity).unwrap().translation));
    };
    let mut commands = app.world_mut().commands();
    let entity = commands.play_effect(effect, Transform::from_xyz(5.0, 0.0, 0.0)).observe(observer).id();
    app.world_mut().flush();
    let mut events = Vec::new();
    run_until(&mut app, |app| {
        events.extend(take_messages::<ParticleEvent>(app));
        app.world().get_entity(entity).is_err()
    });
    let kinds: Vec<_> = events.iter().map(|event| (event.entity, event.kind)).collect();
    assert_eq!(kinds, [(entity, EventKind::Collision), (entity, EventKind::Death)]);
    assert!(events[0].position.abs_diff_eq(vec3(5.0, 1.0, 0.0), 0.1), "{events:?}");
    assert!(events[0].normal.abs_diff_eq(Vec3::NEG_Y, 1e-3), "{events:?}");
    assert_eq!(take_messages::<EffectFinished>(&mut app), [EffectFinished { entity }]);
    assert_eq!(app.world().resource::<EndedAt>().0, vec3(5.0, 0.0, 0.0));
}

#[test]
fn a_one_shot_goes_even_if_it_loops_or_never_loads() {
    let (mut app, effect) = app_with("one_shots", STREAM);
    let looping = app.world_mut().spawn(EffectPlayer::once(effect)).id();
    // One cycle of 0.5 s, and then a lifetime of 1 s.
    let frames = frames_until_despawned(&mut app, looping);
    assert!((148..=153).contains(&frames), "{frames}");
    let missing = EffectPlayer::once(app.world().load_asset("missing.json"));
    let missing = app.world_mut().spawn(missing).id();
    frames_until_despawned(&mut app, missing);
}

#[test]
fn cues_come_once_in_each_cycle() {
    let file = STREAM.replace(r#""looping": true,"#, r#""cues": [{ "time": 0.25, "name": "beat" }], "looping": true,"#);
    let (mut app, effect) = app_with("cues", &file);
    let entity = app.world_mut().spawn(EffectPlayer::new(effect)).id();
    let mut heard = Vec::new();
    for _ in 0..100 {
        let time = time_after(&mut app, entity, 1, |_| {});
        heard.extend(take_messages::<EffectCue>(&mut app).into_iter().map(|cue| (cue.entity, cue.name, time)));
    }
    assert_eq!(heard.len(), 2);
    for ((played_by, name, time), due) in heard.into_iter().zip([250.0, 750.0]) {
        assert!(played_by == entity && &*name == "beat" && (due..=due + 10.0).contains(&time), "{name} at {time}");
    }
}
