//! Makes a whole effect larger or slower, by the units that its fields are declared in.

use motefx_effect::model::{ModuleKind, Renderer, Sizing};
use motefx_effect::param::{Info, Param, walk};
use motefx_effect::{Channel, Effect, Path, Value, limits};

use super::tidy;

/// The effect with every length multiplied by `length` and every time by `time`. Values stop at their limits.
pub fn rescaled(original: &Effect, length: f64, time: f64) -> Effect {
    let mut effect = original.clone();
    walk(&mut effect, &Path::default(), &mut |_, info, param| {
        let factor = length.powi(info.unit.length) * time.powi(info.unit.time);
        match param {
            Param::Numbers(numbers) => scale(numbers, factor, info.limit),
            Param::Value(value) => scale_value(value, info, factor, time),
            _ => {}
        }
    });
    // The backdrop is what the effect's size is judged by. Its animations keep in step.
    effect.backdrop.clone_from(&original.backdrop);
    for model in &mut effect.backdrop.models {
        scale(std::slice::from_mut(&mut model.delay), time, [0.0, limits::SECONDS.into()]);
        scale(std::slice::from_mut(&mut model.speed), time.recip(), [0.01, 100.0]);
    }
    let sized_by_parent: Vec<u32> = (original.all_emitters().flat_map(|emitter| emitter.active_modules()))
        .filter_map(|module| match &module.kind {
            ModuleKind::SubEmitter(sub) if sub.inherit_size => sub.emitter.0,
            _ => None,
        })
        .collect();
    for emitter in effect.all_emitters_mut() {
        let in_pixels = matches!(&emitter.renderer, Renderer::PointSprite(sprite) if sprite.sizing == Sizing::Pixels);
        if in_pixels || sized_by_parent.contains(&emitter.id) {
            // These sizes are not lengths after all.
            for channel in emitter.size.channels_mut() {
                scale_channel(channel, 1, 1.0 / length, [0.0, 1e6], 1.0);
            }
        }
    }
    effect.for_each_item_mut(|item| {
        if item.timing().period > 0.0 {
            item.timing_mut().period = item.timing().period.max(0.01);
        }
        // A part's lengths are in another file.
        for channel in item.as_part_mut().into_iter().flat_map(|part| part.transform.scale.channels_mut()) {
            scale_channel(channel, 3, length, [-1000.0, 1000.0], 1.0);
        }
    });
    effect
}

fn scale(numbers: &mut [f32], factor: f64, [low, high]: [f64; 2]) {
    if factor != 1.0 {
        numbers.iter_mut().for_each(|number| *number = tidy((f64::from(*number) * factor).clamp(low, high)));
    }
}

fn scale_value(value: &mut Value, info: &Info, factor: f64, time: f64) {
    value.channels_mut().for_each(|channel| scale_channel(channel, info.kind.components(), factor, info.limit, time));
}

fn scale_channel(channel: &mut Channel, components: usize, factor: f64, limit: [f64; 2], time: f64) {
    match channel {
        Channel::Constant(constant) => scale(&mut constant[..components], factor, limit),
        Channel::Keyed(track) => {
            for key in &mut track.keys {
                scale(std::slice::from_mut(&mut key.t), time, [0.0, limits::SECONDS.into()]);
                scale(&mut key.value[..components], factor, limit);
                for slope in key.slope_in.iter_mut().chain(&mut key.slope_out) {
                    scale(slope, factor / time, [-1e9, 1e9]);
                }
            }
        }
    }
}
