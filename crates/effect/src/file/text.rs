//! From text to JSON values, and from a place in those back to a line.

use std::borrow::Cow;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, parse_to_ast};
use serde_json::{Map, Value as Json};

use super::encoding::{count_line_ends, decode_text, line_at};
use crate::problem::{Step, excerpt};
use crate::{Error, Path, Problem, limits, parse_number};

/// Reads JSON as an effect file is read: within the limits, with comments and trailing commas, and no repeated key.
pub fn parse_json(file: &[u8]) -> Result<Json, Error> {
    let text = decode_text(file)?;
    scan(&text)?;
    Ok(convert(parse_tree(&text)?, &Path::default(), &text)?)
}

fn error_at(text: &str, offset: usize, path: &Path, message: impl Into<String>) -> Problem {
    Problem { line: Some(line_at(text.as_bytes(), offset)), ..Problem::error(path, message) }
}

/// One level of nesting, as far as [`scan`] has come.
enum Open<'a> {
    Object(Option<Cow<'a, str>>),
    List(usize),
}

fn path_of(stack: &[Open<'_>]) -> Path {
    stack.iter().fold(Path::default(), |path, open| match open {
        Open::Object(Some(key)) => path.key(excerpt(key)),
        Open::Object(None) => path,
        Open::List(index) => path.index(*index),
    })
}

/// Refuses, in constant memory, what would be too large as a tree. It also catches the mistakes that need a path or
/// their neighbours to be explained.
fn scan(text: &str) -> Result<(), Problem> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut stack, mut values) = (Vec::new(), 0);
    let (mut previous, mut string) = (None, None::<Cow<'_, str>>);
    loop {
        let token = match scanner.scan() {
            Ok(Some(token)) => token,
            Ok(None) => break,
            Err(error) => return Err(syntax_error(text, &error, &path_of(&stack))),
        };
        let (start, end) = (scanner.token_start(), scanner.token_end());
        let fail = |stack: &[Open<'_>], message: String| Err(error_at(text, start, &path_of(stack), message));
        match token {
            Token::OpenBrace => stack.push(Open::Object(None)),
            Token::OpenBracket => stack.push(Open::List(0)),
            Token::CloseBrace | Token::CloseBracket => drop(stack.pop()),
            Token::Comma => {
                if let Some(Open::List(index)) = stack.last_mut() {
                    *index += 1;
                }
                continue;
            }
            Token::Colon if string.as_ref().is_some_and(|key| key.len() > limits::TEXT_BYTES) => {
                return fail(&[], format!("a key is over the limit of {} bytes", limits::TEXT_BYTES));
            }
            Token::Colon => {
                if let Some(Open::Object(key)) = stack.last_mut() {
                    *key = string.take();
                }
                continue;
            }
            Token::String(content) => string = Some(content),
            Token::Number(word) if word.contains(['N', 'I']) => {
                return fail(&stack, format!("{} cannot be used; write an ordinary number", excerpt(word)));
            }
            Token::Number(number) => {
                // The scanner ends a number at a leading zero, so `05` comes as two.
                let digits = text[end..].bytes().take_while(u8::is_ascii_digit).count();
                if let Some((whole, whole_end)) = previous
                    && &text[whole_end..start] == ","
                    && (digits > 0 || matches!(stack.last(), Some(Open::Object(_))))
                {
                    let (whole, fraction) = (excerpt(whole), excerpt(&text[start..end + digits]));
                    let fix = format!("write {whole}.{fraction} for a decimal, and no separators in thousands");
                    return fail(&stack, format!("{whole},{fraction} has a comma in it; {fix}"));
                }
                previous = Some((number, end));
            }
            Token::Word(word) => {
                let message =
                    format!("{} is not JSON; words go in double quotes, except true, false and null", excerpt(word));
                return fail(&stack, message);
            }
            Token::Boolean(_) | Token::Null | Token::CommentLine(_) | Token::CommentBlock(_) => {}
        }
        values += 1;
        if values > limits::JSON_VALUES {
            return fail(&[], format!("the file is over the limit of {} JSON values", limits::JSON_VALUES));
        }
        if stack.len() > limits::JSON_DEPTH {
            return fail(&[], format!("the file is nested deeper than the limit of {} levels", limits::JSON_DEPTH));
        }
    }
    if !stack.is_empty() {
        let message = "the file ends before a } or ] closes this; it may have been cut short";
        return Err(error_at(text, text.trim_end().len(), &path_of(&stack), message));
    }
    Ok(())
}

fn syntax_error(text: &str, error: &ParseError, path: &Path) -> Problem {
    let offset = error.range().start;
    let advice = match (error.kind(), text.get(offset..).and_then(|rest| rest.chars().next())) {
        (_, Some('“' | '”' | '„')) => "; use straight quotes",
        _ if text.get(offset..).is_some_and(|rest| rest.starts_with("<<<<<<<")) => "; resolve this merge conflict",
        (_, Some('`')) => "; remove the ``` lines that came with it when it was copied",
        (_, Some('−' | '–')) => "; use a plain minus sign",
        (ParseErrorKind::String(_), Some('\\')) => "; in a path, write / in place of \\",
        _ => "",
    };
    let cause = error.kind().to_string().to_ascii_lowercase();
    error_at(text, offset, path, format!("not valid JSON at column {}: {cause}{advice}", error.column_display()))
}

fn parse_tree(text: &str) -> Result<ast::Value<'_>, Problem> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_hexadecimal_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        // The text before the mistake ends inside the place that holds it.
        let unfinished = text.get(..error.range().start).and_then(|before| scan(before).err());
        syntax_error(text, &error, &unfinished.map(|problem| problem.path).unwrap_or_default())
    });
    parsed?.value.ok_or_else(|| Problem::error(&Path::default(), "the file is empty"))
}

fn convert(node: ast::Value<'_>, path: &Path, text: &str) -> Result<Json, Problem> {
    Ok(match node {
        ast::Value::NullKeyword(_) => Json::Null,
        ast::Value::BooleanLit(flag) => flag.value.into(),
        ast::Value::StringLit(string) => string.value.into(),
        ast::Value::NumberLit(number) => match parse_number(number.value) {
            Some(whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => (whole as i64).into(),
            Some(finite) => finite.into(),
            None => {
                return Err(error_at(
                    text,
                    number.range.start,
                    path,
                    format!("{} is too large a number", excerpt(number.value)),
                ));
            }
        },
        ast::Value::Array(list) => {
            let items = list.elements.into_iter().enumerate();
            Json::Array(items.map(|(index, item)| convert(item, &path.index(index), text)).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut map = Map::with_capacity(object.properties.len());
            for property in object.properties {
                let key = property.name.into_string();
                let here = path.key(excerpt(&key));
                if map.insert(key, convert(property.value, &here, text)?).is_some() {
                    return Err(error_at(
                        text,
                        property.range.start,
                        &here,
                        "this key is repeated; keep one of the two",
                    ));
                }
            }
            Json::Object(map)
        }
    })
}

/// The offset of the deepest part of `path` that the file spells out.
fn offset_of(mut node: &ast::Value<'_>, path: &Path) -> usize {
    let mut offset = node.start();
    for step in path.steps() {
        let found = match (step, node) {
            (Step::Key(key), ast::Value::Object(object)) => object.get(key).map(|entry| (entry.start(), &entry.value)),
            (Step::Index(index), ast::Value::Array(list)) => list.elements.get(*index).map(|item| (item.start(), item)),
            _ => None,
        };
        let Some(found) = found else { break };
        (offset, node) = found;
    }
    offset
}

impl Problem {
    /// Adds line numbers to `problems` from the file that their effect was read from.
    pub fn locate(problems: &mut [Self], file: &[u8]) {
        if problems.iter().all(|problem| problem.line.is_some()) {
            return;
        }
        let Some(text) = decode_text(file).ok().filter(|text| scan(text).is_ok()) else { return };
        let Ok(tree) = parse_tree(&text) else { return };
        let unplaced = problems.iter_mut().filter(|problem| problem.line.is_none());
        let mut places: Vec<_> = unplaced.map(|problem| (offset_of(&tree, &problem.path), problem)).collect();
        crate::sort_compactly(&mut places, |a, b| a.0.cmp(&b.0));
        let (mut line, mut counted) = (1, 0);
        for (offset, problem) in places {
            line += count_line_ends(text.as_bytes(), counted..offset);
            (problem.line, counted) = (Some(line), offset);
        }
    }
}
