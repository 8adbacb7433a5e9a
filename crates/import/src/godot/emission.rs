//! When and where Godot's particles are born, and which way they leave.

use glam::{Quat, Vec3};
use motefx_effect::Value;
use motefx_effect::model::{Aim, Cuboid, Cylinder, Fill, Shape, Sphere};

use super::values::{range, vector};
use super::{Converter, Source, angles};
use crate::draft::{Draft, Schedule};
use crate::error::Result;
use crate::shapes;
use crate::span::Span;

/// Points beyond this many are thinned out, since each adds a triangle to the file.
const MOST_POINTS: usize = 4096;

/// How a shape is set in its node, which the emitter's transform has to take on.
#[derive(Default)]
struct Setting {
    turn: Quat,
    /// Whether particles leave along the shape's own normals.
    directed: bool,
}

impl Converter<'_, '_> {
    pub(super) fn emission(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let (node, lifetime) = (source.node, source.lifetime);
        let amount = node.number("amount", 8.0)?.max(0.0) * node.number("amount_ratio", 1.0)?.clamp(0.0, 1.0);
        let shortest = 1.0 - source.process.number("lifetime_randomness", 0.0)?.clamp(0.0, 1.0);
        draft.emitter.lifetime = Span::new(shortest, 1.0).times(lifetime).into();
        draft.emitter.seed = node.number("seed", 0.0)? as u32;

        let explosiveness = node.number("explosiveness", 0.0)?.clamp(0.0, 1.0);
        let length = lifetime * (1.0 - explosiveness);
        if length < 0.001 * lifetime {
            draft.burst(amount);
        } else {
            draft.emitter.emission.rate = Value::constant(amount / length);
        }
        let length = if draft.emitter.emission.bursts.is_empty() { length } else { lifetime };
        draft.schedule = match node.flag("one_shot", false)? {
            true => Schedule::Once { delay: 0.0, length },
            false if explosiveness > 0.0 => Schedule::Repeating { delay: 0.0, length, period: lifetime },
            false => Schedule::Steady,
        };
        if node.number("randomness", 0.0)? > 0.0 && explosiveness < 1.0 {
            self.job.report.approximated("births are evenly timed, without the node's randomness");
        }
        let preprocess = node.number("preprocess", 0.0)?;
        draft.prewarm = preprocess > 0.0 && draft.schedule.is_endless();
        if preprocess > 0.0 && !draft.prewarm {
            self.job.report.left_out("preprocess, since a one-shot plays from its start");
        } else if preprocess > 0.0 && preprocess < lifetime {
            self.job.report.approximated("preprocess starts it completely full");
        }
        draft.time_scale = node.number("speed_scale", 1.0)?;
        if draft.time_scale <= 0.0 {
            self.job.report.assumed("speed_scale stops it, so it is taken as 1");
            draft.time_scale = 1.0;
        }
        self.launch(source, draft)
    }

    fn launch(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<()> {
        let process = &*source.process;
        draft.emitter.launch.flat = source.planar;
        let setting = self.shape(source, draft)?;
        let offset = vector(process, "emission_shape_offset", Vec3::ZERO)? * source.signs;
        let place = source.place;
        let position = place.position + place.rotation * (place.scale * offset);
        draft.emitter.transform.position = Value::constant(position.to_array());
        draft.emitter.transform.rotation = angles(place.rotation * setting.turn);

        let mut direction = vector(process, "direction", Vec3::X)? * source.signs;
        if source.planar {
            direction.z = 0.0;
        }
        let direction = direction.normalize_or(if source.planar { Vec3::X } else { Vec3::Z });
        let (spread, flatness) = (process.number("spread", 45.0)?.abs(), process.number("flatness", 0.0)?);
        let speed = range(process, "initial_velocity", 0.0)?;
        let launch = &mut draft.emitter.launch;
        launch.spread = Value::constant(spread.min(180.0));
        if !setting.directed {
            let turned = (setting.turn.inverse() * direction).to_array().map(|part| (part * 1e5).round() / 1e5);
            (launch.aim, launch.direction) = (Aim::Given, Value::constant(turned));
        }
        if !source.planar && speed != Span::ZERO && spread > 0.0 && (spread < 180.0 || flatness > 0.0) {
            let lost = if flatness > 0.0 { ", without its flatness" } else { "" };
            self.job.report.approximated(format!("Godot's squarish spread becomes a round cone{lost}"));
        }
        draft.emitter.speed = speed.into();
        draft.emitter.inherit_velocity = Value::constant(process.number("inherit_velocity_ratio", 0.0)?);
        Ok(())
    }

    fn shape(&mut self, source: &Source<'_>, draft: &mut Draft) -> Result<Setting> {
        let process = &*source.process;
        let stretch = vector(process, "emission_shape_scale", Vec3::ONE)?;
        let kind = process.whole("emission_shape", 0)?;
        let evenly = if source.planar {
            stretch.abs().with_z(0.0).element_sum() / 2.0
        } else {
            stretch.abs().element_sum() / 3.0
        };
        if matches!(kind, 1 | 2 | 6) && (stretch.x != stretch.y || (!source.planar && stretch.x != stretch.z)) {
            self.job.report.approximated("emission_shape_scale enlarges a round shape evenly");
        }
        let mut setting = Setting::default();
        draft.emitter.shape = match kind {
            0 => return Ok(setting),
            1 | 2 => {
                let radius = evenly * process.number("emission_sphere_radius", 1.0)?.abs();
                if kind == 1 || source.planar {
                    self.job.report.approximated("the sphere is filled evenly, where Godot's is denser in places");
                }
                let fill = if kind == 2 { Fill::Surface } else { Fill::Volume };
                if source.planar {
                    shapes::ring(Span::new(if kind == 2 { 0.5 * radius } else { 0.0 }, radius), 360.0)
                } else {
                    Shape::Sphere(make!(Sphere { radius: Value::constant(radius), fill }))
                }
            }
            3 => {
                let key = if source.on_cpu && source.two_d { "emission_rect_extents" } else { "emission_box_extents" };
                let size = (2.0 * vector(process, key, Vec3::ONE)? * stretch).abs();
                if source.planar {
                    shapes::rectangle(size.x, size.y)
                } else {
                    Shape::Box(make!(Cuboid { size: Value::constant(size.to_array()) }))
                }
            }
            4 | 5 => {
                let Some(shape) = self.points(source, stretch, kind == 5)? else {
                    self.job.report.left_out("the emission points, which are missing or out of range");
                    return Ok(setting);
                };
                setting.directed = kind == 5;
                shape
            }
            6 => self.ring(source, evenly, &mut setting)?,
            _ => return Err(process.expected("emission_shape", "a shape's number, from 0 to 6")),
        };
        Ok(setting)
    }

    fn ring(&mut self, source: &Source<'_>, scale: f32, setting: &mut Setting) -> Result<Shape> {
        let process = &*source.process;
        let length = |key, default| process.number(key, default).map(|length| scale * length.abs());
        let radius = Span::new(length("emission_ring_inner_radius", 0.0)?, length("emission_ring_radius", 1.0)?);
        let axis = vector(process, "emission_ring_axis", Vec3::Z)?.normalize_or(Vec3::Z);
        if process.number("emission_ring_cone_angle", 90.0)? != 90.0 {
            self.job.report.approximated("the ring's cone becomes a cylinder");
        }
        if source.planar {
            if axis.z.abs() < 0.99 {
                self.job.report.approximated("the ring faces the view, whatever its axis");
            }
            return Ok(shapes::ring(radius, 360.0));
        }
        setting.turn = Quat::from_rotation_arc(Vec3::Y, axis);
        let height = Value::constant(length("emission_ring_height", 1.0)?);
        let mut cylinder = make!(Cylinder { radius: Value::constant(radius.high), height });
        if radius.varies() {
            cylinder.inner_radius = Value::constant(radius.low);
        } else {
            cylinder.fill = Fill::Surface;
        }
        Ok(Shape::Cylinder(cylinder))
    }

    fn points(&mut self, source: &Source<'_>, stretch: Vec3, directed: bool) -> Result<Option<Shape>> {
        let process = &*source.process;
        let mut read = |array: &str, texture: &str| -> Result<Vec<Vec3>> {
            let (numbers, width) = match process.numbers(array)? {
                Some(numbers) => (numbers.to_vec(), if source.two_d { 2 } else { 3 }),
                None => self.float_pixels(process, texture)?.unwrap_or((Vec::new(), 3)),
            };
            let point = |parts: &[f32]| {
                Vec3::new(parts[0], parts[1], if source.planar { 0.0 } else { *parts.get(2).unwrap_or(&0.0) })
            };
            Ok(numbers.chunks_exact(width).map(|parts| point(parts) * source.signs).collect())
        };
        let places = read("emission_points", "emission_point_texture")?;
        let normals = if directed { read("emission_normals", "emission_normal_texture")? } else { Vec::new() };
        let count = places.len().min(process.number("emission_point_count", f32::MAX)? as usize);
        let kept = count.min(MOST_POINTS);
        if kept < count {
            self.job.report.approximated(format!("{kept} of the {count} emission points are kept"));
        }
        if directed {
            self.job.report.approximated("particles leave straight along their points' normals");
        }
        let indices = (0..kept).map(|index| (index as u64 * count as u64 / kept as u64) as usize);
        let chosen = indices.map(|index| (places[index] * stretch, normals.get(index).copied().unwrap_or(Vec3::Y)));
        Ok(shapes::points(&chosen.collect::<Vec<_>>()))
    }
}
