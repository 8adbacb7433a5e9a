//! Videos, which the system's `ffmpeg` encodes, and decodes again here.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::support::{Run, Sandbox};

/// An orange square that fills the view from 0.5 s to 1 s, with a sound as it appears.
fn flash() -> Json {
    let square = json!({
        "emission": { "bursts": [{ "time": 0.45, "count": 1 }] }, "lifetime": 0.5, "speed": 0, "size": 9,
        "color": "#e08020", "renderer": { "texture": null },
    });
    let cues = json!([{ "time": 0.5, "sound": "beep.wav" }]);
    json!({ "version": 1, "duration": 1, "looping": false, "camera": {}, "cues": cues, "emitters": [square] })
}

fn sandbox(effect: &Json) -> Sandbox {
    let sandbox = Sandbox::with(effect);
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0";
    // One second of 1 kHz.
    sandbox.write("beep.wav", [&header[..], &[173, 192, 173, 128, 83, 64, 83, 128].repeat(1000)].concat());
    sandbox
}

/// A video's raw pictures or sound.
fn decoded(sandbox: &Sandbox, name: &str, form: &str) -> Vec<u8> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(sandbox.path(name)).args(form.split(' ')).arg("-");
    ffmpeg.output().expect("ffmpeg is installed, as scripts/test sees to").stdout
}

const PICTURES: &str = "-f rawvideo -pix_fmt rgb24";
const SOUND: &str = "-f f32le -ac 1 -ar 48000";

#[test]
fn a_video_keeps_its_colours_and_has_its_sound_in_step_and_to_the_end() {
    let sandbox = sandbox(&flash());
    for name in ["out.mp4", "out.webm"] {
        sandbox.run(&format!("bake effect.json -o {name} --size 32x16 --fps 10")).succeeds();
        let pictures = decoded(&sandbox, name, PICTURES);
        let is_orange =
            |frame: &[u8]| frame.iter().zip([0xe0, 0x80, 0x20]).all(|(own, wanted)| own.abs_diff(wanted) < 5);
        let orange: Vec<_> = pictures.chunks(32 * 16 * 3).map(is_orange).collect();
        assert_eq!(orange, (0..15).map(|frame| (5..10).contains(&frame)).collect::<Vec<_>>(), "{name}");
        let sound = decoded(&sandbox, name, SOUND);
        let is_loud = |sample: &[u8; 4]| f32::from_le_bytes(*sample).abs() > 0.25;
        let (first, last) =
            (sound.as_chunks().0.iter().position(is_loud), sound.as_chunks().0.iter().rposition(is_loud));
        assert!(first.is_some_and(|at| at.abs_diff(24_000) < 48) && last > Some(71_000), "{name}: {first:?} {last:?}");
    }
}

#[test]
fn a_name_is_never_an_option_or_a_protocol() {
    let sandbox = sandbox(&flash());
    let names = ["-y.mp4", "%03d $(x).mp4", "pipe:1.mp4"];
    for name in &names[..if cfg!(windows) { 2 } else { 3 }] {
        let mut command = sandbox.command("bake effect.json --size 16x16 --frames 2 --no-sound");
        Run::of(command.arg(format!("--output={name}"))).succeeds();
        assert_eq!(&sandbox.read(name)[4..8], b"ftyp", "{name}");
    }
}

#[test]
fn with_no_ffmpeg_it_says_how_to_get_it_and_replaces_nothing() {
    let sandbox = sandbox(&flash());
    sandbox.write("out.mp4", "earlier");
    let mut command = sandbox.command("bake effect.json -o out.mp4");
    Run::of(command.env("MOTEFX_FFMPEG", sandbox.path("absent"))).fails(1, "was not found; install");
    assert_eq!(sandbox.read("out.mp4"), b"earlier");
    sandbox.run("bake effect.json -o out.mp4 --size 33x16").fails(2, "must be even");
    sandbox.run("bake effect.json -o out.mp4 --trim").fails(2, "no use for --trim");
    sandbox.run("bake effect.json -o out.mp4 --end 601").fails(2, "limit of 600 s");
}

#[test]
fn a_render_and_a_video_show_the_backdrop_and_a_sheet_does_only_if_asked() {
    let mut effect = flash();
    effect["backdrop"] =
        json!({ "models": [{ "file": "builtin:cube", "size": 3, "color": "#00ff00" }, { "file": "gone.obj" }] });
    let sandbox = sandbox(&effect);
    let is_green = |pixel: &[u8]| pixel[1] > pixel[0].saturating_add(60);
    let sheet = "bake effect.json --frames 1 --end 0.1 --camera saved";
    let render = "render effect.json --time 0";
    for (command, option, shows) in
        [(render, "", true), (render, " --no-backdrop", false), (sheet, "", false), (sheet, " --backdrop", true)]
    {
        let run = sandbox.run(&format!("{command} -o out.png --size 16x16{option}")).succeeds();
        let found =
            (is_green(&sandbox.image("out.png").get_pixel(8, 8).0), run.stderr.contains("gone.obj: no such file"));
        assert_eq!(found, (shows, shows), "{command}{option}");
    }
    sandbox.run("bake effect.json -o out.mp4 --size 16x16 --frames 1").succeeds();
    assert!(is_green(&decoded(&sandbox, "out.mp4", PICTURES)[(8 * 16 + 8) * 3..]));
}
