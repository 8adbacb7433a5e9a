//! Carries the comments of an item that has moved into another group, or out of one.

use serde_json::Value as Json;

use super::follow::follow;
use super::matching::is_same_item;
use super::{Node, Step};

/// An item that is now in another group, with the comments that it had.
struct Moved<'a> {
    place: Vec<usize>,
    node: Node,
    old: &'a Json,
    new: &'a Json,
}

fn members_key() -> Step {
    Step::Key("emitters".into())
}

/// As [`follow`], for a whole document.
pub(super) fn follow_document(root: &Node, old: &Json, new: &Json, orphans: &mut Vec<String>) -> Node {
    let (mut root, mut moved) = (root.clone(), Vec::new());
    detach(&mut root, old, new, &mut moved);
    let mut root = follow(&root, old, new, orphans);
    // A group comes before its members, which are then added to it.
    moved.sort_by_key(|item| item.place.len());
    for Moved { place, node, old, new } in moved {
        let steps = place.into_iter().flat_map(|index| [members_key(), Step::Index(index)]);
        *steps.fold(&mut root, child) = follow(&node, old, new, orphans);
    }
    root
}

fn child(node: &mut Node, step: Step) -> &mut Node {
    let index = node.children.iter().position(|(known, _)| *known == step).unwrap_or_else(|| {
        node.children.push((step, Node::default()));
        node.children.len() - 1
    });
    &mut node.children[index].1
}

/// Takes the items that have moved out of `node`, which has the comments of the effect or the group `owner`.
fn detach<'a>(node: &mut Node, owner: &'a Json, document: &'a Json, moved: &mut Vec<Moved<'a>>) {
    let Some(at) = node.children.iter().position(|(step, _)| *step == members_key()) else { return };
    node.children[at].1.children.retain_mut(|(step, item)| {
        let Some(old) = step.within(&owner["emitters"]) else { return true };
        detach(item, old, document, moved);
        let found = find(document, old).filter(|(_, group, _)| group["id"] != owner["id"]);
        moved.extend(found.map(|(place, _, new)| Moved { place, node: std::mem::take(item), old, new }));
        *item != Node::default()
    });
    if node.children[at].1 == Node::default() {
        node.children.remove(at);
    }
}

/// The indices that lead from `owner` to the item that `old` has become, its group, and that item.
fn find<'a>(owner: &'a Json, old: &Json) -> Option<(Vec<usize>, &'a Json, &'a Json)> {
    owner["emitters"].as_array()?.iter().enumerate().find_map(|(index, item)| {
        let (mut place, group, found) =
            if is_same_item(old, item) { (Vec::new(), owner, item) } else { find(item, old)? };
        place.insert(0, index);
        Some((place, group, found))
    })
}
