//! Forces, against the paths that they are known to give.

use super::*;

#[test]
fn a_constant_pull_holds_a_circular_orbit() {
    // At 2 m/s and 2 m out it takes 2 m/s², and half a turn takes π seconds.
    let pull = json!([{ "type": "attractor", "frame": "effect", "position": [0, 0, 0], "strength": 2 }]);
    for moon in sought(&thrown([2.0, 0.0, 0.0], [0.0, 2.0, 0.0], pull), std::f64::consts::PI) {
        near(moon.position, [-2.0, 0.0, 0.0], MILLIMETRE, "half a turn");
    }
}
