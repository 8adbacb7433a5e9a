//! Putting items into groups, and taking them out.

use motefx_effect::model::{Group, Item, Lod, Phase, Timing, Transform};
use motefx_effect::{Effect, Error, add_seconds};

use super::transforms::Fixed;
use super::{change, is_named, no_item, put, take, uses_effect_frame};

/// Puts the items with these ids into a new group, where the first of them is, and returns the group's id.
pub fn group(effect: &mut Effect, ids: &[u32]) -> Result<u32, Error> {
    change(effect, |effect| {
        let is_outermost = |id: u32| effect.ancestors(id).iter().all(|group| !ids.contains(&group.id));
        let members: Vec<u32> =
            effect.all_items().map(Item::id).filter(|&id| ids.contains(&id) && is_outermost(id)).collect();
        let (parent, index) =
            members.first().and_then(|&id| effect.position_of(id)).ok_or("there is nothing to group")?;
        let group = crate::insert_new(effect, (parent, index), vec![Group::default().into()], |_| false)[0];
        for id in members {
            relocate(effect, id, Some(group), usize::MAX)?;
        }
        Ok(group)
    })
}

/// Moves an item into the group `parent`, or into the effect's own list. It goes before the item that is now at
/// `index` there. Sub-emitters keep their links.
///
/// Its transform and timing are changed so that it stays where and when it was. Returns false where that cannot be, as
/// on joining a group that moves or that starts later. The item is then moved all the same, and follows its new group.
pub fn move_item(effect: &mut Effect, id: u32, parent: Option<u32>, index: usize) -> Result<bool, Error> {
    change(effect, |effect| relocate(effect, id, parent, index))
}

/// Replaces a group with its members, and returns their ids. Each takes on the group's transform, timing, visibility
/// and levels of detail. It fails if one of them cannot.
pub fn ungroup(effect: &mut Effect, id: u32) -> Result<Vec<u32>, Error> {
    change(effect, |effect| {
        let group = effect.item(id).and_then(Item::as_group).ok_or("only a group can be ungrouped")?.clone();
        if is_named(effect, id) {
            return Err(format!("a sub-emitter starts \"{}\" as a whole; remove that link first", group.name));
        }
        let mut members = group.emitters.clone();
        for member in &mut members {
            let (name, is_child) = (member.name().to_owned(), is_named(effect, member.id()));
            let cannot =
                |what: &str| format!("\"{name}\" cannot take on the group's {what}, so it would not look the same");
            let transform = leave_transform(&group, member, is_child).ok_or_else(|| cannot("transform"))?;
            let frame_moves = group.own_frame && group.transform != Transform::default();
            if frame_moves && uses_effect_frame(std::slice::from_ref(member)) {
                return Err(cannot("frame"));
            }
            if !leave_timing(effect, &group.timing, member) {
                return Err(cannot("timing"));
            }
            *member.transform_mut() = transform;
            *member.enabled_mut() &= group.enabled;
            *member.lod_mut() = both(&group.lod, member.lod());
        }
        // A bone that carried the group carries its members.
        let attachments = std::mem::take(&mut effect.backdrop.attachments);
        for attachment in attachments {
            let carried = members.iter().map(Item::id).filter(|&member| !is_named(effect, member)).map(Some);
            let carried = if attachment.item.0 == Some(id) { carried.collect() } else { vec![attachment.item.0] };
            for item in carried {
                effect.backdrop.attachments.push_mut(attachment.clone()).item.0 = item;
            }
        }
        let ((_, parent, index), ids) = (take(effect, id)?, members.iter().map(Item::id).collect());
        put(effect, parent, index, members).map(|()| ids)
    })
}

fn relocate(effect: &mut Effect, id: u32, parent: Option<u32>, mut index: usize) -> Result<bool, String> {
    let from: Vec<Group> = effect.ancestors(id).into_iter().map(without_members).collect();
    let mut to: Vec<Group> = Vec::new();
    if let Some(parent) = parent {
        let group = effect
            .item(parent)
            .ok_or_else(|| no_item(parent))?
            .as_group()
            .ok_or("only a group can hold other items")?;
        to.extend(effect.ancestors(parent).into_iter().chain([group]).map(without_members));
    }
    if to.iter().any(|group| group.id == id) {
        return Err("a group cannot be put inside itself".into());
    }
    let shared = from.iter().zip(&to).take_while(|(one, other)| one.id == other.id).count();
    let (left, joined, is_child) = (&from[shared..], &to[shared..], is_named(effect, id));
    let is_started = left.iter().chain(joined).any(|group| is_named(effect, group.id));
    let mut item = effect.item(id).ok_or_else(|| no_item(id))?.clone();

    let product = |groups: &[Group]| {
        groups.iter().try_fold(Fixed::IDENTITY, |all, group| Some(all.after(Fixed::of(&group.transform)?)))
    };
    let between = product(left).zip(product(joined)).map(|(left, joined)| joined.inverse().after(left));
    let transform = between.and_then(|fixed| if is_child { fixed.unmoved() } else { fixed }.around(item.transform()));
    let has_frame = left.iter().chain(joined).any(|group| group.own_frame && group.transform != Transform::default());
    let mut kept = transform.is_some() && !is_started && !(has_frame && uses_effect_frame(std::slice::from_ref(&item)));
    if let Some(transform) = transform.filter(|_| !is_started) {
        *item.transform_mut() = transform;
    }
    for group in left.iter().rev().filter(|_| !is_started) {
        kept &= leave_timing(effect, &group.timing, &mut item) && group.enabled;
    }
    for group in joined.iter().filter(|_| !is_started && !runs_from_event(effect, id)) {
        let (outer, delay) = (&group.timing, add_seconds(item.timing().delay, -group.timing.delay));
        item.timing_mut().delay = delay.max(0.0);
        kept &= delay >= 0.0 && group.enabled && only_delays(outer);
    }

    let (_, old_parent, old_index) = take(effect, id)?;
    index -= usize::from(old_parent == parent && old_index < index);
    put(effect, parent, index, vec![item]).map(|()| kept)
}

fn without_members(group: &Group) -> Group {
    let mut copy = group.clone();
    copy.emitters.clear();
    copy
}

fn only_delays(timing: &Timing) -> bool {
    let mut plain = Timing::default();
    plain.delay = timing.delay;
    *timing == plain
}

/// Whether the item with this id has a clock that an event starts, which owes nothing to the groups above it.
fn runs_from_event(effect: &Effect, id: u32) -> bool {
    let on_own_clock = || {
        effect
            .flatten()
            .is_ok_and(|flat| flat.emitters.iter().any(|own| own.on_own_clock && own.ids().last() == Some(id)))
    };
    is_named(effect, id) && (effect.emitter(id).is_none() || on_own_clock())
}

/// The transform that `member` needs outside `group`.
fn leave_transform(group: &Group, member: &Item, is_child: bool) -> Option<Transform> {
    if let Some(fixed) = Fixed::of(&group.transform) {
        return if is_child { fixed.unmoved() } else { fixed }.around(member.transform());
    }
    // Keys can be handed down to a member that has no transform and no clock of its own.
    let timing = member.timing();
    let shares_clock = timing.delay == 0.0 && timing.period == 0.0 && timing.phase == Phase::Loop;
    (*member.transform() == Transform::default() && shares_clock && !is_child).then(|| group.transform.clone())
}

/// Gives `member` the timing that it needs outside a group of this timing. Returns false if there is none.
fn leave_timing(effect: &Effect, outer: &Timing, member: &mut Item) -> bool {
    runs_from_event(effect, member.id()) || member.take_on_timing(outer, effect.duration)
}

/// Off wherever either is off, and thinned by both.
fn both(outer: &Lod, inner: &Lod) -> Lod {
    let nearer = |one: f32, other: f32| if one == 0.0 || other == 0.0 { one + other } else { one.min(other) };
    let mut lod = inner.clone();
    (lod.min_quality, lod.max_quality) =
        (lod.min_quality.max(outer.min_quality), lod.max_quality.min(outer.max_quality));
    lod.low_density *= outer.low_density;
    lod.min_distance = lod.min_distance.max(outer.min_distance);
    lod.max_distance = nearer(lod.max_distance, outer.max_distance);
    lod.thin_distance = nearer(lod.thin_distance, outer.thin_distance);
    lod
}
