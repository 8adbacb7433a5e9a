//! Particle nodes that emit from the particles of others.

use motefx_effect::model::{EmitterRef, ModuleKind, Shape, SubEmitter, Trigger};
use motefx_effect::{Value, limits};

use super::{Converter, Source};
use crate::draft::{Draft, Schedule};
use crate::error::Result;
use crate::report::Report;

/// How many of a bouncing particle's collisions give birth.
const BOUNCES: u32 = 8;

impl Converter<'_, '_> {
    pub(super) fn link_sub_emitters(&mut self, sources: &[Source<'_>], drafts: &mut [Draft]) -> Result<()> {
        let mut children = Vec::new();
        for source in sources {
            let path = source.node.text("sub_emitter")?;
            let target = source.layout.scene.follow(source.index, path).filter(|_| !path.is_empty());
            children.push(sources.iter().position(|other| Some(other.index) == target));
        }
        for (parent, source) in sources.iter().enumerate() {
            self.job.report.emitter = Some(source.label.clone());
            let mut chain = std::iter::successors(children[parent], |&child| children[child]);
            // One level is kept for the last child's draw passes.
            if chain.nth(limits::SUB_EMITTER_DEPTH - 1).is_some() {
                self.job.report.left_out("the sub-emitter, which leads round in a circle or nests too deeply");
                children[parent] = None;
            } else if let Some(child) = children[parent] {
                link(source, &sources[child], drafts, &mut self.job.report)?;
            } else if !source.node.text("sub_emitter")?.is_empty() {
                self.job.report.left_out("the sub-emitter, which is not a particle node of this scene");
            }
        }
        for (index, source) in sources.iter().enumerate() {
            if !source.node.flag("emitting", true)? && !source.windows.animated && !children.contains(&Some(index)) {
                self.job.report.emitter = Some(source.label.clone());
                self.job.report.assumed("it waits for a script in Godot, and emits from the start here");
            }
        }
        Ok(())
    }
}

fn link(source: &Source<'_>, target: &Source<'_>, drafts: &mut [Draft], report: &mut Report) -> Result<()> {
    let (process, parent, child) = (&*source.process, source.drafts.start, target.drafts.start);
    let mode = process.whole("sub_emitter_mode", 0)?;
    let (trigger, count) = match mode {
        1 => (Trigger::Path, 1.0),
        3 => (Trigger::Collision, process.number("sub_emitter_amount_at_collision", 1.0)?),
        4 => (Trigger::Birth, process.number("sub_emitter_amount_at_start", 1.0)?),
        _ => (Trigger::Death, process.number("sub_emitter_amount_at_end", 1.0)?),
    };
    let mut sub =
        make!(SubEmitter { emitter: EmitterRef(Some(drafts[child].emitter.id)), trigger, count: count as u32 });
    let mut each = count;
    if trigger == Trigger::Path {
        sub.rate = process.number("sub_emitter_frequency", 4.0)?;
        each = sub.rate * source.lifetime;
    } else if trigger == Trigger::Collision && process.whole("collision_mode", 0)? == 1 {
        (sub.collisions, each) = (BOUNCES, count * BOUNCES as f32);
    }
    let cycles = if drafts[parent].schedule.is_endless() { target.lifetime / source.lifetime } else { 1.0 };
    let (wanted, room) = (source.node.number("amount", 8.0)? * each * cycles, target.node.number("amount", 8.0)?);
    // A child starts exactly where its parent is, whatever its own shape.
    let born = &mut drafts[child];
    (born.schedule, born.prewarm) = (Schedule::Child, false);
    let born = &mut born.emitter;
    (born.emission, born.timing) = Default::default();
    if wanted > room && each > count && trigger == Trigger::Collision {
        // How often a particle will bounce is not known.
        born.emission.cap = room.max(1.0) as u32;
        report.nearly("when its sub-emitter's pool is full, the oldest there end early, and births do not stop");
    } else if wanted > room {
        sub.count = sub.count.min(room.max(1.0) as u32);
        sub.probability = Value::constant((room / wanted * count / sub.count as f32).min(1.0));
        report.nearly(format!("its sub-emitter's pool holds {room} particles, so only some events give birth"));
    }
    if target.process.whole("emission_shape", 0)? != 0 {
        born.shape = Shape::Point(Default::default());
        (born.launch.shape_scale, born.launch.shape_rotation) = (Value::constant([1.0; 3]), Value::constant([0.0; 3]));
    }
    born.launch.shape_offset = Value::constant([0.0; 3]);
    if process.flag("sub_emitter_keep_velocity", false)? {
        (sub.inherit_velocity, born.speed) = (Value::constant(1.0), Value::constant(0.0));
    }
    drafts[parent].add(ModuleKind::SubEmitter(sub));
    if let Some(module) = drafts[parent].emitter.modules.last_mut() {
        module.enabled = mode != 0;
    }
    Ok(())
}
