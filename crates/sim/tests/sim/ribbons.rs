//! Where a ribbon breaks.

use crate::support::*;

/// A ribbon that is laid along X at a metre a second, so that a point's X is the time of its birth.
fn ribbon(changes: Value) -> Value {
    let emitter = json!({
        "emission": { "rate": { "value": 100, "parameter": "heat" } }, "shape": { "type": "point" }, "speed": 0,
        "lifetime": 100, "renderer": { "type": "ribbon" },
    });
    json!({ "duration": 2, "parameters": [{ "name": "heat" }], "emitters": [with(emitter, changes)] })
}

/// Plays to 3 s while `game` acts before each frame. Returns the least and the most X of each strip.
fn pieces(effect: Value, game: impl Fn(&mut Instance, f64)) -> Vec<[f32; 2]> {
    let mut laid = instance(effect);
    play_with(&mut laid, 3.0, 60.0, |laid, time| {
        laid.set_transform(Transform::at([time as f32, 0.0, 0.0])).expect("it is in range");
        game(laid, time);
    });
    let draw = draw(&laid);
    let strips = draw.strip_points().split_inclusive(|point| point.ends & StripPoint::LAST != 0);
    let span = |strip: &[StripPoint]| {
        let (head, tail) = (strip[0], strip[strip.len() - 1]);
        assert_eq!((head.ends, head.u, tail.u), (StripPoint::FIRST, 0.0, 1.0));
        [tail.position[0], head.position[0]]
    };
    strips.rev().map(span).collect()
}

#[track_caller]
fn assert_spans(pieces: Vec<[f32; 2]>, expected: &[[f32; 2]]) {
    let close = pieces.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 0.04);
    assert!(close && pieces.len() == expected.len(), "{pieces:?} is not {expected:?}");
}

fn stepped_rate(keys: &[(f32, f32)]) -> Value {
    let keys: Vec<_> = keys.iter().map(|(t, rate)| json!({ "t": t, "value": rate, "interpolation": "step" })).collect();
    json!({ "emission": { "rate": { "keys": keys } } })
}

#[test]
fn it_breaks_where_the_rate_or_the_timing_pauses() {
    for (changes, expected) in [
        (stepped_rate(&[(0.0, 300.0), (1.205, 0.0), (1.51, 300.0)]), &[[0.0, 1.2], [1.5, 3.0]][..]),
        (stepped_rate(&[(0.0, 300.0), (1.21, 0.0), (1.23, 300.0)]), &[[0.0, 1.2], [1.23, 3.0]]),
        (stepped_rate(&[(0.0, 100.0), (1.5, 0.0)]), &[[0.0, 1.5], [2.0, 3.0]]),
        (stepped_rate(&[(0.0, 0.0), (0.5, 100.0)]), &[[0.5, 2.0], [2.5, 3.0]]),
        (json!({ "timing": { "length": 0.5, "period": 1.2 } }), &[[0.0, 0.5], [1.2, 1.7], [2.4, 2.9]]),
    ] {
        assert_spans(pieces(ribbon(changes.clone()), |_, _| {}), expected);
        let mut played = instance(ribbon(with(changes.clone(), json!({ "lifetime": 3, "speed": 1 }))));
        play(&mut played, 41.3, 144.0);
        let sought = draw_at(ribbon(with(changes, json!({ "lifetime": 3, "speed": 1 }))), 41.3);
        assert_eq!(draw(&played).strip_points(), sought.strip_points());
    }
}

#[test]
fn it_breaks_where_the_game_pauses_it_or_makes_it_jump() {
    let share = |time: f64| if (1.0..2.0).contains(&time) { 0.0 } else { 1.0 };
    let by_parameter = pieces(ribbon(json!({})), |laid, time| laid.set_parameter("heat", &[share(time)]).unwrap());
    let by_density = pieces(ribbon(json!({})), |laid, time| laid.set_density(share(time)));
    [by_parameter, by_density].into_iter().for_each(|pieces| assert_spans(pieces, &[[0.0, 1.0], [2.0, 3.0]]));
    let jumping = pieces(ribbon(json!({})), |laid, time| {
        let ahead = Transform::at([time as f32 + 10.0, 0.0, 0.0]);
        if (1.0..1.01).contains(&time) {
            laid.teleport(ahead).unwrap();
        } else if time > 1.0 {
            laid.set_transform(ahead).unwrap();
        }
    });
    assert_spans(jumping, &[[0.0, 1.0], [11.0, 13.0]]);
}

#[test]
fn a_low_rate_repeated_bursts_and_thinning_stay_joined() {
    let repeated = json!({ "bursts": [{ "time": 0.25, "count": 1, "repeats": 3, "interval": 0.5 }] });
    assert_spans(pieces(ribbon(json!({ "emission": { "rate": 0.8 } })), |_, _| {}), &[[1.25, 2.5]]);
    assert_spans(pieces(ribbon(json!({ "emission": repeated })), |_, _| {}), &[[0.25, 2.75]]);
    assert_eq!(pieces(ribbon(json!({})), |laid, _| laid.set_density(0.1)).len(), 1);
}
