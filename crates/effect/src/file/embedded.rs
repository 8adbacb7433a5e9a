//! The list of embedded data that ends a file. Fields name its items, so shared data is stored once.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use serde_json::{Value as Json, json};

use super::grid;
use super::read::{Object, expected, only_keys, read_effect, required, string};
use crate::validate::Size;
use crate::{Asset, Error, Mesh, Path, Problem, Stencil};

pub(super) const TABLE_KEY: &str = "embedded";
pub(super) const EFFECT_TAG: &str = "effect";
pub(super) const PREFIX: &str = "embedded:";

pub(super) fn read_table(table: Option<Json>, size: &mut Size) -> Result<Vec<Asset>, Error> {
    let path = Path::default().key(TABLE_KEY);
    let items = match table {
        None => Vec::new(),
        Some(Json::Array(items)) => items,
        Some(other) => return Err(expected(&path, "a list, in [ ]", &other).into()),
    };
    let mut assets = Vec::new();
    for (index, item) in items.into_iter().enumerate() {
        let path = path.index(index);
        assets.push(match item {
            // It can name only the items before it, so there can be no circle.
            Json::Object(mut document) if document.get("type").is_some_and(|tag| tag == EFFECT_TAG) => {
                document.shift_remove("type");
                let effect = read_effect(document, &assets, size).map_err(|mut error| {
                    error.problems.iter_mut().for_each(|problem| problem.path = problem.path.within(&path));
                    error
                });
                Asset::Effect(Arc::new(effect?))
            }
            item => read_item(&item, &path)?,
        });
    }
    Ok(assets)
}

pub(super) fn read_item(json: &Json, path: &Path) -> Result<Asset, Problem> {
    let invalid = |error: Error| Problem::error(path, error.to_string());
    match (json, json["type"].as_str()) {
        (Json::String(uri), _) => read_image(uri, path),
        (Json::Object(object), Some("mesh")) => {
            only_keys(object, &["type", "positions", "normals", "uvs", "colors", "indices"], path)?;
            let (positions, normals) = (floats(object, "positions", path)?, floats(object, "normals", path)?);
            let indices = words::<1>(object, "indices", path)?.into_flattened();
            let mut mesh = Mesh::new(positions, normals, floats(object, "uvs", path)?, indices).map_err(invalid)?;
            if object.contains_key("colors") {
                mesh = mesh.with_colors(floats(object, "colors", path)?).map_err(invalid)?;
            }
            Ok(Asset::Mesh(Arc::new(mesh)))
        }
        (Json::Object(object), Some(tag @ (grid::DISTANCES | grid::VECTORS))) => grid::read(object, tag, path),
        (Json::Object(object), Some("stencil")) => {
            only_keys(object, &["type", "width", "height", "alpha", "colors"], path)?;
            let side = |key: &str| json[key].as_u64().and_then(|side| u32::try_from(side).ok()).unwrap_or(0);
            let mut stencil =
                Stencil::new(side("width"), side("height"), bytes(object, "alpha", path)?).map_err(invalid)?;
            if object.contains_key("colors") {
                let colors = words(object, "colors", path)?.into_iter().map(|[pixel]| pixel.to_le_bytes());
                stencil = stencil.with_colors(colors.collect()).map_err(invalid)?;
            }
            Ok(Asset::Stencil(Arc::new(stencil)))
        }
        _ => Err(expected(
            path,
            "an image's data URI, or an object whose type is \"mesh\", \"stencil\", \"distance_field\", \"vector_field\" or \"effect\"",
            json,
        )),
    }
}

pub(super) fn read_image(uri: &str, path: &Path) -> Result<Asset, Problem> {
    // Searching for one character links far less code than searching for several.
    match uri.split_once(',').and_then(|(head, data)| Some((head.strip_suffix(";base64")?, data))) {
        Some((head, data)) if head.starts_with("data:") => Ok(Asset::Image(decode(data, path)?.into())),
        _ => Err(Problem::error(path, "an embedded image begins like \"data:image/png;base64,\"")),
    }
}

fn decode(text: &str, path: &Path) -> Result<Vec<u8>, Problem> {
    STANDARD_PAD_INDIFFERENT
        .decode(text)
        .map_err(|error| Problem::error(path, format!("the base64 data is damaged: {error}")))
}

pub(super) fn bytes(object: &Object, key: &'static str, path: &Path) -> Result<Vec<u8>, Problem> {
    let (json, path) = required(object, key, path)?;
    decode(string(json, &path)?, &path)
}

fn words<const N: usize>(object: &Object, key: &'static str, path: &Path) -> Result<Vec<[u32; N]>, Problem> {
    let bytes = bytes(object, key, path)?;
    if !bytes.len().is_multiple_of(4 * N) {
        return Err(Problem::error(&path.key(key), format!("the data is not in whole groups of {} bytes", 4 * N)));
    }
    Ok(bytes.as_chunks::<4>().0.as_chunks::<N>().0.iter().map(|group| group.map(u32::from_le_bytes)).collect())
}

fn floats<const N: usize>(object: &Object, key: &'static str, path: &Path) -> Result<Vec<[f32; N]>, Problem> {
    Ok(words::<N>(object, key, path)?.into_iter().map(|group| group.map(f32::from_bits)).collect())
}

pub(super) fn write_item(asset: &Asset) -> Json {
    let floats =
        |numbers: &[f32]| STANDARD.encode(numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
    match asset {
        Asset::Image(bytes) => {
            let format = match bytes[..] {
                [0x89, b'P', ..] => "png",
                [0xff, 0xd8, ..] => "jpeg",
                _ => "x-tga",
            };
            format!("data:image/{format};base64,{}", STANDARD.encode(bytes)).into()
        }
        Asset::Mesh(mesh) => {
            let indices: Vec<_> = mesh.indices().iter().flat_map(|index| index.to_le_bytes()).collect();
            let mut json = json!({
                "type": "mesh",
                "positions": floats(mesh.positions().as_flattened()),
                "normals": floats(mesh.normals().as_flattened()),
                "uvs": floats(mesh.uvs().as_flattened()),
                "indices": STANDARD.encode(indices),
            });
            if !mesh.colors().is_empty() {
                json["colors"] = floats(mesh.colors().as_flattened()).into();
            }
            json
        }
        Asset::Grid(own) => grid::write(own),
        Asset::Stencil(stencil) => {
            let [width, height] = stencil.size();
            let mut json = json!({ "type": "stencil", "width": width, "height": height, "alpha": STANDARD.encode(stencil.alpha()) });
            if !stencil.colors().is_empty() {
                json["colors"] = STANDARD.encode(stencil.colors().as_flattened()).into();
            }
            json
        }
        Asset::None | Asset::Builtin(_) | Asset::File(_) | Asset::Effect(_) => Json::Null,
    }
}
