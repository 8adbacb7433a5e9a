//! Emitters that are drawn at half resolution.

use motefx_render::{Renderer, Target, Viewpoint};
use serde_json::{Value as Json, json};

use crate::host::Host;
use crate::support::*;

/// Half-clear red over the whole picture, at this depth.
fn veil(depth: f32) -> Json {
    let emitter = json!({ "color": "#ff0000", "opacity": 0.5, "size": 20, "transform": { "position": [0, 0, depth] } });
    one(emitter, json!({ "half_resolution": true }))
}

fn halved(shot: Shot) -> Shot {
    shot.with(|scene| scene.half_resolution = true)
}

#[test]
fn it_is_shaded_once_for_four_pixels_and_only_where_the_scene_asks() {
    // Each stripe is a pixel wide, so a small texel is the mean of two.
    let stripes = png(64, 1, |x, _| if x % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let shot = Shot::single(json!({ "size": 4 }), json!({ "half_resolution": true })).texture(stripes);
    let (whole, half) = (shot.draw(), halved(shot).draw());
    assert_near([whole.at(32, 32)[0], whole.at(33, 32)[0]], [1.0, 0.0]);
    assert_near([half.at(32, 32)[0], half.at(33, 32)[0]], [0.5; 2]);
}

#[test]
fn the_edge_of_a_solid_in_front_stays_sharp() {
    let solid = one(json!({ "color": "#00ff00", "size": 1.3, "rotation": 25 }), json!({ "blend": "opaque" }));
    for (size, is_perspective) in [([64, 64], false), ([63, 61], true)] {
        let shot = Shot { size, ..Shot::of([solid.clone(), veil(-1.0)]) };
        let shot = if is_perspective { shot.perspective() } else { shot };
        let (whole, half) = (shot.draw(), halved(shot).draw());
        assert_eq!([whole.middle(), whole.at(2, 2)], [GREEN, [0.5, 0.0, 0.0]]);
        let wrong = whole.linear.iter().zip(&half.linear).filter(|(whole, half)| (whole[0] - half[0]).abs() > 0.01);
        // The very tip of a corner may have no neighbour of its own surface.
        assert!(wrong.count() <= 4);
    }
}

#[test]
fn it_keeps_its_place_in_the_order_and_on_the_screen() {
    let small = one(json!({ "size": 1, "transform": { "position": [1, 1, 0] } }), json!({ "half_resolution": true }));
    let emitters = [card("#0000ff", [-1.0, 0.0, 0.0], 1.0), veil(0.0), card("#00ff00", [1.0, 0.0, 0.0], 1.0), small];
    let picture = halved(Shot::of(emitters)).draw();
    assert_near(picture.at(16, 32), [0.5, 0.0, 0.5]);
    assert_near(picture.at(48, 32), GREEN);
    // Its edges are between pixels 39 and 40, and 7 and 8.
    assert_near(
        [picture.at(39, 16), picture.at(40, 16), picture.at(48, 7), picture.at(48, 8)].map(|own| own[2]),
        [0.25, 0.75, 0.25, 0.75],
    );
}

#[test]
fn a_games_depth_hides_and_softens_it_and_readying_compiles_all_that_it_needs() {
    let soft = json!({ "soft_distance": 2, "half_resolution": true });
    let soft = one(json!({ "size": 1, "transform": { "position": [1, 0, -0.5] } }), soft);
    let data = Shot::of([veil(-1.5), soft]).data();
    for (samples, reversed_z) in [(1, false), (4, true)] {
        let mut host = Host::new(samples, reversed_z);
        host.half_resolution = true;
        let picture = host.draw(&data, None);
        assert_near(picture.at(16, 16), BLACK);
        assert_near(picture.at(45, 32), [0.25; 3]);
        assert!(picture.at(37, 32)[0] > 0.0, "its edge is a pixel softer than at full resolution");
    }

    let (mut renderer, mut target) =
        (Renderer::new(&GPU.device, &GPU.queue).unwrap(), Target::new(wgpu::TextureFormat::Rgba16Float));
    let viewpoint = Viewpoint::orbit(&Default::default(), [SIDE; 2]);
    target.half_resolution = true;
    renderer.ready(&data.batches()[0].program, &target).unwrap();
    let readied = renderer.counts();
    renderer.prepare(&data, &viewpoint, &target).unwrap();
    assert_eq!((renderer.counts(), renderer.warnings()), (readied, &[][..]));
    target.depth_format = Some(wgpu::TextureFormat::Depth32Float);
    renderer.prepare(&data, &viewpoint, &target).unwrap();
    assert!(renderer.warnings()[0].contains("scene_depth"), "nothing could hide it, so it is drawn as usual");
}
