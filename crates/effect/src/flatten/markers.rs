//! Cues and emitters' lights that events start. A start leaves nothing behind but particles, so each is played by an
//! unseen particle of its own.

use super::{FlatEmitter, Flattened};
use crate::model::{
    Burst, Emission, Emitter, EmitterRef, Inherit, LightCarrier, Lod, Module, ModuleKind, Phase, Renderer, Shape,
    SubEmitter, Trigger,
};
use crate::{Effect, Problem, Value, limits};

/// How many seconds a cue's particle lives for, and so the longest step that is sure to find it.
const CUE_LIFETIME: f32 = 1.0;
/// The most starts of one light that are lit at once.
const LIT_STARTS: u32 = 8;

/// What the particles of an emitter that is not in the file stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// Each is born as the cue of the emitter's name comes.
    Cue,
    /// Each is where a start of an emitter is, and carries that emitter's lights while it is active.
    Light,
}

impl Emitter {
    pub(crate) fn has_light(&self, follow: LightCarrier) -> bool {
        self.active_modules().any(|module| matches!(&module.kind, ModuleKind::Light(light) if light.follow == follow))
    }
}

impl Effect {
    /// What a simulator plays: the emitters of `flat`, and then a [`Marker`] for each cue and each emitter's light that
    /// each sub-emitter starts. It fails if they are too many.
    pub fn with_markers(&self, flat: &Flattened) -> Result<Vec<FlatEmitter>, Problem> {
        let mut all = flat.emitters.clone();
        for (index, parent) in flat.emitters.iter().enumerate() {
            for module in parent.emitter.active_modules() {
                let ModuleKind::SubEmitter(link) = &module.kind else { continue };
                let is_named = |start: &&(u32, usize)| Some(start.0) == link.emitter.0;
                let cues = parent.started_cues.iter().filter(is_named).map(|start| (&flat.cues[start.1], Marker::Cue));
                let children = parent.children.iter().filter(is_named).map(|start| &flat.emitters[start.1]);
                let lit = children.filter(|child| child.emitter.has_light(LightCarrier::Emitter));
                for (source, kind) in cues.chain(lit.map(|child| (child, Marker::Light))) {
                    if !source.emitter.enabled {
                        continue;
                    } else if all.len() == limits::EMITTERS {
                        let (what, most) = ("each cue or emitter's light that an event starts", limits::EMITTERS);
                        let message = format!("{what} counts as an emitter, and they are over the limit of {most}");
                        return Err(Problem::error(&source.place, message));
                    }
                    // The module keeps its id, so that it draws the same probability and delays.
                    let (id, at) = (u32::MAX - all.len() as u32, all.len());
                    let mut link =
                        SubEmitter { emitter: EmitterRef(Some(id)), count: link.count.min(1), ..link.clone() };
                    let mut marker = marker(source, kind, parent.generation + 1);
                    match kind {
                        Marker::Cue => mark_cue(&mut marker, &mut link),
                        Marker::Light => self.mark_light(&mut marker, source, &parent.emitter, &mut link),
                    }
                    all[index].emitter.modules.push(Module { kind: ModuleKind::SubEmitter(link), ..module.clone() });
                    all[index].children.push((id, at));
                    all.push(marker);
                }
            }
        }
        for child in all.iter_mut().filter(|own| own.started.is_some()) {
            child.emitter.modules.retain(|module| !is_emitters_light(module));
        }
        Ok(all)
    }

    fn mark_light(&self, marker: &mut FlatEmitter, source: &FlatEmitter, parent: &Emitter, link: &mut SubEmitter) {
        let (timing, has_clock) = (&source.emitter.timing, source.has_own_clock(link.own_clock));
        let runs_with_parent = has_clock && link.trigger == Trigger::Birth && timing.phase != Phase::Stop;
        let active = match [timing.length, timing.period].into_iter().filter(|&time| time > 0.0).reduce(f32::min) {
            _ if !has_clock => self.most(&source.emitter.lifetime),
            Some(written) => written,
            None if runs_with_parent => self.most(&parent.lifetime),
            None => source.part_duration.unwrap_or(self.duration),
        };
        // The other half is left for its delays.
        marker.emitter.lifetime = Value::constant(active.min(limits::SECONDS / 2.0));
        if runs_with_parent {
            let follow = |own| if own == Inherit::Birth && !link.attach { Inherit::Always } else { own };
            [link.inherit_position, link.inherit_rotation, link.inherit_scale] = link.inheritance().map(follow);
            (link.attach, link.end_with_parent) = (true, true);
        }
        for mut module in source.emitter.active_modules().filter(|module| is_emitters_light(module)).cloned() {
            if let ModuleKind::Light(light) = &mut module.kind {
                (light.follow, light.count) = (LightCarrier::Particles, LIT_STARTS);
                (light.inherit_color, light.inherit_size) = (false, false);
            }
            marker.emitter.modules.push(module);
        }
    }
}

fn is_emitters_light(module: &Module) -> bool {
    matches!(&module.kind, ModuleKind::Light(light) if light.follow == LightCarrier::Emitter)
}

/// An emitter with the place and the clock of `source`, whose particles stand still and are not drawn.
fn marker(source: &FlatEmitter, kind: Marker, generation: usize) -> FlatEmitter {
    let Emitter { id, name, seed, timing, transform, lod, space, emission, .. } = source.emitter.clone();
    let once = Emission { bursts: vec![Burst { count: 1, ..Burst::default() }], ..Emission::default() };
    let emitter = Emitter {
        id,
        name,
        seed,
        timing,
        transform,
        lod,
        space,
        emission: if kind == Marker::Cue { emission } else { once },
        shape: Shape::Point(Default::default()),
        speed: Value::constant(0.0),
        renderer: Renderer::None(Default::default()),
        modules: Vec::new(),
        ..Emitter::default()
    };
    let (children, started_cues) = (Vec::new(), Vec::new());
    FlatEmitter { emitter, marker: Some(kind), children, started_cues, generation, ..source.clone() }
}

fn mark_cue(marker: &mut FlatEmitter, link: &mut SubEmitter) {
    marker.emitter.lifetime = Value::constant(CUE_LIFETIME);
    marker.above.iter_mut().for_each(|level| (level.lod, level.transform) = (Lod::default(), Default::default()));
    (link.attach, link.end_with_parent) = (false, false);
}
