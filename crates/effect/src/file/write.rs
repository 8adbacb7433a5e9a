//! From records to JSON values.

use serde_json::{Map, Value as Json, json};

use super::embedded;
use crate::model::{EmitterRef, Item};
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
    embedded: Vec<(Asset, Json)>,
    /// The items that a name is enough to pick out.
    names: Vec<(u32, String)>,
    keep_default: Option<&'a dyn Fn(&Path) -> bool>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(keep_default: &'a dyn Fn(&Path) -> bool) -> Self {
        Self { keep_default: Some(keep_default), ..Self::default() }
    }

    pub(super) fn document(mut self, effect: &Effect) -> Map<String, Json> {
        let mut document = self.effect(effect, &Path::default());
        if !self.embedded.is_empty() {
            document.insert(embedded::TABLE_KEY.into(), self.embedded.into_iter().map(|(_, json)| json).collect());
        }
        document
    }

    fn effect(&mut self, effect: &Effect, path: &Path) -> Map<String, Json> {
        let items: Vec<_> = effect.all_items().collect();
        let named = items.iter().filter(|item| items.iter().filter(|other| other.name() == item.name()).count() == 1);
        let outer = std::mem::replace(&mut self.names, named.map(|item| (item.id(), item.name().to_owned())).collect());
        let object = self.record(&mut effect.clone(), path);
        self.names = outer;
        object
    }

    /// The index of `asset` in the file's list of embedded data. A part comes after all that it holds.
    fn embed(&mut self, asset: &Asset) -> usize {
        self.embedded.iter().position(|(known, _)| known == asset).unwrap_or_else(|| {
            let json = if let Asset::Effect(effect) = asset {
                let mut object = Map::from_iter([("type".to_owned(), embedded::EFFECT_TAG.into())]);
                object.extend(self.effect(effect, &Path::default().key(embedded::TABLE_KEY)));
                object.into()
            } else {
                embedded::write_item(asset)
            };
            self.embedded.push((asset.clone(), json));
            self.embedded.len() - 1
        })
    }

    fn keeps(&self, path: &Path) -> bool {
        self.keep_default.is_some_and(|keep| keep(path))
    }

    fn record(&mut self, record: &mut dyn Record, path: &Path) -> Map<String, Json> {
        let mut object = Map::new();
        // An item with no type is an emitter.
        let is_implied = |choice: &dyn Choice| choice.selected() == "emitter" && choice.variants() == Item::VARIANTS;
        if let Some(choice) =
            record.as_choice().filter(|choice| !is_implied(&**choice) || self.keeps(&path.key("type")))
        {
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
            Param::Value(value) => self.value(info, value, path),
            Param::Profile(profile) => match &profile.max {
                Some(max) => json!({
                    "min": self.track(info, &profile.min, &path.key("min")),
                    "max": self.track(info, max, &path.key("max")),
                }),
                None => self.track(info, &profile.min, path),
            },
            Param::Asset(asset) => self.asset(asset),
            Param::Emitter(&mut EmitterRef(id)) => {
                let name = self.names.iter().find(|(known, _)| Some(*known) == id);
                name.map_or(id.into(), |(_, name)| name.as_str().into())
            }
            Param::Settings(settings) => {
                let each = settings.0.iter().map(|setting| {
                    let value = Value { parameter: setting.parameter.clone(), ..Value::constant(setting.value) };
                    (setting.name.clone(), self.value(&info.kind(setting.kind), &value, path))
                });
                Json::Object(each.collect())
            }
            Param::Group(group) => self.record(group, path).into(),
            Param::Optional(optional) => optional.item(0).map(|group| self.record(group, path)).into(),
            Param::List(list) => {
                (0..list.count()).filter_map(|index| Some(self.record(list.item(index)?, &path.index(index)))).collect()
            }
        }
    }

    fn channel(&self, info: &Info, channel: &Channel, path: &Path) -> Json {
        match channel {
            Channel::Constant(value) => components(info, value),
            Channel::Keyed(keys) => json!({ "keys": self.track(info, keys, &path.key("keys")) }),
        }
    }

    fn value(&self, info: &Info, value: &Value, path: &Path) -> Json {
        let first = if value.max.is_some() { &path.key("min") } else { path };
        let mut json = match (self.channel(info, &value.min, first), &value.max) {
            (min, Some(max)) => json!({ "min": min, "max": self.channel(info, max, &path.key("max")) }),
            (constant, None) if value.parameter.is_some() && !constant.is_object() => json!({ "value": constant }),
            (only, None) => only,
        };
        if let Some(name) = &value.parameter {
            json["parameter"] = name.as_str().into();
        }
        json
    }

    fn track(&self, info: &Info, track: &Track, path: &Path) -> Json {
        let keys = track.keys.iter().enumerate().map(|(index, key)| {
            let mut json = json!({ "t": short_number(key.t) });
            json[if info.kind == Kind::Color { "color" } else { "value" }] = components(info, &key.value);
            if key.interpolation != Interpolation::Linear || self.keeps(&path.index(index).key("interpolation")) {
                json["interpolation"] = key.interpolation.selected().into();
            }
            for (name, slope) in [("in", key.slope_in), ("out", key.slope_out)] {
                if let Some(slope) = slope {
                    json[name] = numbers(info, &slope);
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
            Asset::Image(_) | Asset::Mesh(_) | Asset::Stencil(_) | Asset::Grid(_) | Asset::Effect(_) => {
                format!("{}{}", embedded::PREFIX, self.embed(asset)).into()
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

fn components(info: &Info, value: &Components) -> Json {
    if info.kind == Kind::Color { Color::from_components(*value).to_string().into() } else { numbers(info, value) }
}

fn numbers(info: &Info, value: &Components) -> Json {
    let is_one_number = info.uniform && value[0] == value[1] && value[0] == value[2];
    plain(&value[..if is_one_number { 1 } else { info.kind.components() }])
}
