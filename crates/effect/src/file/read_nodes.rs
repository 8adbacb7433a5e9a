//! Which kind of input a file gives each socket of a node.

use serde_json::Value as Json;

use super::read::Object;
use crate::Value;
use crate::graph::{Input, Node};

/// Gives each input the kind that is written for it, so that it can then be read as any other field is.
pub(super) fn choose_kinds(node: &mut Node, object: &Object) {
    for (socket, input) in node.node_type().sockets.iter().zip(node.inputs_mut()) {
        let Some(json) = object.get(socket.name()).filter(|_| socket.links) else { continue };
        let blank = Value::constant(0.0);
        *input = match first_constant(json) {
            Json::String(text) if json.is_string() && !text.trim().starts_with('#') => Input::link(""),
            Json::String(_) => Input::Color(blank),
            Json::Array(items) if json.is_array() && (items.len() == 2 || socket.width == 2) => Input::Pair([0.0; 2]),
            Json::Array(_) => Input::Vector(blank),
            // A parameter alone multiplies ones, of the kind that the input usually has.
            Json::Object(_) if matches!(input, Input::Vector(_) | Input::Color(_)) => continue,
            _ => Input::Number(blank),
        };
    }
}

/// The first number, list or colour in a value of any form.
fn first_constant(json: &Json) -> &Json {
    let within = [&json["value"], &json["color"], &json["min"], &json["keys"][0]];
    within.into_iter().find(|inner| !inner.is_null()).map_or(json, first_constant)
}
