//! Edits that need no window.

use motefx_editor::edits::fields::change_type;
use motefx_editor::edits::rescale::rescaled;
use motefx_editor::edits::templates;
use motefx_editor::edits::textures::grid_in_name;
use motefx_effect::model::{Emitter, Renderer, Shape};
use motefx_effect::param::{Kind, Param, Record, Variant, walk};
use motefx_effect::{Effect, Path, Value};
use motefx_sim::{Instance, ParticleState, Program};
use serde_json::json;

use super::session::effect_of;

fn particles_at(effect: &Effect, time: f64) -> Vec<ParticleState> {
    let mut instance = Instance::new(&Program::compile(effect).expect("it compiles")).expect("it plays");
    instance.seek(time);
    instance.particles()
}

#[test]
fn a_rescaled_effect_makes_the_same_paths_larger_and_later() {
    let effect = effect_of(&json!({ "version": 1, "duration": 2, "emitters": [{
        "emission": { "rate": 10, "bursts": [{ "time": 0.25, "count": 5 }] },
        "transform": { "position": { "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 2, "value": [4, 0, 0] }] } },
        "shape": { "type": "cone", "angle": 30, "radius": 0.5 }, "speed": { "min": 2, "max": 4 }, "lifetime": 3,
        "modules": [{ "type": "gravity" }, { "type": "drag" }]
    }] }));
    let (before, after) = (particles_at(&effect, 1.05), particles_at(&rescaled(&effect, 3.0, 2.0), 2.1));
    assert!(before.len() >= 15 && before.len() == after.len());
    for (before, after) in before.iter().zip(&after) {
        assert!((after.size - 3.0 * before.size).abs() < 1e-5);
        assert!((0..3).all(|axis| (after.position[axis] - 3.0 * before.position[axis]).abs() < 0.02));
    }
}

#[test]
fn rescaling_leaves_pixels_alone_and_stops_at_the_limits() {
    let sprite = json!({ "size": 8, "renderer": { "type": "point_sprite", "sizing": "pixels" } });
    let effect = rescaled(&effect_of(&json!({ "version": 1, "emitters": [sprite] })), 4.0, 1000.0);
    assert_eq!((effect.emitter(1).unwrap().size.min.sample(0.0)[0], effect.duration), (8.0, 3600.0));
}

#[test]
fn every_template_is_offered_and_shows_something_without_a_warning() {
    let written = Effect::parse(include_bytes!("../../src/edits/templates.json")).expect("it opens").effect;
    assert_eq!(templates::all().len(), written.emitters.len());
    for template in templates::all() {
        let (mut effect, name) = (templates::empty_effect(), template.item.name());
        effect.insert_items(None, 0, vec![template.item.clone()]);
        let effect = motefx_presets::loader(None).embed(&effect).expect("its assets are built in");
        assert_eq!(Program::compile(&effect).expect("it compiles").warnings(), [], "{name}");
        assert!(!particles_at(&effect, 0.22).is_empty(), "{name}");
    }
}

#[test]
fn a_size_in_a_name_is_not_taken_for_a_grid() {
    let names = ["smoke_8x4", "smoke-2X2", "smoke_256x256", "smoke_0x4", "box", "a_x"];
    assert_eq!(names.map(grid_in_name), [Some([8, 4]), Some([2, 2]), None, None, None, None]);
}

/// Sets every field of each type to each of its limits, and changes it to every other type.
fn change_between(types: &[Variant], record: fn(&mut Emitter) -> &mut dyn Record) {
    for (from, to, end) in types.iter().flat_map(|from| types.iter().flat_map(move |to| [(from, to, 0), (from, to, 1)]))
    {
        let mut emitter = Emitter::default();
        change_type(record(&mut emitter), from.tag);
        walk(record(&mut emitter), &Path::default(), &mut |_, info, param| match (param, info.limit[end] as f32) {
            (Param::Integer(integer), limit) => *integer = limit as u32,
            (Param::Numbers(numbers), limit) => numbers.fill(limit),
            (Param::Value(value), limit) if info.kind == Kind::Vector => *value = Value::constant([limit; 3]),
            (Param::Value(value), limit) if info.kind == Kind::Number => {
                *value = if info.random { Value::range(limit, limit) } else { Value::constant(limit) };
            }
            _ => {}
        });
        change_type(record(&mut emitter), to.tag);
        let mut effect = Effect::default();
        effect.insert_items(None, 0, vec![emitter.into()]);
        assert_eq!(Effect::parse(effect.to_json().as_bytes()).err(), None, "from {} to {}", from.tag, to.tag);
    }
}

#[test]
fn a_change_of_type_carries_over_nothing_that_could_not_be_saved() {
    change_between(Shape::VARIANTS, |emitter| &mut emitter.shape);
    change_between(Renderer::VARIANTS, |emitter| &mut emitter.renderer);
}
