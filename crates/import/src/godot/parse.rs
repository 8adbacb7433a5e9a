//! Godot's text format: sections in square brackets, each followed by `key = value` lines.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use motefx_effect::limits;

use crate::error::{Error, Result};
use crate::fields::{Datum, Fields, Link};
use crate::report::plain;

const MOST_VALUES: usize = 500_000;
/// Numbers in vectors and packed arrays, which cost far less than other values.
const MOST_NUMBERS: usize = 4_000_000;
/// What a section or a dictionary counts as.
const RECORD_COST: usize = 4;

/// What all the files of one import have held so far.
#[derive(Default)]
pub struct Budget {
    values: usize,
    numbers: usize,
}

impl Budget {
    pub fn spend(&mut self, values: usize) -> Result<()> {
        self.values += values;
        if self.values > MOST_VALUES { Err(Error::over_limit(MOST_VALUES, "values")) } else { Ok(()) }
    }
}

/// A scene's nodes, or a resource file's one resource. References are already resolved.
#[derive(Default)]
pub struct Document {
    /// Each node's heading and settings.
    pub nodes: Vec<(Fields, Fields)>,
    pub resource: Option<Rc<Fields>>,
    /// Its resources have been given Godot 4's names, and its nodes have not.
    pub is_godot_3: bool,
}

/// Resources have ids in quotes, or in Godot 3, numbers.
fn id_of(datum: &Datum) -> Option<Rc<str>> {
    match datum {
        Datum::Text(id) => Some(id.clone()),
        Datum::Number(id) => Some(id.to_string().into()),
        _ => None,
    }
}

/// The settings in one section of `project.godot` or of an `.import` file.
pub fn settings(text: &str, section: &str) -> Result<Fields> {
    let heading = format!("[{section}]");
    let start =
        text.match_indices(&heading).find(|(at, _)| text[..*at].chars().next_back().is_none_or(|it| it == '\n'));
    let (before, rest) = text.split_at(start.map_or(text.len(), |(at, _)| at + heading.len()));
    let (line, budget) = (1 + before.matches('\n').count(), &mut Budget::default());
    let (mut parser, mut fields) =
        (Parser { rest, line, budget, known: HashMap::new(), deepest: 0 }, Fields::default());
    while parser.peek().is_some_and(|next| next != '[') {
        parser.setting(&mut fields)?;
    }
    Ok(fields)
}

pub fn parse(text: &str, folder: Option<PathBuf>, budget: &mut Budget) -> Result<Document> {
    let mut parser = Parser { rest: text, line: 1, budget, known: HashMap::new(), deepest: 0 };
    let (mut document, mut file_class) = (Document::default(), Rc::from(""));
    while parser.peek().is_some() {
        let (tag, heading, mut body) = parser.section()?;
        let id = || heading.get("id").and_then(id_of).ok_or_else(|| heading.expected("id", "an id"));
        if tag == "resource" {
            body.class = Rc::clone(&file_class);
        }
        if document.is_godot_3 && matches!(tag, "resource" | "sub_resource") {
            super::upgrade::resource(&mut body)?;
        }
        match tag {
            "gd_scene" | "gd_resource" if heading.whole("format", 3)? < 2 => {
                return Err(Error::new("this is a Godot 2 file; open it in Godot 3 and save it there first"));
            }
            "gd_scene" | "gd_resource" => {
                (file_class, document.is_godot_3) = (body.class, heading.whole("format", 3)? == 2)
            }
            "ext_resource" => {
                let link = Link { written: heading.text("path")?.into(), folder: folder.clone() };
                parser.known.insert((true, id()?), (Datum::Link(link.into()), 0));
            }
            "sub_resource" if !body.class.is_empty() => {
                parser.known.insert((false, id()?), (Datum::Record(body.into()), parser.deepest + 1));
            }
            "resource" => document.resource = Some(body.into()),
            "node" => document.nodes.push((heading, body)),
            _ => {}
        }
    }
    Ok(document)
}

struct Parser<'a, 'b> {
    rest: &'a str,
    line: usize,
    budget: &'b mut Budget,
    /// Resources by whether they are external and by id, each with how deeply it nests.
    known: HashMap<(bool, Rc<str>), (Datum, usize)>,
    /// How deeply the present section nests, through the resources that it names.
    deepest: usize,
}

impl<'a> Parser<'a, '_> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|character| !wanted(character)).unwrap_or(self.rest.len()))
    }

    /// The next character that is not space or a comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            match self.rest.chars().next()? {
                ';' => self.take_while(|character| !matches!(character, '\n' | '\r')),
                space if space.is_whitespace() => self.take_while(char::is_whitespace),
                next => return Some(next),
            };
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.peek() == Some(mark) && !self.advance(1).is_empty()
    }

    fn unexpected(&mut self, wanted: &str) -> Error {
        let found = match self.peek() {
            Some(_) => format!("\"{}\"", plain(self.rest.lines().next().unwrap_or_default())),
            None => "the end of the file, which may have been cut short".into(),
        };
        Error::on_line(self.line, format!("expected {wanted}, found {found}"))
    }

    fn expect(&mut self, mark: char) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("\"{mark}\""))) }
    }

    fn word(&mut self) -> &'a str {
        self.peek();
        self.take_while(|character| character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '+' | '-'))
    }

    /// Its tag, its heading's settings, and the settings below it.
    fn section(&mut self) -> Result<(&'a str, Fields, Fields)> {
        self.budget.spend(2 * RECORD_COST)?;
        self.expect('[')?;
        let (tag, mut heading, mut body) = (self.word(), Fields::default(), Fields::default());
        (heading.line, body.line, self.deepest) = (Some(self.line), Some(self.line), 0);
        while !self.eat(']') {
            self.setting(&mut heading)?;
        }
        body.class = heading.text("type")?.into();
        while self.peek().is_some_and(|next| next != '[') {
            self.setting(&mut body)?;
        }
        Ok((tag, heading, body))
    }

    fn setting(&mut self, fields: &mut Fields) -> Result<()> {
        let key = match self.peek() {
            Some('"') => self.string()?,
            Some(',') => return Err(self.unexpected("a new line; a decimal is written with a point")),
            _ => self.take_while(|character| !character.is_whitespace() && character != '=').into(),
        };
        self.budget.spend(1)?;
        let line = self.line;
        if !self.eat('=') {
            let message = format!("expected \"=\" after \"{}\"; the file may have been cut short", plain(&key));
            return Err(Error::on_line(line, message));
        }
        fields.set(&key, self.value(0)?, Some(line));
        Ok(())
    }

    fn string(&mut self) -> Result<String> {
        self.expect('"')?;
        let (mut text, line) = (String::new(), self.line);
        loop {
            text += self.take_while(|character| !matches!(character, '"' | '\\'));
            let mut characters = self.rest.chars();
            match (characters.next(), characters.next()) {
                (Some('"'), _) => return self.expect('"').map(|()| text),
                (Some(_), Some(escaped)) => {
                    text.push(if matches!(escaped, 'n' | 't' | 'r') { ' ' } else { escaped });
                    self.advance(1 + escaped.len_utf8());
                }
                _ => return Err(Error::on_line(line, "this quote is never closed; the file may have been cut short")),
            }
        }
    }

    /// Calls `item` for each of the things between commas, up to `close`.
    fn items(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        while !self.eat(close) {
            item(self)?;
            if !self.eat(',') {
                return self.expect(close);
            }
        }
        Ok(())
    }

    fn values(&mut self, close: char, depth: usize) -> Result<Vec<Datum>> {
        let mut values = Vec::new();
        self.items(close, |parser| {
            values.push(parser.value(depth + 1)?);
            // The arguments of an Object(...) are pairs.
            if close == ')' && parser.eat(':') {
                values.push(parser.value(depth + 1)?);
            }
            Ok(())
        })?;
        Ok(values)
    }

    fn reach(&mut self, depth: usize) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > limits::JSON_DEPTH {
            let message = format!("values are nested deeper than the limit of {} levels", limits::JSON_DEPTH);
            return Err(Error::on_line(self.line, message));
        }
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<Datum> {
        self.budget.spend(1)?;
        self.reach(depth)?;
        if self.eat('&') || self.eat('^') || self.peek() == Some('"') {
            return Ok(Datum::Text(self.string()?.into()));
        } else if self.eat('[') {
            return Ok(Datum::List(self.values(']', depth)?.into()));
        } else if self.eat('{') {
            return self.dictionary(depth);
        }
        let word = self.word();
        if matches!(word, "Array" | "Dictionary") && self.eat('[') {
            self.values(']', depth)?;
        }
        Ok(match word {
            "" => return Err(self.unexpected("a value")),
            "true" | "false" => Datum::Flag(word == "true"),
            "null" | "nil" => Datum::Null,
            _ if self.eat('(') => self.constructed(word, depth)?,
            // Seeds and sets of flags have more digits than a float holds.
            _ if word.parse::<i64>().is_ok_and(|whole| whole.unsigned_abs() > 1 << 24) => Datum::Text(word.into()),
            _ => word.parse().map_or_else(|_| Datum::Text(word.into()), Datum::Number),
        })
    }

    fn dictionary(&mut self, depth: usize) -> Result<Datum> {
        self.budget.spend(RECORD_COST)?;
        let mut fields = Fields::default();
        self.items('}', |parser| {
            let (key, line) = (parser.value(depth + 1)?, parser.line);
            parser.expect(':')?;
            let value = parser.value(depth + 1)?;
            if let Datum::Text(key) = key {
                fields.set(&key, value, Some(line));
            }
            Ok(())
        })?;
        Ok(Datum::Record(fields.into()))
    }

    /// What follows `name(`.
    fn constructed(&mut self, name: &str, depth: usize) -> Result<Datum> {
        let numeric = |next: char| next.is_ascii_digit() || matches!(next, '-' | '.' | ')' | 'i' | 'n');
        if !name.ends_with("Resource") && self.peek().is_some_and(numeric) {
            return self.numbers();
        }
        let arguments = self.values(')', depth)?;
        match (name, &arguments[..]) {
            ("SubResource" | "ExtResource", [id]) => {
                let id = &id_of(id).unwrap_or_default();
                let Some((resource, nesting)) = self.known.get(&(name == "ExtResource", id.clone())).cloned() else {
                    let message = format!("no {name} above this line has the id \"{}\"", plain(id));
                    return Err(Error::on_line(self.line, message));
                };
                self.reach(depth + nesting).map(|()| resource)
            }
            (_, [only]) => Ok(only.clone()),
            _ => Ok(Datum::List(arguments.into())),
        }
    }

    fn numbers(&mut self) -> Result<Datum> {
        let Some(end) = self.rest.find(')') else {
            return Err(Error::on_line(self.line, "this bracket is never closed; the file may have been cut short"));
        };
        let line = self.line;
        let list = self.advance(end + 1)[..end].trim().trim_end_matches(',');
        self.budget.numbers += 1 + list.matches(',').count();
        if self.budget.numbers > MOST_NUMBERS {
            return Err(Error::over_limit(MOST_NUMBERS, "numbers"));
        }
        let number = |word: &str| match word.trim() {
            "inf_neg" => Ok(f32::NEG_INFINITY),
            word => word.parse().map_err(|_| Error::on_line(line, format!("\"{}\" is not a number", plain(word)))),
        };
        list.split_terminator(',').map(number).collect::<Result<_>>().map(Datum::Numbers)
    }
}
