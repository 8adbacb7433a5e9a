//! An effect's tree as a flat list of rows, which every panel goes by.

use std::collections::BTreeSet;

use motefx_effect::Effect;
use motefx_effect::model::{Item, ModuleKind, Trigger};

use crate::icons;
use crate::language::tr;
use crate::widgets::matches_search;

/// How the user has arranged a document's rows. None of it is saved or undone.
#[derive(Clone, Debug, Default)]
pub struct RowState {
    /// The items whose members and keys are hidden.
    pub folded: BTreeSet<u32>,
    /// The items that cannot be selected, and so cannot be changed. A group locks its members.
    pub locked: BTreeSet<u32>,
    pub filter: String,
}

/// Adds `id` to the set, or takes it out.
pub fn toggle(set: &mut BTreeSet<u32>, id: u32) {
    if !set.remove(&id) {
        set.insert(id);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Emitter,
    Group,
    Part,
}

impl ItemKind {
    pub fn of(item: &Item) -> Self {
        match item {
            Item::Emitter(_) => Self::Emitter,
            Item::Group(_) => Self::Group,
            Item::Part(_) => Self::Part,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Emitter => "emitter",
            Self::Group => "group",
            Self::Part => "part",
        }
    }

    /// An emitter has a dot instead.
    pub fn icon(self) -> Option<&'static str> {
        match self {
            Self::Emitter => None,
            Self::Group => Some(icons::GROUP),
            Self::Part => Some(icons::PART),
        }
    }
}

/// The first sub-emitter that names an item.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The row of the emitter whose particles start the item.
    pub source: usize,
    pub trigger: Trigger,
    pub attached: bool,
    /// Whether each event starts the item's own emission, rather than a fixed count of births.
    pub runs_clock: bool,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub id: u32,
    pub name: String,
    pub kind: ItemKind,
    /// The row of the group that it is in.
    pub parent: Option<usize>,
    /// Its place in that group's list.
    pub position: usize,
    pub depth: usize,
    /// The first row after it that is not inside it.
    pub end: usize,
    /// Whether neither it nor a group above it is hidden.
    pub enabled: bool,
    pub link: Option<Link>,
}

/// Every item of a document, each group before its members. A part is one row.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub rows: Vec<Row>,
    /// Each id with its row, in order of id.
    indices: Vec<(u32, usize)>,
}

impl Outline {
    pub fn of(effect: &Effect) -> Self {
        let mut outline = Self::default();
        outline.add(&effect.emitters, None);
        outline.indices.sort_unstable();
        for (source, item) in effect.all_items().enumerate() {
            for module in item.as_emitter().into_iter().flat_map(|emitter| &emitter.modules) {
                let ModuleKind::SubEmitter(sub) = &module.kind else { continue };
                let Some(child) = sub.emitter.0.and_then(|id| outline.index(id)) else { continue };
                let row = &mut outline.rows[child];
                let runs_clock = sub.own_clock || row.kind != ItemKind::Emitter;
                row.link.get_or_insert(Link { source, trigger: sub.trigger, attached: sub.attach, runs_clock });
            }
        }
        outline
    }

    fn add(&mut self, list: &[Item], parent: Option<usize>) {
        let (depth, enabled) = parent.map_or((0, true), |at| (self.rows[at].depth + 1, self.rows[at].enabled));
        for (position, item) in list.iter().enumerate() {
            let (index, id, name, kind) = (self.rows.len(), item.id(), item.name().to_owned(), ItemKind::of(item));
            let enabled = enabled && item.enabled();
            self.rows.push(Row { id, name, kind, parent, position, depth, end: 0, enabled, link: None });
            self.indices.push((id, index));
            self.add(item.members(), Some(index));
            self.rows[index].end = self.rows.len();
        }
    }

    pub fn index(&self, id: u32) -> Option<usize> {
        let first = self.indices.get(self.indices.partition_point(|&(own, _)| own < id));
        first.filter(|(own, _)| *own == id).map(|&(_, index)| index)
    }

    /// The item that is where the row at `index` says.
    pub fn item<'a>(&self, effect: &'a Effect, index: usize) -> Option<&'a Item> {
        let Row { parent, position, .. } = self.rows[index];
        parent.map_or(Some(&effect.emitters[..]), |parent| self.item(effect, parent).map(Item::members))?.get(position)
    }

    pub fn item_mut<'a>(&self, effect: &'a mut Effect, index: usize) -> Option<&'a mut Item> {
        let list = match self.rows[index].parent {
            Some(parent) => &mut self.item_mut(effect, parent)?.as_group_mut()?.emitters,
            None => &mut effect.emitters,
        };
        list.get_mut(self.rows[index].position)
    }

    pub fn row(&self, id: u32) -> Option<&Row> {
        self.index(id).map(|index| &self.rows[index])
    }

    /// The row with this id, and then each group above it.
    pub fn lineage(&self, id: u32) -> impl Iterator<Item = &Row> + Clone {
        std::iter::successors(self.row(id), |row| row.parent.map(|parent| &self.rows[parent]))
    }

    /// The id of the group that an item is in.
    pub fn parent_of(&self, id: u32) -> Option<u32> {
        self.lineage(id).nth(1).map(|row| row.id)
    }

    /// The item that locks this one: itself, or a group above it.
    pub fn locked_by(&self, id: u32, state: &RowState) -> Option<&Row> {
        state.locked.first()?;
        self.lineage(id).find(|row| state.locked.contains(&row.id))
    }

    /// Those of `ids` that are not inside another of them, in the document's order.
    pub fn outermost(&self, ids: &[u32]) -> Vec<u32> {
        let (marked, mut end) = (self.marks(ids), 0);
        let outer = self.rows.iter().enumerate().filter(|&(index, row)| {
            let is_outer = marked[index] && index >= end;
            end = if is_outer { row.end } else { end };
            is_outer
        });
        outer.map(|(_, row)| row.id).collect()
    }

    /// For each row, whether it is one of `ids`.
    pub fn marks(&self, ids: &[u32]) -> Vec<bool> {
        let mut marked = vec![false; self.rows.len()];
        ids.iter().filter_map(|&id| self.index(id)).for_each(|index| marked[index] = true);
        marked
    }

    /// What starts an item, in a few words, if an event does.
    pub fn started_by(&self, row: &Row) -> Option<String> {
        let link = row.link?;
        let source = &self.rows[link.source].name;
        Some(match link.trigger {
            _ if link.attached => tr!("attached to {source}", source),
            Trigger::Death => tr!("on death of {source}", source),
            Trigger::Birth => tr!("on birth of {source}", source),
            Trigger::Collision => tr!("on hit of {source}", source),
            Trigger::Path => tr!("along path of {source}", source),
        })
    }

    /// The rows that show. A filter shows what it finds however that is folded, with the groups above it.
    pub fn visible(&self, effect: &Effect, state: &RowState) -> Vec<usize> {
        let filter = state.filter.trim();
        let found: Vec<bool> = match filter {
            "" => Vec::new(),
            _ => effect.all_items().map(|item| matches_search(filter, &search_text(item))).collect(),
        };
        // Whether each row's members show without being found themselves.
        let mut open = vec![false; self.rows.len()];
        let shown = self.rows.iter().enumerate().filter(|&(index, row)| {
            let in_open_list = row.parent.map_or(found.is_empty(), |parent| open[parent]);
            open[index] = (in_open_list || found.get(index) == Some(&true)) && !state.folded.contains(&row.id);
            in_open_list || found.get(index..row.end).is_some_and(|within| within.contains(&true))
        });
        shown.map(|(index, _)| index).collect()
    }
}

/// What a filter looks through: an item's name, and the types of its modules.
fn search_text(item: &Item) -> String {
    let modules = item.as_emitter().into_iter().flat_map(|emitter| &emitter.modules);
    modules.fold(item.name().to_owned(), |text, module| text + " " + &module.kind.tag().replace('_', " "))
}
