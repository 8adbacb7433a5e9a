//! Characters, skies and sounds.

use egui::{Key, Modifiers};
use motefx_editor::commands::Command;
use motefx_effect::Asset;
use motefx_effect::model::Sky;
use serde_json::json;

use super::{assert_near, open};

#[test]
fn an_emitter_is_put_on_the_mannequins_hand_with_its_gizmo() {
    let dot = json!({ "name": "Orb", "space": "local", "shape": { "type": "point" }, "speed": 0 });
    let mut session = super::viewport::front(json!([dot]));
    session.click_on("Characters and levels");
    session.click_on("Add the mannequin");
    session.click_on("cast");
    session.click_on("Attach the selection to a bone…");
    session.enter("palm_r");
    session.click_on("Night");
    assert_eq!(session.steps(), ["Change background", "Attach to palm_r", "Change animation", "Add the mannequin"]);
    let expected = json!({
        "sky": "night",
        "models": [{ "file": "builtin:mannequin", "animation": "cast" }],
        "attachments": [{ "item": "Orb", "bone": "palm_r" }],
    });
    assert_eq!(session.json()["backdrop"], expected);
    // The script has the wrist reach for [-0.15, 1.3, 0.7] then, and the palm is 0.13 m from it.
    session.playback_mut().seek(1.8);
    session.settle();
    let place = session.drawn()[0].position;
    assert_near(place.distance([-0.15, 1.3, 0.7].into()), 0.13, 0.03);
    assert_near(session.centre("Orb marker").distance(session.place(place.x, place.y)), 0.0, 1.5);
    session.click_on("Night");
    assert_eq!(session.effect().backdrop.sky, Sky::Color);
    session.run(Command::Group);
    session.run(Command::Ungroup);
    assert_eq!(session.drawn()[0].position, place);
    session.run(Command::Delete);
    assert!(session.effect().backdrop.attachments.is_empty());
}

#[test]
fn scrubbing_a_skin_gives_the_particles_that_playing_did() {
    let backdrop = json!({ "models": [{ "animation": "run", "repeat": true }] });
    let mut session =
        open(json!({ "camera": {}, "backdrop": backdrop, "emitters": [{ "lifetime": 0.2, "speed": 0 }] }));
    let from_shape = |session: &mut super::Session| session.drawn().iter().all(|own| own.position.y < 0.2);
    session.play_for(0.3);
    assert!(from_shape(&mut session));
    session.run(Command::EmitFromSkin);
    session.play_for(0.4);
    let (time, played) = (session.playback().time(), session.preview().hash());
    for time in [3.0, 0.1, time] {
        session.playback_mut().seek(time);
        session.settle();
    }
    assert!(session.preview().hash() == played && !from_shape(&mut session));
}

#[test]
fn a_missing_model_is_a_warning_that_goes_when_its_file_comes() {
    let mut session = open(json!({ "emitters": [{}] }));
    session.will_choose("hall.obj");
    session.run(Command::AddLevel);
    session.play_for(0.2);
    assert!(session.shows("hall.obj: no such file") && !session.drawn().is_empty());
    session.write("hall.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    session.wait_until("the model is read", |session| !session.shows("no such file"));
    assert!(session.effect().backdrop.models[0].solid);
}

#[test]
fn sounds_are_picked_or_dropped_and_the_timeline_is_long_enough_to_hear_them() {
    let mut session = open(json!({ "looping": false, "duration": 1, "emitters": [{ "lifetime": 0.1 }] }));
    session.scrub(1.0);
    session.press(Modifiers::SHIFT, Key::S);
    session.enter("impact");
    session.tap(Key::End);
    assert_near(session.playback().playhead(), 2.1, 1e-4);
    session.scrub(0.5);
    session.write("bang.wav", "not a sound");
    session.drop_file("bang.wav");
    assert_eq!(
        session.json()["cues"],
        json!([{ "time": 0.5, "name": "bang", "sound": "bang.wav" }, { "time": 1, "name": "impact", "sound": "builtin:impact" }])
    );
    assert!(session.shows("bang.wav: it is not a WAV or Ogg file"));
    session.click_on("Cue bang");
    session.run(Command::ChooseSound);
    session.enter("none");
    assert!(session.effect().cues[0].sound == Asset::None && !session.shows("not a WAV"));
}

#[test]
fn ungrouping_and_retiming_keep_an_effect_on_its_bone_and_the_character_its_size() {
    let backdrop =
        json!({ "models": [{ "animation": "cast", "delay": 1 }], "attachments": [{ "item": "Both", "bone": "head" }] });
    let both = json!({ "type": "group", "name": "Both", "emitters": [{ "name": "A" }, { "name": "B" }] });
    let mut session = open(json!({ "backdrop": backdrop, "emitters": [both] }));
    session.run(Command::Ungroup);
    assert_eq!(
        session.json()["backdrop"]["attachments"],
        json!([{ "item": "A", "bone": "head" }, { "item": "B", "bone": "head" }])
    );
    let model = motefx_editor::edits::rescale::rescaled(session.effect(), 3.0, 2.0).backdrop.models.remove(0);
    assert_eq!((model.size, model.delay, model.speed), (1.0, 2.0, 0.5));
}

/// An editor that is playing a sound from time 0, on the ALSA device that `device` names in its folder.
#[cfg(target_os = "linux")]
fn playing_on(device: impl FnOnce(&std::path::Path) -> String) -> super::Session {
    let folder = std::sync::Arc::new(tempfile::tempdir().expect("a temporary folder"));
    let effect = json!({ "version": 1, "duration": 1, "cues": [{ "sound": "builtin:impact" }], "emitters": [{}] });
    std::fs::write(folder.path().join("effect.json"), effect.to_string()).expect("it is written");
    let device = Some(device(folder.path()));
    let mut session =
        super::Session::start_on(folder, Some("effect.json"), super::window(), |host| host.audio_device = device);
    session.playback_mut().set_playing(true);
    session
}

#[cfg(target_os = "linux")]
#[test]
fn playing_reaches_the_device_and_with_none_it_says_so_and_plays_on() {
    let mut session = playing_on(|folder| format!("file:FILE=\"{}/heard.raw\",FORMAT=raw", folder.display()));
    // The sound's peak is at 0.6 of full scale.
    let is_loud = |heard: Vec<u8>| heard.as_chunks().0.iter().any(|&sample| i16::from_ne_bytes(sample) > 10_000);
    session.wait_until("it is heard", |session| std::fs::read(session.path("heard.raw")).is_ok_and(is_loud));
    assert!(!session.shows("Sounds are not heard"));

    let mut session = playing_on(|_| "motefx_has_no_such_device".into());
    session.wait_until("it says so", |session| session.shows("Sounds are not heard, since no audio device"));
    let time = session.playback().time();
    session.play_for(0.2);
    assert!(session.playback().time() > time + 0.19 && !session.drawn().is_empty());
}
