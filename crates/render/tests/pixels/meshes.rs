//! The order of a mesh's faces, its mirroring, and its colours.

use std::f32::consts::PI;

use motefx_effect::model::Renderer;
use motefx_effect::{Asset, Mesh};
use serde_json::{Value as Json, json};

use crate::support::*;

/// A sphere 1 wide, with each vertex coloured by its normal.
fn sphere(color: impl Fn([f32; 3]) -> [f32; 4]) -> Asset {
    let (rings, sectors) = (12, 24);
    let normal = |index: u32| {
        let [down, around] = [index / sectors, index % sectors].map(|step| step as f32 * PI / rings as f32);
        [down.sin() * around.sin(), down.cos(), down.sin() * around.cos()]
    };
    let normals: Vec<_> = (0..(rings + 1) * sectors).map(normal).collect();
    let quad = |here: u32| {
        let next = here / sectors * sectors + (here + 1) % sectors;
        [here, here + sectors, next, next, here + sectors, next + sectors]
    };
    let positions = normals.iter().map(|normal| normal.map(|part| part * 0.5)).collect();
    let (uvs, colors) = (vec![[0.0; 2]; normals.len()], normals.iter().copied().map(color).collect());
    let mesh = Mesh::new(positions, normals, uvs, (0..rings * sectors).flat_map(quad).collect()).unwrap();
    Asset::Mesh(mesh.with_colors(colors).unwrap().into())
}

/// Red toward +Z, and blue toward -Z.
fn two_toned() -> Asset {
    sphere(|[_, _, z]| if z > 0.0 { [1.0, 0.0, 0.0, 1.0] } else { [0.0, 0.0, 1.0, 1.0] })
}

fn of(mesh: Asset, emitter: Json, renderer: Json) -> Shot {
    let mut shot = Shot::single(merged(json!({ "size": 3 }), emitter), merged(json!({ "type": "mesh" }), renderer));
    if let Renderer::Mesh(drawn) = &mut shot.effect.emitters[0].as_emitter_mut().unwrap().renderer {
        drawn.mesh = mesh;
    }
    shot
}

/// Changes to an emitter that make its size negative along these axes.
fn mirrored(axes: &str) -> Json {
    let flip = |axis| json!({ "type": "size_over_life", "axis": axis, "curve": [{ "t": 0, "value": -1 }] });
    json!({ "modules": axes.chars().map(flip).collect::<Vec<_>>() })
}

/// The default light on a sphere of radius 24 pixels, at a pixel of its near side and of the inside of its far side.
fn light_at(x: u32, y: u32) -> [f32; 2] {
    let (right, up) = ((x as f32 - 31.5) / 24.0, (31.5 - y as f32) / 24.0);
    let toward = (1.0 - right * right - up * up).sqrt();
    [[right, up, toward], [-right, -up, toward]].map(|normal| {
        let cosine = glam::Vec3::from(normal).dot(glam::Vec3::new(0.4, 0.8, 0.45).normalize());
        0.2 + 0.85 * ((cosine + 0.5) / 1.5).clamp(0.0, 1.0)
    })
}

const PROBES: [[u32; 2]; 4] = [[30, 20], [33, 20], [42, 30], [22, 40]];

#[test]
fn a_two_sided_mesh_draws_its_far_faces_first_at_any_tilt_and_when_mirrored() {
    for (tilt, axes) in
        [([0, 0, 0], ""), ([70, 200, 10], ""), ([0, 0, 0], "x"), ([30, 100, 0], "xyz"), ([0, 45, 0], "yz")]
    {
        let emitter = merged(mirrored(axes), json!({ "tilt": tilt, "opacity": 0.8 }));
        let picture = of(sphere(|_| [1.0; 4]), emitter, json!({ "lighting": 1 })).draw();
        for [x, y] in PROBES {
            let [near, far] = light_at(x, y);
            assert_within(picture.at(x, y), [0.8 * near + 0.16 * far; 3], 0.02);
        }
    }
    for (axes, yaw, expected) in
        [("", 0.0, [0.8, 0.0, 0.16]), ("", 180.0, [0.16, 0.0, 0.8]), ("z", 0.0, [0.16, 0.0, 0.8])]
    {
        let shot = of(two_toned(), merged(mirrored(axes), json!({ "opacity": 0.8 })), json!({})).seen_from(yaw, 0.0);
        for picture in shot.draw_both_ways() {
            PROBES.iter().for_each(|&[x, y]| assert_near(picture.at(x, y), expected));
        }
    }
}

#[test]
fn each_two_sided_mesh_is_drawn_whole_before_a_nearer_one() {
    let bursts = json!({ "emission": { "rate": 0, "bursts": [{ "count": 1, "repeats": 1, "interval": 1 }] } });
    let pair = merged(merged(moving([0.0; 3], [0.0, 0.0, -4.0]), bursts), json!({ "opacity": 0.5 }));
    for picture in of(two_toned(), pair, json!({})).at(1.0).draw_both_ways() {
        assert_near(picture.middle(), [0.5 + 0.125, 0.0, 0.25 + 0.0625]);
    }
}

#[test]
fn a_mirrored_solid_is_seen_from_outside() {
    for axes in ["", "x", "y", "z", "xy", "xyz"] {
        let lit = of(sphere(|_| [1.0; 4]), mirrored(axes), json!({ "solid": true, "lighting": 1 })).draw();
        PROBES.iter().for_each(|&[x, y]| assert_within(lit.at(x, y), [light_at(x, y)[0]; 3], 0.02));
        for picture in of(two_toned(), mirrored(axes), json!({ "solid": true })).draw_both_ways() {
            assert_near(picture.middle(), if axes.contains('z') { BLUE } else { RED });
        }
    }
}

#[test]
fn vertex_colours_multiply_the_particles_light_and_alpha() {
    let Asset::Mesh(square) = square() else { panic!("a square is a mesh") };
    let (clear, solid) = ([0.5, 1.0, 0.25, 0.0], [0.5, 1.0, 0.25, 1.0]);
    let faded = Asset::Mesh(Mesh::clone(&square).with_colors(vec![clear, solid, solid, clear]).unwrap().into());
    for picture in of(faded, json!({ "size": 2, "color": "#ff80ff", "opacity": 0.5 }), json!({})).draw_both_ways() {
        for x in [16, 31, 47] {
            let alpha = 0.5 * (x as f32 - 15.5) / 32.0;
            assert_near(picture.at(x, 30), [0.5 * alpha, linear(128) * alpha, 0.25 * alpha]);
        }
    }
}
