//! The library: every preset is tidy, plays, and does what its name says.

mod coverage;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use motefx_assets::{Opened, Variant};
use motefx_effect::model::{Emitter, LightCarrier, Module, ModuleKind, Renderer, Shape};
use motefx_effect::param::Param;
use motefx_effect::{Asset, Effect};
use motefx_presets::{PARTS, PRESETS, loader, preset};
use motefx_sim::{Instance, ParticleState, Program};

/// Set this to have presets rewritten in canonical form.
const REWRITE: &str = "MOTEFX_REWRITE_PRESETS";

fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn effect(name: &str) -> Effect {
    let file = preset(name).unwrap_or_else(|| panic!("there is no preset called {name}"));
    loader(None).open(file, None).and_then(Opened::whole).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn library() -> impl Iterator<Item = (&'static str, Effect)> {
    PRESETS.iter().map(|&(name, _)| (name, effect(name)))
}

fn compile(effect: &Effect) -> Arc<Program> {
    let embedded = loader(None).embed(effect).unwrap_or_else(|error| panic!("{}: {error}", effect.name));
    Program::compile(&embedded).unwrap_or_else(|error| panic!("{}: {error}", effect.name))
}

fn instance(effect: &Effect) -> Instance {
    Instance::new(&compile(effect)).expect("its pools fit in memory")
}

fn emitter_index(effect: &Effect, name: &str) -> usize {
    compile(effect)
        .emitters()
        .iter()
        .position(|flat| flat.emitter.name == name)
        .expect("there is an emitter of that name")
}

/// A light that follows its emitter needs no particle.
fn is_only_a_light(emitter: &Emitter) -> bool {
    let follows =
        |module: &Module| matches!(&module.kind, ModuleKind::Light(light) if light.follow == LightCarrier::Emitter);
    emitter.renderer.tag() == "none" && emitter.modules.iter().any(follows)
}

/// Each particle of an emitter that lives through both times, as it is at each.
fn followed(name: &str, emitter: &str, times: [f64; 2]) -> Vec<(ParticleState, ParticleState)> {
    let effect = effect(name);
    let (mut instance, emitter) = (instance(&effect), emitter_index(&effect, emitter));
    let [before, mut after] = times.map(|time| {
        instance.seek(time);
        let own = instance.particles().into_iter().filter(|particle| particle.emitter == emitter);
        own.map(|particle| (particle.id, particle)).collect::<BTreeMap<_, _>>()
    });
    let pairs: Vec<_> = before.into_iter().filter_map(|(id, first)| Some((first, after.remove(&id)?))).collect();
    assert!(pairs.len() >= 10, "{name}: only {} particles last", pairs.len());
    pairs
}

#[test]
fn presets_are_saved_in_canonical_form() {
    for (folder, (name, file)) in PRESETS.iter().map(|one| ("", one)).chain(PARTS.iter().map(|one| ("parts/", one))) {
        let opened = loader(None).open(file, None).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(opened.problems(), [], "{name}");
        let canonical = opened.to_json();
        if std::env::var_os(REWRITE).is_some() {
            std::fs::write(repository(&format!("presets/{folder}{name}.json")), canonical)
                .expect("the preset is written");
        } else {
            assert!(*file == canonical.as_bytes(), "{name} is not canonical; run this with {REWRITE}=1");
        }
    }
}

#[test]
fn any_preset_can_be_saved_as_a_variant_of_another() {
    let all: Vec<_> = library().collect();
    for (index, (name, effect)) in all.iter().enumerate() {
        let base = all[(index + 1) % all.len()].0;
        let variant = Variant::of(loader(None).base(&Asset::builtin(base), None).into());
        let text = variant.file(effect).to_json();
        let opened = loader(None).open(text.as_bytes(), None).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(opened.problems(), [], "{name} on {base}");
        assert!(opened.effect == *effect, "{name} on {base} is not {name}");
        assert!(opened.to_json() == text, "{name} on {base} is saved differently the second time");
    }
}

#[test]
fn presets_are_described_and_framed() {
    assert!(PRESETS.len() >= 34);
    let mut titles = BTreeSet::new();
    for (name, effect) in library() {
        assert!(!effect.name.is_empty() && titles.insert(effect.name.clone()), "{name} needs a name of its own");
        assert!(!effect.category.is_empty(), "{name} needs a category");
        assert!((10..=100).contains(&effect.description.len()), "{name} needs a description of one line");
        assert!(effect.camera.is_some(), "{name} needs a camera");
        assert!(!effect.parameters.is_empty(), "{name} needs a named parameter");
    }
}

#[test]
fn presets_play_at_once_with_no_warning_and_drop_nothing() {
    for (name, effect) in library() {
        let mut instance = instance(&effect);
        let program = instance.program().clone();
        assert!(program.warnings().is_empty(), "{name}: {:?}", program.warnings());
        assert!(program.capacity() < 12_000, "{name} has room for {} particles, too many to scrub", program.capacity());

        // A stand-in for phones or for far off is rightly idle.
        let all = 0..program.emitters().len();
        let mut idle: BTreeSet<_> = all.clone().filter(|&emitter| instance.detail(emitter) > 0.0).collect();
        idle.retain(|&emitter| !is_only_a_light(&program.emitters()[emitter].emitter));
        for time in [0.02, 0.06, 0.1] {
            instance.advance_to(time);
            idle.retain(|&emitter| instance.stats(emitter).live == 0);
        }
        let visible = |particle: &ParticleState| particle.size > 0.0 && particle.color[3] > 0.05;
        assert!(instance.particles().iter().any(visible), "{name} shows nothing in its first 0.1 s");

        while instance.time() < 2.0 * program.duration() {
            idle.retain(|&emitter| instance.stats(emitter).live == 0);
            instance.advance(0.04);
        }
        // Those of the `stop` phase wait for the game.
        let mut stopped = Instance::new(&program).expect("its pools fit in memory");
        stopped.advance(0.1);
        stopped.stop();
        stopped.advance(0.1);
        idle.retain(|&emitter| stopped.stats(emitter).live == 0);
        assert!(idle.is_empty(), "{name}: emitters {idle:?} never have a particle");
        assert!(all.clone().all(|emitter| instance.stats(emitter).dropped == 0), "{name} drops births");

        let played = instance.hash();
        let time = instance.time();
        instance.restart();
        instance.seek(time);
        assert_eq!(instance.hash(), played, "{name}: a seek differs from play");
    }
}

#[test]
fn a_loop_that_is_stopped_leaves_nothing_standing() {
    // Scenery is never switched off, a fire leaves its ash, leaves lie where they fell, and a pickup is cleared.
    let stays = |name: &str, effect: &Effect| {
        ["Space", "Weather"].contains(&effect.category.as_str())
            || ["campfire", "fire", "falling_leaves", "spirit_orb"].contains(&name)
    };
    let mut standing = BTreeSet::new();
    for (name, effect) in library().filter(|(name, effect)| effect.looping && !stays(name, effect)) {
        let mut instance = instance(&effect);
        instance.advance(0.05);
        instance.stop();
        let [before, after] = [0.7, 1.9].map(|time| {
            instance.advance_to(time);
            let looks =
                instance.particles().into_iter().map(|one| (one.emitter, one.id, one.position, one.size, one.color));
            looks.collect::<Vec<_>>()
        });
        let unchanged = after.iter().filter(|look| before.contains(look));
        standing.extend(unchanged.map(|look| (name, instance.program().emitter_name(look.0).to_owned())));
    }
    assert!(standing.is_empty(), "{standing:?}");
}

#[test]
fn presets_stay_within_their_reach() {
    for (name, effect) in library() {
        let (mut instance, mut furthest) = (instance(&effect), 0.0_f32);
        while instance.time() < 2.0 * f64::from(effect.duration) {
            instance.advance(0.11);
            let corners = instance.bounds().into_iter().flat_map(|bounds| [bounds.min, bounds.max]);
            furthest = corners.flatten().map(f32::abs).fold(furthest, f32::max);
        }
        let reach = instance.reach();
        assert!(furthest <= reach && reach.is_finite(), "{name} goes {furthest} m, and its reach is {reach}");
    }
}

#[test]
fn the_gallery_shows_every_preset() {
    let page = std::fs::read_to_string(repository("docs/gallery.md")).expect("the gallery is there");
    for (name, effect) in library() {
        let picture = format!("gallery/{name}.jpg");
        let shown = page.contains(&picture) && repository("docs").join(picture).is_file();
        assert!(shown && page.contains(&effect.description), "the gallery lacks {name}; run scripts/gallery {name}");
    }
}

#[test]
fn the_basic_ten_use_points_sprites_and_billboards() {
    let names = "fire chimney_smoke healing bee_swarm fountain explosion swamp_fog rain snow magic_spell";
    let types: BTreeSet<_> = names
        .split(' ')
        .flat_map(|name| effect(name).flatten().unwrap().emitters)
        .map(|e| e.emitter.renderer.tag())
        .collect();
    assert!(types.is_superset(&["point", "point_sprite", "billboard"].into()), "{types:?}");

    assert_eq!(["Crosses", "Stars"].map(|name| emitter_index(&effect("healing"), name)), [0, 1]);
    assert!(effect("explosion").all_emitters().all(|emitter| matches!(emitter.shape, Shape::Point(_))));
    assert!(effect("chimney_smoke").all_emitters().all(|emitter| matches!(emitter.renderer, Renderer::Billboard(_))));
    for name in ["swamp_fog", "rain", "snow"] {
        assert!(effect(name).all_emitters().all(|emitter| matches!(emitter.shape, Shape::Rectangle(_))), "{name}");
    }
}

#[test]
fn tongues_of_fire_rise_and_shrink() {
    let tongues = followed("fire", "Tongues", [1.0, 1.1]);
    assert!(tongues.iter().all(|(before, after)| after.position[1] > before.position[1]));
    let grown: Vec<_> = tongues.iter().filter(|(before, _)| before.age > 0.3).collect();
    assert!(!grown.is_empty() && grown.iter().all(|(before, after)| after.size < before.size));
}

#[test]
fn puffs_of_smoke_grow_and_turn_at_their_own_paces() {
    let puffs = followed("chimney_smoke", "Billows", [1.0, 1.5]);
    assert!(puffs.iter().all(|(before, after)| after.size > before.size));
    let turns: Vec<_> = puffs.iter().map(|(before, after)| after.rotation - before.rotation).collect();
    assert!(turns.iter().any(|&turn| turn > 5.0) && turns.iter().any(|&turn| turn < -5.0));
}

#[test]
fn bees_wander_while_the_swarm_goes_straight() {
    let bees = followed("bee_swarm", "Bees", [1.0, 4.5]);
    let mean = |axis: usize, measure: fn(f32) -> f32| {
        let moves = bees.iter().map(|(before, after)| measure(after.position[axis] - before.position[axis]));
        moves.sum::<f32>() / bees.len() as f32
    };
    assert!(mean(0, |along| along) > 1.0);
    for axis in [1, 2] {
        assert!(mean(axis, |across| across).abs() < 0.08 && mean(axis, f32::abs) > 0.12);
    }
}

#[test]
fn heat_feeds_the_torch() {
    let torch = effect("torch");
    let [low, high] = [0.2, 2.0].map(|heat| {
        let mut instance = instance(&torch);
        instance.set_parameter("heat", &[heat]).expect("the torch has heat");
        instance.seek(2.0);
        instance.stats(emitter_index(&torch, "Tongues")).live
    });
    assert!(high > 3 * low, "{low} tongues, then {high}");
}

#[test]
fn the_muzzle_flash_fires_one_round_and_ends() {
    let flash = effect("muzzle_flash");
    let (mut instance, tracer) = (instance(&flash), emitter_index(&flash, "Tracer"));
    let mut rounds = BTreeSet::new();
    for _ in 0..120 {
        instance.advance(1.0 / 60.0);
        rounds.extend(instance.particles().iter().filter(|one| one.emitter == tracer).map(|one| one.id));
    }
    assert_eq!((rounds.len(), instance.live()), (1, 0));
}

#[test]
fn a_telegraph_tells_the_game_to_strike_as_its_time_runs_out() {
    for name in ["telegraph_circle", "telegraph_cone", "telegraph_line"] {
        let program = compile(&effect(name));
        for (time, quality) in [(0.2, 1.0), (1.5, 0.0), (10.0, 1.0)] {
            let mut instance = Instance::new(&program).expect("its pools fit in memory");
            instance.set_parameter("time", &[time]).expect("a telegraph has a time");
            instance.set_quality(quality);
            let mut heard = Vec::new();
            while instance.time() < 12.0 {
                instance.advance(0.1);
                heard.extend(instance.cues().map(|cue| (cue.name.to_string(), (cue.time * 100.0).round() as f32)));
            }
            assert_eq!(heard, [("warn".into(), 0.0), ("strike".into(), time * 100.0)], "{name}");
        }
    }
}

#[test]
fn fires_and_the_waterfall_bring_no_props_into_a_game() {
    for name in ["torch", "campfire", "fire", "waterfall"] {
        assert!(effect(name).all_emitters().all(|emitter| emitter.renderer.tag() != "mesh"), "{name}");
    }
}

#[test]
fn fifty_staggered_campfires_side_by_side_share_one_batch_for_each_layer() {
    let program = compile(&effect("campfire"));
    let fire = |index: u8| {
        let mut fire = Instance::new(&program).expect("its pools fit in memory");
        let place = [f32::from(index % 10) * 8.0, f32::from(index / 10) * 12.0, -200.0 - f32::from(index) / 50.0];
        fire.teleport(motefx_sim::Transform::at(place)).expect("it is in range");
        fire.seek(f64::from(index) / 10.0);
        fire
    };
    let mut data = motefx_sim::DrawData::new();
    data.fill(&(0..50).map(fire).collect::<Vec<_>>(), &motefx_sim::View::default());
    assert_eq!(data.batches().len(), program.layers().len());
}

#[test]
fn the_arcane_bolt_is_far_lighter_on_a_phone() {
    let [desktop, phone] = [1.0, 0.0].map(|quality| {
        let mut instance = instance(&effect("arcane_bolt"));
        instance.set_quality(quality);
        [0.5, 1.4, 2.0].map(|time| {
            instance.seek(time);
            instance.live()
        })
    });
    assert!(
        phone.iter().zip(desktop).all(|(&phone, desktop)| phone > 0 && 2 * phone < desktop),
        "{phone:?} {desktop:?}"
    );
}

#[test]
fn the_library_has_keyframed_effects() {
    let keyed = library().filter(|(_, effect)| {
        let mut keyed = false;
        motefx_effect::param::walk(&mut effect.clone(), &Default::default(), &mut |_, _, param| {
            keyed |= matches!(param, Param::Value(value) if value.is_keyed());
        });
        keyed
    });
    assert!(keyed.count() >= 10);
}

#[test]
fn no_preset_allocates_while_it_plays() {
    for (name, effect) in library() {
        let (mut instance, mut draw) = (instance(&effect), motefx_sim::DrawData::new());
        draw.fill([&instance], &motefx_sim::View::default());
        let counted = allocation_counter::measure(|| {
            for _ in 0..60 {
                instance.advance(0.07);
                draw.fill([&instance], &motefx_sim::View::default());
            }
        });
        assert_eq!(counted.count_total, 0, "{name}");
    }
}
