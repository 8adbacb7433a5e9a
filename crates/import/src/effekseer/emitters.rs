//! One node as an emitter, with its carrier, its GPU particles and its children.

use glam::Quat;
use motefx_effect::model::{
    Emitter, EmitterRef, EulerOrder, Facing, Group, Inherit, Item, ModuleKind, OrientationBase, Phase, SubEmitter,
    Trigger as Moment,
};
use motefx_effect::{Value, limits};

use super::births::Trigger;
use super::drawing::Geometry;
use super::inheritance::{Alpha, Inheritance, Pose};
use super::motion::rotation::{Rotation, Shown};
use super::motion::spawn::{Needs, Spawn};
use super::node::{Converted, Node, Parent};
use super::{FRAME_RATE, Importer, gpu, plain_emitter};
use crate::error::Result;

impl Importer<'_, '_> {
    pub fn emitters(&mut self, mut node: Node<'_>, parent: Parent, mut own: Parent) -> Result<Converted> {
        let (field, life, is_child) = (node.field, node.life, parent.generation > 0);
        let (inheritance, shown) = (Inheritance::read(field), node.drawing.shown_turn(node.has_children));
        let mut emitter = plain_emitter();
        (emitter.id, emitter.name, emitter.lifetime) = (self.next_id(), node.name.clone(), life.seconds.into());

        let can_be_carried = !node.drawing.is_strip() && parent.generation + 1 < limits::SUB_EMITTER_DEPTH;
        let (collides, falls) = (node.forces.resistance.collides, node.forces.has_gravity());
        let needs = Needs { position: &node.position, rotation: &node.rotation, shown, collides, can_be_carried };
        let mut spawn = Spawn::read(field, &needs, &mut emitter, self);
        let mut carrier = spawn.carrier.take();
        spawn.own_axes |= is_child || carrier.is_some();
        let report = &mut self.job.report;
        node.position.apply(&spawn, node.forces.resistance, &life, &mut emitter, report);
        node.rotation.apply(spawn.turn, shown, &mut emitter, report);
        node.scale.apply(&life, &mut emitter);
        emitter.modules.extend(node.forces.modules.drain(..).map(Into::into));
        inheritance.chase(field, &mut emitter, report);
        if is_child && spawn.is_turned && emitter.orientation.from == OrientationBase::Emitter {
            emitter.orientation.from = OrientationBase::Birth;
        }

        let (inherited, size) = (inheritance.inherited(parent.pose), node.scale.typical(&life));
        own.generation += 1 + usize::from(carrier.is_some());
        own.pose = Pose {
            is_turned: inherited.is_turned || spawn.is_turned || node.rotation.constant() != Some(Quat::IDENTITY),
            turns: inherited.turns || node.rotation.changes(),
            size: (inherited.size.is_some() || node.scale.constant() != Some(1.0))
                .then(|| inherited.size.unwrap_or(1.0) * size),
            grows: inherited.grows || node.scale.changes(),
            is_stretched: inherited.is_stretched || !node.scale.is_even(),
        };
        let rolls_at_random = emitter
            .rotation
            .max
            .as_ref()
            .is_some_and(|max| max.sample(0.0)[0] - emitter.rotation.min.sample(0.0)[0] >= 180.0);
        if matches!(shown, Shown::Roll | Shown::RollAndChildren)
            && (inherited.is_turned || spawn.is_turned)
            && !rolls_at_random
        {
            report.approximated("it rolls by its own angle alone, and not with its parent or its spawn point");
        }
        if life.is_endless {
            let seconds = life.longest() / FRAME_RATE;
            report.nearly(format!(
                "nothing removes it, so it lives for {seconds} s{}",
                if is_child { "" } else { " and starts again" }
            ));
        }
        if matches!(node.rotation, Rotation::ToCamera) {
            if node.has_children || node.drawing.is_strip() || node.drawing.geometry == Geometry::Model {
                report
                    .approximated("only a sprite or a ring turns to the camera, and its children do not turn with it");
            }
            if node.drawing.facing == Facing::Plane {
                node.drawing.facing = Facing::CameraPosition;
            }
        }
        node.drawing.apply(&life, size * inherited.size.unwrap_or(1.0), &mut emitter, self);

        if is_child && inheritance.takes_color_at_birth() {
            let first =
                if node.births.start == Trigger::None { node.births.offset.middle().max(0.0) } else { parent.life };
            let length = if carrier.is_none() && node.births.total > 1.0 { node.births.last() - first } else { 0.0 };
            parent.alpha.pass_to(first / FRAME_RATE, length / FRAME_RATE, &mut emitter);
        }
        own.alpha = Alpha::of(&emitter, &life);

        let needs_frame = life.ends_with_parent || node.forces.are_local;
        let mut links = Vec::new();
        let mut link = None;
        if let Some(carrier) = &mut carrier {
            (carrier.id, carrier.name) = (self.next_id(), format!("{} spawn point", node.name));
            (carrier.lifetime, carrier.orientation.order) = (Value::constant(life.seconds.high), EulerOrder::Zxy);
        }
        let head = carrier.as_ref().unwrap_or(&emitter).id;
        if is_child {
            let own = link.insert(inheritance.link(head, node.births.start, parent.pose, needs_frame));
            own.end_with_parent = life.ends_with_parent && own.attach;
            if let Some(size) =
                inherited.size.filter(|&size| size > 0.0 && (own.attach || carrier.is_some() && !collides))
            {
                undo_scale_of_gravity(size, &mut emitter);
            }
            if falls && (inherited.turns || inherited.grows || inherited.is_stretched) {
                self.job.report.approximated("the way that it has fallen turns and grows with its parent");
            }
            if collides && own.attach {
                self.job.report.approximated("the ground that it hits moves with its parent");
            }
        }
        if let Some(carrier) = &mut carrier {
            let carried = carrying(emitter.id, link.as_ref(), !collides);
            carrier.modules.push(ModuleKind::SubEmitter(carried).into());
            if node.forces.are_local {
                self.job.report.approximated("its force fields turn with its spawn point");
            }
        }
        self.schedule(&node, &inheritance, parent, own, carrier.as_mut().unwrap_or(&mut emitter));

        let mut members: Vec<Item> = Vec::new();
        if let Some((mut extra, extra_life)) = gpu::read(field.at("GpuParticles"), self) {
            (extra.id, extra.name) = (self.next_id(), format!("{} GPU particles", node.name));
            let (emitter, trigger) = (EmitterRef(Some(extra.id)), Moment::Birth);
            links.push(make!(SubEmitter { emitter, trigger, own_clock: true, inherit_rotation: Inherit::Birth }));
            self.lasts_until(own.last + own.life + extra_life.longest());
            members.push(extra.into());
        }
        self.report_rest(field, Some(&mut emitter))?;
        members.extend(self.children(field, own, &mut links)?);
        emitter.modules.extend(links.into_iter().map(|link| ModuleKind::SubEmitter(link).into()));
        if members.is_empty() && carrier.is_none() {
            return Ok((emitter.into(), link));
        }
        let enabled = carrier.as_ref().unwrap_or(&emitter).enabled;
        let emitters = carrier.into_iter().chain([emitter]).map(Item::from).chain(members).collect();
        Ok((make!(Group { id: self.next_id(), name: node.name, enabled, emitters }).into(), link))
    }

    /// Gives births to the emitter that the node's parent starts.
    fn schedule(
        &mut self,
        node: &Node<'_>,
        inheritance: &Inheritance,
        parent: Parent,
        own: Parent,
        head: &mut Emitter,
    ) {
        let is_child = parent.generation > 0;
        node.births.apply(if is_child { 0.0 } else { parent.first }, is_child, head);
        if node.births.interval.varies() && node.births.total > 2.0 {
            self.job.report.nearly("its random intervals keep to their mean pace, where they could drift from it");
        }
        head.enabled = match node.births.start {
            Trigger::None => true,
            Trigger::Game(_) => !is_child,
            Trigger::ParentRemoved | Trigger::ParentCollided => is_child,
        };
        let after_parent =
            if node.births.start == Trigger::None { 0.0 } else { parent.life.min(1e6) * f32::from(is_child) };
        if !node.life.is_endless {
            self.lasts_until(own.last + after_parent + own.life);
        }
        if is_child {
            return;
        }
        inheritance.place_in_effect(head, &mut self.job.report);
        let never_ends = node.births.total.is_infinite() || node.life.is_endless;
        if node.life.is_endless && node.births.total.is_finite() {
            head.timing.period = node.life.seconds.high;
        }
        self.loops |= head.enabled && (never_ends || own.waits_for_stop);
        head.timing.phase = match (own.waits_for_stop, never_ends) {
            (true, _) => Phase::Stop,
            (false, true) => Phase::Loop,
            (false, false) => Phase::Start,
        };
        if own.waits_for_stop && never_ends {
            head.timing.period = 0.0;
            self.job.report.approximated("once it is started it plays for one cycle, where it never ended");
        }
    }
}

/// A parent's frame scales all that acts in it, but Effekseer's gravity is the world's.
fn undo_scale_of_gravity(size: f32, emitter: &mut Emitter) {
    for module in &mut emitter.modules {
        if let ModuleKind::Gravity(gravity) = &mut module.kind {
            gravity.acceleration = Value::constant(gravity.acceleration.min.sample(0.0).map(|part| part / size));
        }
    }
}

/// The link from a carrier to its node, which passes on all that `above` gives the carrier.
fn carrying(node: u32, above: Option<&SubEmitter>, attach: bool) -> SubEmitter {
    let mut link = make!(SubEmitter { emitter: EmitterRef(Some(node)), trigger: Moment::Birth, count: 1, attach });
    if !attach {
        link.inherit_rotation = Inherit::Birth;
    }
    if let Some(above) = above {
        link.inherit_scale =
            if above.inherit_scale == Inherit::Automatic { Inherit::Automatic } else { Inherit::Always };
        (link.inherit_color, link.follow_color) = (above.inherit_color, above.follow_color && attach);
        link.end_with_parent = above.end_with_parent && attach;
    }
    link
}
