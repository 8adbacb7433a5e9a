//! `--simulator gpu`

use serde_json::Value as Json;

use super::jet;
use crate::support::Sandbox;

#[test]
fn sim_and_bench_give_the_cpus_particles() {
    let sandbox = Sandbox::with(&jet());
    let [cpu, gpu] = ["cpu", "gpu"].map(|simulator| {
        let run = sandbox
            .run(&format!("sim effect.json --time 2.37 --particles --seed 5 --set power=1.5 --simulator {simulator}"));
        assert!(!run.stderr.contains("on the CPU"), "{}", run.stderr);
        run.json()
    });
    assert!(gpu["live"] == 100 && gpu["emitters"] == cpu["emitters"]);
    for (cpu, gpu) in cpu["particles"].as_array().unwrap().iter().zip(gpu["particles"].as_array().unwrap()) {
        let height = |particle: &Json| particle["position"][1].as_f64().unwrap();
        assert!(cpu["id"] == gpu["id"] && (height(cpu) - height(gpu)).abs() < 1e-3, "{cpu} {gpu}");
    }
    let report = sandbox.run("bench effect.json --simulator gpu --seconds 0 --instances 2").json();
    assert!(report["live"] == 200 && report["simulator"] == "gpu", "{report}");
}

#[test]
fn render_and_bake_give_the_cpus_pictures() {
    let sandbox = Sandbox::with(&jet());
    for command in ["render effect.json --time 1.3 --size 64x64", "bake effect.json --frames 4 --size 32x32"] {
        let [cpu, gpu] = ["cpu", "gpu"].map(|simulator| {
            let run = sandbox.run(&format!("{command} --simulator {simulator} --output {simulator}.png")).succeeds();
            assert!(!run.stderr.contains("on the CPU"), "{}", run.stderr);
            sandbox.image(&format!("{simulator}.png"))
        });
        assert!(cpu.pixels().any(|pixel| pixel != cpu.get_pixel(0, 0)));
        assert!(cpu.iter().zip(gpu.iter()).filter(|(cpu, gpu)| cpu.abs_diff(**gpu) > 2).count() < 10, "{command}");
    }
}

#[test]
fn without_an_adapter_it_falls_back_and_says_so() {
    let sandbox = Sandbox::with(&jet());
    let run = sandbox.run_without_gpu("sim effect.json --time 1 --simulator gpu");
    assert!(run.stderr.contains("simulating on the CPU, since no graphics adapter was found"), "{}", run.stderr);
    assert_eq!(run.json(), sandbox.run("sim effect.json --time 1").json());
    assert_eq!(sandbox.run_without_gpu("bench effect.json --seconds 0 --simulator gpu").json()["simulator"], "cpu");
}
