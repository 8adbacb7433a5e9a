//! Edits made at random, for the undo test and the memory benchmark.

use motefx_editor::Editor;
use motefx_editor::commands::Command::{self, *};
use motefx_editor::edits::{items, modules, templates};
use motefx_effect::model::ModuleKind;
use motefx_effect::param::{Kind, Param, walk};
use motefx_effect::{Effect, Path, Value};

const COMMANDS: [Command; 7] = [Duplicate, Delete, Delete, MoveUp, MoveDown, ToggleHidden, Reroll];

pub fn edit(editor: &mut Editor, random: &mut fastrand::Rng) {
    let document = &mut editor.tab_mut().document;
    let count = document.effect.emitters.len();
    document.selection.select(random.choice(&document.effect.emitters).map(|item| item.id()));
    match random.u8(..10) {
        _ if count > 5 => editor.run(Command::Delete),
        0 => {
            let emitters: Vec<_> = templates::all().iter().filter_map(|template| template.item.as_emitter()).collect();
            items::add(document, vec![random.choice(emitters).expect("there are some").clone().into()])
                .expect("there is room");
        }
        1 if document.primary().is_some_and(|item| item.as_emitter().is_some()) => {
            let kind = random.choice(ModuleKind::VARIANTS).and_then(|variant| ModuleKind::from_tag(variant.tag));
            modules::add(document, &kind.expect("it is a module").into()).expect("there is room");
        }
        2 | 3 => editor.run(COMMANDS[random.usize(..COMMANDS.len())]),
        _ => change_a_field(&mut document.effect, random),
    }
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
