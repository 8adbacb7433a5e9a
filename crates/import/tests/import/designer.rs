//! Cocos and Starling.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use image::{ImageFormat, RgbaImage};
use motefx_effect::model::{Blend, BlendSpace, Projection, Renderer};
use motefx_effect::{Asset, Value};
use motefx_import::{Format, Options};
use motefx_sim::ParticleState;

use crate::support::*;

/// The fixture with other values for some keys.
pub fn plist(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(PLIST.to_owned(), |text, (key, value)| {
        let start = text.find(&format!("<key>{key}</key>")).expect("the fixture has the key");
        let end = start + text[start..].find('\n').expect("the line ends");
        format!("{}<key>{key}</key><string>{value}</string>{}", &text[..start], &text[end..])
    })
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory can be written to")
}

/// The fixture with only an embedded image.
pub fn plist_holding(bytes: &[u8]) -> String {
    plist(&[("textureFileName", "gone.png"), ("textureImageData", &STANDARD.encode(bytes))])
}

#[test]
fn gravity_mode_follows_its_parabola_and_ramps() {
    let import = imported(PLIST);
    assert_eq!((import.format, import.flat, &import.report[..]), (Format::Cocos, true, &[][..]));
    assert_eq!(material(&import, 0).blend, Blend::Additive);
    count_near(&import, 1.0, 100.0, 1.0);
    count_near(&import, 5.0, 200.0, 1.0);
    for (t, particle) in aged(&import, 0, 3.0) {
        let u = t / 2.0;
        near(particle.position, [t, 3f32.sqrt() * t - 0.5 * t * t, 0.0], 0.01);
        near([particle.size], [0.4 - 0.3 * u], 0.005);
        near(particle.color, [1.0 - 0.8 * u, 0.6 - 0.6 * u, u, 1.0 - u], 0.02);
        same_angle(particle.rotation, -90.0 * u);
    }
}

#[test]
fn the_camera_is_flat_and_holds_the_path() {
    // The path runs from (0, 0) to (2, 1.46), and peaks at 1.5.
    let camera = imported(PLIST).effect.camera.unwrap();
    assert_eq!(camera.projection, Projection::Flat);
    near(camera.target, [0.95, 0.75, 0.0], 0.2);
    near([camera.distance * (camera.field_of_view / 2.0).to_radians().tan()], [1.2], 0.2);
}

#[test]
fn the_camera_stays_near_the_source_of_particles_that_fly_far() {
    // 40 m of path would show particles 0.4 m wide as specks.
    let far = plist(&[("angle", "90"), ("speed", "2000"), ("gravityy", "0")]);
    let camera = imported(far).effect.camera.unwrap();
    let half_height = camera.distance * (camera.field_of_view / 2.0).to_radians().tan();
    assert!(camera.target[1] < half_height && half_height < 16.0, "{camera:?}");
}

#[test]
fn options_rescale_and_mirror() {
    let mut options = Options::default();
    (options.pixels_per_metre, options.flip) = (50.0, true);
    for (t, particle) in aged(&Folder::new().import_with(PLIST, &options).unwrap(), 0, 3.0) {
        near(particle.position, [2.0 * t, t * t - 12f32.sqrt() * t, 0.0], 0.02);
        near([particle.size], [0.8 - 0.3 * t], 0.01);
    }
}

#[test]
fn a_flipped_y_negates_both_axes() {
    for (t, particle) in aged(&imported(plist(&[("yCoordFlipped", "-1")])), 0, 3.0) {
        near(particle.position, [-t, 0.5 * t * t - 3f32.sqrt() * t, 0.0], 0.01);
    }
}

#[test]
fn a_negative_variance_is_a_fan_of_its_size() {
    let import = imported(plist(&[("angleVariance", "-20"), ("gravityy", "0")]));
    near(range_of(&import, 3.0, heading), [40.0, 80.0], 1.5);
}

#[test]
fn radial_acceleration_pushes_out_and_tangential_turns_anticlockwise() {
    let straight = [("angle", "0"), ("gravityy", "0")];
    for (t, particle) in aged(&imported(plist(&[straight[0], straight[1], ("radialAcceleration", "100")])), 0, 3.0) {
        near(particle.position, [2.0 * t + 0.5 * t * t, 0.0, 0.0], 0.04);
    }
    for (t, particle) in aged(&imported(plist(&[straight[0], straight[1], ("tangentialAcceleration", "10")])), 0, 3.0) {
        near([particle.position[1]], [0.05 * t * t], 0.01);
    }
}

#[test]
fn radius_mode_starts_opposite_its_angle_and_spirals_in() {
    for (t, particle) in aged(&imported(plist(&[("emitterType", "1")])), 0, 3.0) {
        let (sine, cosine) = (60.0 + 90.0 * t).to_radians().sin_cos();
        let radius = 1.0 - 0.4 * t;
        near(particle.position, [-cosine * radius, -sine * radius, 0.0], 0.02);
    }
}

#[test]
fn radius_mode_spreads_from_the_centre_and_closes_in_whatever_the_lifetime() {
    let radius = |particle: &ParticleState| particle.position[0].hypot(particle.position[1]);
    for (t, particle) in aged(&imported(plist(&[("emitterType", "1"), ("maxRadius", "0")])), 0, 3.0) {
        near([radius(&particle)], [0.1 * t], 0.005);
    }
    // Blue rises from 0 to 1 over life, and so tells how much of it has passed.
    for (_, particle) in aged(&imported(plist(&[("emitterType", "1"), ("particleLifespanVariance", "1.5")])), 0, 5.0) {
        near([radius(&particle)], [1.0 - 0.8 * particle.color[2]], 0.02);
    }
}

#[test]
fn a_full_pool_sets_the_rate_and_lives_are_not_cut_short() {
    let import = imported(plist(&[("particleLifespan", "0.2"), ("particleLifespanVariance", "1.8")]));
    count_near(&import, 10.0, 200.0, 20.0);
    assert!(range_of(&import, 10.0, |particle| particle.age as f32)[1] > 1.6);
    reports(&import, "the pool holds it at 200");
}

#[test]
fn a_finite_emitter_never_overfills_its_pool() {
    let import = imported(plist(&[("particleLifespan", "0.01"), ("particleLifespanVariance", "1"), ("duration", "2")]));
    assert!(!import.effect.looping);
    for time in [0.1, 0.5, 1.0, 1.9] {
        count_near(&import, time, 200.0, 25.0);
    }
    count_near(&import, 3.1, 0.0, 0.0);
}

#[test]
fn no_lifespan_for_one_frame_is_a_burst_of_which_half_live() {
    let import = imported(plist(&[("particleLifespan", "0"), ("particleLifespanVariance", "1"), ("duration", "0.01")]));
    count_near(&import, 0.001, 100.0, 1.0);
}

#[test]
fn colour_channels_are_drawn_apart() {
    let import = imported(plist(&[
        ("startColorRed", "0.5"),
        ("startColorGreen", "0.5"),
        ("startColorVarianceRed", "0.5"),
        ("startColorVarianceGreen", "0.5"),
    ]));
    let [least, most] = range_of(&import, 0.5, |particle| particle.color[0] - particle.color[1]);
    assert!(least < -0.4 && most > 0.4, "{least} to {most}");
}

#[test]
fn blend_factors_map_by_what_they_do() {
    let blended = |source, target| imported(plist(&[("blendFuncSource", source), ("blendFuncDestination", target)]));
    for (source, target, blend) in [
        ("770", "771", Blend::Alpha),
        ("1", "771", Blend::Alpha),
        ("774", "0", Blend::Multiply),
        ("770", "772", Blend::Additive),
        ("775", "1", Blend::Screen),
        ("1", "769", Blend::Screen),
        ("1", "0", Blend::Opaque),
    ] {
        assert_eq!(material(&blended(source, target), 0).blend, blend);
    }
    assert_eq!(range_of(&blended("1", "1"), 3.0, |particle| particle.color[3]), [1.0, 1.0]);
    reports(&blended("772", "774"), "772 and 774 become additive");
}

#[test]
fn every_2d_format_blends_in_srgb() {
    for file in [PLIST, PEX, GDX, PIXI, GODOT_2D] {
        assert_eq!(imported(file).effect.display.blend_space, BlendSpace::Srgb);
    }
    assert_eq!(imported(GODOT_3D).effect.display.blend_space, BlendSpace::Linear);
}

#[test]
fn alpha_is_applied_once_whether_or_not_the_image_is_premultiplied() {
    let shown = |pixel| texture(&imported(plist_holding(&png(2, 2, pixel))))[(0, 0)].0;
    assert_eq!(shown([102, 51, 0, 102]), [255, 127, 0, 102]);
    assert_eq!(shown([255, 127, 0, 102]), [255, 127, 0, 102]);
    assert_eq!(shown([10, 10, 10, 102]), [10, 10, 10, 102]);
    let half = imported(plist(&[("startColorAlpha", "0.5"), ("finishColorAlpha", "0.5")]));
    near(range_of(&half, 1.0, |particle| particle.color[3]), [0.5; 2], 0.01);
}

#[test]
fn embedded_images_are_known_by_their_bytes() {
    let image = RgbaImage::from_fn(3, 2, |x, y| [x as u8 * 100, y as u8 * 200, 7, 128].into());
    let [tiff, png] = [ImageFormat::Tiff, ImageFormat::Png].map(|format| encoded(&image, format));
    for packed in [gzipped(&tiff), gzipped(&png), png] {
        assert_eq!(texture(&imported(plist_holding(&packed))), image);
    }
}

#[test]
fn a_damaged_or_missing_image_gives_a_stand_in() {
    let damaged = imported(plist_holding(&gzipped(&png(8, 8, [9; 4]))[..30]));
    reports(&damaged, "stand-in: the embedded image cannot be used: its compressed data is damaged");
    assert_eq!(material(&damaged, 0).texture, Asset::builtin("soft_dot"));
    reports(&imported(plist(&[("textureFileName", "gone.png")])), "\"gone.png\" was not found");
    assert_eq!(texture(&imported(plist(&[("textureFileName", "..\\art\\SPARK.PNG")]))).width(), 20);
}

#[test]
fn binary_and_json_lists_give_the_same_effect() {
    let list = plist::Value::from_reader_xml(PLIST.as_bytes()).unwrap();
    let mut binary = Vec::new();
    list.to_writer_binary(&mut binary).unwrap();
    let entry = |(key, value): (&String, &plist::Value)| {
        let number = value.as_real().or(value.as_signed_integer().map(|whole| whole as f64));
        (key.clone(), number.map_or_else(|| value.as_string().into(), serde_json::Value::from))
    };
    let json = serde_json::Value::Object(list.as_dictionary().unwrap().iter().map(entry).collect());
    assert_eq!(imported(binary).effect, imported(PLIST).effect);
    assert_eq!(imported(json.to_string()).effect, imported(PLIST).effect);
}

#[test]
fn starling_has_y_down_and_keeps_the_textures_shape() {
    let import = imported(PEX);
    assert_eq!((import.format, material(&import, 0).blend), (Format::Starling, Blend::Alpha));
    assert_eq!(import.effect.emitters[0].as_emitter().unwrap().emission.rate, Value::constant(50.0));
    assert!(
        matches!(&import.effect.emitters[0].as_emitter().unwrap().renderer, Renderer::Billboard(it) if it.aspect == Value::constant(2.0))
    );
    reports(&import, "Y points down");
    for (t, particle) in aged(&import, 0, 3.0) {
        near(particle.position, [0.1 * t * t, 1.5 * t - 0.25 * t * t, 0.0], 0.01);
        near(particle.color, [1.0, 0.4, 0.2, 0.8], 0.01);
        near([particle.size], [0.3], 0.001);
    }
    let upright = imported(edited(PEX, &[("<angle", "<yCoordFlipped value=\"1\"/><angle")]));
    assert!(range_of(&upright, 1.0, |particle| particle.velocity[1])[1] < 0.0);
}

#[test]
fn an_empty_value_is_zero_and_starling_without_a_duration_is_endless() {
    assert_eq!(imported(plist(&[("gravityx", "")])).effect, imported(PLIST).effect);
    assert_eq!(imported(edited(PEX, &[("<duration value=\"-1\"/>", "")])).effect, imported(PEX).effect);
}

#[test]
fn starling_orbits_clockwise() {
    for (t, particle) in aged(&imported(edited(PEX, &[("Type value=\"0\"", "Type value=\"1\"")])), 0, 3.0) {
        let (sine, cosine) = (270.0 + 90.0 * t).to_radians().sin_cos();
        near(particle.position, [-cosine, sine, 0.0], 0.02);
    }
}
