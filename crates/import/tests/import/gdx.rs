//! libGDX.

use motefx_effect::model::Blend;
use motefx_import::Format;

use crate::support::*;

/// The fixture with changes made from the start of a section on.
fn changed(text: &str, title: &str, changes: &[(&str, &str)]) -> String {
    let (before, after) = text.split_at(text.find(&format!("- {title} -")).expect("the fixture has the section"));
    before.to_owned() + &edited(after, changes)
}

fn weightless() -> String {
    changed(GDX, "Gravity", &[("active: true", "active: false")])
}

fn standing() -> String {
    changed(GDX, "Velocity", &[("active: true", "active: false")])
}

#[test]
fn gravity_is_a_velocity_and_curves_run_over_life() {
    let import = imported(GDX);
    assert_eq!(
        (import.format, material(&import, 0).blend, &import.report[..]),
        (Format::LibGdx, Blend::Additive, &[][..])
    );
    assert_eq!(texture(&import).dimensions(), (20, 10));
    count_near(&import, 5.0, 100.0, 1.0);
    for (t, particle) in aged(&import, 0, 3.0) {
        let u = t / 2.0;
        near(particle.position, [3f32.sqrt() * t, t - t * t, 0.0], 0.04);
        near([particle.size], [0.1 + 0.2 * u], 0.005);
        near(particle.color, [1.0 - u, 0.0, u, 1.0 - u], 0.02);
    }
}

#[test]
fn the_oldest_layout_gives_the_same_effect() {
    let old = edited(
        GDX,
        &[
            ("- X Scale -", "- Scale - "),
            ("- Y Scale -\nactive: false\n", ""),
            ("independent: false\n", ""),
            ("premultipliedAlpha: false\nspriteMode: single\n- Image Paths -", "- Image Path -"),
        ],
    );
    assert_eq!(imported(old).effect, imported(GDX).effect);
}

#[test]
fn without_velocity_nothing_moves() {
    assert_eq!(range_of(&imported(standing()), 3.0, |particle| particle.position[1]), [0.0, 0.0]);
}

#[test]
fn a_changing_angle_bends_the_path_into_an_arc() {
    let ramp = "scalingCount: 2\nscaling0: 0\nscaling1: 1\ntimelineCount: 2\ntimeline0: 0\ntimeline1: 1";
    let steady = "scalingCount: 1\nscaling0: 1.0\ntimelineCount: 1\ntimeline0: 0.0";
    let text = changed(&weightless(), "Angle", &[("30.0", "180"), ("30.0", "180"), (steady, ramp)]);
    // 2 m/s, turning a quarter of a turn each second.
    let (rate, radius) = (std::f32::consts::FRAC_PI_2, 4.0 / std::f32::consts::PI);
    for (t, particle) in aged(&imported(text), 0, 3.0) {
        near(particle.position, [radius * (rate * t).sin(), radius * (1.0 - (rate * t).cos()), 0.0], 0.05);
    }
}

#[test]
fn emitters_keep_their_own_delays_and_one_may_loop_while_another_does_not() {
    let late = edited(
        GDX,
        &[
            ("Sparks", "Late"),
            ("active: false", "active: true\nlowMin: 500\nlowMax: 500"),
            ("continuous: true", "continuous: false"),
        ],
    );
    let import = imported(format!("{GDX}\n\n{late}"));
    let late_at = |time| particles(&import, time).iter().filter(|particle| particle.emitter == 1).count() as f32;
    assert_eq!(import.effect.emitters[1].as_emitter().unwrap().name, "Late");
    near([late_at(0.45), late_at(1.0), late_at(2.0), late_at(3.6), late_at(5.0)], [0.0, 26.0, 51.0, 0.0, 0.0], 1.0);
    count_near(&import, 9.0, 100.0, 1.0);
}

#[test]
fn a_repeating_emitter_has_its_first_particle_as_its_delay_ends() {
    let late = edited(GDX, &[("active: false", "active: true\nlowMin: 500\nlowMax: 500")]);
    let steady = "scalingCount: 1\nscaling0: 1.0\ntimelineCount: 1\ntimeline0: 0.0";
    let rising = "scalingCount: 2\nscaling0: 0\nscaling1: 1\ntimelineCount: 2\ntimeline0: 0\ntimeline1: 1";
    // A cycle of 1 s has 50 births, or half as many where the rate rises from nothing.
    for (text, births) in [(changed(&late, "Emission", &[(steady, rising)]), 25), (late, 50)] {
        let import = imported(text);
        assert_eq!([0.499, 0.501, 1.9].map(|time| particles(&import, time).len()), [0, 1, births]);
    }
}

#[test]
fn the_pool_has_a_ceiling_and_a_floor() {
    count_near(&imported(edited(GDX, &[("max: 500", "max: 40")])), 5.0, 40.0, 1.0);
    let burst = edited(GDX, &[("min: 0", "min: 300"), ("continuous: true", "continuous: false")]);
    count_near(&imported(burst), 0.01, 300.0, 2.0);
}

#[test]
fn a_line_starts_at_the_origin_and_does_not_turn_the_heading() {
    let line = |text: &str| imported(edited(text, &[("shape: point", "shape: line")]));
    near(range_of(&line(&standing()), 3.0, |particle| particle.position[0]), [0.0, 3.0], 0.2);
    near(
        range_of(&line(&standing()), 3.0, |particle| particle.position[0] - 3.0 * particle.position[1]),
        [0.0; 2],
        0.01,
    );
    near(range_of(&line(&weightless()), 3.0, heading), [30.0; 2], 0.1);
}

#[test]
fn squares_are_centred_and_the_top_of_an_ellipse_is_its_lower_rim() {
    let shaped = |shape| imported(edited(&standing(), &[("shape: point", shape)]));
    near(range_of(&shaped("shape: square"), 3.0, |particle| particle.position[1]), [-0.5, 0.5], 0.05);
    let rim = shaped("shape: ellipse\nedges: true\nside: top");
    near(range_of(&rim, 3.0, |it| (it.position[0] / 1.5).hypot(it.position[1] / 0.5)), [1.0; 2], 0.02);
    near(range_of(&rim, 3.0, |particle| particle.position[1]), [-0.5, 0.0], 0.1);
}

#[test]
fn several_images_become_a_sheet() {
    let folder = Folder::new().with("red.png", png(4, 4, [255, 0, 0, 255]));
    let import = folder.import(edited(GDX, &[("single", "random")]) + "red.png\n");
    let sheet = material(&import, 0).flipbook.clone().unwrap();
    assert_eq!((sheet.columns, sheet.rows, sheet.cycles, sheet.random_start), (2, 1, 0.0, true));
    assert_eq!((texture(&import)[(19, 9)].0, texture(&import)[(39, 9)].0), ([255; 4], [255, 0, 0, 255]));
}

#[test]
fn a_premultiplied_image_is_straightened() {
    let folder = Folder::new().with("spark.png", png(2, 2, [51, 17, 0, 51]));
    let import = folder.import(edited(GDX, &[("premultipliedAlpha: false", "premultipliedAlpha: true")]));
    assert_eq!(texture(&import)[(0, 0)].0, [255, 85, 0, 51]);
}
