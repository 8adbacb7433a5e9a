//! From JSON values to numbers, colours, tracks and the grammar of values.

use serde_json::Value as Json;

use super::read::{Object, expected, only_keys, required, select, short_text};
use crate::model::{Setting, Settings};
use crate::param::{Info, Kind, field};
use crate::problem::excerpt;
use crate::{
    Channel, Color, Components, IntoComponents, Key, Path, Problem, Profile, Track, Value, limits, parse_number,
    validate,
};

fn number(json: &Json, path: &Path) -> Result<f32, Problem> {
    if let Some(number) = json.as_f64() {
        if (number as f32).is_infinite() {
            return Err(Problem::error(path, format!("{number:e} is too large a number")));
        }
        // Adding zero turns -0 into 0, so that equal effects save as equal text.
        return Ok(number as f32 + 0.0);
    }
    let mut problem = expected(path, "a number", json);
    let text = excerpt(json.as_str().unwrap_or_default().trim());
    let meant = text.replace(',', ".");
    if parse_number(&meant).is_some_and(|number| (number as f32).is_finite()) {
        let thousands = if meant == text { "" } else { ", and no separators in thousands" };
        problem.message += &format!("; write {meant} with no quotes{thousands}");
    }
    Err(problem)
}

pub(super) fn integer(info: &Info, json: &Json, path: &Path) -> Result<u32, Problem> {
    let whole = json.as_f64().filter(|number| number.fract() == 0.0);
    let whole = whole.ok_or_else(|| expected(path, "a whole number", json))?;
    validate::check_number(info, whole, path).map(|()| whole as u32)
}

pub(super) fn numbers(out: &mut [f32], json: &Json, path: &Path) -> Result<(), Problem> {
    if let [only] = out {
        *only = number(json, path)?;
        return Ok(());
    }
    let Some(items) = json.as_array().filter(|items| items.len() == out.len()) else {
        let mut problem = expected(path, &format!("a list of {} numbers", out.len()), json);
        if json.as_array().is_some_and(|items| items.len() > out.len()) {
            problem.message += "; a decimal takes a point, not a comma";
        }
        return Err(problem);
    };
    for (index, (slot, item)) in out.iter_mut().zip(items).enumerate() {
        *slot = number(item, &path.index(index))?;
    }
    Ok(())
}

pub(super) fn color(json: &Json, path: &Path) -> Result<Color, Problem> {
    json.as_str()
        .and_then(Color::from_hex)
        .ok_or_else(|| expected(path, "a colour as \"#rrggbb\" or \"#rrggbbaa\"", json))
}

fn components(info: &Info, json: &Json, path: &Path) -> Result<Components, Problem> {
    if info.kind == Kind::Color { color(json, path).map(Color::into_components) } else { plain(info, json, path) }
}

fn plain(info: &Info, json: &Json, path: &Path) -> Result<Components, Problem> {
    if info.uniform && !json.is_array() {
        return number(json, path).map(|all| [all, all, all, 0.0]);
    }
    let mut out = [0.0; 4];
    numbers(&mut out[..info.kind.components()], json, path).map(|()| out)
}

pub(super) fn settings(json: &Json, path: &Path) -> Result<Settings, Problem> {
    let object = json.as_object().ok_or_else(|| expected(path, "the part's parameters by name, in { }", json))?;
    let settings = object.iter().take(limits::PARAMETERS + 1).map(|(name, json)| {
        let path = path.key(name.clone());
        if let Some(object) = json.as_object() {
            only_keys(object, &["value", "parameter"], &path)?;
        }
        let kind = match json.get("value").unwrap_or(json) {
            Json::Array(_) => Kind::Vector,
            Json::String(text) if text.starts_with('#') || parse_number(text.replace(',', ".").trim()).is_none() => {
                Kind::Color
            }
            _ => Kind::Number,
        };
        match value(&field().kind(kind), json, &path)? {
            Value { min: Channel::Constant(value), parameter, .. } => {
                Ok(Setting { name: name.clone(), kind, value, parameter })
            }
            _ => Err(Problem::error(&path, "a part's parameter cannot be keyed")),
        }
    });
    settings.collect::<Result<_, _>>().map(Settings)
}

pub(super) fn value(info: &Info, json: &Json, path: &Path) -> Result<Value, Problem> {
    let Some(object) = json.as_object() else { return components(info, json, path).map(Value::constant) };
    only_keys(object, &["min", "max", "keys", "value", "parameter"], path)?;
    let parameter = object.get("parameter").map(|name| short_text(name, &path.key("parameter"))).transpose()?;
    let end = |key| required(object, key, path).and_then(|(json, path)| channel(info, json, &path));
    let ranged = object.contains_key("min") || object.contains_key("max");
    let (min, max) = match (ranged, object.get("keys"), object.get("value")) {
        (true, None, None) => (end("min")?, Some(end("max")?)),
        (false, Some(keys), None) => (Channel::Keyed(track(info, keys, limits::SECONDS, &path.key("keys"))?), None),
        (false, None, Some(_)) => (end("value")?, None),
        (false, None, None) if parameter.is_some() => {
            (Channel::Constant(std::array::from_fn(|c| f32::from(c < info.kind.components()))), None)
        }
        _ => return Err(Problem::error(path, "give just one of: \"min\" and \"max\", \"keys\", or \"value\"")),
    };
    Ok(Value { min, max, parameter: parameter.map(str::to_owned) })
}

fn channel(info: &Info, json: &Json, path: &Path) -> Result<Channel, Problem> {
    let Some(object) = json.as_object() else { return components(info, json, path).map(Channel::Constant) };
    only_keys(object, &["keys"], path)?;
    let (keys, path) = required(object, "keys", path)?;
    track(info, keys, limits::SECONDS, &path).map(Channel::Keyed)
}

pub(super) fn profile(info: &Info, json: &Json, path: &Path) -> Result<Profile, Problem> {
    let Some(object) = json.as_object() else { return curve(info, json, path).map(Profile::from) };
    only_keys(object, &["min", "max"], path)?;
    let end = |key| required(object, key, path).and_then(|(json, path)| curve(info, json, &path));
    Ok(Profile::between(end("min")?, end("max")?))
}

/// One number or colour stands for a curve that never changes.
fn curve(info: &Info, json: &Json, path: &Path) -> Result<Track, Problem> {
    if !json.is_number() && !json.is_string() {
        return track(info, json, 1.0, path);
    }
    let key = Key::new(0.0, components(info, json, path)?);
    validate::check_number(info, key.value[0].into(), path).map(|()| Track::new([key]))
}

fn track(info: &Info, json: &Json, last_time: f32, path: &Path) -> Result<Track, Problem> {
    let items = json.as_array().ok_or_else(|| expected(path, "a list of keys, in [ ]", json))?;
    if items.len() > limits::KEYS {
        return Err(Problem::error(path, format!("{} keys are over the limit of {}", items.len(), limits::KEYS)));
    }
    let keys = items.iter().enumerate().map(|(index, item)| {
        let path = path.index(index);
        let key = key(info, item.as_object().ok_or_else(|| expected(&path, "a key, in { }", item))?, &path)?;
        // Checked before sorting, while its place in the file is still known.
        validate::check_key(info, &key, last_time, &path).map(|()| key)
    });
    keys.collect::<Result<Vec<_>, _>>().map(Track::new)
}

fn key(info: &Info, object: &Object, path: &Path) -> Result<Key, Problem> {
    let value_key = if info.kind == Kind::Color { "color" } else { "value" };
    only_keys(object, &["t", value_key, "interpolation", "in", "out"], path)?;
    let t = required(object, "t", path).and_then(|(json, path)| number(json, &path))?;
    let value = required(object, value_key, path).and_then(|(json, path)| components(info, json, &path))?;
    let slope = |name| object.get(name).map(|json| plain(info, json, &path.key(name))).transpose();
    let mut key = Key { slope_in: slope("in")?, slope_out: slope("out")?, ..Key::new(t, value) };
    if let Some(json) = object.get("interpolation") {
        select(&mut key.interpolation, json, &path.key("interpolation"))?;
    }
    Ok(key)
}
