//! What a project needs to know of a JSON file, found from its tokens. That is many times quicker than reading it as an
//! effect, and it works on a file that is broken or in the middle of a merge.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use motefx_effect::limits;

use crate::declared::{is_effect_key, is_path, names_asset};

/// What one file is to another that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The base of a variant.
    Base,
    /// A part.
    Part,
    /// A shared material.
    Material,
    /// Any other file, such as a texture, a mesh or a sound.
    Asset,
}

/// A path in a file's text.
pub(super) struct Mention {
    pub path: String,
    pub role: Role,
    /// With its quotes.
    pub range: Range<usize>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub mentions: Vec<Mention>,
    /// The folders of its saved bakes.
    pub bake_folders: Vec<Mention>,
    /// Its name, its category and its description.
    pub words: String,
    /// The names of the items in its own list.
    pub items: Vec<String>,
    pub is_variant: bool,
    has_version: bool,
    has_items: bool,
    /// Whether it has a key of its own that no effect has.
    has_foreign_key: bool,
}

/// An object or a list that has not been closed.
#[derive(Default)]
struct Open {
    is_part: bool,
    /// Whether it is the effect's own list of items.
    is_items: bool,
    /// The mention that is its `file`.
    file: Option<usize>,
}

impl Outline {
    /// An effect need have no items, but then only its keys tell it from another program's file.
    pub fn is_effect(&self) -> bool {
        self.has_version && (self.has_items || self.is_variant || !self.has_foreign_key)
    }

    pub fn of(text: &str) -> Self {
        let (mut outline, mut stack, mut start) = (Self::default(), Vec::<Open>::new(), 0);
        let mut scanner = Scanner::new(text, &ScannerOptions::default());
        let (mut last, mut key) = (None, None::<String>);
        for _ in 0..2 * limits::JSON_VALUES {
            let token = match scanner.scan() {
                Ok(Some(token)) => token,
                Ok(None) => break,
                Err(error) => {
                    let rest = text.as_bytes().get(start + error.range().start..).unwrap_or_default();
                    let Some(line) = rest.iter().position(|byte| b"\n\r".contains(byte)) else { break };
                    start = text.len() - rest.len() + line + 1;
                    (scanner, key) = (Scanner::new(&text[start..], &ScannerOptions::default()), None);
                    continue;
                }
            };
            match (token, key.take()) {
                (Token::CommentLine(_) | Token::CommentBlock(_), same) => key = same,
                (Token::Colon, _) => {
                    key = last.take();
                    outline.has_foreign_key |= stack.len() == 1 && !key.as_deref().is_some_and(is_effect_key);
                }
                (Token::OpenBrace | Token::OpenBracket, key) => {
                    let is_items = stack.len() == 1 && key.is_some_and(|key| key == "emitters");
                    outline.has_items |= is_items;
                    stack.push(Open { is_items, ..Open::default() });
                }
                (Token::CloseBrace | Token::CloseBracket, _) => {
                    if let Some(Open { is_part: true, file: Some(index), .. }) = stack.pop() {
                        outline.mentions[index].role = Role::Part;
                    }
                }
                (Token::Number(_), Some(key)) => outline.has_version |= stack.len() == 1 && key == "version",
                (Token::String(text), _) if text.len() > limits::TEXT_BYTES => last = None,
                (Token::String(text), None) => last = Some(text.into_owned()),
                (Token::String(text), Some(key)) => {
                    let range = start + scanner.token_start()..start + scanner.token_end();
                    outline.take_text(&mut stack, &key, &text, range);
                }
                _ => {}
            }
        }
        outline
    }

    fn take_text(&mut self, stack: &mut [Open], key: &str, text: &str, range: Range<usize>) {
        let (depth, is_item) = (stack.len(), stack.len() == 3 && stack[1].is_items);
        let Some(open) = stack.last_mut() else { return };
        self.is_variant |= depth == 1 && key == "base";
        match key {
            "type" => open.is_part = text == "effect",
            "name" if is_item => self.items.push(text.to_owned()),
            "name" | "category" | "description" if depth <= 2 => self.words.extend([" ", text]),
            _ if key == "folder" || key.starts_with("bakes/") && key.ends_with("/folder") => {
                self.bake_folders.push(Mention { path: text.to_owned(), role: Role::Asset, range });
            }
            _ if (names_asset(key) || key == "uri") && is_path(text) => {
                let role = match key.split('/').collect::<Vec<_>>()[..] {
                    ["base"] if depth == 1 => Role::Base,
                    ["emitters", _, "file"] => Role::Part,
                    [.., "file"] if text.to_lowercase().ends_with(".json") => Role::Material,
                    _ => Role::Asset,
                };
                open.file = (key == "file").then_some(self.mentions.len()).or(open.file);
                self.mentions.push(Mention { path: text.to_owned(), role, range });
            }
            _ => {}
        }
    }
}
