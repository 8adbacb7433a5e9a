//! The JSON Schema of an effect file.

use serde_json::{Map, Value as Json, json};

use super::{default_of, each_field, limit, reset_fields, variants_of};
use crate::graph::{Input, Socket};
use crate::param::{Choice, Info, Kind, Param, Record};
use crate::{Effect, FORMAT_VERSION, Interpolation, Value, limits, pretty_json};

/// The JSON Schema (draft 2020-12) of an effect file. It covers each value; rules across fields need
/// [`Effect::validate`].
pub fn schema() -> String {
    let mut schema = Schema::default();
    let effect = schema.record(&mut Effect::default());
    let mut root = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "MoteFX effect",
        "type": "object",
        "required": ["version"],
        "additionalProperties": false,
        "properties": {
            "$schema": { "type": "string" },
            "version": { "description": "The version of the format.", "const": FORMAT_VERSION },
        },
    });
    for (name, field) in effect["properties"].as_object().into_iter().flatten() {
        root["properties"][name] = field.clone();
    }
    root["properties"]["base"] = json!({
        "description": "Makes this a variant of another effect: its file, or builtin:NAME.",
        "type": "string",
    });
    root["properties"]["overrides"] = json!({
        "description": "What a variant changes in its base, by keys such as \"emitters/3/color\".",
        "type": "object",
        "maxProperties": limits::OVERRIDES,
    });
    root["properties"]["embedded"] = embedded(&effect);
    root["$defs"] = schema.definitions.into();
    pretty_json(&root)
}

fn closed(properties: Json, required: &[&str]) -> Json {
    let mut object = json!({ "type": "object", "additionalProperties": false, "properties": properties });
    if !required.is_empty() {
        object["required"] = required.into();
    }
    object
}

fn embedded(effect: &Json) -> Json {
    let mut part = json!({ "type": { "const": "effect" } });
    for name in effect["properties"].as_object().into_iter().flat_map(Map::keys) {
        part[name] = json!({ "$ref": format!("#/properties/{name}") });
    }
    let data = json!({ "type": "string", "contentEncoding": "base64" });
    let side = json!({ "type": "integer", "minimum": 1, "maximum": limits::STENCIL_SIDE });
    let mesh = json!({ "type": { "const": "mesh" }, "positions": data, "normals": data, "uvs": data, "indices": data, "colors": data });
    let stencil =
        json!({ "type": { "const": "stencil" }, "width": side, "height": side, "alpha": data, "colors": data });
    let (number, three) = (json!({ "type": "number" }), tuple(json!({ "type": "number" }), 3));
    let field = json!({
        "type": { "enum": ["distance_field", "vector_field"] },
        "size": three,
        "origin": three,
        "cell": three,
        "thickness": number,
        "hollow_thickness": number,
        "values": data,
    });
    json!({
        "description": "Images, meshes, stencils, baked fields and parts, which are named as \"embedded:INDEX\".",
        "type": "array",
        "items": { "anyOf": [
            { "type": "string", "pattern": "^data:" },
            closed(mesh, &["type", "positions", "normals", "uvs", "indices"]),
            closed(stencil, &["type", "width", "height", "alpha"]),
            closed(field, &["type", "size", "origin", "cell", "values"]),
            closed(part, &["type"]),
        ] },
    })
}

fn bounded(kind: &str, info: &Info) -> Json {
    json!({ "type": kind, "minimum": limit(info.limit[0]), "maximum": limit(info.limit[1]) })
}

fn tuple(item: Json, length: usize) -> Json {
    if length == 1 { item } else { json!({ "type": "array", "items": item, "minItems": length, "maxItems": length }) }
}

fn constant(info: &Info) -> Json {
    match info.kind {
        Kind::Color => json!({ "type": "string", "pattern": "^#?([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" }),
        _ => numbers(bounded("number", info), info),
    }
}

fn numbers(each: Json, info: &Info) -> Json {
    if info.uniform { json!({ "anyOf": [each, tuple(each.clone(), 3)] }) } else { tuple(each, info.kind.components()) }
}

fn words(choice: &dyn Choice) -> Json {
    json!({ "enum": choice.variants().iter().map(|variant| variant.tag).collect::<Vec<_>>() })
}

fn keys(info: &Info, last_time: f32) -> Json {
    let value_key = if info.kind == Kind::Color { "color" } else { "value" };
    let slope = numbers(json!({ "type": "number" }), info);
    let key = json!({
        "t": { "type": "number", "minimum": 0, "maximum": limit(last_time.into()) },
        value_key: constant(info),
        "interpolation": words(&Interpolation::Linear),
        "in": slope,
        "out": slope,
    });
    json!({ "type": "array", "items": closed(key, &["t", value_key]), "minItems": 1, "maxItems": limits::KEYS })
}

#[derive(Default)]
struct Schema {
    definitions: Map<String, Json>,
}

impl Schema {
    /// A reference to `definition`, which fields of one kind and limit share.
    fn shared(&mut self, family: &str, info: &Info, definition: Json) -> Json {
        let kind = if info.uniform { "scale".into() } else { format!("{:?}", info.kind).to_lowercase() };
        let name = format!("{kind}_{family}_{}_to_{}", limit(info.limit[0]), limit(info.limit[1]));
        let reference = json!({ "$ref": format!("#/$defs/{name}") });
        self.definitions.insert(name, definition);
        reference
    }

    /// A reference to the definition of a record, which every type of particle would otherwise repeat.
    fn shared_record(&mut self, info: &Info, record: &mut dyn Record) -> Json {
        let definition = self.record(record);
        let mut name = info.name.to_owned();
        for number in 2.. {
            if *self.definitions.entry(&name).or_insert_with(|| definition.clone()) == definition {
                break;
            }
            name = format!("{}_{number}", info.name);
        }
        json!({ "$ref": format!("#/$defs/{name}") })
    }

    fn record(&mut self, record: &mut dyn Record) -> Json {
        let variants = variants_of(record, None);
        if variants.is_empty() {
            return closed(self.properties(record, Map::new()), &[]);
        }
        let forms = variants.iter().enumerate().map(|(index, variant)| {
            variants_of(record, Some(variant.tag));
            let tag = json!({ "description": variant.doc, "const": variant.tag });
            closed(self.properties(record, Map::from_iter([("type".into(), tag)])), &["type"][..index.min(1)])
        });
        json!({ "anyOf": forms.collect::<Vec<_>>() })
    }

    fn properties(&mut self, record: &mut dyn Record, mut properties: Map<String, Json>) -> Json {
        let mut defaults = Map::new();
        each_field(record, &mut |info, param| {
            defaults.extend(default_of(info, param).map(|json| (info.name.into(), json)))
        });
        let sockets = record.as_node().map_or(&[][..], |node| node.node_type().sockets);
        each_field(record, &mut |info, param| {
            let socket = sockets.iter().find(|socket| socket.links && socket.name() == info.name);
            let mut field = if let Some(socket) = socket { self.input(socket) } else { self.param(info, param) };
            let unit = if info.unit.symbol.is_empty() { String::new() } else { format!(" In {}.", info.unit.symbol) };
            field["description"] = format!("{}{unit}", info.doc).into();
            if let Some(default) = defaults.get(info.name) {
                field["default"] = default.clone();
            }
            properties.insert(info.name.into(), field);
        });
        properties.into()
    }

    fn param(&mut self, info: &Info, param: Param<'_>) -> Json {
        match param {
            Param::Flag(_) => json!({ "type": "boolean" }),
            Param::Integer(_) => bounded("integer", info),
            Param::Numbers(numbers) => tuple(bounded("number", info), numbers.len()),
            Param::Color(_) => constant(info),
            Param::Text(_) => json!({ "type": "string", "maxLength": limits::TEXT_BYTES }),
            Param::Choice(choice) => words(choice),
            Param::Value(_) => self.value(info),
            Param::Profile(_) => {
                let track = self.shared("curve", info, json!({ "anyOf": [keys(info, 1.0), constant(info)] }));
                let range = closed(json!({ "min": track, "max": track }), &["min", "max"]);
                if info.random { self.shared("random_curve", info, json!({ "anyOf": [track, range] })) } else { track }
            }
            Param::Asset(_) => json!({ "type": ["string", "null"] }),
            Param::Emitter(_) => json!({ "type": ["string", "integer", "null"] }),
            Param::Settings(_) => {
                let [number, vector] = [Kind::Number, Kind::Vector].map(|kind| constant(&info.kind(kind)));
                let value = json!({ "anyOf": [number, vector, constant(&info.kind(Kind::Color))] });
                let bound = closed(json!({ "value": value, "parameter": { "type": "string" } }), &[]);
                let each = json!({ "anyOf": [value, bound] });
                json!({ "type": "object", "maxProperties": limits::PARAMETERS, "additionalProperties": each })
            }
            // A group holds such a list itself, so its items are defined once and referred to.
            Param::List(list) if info.name == "emitters" => {
                if !self.definitions.contains_key("item") {
                    self.definitions.insert("item".into(), Json::Null);
                    self.definitions["item"] = self.record(list.add());
                }
                json!({ "type": "array", "maxItems": limit(info.limit[1]), "items": { "$ref": "#/$defs/item" } })
            }
            Param::Group(group) => {
                reset_fields(group);
                self.shared_record(info, group)
            }
            Param::Optional(optional) => {
                json!({ "anyOf": [self.shared_record(info, optional.add()), { "type": "null" }] })
            }
            Param::List(list) => {
                json!({ "type": "array", "maxItems": limit(info.limit[1]), "items": self.shared_record(info, list.add()) })
            }
        }
    }

    /// An input of a node, which is a link or a value of any kind.
    fn input(&mut self, socket: &'static Socket) -> Json {
        let value = || Value::constant(0.0);
        let kinds = [
            Input::link(""),
            Input::Number(value()),
            Input::Pair([0.0; 2]),
            Input::Vector(value()),
            Input::Color(value()),
        ];
        let plain = Input::link("").as_param(socket).0;
        let forms = kinds.map(|mut input| {
            let (info, param) = input.as_param(socket);
            self.param(info, param)
        });
        self.shared("input", plain, json!({ "anyOf": forms }))
    }

    fn value(&mut self, info: &Info) -> Json {
        let track = self.shared("keys", info, keys(info, limits::SECONDS));
        let channel = json!({ "anyOf": [constant(info), closed(json!({ "keys": track }), &["keys"])] });
        let channel = self.shared("channel", info, channel);
        let name = json!({ "type": "string" });
        let mut forms = vec![
            constant(info),
            closed(json!({ "keys": track, "parameter": name }), &["keys"]),
            closed(json!({ "value": channel, "parameter": name }), &["value"]),
            closed(json!({ "parameter": name }), &["parameter"]),
        ];
        forms.extend(
            info.random.then(|| closed(json!({ "min": channel, "max": channel, "parameter": name }), &["min", "max"])),
        );
        self.shared(if info.random { "random_value" } else { "value" }, info, json!({ "anyOf": forms }))
    }
}
