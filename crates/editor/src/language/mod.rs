//! The interface in other languages, from gettext catalogues that are keyed by the English text.
//!
//! The shared widgets, the notices and the inspector's rows translate the labels that they are given. Text that goes
//! straight to egui is wrapped in [`tr`], and text with values in it is made by `tr!`. Ids and saved settings use the
//! English, so they do not change with the language.

mod selection;

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::{Display, Write};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub use self::selection::{FontSource, LanguageSelection, system_fonts};

/// A language that the interface can be shown in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    /// The language of the source, and of any text that a catalogue lacks.
    #[serde(rename = "en")]
    English,
    /// Simplified Chinese.
    #[serde(rename = "zh-CN")]
    Chinese,
    /// Japanese.
    #[serde(rename = "ja")]
    Japanese,
}

/// The translations in each context. Most are in the one with no name.
type Catalogue = HashMap<String, HashMap<String, String>>;

static CHINESE: LazyLock<Catalogue> = LazyLock::new(|| read(include_bytes!("../../locales/zh_CN.po")));
static JAPANESE: LazyLock<Catalogue> = LazyLock::new(|| read(include_bytes!("../../locales/ja.po")));

thread_local! {
    /// Each thread has its own, so that editors which tests run side by side do not share one.
    static CURRENT: Cell<Language> = const { Cell::new(Language::English) };
}

impl Language {
    /// The language that this thread translates into.
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Has this thread translate into this language.
    pub fn make_current(self) {
        CURRENT.set(self);
    }

    /// What its catalogue has for `text` in a context, which is usually empty.
    pub fn translation(self, context: &str, text: &str) -> Option<&'static str> {
        Some(self.catalogue()?.get(context)?.get(text)?)
    }

    fn catalogue(self) -> Option<&'static Catalogue> {
        match self {
            Self::English => None,
            Self::Chinese => Some(&CHINESE),
            Self::Japanese => Some(&JAPANESE),
        }
    }
}

fn read(po: &[u8]) -> Catalogue {
    let parsed = polib::po_file::parse_from_reader(po).inspect_err(|why| log::error!("a catalogue is broken: {why}"));
    let messages = parsed.iter().flat_map(|catalogue| catalogue.messages());
    let finished = messages.filter(|message| message.is_translated() && !message.is_fuzzy());
    let mut catalogue = Catalogue::new();
    for message in finished {
        let context = catalogue.entry(message.msgctxt().unwrap_or_default().to_owned()).or_default();
        context.extend(message.msgstr().map(|text| (message.msgid().to_owned(), text.to_owned())));
    }
    catalogue
}

/// `text` in the current language, or as it is if the catalogue lacks it.
pub fn tr(text: &str) -> &str {
    Language::current().translation("", text).unwrap_or(text)
}

/// The name of a choice or a node. A few differ from the same English elsewhere, as the blend "Add" does from the button.
pub fn tr_choice(text: &str) -> &str {
    Language::current().translation("choice", text).unwrap_or_else(|| tr(text))
}

/// The name of a command, which is a verb where the same English elsewhere may be a noun.
pub fn tr_command(text: &str) -> &str {
    Language::current().translation("command", text).unwrap_or_else(|| tr(text))
}

/// Puts `values` in the places that `template` names in braces. Braces in a value stay as they are.
pub fn fill(template: &str, values: &[(&str, &dyn Display)]) -> String {
    let (mut text, mut rest) = (String::with_capacity(template.len() + 32), template);
    let find = |text: &str, brace: u8| text.bytes().position(|byte| byte == brace);
    while let Some(open) = find(rest, b'{') {
        text.push_str(&rest[..open]);
        rest = &rest[open + 1..];
        let name = find(rest, b'}').map(|close| &rest[..close]);
        match values.iter().find(|(own, _)| Some(*own) == name) {
            Some((name, value)) => {
                write!(text, "{value}").ok();
                rest = &rest[name.len() + 1..];
            }
            None => text.push('{'),
        }
    }
    text + rest
}

/// Like `format!`, in the current language. Every value is named: `tr!("Saved {name} in {place}", name, place = 1)`.
macro_rules! tr_format {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($text:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        // The compiler checks that the values are those that the text names. `concat!` stops it capturing others.
        _ = format_args!(concat!($text) $(, $name = "")*);
        $crate::language::fill(
            $crate::language::tr($text),
            &[$((stringify!($name), &$crate::language::tr!(@value $name $($value)?) as &dyn ::std::fmt::Display)),*],
        )
    }};
}
pub(crate) use tr_format as tr;
