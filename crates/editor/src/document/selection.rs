//! What is selected in a document.

/// What the inspector shows and commands act on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The ids of emitters, groups and parts, with the primary one last. With none, the effect itself is selected.
    pub items: Vec<u32>,
    /// The ids of the primary emitter and of one of its modules.
    module: Option<(u32, u32)>,
    /// The index of one of that module's points, if it is a path.
    point: Option<usize>,
}

impl Selection {
    /// The id of the item that was selected last.
    pub fn primary(&self) -> Option<u32> {
        self.items.last().copied()
    }

    /// The id of the selected module of the primary emitter.
    pub fn module(&self) -> Option<u32> {
        self.module.filter(|(emitter, _)| self.primary() == Some(*emitter)).map(|(_, module)| module)
    }

    /// Whether the item with this id is selected.
    pub fn contains(&self, id: u32) -> bool {
        self.items.contains(&id)
    }

    /// Selects these items and nothing else.
    pub fn select(&mut self, ids: impl IntoIterator<Item = u32>) {
        *self = Self { items: ids.into_iter().collect(), ..Self::default() };
    }

    pub(crate) fn toggle(&mut self, id: u32) {
        if self.contains(id) {
            self.items.retain(|&other| other != id);
        } else {
            self.items.push(id);
        }
        self.module = None;
    }

    pub(crate) fn select_module(&mut self, module: Option<u32>) {
        (self.module, self.point) = (self.primary().zip(module), None);
    }

    pub(crate) fn point(&self) -> Option<usize> {
        self.module().and(self.point)
    }

    pub(crate) fn select_point(&mut self, module: u32, index: usize) {
        (self.module, self.point) = (self.primary().zip(Some(module)), Some(index));
    }
}
