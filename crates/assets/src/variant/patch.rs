//! Putting one override into the JSON of an item, or of an effect's own settings.

use motefx_effect::{Path, Severity, quoted, suggest};
use serde_json::Value as Json;

use super::keys::{
    SETTINGS, identities, identity, is_one_value, is_plain_list, join, override_step, reordered, text_of, unescape,
};

/// No list may be longer, so more additions would only take time.
const LONGEST_LIST: usize = 4096;

/// Why an override is not applied. It is only a warning if an edit of the base could be the cause.
pub(super) type Fault = (Severity, String);

pub(super) fn lacks(step: &str, advice: &str) -> Fault {
    let name: String = step.chars().take(60).collect();
    (Severity::Warning, format!("the base has no {} here, so this does nothing{advice}", quoted(&name)))
}

pub(super) fn wrong(message: &str) -> Fault {
    (Severity::Error, message.to_owned())
}

/// The entry that a step names: by id or name, by type, or by its place in a list that has no ids.
fn position(list: &[Json], name: &str) -> Option<usize> {
    let has_ids = list.iter().any(|entry| entry.get("id").is_some());
    (list.iter().position(|entry| identity(entry).is_some_and(|own| text_of(own) == name)))
        .or_else(|| list.iter().position(|entry| has_ids && entry["type"] == name))
        .or_else(|| name.parse().ok().filter(|&index| !has_ids && list.get(index).is_some_and(Json::is_object)))
}

/// Changes what `steps` lead to from `json`, whose key is `key`. Returns the override's key as a save spells it.
pub(super) fn patch(json: &mut Json, key: &str, steps: &[&str], value: &Json) -> Result<String, Fault> {
    let [step, rest @ ..] = steps else {
        return replace(json, value).map(|()| key.to_owned());
    };
    let (name, is_settings) = (unescape(step), key.rsplit('/').next() == Some(SETTINGS));
    match json {
        Json::Object(object) if is_settings && rest.is_empty() => {
            match value {
                Json::Null => drop(object.shift_remove(&name)),
                value => drop(object.insert(name, value.clone())),
            }
            Ok(join(key, step))
        }
        Json::Object(_) if name == "type" || name == "id" => Err(wrong("to change this, give the whole of its record")),
        Json::Object(object) if !is_one_value(object) => match object.get_mut(&name) {
            Some(field) => patch(field, &join(key, step), rest, value),
            None => {
                let advice = suggest(&name, object.keys().map(String::as_str));
                Err(lacks(&name, &if advice.starts_with("did") { format!("; {advice}") } else { String::new() }))
            }
        },
        Json::Array(list) => match step.strip_prefix('+') {
            Some(name) if rest.is_empty() => add(list, key, &unescape(name), value).map(|()| join(key, step)),
            _ => {
                let index = position(list, &name).ok_or_else(|| lacks(&name, ""))?;
                let step = identities(list).map_or_else(|| index.to_string(), |all| override_step(&all[index]));
                if rest.is_empty() && value.is_null() {
                    list.remove(index);
                    return Ok(join(key, &step));
                }
                patch(&mut list[index], &join(key, &step), rest, value)
            }
        },
        _ => Err(lacks(&name, "")),
    }
}

/// A list of ids or names gives the order of a list of records. Anything else takes the old value's place.
fn replace(json: &mut Json, value: &Json) -> Result<(), Fault> {
    let (Json::Array(list), Json::Array(order), true) = (&mut *json, value, is_plain_list(value)) else {
        json.clone_from(value);
        return Ok(());
    };
    if list.iter().all(|entry| identity(entry).is_some()) {
        let wanted: Vec<_> = order.iter().take(LONGEST_LIST).filter_map(|it| position(list, &text_of(it))).collect();
        if let Some(first) = order.first().filter(|_| wanted.is_empty()) {
            return Err(lacks(&text_of(first), "; a plain list gives the order of the base's entries"));
        }
        let indices = reordered(&Vec::from_iter(0..list.len()), &wanted);
        *list = indices.into_iter().map(|index| list[index].take()).collect();
    } else {
        json.clone_from(value);
    }
    Ok(())
}

/// An addition takes the place of an entry that the base has since gained under the same id or name.
fn add(list: &mut Vec<Json>, key: &str, name: &str, value: &Json) -> Result<(), Fault> {
    let mut entry = value.as_object().ok_or_else(|| wrong("expected what is added, in { }"))?.clone();
    if key.ends_with("modules") {
        entry.insert("id".into(), name.parse::<u32>().map_err(|_| wrong("give a module's id after the +"))?.into());
    } else {
        entry.insert("name".into(), name.into());
    }
    match list.iter().position(|known| identity(known).is_some_and(|own| text_of(own) == name)) {
        Some(index) => list[index] = entry.into(),
        None if list.len() < LONGEST_LIST => list.push(entry.into()),
        None => return Err(wrong("the list is too long")),
    }
    Ok(())
}

/// Where in a file `steps` lead from `json`, which is at `place`.
pub(super) fn locate(json: &Json, place: Path, steps: &[&str]) -> Option<Path> {
    let [step, rest @ ..] = steps else { return Some(place) };
    let name = unescape(step.trim_start_matches('+'));
    match json {
        Json::Array(list) => position(list, &name).and_then(|index| locate(&list[index], place.index(index), rest)),
        _ => locate(json.get(&name)?, place.key(name), rest),
    }
}
