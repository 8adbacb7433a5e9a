//! From records to JSON values.

use serde_json::{Map, Value as Json, json};

use super::embedded;
use crate::model::EmitterRef;
use crate::param::{Choice, Info, Kind, Param, Record};
use crate::{Asset, Channel, Color, Components, Effect, Interpolation, Path, Track, Value};

/// The JSON number with the fewest digits that reads back as `number`.
fn short_number(number: f32) -> Json {
    if number.fract() == 0.0 && number.abs() < 1e7 {
        return (number as i64).into();
    }
    // The reader goes by way of a 64-bit float, which can round a short form to the neighbouring 32-bit one.
    let short = number.to_string().parse::<f64>().ok().filter(|short| *short as f32 == number);
    short.unwrap_or(f64::from(number)).into()
}

#[derive(Default)]
pub(crate) struct Writer<'a> {
    embedded: Vec<Asset>,
    /// The emitters that a name is enough to pick out.
    names: Vec<(u32, String)>,
    keep_default: Option<&'a dyn Fn(&Path) -> bool>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(effect: &Effect, keep_default: &'a dyn Fn(&Path) -> bool) -> Self {
        let unique = |name: &String| effect.emitters.iter().filter(|other| other.name == *name).count() == 1;
        let named = effect.emitters.iter().filter(|emitter| unique(&emitter.name));
        let names = named.map(|emitter| (emitter.id, emitter.name.clone())).collect();
        Self { embedded: Vec::new(), names, keep_default: Some(keep_default) }
    }

    pub(super) fn document(mut self, record: &mut dyn Record) -> Map<String, Json> {
        let mut document = self.record(record, &Path::default());
        if !self.embedded.is_empty() {
            document.insert(embedded::TABLE_KEY.into(), self.embedded.iter().map(embedded::write_item).collect());
        }
        document
    }

    fn keeps(&self, path: &Path) -> bool {
        self.keep_default.is_some_and(|keep| keep(path))
    }

    fn record(&mut self, record: &mut dyn Record, path: &Path) -> Map<String, Json> {
        let mut object = Map::new();
        if let Some(choice) = record.as_choice() {
            object.insert("type".into(), choice.selected().into());
        }
        let mut optional = Vec::new();
        record.visit(&mut |info, param| match param {
            Param::Group(group) if info.flattened => object.extend(self.record(group, path)),
            param => {
                let here = path.key(info.name);
                object.insert(info.name.into(), self.param(info, param, &here));
                optional.extend((!info.always_saved && !self.keeps(&here)).then_some(info.name));
            }
        });
        object.retain(|key, _| !(optional.contains(&key.as_str()) && record.is_default(key)));
        object
    }

    pub(crate) fn param(&mut self, info: &Info, param: Param<'_>, path: &Path) -> Json {
        match param {
            Param::Flag(flag) => (*flag).into(),
            Param::Integer(integer) => (*integer).into(),
            Param::Numbers(numbers) => plain(numbers),
            Param::Color(color) => color.to_string().into(),
            Param::Text(text) => text.as_str().into(),
            Param::Choice(choice) => choice.selected().into(),
            Param::Value(value) => self.value(info.kind, value, path),
            Param::Profile(profile) => match &profile.max {
                Some(max) => json!({
                    "min": self.track(info.kind, &profile.min, &path.key("min")),
                    "max": self.track(info.kind, max, &path.key("max")),
                }),
                None => self.track(info.kind, &profile.min, path),
            },
            Param::Asset(asset) => self.asset(asset),
            Param::Emitter(&mut EmitterRef(id)) => {
                let name = self.names.iter().find(|(known, _)| Some(*known) == id);
                name.map_or(id.into(), |(_, name)| name.as_str().into())
            }
            Param::Group(group) => self.record(group, path).into(),
            Param::Optional(optional) => optional.item(0).map(|group| self.record(group, path)).into(),
            Param::List(list) => {
                (0..list.count()).filter_map(|index| Some(self.record(list.item(index)?, &path.index(index)))).collect()
            }
        }
    }

    fn channel(&self, kind: Kind, channel: &Channel, path: &Path) -> Json {
        match channel {
            Channel::Constant(value) => components(kind, value),
            Channel::Keyed(keys) => json!({ "keys": self.track(kind, keys, &path.key("keys")) }),
        }
    }

    fn value(&self, kind: Kind, value: &Value, path: &Path) -> Json {
        let first = if value.max.is_some() { &path.key("min") } else { path };
        let mut json = match (self.channel(kind, &value.min, first), &value.max) {
            (min, Some(max)) => json!({ "min": min, "max": self.channel(kind, max, &path.key("max")) }),
            (constant, None) if value.parameter.is_some() && !constant.is_object() => json!({ "value": constant }),
            (only, None) => only,
        };
        if let Some(name) = &value.parameter {
            json["parameter"] = name.as_str().into();
        }
        json
    }

    fn track(&self, kind: Kind, track: &Track, path: &Path) -> Json {
        let keys = track.keys.iter().enumerate().map(|(index, key)| {
            let mut json = json!({ "t": short_number(key.t) });
            json[if kind == Kind::Color { "color" } else { "value" }] = components(kind, &key.value);
            if key.interpolation != Interpolation::Linear || self.keeps(&path.index(index).key("interpolation")) {
                json["interpolation"] = key.interpolation.selected().into();
            }
            for (name, slope) in [("in", key.slope_in), ("out", key.slope_out)] {
                if let Some(slope) = slope {
                    json[name] = plain(&slope[..kind.components()]);
                }
            }
            json
        });
        keys.collect()
    }

    fn asset(&mut self, asset: &Asset) -> Json {
        match asset {
            Asset::None => Json::Null,
            // A file's name must not be taken for one of the other forms.
            Asset::File(path) if path.split('/').next().is_some_and(|first| first.contains(':') && first.len() > 2) => {
                format!("./{path}").into()
            }
            Asset::Builtin(_) | Asset::File(_) => asset.to_string().into(),
            Asset::Image(_) | Asset::Mesh(_) | Asset::Stencil(_) => {
                let index = self.embedded.iter().position(|known| known == asset).unwrap_or_else(|| {
                    self.embedded.push(asset.clone());
                    self.embedded.len() - 1
                });
                format!("{}{index}", embedded::PREFIX).into()
            }
        }
    }
}

fn plain(numbers: &[f32]) -> Json {
    match numbers {
        [only] => short_number(*only),
        several => several.iter().copied().map(short_number).collect(),
    }
}

fn components(kind: Kind, value: &Components) -> Json {
    if kind == Kind::Color {
        Color::from_components(*value).to_string().into()
    } else {
        plain(&value[..kind.components()])
    }
}
