//! Changes to the backdrop, and to the sounds on cues.

use motefx_effect::model::{Attachment, BackdropModel, Cue, EmitterRef, Sky};
use motefx_effect::{Asset, Effect, limits};

use super::{items, unique_name};
use crate::document::Document;
use crate::language::tr;
use crate::widgets::sentence_case;

/// An animation whose name holds one of these is repeated when it is chosen.
const CYCLES: [&str; 6] = ["idle", "walk", "run", "loop", "cycle", "fly"];

/// What a model or a sound is called in a menu.
pub(crate) fn name_of(asset: &Asset) -> String {
    match asset {
        Asset::File(path) => path.rsplit('/').next().unwrap_or(path).to_owned(),
        Asset::Builtin(name) => tr(&sentence_case(name)).to_owned(),
        _ => tr("None").to_owned(),
    }
}

/// Switches to `sky`, or from it back to the display's colour.
pub(crate) fn toggle_sky(effect: &mut Effect, sky: Sky) {
    effect.backdrop.sky = if effect.backdrop.sky == sky { Sky::Color } else { sky };
}

pub(crate) fn set_animation(model: &mut BackdropModel, name: &str) {
    model.repeat = CYCLES.iter().any(|word| name.to_lowercase().contains(word));
    model.animation = name.to_owned();
}

/// A level is solid, and takes the place of the flat floor.
pub(crate) fn add_model(effect: &mut Effect, file: Asset, is_level: bool) -> Result<(), String> {
    if effect.backdrop.models.len() >= limits::MODELS {
        return Err(tr!("A backdrop holds at most {limit} models. Remove one to make room.", limit = limits::MODELS));
    }
    let model = effect.backdrop.models.push_mut(BackdropModel::default());
    if file == model.file {
        set_animation(model, "idle");
    }
    (model.file, model.solid, model.gives_points) = (file, is_level, !is_level);
    effect.display.floor &= !is_level;
    Ok(())
}

/// The ids of the selected items, if a bone can carry them.
pub(crate) fn attachable(document: &Document) -> Result<Vec<Option<u32>>, String> {
    let effect = &document.effect;
    let ids = items::outermost(document);
    // A child goes wherever its parent's particles do.
    let roots: Vec<_> = ids.iter().copied().filter(|&id| !effect.is_child(id)).collect();
    let chosen = if roots.is_empty() { ids } else { roots };
    chosen.into_iter().map(|id| motefx_bake::can_attach(effect, id).map(|()| Some(id))).collect()
}

/// Has `bone` carry these items, where `None` is the whole effect.
pub(crate) fn attach(effect: &mut Effect, items: &[Option<u32>], bone: &str) -> Result<(), String> {
    let mut attachments = effect.backdrop.attachments.clone();
    for &item in items {
        let own = match attachments.iter().position(|own| own.item.0 == item) {
            Some(index) => &mut attachments[index],
            None => attachments.push_mut(Attachment::default()),
        };
        (own.item, own.bone) = (EmitterRef(item), bone.to_owned());
    }
    if attachments.len() > limits::ATTACHMENTS {
        return Err(tr!("Bones carry at most {limit} things. Group some of them.", limit = limits::ATTACHMENTS));
    }
    effect.backdrop.attachments = attachments;
    Ok(())
}

/// Has the selected emitters take the points of a skin or, if they all do, their shapes again.
pub(crate) fn toggle_points(document: &mut Document) {
    let on = items::selected_emitters(document).any(|emitter| emitter.launch.points.is_none());
    for emitter in items::selected_emitters(document) {
        emitter.launch.points = on.then(|| emitter.launch.points.clone().unwrap_or_default());
    }
}

/// Adds a cue at `time` on the ruler, and returns its index.
pub(crate) fn add_cue(effect: &mut Effect, time: f32, name: &str) -> Result<usize, String> {
    if effect.cues.len() >= limits::CUES {
        return Err(tr!("An effect holds at most {limit} cues. Delete some to make room.", limit = limits::CUES));
    }
    let wraps = (effect.looping || effect.seamless) && time > effect.duration;
    let mut cue = Cue::default();
    cue.time = crate::widgets::curve::axis::tidy_time(if wraps { time % effect.duration } else { time })
        .clamp(0.0, limits::SECONDS);
    cue.name = unique_name(name, |name| effect.cues.iter().any(|other| other.name == name));
    let index = effect.cues.partition_point(|other| other.time <= cue.time);
    effect.cues.insert(index, cue);
    Ok(index)
}

/// Puts a sound on the cue at `index`, or else on a new cue at `time` that is named after it.
pub(crate) fn set_sound(effect: &mut Effect, index: Option<usize>, time: f32, sound: Asset) -> Result<(), String> {
    let name = super::textures::short_name(&sound).unwrap_or("sound").to_owned();
    let index = index.filter(|&index| index < effect.cues.len()).map_or_else(|| add_cue(effect, time, &name), Ok)?;
    effect.cues[index].sound = sound;
    Ok(())
}
