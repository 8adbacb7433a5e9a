//! Rules for groups, parts, levels of detail and cues.

use super::relations::find_parameter;
use crate::model::{Item, ParameterKind, Part};
use crate::param::Kind;
use crate::problem::excerpt;
use crate::{Asset, Effect, Path, Problem};

pub(super) fn check_item(effect: &Effect, item: &Item, path: &Path, problems: &mut Vec<Problem>) {
    let (timing, lod) = (item.timing(), item.lod());
    if timing.period > 0.0 && timing.period < 0.01 {
        problems.push(Problem::error(&path.key("timing").key("period"), "a period is 0, or at least 0.01 s"));
    }
    if lod.min_quality > lod.max_quality {
        problems.push(Problem::error(&path.key("lod"), "min_quality is above max_quality; swap them"));
    }
    if lod.max_distance > 0.0 && lod.min_distance >= lod.max_distance {
        problems.push(Problem::error(&path.key("lod"), "min_distance must be less than max_distance"));
    }
    if let Item::Part(part) = item {
        if part.file == Asset::None && part.enabled {
            problems.push(Problem::warning(&path.key("file"), "the part names no file, so it does nothing"));
        }
        problems.extend(part.check_settings(effect, path));
    }
}

pub(super) fn check_cues(effect: &Effect, problems: &mut Vec<Problem>) {
    for (index, cue) in effect.cues.iter().enumerate() {
        if cue.time > effect.duration {
            let path = Path::default().key("cues").index(index).key("time");
            problems.push(Problem::warning(&path, "this cue never comes, since it is past the effect's duration"));
        }
    }
}

impl Part {
    /// What is wrong with `set`, where the part lies at `place` in `outer`. Until the part is embedded, only the outer
    /// parameters can be checked.
    pub fn check_settings(&self, outer: &Effect, place: &Path) -> Vec<Problem> {
        let mut problems = Vec::new();
        for setting in &self.set.0 {
            let path = place.key("set").key(setting.name.clone());
            let found = self.effect().map(|effect| find_parameter(&effect.parameters, &setting.name, None));
            let inner = found.transpose().unwrap_or_else(|message| {
                problems.push(Problem::error(&path, format!("in the part, {message}")));
                None
            });
            let kind = inner.map(|inner| inner.kind.kind());
            if let Some(Err(message)) =
                setting.parameter.as_ref().map(|name| find_parameter(&outer.parameters, name, kind))
            {
                problems.push(Problem::error(&path.key("parameter"), message));
            }
            let Some(inner) = inner else { continue };
            if kind != Some(setting.kind) && !(setting.kind == Kind::Number && setting.parameter.is_some()) {
                let message = format!("the part's \"{}\" takes a {}", excerpt(&setting.name), inner.kind.tag());
                problems.push(Problem::error(&path, message));
            } else if let (ParameterKind::Number(range), None) = (&inner.kind, &setting.parameter)
                && !(range.min..=range.max).contains(&setting.value[0])
            {
                let message = format!("the part holds this between {} and {}", range.min, range.max);
                problems.push(Problem::warning(&path, message));
            }
        }
        problems
    }
}
