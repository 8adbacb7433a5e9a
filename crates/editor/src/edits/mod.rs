//! Changes to an effect that take more than setting one field. Nothing here draws.

pub(crate) mod arithmetic;
pub(crate) mod backdrop;
pub(crate) mod clipboard;
pub mod fields;
pub(crate) mod groups;
pub mod items;
pub(crate) mod links;
pub mod modules;
pub(crate) mod parameters;
pub(crate) mod paths;
pub mod rescale;
pub mod templates;
pub mod textures;
pub(crate) mod transforms;

use std::path::Path;

use motefx_assets::Loader;
use motefx_effect::{Effect, Value};

/// The most that a number ever is, or 0.
pub(crate) fn greatest(value: &Value) -> f32 {
    value.channels().map(|channel| channel.extent().1[0]).fold(0.0, f32::max)
}

/// `wanted` if it is free, and otherwise the same with the first number after it that is.
pub(crate) fn unique_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    if !is_taken(wanted) {
        return wanted.to_owned();
    }
    let numbered = wanted.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(wanted, |(stem, _)| stem);
    let stem = &stem[..stem.floor_char_boundary(motefx_effect::limits::TEXT_BYTES - 8)];
    (2..).map(|number| format!("{stem} {number}")).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Moves the items that `is_moved` picks so that they lie together, before the item now at `place`.
pub(crate) fn move_before<T>(items: &mut Vec<T>, place: usize, is_moved: impl Fn(&T) -> bool) {
    let place = items.iter().take(place).filter(|item| !is_moved(item)).count();
    let moved: Vec<T> = items.extract_if(.., |item| is_moved(item)).collect();
    items.splice(place..place, moved);
}

/// Moves the items that `is_moved` picks one place up or down.
pub(crate) fn nudge<T>(items: &mut Vec<T>, up: bool, is_moved: impl Fn(&T) -> bool) {
    let place = match up {
        true => items.iter().position(&is_moved).map(|first| first.saturating_sub(1)),
        false => items.iter().rposition(&is_moved).map(|last| last + 2),
    };
    if let Some(place) = place {
        move_before(items, place, is_moved);
    }
}

/// Drops the noise that arithmetic leaves in a number's last digits.
pub fn tidy(number: f64) -> f32 {
    format!("{number:.5e}").parse().unwrap_or(number as f32)
}

/// An effect whose paths start from `from`, as seen from `to`.
pub(crate) fn rebased(effect: &Effect, from: Option<&Path>, to: &Path) -> Effect {
    match from.filter(|from| *from != to) {
        Some(from) => Loader::new(motefx_presets::TEXTURES, from).rebased(effect, to),
        None => effect.clone(),
    }
}
