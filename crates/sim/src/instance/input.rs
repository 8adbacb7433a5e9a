//! What a game can tell a playing instance.

use glam::Vec3;
use motefx_effect::model::ParameterKind;

use super::{Instance, Progress};
use crate::compile::Plan;
use crate::error::{MOST_REQUESTS, PlayError};
use crate::play::{CheckedCollider, EmitFrom, GameCollider, Request};
use crate::pose::{Pose, Transform};
use crate::time::{Flicks, Time};

impl Instance {
    /// Replaces the file's seed. From the next advance or seek, it is as if the instance had always had this one.
    pub fn set_seed(&mut self, seed: u32) {
        self.reseeded |= std::mem::replace(&mut self.input.seed, seed) != seed;
    }

    /// Sets a named parameter: one number, which is held to its range; three for a vector; or three or four for an sRGB
    /// colour from 0 to 1.
    pub fn set_parameter(&mut self, name: &str, value: &[f32]) -> Result<(), PlayError> {
        let parameters = &self.program.effect().parameters;
        let index = parameters.iter().position(|parameter| parameter.name == name);
        let index = index.ok_or_else(|| PlayError::UnknownParameter(name.to_owned()))?;
        let held = match (&parameters[index].kind, value) {
            _ if !value.iter().all(|number| number.is_finite()) => None,
            (ParameterKind::Number(range), &[number]) => Some([number.clamp(range.min, range.max), 0.0, 0.0, 0.0]),
            (ParameterKind::Vector(_), &[x, y, z]) => Some([x, y, z, 0.0].map(|number| number.clamp(-1e6, 1e6))),
            (ParameterKind::Color(_), &[red, green, blue, ref alpha @ ..]) if alpha.len() < 2 => {
                Some([red, green, blue, alpha.first().copied().unwrap_or(1.0)].map(|channel| channel.clamp(0.0, 1.0)))
            }
            _ => None,
        };
        let held = held.ok_or_else(|| PlayError::BadParameterValue(name.to_owned()))?;
        self.pure &= std::mem::replace(&mut self.input.parameters[index], held) == held;
        Ok(())
    }

    /// A radius about the effect's origin, before its transform's scale, that holds every vertex at any time and with
    /// any seed, for the parameters as they are now. It looks at no particle, so a game can cull by it.
    ///
    /// It is for an effect that stands still. What is measured in pixels counts by its centre, and it leaves out the
    /// places that a game emits at and any push from a collider in the game's world. It is infinite where the file
    /// sets no bound: a beam, an orbit or a path in the `world` frame, an orbit round a keyed point, a path with an
    /// orbit or a collider that particles survive, or a keyed collider that can strike particles.
    pub fn reach(&self) -> f32 {
        self.program.radius(&self.input.parameters, self.input.points.as_deref())
    }

    /// Thins the effect out for a slow device: only this share of births, from 0 to 1, happen. Those that do are the
    /// same particles as ever, with all their children.
    pub fn set_density(&mut self, share: f32) {
        let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
        self.pure &= std::mem::replace(&mut self.input.density, share) == share;
    }

    /// Sets the quality that the effect's levels of detail go by, from 0 for the slowest device to 1, the default. It
    /// acts on births from the next tick on.
    pub fn set_quality(&mut self, quality: f32) {
        self.set_detail(if quality.is_nan() { 1.0 } else { quality.clamp(0.0, 1.0) }, self.input.distance);
    }

    /// Says how many metres the camera is from the effect, for its levels of detail. The default is 0. A
    /// [`Manager`](crate::Manager) does this itself.
    pub fn set_distance(&mut self, metres: f32) {
        self.set_detail(self.input.quality, if metres.is_nan() { 0.0 } else { metres.clamp(0.0, f32::MAX) });
    }

    fn set_detail(&mut self, quality: f32, distance: f32) {
        let before = (
            std::mem::replace(&mut self.input.quality, quality),
            std::mem::replace(&mut self.input.distance, distance),
        );
        let is_same = |plan: &Plan| plan.nesting.density(before.0, before.1) == plan.nesting.density(quality, distance);
        self.pure = self.pure && (before == (quality, distance) || self.program.plans.iter().all(is_same));
    }

    /// The share of the births of the emitter at this place in the list that levels of detail keep, from 0 to 1. A
    /// sub-emitter's child is thinned with its parents besides.
    pub fn detail(&self, emitter: usize) -> f32 {
        let plan = self.program.plans.get(emitter);
        plan.map_or(0.0, |plan| plan.nesting.density(self.input.quality, self.input.distance))
    }

    /// Has the emitter at this place in the list emit at the next tick, from where the effect is now. Births past its
    /// budget are counted as dropped.
    pub fn emit(&mut self, emitter: usize, count: u32) -> Result<(), PlayError> {
        self.request(emitter, count, None)
    }

    /// As [`Self::emit`], as if the effect were somewhere else, and with a velocity added. The effect does not move, so
    /// one instance can make the sparks of every bullet that lands.
    pub fn emit_from(&mut self, emitter: usize, count: u32, from: &EmitFrom) -> Result<(), PlayError> {
        let place = Transform { position: from.position, rotation: from.rotation, scale: self.pose.scale };
        let (place, velocity) = (Pose::checked(place).ok_or(PlayError::BadTransform)?, Vec3::from(from.velocity));
        if !velocity.abs().cmple(Vec3::splat(1e9)).all() {
            return Err(PlayError::BadVelocity);
        }
        self.request(emitter, count, Some((Pose { skew: self.pose.skew, ..place }, velocity)))
    }

    /// Replaces the colliders that emitters with a `game_colliders` module hit. Of a long list it takes the
    /// [`MOST_GAME_COLLIDERS`](crate::MOST_GAME_COLLIDERS) that are nearest to where the effect is now. Each moves there
    /// over the next advance, and what was stuck to one that has gone falls off. After an error nothing has changed.
    pub fn set_colliders(&mut self, colliders: &[GameCollider]) -> Result<(), PlayError> {
        colliders.iter().try_for_each(|collider| collider.checked().map(drop))?;
        self.set_checked_colliders(colliders.iter().flat_map(GameCollider::checked));
        Ok(())
    }

    pub(crate) fn set_checked_colliders(&mut self, colliders: impl Iterator<Item = CheckedCollider>) {
        self.pure &= !self.input.colliders.set(colliders, self.pose.position);
    }

    fn request(&mut self, emitter: usize, count: u32, given: Option<(Pose, Vec3)>) -> Result<(), PlayError> {
        let plan = self.program.plans.get(emitter).ok_or(PlayError::UnknownEmitter(emitter))?;
        if !plan.emits || plan.budget == 0 {
            return Err(PlayError::CannotEmit(emitter));
        }
        if self.input.requests.len() == MOST_REQUESTS {
            return Err(PlayError::TooManyRequests);
        }
        self.input.requests.push(Request { emitter, count, pose: self.pose, given });
        self.pure = false;
        Ok(())
    }

    /// Stops gently: emission ends at the next tick, the emitters of the stop phase play, and particles live out their
    /// lives.
    pub fn stop(&mut self) {
        let simulated = match self.progress {
            Progress::At { tick, .. } => self.program.timebase.end_of(tick) + Time::UNIT,
            Progress::Unstarted | Progress::Cleared => Time::ZERO,
        };
        let stop = simulated.max(self.moment());
        self.input.stop.get_or_insert(stop);
    }

    /// Makes it as if the effect is stopped at `time`, or never, from the next advance or seek. It is for previews.
    pub fn set_stop_time(&mut self, time: Option<f64>) {
        let stop = time.map(|time| self.program.timebase.moment(Flicks::from_seconds(time)));
        if std::mem::replace(&mut self.input.stop, stop) != stop {
            self.progress = Progress::Unstarted;
        }
    }
}
