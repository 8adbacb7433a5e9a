//! Trails behind particles that bounce.

use super::*;

#[test]
fn a_trail_goes_through_every_bounce() {
    // It zigzags at 45 degrees between y = 0 and y = 0.6, starting down from (-1.5, 0.3).
    let floor = json!({ "type": "collider", "bounce": 1, "friction": 0 });
    let ceiling = merged(floor.clone(), json!({ "position": [0, 0.6, 0], "hollow": true }));
    let height = |x: f32| 0.6 - ((x + 1.2).rem_euclid(1.2) - 0.6).abs();
    for duration in [2.0_f32, 0.33, 0.36] {
        let trail = json!({ "type": "trail", "duration": duration, "segments": 5, "width": [{ "t": 0, "value": 1 }] });
        let ball = thrown([-1.5, 0.3, 0.0], [6.0, -6.0, 0.0], json!([floor, ceiling, trail]));
        for picture in pictures(&merged(ball, json!({ "size": 0.06 })), 0.5) {
            let lit: Vec<_> =
                picture.lit().iter().map(|&[x, y]| [(x as f32 - 127.5) / 64.0, (127.5 - y as f32) / 64.0]).collect();
            assert!(lit.iter().all(|&[x, y]| (y - height(x)).abs() < 0.07), "it leaves the path, for {duration} s");
            let tail = (1.5 - 6.0 * duration).max(-1.5);
            for x in [tail, 0.0, 0.6, 1.2, 1.5] {
                assert!(lit.iter().any(|at| (at[0] - x).hypot(at[1] - height(x)) < 3.0 / 64.0), "nothing at {x}");
            }
        }
    }
}
