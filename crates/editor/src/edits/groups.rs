//! Rearranging the tree. What is moved keeps its place in the picture and on the timeline.

use motefx_assets::Loader;
use motefx_effect::model::Item;
use motefx_effect::{Effect, Error};

use super::items::{check_room, name_apart, outermost};
use super::parameters::unbind_strays;
use crate::document::Document;
use crate::language::tr;
use crate::outline::{ItemKind, Outline};

/// Makes `change` to a copy of the effect, and keeps that only if all of it works. It returns what to select.
fn rearrange(
    document: &mut Document,
    change: impl FnOnce(&mut Effect) -> Result<Vec<u32>, String>,
) -> Result<(), String> {
    let mut effect = document.effect.clone();
    let ids = change(&mut effect)?;
    check_room(&effect)?;
    *document.effect = effect;
    document.reveal(ids);
    Ok(())
}

fn cannot(verb: &str, why: Error) -> String {
    tr!("Cannot {verb} this: {why}.", verb = tr(verb), why)
}

fn new_group(effect: &mut Effect, ids: &[u32]) -> Result<u32, String> {
    let id = motefx_assets::group(effect, ids).map_err(|why| cannot("group", why))?;
    let outline = Outline::of(effect);
    if let Some(group) = effect.item_mut(id) {
        let is_taken = |name: &str| outline.rows.iter().any(|row| row.id != id && row.name == name);
        *group.name_mut() = super::unique_name("Group", is_taken);
    }
    Ok(id)
}

/// Puts the selected items in a new group, and selects that.
pub fn group(document: &mut Document) -> Result<(), String> {
    let ids = outermost(document);
    rearrange(document, |effect| Ok(vec![new_group(effect, &ids)?]))
}

/// Puts the members of each selected group in its place, and selects them.
pub fn ungroup(document: &mut Document) -> Result<(), String> {
    let ids = outermost(document);
    rearrange(document, |effect| {
        let mut freed = Vec::new();
        for id in ids {
            if effect.item(id).is_some_and(|item| item.as_group().is_some()) {
                freed.extend(motefx_assets::ungroup(effect, id).map_err(|why| cannot("ungroup", why))?);
            }
        }
        Ok(freed)
    })
}

/// Moves the selected items into the group `parent`, before the item that is now at `index` there. Returns whether
/// they all kept their places, which one that joins a moving or a later group cannot.
pub fn move_to(document: &mut Document, parent: Option<u32>, index: usize) -> Result<bool, String> {
    let (ids, selected, mut kept) = (outermost(document), document.selection.items.clone(), true);
    let mut after = document.effect.list(parent).into_iter().flatten().skip(index).map(Item::id);
    let anchor = after.find(|id| !ids.contains(id));
    rearrange(document, |effect| {
        for &id in &ids {
            let index = anchor.and_then(|anchor| effect.position_of(anchor)).map_or(usize::MAX, |(_, index)| index);
            kept &= motefx_assets::move_item(effect, id, parent, index).map_err(|why| cannot("move", why))?;
        }
        Ok(selected)
    })?;
    Ok(kept)
}

/// The selection taken out as an effect of its own.
pub struct Extracted {
    /// The document's effect, in which a part whose file is yet to be set stands for the selection.
    pub rest: Effect,
    /// The id of that part.
    pub id: u32,
    pub part: Effect,
}

/// Takes the selection out of a copy of the effect. Several items are grouped first, under `name`.
pub fn extract(document: &Document, name: &str) -> Result<Extracted, String> {
    let mut rest = document.effect.clone();
    let id = match outermost(document)[..] {
        [id] => id,
        ref ids => {
            let id = new_group(&mut rest, ids)?;
            rest.item_mut(id).into_iter().for_each(|group| *group.name_mut() = name.to_owned());
            id
        }
    };
    let part = motefx_assets::make_part(&mut rest, id, "part.json").map_err(|why| cannot("make a part of", why))?;
    Ok(Extracted { rest, id, part })
}

/// Replaces the part with this id by a group of its contents. Anything else is left as it is.
fn unpack_part(effect: &mut Effect, id: u32, loader: &mut Loader) -> Result<(), String> {
    let Some(Item::Part(part)) = effect.item(id) else { return Ok(()) };
    let contents = loader.recolored_part(part).map_err(|why| cannot("unpack", why))?;
    motefx_assets::unpack(effect, id, &contents).map_err(|why| cannot("unpack", why))?;
    let members: Vec<u32> = effect.item(id).into_iter().flat_map(Item::members).map(Item::id).collect();
    name_apart(effect, &members);
    unbind_strays(effect);
    check_room(effect)
}

/// Replaces each selected part by a group of its contents.
pub fn unpack(document: &mut Document, loader: &mut Loader) -> Result<(), String> {
    let ids = document.selection.items.clone();
    rearrange(document, |effect| ids.iter().try_for_each(|&id| unpack_part(effect, id, loader)).map(|()| ids.clone()))
}

/// The effect with no parts left in it, at any depth.
pub fn unpacked(effect: &Effect, loader: &mut Loader) -> Result<Effect, String> {
    let mut effect = effect.clone();
    // Each makes the tree deeper, so even a circle ends, at the limit on nesting.
    while let Some(part) = Outline::of(&effect).rows.iter().find(|row| row.kind == ItemKind::Part) {
        unpack_part(&mut effect, part.id, loader)?;
    }
    Ok(effect)
}
