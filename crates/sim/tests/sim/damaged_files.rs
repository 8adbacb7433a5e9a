//! Whatever the loader lets through must play.

use fastrand::Rng;

use crate::support::*;

const NUMBERS: [f64; 12] = [0.0, 1.0, -1.0, 1e-30, 1e-6, 0.01, 0.999_999, 255.0, 3600.0, 1e6, 1e30, 4_294_967_295.0];

/// Replaces or removes something, or puts a part of `donor` in its place.
fn damage(json: &mut Value, donor: &Value, rng: &mut Rng) {
    let child = match json {
        Value::Array(items) if rng.u32(0..12) > 0 => rng.choice(items.iter_mut()),
        Value::Object(object) if rng.u32(0..12) > 0 => rng.choice(object.values_mut()),
        _ => None,
    };
    if let Some(child) = child {
        return damage(child, donor, rng);
    }
    let number = NUMBERS[rng.usize(..NUMBERS.len())];
    *json = match (&*json, rng.u32(0..8)) {
        (Value::Array(items), _) => items.iter().chain(items).take(rng.usize(..=2 * items.len())).cloned().collect(),
        (Value::Object(object), _) => Value::Object(object.clone().into_iter().filter(|_| rng.bool()).collect()),
        (_, 0) => json!({ "min": 0, "max": number }),
        (_, 1) => json!({ "keys": [{ "t": 0, "value": number }, { "t": 0, "value": 0 }] }),
        (Value::String(_), _) => donor["emitters"][rng.usize(..4)]["name"].clone(),
        _ => json!(number),
    };
}

/// `MOTEFX_FUZZ` sets the number of files for a longer run.
#[test]
fn a_damaged_file_is_refused_or_plays_with_finite_values() {
    let count = std::env::var("MOTEFX_FUZZ").map_or(1500, |count| count.parse().unwrap());
    let (whole, mut played) = (with(fireworks(), json!({ "version": 1 })), 0);
    for seed in 0..count {
        let (mut file, mut rng) = (whole.clone(), Rng::with_seed(seed));
        (0..rng.u32(1..4)).for_each(|_| damage(&mut file, &whole, &mut rng));
        let loaded = Program::load(file.to_string().as_bytes());
        let Some(program) = loaded.ok().filter(|program| program.capacity() < 100_000) else { continue };
        let mut instance = Instance::new(&program).unwrap();
        play(&mut instance, 1.0, 9.0);
        let finite = |position: [f32; 3]| Vec3::from(position).is_finite();
        assert!(draw(&instance).particles().iter().all(|particle| finite(particle.position)), "{file}");
        assert!(instance.bounds().is_none_or(|bounds| finite(bounds.min) && finite(bounds.max)), "{file}");
        played += 1;
    }
    assert!(played > count / 20 && played < count, "{played} of {count} played");
}
