//! Reading and writing effect files.

mod embedded;
mod pretty;
mod read;
mod read_values;
mod text;
mod write;

use serde_json::{Map, Value as Json};

pub use pretty::pretty_json;
pub use text::{decode_text, parse_json};
#[cfg(feature = "docs")]
pub(crate) use write::Writer;
pub use write::short_number;

use crate::param::Record;
use crate::{Effect, Error, Path, Problem};

/// The newest version of the format, which is the one that is written.
pub const FORMAT_VERSION: u32 = 1;

/// Rewrites a document from one version to the next.
type Migration = fn(&mut Map<String, Json>);

/// Entry `n` takes version `n + 1` to version `n + 2`.
const MIGRATIONS: [Migration; FORMAT_VERSION as usize - 1] = [];

/// An effect that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The effect, with ids filled in.
    pub effect: Effect,
    /// What the user should know about the file.
    pub warnings: Vec<Problem>,
}

impl Effect {
    /// Reads a file in UTF-8 or UTF-16, and checks each value against its limits.
    ///
    /// Rules that span several fields are left to [`Effect::validate`], so that an editor can open whatever it saved.
    pub fn parse(file: &[u8]) -> Result<Parsed, Error> {
        let (mut json, mut warnings) = parse_json(file)?;
        if json.as_object_mut().and_then(|document| document.shift_remove("$schema")).is_some() {
            warnings.push(Problem::warning(&Path::default().key("$schema"), "saving drops this key"));
        }
        let effect = Self::from_document(json).map_err(|error| error.located_in(file))?;
        Ok(Parsed { effect, warnings })
    }

    fn from_document(json: Json) -> Result<Self, Error> {
        let Json::Object(mut document) = json else {
            return Err(Problem::error(&Path::default(), "an effect file is a JSON object, in { }").into());
        };
        let version = take_version(&mut document)?;
        MIGRATIONS.iter().skip(version as usize - 1).for_each(|migrate| migrate(&mut document));
        let mut effect = Self::default();
        read::read_document(&mut effect, document)?;
        effect.assign_ids();
        Ok(effect)
    }

    /// The canonical text: keys in a fixed order, most defaults left out, and the shortest exact numbers.
    pub fn to_json(&self) -> String {
        let mut document = Map::from_iter([("version".to_owned(), FORMAT_VERSION.into())]);
        document.extend(write::Writer::naming(self).document(&mut self.clone()));
        pretty_json(&Json::Object(document))
    }
}

/// One part of an effect as text that stands alone, for a clipboard. Emitters are named by id.
pub fn record_to_json(record: &mut dyn Record) -> String {
    pretty_json(&Json::Object(write::Writer::default().document(record)))
}

/// Reads what [`record_to_json`] wrote into `record`, which should have its defaults.
pub fn record_from_json(text: &str, record: &mut dyn Record) -> Result<(), Error> {
    match parse_json(text.as_bytes())?.0 {
        Json::Object(document) => read::read_document(record, document),
        _ => Err(Problem::error(&Path::default(), "expected a JSON object, in { }").into()),
    }
}

fn take_version(document: &mut Map<String, Json>) -> Result<u32, Problem> {
    let path = Path::default().key("version");
    let Some(version) = document.shift_remove("version") else {
        let message = format!(
            "missing; a MoteFX effect has \"version\": {FORMAT_VERSION}, and other tools' files need importing"
        );
        return Err(Problem::error(&path, message));
    };
    match version.as_f64().filter(|number| number.fract() == 0.0 && *number >= 1.0) {
        Some(number) if number <= f64::from(FORMAT_VERSION) => Ok(number as u32),
        Some(_) => Err(Problem::error(
            &path,
            format!(
                "version {version} is newer than this MoteFX, which reads up to version {FORMAT_VERSION}; update MoteFX"
            ),
        )),
        None => {
            Err(Problem::error(&path, format!("expected a whole number from 1, found {}", read::describe(&version))))
        }
    }
}
