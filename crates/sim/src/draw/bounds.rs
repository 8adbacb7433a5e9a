//! A box that holds every vertex, whichever way the camera looks.

use glam::Vec3;
use motefx_effect::model::{Frame, Sizing};

use super::Shading;
use super::shading::shading;
use crate::compile::{Form, Geometry, Layer, LayerPlan, billboard_reach};
use crate::cpu::{Group, PoolView};
use crate::lanes::*;
use crate::modules::Drawn;
use crate::values::ContactColumns;
use crate::{Bounds, Instance};

impl Instance {
    /// A box that holds every vertex of what there is to draw now, from any view; `None` if there is nothing. What is
    /// measured in pixels counts by its centre. It looks at every particle, so it costs about as much as drawing.
    pub fn bounds(&self) -> Option<Bounds> {
        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for (layer, plan) in self.program.layers().iter().zip(&self.program.layer_plans) {
            let (mut least, mut most) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
            for shard in &self.shards {
                let pool_view = self.pool_view(shard, &self.program.plans[layer.emitter]);
                let shading = &shading(plan, &pool_view, &self.program.timebase);
                let [low, high] = with_simd!(shard.pools.width, simd => kernel!(simd, of_layer(simd, &pool_view, layer, plan, shading)));
                let margin = margin(plan, &pool_view);
                (least, most) = (least.min(low - margin), most.max(high + margin));
            }
            let bulge = plan.form.strip().map(|strip| strip.bulge()).filter(|&bulge| bulge > 0.0 && least.x <= most.x);
            let margin = bulge.map_or(0.0, |bulge| bulge * most.distance(least));
            (min, max) = (min.min(least - margin), max.max(most + margin));
        }
        // A renderer's own rounding must not put a vertex outside.
        let slack = min.abs().max(max.abs()).max_element() * 2e-6;
        min.cmple(max).all().then(|| Bounds { min: (min - slack).into(), max: (max + slack).into() })
    }
}

/// How much further than its geometry a layer's material can put a vertex.
pub fn margin(layer: &LayerPlan, pool_view: &PoolView<'_>) -> f32 {
    let scale = pool_view.current.spaces.world_from_emitter.scale;
    layer.shading.margins.iter().flatten().map(|field| field.shared(pool_view.slots) * scale).sum()
}

/// A box around some balls.
pub struct Extent<S: Simd>([V3<S>; 2]);

impl<S: Simd> Extent<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([V3::splat(simd, Vec3::INFINITY), V3::splat(simd, Vec3::NEG_INFINITY)])
    }

    #[inline(always)]
    pub fn corners(&self) -> [Vec3; 2] {
        let [low, high] = self.0;
        [
            Vec3::new(low.x.reduce_min(), low.y.reduce_min(), low.z.reduce_min()),
            Vec3::new(high.x.reduce_max(), high.y.reduce_max(), high.z.reduce_max()),
        ]
    }

    #[inline(always)]
    pub fn include(&mut self, mask: Mask<S>, centre: V3<S>, radius: F<S>) {
        let ([low, high], reach) = (self.0, V3::new(radius, radius, radius));
        let (least, most) = (V3::select(mask, centre - reach, low), V3::select(mask, centre + reach, high));
        self.0 = [
            V3::new(low.x.min(least.x), low.y.min(least.y), low.z.min(least.z)),
            V3::new(high.x.max(most.x), high.y.max(most.y), high.z.max(most.z)),
        ];
    }
}

#[inline(always)]
fn of_layer<S: Simd>(
    simd: S,
    pool_view: &PoolView<'_>,
    layer: &Layer,
    plan: &LayerPlan,
    shading: &Shading,
) -> [Vec3; 2] {
    let (pose, slots) = (&pool_view.current.spaces.world_from_pool, pool_view.slots);
    let history = pool_view.plan.columns.history.filter(|_| matches!(plan.form, Form::Trail { .. }));
    let mut extent = Extent::new(simd);
    for (group, used) in pool_view.groups() {
        let (age, present) = pool_view.present(simd, group, history.map_or(0, |history| history.duration.wrapped()));
        let (mask, drawn) = (Mask::from_bitmask(simd, present & used), pool_view.at(group, age));
        let mut radius = radius(pool_view, layer, plan, shading, &drawn);
        if let Form::Beam(_, beam) = &plan.form {
            radius += beam.jitter.number(slots, drawn.key) * (1.42 * pool_view.current.spaces.world_from_emitter.scale);
            let frame = pool_view.current.spaces.pool_from(beam.frame);
            let given = beam.end.vector(slots, drawn.key);
            let mut end = given.turned(frame.axes()) + frame.position;
            if let Some(columns) = &pool_view.plan.columns.frame {
                // An end in the world is in no particle's frame.
                let in_world = beam.frame == Frame::World;
                end = pool_view.frames(group, columns, age).point(end);
                extent.include(mask & Mask::splat(simd, in_world), given, radius);
                end = if in_world { drawn.position } else { end };
            }
            // Far-off steps on the way there leave their rounding behind.
            radius += (end.abs().largest() + frame.position.abs().max_element()) * (pose.scale * 2e-6);
            extent.include(mask, (end.turned(pose.axes()) + pose.position).within(FARTHEST), radius);
        }
        extent.include(mask, drawn.position.turned(pose.axes()) + pose.position, radius);
        if let Some(history) = history {
            for sample in 0..history.samples {
                extent.include(
                    mask,
                    group.vector(simd, history.column + 3 * sample).turned(pose.axes()) + pose.position,
                    radius,
                );
            }
            if let Some((impacts, contact)) = pool_view.plan.columns.impacts.zip(pool_view.plan.columns.contact) {
                let hits = group.whole(simd, contact.hits) & ContactColumns::COUNT;
                let oldest = age - (history.duration + history.interval).wrapped();
                for number in 1..=impacts.count as i32 {
                    let column = impacts.column_of(number as u32);
                    let shown = mask & hits.simd_ge(number) & group.whole(simd, column).simd_ge(oldest);
                    extent.include(shown, group.vector(simd, column + 1).turned(pose.axes()) + pose.position, radius);
                }
            }
        }
    }
    extent.corners()
}

/// How far from its particle a vertex can be.
#[inline(always)]
fn radius<S: Simd>(
    pool_view: &PoolView<'_>,
    layer: &Layer,
    plan: &LayerPlan,
    shading: &Shading,
    drawn: &Drawn<S>,
) -> F<S> {
    let (size, axes) = (drawn.size * pool_view.size_scale(), drawn.size_axes.abs());
    let streak = drawn.velocity.within(FARTHEST).length()
        * (shading.stretch * pool_view.current.spaces.world_from_pool.largest_scale());
    match (&layer.geometry, &plan.form) {
        (Geometry::Billboard { pivot, corners, .. }, _) => {
            let (height, [across, up]) = (size * axes.y / shading.aspect, billboard_reach(pivot, corners));
            let corner = V3::new(size * axes.x * across, height * up, size * 0.0);
            corner.within(Vec3::splat(1e18)).length() + streak * up
        }
        (Geometry::Sprite { sizing: Sizing::Distance, .. }, _) => size * 0.71,
        (Geometry::Line, _) => streak,
        (Geometry::Ring { radius, .. }, _) | (_, Form::Solid { radius, .. }) => size * axes.largest() * *radius,
        (_, Form::Ribbon(strip)) if strip.twist.is_some() => size * axes.x * strip.reach(),
        (_, form) => size * form.strip().map_or(0.0, |strip| strip.reach()),
    }
}
