//! Noise and curl noise, both as a sum of plane waves with random directions.
//!
//! Waves need no lattice and no hash for each particle. One that sways across its own direction has no divergence, so
//! the curl needs no derivatives, and whole numbers of periods make a loop close.

use super::prelude::*;
use crate::random::{mix as mix_bits, uniform};
use crate::time::UNITS_PER_SECOND;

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

#[cfg(feature = "gpu")]
impl Uniform for Vec<Wave> {
    /// Each wave takes two rows of the tables: its heading and salt, and its sway and rate.
    fn write(&self, name: &'static str, _: &Scene<'_>, out: &mut Writer<'_>) {
        let rows = self.iter().flat_map(|wave| [row(wave.heading, wave.salt), row(wave.sway, wave.rate)]);
        let [first, end] = out.table(2 * self.len(), rows);
        out.record(name, "Waves", |out| out.whole("first", first).whole("end", end));
    }
}

fn on_sphere(height: f32, turns: f32) -> Vec3 {
    let ((sine, cosine), radius) =
        (libm::sincosf(turns * std::f32::consts::TAU), (1.0 - height * height).max(0.0).sqrt());
    Vec3::new(radius * cosine, radius * sine, height)
}

fn waves(field: &model::NoiseField, curl: bool, &Context { salt, timebase, .. }: &Context<'_>) -> Vec<Wave> {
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
        let frequency = timebase.periodic(field.frequency * (0.5 + random(3)) * fineness.sqrt());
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

parameters! {
    /// A smooth random vector at every place and time.
    pub struct NoiseField(field: &model::NoiseField, curl: bool, context: &Context<'_>; fields) {
        waves: Vec<Wave> = waves(field, curl, context);
        axes: Vector = Vector::new(&field.axes, SIGNED, fields);
    }
    wgsl = "
        fn sample_noise(own: NoiseField) -> vec3f {
            let place = middle() * (1.0 / values.scene.scale);
            var sum = vec3f(0.0);
            for (var row = own.waves.first; row < own.waves.end; row += 2u) {
                let heading = tables[row];
                let sway = tables[row + 1u];
                let phase = bitcast<i32>(values.scene.seed * heading.w + values.scene.phase_time * sway.w);
                let turns = dot(place, bitcast<vec3f>(heading.xyz)) + f32(phase) * (1.0 / 4294967296.0);
                sum += bitcast<vec3f>(sway.xyz) * wave(turns);
            }
            return sum * own.axes;
        }
    ";
}

impl NoiseField {
    fn longest(&self, setting: &Setting<'_>) -> f32 {
        let sum: f32 = self.waves.iter().map(|wave| wave.sway.length()).sum();
        sum * setting.ranges.extent(self.axes.0).max_element()
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, scene: &Scene<'_>, motion: &Motion<'_, S>, strength: Field, curve: &Curve) -> V3<S> {
        let simd = motion.key.simd;
        let place = motion.middle() * (1.0 / scene.scale());
        let mut sum = V3::splat(simd, Vec3::ZERO);
        for Wave { heading, sway, salt, rate } in &self.waves {
            let phase = scene.seed.wrapping_mul(*salt).wrapping_add(scene.phase_time.wrapping_mul(*rate));
            let turns = place.dot(V3::splat(simd, *heading)) + phase as i32 as f32 * (1.0 / WHOLE_TURN as f32);
            sum += V3::splat(simd, *sway) * wave(turns);
        }
        let strength = strength.number(scene.slots, motion.key) * curve.number(motion.t, motion.key);
        sum * (self.axes.get(scene.slots) * scene.scale()) * strength
    }
}

mover! {
    /// `a += N(p) * axes * strength * C`
    pub struct Noise(module, context, fields) {
        field: NoiseField = NoiseField::new(&module.field, false, context, fields);
        strength: Field, stream 1 = fields.number(&module.strength, SIGNED);
        curve: Curve, stream 3 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        motion.acceleration += sample_noise(own.field) * scaled_over_life(own.strength, own.curve);
    ";
}

impl Move for Noise {
    const STAGE: Stage = Stage::Force;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        motion.acceleration += self.field.sample(scene, motion, self.strength, &self.curve);
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.acceleration += self.field.longest(setting) * setting.scaled_over_life(self.strength, &self.curve);
    }
}

mover! {
    /// `move += N(p) * axes * speed * C * h`
    pub struct CurlNoise(module, context, fields) {
        field: NoiseField = NoiseField::new(&module.field, true, context, fields);
        speed: Field, stream 1 = fields.number(&module.speed, SIGNED);
        curve: Curve, stream 3 = Curve::new(&module.curve, fields);
    }
    wgsl = "
        motion.shift += sample_noise(own.field) * (scaled_over_life(own.speed, own.curve) * motion.time);
    ";
}

impl Move for CurlNoise {
    const STAGE: Stage = Stage::Offset;

    #[inline(always)]
    fn apply<S: Simd>(&self, scene: &Scene<'_>, motion: &mut Motion<'_, S>) {
        motion.shift += self.field.sample(scene, motion, self.speed, &self.curve) * motion.time;
    }

    fn bound(&self, setting: &Setting<'_>, envelope: &mut Envelope) {
        envelope.drift += self.field.longest(setting) * setting.scaled_over_life(self.speed, &self.curve);
    }
}
