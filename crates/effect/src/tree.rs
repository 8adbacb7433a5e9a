//! Finding items in the tree of groups. None of this looks inside a part, which is a document of its own.

use crate::model::{Emitter, Group, Item};
use crate::{Effect, Path};

/// An item, and where it is in the tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node<'a> {
    /// The item.
    pub item: &'a Item,
    /// Its place in the file.
    pub place: Path,
    /// The index of its group among the nodes.
    pub parent: Option<usize>,
    /// How many groups it is in.
    pub depth: usize,
}

fn list_nodes<'a>(items: &'a [Item], parent: Option<usize>, nodes: &mut Vec<Node<'a>>) {
    let (owner, depth) = parent.map_or((Path::default(), 0), |at| (nodes[at].place.clone(), nodes[at].depth + 1));
    for (index, item) in items.iter().enumerate() {
        nodes.push(Node { item, place: owner.item(index), parent, depth });
        list_nodes(item.members(), Some(nodes.len() - 1), nodes);
    }
}

/// Lists `items` and all that is in them, each group before its members.
pub(crate) fn list_items<'a>(items: &'a [Item], all: &mut Vec<&'a Item>) {
    for item in items {
        all.push(item);
        list_items(item.members(), all);
    }
}

pub(crate) fn list_emitters_mut<'a>(items: &'a mut [Item], all: &mut Vec<&'a mut Emitter>) {
    for item in items {
        match item {
            Item::Emitter(emitter) => all.push(emitter),
            Item::Group(group) => list_emitters_mut(&mut group.emitters, all),
            Item::Part(_) => {}
        }
    }
}

pub(crate) fn visit_items(items: &mut [Item], visitor: &mut dyn FnMut(&mut Item)) {
    for item in items {
        visitor(item);
        if let Item::Group(group) = item {
            visit_items(&mut group.emitters, visitor);
        }
    }
}

fn find(items: &[Item], id: u32) -> Option<&Item> {
    items.iter().find_map(|item| if item.id() == id { Some(item) } else { find(item.members(), id) })
}

fn find_mut(items: &mut [Item], id: u32) -> Option<&mut Item> {
    items.iter_mut().find_map(|item| match item.id() == id {
        true => Some(item),
        false => find_mut(&mut item.as_group_mut()?.emitters, id),
    })
}

impl Effect {
    /// Every item with its place, in the order of the file: each group before its members.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        let mut nodes = Vec::new();
        list_nodes(&self.emitters, None, &mut nodes);
        nodes
    }

    /// Every item, each group before its members.
    pub fn all_items(&self) -> std::vec::IntoIter<&Item> {
        let mut all = Vec::new();
        list_items(&self.emitters, &mut all);
        all.into_iter()
    }

    /// Calls `visitor` with every item, each group before its members.
    pub fn for_each_item_mut(&mut self, mut visitor: impl FnMut(&mut Item)) {
        visit_items(&mut self.emitters, &mut visitor);
    }

    /// Every emitter, in whatever group. [`Effect::flatten`] lists those of its parts too.
    pub fn all_emitters(&self) -> impl DoubleEndedIterator<Item = &Emitter> + Clone {
        self.all_items().filter_map(Item::as_emitter)
    }

    /// Every emitter, to change.
    pub fn all_emitters_mut(&mut self) -> std::vec::IntoIter<&mut Emitter> {
        let mut all = Vec::new();
        list_emitters_mut(&mut self.emitters, &mut all);
        all.into_iter()
    }

    /// The item with this id.
    pub fn item(&self, id: u32) -> Option<&Item> {
        find(&self.emitters, id)
    }

    /// The item with this id, to change.
    pub fn item_mut(&mut self, id: u32) -> Option<&mut Item> {
        find_mut(&mut self.emitters, id)
    }

    /// The emitter with this id.
    pub fn emitter(&self, id: u32) -> Option<&Emitter> {
        self.item(id)?.as_emitter()
    }

    /// The emitter with this id, to change.
    pub fn emitter_mut(&mut self, id: u32) -> Option<&mut Emitter> {
        self.item_mut(id)?.as_emitter_mut()
    }

    /// Where in the file the item with this id is.
    pub fn place_of(&self, id: u32) -> Option<Path> {
        self.nodes().into_iter().find(|node| node.item.id() == id).map(|node| node.place)
    }

    /// The innermost item that `place` is in.
    pub fn item_at(&self, place: &Path) -> Option<&Item> {
        let mut found: Option<&Item> = None;
        for index in place.item_indices() {
            found = Some(found.map_or(&self.emitters[..], Item::members).get(index)?);
        }
        found
    }

    /// The groups that the item with this id is in, from the outermost.
    pub fn ancestors(&self, id: u32) -> Vec<&Group> {
        let (mut groups, mut items) = (Vec::new(), &self.emitters);
        while let Some(Item::Group(group)) = items.iter().find(|item| find(item.members(), id).is_some()) {
            groups.push(group);
            items = &group.emitters;
        }
        groups
    }

    /// The id of the group that holds the item with this id.
    pub fn parent_of(&self, id: u32) -> Option<u32> {
        self.ancestors(id).last().map(|group| group.id)
    }

    /// The group that holds the item with this id, if any, and the item's index in its list.
    pub fn position_of(&self, id: u32) -> Option<(Option<u32>, usize)> {
        let parent = self.parent_of(id);
        Some((parent, self.list(parent)?.iter().position(|item| item.id() == id)?))
    }

    /// The members of the group with this id or, for `None`, the effect's own list.
    pub fn list(&self, group: Option<u32>) -> Option<&[Item]> {
        group.map_or(Some(&self.emitters), |id| Some(&self.item(id)?.as_group()?.emitters))
    }

    /// That list, to change.
    pub fn list_mut(&mut self, group: Option<u32>) -> Option<&mut Vec<Item>> {
        match group {
            Some(id) => Some(&mut self.item_mut(id)?.as_group_mut()?.emitters),
            None => Some(&mut self.emitters),
        }
    }
}
