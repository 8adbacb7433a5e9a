//! An effect's backdrop, ready to show. Like the effect, it is a pure function of the time.
//!
//! Bones become keys and solid models become a collider, in a copy of the effect that only previews play. So both
//! simulators seek it exactly, and the file and its exports stay as they are.

mod attach;
mod ground;
mod load;
mod skin;

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat4, Vec3};
use motefx_assets::{Animation, Model, Moment};
use motefx_effect::model::{BackdropModel, Camera, Sky};
use motefx_effect::{IntoComponents, Path, Problem};
use motefx_render::{Background, Prop, Viewpoint, frame_bounds};
use motefx_sim::Program;
use motefx_sim::motefx_shader::linear_from_srgb;

pub use load::{BackdropLoader, can_attach};
pub use skin::Skin;

/// The models and the image of an effect's backdrop.
#[derive(Debug, Default)]
pub struct Backdrop {
    declared: motefx_effect::model::Backdrop,
    /// Those that could be read.
    models: Vec<PlacedModel>,
    image: Option<Arc<[u8]>>,
    attachments: Vec<attach::Attached>,
    ground: Arc<ground::Ground>,
    spots: OnceLock<Vec<skin::Spot>>,
}

impl PartialEq for Backdrop {
    fn eq(&self, other: &Self) -> bool {
        let same = |(own, its): (&PlacedModel, &PlacedModel)| Arc::ptr_eq(&own.model, &its.model);
        (&self.declared, self.models.len()) == (&other.declared, other.models.len())
            && self.image.as_ref().map(Arc::as_ptr) == other.image.as_ref().map(Arc::as_ptr)
            && self.models.iter().zip(&other.models).all(same)
    }
}

#[derive(Clone, Debug)]
struct PlacedModel {
    /// Its place in the file's list.
    index: usize,
    declared: BackdropModel,
    model: Arc<Model>,
    /// The world's coordinates from its own.
    place: Affine3A,
    animation: Option<usize>,
}

impl PlacedModel {
    fn animation(&self) -> Option<&Animation> {
        self.model.animations.get(self.animation?)
    }

    /// The seconds that its animation takes at its speed.
    fn seconds(&self) -> f64 {
        self.animation().map_or(0.0, |own| f64::from(own.length) / f64::from(self.declared.speed))
    }

    /// How often its animation repeats, if it does. Each cycle of a seamless effect holds a whole number of repeats.
    fn period(&self, program: &Program) -> Option<f32> {
        let seconds = Some(self.seconds()).filter(|&seconds| self.declared.repeat && seconds > 0.0)?;
        let (seconds, whole) = (seconds.clamp(0.01, 3600.0), program.duration());
        Some(if program.effect().seamless { whole / (whole / seconds).round().max(1.0) } else { seconds } as f32)
    }

    /// Its period, if that runs on across the cycles of the effect.
    fn own_cycle(&self, program: &Program) -> Option<f32> {
        self.period(program).filter(|_| program.looping() && !program.effect().seamless)
    }

    /// The time on the clock that its animation goes by, which is a cycle of its own or the effect's.
    fn clock(&self, program: &Program, time: f64) -> f64 {
        let cycle = self.own_cycle(program).map(f64::from).or(program.looping().then(|| program.duration()));
        let played = time + program.prewarm_time();
        cycle.map_or(played, |cycle| played % cycle)
    }

    fn moment(&self, program: &Program, clock: f64) -> Moment<'_> {
        let (animation, since) = (self.animation()?, clock - f64::from(self.declared.delay));
        let share = match self.period(program) {
            Some(period) => (since / f64::from(period)).rem_euclid(1.0),
            None => (since / self.seconds().max(1e-9)).clamp(0.0, 1.0),
        };
        Some((animation, share as f32 * animation.length))
    }

    /// What each joint does to the vertices that it moves, which it leaves in the world.
    fn joints(&self, moment: Moment<'_>) -> Vec<Affine3A> {
        self.model.joints(moment).into_iter().map(|joint| self.place * joint).collect()
    }

    fn joints_at(&self, program: &Program, time: f64) -> Vec<Affine3A> {
        self.joints(self.moment(program, self.clock(program, time)))
    }

    /// In linear light.
    fn tinted(&self, color: [f32; 4]) -> [f32; 4] {
        let tint = self.declared.color.into_components();
        std::array::from_fn(|at| color[at] * if at < 3 { linear_from_srgb(tint[at]) } else { 1.0 })
    }
}

impl Backdrop {
    /// The program that plays `program` in this backdrop, with the same emitters in the same order. The other methods
    /// take that one. What cannot be done is left out, with a warning.
    pub fn stage(&self, program: &Arc<Program>) -> (Arc<Program>, Vec<Problem>) {
        if self.attachments.is_empty() && !self.models.iter().any(|own| own.declared.solid) {
            return (program.clone(), Vec::new());
        }
        let (mut effect, place) = (program.effect().clone(), Path::default().key("backdrop"));
        let mut problems = Vec::from_iter(self.ground.add_to(&mut effect).err().map(|cause| {
            Problem::warning(&place.key("models"), format!("particles do not hit the solid models: {cause}"))
        }));
        self.attach(&mut effect, program);
        let staged = Program::compile(&effect).unwrap_or_else(|error| {
            let cause = error.problems.first().map_or("", |problem| &problem.message);
            problems.push(Problem::warning(&place, format!("the effect plays without its bones and ground: {cause}")));
            program.clone()
        });
        (staged, problems)
    }

    /// Its models as they stand at `time`.
    pub fn props(&self, program: &Program, time: f64) -> Vec<Prop> {
        let mut props = Vec::new();
        for own in &self.models {
            let joints = own.joints_at(program, time).into_iter().map(|joint| Mat4::from(joint).to_cols_array());
            let joints: Arc<[_]> = joints.collect();
            props.extend(own.model.surfaces.iter().map(|surface| Prop {
                mesh: surface.mesh.clone(),
                influences: surface.influences.clone(),
                joints: joints.clone(),
                color: own.tinted(surface.color),
                image: surface.image.clone(),
                cutoff: surface.cutoff,
            }));
        }
        props
    }

    /// The same with the display's colour in place of its sky or image.
    pub fn without_sky(&self) -> Self {
        let (mut declared, spots) = (self.declared.clone(), OnceLock::new());
        declared.sky = Sky::Color;
        let (models, attachments, ground) = (self.models.clone(), self.attachments.clone(), self.ground.clone());
        Self { declared, models, image: None, attachments, ground, spots }
    }

    /// What is behind everything.
    pub fn background(&self) -> Background {
        match self.declared.sky {
            Sky::Night => Background::Night,
            Sky::Day => Background::Day,
            Sky::Image if self.image.is_some() => Background::Image,
            Sky::Image | Sky::Color => Background::Color,
        }
    }

    /// The PNG or JPEG that [`Background::Image`] shows.
    pub fn image(&self) -> Option<&Arc<[u8]>> {
        self.image.as_ref()
    }

    /// The model at this place in the file's list, if it could be read.
    pub fn model(&self, index: usize) -> Option<&Arc<Model>> {
        self.models.iter().find(|own| own.index == index).map(|own| &own.model)
    }

    /// When the last animation that plays once is over, in the effect's cycle.
    pub fn end_time(&self) -> f64 {
        let once = self.models.iter().filter(|own| !own.declared.repeat && own.animation.is_some());
        once.map(|own| f64::from(own.declared.delay) + own.seconds()).fold(0.0, f64::max)
    }

    /// Some places all over its characters and props at `time`, for framing them. A solid model is a level, and too large.
    pub fn outline(&self, program: &Program, time: f64) -> Vec<Vec3> {
        let mut places = Vec::new();
        for own in self.models.iter().filter(|own| !own.declared.solid) {
            let joints = own.joints_at(program, time);
            for surface in &own.model.surfaces {
                let vertices = surface.mesh.positions().iter().enumerate();
                let some = vertices.step_by(1 + surface.mesh.positions().len() / 500);
                places.extend(some.map(|(at, &place)| surface.skin(at, &joints).transform_point3(place.into())));
            }
        }
        places.retain(|place| place.is_finite());
        places
    }

    /// `camera`, moved if need be so that a picture of this size also holds the [outline](Self::outline) at `times`.
    pub(crate) fn widen(&self, camera: &Camera, program: &Program, times: &[f64], size: [u32; 2]) -> Camera {
        let some = times.iter().step_by(1 + times.len() / 16);
        let mut places: Vec<_> = some.flat_map(|&time| self.outline(program, time)).collect();
        let (view, [width, height]) = (Viewpoint::orbit(camera, size), size.map(|side| side as f32));
        let is_inside = |[x, y]: [f32; 2]| (0.0..=width).contains(&x) && (0.0..=height).contains(&y);
        if places.iter().all(|&place| view.project(place.into()).is_some_and(is_inside)) {
            return camera.clone();
        }
        // What the camera shows now is stood for by the middles of the picture's edges, at its target.
        let (target, half) = (Vec3::from(camera.target), view.metres_per_pixel(camera.target) / 2.0);
        let reaches = [Vec3::from(view.right()) * width * half, Vec3::from(view.up()) * height * half];
        places.extend(reaches.into_iter().flat_map(|reach| [target - reach, target + reach]));
        let (min, max) = places.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        frame_bounds(camera, min.into(), max.into(), width / height)
    }
}
