//! `sim` and `bench`.

use serde_json::{Value as Json, json};

use super::jet;
use crate::support::Sandbox;

fn number(json: &Json) -> f64 {
    json.as_f64().expect("a number")
}

#[test]
fn sim_reports_particles_where_the_closed_form_puts_them() {
    let report =
        Sandbox::with(&jet()).run("sim effect.json --time 2.505 --particles --set power=1.5 --set tint=#f00").json();
    assert_eq!((&report["time"], &report["live"]), (&json!(2.505), &json!(100)));
    assert_eq!((&report["emitters"][0]["name"], &report["emitters"][0]["live"]), (&json!("Jet \"1\""), &json!(100)));
    assert!(number(&report["emitters"][0]["capacity"]) >= 100.0);
    let particles = report["particles"].as_array().unwrap();
    assert_eq!(particles.len(), 100);
    for particle in particles {
        assert!(particle["id"].as_str().is_some_and(|id| id.parse::<u64>().is_ok()) && particle["emitter"] == 0);
        assert!((number(&particle["position"][1]) - 3.0 * number(&particle["age"])).abs() < 1e-4, "{particle}");
        assert!((number(&particle["velocity"][1]) - 3.0).abs() < 1e-5 && particle["size"] == 0.2, "{particle}");
        assert_eq!(particle["color"], json!([1.0, 0.0, 0.0, 1.0]));
    }
}

#[test]
fn any_frame_rate_and_a_seek_give_one_hash_and_another_seed_another() {
    let mut effect = jet();
    effect["emitters"][0]["shape"]["angle"] = 30.into();
    let sandbox = Sandbox::with(&effect);
    let sim = |options: &str| sandbox.run(&format!("sim effect.json --time 2.37 {options}")).json();
    let played = sim("");
    assert!(played.get("particles").is_none() && played["hash"].as_str().unwrap().len() == 16);
    for options in ["--fps 7", "--fps 143.9", "--seek", "--seed 1", "--simulator cpu"] {
        assert_eq!(sim(options), played, "{options}");
    }
    assert_ne!(sim("--seed 2")["hash"], played["hash"]);
}

#[test]
fn a_burst_at_the_start_is_alive_at_time_0_and_an_empty_effect_plays() {
    let burst = json!({ "version": 1, "emitters": [{ "emission": { "bursts": [{ "time": 0, "count": 7 }] } }] });
    assert_eq!(Sandbox::with(&burst).run("sim effect.json --time 0").json()["live"], 7);
    let empty = Sandbox::with(&json!({ "version": 1 }));
    assert_eq!(empty.run("sim effect.json --time 1").json()["emitters"], json!([]));
    assert_eq!(empty.run("bench effect.json --seconds 0").json()["ns_per_particle"], 0.0);
}

#[test]
fn bench_measures_a_full_effect_in_every_copy() {
    let sandbox = Sandbox::with(&jet());
    let report = sandbox.run("bench effect.json --seconds 0 --instances 3 --threads 2 --fps 30").json();
    assert!((297.0..=303.0).contains(&number(&report["live"])), "{report}");
    // A particle's draw record alone is 32 bytes.
    assert!(number(&report["ns_per_particle"]) > 0.0 && number(&report["bytes_per_particle"]) > 32.0, "{report}");
}

#[test]
fn bench_replays_an_effect_that_ends() {
    let mut effect = jet();
    effect["looping"] = false.into();
    // The count rises evenly to 100 and falls again.
    let live = number(&Sandbox::with(&effect).run("bench effect.json --seconds 0").json()["live"]);
    assert!((45.0..=51.0).contains(&live), "{live}");
}

#[test]
fn work_past_a_limit_is_refused() {
    let mut effect = jet();
    (effect["looping"], effect["duration"]) = (false.into(), 3600.into());
    Sandbox::with(&effect).run("bench effect.json --fps 100000").fails(2, "over the limit");

    // 3.6 million particles that are stepped for an hour each.
    let keys = json!({ "emission": { "rate": 1000 }, "lifetime": 3600, "modules": [{ "type": "noise" }] });
    effect["emitters"] = json!([keys]);
    let sandbox = Sandbox::with(&effect);
    for line in [
        "sim effect.json --time 3000 --seek",
        "render effect.json --time 3000 -o a.png",
        "bake effect.json --frames 4 -o a.png",
    ] {
        assert_eq!(sandbox.run(line).fails(1, "limit").stdout, "", "{line}");
    }
    effect["looping"] = true.into();
    Sandbox::with(&effect).run("bench effect.json").fails(1, "limit");
}
