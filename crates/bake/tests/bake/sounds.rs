//! When the sounds of cues start.

use motefx_bake::{Playback, SoundLoader};
use motefx_sim::Program;
use serde_json::{Value as Json, json};

use crate::support::{emitter, parsed};

/// The time in milliseconds and the volume of each hit, and the warnings.
fn hits(effect: &Json, range: [f64; 2]) -> (Vec<(u32, f32)>, Vec<String>) {
    let effect = parsed(effect);
    let (sounds, problems) = SoundLoader::default().load(&effect, ".".as_ref());
    let program = Program::compile(&effect).expect("it compiles");
    let hits = sounds.hits(&program, &Playback::default(), range, &mut || true).expect("it plays");
    let hits = hits.iter().map(|hit| ((hit.time * 1000.0).round() as u32, hit.volume));
    (hits.collect(), problems.iter().map(ToString::to_string).collect())
}

#[test]
fn cues_of_one_name_keep_their_own_sounds_in_every_cycle_and_one_still_ringing_counts() {
    let cues = json!([
        { "name": "hit", "time": 0, "sound": "builtin:whoosh" },
        { "name": "hit", "time": 1.5, "sound": "builtin:impact", "volume": 0.5 },
        { "name": "hit", "time": 1 },
        { "time": 1, "sound": "gone.wav" },
    ]);
    let effect = json!({ "version": 1, "duration": 2, "prewarm": true, "cues": cues, "emitters": [{}] });
    assert_eq!(hits(&effect, [0.0, 1.9]).0, [(0, 1.0), (1500, 0.5)]);
    let (found, problems) = hits(&effect, [100.0, 102.5]);
    assert_eq!(found, [(99_500, 0.5), (100_000, 1.0), (101_500, 0.5), (102_000, 1.0)]);
    assert!(problems.len() == 1 && problems[0].contains("cues[3].sound: gone.wav: no such file"), "{problems:?}");
}

#[test]
fn a_part_that_an_event_starts_is_heard_at_each_event() {
    let part = json!({ "type": "effect", "looping": false, "cues": [{ "time": 0.1, "sound": "builtin:impact" }] });
    let bursts = json!({ "bursts": [{ "count": 1, "repeats": 1, "interval": 0.5 }] });
    let shell = emitter(json!({ "emission": bursts, "modules": [{ "type": "sub_emitter", "emitter": "Hit" }] }));
    let emitters = json!([shell, { "type": "effect", "name": "Hit", "file": "embedded:0" }]);
    let effect = json!({ "version": 1, "looping": false, "emitters": emitters, "embedded": [part] });
    assert_eq!(hits(&effect, [0.0, 5.0]).0, [(1100, 1.0), (1600, 1.0)]);
}
