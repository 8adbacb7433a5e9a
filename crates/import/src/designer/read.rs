//! Reads each of Particle Designer's containers into one flat list of settings, under the property list's names.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use roxmltree::{Document, Node, ParsingOptions};

use crate::Format;
use crate::error::{Error, Result};
use crate::fields::{Datum, Fields};
use crate::recognise::BINARY_PLIST;
use crate::report::{Report, plain};

/// An emitter has a few hundred tags and attributes at most.
const MOST_PARTS: usize = 10_000;
/// The parser compares each of a tag's attributes with all the others.
const MOST_IN_ONE_TAG: usize = 100;

pub fn read(format: Format, file: &[u8], text: &str, report: &mut Report) -> Result<Fields> {
    let mut settings = Settings { fields: Fields::ignoring_case(), report };
    let start = text.trim_start();
    if file.starts_with(BINARY_PLIST) {
        settings.read_binary(file)?;
    } else if start.starts_with('<') {
        // XML allows nothing before its declaration, but these files often begin with a blank line.
        let skipped = text[..text.len() - start.len()].matches('\n').count();
        let mut lines = Lines { text: start, offset: 0, line: 1 + skipped };
        let document = parse_xml(start, skipped)?;
        match format {
            Format::Cocos => settings.read_plist(&document, &mut lines)?,
            _ => settings.read_pex(&document, &mut lines),
        }
    } else if let Datum::Record(object) = Datum::parse_json(text)? {
        object.all().for_each(|(key, datum)| settings.set(key, datum.clone(), None));
    }
    if !settings.fields.has("maxParticles") {
        return Err(Error::new("the file has no maxParticles among its own settings, so it is not one emitter"));
    }
    Ok(settings.fields)
}

fn parse_xml(text: &str, skipped_lines: usize) -> Result<Document<'_>> {
    if text.bytes().filter(|byte| matches!(byte, b'<' | b'=')).nth(MOST_PARTS).is_some() {
        return Err(Error::over_limit(MOST_PARTS, "XML tags and attributes"));
    }
    let attributes =
        |tag: &str| tag.split('=').skip(1).filter(|value| value.trim_start().starts_with(['"', '\''])).count();
    if text.split('<').any(|tag| attributes(tag) > MOST_IN_ONE_TAG) {
        return Err(Error::over_limit(MOST_IN_ONE_TAG, "attributes in one XML tag"));
    }
    if text.contains("<!ENTITY") {
        return Err(Error::new("the file declares XML entities, which no particle editor writes; remove them"));
    }
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() }).map_err(|error| {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        match error {
            UnclosedRootNode | UnexpectedEndOfStream => {
                Error::on_line(text.lines().count() + skipped_lines, "the XML ends early; it may have been cut short")
            }
            _ => {
                let message = format!("not valid XML: {}; export the effect again", plain(&error.to_string()));
                Error::on_line(error.pos().row as usize + skipped_lines, message)
            }
        }
    })
}

/// Gives the lines of nodes that are asked about in order, in one pass over the text.
struct Lines<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl Lines<'_> {
    fn of(&mut self, node: Node<'_, '_>) -> Option<usize> {
        self.line += self.text.get(self.offset..node.range().start)?.matches('\n').count();
        self.offset = node.range().start;
        Some(self.line)
    }
}

struct Settings<'a> {
    fields: Fields,
    report: &'a mut Report,
}

impl Settings<'_> {
    fn set(&mut self, key: &str, datum: Datum, line: Option<usize>) {
        let number = datum.as_number();
        if self.fields.set(key, datum, line).is_some_and(|old| number.is_none() || old.as_number() != number) {
            let place = line.map(|line| format!(", on line {line},")).unwrap_or_default();
            self.report.assumed(format!("{} is given more than once; the last{place} is used", plain(key)));
        }
    }

    fn read_plist(&mut self, document: &Document<'_>, lines: &mut Lines<'_>) -> Result<()> {
        let dictionary = document.descendants().find(|node| node.has_tag_name("dict"));
        let mut items = dictionary.iter().flat_map(Node::children).filter(Node::is_element);
        while let Some(key) = items.next() {
            let value = items.next().filter(|value| key.has_tag_name("key") && !value.has_tag_name("key"));
            let Some(value) = value else {
                return Err(Error::at(&Default::default(), lines.of(key), "expected a <key> and then its value"));
            };
            let datum = match value.tag_name().name() {
                "true" => Datum::Flag(true),
                "false" => Datum::Flag(false),
                // Cocos reads an empty value as it does an absent one.
                _ if !value.has_children() => Datum::Null,
                _ => Datum::Text(value.text().unwrap_or_default().into()),
            };
            self.set(key.text().unwrap_or_default().trim(), datum, lines.of(value));
        }
        Ok(())
    }

    /// `<gravity x="1"/>` becomes `gravityx`, and `<startColor red="1"/>` becomes `startColorred`.
    fn read_pex(&mut self, document: &Document<'_>, lines: &mut Lines<'_>) {
        for element in document.root_element().children().filter(Node::is_element) {
            let (name, line) = (plain(element.tag_name().name()), lines.of(element));
            if element.attributes().len() == 0 {
                self.set(&name, Datum::Text(element.text().unwrap_or_default().into()), line);
            }
            for attribute in element.attributes() {
                let suffix = match attribute.name() {
                    "value" => "",
                    "name" if name.eq_ignore_ascii_case("texture") => "FileName",
                    "data" if name.eq_ignore_ascii_case("texture") => "ImageData",
                    other => other,
                };
                self.set(&format!("{name}{suffix}"), Datum::Text(attribute.value().into()), line);
            }
        }
    }

    fn read_binary(&mut self, file: &[u8]) -> Result<()> {
        let reader = LimitedReader { file: Cursor::new(file), bytes: 2 * file.len() + (1 << 16), seeks: MOST_PARTS };
        let list = plist::Value::from_reader(reader).map_err(|error| {
            let cause = plain(&error.to_string());
            Error::new(format!("the binary property list is damaged or too large ({cause}); save it as XML"))
        })?;
        for (key, value) in list.into_dictionary().unwrap_or_default() {
            let datum = match value {
                plist::Value::Boolean(flag) => Datum::Flag(flag),
                plist::Value::Real(number) => Datum::Number(number as f32),
                plist::Value::Integer(number) => Datum::Text(number.to_string().into()),
                plist::Value::String(text) => Datum::Text(text.into()),
                plist::Value::Data(bytes) => Datum::Text(STANDARD.encode(bytes).into()),
                _ => Datum::List([].into()),
            };
            self.set(&key, datum, None);
        }
        Ok(())
    }
}

/// A binary list can name one object many times over, and so be vastly larger than its file. This stops the reading.
struct LimitedReader<'a> {
    file: Cursor<&'a [u8]>,
    bytes: usize,
    seeks: usize,
}

fn spend(remaining: &mut usize, amount: usize) -> io::Result<()> {
    *remaining =
        remaining.checked_sub(amount).ok_or_else(|| io::Error::other("it holds far more than an emitter does"))?;
    Ok(())
}

impl Read for LimitedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        spend(&mut self.bytes, count).map(|()| count)
    }
}

impl Seek for LimitedReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        spend(&mut self.seeks, 1)?;
        self.file.seek(to)
    }
}
