//! The canonical layout, with a line for each member of whatever holds a comment.

use std::collections::HashMap;

use motefx_effect::indented_json;
use serde_json::Value as Json;

use super::{Node, Step};

pub(super) fn document(json: &Json, root: &Node, footer: &[String]) -> String {
    let mut text: String = root.above.iter().flat_map(|comment| [comment, "\n"]).collect();
    value(json, root, 0, &mut text);
    same_line(&root.trailing, 0, &mut text);
    own_lines(footer, 0, &mut text);
    text + "\n"
}

fn value(json: &Json, node: &Node, depth: usize, text: &mut String) {
    let has_inner = !(node.children.is_empty() && node.after_open.is_empty() && node.above_close.is_empty());
    let (members, [open, close]): (Vec<_>, _) = match json {
        Json::Object(object) if has_inner => {
            (object.iter().map(|(key, member)| (Step::Key(key.clone()), member)).collect(), ['{', '}'])
        }
        Json::Array(items) if has_inner => ((0..).map(Step::Index).zip(items).collect(), ['[', ']']),
        _ => return text.push_str(&indented_json(json, depth)),
    };
    let children: HashMap<_, _> = node.children.iter().map(|(step, child)| (step, child)).collect();
    let (plain, inner) = (Node::default(), depth + 1);
    text.push(open);
    same_line(&node.after_open, inner, text);
    for (index, (step, member)) in members.iter().enumerate() {
        let child = children.get(step).copied().unwrap_or(&plain);
        own_lines(&child.above, inner, text);
        new_line(inner, text);
        if let Step::Key(key) = step {
            text.push_str(&format!("{}:", Json::from(key.as_str())));
            same_line(&child.after_key, inner, text);
            separate(child.after_key.last(), inner, text);
        }
        value(member, child, inner, text);
        text.push_str(if index + 1 < members.len() { "," } else { "" });
        same_line(&child.trailing, inner, text);
    }
    own_lines(&node.above_close, inner, text);
    new_line(depth, text);
    text.push(close);
}

fn new_line(depth: usize, text: &mut String) {
    text.push('\n');
    text.push_str(&"  ".repeat(depth));
}

fn own_lines(comments: &[String], depth: usize, text: &mut String) {
    for comment in comments {
        new_line(depth, text);
        text.push_str(comment);
    }
}

fn same_line(comments: &[String], depth: usize, text: &mut String) {
    let mut previous = None;
    for comment in comments {
        separate(previous.replace(comment), depth, text);
        text.push_str(comment);
    }
}

/// A space, unless what came before runs to the end of its line.
fn separate(previous: Option<&String>, depth: usize, text: &mut String) {
    if previous.is_some_and(|comment| comment.starts_with("//")) { new_line(depth, text) } else { text.push(' ') }
}
