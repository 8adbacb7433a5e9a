//! The nodes whose result follows from their inputs alone.

use std::f32::consts::{PI, TAU};

use serde_json::{Value as Json, json};

use super::{filling, pixels};
use crate::support::*;

/// A node, the part of it to look at, and what that is at U and V. It lies between -2 and 2.
pub struct Case {
    pub tag: &'static str,
    inputs: Json,
    part: &'static str,
    expected: fn(f32, f32) -> f32,
}

/// What the node "s" makes of a coordinate.
fn s(part: f32) -> f32 {
    4.0 * part - 2.0
}

fn smooth(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A shape with a softness of 0.2, this far outside its edge.
fn soft(outside: f32) -> f32 {
    smooth(0.5 - outside / 0.2)
}

fn radius(u: f32, v: f32) -> f32 {
    (u - 0.5).hypot(v - 0.5)
}

/// How far a point is outside the polygon through `count` corners, clockwise from the top, whose radii take turns.
fn outside_polygon(u: f32, v: f32, count: usize, radii: [f32; 2]) -> f32 {
    let corner = |index: usize| glam::Vec2::from_angle(PI / 2.0 - TAU * index as f32 / count as f32) * radii[index % 2];
    let (point, mut nearest, mut winding) = (glam::vec2(u - 0.5, 0.5 - v), f32::MAX, 0.0);
    for (a, b) in (0..count).map(|index| (corner(index) - point, corner(index + 1) - point)) {
        nearest = nearest.min(a.lerp(b, (-a.dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0)).length());
        winding += a.angle_to(b);
    }
    if winding.abs() > PI { -nearest } else { nearest }
}

#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    let case = |tag, inputs, part, expected| Case { tag, inputs, part, expected };
    let both = || json!({ "a": "s.x", "b": "p.y" });
    let signed = || json!({ "value": "s.x" });
    let blue_to_white = json!([{ "t": 0, "color": "#0000ff00" }, { "t": 1, "color": "#ffffff" }]);
    vec![
        case("uv", json!({}), "y", |_, v| v),
        case("number", json!({ "value": -1.25 }), "x", |_, _| -1.25),
        case("vector", json!({ "value": [0.1, -0.2, 1.5] }), "z", |_, _| 1.5),
        case("color", json!({ "value": "#ff800040" }), "g", |_, _| linear(128)),
        case("color", json!({ "value": "#ff800040" }), "a", |_, _| 64.0 / 255.0),
        case("add", json!({ "a": "p.x", "b": [0.25, -0.5] }), "y", |u, _| u - 0.5),
        case("subtract", json!({ "a": "p.x", "b": "p.y" }), "x", |u, v| u - v),
        case("multiply", both(), "x", |u, v| s(u) * v),
        case("divide", json!({ "a": "p.x", "b": -0.5 }), "x", |u, _| -2.0 * u),
        case("divide", json!({ "a": "s.x", "b": 0 }), "x", |_, _| 0.0),
        case("modulo", json!({ "a": "s.x", "b": 0.75 }), "x", |u, _| s(u).rem_euclid(0.75)),
        case("modulo", json!({ "a": "s.x", "b": 0 }), "x", |_, _| 0.0),
        case("power", json!({ "value": "s.x", "exponent": "p.y" }), "x", |u, v| s(u).max(0.0).powf(v)),
        case("power", json!({ "value": 0, "exponent": -2 }), "x", |_, _| 0.0),
        case("square_root", signed(), "x", |u, _| s(u).max(0.0).sqrt()),
        case("logarithm", json!({ "value": [-1, 3] }), "y", |_, _| 3.0_f32.log2()),
        case("logarithm", json!({ "value": [-1, 3] }), "x", |_, _| 0.0),
        case("one_minus", json!({ "value": "p" }), "y", |_, v| 1.0 - v),
        case("absolute", signed(), "x", |u, _| s(u).abs()),
        case("sign", signed(), "x", |u, _| s(u).signum()),
        case("floor", signed(), "x", |u, _| s(u).floor()),
        case("ceiling", signed(), "x", |u, _| s(u).ceil()),
        case("fraction", signed(), "x", |u, _| s(u).rem_euclid(1.0)),
        case("sine", json!({ "value": "s.x", "period": 1.5 }), "x", |u, _| (s(u) * TAU / 1.5).sin()),
        case("cosine", signed(), "x", |u, _| (s(u) * TAU).cos()),
        case("minimum", both(), "x", |u, v| s(u).min(v)),
        case("maximum", both(), "x", |u, v| s(u).max(v)),
        case("clamp", json!({ "value": "s.x", "min": -0.5, "max": 1.5 }), "x", |u, _| s(u).clamp(-0.5, 1.5)),
        case("saturate", signed(), "x", |u, _| s(u).clamp(0.0, 1.0)),
        case("mix", json!({ "a": "s.x", "b": 1, "t": "p.y" }), "x", |u, v| s(u) * (1.0 - v) + v),
        case("step", json!({ "value": "p.x", "edge": 0.25 }), "x", |u, _| f32::from(u >= 0.25)),
        case("smoothstep", json!({ "value": "p.x", "from": 0.8, "to": 0.3 }), "x", |u, _| smooth((0.8 - u) / 0.5)),
        case("smoothstep", json!({ "value": "p.x", "from": 0.5, "to": 0.5 }), "x", |u, _| f32::from(u >= 0.5)),
        case("remap", json!({ "value": "s.x", "from": -1, "to": 1, "min": 2, "max": 1 }), "x", |u, _| 1.5 - s(u).clamp(-1.0, 1.0) / 2.0),
        case("posterize", json!({ "value": "p.x" }), "x", |u, _| (4.0 * u).floor() / 3.0),
        case("compare", json!({ "a": "p.x", "b": 0.5, "less": -1, "greater": 2 }), "x", |u, _| if u < 0.5 { -1.0 } else { 2.0 }),
        case("compare", json!({ "a": 3, "b": 3, "equal": 0.75 }), "x", |_, _| 0.75),
        case("pixel_width", signed(), "x", |_, _| 4.0 / 64.0),
        case("pair", json!({ "x": 1, "y": "p.x" }), "y", |u, _| u),
        case("combine", json!({ "z": 1, "w": "p.x" }), "w", |u, _| u),
        case("dot", json!({ "a": "p", "b": [1, -2] }), "x", |u, v| u - 2.0 * v),
        case("length", json!({ "value": "p" }), "x", f32::hypot),
        case("distance", json!({ "a": "p.xyx", "b": 0.5 }), "x", |u, v| radius(u, v).hypot(u - 0.5)),
        case("normalize", json!({ "value": "s" }), "y", |u, v| s(v) / s(u).hypot(s(v))),
        case("normalize", json!({ "value": [0, 0, 0] }), "y", |_, _| 0.0),
        case("cross", json!({ "a": "p.xyy", "b": [0, 2, 0] }), "z", |u, _| 2.0 * u),
        case("angle", json!({ "x": 40, "y": "p.y" }), "x", |_, v| v.atan2(40.0).to_degrees()),
        case("angle", json!({}), "x", |_, _| 0.0),
        case("luminance", json!({ "color": "p.xyx" }), "x", |u, v| 0.2848 * u + 0.7152 * v),
        case("hue", json!({ "color": "#ff0000", "hue": 120 }), "y", |_, _| 1.0),
        case("hue", json!({ "color": "#ff0000", "saturation": "p.x" }), "z", |u, _| (1.0 - u) / 3.0),
        case("to_srgb", json!({ "color": "p.x" }), "x", |u, _| 1.055 * u.powf(1.0 / 2.4) - 0.055),
        case("to_linear", json!({ "color": 0.6 }), "x", |_, _| linear(153)),
        case("tile", json!({ "tiling": [2, -1], "offset": [0, 0.5] }), "y", |_, v| 0.5 - v),
        // The picture's right side goes to the top, so U now rises upwards.
        case("rotate", json!({ "angle": 90 }), "x", |_, v| 1.0 - v),
        case("twirl", json!({}), "x", |u, v| {
            let angle = PI * (1.0 - 2.0 * radius(u, v)).max(0.0);
            0.5 + (u - 0.5) * angle.cos() + (0.5 - v) * angle.sin()
        }),
        case("polar", json!({}), "y", |u, v| 2.0 * radius(u, v)),
        case("polar", json!({ "uv": [0, 0.5] }), "x", |_, _| 0.75),
        case("mirror", json!({ "uv": "s" }), "x", |u, _| 1.0 - (s(u).abs() - 1.0).abs()),
        case("warp", json!({ "direction": [1, 1], "strength": 0.25 }), "x", |u, _| u - 0.25),
        case("warp", json!({ "direction": [1, 1], "strength": 0.25 }), "y", |_, v| v + 0.25),
        case("gradient", json!({ "t": "p.x", "gradient": blue_to_white }), "r", |u, _| motefx_shader::linear_from_srgb(u)),
        case("gradient", json!({ "t": "p.x", "gradient": blue_to_white }), "a", |u, _| u),
        case("curve", json!({ "t": "s.x", "curve": [{ "t": 0, "value": 1 }, { "t": 1, "value": 0.5 }] }), "x", |u, _| 1.0 - s(u).clamp(0.0, 1.0) / 2.0),
        case("linear_gradient", json!({ "angle": -90 }), "x", |_, v| v),
        case("radial_gradient", json!({}), "x", |u, v| (1.0 - radius(u, v) / 0.4).max(0.0)),
        case("circle", json!({ "radius": 0.3, "softness": 0.2 }), "x", |u, v| soft(radius(u, v) - 0.3)),
        case("circle", json!({ "radius": 0.3, "softness": 0 }), "x", |u, v| f32::from(radius(u, v) < 0.3)),
        case("ring", json!({ "radius": 0.3, "width": 0.2, "softness": 0.2 }), "x", |u, v| soft((radius(u, v) - 0.4).max(0.2 - radius(u, v)))),
        case("box", json!({ "size": [0.8, 0.4], "corner": 0.2, "softness": 0.2 }), "x", |u, v| soft((u - u.clamp(0.3, 0.7)).hypot(v - 0.5) - 0.2)),
        case("polygon", json!({ "count": 3, "softness": 0.2 }), "x", |u, v| soft(outside_polygon(u, v, 3, [0.4; 2]))),
        case("star", json!({ "softness": 0.2 }), "x", |u, v| soft(outside_polygon(u, v, 10, [0.4, 0.2]))),
        case("streak", json!({ "length": 1, "width": 0.5 }), "x", |u, v| {
            let taper = 4.0 * u * (1.0 - u);
            taper * (1.0 - (s(v) / taper).powi(2)).max(0.0).powi(2)
        }),
        case("stripes", json!({ "count": 2, "softness": 0 }), "x", |u, _| f32::from((0.125..0.375).contains(&(u % 0.5)))),
        case("checker", json!({ "cells": [4, 2] }), "x", |u, v| (((4.0 * u) as u32 + (2.0 * v) as u32) % 2) as f32),
        case("voronoi", json!({ "cells": [2, 2], "jitter": 0 }), "x", |u, v| radius((2.0 * u).fract(), (2.0 * v).fract())),
        case("voronoi", json!({ "cells": [1, 1], "jitter": 0 }), "y", |u, v| {
            let (x, y) = ((u - 0.5).abs(), (v - 0.5).abs());
            (1.0 - x.max(y)).hypot(x.min(y)) - x.hypot(y)
        }),
        case("fresnel", json!({ "normal": "p.xyy", "view": [2, 0, 0], "power": 3 }), "x", |u, v| (1.0 - u / u.hypot(v).hypot(v)).powi(3)),
        case("depth_fade", json!({ "scene": "s.x", "surface": 0.25 }), "x", |u, _| (2.0 * s(u) - 0.5).clamp(0.0, 1.0)),
        // Half gone, with softness and edge together 0.4 wide, it begins at 0.5 - 0.2.
        case("dissolve", json!({ "pattern": "p.x", "amount": 0.5, "softness": 0.1, "width": 0.3 }), "x", |u, _| ((u - 0.3) / 0.1).clamp(0.0, 1.0)),
        case("dissolve", json!({ "pattern": "p.x", "amount": 0.5, "softness": 0.1, "width": 0.3 }), "y", |u, _| ((0.7 - u) / 0.3).clamp(0.0, 1.0)),
    ]
}

#[test]
fn each_node_gives_its_formula_at_every_pixel() {
    // Three cases share a picture, one in each channel.
    for group in cases().chunks(3) {
        let mut channels = json!({ "type": "combine", "name": "channels" });
        let mut nodes = vec![
            json!({ "type": "uv", "name": "p" }),
            json!({ "type": "tile", "name": "s", "tiling": 4, "offset": -2 }),
            json!({ "type": "multiply", "name": "scaled", "a": "channels", "b": 0.25 }),
            json!({ "type": "add", "name": "n", "a": "scaled", "b": 0.5 }),
        ];
        for (case, name) in group.iter().zip(["x", "y", "z"]) {
            nodes.push(merged(json!({ "type": case.tag, "name": name }), case.inputs.clone()));
            channels[name] = format!("{name}.{}", case.part).into();
        }
        nodes.push(channels);
        let picture = filling(json!({}), nodes.into()).draw();
        for ((channel, case), ([u, v], [x, y])) in
            group.iter().enumerate().flat_map(|one| pixels().map(move |at| (one, at)))
        {
            let (found, expected) = (s(picture.at(x, y)[channel]), (case.expected)(u, v));
            assert!(
                (found - expected).abs() < 0.006,
                "{} {} at {u}, {v}: {found}, not {expected}",
                case.tag,
                case.inputs
            );
        }
    }
}
