//! The tree of emitters: grouping, dragging, linking, filtering, solo and lock.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, vec2};
use motefx_editor::commands::Command;
use motefx_effect::Value;
use motefx_effect::model::{Item, ModuleKind, SubEmitter, Trigger};
use serde_json::{Value as Json, json};

use super::session::{CTRL, Session, effect_of};

/// A group that is moved and delayed, with two members, and two emitters after it.
pub fn spell() -> Json {
    json!({ "version": 1, "duration": 4, "emitters": [
        { "type": "group", "name": "Cast", "transform": { "position": [1, 0, 0] }, "timing": { "delay": 0.5 }, "emitters": [
            { "name": "Glow", "emission": { "rate": 10 }, "lifetime": 1, "speed": 0 },
            { "name": "Motes", "emission": { "rate": 20 }, "lifetime": 1, "modules": [{ "type": "drag" }] }] },
        { "name": "Bolt", "emission": { "rate": 2 }, "lifetime": 1, "timing": { "delay": 1 },
          "transform": { "position": [3, 2, 0] } },
        { "name": "Shards", "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 17 }] }, "lifetime": 0.2 }
    ] })
}

fn outline(items: &[Item]) -> String {
    let named = |item: &Item| match item {
        Item::Group(group) => format!("{}[{}]", group.name, outline(&group.emitters)),
        other => other.name().to_owned(),
    };
    items.iter().map(named).collect::<Vec<_>>().join(" ")
}

impl Session {
    pub fn outline(&self) -> String {
        outline(&self.effect().emitters)
    }

    #[track_caller]
    pub fn item(&self, name: &str) -> &Item {
        self.effect().all_items().find(|item| item.name() == name).unwrap_or_else(|| panic!("there is no {name}"))
    }

    /// Drags one row to `below` points under the middle of another.
    fn drag_row(&mut self, name: &str, onto: &str, below: f32) {
        let [from, to] = [name, onto].map(|name| self.node(Role::TreeItem, name).rect().center());
        self.drag(from, to - from + vec2(0.0, below));
    }

    /// Clicks a switch that shows only while its row is pointed at.
    fn switch(&mut self, row: &str, label: &str) {
        self.harness.hover_at(self.node(Role::TreeItem, row).rect().center());
        self.settle();
        self.click(label);
    }

    pub fn seek(&mut self, seconds: f64) {
        self.harness.state_mut().tab_mut().preview.playback.seek(seconds);
        self.settle();
    }

    fn links_of(&self, name: &str) -> Vec<&SubEmitter> {
        let modules = &self.item(name).as_emitter().expect("it is an emitter").modules;
        modules
            .iter()
            .filter_map(|it| if let ModuleKind::SubEmitter(sub) = &it.kind { Some(sub) } else { None })
            .collect()
    }
}

#[test]
fn grouping_and_ungrouping_change_no_particle_and_undo() {
    let mut session = Session::with(&spell());
    session.seek(2.2);
    let hash = session.editor().tab().preview.hash();
    session.select("Bolt", Modifiers::NONE);
    session.select("Shards", CTRL);
    session.press(CTRL, Key::G);
    assert_eq!(session.outline(), "Cast[Glow Motes] Group[Bolt Shards]");
    assert_eq!(session.editor().tab().preview.hash(), hash);
    session.select("Cast", Modifiers::NONE);
    session.press(CTRL | Modifiers::SHIFT, Key::G);
    assert_eq!(session.outline(), "Glow Motes Group[Bolt Shards]");
    let glow = session.item("Glow");
    assert_eq!((&glow.transform().position, glow.timing().delay), (&Value::constant([1.0, 0.0, 0.0]), 0.5));
    assert_eq!(session.steps(), ["Ungroup", "Group emitters"]);
    (0..2).for_each(|_| session.press(CTRL, Key::Z));
    assert_eq!(session.effect(), &effect_of(&spell()));
}

#[test]
fn a_row_that_is_dragged_into_a_group_or_out_keeps_its_place_and_time() {
    let mut session = Session::with(&spell());
    session.drag_row("Bolt", "Cast", 0.0);
    assert_eq!(session.outline(), "Cast[Glow Motes Bolt] Shards");
    let bolt = session.item("Bolt");
    assert_eq!((&bolt.transform().position, bolt.timing().delay), (&Value::constant([2.0, 2.0, 0.0]), 0.5));
    session.drag_row("Bolt", "Glow", -9.0);
    assert_eq!(session.outline(), "Cast[Bolt Glow Motes] Shards");
    session.drag_row("Bolt", "Shards", -9.0);
    assert_eq!(session.effect(), &effect_of(&spell()));
    session.drag_row("Cast", "Motes", 9.0);
    assert_eq!(session.steps().len(), 3, "a group cannot go inside itself");
    session.drag_row("Cast", "Shards", 20.0);
    assert_eq!(session.outline(), "Bolt Shards Cast[Glow Motes]");
}

#[test]
fn escape_abandons_the_drag_of_a_row() {
    let mut session = Session::with(&spell());
    let [from, to] = ["Bolt", "Cast"].map(|name| session.node(Role::TreeItem, name).rect().center());
    session.hold_drag(from, to - from);
    session.press(Modifiers::NONE, Key::Escape);
    session.harness.drop_at(to);
    session.settle();
    assert!(!session.document().is_modified());
}

#[test]
fn a_drop_on_an_emitter_links_with_the_count_of_the_childs_burst() {
    let mut session = Session::with(&spell());
    session.drag_row("Shards", "Bolt", 0.0);
    session.click("When a particle dies");
    let link = session.links_of("Bolt")[0];
    assert_eq!((link.emitter.0, link.trigger, link.count), (Some(session.item("Shards").id()), Trigger::Death, 17));
    // The first bolt is born at 1.5 s and the second at 2 s. The first dies at 2.5 s, as the third is born.
    session.seek(2.6);
    let live: Vec<_> = session.editor().tab().preview.stats.emitters.iter().map(|cost| cost.live).collect();
    assert_eq!(live[2..], [2, 17]);

    session.drag_row("Bolt", "Shards", 0.0);
    assert!(!session.shows("When a particle dies") && session.shows("Shards is born of this already"));
    session.drag_row("Shards", "Bolt", 0.0);
    session.click("Attached to each particle");
    assert_eq!(session.links_of("Bolt").iter().map(|link| link.attach).collect::<Vec<_>>(), [true]);
    session.run(Command::Unlink);
    assert_eq!(session.effect(), &effect_of(&spell()));
    assert_eq!(session.steps(), ["Unlink emitter", "Link emitter", "Link emitter"]);
}

#[test]
fn a_link_on_collision_brings_a_floor_and_a_link_can_be_declined() {
    let mut session = Session::with(&spell());
    session.drag_row("Cast", "Bolt", 0.0);
    session.press(Modifiers::NONE, Key::Escape);
    assert!(!session.document().is_modified() && !session.shows("When a particle hits"));
    session.drag_row("Cast", "Bolt", 0.0);
    session.click("When a particle hits");
    let tags: Vec<_> = session.emitter(2).modules.iter().map(|module| module.kind.tag()).collect();
    assert_eq!(tags, ["sub_emitter", "collider"]);
    assert_eq!(session.item("Cast").transform().position, Value::constant([0.0; 3]), "it starts at the event");
    assert_eq!(session.editor().tab().preview.compiled.error, None);
}

#[test]
fn the_timeline_and_the_costs_fold_and_filter_with_the_tree() {
    let mut session = Session::with(&spell());
    session.seek(2.02);
    let shown = |session: &Session| {
        let names = ["Cast", "Glow", "Motes", "Bolt"].into_iter().filter(|name| {
            let in_tree = session.has(Role::TreeItem, name);
            assert_eq!(session.has(Role::ListItem, &format!("{name} track")), in_tree, "{name}");
            assert_eq!(session.shows(&format!("{name}: ")), in_tree, "{name}");
            in_tree
        });
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(shown(&session), "Cast Glow Motes Bolt");
    session.node(Role::DisclosureTriangle, "Fold Cast").click();
    session.settle();
    assert_eq!(shown(&session), "Cast Bolt");
    assert!(session.shows("Cast: 30 alive"), "a group costs what its members do");
    session.type_in("Filter by name or module", "drag");
    assert_eq!(shown(&session), "Cast Motes");
    session.click("Clear the search");
    session.click("Show the members of Cast");
    assert_eq!(shown(&session), "Cast Glow Motes Bolt");
    assert!(session.steps().is_empty());
}

#[test]
fn solo_on_a_group_draws_its_members_alone() {
    let mut session = Session::with(&spell());
    session.seek(2.02);
    let drawn = |session: &Session| session.editor().tab().preview.drawn_particles().len();
    assert_eq!(drawn(&session), 32);
    session.switch("Cast", "Show Cast alone");
    assert_eq!(drawn(&session), 30);
    session.click("Mute Glow");
    assert_eq!(drawn(&session), 20);
}

#[test]
fn what_is_locked_cannot_be_selected_retimed_or_deleted() {
    let mut session = Session::with(&spell());
    session.switch("Glow", "Lock Glow");
    session.select("Glow", Modifiers::NONE);
    assert!(session.shows("Glow is locked") && !session.shows("Glow marker"));
    session.drag(session.node(Role::Button, "Glow bar").rect().center(), vec2(80.0, 0.0));
    session.press(CTRL, Key::A);
    assert!(!session.document().selection.contains(session.item("Glow").id()));
    session.press(Modifiers::NONE, Key::Delete);
    assert!(!session.document().is_modified(), "its group holds it");
    session.click("Lock Glow");
    session.press(Modifiers::NONE, Key::Delete);
    assert_eq!(session.outline(), "");
}

#[test]
fn a_group_is_duplicated_copied_and_added_to() {
    let mut session = Session::with(&spell());
    session.select("Motes", Modifiers::NONE);
    session.select("Bolt", CTRL);
    session.press(CTRL, Key::D);
    assert_eq!(session.outline(), "Cast[Glow Motes Motes 2] Bolt Bolt 2 Shards");
    session.press(CTRL, Key::Z);
    session.select("Cast", Modifiers::NONE);
    let copied = session.copy();
    session.send(Event::Paste(copied));
    session.press(Modifiers::SHIFT, Key::A);
    session.enter("smoke");
    assert_eq!(session.outline(), "Cast[Glow Motes] Bolt Shards Cast 2[Glow 2 Motes 2 Smoke]");
    assert_eq!(session.editor().tab().preview.compiled.error, None);
}

#[test]
fn one_change_reaches_a_group_and_emitters_at_any_depth() {
    let mut session = Session::with(&spell());
    session.select("Glow", Modifiers::NONE);
    session.select("Bolt", CTRL);
    session.type_in("Lifetime", "3");
    assert_eq!([0, 1, 2].map(|index| session.emitter(index).lifetime.min.sample(0.0)[0]), [3.0, 1.0, 3.0]);
    session.select("Bolt", Modifiers::NONE);
    session.select("Cast", CTRL);
    session.type_in("Scale", "2");
    session.click("Scale each axis");
    session.type_in("Scale Y", "5");
    let scales = ["Cast", "Glow", "Bolt"].map(|name| session.item(name).transform().scale.clone());
    assert_eq!(scales, [[2.0, 5.0, 2.0], [1.0; 3], [2.0, 5.0, 2.0]].map(Value::constant));
    assert_eq!(session.outline(), "Cast[Glow Motes] Bolt Shards");
}

#[test]
fn groups_past_the_greatest_depth_are_refused() {
    let mut session = Session::with(&spell());
    session.select("Bolt", Modifiers::NONE);
    (0..=motefx_effect::limits::DEPTH).for_each(|_| session.run(Command::Group));
    assert_eq!(session.steps().len(), motefx_effect::limits::DEPTH);
    assert_eq!(session.editor().tab().preview.compiled.error, None);
}
