//! The numbers in a glTF file's buffers, read without trusting its counts and offsets.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use motefx_effect::limits;

use super::document::{Document, damaged, item};
use crate::find_file;
use crate::mesh::{ReadFile, check_count};
use crate::paths::canonical;

pub(super) struct Accessors<'a, 'r> {
    document: &'a Document,
    binary: Option<&'a [u8]>,
    folder: &'a Path,
    read: &'a mut ReadFile<'r>,
    buffers: HashMap<usize, Vec<u8>>,
    bytes_read: usize,
    numbers_read: usize,
}

impl<'a, 'r> Accessors<'a, 'r> {
    pub fn new(document: &'a Document, binary: Option<&'a [u8]>, folder: &'a Path, read: &'a mut ReadFile<'r>) -> Self {
        Self { document, binary, folder, read, buffers: HashMap::new(), bytes_read: 0, numbers_read: 0 }
    }

    /// An accessor's elements of `N` numbers each, or none if there is no accessor.
    pub fn items<const N: usize, T>(
        &mut self,
        index: Option<usize>,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, String> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = item(&self.document.accessors, index)?;
        if accessor.shape != ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"][N.min(5) - 1] {
            return Err(damaged(format!("accessor {index} has the wrong type for its use")));
        }
        let count = self.allow::<N>(accessor.count)?;
        let format = Format::new(accessor.component_type, accessor.normalized)?;
        let mut items = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset, count, format)?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (count, whole) = (self.allow::<N>(sparse.count)?, Format::new(sparse.indices.component_type, false)?);
            let places = self.elements(sparse.indices.buffer_view, sparse.indices.byte_offset, count, whole)?;
            let values = self.elements(sparse.values.buffer_view, sparse.values.byte_offset, count, format)?;
            for ([place], value) in places.into_iter().zip(values) {
                *items.get_mut(place as usize).ok_or_else(|| damaged("a sparse index is out of range"))? = value;
            }
        }
        Ok(items.into_iter().map(convert).collect())
    }

    /// The file of an image. It may be outside the model's folder, since no export holds it.
    pub fn image(&mut self, uri: Option<&str>, view: Option<usize>) -> Result<Vec<u8>, String> {
        let Some(uri) = uri else {
            let view = item(&self.document.buffer_views, view.ok_or("it has no data")?)?;
            let bytes = self.buffer(view.buffer)?.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
            return Ok(bytes.ok_or("its data is cut short")?.to_vec());
        };
        embedded(uri).unwrap_or_else(|| {
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            // On Windows, two separators at the start would name another computer.
            if name.contains("://") || name.starts_with(['/', '\\']) {
                return Err("its path does not start from the model's folder".into());
            }
            let shown: String = name.escape_debug().take(100).collect();
            (self.read)(&find_file(self.folder, &name)).map_err(|cause| format!("{shown}: {cause}"))
        })
    }

    /// Checks a count against the limit, alone and with all that has been read, since nodes can share accessors.
    fn allow<const N: usize>(&mut self, count: u64) -> Result<usize, String> {
        const MOST_NUMBERS_PER_VERTEX: usize = 32;
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        check_count(if N == 1 { count / 3 } else { count })?;
        self.numbers_read += count * N;
        check_count(self.numbers_read / MOST_NUMBERS_PER_VERTEX).map(|()| count)
    }

    fn elements<const N: usize>(
        &mut self,
        view: usize,
        offset: usize,
        count: usize,
        format: Format,
    ) -> Result<Vec<[f64; N]>, String> {
        let view = item(&self.document.buffer_views, view)?;
        let size = format.size();
        // Early exporters write 0 for data with no gaps.
        let stride = view.byte_stride.filter(|&stride| stride > 0).unwrap_or(size * N);
        let buffer = self.buffer(view.buffer)?;
        let read = || {
            let bytes = buffer.get(view.byte_offset..)?.get(offset..view.byte_length)?;
            let element = |index: usize| {
                let bytes = bytes.get(index.checked_mul(stride)?..)?.get(..size * N)?;
                Some(std::array::from_fn(|axis| format.number(&bytes[axis * size..][..size])))
            };
            (0..count).map(element).collect::<Option<_>>()
        };
        read().ok_or_else(|| damaged("its data is cut short"))
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8], String> {
        let Some(uri) = &item(&self.document.buffers, index)?.uri else {
            return self.binary.ok_or_else(|| damaged("its data is missing"));
        };
        let vacant = match self.buffers.entry(index) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let bytes = embedded(uri).unwrap_or_else(|| read_beside(self.folder, uri, self.read))?;
        self.bytes_read += bytes.len();
        if self.bytes_read > limits::FILE_BYTES {
            return Err(format!("its buffers are over the limit of {} MiB; simplify it", limits::FILE_BYTES >> 20));
        }
        Ok(vacant.insert(bytes))
    }
}

/// The bytes of a URI, if it holds them.
fn embedded(uri: &str) -> Option<Result<Vec<u8>, String>> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(";base64,")?;
    Some(STANDARD_PAD_INDIFFERENT.decode(data).map_err(damaged))
}

/// Any bytes can pass for vertices, so a model may not carry files from outside its own folder into an export.
fn read_beside(folder: &Path, uri: &str, read: &mut ReadFile<'_>) -> Result<Vec<u8>, String> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let shown: String = name.escape_debug().take(100).collect();
    let (folder, file) = (canonical(folder), canonical(&find_file(folder, &name)));
    if name.contains("://") || (file.exists() && !file.starts_with(folder)) {
        return Err(format!("its buffer {shown} is outside the model's folder; move it there, or export a .glb"));
    }
    read(&file).map_err(|cause| format!("its buffer {shown}: {cause}"))
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

#[derive(Clone, Copy)]
struct Format {
    component: Component,
    normalized: bool,
}

impl Format {
    fn new(component_type: u32, normalized: bool) -> Result<Self, String> {
        let component = match component_type {
            5120 => Component::I8,
            5121 => Component::U8,
            5122 => Component::I16,
            5123 => Component::U16,
            5125 => Component::U32,
            5126 => Component::F32,
            other => return Err(damaged(format!("{other} is not a component type"))),
        };
        Ok(Self { component, normalized })
    }

    fn size(self) -> usize {
        match self.component {
            Component::I8 | Component::U8 => 1,
            Component::I16 | Component::U16 => 2,
            Component::U32 | Component::F32 => 4,
        }
    }

    fn number(self, bytes: &[u8]) -> f64 {
        let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let (number, largest) = match self.component {
            Component::F32 => return f32::from_bits(word).into(),
            Component::U32 => return word.into(),
            Component::U16 => (f64::from(word), 65535.0),
            Component::U8 => (f64::from(word), 255.0),
            Component::I16 => (f64::from(word as i16), 32767.0),
            Component::I8 => (f64::from(word as i8), 127.0),
        };
        if self.normalized { (number / largest).max(-1.0) } else { number }
    }
}
