//! Changes to an effect's tree that keep its picture. After an error, the effect is as it was.

mod groups;
mod parts;
mod transforms;

pub use groups::{group, move_item, ungroup};
use motefx_effect::model::{Frame, Item};
use motefx_effect::param::{Choice, Param, walk};
use motefx_effect::{Effect, Error, Path};
pub use parts::{make_part, unpack};

/// Makes a change to a copy, and keeps it unless it fails or breaks a valid effect.
fn change<T>(effect: &mut Effect, act: impl FnOnce(&mut Effect) -> Result<T, String>) -> Result<T, Error> {
    let mut changed = effect.clone();
    changed.assign_ids();
    let outcome = act(&mut changed)?;
    if Error::check(effect.validate()).is_ok() {
        Error::check(changed.validate())?;
    }
    *effect = changed;
    Ok(outcome)
}

fn no_item(id: u32) -> String {
    format!("nothing has id {id}")
}

/// Takes an item out of its list, and leaves the references to it alone. Returns its group and its index too.
fn take(effect: &mut Effect, id: u32) -> Result<(Item, Option<u32>, usize), String> {
    let (parent, index) = effect.position_of(id).ok_or_else(|| no_item(id))?;
    Ok((effect.list_mut(parent).ok_or_else(|| no_item(id))?.remove(index), parent, index))
}

/// Puts items into a list just as they are.
fn put(effect: &mut Effect, parent: Option<u32>, index: usize, items: Vec<Item>) -> Result<(), String> {
    let list = effect.list_mut(parent).ok_or("only a group can hold other items")?;
    let index = index.min(list.len());
    list.splice(index..index, items);
    Ok(())
}

fn is_named(effect: &Effect, id: u32) -> bool {
    effect.all_emitters().any(|emitter| emitter.children().any(|child| child == id))
}

/// Whether anything in these items goes by the `effect` frame that they are in.
fn uses_effect_frame(items: &[Item]) -> bool {
    items.iter().any(|item| match item {
        Item::Emitter(emitter) => {
            let mut found = false;
            walk(&mut emitter.clone(), &Path::default(), &mut |_, _, param| {
                found |= matches!(param, Param::Choice(choice)
                    if choice.variants() == Frame::Effect.variants() && choice.selected() == Frame::Effect.selected());
            });
            found
        }
        Item::Group(group) => !group.own_frame && uses_effect_frame(&group.emitters),
        Item::Part(_) => false,
    })
}
