//! Changing where a kernel's text gets the values that never change.
//!
//! A kernel asks its values whether a field is random, whether a column is there, and so on, so that few kernels serve
//! all emitters. Over a large pool the asking takes a tenth of the time, so there the answers are put into the text.

use std::collections::BTreeSet;

use crate::values::writer::{Declarations, Members};

/// Puts the fixed values in wherever `body` reads them, whether alone or as part of a struct.
pub fn specialised(body: &str, Declarations { fixed, kinds, .. }: &Declarations) -> String {
    let within = |path: &str| {
        let start = format!("{path}.");
        fixed.iter().filter_map(move |(own, literal)| Some((own.strip_prefix(&start)?, literal)))
    };
    let function = |path: &str| format!("fixed_{}", path.replace(['.', '['], "_").replace(']', ""));
    let (mut pieces, mut structs) = (body.split("values."), BTreeSet::new());
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (path, rest) = piece.split_at(path_length(piece));
        if let Some(literal) = fixed.get(path) {
            out += literal;
        } else if kinds.contains_key(path) && within(path).next().is_some() {
            structs.insert(path);
            out.extend([&function(path), "()"]);
        } else {
            out.extend(["values.", path]);
        }
        out += rest;
    }
    for path in structs {
        out += &format!("fn {}() -> {} {{\n    var own = values.{path};\n", function(path), kinds[path]);
        within(path).for_each(|(member, literal)| out += &format!("    own.{member} = {literal};\n"));
        out += "    return own;\n}\n";
    }
    out
}

/// Declares a kernel's constants, and reads them from there where `body` has them among its values.
pub fn with_constants(body: String, Members { text, names, .. }: &Members) -> String {
    if names.is_empty() {
        return body;
    }
    let mut pieces = body.split("values.");
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece[..path_length(piece)].split('.').next();
        out.extend([if names.iter().any(|own| Some(&**own) == name) { "constants." } else { "values." }, piece]);
    }
    out + "struct Constants {\n" + text + "}\n@group(0) @binding(8) var<uniform> constants: Constants;\n"
}

/// How much of the start of `text` is names, dots and literal indices.
fn path_length(text: &str) -> usize {
    let length = text.find(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)).unwrap_or(text.len());
    let indexed = text[length..].strip_prefix('[').and_then(|rest| rest.split_once(']'));
    match indexed.filter(|(index, _)| index.parse::<u32>().is_ok()) {
        Some((_, rest)) => text.len() - rest.len() + path_length(rest),
        None => length,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fixed_value_is_known_alone_and_in_its_struct_but_not_behind_an_index_that_varies() {
        let mut declarations = Declarations::default();
        declarations.fixed.insert("list.items[1].on".into(), "0u".into());
        declarations.kinds.insert("list.items[1]".into(), "Item".into());
        let body =
            "values.list.items[1].on, values.list.items[1], values.list.items[1].once, values.list.items[i].on\n";
        assert_eq!(
            specialised(body, &declarations),
            "0u, fixed_list_items_1(), values.list.items[1].once, values.list.items[i].on\n\
             fn fixed_list_items_1() -> Item {\n    var own = values.list.items[1];\n    own.on = 0u;\n    return own;\n}\n"
        );
    }
}
