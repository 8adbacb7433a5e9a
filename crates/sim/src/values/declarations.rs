//! The WGSL that declares a kernel's values. It is gathered once, so none of it may slow the walks of each frame.

use std::collections::{BTreeMap, HashMap, HashSet};

/// The members of a kernel's `Values`, or those of its `Constants`.
#[derive(Default)]
pub struct Members {
    pub text: String,
    pub names: Vec<String>,
    /// What never changes and may be long: curves, waves, triangles and pixels.
    pub tables: Vec<[u32; 4]>,
    /// The name and the byte offset of each value.
    pub offsets: Vec<(&'static str, usize)>,
}

/// What the first walk over a kernel's values gathers, besides the values.
#[derive(Default)]
pub struct Declarations {
    /// Those that are being written.
    pub members: Members,
    /// Those that no later walk writes, their words, and the row of the tables that they have come to.
    pub constants: Members,
    pub constant_words: Vec<u32>,
    pub constant_rows: u32,
    /// The structs that are being written within it: the members so far, or `None` for one that a file declares.
    open: Vec<Option<String>>,
    /// Structs, constants and functions that stand alone. Each is there once.
    pub items: String,
    known: HashSet<String>,
    /// The constants and functions that tie the modules in.
    pub code: String,
    /// The most ramps that any of its curves has, and whether any is a mix of two.
    pub most_ramps: usize,
    pub has_random_curve: bool,
    /// Whether the kernel is for a pool so large that it is worth compiling for that emitter alone.
    pub is_specialised: bool,
    /// The structs that are being written: the path of each within `Values`, or `None` for one that a file declares.
    paths: Vec<Option<String>>,
    /// The type at each such path.
    pub kinds: HashMap<String, String>,
    /// The paths of the values that a specialised kernel knows, and the WGSL for each.
    pub fixed: BTreeMap<String, String>,
}

impl Declarations {
    #[cold]
    pub(super) fn add_member(&mut self, name: &str, kind: &str, is_struct: bool) {
        if let Some(members) = self.open.last_mut().map_or(Some(&mut self.members.text), Option::as_mut) {
            let alignment = if is_struct || members.is_empty() { "@align(16) " } else { "" };
            members.extend(["    ", alignment, name, ": ", kind, ",\n"]);
        }
    }

    #[cold]
    pub(super) fn add_value(&mut self, name: &'static str, kind: &str, offset: usize) {
        self.add_member(name, kind, false);
        self.members.offsets.push((name, offset));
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

    fn path_of(&self, name: &str) -> Option<String> {
        self.paths.last().map_or(Some(name.to_owned()), |outer| Some(format!("{}.{name}", outer.as_ref()?)))
    }

    /// `is_generated` is false for a struct that a file declares, whose members' names are not known.
    #[cold]
    pub(super) fn enter_member(&mut self, name: &str, kind: &str, is_generated: bool) {
        let path = self.path_of(name);
        self.members.names.extend(self.paths.is_empty().then(|| name.to_owned()));
        self.add_member(name, kind, true);
        self.kinds.extend(path.clone().map(|path| (path, kind.to_owned())));
        self.paths.push(path.filter(|_| is_generated));
    }

    #[cold]
    pub(super) fn leave_member(&mut self) {
        self.paths.pop();
    }

    #[cold]
    pub(super) fn fix(&mut self, names: &[&str], literal: &str) {
        if let Some(path) = self.path_of(&names.join(".")).filter(|_| self.is_specialised) {
            self.fixed.insert(path, literal.to_owned());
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
