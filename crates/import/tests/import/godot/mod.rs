//! Godot.

mod animation;
mod godot_3;
mod looks;
mod scene;
mod spaces;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use motefx_effect::model::{Blend, ModuleKind, Projection, Renderer};
use motefx_effect::{Asset, Value};
use motefx_import::{Format, Import};

use crate::support::*;

const GRAVITY: &str = "gravity = Vector3(0, -2, 0)";

/// The jet at the origin and without gravity, with more settings for its material and its node.
fn jet_with(process: &str, node: &str) -> String {
    let process = format!("gravity = Vector3(0, 0, 0)\n{process}");
    edited(GODOT_3D, &[(GRAVITY, &process), ("transform = ", "metadata/old = ")]) + node
}

fn jet(process: &str, node: &str) -> Import {
    imported(jet_with(process, node))
}

pub fn srgb(light: f32) -> f32 {
    if light < 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

const STILL: &str = "initial_velocity_max = 0.0\n";

#[test]
fn a_node_takes_its_parents_transform_and_gravity_does_not() {
    let import = imported(GODOT_3D);
    assert_eq!((import.format, import.flat, &import.report[..]), (Format::Godot, false, &[][..]));
    assert_eq!(import.effect.camera.as_ref().unwrap().projection, Projection::Perspective);
    assert_eq!(material(&import, 0).blend, Blend::Additive);
    count_near(&import, 5.0, 100.0, 1.0);
    for (t, particle) in aged(&import, 0, 3.0) {
        // The default direction is +X, which the nozzle turns to -Z.
        let u = t / 2.0;
        near(particle.position, [1.0, 2.0 - t * t, 3.0 - 3.0 * t], 0.01);
        near([particle.size], [1.0 - 3.0 * u * u + 2.0 * u * u * u], 0.01);
        // The material's colour is sRGB, and the ramp is light.
        near(particle.color, [srgb(1.0 - u), 0.6, 0.2, 1.0 - u], if u < 0.98 { 0.02 } else { 0.1 });
    }
}

#[test]
fn a_gradient_texture_is_painted() {
    let image = texture(&imported(GODOT_3D));
    assert_eq!(image.dimensions(), (64, 64));
    near([(32, 32), (32, 16), (0, 0)].map(|at| f32::from(image[at][3])), [250.0, 129.0, 0.0], 4.0);
}

#[test]
fn speed_scale_runs_the_same_path_faster() {
    let import = imported(GODOT_3D.to_owned() + "speed_scale = 2.0");
    count_near(&import, 3.0, 100.0, 1.0);
    for (t, particle) in aged(&import, 0, 3.0) {
        near(particle.position, [1.0, 2.0 - 4.0 * t * t, 3.0 - 6.0 * t], 0.01);
    }
}

#[test]
fn explosiveness_squeezes_each_cycle_and_preprocess_fills_it() {
    let import = jet("", "explosiveness = 0.75\namount_ratio = 0.5");
    count_near(&import, 0.25, 25.0, 1.0);
    count_near(&import, 1.5, 50.0, 1.0);
    near(range_of(&import, 3.5, |particle| particle.age as f32), [1.0, 1.5], 0.02);
    count_near(&jet("", "preprocess = 2.0"), 0.0, 100.0, 1.0);
    count_near(&jet("", "one_shot = true"), 4.1, 0.0, 0.0);
}

#[test]
fn damping_takes_a_fixed_amount_off_the_speed() {
    for (t, particle) in aged(&jet("damping_min = 3.0", ""), 0, 3.0) {
        let moving = t.min(1.0);
        near(particle.position, [3.0 * moving - 1.5 * moving * moving, 0.0, 0.0], 0.04);
    }
}

#[test]
fn tangential_acceleration_is_the_radius_crossed_with_gravity() {
    for (t, particle) in aged(&jet("tangential_accel_min = 0.1", ""), 0, 3.0) {
        near([particle.position[2]], [-0.05 * t * t], 0.01);
    }
}

#[test]
fn a_ring_lies_across_its_axis_and_does_not_turn_the_direction() {
    let ring = "emission_shape = 6\nemission_ring_axis = Vector3(1, 0, 0)\nemission_ring_height = 0.0\n\
                emission_ring_radius = 2.0\nemission_ring_inner_radius = 2.0";
    for (t, particle) in aged(&jet(ring, ""), 0, 3.0) {
        let [x, y, z] = particle.position;
        near([x, y.hypot(z)], [3.0 * t, 2.0], 0.01);
    }
}

#[test]
fn box_extents_are_halves_and_are_scaled_then_offset() {
    let shape = "emission_shape = 3\nemission_shape_scale = Vector3(1, 2, 1)\nemission_shape_offset = Vector3(0, 5, 0)";
    near(range_of(&jet(shape, ""), 3.0, |particle| particle.position[1]), [3.0, 7.0], 0.2);
}

#[test]
fn emission_points_come_from_a_float_image() {
    let pixels: Vec<u8> =
        [1.0f32, 2.0, 3.0, -4.0, 2.0, 0.0, 9.0, 9.0, 9.0].iter().flat_map(|it| it.to_le_bytes()).collect();
    let resources = format!(
        "[sub_resource type=\"Image\" id=\"raw\"]\ndata = {{ \"data\": PackedByteArray(\"{}\"), \"format\": \"RGBFloat\" }}\n\
         [sub_resource type=\"ImageTexture\" id=\"points\"]\nimage = SubResource(\"raw\")\n[sub_resource",
        STANDARD.encode(pixels)
    );
    let shape = "emission_shape = 4\nemission_point_count = 2\nemission_point_texture = SubResource(\"points\")";
    let import = imported(edited(&jet_with(&(STILL.to_owned() + shape), ""), &[("[sub_resource", &resources)]));
    near(range_of(&import, 3.0, |particle| particle.position[0]), [-4.0, 1.0], 0.01);
    near(range_of(&import, 3.0, |particle| particle.position[1]), [2.0, 2.0], 0.01);
}

#[test]
fn colours_above_white_become_intensity() {
    let import = imported(edited(GODOT_3D, &[("Color(1, 0.6, 0.2, 1)", "Color(2, 1.2, 0.4, 1)")]));
    // Decoded from sRGB they are 4.954, 1.517 and 0.133.
    near([material(&import, 0).intensity.as_constant().unwrap()[0]], [4.954], 0.01);
    let (_, particle) = aged(&import, 0, 0.01)[0];
    near([particle.color[1], particle.color[2]], [srgb(1.517 / 4.954), srgb(0.133 / 4.954)], 0.01);
}

#[test]
fn colliders_act_only_within_reach() {
    let wall = |x: i32| {
        let node = "[node name=\"Wall\" type=\"GPUParticlesCollisionBox3D\" parent=\".\"]";
        jet("collision_mode = 2", &format!("{node}\ntransform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {x}, 0, 0)"))
    };
    near([range_of(&wall(4), 3.0, |particle| particle.position[0])[1]], [3.0], 0.1);
    near([range_of(&wall(6), 3.0, |particle| particle.position[0])[1]], [6.0], 0.1);
    reports(&wall(6), "no collider near it");
}

#[test]
fn an_attractor_pulls() {
    let magnet = "[node name=\"Magnet\" type=\"GPUParticlesAttractorSphere3D\" parent=\".\"]\nposition = Vector3(0, 1, 0)\nradius = 3.0";
    let import = jet(STILL, magnet);
    // At a third of its radius it pulls with two thirds of its strength.
    near([range_of(&import, 0.3, |particle| particle.position[1])[1]], [0.3 * 0.3 / 3.0], 0.002);
    let beyond = jet(STILL, &magnet.replace("radius = 3.0", "radius = 0.8"));
    assert_eq!(range_of(&beyond, 1.0, |particle| particle.position[1]), [0.0; 2]);
}

#[test]
fn meshes_keep_their_size_and_trail_meshes_become_trails() {
    let drawing = |class, size, node| {
        imported(
            edited(
                GODOT_3D,
                &[("albedo_texture", "metadata/image"), ("QuadMesh", class), ("size = Vector2(0.5, 0.25)", size)],
            ) + node,
        )
    };
    let brick = drawing("BoxMesh", "size = Vector3(0.4, 0.2, 0.1)", "").effect.emitter(1).unwrap().clone();
    assert!(matches!(&brick.renderer, Renderer::Mesh(drawn) if drawn.mesh == Asset::builtin("cube")));
    assert_eq!((brick.size, brick.size_axes), (Value::constant(0.8), Value::constant([1.0, 0.5, 0.25])));
    let tube = drawing("TubeTrailMesh", "radius = 0.05", "trail_enabled = true\ntrail_lifetime = 0.5")
        .effect
        .emitter(1)
        .unwrap()
        .clone();
    assert!(
        tube.modules.iter().any(|module| matches!(&module.kind, ModuleKind::Trail(trail) if trail.duration == 0.5))
    );
    assert_eq!(tube.size, Value::constant(0.2));
}

#[test]
fn two_d_has_y_down_and_children_start_where_their_parents_end() {
    let import = imported(GODOT_2D);
    assert_eq!((import.flat, &import.report[..]), (true, &[][..]));
    for (t, rocket) in aged(&import, 0, 0.5) {
        near(rocket.position, [1.0, -3.0 + 2.0 * t - 0.5 * t * t, 0.0], 0.01);
    }
    let sparks = aged(&import, 1, 1.5);
    assert_eq!(sparks.len(), 12);
    sparks.iter().for_each(|(_, spark)| near(spark.position, [1.0, -1.5, 0.0], 0.02));
    for (t, drop) in aged(&import, 2, 3.0) {
        near(drop.position, [0.0, -4.9 * t * t, 0.0], 0.02);
        near([drop.size], [0.6], 0.001);
        same_angle(drop.rotation, 30.0 * t);
    }
}

#[test]
fn a_sub_emitter_has_no_more_particles_than_its_amount() {
    // 400 rockets would make 1,200 sparks.
    let import = imported(edited(GODOT_2D, &[("amount = 4\n", "amount = 400\n"), ("amount = 50", "amount = 300")]));
    near([aged(&import, 1, 1.5).len() as f32], [300.0], 60.0);
    reports(&import, "pool holds 300 particles");
}

#[test]
fn a_circle_of_sub_emitters_is_broken() {
    let import = imported(edited(GODOT_2D, &[("emitting = false", "sub_emitter = NodePath(\"../Rocket\")")]));
    reports(&import, "leads round in a circle");
}

const MATERIAL: &str = "[gd_resource type=\"ParticleProcessMaterial\" format=3]\n[resource]\nspread = 0.0\n";

#[test]
fn instanced_scenes_and_resource_files_are_followed_from_the_projects_root() {
    let inner = "[gd_scene format=3]\n[ext_resource type=\"Material\" path=\"res://fx/fall.tres\" id=\"1\"]\n\
                 [node name=\"Inner\" type=\"GPUParticles3D\"]\namount = 5\nprocess_material = ExtResource(\"1\")";
    let outer = "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://fx/inner.tscn\" id=\"1\"]\n\
                 [node name=\"Level\" type=\"Node3D\"]\n[node name=\"Drip\" parent=\".\" instance=ExtResource(\"1\")]\n\
                 transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 7, 0, 0)\namount = 30";
    let folder = Folder::new().with("project.godot", "").with("fx/fall.tres", MATERIAL).with("fx/inner.tscn", inner);
    let folder = folder.with("levels/one.tscn", outer);
    let import = motefx_import::import_file(&folder.0.path().join("levels/one.tscn"), &Default::default()).unwrap();
    assert_eq!((import.effect.emitters[0].name(), import.inputs.len()), ("Drip", 4));
    count_near(&import, 2.5, 30.0, 1.0);
    for (t, particle) in aged(&import, 0, 2.5) {
        near(particle.position, [7.0, -4.9 * t * t, 0.0], 0.02);
    }
}

#[test]
fn a_material_alone_imports_and_a_process_shader_is_reported() {
    count_near(&imported(MATERIAL), 2.55, 8.0, 1.0);
    reports(
        &imported(edited(GODOT_3D, &[("ParticleProcessMaterial", "ShaderMaterial")])),
        "left out: Jet: the code of the process shader",
    );
}

#[test]
fn values_of_every_kind_are_passed_over() {
    let node = "[node name=\"Other\" type=\"Node\" parent=\".\"]\n; a comment\ntext = \"two \\\"quoted\\\"\n[lines]\"\n\
                \"odd key\" = &\"name\"\nlist = Array[ExtResource(\"s\")]([null, inf_neg, -1e-05])\nbits = Vector2(inf, nan)\n\
                map = Dictionary[int, String]({ 1: \"a\", Vector2i(1, 2): {} })\nevent = Object(InputEventKey,\"echo\":false)\n\
                [connection signal=\"a\" from=\".\" to=\".\" method=\"b\" binds= [1]]";
    let text =
        edited(GODOT_3D, &[("\n[sub", "[ext_resource type=\"Script\" path=\"res://s.gd\" id=\"s\"]\n[sub")]) + node;
    assert_eq!(imported(text).effect, imported(GODOT_3D).effect);
}
