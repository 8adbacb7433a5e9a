//! How far from its origin an effect can ever be drawn, from what its modules declare.

use glam::Vec3;
use motefx_effect::model::Sizing;
use motefx_effect::{Components, limits};

use super::reach_children::{Greatest, Inherited};
use super::{Change, Form, Geometry, LayerPlan, Plan, Program, billboard_reach};
use crate::modules::{Collider, Envelope, PartBounds, PointList, Setting, push_out};
use crate::pose::{ALL_SCALES, SCALES};
use crate::values::Ranges;

impl Program {
    /// See [`Instance::reach`](crate::Instance::reach).
    pub(crate) fn radius(&self, parameters: &[Components], points: Option<&PointList>) -> f32 {
        let (tick, mut radius) = (self.timebase.tick.seconds() as f32, 0.0_f32);
        let mut inherited = [Inherited::default(); limits::EMITTERS];
        for plan in self.order.iter().map(|&index| &self.plans[index]) {
            let setting = setting(plan, Ranges { slots: &plan.slots, animated: &plan.animated, parameters }, tick);
            let above = inherited[plan.index];
            let (own, axes) = particles(plan, &setting, &above, points, tick);
            if !(own.distance + own.speed).is_finite() {
                return f32::INFINITY;
            }
            plan.children.iter().for_each(|link| inherited[link.child].add(link, (&setting, &above), own, axes));
            for light in plan.lights.iter().filter(|light| !light.follows_emitter) {
                let scale = setting.scale * if light.inherit_size { own.size } else { 1.0 };
                radius = radius.max(own.distance + light.range.most(&setting.ranges) * scale);
            }
            let place = |distance| above.place(plan, &setting, Greatest { distance, ..own }).distance;
            for (layer, drawn) in
                self.layers().iter().zip(&self.layer_plans).filter(|(layer, _)| layer.emitter == plan.index)
            {
                let margin = drawn
                    .shading
                    .margins
                    .iter()
                    .flatten()
                    .map(|&field| setting.ranges.most(field) * setting.scale)
                    .sum::<f32>();
                // Bounds go by the diagonal of the box round the points, which is under 3.5 radii.
                let bulge = 1.0 + 3.5 * drawn.form.strip().map_or(0.0, |strip| strip.bulge());
                radius = radius.max(vertices(&layer.geometry, drawn, &setting, (own, axes), &place) * bulge + margin);
            }
        }
        for plan in self.plans.iter().filter(|plan| plan.emits) {
            for light in plan.lights.iter().filter(|light| light.follows_emitter) {
                let setting = setting(plan, Ranges { slots: &plan.slots, animated: &plan.animated, parameters }, tick);
                radius = radius.max(setting.offset + light.range.most(&setting.ranges) * setting.scale);
            }
        }
        // This covers rounding, and the gap that a collider leaves.
        radius * 1.001 + 1e-3
    }
}

fn setting<'a>(plan: &Plan, ranges: Ranges<'a>, tick: f32) -> Setting<'a> {
    let part = PartBounds { offset: 0.0, scale: 1.0, moves: false };
    let (offset, scale, scale_ratio, speed, top_speed) = (0.0, 1.0, 1.0, 0.0, 0.0);
    let mut all = Setting {
        ranges,
        offset,
        scale,
        scale_ratio,
        speed,
        top_speed,
        part,
        moves: false,
        local: plan.local && !plan.role.inherits_frame,
    };
    let period = plan.nesting.clocks.iter().map(|clock| clock.schedule.period).fold(plan.schedule.period, Ord::min);
    let (mut turns, mut least_so_far) = (false, 1.0);
    for (count, &[position, rotation, scale]) in (1..).zip(&plan.transforms) {
        if turns && ranges.longest(position) > 0.0 {
            (all.speed, all.top_speed) = (f32::INFINITY, f32::INFINITY);
        } else if ranges.changes(position) {
            // Each new cycle may be a jump, and a life has one more of those than it has whole cycles.
            let jumps = 1.0 / period.seconds() as f32 + 1.0 / ranges.most(plan.lifetime).max(tick);
            all.speed += (ranges.fastest(position, tick) + 2.0 * ranges.longest(position) * jumps) * all.scale;
            // The emitter's velocity is measured over a quarter of a tick.
            all.top_speed += ranges.fastest(position, tick / 4.0) * all.scale;
        }
        let [low, high] = ranges.ends(scale);
        let (least, most) =
            (low.max(-high).min_element().max(SCALES[0]), ranges.extent(scale).max_element().max(SCALES[0]));
        all.offset += ranges.longest(position) * all.scale;
        // A chain holds its least scale up, which can raise its greatest too.
        least_so_far *= least;
        all.scale *= most * (ALL_SCALES[0] / least_so_far).max(1.0);
        least_so_far = least_so_far.max(ALL_SCALES[0]);
        all.scale_ratio *= most / least;
        turns |= ranges.changes(rotation) || ranges.changes(scale);
        all.moves |= turns || ranges.changes(position);
        if count == plan.nesting.frame {
            all.part = PartBounds { offset: all.offset, scale: all.scale, moves: all.moves };
        }
    }
    all
}

/// What bounds an emitter's particles, and their size along each axis.
fn particles(
    plan: &Plan,
    setting: &Setting<'_>,
    parents: &Inherited,
    points: Option<&PointList>,
    tick: f32,
) -> (Greatest, Vec3) {
    let (ranges, mut envelope) = (setting.ranges, Envelope::NONE);
    // The axes that a particle starts with hold any scale that it inherits.
    let own_scale = if plan.orientation.axes_column.is_some() { parents.launch_scale(plan).max(1.0) } else { 1.0 };
    let moving = &Setting { scale: setting.scale * own_scale, ..*setting };
    plan.movers.iter().for_each(|mover| mover.bound(moving, &mut envelope));
    let (radius, launch_speed) = plan.launch.bound(&ranges, points);
    let (mut start, mut speed) = (setting.offset + radius * setting.scale, launch_speed * setting.scale);
    let inherited = parents.at_birth;
    if plan.is_child {
        let scale = parents.launch_scale(plan);
        // With no position from the parent, it starts from its group's place, which is not scaled.
        (start, speed) = (start * scale.max(1.0), speed * scale);
        start += if plan.role.is_framed() { 0.0 } else { setting.carried(inherited.distance) };
        speed += inherited.speed * if setting.local { setting.scale_ratio } else { 1.0 };
    } else if plan.inherits_velocity && setting.moves {
        if setting.top_speed.is_infinite() {
            return (Greatest { speed: f32::INFINITY, ..inherited }, Vec3::ONE);
        }
        speed += setting.top_speed * ranges.most(plan.inherit_velocity);
    }
    start = push_out(&plan.colliders, setting, tick, &mut envelope, start);
    let collides = plan.colliders.iter().any(Collider::spares);
    if collides || envelope.orbit.is_some() {
        envelope.roam_distance = f32::INFINITY;
    }
    let (travel, mut speed) = envelope.travel(speed, ranges.most(plan.lifetime));
    let mut distance = start + travel + if collides { 2.0 * speed * tick } else { 0.0 };
    if !plan.paths.is_empty() {
        // What is held back or turned aside on one part of a path goes on from there, so it can end up anywhere.
        let framed = plan.paths.iter().filter(|path| path.frame.is_some()).count().saturating_sub(1);
        let along = plan.paths.iter().map(|path| path.bound(moving)).sum::<f32>() + start * framed as f32;
        distance += if collides || envelope.orbit.is_some() { f32::INFINITY } else { along };
    }
    if plan.chases_parent {
        // It can be left as far behind as the parent can go, unless the parent also scales, pushes or swings it.
        let unbounded = plan.role.scales || collides || envelope.orbit.is_some() || !plan.paths.is_empty();
        distance += if unbounded { f32::INFINITY } else { 2.0 * inherited.distance };
    }
    let mut sudden =
        plan.chases_parent || !plan.paths.is_empty() || plan.carried && plan.colliders.iter().any(Collider::is_solid);
    if let Some(orbit) = envelope.orbit {
        distance = orbit.distance + (orbit.distance + distance) * orbit.growth;
        sudden |= orbit.rate.is_infinite();
        speed += if sudden { 0.0 } else { orbit.rate * (orbit.distance + distance) };
    }
    if sudden {
        // A move that is not made at a speed is seen as one over its tick.
        speed += 2.0 * distance / tick;
    }
    let born = ranges.most(plan.looks.size.field) * if plan.is_child { inherited.size } else { 1.0 };
    let factors = plan.appearance.iter().map(|module| module.greatest_factors(&ranges, ranges.most(plan.lifetime)));
    let (size, axes) =
        factors.fold((born, ranges.extent(plan.looks.size_axes.field)), |all, own| (all.0 * own.0, all.1 * own.1));
    (parents.place(plan, setting, Greatest { distance, speed, size }), axes)
}

/// The furthest that a layer's vertices are. It follows `radius` in draw/bounds.rs. `place` takes a
/// distance from within the particles' frames.
fn vertices(
    geometry: &Geometry,
    layer: &LayerPlan,
    setting: &Setting<'_>,
    (own, axes): (Greatest, Vec3),
    place: &dyn Fn(f32) -> f32,
) -> f32 {
    let (ranges, size) = (setting.ranges, own.size * setting.scale);
    let [least, most] = [0, 1].map(|end| {
        let mut shading = layer.shading.fixed;
        for &(first, change) in &layer.shading.changing {
            if let Change::Number(field) = change {
                shading.floats_mut()[first] = ranges.ends(field)[end].x;
            }
        }
        shading
    });
    let streak = own.speed * most.stretch;
    let width = size * layer.form.strip().map_or(0.0, |strip| strip.reach() * strip.twist.map_or(1.0, |_| axes.x));
    match (geometry, &layer.form) {
        (Geometry::Billboard { pivot, corners, .. }, _) => {
            let [across, up] = billboard_reach(pivot, corners);
            own.distance + size * Vec3::new(axes.x * across, axes.y / least.aspect * up, 0.0).length() + streak * up
        }
        (Geometry::Sprite { sizing: Sizing::Distance, .. }, _) => own.distance + size * 0.71,
        (Geometry::Sprite { sizing: Sizing::Pixels, .. } | Geometry::Point, _) => own.distance,
        (Geometry::Line, _) => own.distance + streak,
        (Geometry::Ring { radius, .. }, _) | (_, Form::Solid { radius, .. }) => {
            own.distance + size * axes.max_element() * radius
        }
        (_, Form::Beam(_, beam)) => {
            let end = place(setting.distance(beam.frame, ranges.longest(beam.end)));
            own.distance.max(end) + width + ranges.most(beam.jitter) * 1.42 * setting.scale
        }
        (Geometry::Strip { .. } | Geometry::Mesh { .. }, _) => own.distance + width,
    }
}
