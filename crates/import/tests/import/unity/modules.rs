//! Each module against a closed form. Unity's Z is negated.

use motefx_effect::model::{Facing, ModuleKind, Renderer, Space};
use motefx_import::{Impact, Import};

use super::*;
use crate::support::{aged, count_near, imported, near, particles, range_of, reports};

fn with(fields: &[&str]) -> Import {
    imported(prefab(&[], fields, &[]))
}

fn initial(fields: &str) -> String {
    format!("InitialModule: {{enabled: 1, {fields}}}")
}

fn place(import: &Import, time: f64) -> [f32; 3] {
    aged(import, 0, time)[0].1.position
}

#[test]
fn a_particle_flies_along_z_and_falls_down_the_world() {
    let start = initial("startSpeed: {scalar: 2}, gravityModifier: {scalar: 0.5}");
    near(place(&with(&[&start]), 1.0), [0.0, -2.4525, -2.0], 0.01);
    let cone = "ShapeModule: {enabled: 1, type: 4, angle: 0, radius: {value: 0}}";
    let upward = imported(prefab(&[UPWARD], &[&start, cone], &[]));
    near(place(&upward, 1.0), [0.0, 2.0 - 2.4525, 0.0], 0.01);
    assert_eq!(first(&upward).transform, Default::default());
    assert_eq!(upward.impact(), Impact::Harmless);
}

#[test]
fn the_first_particle_comes_when_the_rate_has_made_a_whole_one() {
    let rate = "EmissionModule: {enabled: 1, rateOverTime: {scalar: 4}}";
    let import = with(&[rate, "startDelay: {scalar: 0.5}"]);
    for (time, live) in [(0.74, 0.0), (0.76, 1.0), (1.1, 2.0), (3.0, 8.0)] {
        count_near(&import, time, live, 0.0);
    }
    let fast = with(&[rate, "startDelay: {scalar: 0.5}", "simulationSpeed: 2"]);
    for (time, live) in [(0.37, 0.0), (0.38, 1.0), (1.5, 8.0), (2.8, 0.0)] {
        count_near(&fast, time, live, 0.0);
    }
    count_near(&with(&[rate, "looping: 1", "prewarm: 1", "lengthInSec: 4"]), 0.1, 12.0, 0.0);
}

#[test]
fn bursts_repeat_within_their_cycle_and_a_full_pool_stops_births() {
    let endless = "{time: 0.5, countCurve: {scalar: 3}, cycleCount: 0, repeatInterval: 0.5}";
    let bursts =
        format!("EmissionModule: {{enabled: 1, m_Bursts: [{endless}, {{time: 2.5, countCurve: {{scalar: 9}}}}]}}");
    count_near(&with(&[&bursts]), 2.9, 9.0, 0.0);
    count_near(&with(&[&bursts, "looping: 1"]), 2.6, 12.0, 0.0);
    count_near(&with(&[MANY, &initial("maxNumParticles: 2")]), 0.5, 2.0, 0.0);
}

#[test]
fn old_layouts_are_read() {
    let end = |value: f32| format!("{{m_Curve: [{{time: 0, value: {value}}}]}}");
    let speed = format!("{{minMaxState: 3, scalar: 4, minCurve: {}, maxCurve: {}}}", end(0.5), end(1.0));
    let start =
        initial(&format!("startSpeed: {speed}, gravityModifier: 0, startColor: {{maxColor: {{rgba: 4278190335}}}}"));
    let emission = "EmissionModule: {enabled: 1, m_Type: 0, rate: {scalar: 10}, m_BurstCount: 1, cnt0: 200, cnt1: 30}";
    let import = with(&["serializedVersion: 4", "moveWithTransform: 1", "startDelay: 0", &start, emission]);
    count_near(&import, 1.05, 210.0, 0.0);
    near(range_of(&import, 0.5, |particle| -particle.velocity[2]), [2.0, 4.0], 0.1);
    near(aged(&import, 0, 0.5)[0].1.color, [1.0, 0.0, 0.0, 1.0], 0.001);
    assert_eq!((first(&import).space, first(&with(&["moveWithTransform: 1"])).space), (Space::Local, Space::World));
}

#[test]
fn curves_are_hermite_stepped_or_weighted() {
    let size = |from: &str, to: &str| {
        let keys = format!("[{{time: 0, value: 0, {from}}}, {{time: 1, value: 1, {to}}}]");
        let module =
            format!("SizeModule: {{enabled: 1, curve: {{minMaxState: 1, scalar: 2, maxCurve: {{m_Curve: {keys}}}}}}}");
        aged(&with(&[&module]), 0, 1.5)[0].1.size
    };
    near([size("outSlope: 0", "inSlope: 2"), size("outSlope: Infinity", "inSlope: 0")], [0.5, 0.0], 0.01);
    // Handles at a half of the width, 2 and 0 steep, put the middle at 3/8 + 3/8 + 1/8.
    let weighted = size("outSlope: 2, weightedMode: 2, outWeight: 0.5", "inSlope: 0, weightedMode: 1, inWeight: 0.5");
    near([weighted], [1.75], 0.01);
}

#[test]
fn a_gradient_has_colours_and_alphas_at_times_of_their_own() {
    let keys = "key0: {r: 1, g: 0, b: 0, a: 1}, key1: {r: 0, g: 0, b: 1, a: 0}, ctime1: 16384, atime1: 65535";
    let color = |mode: u8| {
        let module = format!(
            "ColorModule: {{enabled: 1, gradient: {{minMaxState: 1, maxGradient: {{{keys}, m_Mode: {mode}}}}}}}"
        );
        aged(&with(&[&module]), 0, 1.5)[0].1.color
    };
    near(color(0), [0.0, 0.0, 1.0, 0.5], 0.01);
    near(color(1), [0.0, 0.0, 1.0, 0.0], 0.01);
}

#[test]
fn shapes_lie_in_xy_and_are_scaled_turned_and_moved() {
    let still = initial("startSpeed: {scalar: 0}");
    let extents = |shape: &str| {
        let import = with(&[MANY, &still, &format!("ShapeModule: {{enabled: 1, {shape}}}")]);
        let [x, y, z] = [0, 1, 2].map(|axis| range_of(&import, 0.1, |particle| particle.position[axis]));
        [x[0], x[1], y[0], y[1], z[0], z[1]]
    };
    near(
        extents("type: 10, radius: {value: 2}, arc: {value: 90}, radiusThickness: 0"),
        [0.0, 2.0, 0.0, 2.0, 0.0, 0.0],
        0.1,
    );
    near(extents("type: 3, radius: 1"), [-1.0, 1.0, -1.0, 1.0, -1.0, 0.0], 0.1);
    near(extents("type: 5, boxX: 2, boxY: 4, boxZ: 6"), [-1.0, 1.0, -2.0, 2.0, -3.0, 3.0], 0.1);
    near(
        extents("type: 8, radius: 0, angle: 0, length: 3, m_Rotation: {x: 0, y: 90, z: 0}"),
        [0.0, 3.0, 0.0, 0.0, 0.0, 0.0],
        0.1,
    );
    near(extents("type: 12, radius: 1, m_Scale: {x: 2}, m_Position: {z: 5}"), [-2.0, 2.0, 0.0, 0.0, -5.0, -5.0], 0.1);
    near(extents("type: 18, m_Scale: {x: 2, y: 6}"), [-1.0, 1.0, -3.0, 3.0, 0.0, 0.0], 0.1);
    near(extents("type: 17, radius: 2, donutRadius: 0.5, radiusThickness: 0"), [-2.5, 2.5, -2.5, 2.5, -0.5, 0.5], 0.15);
    let cube = "m_Mesh: {fileID: 10202, guid: 0000000000000000e000000000000000}";
    near(extents(&format!("type: 6, {cube}")), [-0.5, 0.5, -0.5, 0.5, -0.5, 0.5], 0.01);
}

#[test]
fn velocities_forces_and_limits_move_it_as_their_integrals() {
    let velocity = format!(
        "VelocityModule: {{enabled: 1, x: {}, z: {{scalar: 1}}, speedModifier: {{scalar: 2}}}}",
        ramp(0.0, 3.0)
    );
    near(place(&with(&[&velocity]), 1.0), [1.0, 0.0, -6.0], 0.02);
    let force = "ForceModule: {enabled: 1, z: {scalar: 2}, inWorldSpace: 1}";
    near(place(&imported(prefab(&[UPWARD], &[force], &[])), 1.0), [0.0, 2.0, -1.0], 0.02);
    // A positive turn about Y takes Unity's +Z to +X.
    let orbit = "VelocityModule: {enabled: 1, orbitalY: {scalar: 1.5708}}";
    let ahead = "ShapeModule: {enabled: 1, type: 0, radius: 0, m_Position: {z: 1}}";
    near(place(&with(&[orbit, ahead, &initial("startSpeed: {scalar: 0}")]), 1.0), [1.0, 0.0, 0.0], 0.02);
    let limit = "ClampVelocityModule: {enabled: 1, magnitude: {scalar: 1}, dampen: 0.1}";
    near([aged(&with(&[limit]), 0, 0.5)[0].1.velocity[2]], [-1.0 - 0.9_f32.powi(15)], 0.02);
    let drag = "ClampVelocityModule: {enabled: 1, dampen: 0, drag: 2, multiplyDragByParticleSize: 0, multiplyDragByParticleVelocity: 0}";
    near(place(&with(&[drag]), 1.0), [0.0, 0.0, (-2_f32).exp() - 1.0], 0.01);
}

#[test]
fn a_quad_turns_clockwise_by_the_integral_of_its_rate() {
    let spin = format!("RotationModule: {{enabled: 1, curve: {}}}", ramp(0.0, 3.0));
    let import = with(&[&spin, &initial("startLifetime: {scalar: 3}, startRotation: {scalar: 0.25}")]);
    near([aged(&import, 0, 1.0)[0].1.rotation], [-0.75_f32.to_degrees()], 0.5);
}

#[test]
fn a_plane_bounces_it() {
    let wall = object(20, "Wall", 11, &["m_LocalPosition: {z: 1}", UPWARD]);
    let collision = "CollisionModule: {enabled: 1, type: 0, m_Planes: [{fileID: 21}], m_Bounce: 0.5, radiusScale: 0}";
    near(place(&imported(prefab(&[], &[collision], &[]) + &wall), 1.0), [0.0, 0.0, -0.5], 0.02);
}

#[test]
fn birth_runs_a_childs_whole_emission_and_death_only_its_bursts() {
    let emission = "EmissionModule: {enabled: 1, rateOverTime: {scalar: 10}, m_Bursts: [{countCurve: {scalar: 5}}]}";
    let child = object(20, "Child", 11, &["m_LocalPosition: {y: 9}"])
        + &system(20, &[emission, &initial("startSpeed: {scalar: 0}")], &[]);
    let family = |event: u8| {
        let link = format!("SubModule: {{enabled: 1, subEmitters: [{{emitter: {{fileID: 22}}, type: {event}}}]}}");
        imported(prefab(&[], &[&link], &[]) + &child)
    };
    count_near(&family(0), 1.05, 16.0, 0.0);
    count_near(&family(2), 1.05, 1.0, 0.0);
    let after = particles(&family(2), 4.0);
    assert_eq!(after.len(), 5);
    near(after[0].position, [0.0, 0.0, -6.0], 0.02);
}

#[test]
fn render_modes_become_facings() {
    let drawn = |renderer: &[&str]| first(&imported(prefab(&[], &[], renderer))).clone();
    let stretched = drawn(&["m_RenderMode: 1", "m_LengthScale: 4", "m_VelocityScale: 0.1"]);
    let Renderer::Billboard(quad) = &stretched.renderer else { panic!("{stretched:?}") };
    assert_eq!((quad.facing, quad.pivot), (Facing::Velocity, [0.0, 0.5]));
    near([&quad.aspect, &quad.stretch].map(|value| value.min.sample(0.0)[0]), [0.25, 0.1], 1e-6);
    let flat = drawn(&["m_RenderMode: 2"]);
    assert_eq!(flat.renderer.facing(), Some(Facing::Plane));
    near([flat.size.min.sample(0.0)[0]], [0.5_f32.sqrt()], 1e-5);
    assert!(matches!(drawn(&["m_Enabled: 0"]).renderer, Renderer::None(_)));
}

#[test]
fn a_trail_lasts_a_share_of_the_life_and_a_ribbon_takes_the_particles_place() {
    let trail = |fields: &str| {
        let module = format!("TrailModule: {{enabled: 1, lifetime: {{scalar: 0.25}}, {fields}}}");
        first(&imported(prefab(&[], &[&module], &["m_RenderMode: 5"]))).clone()
    };
    let ModuleKind::Trail(behind) = trail("mode: 0, ratio: 0.25").modules.remove(0).kind else { panic!("no trail") };
    assert_eq!((behind.duration, behind.material.drivers.len()), (0.75, 2));
    let motefx_effect::Asset::Image(file) = &behind.material.layers[0].lookup.texture else { panic!("no picture") };
    let picture = motefx_assets::decode_image(file).expect("it decodes");
    let shown =
        |x: u32| (0..picture.height()).filter(|&y| picture[(x, y)][3] > 0).count() as f32 / picture.height() as f32;
    assert_eq!([shown(0), shown(picture.width() - 1)], [0.25, 0.0]);
    assert!(matches!(trail("mode: 1").renderer, Renderer::Ribbon(_)));
}

#[test]
fn settings_of_a_later_version_are_reported() {
    let import =
        with(&["WobbleModule: {enabled: 1}", "OtherModule: {enabled: 0, x: 1}", &initial("startMass: 3, unused: 0")]);
    reports(&import, "no counterpart here: WobbleModule, InitialModule.startMass");
    assert_eq!(import.impact(), Impact::Visible);
}
