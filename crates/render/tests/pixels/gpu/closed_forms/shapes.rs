//! The options of shapes, against the volumes and directions that they describe.

use motefx_effect::Mesh;

use super::*;

/// One burst of particles that leave at 1 m/s.
pub(super) fn burst(count: u32, changes: Json) -> Json {
    let emission = json!({ "rate": 0, "bursts": [{ "time": 0, "count": count }] });
    let plain = json!({ "emission": emission, "lifetime": 60, "speed": 1, "renderer": { "type": "none" } });
    merged(plain, changes)
}

/// The particles at `time` on each simulator, in order of birth, each put back where it was born.
pub(super) fn births(emitter: &Json, time: f64, edit: impl Fn(&mut Shape)) -> [Vec<ParticleState>; 2] {
    let mut effect = effect(json!({ "duration": 100, "emitters": [emitter] }));
    effect.all_emitters_mut().for_each(|emitter| edit(&mut emitter.shape));
    let program = Program::compile(&effect).unwrap();
    [Instance::new(&program).unwrap().into(), on_gpu(&SIMULATOR, &program)].map(|mut instance: AnyInstance| {
        instance.seek(time);
        let mut particles = instance.read_particles().unwrap();
        for own in &mut particles {
            own.position = (Vec3::from(own.position) - Vec3::from(own.velocity) * own.age as f32).into();
        }
        particles
    })
}

/// Checks that `measure`, of a place and a direction, is spread evenly from 0 to 1 over a burst.
#[track_caller]
fn assert_even(changes: Json, measures: &[&dyn Fn(Vec3, Vec3) -> f32]) {
    for particles in births(&burst(4000, changes.clone()), 0.0, |_| {}) {
        assert_eq!(particles.len(), 4000);
        for (number, measure) in measures.iter().enumerate() {
            let mut all: Vec<_> =
                particles.iter().map(|own| measure(own.position.into(), own.velocity.into())).collect();
            all.sort_by(f32::total_cmp);
            let worst = all.iter().zip(0..).map(|(value, rank)| (value - rank as f32 / 4e3).abs()).fold(0.0, f32::max);
            let (least, most) = (all[0], all[3999]);
            assert!(worst < 0.035 && least > -1e-3 && most < 1.001, "{changes} {number}: {worst} {least} {most}");
        }
    }
}

/// The angle of a place from +X towards -Z, from 0 to 360.
pub(super) fn bearing(place: Vec3) -> f32 {
    (-place.z).atan2(place.x).to_degrees().rem_euclid(360.0)
}

fn between(value: f32, low: f32, high: f32) -> f32 {
    (value - low) / (high - low)
}

#[test]
fn a_thick_part_of_a_ball_is_filled_evenly() {
    let ball = json!({ "type": "sphere", "radius": 2, "thickness": 0.5, "arc": 90, "min_angle": 60, "max_angle": 120 });
    assert_even(
        json!({ "shape": ball }),
        &[&|at, _| between(at.length().powi(3), 1.0, 8.0), &|at, _| bearing(at) / 90.0, &|_, way| way.y + 0.5],
    );
    let flat = json!({ "shape": { "type": "sphere", "radius": 2, "thickness": 0.5 }, "launch": { "flat": true } });
    assert_even(flat, &[&|at, _| between(at.length_squared(), 1.0, 4.0)]);
}

#[test]
fn a_cone_can_be_hollow_cut_and_long() {
    let hollow = json!({ "type": "cone", "angle": 60, "radius": 2, "thickness": 0.5, "arc": 180 });
    assert_even(
        json!({ "shape": hollow }),
        &[&|at, _| between(at.length_squared(), 1.0, 4.0), &|at, _| bearing(at) / 180.0, &|_, way| {
            between(way.y, 0.5, 0.875)
        }],
    );
    assert_even(json!({ "shape": { "type": "cone", "angle": 30, "length": 3 } }), &[&|at, way| at.dot(way) / 3.0]);
}

#[test]
fn a_torus_can_be_hollow() {
    let torus = json!({ "type": "torus", "radius": 3, "tube_radius": 1, "thickness": 0.5 });
    let from_ring = |at: Vec3| (at.with_y(0.0).length() - 3.0).hypot(at.y);
    assert_even(json!({ "shape": torus }), &[&|at, _| between(from_ring(at).powi(2), 0.25, 1.0)]);
}

#[test]
fn the_edges_of_a_box_emit_by_length() {
    let (emitter, half) = (
        burst(6000, json!({ "shape": { "type": "box", "size": [1, 2, 3], "fill": "edges" } })),
        Vec3::new(0.5, 1.0, 1.5),
    );
    for particles in births(&emitter, 0.0, |_| {}) {
        let mut counts = Vec3::ZERO;
        for own in particles {
            let at = Vec3::from(own.position);
            let free = Vec3::select((at.abs() - half).cmplt(Vec3::splat(-1e-6)), Vec3::ONE, Vec3::ZERO);
            assert!(free.element_sum() == 1.0 && at.abs().cmple(half + 1e-6).all(), "{at}");
            near(own.velocity, (at.signum() * (1.0 - free)).normalize(), 1e-5, "outwards");
            counts += free;
        }
        near(counts, [1000.0, 2000.0, 3000.0], 130.0, "along each axis");
    }
}

#[test]
fn a_shape_is_scaled_then_turned_then_moved() {
    let launch = json!({ "spacing": "even", "shape_scale": [2, 1, 0.5], "shape_rotation": [0, 0, 90], "shape_offset": [0, 0, 5] });
    let ring = burst(8, json!({ "shape": { "type": "circle", "fill": "surface" }, "launch": launch }));
    for particles in births(&ring, 0.0, |_| {}) {
        for (index, own) in particles.iter().enumerate() {
            let (sine, cosine) = (45.0 * index as f32).to_radians().sin_cos();
            let stretched = Vec3::new(0.0, 2.0 * cosine, -0.5 * sine);
            near(own.position, stretched + Vec3::Z * 5.0, 1e-5, index);
            near(own.velocity, stretched.normalize(), 1e-5, index);
        }
    }
}

#[test]
fn jitter_fills_a_ball_and_directions_turn_outwards_or_at_random() {
    let jet = |launch| json!({ "shape": { "type": "cone", "angle": 0 }, "launch": launch });
    assert_even(jet(json!({ "jitter": 2 })), &[&|at, _| at.length().powi(3) / 8.0, &|at, _| bearing(at) / 360.0]);
    assert_even(jet(json!({ "random_direction": 1 })), &[&|_, way| (way.x + 1.0) / 2.0]);
    // Half way to a random direction halves the angle to it.
    assert_even(jet(json!({ "random_direction": 0.5 })), &[&|_, way| way.y * way.y]);
    let launch = json!({ "spacing": "even", "spherical_direction": 0.5, "shape_offset": [0, 0, 9] });
    for ends in births(&burst(2, json!({ "shape": { "type": "line" }, "launch": launch })), 0.0, |_| {}) {
        near(ends[0].velocity, Vec3::new(-1.0, 1.0, 0.0).normalize(), 1e-5, "left");
        near(ends[1].velocity, Vec3::new(1.0, 1.0, 0.0).normalize(), 1e-5, "right");
    }
}

/// A 3-4-5 triangle that faces +Z, with red, green and blue corners.
fn triangle(shape: &mut Shape) {
    let Shape::Mesh(shape) = shape else { panic!("not a mesh") };
    let (corners, uvs) = (vec![[0.0; 3], [3.0, 0.0, 0.0], [0.0, 4.0, 0.0]], vec![[0.0; 2], [1.0, 0.0], [0.0, 1.0]]);
    let mesh = Mesh::new(corners, vec![[0.0, 0.0, 1.0]; 3], uvs, vec![0, 1, 2]).unwrap();
    let colors = vec![[1.0, 0.0, 0.0, 1.0], [0.0, 0.214_04, 0.0, 1.0], [0.0, 0.0, 1.0, 0.5]];
    shape.mesh = Asset::Mesh(mesh.with_colors(colors).unwrap().into());
    shape.texture = four_pixels();
}

fn four_pixels() -> Asset {
    let colors = vec![[51, 255, 255, 255], [255, 102, 255, 255], [255, 255, 153, 255], [0, 0, 0, 51]];
    Asset::Stencil(Stencil::new(2, 2, vec![255; 4]).unwrap().with_colors(colors).unwrap().into())
}

#[test]
fn the_vertices_of_a_mesh_emit_in_order_with_their_colours() {
    let shape = json!({ "type": "mesh", "emit_from": "vertices", "size": 2, "normal_offset": 0.25, "use_color": true });
    let emitter = burst(7, json!({ "shape": shape, "launch": { "sweep": { "mode": "sequence" } } }));
    let vertices = [
        ([0.0, 0.0, 0.25], [0.2, 0.0, 0.0, 1.0]),
        ([6.0, 0.0, 0.25], [0.0, 0.2, 0.0, 1.0]),
        ([0.0, 8.0, 0.25], [0.0, 0.0, 0.6, 0.5]),
    ];
    for particles in births(&emitter, 0.0, triangle) {
        assert_eq!(particles.len(), 7);
        for (own, (position, color)) in particles.iter().zip(vertices.iter().cycle()) {
            near(own.position, *position, 1e-5, own.id);
            assert!(Vec4::from(own.color).distance((*color).into()) < 1e-3, "{own:?}");
        }
    }
}

#[test]
fn the_edges_of_a_mesh_emit_by_length() {
    let emitter =
        burst(120, json!({ "shape": { "type": "mesh", "emit_from": "edges" }, "launch": { "spacing": "even" } }));
    for particles in births(&emitter, 0.0, triangle) {
        let on = |line: fn(f32, f32) -> f32| {
            particles.iter().filter(|own| line(own.position[0], own.position[1]).abs() < 1e-4).count()
        };
        // The first is at the corner of two edges.
        assert_eq!([on(|_, y| y), on(|x, _| x), on(|x, y| x / 3.0 + y / 4.0 - 1.0)], [30, 41, 50]);
        assert!(particles.iter().all(|own| own.color == [1.0; 4]));
    }
}

#[test]
fn an_image_multiplies_the_colour_by_its_pixels() {
    let emitter = burst(40, json!({ "shape": { "type": "image", "use_color": true }, "color": "#00ffff" }));
    let paint = |shape: &mut Shape| {
        let Shape::Image(shape) = shape else { panic!("not an image") };
        shape.image = four_pixels();
    };
    for own in births(&emitter, 0.0, paint).concat() {
        let expected = match (own.position[0] < 0.0, own.position[1] > 0.0) {
            (true, true) => [0.0, 1.0, 1.0, 1.0],
            (false, true) => [0.0, 0.4, 1.0, 1.0],
            (true, false) => [0.0, 1.0, 0.6, 1.0],
            (false, false) => [0.0, 0.0, 0.0, 0.2],
        };
        assert!(Vec4::from(own.color).distance(expected.into()) < 1e-5, "{own:?}");
    }
}
