//! Splits a libGDX effect into emitters, sections and values.

use std::collections::BTreeMap;

use motefx_effect::{Track, limits};

use crate::curves::{self, Band};
use crate::error::{Error, Result};
use crate::fields::{Datum, Fields};
use crate::report::plain;
use crate::span::Span;

const MOST_LINES: usize = 200_000;

pub struct Source<'a> {
    pub name: &'a str,
    pub images: Vec<&'a str>,
    sections: BTreeMap<&'a str, Fields>,
    last_line: usize,
}

fn title(line: &str) -> Option<&str> {
    Some(line.strip_prefix("- ")?.strip_suffix(" -")?.trim())
}

pub fn read(text: &str) -> Result<Vec<Source<'_>>> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let lines: Vec<&str> = text.split(ending).map(str::trim).take(MOST_LINES + 1).collect();
    if lines.len() > MOST_LINES {
        return Err(Error::over_limit(MOST_LINES, "lines"));
    }
    let (mut sources, mut section): (Vec<Source<'_>>, _) = (Vec::new(), "");
    for (index, &line) in lines.iter().enumerate() {
        let number = index + 1;
        if lines.get(number).and_then(|next| title(next)) == Some("Delay") {
            if sources.len() == limits::EMITTERS {
                return Err(Error::over_limit(limits::EMITTERS, "emitters"));
            }
            sources.push(Source { name: line, images: Vec::new(), sections: BTreeMap::new(), last_line: number });
            continue;
        }
        if line.is_empty() {
            continue;
        }
        let Some(source) = sources.last_mut() else {
            return Err(Error::on_line(number, "expected an emitter's name, with \"- Delay -\" on the next line"));
        };
        source.last_line = number;
        if let Some(title) = title(line) {
            section = title;
            if source.sections.insert(title, Fields::section(title, number)).is_some() {
                return Err(Error::on_line(number, format!("\"{}\" is repeated; keep one of the two", plain(line))));
            }
        } else if section.starts_with("Image Path") {
            source.images.push(line);
        } else if let (Some(fields), Some((key, value))) = (source.sections.get_mut(section), line.split_once(':')) {
            if fields.set(key.trim(), Datum::Text(value.trim().into()), Some(number)).is_some() {
                return Err(fields.error(key.trim(), "this key is repeated; keep one of the two"));
            }
        } else {
            let found = plain(line);
            return Err(Error::on_line(number, format!("expected \"key: value\" or \"- Title -\", found \"{found}\"")));
        }
    }
    if sources.is_empty() {
        return Err(Error::new("the file holds no emitter: none has \"- Delay -\" alone on the line after its name"));
    }
    Ok(sources)
}

impl Source<'_> {
    pub fn has(&self, title: &str) -> bool {
        self.sections.contains_key(title)
    }

    pub fn section(&self, title: &str) -> Result<&Fields> {
        self.sections.get(title).ok_or_else(|| {
            let message = format!("the emitter has no \"- {title} -\" section; the file may have been cut short");
            Error::on_line(self.last_line, message)
        })
    }

    /// The section, unless it is switched off.
    fn active(&self, title: &str) -> Result<Option<&Fields>> {
        let fields = self.section(title)?;
        fields.pass_over(&["independent"]);
        if fields.flag("active", true)? {
            return Ok(Some(fields));
        }
        fields.pass_over(&["*"]);
        Ok(None)
    }

    /// The low range of a value whose curve, if it has one, is never used.
    pub fn range(&self, title: &str) -> Result<Span> {
        let Some(fields) = self.active(title)? else { return Ok(Span::ZERO) };
        fields.pass_over(&["high*", "relative", "scaling*", "timeline*"]);
        range(fields, "low")
    }

    /// Zero throughout if it is switched off.
    pub fn scaled(&self, title: &str) -> Result<Scaled> {
        let Some(fields) = self.active(title)? else {
            let curve = curves::flat(0.0);
            return Ok(Scaled { active: false, low: Span::ZERO, high: Span::ZERO, relative: false, curve });
        };
        let curve = Track::linear(series(fields, "timeline", 1)?.into_iter().zip(series(fields, "scaling", 1)?));
        let (low, high) = (range(fields, "low")?, range(fields, "high")?);
        Ok(Scaled { active: true, low, high, relative: fields.flag("relative", false)?, curve })
    }

    pub fn tint(&self) -> Result<Track> {
        let fields = self.section("Tint")?;
        let colors = series(fields, "colors", 3)?;
        let colors = colors.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 1.0]);
        Ok(Track::linear(series(fields, "timeline", 1)?.into_iter().zip(colors)))
    }

    pub fn unread(&self) -> Vec<String> {
        let named = |(title, fields): (&&str, &Fields)| {
            let title = plain(title);
            fields.unread().into_iter().map(move |key| format!("{title}.{key}"))
        };
        self.sections.iter().flat_map(named).collect()
    }
}

fn range(fields: &Fields, end: &str) -> Result<Span> {
    Ok(Span::new(fields.required_number(&format!("{end}Min"))?, fields.required_number(&format!("{end}Max"))?))
}

/// `name0`, `name1` and so on, with `each` of them to a key.
fn series(fields: &Fields, name: &str, each: usize) -> Result<Vec<f32>> {
    let key = format!("{name}Count");
    let count = fields.required_number(&key)? as usize;
    if !(1..=limits::KEYS).contains(&(count / each)) {
        return Err(fields.expected(&key, &format!("a count from {each} to {}", each * limits::KEYS)));
    }
    (0..count).map(|index| fields.required_number(&format!("{name}{index}"))).collect()
}

/// A value that a curve moves between a low draw and a high one.
pub struct Scaled {
    pub active: bool,
    pub low: Span,
    pub high: Span,
    /// Whether the high draw is added to the low one.
    pub relative: bool,
    pub curve: Track,
}

impl Scaled {
    pub fn band(&self) -> Band {
        let side =
            |low: f32, high: f32| curves::rescaled(&self.curve, if self.relative { high } else { high - low }, low);
        Band { low: side(self.low.low, self.high.low), high: side(self.low.high, self.high.high) }
    }

    /// Whether it needs two draws, where a band has one.
    pub fn draws_twice(&self) -> bool {
        self.low.varies() && self.high.varies() && curves::constant(&self.curve).is_none()
    }
}
