use super::*;
use crate::textures::{cell_red, numbered_sheet};

/// A sheet of 4 by 3 cells, on a particle that lives for 10 s.
fn sheet(emitter: Json, flipbook: Json) -> Shot {
    let flipbook = merged(json!({ "columns": 4, "rows": 3 }), flipbook);
    Shot::single(emitter, json!({ "flipbook": flipbook })).texture(numbered_sheet(4, 3))
}

#[track_caller]
fn assert_cells(shot: &Shot, cells: &[(f64, u32)]) {
    for &(time, cell) in cells {
        for (way, picture) in shot.clone().at(time).every_way() {
            assert!(
                (picture.middle()[0] - linear(cell_red(cell))).abs() < 0.004,
                "from {way}, {time} s is not cell {cell}"
            );
        }
    }
}

#[test]
fn a_curve_bends_each_pass_and_holds_its_last_frame() {
    let curve = json!([{ "t": 0, "value": 0 }, { "t": 0.5, "value": 1 }]);
    assert_cells(&sheet(json!({}), json!({ "cycles": 2, "curve": curve })), &[(0.0, 0), (1.3, 6), (4.0, 11), (5.7, 3)]);
}

#[test]
fn a_flipbook_can_stop_or_bounce_at_its_end() {
    let once = json!({ "frame_rate": 2, "playback": "once" });
    assert_cells(&sheet(json!({}), once), &[(2.2, 4), (9.0, 11)]);
    let bounce = json!({ "frames": 4, "frame_rate": 1, "playback": "bounce" });
    assert_cells(&sheet(json!({}), bounce), &[(3.5, 3), (4.5, 2), (5.5, 1), (6.5, 0), (7.5, 1)]);
}

#[test]
fn a_sequence_and_a_row_choose_the_cells() {
    let sequence = json!([{ "cell": 3 }, { "cell": 0, "hold": 3 }, { "cell": 2 }]);
    assert_cells(&sheet(json!({}), json!({ "sequence": sequence })), &[(1.0, 3), (3.0, 0), (7.0, 0), (9.0, 2)]);
    let row = json!({ "row_mode": "given", "row": 2, "first_frame": 1 });
    assert_cells(&sheet(json!({}), row), &[(1.0, 9), (6.0, 11), (9.0, 8)]);
}

#[test]
fn frames_can_go_by_speed() {
    // It moves along the view at 0.1 m/s more each second.
    let speeding = json!({ "modules": [{ "type": "gravity", "acceleration": [0, 0, -0.1] }] });
    let by_speed = json!({ "speeds": { "slow": 0.1, "fast": 0.4 } });
    assert_cells(&sheet(speeding, by_speed), &[(0.5, 0), (2.1, 4), (5.0, 11)]);
}

#[test]
fn frames_out_of_order_blend_into_the_one_that_follows() {
    let cases = [
        (json!({ "row_mode": "given", "row": 1 }), 3.25, [7, 4]),
        (json!({ "sequence": [{ "cell": 9 }, { "cell": 2 }] }), 0.25, [9, 2]),
        (json!({ "frames": 4, "playback": "bounce" }), 4.25, [2, 1]),
    ];
    for (flipbook, time, cells) in cases {
        let shot = sheet(json!({}), merged(json!({ "frame_rate": 1, "blend_frames": true }), flipbook)).at(time);
        let [from, to] = cells.map(|cell| linear(cell_red(cell)));
        for picture in [shot.draw(), shot.draw_from_gpu()] {
            assert_near([picture.middle()[0]], [0.75 * from + 0.25 * to]);
        }
    }
}

/// Six hundred small particles over the picture.
fn crowd() -> Json {
    json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 600 }] }, "size": 0.25, "shape": { "type": "sphere", "radius": 1.8 } })
}

#[track_caller]
fn assert_every_way_agrees(shot: &Shot) {
    let [(_, cpu), others @ ..] = shot.every_way();
    for (way, picture) in others {
        let differs = |&[x, y]: &[u32; 2]| !Vec3::from(cpu.at(x, y)).abs_diff_eq(picture.at(x, y).into(), 0.004);
        let wrong = cpu.lit().into_iter().filter(differs).count();
        assert!(cpu.lit().len() > 1000 && wrong < 100, "{wrong} pixels differ from {way}");
    }
}

#[test]
fn each_particle_keeps_to_a_random_row() {
    let shot = sheet(crowd(), json!({ "row_mode": "random" })).at(6.0);
    let mut counts = [0; 12];
    shot.data().particles().iter().for_each(|own| counts[usize::from(own.frame) * 12 / 65536] += 1);
    assert!([2, 6, 10].iter().all(|&cell| (160..240).contains(&counts[cell])), "{counts:?}");
    assert_eq!(counts[2] + counts[6] + counts[10], 600);
    assert_every_way_agrees(&shot);
}

fn region(emitter: Json, region: Json) -> Shot {
    Shot::single(emitter, json!({ "filter": "nearest", "region": region })).texture(quarters())
}

#[track_caller]
fn assert_maps(shot: &Shot, map: impl Fn(f32, f32) -> [f32; 2]) {
    shot.assert_shows(|at| {
        let [u, v] = map(0.5 + at.x / 2.0, 0.5 - at.y / 2.0);
        if at.abs().max_element() < 1.0 { quarter(u, v) } else { BLACK }
    });
}

#[test]
fn a_region_crops_over_life_and_scrolls_by_age() {
    let crop = json!({ "left": 0.375, "width": 0.5, "top": ramp(0.0, 0.5), "height": ramp(1.0, 0.5) });
    assert_maps(&region(json!({}), crop).at(5.0), |u, v| [0.375 + 0.5 * u, 0.25 + 0.75 * v]);
    let late = json!({ "emission": { "rate": 0, "bursts": [{ "time": 1, "count": 1 }] } });
    assert_maps(&region(late, json!({ "scroll_u": 0.125, "scroll_v": -0.375 })).at(2.0), |u, v| [u - 0.125, v + 0.375]);
}

#[test]
fn a_region_flips_within_itself_and_transposes() {
    let part = json!({ "left": 0.375, "width": 0.5 });
    assert_maps(&region(json!({}), merged(part.clone(), json!({ "flip": [1, 0] }))), |u, v| [0.875 - 0.5 * u, v]);
    let both = merged(part, json!({ "flip": [0, 1], "transpose": true }));
    assert_maps(&region(json!({}), both), |u, v| [0.375 + 0.5 * v, 1.0 - u]);
}

#[test]
fn flips_and_offsets_are_drawn_for_each_particle() {
    let shot = region(crowd(), json!({ "flip": [0.25, 0.75], "top": { "min": 0.0, "max": 1.0 } }));
    let data = shot.data();
    // The region is the last four floats of each particle's second detail.
    let regions: Vec<_> = data.details().chunks(2).map(|own| own[1].scale).collect();
    let flipped = [0, 1].map(|axis| regions.iter().filter(|scale| scale[axis] == -1.0).count());
    assert!((115..185).contains(&flipped[0]) && (415..485).contains(&flipped[1]), "{flipped:?}");
    let tops = data.details().chunks(2).map(|own| own[1].age + own[1].scale[1].min(0.0));
    assert!((260..340).contains(&tops.filter(|&top| top < 0.5).count()));
    assert_every_way_agrees(&shot);
}

#[test]
fn a_region_lies_along_a_strip() {
    let region = json!({ "transpose": true, "left": 0.375, "width": 0.5 });
    let beam = json!({ "type": "beam", "end": [1, 0, 0], "segments": 2, "filter": "nearest", "region": region });
    let shot = Shot::single(json!({ "transform": { "position": [-1, 0, 0] } }), beam).texture(quarters());
    assert_maps(&shot, |u, v| [0.375 + 0.5 * v, u]);
}

#[test]
fn a_decal_shows_its_region() {
    let region = json!({ "transpose": true, "left": 0.375, "width": 0.5, "scroll_v": 0.125 });
    let decal = json!({ "facing": "plane", "axis": [0, 0, 1], "decal": {}, "filter": "nearest", "region": region });
    let shot = Shot::single(json!({}), decal).texture(quarters()).at(1.0);
    assert_picture("the CPU", &shot.draw(), &|at| {
        let (u, v) = (0.5 + at.x / 2.0, 0.5 - at.y / 2.0);
        if at.abs().max_element() < 1.0 { quarter(0.375 + 0.5 * v, u - 0.125) } else { BLACK }
    });
}

#[test]
fn a_cell_or_a_row_that_is_not_there_is_refused_by_its_place() {
    let cases = [
        (json!({ "sequence": [{ "cell": 1 }, { "cell": 12 }] }), "flipbook.sequence[1].cell", "0 to 11"),
        (json!({ "row_mode": "random", "sequence": [{ "cell": 4 }] }), "flipbook.sequence[0].cell", "0 to 3"),
        (json!({ "row_mode": "given", "row": 2, "frames": 8 }), "flipbook.row", "0 to 1"),
    ];
    for (flipbook, place, choices) in cases {
        let emitter = one(json!({}), json!({ "flipbook": merged(json!({ "columns": 4, "rows": 3 }), flipbook) }));
        let error = Program::load(json!({ "version": 1, "emitters": [emitter] }).to_string().as_bytes()).unwrap_err();
        assert!(error.to_string().contains(place) && error.to_string().contains(choices), "{error}");
    }
}
