//! What previews show round an effect. No export holds any of it.

use super::prelude::*;
use super::{Effect, EmitterRef, Item, Part};

record! {
    /// The scene that previews, renders and videos show the effect in. It is left out of exports.
    pub struct Backdrop {
        /// What is behind everything, and how the models are lit.
        sky: Sky = Sky::Color => field(),
        /// The picture that is shown when the sky is `image`.
        image: Asset = Asset::None => field().kind(Kind::Background),
        /// Characters, props and pieces of a level.
        models: Vec<BackdropModel> = Vec::new() => field().at_most(limits::MODELS),
        /// What the models' bones carry.
        attachments: Vec<Attachment> = Vec::new() => field().at_most(limits::ATTACHMENTS),
        /// How far from the origin, along each axis, particles hit the solid models. Less is more exact.
        collision_range: f32 = 8.0 => number(Unit::METRES, 1.0, 50.0).limit(0.01, 10_000.0),
    }

    /// A character, a prop or a piece of a level.
    pub struct BackdropModel {
        /// The figure `builtin:mannequin`, a built-in mesh, or a glTF, OBJ or FBX file. A glTF file brings its skins and animations.
        file: Asset = Asset::builtin("mannequin") => field().kind(Kind::Model).always_saved(),
        /// Where its origin is.
        position: [f32; 3] = ORIGIN => vector(Unit::METRES, 5.0),
        /// Its angles. It turns about X, then Y, then Z.
        rotation: [f32; 3] = ORIGIN => ANGLES,
        /// The length that one unit of the file is given.
        size: f32 = 1.0 => LENGTH.limit(0.0001, 10_000.0),
        /// Multiplies the size along each of its own axes.
        size_axes: [f32; 3] = [1.0; 3] => number(Unit::NONE, 0.0, 4.0).kind(Kind::Vector).limit(0.0001, 10_000.0),
        /// Multiplies its own colours.
        color: Color = Color::WHITE => color(),
        /// The name of the animation that it plays. With none it stands as the file has it.
        animation: String = String::new() => field(),
        /// When the animation begins.
        delay: f32 = 0.0 => TIME,
        /// How fast the animation plays.
        speed: f32 = 1.0 => number(Unit::NONE, 0.1, 4.0).limit(0.01, 100.0),
        /// Repeats the animation without a pause. Otherwise it plays once in each cycle of the effect.
        repeat: bool = false => field(),
        /// Makes it what `game_colliders` hit, and the floor in place of a collider that is a level plane at height 0.
        solid: bool = false => field(),
        /// Gives places on its skin to the emitters that have `launch.points`.
        gives_points: bool = true => field(),
    }

    /// A bone that carries the effect or one of its items, as a game would have it do.
    pub struct Attachment {
        /// The emitter, group or part. No group that it is in may be moved, timed or attached. Without one, the whole effect is carried.
        item: EmitterRef = EmitterRef(None) => field(),
        /// The name of a bone, or of any other node, in the first model that has one so named.
        bone: String = String::new() => field().always_saved(),
        /// Turns with the bone. Otherwise it only moves with it.
        turn: bool = true => field(),
    }
}

choice! {
    /// What is behind everything.
    pub enum Sky {
        /// The display's background colour.
        Color = "color",
        /// A dark sky, with moonlight.
        Night = "night",
        /// A bright sky, with sunlight.
        Day = "day",
        /// The backdrop's image.
        Image = "image",
    }
}

impl Effect {
    /// Removes its backdrop and its cues' sounds, and those of its embedded parts.
    pub fn remove_backdrop_and_sounds(&mut self) {
        self.backdrop = Backdrop::default();
        self.cues.iter_mut().for_each(|cue| (cue.sound, cue.volume) = (Asset::None, 1.0));
        self.for_each_item_mut(|item| {
            if let Item::Part(Part { file: Asset::Effect(part), .. }) = item {
                std::sync::Arc::make_mut(part).remove_backdrop_and_sounds();
            }
        });
    }
}
