//! Files and effects to test with.

use std::sync::Arc;

use fastrand::Rng;
use motefx_effect::model::{Emitter, Item, ModuleKind, Parameter, ParameterKind, Renderer, Setting, Shape};
use motefx_effect::param::{Info, Kind, Param, Read, Record};
use motefx_effect::{Asset, Channel, Color, Components, Effect, Error, Interpolation, IntoComponents, Key};
use motefx_effect::{Mesh, Stencil, Track};

pub const SAMPLE: &str = r##"{
  "version": 1,
  "name": "Étincelles 火花",
  "seed": 1000,
  "duration": 2.5,
  "parameters": [{ "name": "power", "type": "number", "default": 1, "min": 0, "max": 2 }],
  "emitters": [
    {
      "name": "Sparks",
      "emission": { "rate": { "value": 40, "parameter": "power" }, "bursts": [{ "time": 0, "count": 30 }] },
      "shape": { "type": "sphere", "radius": 0.25 },
      "lifetime": { "min": 0.5, "max": 1.5 },
      "color": "#ffaa00",
      "modules": [
        { "type": "gravity", "acceleration": [0, -9.81, 0] },
        { "type": "size_over_life", "curve": [{ "t": 0, "value": 1 }, { "t": 1, "value": 0 }] },
        { "type": "sub_emitter", "emitter": "Smoke", "count": 2 }
      ],
      "renderer": { "type": "billboard", "texture": "textures/spark.png", "blend": "additive" }
    },
    { "name": "Smoke" }
  ]
}
"##;

#[track_caller]
pub fn parse(file: impl AsRef<[u8]>) -> Effect {
    Effect::parse(file.as_ref()).unwrap_or_else(|error| panic!("{error}")).effect
}

/// Why a file cannot be played, whether reading or validation finds it.
#[track_caller]
pub fn refusal(file: impl AsRef<[u8]>) -> String {
    let validated = |effect: Effect| Error::check(effect.validate()).map_err(|error| error.located_in(file.as_ref()));
    Effect::parse(file.as_ref()).and_then(|parsed| validated(parsed.effect)).expect_err("it is refused").to_string()
}

#[track_caller]
pub fn assert_refused(file: impl AsRef<[u8]>, words: &[&str]) {
    let message = refusal(file);
    assert!(words.iter().all(|word| message.contains(word)), "expected {words:?} in: {message}");
}

/// The sample with one piece of text replaced.
#[track_caller]
pub fn sample_with(old: &str, new: &str) -> String {
    assert!(SAMPLE.contains(old), "the sample has no {old}");
    SAMPLE.replacen(old, new, 1)
}

/// A file with one emitter that has these keys.
pub fn emitter(keys: &str) -> String {
    format!(r#"{{ "version": 1, "emitters": [{{ {keys} }}] }}"#)
}

/// A JSON list of `count` copies of `item`.
pub fn list(item: &str, count: usize) -> String {
    format!("[{}]", vec![item; count].join(","))
}

/// An effect with every shape, particle type, module and kind of parameter, each with its defaults.
pub fn every_variant() -> Effect {
    let mut effect = Effect::default();
    for (index, shape) in Shape::VARIANTS.iter().enumerate() {
        let mut emitter = Emitter::default();
        emitter.shape = Shape::from_tag(shape.tag).expect("a shape");
        emitter.renderer =
            Renderer::from_tag(Renderer::VARIANTS[index % Renderer::VARIANTS.len()].tag).expect("a type");
        let modules = ModuleKind::VARIANTS.iter().skip(index).step_by(Shape::VARIANTS.len());
        emitter.modules = modules.map(|module| ModuleKind::from_tag(module.tag).expect("a module").into()).collect();
        effect.emitters.push(emitter.into());
    }
    assert!(Renderer::VARIANTS.len() <= effect.emitters.len());
    effect.emitters.extend(Item::VARIANTS.iter().skip(1).map(|kind| Item::from_tag(kind.tag).expect("a kind")));
    for kind in ParameterKind::VARIANTS {
        let parameter = effect.parameters.push_mut(Parameter::default());
        (parameter.name, parameter.kind) = (kind.tag.into(), ParameterKind::from_tag(kind.tag).expect("a kind"));
    }
    effect.assign_ids();
    effect
}

/// Gives about half the fields under `record` a random value within their limits, in any form that they can take.
pub fn scramble(record: &mut dyn Record, rng: &mut Rng) {
    record.visit(&mut |info, param| match param {
        Param::Group(group) => scramble(group, rng),
        Param::Optional(list) | Param::List(list) => {
            if list.count() == 0 && rng.bool() {
                list.add();
            }
            (0..list.count()).for_each(|index| scramble(list.item(index).expect("an item"), rng));
        }
        _ if info.internal || rng.bool() => {}
        Param::Flag(flag) => *flag = !*flag,
        Param::Integer(integer) => *integer = rng.u32(info.limit[0] as u32..=info.limit[1] as u32),
        Param::Numbers(numbers) => numbers.fill_with(|| number(info, rng)),
        Param::Color(color) => *color = Color(rng.u32(..).to_le_bytes()),
        Param::Text(text) => {
            *text = (0..rng.usize(..8))
                .map(|_| rng.choice("a \"\\\n\0/é火🔥".chars().collect::<Vec<_>>()).unwrap_or('a'))
                .collect()
        }
        Param::Choice(choice) => assert!(choice.select(choice.variants()[rng.usize(..choice.variants().len())].tag)),
        Param::Value(value) => {
            value.min = channel(info, rng);
            value.max = (info.random && rng.bool()).then(|| channel(info, rng));
            value.parameter = (info.read != Read::Once && rng.bool()).then(|| "number".into());
        }
        Param::Profile(profile) => {
            profile.min = track(info, rng);
            profile.max = (info.random && rng.bool()).then(|| track(info, rng));
        }
        Param::Asset(slot) => *slot = asset(info.kind, rng),
        Param::Settings(settings) => {
            let kind = [Kind::Number, Kind::Vector, Kind::Color][rng.usize(..3)];
            let mut info = *info;
            info.kind = kind;
            let (value, parameter) = (components(&info, rng), rng.bool().then(|| "number".into()));
            settings.0 = vec![Setting { name: "heat".into(), kind, value, parameter }];
        }
        Param::Emitter(emitter) => emitter.0 = Some(rng.u32(1..20)),
        _ => panic!("{} is of a kind that this test does not know", info.name),
    });
}

fn number(info: &Info, rng: &mut Rng) -> f32 {
    let [low, high] = info.limit;
    (low + (high - low) * rng.f64().powi(rng.i32(0..12))) as f32
}

fn components(info: &Info, rng: &mut Rng) -> Components {
    match info.kind {
        Kind::Color => Color(rng.u32(..).to_le_bytes()).into_components(),
        kind => std::array::from_fn(|index| if index < kind.components() { number(info, rng) } else { 0.0 }),
    }
}

fn channel(info: &Info, rng: &mut Rng) -> Channel {
    if rng.bool() { Channel::Constant(components(info, rng)) } else { Channel::Keyed(track(info, rng)) }
}

fn track(info: &Info, rng: &mut Rng) -> Track {
    Track::new((0..rng.usize(1..4)).map(|_| {
        let mut key = Key::new(f32::from(rng.u8(0..=4)) / 4.0, components(info, rng));
        key.interpolation = [Interpolation::Linear, Interpolation::Step, Interpolation::Bezier][rng.usize(..3)];
        key.slope_in = rng.bool().then(|| components(info, rng));
        key.slope_out = rng.bool().then(|| components(info, rng));
        key
    }))
}

fn asset(kind: Kind, rng: &mut Rng) -> Asset {
    match (rng.u8(..4), kind) {
        (0, _) => Asset::None,
        (1, _) => Asset::builtin("ring"),
        (2, _) => Asset::File("../art/火 2.png".into()),
        _ if kind.is_preview() => Asset::File("scene/hall.glb".into()),
        (_, Kind::VectorField) => {
            let lattice = motefx_effect::Lattice { size: [1, 2, 1], origin: [rng.f32(); 3], cell: [0.1, 0.2, 0.3] };
            let grid = motefx_effect::Grid::new(lattice, motefx_effect::Samples::Vectors, vec![rng.i16(..); 6]);
            Asset::Grid(Arc::new(grid.expect("two vectors")))
        }
        (_, Kind::Effect) => {
            let mut part = parse(SAMPLE);
            part.seed = rng.u32(..2);
            Asset::Effect(Arc::new(part))
        }
        (_, Kind::Mesh | Kind::DistanceField) => {
            let positions = vec![[rng.f32(), 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
            let mesh = Mesh::new(positions, vec![[0.0, 1.0, 0.0]; 3], vec![[0.5, 0.25]; 3], vec![0, 1, 2]);
            Asset::Mesh(Arc::new(mesh.expect("a triangle")))
        }
        (_, Kind::Stencil) => Asset::Stencil(Arc::new(Stencil::new(2, 1, vec![rng.u8(..), 9]).expect("two pixels"))),
        _ => Asset::Image([0x89, b'P', rng.u8(..2)].into()),
    }
}
