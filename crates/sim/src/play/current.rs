//! An emitter's values and spaces at one moment, which all its particles share.

use std::ops::Range;

use glam::Vec3;
use motefx_effect::Components;

use super::group_time::GroupTime;
use crate::compile::{Nesting, Plan};
use crate::lanes::FARTHEST;
use crate::modules::{LaunchInput, Scene};
use crate::pose::{Pose, Quat};
use crate::time::{Time, UNITS_PER_SECOND};
use crate::values::fields::Source;
use crate::values::{ChildSpaces, Slot, Spaces};

/// Its spaces come last, since the end of those is seldom read.
#[repr(C)]
#[derive(Clone, Debug)]
pub struct CurrentValues {
    /// Empty if nothing is keyed or bound, since the plan's then serve.
    slots: Vec<Slot>,
    /// Only an emitter that inherits a frame has them.
    child: Option<Box<ChildSpaces>>,
    pub launch: LaunchInput,
    /// Set its moment before each update.
    pub groups: GroupTime,
    /// The sum of the forces, where they are steady.
    pub acceleration: Vec3,
    pub drag: f32,
    /// A lifetime in units is the first plus the second times a random number, so that the GPU gets the same.
    pub lifetime: (i32, f32),
    /// The share of its births that its levels of detail keep.
    pub density: f32,
    pub spaces: Spaces,
}

impl CurrentValues {
    pub fn new(plan: &Plan) -> Self {
        let mut current = Self {
            slots: if plan.animated.is_empty() { Vec::new() } else { plan.slots.clone() },
            spaces: Spaces::IDENTITY,
            child: plan.role.inherits_frame.then(|| Box::new(ChildSpaces::IDENTITY)),
            acceleration: Vec3::ZERO,
            drag: 0.0,
            lifetime: (0, 0.0),
            launch: LaunchInput::default(),
            density: 1.0,
            groups: GroupTime::new(&plan.nesting),
        };
        current.derive(plan, &Pose::IDENTITY);
        current.derive_lifetime(plan);
        current
    }

    #[inline(always)]
    pub fn slots<'a>(&'a self, plan: &'a Plan) -> &'a [Slot] {
        if self.slots.is_empty() { &plan.slots } else { &self.slots }
    }

    /// What a module's kernel can see of it.
    #[inline(always)]
    pub fn scene<'a>(&'a self, plan: &'a Plan, seed: u32, phase_time: u32) -> Scene<'a> {
        Scene { slots: self.slots(plan), spaces: &self.spaces, seed, phase_time }
    }

    /// Moves to the time that `clock` gives, in seconds on the emitter's clock. It is free if nothing can have changed.
    #[inline]
    pub fn update(
        &mut self,
        plan: &Plan,
        parameters: &[Components],
        origin_from_effect: &Pose,
        clock: impl FnOnce() -> f32,
    ) {
        self.update_some(plan, [&plan.animated, &[]], parameters, origin_from_effect, clock);
    }

    /// As [`Self::update`], for only these of its keyed or bound values. The rest are left stale.
    #[inline]
    pub fn update_some(
        &mut self,
        plan: &Plan,
        sources: [&[Source]; 2],
        parameters: &[Components],
        origin_from_effect: &Pose,
        clock: impl FnOnce() -> f32,
    ) {
        let has_moved = sources.iter().any(|own| !own.is_empty()) && self.sample(plan, sources, parameters, clock());
        if has_moved || self.spaces.origin_from_effect != *origin_from_effect {
            self.derive(plan, origin_from_effect);
        }
    }

    /// Returns whether a transform has changed.
    fn sample(&mut self, plan: &Plan, sources: [&[Source]; 2], parameters: &[Components], seconds: f32) -> bool {
        let mut has_moved = false;
        for source in sources[0].iter().chain(sources[1]) {
            let slot = source.sample(self.groups.seconds(&plan.nesting, source.slot, seconds), parameters);
            has_moved |= source.slot < 3 * plan.transforms.len() && self.slots[source.slot] != slot;
            self.slots[source.slot] = slot;
        }
        self.derive_lifetime(plan);
        has_moved
    }

    /// Takes each keyed or bound value from `sample`.
    pub fn update_with(&mut self, plan: &Plan, origin_from_effect: &Pose, sample: impl Fn(&Source) -> Slot) {
        plan.animated.iter().for_each(|source| self.slots[source.slot] = sample(source));
        self.derive_lifetime(plan);
        if plan.fixed_pose.is_none() || self.spaces.origin_from_effect != *origin_from_effect {
            self.derive(plan, origin_from_effect);
        }
    }

    /// Puts the simulation's origin at this place in the world. `shift` is added to the effect's place about it.
    pub fn set_origin(&mut self, plan: &Plan, origin: Vec3, shift: Vec3) {
        self.spaces.origin = origin;
        self.derive(plan, &self.spaces.origin_from_effect.moved(shift));
    }

    pub fn child_spaces(&self) -> &ChildSpaces {
        self.child.as_deref().unwrap_or(&ChildSpaces::IDENTITY)
    }

    /// Takes the pool space of the emitter that it is attached to.
    pub fn attach(&mut self, plan: &Plan, origin_from_parent: Pose) {
        if let Some(child) = self.child.as_mut().filter(|child| child.origin_from_parent != origin_from_parent) {
            child.origin_from_parent = origin_from_parent;
            self.derive(plan, &{ self.spaces.origin_from_effect });
        }
    }

    /// From a parent's pool space into its own.
    pub fn pool_from_parent(&self, plan: &Plan, parent: &Self) -> Pose {
        if plan.role.attached_to.is_some() { Pose::IDENTITY } else { self.spaces.pool_from_pool_of(&parent.spaces) }
    }

    /// What takes a turn from the world into a child's pool space, which `child_from_parent` takes its own into: a turn,
    /// and then a mirror of this handedness.
    pub fn pool_turn_from_world(&self, child_from_parent: &Pose) -> (Quat, f32) {
        let pool = &self.spaces.world_from_pool;
        let handedness = child_from_parent.handedness() * pool.handedness();
        (child_from_parent.particle_turn().mirrored(handedness).after(pool.particle_turn().inverse()), handedness)
    }

    /// The turn from the emitter's axes to those of the innermost group that it shares with a child.
    pub fn turn_to_shared(&self, child: &ChildSpaces) -> Quat {
        self.spaces.world_from_emitter.particle_turn().inverse().after(child.shared_turn)
    }

    pub fn allocated_bytes(&self) -> usize {
        size_of_val(self.slots.as_slice())
            + self.groups.allocated_bytes()
            + self.child.as_deref().map_or(0, size_of_val)
    }

    fn derive(&mut self, plan: &Plan, origin_from_effect: &Pose) {
        let slots = if self.slots.is_empty() { &plan.slots } else { &self.slots };
        let chain = |levels: Range<usize>| plan.pose_of(levels, slots);
        let (Nesting { frame, above_event, .. }, all) = (&plan.nesting, plan.transforms.len());
        if let Some(child) = &mut self.child {
            let [shared, outer, inner] = [0..plan.nesting.shared, 0..*above_event, *above_event..all].map(chain);
            let seen_outer = self.spaces.place_inheriting(
                child,
                &plan.role,
                plan.local,
                [origin_from_effect, &shared, &outer, &inner],
            );
            if frame > above_event || plan.role.is_framed() {
                self.spaces.pool_from_part = seen_outer.after(&chain(*above_event..*frame.max(above_event)));
            } else {
                self.spaces.place_part(&chain(0..*frame));
            }
        } else {
            self.spaces.place(origin_from_effect, &plan.fixed_pose.unwrap_or_else(|| chain(0..all)), plan.local);
            if *frame > 0 {
                self.spaces.place_part(&chain(0..*frame));
            }
            if *above_event > 0 {
                self.spaces.place_child(chain(0..*above_event).position);
            }
        }
        if !plan.is_stepped() {
            let forces = plan.movers.iter().filter_map(|mover| mover.steady_force(slots));
            let (acceleration, drag) = forces.fold((Vec3::ZERO, 0.0), |sum, force| (sum.0 + force.0, sum.1 + force.1));
            let [x, y, z] = self.spaces.force_axes;
            (self.acceleration, self.drag) =
                ((x * acceleration.x + y * acceleration.y + z * acceleration.z).clamp(-FARTHEST, FARTHEST), drag);
        }
    }

    fn derive_lifetime(&mut self, plan: &Plan) {
        let Slot { min, range } = self.slots(plan)[plan.lifetime.slot as usize];
        self.lifetime = (Time::from_seconds(min[0].into()).wrapped(), range[0] * UNITS_PER_SECOND as f32);
    }
}
