//! What an `AnimationPlayer` does to particles.

use motefx_import::Import;

use super::scene::*;
use crate::support::*;

fn track(index: usize, path: &str, times: &str, values: &str) -> String {
    format!(
        "tracks/{index}/type = \"value\";tracks/{index}/path = NodePath(\"{path}\");\
         tracks/{index}/keys = {{ \"times\": PackedFloat32Array({times}), \"values\": [{values}] }};"
    )
}

fn emitting(times: &str, values: &str) -> String {
    track(0, "Arm/Sparks:emitting", times, values)
}

/// A 2D scene whose player has one animation, which is 2 s long.
fn played(animation: &str, node: &str, player: &str) -> Import {
    let resources = resource("Animation", "clip", &format!("length = 2;{animation}"))
        + &resource("AnimationLibrary", "clips", "_data = { &\"go\": SubResource(\"clip\") }");
    let player = format!(
        "[node name=\"Player\" type=\"AnimationPlayer\" parent=\".\"];libraries/ = SubResource(\"clips\");{player}"
    );
    flat("").with(&resources).node(&format!("{node};{player}")).import()
}

const AUTOPLAY: &str = "autoplay = &\"go\"";

#[track_caller]
fn assert_ages(import: &Import, time: f64, wanted: &[f32]) {
    let mut ages: Vec<_> = particles(import, time).iter().map(|it| (it.age as f32 * 100.0).round() / 100.0).collect();
    ages.sort_by(f32::total_cmp);
    assert_eq!(ages, wanted, "at {time} s");
}

#[test]
fn a_one_shot_fires_when_it_is_told_to() {
    let (waiting, late) = ("one_shot = true;emitting = false", emitting("0, 0.3", "false, true"));
    let once = played(&late, waiting, AUTOPLAY);
    assert_ages(&once, 0.25, &[]);
    assert_ages(&once, 0.5, &[0.2]);
    assert_ages(&once, 2.5, &[]);
    assert_ages(&played(&(late.clone() + "loop_mode = 1"), waiting, AUTOPLAY), 4.5, &[0.2]);
    assert_ages(&played(&late, waiting, &format!("{AUTOPLAY};speed_scale = 2")), 0.5, &[0.35]);
    let by_script = played(&late, waiting, "");
    assert_ages(&by_script, 0.5, &[0.2]);
    reports(&by_script, "the animation \"go\" is played from the start");
}

#[test]
fn a_stream_runs_while_it_is_on() {
    let stream = "amount = 5;explosiveness = 0;emitting = false";
    assert_ages(&played(&emitting("0.1, 0.6", "true, false"), stream, AUTOPLAY), 1.0, &[0.5, 0.7, 0.9]);
    let twice = played(&emitting("0.1, 0.4, 1.5", "true, false, true"), stream, AUTOPLAY);
    assert_ages(&twice, 1.0, &[0.7, 0.9]);
    assert_ages(&twice, 1.8, &[0.1, 0.3]);
    count_near(&twice, 30.0, 5.0, 0.0);
}

#[test]
fn a_call_to_restart_fires_it() {
    let call = "tracks/0/type = \"method\";tracks/0/path = NodePath(\"Arm/Sparks\");tracks/0/keys = { \"times\": \
                PackedFloat32Array(0.2, 1.4), \"values\": [{ \"method\": &\"restart\" }, { \"method\": &\"restart\" }] }";
    let import = played(call, "one_shot = true;emitting = false", AUTOPLAY);
    assert_ages(&import, 0.5, &[0.3]);
    assert_ages(&import, 1.5, &[0.1]);
}

#[test]
fn a_moving_node_carries_its_particles_and_then_stays_or_loops() {
    let slide = track(0, "Arm:position", "0, 1", "Vector2(0, 0), Vector2(200, -100)");
    let at = |animation: &str, time| aged(&played(animation, "local_coords = true", AUTOPLAY), 0, time)[0].1.position;
    near(at(&slide, 0.5), [1.0, 0.5, 0.0], 0.01);
    near(at(&slide, 6.5), [2.0, 1.0, 0.0], 0.01);
    near(at(&(slide.clone() + "loop_mode = 1"), 3.75), [0.5, 0.25, 0.0], 0.01);
    near(at(&(slide.clone() + "loop_mode = 2"), 3.75), [0.5, 0.25, 0.0], 0.01);
    near(
        at(&slide.replace("\"values\"", "\"transitions\": PackedFloat32Array(2, 1), \"values\""), 0.5),
        [0.5, 0.25, 0.0],
        0.01,
    );
}

#[test]
fn an_animated_colour_fades_the_material_and_other_tracks_are_reported() {
    let tracks = track(0, "Arm:modulate:a", "0, 2", "1, 0") + &track(1, "Arm/Sparks:lifetime", "0, 1", "1, 2");
    let import = played(&tracks, "explosiveness = 0", AUTOPLAY);
    near(material(&import, 0).base_color.min.sample(0.5), [1.0, 1.0, 1.0, 0.75], 0.01);
    reports(&import, "left out: the animation of Sparks:lifetime");
}
