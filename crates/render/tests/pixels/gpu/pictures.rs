//! Every particle type, drawn from either simulator.

use motefx_effect::model::Sort;
use motefx_effect::param::Choice;
use motefx_render::{AnyDrawData, Canvas, Viewpoint};

use super::*;
use crate::support::{Shot, card, one, quarters, stage};

pub fn picture(instances: &mut [AnyInstance], shot: &Shot) -> Vec<[f32; 4]> {
    let (mut data, mut canvas) = (AnyDrawData::new(), Canvas::new(&GPU.device, shot.size).unwrap());
    data.fill(&mut *instances, &Viewpoint::orbit(&shot.scene.camera, shot.size).sort_view());
    assert!(instances.iter().all(|instance| instance.fallback().is_none()));
    let mut stage = stage();
    stage.render_any(&mut canvas, &data, &shot.scene).unwrap();
    stage.read_linear(&canvas).unwrap()
}

/// An edge can fall either side of a pixel's centre, so a few may differ.
#[track_caller]
pub fn assert_alike([cpu, gpu]: &[Vec<[f32; 4]>; 2], what: &str) {
    let lit = cpu.iter().filter(|pixel| pixel[..3] != [0.0; 3]).count();
    let differs =
        |(cpu, gpu): &(&[f32; 4], &[f32; 4])| (Vec4::from(**cpu) - Vec4::from(**gpu)).abs().max_element() > 0.01;
    let differing = cpu.iter().zip(gpu).filter(differs).count();
    assert!(lit > 30 && differing <= 2 + lit / 200, "{what}: {differing} of {lit} lit pixels differ");
}

/// Every material has four coloured quarters, so that a wrong turn, frame or U shows.
fn pictures(emitters: Json) -> [Vec<[f32; 4]>; 2] {
    let mut effect = effect(json!({ "emitters": emitters }));
    for emitter in effect.all_emitters_mut() {
        emitter.renderer.material_mut().into_iter().for_each(|material| material.texture = quarters());
        for module in &mut emitter.modules {
            if let motefx_effect::model::ModuleKind::Trail(trail) = &mut module.kind {
                trail.material.texture = quarters();
            }
        }
    }
    let shot = Shot::of([card("#fff", [0.0; 3], 1.0)]).perspective().seen_from(25.0, 15.0).with(|scene| {
        (scene.camera.target, scene.camera.distance) = ([0.0, 1.3, 0.0], 2.5);
    });
    both(&Program::compile(&effect).unwrap()).map(|mut instance| {
        instance.seek(1.707);
        picture(&mut [instance], &shot)
    })
}

#[test]
fn every_particle_type_gives_the_same_picture() {
    let book = json!({ "columns": 2, "rows": 2, "random_start": true, "frame_rate": 3 });
    let tint = json!([{ "t": 0, "color": "#ffffff" }, { "t": 1, "color": "#40ff4080" }]);
    for renderer in Renderer::VARIANTS {
        let forms = match renderer.tag {
            "billboard" => vec![
                json!({ "blend": "additive", "flipbook": book }),
                json!({ "facing": "velocity", "stretch": 0.2 }),
                json!({ "facing": "axis", "axis": [1, 1, 0] }),
                json!({ "facing": "plane", "axis": [0, 1, 1] }),
            ],
            "line" => vec![json!({ "stretch": 0.3 })],
            "ribbon" => vec![json!({ "tint": tint }), json!({ "face_camera": false, "tile_length": 0.7 })],
            "beam" => vec![
                json!({ "jitter": 0.3, "segments": 9, "tile_length": 1, "end": { "min": [-2, 3, 0], "max": [2, 3, 1] } }),
            ],
            "mesh" => vec![json!({}), json!({ "align": true, "solid": true })],
            _ => vec![json!({})],
        };
        for form in forms {
            let own = merged(json!({ "type": renderer.tag }), form);
            let changes =
                json!({ "renderer": own, "size_axes": [1, 1.5, 1], "tilt": [20, 0, 10], "tumble": [30, 50, 0] });
            let pictures = pictures(json!([spray(changes)]));
            match renderer.tag {
                "none" => assert!(pictures[1].iter().all(|pixel| pixel[..3] == [0.0; 3])),
                _ => assert_alike(&pictures, &own.to_string()),
            }
        }
    }
}

#[test]
fn trails_give_the_same_picture_and_outlive_their_particles() {
    let trails = [
        json!({ "duration": 0.9, "segments": 5 }),
        json!({ "tile_length": 0.3, "inherit_color": false, "sort": "none", "blend": "additive" }),
    ];
    for (trail, space) in trails.into_iter().zip(["world", "local"]) {
        let modules = json!([merged(json!({ "type": "trail" }), trail), { "type": "orbit" }]);
        let emitter = spray(json!({ "modules": modules, "space": space, "lifetime": { "min": 0.3, "max": 1 } }));
        assert_alike(&pictures(json!([emitter])), space);
    }
}

#[test]
fn every_order_gives_the_same_picture_even_where_depths_tie() {
    let sorted = Sort::Depth.variants().iter().filter(|sort| sort.tag != "none").map(|sort| {
        // There are enough for three passes of merging, and those of the burst share one age and one place.
        let renderer = json!({ "type": "billboard", "sort": sort.tag });
        let crowd = spray(json!({ "emission": { "rate": 900 }, "renderer": renderer }));
        let heap = json!({ "emission": { "bursts": [{ "time": 1, "count": 600 }] }, "speed": 0, "size": { "min": 0.1, "max": 1 } });
        let heap = spray(merged(heap, json!({ "shape": { "type": "point" }, "renderer": renderer })));
        // These are so few that one workgroup sorts them.
        let few = json!({ "emission": { "rate": 20, "bursts": [{ "time": 1, "count": 60 }] }, "transform": { "position": [-1, -1, 0] } });
        let pictures = pictures(json!([crowd, heap, merged(heap.clone(), few)]));
        assert_alike(&pictures, sort.tag);
        pictures
    });
    let [automatic, by_depth, newest, oldest] = &sorted.collect::<Vec<_>>()[..] else { panic!("another order") };
    assert!(automatic[1] == by_depth[1] && by_depth[1] != newest[1] && newest[1] != oldest[1]);
}

#[test]
fn a_splat_gives_the_rasterisers_picture() {
    let points = json!({ "type": "point", "blend": "additive", "intensity": 0.2 });
    let crowd = spray(json!({ "emission": { "rate": 2500 }, "speed": { "min": 1, "max": 4 }, "renderer": points }));
    let stirred = merged(crowd.clone(), json!({ "modules": [{ "type": "curl_noise" }] }));
    assert_alike(&pictures(json!([crowd, stirred])), "two crowds");
}

#[test]
fn a_splat_adds_up_more_light_than_a_word_holds_and_is_not_used_behind_solids() {
    let heap = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 10_000 }] }, "transform": { "position": [0.03, -0.53, 0] } });
    let shot = Shot::of([one(heap, json!({ "type": "point", "blend": "additive", "intensity": 0.00005 }))]);
    let light = |shot: &Shot| {
        let mut instance = on_gpu(&SIMULATOR, shot.instance().program());
        instance.seek(0.5);
        picture(&mut [instance], shot).iter().map(|pixel| pixel[0]).sum::<f32>()
    };
    // A rasteriser's 16-bit sum would stall at a quarter of this.
    crate::support::assert_near([light(&shot)], [0.5]);
    let floored = shot.seen_from(0.0, 45.0).with(|scene| {
        (scene.display.floor, scene.background) = (true, motefx_render::Background::Transparent);
    });
    assert_eq!(light(&floored), 0.0);
}

#[test]
fn instances_on_both_processors_are_drawn_from_far_to_near() {
    let sheet = |color, order: i32| {
        Shot::of([merged(card(color, [0.0; 3], 2.0), json!({ "renderer": { "texture": null, "order": order } }))])
    };
    let (red, green) = (sheet("#ff000080", 1), sheet("#00ff0080", -1));
    let [on_cpu, on_device] = [&red, &green].map(|shot| shot.instance().program().clone());
    let mut instances = [
        Instance::new(&on_cpu).unwrap().into(),
        Instance::new(&on_cpu).unwrap().into(),
        on_gpu(&SIMULATOR, &on_device),
    ];
    for (instance, z) in instances.iter_mut().zip([0.2, -0.2, 0.0]) {
        instance.teleport(Transform::at([0.0, 0.0, z])).unwrap();
        instance.seek(0.5);
    }
    // Half of the near red, a quarter of the green between, and an eighth of the far red.
    let [red, green, blue, _] = picture(&mut instances, &red)[32 * 64 + 32];
    crate::support::assert_near([red, green, blue], [0.6265, 0.25, 0.0]);
}

#[test]
fn a_ribbon_breaks_at_the_same_pauses() {
    let width = json!([{ "t": 0, "value": 1 }, { "t": 1, "value": 0.3 }]);
    let ribbon = |timing: Json| {
        json!([spray(json!({
            "emission": { "rate": 40 }, "timing": timing, "shape": { "type": "cone", "angle": 0, "radius": 0 },
            "speed": 1, "lifetime": 3, "size": 0.4, "color": "#ffffff", "renderer": { "type": "ribbon", "width": width },
        }))])
    };
    let [broken, joined] = [json!({ "length": 0.25, "period": 0.6 }), json!({})].map(|timing| pictures(ribbon(timing)));
    assert_alike(&broken, "a broken ribbon");
    let lit = |picture: &[[f32; 4]]| picture.iter().filter(|pixel| pixel[..3] != [0.0; 3]).count();
    assert!(lit(&broken[1]) < lit(&joined[1]) * 6 / 10, "{} of {}", lit(&broken[1]), lit(&joined[1]));
}
