//! Images and meshes as files of their own, which the effects of a pack share.

use std::sync::Arc;

use super::{check_lfs_pointer, embedded, parse_json};
use crate::{Asset, Error, Path, limits};

const FOLDER: &str = "assets/";
const HASH_DIGITS: usize = 16;

/// Whether `path` is one that [`Asset::to_pack_file`] gives, and so always stands for the same contents.
pub fn is_pack_path(path: &str) -> bool {
    path.strip_prefix(FOLDER).and_then(|name| name.split_once('.')).is_some_and(|(hash, ending)| {
        hash.len() == HASH_DIGITS && hash.bytes().all(|digit| digit.is_ascii_hexdigit()) && !ending.contains('/')
    })
}

impl Asset {
    /// The path in a pack, and the contents, of the file that holds this embedded asset. It is named by its contents.
    pub fn to_pack_file(&self) -> Option<(String, Arc<[u8]>)> {
        // One line, so that Git has no line ends to convert.
        let item = || Arc::from(embedded::write_item(self).to_string().into_bytes());
        let (ending, bytes) = match self {
            Self::Image(bytes) => (if bytes.starts_with(b"\xff\xd8") { "jpg" } else { "png" }, bytes.clone()),
            Self::Mesh(_) => ("mesh.json", item()),
            Self::Grid(_) => ("field.json", item()),
            Self::Stencil(_) => ("stencil.json", item()),
            Self::None | Self::Builtin(_) | Self::File(_) | Self::Effect(_) => return None,
        };
        // FNV-1a.
        let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325, step);
        Some((format!("{FOLDER}{hash:0HASH_DIGITS$x}.{ending}"), bytes))
    }

    /// The asset in a file that an export names. It is a mesh, a stencil or a field if `path` ends in `.json`, and otherwise an
    /// image, which is not decoded.
    pub fn from_file(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        if path.ends_with(".json") {
            return Ok(embedded::read_item(&parse_json(bytes)?, &Path::default())?);
        }
        check_lfs_pointer(bytes).map_err(str::to_owned)?;
        if bytes.is_empty() || bytes.len() > limits::FILE_BYTES {
            return Err(format!("the file is empty, or over the limit of {} MiB", limits::FILE_BYTES >> 20).into());
        }
        Ok(Self::Image(bytes.into()))
    }
}
