//! Effects drawn at random from the declarations, so that every module and field takes part.

use std::sync::Arc;

use fastrand::Rng;
use motefx_effect::model::*;
use motefx_effect::param::{Choice, Info, Kind, Param, Record};
use motefx_effect::{Asset, Channel, Components, Grid, Key, Lattice, Mesh, Samples, Stencil, Track};

use crate::support::{
    ColliderShape, DrawData, EmitFrom, GameCollider, Instance, Options, Program, Transform, Vec3, draw, play,
};

struct Chance {
    rng: Rng,
    /// Whether numbers go to their hard limits, and not just over their sliders.
    extreme: bool,
}

impl Chance {
    fn number(&mut self, info: &Info) -> f32 {
        let [low, high] = info.slider;
        let counts_or_times = matches!(
            info.name,
            "rate" | "count" | "lifetime" | "duration" | "per_metre" | "repeats" | "budget" | "delay"
        );
        match self.rng.u32(0..8) {
            _ if counts_or_times => low + (high - low) * self.rng.f32() * 0.12,
            0..=2 if self.extreme => info.limit[self.rng.usize(0..2)] as f32,
            3 => 0_f32.clamp(low, high),
            _ => low + (high - low) * self.rng.f32(),
        }
        .clamp(info.limit[0] as f32, info.limit[1] as f32)
    }

    fn components(&mut self, info: &Info) -> Components {
        std::array::from_fn(|index| if index < info.kind.components() { self.number(info) } else { 0.0 })
    }

    fn choose(&mut self, choice: &mut dyn Choice) {
        choice.select(choice.variants()[self.rng.usize(..choice.variants().len())].tag);
    }

    fn track(&mut self, info: &Info) -> Track {
        let keys: Vec<_> = (0..self.rng.u32(1..5))
            .map(|_| {
                let mut key = Key::new(self.rng.u32(0..=7) as f32 / 7.0, self.components(info));
                self.choose(&mut key.interpolation);
                key
            })
            .collect();
        Track::new(keys)
    }

    fn fill(&mut self, record: &mut dyn Record) {
        record.as_choice().into_iter().for_each(|choice| self.choose(choice));
        self.fill_fields(record);
    }

    fn fill_fields(&mut self, record: &mut dyn Record) {
        record.visit(&mut |info, param| match param {
            _ if ["backdrop", "sound", "volume"].contains(&info.name) => {}
            _ if ["pixel_art", "bakes"].contains(&info.name) => {}
            Param::Asset(asset) if info.kind == Kind::Mesh => {
                let corners = vec![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
                *asset = Asset::Mesh(Arc::new(
                    Mesh::new(corners.clone(), corners, vec![[0.0; 2]; 3], vec![0, 1, 2]).expect("valid"),
                ));
            }
            Param::Asset(asset) if info.kind.takes_mesh() => {
                let (samples, values) = if info.kind == Kind::VectorField {
                    (Samples::Vectors, (0..81).map(|_| self.rng.i16(..)).collect())
                } else {
                    // A ball, whose radius is 0.6 of a cell.
                    let away = |at: i32| ((at % 3 - 1).pow(2) + (at / 3 % 3 - 1).pow(2) + (at / 9 - 1).pow(2)) as f32;
                    let distances = (0..27).map(|at| ((away(at).sqrt() - 0.6) * Grid::CELL) as i16);
                    (Samples::Distances { thickness: 0.2, hollow_thickness: Some(0.2) }, distances.collect())
                };
                let lattice = Lattice { size: [3; 3], origin: [-1.0; 3], cell: [1.0; 3] };
                *asset = Asset::Grid(Arc::new(Grid::new(lattice, samples, values).expect("valid")));
            }
            Param::Asset(asset) if info.kind == Kind::Stencil => {
                *asset = Asset::Stencil(Arc::new(Stencil::new(2, 1, vec![0, 255]).expect("valid")))
            }
            // Nearly any cell or row that was picked would be past the sheet's end.
            Param::Integer(integer) if ["cell", "row"].contains(&info.name) => *integer = 0,
            Param::Group(_) if info.name == "lod" && self.rng.u32(0..8) > 0 => {}
            Param::Group(group) => self.fill(group),
            Param::List(list) if info.name == "emitters" => {
                (0..self.rng.u32(1..5)).for_each(|_| self.fill_fields(list.add()))
            }
            Param::List(list) if info.name != "parameters" => {
                (0..self.rng.u32(1..5)).for_each(|_| self.fill(list.add()))
            }
            _ if info.internal || info.name == "enabled" || self.rng.bool() => {}
            Param::Optional(optional) => self.fill(optional.add()),
            Param::Flag(flag) => *flag = self.rng.bool(),
            Param::Integer(integer) => *integer = self.number(info) as u32,
            Param::Numbers(numbers) => numbers.iter_mut().for_each(|number| *number = self.number(info)),
            Param::Choice(choice) => self.choose(choice),
            Param::Profile(profile) => {
                (profile.min, profile.max) =
                    (self.track(info), (info.random && self.rng.bool()).then(|| self.track(info)))
            }
            Param::Value(value) => {
                let (mut one, mut other) = (self.components(info), self.components(info));
                if info.uniform {
                    let signs = [(); 3].map(|()| if self.rng.u32(0..8) == 0 { -1.0 } else { 1.0 });
                    let is_even = self.rng.bool();
                    for end in [&mut one, &mut other] {
                        *end = std::array::from_fn(|c| {
                            signs.get(c).map_or(0.0, |sign| if is_even { end[0].abs() } else { sign * end[c] })
                        });
                    }
                }
                let (min, max) = if one[0] <= other[0] { (one, other) } else { (other, one) };
                value.min =
                    if self.rng.u32(0..4) == 0 { Channel::Keyed(self.track(info)) } else { Channel::Constant(min) };
                value.max = (info.random && self.rng.bool()).then_some(Channel::Constant(max));
                value.parameter = (self.rng.u32(0..10) == 0).then(|| "amount".into());
            }
            _ => {}
        });
    }

    fn effect(&mut self) -> Effect {
        let mut effect = Effect::default();
        self.fill(&mut effect);
        (effect.duration, effect.tick_rate) = (0.05 + self.rng.f32() * 2.0, [10, 47, 60, 120][self.rng.usize(..4)]);
        effect.parameters.push(Parameter::default());
        effect.assign_ids();
        for index in 1..effect.emitters.len() {
            let mut link = SubEmitter::default();
            self.fill(&mut link);
            (link.emitter.0, link.count) =
                (Some(effect.emitters[index].as_emitter().expect("an emitter").id), self.rng.u32(1..4));
            if self.rng.bool() {
                effect.emitters[self.rng.usize(..index)]
                    .as_emitter_mut()
                    .expect("an emitter")
                    .modules
                    .push(ModuleKind::SubEmitter(link).into());
            }
        }
        if self.rng.bool() {
            (0..self.rng.u32(1..4)).for_each(|_| self.nest(&mut effect));
        }
        effect
    }

    /// Puts some of the effect's items into a group, or all of them into a part.
    fn nest(&mut self, effect: &mut Effect) {
        let mut item = if self.rng.u32(0..3) == 0 {
            let mut part = Part::default();
            part.file = Asset::Effect(Arc::new(effect.clone()));
            let parameter = self.rng.bool().then(|| "amount".into());
            part.set.0.push(Setting {
                name: "amount".into(),
                kind: Kind::Number,
                value: [0.75, 0.0, 0.0, 0.0],
                parameter,
            });
            effect.emitters.clear();
            effect.duration *= 0.5 + self.rng.f32();
            Item::from(part)
        } else {
            let mut group = Group::default();
            (group.emitters, group.own_frame) =
                (effect.emitters.split_off(self.rng.usize(..effect.emitters.len())), self.rng.bool());
            group.into()
        };
        self.fill(item.transform_mut());
        if self.rng.bool() {
            self.fill(item.timing_mut());
        }
        effect.emitters.push(item);
        effect.assign_ids();
    }
}

fn check_drawing(instance: &Instance, draw: &DrawData) {
    let finite = |numbers: &[f32]| assert!(numbers.iter().all(|number| number.is_finite()), "{numbers:?}");
    draw.details().iter().for_each(|detail| finite(&[&detail.orientation[..], &detail.scale].concat()));
    let Some(bounds) = instance.bounds() else { return assert!(draw.batches().is_empty()) };
    finite(&[bounds.min, bounds.max].concat());
    let holds = |position: [f32; 3], radius: f32| {
        let (position, radius) = (Vec3::from(position), Vec3::splat(radius * 0.999));
        assert!(
            (position - radius).cmpge(bounds.min.into()).all() && (position + radius).cmple(bounds.max.into()).all(),
            "{position} {radius} {bounds:?}"
        );
    };
    draw.strip_points().iter().for_each(|point| holds(point.position, point.width / 2.0));
    for batch in
        draw.batches().iter().filter(|batch| !matches!(batch.layer().geometry, motefx_sim::Geometry::Strip { .. }))
    {
        for (offset, particle) in
            draw.particles()[batch.records.start as usize..batch.records.end as usize].iter().enumerate()
        {
            let variant = batch.layer().shader.variant;
            let stride = variant.details_per_record();
            let across =
                batch.first_detail.map_or(1.0, |first| draw.details()[first as usize + offset * stride].scale[0].abs());
            let is_quad = matches!(batch.layer().geometry, motefx_sim::Geometry::Billboard { .. })
                && !variant.has(motefx_sim::motefx_shader::Feature::Cornered);
            finite(&[particle.size]);
            holds(particle.position, if is_quad { (particle.size * across / 2.0).min(1e17) } else { 0.0 });
        }
    }
}

/// Returns whether the effect was valid and showed anything.
fn check(seed: u64, extreme: bool) -> bool {
    let mut chance = Chance { rng: Rng::with_seed(seed), extreme };
    let Some(program) = Program::compile(&chance.effect()).ok().filter(|program| program.capacity() < 30_000) else {
        return false;
    };
    let (time, fps) = (f64::from(chance.rng.f32()) * 5.0, 5.0 + f64::from(chance.rng.f32()) * 150.0);
    let mut options = Options::default();
    options.threads = chance.rng.usize(1..4);
    // The other has the widest. Each narrower one takes its turn.
    let widths = crate::widths::available();
    options.vector_bits = Some(widths[options.threads % (widths.len() - 1).max(1)]);
    options.particles_per_thread = Some(1);
    let mut both =
        [Instance::new(&program), Instance::with_options(&program, &options)].map(|made| made.expect("memory"));
    let (amount, stop) = (chance.rng.f32() * 2.0, (chance.rng.u32(0..3) == 0).then_some(time / 2.0));
    for instance in &mut both {
        instance
            .set_transform(Transform { position: [1.0, 2.0, -3.0], rotation: [0.1, 0.5, 0.2, 1.0], scale: 1.5 })
            .expect("valid");
        instance.set_parameter("amount", &[amount]).expect("declared");
        instance.set_stop_time(stop);
        instance.set_quality(amount / 2.0);
    }
    let [played, sought] = &mut both;
    play(played, time / 2.0, fps);
    check_drawing(played, &draw(played));
    play(played, time, fps);
    sought.seek(time);
    assert_eq!((played.hash(), played.particles()), (sought.hash(), sought.particles()));
    check_drawing(sought, &draw(sought));
    assert!(
        (0..program.emitters().len()).all(|emitter| played.stats(emitter).dropped + sought.stats(emitter).dropped == 0)
    );
    played.live() > 0
}

/// `MOTEFX_FUZZ` sets the number of effects for a longer run.
fn fuzz_count() -> u64 {
    std::env::var("MOTEFX_FUZZ").map_or(400, |count| count.parse().expect("a number"))
}

fn check_many(extreme: bool) {
    let count = fuzz_count();
    let outcomes = (0..count)
        .map(|seed| std::panic::catch_unwind(|| check(seed, extreme)).unwrap_or_else(|_| panic!("with seed {seed}")));
    let shown = outcomes.filter(|&shown| shown).count();
    assert!(shown as u64 > count / 4, "only {shown} of {count} effects showed anything");
}

#[test]
fn seeking_equals_playing_with_finite_values_true_bounds_and_nothing_dropped() {
    check_many(false);
}

#[test]
fn so_it_does_at_the_hard_limits() {
    check_many(true);
}

#[test]
fn copies_that_are_drawn_together_have_the_records_that_each_has_alone() {
    let mut records = 0;
    for seed in 0..fuzz_count() / 2 {
        let mut chance = Chance { rng: Rng::with_seed(seed), extreme: false };
        let Some(program) = Program::compile(&chance.effect()).ok().filter(|program| program.capacity() < 1000) else {
            continue;
        };
        let copy = |_| {
            let (mut instance, rng) = (Instance::new(&program).unwrap(), &mut chance.rng);
            let mut rarely = |usual: f32, other: f32| if rng.u8(..6) == 0 { other } else { usual };
            let (x, turn, scale, amount) = (rarely(1.0, 3000.0), rarely(0.0, 0.4), rarely(1.0, 2.0), rarely(1.0, 0.5));
            let position = [x + rng.f32(), 0.0, rng.f32()];
            instance.teleport(Transform { position, rotation: [0.0, turn, 0.0, 1.0], scale }).unwrap();
            instance.set_parameter("amount", &[amount]).unwrap();
            instance.set_seed(rng.u32(..));
            instance.seek(if rng.bool() { 0.5 } else { rng.f64() });
            instance
        };
        let copies = Vec::from_iter((0..8).map(copy));
        let check = std::panic::AssertUnwindSafe(|| crate::short_ways::check_together(&copies, &Default::default()));
        records += std::panic::catch_unwind(check).unwrap_or_else(|_| panic!("with seed {seed}"));
    }
    assert!(records as u64 > 10 * fuzz_count(), "only {records} records were compared");
}

#[test]
fn nothing_is_drawn_beyond_an_effects_reach() {
    let mut bounded = 0;
    for seed in 0..fuzz_count() * 2 {
        let mut chance = Chance { rng: Rng::with_seed(seed), extreme: false };
        let mut effect = chance.effect();
        // A collider in the world may push a particle anywhere.
        for module in effect.all_emitters_mut().flat_map(|emitter| &mut emitter.modules) {
            if let ModuleKind::Collider(collider) = &mut module.kind
                && collider.volume.frame == Frame::World
            {
                collider.volume.frame = Frame::Effect;
            }
        }
        let Some(program) = Program::compile(&effect).ok().filter(|program| program.capacity() < 5000) else {
            continue;
        };
        let mut instance = Instance::new(&program).unwrap();
        instance.set_parameter("amount", &[chance.rng.f32() * 2.0]).unwrap();
        let (reach, mut shown) = (instance.reach(), false);
        assert!(reach > 0.0, "{reach} with seed {seed}");
        for _ in 0..if reach.is_finite() { 25 } else { 0 } {
            instance.advance(0.137);
            let Some(bounds) = instance.bounds() else { continue };
            let furthest = Vec3::from(bounds.min).abs().max(Vec3::from(bounds.max).abs()).max_element();
            assert!(furthest <= reach, "{furthest} is beyond {reach} with seed {seed}: {}", effect.to_json());
            shown = true;
        }
        bounded += u64::from(shown);
    }
    assert!(bounded > fuzz_count() / 4, "only {bounded} effects were bounded and showed anything");
}

/// Anything that a game can say, with numbers that are often absurd.
fn pester(instance: &mut Instance, rng: &mut Rng) {
    let absurd = [0.0, -1.0, 1e-30, 1e-4, 1e4, 1e9, -1e9, f32::MAX, f32::INFINITY, f32::NAN];
    let [x, y, z, w, scale, amount] =
        [(); 6].map(|()| if rng.u32(0..8) == 0 { absurd[rng.usize(..absurd.len())] } else { rng.f32() * 2.0 });
    let transform = Transform { position: [x, y, z], rotation: [y, z, x, w], scale };
    let shape = [
        ColliderShape::Plane,
        ColliderShape::Sphere { radius: scale },
        ColliderShape::Capsule { radius: scale, height: amount },
        ColliderShape::Box { size: [scale, amount, w] },
    ];
    let (mut collider, mut from) =
        (GameCollider::new(rng.u64(0..2), shape[rng.usize(..4)], [x, y, z]), EmitFrom::at([x, y, z]));
    (collider.rotation, from.velocity) = (transform.rotation, [w, scale, amount]);
    match rng.u32(0..28) {
        24..=26 => drop(instance.set_colliders(&[collider])),
        27 => drop(instance.emit_from(rng.usize(0..4), 3, &from)),
        0..=3 => drop(instance.set_transform(transform)),
        4 => drop(instance.teleport(transform)),
        5 | 6 => drop(instance.set_parameter("amount", &[amount])),
        7..=9 => drop(instance.emit(rng.usize(0..4), (amount * 20.0) as u32)),
        10 => instance.set_density(amount),
        15 => [Instance::set_quality, Instance::set_distance][rng.usize(..2)](instance, amount),
        11 => instance.set_seed(rng.u32(..)),
        12 => instance.seek(amount.into()),
        13 => _ = instance.seek_within(amount.into(), 100),
        14 => [Instance::stop, Instance::clear, Instance::restart][rng.usize(..3)](instance),
        _ => instance.advance(f64::from(amount) * 0.05),
    }
}

#[test]
fn nothing_that_a_game_says_breaks_an_instance_or_outlasts_a_restart() {
    let mut shown = 0;
    for seed in 0..fuzz_count() / 2 {
        let mut chance = Chance { rng: Rng::with_seed(seed), extreme: seed % 2 == 0 };
        let Some(program) = Program::compile(&chance.effect()).ok().filter(|program| program.capacity() < 5000) else {
            continue;
        };
        let mut both = [(); 2].map(|()| Instance::new(&program).unwrap());
        for _ in 0..60 {
            pester(&mut both[0], &mut chance.rng);
            check_drawing(&both[0], &draw(&both[0]));
            shown += u64::from(both[0].live() > 0);
        }
        for instance in &mut both {
            instance.restart();
            instance.set_seed(1);
            instance.set_colliders(&[]).unwrap();
            instance.set_density(1.0);
            instance.set_quality(1.0);
            instance.set_distance(0.0);
            instance.teleport(Transform::default()).unwrap();
            instance.set_parameter("amount", &[1.0]).unwrap();
            instance.advance(0.7);
        }
        assert_eq!(both[0].hash(), both[1].hash(), "with seed {seed}");
    }
    assert!(shown > fuzz_count(), "only {shown} steps showed anything");
}
