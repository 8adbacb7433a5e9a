//! An emitter's values and spaces at one moment, which all its particles share.

use glam::Vec3;
use motefx_effect::Components;
use motefx_effect::model::Frame;

use crate::compile::fields::Source;
use crate::compile::{Plan, Slot};
use crate::lanes::FARTHEST;
use crate::modules::Scene;
use crate::pose::{Pose, Turn};
use crate::time::UNITS_PER_SECOND;

/// Particles live in "pool space": the world, or the emitter's own space if it is local.
#[derive(Clone, Debug)]
pub struct Latched {
    /// Empty if nothing is keyed or bound, since the plan's then serve.
    slots: Vec<Slot>,
    world_from_effect: Pose,
    pub world_from_emitter: Pose,
    pub pool_from_emitter: Pose,
    pool_from_effect: Pose,
    pub pool_from_world: Pose,
    pub world_from_pool: Pose,
    /// The axes that gravity and wind are given in, in pool space.
    pub weather_axes: [Vec3; 3],
    /// The sum of the forces, where they are steady.
    pub acceleration: Vec3,
    pub drag: f32,
    /// A lifetime in units is the first plus the second times a random number, so that the GPU gets the same.
    pub lifetime: (i32, f32),
}

pub fn lifetime_units(seconds: f32) -> i64 {
    (f64::from(seconds) * UNITS_PER_SECOND as f64 + 0.5) as i64
}

impl Latched {
    pub fn new(plan: &Plan) -> Self {
        let mut latched = Self {
            slots: if plan.animated.is_empty() { Vec::new() } else { plan.slots.clone() },
            world_from_effect: Pose::IDENTITY,
            world_from_emitter: Pose::IDENTITY,
            pool_from_emitter: Pose::IDENTITY,
            pool_from_effect: Pose::IDENTITY,
            pool_from_world: Pose::IDENTITY,
            world_from_pool: Pose::IDENTITY,
            weather_axes: Vec3::AXES,
            acceleration: Vec3::ZERO,
            drag: 0.0,
            lifetime: (0, 0.0),
        };
        latched.derive(plan);
        latched
    }

    #[inline(always)]
    pub fn slots<'a>(&'a self, plan: &'a Plan) -> &'a [Slot] {
        if self.slots.is_empty() { &plan.slots } else { &self.slots }
    }

    /// What a module's kernel can see of it.
    #[inline(always)]
    pub fn scene<'a>(&'a self, plan: &'a Plan, seed: u32, phase_time: u32) -> Scene<'a> {
        Scene { slots: self.slots(plan), latched: self, seed, phase_time }
    }

    #[inline(always)]
    pub fn pool_from(&self, frame: Frame) -> &Pose {
        match frame {
            Frame::Effect => &self.pool_from_effect,
            Frame::World => &self.pool_from_world,
            Frame::Emitter => &self.pool_from_emitter,
        }
    }

    /// Moves to the time that `clock` gives, in seconds on the emitter's clock. It is free if nothing can have changed.
    #[inline]
    pub fn update(
        &mut self,
        plan: &Plan,
        parameters: &[Components],
        world_from_effect: &Pose,
        clock: impl FnOnce() -> f32,
    ) {
        let seconds = if plan.animated.is_empty() { 0.0 } else { clock() };
        self.update_with(plan, world_from_effect, |source| source.sample(seconds, parameters));
    }

    /// Takes each keyed or bound value from `sample`.
    #[inline]
    pub fn update_with(&mut self, plan: &Plan, world_from_effect: &Pose, sample: impl Fn(&Source) -> Slot) {
        if !plan.animated.is_empty() {
            plan.animated.iter().for_each(|source| self.slots[source.slot] = sample(source));
        } else if self.world_from_effect == *world_from_effect {
            return;
        }
        self.world_from_effect = *world_from_effect;
        self.derive(plan);
    }

    pub fn allocated_bytes(&self) -> usize {
        size_of_val(self.slots.as_slice())
    }

    fn derive(&mut self, plan: &Plan) {
        let slots = if self.slots.is_empty() { &plan.slots } else { &self.slots };
        let [position, rotation, scale] = plan.transform;
        let turn = Turn::from_angles(rotation.shared_vector(slots));
        let effect_from_emitter = Pose { position: position.shared_vector(slots), turn, scale: scale.shared(slots) };
        self.world_from_emitter = self.world_from_effect.after(&effect_from_emitter);
        if plan.local {
            self.pool_from_effect = effect_from_emitter.inverse();
            self.pool_from_world = self.world_from_emitter.inverse();
            self.world_from_pool = self.world_from_emitter;
            self.weather_axes = self.pool_from_effect.turn.axes();
        } else {
            self.pool_from_emitter = self.world_from_emitter;
            self.pool_from_effect = self.world_from_effect;
            self.weather_axes = Vec3::AXES.map(|axis| axis * self.world_from_emitter.scale);
        }
        if !plan.is_stepped() {
            let forces = plan.movers.iter().filter_map(|mover| mover.steady_force(slots));
            let (acceleration, drag) = forces.fold((Vec3::ZERO, 0.0), |sum, force| (sum.0 + force.0, sum.1 + force.1));
            let [x, y, z] = self.weather_axes;
            (self.acceleration, self.drag) =
                ((x * acceleration.x + y * acceleration.y + z * acceleration.z).clamp(-FARTHEST, FARTHEST), drag);
        }
        let Slot { min, range } = slots[plan.lifetime.slot as usize];
        self.lifetime = (lifetime_units(min[0]) as i32, range[0] * UNITS_PER_SECOND as f32);
    }
}
