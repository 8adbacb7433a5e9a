//! Undo.

use egui::{Key, Modifiers, vec2};
use motefx::editor::commands::Command;
use motefx::editor::edits::{emitters, modules, templates};
use motefx_effect::model::ModuleKind;
use motefx_effect::param::{Kind, Param, walk};
use motefx_effect::{Effect, Path, Value};

use super::session::{CTRL, Session, sample, window};

#[test]
fn a_drag_is_one_step_however_long_it_rests() {
    let mut session = Session::with(&sample());
    let field = session.control("Size").rect().center();
    session.hold_drag(field, vec2(40.0, 0.0));
    let part_way = session.emitter(0).size.min.sample(0.0)[0];
    session.harness.run_steps(60);
    session.harness.hover_at(field + vec2(80.0, 0.0));
    session.harness.drop_at(field + vec2(80.0, 0.0));
    session.settle();
    let dragged = session.emitter(0).size.clone();
    assert!(0.5 < part_way && part_way < dragged.min.sample(0.0)[0]);
    assert_eq!(session.steps(), ["Change size"]);

    session.click("Edit");
    session.click("Undo change size");
    assert!(!session.document().is_modified());
    session.press(CTRL | Modifiers::SHIFT, Key::Z);
    assert_eq!(session.emitter(0).size, dragged);
}

#[test]
fn escape_aborts_a_drag_or_typing_and_leaves_no_step() {
    let mut session = Session::with(&sample());
    let field = session.control("Size").rect().center();
    session.hold_drag(field, vec2(40.0, 0.0));
    assert!(session.document().is_modified());
    session.press(Modifiers::NONE, Key::Escape);
    session.harness.hover_at(field + vec2(90.0, 0.0));
    session.harness.drop_at(field + vec2(90.0, 0.0));
    session.settle();
    session.click("Size");
    session.send(egui::Event::Text("9".into()));
    session.press(Modifiers::NONE, Key::Escape);
    assert!(!session.document().is_modified() && session.steps().is_empty());
}

#[test]
fn fields_that_are_tabbed_through_are_separate_steps() {
    let mut session = Session::with(&sample());
    session.click("Speed min");
    session.send(egui::Event::Text("2".into()));
    session.press(Modifiers::NONE, Key::Tab);
    session.send(egui::Event::Text("5".into()));
    session.press(Modifiers::NONE, Key::Tab);
    session.press(Modifiers::NONE, Key::Escape);
    assert_eq!(session.emitter(0).speed, Value::range(2.0, 5.0));
    assert_eq!(session.steps(), ["Change speed"; 2]);
}

/// Gives one field, picked at random, a value within its usual range.
fn change_a_field(effect: &mut Effect, random: &mut fastrand::Rng) {
    let mut count = 0;
    walk(effect, &Path::default(), &mut |_, _, _| count += 1);
    let mut left = random.i32(1..=count);
    walk(effect, &Path::default(), &mut |_, info, param| {
        left -= 1;
        if left != 0 || info.internal {
            return;
        }
        let number = info.slider[0] + random.f32() * 0.2 * (info.slider[1] - info.slider[0]);
        let number = number.clamp(info.limit[0] as f32, info.limit[1] as f32);
        match param {
            Param::Flag(flag) => *flag ^= true,
            Param::Integer(integer) => *integer = number as u32,
            Param::Numbers(numbers) => numbers.fill(number),
            Param::Text(text) => text.push('x'),
            Param::Choice(choice) => _ = choice.select(choice.variants()[random.usize(..choice.variants().len())].tag),
            Param::Value(value) if info.kind == Kind::Number => *value = Value::constant(number),
            Param::Value(value) if info.kind == Kind::Vector => *value = Value::constant([number; 3]),
            _ => {}
        }
    });
}

#[test]
fn a_thousand_random_edits_made_while_playing_all_undo_to_the_original_bytes() {
    const COMMANDS: [Command; 7] = {
        use Command::*;
        [Duplicate, Delete, Delete, MoveUp, MoveDown, ToggleHidden, Reroll]
    };
    let mut session = Session::with_in(&sample(), window().with_size([1000.0, 500.0]));
    let original = session.read("effect.json");
    session.press(Modifiers::NONE, Key::Space);
    let (mut random, templates) = (fastrand::Rng::with_seed(7), templates::all());
    while session.document().undo_labels().count() < 1000 {
        let editor = session.harness.state_mut();
        let document = &mut editor.tab_mut().document;
        let count = document.effect.emitters.len();
        document.selection.select(random.choice(&document.effect.emitters).map(|emitter| emitter.id));
        match random.u8(..10) {
            _ if count > 5 => editor.run(Command::Delete),
            0 => emitters::add(document, vec![templates[random.usize(..templates.len())].emitter.clone()])
                .expect("there is room"),
            1 if count > 0 => {
                let kind = random.choice(ModuleKind::VARIANTS).and_then(|variant| ModuleKind::from_tag(variant.tag));
                modules::add(document, &kind.expect("it is a module").into()).expect("there is room");
            }
            2 | 3 => editor.run(COMMANDS[random.usize(..COMMANDS.len())]),
            _ => change_a_field(&mut document.effect, &mut random),
        }
        session.harness.step();
    }
    assert!(session.editor().tab().preview.is_playing());
    assert_ne!(session.effect().to_json(), original);
    for _ in 0..1000 {
        session.harness.state_mut().run(Command::Undo);
        session.harness.step();
    }
    assert!(session.steps().is_empty() && !session.document().is_modified());
    session.press(CTRL, Key::S);
    assert!(session.shows("Saved effect.json"));
    assert_eq!(session.read("effect.json"), original);
}
