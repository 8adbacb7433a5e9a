//! A variant's file: the base that it names, and its overrides.

use motefx_effect::{Asset, Effect, Error, FORMAT_VERSION, Path, Problem, limits, parse_json, pretty_json};
use serde_json::{Value as Json, json};

use super::keys::Override;

const KEYS: [&str; 5] = ["$schema", "version", "base", "overrides", "embedded"];

/// What a variant's file says.
#[derive(Clone, Debug, PartialEq)]
pub struct VariantFile {
    pub(crate) base: Asset,
    pub(crate) overrides: Vec<Override>,
    /// The data that the overrides name as `embedded:INDEX`.
    pub(crate) embedded: Vec<Json>,
}

/// What an effect's file holds.
#[derive(Clone, Debug)]
pub(crate) enum Contents {
    Effect(Box<Effect>),
    Variant(VariantFile),
}

impl Contents {
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        match Effect::parse(file) {
            Ok(parsed) => Ok(Self::Effect(parsed.effect.into())),
            Err(error) => match parse_json(file) {
                Ok(json) if json.get("base").is_some() && json.get("version").is_some() => {
                    VariantFile::read(json).map(Self::Variant).map_err(|error| error.located_in(file))
                }
                _ => Err(error),
            },
        }
    }
}

/// Whether a file is an effect or a variant that could be opened.
pub fn is_effect_file(file: &[u8]) -> bool {
    Contents::parse(file).is_ok()
}

impl VariantFile {
    fn read(mut json: Json) -> Result<Self, Error> {
        let fail =
            |key: &str, message: &str| Error::from(Problem::error(&Path::default().key(key.to_owned()), message));
        // A base is written as a part's file is.
        let holder = json!({ "version": json["version"], "emitters": [{ "type": "effect", "file": json["base"] }] });
        let holder = Effect::parse(holder.to_string().as_bytes()).map_err(|error| {
            let problem = &error.problems[0];
            fail(if problem.path.to_string() == "version" { "version" } else { "base" }, &problem.message)
        })?;
        let base = holder.effect.emitters.iter().find_map(|item| item.as_part()).map(|part| part.file.clone());
        let base = base.filter(|base| *base != Asset::None);
        let base = base.ok_or_else(|| fail("base", "name another effect's file, or builtin:NAME"))?;
        if let Some(key) = json.as_object().into_iter().flat_map(|it| it.keys()).find(|key| !KEYS.contains(&&***key)) {
            return Err(fail(key, "unknown key; a variant gives its changes in \"overrides\""));
        }
        let overrides = match json["overrides"].take() {
            Json::Null => Vec::new(),
            Json::Object(all) if all.len() <= limits::OVERRIDES => {
                all.into_iter().map(|(key, value)| Override { key, value }).collect()
            }
            Json::Object(_) => {
                return Err(fail("overrides", &format!("they are over the limit of {}", limits::OVERRIDES)));
            }
            _ => return Err(fail("overrides", "expected an object, in { }")),
        };
        let embedded = match json["embedded"].take() {
            Json::Null => Vec::new(),
            Json::Array(items) => items,
            _ => return Err(fail("embedded", "expected a list, in [ ]")),
        };
        Ok(Self { base, overrides, embedded })
    }

    /// The keys of its overrides, in the order of the file.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.overrides.iter().map(|own| own.key.as_str())
    }

    pub(crate) fn to_document(&self) -> Json {
        let overrides: serde_json::Map<_, _> =
            self.overrides.iter().map(|own| (own.key.clone(), own.value.clone())).collect();
        let mut json = json!({ "version": FORMAT_VERSION, "base": self.base.to_string(), "overrides": overrides });
        if !self.embedded.is_empty() {
            json["embedded"] = self.embedded.as_slice().into();
        }
        json
    }

    /// The canonical text, which has a line for each override.
    pub fn to_json(&self) -> String {
        pretty_json(&self.to_document())
    }
}
