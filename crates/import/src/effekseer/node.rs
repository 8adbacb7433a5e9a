//! Walks the tree of nodes, and decides which become groups.

use glam::Quat;
use motefx_effect::model::{Group, Item, SubEmitter};
use motefx_effect::{Value, limits};

use super::births::{Births, Trigger};
use super::drawing::{Drawing, Geometry};
use super::inheritance::{Alpha, Inheritance, Pose};
use super::life::Life;
use super::motion::forces::Forces;
use super::motion::position::Position;
use super::motion::rotation::Rotation;
use super::motion::scale::Scale;
use super::motion::xyz_angles;
use super::read::Field;
use super::{Importer, plain_emitter};
use crate::error::{Error, Result};
use crate::report::plain;

/// What a node's children need to know of it. Times are in frames.
#[derive(Clone, Copy)]
pub struct Parent {
    /// The emitters from the top down to it. It is 0 for the effect, and for a node that became a group.
    pub generation: usize,
    pub life: f32,
    /// When its first and last particles are born.
    pub first: f32,
    pub last: f32,
    pub waits_for_stop: bool,
    pub pose: Pose,
    pub alpha: Alpha,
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
pub type Converted = (Item, Option<SubEmitter>);

/// What is read of a node before it is known whether it becomes an emitter or a group.
pub struct Node<'a> {
    pub field: Field<'a>,
    pub name: String,
    pub births: Births,
    pub life: Life,
    pub drawing: Drawing<'a>,
    pub position: Position,
    pub rotation: Rotation,
    pub scale: Scale,
    pub forces: Forces,
    pub has_children: bool,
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
