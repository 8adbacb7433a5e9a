//! Plain triangles, against corners that are worked out by hand.

use std::sync::Arc;

use motefx_effect::model::{Blend, Filter, Renderer};
use motefx_effect::{Asset, Mesh};

use crate::support::*;

/// Ten metres from the origin, where a pixel is 0.1 m wide.
fn front() -> Lens {
    Lens::perspective(View::new([0.0, 0.0, 10.0], [0.0, 0.0, -1.0]), [0.0, 1.0, 0.0], 90.0, 200)
}

/// Looking along -X, so that -Z is to the right. A pixel is 0.02 m wide.
fn side() -> Lens {
    Lens::orthographic(View::new([10.0, 0.0, 0.0], [-3.0, 0.0, 0.0]), [0.5, 1.0, 0.0], 4.0, 200)
}

fn expanded(data: &DrawData, lens: &Lens) -> Triangles {
    let mut triangles = Triangles::new();
    triangles.fill(data, lens).expect("memory");
    triangles
}

fn one(changes: Value, time: f64, lens: &Lens) -> Triangles {
    expanded(&draw_at(alone(burst(1, changes)), time), lens)
}

#[track_caller]
fn has_corners<const N: usize>(triangles: &Triangles, expected: [[f32; 3]; N]) {
    assert_eq!(triangles.vertices().len(), N);
    triangles.vertices().iter().zip(expected).for_each(|(vertex, place)| near_point(vertex.position, place, 1e-3));
}

#[track_caller]
fn has_uvs(triangles: &Triangles, [left, top]: [f32; 2], [right, bottom]: [f32; 2]) {
    for (vertex, [u, v]) in
        triangles.vertices().iter().zip([[left, bottom], [right, bottom], [left, top], [right, top]])
    {
        near_point([vertex.uv[0], vertex.uv[1], 0.0], [u, v, 0.0], 1e-4);
    }
}

/// The corners of a rectangle in XY.
fn upright([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> [[f32; 3]; 4] {
    [[left, bottom, 0.0], [right, bottom, 0.0], [left, top, 0.0], [right, top, 0.0]]
}

/// A program whose first emitter draws `copies` of a right triangle.
fn with_mesh(effect: Value, copies: usize) -> Arc<Program> {
    let positions = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let uvs = vec![[0.0, 0.0], [3.0, 0.0], [0.0, 1.0]];
    let mesh = Mesh::new(positions, vec![[0.0, 0.0, 1.0]; 3], uvs, [0, 1, 2].repeat(copies)).expect("a mesh");
    let mut effect = parse(effect);
    if let Renderer::Mesh(renderer) = &mut effect.emitters[0].as_emitter_mut().expect("an emitter").renderer {
        renderer.mesh = Asset::Mesh(Arc::new(mesh));
    }
    Program::compile(&effect).expect("an effect")
}

fn drawn(program: &Arc<Program>, time: f64) -> DrawData {
    let mut instance = Instance::new(program).expect("memory");
    instance.seek(time);
    draw(&instance)
}

#[test]
fn a_billboard_is_parallel_to_the_screen() {
    let wide = json!({ "size": 2, "renderer": { "aspect": 2 } });
    let triangles = one(wide.clone(), 1.0, &front());
    has_corners(&triangles, upright([-1.0, -0.5], [1.0, 0.5]));
    has_uvs(&triangles, [0.0, 0.0], [1.0, 1.0]);
    assert_eq!(triangles.indices(), [0, 1, 2, 2, 1, 3]);
    has_corners(&one(wide, 1.0, &side()), [[0.0, -0.5, 1.0], [0.0, -0.5, -1.0], [0.0, 0.5, 1.0], [0.0, 0.5, -1.0]]);
}

#[test]
fn a_billboard_turns_anticlockwise_about_its_pivot() {
    let turned = one(json!({ "size": 2, "rotation": 90, "renderer": { "pivot": [0, -0.5] } }), 1.0, &front());
    has_corners(&turned, [[0.0, -1.0, 0.0], [0.0, 1.0, 0.0], [-2.0, -1.0, 0.0], [-2.0, 1.0, 0.0]]);
}

#[test]
fn billboards_follow_velocity_an_axis_or_a_plane() {
    let flying = thrown([-4.0, 0.0, 0.0], [4.0, 0.0, 0.0], json!([]));
    let streak = with(flying, json!({ "size": 1, "renderer": { "facing": "velocity", "stretch": 0.5 } }));
    has_corners(&one(streak, 1.0, &front()), [[-1.5, 0.5, 0.0], [-1.5, -0.5, 0.0], [1.5, 0.5, 0.0], [1.5, -0.5, 0.0]]);

    let above = Lens::perspective(View::new([0.0, 9.0, 9.0], [0.0, -1.0, -1.0]), [0.0, 1.0, 0.0], 40.0, 9);
    let facing = |facing: &str| one(json!({ "size": 2, "renderer": { "facing": facing } }), 1.0, &above);
    has_corners(&facing("axis"), upright([-1.0, -1.0], [1.0, 1.0]));
    has_corners(&facing("plane"), [[-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [-1.0, 0.0, -1.0], [1.0, 0.0, -1.0]]);
}

#[test]
fn points_sprites_and_lines_are_measured_in_pixels() {
    let half_width = |size: f32, renderer: Value, lens: &Lens| {
        one(json!({ "size": size, "renderer": renderer }), 1.0, lens).vertices()[3].position[1]
    };
    near(half_width(5.0, json!({ "type": "point" }), &front()), 0.05, 1e-5);
    near(half_width(5.0, json!({ "type": "point" }), &side()), 0.01, 1e-5);
    near(half_width(8.0, json!({ "type": "point_sprite", "sizing": "pixels" }), &front()), 0.4, 1e-5);
    let held = json!({ "type": "point_sprite", "min_pixels": 4, "max_pixels": 20 });
    for (size, expected) in [(0.1, 0.2), (1.0, 0.5), (9.0, 1.0)] {
        near(half_width(size, held.clone(), &front()), expected, 1e-5);
    }

    let rising = thrown([0.0, -4.0, 0.0], [0.0, 4.0, 0.0], json!([]));
    let line = one(with(rising, json!({ "renderer": { "type": "line", "stretch": 0.5 } })), 1.0, &front());
    has_corners(&line, upright([-0.05, -2.05], [0.05, 0.05]));
    assert_eq!(line.vertices().iter().map(|vertex| vertex.color[3]).collect::<Vec<_>>(), [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_beam_is_a_quad_for_each_segment() {
    let beam = json!({ "size": 1, "renderer": { "type": "beam", "end": [0, 0, -4], "segments": 2 } });
    let triangles = one(beam, 1.0, &side());
    let piece = |start: f32| [[0.0, -0.5, start], [0.0, -0.5, start - 2.0], [0.0, 0.5, start], [0.0, 0.5, start - 2.0]];
    has_corners::<8>(&triangles, [piece(0.0), piece(-2.0)].concat().try_into().unwrap());
    has_uvs(&triangles, [0.0, 0.0], [0.5, 1.0]);
    assert_eq!(triangles.indices()[6..], [4, 5, 6, 6, 5, 7]);
}

#[test]
fn the_pieces_of_a_flat_ribbon_share_the_edge_at_a_corner() {
    let keys = [(0, [0, 0, 0]), (1, [2, 0, 0]), (2, [2, 0, 2])].map(|(t, value)| json!({ "t": t, "value": value }));
    let ribbon = json!({
        "emission": { "bursts": [{ "time": 0, "count": 1 }, { "time": 1, "count": 1 }, { "time": 2, "count": 1 }] },
        "transform": { "position": { "keys": keys } },
        "size": 1,
        "renderer": { "type": "ribbon", "face_camera": false },
    });
    // It runs from the newest particle to the oldest: along -Z, and then along -X.
    let (outer, inner) = ([2.5, 0.0, -0.5], [1.5, 0.0, 0.5]);
    let expected = [[2.5, 0.0, 2.0], outer, [1.5, 0.0, 2.0], inner, outer, [0.0, 0.0, -0.5], inner, [0.0, 0.0, 0.5]];
    has_corners(&one(ribbon, 3.0, &front()), expected);
}

#[test]
fn a_mesh_is_scaled_turned_and_moved() {
    let renderer = json!({ "type": "mesh", "align": true, "solid": true, "texture": "builtin:soft_dot" });
    let dart = with(thrown([0.0; 3], [3.0, 0.0, 0.0], json!([])), json!({ "size": 2, "renderer": renderer }));
    let triangles = expanded(&drawn(&with_mesh(alone(dart), 1), 1.0), &front());
    has_corners(&triangles, [[3.0, 0.0, 0.0], [3.0, -2.0, 0.0], [5.0, 0.0, 0.0]]);
    let call = &triangles.calls()[0];
    assert_eq!((call.solid, call.repeats, triangles.vertices()[1].uv), (true, [true, false], [3.0, 0.0]));
}

#[test]
fn colour_is_linear_and_carries_intensity_fades_and_a_tint_for_the_gradient_map() {
    let has_color = |changes: Value, expected: [f32; 4]| {
        let color = one(changes, 2.5, &front()).vertices()[0].color;
        color.into_iter().zip(expected).for_each(|(channel, expected)| near(channel, expected, 2e-4));
    };
    has_color(json!({ "color": "#ff800033", "renderer": { "intensity": 3 } }), [3.0, 3.0 * 0.21586, 0.0, 0.2]);
    has_color(json!({ "size": 0.01, "renderer": { "near_fade": 40 } }), [1.0, 1.0, 1.0, 0.25]);
    has_color(json!({ "renderer": { "erosion": {} } }), [1.0, 1.0, 1.0, 0.75]);
    let gradient = json!([{ "t": 0, "color": "#008000" }, { "t": 1, "color": "#ff8000" }]);
    has_color(json!({ "renderer": { "gradient_map": { "gradient": gradient } } }), [0.31855, 0.21586, 0.0, 1.0]);
}

#[test]
fn texture_coordinates_take_the_cell_the_tiling_and_the_scroll() {
    let at = |renderer: Value| one(json!({ "renderer": renderer }), 2.5, &front());
    let fifth_of_six = json!({ "columns": 3, "rows": 2, "cycles": 0, "first_frame": 4 });
    has_uvs(&at(json!({ "flipbook": fifth_of_six })), [1.0 / 3.0, 0.5], [2.0 / 3.0, 1.0]);

    let sliding = at(json!({ "tiling": [2, 1], "scroll": [0.1, 0] }));
    has_uvs(&sliding, [0.75, 0.0], [2.75, 1.0]);
    assert_eq!(sliding.calls()[0].repeats, [true, false]);

    // One column can repeat sideways, but one row of four must not show its neighbours.
    let both = at(json!({ "flipbook": { "columns": 1, "rows": 4, "cycles": 1.5 }, "tiling": [2, 2] }));
    has_uvs(&both, [0.0, 0.25], [2.0, 0.5]);
    assert_eq!(both.calls()[0].repeats, [true, false]);
}

#[test]
fn the_draw_list_is_in_order_and_leaves_out_distortion() {
    let renderers = [
        json!({ "order": 2, "blend": "additive", "filter": "nearest", "texture": "builtin:spark" }),
        json!({ "distortion": 0.1 }),
        json!({ "type": "point", "blend": "multiply" }),
    ];
    let emitters = renderers.map(|renderer| burst(2, json!({ "renderer": renderer })));
    let triangles = expanded(&draw_at(json!({ "emitters": emitters }), 1.0), &front());
    let state = |call: &DrawCall| (call.indices.clone(), call.texture, call.blend, call.filter, call.order);
    assert_eq!(
        triangles.calls().iter().map(state).collect::<Vec<_>>(),
        [(0..12, None, Blend::Multiply, Filter::Smooth, 0.0), (12..24, Some(0), Blend::Additive, Filter::Nearest, 2.0)]
    );
    assert_eq!(triangles.indices()[18..], [12, 13, 14, 14, 13, 15]);
}

#[test]
fn the_bounds_hold_every_vertex_of_every_type_in_every_frame() {
    let renderers = [
        json!({ "type": "mesh" }),
        json!({ "aspect": 0.2, "pivot": [2, -1] }),
        json!({ "facing": "velocity", "stretch": 0.4, "pivot": [0, 0.5] }),
        json!({ "facing": "velocity", "stretch": 0.4, "aspect": 9 }),
        json!({ "facing": "axis", "aspect": 5 }),
        json!({ "facing": "plane", "axis": [1, 1, 0] }),
        json!({ "type": "point" }),
        json!({ "type": "point_sprite", "max_pixels": 8192 }),
        json!({ "type": "line", "stretch": 0.3 }),
        json!({ "type": "ribbon" }),
        json!({ "type": "beam", "jitter": 0.8, "segments": 5 }),
        json!({ "type": "none" }),
    ];
    for renderer in renderers {
        let trail = json!({ "type": "trail", "enabled": renderer["type"] == "none" });
        let emitter = json!({
            "emission": { "rate": 8 }, "shape": { "type": "sphere" }, "size": { "min": 0.5, "max": 3 }, "speed": 3,
            "spin": 200, "modules": [{ "type": "gravity" }, trail], "renderer": renderer,
        });
        let mut instance = Instance::new(&with_mesh(alone(emitter), 1)).unwrap();
        instance.teleport(Transform { position: [1.0, 2.0, 3.0], rotation: [0.3, 0.1, 0.5, 0.8], scale: 2.0 }).unwrap();
        instance.advance(0.4);
        for frame in 0..80 {
            instance.advance(0.021);
            let eye = Vec3::new((frame as f32).cos(), 0.4, (frame as f32).sin()) * 60.0;
            let view = View::new(eye.into(), (-eye).into());
            // Pixels count by their centres, so these ones are under a millimetre wide.
            let triangles = expanded(&draw(&instance), &Lens::perspective(view, [0.0, 1.0, 0.0], 30.0, 60_000));
            let Bounds { min, max } = instance.bounds().unwrap();
            assert!(!triangles.vertices().is_empty(), "{renderer}");
            for vertex in triangles.vertices() {
                near_point(vertex.position, Vec3::from(vertex.position).clamp(min.into(), max.into()), 1e-3);
            }
        }
    }
}

#[test]
fn refilling_allocates_nothing_once_it_has_held_as_much() {
    let (mut show, mut data, mut triangles) = (instance(fireworks()), DrawData::new(), Triangles::new());
    let mut play_through = || {
        show.restart();
        for _ in 0..120 {
            show.advance(1.0 / 60.0);
            data.fill([&show], &front().view());
            triangles.fill(&data, &front()).unwrap();
        }
    };
    play_through();
    assert_eq!(allocation_counter::measure(play_through).count_total, 0);
    assert!(triangles.vertices().len() > 500);
}

#[test]
fn a_senseless_lens_still_gives_finite_triangles() {
    let data = draw_at(fireworks(), 2.0);
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        let lens = Lens::perspective(View::new([bad; 3], [bad; 3]), [bad; 3], bad, 0);
        let triangles = expanded(&data, &lens);
        let numbers: &[f32] = bytemuck::cast_slice(triangles.vertices());
        assert!(!numbers.is_empty() && numbers.iter().all(|number| number.is_finite()));
    }
}

#[test]
fn triangles_past_the_limit_are_refused_before_they_are_allocated() {
    let swarm = with_mesh(alone(burst(5000, json!({ "renderer": { "type": "mesh" } }))), 100_000);
    let mut triangles = Triangles::new();
    let bytes = 5000 * (3 * 36 + 300_000 * 4);
    assert_eq!(triangles.fill(&drawn(&swarm, 1.0), &front()), Err(PlayError::OutOfMemory(bytes)));
    assert!(triangles.calls().is_empty());
}

#[test]
fn a_stopped_sprite_still_lies_along_its_last_velocity() {
    let arrow = thrown([0.0; 3], [2.0, 0.0, 0.0], json!([{ "type": "damping", "deceleration": 2 }]));
    let renderer = json!({ "type": "billboard", "facing": "velocity", "aspect": 0.25, "stretch": 0.1 });
    let parallel = Lens::orthographic(View::new([0.0, 0.0, 10.0], [0.0, 0.0, -1.0]), [0.0, 1.0, 0.0], 4.0, 200);
    let triangles =
        expanded(&draw_at(alone(with(arrow, json!({ "size": 0.25, "renderer": renderer }))), 2.0), &parallel);
    let (least, most) = triangles.vertices().iter().fold((Vec3::MAX, Vec3::MIN), |(least, most), vertex| {
        (least.min(vertex.position.into()), most.max(vertex.position.into()))
    });
    near_point(most - least, [1.0, 0.25, 0.0], 0.02);
}
