//! An emitter's lights.

use motefx_effect::Profile;
use motefx_effect::model::{Emitter, LightCarrier, ModuleKind};
use motefx_effect::param::Kind;

use crate::values::fields::{POSITIVE, SHARE};
use crate::values::{Field, Fields, Ranges, Slot};

/// A value that a curve multiplies over life.
#[derive(Clone, Debug)]
pub struct OverLife {
    value: Field,
    curve: Profile,
    purpose: u32,
}

impl OverLife {
    pub fn get(&self, slots: &[Slot], key: u32, life: f32) -> f32 {
        let [low, high] = self.tracks().map(|track| track.sample(life)[0]);
        self.value.one(slots, key, 0) * (low + (high - low) * crate::random::uniform(key, self.purpose)).max(0.0)
    }

    pub fn most(&self, ranges: &Ranges<'_>) -> f32 {
        let [low, high] = self.tracks().map(|track| track.extent().1[0]);
        ranges.most(self.value) * low.max(high)
    }

    fn tracks(&self) -> [&motefx_effect::Track; 2] {
        [&self.curve.min, self.curve.max.as_ref().unwrap_or(&self.curve.min)]
    }
}

#[derive(Clone, Debug)]
pub struct LightPlan {
    pub follows_emitter: bool,
    /// The most that are on at once.
    pub count: usize,
    pub color: Field,
    pub intensity: OverLife,
    pub range: OverLife,
    pub inherit_color: bool,
    pub inherit_size: bool,
    /// One birth in `stride` is lit, counting afresh every `period`.
    pub stride: u32,
    pub period: u32,
}

impl LightPlan {
    /// Compiles the light modules of an emitter, which `choose_carriers` then finishes.
    pub fn all(emitter: &Emitter, fields: &mut Fields<'_>) -> Vec<Self> {
        let mut lights = Vec::new();
        for module in emitter.active_modules().filter(|_| emitter.enabled) {
            let ModuleKind::Light(light) = &module.kind else { continue };
            fields.enter(module.id);
            let follows_emitter = light.follow == LightCarrier::Emitter;
            let color = fields.stream("color", 1).add(&light.color, Kind::Color, SHARE);
            let intensity = OverLife {
                value: fields.stream("intensity", 2).number(&light.intensity, POSITIVE),
                curve: light.intensity_over_life.clone(),
                purpose: fields.stream("intensity_over_life", 3).take_purpose(),
            };
            let range = OverLife {
                value: fields.stream("range", 4).number(&light.range, POSITIVE),
                curve: light.range_over_life.clone(),
                purpose: fields.stream("range_over_life", 5).take_purpose(),
            };
            lights.push(Self {
                follows_emitter,
                count: if follows_emitter { 1 } else { light.count as usize },
                color,
                intensity,
                range,
                inherit_color: light.inherit_color || follows_emitter,
                inherit_size: light.inherit_size && !follows_emitter,
                stride: 1,
                period: u32::MAX,
            });
        }
        lights
    }

    /// Whether the particle with this birth number, or the child with this key, is lit. It never changes, so a light
    /// does not jump between particles.
    pub fn is_carried_by(&self, number: u32) -> bool {
        let place = number % self.period;
        place.is_multiple_of(self.stride) && place <= self.period - self.stride
    }
}

/// The most lights that an emitter's modules ask for, which is known before any emitter is planned.
pub fn most_of(emitter: &Emitter) -> u32 {
    let count = |module: &ModuleKind| {
        let ModuleKind::Light(light) = module else { return 0 };
        if light.follow == LightCarrier::Emitter { 1 } else { light.count }
    };
    emitter.active_modules().filter(|_| emitter.enabled).map(|module| count(&module.kind)).sum()
}
