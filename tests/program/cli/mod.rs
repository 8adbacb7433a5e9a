//! The command line.

mod budget;
mod check;
mod files;
mod gpu;
mod library;
mod logging;
mod parts;
mod project;
mod render;
mod shaders;
mod simulate;

use serde_json::{Value as Json, json};

use crate::support::Sandbox;

/// A straight jet up +Y: 100 particles a second that live for 1 s at 2 m/s.
fn jet() -> Json {
    json!({
        "version": 1,
        "duration": 1,
        "parameters": [{ "name": "power", "type": "number" }, { "name": "tint", "type": "color" }],
        "emitters": [{
            "name": "Jet \"1\"",
            "emission": { "rate": 100 },
            "shape": { "type": "cone", "angle": 0 },
            "lifetime": 1,
            "speed": { "value": 2, "parameter": "power" },
            "rotation": { "min": 0, "max": 360 },
            "color": { "parameter": "tint" },
        }],
    })
}

#[test]
fn bad_usage_exits_with_2_and_says_what_to_write() {
    let sandbox = Sandbox::with(&jet());
    let mistakes = [
        ("--nonsense", "--nonsense"),
        ("chek", "did you mean \"check\"?"),
        ("check", "<FILE>"),
        ("sim effect.json", "--time"),
        ("sim effect.json --time -1", "from 0 to"),
        ("sim effect.json --time NaN", "from 0 to"),
        ("sim effect.json --time 1,5", "a point, not a comma"),
        ("sim effect.json --time 1 --fps 0", "--fps"),
        ("sim effect.json --time 1 --fps 30 --seek", "cannot be used with"),
        ("sim effect.json --time 1e9", "add --seek"),
        ("sim effect.json --time 1 --simulator abacus", "cpu, gpu"),
        ("sim effect.json --time 1 --set power", "NAME=VALUE"),
        ("sim effect.json --time 1 --set powr=1", "did you mean \"power\"?"),
        ("sim effect.json --time 1 --set power=0,5", "a point, not a comma"),
        ("sim effect.json --time 1 --set tint=1", "is a colour"),
        ("bench effect.json --threads 0", "--threads"),
        ("render effect.json --time 1 -o a.png --size 0x9", "WIDTHxHEIGHT"),
        ("render effect.json --time 1 -o a.png --size 99999x9", "from 1 to 8192"),
        ("render effect.json --time 1 -o a.png --background red", "#rrggbb"),
        ("render effect.json --time 1 -o a.jpg", "end it in .png"),
        ("bake effect.json -o a.png --frames 0", "from 1 to 4096"),
        ("bake effect.json -o a.png --frames 4 --columns 0", "columns"),
        ("bake effect.json -o a.png --frames 100 --columns 100", "over the limit of 16384"),
        ("bake effect.json -o a.png --frames 4096 --size 4096x4096 --format sequence", "over the limit"),
        ("bake effect.json -o a.png --frames 4 --start 2 --end 1", "after the start"),
        ("bake effect.json -o a.gif --frames 4 --alpha premultiplied", "straight alpha"),
        ("bake effect.json -o a.gif --frames 4 --columns 2", "only a sheet"),
        ("bake effect.json -o a.apng --frames 4 --padding 0", "only a sheet"),
        ("bake effect.json -o a.png --frames 4 --format sequence --padding 2", "only a sheet"),
        ("bake effect.json -o a.png --frames 4 --loop --end 2", "cannot be used with"),
        ("bake effect.json -o a.avi --frames 4", "end it in .png"),
        ("bake effect.json -o a --frames 4", "end it in .png"),
        ("bake effect.json -o a.apng --frames 4 --format sheet", "end it in .png"),
        ("bake effect.json -o a.png --frames 4 --format gif", "end it in .gif"),
        ("bake effect.json -o a.mov --frames 4 --format sequence", "end it in .png"),
        ("bake effect.json -o frames/ --frames 4 --format sequence", "is a folder"),
        ("render effect.json --time 1 -o a.mp4", "end it in .png"),
        ("render effect.json --time 1 -o a.apng", "end it in .png"),
        ("render effect.json --time 1 -o a.png --columns 2", "cannot be used with"),
        ("bench effect.json --simulator gpu --threads 2", "for the CPU simulator"),
    ];
    for (line, words) in mistakes {
        assert_eq!(sandbox.run(line).fails(2, words).stdout, "", "{line}");
    }
}

#[test]
fn only_commands_that_draw_need_an_adapter() {
    let sandbox = Sandbox::with(&jet());
    let drawless = ["check effect.json", "sim effect.json --time 1", "export effect.json -o out.json", "schema"];
    for line in drawless.into_iter().chain(["bench effect.json --seconds 0", "presets"]) {
        assert_eq!(sandbox.run_without_gpu(line).succeeds().stderr, "", "{line}");
    }
    for line in ["info", "render effect.json --time 1 -o a.png", "bake effect.json -o a.png --frames 1"] {
        sandbox.run_without_gpu(line).fails(1, "adapter");
    }
    assert!(!sandbox.path("a.png").exists());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::with(&jet());
    for line in ["schema", "sim effect.json --time 1 --particles"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(crate::support::Run::of(sandbox.command(line).stdout(writer)).succeeds().stderr, "");
    }
}

#[test]
fn the_manual_names_every_option() {
    let (sandbox, manual) = (Sandbox::with(&jet()), include_str!("../../../docs/cli.md").to_owned());
    let manual = manual + include_str!("../../../docs/baking.md") + include_str!("../../../docs/importing.md");
    let manual = manual + include_str!("../../../docs/pixel-art.md") + include_str!("../../../docs/review.md");
    for command in ["check", "sim", "render", "export", "bake", "import", "bench"] {
        let help = sandbox.run(&format!("{command} -h")).succeeds().stdout;
        let words = help.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(option), "{command} {option}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_is_explained() {
    Sandbox::with(&jet()).run("").fails(1, "no display can be opened").fails(1, "DISPLAY");
}
