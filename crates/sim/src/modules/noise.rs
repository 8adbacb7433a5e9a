//! Noise and curl noise, both as a sum of plane waves with random directions.
//!
//! Waves need no lattice and no hash for each particle. One that sways across its own direction has no divergence, so
//! the curl needs no derivatives, and whole numbers of periods make a loop close.

use super::prelude::*;
use crate::random::{mix as mix_bits, uniform};
use crate::time::{Calendar, UNITS_PER_SECOND};

const WAVES_PER_OCTAVE: u32 = 7;
/// The mean of the square of [`wave`].
const WAVE_POWER: f32 = 8.0 / 15.0;
const WHOLE_TURN: f64 = 4_294_967_296.0;

#[derive(Clone, Debug)]
pub struct Wave {
    /// Turns of phase for each metre along each axis.
    pub heading: Vec3,
    pub sway: Vec3,
    /// The phase is `seed * salt + time * rate`, where 2³² is a turn, so it wraps with no loss at any time.
    pub salt: u32,
    pub rate: u32,
}

#[derive(Clone, Debug)]
pub struct Waves {
    pub waves: Vec<Wave>,
    pub axes: Field,
    pub strength: Field,
    pub curve: Curve,
}

fn on_sphere(height: f32, turns: f32) -> Vec3 {
    let ((sine, cosine), radius) =
        (libm::sincosf(turns * std::f32::consts::TAU), (1.0 - height * height).max(0.0).sqrt());
    Vec3::new(radius * cosine, radius * sine, height)
}

fn waves(field: &model::NoiseField, curl: bool, salt: u32, calendar: &Calendar) -> Vec<Wave> {
    let flat = field.axes.as_constant().is_some_and(|axes| axes[2] == 0.0);
    let power: f32 =
        (0..field.octaves).map(|octave| WAVES_PER_OCTAVE as f32 * WAVE_POWER / (1 << (2 * octave)) as f32).sum();
    let wave = |number: u32| {
        let (octave, place) = (number / WAVES_PER_OCTAVE, (number % WAVES_PER_OCTAVE) as f32);
        let random = |part: u32| uniform(mix_bits(salt, number), mix_bits(0, part));
        // Directions are spread evenly and then disturbed, so that no axis is left still by chance.
        let share = (place + random(0)) / WAVES_PER_OCTAVE as f32;
        let heading = if flat {
            on_sphere(0.0, share / 2.0)
        } else {
            on_sphere(share, place * 0.618_034 + uniform(salt, octave))
        };
        let free =
            on_sphere(if flat { 0.0 } else { 2.0 * ((place * 0.381_966 + random(1) * 0.2) % 1.0) - 1.0 }, share * 3.0);
        let sway = if curl { direction(heading.cross(if flat { Vec3::Z } else { free })) } else { free };
        let fineness = (1 << octave) as f32;
        let frequency = calendar.periodic(field.frequency * (0.5 + random(3)) * fineness.sqrt());
        let rate = (frequency * WHOLE_TURN / UNITS_PER_SECOND as f64 + 0.5) as u32;
        Wave {
            heading: heading * (fineness * (0.35 + 0.35 * random(2)) / field.scale),
            sway: sway / (fineness * power.sqrt()),
            salt: mix_bits(salt, !number) | 1,
            rate: if number.is_multiple_of(2) { rate } else { rate.wrapping_neg() },
        }
    };
    (0..field.octaves * WAVES_PER_OCTAVE).map(wave).collect()
}

impl Waves {
    fn new(waves: Vec<Wave>, strength: &Value, axes: &Value, curve: &Profile, fields: &mut Fields<'_>) -> Self {
        Self {
            waves,
            strength: fields.number(strength, SIGNED),
            axes: fields.vector(axes),
            curve: Curve::new(curve, fields),
        }
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, scene: &Scene<'_>, motion: &Motion<S>) -> V3<S> {
        let simd = motion.key.simd;
        let place = motion.middle() * (1.0 / scene.scale());
        let mut sum = V3::splat(simd, Vec3::ZERO);
        for Wave { heading, sway, salt, rate } in &self.waves {
            let phase = scene.seed.wrapping_mul(*salt).wrapping_add(scene.phase_time.wrapping_mul(*rate));
            let turns = place.dot(V3::splat(simd, *heading)) + phase as i32 as f32 * (1.0 / WHOLE_TURN as f32);
            sum += V3::splat(simd, *sway) * wave(turns);
        }
        let strength = self.strength.number(scene.slots, motion.key) * self.curve.number(motion.t, motion.key);
        sum * (self.axes.shared_vector(scene.slots) * scene.scale()) * strength
    }
}

#[derive(Clone, Debug)]
pub struct Noise(pub Waves);

impl Noise {
    pub const STAGE: Stage = Stage::Force;

    pub fn new(module: &model::Noise, salt: u32, calendar: &Calendar, fields: &mut Fields<'_>) -> Self {
        Self(Waves::new(
            waves(&module.field, false, salt, calendar),
            &module.strength,
            &module.field.axes,
            &module.curve,
            fields,
        ))
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        motion.acceleration += self.0.sample(scene, motion);
    }
}

#[derive(Clone, Debug)]
pub struct Curl(pub Waves);

impl Curl {
    pub const STAGE: Stage = Stage::Carry;

    pub fn new(module: &model::CurlNoise, salt: u32, calendar: &Calendar, fields: &mut Fields<'_>) -> Self {
        Self(Waves::new(
            waves(&module.field, true, salt, calendar),
            &module.speed,
            &module.field.axes,
            &module.curve,
            fields,
        ))
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<S>) {
        motion.shift += self.0.sample(scene, motion) * motion.time;
    }
}
