//! Turning items into a file of their own, and back.

use std::sync::Arc;

use motefx_effect::model::{Cue, Group, Item, Part, Phase, Setting, Timing, Transform};
use motefx_effect::param::{Kind, Param, Record, walk};
use motefx_effect::{Asset, Effect, Error, Path, Salt, add_seconds, limits};

use super::{change, is_named, no_item, put, take, uses_effect_frame};

/// Replaces an item with a part that names `file`, and returns the effect to save there. The part keeps the item's id,
/// and passes on the parameters that the item used. It fails if a sub-emitter links something inside with something
/// outside.
///
/// The paths in the new effect start from the folder of `effect`. [`Loader::rebased`](crate::Loader::rebased) makes them
/// start from its own.
pub fn make_part(effect: &mut Effect, id: u32, file: &str) -> Result<Effect, Error> {
    change(effect, |effect| {
        let above: Vec<Group> = effect.ancestors(id).into_iter().cloned().collect();
        let is_started = is_named(effect, id);
        let (mut inner, cycle) = (Effect::default(), cycle_at(effect, id));
        let (item, parent, index) = take(effect, id)?;
        inner.emitters = vec![item.clone()];
        check_links(effect, &inner, &item)?;
        let mut unframed = above.iter().rev().take_while(|group| !group.own_frame);
        if uses_effect_frame(&inner.emitters) && unframed.any(|group| group.transform != Transform::default()) {
            return Err("it uses the effect's frame from inside a group that is moved; make that group the part".into());
        }

        let mut part = Part::default();
        (part.id, part.name, part.file) = (id, item.name().into(), Asset::File(file.into()));
        (inner.name, inner.seed, inner.tick_rate) = (part.name.clone(), effect.seed, effect.tick_rate);
        (inner.duration, inner.display) = (cycle, effect.display.clone());
        part.enabled = std::mem::replace(inner.emitters[0].enabled_mut(), true);
        // A group's own settings stay outside, so that each use of the part can have its own.
        if let Item::Group(group) = item
            && (is_started || group.transform == Transform::default() || !uses_effect_frame(&inner.emitters))
        {
            (part.timing, part.transform, part.lod, inner.emitters) =
                (group.timing, group.transform, group.lod, group.emitters);
            inner.duration = if part.timing.period > 0.0 { part.timing.period } else { cycle };
        }
        let is_plain = |item: &Item| {
            let can_outlast = item.as_part().is_some() || (item.as_group().is_some() && item.timing().length > 0.0);
            item.timing().period == 0.0 && item.timing().phase != Phase::Stop && !can_outlast
        };
        // A part that does not loop plays whole, so it ends with the effect only if it begins with it.
        let begins_with_effect = |timing: &Timing| {
            timing.phase == Phase::Loop && timing.delay + timing.random_delay == 0.0 && timing.length <= effect.duration
        };
        let plays_once = !effect.looping && !effect.seamless && inner.duration == effect.duration && !is_started;
        if part.timing.length >= 0.01 {
            (inner.looping, inner.duration) = (false, std::mem::take(&mut part.timing.length));
        } else if plays_once
            && begins_with_effect(&part.timing)
            && above.iter().all(|group| begins_with_effect(&group.timing))
        {
            inner.looping = !inner.all_items().all(is_plain);
        }

        let used = parameters_in(&mut inner);
        inner.parameters =
            effect.parameters.iter().filter(|parameter| used.contains(&parameter.name)).cloned().collect();
        let pass = |name: &String| Setting {
            name: name.clone(),
            kind: Kind::Number,
            value: [1.0, 0.0, 0.0, 0.0],
            parameter: Some(name.clone()),
        };
        part.set.0 = inner.parameters.iter().map(|parameter| pass(&parameter.name)).collect();
        let salt = Salt::default().of(id, 0);
        inner.for_each_item_mut(|item| reseed(item, Salt::default().before_seed(item.id()), salt));
        put(effect, parent, index, vec![part.into()]).map(|()| inner)
    })
}

/// Replaces a part with a group of the same id that holds a copy of its items, with its parameters set. Its cues become
/// the effect's. `source` is the part's effect, as [`Loader::part`](crate::Loader::part) gives it.
pub fn unpack(effect: &mut Effect, id: u32, source: &Effect) -> Result<(), Error> {
    change(effect, |effect| {
        let part = effect.item(id).ok_or_else(|| no_item(id))?.as_part().ok_or("only a part can be unpacked")?.clone();
        let (mut source, outer_cycle) = (source.clone(), cycle_at(effect, id));
        source.assign_ids();
        let (cues, cuts) = (cues_of(effect, id, &source)?, count_cuts(effect));
        effect.cues.extend(cues);

        let mut group = Group::default();
        (group.id, group.name, group.enabled) = (id, part.name, part.enabled);
        (group.timing, group.transform, group.lod) = (part.timing, part.transform, part.lod);
        group.own_frame = uses_effect_frame(&source.emitters);
        let (loops, timing) = (source.looping || source.seamless, &mut group.timing);
        if !loops && (timing.length == 0.0 || timing.length > source.duration) {
            timing.length = source.duration;
        }
        let keeps_cycle = loops && source.duration != if timing.period > 0.0 { timing.period } else { outer_cycle };
        let mut members = std::mem::take(&mut source.emitters);
        for member in &mut members {
            part.set.apply(&source.parameters, member);
            if keeps_cycle && member.timing().period == 0.0 {
                member.timing_mut().period = source.duration;
            }
        }
        source.emitters.clone_from(&members);

        let (_, parent, index) = take(effect, id)?;
        put(effect, parent, index, vec![group.into()])?;
        crate::insert_new(effect, (Some(id), 0), members, |_| false);
        let mut unpacked = Effect::default();
        unpacked.emitters = std::mem::take(effect.list_mut(Some(id)).ok_or_else(|| no_item(id))?);
        let (salt, mut old_ids) = (Salt::default().of(id, part.seed), source.all_items().map(Item::id));
        unpacked.for_each_item_mut(|item| reseed(item, salt.before_seed(old_ids.next().unwrap_or(0)), Salt::default()));
        put(effect, Some(id), 0, unpacked.emitters)?;
        if !loops && count_cuts(effect) > cuts {
            return Err(
                "the part lasts longer than its cycle, which would cut a group short; lengthen that first".into()
            );
        }
        Ok(())
    })
}

fn count_cuts(effect: &Effect) -> usize {
    effect.cuts_among(&effect.flatten().unwrap_or_default()).len()
}

/// The period that an item takes if it gives none.
fn cycle_at(effect: &Effect, id: u32) -> f32 {
    let periods = effect.ancestors(id).into_iter().rev().map(|group| group.timing.period);
    periods.into_iter().find(|&period| period > 0.0).unwrap_or(effect.duration)
}

/// Changes an item's seed so that it has the same randomness under `salt` as it had with `before`.
fn reseed(item: &mut Item, before: u32, salt: Salt) {
    let change = before ^ salt.before_seed(item.id());
    match item {
        Item::Emitter(emitter) => emitter.seed ^= change,
        Item::Part(part) => part.seed ^= change,
        Item::Group(_) => {}
    }
}

/// `inner` holds just `item`, which has been taken out of `outer`.
fn check_links(outer: &Effect, inner: &Effect, item: &Item) -> Result<(), String> {
    for (from, to) in [(outer, inner), (inner, outer)] {
        for parent in from.all_emitters() {
            // An event can start a whole part as it did the group.
            let crosses = |id: &u32| *id != item.id() || item.as_group().is_none();
            if let Some(child) = parent.children().filter(crosses).find_map(|id| to.item(id)) {
                let (parent, child) = (&parent.name, child.name());
                return Err(format!("\"{parent}\" starts \"{child}\"; group the two, and make that group the part"));
            }
        }
    }
    Ok(())
}

fn parameters_in(record: &mut dyn Record) -> Vec<String> {
    let mut names = Vec::new();
    walk(record, &Path::default(), &mut |_, _, param| match param {
        Param::Value(value) => names.extend(value.parameter.clone()),
        Param::Settings(settings) => names.extend(settings.0.iter().filter_map(|setting| setting.parameter.clone())),
        _ => {}
    });
    names
}

/// The cues of `effect` that would come when those of its part do.
fn cues_of(effect: &Effect, id: u32, source: &Effect) -> Result<Vec<Cue>, String> {
    let (mut only_cues, mut probe) = (source.clone(), effect.clone());
    only_cues.emitters.clear();
    if let Some(Item::Part(part)) = probe.item_mut(id) {
        part.file = Asset::Effect(Arc::new(only_cues));
    }
    let (place, loops) = (effect.place_of(id).ok_or_else(|| no_item(id))?, effect.looping || effect.seamless);
    let (flat, mut cues) = (probe.flatten().map_err(|problem| problem.message)?, Vec::new());
    for flat in flat.cues.iter().filter(|flat| flat.emitter.enabled && flat.place.starts_with(&place)) {
        let (name, timing) = (&flat.emitter.name, &flat.emitter.timing);
        if flat.started.is_some() {
            return Err(format!("the cue \"{name}\" comes when a sub-emitter starts its part, so it cannot move here"));
        }
        let period = if timing.period > 0.0 { timing.period } else { effect.duration };
        let is_whole = flat.plays_whole && !(timing.phase == Phase::Loop && (loops || timing.period > 0.0));
        if is_whole
            && flat.emitter.emission.bursts.iter().any(|burst| timing.delay + burst.time > effect.duration + 1e-4)
        {
            return Err(format!("the cue \"{name}\" comes after this effect's duration; lengthen that first"));
        }
        let (length, share) =
            (if timing.length > 0.0 { timing.length.min(period) } else { period }, effect.duration / period);
        let fits = (share - share.round()).abs() < 1e-4 && timing.phase == Phase::Loop;
        if timing.phase == Phase::Stop || (loops && !fits) {
            return Err(format!(
                "the cue \"{name}\" does not come once in each of this effect's cycles, so it cannot move here"
            ));
        }
        let cycles =
            if timing.phase == Phase::Loop { ((share * 0.9999).ceil() as usize).min(limits::CUES + 1) } else { 1 };
        for cycle in 0..cycles {
            for burst in flat.emitter.emission.bursts.iter().filter(|burst| burst.time <= length) {
                let mut cue = Cue::default();
                (cue.name, cue.time) =
                    (name.clone(), add_seconds(add_seconds(timing.delay, period * cycle as f32), burst.time));
                if loops && cue.time > effect.duration {
                    cue.time %= effect.duration;
                }
                cues.extend((cue.time <= effect.duration).then_some(cue));
            }
        }
    }
    Ok(cues)
}
