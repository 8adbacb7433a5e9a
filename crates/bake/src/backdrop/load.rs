//! Reading the files that a backdrop names, and saying what is wrong with them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use motefx_assets::ModelCache;
use motefx_effect::model::{Attachment, BackdropModel, Group, Item, Sky};
use motefx_effect::{Effect, Path as Place, Problem, quoted, suggest};

use super::attach::Attached;
use super::ground::Ground;
use super::{Backdrop, PlacedModel};

/// Loads backdrops. It reads a file again, or bakes a level again, only when that has changed.
#[derive(Clone, Default)]
pub struct BackdropLoader {
    files: ModelCache,
    last: Arc<Backdrop>,
}

impl BackdropLoader {
    /// The backdrop of an effect whose paths start from `folder`. What fails is left out, with a warning.
    pub fn load(&mut self, effect: &Effect, folder: &Path) -> (Arc<Backdrop>, Vec<Problem>) {
        let (declared, place) = (&effect.backdrop, Place::default().key("backdrop"));
        let (mut backdrop, mut problems) = (Backdrop { declared: declared.clone(), ..Backdrop::default() }, Vec::new());
        for (index, own) in declared.models.iter().enumerate() {
            backdrop.models.extend(self.model(index, own, folder, &place.key("models").index(index), &mut problems));
        }
        if declared.sky == Sky::Image {
            let failed = |cause| Problem::warning(&place.key("image"), format!("{}: {cause}", declared.image));
            backdrop.image =
                self.files.image(folder, &declared.image).map_err(|cause| problems.push(failed(cause))).ok();
        }
        // That of the whole effect comes first, since the others are measured from it.
        let mut attachments: Vec<_> = declared.attachments.iter().enumerate().collect();
        attachments.sort_by_key(|(_, own)| own.item.0.is_some());
        for (index, own) in attachments {
            match attached(own, effect, &backdrop) {
                Ok(attached) => backdrop.attachments.push(attached),
                Err(cause) => problems.push(Problem::warning(&place.key("attachments").index(index), cause)),
            }
        }
        let ground = Ground::new(&backdrop.models, declared.collision_range);
        backdrop.ground = if ground == *self.last.ground { self.last.ground.clone() } else { Arc::new(ground) };
        if backdrop != *self.last || backdrop.attachments != self.last.attachments {
            self.last = Arc::new(backdrop);
        }
        self.files.trim();
        (self.last.clone(), problems)
    }

    /// Forgets the files that have changed, appeared or gone since they were read.
    pub fn refresh(&mut self) {
        self.files.refresh();
    }

    /// Every file that the last backdrop was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.files.files()
    }

    fn model(
        &mut self,
        index: usize,
        declared: &BackdropModel,
        folder: &Path,
        place: &Place,
        problems: &mut Vec<Problem>,
    ) -> Option<PlacedModel> {
        let mut warn = |key: &'static str, cause: &str| {
            problems.push(Problem::warning(&place.key(key), format!("{}: {cause}", declared.file)));
        };
        let model = self.files.model(folder, &declared.file).map_err(|cause| warn("file", &cause)).ok()?;
        model.warnings.iter().take(4).for_each(|cause| warn("file", cause));
        let names = model.animations.iter().map(|own| own.name.as_str());
        let animation = names.clone().position(|name| name == declared.animation);
        if animation.is_none() && !declared.animation.is_empty() {
            let advice = if names.len() == 0 { "it has none".into() } else { suggest(&declared.animation, names) };
            warn("animation", &format!("no animation is called {}; {advice}", quoted(&declared.animation)));
        }
        let [x, y, z] = declared.rotation.map(f32::to_radians);
        let (scale, turn) = (Vec3::from(declared.size_axes) * declared.size, Quat::from_euler(EulerRot::ZYX, z, y, x));
        let place = Affine3A::from_scale_rotation_translation(scale, turn, declared.position.into());
        Some(PlacedModel { index, declared: declared.clone(), model, place, animation })
    }
}

/// Says why a bone cannot carry the item with this id, if it cannot.
pub fn can_attach(effect: &Effect, id: u32) -> Result<(), String> {
    let name = quoted(effect.item(id).map_or("", Item::name));
    let is_attached = |group: &Group| effect.backdrop.attachments.iter().any(|own| own.item.0 == Some(group.id));
    let acts = |group: &&Group| {
        group.transform != Default::default() || group.timing != Default::default() || is_attached(group)
    };
    if effect.is_child(id) {
        Err(format!("{name} starts at another emitter's particles; attach that emitter"))
    } else if effect.ancestors(id).iter().any(acts) {
        Err(format!("{name} is in a group that is moved, timed or attached; attach that group, or take it out"))
    } else {
        Ok(())
    }
}

fn attached(own: &Attachment, effect: &Effect, backdrop: &Backdrop) -> Result<Attached, String> {
    let mut models = backdrop.models.iter().enumerate();
    let Some((model, bone)) = models.find_map(|(at, placed)| Some((at, placed.model.find_bone(&own.bone)?))) else {
        let known: Vec<_> = backdrop.models.iter().flat_map(|placed| placed.model.bone_names()).take(256).collect();
        let advice = if known.is_empty() { "add a character".into() } else { suggest(&own.bone, known) };
        return Err(format!("no model has a bone called {}; {advice}", quoted(&own.bone)));
    };
    let item = own.item.0.map(|id| effect.item(id).ok_or("what it carries is no longer in the effect")).transpose()?;
    let name = item.map_or("the effect".into(), |item| quoted(item.name()));
    let earlier = &backdrop.attachments;
    own.item.0.map_or(Ok(()), |id| can_attach(effect, id))?;
    if earlier.iter().any(|other| other.item == own.item.0) {
        Err(format!("{name} is attached twice; remove one"))
    } else if earlier.first().is_some_and(|whole| whole.item.is_none() && whole.model != model) {
        Err(format!("{name} cannot be on another model than the whole effect is"))
    } else {
        Ok(Attached { item: own.item.0, model, bone, turn: own.turn })
    }
}
