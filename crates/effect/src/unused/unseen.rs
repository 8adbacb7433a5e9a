//! Emitters that can never emit, or whose particles can never be seen.

use super::greatest;
use crate::graph::Input;
use crate::model::{
    Blend, Emitter, LightCarrier, Material, ModuleKind, ParameterKind, Phase, Renderer, SizeAxis, Strip, SubEmitter,
    Trigger,
};
use crate::{Effect, FlatEmitter, Problem, Profile, Value};

/// The emitter's key that is at fault, and what is wrong.
type Cause = (&'static str, &'static str);

const NO_EMISSION: Cause = ("emission", "it has no rate and no burst that fires");

impl Effect {
    /// A warning for each emitter that is not hidden and yet shows nothing, whatever a game sets its parameters to.
    pub fn unseen_emitters(&self) -> Vec<Problem> {
        self.unseen_among(&self.flatten().unwrap_or_default().emitters)
    }

    /// The same, for one who has already flattened the effect.
    pub fn unseen_among(&self, emitters: &[FlatEmitter]) -> Vec<Problem> {
        let runs_clock =
            |flat: &FlatEmitter| flat.on_own_clock || self.links_to(flat.emitter.id).iter().any(|link| link.own_clock);
        let shown = emitters.iter().zip(self.emitters_with_births(emitters));
        let warnings = shown.filter(|(flat, _)| flat.emitter.enabled || flat.too_late).filter_map(|(flat, bears)| {
            let (key, cause) = match (bears, flat.started) {
                _ if flat.too_late => ("timing", "its group or part ends before it begins; shorten its delay"),
                _ if flat.emitter.has_light(LightCarrier::Emitter) => return None,
                (true, _) => self.why_unseen(&flat.emitter)?,
                (false, Some(_)) if runs_clock(flat) && !self.has_emission(&flat.emitter) => NO_EMISSION,
                (false, Some(_)) => ("emission", "the sub-emitter that names it never fires"),
                (false, None) => self.why_no_births(flat)?,
            };
            Some(Problem::warning(&flat.place.key(key), format!("the emitter shows nothing: {cause}")))
        });
        warnings.collect()
    }

    /// For each emitter, whether it can have a birth.
    fn emitters_with_births(&self, emitters: &[FlatEmitter]) -> Vec<bool> {
        let emits = |flat: &FlatEmitter| flat.emits() && self.why_no_births(flat).is_none();
        let mut bearing: Vec<bool> = emitters.iter().map(emits).collect();
        let mut parents: Vec<usize> = (0..bearing.len()).filter(|&index| bearing[index]).collect();
        while let Some(parent) = parents.pop().map(|index| &emitters[index]) {
            for link in parent.emitter.active_links().filter(|link| self.can_fire(&parent.emitter, link)) {
                for &(_, child) in parent.children.iter().filter(|(id, _)| Some(*id) == link.emitter.0) {
                    let own = &emitters[child].emitter;
                    let gives = if emitters[child].has_own_clock(link.own_clock) {
                        self.has_emission(own)
                    } else {
                        link.count > 0
                    };
                    if gives && own.enabled && !std::mem::replace(&mut bearing[child], true) {
                        parents.push(child);
                    }
                }
            }
        }
        bearing
    }

    fn can_fire(&self, parent: &Emitter, link: &SubEmitter) -> bool {
        let happens = match link.trigger {
            Trigger::Birth | Trigger::Death => true,
            Trigger::Collision => parent.active_modules().any(|module| module.kind.is_collider()),
            Trigger::Path => self.most(&parent.lifetime) * link.rate >= NEARLY_ONE,
        };
        happens && self.most(&link.probability) > 0.0
    }

    /// The most that a number that is never negative can be, with its parameter at its largest.
    pub(crate) fn most(&self, value: &Value) -> f32 {
        let bound = self.parameters.iter().find(|parameter| Some(&parameter.name) == value.parameter.as_ref());
        let factor = match bound.map(|parameter| &parameter.kind) {
            Some(ParameterKind::Number(range)) => range.max,
            Some(ParameterKind::Vector(_) | ParameterKind::Color(_)) | None => 1.0,
        };
        greatest(value, 0) * factor
    }

    fn has_emission(&self, Emitter { emission, .. }: &Emitter) -> bool {
        let fires = emission.bursts.iter().any(|burst| burst.count + burst.random_count > 0 && burst.probability > 0.0);
        fires || self.most(&emission.rate) > 0.0 || emission.per_metre > 0.0
    }

    fn why_no_births(&self, flat: &FlatEmitter) -> Option<Cause> {
        let (timing, emission) = (&flat.emitter.timing, &flat.emitter.emission);
        // A game can emit at will into a budget.
        if emission.budget > 0 {
            return None;
        }
        let (rate, by_distance) = (self.most(&emission.rate), emission.per_metre > 0.0);
        let cycle = if timing.period > 0.0 { timing.period } else { self.duration };
        let loops = self.looping || self.seamless;
        let is_whole = flat.plays_whole && !(timing.phase == Phase::Loop && (loops || timing.period > 0.0));
        let active = if timing.length > 0.0 && (is_whole || timing.length < cycle) { timing.length } else { cycle };
        let bursts = || {
            emission
                .bursts
                .iter()
                .filter(|burst| burst.count + burst.random_count > 0 && burst.probability > 0.0 && burst.time <= active)
        };
        if rate <= 0.0 && !by_distance && bursts().next().is_none() {
            return Some(NO_EMISSION);
        }
        let time_left = match timing.phase {
            Phase::Loop if loops => return None,
            Phase::Loop if timing.period > 0.0 => self.duration - timing.delay,
            Phase::Loop | Phase::Start if !loops && !is_whole => active.min(self.duration - timing.delay),
            Phase::Start if self.seamless => {
                return Some(("timing", "a seamless effect has no start; use the loop phase, or prewarm instead"));
            }
            Phase::Loop | Phase::Start | Phase::Stop => active,
        };
        let fires = bursts().any(|burst| burst.time <= time_left + ROUNDING);
        if fires || by_distance && time_left > 0.0 || rate * time_left >= NEARLY_ONE {
            None
        } else if time_left <= 0.0 || rate <= 0.0 {
            Some(("timing", "the effect ends before it begins to emit; shorten its delay, or lengthen the duration"))
        } else {
            Some(("emission", "its rate is too low for one birth in the time that it emits"))
        }
    }

    fn why_unseen(&self, emitter: &Emitter) -> Option<Cause> {
        if self.most(&emitter.lifetime) <= 0.0 {
            return Some(("lifetime", "its lifetime is 0"));
        } else if emitter.active_links().any(|link| link.emitter.0.is_some())
            || emitter.has_light(LightCarrier::Particles)
        {
            return None;
        }
        let mut graphs = emitter.materials().filter_map(|(_, material)| material.graph.as_ref());
        let has_own_alpha = graphs.any(|graph| graph.result("tinted") == Some(&Input::Flag(false)));
        let (tiny, clear) = (self.why_no_size(emitter), self.why_clear(emitter).filter(|_| !has_own_alpha));
        let trails = emitter.active_modules().filter_map(|module| {
            let ModuleKind::Trail(trail) = &module.kind else { return None };
            let inherited = tiny.or(clear.filter(|_| trail.inherit_color));
            Some(inherited.or(why_strip_unseen(&trail.strip).or(self.why_dark(&trail.material)).map(in_modules)))
        });
        let own = match &emitter.renderer {
            Renderer::None(_) => Some(("renderer", "it has no particle type, trail or sub-emitter")),
            Renderer::Point(_) | Renderer::Line(_) => clear,
            Renderer::PointSprite(_) | Renderer::Mesh(_) | Renderer::Ring(_) => tiny.or(clear),
            Renderer::Ribbon(ribbon) => tiny.or(clear).or(why_strip_unseen(&ribbon.strip).map(in_renderer)),
            Renderer::Beam(beam) => tiny.or(clear).or(why_strip_unseen(&beam.strip).map(in_renderer)),
            Renderer::Billboard(_) => {
                let no_width = greatest(&emitter.size_axes, 0) <= 0.0;
                tiny.or(clear).or(no_width.then_some(("size_axes", "its width is 0")))
            }
        };
        let own = own.or_else(|| {
            let material = emitter.renderer.material()?;
            let black = (0..3).all(|channel| greatest(&emitter.color, channel) <= 0.0)
                && only_adds_light(material)
                && !material.has_own_color();
            self.why_dark(material).map(in_renderer).or(black.then_some(("color", "black adds no light")))
        });
        trails.fold(own, Option::and)
    }

    fn why_no_size(&self, emitter: &Emitter) -> Option<Cause> {
        let shrunk = emitter.active_modules().any(|module| {
            matches!(&module.kind, ModuleKind::SizeOverLife(by) if by.axis == SizeAxis::All && by.is_curve_alone() && is_zero(&by.curve, 0))
                || matches!(&module.kind, ModuleKind::SizeBySpeed(by) if is_zero(&by.curve, 0))
        });
        let at_birth = (self.most(&emitter.size) <= 0.0).then_some(("size", "its size is 0"));
        at_birth.or(shrunk.then_some(("modules", "a curve keeps its size at 0")))
    }

    fn why_clear(&self, emitter: &Emitter) -> Option<Cause> {
        let faded = emitter.active_modules().any(|module| {
            matches!(&module.kind, ModuleKind::OpacityOverLife(by) if is_zero(&by.curve, 0))
                || matches!(&module.kind, ModuleKind::ColorOverLife(by) if is_zero(&by.gradient, ALPHA))
                || matches!(&module.kind, ModuleKind::ColorBySpeed(by) if is_zero(&by.gradient, ALPHA))
                || matches!(&module.kind, ModuleKind::Palette(by) if is_zero(&by.gradient, ALPHA))
        });
        if self.most(&emitter.opacity) <= 0.0 {
            Some(("opacity", "its opacity is 0"))
        } else if greatest(&emitter.color, ALPHA) <= 0.0 {
            Some(("color", "its colour is fully transparent"))
        } else {
            faded.then_some(("modules", "a curve or gradient keeps it fully transparent"))
        }
    }

    fn why_dark(&self, material: &Material) -> Option<&'static str> {
        (only_adds_light(material) && self.most(&material.intensity) <= 0.0)
            .then_some("it adds light, and its intensity is 0")
    }
}

const ALPHA: usize = 3;
/// Allowances for the rounding of 32-bit times and products, so that a birth at the very end still counts.
const ROUNDING: f32 = 1e-3;
const NEARLY_ONE: f32 = 0.999;

fn only_adds_light(material: &Material) -> bool {
    material.blend == Blend::Additive && greatest(&material.distortion, 0) <= 0.0
}

fn is_zero(profile: &Profile, component: usize) -> bool {
    std::iter::once(&profile.min).chain(&profile.max).all(|track| track.extent().1[component] <= 0.0)
}

fn why_strip_unseen(strip: &Strip) -> Option<&'static str> {
    let narrow = is_zero(&strip.width, 0).then_some("its strip's width is 0");
    narrow.or(is_zero(&strip.tint, ALPHA).then_some("its strip's tint is fully transparent"))
}

fn in_renderer(cause: &'static str) -> Cause {
    ("renderer", cause)
}

fn in_modules(cause: &'static str) -> Cause {
    ("modules", cause)
}
