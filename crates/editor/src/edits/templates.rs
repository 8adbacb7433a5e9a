//! The emitters and groups that "Add emitter" offers. Each looks right as it is, and they are sized to go together.

use std::sync::{Arc, LazyLock};

use motefx_effect::model::{Blend, Camera, Emitter, Item, Trail};
use motefx_effect::{Asset, Color, Effect, Profile, Track};

/// Each template's name in `templates.json`, its heading, what it is, and how its picture is seen: the height
/// that the camera looks at, its distance and its pitch.
const LISTING: &[(&str, &str, &str, [f32; 3])] = &[
    ("Basic", "Plain", "A stream of soft dots, to build anything from.", [1.0, 3.6, 10.0]),
    ("Burst", "Plain", "Dots thrown out all at once.", [1.0, 3.6, 10.0]),
    ("Sprite", "Plain", "One picture that stays with the emitter, to key or to play as a flipbook.", [1.0, 1.6, 0.0]),
    ("Flames", "Fire", "Tongues of fire that rise and shrink.", [0.7, 2.2, 8.0]),
    ("Smoke", "Fire", "Puffs that grow, turn and fade.", [1.7, 3.6, 8.0]),
    ("Embers", "Fire", "Hot specks that drift up on the air.", [1.0, 2.4, 8.0]),
    ("Glow", "Fire", "A soft, flickering halo of light.", [0.4, 3.0, 8.0]),
    ("Logs", "Fire", "A ring of firewood, made of meshes.", [0.1, 1.5, 35.0]),
    (
        "Projectile",
        "Spells and weapons",
        "A ball of light that flies, with a streak and sparks behind it.",
        [1.1, 4.0, 8.0],
    ),
    ("Charge-up", "Spells and weapons", "Light that gathers for a second, and lets go in a flash.", [1.0, 3.4, 5.0]),
    ("Beam", "Spells and weapons", "A steady ray, with a flare at each end.", [1.0, 4.6, 8.0]),
    ("Slash", "Spells and weapons", "The arc that a blade leaves, with glints along its edge.", [0.9, 3.8, 35.0]),
    ("Shock wave", "Spells and weapons", "A blast of air that races out and raises dust.", [0.1, 5.6, 28.0]),
    ("Decal", "Spells and weapons", "A scorch with glowing cracks, projected onto the ground.", [0.0, 3.4, 50.0]),
    ("Flash", "Impact", "One bright flash.", [0.5, 3.0, 8.0]),
    ("Sparks", "Impact", "Streaks that fly out, fall and bounce.", [0.6, 3.6, 12.0]),
    ("Ground ring", "Impact", "A ring that races out along the ground.", [0.0, 4.0, 40.0]),
    ("Ring", "Impact", "A band of light that widens. It can be bent into an arc or a cone.", [0.0, 3.6, 40.0]),
    ("Debris", "Impact", "Chips of rock that tumble and fall.", [0.6, 2.4, 12.0]),
    ("Sparkles", "Magic", "Stars that twinkle as they rise.", [0.9, 2.6, 8.0]),
    ("Trails", "Magic", "Points of light that circle and leave trails.", [0.8, 3.0, 15.0]),
    ("Rain", "Weather", "Streaks that fall from a rectangle.", [2.0, 3.0, 0.0]),
    ("Snow", "Weather", "Flakes that drift down.", [1.6, 3.0, 0.0]),
    ("Stars 2D", "2D", "A flat burst of stars, for pickups and hits.", [1.0, 3.0, 0.0]),
];

/// An emitter or a group that the Add list offers.
pub struct Template {
    /// What is added.
    pub item: Item,
    /// An effect that shows it.
    pub preview: Arc<Effect>,
    pub(crate) section: &'static str,
    pub(crate) doc: &'static str,
}

/// Every template, in the order of the list.
pub fn all() -> &'static [Template] {
    static ALL: LazyLock<Vec<Template>> = LazyLock::new(|| {
        let parsed = Effect::parse(include_bytes!("templates.json"));
        let mut effect = parsed.map(|parsed| parsed.effect).unwrap_or_default();
        effect.for_each_item_mut(|item| *item.id_mut() = 0);
        let listed = LISTING.iter().filter_map(|&(name, section, doc, [height, distance, pitch])| {
            let (item, mut preview) =
                (effect.emitters.iter().find(|item| item.name() == name)?.clone(), empty_effect());
            preview.insert_items(None, 0, vec![item.clone()]);
            (preview.name, preview.display.floor) = (name.to_owned(), pitch >= 28.0 && name != "Slash");
            let camera = preview.camera.insert(Camera::default());
            (camera.target, camera.distance, camera.pitch) = ([0.0, height, 0.0], distance, pitch);
            Some(Template { item, preview: preview.into(), section, doc })
        });
        listed.collect()
    });
    &ALL
}

fn named(name: &str) -> Emitter {
    let mut emitters = all().iter().filter_map(|template| template.item.as_emitter());
    emitters.find(|emitter| emitter.name == name).cloned().unwrap_or_default()
}

/// What a new trail starts as: a soft streak that tapers and fades, and that glows if the emitter's particles do.
pub fn trail(emitter: &Emitter) -> Trail {
    let (mut trail, clear) = (Trail::default(), |alpha| Color([255, 255, 255, alpha]));
    trail.strip.width = Profile::from(Track::linear([(0.0, 1.0), (0.3, 0.8), (1.0, 0.15)]));
    trail.strip.tint =
        Profile::from(Track::linear([(0.0, clear(0)), (0.06, clear(230)), (0.45, clear(110)), (1.0, clear(0))]));
    (trail.strip.smoothing, trail.material.texture) = (2, Asset::builtin("trail_soft"));
    if let Some(own) = emitter.renderer.material().filter(|own| own.blend == Blend::Additive) {
        trail.material.blend = Blend::Additive;
        trail.material.intensity =
            motefx_effect::Value::constant((super::greatest(&own.intensity) / 2.0).clamp(1.0, 3.0));
    }
    trail
}

pub(crate) fn basic() -> Emitter {
    named("Basic")
}

/// What a sub-emitter starts with.
pub fn child() -> Emitter {
    let mut child = named("Burst");
    child.emission = Default::default();
    child.transform = Default::default();
    child
}

/// An effect with no emitters, set up to show fire and light well.
pub fn empty_effect() -> Effect {
    let mut effect = Effect::default();
    effect.duration = 3.0;
    effect.display.bloom = 0.25;
    effect.display.tone_mapping = motefx_effect::model::ToneMapping::Filmic;
    effect
}
