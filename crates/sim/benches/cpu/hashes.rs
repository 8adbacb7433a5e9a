//! Hashes of what each preset shows. Compare them before and after tuning, which must change no bit.

use std::hash::{DefaultHasher, Hash, Hasher};

use motefx_sim::{DrawData, Instance, Transform};

use crate::scene::camera;
use crate::{Outcome, Preset, Settings};

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// One hash of the records in their order, and one of them in any.
fn hashes_of(draw: &DrawData) -> [u64; 2] {
    let all: [&[[u32; 8]]; 3] = [
        bytemuck::cast_slice(draw.particles()),
        bytemuck::cast_slice(draw.details()),
        bytemuck::cast_slice(draw.strip_points()),
    ];
    let batches = draw.batches().iter().map(|own| (own.layer_index, &own.records, format!("{:?}", own.shading)));
    [hash_of((all, Vec::from_iter(batches))), all.into_iter().flatten().map(hash_of).fold(0, u64::wrapping_add)]
}

pub fn run(settings: &Settings, presets: &[Preset]) -> Outcome {
    let (view, _) = camera([3.0, 4.0, 12.0].into(), [0.0; 3].into());
    for Preset { name, program } in presets.iter().filter(|_| settings.words.iter().any(|word| word == "hashes")) {
        let mut copies = (0..4).map(|_| Instance::new(program)).collect::<Result<Vec<_>, _>>()?;
        (1..).zip(&mut copies).for_each(|(seed, copy)| copy.set_seed(seed));
        copies[2].teleport(Transform::at([-9.0, 0.0, -4.0]))?;
        copies[2].set_density(0.6);
        let (mut draw, mut sums) = (DrawData::new(), [0; 6]);
        for frame in 0..200_u8 {
            let along = f32::from(frame.min(150)) / 50.0;
            let (position, rotation) = ([along * 3.0, 0.0, -along], [0.1 * along, 0.3 * along, 0.0, 1.0]);
            copies[1].set_transform(Transform { position, rotation, scale: 1.0 + along.min(1.0) })?;
            copies[3].set_transform(Transform::at([2000.0 + along, 0.0, 0.0]))?;
            match frame {
                90 => copies[2].seek(0.4),
                120 => copies[3].stop(),
                _ => {}
            }
            (0..).zip(&mut copies).for_each(|(index, copy)| copy.advance(1.0 / [60.0, 47.0, 83.0, 25.0][index]));
            if frame % 7 != 3 {
                continue;
            }
            let mut add = |first: usize, hashes: &[u64]| {
                sums[first..].iter_mut().zip(hashes).for_each(|(sum, own)| *sum = hash_of((*sum, own)));
            };
            for copy in &copies {
                draw.fill([copy], &view);
                add(0, &[copy.hash(), hash_of(format!("{:?}", copy.bounds()))]);
                add(2, &hashes_of(&draw));
            }
            draw.fill(&copies, &view);
            add(4, &hashes_of(&draw));
        }
        let [state, bounds, order, records, scene_order, scene_records] = sums.map(|sum| sum >> 32);
        println!(
            "{name:<26} state={state:08x} bounds={bounds:08x} records={records:08x} order={order:08x} \
             scene_records={scene_records:08x} scene_order={scene_order:08x}"
        );
    }
    Ok(())
}
