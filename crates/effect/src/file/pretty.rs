//! JSON laid out for reading and for diffs.

use serde_json::Value as Json;

/// What fits in this many bytes stays on one line.
const WIDTH: usize = 90;

/// Indents `json` by two spaces, keeping each short object or list of plain values on a line of its own.
pub fn pretty_json(json: &Json) -> String {
    indented_json(json, 0) + "\n"
}

/// The text that [`pretty_json`] gives a value that is nested `depth` levels down.
pub fn indented_json(json: &Json, depth: usize) -> String {
    let mut text = String::new();
    write(json, depth, &mut text);
    text
}

fn entries(json: &Json) -> Vec<(Option<&str>, &Json)> {
    match json {
        Json::Array(items) => items.iter().map(|item| (None, item)).collect(),
        Json::Object(object) => object.iter().map(|(key, item)| (Some(key.as_str()), item)).collect(),
        _ => Vec::new(),
    }
}

/// The length on one line, unless it holds a list of several objects or is plainly too long.
fn inline_length(json: &Json) -> Option<usize> {
    match json {
        Json::Array(items) if items.len() > 1 && items.iter().any(Json::is_object) => None,
        Json::Array(_) | Json::Object(_) => entries(json).into_iter().try_fold(2, |length, (key, item)| {
            Some(length + key.map_or(2, |key| key.len() + 6) + inline_length(item)?).filter(|&length| length <= WIDTH)
        }),
        Json::String(text) => Some(text.len() + 2),
        scalar => Some(scalar.to_string().len()),
    }
}

fn write(json: &Json, depth: usize, text: &mut String) {
    let entries = entries(json);
    if entries.is_empty() {
        return text.push_str(&json.to_string());
    }
    let inline = depth > 0 && inline_length(json).is_some();
    let (open, close, padding) = if json.is_object() { ('{', '}', " ") } else { ('[', ']', "") };
    let gap = |depth: usize, space: &str| if inline { space.to_owned() } else { format!("\n{}", "  ".repeat(depth)) };
    text.push(open);
    for (index, (key, item)) in entries.into_iter().enumerate() {
        text.push_str(if index == 0 { "" } else { "," });
        text.push_str(&gap(depth + 1, if index == 0 { padding } else { " " }));
        if let Some(key) = key {
            text.push_str(&format!("{}: ", Json::from(key)));
        }
        write(item, depth + 1, text);
    }
    text.push_str(&gap(depth, padding));
    text.push(close);
}
