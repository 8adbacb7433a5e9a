//! How a node's transform reaches its particles, and the velocities that are added to theirs.

use motefx_effect::model::{Facing, Item};

use super::scene::*;
use crate::support::*;

/// Twice the size, and turned from +X to +Y.
const TURNED: &str = "transform = Transform3D(0, -2, 0, 2, 0, 0, 0, 0, 2, 1, 0, 0)";

#[test]
fn a_nodes_scale_reaches_only_the_launch_unless_its_particles_are_local() {
    let thrown = solid(&(exactly("initial_velocity", 2.0) + "gravity = Vector3(0, -8, 0)")).under(TURNED);
    let (world, local) = (thrown.particle(), thrown.node("local_coords = true").particle());
    near([world.position[0], world.position[1], world.size], [1.0, 2.0 - 1.0, 1.0], 0.01);
    near([local.position[0], local.position[1], local.size], [1.0 + 2.0, 2.0, 2.0], 0.01);
}

#[test]
fn the_node_tree_becomes_groups_without_the_nodes_that_hold_no_particles() {
    let import = solid("").under(TURNED).node("[node name=\"Lamp\" type=\"OmniLight3D\" parent=\".\"]").import();
    let [Item::Group(arm)] = &import.effect.emitters[..] else { panic!("{:?}", import.effect.emitters) };
    assert_eq!((&*arm.name, arm.emitters.iter().map(Item::name).collect()), ("Arm", vec!["Sparks"]));
    assert_eq!(arm.transform.rotation.as_constant(), Some([0.0, 0.0, 90.0, 0.0]));
}

#[test]
fn nodes_deeper_than_groups_can_go_still_place_their_particles() {
    let (mut text, mut path) = ("[gd_scene format=3]\n[node name=\"N\" type=\"Node2D\"]\n".to_owned(), ".".to_owned());
    for _ in 0..40 {
        text += &format!("[node name=\"N\" type=\"Node2D\" parent=\"{path}\"]\nposition = Vector2(10, 0)\n");
        path = if path == "." { "N".into() } else { path + "/N" };
    }
    let import = imported(format!("{text}[node name=\"P\" type=\"CPUParticles2D\" parent=\"{path}\"]"));
    near(range_of(&import, 0.5, |particle| particle.position[0]), [4.0; 2], 1e-3);
}

#[test]
fn a_local_2d_node_mirrors_and_turns_its_images() {
    let mirrored = flat(&exactly("initial_velocity", 200.0)).node("local_coords = true;scale = Vector2(-1, 1)");
    near(mirrored.particle().position, [-1.0, 0.0, 0.0], 0.01);
    let is_flipped = |node| {
        let program = motefx_sim::Program::compile(&flat("").node(node).import().effect).expect("it compiles");
        let (mut instance, mut data) =
            (motefx_sim::Instance::new(&program).expect("memory"), motefx_sim::DrawData::new());
        instance.seek(0.5);
        data.fill([&instance], &motefx_sim::View::default());
        data.details()[0].scale[0] < 0.0
    };
    assert!(is_flipped("local_coords = true;scale = Vector2(-1, 1)") && !is_flipped("scale = Vector2(-1, 1)"));
    let facing = |node| flat("").node(node).import().effect.emitter(1).and_then(|it| it.renderer.facing());
    assert_eq!(facing("rotation = 1;local_coords = true"), Some(Facing::Plane));
    assert_eq!(facing("rotation = 1"), Some(Facing::Camera));
}

#[test]
fn radial_velocity_leads_away_from_the_pivot() {
    let process = exactly("radial_velocity", 5.0) + "emission_shape_offset = Vector3(0.3, 0.4, 0)";
    near(solid(&process).particle().position, [0.3 + 1.5, 0.4 + 2.0, 0.0], 0.01);
    let [x, y, z] = solid(&exactly("radial_velocity", 4.0)).particle().position;
    near([x.hypot(y).hypot(z)], [2.0], 0.02);
}

#[test]
fn directional_velocity_goes_by_the_worlds_axes_unless_its_particles_are_local() {
    let curves = line(2.0, 2.0) + &resource("CurveXYZTexture", "xyz", "curve_x = SubResource(\"line\")");
    let drifting = solid("directional_velocity_curve = SubResource(\"xyz\")").with(&curves).under(TURNED);
    near(drifting.particle().position, [2.0, 0.0, 0.0], 0.01);
    near(drifting.node("local_coords = true").particle().position, [1.0, 2.0, 0.0], 0.01);
}

#[test]
fn an_orbit_turns_the_place_and_not_the_velocity() {
    // z' = v + iwz from 0 gives v (e^iwt - 1) / iw, and w t is a quarter turn.
    let reach = 1.0 / std::f32::consts::PI;
    let process = exactly("initial_velocity", 100.0) + &exactly("orbit_velocity", 0.5);
    near(flat(&process).particle().position, [reach, reach, 0.0], 0.015);
    near(flat(&process).cpu().particle().position, [reach, reach, 0.0], 0.015);
}

#[test]
fn friction_goes_by_the_square_of_the_speed() {
    // v' = -k v² covers ln(1 + k v t) / k, where k is a twentieth of the damping for each pixel.
    let process =
        exactly("initial_velocity", 200.0) + &exactly("damping", 0.2) + "particle_flag_damping_as_friction = true";
    near([flat(&process).particle().position[0]], [2f32.ln()], 0.015);
}

#[test]
fn scale_over_velocity_covers_speeds_to_5_until_it_is_given_a_range() {
    let process = exactly("initial_velocity", 2.0) + "scale_over_velocity_curve = SubResource(\"curve\");";
    near([solid(&process).with(&line(0.0, 1.0)).particle().size], [0.4], 0.01);
    let ranged = process + "scale_over_velocity_min = 1;scale_over_velocity_max = 9";
    near([solid(&ranged).with(&line(0.0, 1.0)).particle().size], [0.25], 0.01);
}

#[test]
fn a_solid_sphere_draws_its_radius_evenly() {
    let cloud = particles(&solid("emission_shape = 1").node("amount = 2000").import(), 0.5);
    let inner = cloud.iter().filter(|it| it.position.iter().map(|part| part * part).sum::<f32>() < 0.25).count();
    near([inner as f32], [1000.0], 80.0);
}

#[test]
fn a_polygon_stops_particles_at_its_own_edge() {
    let wedge = resource("OccluderPolygon2D", "wedge", "polygon = PackedVector2Array(20, -50, 120, 50, 120, -50)");
    let node = "[node name=\"Wall\" type=\"LightOccluder2D\" parent=\".\"];occluder = SubResource(\"wedge\")";
    let import = flat(&(exactly("initial_velocity", 100.0) + "collision_mode = 2")).with(&wedge).node(node).import();
    count_near(&import, 0.55, 1.0, 0.0);
    count_near(&import, 0.75, 0.0, 0.0);
}
