//! The effect that is timed unless a file is given.

use std::sync::Arc;

use motefx_sim::Program;
use serde_json::json;

use crate::Outcome;

pub fn fountain(live: u32, motion: &str, look: &str) -> Outcome<Arc<Program>> {
    // A force that differs between particles, however little, has no closed form.
    let gravity = match motion {
        "stepped" => json!({ "min": [0, -9.8101, 0], "max": [0, -9.8099, 0] }),
        _ => json!([0, -9.81, 0]),
    };
    let sizes = json!([{ "t": 0, "value": 0.6 }, { "t": 0.3, "value": 1 }, { "t": 1, "value": 0.6 }]);
    let colors =
        json!([{ "t": 0, "color": "#fff3bc" }, { "t": 0.3, "color": "#ffaa59" }, { "t": 1, "color": "#597cff4d" }]);
    let mut modules = vec![
        json!({ "type": "gravity", "acceleration": gravity }),
        json!({ "type": "drag", "coefficient": 0.5 }),
        json!({ "type": "size_over_life", "curve": sizes }),
        json!({ "type": "color_over_life", "gradient": colors }),
    ];
    modules.extend((motion == "noise").then(|| json!({ "type": "noise", "scale": 3 })));
    modules.extend((motion == "collide").then(|| json!({ "type": "collider", "position": [0, -1, 0] })));
    let brightness = (1.5e5 / live as f32).min(1.0);
    let renderer = match look {
        "quads" => json!({ "type": "billboard", "texture": null, "blend": "additive", "intensity": brightness }),
        "sorted" | "flat" => json!({ "type": "billboard", "texture": null, "blend": "alpha" }),
        _ => json!({ "type": "point", "blend": "additive", "intensity": 4.0 * brightness }),
    };
    let shape = json!({ "type": "cone", "angle": if look == "flat" { 0 } else { 30 }, "radius": if look == "flat" { 0.0 } else { 0.25 } });
    let effect = json!({ "version": 1, "duration": 5, "emitters": [{
        "emission": { "rate": live / 2 },
        "shape": shape,
        "lifetime": { "min": 1.5, "max": 2.5 },
        "speed": { "min": 10, "max": 16 },
        "size": 0.05,
        "modules": modules,
        "renderer": renderer,
    }] });
    Ok(Program::load(effect.to_string().as_bytes())?)
}
