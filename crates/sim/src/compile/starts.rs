//! When the emitters that events start are active, for a timeline to show.

use motefx_effect::model::Trigger;

use super::Program;
use crate::time::Time;

/// What one sub-emitter does with one emitter. The times are in seconds after the event, and allow for every random draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// The place in the effect's list of the emitter whose particles have the event.
    pub parent: usize,
    /// That of the emitter that is started.
    pub child: usize,
    /// The event.
    pub trigger: Trigger,
    /// Whether the children live in their parent's frame.
    pub attached: bool,
    /// The earliest birth.
    pub first_birth: f64,
    /// The latest birth.
    pub last_birth: f64,
    /// When the last particle has died of age.
    pub end: f64,
}

impl Program {
    /// Each pair of a sub-emitter and an emitter that it gives births to, with parents before their children.
    pub fn starts(&self) -> Vec<Start> {
        let parents = self.order.iter().map(|&index| &self.plans[index]);
        let links = parents.flat_map(|parent| parent.children.iter().map(move |link| (parent, link)));
        let starts = links.filter(|(_, link)| self.plans[link.child].marker.is_none()).map(|(parent, link)| {
            let child = &self.plans[link.child];
            let [first, last] = link.clock.as_ref().map_or([Time::ZERO; 2], |clock| {
                let first = clock.firings.all.iter().find(|timed| timed.count > 0);
                [first.map_or(Time::ZERO, |timed| timed.time), clock.span()]
            });
            let parent_end = if child.role.ends_with_parent { parent.lifetimes[1] } else { Time::NEVER };
            Start {
                parent: parent.index,
                child: link.child,
                trigger: link.trigger,
                attached: child.role.attached_to.is_some(),
                first_birth: first.seconds(),
                last_birth: last.min(parent_end).seconds(),
                end: (last + child.lifetimes[1]).min(parent_end).seconds(),
            }
        });
        starts.collect()
    }
}
