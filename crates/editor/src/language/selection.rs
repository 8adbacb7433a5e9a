//! Which language the interface is in, and the system's fonts for it.

use std::cell::OnceCell;
use std::sync::Arc;

use egui::epaint::text::FallbackRequest;
use egui::{Context, FontFamily, FontProvider};
use egui_system_font_provider::SystemFontProvider;

use super::Language;

/// Gives the fonts for a language tag such as `ja`, or with none for the system's own language.
pub type FontSource = Arc<dyn Fn(Option<&str>) -> Arc<dyn FontProvider> + Send + Sync>;

/// The system's fonts. Chinese and Japanese share characters but draw them differently, so the language picks the font.
pub fn system_fonts(tag: Option<&str>) -> Arc<dyn FontProvider> {
    let fonts = SystemFontProvider::new();
    Arc::new(if tag.is_some() { fonts.with_locale(tag) } else { fonts })
}

impl Language {
    /// Each one, in the order that the menu lists them.
    pub const ALL: [Self; 3] = [Self::English, Self::Chinese, Self::Japanese];

    /// The first of the system's locales that there is a language for, or else English.
    pub fn of_locales(locales: &[String]) -> Self {
        let known = |locale: &String| {
            let locale = locale.to_lowercase();
            let parts: Vec<_> = locale.split(['-', '_', '.', '@']).collect();
            let is_traditional =
                !parts.contains(&"hans") && ["hant", "tw", "hk", "mo"].iter().any(|part| parts.contains(part));
            match parts[0] {
                "en" => Some(Self::English),
                "zh" if !is_traditional => Some(Self::Chinese),
                "ja" => Some(Self::Japanese),
                _ => None,
            }
        };
        locales.iter().find_map(known).unwrap_or(Self::English)
    }

    /// Its name in itself, and in English.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::English => ["English"; 2],
            Self::Chinese => ["简体中文", "Simplified Chinese"],
            Self::Japanese => ["日本語", "Japanese"],
        }
    }

    /// Its tag, and characters that only a font made for it has. English needs no font of the system's.
    fn script(self) -> Option<(&'static str, [&'static str; 2])> {
        match self {
            Self::English => None,
            Self::Chinese => Some(("zh-CN", ["简", "发"])),
            Self::Japanese => Some(("ja", ["語", "の"])),
        }
    }
}

/// Puts the interface in the language that is chosen, if the system has a font for it.
pub struct LanguageSelection {
    fonts: FontSource,
    /// What is used while none is chosen.
    system: Language,
    shown: Language,
    /// The fonts of each language, if they can draw it. Looking takes a moment, so it waits until they are needed.
    found: [OnceCell<Option<Arc<dyn FontProvider>>>; 3],
}

impl LanguageSelection {
    pub fn new(locales: &[String], fonts: FontSource) -> Self {
        Language::English.make_current();
        Self { fonts, system: Language::of_locales(locales), shown: Language::English, found: Default::default() }
    }

    pub fn shown(&self) -> Language {
        self.shown
    }

    pub fn can_show(&self, language: Language) -> bool {
        language == Language::English || self.fonts_for(language).is_some()
    }

    /// Changes to `chosen`, or with none to the system's language. Without a font it changes to English, and says why.
    pub fn choose(&mut self, ctx: &Context, chosen: Option<Language>) -> Result<(), String> {
        let wanted = chosen.unwrap_or(self.system);
        let shown = if self.can_show(wanted) { wanted } else { Language::English };
        if std::mem::replace(&mut self.shown, shown) != shown {
            ctx.set_font_providers(vec![self.fonts_for(shown).unwrap_or_else(|| (self.fonts)(None))]);
        }
        shown.make_current();
        match shown == wanted {
            true => Ok(()),
            false => Err(format!(
                "The editor is in English, since no font for {} is installed. Install one, such as Noto Sans CJK \
                 (fonts-noto-cjk on Debian and Ubuntu), and start the editor again.",
                wanted.names()[1]
            )),
        }
    }

    fn fonts_for(&self, language: Language) -> Option<Arc<dyn FontProvider>> {
        let (tag, samples) = language.script()?;
        let find = || {
            let fonts = (self.fonts)(Some(tag));
            let has =
                |cluster| fonts.font_for(&FallbackRequest { cluster, family: &FontFamily::Proportional }).is_some();
            samples.into_iter().all(has).then_some(fonts)
        };
        self.found[language as usize].get_or_init(find).clone()
    }
}
