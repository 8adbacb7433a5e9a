//! Births, lives, triggers and what children take from their parents.

use motefx_effect::model::{BlendSpace, Phase};
use motefx_import::Impact;
use motefx_sim::Instance;

use super::*;

#[track_caller]
fn counts<const N: usize>(import: &Import, frames: [u32; N], wanted: [usize; N]) {
    assert_eq!(frames.map(|frame| drawn(import, frame).len()), wanted);
}

#[test]
fn a_bare_node_is_one_white_quad_from_frame_0_to_frame_100_blended_in_srgb() {
    let import = single("");
    counts(&import, [0, 100, 101], [1, 1, 0]);
    assert_eq!((only(&import, 0).size, only(&import, 0).color), (1.0, [1.0; 4]));
    assert_eq!((import.effect.display.blend_space, import.effect.looping), (BlendSpace::Srgb, false));
    assert_eq!(import.report, []);
}

#[test]
fn each_frame_gives_birth_to_all_that_are_due() {
    let births = |settings: &str| single(&settings.replace('@', "CommonValues/"));
    counts(&births("@MaxGeneration/Value=8 @GenerationTime=0.01"), [0, 1], [1, 8]);
    counts(
        &births("@MaxGeneration/Value=3 @GenerationTime=10 @GenerationTimeOffset=5"),
        [4, 5, 14, 15, 99],
        [0, 1, 1, 2, 3],
    );
    counts(
        &births("@MaxGeneration/Value=13 @GenerationTime=0.2 @Life=5"),
        [0, 1, 2, 3, 6, 8, 9],
        [1, 6, 11, 13, 12, 2, 0],
    );
    counts(&births("@MaxGeneration/Value=100 @GenerationTime=0.3"), [0, 1, 10, 40], [1, 4, 34, 100]);
    counts(&births("@MaxGeneration/Value=6 @GenerationTime=2 @GenerationTimeOffset=-5"), [0, 1, 3, 9], [3, 4, 5, 6]);
    counts(&births("@MaxGeneration/Infinite=True @GenerationTime=8 @Life=20"), [0, 8, 402], [1, 2, 3]);
    let newest = "@MaxGeneration/Value=3 @Generation/GenerationTime=10 @Life=5 @Removal/WhenLifeIsExtinct=False";
    counts(&births(newest), [0, 10, 500], [1, 2, 3]);
}

#[test]
fn what_ends_plays_once_beside_what_does_not() {
    let endless = node("CommonValues/MaxGeneration/Infinite=True CommonValues/Life=9");
    counts(&imported(project(&(endless + &node("CommonValues/Life=20")))), [15, 25, 135], [11, 10, 10]);
}

#[test]
fn each_parent_gives_birth_on_its_own_clock_while_it_lives() {
    let parents =
        "CommonValues/MaxGeneration/Value=2 CommonValues/GenerationTime=20 CommonValues/Life=10 DrawingValues/Type=0";
    let child =
        "CommonValues/MaxGeneration/Infinite=True CommonValues/GenerationTime=4 CommonValues/GenerationTimeOffset=1";
    counts(&imported(project(&parent(parents, &node(child)))), [0, 1, 9, 19, 21, 60], [0, 1, 3, 3, 4, 6]);
    let bound = node(&format!("{child} CommonValues/RemoveWhenParentIsRemoved=True"));
    counts(&imported(project(&parent(parents, &bound))), [9, 12, 29, 32], [3, 0, 3, 0]);
    let last = node("CommonValues/TriggerParam/ToStartGeneration=2 CommonValues/Life=5");
    counts(&imported(project(&parent(parents, &last))), [9, 12, 18, 32], [0, 1, 0, 1]);
}

#[test]
fn a_particle_can_last_as_long_as_its_children() {
    let waits = "CommonValues/RemoveWhenLifeIsExtinct=False CommonValues/RemoveWhenAllChildrenAreRemoved=True CommonValues/Life=5";
    let child = node("CommonValues/Life=30 CommonValues/GenerationTimeOffset=10 DrawingValues/Type=0");
    counts(&imported(project(&parent(waits, &child))), [39, 42], [1, 0]);
}

#[test]
fn a_child_takes_each_part_of_its_parents_transform_never_at_birth_or_always() {
    // On frame f the parent is at x = f / 10, is turned by 3 f degrees about Z, and has the scale 1 + f / 30.
    let moving = "DrawingValues/Type=0 LocationValues/Type=1 LocationValues/PVA/Velocity/X=0.1 RotationValues/Type=1 \
                  RotationValues/PVA/Velocity/Z=3 ScalingValues/Type=3 ScalingValues/SinglePVA/Velocity=0.0333333";
    for modes in (0..27).map(|code| [code % 3, code / 3 % 3, code / 9]) {
        let child = node(&format!(
            "CommonValues/GenerationTimeOffset=30 LocationValues/Fixed/Location/X=1 CommonValues/LocationEffectType={} \
             CommonValues/RotationEffectType={} CommonValues/ScaleEffectType={}",
            modes[0], modes[1], modes[2]
        ));
        let found = only(&imported(project(&parent(moving, &child))), 60);
        let [place, turn, growth] = modes.map(|mode| [0.0_f32, 30.0, 60.0][mode]);
        let (scale, angle) = (1.0 + growth / 30.0, (3.0 * turn).to_radians());
        near(found.position, [place / 10.0 + scale * angle.cos(), scale * angle.sin(), 0.0], 0.02);
        near([found.size], [scale], 0.01);
    }
}

#[test]
fn a_child_takes_its_parents_colour_and_alpha() {
    let fading = "Name=Parent DrawingValues/ColorAll/Fixed/G=0 RendererCommonValues/FadeOutType=1 RendererCommonValues/FadeOut/Frame=100";
    let color = |mode: u32| {
        let child = "CommonValues/MaxGeneration/Value=2 CommonValues/GenerationTime=50 CommonValues/Life=40";
        let import =
            imported(project(&parent(fading, &node(&format!("{child} RendererCommonValues/ColorInheritType={mode}")))));
        aged(&import, 1, 75.0 / 60.0)[0].1.color
    };
    near(color(0), [1.0; 4], 0.01);
    near(color(1), [1.0, 0.0, 1.0, 0.5], 0.02);
    near(color(2), [1.0, 0.0, 1.0, 0.25], 0.02);
}

#[test]
fn one_still_unseen_particle_becomes_a_group() {
    let holder = "Name=Holder DrawingValues/Type=0 CommonValues/GenerationTimeOffset=10 CommonValues/Life=5 \
                  LocationValues/Fixed/Location/Y=2 RotationValues/Fixed/Rotation/X=90 RotationValues/Fixed/Rotation/Y=90";
    let import = imported(project(&parent(
        holder,
        &node("CommonValues/MaxGeneration/Infinite=True LocationValues/Fixed/Location/Y=1"),
    )));
    assert_eq!((import.effect.emitters[0].name(), import.effect.all_emitters().count()), ("Holder", 1));
    counts(&import, [9, 10, 40], [0, 1, 6]);
    near(only(&import, 10).position, [1.0, 2.0, 0.0], 1e-3);
}

#[test]
fn stopping_the_effect_stands_in_for_a_trigger() {
    let import = single("Name=Shot CommonValues/TriggerParam/ToStartGeneration=257");
    assert_eq!((named(&import, "Shot").timing.phase, import.impact()), (Phase::Stop, Impact::Harmless));
    reports(&import, "as trigger 1 did");
    let mut instance = Instance::new(&compile(&import.effect)).expect("it plays");
    instance.seek(10.0);
    assert_eq!(instance.live(), 0);
    instance.stop();
    instance.advance(0.5);
    assert_eq!(instance.live(), 1);
}

#[test]
fn sounds_become_cues() {
    let import = single(
        "CommonValues/MaxGeneration/Value=2 CommonValues/GenerationTime=30 CommonValues/GenerationTimeOffset=9 \
         SoundValues/Type=1 SoundValues/Sound/Wave=Sound/boom.wav SoundValues/Sound/Delay=6",
    );
    let cues: Vec<_> = import.effect.cues.iter().map(|cue| (cue.time, cue.name.as_str())).collect();
    assert_eq!(cues, [(0.25, "boom"), (0.75, "boom")]);
}

#[test]
fn gravity_ignores_the_parents_turn_and_scale() {
    let holder = "DrawingValues/Type=0 RotationValues/Type=1 \
                  RotationValues/PVA/Rotation/Z=70~80 ScalingValues/Type=3 ScalingValues/SinglePVA/Scale=3";
    for mode in [1, 2] {
        let child = format!(
            "CommonValues/LocationEffectType={mode} LocationAbsValues/Type=1 LocationAbsValues/Gravity/Gravity/Y=-0.01"
        );
        near(only(&imported(project(&parent(holder, &node(&child)))), 20).position, [0.0, -2.0, 0.0], 0.02);
    }
}

#[test]
fn a_child_that_waits_for_a_trigger_is_switched_off_with_its_own_children() {
    let waiting = parent("CommonValues/TriggerParam/ToStartGeneration=1", &node(""));
    let import = imported(project(&parent("", &waiting)));
    reports(&import, "waits for trigger 0");
    assert_eq!(particles(&import, 0.5).len(), 1);
}
