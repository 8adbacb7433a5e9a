//! Keys against closed forms.

use motefx_effect::{Interpolation, Key, Track};

fn joined(interpolation: Interpolation, points: impl IntoIterator<Item = (f32, f32)>) -> Track {
    let mut track = Track::linear(points);
    track.keys.iter_mut().for_each(|key| key.interpolation = interpolation);
    track
}

fn at<const N: usize>(track: &Track, times: [f32; N]) -> [f32; N] {
    times.map(|time| track.sample(time)[0])
}

fn moments() -> impl Iterator<Item = f32> {
    (0..=200_u8).map(|step| f32::from(step) / 200.0)
}

#[test]
fn lines_join_keys_and_the_ends_hold() {
    let track = Track::linear([(3.0, 0.0), (1.0, 2.0), (2.0, 6.0)]);
    assert_eq!(at(&track, [0.0, 1.0, 1.25, 2.0, 2.5, 9.0]), [2.0, 2.0, 3.0, 6.0, 3.0, 0.0]);
    assert_eq!(Track::linear([(0.0, [0.0, 4.0, 8.0]), (1.0, [4.0, 0.0, 8.0])]).sample(0.25), [1.0, 3.0, 8.0, 0.0]);
}

#[test]
fn a_step_holds_until_the_next_key() {
    let track = joined(Interpolation::Step, [(0.0, 1.0), (0.5, 5.0), (1.0, 2.0)]);
    assert_eq!(at(&track, [0.0, 0.499, 0.5, 0.999, 1.0]), [1.0, 1.0, 5.0, 5.0, 2.0]);
}

#[test]
fn two_keys_at_one_time_make_a_step() {
    for interpolation in [Interpolation::Linear, Interpolation::Bezier] {
        let track = joined(interpolation, [(0.0, 1.0), (0.5, 1.0), (0.5, 3.0), (1.0, 3.0)]);
        assert_eq!(at(&track, [0.25, 0.499, 0.5, 0.75]), [1.0, 1.0, 3.0, 3.0]);
    }
}

#[test]
fn a_cubic_with_given_slopes_is_that_polynomial() {
    let mut track = joined(Interpolation::Bezier, [(1.0, 1.0), (3.0, 27.0)]);
    let slope = |value: f32| Some(Key::new(0.0, value).value);
    (track.keys[0].slope_out, track.keys[1].slope_in) = (slope(3.0), slope(27.0));
    for t in moments().map(|share| 1.0 + 2.0 * share) {
        assert!((track.sample(t)[0] - t.powi(3)).abs() < 1e-4, "at {t}");
    }
}

#[test]
fn a_cubic_between_two_plain_keys_is_a_smoothstep() {
    let track = joined(Interpolation::Bezier, [(0.0, 0.0), (1.0, 1.0)]);
    assert!(moments().all(|t| (track.sample(t)[0] - t * t * (3.0 - 2.0 * t)).abs() < 1e-6));
}

#[test]
fn chosen_slopes_never_overshoot_and_the_extent_holds_given_ones() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut track = joined(Interpolation::Bezier, (0..5).map(|_| (rng.f32(), rng.f32())).collect::<Vec<_>>());
        let values = || track.keys.iter().map(|key| key.value[0]);
        let range = values().fold(1.0, f32::min) - 1e-5..=values().fold(0.0, f32::max) + 1e-5;
        assert!(moments().all(|t| range.contains(&track.sample(t)[0])), "{track:?}");

        track.keys[1].slope_out = Some([rng.f32() * 100.0 - 50.0, 0.0, 0.0, 0.0]);
        let (low, high) = track.extent();
        assert!(moments().all(|t| (low[0] - 1e-4..=high[0] + 1e-4).contains(&track.sample(t)[0])), "{track:?}");
    }
}

/// Robert Penner's bounce, as it eases out.
fn bounce(t: f32) -> f32 {
    let arches = [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375), (9.0, 2.625, 0.984_375)];
    let (_, middle, least) = arches.into_iter().find(|arch| t < arch.0 / 2.75).expect("the last arch reaches past 1");
    7.5625 * (t - middle / 2.75).powi(2) + least
}

#[test]
fn each_easing_follows_its_formula_within_its_extent() {
    use motefx_effect::param::Choice;
    for variant in &Interpolation::Linear.variants()[3..] {
        let (family, ends) = variant.tag.split_once('_').unwrap();
        let ease_in = |t: f32| match family {
            "quadratic" => t.powi(2),
            "cubic" => t.powi(3),
            "quartic" => t.powi(4),
            "quintic" => t.powi(5),
            "back" => 2.8 * t.powi(3) - 1.8 * t.powi(2),
            _ => 1.0 - bounce(1.0 - t),
        };
        let mut interpolation = Interpolation::Linear;
        assert!(interpolation.select(variant.tag) && interpolation.is_easing());
        let track = joined(interpolation, [(1.0, 5.0), (3.0, 4.0)]);
        let (least, most) = track.extent();
        for t in moments() {
            let share = match ends {
                "in" => ease_in(t),
                "out" => 1.0 - ease_in(1.0 - t),
                _ if t < 0.5 => ease_in(2.0 * t) / 2.0,
                _ => 1.0 - ease_in(2.0 - 2.0 * t) / 2.0,
            };
            let found = track.sample(1.0 + 2.0 * t)[0];
            assert!((found - (5.0 - share)).abs() < 1e-4, "{} is {found} at {t}", variant.tag);
            assert!((least[0] - 1e-5..=most[0] + 1e-5).contains(&found), "{} at {t}", variant.tag);
        }
    }
}

#[test]
fn a_paths_spline_goes_through_its_points_by_the_usual_weights() {
    let (mut path, points) =
        (motefx_effect::model::PathModule::default(), [0.0, 16.0, 0.0, 32.0].map(|x| [x, 0.0, 0.0]));
    let along = |path: &motefx_effect::model::PathModule, place| path.point_at(&points, place)[0];
    assert_eq!([0.0, 0.5, 1.0, 1.5, 3.0].map(|place| along(&path, place)), [0.0, 11.0, 16.0, 7.0, 32.0]);
    path.closed = true;
    assert_eq!([0.5, 3.5, 4.0].map(|place| along(&path, place)), [7.0, 17.0, 0.0]);
    path.smooth = false;
    assert_eq!(along(&path, 3.25), 24.0);
    assert_eq!(path.point_at(&[], 1.0), [0.0; 3]);
}
