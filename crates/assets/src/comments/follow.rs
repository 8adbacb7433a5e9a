//! Carries comments from the effect that was read to the one that is saved.

use serde_json::Value as Json;

use super::matching::match_items;
use super::{Node, Step};

/// The comments that `node` has on `old`, placed on `new`. Adds the name of each subject that is gone to `orphans`.
pub(super) fn follow(node: &Node, old: &Json, new: &Json, orphans: &mut Vec<String>) -> Node {
    let mut moved = Node {
        above: node.above.clone(),
        after_key: node.after_key.clone(),
        after_open: node.after_open.clone(),
        children: Vec::new(),
        above_close: node.above_close.clone(),
        trailing: node.trailing.clone(),
    };
    let places = match (old, new) {
        (Json::Array(old), Json::Array(new)) if !node.children.is_empty() => match_items(old, new),
        _ => Vec::new(),
    };
    for (step, child) in &node.children {
        let was = step.within(old).unwrap_or_default();
        let new_step = match step {
            Step::Key(_) => Some(step.clone()),
            Step::Index(index) => places.get(*index).copied().flatten().map(Step::Index),
        };
        match new_step.and_then(|step| Some((step.within(new)?, step))) {
            Some((now, step)) => moved.children.push((step, follow(child, was, now, orphans))),
            None => {
                let name = name_of(step, was);
                gather(child, was, &name, &mut moved.above_close);
                orphans.push(name);
            }
        }
    }
    if !new.is_object() && !new.is_array() {
        moved.above.append(&mut moved.after_open);
        moved.above.append(&mut moved.above_close);
    }
    moved
}

/// Lists every comment on a value that is gone, each under the name of its subject.
fn gather(node: &Node, was: &Json, name: &str, out: &mut Vec<String>) {
    let own = [&node.above, &node.after_key, &node.after_open, &node.above_close, &node.trailing];
    if own.iter().any(|comments| !comments.is_empty()) {
        out.push(format!("// About {name}, which is no longer here:"));
        out.extend(own.into_iter().flatten().cloned());
    }
    for (step, child) in &node.children {
        let was = step.within(was).unwrap_or_default();
        gather(child, was, &format!("{name} > {}", name_of(step, was)), out);
    }
}

/// Names are quoted as JSON, so that none can end the line of a comment.
fn name_of(step: &Step, was: &Json) -> String {
    let quoted = |text: &str| Json::from(text.chars().take(60).collect::<String>()).to_string();
    match step {
        Step::Key(key) => quoted(key),
        Step::Index(index) => match (was["name"].as_str().or(was["type"].as_str()), &was["t"]) {
            (Some(name), _) => quoted(name),
            (None, Json::Number(time)) => format!("the key at {time}"),
            (None, _) => format!("item {}", index + 1),
        },
    }
}
