//! Rules that span several fields.

use super::parts;
use crate::model::{Emitter, ModuleKind, Parameter, ParameterKind, Trigger};
use crate::param::{Kind, Param, walk};
use crate::problem::{excerpt, suggest};
use crate::{Channel, Effect, Error, Node, Path, Problem, limits};

pub(super) fn check(effect: &mut Effect, problems: &mut Vec<Problem>) {
    let parameters = effect.parameters.clone();
    check_parameters(&parameters, problems);
    check_values(effect, &parameters, problems);
    if effect.prewarm && !effect.looping && !effect.seamless {
        problems.push(Problem::warning(&Path::default().key("prewarm"), "only a looping effect can be prewarmed"));
    }
    let mut ids = Vec::new();
    for Node { item, place, .. } in effect.nodes() {
        check_id(item.id(), &mut ids, &place, problems);
        parts::check_item(effect, item, &place, problems);
        if let Some(emitter) = item.as_emitter() {
            check_emitter(effect, emitter, &place, problems);
        }
    }
    parts::check_cues(effect, problems);
}

fn check_id(id: u32, seen: &mut Vec<u32>, path: &Path, problems: &mut Vec<Problem>) {
    if id != 0 && seen.contains(&id) {
        problems.push(Problem::error(&path.key("id"), format!("id {id} is used twice; remove one to have it chosen")));
    }
    seen.push(id);
}

fn check_parameters(parameters: &[Parameter], problems: &mut Vec<Problem>) {
    for (index, parameter) in parameters.iter().enumerate() {
        let path = Path::default().key("parameters").index(index);
        if parameter.name.is_empty() || parameters[..index].iter().any(|other| other.name == parameter.name) {
            problems.push(Problem::error(&path.key("name"), "each parameter needs a name of its own"));
        }
        if let ParameterKind::Number(number) = &parameter.kind
            && !(number.min..=number.max).contains(&number.default)
        {
            let message = format!("{} is not between min {} and max {}", number.default, number.min, number.max);
            problems.push(Problem::error(&path.key("default"), message));
        }
    }
}

fn check_values(effect: &mut Effect, parameters: &[Parameter], problems: &mut Vec<Problem>) {
    walk(effect, &Path::default(), &mut |path, info, param| {
        let Param::Value(value) = param else { return };
        // A suggestion is slow to find and may be long, and a file has room for a hundred thousand of them.
        if problems.len() >= Error::MOST_REPORTED {
            return;
        }
        if let (Kind::Number, Channel::Constant([min, ..]), Some(Channel::Constant([max, ..]))) =
            (info.kind, &value.min, &value.max)
            && min > max
        {
            problems.push(Problem::error(path, format!("min {min} is above max {max}; swap them")));
        }
        let Some(name) = &value.parameter else { return };
        if let Err(message) = find_parameter(parameters, name, Some(info.kind)) {
            problems.push(Problem::error(&path.key("parameter"), message));
        }
    });
}

/// The parameter called `name`, if it can multiply a field of this kind.
pub(super) fn find_parameter<'a>(
    parameters: &'a [Parameter],
    name: &str,
    field: Option<Kind>,
) -> Result<&'a Parameter, String> {
    match parameters.iter().find(|parameter| parameter.name == name) {
        Some(parameter) if field.is_none_or(|kind| parameter.kind.fits(kind)) => Ok(parameter),
        Some(parameter) => {
            Err(format!("\"{}\" is a {}, which cannot multiply this", excerpt(name), parameter.kind.tag()))
        }
        None => {
            let advice = suggest(name, parameters.iter().map(|parameter| parameter.name.as_str()));
            Err(format!("no parameter is called \"{}\"; {advice}", excerpt(name)))
        }
    }
}

fn check_emitter(effect: &Effect, emitter: &Emitter, path: &Path, problems: &mut Vec<Problem>) {
    crate::graph::check(emitter, path, problems);
    let (timing, bursts) = (&emitter.timing, &emitter.emission.bursts);
    let bursts_path = path.key("emission").key("bursts");
    if bursts.iter().map(|burst| burst.repeats as usize + 1).sum::<usize>() > limits::BURSTS {
        let message = format!("with their repeats, the bursts are over the limit of {}", limits::BURSTS);
        problems.push(Problem::error(&bursts_path, message));
    }
    let periods = effect.ancestors(emitter.id).into_iter().map(|group| group.timing.period).chain([timing.period]);
    let links = effect.links_to(emitter.id);
    let unwritten = match links.iter().find(|link| link.trigger == Trigger::Birth) {
        // The parent's life is its cycle.
        Some(_) => f32::INFINITY,
        None if links.is_empty() => effect.duration,
        None => effect.duration.max(timing.length),
    };
    let cycle = periods.rev().find(|&period| period > 0.0).unwrap_or(unwritten);
    let active = if timing.length > 0.0 { timing.length.min(cycle) } else { cycle };
    if let Some(index) = bursts.iter().position(|burst| burst.time > active) {
        let message = format!("this burst never fires, since the emitter is active for {active} s of each cycle");
        problems.push(Problem::warning(&bursts_path.index(index).key("time"), message));
    }
    super::drawing::check(emitter, path, problems);
    super::links::check(effect, emitter, path, problems);
    check_modules(effect, emitter, &path.key("modules"), problems);
}

fn check_modules(effect: &Effect, emitter: &Emitter, path: &Path, problems: &mut Vec<Problem>) {
    let collides = emitter.active_modules().any(|module| module.kind.is_collider());
    let (mut ids, mut has_trail, mut has_game_colliders) = (Vec::new(), false, false);
    for (index, module) in emitter.modules.iter().enumerate() {
        let path = path.index(index);
        check_id(module.id, &mut ids, &path, problems);
        match &module.kind {
            ModuleKind::Trail(_) if module.enabled && std::mem::replace(&mut has_trail, true) => {
                problems.push(Problem::error(&path, "an emitter has one trail at most; switch one off"));
            }
            ModuleKind::GameColliders(_) if module.enabled && std::mem::replace(&mut has_game_colliders, true) => {
                problems.push(Problem::error(
                    &path,
                    "an emitter can hit the game's colliders in one way only; switch one off",
                ));
            }
            ModuleKind::SubEmitter(sub) => problems.extend(match sub.emitter.0 {
                None => {
                    Some(Problem::warning(&path.key("emitter"), "the sub-emitter names no emitter, so it does nothing"))
                }
                Some(id) if effect.item(id).is_none() => {
                    Some(Problem::error(&path.key("emitter"), format!("no emitter has id {id}")))
                }
                Some(_) => (module.enabled && sub.trigger == Trigger::Collision && !collides).then(|| {
                    Problem::warning(&path.key("trigger"), "the emitter has no collider, so this never fires")
                }),
            }),
            _ => {}
        }
    }
}
