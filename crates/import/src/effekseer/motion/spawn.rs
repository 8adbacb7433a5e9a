//! Where particles are born, and the axes that the place gives them.
//!
//! A shape here turns a particle's +Y outwards and its +Z to the pole. Where Effekseer's axes are those in another order,
//! the node's vectors and angles are rewritten. Where they are not, an unseen parent takes the turn and carries the node.

use std::array::from_fn;
use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Quat, Vec3};
use motefx_effect::Value;
use motefx_effect::model::{
    Circle, Cone, Emitter, EulerOrder, Fill, Line, MeshPart, MeshShape, OrientationBase, Shape, Sphere, Sweep,
    SweepMode,
};

use super::position::Position;
use super::rotation::{Rotation, Shown};
use super::{from_zxy_angles, xyz_angles, zxy_angles};
use crate::effekseer::read::{Field, Random, vector_value};
use crate::effekseer::{Importer, plain_emitter};
use crate::report::Report;
use crate::span::Span;

/// What decides whether a node needs a carrier.
pub struct Needs<'a> {
    pub position: &'a Position,
    pub rotation: &'a Rotation,
    pub shown: Shown,
    pub collides: bool,
    /// A strip cannot have one, since it joins the children of one parent.
    pub can_be_carried: bool,
}

#[derive(Default)]
pub struct Spawn {
    /// Takes Effekseer's axes to those that particles start with.
    pub turn: Quat,
    /// Whether each particle's +Y points away from the shape.
    pub faces_outward: bool,
    /// Whether the node's motion must go by each particle's starting axes.
    pub own_axes: bool,
    /// Whether the place turns particles at all.
    pub is_turned: bool,
    /// Added to the place, along the starting axes.
    pub offset: [Random; 3],
    pub carrier: Option<Emitter>,
}

impl Spawn {
    pub fn read(node: Field<'_>, needs: &Needs<'_>, emitter: &mut Emitter, importer: &mut Importer<'_, '_>) -> Self {
        let values = node.at("GenerationLocationValues");
        let (mode, is_turned) = (values.at("Type").choice(0, 5), values.at("EffectsRotation").flag(false));
        let field = values.branch(&["Point", "Sphere", "Model", "Circle", "Line"], mode);
        let mut spawn = Self { is_turned: is_turned && mode != 0, ..Self::default() };
        match mode {
            0 => spawn.offset = field.at("Location").vector([0.0; 3]),
            1 => spawn.sphere(field, needs, emitter, &mut importer.job.report),
            2 => spawn.model(field, emitter, importer),
            3 => spawn.circle(field, needs, emitter, &mut importer.job.report),
            _ => spawn.line(field, emitter, &mut importer.job.report),
        }
        if spawn.faces_outward {
            (emitter.orientation.from, spawn.own_axes) = (OrientationBase::Shape, true);
        }
        spawn
    }

    /// The same three things along the starting axes. `signed` gives one of them times 1 or -1.
    pub fn convert<T>(&self, axes: [T; 3], signed: impl Fn(&T, f32) -> T) -> [T; 3] {
        from_fn(|axis| {
            let source = self.turn.inverse() * Vec3::AXES[axis];
            let from = source.abs().max_position();
            signed(&axes[from], source[from].signum())
        })
    }

    /// The radius of the shape itself. The rest becomes an offset, which each particle can draw.
    fn face_outward(&mut self, turn: Quat, radius: Random) -> f32 {
        (self.turn, self.faces_outward) = (turn, true);
        radius.constant().filter(|&radius| radius >= 0.0).unwrap_or_else(|| {
            self.offset[1] = radius;
            0.0
        })
    }

    fn sphere(&mut self, field: Field<'_>, needs: &Needs<'_>, emitter: &mut Emitter, report: &mut Report) {
        let [radius, down, round] = ["Radius", "RotationX", "RotationY"].map(|name| field.at(name).random(0.0));
        if let (Some(down), Some(round)) = (down.constant(), round.constant()) {
            let turn = from_zxy_angles([down, round, 0.0]);
            if self.is_turned {
                (emitter.transform.rotation, self.offset[1]) = (Value::constant(xyz_angles(turn)), radius);
            } else if let Some(radius) = radius.constant() {
                self.offset = rounded(turn * Vec3::Y * radius).map(Random::exactly);
            } else {
                let [from, to] = [radius.span.low, radius.span.high].map(|radius| turn * Vec3::Y * radius);
                lay_line(from, to, emitter);
            }
            return;
        }
        let (down, round) = (down.span, round.span);
        // Past a pole, Effekseer's axes are half a turn about +Y from what they were before it.
        let half_turns = Span::new((down.low / 180.0).floor(), (down.high / 180.0).ceil() - 1.0);
        let crosses_pole = down.varies() && half_turns.varies();
        let is_behind = !crosses_pole && half_turns.high.rem_euclid(2.0) == 1.0;
        let turn = if is_behind || crosses_pole { Quat::IDENTITY } else { Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) };
        let goes_round = round.reach() >= 180.0 || (crosses_pole && down.reach() >= 180.0 && round.reach() >= 90.0);
        let [x, _, z] = &needs.position.axes;
        let looks_alike =
            needs.shown == Shown::Nothing || (needs.shown != Shown::RollAndChildren && needs.rotation.is_symmetric());
        let is_at_pole = !down.varies() && down.low % 180.0 == 0.0;
        let fits = match crosses_pole {
            true => goes_round && looks_alike && x.is_symmetric() && z.is_symmetric(),
            false => !is_at_pole && (needs.shown == Shown::Nothing || needs.rotation.can_follow(turn)),
        };
        if self.is_turned && needs.can_be_carried && (!fits || needs.collides) {
            let mut carrier = plain_emitter();
            carrier.tilt = vector_value([down.into(), round.into(), Random::ZERO]);
            (self.carrier, self.offset[1]) = (Some(carrier), radius);
            return;
        }
        if self.is_turned && !fits {
            report.approximated("some of its particles start half a turn about +Y from where they do in Effekseer");
        }
        let radius = match self.is_turned {
            true => Span::exactly(self.face_outward(turn, radius)),
            false => magnitudes(radius.span),
        };
        if radius == Span::ZERO && !self.is_turned {
            return;
        }
        if crosses_pole && !round.varies() {
            let turn = Quat::from_rotation_y(round.low.to_radians());
            let first = turn * Quat::from_rotation_x(down.low.to_radians()) * Vec3::Y;
            return lay_circle(first, turn * Vec3::X, radius, (2.0 * down.reach()).min(360.0), emitter);
        }
        if crosses_pole && !goes_round {
            report.approximated(
                "its particles are born all round the sphere, where they were on two opposite parts of it",
            );
        }
        let from_pole = |angle: f32| 180.0 - (angle.rem_euclid(360.0) - 180.0).abs();
        let passes = |pole: f32| ((down.low - pole) / 360.0).ceil() <= ((down.high - pole) / 360.0).floor();
        let ends = Span::new(from_pole(down.low), from_pole(down.high));
        let (top, bottom) = (if passes(0.0) { 0.0 } else { ends.low }, if passes(180.0) { 180.0 } else { ends.high });
        let arc = if crosses_pole { 360.0 } else { (2.0 * round.reach()).min(360.0) };
        if arc < 360.0 {
            emitter.launch.shape_rotation =
                Value::constant([0.0, round.low + if is_behind { 90.0 } else { -90.0 }, 0.0]);
        }
        let [arc, min_angle, max_angle] = [arc, top, bottom].map(Value::constant);
        emitter.shape = if top == 0.0 && radius.low < radius.high / 4.0 {
            // A cone's length is drawn evenly, as Effekseer's radius is.
            Shape::Cone(make!(Cone { angle: max_angle, arc, length: Value::constant(radius.high) }))
        } else {
            let mut sphere = make!(Sphere { radius: Value::constant(radius.high), arc, min_angle, max_angle });
            match radius.varies() {
                true => sphere.thickness = Value::constant(1.0 - radius.low / radius.high),
                false => sphere.fill = Fill::Surface,
            }
            Shape::Sphere(sphere)
        };
        if down.varies() {
            report.nearly("its particles are spread evenly over the sphere, where Effekseer crowds the poles");
        }
    }

    fn circle(&mut self, field: Field<'_>, needs: &Needs<'_>, emitter: &mut Emitter, report: &mut Report) {
        let (places, radius) = (field.at("Division").number(8.0).floor().max(1.0), field.at("Radius").random(0.0));
        let [start, end, noise] = [("AngleStart", 0.0), ("AngleEnd", 360.0), ("AngleNoize", 0.0)]
            .map(|(name, default)| field.at(name).random(default).span);
        let (order, about) = (field.at("Type").choice(0, 3), field.at("AxisDirection").choice(2, 3));
        let (axis, outward) = (Vec3::AXES[about], Vec3::AXES[(about + 2) % 3]);
        let turn = Quat::from_mat3(&Mat3::from_cols(outward.cross(axis), outward, axis).transpose());
        let turn = if about == 2 { Quat::IDENTITY } else { turn };

        let (whole, mut first) = (end.middle() - start.middle(), start.middle() + noise.middle());
        let step = whole / places;
        let mut arc = if whole.abs() >= 360.0 && places > 1.0 { 360.0 } else { (whole - step).abs() };
        if whole.abs() > 360.0 && order != 0 {
            report.approximated("its places go once round the circle, where they went further");
        }
        if whole < 0.0 {
            first += whole - step;
        }
        let scatter = noise.reach() + (start.reach() + end.reach()) / 2.0;
        let mut sweep = None;
        if places == 1.0 || (order == 0 && scatter >= step.abs() / 2.0) {
            (first, arc) = (first - scatter, (arc + 2.0 * scatter).min(360.0));
        } else {
            let mode = if order == 0 { SweepMode::Random } else { SweepMode::Sequence };
            let (reverse, jitter) =
                ((order == 2) != (whole < 0.0), Value::constant((scatter / arc.max(1e-3)).min(1.0)));
            sweep = Some(make!(Sweep { mode, steps: places as u32, reverse, jitter }));
        }

        let fits = needs.shown == Shown::Nothing || needs.rotation.can_follow(turn);
        let (mut size, mut holder) = (magnitudes(radius.span), emitter);
        if self.is_turned && needs.can_be_carried && (!fits || needs.collides) {
            (size, self.offset[(about + 2) % 3]) = (Span::ZERO, radius);
            holder = self.carrier.insert(plain_emitter());
            (holder.orientation.from, holder.tilt) = (OrientationBase::Shape, Value::constant(zxy_angles(turn)));
            holder.orientation.order = EulerOrder::Zxy;
        } else if self.is_turned {
            size = Span::exactly(self.face_outward(turn, radius));
        } else if radius.span.high < 0.0 {
            first += 180.0;
        }
        lay_circle(Quat::from_axis_angle(axis, first.to_radians()) * outward, axis, size, arc, holder);
        holder.launch.sweep = sweep;
    }

    fn line(&mut self, field: Field<'_>, emitter: &mut Emitter, report: &mut Report) {
        let ends = ["PositionStart", "PositionEnd"].map(|name| field.at(name).vector([0.0; 3]));
        let [mut from, mut to] = ends.map(|end| Vec3::from(end.map(|axis| axis.span.middle())));
        let (places, noise) =
            (field.at("Division").number(8.0).max(1.0) as u32, field.at("PositionNoize").random(0.0).span);
        let mode = [SweepMode::Random, SweepMode::Sequence][field.at("Type").choice(0, 2)];
        self.offset =
            from_fn(|axis| Span::around(0.0, ends[0][axis].span.reach().midpoint(ends[1][axis].span.reach())).into());
        if self.offset.iter().any(|axis| !axis.is_zero()) {
            report.approximated("its line is scattered equally along its length, where each end was drawn by itself");
        }
        let Some(along) = (to - from).try_normalize() else { return };
        (from, to) = (from + along * noise.middle(), if places > 1 { to } else { from } + along * noise.middle());
        let jitter = Value::constant((noise.reach() / from.distance(to).max(1e-6)).min(1.0));
        emitter.launch.sweep = Some(make!(Sweep { mode, steps: places, jitter }));
        if !self.is_turned {
            return lay_line(from, to, emitter);
        }
        let up = if along.y.abs() > 0.999 { Vec3::NEG_X } else { Vec3::Z.cross(along).normalize_or(Vec3::Y) };
        let front = along.cross(up).normalize();
        let turn = Quat::from_mat3(&Mat3::from_cols(along, front.cross(along), front));
        emitter.shape = Shape::Line(make!(Line { length: Value::constant(from.distance(to)) }));
        emitter.transform.position = Value::constant(rounded(from.midpoint(to)));
        emitter.transform.rotation = Value::constant(xyz_angles(turn));
    }

    fn model(&mut self, field: Field<'_>, emitter: &mut Emitter, importer: &mut Importer<'_, '_>) {
        let (mesh, mode) = (importer.model(field), field.at("Type").choice(0, 5));
        let emit_from = if matches!(mode, 1 | 2) { MeshPart::Vertices } else { MeshPart::Triangles };
        emitter.shape = Shape::Mesh(make!(MeshShape { mesh, emit_from }));
        emitter.launch.sweep = matches!(mode, 1 | 3).then(|| make!(Sweep { mode: SweepMode::Sequence }));
        if self.is_turned {
            self.face_outward(Quat::from_rotation_x(-FRAC_PI_2), Random::ZERO);
            importer
                .job
                .report
                .nearly("its particles face along the model's normals, but do not roll with its tangents");
        }
    }
}

fn rounded(point: Vec3) -> [f32; 3] {
    point.to_array().map(|part| (part * 1e4).round() / 1e4)
}

fn magnitudes(span: Span) -> Span {
    let ends = Span::new(span.low.abs(), span.high.abs());
    if span.low < 0.0 && span.high > 0.0 { Span::new(0.0, ends.high) } else { ends }
}

pub fn lay_line(from: Vec3, to: Vec3, emitter: &mut Emitter) {
    let turn = Quat::from_rotation_arc(Vec3::X, (to - from).normalize_or(Vec3::X));
    emitter.shape = Shape::Line(make!(Line { length: Value::constant(from.distance(to)) }));
    emitter.launch.shape_rotation = Value::constant(xyz_angles(turn));
    emitter.launch.shape_offset = Value::constant(rounded(from.midpoint(to)));
}

/// It begins in the direction `first`, and goes anticlockwise about `axis`.
fn lay_circle(first: Vec3, axis: Vec3, radius: Span, arc: f32, emitter: &mut Emitter) {
    let turn = Quat::from_mat3(&Mat3::from_cols(first, axis, first.cross(axis)));
    emitter.launch.shape_rotation = Value::constant(xyz_angles(turn));
    let [inner, length, arc] = [radius.low, 2.0 * radius.reach(), arc].map(Value::constant);
    emitter.shape = match radius.varies() {
        // The rim of a flat cone, whose length is drawn evenly as Effekseer's radius is.
        true => {
            Shape::Cone(make!(Cone { angle: Value::constant(90.0), radius: inner, length, arc, fill: Fill::Surface }))
        }
        false => Shape::Circle(make!(Circle { radius: inner, arc, fill: Fill::Surface })),
    };
}
