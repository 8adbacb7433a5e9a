//! Places on a backdrop's models, given to an effect as a game would give its character's.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use motefx_assets::Surface;
use motefx_render::AnyInstance;
use motefx_sim::motefx_shader::srgb_from_linear;
use motefx_sim::{GamePoint, PlayError, Program};

use super::{Backdrop, PlacedModel};

const SPOTS: usize = 4096;

/// A place on a triangle.
#[derive(Debug)]
pub(super) struct Spot {
    model: usize,
    surface: usize,
    /// Each vertex, and its share.
    corners: [(usize, f32); 3],
    color: [f32; 4],
}

/// Gives an instance the points of a backdrop's skin.
///
/// A seek holds the points still, so a moving skin is played again from before the oldest particle was born. Every tick
/// gets the points of its own middle, whatever steps led there, and so scrubbing equals playing.
#[derive(Clone)]
pub struct Skin {
    backdrop: Arc<Backdrop>,
    program: Arc<Program>,
    /// The tick whose points were given last.
    given: Option<i64>,
}

impl Skin {
    /// One for a program that [`Backdrop::stage`] gave, if that takes points and the backdrop gives any.
    pub fn new(backdrop: &Arc<Backdrop>, program: &Arc<Program>) -> Option<Self> {
        let takes = program.emitters().iter().any(|flat| flat.emitter.enabled && flat.emitter.launch.points.is_some());
        let own = Self { backdrop: backdrop.clone(), program: program.clone(), given: None };
        (takes && !own.spots().is_empty()).then_some(own)
    }

    /// Whether its points change. If not, it is enough to give them once.
    pub fn moves(&self) -> bool {
        self.backdrop.models.iter().any(|own| own.animation.is_some())
    }

    /// The time to play from, so as to show `time` exactly.
    pub fn start_for(&self, time: f64) -> f64 {
        self.middle(self.tick(time - self.program.linger()) - 3).max(0.0)
    }

    /// The furthest to play on to from `reached` before the points are given again.
    pub fn next_after(&self, reached: f64) -> f64 {
        let tick = self.tick(reached);
        self.middle(if self.middle(tick) > reached { tick } else { tick + 1 })
    }

    /// Gives the points for playing or seeking to `time`.
    pub fn give(&mut self, instance: &mut AnyInstance, time: f64) -> Result<(), PlayError> {
        let tick = if self.moves() { self.tick(time) } else { 0 };
        if self.given.replace(tick) == Some(tick) {
            return Ok(());
        }
        instance.set_points(&self.points(self.middle(tick)))
    }

    /// Takes an instance that shows the time `reached` to `time`.
    pub(crate) fn play(
        &mut self,
        instance: &mut AnyInstance,
        reached: Option<f64>,
        time: f64,
    ) -> Result<(), PlayError> {
        let start = if self.moves() { self.start_for(time) } else { time };
        let mut reached = reached.filter(|&reached| reached <= time && (reached >= start || !self.moves()));
        while reached.is_none_or(|reached| reached < time) {
            let next = reached.map_or(start, |own| if self.moves() { self.next_after(own).min(time) } else { time });
            self.give(instance, next)?;
            if reached.replace(next).is_some() {
                instance.advance_to(next)
            } else {
                instance.seek(next)
            }
            instance.refusal().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn rate(&self) -> f64 {
        self.program.effect().tick_rate.into()
    }

    /// The first tick whose middle is not before `time`. Changing at the middles keeps rounding away from where ticks begin.
    fn tick(&self, time: f64) -> i64 {
        (time * self.rate() - 0.500_001).ceil() as i64
    }

    fn middle(&self, tick: i64) -> f64 {
        (tick as f64 + 0.5) / self.rate()
    }

    fn spots(&self) -> &[Spot] {
        self.backdrop.spots.get_or_init(|| spots(&self.backdrop.models))
    }

    /// The points at `time`, in the effect's own space.
    pub fn points(&self, time: f64) -> Vec<GamePoint> {
        let (Backdrop { models, .. }, program) = (&*self.backdrop, &*self.program);
        let into_effect = self.backdrop.carrier(None, program, time).unwrap_or_default().inverse();
        let joints_of = |own: &PlacedModel| {
            let moment = own.moment(program, own.clock(program, time));
            // A moment later in the animation itself, which never jumps as its repeats may.
            let step = own.declared.speed / self.rate() as f32;
            let is_playing = |&(animation, at): &(&motefx_assets::Animation, f32)| at > 0.0 && at < animation.length;
            let soon = moment.filter(is_playing).map(|(animation, at)| (animation, at + step)).or(moment);
            [moment, soon].map(|at| own.joints(at).into_iter().map(|joint| into_effect * joint).collect::<Vec<_>>())
        };
        let joints: Vec<_> = models.iter().map(|own| own.declared.gives_points.then(|| joints_of(own))).collect();
        let point = |spot: &Spot| {
            let (surface, joints) = (&models[spot.model].model.surfaces[spot.surface], joints[spot.model].as_ref()?);
            let [(place, normal), (soon, _)] = joints.each_ref().map(|joints| spot.on(surface, joints));
            let velocity = (soon - place) * self.rate() as f32;
            let mut point = GamePoint::at(place.into());
            (point.normal, point.velocity, point.color) =
                (normal.normalize_or_zero().into(), velocity.into(), spot.color);
            place
                .abs()
                .max(velocity.abs())
                .cmplt(Vec3::splat(1e6))
                .all()
                .then_some(point)
                .filter(|_| place.is_finite() && soon.is_finite())
        };
        self.spots().iter().filter_map(point).collect()
    }
}

impl Spot {
    /// Its place and its normal.
    fn on(&self, surface: &Surface, joints: &[Affine3A]) -> (Vec3, Vec3) {
        self.corners.iter().fold(Default::default(), |(place, normal), &(vertex, share)| {
            let (skin, mesh) = (surface.skin(vertex, joints), &surface.mesh);
            let [x, y, z] = [skin.x_axis, skin.y_axis, skin.z_axis];
            let [along_x, along_y, along_z] = mesh.normals()[vertex];
            let own = (y.cross(z) * along_x + z.cross(x) * along_y + x.cross(y) * along_z) * x.dot(y.cross(z)).signum();
            (place + skin.transform_point3(mesh.positions()[vertex].into()) * share, normal + Vec3::from(own) * share)
        })
    }
}

/// Places that are spread evenly by area over the models that give points, as those stand in their files.
fn spots(models: &[PlacedModel]) -> Vec<Spot> {
    // Each triangle with the area up to its end.
    let (mut triangles, mut total) = (Vec::new(), 0.0);
    for (model, own) in models.iter().enumerate().filter(|(_, own)| own.declared.gives_points) {
        let joints = own.joints(None);
        for (index, surface) in own.model.surfaces.iter().enumerate() {
            let places: Vec<_> = surface.places(&joints).collect();
            for corners in surface.mesh.indices().as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|vertex| places[vertex as usize]);
                total += Some(f64::from((b - a).cross(c - a).length())).filter(|area| area.is_finite()).unwrap_or(0.0);
                triangles.push((total, model, index, corners));
            }
        }
    }
    let spot = |number: usize| {
        let area = total * (number as f64 + 0.5) / SPOTS as f64;
        let &(_, model, surface, vertices) = triangles.get(triangles.partition_point(|own| own.0 <= area))?;
        // The R2 sequence, folded into the triangle.
        let [u, v] = [0.754_877_666_2, 0.569_840_291].map(|step: f64| (0.5 + step * number as f64).fract() as f32);
        let shares = if u + v > 1.0 { [u + v - 1.0, 1.0 - u, 1.0 - v] } else { [1.0 - u - v, u, v] };
        let corners = [0, 1, 2].map(|at| (vertices[at] as usize, shares[at]));
        let own = &models[model].model.surfaces[surface];
        let painted =
            |(vertex, share): (usize, f32)| own.mesh.colors().get(vertex).map_or(Vec4::ONE, |&own| own.into()) * share;
        let color = corners.into_iter().map(painted).sum::<Vec4>() * Vec4::from(models[model].tinted(own.color));
        Some(Spot { model, surface, corners, color: color.truncate().map(srgb_from_linear).extend(1.0).into() })
    };
    (0..SPOTS).filter_map(spot).collect()
}
