//! The editor's tree of elements, from the XML of an `.efkproj` or the packed form in an `.efkefc`.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use flate2::read::ZlibDecoder;

use super::Bytes;
use crate::error::{Error, Result};
use crate::report::plain;

pub const SIGNATURE: &[u8] = b"EFKE";

const MOST_ELEMENTS: usize = 500_000;
const MOST_DEPTH: usize = 64;
const MOST_UNPACKED_BYTES: usize = 16 << 20;
/// Effekseer writes attributes only in the XML declaration, and the parser compares each with all the others.
const MOST_EQUALS_SIGNS: usize = 10_000;
/// Each use of a packed value is read afresh, so a long one would be slow.
const LONGEST_VALUE: usize = 4096;

pub struct Element {
    pub name: Rc<str>,
    pub text: Rc<str>,
    pub children: Vec<Element>,
    /// Whether it, and all that it holds, has been dealt with.
    pub is_read: Cell<bool>,
}

/// The `EffekseerProject` element. `text` is the file's, if it is XML.
pub fn read(file: &[u8], text: &str) -> Result<Element> {
    let project = if file.starts_with(SIGNATURE) { unpack(file)? } else { parse_xml(text)? };
    match &*project.name {
        "EffekseerProject" => Ok(project),
        other => Err(Error::new(format!("the file holds {}, where EffekseerProject is expected", plain(other)))),
    }
}

fn too_deep() -> Error {
    Error::over_limit(MOST_DEPTH, "levels of nested elements")
}

fn too_many() -> Error {
    Error::over_limit(MOST_ELEMENTS, "elements")
}

fn value(text: &str) -> Result<Rc<str>> {
    let text = text.trim();
    if text.len() > LONGEST_VALUE {
        return Err(Error::over_limit(LONGEST_VALUE, "bytes in one value"));
    }
    Ok(text.into())
}

fn parse_xml(text: &str) -> Result<Element> {
    let exceeds = |sign: char, most: usize| text.matches(sign).nth(most).is_some();
    if exceeds('<', 2 * MOST_ELEMENTS) {
        return Err(too_many());
    }
    if exceeds('=', MOST_EQUALS_SIGNS) {
        return Err(Error::over_limit(MOST_EQUALS_SIGNS, "XML attributes"));
    }
    let start = text.trim_start();
    let skipped = text[..text.len() - start.len()].matches('\n').count();
    let document = roxmltree::Document::parse(start).map_err(|error| match error {
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            Error::on_line(text.lines().count(), "the XML ends early; it may have been cut short")
        }
        _ => {
            let message = format!("not valid XML: {}; save it again in Effekseer", plain(&error.to_string()));
            Error::on_line(error.pos().row as usize + skipped, message)
        }
    })?;
    from_xml(document.root_element(), 0)
}

fn from_xml(node: roxmltree::Node<'_, '_>, depth: usize) -> Result<Element> {
    if depth >= MOST_DEPTH {
        return Err(too_deep());
    }
    let children = node.children().filter(roxmltree::Node::is_element).map(|child| from_xml(child, depth + 1));
    let text = node.children().filter(roxmltree::Node::is_text).filter_map(|part| part.text()).collect::<String>();
    let (name, children) = (node.tag_name().name().into(), children.collect::<Result<_>>()?);
    Ok(Element { name, text: value(&text)?, children, is_read: Cell::new(false) })
}

fn damaged() -> Error {
    Error::new("the effect's editing data is damaged or cut short; save it again in Effekseer")
}

fn unpack(file: &[u8]) -> Result<Element> {
    let packed = Bytes(file.get(8..).unwrap_or_default()).chunk(b"EDIT").ok_or_else(damaged)?;
    let mut data = Vec::new();
    ZlibDecoder::new(packed).take(MOST_UNPACKED_BYTES as u64 + 1).read_to_end(&mut data).map_err(|_| damaged())?;
    if data.len() > MOST_UNPACKED_BYTES {
        return Err(Error::over_limit(MOST_UNPACKED_BYTES >> 20, "MiB of editing data"));
    }
    let mut bytes = Bytes(&data);
    let (names, values) = (table(&mut bytes)?, table(&mut bytes)?);
    let mut unpacker = Unpacker { bytes, names, values, elements: 0 };
    unpacker.list(0)?.into_iter().next().ok_or_else(damaged)
}

type Table = HashMap<usize, Rc<str>>;

fn table(bytes: &mut Bytes<'_>) -> Result<Table> {
    let count = bytes.short().ok_or_else(damaged)?;
    let mut entry = || {
        let text = bytes.short().and_then(|length| bytes.take(length)).ok_or_else(damaged)?;
        Ok((bytes.short().ok_or_else(damaged)?, value(&String::from_utf8_lossy(text))?))
    };
    (0..count).map(|_| entry()).collect()
}

struct Unpacker<'a> {
    bytes: Bytes<'a>,
    names: Table,
    values: Table,
    elements: usize,
}

impl Unpacker<'_> {
    fn list(&mut self, depth: usize) -> Result<Vec<Element>> {
        let count = self.bytes.short().ok_or_else(damaged)?;
        self.elements += count;
        match () {
            () if depth >= MOST_DEPTH => Err(too_deep()),
            () if self.elements > MOST_ELEMENTS => Err(too_many()),
            () => (0..count).map(|_| self.element(depth)).collect(),
        }
    }

    fn element(&mut self, depth: usize) -> Result<Element> {
        let look_up = |bytes: &mut Bytes<'_>, table: &Table| table.get(&bytes.short()?).cloned();
        let name = look_up(&mut self.bytes, &self.names).ok_or_else(damaged)?;
        let text = if self.flag()? { look_up(&mut self.bytes, &self.values).ok_or_else(damaged)? } else { "".into() };
        let children = if self.flag()? { self.list(depth + 1)? } else { Vec::new() };
        Ok(Element { name, text, children, is_read: Cell::new(false) })
    }

    fn flag(&mut self) -> Result<bool> {
        Ok(self.bytes.whole().ok_or_else(damaged)? != 0)
    }
}
