//! Reading and writing effect files.

mod directory;
mod embedded;
mod encoding;
mod grid;
mod pack;
mod pretty;
mod read;
mod read_nodes;
mod read_values;
mod text;
mod write;

use serde_json::{Map, Value as Json};

pub use encoding::{check_lfs_pointer, decode_text};
pub use pack::is_pack_path;
pub use pretty::{indented_json, pretty_json};
pub use text::parse_json;
#[cfg(feature = "docs")]
pub(crate) use write::Writer;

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
    /// What the user should know about how an older version was migrated. Version 1 gives none.
    pub warnings: Vec<Problem>,
}

impl Effect {
    /// Reads a file in UTF-8 or UTF-16, and checks each value against its limits.
    ///
    /// Rules that span several fields are left to [`Effect::validate`], so that an editor can open whatever it saved.
    pub fn parse(file: &[u8]) -> Result<Parsed, Error> {
        let effect = Self::from_document(parse_json(file)?).map_err(|error| error.located_in(file))?;
        Ok(Parsed { effect, warnings: Vec::new() })
    }

    fn from_document(json: Json) -> Result<Self, Error> {
        let Json::Object(mut document) = json else {
            return Err(Problem::error(&Path::default(), "an effect file is a JSON object, in { }").into());
        };
        document.shift_remove("$schema");
        let version = take_version(&mut document)?;
        if document.contains_key("base") {
            return Err(Problem::error(&Path::default(), "this is a variant of another effect; export it first").into());
        }
        MIGRATIONS.iter().skip(version as usize - 1).for_each(|migrate| migrate(&mut document));
        read::read_document(document)
    }

    /// The canonical text: keys in a fixed order, most defaults left out, and the shortest exact numbers.
    pub fn to_json(&self) -> String {
        pretty_json(&self.to_document(&|_| false))
    }

    /// The canonical JSON, along with the defaults at the places that `keep_default` accepts.
    pub fn to_document(&self, keep_default: &dyn Fn(&Path) -> bool) -> Json {
        let mut document = Map::from_iter([("version".to_owned(), FORMAT_VERSION.into())]);
        document.extend(write::Writer::new(keep_default).document(self));
        Json::Object(document)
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
        Some(version) => Err(Problem::error(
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
