//! Where each node of a scene is, at rest and as its animations move it.

use std::collections::HashMap;

use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3, Vec4};
use motefx_effect::model::Transform;

use super::Converter;
use super::animation::{Animated, Animations};
use super::keys;
use super::project::Scene;
use super::values::vector;
use crate::error::Result;
use crate::fields::{Datum, Fields};

/// The classes that have no place, and so do not pass on that of their parents.
const PLACELESS: &[&str] =
    &["Node", "CanvasLayer", "AnimationPlayer", "Timer", "WorldEnvironment", "Viewport", "SubViewport"];
const MOVING: [&str; 7] =
    ["position", "rotation", "rotation_degrees", "quaternion", "scale", "progress", "progress_ratio"];
/// The straight lines that each piece of a path becomes, and the most pieces that are followed.
const PATH_STEPS: usize = 16;
const PATH_POINTS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Place {
    pub fn of(transform: Affine3A) -> Self {
        let axes = transform.matrix3;
        let mut scale = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        scale.x *= if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
        let y = Vec3::from(axes.y_axis).normalize_or(Vec3::Y);
        let x = (Vec3::from(axes.x_axis) * scale.x.signum()).reject_from_normalized(y);
        let x = x.normalize_or(y.any_orthonormal_vector());
        let rotation = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize();
        Self { position: transform.translation.into(), rotation, scale }
    }

    pub fn affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// What an effect multiplies sizes and forces by.
    pub fn middle_scale(self) -> f32 {
        let mut lengths = self.scale.abs().to_array();
        lengths.sort_by(f32::total_cmp);
        lengths[1].clamp(0.001, 1000.0)
    }
}

/// A transform that passes through these places, which are in order of time.
pub fn transform_through(places: &[(f32, Place)]) -> Transform {
    let through = |part: &mut dyn FnMut(Place) -> Vec3| {
        keys::through(&places.iter().map(|&(time, place)| (time, part(place).extend(0.0))).collect::<Vec<_>>())
    };
    let round = |vector: Vec3, steps: f32| (vector * steps).round() / steps + 0.0;
    // Each turn has two sets of angles, and any of them may be whole turns more. The nearest to the last is taken.
    let mut last = Vec3::ZERO;
    let rotation = through(&mut |place| {
        let (z, y, x) = place.rotation.to_euler(EulerRot::ZYX);
        let one = Vec3::new(x, y, z).map(f32::to_degrees);
        let near = |angles: Vec3| angles + ((last - angles) / 360.0).round() * 360.0;
        let (one, other) = (near(one), near(Vec3::new(one.x + 180.0, 180.0 - one.y, one.z + 180.0)));
        last = round(if other.distance(last) < one.distance(last) { other } else { one }, 1000.0);
        last
    });
    let position = through(&mut |place| round(place.position, 1e5));
    make!(Transform { position, rotation, scale: through(&mut |place| round(place.scale, 1e4)) })
}

/// A node's own transform, as Godot's properties give it.
#[derive(Clone, Copy)]
struct Saved {
    position: Vec3,
    /// Radians about Z, then X, then Y.
    angles: Vec3,
    scale: Vec3,
}

fn saved(fields: &Fields) -> Result<Saved> {
    if let Some(Datum::Numbers(numbers)) = fields.get("transform")
        && let Some((rows, &[x, y, z])) = numbers.split_first_chunk::<9>()
    {
        let axes = Mat3::from_cols_array(rows).transpose();
        let mut place = Place::of(Affine3A::from_mat3_translation(axes, Vec3::new(x, y, z)));
        if !place.affine().is_finite() {
            return Err(fields.expected("transform", "a transform of finite numbers"));
        }
        place.rotation = place.rotation.normalize();
        let (y, x, z) = place.rotation.to_euler(EulerRot::YXZ);
        return Ok(Saved { position: place.position, angles: Vec3::new(x, y, z), scale: place.scale });
    }
    // Other kinds of node give these names to other things.
    let spatial = |key, default| {
        if let Some(Datum::Numbers(_)) = fields.get(key) { vector(fields, key, default) } else { Ok(default) }
    };
    let number = |key| fields.get(key).and_then(Datum::as_number).unwrap_or(0.0);
    Ok(Saved {
        position: spatial("position", Vec3::new(number("offset_left"), number("offset_top"), 0.0))?,
        angles: spatial("rotation", Vec3::Z * number("rotation"))?,
        scale: spatial("scale", Vec3::ONE)?,
    })
}

/// The curve that a `PathFollow` node moves along.
struct Route {
    /// Each point, after its distance from the first.
    points: Vec<(f32, Vec3)>,
    wraps: bool,
    turns: bool,
}

impl Route {
    fn length(&self) -> f32 {
        self.points.last().map_or(0.0, |last| last.0)
    }

    /// The place at a distance, and the way that it leads.
    fn at(&self, distance: f32) -> (Vec3, Vec3) {
        let is_beyond = !(0.0..=self.length()).contains(&distance);
        let distance = if self.wraps && is_beyond { distance.rem_euclid(self.length()) } else { distance };
        let next = self.points.partition_point(|point| point.0 < distance).clamp(1, self.points.len() - 1);
        let ((start, from), (end, to)) = (self.points[next - 1], self.points[next]);
        (from.lerp(to, ((distance - start) / (end - start).max(1e-6)).clamp(0.0, 1.0)), to - from)
    }
}

pub struct Layout<'a> {
    pub scene: &'a Scene,
    pub animations: &'a Animations,
    saved: Vec<Saved>,
    /// The node that each is placed in.
    parents: Vec<Option<usize>>,
    routes: HashMap<usize, Route>,
}

impl<'a> Layout<'a> {
    pub fn parent(&self, index: usize) -> Option<usize> {
        self.parents[index]
    }

    /// The node and those that it is placed in, from the inside out.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&at| self.parents[at])
    }

    /// The tracks that move the node within its parent.
    pub fn moving(&self, index: usize) -> impl Iterator<Item = &'a Animated> {
        let animations = self.animations;
        let names = MOVING.into_iter().take(if self.routes.contains_key(&index) { 7 } else { 5 });
        names.flat_map(move |name| animations.of(index, name))
    }

    /// Its place in its parent, in the effect's axes, at a time or else at rest.
    pub fn local(&self, index: usize, signs: Vec3, two_d: bool, seconds: Option<f32>) -> Place {
        let Saved { mut position, mut angles, mut scale } = self.saved[index];
        let mut quaternion = None;
        if let Some(seconds) = seconds {
            let value = |name, saved: Vec3| self.animations.value(index, name, saved.extend(0.0), seconds);
            let has = |name| self.animations.of(index, name).next().is_some();
            (position, scale) = (value("position", position).truncate(), value("scale", scale).truncate());
            let degrees = value("rotation", angles).truncate().map(f32::to_degrees);
            angles = value("rotation_degrees", degrees).truncate().map(f32::to_radians);
            quaternion =
                has("quaternion").then(|| Quat::from_vec4(value("quaternion", Vec3::ZERO).normalize_or(Vec4::W)));
            if let Some(route) = self.routes.get(&index) {
                let distance = value("progress", Vec3::ZERO).x + route.length() * value("progress_ratio", Vec3::ZERO).x;
                let ahead;
                (position, ahead) = route.at(distance);
                if route.turns {
                    let level = ahead.with_y(0.0).length();
                    let in_space = Vec3::new(ahead.y.atan2(level), (-ahead.x).atan2(-ahead.z), 0.0);
                    angles = if two_d { Vec3::Z * ahead.y.atan2(ahead.x) } else { in_space };
                }
            }
        }
        if two_d {
            // Sizes go by the middle one of the three.
            scale.z = scale.x.abs();
        }
        let turn = quaternion.unwrap_or_else(|| Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z));
        let rotation = Quat::from_xyzw(turn.x * signs.y, turn.y, turn.z * signs.y, turn.w);
        Place { position: position * signs, rotation, scale }
    }

    /// Its place in the scene.
    pub fn in_scene(&self, index: usize, signs: Vec3, two_d: bool, seconds: Option<f32>) -> Affine3A {
        self.lineage(index).fold(Affine3A::IDENTITY, |inner, at| self.local(at, signs, two_d, seconds).affine() * inner)
    }
}

impl Converter<'_, '_> {
    pub(super) fn layout<'a>(&mut self, scene: &'a Scene, animations: &'a Animations) -> Result<Layout<'a>> {
        let mut layout = Layout { scene, animations, saved: Vec::new(), parents: Vec::new(), routes: HashMap::new() };
        for (index, node) in scene.nodes.iter().enumerate() {
            let is_free = node.fields.flag("top_level", false) == Ok(true) || PLACELESS.contains(&&*node.fields.class);
            layout.parents.push(node.parent.filter(|_| !is_free));
            layout.saved.push(saved(&node.fields)?);
            if MOVING[5..].iter().any(|name| animations.of(index, name).next().is_some())
                && let Some(parent) = node.parent
                && let Some(route) = self.route(&scene.nodes[parent].fields, &node.fields)?
            {
                layout.routes.insert(index, route);
            }
        }
        Ok(layout)
    }

    fn route(&mut self, path: &Fields, follower: &Fields) -> Result<Option<Route>> {
        let Some(curve) = self.resource(path, "curve") else { return Ok(None) };
        let Some(data) = curve.record("_data")? else { return Ok(None) };
        let width = if &*curve.class == "Curve2D" { 2 } else { 3 };
        let vector = |parts: &[f32]| Vec3::new(parts[0], parts[1], parts.get(2).copied().unwrap_or(0.0));
        let rows = data.numbers("points")?.unwrap_or_default().chunks_exact(3 * width).take(PATH_POINTS);
        let mut handles: Vec<_> = rows.map(|row| [0, 1, 2].map(|at| vector(&row[at * width..][..width]))).collect();
        if curve.flag("closed", false)? {
            handles.extend(handles.first().copied());
        }
        self.project.budget.spend(handles.len())?;
        let mut points: Vec<_> = handles.first().map(|first| (0.0, first[2])).into_iter().collect();
        for &[[_, leaving, from], [arriving, _, to]] in handles.array_windows() {
            for step in 1..=PATH_STEPS {
                let point = keys::cubic([from, from + leaving, to + arriving, to], step, PATH_STEPS);
                points.extend(
                    points.last().map(|&(distance, last): &(f32, Vec3)| (distance + last.distance(point), point)),
                );
            }
        }
        let turns =
            follower.flag("rotates", follower.flag("rotate", true)?)? && follower.whole("rotation_mode", 3)? != 0;
        let route = Route { points, wraps: follower.flag("loop", true)?, turns };
        Ok((route.length() > 0.0).then_some(route))
    }
}
