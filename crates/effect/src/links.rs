//! Questions about the sub-emitters that name an item.

use crate::model::{Emitter, EmitterRef, Frame, Item, ModuleKind, Renderer, SubEmitter, Trigger};
use crate::param::{Choice, Param, walk};
use crate::{Effect, Path};

impl Emitter {
    /// Its sub-emitters that are switched on.
    pub fn active_links(&self) -> impl Iterator<Item = &SubEmitter> {
        self.active_modules()
            .filter_map(|module| if let ModuleKind::SubEmitter(link) = &module.kind { Some(link) } else { None })
    }
}

impl ModuleKind {
    /// What the places that it works about are measured from, if it has any. Directions alone do not count.
    pub fn frame_of_places(&self) -> Option<Frame> {
        let (mut frame, mut has_place) = (None, false);
        walk(&mut self.clone(), &Path::default(), &mut |_, info, param| {
            has_place |= matches!(info.name, "position" | "target");
            if let (Param::Choice(written), "frame") = (param, info.name) {
                frame.insert(Frame::default()).select(written.selected());
            }
        });
        frame.filter(|_| has_place).or(matches!(self, Self::GameColliders(_)).then_some(Frame::World))
    }
}

impl SubEmitter {
    /// Whether it starts its child's own emission in place of a count, as it always does for a group or a nested effect.
    pub fn runs_clock(&self, effect: &Effect) -> bool {
        self.own_clock || self.emitter.0.and_then(|id| effect.item(id)).is_some_and(|item| item.as_emitter().is_none())
    }
}

impl Effect {
    /// The sub-emitters, on or off, that start the item with this id: those that name it, or else those that name the
    /// nearest group above it that any does.
    pub fn links_to(&self, id: u32) -> Vec<&SubEmitter> {
        let nearest_first = std::iter::once(id).chain(self.ancestors(id).into_iter().rev().map(|group| group.id));
        let naming = |id: u32| -> Vec<&SubEmitter> {
            let modules = self.all_emitters().flat_map(|emitter| &emitter.modules);
            let links = modules
                .filter_map(|module| if let ModuleKind::SubEmitter(link) = &module.kind { Some(link) } else { None });
            links.filter(|link| link.emitter.0 == Some(id)).collect()
        };
        nearest_first.map(naming).find(|links| !links.is_empty()).unwrap_or_default()
    }

    /// A sub-emitter for the item with this id, under which it looks as much as it can as it does alone.
    ///
    /// One plain burst becomes a count, and so does a steady rate, as the particles that it has alive at once. Along a
    /// path the rate is kept instead. Whatever has timing of its own is started on its own clock.
    pub fn suggest_link(&self, child: u32, trigger: Trigger, attach: bool) -> SubEmitter {
        let mut link = SubEmitter { emitter: EmitterRef(Some(child)), trigger, attach, ..SubEmitter::default() };
        let Some(emitter) = self.item(child).and_then(Item::as_emitter) else { return link };
        let (emission, timing) = (&emitter.emission, &emitter.timing);
        let rate = emission.rate.min.extent().1[0];
        let is_timed = timing.delay + timing.random_delay > 0.0
            || (rate > 0.0 && (timing.length > 0.0 || emission.rate.is_keyed()));
        let is_ribbon = matches!(emitter.renderer, Renderer::Ribbon(_));
        let count = match &emission.bursts[..] {
            _ if is_timed => None,
            [] if rate <= 0.0 => Some(link.count),
            [] if trigger == Trigger::Path => {
                link.rate = rate.clamp(0.001, 200.0);
                Some(((rate / link.rate).round() as u32).max(1))
            }
            [] if trigger == Trigger::Birth || is_ribbon => None,
            [] => Some(((rate * mean_lifetime(emitter)).round() as u32).clamp(1, 200)),
            [one]
                if rate <= 0.0 && one.time == 0.0 && one.repeats + one.random_count == 0 && one.probability == 1.0 =>
            {
                Some(one.count)
            }
            _ => None,
        };
        match count {
            Some(count) => link.count = count.min(1_000_000),
            None => link.own_clock = true,
        }
        link
    }
}

fn mean_lifetime(emitter: &Emitter) -> f32 {
    let ends = emitter.lifetime.channels().map(|channel| channel.sample(0.0)[0]);
    ends.sum::<f32>() / emitter.lifetime.channels().count() as f32
}
