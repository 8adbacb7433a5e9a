//! The points that a game gives an instance to emit from.

use std::sync::Arc;

use super::Instance;
use crate::error::PlayError;
use crate::modules::{GamePoint, PointList};

impl Instance {
    /// Replaces the points that emitters with `launch.points` emit from. With none, they emit from their shapes again.
    ///
    /// Of a long list it takes [`MOST_GAME_POINTS`](crate::MOST_GAME_POINTS), spread evenly through it. It allocates only
    /// for a longer list than it has had. After an error nothing has changed.
    pub fn set_points(&mut self, points: &[GamePoint]) -> Result<(), PlayError> {
        if let Some(index) = points.iter().position(|point| !point.is_valid()) {
            return Err(PlayError::BadPoint(index));
        }
        if let Some(list) = self.points_mut().filter(|list| !(list.points.is_empty() && points.is_empty())) {
            list.set(points);
            self.pure = false;
        }
        Ok(())
    }

    /// The greatest distance and speed of any point so far. [`Self::reach`] changes only when these do.
    pub(crate) fn point_bounds(&self) -> Option<[f32; 2]> {
        self.input.points.as_ref().map(|list| [list.radius, list.speed])
    }

    pub(super) fn copy_points(&mut self, other: &Self) {
        if let (Some(list), Some(given)) = (self.points_mut(), &other.input.points) {
            list.set(&given.points);
        }
    }

    pub(super) fn forget_points(&mut self) {
        if let Some(list) = self.points_mut() {
            list.set(&[]);
            (list.radius, list.speed) = (0.0, 0.0);
        }
    }

    /// The emitters let go of the list until their next tick, so that it can be changed where it is.
    fn points_mut(&mut self) -> Option<&mut PointList> {
        let list = self.input.points.as_mut()?;
        for state in self.shards.iter_mut().flat_map(|shard| &mut shard.scheduler.emitters) {
            state.current.launch.points = None;
        }
        Some(Arc::make_mut(list))
    }
}
