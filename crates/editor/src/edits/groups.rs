//! Rearranging the tree.

use motefx_effect::Effect;
use motefx_effect::model::Item;

use super::items::{check_room, outermost};
use crate::document::Document;

/// Makes `change` to a copy of the effect, and keeps that only if all of it works. It returns what to select.
fn rearrange(
    document: &mut Document,
    change: impl FnOnce(&mut Effect) -> Result<Vec<u32>, String>,
) -> Result<(), String> {
    let mut effect = document.effect.clone();
    let ids = change(&mut effect)?;
    check_room(&effect)?;
    document.effect = effect;
    document.reveal(ids);
    Ok(())
}

/// Moves the selected items into the group `parent`, before the item that is now at `index` there.
pub fn move_to(document: &mut Document, parent: Option<u32>, index: usize) -> Result<(), String> {
    let (ids, selected) = (outermost(document), document.selection.items.clone());
    let after = document.effect.list(parent).into_iter().flatten().skip(index).map(Item::id);
    let anchor = after.into_iter().find(|id| !ids.contains(id));
    rearrange(document, |effect| {
        for &id in ids.iter().filter(|&&id| effect.parent_of(id) != parent).collect::<Vec<_>>() {
            let item = effect.position_of(id).and_then(|(from, index)| Some(effect.list_mut(from)?.remove(index)));
            effect.list_mut(parent).into_iter().for_each(|list| list.extend(item.clone()));
        }
        let Some(list) = effect.list_mut(parent) else { return Ok(selected) };
        let mut moved: Vec<Item> = list.extract_if(.., |item| ids.contains(&item.id())).collect();
        moved.sort_by_key(|item| ids.iter().position(|&id| id == item.id()));
        let place = list.iter().position(|item| Some(item.id()) == anchor).unwrap_or(list.len());
        list.splice(place..place, moved);
        Ok(selected)
    })
}
