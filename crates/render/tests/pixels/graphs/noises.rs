//! The noises, by what is true of them whatever their hash.

use serde_json::{Value as Json, json};

use super::{filling, pixels};
use crate::support::*;

/// The noise's first number in red, its last in green.
fn drawn(noise: Json, last: &str, time: f64) -> Picture {
    let joined = json!({ "type": "combine", "name": "n", "x": "noise.x", "y": format!("noise.{last}") });
    let shifted = json!({ "type": "tile", "name": "corners", "offset": -0.5 / 64.0 });
    filling(json!({}), json!([shifted, merged(json!({ "name": "noise", "uv": "corners" }), noise), joined]))
        .at(time)
        .draw()
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<f32>() / values.len() as f32
}

fn difference(a: &Picture, b: &Picture) -> f32 {
    mean(a.linear.iter().zip(&b.linear).map(|(a, b)| (a[0] - b[0]).abs()))
}

#[test]
fn perlin_noise_is_a_half_at_the_corners_of_its_cells_and_on_average() {
    let picture = drawn(json!({ "type": "flow_noise", "cells": [8, 16, 1], "octaves": 1 }), "y", 0.0);
    pixels()
        .filter(|(_, [x, y])| x % 8 == 0 && y % 4 == 0)
        .for_each(|(_, [x, y])| assert_near(picture.at(x, y), [0.5, 0.5, 0.0]));
    let moment = |of: fn(f32, f32) -> f32| mean(picture.linear.iter().map(|pixel| of(pixel[0] - 0.5, pixel[1] - 0.5)));
    assert!(moment(|a, _| a).abs() < 0.02 && (0.12..0.3).contains(&moment(|a, _| a * a).sqrt()));
    assert!(moment(|a, b| a * b).abs() < 0.2 * moment(|a, _| a * a), "the two are independent");
}

#[test]
fn noises_tile_with_no_seam_and_come_round_in_time() {
    for noise in [
        json!({ "type": "noise", "cells": [2.7, 2, 3], "octaves": 2, "speed": 0.5, "seed": 3 }),
        json!({ "type": "voronoi", "cells": [3, 4.2], "speed": 0.5, "seed": 3 }),
    ] {
        let picture = drawn(noise.clone(), "x", 0.0);
        // How sharply it bends from one column, or one row, to the next.
        let kinks = |read: &dyn Fn(u32, u32) -> f32| -> Vec<f32> {
            let kink =
                |at: u32, along| read((at + 63) % 64, along) - 2.0 * read(at, along) + read((at + 1) % 64, along);
            (0..64).map(|at| mean((0..64).map(|along| kink(at, along).abs()))).collect()
        };
        for kinks in [kinks(&|x, y| picture.at(x, y)[0]), kinks(&|y, x| picture.at(x, y)[0])] {
            let inside = kinks[2..62].iter().copied().fold(0.0, f32::max);
            assert!(kinks[0].max(kinks[63]) < 1.5 * inside, "{noise}: {kinks:?}");
        }
        let later = |time| difference(&picture, &drawn(noise.clone(), "x", time));
        assert!(later(2.0) < 1e-3 && later(1.99) < 0.02 && later(1.0) > 0.05, "{noise}");
        assert!(difference(&picture, &drawn(merged(noise.clone(), json!({ "seed": 4 })), "x", 0.0)) > 0.05, "{noise}");
    }
}

#[test]
fn each_octave_adds_finer_detail() {
    let slope = |changes| {
        let picture = drawn(merged(json!({ "type": "noise", "cells": 2 }), changes), "x", 0.0);
        mean(pixels().map(|(_, [x, y])| (picture.at(x, y)[0] - picture.at((x + 1) % 64, y)[0]).abs()))
    };
    let smooth = slope(json!({ "octaves": 1 }));
    assert_within([slope(json!({ "octaves": 4, "roughness": 0 }))], [smooth], 1e-4);
    assert!(slope(json!({ "octaves": 4, "roughness": 1 })) > 2.5 * smooth);
}

#[test]
fn white_noise_is_flat_in_each_cell_and_even_between_them() {
    let picture = drawn(json!({ "type": "white_noise", "uv": "", "cells": [32, 32] }), "z", 0.0);
    assert!(pixels().all(|(_, [x, y])| picture.at(x, y) == picture.at(x ^ 1, y ^ 1)));
    let moment = |of: &dyn Fn(u32, u32) -> f32| mean(pixels().map(|(_, [x, y])| of(x, y)));
    let centred = |x: u32, y: u32, channel: usize| picture.at(x % 64, y % 64)[channel] - 0.5;
    assert_within([moment(&|x, y| centred(x, y, 0))], [0.0], 0.03);
    assert_within([moment(&|x, y| centred(x, y, 0).powi(2))], [1.0 / 12.0], 0.01);
    for (across, down, channel) in [(2, 0, 0), (0, 2, 0), (0, 0, 1)] {
        assert_within([moment(&|x, y| centred(x, y, 0) * centred(x + across, y + down, channel))], [0.0], 0.01);
    }
}
