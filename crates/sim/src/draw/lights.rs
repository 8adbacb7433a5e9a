//! The lights that effects give a game.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use motefx_effect::limits;
use motefx_shader::linear_from_srgb;

use super::{Light, View};
use crate::Instance;
use crate::compile::{LightPlan, Plan};
use crate::cpu::PoolView;
use crate::lanes::*;
use crate::play::EmitterState;
use crate::random::uniform;
use crate::time::Time;
use crate::values::Slot;
use crate::values::columns::{KEY, SERIAL};

impl Light {
    /// How much it is likely to add to the picture.
    fn importance(&self, view: &View) -> f32 {
        let beyond = (Vec3::from(self.position).distance(view.position.into()) / self.range).max(1.0);
        self.intensity * Vec3::from(self.color).max_element() / (beyond * beyond)
    }

    /// Puts lights in the order that [`DrawData::lights`](crate::DrawData::lights) has, from the most important to the
    /// least. It allocates nothing.
    pub fn sort(lights: &mut [Self], view: &View) {
        lights.sort_unstable_by(|a, b| b.importance(view).total_cmp(&a.importance(view)));
    }
}

/// A particle or an emitter that carries a light.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Carrier {
    pub position: [f32; 3],
    /// In the world.
    pub size: f32,
    /// sRGB and alpha.
    pub color: [f32; 4],
    /// In units.
    pub age: u32,
    pub key: u32,
    pub life: f32,
    pub padding: u32,
}

/// The oldest of the carriers that it is offered, so that a newer one never takes a light from one that has it.
pub struct Oldest {
    carriers: [Carrier; limits::LIGHTS + 1],
    len: usize,
    most: usize,
}

impl Oldest {
    pub fn new(light: &LightPlan) -> Self {
        Self { carriers: [Carrier::zeroed(); _], len: 0, most: light.count }
    }

    pub fn offer(&mut self, carrier: Carrier) {
        let place = self.carriers[..self.len].partition_point(|kept| (kept.age, kept.key) > (carrier.age, carrier.key));
        self.carriers.copy_within(place..self.len, place + 1);
        (self.carriers[place], self.len) = (carrier, (self.len + 1).min(self.most));
    }

    /// Gives the light of each, unless it is dark.
    fn shine(&self, light: &LightPlan, plan: &Plan, state: &EmitterState, visit: &mut dyn FnMut(Light)) {
        let (slots, scale) = (state.current.slots(plan), state.current.spaces.world_from_emitter.scale);
        for &Carrier { position, size, color, key, life, .. } in &self.carriers[..self.len] {
            let (Slot { min, range }, share) = (slots[light.color.slot as usize], uniform(key, light.color.purpose));
            let inherited = if light.inherit_color { color } else { [1.0; 4] };
            let [red, green, blue, alpha] =
                std::array::from_fn(|c| (min[c] + range[c] * share) * inherited[c].clamp(0.0, 1.0));
            let own = Light {
                position,
                range: light.range.get(slots, key, life) * if light.inherit_size { size } else { scale },
                color: [red, green, blue].map(linear_from_srgb),
                // An effect that is twice as large lights a scene that is twice as large alike.
                intensity: light.intensity.get(slots, key, life) * alpha * scale * scale,
            };
            if own.range > 0.0 && own.intensity > 0.0 && own.color != [0.0; 3] {
                visit(own);
            }
        }
    }
}

impl Instance {
    /// Gives each light that is on. `find` offers the carriers of the light at some place among an emitter's.
    pub(crate) fn lights_with(&self, find: &mut dyn FnMut(&Plan, usize, &mut Oldest), visit: &mut dyn FnMut(Light)) {
        for (plan, state) in self.program.plans.iter().zip(&self.shards[0].scheduler.emitters) {
            for (index, light) in plan.lights.iter().enumerate().filter(|_| self.shown_tick().is_some()) {
                let mut oldest = Oldest::new(light);
                if !light.follows_emitter {
                    find(plan, index, &mut oldest);
                } else if let Some(life) = self.active_share(plan) {
                    let position = state.current.spaces.world_from_emitter.position.into();
                    // With no births to thin, it fades with its level of detail.
                    let color = [1.0, 1.0, 1.0, self.detail(plan.index)];
                    oldest.offer(Carrier { position, color, key: state.seed, life, ..Carrier::zeroed() });
                }
                oldest.shine(light, plan, state, visit);
            }
        }
    }

    /// How much of the time that an emitter is active for in this cycle has passed, if it is active now.
    fn active_share(&self, plan: &Plan) -> Option<f32> {
        let (schedule, now) = (&plan.schedule, self.moment());
        let (start, end) = schedule
            .span(&self.program.timebase, self.stop_time(), self.shards[0].scheduler.emitters[plan.index].delay)
            .filter(|_| plan.emits)?;
        let within = (now - start).max(Time::ZERO) % schedule.period;
        ((start..end).contains(&now) && within < schedule.length)
            .then(|| (within.seconds() / schedule.length.seconds()) as f32)
    }
}

impl Instance {
    /// Calls `visit` with each of its lights that is on now. [`DrawData::lights`](crate::DrawData::lights) has those of
    /// many instances.
    pub fn each_light(&self, visit: &mut dyn FnMut(Light)) {
        let mut find = |plan: &Plan, light: usize, oldest: &mut Oldest| {
            for shard in &self.shards {
                let pool_view = self.pool_view(shard, plan);
                with_simd!(shard.pools.width, simd => offer_particles(simd, &pool_view, &plan.lights[light], oldest));
            }
        };
        self.lights_with(&mut find, visit);
    }
}

fn offer_particles<S: Simd>(simd: S, pool_view: &PoolView<'_>, light: &LightPlan, oldest: &mut Oldest) {
    let column = if pool_view.plan.is_child { KEY } else { SERIAL };
    kernel!(simd, {
        for (group, used) in pool_view.groups() {
            let (age, present) = pool_view.present(simd, group, 0);
            let chosen = set_lanes(present & used).filter(|&lane| light.is_carried_by(group[column].0[lane]));
            let chosen = chosen.fold(0, |bits, lane| bits | 1 << lane);
            if chosen == 0 {
                continue;
            }
            let drawn = pool_view.at(group, age);
            for lane in set_lanes(chosen) {
                oldest.offer(Carrier {
                    position: pool_view.current.spaces.world_from_pool.point(drawn.position.lane(lane)).into(),
                    size: drawn.size[lane] * pool_view.size_scale(),
                    color: drawn.color.map(|channel| channel[lane]),
                    age: age[lane] as u32,
                    key: drawn.key[lane],
                    life: drawn.t[lane],
                    padding: 0,
                });
            }
        }
    });
}
