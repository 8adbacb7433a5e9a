//! Cues on the timeline.

use egui::accesskit::{Role, Toggled};
use egui::{Key, pos2};
use egui_kittest::kittest::NodeT;
use serde_json::json;

use super::{Session, open};

fn cues(session: &Session) -> Vec<(&str, f32)> {
    session.effect().cues.iter().map(|cue| (cue.name.as_str(), cue.time)).collect()
}

#[test]
fn cues_are_added_named_dragged_and_deleted() {
    let mut session = open(json!({ "emitters": [{}] }));
    session.scrub(2.0);
    session.tap(Key::C);
    session.enter("hit");
    session.clicks_at(pos2(session.x_at(1.0), session.centre("Cue track").y), 2);
    session.enter("cast");
    assert_eq!(cues(&session), [("cast", 1.0), ("hit", 2.0)]);
    session.drag_in_time("Cue hit", 1.5);
    session.clicks_at(session.centre("Cue hit"), 2);
    session.enter("boom");
    session.click_on("Cue cast");
    session.tap(Key::Delete);
    assert_eq!((cues(&session), session.names().len()), (vec![("boom", 3.5)], 1));
    assert_eq!(session.steps()[..3], ["Delete cue", "Rename cue", "Move cue"]);
}

#[test]
fn a_cue_flashes_in_each_cycle_as_it_is_played_through_and_not_when_scrubbed() {
    let mut session = open(json!({ "duration": 1, "cues": [{ "time": 0.5, "name": "hit" }], "emitters": [{}] }));
    let is_lit =
        |session: &Session| session.node(Role::Button, "Cue hit").accesskit_node().toggled() == Some(Toggled::True);
    session.seek(0.55);
    assert!(!is_lit(&session));
    session.seek(0.0);
    session.playback_mut().set_playing(true);
    let mut lit = Vec::new();
    for _ in 0..8 {
        session.harness.run_steps(16);
        lit.push(is_lit(&session));
    }
    // The looks are 0.27 s apart, and a flash lasts 0.35 s.
    assert_eq!(lit, [false, true, true, false, false, true, true, false]);
}
