//! Threads are woken only for work that repays it. This is a program of its own, since it watches the global pool.

use std::sync::atomic::{AtomicU32, Ordering};

use motefx_sim::{DrawData, Instance, Manager, Options, Play, Program, Transform, View};

static ON_OTHER_THREADS: AtomicU32 = AtomicU32::new(0);

/// An instance reads its clock around each piece of work, on the thread that does it.
fn counting_clock() -> u64 {
    ON_OTHER_THREADS.fetch_add(rayon::current_thread_index().is_some().into(), Ordering::Relaxed);
    0
}

fn play(emission: &str, copies: usize) {
    let emitter = format!(r#"{{ "emission": {emission}, "lifetime": 1, "modules": [{{ "type": "noise" }}] }}"#);
    let file = format!(r#"{{ "version": 1, "emitters": [{emitter}] }}"#);
    let (program, mut options) = (Program::load(file.as_bytes()).expect("it is valid"), Options::default());
    options.threads = 4;
    options.clock = Some(counting_clock);
    let mut all: Vec<_> = (0..copies).map(|_| Instance::with_options(&program, &options).expect("memory")).collect();
    let mut draw = DrawData::new();
    for frame in 0..5 {
        all.iter_mut().for_each(|instance| instance.advance(if frame == 0 { 0.5 } else { 1.0 / 60.0 }));
        draw.fill(&all, &View::default());
        assert!(draw.particles().len() >= 50 * copies);
    }
}

#[test]
fn only_a_large_instance_wakes_other_threads() {
    play(r#"{ "rate": 100 }"#, 1000);
    play(r#"{ "rate": 20000 }"#, 1);
    // Its pools are large, but hold little so far.
    play(r#"{ "rate": 100, "bursts": [{ "time": 2, "count": 500000 }] }"#, 1);
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().expect("nothing has used the pool");
    play(r#"{ "rate": 200000 }"#, 1);
    assert!(ON_OTHER_THREADS.load(Ordering::Relaxed) > 0);
}

/// What a manager gives in each frame of a crowd that starts, moves and ends, as text and as bytes.
fn crowd(threads: usize, clock: fn() -> u64) -> Vec<(String, Vec<u8>)> {
    let sparks = r#"{ "emission": { "rate": 40 }, "lifetime": 0.3, "renderer": { "blend": "additive", "facing": "velocity" },
        "modules": [{ "type": "noise" }, { "type": "trail" }] }"#;
    let smoke = r#"{ "emission": { "rate": 30 }, "lifetime": 0.4, "size_axes": [1, 2, 1] }"#;
    let programs = [r#""prewarm": true"#, r#""looping": false"#].map(|how| {
        let file = format!(r#"{{ "version": 1, "duration": 0.2, {how}, "emitters": [{smoke}, {sparks}] }}"#);
        Program::load(file.as_bytes()).expect("it is valid")
    });
    let mut options = Options::default();
    (options.threads, options.event_capacity, options.clock) = (threads, 16, Some(clock));
    let (mut manager, mut draw, mut rng) =
        (Manager::with_options(&options), DrawData::new(), fastrand::Rng::with_seed(1));
    let frame = |_| {
        for program in programs.iter().chain(&programs) {
            let place = Transform::at([rng.f32() * 40.0 - 20.0, 0.0, -5.0 - rng.f32() * 40.0]);
            manager.play(program, &Play::at(place)).expect("memory");
        }
        manager.update(1.0 / 30.0, &[]);
        manager.fill(&mut draw, &View::default(), u32::MAX);
        let batches =
            Vec::from_iter(draw.batches().iter().map(|own| (own.layer_index, &own.records, own.first_detail)));
        let records: [&[u8]; 3] = [
            bytemuck::cast_slice(draw.particles()),
            bytemuck::cast_slice(draw.details()),
            bytemuck::cast_slice(draw.strip_points()),
        ];
        (format!("{batches:?} {:?}", manager.events()), records.concat())
    };
    (0..40).map(frame).collect()
}

#[test]
fn a_manager_that_is_called_from_within_the_pool_allocates_nothing() {
    let file = br#"{ "version": 1, "prewarm": true, "emitters": [{ "lifetime": 0.3 }, { "modules": [{ "type": "light" }] }] }"#;
    let (program, mut options) = (Program::load(file).expect("it is valid"), Options::default());
    options.threads = 2;
    let (mut manager, mut draw) = (Manager::with_options(&options), DrawData::new());
    for index in 0..40_u8 {
        manager.play(&program, &Play::at(Transform::at([0.0, 0.0, -5.0 - f32::from(index)]))).expect("memory");
    }
    let mut frame = |_| {
        manager.update(1.0 / 60.0, &[]);
        manager.fill(&mut draw, &View::default(), u32::MAX);
    };
    let counted = rayon::ThreadPoolBuilder::new().num_threads(2).build().expect("threads").install(|| {
        (0..10).for_each(&mut frame);
        allocation_counter::measure(|| (0..100).for_each(frame))
    });
    assert!(draw.batches().len() >= 40 && draw.lights().len() >= 40);
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_manager_gives_the_same_list_and_events_on_any_number_of_threads() {
    static SEEN: AtomicU32 = AtomicU32::new(0);
    fn note_thread() -> u64 {
        SEEN.fetch_or(rayon::current_thread_index().map_or(0, |index| 1 << index), Ordering::Relaxed);
        if SEEN.load(Ordering::Relaxed).count_ones() < 2 && rayon::current_thread_index().is_some() {
            std::thread::yield_now();
        }
        0
    }
    let (alone, pool) = (crowd(1, || 0), rayon::ThreadPoolBuilder::new().num_threads(3).build().expect("threads"));
    let (text, records) = &alone[39];
    assert!(text.contains("Finished") && text.contains("Death") && records.len() > 200_000, "{}", records.len());
    for (threads, clock) in [(2, (|| 0) as fn() -> u64), (3, || 0), (16, note_thread)] {
        let is_same = pool.install(|| crowd(threads, clock)) == alone;
        assert!(is_same, "on {threads} threads");
    }
    assert!(SEEN.load(Ordering::Relaxed).count_ones() > 1);
}
