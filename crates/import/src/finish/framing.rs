//! Compiles the effect, and plays a thinned copy of it to find the view that shows it.

use glam::Vec3;
use motefx_assets::Loader;
use motefx_effect::model::{Camera, ModuleKind, Projection, Solid, Trigger};
use motefx_effect::param::{Kind, Param, walk};
use motefx_effect::{Channel, Effect, Error, Path, Value};
use motefx_sim::{Instance, Program};

use super::longest_life;
use super::numbers::tidy;

/// About how many particles the copy has.
const PARTICLES: f32 = 300.0;
/// The moments at which it is looked at, over at most this many seconds.
const LOOKS: u32 = 8;
const SECONDS: f64 = 20.0;
/// The particle steps that it may take to reach each moment.
const WORK: u64 = 500_000;
/// The share of particles that may lie beyond each side of the view.
const STRAYS: f32 = 0.02;
/// A view that is more particles wide than this shows them as specks.
const WIDTHS_ACROSS: f32 = 80.0;

pub fn camera(effect: &Effect) -> Result<Camera, Error> {
    let mut copy = with_meshes(effect);
    Program::compile(&copy)?;
    thin_out(&mut copy);
    let (low, high) = samples(&copy).and_then(extent).unwrap_or((Vec3::NEG_ONE, Vec3::ONE));
    let (mut camera, half) = (effect.camera.clone().unwrap_or_default(), (high - low) / 2.0);
    camera.target = low.midpoint(high).to_array().map(|part| tidy(part).clamp(-1e6, 1e6));
    let half_angle = (camera.field_of_view / 2.0).to_radians();
    let distance = if camera.projection == Projection::Flat {
        1.1 * half.x.max(half.y) / half_angle.tan()
    } else {
        if effect.camera.is_none() {
            // Across a row of emitters, not along it.
            (camera.yaw, camera.pitch) = (if half.z > 2.0 * half.x { 90.0 } else { 0.0 }, 15.0);
        }
        1.1 * half.max_element() / half_angle.tan() + half.x.min(half.z)
    };
    camera.distance = tidy(distance).clamp(0.01, 1e6);
    Ok(camera)
}

/// The simulator needs even built-in meshes to be embedded, and those of colliders to be baked.
fn with_meshes(effect: &Effect) -> Effect {
    let (mut copy, mut loader) = (effect.clone(), Loader::new(&[], ""));
    let is_baked =
        |kind: &ModuleKind| matches!(kind, ModuleKind::Collider(it) if matches!(it.volume.shape, Solid::Mesh(_)));
    if effect.all_emitters().flat_map(|emitter| &emitter.modules).any(|module| is_baked(&module.kind)) {
        return loader.embed_lenient(effect).0;
    }
    walk(&mut copy, &Path::default(), &mut |_, info, param| {
        if let (Param::Asset(asset), Kind::Mesh) = (param, info.kind)
            && let Ok(mesh) = loader.load(asset, Kind::Mesh)
        {
            *asset = mesh;
        }
    });
    copy
}

fn thin_out(effect: &mut Effect) {
    let share = (PARTICLES / effect.all_emitters().count() as f32).max(8.0);
    (effect.prewarm, effect.tick_rate) = (false, 30);
    for emitter in effect.all_emitters_mut() {
        let life = longest_life(emitter).max(0.1);
        let emission = &mut emitter.emission;
        let fastest = emission.rate.channels().map(Channel::extent).map(|(_, high)| high[0]).fold(0.0, f32::max);
        let emitting = if emitter.timing.length > 0.0 { emitter.timing.length.min(life) } else { life };
        emission.rate = Value::constant(fastest.min(share / emitting));
        let cycles = if emitter.timing.period > 0.0 { (life / emitter.timing.period).max(1.0) } else { 1.0 };
        for burst in &mut emission.bursts {
            burst.count = burst.count.min((share / cycles / (burst.repeats + 1) as f32).ceil() as u32);
        }
        emitter.modules.retain(|module| !matches!(module.kind, ModuleKind::Trail(_)));
        for module in &mut emitter.modules {
            if let ModuleKind::SubEmitter(sub) = &mut module.kind {
                (sub.count, sub.collisions) = (1, 1);
                if sub.trigger == Trigger::Path {
                    sub.trigger = Trigger::Death;
                }
            }
        }
    }
}

/// A particle at one of the moments that are looked at.
struct Sample {
    position: Vec3,
    radius: f32,
    /// The share of its emitter's longest life that has passed.
    age: f32,
}

fn samples(effect: &Effect) -> Option<Vec<Sample>> {
    let program = Program::compile(effect).ok()?;
    let mut instance = Instance::new(&program).ok()?;
    let end = program.end_time().unwrap_or(program.duration() + program.linger()).min(SECONDS);
    let lives: Vec<f32> = effect.all_emitters().map(longest_life).collect();
    let reaches: Vec<f32> = effect.all_emitters().map(reach).collect();
    // An unseen parent may go far beyond all that its children draw.
    let only_carries = |emitter: &motefx_effect::model::Emitter| {
        emitter.renderer.material().is_none() && emitter.active_links().next().is_some()
    };
    let carriers: Vec<bool> = effect.all_emitters().map(only_carries).collect();
    let mut seen = Vec::new();
    for look in 1..=LOOKS {
        // Closer together at the start, where a short effect does most.
        if !instance.seek_within(end * (f64::from(look) / f64::from(LOOKS + 1)).powf(1.5), WORK) {
            break;
        }
        let visible = instance.particles().into_iter().filter(|it| it.color[3] > 0.02 && !carriers[it.emitter]);
        seen.extend(visible.map(|particle| Sample {
            position: particle.position.into(),
            radius: particle.size.abs() * reaches[particle.emitter],
            age: particle.age as f32 / lives[particle.emitter],
        }));
    }
    seen.retain(|it| it.position.is_finite() && it.radius.is_finite());
    Some(seen)
}

/// How far a particle of size 1 reaches from its middle.
fn reach(emitter: &motefx_effect::model::Emitter) -> f32 {
    use motefx_effect::model::{Facing, MeshRenderer, Renderer};
    match &emitter.renderer {
        Renderer::Mesh(MeshRenderer { mesh: motefx_effect::Asset::Mesh(mesh), .. }) => {
            mesh.positions().as_flattened().iter().fold(0.0, |most, part| part.abs().max(most))
        }
        Renderer::Billboard(quad) if quad.facing == Facing::Velocity => 0.5 / quad.aspect.min.sample(0.0)[0].min(1.0),
        Renderer::Ring(ring) => {
            let lengths = [&ring.inner_radius, &ring.outer_radius, &ring.inner_height, &ring.outer_height];
            lengths.map(largest).into_iter().fold(0.0, f32::max)
        }
        Renderer::Ribbon(ribbon) => largest(&ribbon.strip.width) * (0.5 + ribbon.pivot.abs()),
        _ => 0.5,
    }
}

fn largest(profile: &motefx_effect::Profile) -> f32 {
    let extents = [&profile.min].into_iter().chain(&profile.max).map(|track| track.extent());
    extents.fold(0.0, |most, (low, high)| most.max(-low[0]).max(high[0]))
}

/// The measure that only `share` of the samples exceed.
fn exceeded_by(share: f32, seen: &[Sample], measure: impl Fn(&Sample) -> f32) -> Option<f32> {
    let mut measures: Vec<f32> = seen.iter().map(measure).collect();
    measures.sort_by(|a, b| b.total_cmp(a));
    measures.get((share * measures.len() as f32) as usize).copied()
}

fn corner(seen: &[Sample], side: f32) -> Option<Vec3> {
    let along = |axis: usize| exceeded_by(STRAYS, seen, |it| side * it.position[axis] + it.radius);
    Some(side * Vec3::new(along(0)?, along(1)?, along(2)?))
}

/// The box that holds nearly all that shows. Where particles would be specks in that, the oldest may leave it.
fn extent(mut seen: Vec<Sample>) -> Option<(Vec3, Vec3)> {
    let widest = WIDTHS_ACROSS * 2.0 * exceeded_by(0.25, &seen, |it| it.radius)?;
    seen.sort_by(|a, b| a.age.total_cmp(&b.age));
    let of_youngest = |share: f32| {
        let youngest = &seen[..(share * seen.len() as f32).ceil() as usize];
        corner(youngest, -1.0).zip(corner(youngest, 1.0))
    };
    let mut closer = [1.0, 0.8, 0.6, 0.4].into_iter().filter_map(of_youngest);
    let (low, high) = closer.find(|(low, high)| (high - low).max_element() <= widest).or_else(|| of_youngest(0.25))?;
    if widest == 0.0 || (high - low).max_element() <= 3.0 * widest {
        return Some((low, high));
    }
    // Dust that fills a room would not show at all from outside it.
    let from_middle = |place: &Vec3| place.distance(low.midpoint(high));
    let middle = seen.iter().map(|it| it.position).min_by(|a, b| from_middle(a).total_cmp(&from_middle(b)))?;
    Some((low.max(middle - widest / 2.0).min(middle), high.min(middle + widest / 2.0).max(middle)))
}
