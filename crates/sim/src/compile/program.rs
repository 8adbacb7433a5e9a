//! A compiled effect.

use std::sync::Arc;

use motefx_effect::{Asset, Components, Effect, Error, FlatEmitter, Problem};

use super::flatten::flatten;
use super::{Cues, Layer, LayerPlan, LayerSummary, Plan, capacity, carriers, layers, lights, links, looping, warnings};
use crate::time::{Time, Timebase};
use crate::values::Fields;

/// An effect that is ready to play. It never changes, so any number of instances and threads can share it.
#[derive(Debug)]
pub struct Program {
    effect: Effect,
    emitters: Vec<FlatEmitter>,
    warnings: Vec<Problem>,
    textures: Vec<Asset>,
    layers: Vec<Layer>,
    pub(crate) layer_plans: Vec<LayerPlan>,
    pub(crate) layer_summaries: Vec<LayerSummary>,
    most_lights: usize,
    pub(crate) cues: Cues,
    pub(crate) timebase: Timebase,
    pub(crate) plans: Vec<Plan>,
    /// The places of the emitters that can have particles, with parents before their children.
    pub(crate) order: Vec<usize>,
    /// The places of the emitters that have keyed or bound values.
    pub(crate) animated: Vec<usize>,
    /// See [`Plan::skips_retired`].
    pub(crate) skips_retired: bool,
    pub(crate) capacities: Vec<usize>,
    pub(crate) parameter_defaults: Vec<Components>,
    /// The longest reach of any emitter.
    pub(crate) reach: Time,
}

impl Program {
    /// Reads and compiles an exported effect. Errors give their lines.
    pub fn load(file: &[u8]) -> Result<Arc<Self>, Error> {
        let parsed = Effect::parse(file)?;
        Self::build(parsed.effect, parsed.warnings).map_err(|error| error.located_in(file))
    }

    /// Validates and compiles an effect. Its meshes and image shapes must be embedded, as they are in an export;
    /// textures are only passed on to the renderer, so they may be of any form.
    pub fn compile(effect: &Effect) -> Result<Arc<Self>, Error> {
        Self::build(effect.clone(), Vec::new())
    }

    fn build(mut effect: Effect, mut warnings: Vec<Problem>) -> Result<Arc<Self>, Error> {
        warnings.extend(Error::check(effect.validate())?);
        effect.assign_ids();
        let listed = effect.flatten()?;
        let played = effect.with_markers(&listed)?;
        let parameter_defaults: Vec<_> =
            effect.parameters.iter().map(|parameter| parameter.kind.default_value()).collect();
        let flat = flatten(&played);
        let mut timebase = Timebase::new(&effect);
        if timebase.seamless {
            warnings.extend(looping::lengthen(&mut timebase, &flat, &effect.parameters, &parameter_defaults));
        }

        let (mut plans, mut drawn, mut textures) = (Vec::new(), Vec::new(), Vec::new());
        let light_count = flat.iter().map(|emitter| lights::most_of(emitter.emitter)).sum();
        for emitter in &flat {
            let mut fields = Fields::new(&effect.parameters, &parameter_defaults);
            let plan = Plan::new(emitter, links::role(&flat, emitter.index), &timebase, &mut fields)?;
            drawn.extend(layers::compile(emitter.emitter, &plan, light_count, &timebase, &mut fields, &mut textures)?);
            plans.push(plan.with_values(fields));
        }
        motefx_effect::sort_compactly(&mut drawn, |(a, _), (b, _)| a.material.order.total_cmp(&b.material.order));
        let (mut layers, layer_plans): (Vec<Layer>, Vec<_>) = drawn.into_iter().unzip();

        let mut order: Vec<usize> = (0..plans.len()).collect();
        motefx_effect::sort_compactly(&mut order, |&a, &b| flat[a].generation.cmp(&flat[b].generation));
        links::plan_clocks(
            &mut plans,
            &flat,
            &order,
            &timebase,
            &Fields::new(&effect.parameters, &parameter_defaults),
        )?;
        let capacities = capacity::size_pools(&mut plans, &order, &timebase, &layers, &layer_plans)?;
        layers.iter_mut().for_each(|layer| layer.shader.trim(&layer.material, capacities[layer.emitter]));
        plans
            .iter_mut()
            .for_each(|plan| carriers::choose_carriers(plan, capacities[plan.index], &timebase, &parameter_defaults));
        order.retain(|&index| capacities[index] > 0);
        for &index in order.iter().rev() {
            plans[index].children.retain(|link| capacities[link.child] > 0);
            let longest_child =
                plans[index].children.iter().map(|link| plans[link.child].reach).max().unwrap_or_default();
            plans[index].reach =
                plans[index].wait + plans[index].lifetimes[1] + longest_child.max(plans[index].after_death());
        }
        let reach = plans.iter().map(|plan| plan.reach).max().unwrap_or_default();
        if timebase.seamless || (effect.prewarm && effect.looping) {
            let settled = |Plan { schedule, .. }: &Plan| {
                schedule.delay + schedule.delays.most() + if schedule.repeats { Time::ZERO } else { schedule.period }
            };
            let until_full = plans.iter().map(settled).max().unwrap_or_default() + reach + timebase.tick * 3;
            let until_full = until_full.max(Time::from_file(effect.min_prewarm));
            timebase.origin = timebase.loop_length * (until_full / timebase.loop_length + 1);
        }

        let mut cuts = effect.cuts_among(&listed);
        cuts.retain(|cut| warnings.iter().all(|known| known.path != cut.path));
        warnings.extend(cuts);
        warnings.extend(warnings::check(&effect, &listed, &plans, &capacities, &layers));
        let cues = Cues::new(&listed.cues, &played, &capacities, &timebase);
        let summary = |(layer, plan): (&Layer, _)| LayerSummary::new(layer, plan, capacities[layer.emitter]);
        let program = Self {
            layer_summaries: layers.iter().zip(&layer_plans).map(summary).collect(),
            most_lights: plans.iter().flat_map(|plan| &plan.lights).map(|light| light.count).sum(),
            animated: plans.iter().filter(|plan| !plan.animated.is_empty()).map(|plan| plan.index).collect(),
            skips_retired: plans.iter().any(|plan| plan.skips_retired),
            effect,
            emitters: listed.emitters,
            warnings,
            textures,
            layers,
            layer_plans,
            cues,
            timebase,
            plans,
            order,
            capacities,
            parameter_defaults,
            reach,
        };
        Ok(Arc::new(program))
    }

    /// The effect that it was compiled from.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// Its emitters, with those of its groups and parts. Wherever an emitter is given by number, it is of this list.
    pub fn emitters(&self) -> &[FlatEmitter] {
        &self.emitters
    }

    /// The name of the emitter at this place in the list.
    pub fn emitter_name(&self, emitter: usize) -> &str {
        self.emitters.get(emitter).map_or("", |flat| &flat.emitter.name)
    }

    /// The names of its cues, with those of its parts, each once.
    pub fn cue_names(&self) -> &[Arc<str>] {
        &self.cues.names
    }

    /// What stands for that emitter in a hash of particles. Outside any part it is the emitter's id.
    pub fn emitter_identity(&self, emitter: usize) -> u32 {
        self.plans.get(emitter).map_or(0, |plan| plan.identity)
    }

    /// The length of one cycle in seconds. A seamless loop may be a hair shorter than its file says.
    pub fn duration(&self) -> f64 {
        self.timebase.duration.seconds()
    }

    /// How long in seconds a prewarmed effect has already played at time 0. It is a whole number of cycles.
    pub fn prewarm_time(&self) -> f64 {
        self.timebase.origin.seconds()
    }

    /// How many cycles a seamless effect takes to repeat exactly. It is 1 unless an emitter's period or low rate needs
    /// more, and for an effect that is not seamless.
    pub fn loop_cycles(&self) -> u32 {
        (self.timebase.loop_length / self.timebase.duration) as u32
    }

    /// The length of [`Self::loop_cycles`] cycles in seconds.
    pub fn loop_duration(&self) -> f64 {
        self.timebase.loop_length.seconds()
    }

    /// Whether emission repeats until it is stopped.
    pub fn looping(&self) -> bool {
        self.timebase.looping
    }

    /// The longest in seconds from a birth until nothing is left of that particle, its trail or its descendants. A seek
    /// simulates this much time.
    pub fn linger(&self) -> f64 {
        self.reach.seconds()
    }

    /// For an effect that does not loop, the time by which it is surely over. It is never before its duration.
    pub fn end_time(&self) -> Option<f64> {
        if self.looping() {
            return None;
        }
        let over = |plan: &Plan| Some(self.last_birth(plan, None)? + plan.reach);
        let last = self.order.iter().map(|&index| &self.plans[index]).filter(|plan| plan.emits).filter_map(over).max();
        Some(last.unwrap_or_default().max(self.timebase.duration).max(self.cues.last(&self.timebase, None)).seconds())
    }

    /// The most particles that an instance can hold.
    pub fn capacity(&self) -> usize {
        self.capacities.iter().sum()
    }

    /// The most particles of the emitter at this place in the list.
    pub fn emitter_capacity(&self, emitter: usize) -> usize {
        self.capacities.get(emitter).copied().unwrap_or(0)
    }

    /// The most lights that an instance can have on at once.
    pub fn most_lights(&self) -> usize {
        self.most_lights
    }

    /// Whether any emitter has a light.
    pub fn has_lights(&self) -> bool {
        self.most_lights() > 0
    }

    /// What there is to draw, in order.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Each texture that the layers use, once.
    pub fn textures(&self) -> &[Asset] {
        &self.textures
    }

    /// What plays, but perhaps not as meant. If it was loaded, the warnings about its file come first.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The plans of [`Self::emitters`]. Those of markers come after them.
    #[inline]
    pub(crate) fn listed_plans(&self) -> &[Plan] {
        &self.plans[..self.emitters.len()]
    }

    /// The time after which an emitter's schedule gives no more births, unless it has yet to begin.
    pub(crate) fn last_birth(&self, plan: &Plan, stop: Option<Time>) -> Option<Time> {
        let (start, end) = plan.schedule.span(&self.timebase, stop, plan.schedule.delays.most())?;
        let by_distance = plan.per_metre > 0.0;
        Some(if plan.schedule.repeats || by_distance { end } else { end.min(start + plan.schedule.last_birth()) })
    }

    /// The emitter whose particles those of `plan` look at in each tick, and the number of its link to them.
    #[inline]
    pub(crate) fn followed_link(&self, plan: &Plan) -> Option<(&Plan, usize)> {
        let parent = &self.plans[plan.followed_parent()?];
        Some((parent, parent.children.iter().position(|link| link.child == plan.index)?))
    }

    /// The capacity of each pool as a ring. A tick's children are born in no order, so theirs allow for a tick more.
    #[cfg(feature = "gpu")]
    pub(crate) fn ring_capacities(&self) -> Vec<u32> {
        let sizes = capacity::capacities(&self.plans, &self.timebase, 1, self.timebase.tick);
        let of = |(plan, size): (&Plan, f64)| match plan.cap.filter(|_| plan.is_child) {
            // The cap's worth lie between two ticks' worth that are in no order.
            Some(cap) => 3 * cap,
            None => size.min(f64::from(i32::MAX)) as u32,
        };
        self.plans.iter().zip(sizes).map(of).collect()
    }

    /// The capacity of each pool in one of this many shards.
    pub(crate) fn shard_capacities(&self, shards: usize) -> Vec<usize> {
        match shards {
            1 => self.capacities.clone(),
            _ => capacity::capacities(&self.plans, &self.timebase, shards, Time::ZERO)
                .into_iter()
                .map(|size| size as usize)
                .collect(),
        }
    }
}
