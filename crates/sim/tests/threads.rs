//! Threads are woken only for work that repays it. This is a program of its own, since it watches the global pool.

use std::sync::atomic::{AtomicU32, Ordering};

use motefx_sim::{DrawData, Instance, Options, Program, View};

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
