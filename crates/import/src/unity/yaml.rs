//! Unity's YAML: a file is split at its object headers, which no general parser accepts, and each object is parsed alone.

use std::rc::Rc;

use saphyr_parser::{Event, Parser};

use super::node::{Data, Node};
use crate::error::{Error, Result};

/// The values that one import may parse. A particle system has about 5,000.
const MOST_VALUES: usize = 2_000_000;
const MOST_DEPTH: usize = 64;

pub const BINARY: &str = "it is saved in Unity's binary form; in Unity, set Project Settings > Editor > Asset \
                          Serialization to Force Text, and save the project";

/// One object of a file, not yet parsed.
pub struct Section<'a> {
    pub class: u32,
    pub id: i64,
    pub is_stripped: bool,
    pub text: &'a str,
    /// The number of its header's line.
    pub line: usize,
}

/// Whether `file` begins as Unity's binary files do: with a big-endian format number, and later the editor's version.
pub fn is_binary(file: &[u8]) -> bool {
    let has_version = |at: usize| matches!(file.get(at..), Some([b'1'..=b'9', b'.' | b'0'..=b'9', ..]));
    matches!(file.get(8..12), Some([0, 0, 0, 5..=40])) && (has_version(20) || has_version(48))
}

/// The objects of a file. `text` has `\n` or `\r\n` line ends.
pub fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let (mut sections, mut start, mut end) = (Vec::<Section>::new(), 0, 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let before = end;
        end += line.len();
        if line.starts_with("<<<<<<< ") {
            return Err(Error::on_line(
                index + 1,
                "the file has a merge conflict; resolve it, or check the file out again",
            ));
        }
        let Some(header) = line.strip_prefix("--- !u!") else { continue };
        if let Some(last) = sections.last_mut() {
            last.text = &text[start..before];
        }
        let mut words = header.split_whitespace();
        let class = words.next().and_then(|word| word.parse().ok());
        let id = words.next().and_then(|word| word.strip_prefix('&')?.parse::<i128>().ok());
        let (Some(class), Some(id)) = (class, id) else {
            return Err(Error::on_line(index + 1, "expected a header such as \"--- !u!1 &100\""));
        };
        if sections.len() >= MOST_VALUES {
            return Err(Error::over_limit(MOST_VALUES, "objects"));
        }
        start = end;
        let is_stripped = words.next() == Some("stripped");
        sections.push(Section { class, id: id as i64, is_stripped, text: &text[start..], line: index + 1 });
    }
    Ok(sections)
}

/// Parses within the limits of one import.
#[derive(Default)]
pub struct Reader {
    values: usize,
}

/// A list or a map that is being read, and the key that waits for its value.
struct Open {
    node: Node,
    key: Option<Box<str>>,
}

impl Reader {
    pub fn spend(&mut self, values: usize) -> Result<()> {
        self.values = self.values.saturating_add(values);
        if self.values > MOST_VALUES { Err(Error::over_limit(MOST_VALUES, "values")) } else { Ok(()) }
    }

    /// The fields of an object, which are under the name of its class.
    pub fn object(&mut self, section: &Section) -> Result<Rc<Node>> {
        // Unity puts the quote that ends a long text at the start of a line, where YAML does not allow it.
        let indent = " ".repeat(2 * MOST_DEPTH);
        let text = section.text.replace("\n'", &format!("\n{indent}'")).replace("\n\"", &format!("\n{indent}\""));
        match &self.parse(&text, section.line)?.data {
            Data::Map(entries) if !entries.is_empty() => Ok(entries[0].1.clone()),
            _ => Err(Error::on_line(section.line, "the object is empty, so the file may be cut short; copy it again")),
        }
    }

    /// `lines_before` is how far into its file the text is.
    pub fn parse(&mut self, text: &str, lines_before: usize) -> Result<Node> {
        let mut open: Vec<Open> = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                let message = format!("the YAML is damaged ({}); save the file again from Unity", error.info());
                Error::on_line(lines_before + error.marker().line(), message)
            })?;
            let line = lines_before + span.start.line();
            let node = match event {
                Event::Scalar(text, ..) => match open.last_mut() {
                    Some(Open { node: Node { data: Data::Map(_), .. }, key: key @ None }) => {
                        *key = Some(text.into());
                        continue;
                    }
                    _ => Node::new(Data::Text(text.into()), line),
                },
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    if open.len() >= MOST_DEPTH {
                        return Err(Error::on_line(line, format!("values nest past the limit of {MOST_DEPTH} levels")));
                    }
                    let is_list = matches!(event, Event::SequenceStart(..));
                    let data = if is_list { Data::List(Vec::new()) } else { Data::Map(Vec::new()) };
                    open.push(Open { node: Node::new(data, line), key: None });
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                    Some(closed) => closed.node,
                    None => continue,
                },
                Event::Alias(_) => return Err(Error::on_line(line, "Unity's files have no YAML aliases")),
                _ => continue,
            };
            self.spend(1)?;
            let Some(parent) = open.last_mut() else { return Ok(node) };
            match &mut parent.node.data {
                Data::List(items) => items.push(node.into()),
                Data::Map(entries) => entries.extend(parent.key.take().map(|key| (key, node.into()))),
                Data::Text(_) => {}
            }
        }
        Ok(Node::text(""))
    }
}
