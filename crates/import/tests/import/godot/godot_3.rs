//! Scenes of Godot 3.

use motefx_effect::model::{Blend, Renderer};
use motefx_effect::{Asset, Value};

use crate::support::*;

#[test]
fn curves_add_and_particles_are_local() {
    let import = imported(GODOT_3);
    assert_eq!((&import.report[..], material(&import, 0).blend), (&[][..], Blend::Additive));
    for (t, particle) in aged(&import, 0, 2.0) {
        near(particle.position, [2.0 * (4.0 * t + 1.5 * t * t), 1.0, 0.0], 0.02);
    }
    // Randomness takes the scale towards 1.
    near(range_of(&import, 2.0, |particle| particle.size), [4.0, 6.0], 0.1);
}

#[test]
fn randomness_only_lowers_a_value_and_shapes_have_their_old_numbers() {
    let emitter =
        |settings| imported(edited(GODOT_3, &[("spread = 0.0", settings)])).effect.emitter(1).unwrap().clone();
    assert_eq!(emitter("initial_velocity_random = 0.25").speed, Value::range(3.0, 4.0));
    assert_eq!(emitter("angular_velocity = -10.0\nangular_velocity_random = 1.0").spin, Value::range(-10.0, 10.0));
    assert!(matches!(emitter("emission_shape = 2").shape, motefx_effect::model::Shape::Box(_)));
}

#[test]
fn cpu_particles_in_2d_fall_at_98() {
    let import = imported("[gd_scene format=2]\n[node name=\"Rain\" type=\"CPUParticles2D\"]\nscale_amount = 5.0");
    for (t, drop) in aged(&import, 0, 2.0) {
        near([drop.position[1], drop.size], [-0.49 * t * t, 0.05], 0.005);
    }
}

#[test]
fn a_mesh_of_half_floats_is_read() {
    // 0x3c00 is 1.
    let mesh = "[sub_resource type=\"ArrayMesh\" id=5]\nsurfaces/0 = { \"format\": 513, \"primitive\": 4, \"vertex_count\": 3,\n\
                \"array_data\": PoolByteArray( 0, 0, 0, 0, 0, 0, 0, 60, 0, 0, 0, 60, 0, 0, 0, 60, 0, 60, 0, 0, 0, 0, 0, 60 ) }";
    let import = imported(edited(GODOT_3, &[("[sub_resource type=\"QuadMesh\" id=5]", mesh)]));
    let Renderer::Mesh(drawn) = &import.effect.emitter(1).unwrap().renderer else { panic!("{:?}", import.report) };
    let Asset::Mesh(mesh) = &drawn.mesh else { panic!("{:?}", drawn.mesh) };
    assert_eq!(mesh.positions(), [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
}
