//! The WGSL that declares a kernel's values. It is gathered once, so none of it may slow the walks of each frame.

use std::collections::HashSet;

/// What the first walk over a kernel's values gathers, besides the values.
#[derive(Default)]
pub struct Declarations {
    /// The members of `Values`.
    pub members: String,
    /// The structs that are being written within it: the members so far, or `None` for one that a file declares.
    open: Vec<Option<String>>,
    /// Structs, constants and functions that stand alone. Each is there once.
    pub items: String,
    known: HashSet<String>,
    /// The constants and functions that tie the modules in.
    pub code: String,
    /// What never changes and may be long: curves, waves, triangles and pixels.
    pub tables: Vec<[u32; 4]>,
    /// The name and the byte offset of each value.
    pub offsets: Vec<(&'static str, usize)>,
}

impl Declarations {
    #[cold]
    pub(super) fn add_member(&mut self, name: &str, kind: &str, is_struct: bool) {
        if let Some(members) = self.open.last_mut().map_or(Some(&mut self.members), Option::as_mut) {
            let alignment = if is_struct || members.is_empty() { "@align(16) " } else { "" };
            members.extend(["    ", alignment, name, ": ", kind, ",\n"]);
        }
    }

    #[cold]
    pub(super) fn add_value(&mut self, name: &'static str, kind: &str, offset: usize) {
        self.add_member(name, kind, false);
        self.offsets.push((name, offset));
    }

    /// `declare` is false for a struct that a file declares.
    #[cold]
    pub(super) fn open_struct(&mut self, declare: bool) {
        self.open.push(declare.then(String::new));
    }

    #[cold]
    pub(super) fn close_struct(&mut self, kind: &str) {
        if let Some(members) = self.open.pop().flatten() {
            self.add_item(&format!("struct {kind} {{\n{members}}}"));
        }
    }

    #[cold]
    pub(super) fn add_code(&mut self, parts: &[&str]) {
        self.code.extend(parts.iter().copied().chain(["\n"]));
    }

    #[cold]
    pub(super) fn add_item(&mut self, item: &str) {
        if self.known.insert(item.to_owned()) {
            self.items.extend([item, "\n"]);
        }
    }
}
