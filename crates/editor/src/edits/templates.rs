//! The emitters that "Add emitter" offers. Each looks right as it is, and they are sized to go together.

use motefx_effect::Effect;
use motefx_effect::model::Emitter;

/// Each template's name in `templates.json`, its heading and what it is.
const LISTING: &[(&str, &str, &str)] = &[
    ("Basic", "Plain", "A stream of soft dots, to build anything from."),
    ("Burst", "Plain", "Dots thrown out all at once."),
    ("Sprite", "Plain", "One picture that stays with the emitter, to key or to play as a flipbook."),
    ("Flames", "Fire", "Tongues of fire that rise and shrink."),
    ("Smoke", "Fire", "Puffs that grow, turn and fade."),
    ("Embers", "Fire", "Hot specks that drift up on the air."),
    ("Glow", "Fire", "A soft, flickering halo of light."),
    ("Logs", "Fire", "A ring of firewood, made of meshes."),
    ("Flash", "Impact", "One bright flash."),
    ("Sparks", "Impact", "Streaks that fly out, fall and bounce."),
    ("Shockwave", "Impact", "A ring that races out along the ground."),
    ("Ring", "Impact", "A band of light that widens. It can be bent into an arc or a cone."),
    ("Debris", "Impact", "Chips of rock that tumble and fall."),
    ("Sparkles", "Magic", "Stars that twinkle as they rise."),
    ("Trails", "Magic", "Points of light that circle and leave trails."),
    ("Rain", "Weather", "Streaks that fall from a rectangle."),
    ("Snow", "Weather", "Flakes that drift down."),
    ("Stars 2D", "2D", "A flat burst of stars, for pickups and hits."),
];

/// An emitter that the Add list offers.
pub struct Template {
    /// What is added.
    pub emitter: Emitter,
    pub(crate) section: &'static str,
    pub(crate) doc: &'static str,
}

/// Every template, in the order of the list.
pub fn all() -> Vec<Template> {
    let parsed = Effect::parse(include_bytes!("templates.json"));
    let effect = parsed.map(|parsed| parsed.effect).unwrap_or_default();
    let listed = LISTING.iter().filter_map(|&(name, section, doc)| {
        let mut emitter = effect.all_emitters().find(|emitter| emitter.name == name)?.clone();
        emitter.id = 0;
        Some(Template { emitter, section, doc })
    });
    listed.collect()
}

fn named(name: &str) -> Emitter {
    all().into_iter().map(|template| template.emitter).find(|emitter| emitter.name == name).unwrap_or_default()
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
