//! Seeded mutations of each fixture. `MOTEFX_FUZZ_ROUNDS` runs more of them, and `MOTEFX_FUZZ_SEEDS` names a folder of
//! further files to mutate.

use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;
use image::{ImageFormat, RgbaImage};
use motefx_effect::Effect;
use motefx_import::Options;
use motefx_sim::Instance;

use crate::designer::plist_holding;
use crate::support::*;

const NUMBERS: [&str; 16] =
    ["0", "-1", "1", "2", "3", "4", "5", "6", "0.5", "-360", "1e-30", "1e30", "-3e38", "4294967296", "99999", "0.0001"];
const WORDS: [&str; 12] = ["true", "false", "null", "nan", "\"\"", "[]", "{}", "é", "ellipse", "line", "ring", "burst"];
/// Settings that the fixtures leave at their defaults, and so would never be mutated.
const GODOT_SETTINGS: [&str; 22] = [
    "emission_shape",
    "emission_ring_radius",
    "explosiveness",
    "speed_scale",
    "preprocess",
    "lifetime",
    "lifetime_randomness",
    "turbulence_enabled",
    "hue_variation_max",
    "orbit_velocity_max",
    "radial_velocity_max",
    "damping_max",
    "particle_flag_damping_as_friction",
    "particle_flag_rotate_y",
    "particle_flag_align_y",
    "angle_max",
    "collision_mode",
    "sub_emitter_mode",
    "trail_enabled",
    "rotation",
    "particles_anim_h_frames",
    "anim_speed_max",
];

/// A random run of bytes that are all `wanted`.
fn run_of(file: &[u8], random: &mut Rng, wanted: fn(&u8) -> bool) -> std::ops::Range<usize> {
    let from = random.usize(..=file.len());
    let start = file[from..].iter().position(wanted).map_or(from, |offset| from + offset);
    start..start + file[start..].iter().take_while(|byte| wanted(byte)).count()
}

fn mutate(file: &mut Vec<u8>, random: &mut Rng) {
    let number = NUMBERS[random.usize(..NUMBERS.len())];
    let line = run_of(file, random, |&byte| byte == b'\n');
    let (place, new): (_, Vec<u8>) = match random.u32(..16) {
        0 => (random.usize(..=file.len())..file.len(), Vec::new()),
        1 => {
            let at = random.usize(..=file.len());
            (at..file.len().min(at + 1), vec![random.u8(..)])
        }
        2 => (line.end..line.end + file[line.end..].iter().take_while(|&&byte| byte != b'\n').count(), Vec::new()),
        3 => (line, file[run_of(file, random, |&byte| byte != b'\n')].to_vec()),
        4 | 5 => (run_of(file, random, u8::is_ascii_alphabetic), WORDS[random.usize(..WORDS.len())].into()),
        6..=10 if file.starts_with(b"[gd_") => {
            (line, format!("\n{} = {number}\n", GODOT_SETTINGS[random.usize(..GODOT_SETTINGS.len())]).into())
        }
        _ => (run_of(file, random, |byte| byte.is_ascii_digit() || *byte == b'.'), number.into()),
    };
    file.splice(place, new);
}

/// Returns whether it imported.
fn check(file: &[u8], path: &Path) -> bool {
    let Ok(import) = motefx_import::import(file, Some(path), &Options::default()) else { return false };
    Effect::parse(import.effect.to_json().as_bytes()).expect("the saved effect opens");
    let program = compile(&import.effect);
    if program.capacity() < 5_000 && !import.effect.prewarm {
        Instance::new(&program).expect("the effect plays").advance(0.05);
    }
    true
}

fn rounds() -> u64 {
    std::env::var("MOTEFX_FUZZ_ROUNDS").map_or(100, |rounds| rounds.parse().expect("a whole number"))
}

fn fuzz(seed: &[u8], path: &Path) {
    let rounds = rounds();
    let mut imports = 0;
    for round in 0..rounds {
        let (mut random, mut file) = (Rng::with_seed(round), seed.to_vec());
        (0..random.u32(1..6)).for_each(|_| mutate(&mut file, &mut random));
        let text = || String::from_utf8_lossy(&file);
        imports +=
            u64::from(catch_unwind(|| check(&file, path)).unwrap_or_else(|_| panic!("round {round}:\n{}", text())));
    }
    assert!(imports * 20 >= rounds, "only {imports} of {rounds} mutations of {} got past the reader", path.display());
}

#[test]
fn any_mutation_gives_an_error_or_an_effect_that_plays() {
    let folder = Folder::new();
    for seed in ALL.into_iter().chain([crate::effekseer::SAMPLE]) {
        fuzz(seed.as_bytes(), &folder.0.path().join("effect"));
    }
    for folder in std::env::var_os("MOTEFX_FUZZ_SEEDS").iter() {
        for entry in std::fs::read_dir(folder).expect("the folder of seeds is there").flatten() {
            fuzz(&std::fs::read(entry.path()).expect("the seed is a file"), &entry.path());
        }
    }
}

#[test]
fn any_mutation_of_an_embedded_image_still_imports() {
    let image = RgbaImage::from_fn(4, 4, |x, y| [x as u8 * 60, y as u8 * 60, 9, 200].into());
    let seeds = [ImageFormat::Tiff, ImageFormat::WebP, ImageFormat::Png].map(|format| encoded(&image, format));
    for round in 0..rounds() {
        let (mut random, mut file) = (Rng::with_seed(round), seeds[round as usize % seeds.len()].clone());
        for _ in 0..random.u32(1..4) {
            let at = random.usize(..file.len());
            file[at] = random.u8(..);
        }
        assert!(check(plist_holding(&file).as_bytes(), Path::new("effect")), "round {round}");
    }
}
