//! Every vector width that this processor has is reached, and gives the same bits.

use std::sync::Arc;

use crate::support::*;

/// The widths that the processor has, asked of the system and not of the simulator.
pub fn available() -> Vec<u32> {
    let mut widths = vec![128];
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! has {
            ($($feature:tt)+) => { $(std::arch::is_x86_feature_detected!($feature))&&+ };
        }
        widths.extend(has!("avx2" "bmi2" "fma").then_some(256));
        // The kernels use the AVX-512 of Ice Lake and Zen 4, which the first processors to have that name lack.
        widths.extend(has!("avx512f" "avx512vl" "avx512vbmi2" "gfni" "vaes").then_some(512));
    }
    widths
}

/// An instance that uses exactly this width.
fn at_width(program: &Arc<Program>, bits: u32, threads: usize) -> Instance {
    let mut options = Options::default();
    (options.vector_bits, options.threads, options.particles_per_thread) = (Some(bits), threads, Some(1));
    let instance = Instance::with_options(program, &options).expect("memory");
    assert_eq!(instance.vector_bits(), bits, "the processor has this width, but the build does not reach it");
    instance
}

#[test]
fn the_widest_is_the_default() {
    println!("this processor has the widths {:?}", available());
    assert_eq!(Some(&instance(fountain(1)).vector_bits()), available().last());
}

#[test]
fn every_width_and_thread_count_gives_the_same_bits() {
    let key = |index: u16| json!({ "t": f32::from(index) / 99.0, "value": 1 + index % 3 });
    let long_curve = json!({ "type": "size_over_life", "curve": (0..100).map(key).collect::<Vec<_>>() });
    let records = |instance: &Instance| {
        let draw = draw(instance);
        let mut records = bytemuck::cast_slice::<_, [u32; 8]>(draw.particles()).to_vec();
        records.sort_unstable();
        (instance.hash(), instance.particles(), records, draw.strip_points().to_vec(), instance.bounds())
    };
    for effect in [fountain(3000), fireworks(), alone(json!({ "emission": { "rate": 99 }, "modules": [long_curve] }))] {
        let program = compile(effect);
        let mut plain = at_width(&program, 128, 1);
        plain.seek(4.01);
        for (bits, threads) in available().into_iter().flat_map(|bits| [(bits, 1), (bits, 3)]) {
            let mut varied = at_width(&program, bits, threads);
            play(&mut varied, 4.01, 60.0);
            assert!(records(&varied) == records(&plain), "{bits} bits on {threads} threads");
        }
    }
}

/// The frozen export uses every field of the format.
#[test]
fn every_width_plays_and_draws_every_field_alike() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/frozen/version-1/exported.json");
    let program = Program::load(&std::fs::read(path).unwrap()).unwrap();
    for time in [0.45, 1.303, 2.6] {
        let shown = |bits| {
            let mut instance = at_width(&program, bits, 1);
            instance.seek(time);
            let draw = draw(&instance);
            assert!(draw.particles().len() > 100);
            (instance.hash(), draw.particles().to_vec(), draw.details().to_vec(), draw.strip_points().to_vec())
        };
        let narrowest = shown(128);
        available().into_iter().for_each(|bits| assert!(shown(bits) == narrowest, "{bits} bits at {time}"));
    }
}
