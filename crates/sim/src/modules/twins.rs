//! The values that each module's WGSL twin is given. What all particles share is worked out here, once.

use glam::Vec3;
use motefx_effect::model::{Response, SizeAxis};

use super::brake::Shaped;
use super::noise::Waves;
use super::painter::{Along, Target};
use super::vortex::Axis;
use super::{Collider, Launch, Mover, Painter, Scene, collider, shape};
use crate::gpu::values::{Writer, row};
use crate::lanes::FARTHEST;
use crate::pose::direction;

impl Mover {
    pub fn write(&self, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let (slots, scale, latched) = (scene.slots, scene.scale(), scene.latched);
        match self {
            Self::Gravity(own) => out.call(["gravity", "Gravity", ""], |out| out.field(own.acceleration)),
            Self::Wind(own) => out.call(["wind", "Wind", ""], |out| out.field(own.velocity).field(own.grip)),
            Self::Noise(own) => own.0.write("noise", scene, out),
            Self::Curl(own) => own.0.write("curl", scene, out),
            Self::Attractor(own) => out.call(["attractor", "Attractor", ""], |out| {
                let centre = latched.pool_from(own.frame).point(own.position.shared_vector(slots));
                out.field(own.strength).curve(&own.curve).vector("centre", centre.clamp(-FARTHEST, FARTHEST));
                out.number("range", own.range.shared(slots) * scale).number("push", -own.sign * scale)
            }),
            Self::Vortex(own) => out.call(["vortex", "Vortex", ""], |out| {
                own.axis.write(scene, out);
                out.field(own.swirl).field(own.pull).field(own.lift).curve(&own.curve);
                out.number("range", own.range.shared(slots) * scale)
            }),
            Self::Thrust(own) => own.0.write("thrust", out),
            Self::Damping(own) => own.0.write("damping", out),
            Self::SpeedLimit(own) => out.call(["speed_limit", "SpeedLimit", ""], |out| out.field(own.limit)),
            Self::Pace(own) => out.call(["pace", "Pace", ""], |out| out.curve(&own.curve)),
            Self::Drift(own) => out.call(["drift", "Drift", ""], |out| {
                out.axes("axes", latched.pool_from(own.frame).turn.axes()).field(own.velocity).curve(&own.curve)
            }),
            Self::Wander(own) => out.call(["wander", "Wander", ""], |out| {
                out.axes("axes", latched.pool_from_emitter.axes());
                out.field(own.reach).field(own.frequency).whole("purpose", own.purpose)
            }),
            Self::Orbit(own) => out.call(["orbit", "Orbit", ""], |out| {
                own.axis.write(scene, out);
                out.field(own.speed).field(own.outward).curve(&own.curve).curve(&own.radius);
                out.number("range", own.range.shared(slots) * scale)
            }),
        }
    }
}

impl Waves {
    fn write(&self, function: &str, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let rows = self.waves.iter().flat_map(|wave| [row(wave.heading, wave.salt), row(wave.sway, wave.rate)]);
        let [first, end] = out.table(2 * self.waves.len(), rows);
        out.call([function, "Waves", ""], |out| {
            out.field(self.strength).curve(&self.curve);
            out.vector("axes", self.axes.shared_vector(scene.slots) * scene.scale());
            out.whole("first", first).whole("end", end)
        });
    }
}

impl Shaped {
    fn write(&self, function: &str, out: &mut Writer<'_>) {
        out.call([function, "Shaped", ""], |out| out.field(self.amount).curve(&self.curve));
    }
}

impl Axis {
    fn write(&self, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let pose = scene.latched.pool_from(self.frame);
        let position = pose.point(self.position.shared_vector(scene.slots)).clamp(-FARTHEST, FARTHEST);
        let along = pose.turn.apply(direction(self.direction.shared_vector(scene.slots)));
        out.group(|out| out.vector("position", position).vector("direction", along));
    }
}

impl Collider {
    pub fn write(&self, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let function = match self.form {
            collider::Form::Plane => "meet_plane",
            collider::Form::Sphere { .. } => "meet_sphere",
            collider::Form::Box { .. } => "meet_box",
        };
        let placed = self.place(scene);
        out.call([function, "Collider", ", start, end"], |out| {
            out.field(self.bounce).field(self.friction).axes("axes", placed.axes);
            out.vector("origin", placed.origin).number("skin", placed.skin).vector("reach", placed.reach);
            out.whole("hollow", self.hollow).whole("solid", self.response.is_some());
            out.whole("sticks", self.response == Some(Response::Stick));
            out.whole("kills", matches!(self.response, None | Some(Response::Die)))
        });
    }
}

impl Painter {
    pub fn write(&self, out: &mut Writer<'_>) {
        let (function, axis, angle) = match self.target {
            Target::Size(SizeAxis::X) => ("paint_axis", Vec3::X, None),
            Target::Size(SizeAxis::Y) => ("paint_axis", Vec3::Y, None),
            Target::Size(SizeAxis::Z) => ("paint_axis", Vec3::Z, None),
            Target::Size(_) => ("paint_size", Vec3::ONE, None),
            Target::Color => ("paint_color", Vec3::ZERO, None),
            Target::Opacity => ("paint_opacity", Vec3::ZERO, None),
            Target::Rotation { angle } => ("paint_rotation", Vec3::ZERO, Some(angle)),
        };
        let (purpose, slow, per_speed) = match self.along {
            Along::Life => (0, 0.0, 0.0),
            Along::Random { purpose } => (purpose, 0.0, 0.0),
            Along::Speed { slow, fast } => {
                let span = fast.shared(out.slots) - slow.shared(out.slots);
                (0, slow.shared(out.slots), 1.0 / if span.abs() > 1e-6 { span } else { 1e-6 })
            }
        };
        out.call([function, "Painter", ""], |out| {
            out.curve(&self.curve).optional_field(angle).vector("axis", axis);
            out.whole("purpose", purpose).number("slow", slow).number("per_speed", per_speed)
        });
    }
}

impl Launch {
    pub fn write(&self, out: &mut Writer<'_>) {
        let slots = out.slots;
        out.member("launch", "Launch", |out| {
            out.field(self.speed);
            out.vector("aim", self.direction.map_or(Vec3::ZERO, |given| direction(given.shared_vector(slots))));
            out.number("spread", self.spread.map_or(0.0, |spread| spread.shared(slots) / 360.0));
            out.whole("evenly_spaced", self.steps.is_some())
        });
        self.shape.write(self.flat, out);
    }
}

impl shape::Shape {
    fn write(&self, flat: bool, out: &mut Writer<'_>) {
        use shape::Form;
        let mut measures = self.measures.map(|measure| measure.shared(out.slots));
        let (mut rows, mut pixel_size) = ([0; 2], 0.0);
        let function = match &self.form {
            Form::Cone => "on_cone",
            Form::Line => "on_line",
            Form::Rectangle => "on_rectangle",
            Form::Cylinder => "on_cylinder",
            Form::Sphere { half: false } => "on_sphere",
            Form::Sphere { half: true } => "on_hemisphere",
            Form::Torus => "on_torus",
            Form::Box => {
                measures = self.measures[0].shared_vector(out.slots).extend(0.0).into();
                "on_box"
            }
            Form::Mesh { mesh, shares } => {
                let triangles = mesh.indices().as_chunks().0.iter().zip(shares);
                rows = out.table(shares.len(), triangles.map(|(&[a, b, c], share)| [a, b, c, share.to_bits()]));
                let vertices = mesh.positions().iter().zip(mesh.normals()).flat_map(|(&at, &normal)| [at, normal]);
                out.table(2 * mesh.positions().len(), vertices.map(|vector| row(vector.into(), 0)));
                "on_mesh"
            }
            Form::Image { pixels, pixel } => {
                rows = out.table(pixels.len(), pixels.iter().map(|&[x, y]| row(Vec3::new(x, y, 0.0), 0)));
                pixel_size = *pixel;
                "on_image"
            }
        };
        out.code(&["fn sample_shape(shape: Shape, draws: Draws) -> Spot { return ", function, "(shape, draws); }"]);
        out.member("shape", "Shape", |out| {
            out.four("measures", measures).whole("surface", self.surface).whole("flat", flat);
            out.whole("first", rows[0]).whole("count", rows[1] - rows[0]).number("pixel", pixel_size)
        });
    }
}
