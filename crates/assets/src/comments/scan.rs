//! Ties each comment in a file to the value that it is beside.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Node, Step};

/// The comments of text that is known to parse, and those on the lines after its end.
pub(super) fn document(text: &str) -> (Node, Vec<String>) {
    let scanner = Scanner::new(text, &ScannerOptions::default());
    let mut reader = Reader { text, scanner, token: None, starts_line: false, pending: Vec::new(), end: 0 };
    reader.advance();
    let mut root = Node { above: reader.take_all(), ..Node::default() };
    reader.value(&mut root);
    root.trailing = reader.take_same_line();
    (root, reader.take_all())
}

struct Reader<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    /// The next token that is not a comment.
    token: Option<Token<'a>>,
    /// Whether a line has ended since the token before that one.
    starts_line: bool,
    /// The comments that have no place yet, each with whether a line ended between it and the token before it.
    pending: Vec<(String, bool)>,
    end: usize,
}

impl Reader<'_> {
    fn advance(&mut self) {
        self.starts_line = false;
        loop {
            self.token = self.scanner.scan().ok().flatten();
            let Some(token) = &self.token else { return };
            let (start, end) = (self.scanner.token_start(), self.scanner.token_end());
            self.starts_line |= self.text[self.end..start].contains(['\n', '\r']);
            self.end = end;
            if !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
                return;
            }
            let comment = self.text[start..end].trim_end().replace("\r\n", "\n").replace('\r', "\n");
            self.pending.push((comment, self.starts_line));
        }
    }

    fn take_all(&mut self) -> Vec<String> {
        self.pending.drain(..).map(|(comment, _)| comment).collect()
    }

    fn take_same_line(&mut self) -> Vec<String> {
        let count = self.pending.iter().take_while(|(_, on_later_line)| !on_later_line).count();
        self.pending.drain(..count).map(|(comment, _)| comment).collect()
    }

    fn value(&mut self, node: &mut Node) {
        let opening = self.token.take();
        self.advance();
        let is_object = match opening {
            Some(Token::OpenBrace) => true,
            Some(Token::OpenBracket) => false,
            _ => return,
        };
        let mut previous: Option<(Step, Node)> = None;
        for index in 0.. {
            let behind = previous.as_mut().map_or(&mut node.after_open, |(_, child)| &mut child.trailing);
            if matches!(self.token, Some(Token::Comma)) {
                behind.extend(self.take_same_line());
                self.advance();
            }
            let ends = matches!(self.token, Some(Token::CloseBrace | Token::CloseBracket) | None);
            // A comment with more on its line after it is about what follows.
            if ends || self.starts_line {
                behind.extend(self.take_same_line());
            }
            node.children.extend(previous.filter(|(_, child)| *child != Node::default()));
            if ends {
                break;
            }
            let mut child = Node { above: self.take_all(), ..Node::default() };
            let step = if is_object { self.key() } else { Step::Index(index) };
            child.after_key = self.take_all();
            self.value(&mut child);
            previous = Some((step, child));
        }
        node.above_close = self.take_all();
        self.advance();
    }

    /// Reads a key and its colon.
    fn key(&mut self) -> Step {
        let key = if let Some(Token::String(key)) = self.token.take() { key.into_owned() } else { String::new() };
        self.advance();
        self.advance();
        Step::Key(key)
    }
}
