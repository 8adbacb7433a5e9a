//! One node and those under it, as emitters and groups.

use glam::Quat;
use motefx_effect::model::{
    Cue, Emitter, EmitterRef, EulerOrder, Facing, Group, Inherit, Item, ModuleKind, OrientationBase, Phase, SubEmitter,
    Trigger as Moment,
};
use motefx_effect::{Value, limits};

use super::births::{Births, Trigger};
use super::drawing::{Drawing, Geometry};
use super::inheritance::{Alpha, Inheritance, Pose};
use super::life::Life;
use super::motion::forces::Forces;
use super::motion::position::Position;
use super::motion::rotation::{Rotation, Shown};
use super::motion::scale::Scale;
use super::motion::spawn::{Needs, Spawn};
use super::motion::xyz_angles;
use super::read::Field;
use super::{FRAME_RATE, Importer, gpu, plain_emitter};
use crate::error::{Error, Result};
use crate::report::plain;

/// The most births of one node that become cues for its sound.
const MOST_CUES: f32 = 16.0;

/// What a node's children need to know of it. Times are in frames.
#[derive(Clone, Copy)]
pub struct Parent {
    /// The emitters from the top down to it. It is 0 for the effect, and for a node that became a group.
    generation: usize,
    life: f32,
    /// When its first and last particles are born.
    first: f32,
    last: f32,
    waits_for_stop: bool,
    pose: Pose,
    alpha: Alpha,
}

impl Parent {
    pub fn root() -> Self {
        Self {
            generation: 0,
            life: f32::INFINITY,
            first: 0.0,
            last: 0.0,
            waits_for_stop: false,
            pose: Pose::default(),
            alpha: Alpha::OPAQUE,
        }
    }
}

/// An item, and the sub-emitter that its parent starts it with.
type Converted = (Item, Option<SubEmitter>);

/// What is read of a node before it is known whether it becomes an emitter or a group.
struct Node<'a> {
    field: Field<'a>,
    name: String,
    births: Births,
    life: Life,
    drawing: Drawing<'a>,
    position: Position,
    rotation: Rotation,
    scale: Scale,
    forces: Forces,
    has_children: bool,
}

impl Importer<'_, '_> {
    /// The items for the children of `node`. Their sub-emitters are added to `links`.
    pub fn children(&mut self, node: Field<'_>, parent: Parent, links: &mut Vec<SubEmitter>) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        node.at("Children").skip();
        for child in node.at("Children").children().filter(|child| child.name() == "Node") {
            if let Some((item, link)) = self.node(child, parent)? {
                items.push(item);
                links.extend(link);
            }
        }
        Ok(items)
    }

    fn node(&mut self, field: Field<'_>, parent: Parent) -> Result<Option<Converted>> {
        let name = Some(plain(field.at("Name").text())).filter(|name| !name.is_empty()).unwrap_or("Node".into());
        self.nodes += 1;
        if self.nodes > limits::EMITTERS {
            return Err(Error::over_limit(limits::EMITTERS, "nodes"));
        }
        self.job.report.emitter = Some(name.clone());
        if parent.generation > limits::SUB_EMITTER_DEPTH {
            self.job.report.left_out(format!("it is more than {} generations down", limits::SUB_EMITTER_DEPTH));
            return Ok(None);
        }
        let (mut births, life) = (Births::read(field), Life::read(field, parent.life));
        if matches!(births.start, Trigger::None | Trigger::Game(_)) {
            births = if parent.generation == 0 { births.until(parent.life) } else { births.under(parent.life) };
        }
        let has_children = field.at("Children/Node").exists() || field.at("GpuParticles/Enabled").flag(false);
        let (drawing, report) = (Drawing::read(field), &mut self.job.report);
        let node = Node {
            position: Position::read(field, &life, report),
            rotation: Rotation::read(field, &life),
            scale: Scale::read(field, if has_children { 3 } else { drawing.scaled_axes() }, &life),
            forces: Forces::read(field, &life, report),
            field,
            name,
            births,
            life,
            drawing,
            has_children,
        };
        let waits_for_stop = self.triggers(&node.births, parent);
        let (first, last) =
            (parent.first + births.offset.middle().max(0.0).ceil(), parent.last + births.until(parent.life).last());
        let own = Parent { life: life.longest(), first, last, waits_for_stop, ..parent };
        self.sound(field.at("SoundValues"), &births, own);
        match node.as_group(parent) {
            Some(mut group) => {
                node.drawing.apply(&life, 1.0, &mut plain_emitter(), self);
                field.skip_all(&["GenerationLocationValues", "CommonValues", "GpuParticles"]);
                self.report_rest(field, None)?;
                let life = if life.is_endless { f32::INFINITY } else { own.life };
                group.emitters = self.children(field, Parent { life, ..own }, &mut Vec::new())?;
                Ok(Some((group.into(), None)))
            }
            None => self.emitters(node, parent, own).map(Some),
        }
    }

    /// Whether the node waits for the effect to be stopped, which stands in for the game's triggers.
    fn triggers(&mut self, births: &Births, parent: Parent) -> bool {
        let report = &mut self.job.report;
        match (births.start, parent.generation) {
            (Trigger::Game(number), 0) => {
                report.assumed(format!("stopping the effect starts it, as trigger {number} did"))
            }
            (Trigger::Game(number), _) => {
                report.left_out(format!("it waits for trigger {number}, so it is switched off"))
            }
            (Trigger::ParentRemoved | Trigger::ParentCollided, 0) => {
                report.not_needed("it waits for a parent that it lacks")
            }
            (Trigger::None | Trigger::ParentRemoved | Trigger::ParentCollided, _) => {}
        }
        for trigger in [births.stop, births.remove] {
            match trigger {
                Trigger::Game(number) if parent.generation == 0 => {
                    report.assumed(format!("stopping the effect ends its births, in place of trigger {number}"));
                }
                Trigger::Game(number) => report.left_out(format!("trigger {number}, which ends it")),
                Trigger::ParentCollided => report.left_out("its ending when its parent collides"),
                Trigger::ParentRemoved | Trigger::None => {}
            }
        }
        parent.waits_for_stop || matches!(births.start, Trigger::Game(_))
    }

    fn sound(&mut self, values: Field<'_>, births: &Births, own: Parent) {
        let (is_on, wave) = (values.at("Type").choice(0, 2) == 1, values.at("Sound/Wave").text());
        values.skip();
        if !is_on || wave.is_empty() {
            return;
        }
        let file = wave.rsplit(['/', '\\']).next().unwrap_or(wave);
        let name = plain(file.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(file, |(stem, _)| stem));
        let room = if own.waits_for_stop || name.is_empty() { 0 } else { limits::CUES - self.cues.len() };
        let first = own.first + values.at("Sound/Delay").number(0.0).max(0.0);
        let frames = (0..births.total.min(MOST_CUES) as usize)
            .map(|birth| (first + birth as f32 * births.interval.middle()).ceil());
        let mut times: Vec<f32> =
            frames.map(|frame| (frame * 1e4 / FRAME_RATE).round().min(1e7) / 1e4).take(room).collect();
        times.dedup();
        self.end = times.last().map_or(self.end, |&last| self.end.max(last * FRAME_RATE + 1.0));
        self.job.report.not_needed(match times.len() {
            0 => format!("the sound \"{}\"", plain(wave)),
            _ => format!(
                "the sound \"{}\"; the cue \"{name}\" tells the game when its first particles play it",
                plain(wave)
            ),
        });
        self.cues.extend(times.into_iter().map(|time| make!(Cue { time, name: name.clone() })));
    }

    fn emitters(&mut self, mut node: Node<'_>, parent: Parent, mut own: Parent) -> Result<Converted> {
        let (field, life, is_child) = (node.field, node.life, parent.generation > 0);
        let (inheritance, shown) = (Inheritance::read(field), node.drawing.shown_turn(node.has_children));
        let mut emitter = plain_emitter();
        (emitter.id, emitter.name, emitter.lifetime) = (self.next_id(), node.name.clone(), life.seconds.into());

        let can_be_carried = !node.drawing.is_strip() && parent.generation + 1 < limits::SUB_EMITTER_DEPTH;
        let collides = node.forces.resistance.collides;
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

        let inherited = inheritance.inherited(parent.pose);
        own.generation += 1 + usize::from(carrier.is_some());
        own.pose = Pose {
            is_turned: inherited.is_turned || spawn.is_turned || node.rotation.constant() != Some(Quat::IDENTITY),
            turns: inherited.turns || node.rotation.changes(),
            is_scaled: inherited.is_scaled || node.scale.constant() != Some(1.0),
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
        if matches!(node.rotation, Rotation::ToCamera) && node.drawing.facing == Facing::Plane {
            node.drawing.facing = Facing::CameraPosition;
        }
        node.drawing.apply(&life, node.scale.typical(&life), &mut emitter, self);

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
        let emitters = carrier.into_iter().chain([emitter]).map(Item::from).chain(members).collect();
        Ok((make!(Group { id: self.next_id(), name: node.name, emitters }).into(), link))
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

impl Node<'_> {
    /// One unseen particle that stays still at the top of the tree only places and delays its children.
    fn as_group(&self, parent: Parent) -> Option<Group> {
        let children = || self.field.at("Children").children();
        let spawn = self.field.at("GenerationLocationValues");
        let is_single = self.births.total == 1.0 && !self.births.offset.varies() && !self.life.frames.varies();
        let is_plain = self.drawing.geometry == Geometry::Nothing
            && self.forces.modules.is_empty()
            && matches!(self.births.start, Trigger::None | Trigger::Game(_))
            && spawn.at("Type").choice(0, 5) == 0
            && spawn.at("Point/Location").vector([0.0; 3]).iter().all(|axis| axis.is_zero())
            && !self.field.at("GpuParticles/Enabled").flag(false);
        let needs_particle = |child: Field<'_>| {
            let watches = !matches!(Births::read(child).start, Trigger::None | Trigger::Game(_));
            watches || (!self.life.is_endless && Life::read(child, self.life.longest()).ends_with_parent)
        };
        if parent.generation > 0 || !is_single || !is_plain || children().any(needs_particle) {
            return None;
        }
        let [x, y, z] = self.position.axes.each_ref().map(|axis| axis.constant());
        let (position, turn, scale) = ([x?, y?, z?], self.rotation.constant()?, self.scale.constant()?);
        let follows =
            |child: Field<'_>| Inheritance::read(child).takes_whole_transform() && !child.at("Children/Node").exists();
        if (position != [0.0; 3] || turn != Quat::IDENTITY || scale != 1.0) && !(scale > 0.0 && children().all(follows))
        {
            return None;
        }
        let mut group = make!(Group { name: self.name.clone() });
        (group.transform.position, group.transform.scale) = (Value::constant(position), Value::constant([scale; 3]));
        group.transform.rotation = Value::constant(xyz_angles(turn));
        Some(group)
    }
}
