use crate::support::*;

#[test]
fn playing_seeking_and_drawing_allocate_nothing() {
    let mut options = Options::default();
    options.event_capacity = 64;
    let mut all =
        [fireworks(), fountain(2000)].map(|effect| Instance::with_options(&compile(effect), &options).unwrap());
    let mut draw = DrawData::new();
    // The first fill sizes the draw data, although nothing has been born.
    draw.fill(&all, &View::default());
    let counted = allocation_counter::measure(|| {
        for frame in 0..600 {
            all[0].set_parameter("heat", &[frame as f32 / 300.0]).unwrap();
            all[0].emit(0, 1).unwrap();
            for instance in &mut all {
                instance.set_transform(Transform::at([frame as f32 * 0.01, 0.0, 0.0])).unwrap();
                if frame % 250 == 249 {
                    instance.seek(3600.0)
                } else {
                    instance.advance(1.0 / 90.0)
                }
                std::hint::black_box((instance.bounds(), instance.live(), instance.is_finished(), instance.stats(0)));
            }
            draw.fill(&all, &View::default());
        }
    });
    assert!(draw.particles().len() > 4000 && !draw.strip_points().is_empty());
    assert_eq!(counted.count_total, 0);
}

#[test]
fn the_reported_bytes_are_the_allocated_ones_and_under_80_a_particle() {
    let (program, mut reported) = (compile(fountain(50_000)), 0);
    let counted = allocation_counter::measure(|| {
        let mut spray = Instance::new(&program).unwrap();
        spray.seek(3.0);
        reported = spray.allocated_bytes() + draw(&spray).allocated_bytes();
    });
    near(reported as f32, counted.bytes_max as f32, 2000.0);
    assert!(reported <= 80 * program.capacity());
}
