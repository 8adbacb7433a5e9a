//! The heap holds steady through a long session. It counts Rust's allocations, and so not a graphics driver's.

use std::alloc::System;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::App;
use egui::{Context, RawInput, Rect, pos2};
use motefx_editor::commands::Command;
use motefx_editor::document::Document;
use motefx_editor::{Editor, Host};
use motefx_effect::Effect;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use super::{probe, random};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn live_bytes() -> i64 {
    let stats = HEAP.stats();
    stats.bytes_allocated as i64 - stats.bytes_deallocated as i64
}

/// Returns how many shapes it painted.
fn frame(ctx: &Context, editor: &mut Editor) -> usize {
    let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(960.0, 600.0)));
    let mut frame = eframe::Frame::_new_kittest();
    let output = ctx.run_ui(RawInput { screen_rect, ..RawInput::default() }, |ui| {
        editor.logic(ui, &mut frame);
        editor.ui(ui, &mut frame);
    });
    let shapes = output.shapes.len();
    output.drop_without_applying_deltas();
    shapes
}

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

#[test]
fn only_the_history_grows_with_edits() {
    let (_turn, folder) = (probe::take_turn(), tempfile::tempdir().unwrap());
    let mut host = Host::new(folder.path().into(), Arc::new(|_| None));
    host.picture_wait = PATIENCE;
    let ctx = Context::default();
    let mut editor = Editor::new(&ctx, None, host, Some(Path::new("preset:fire")));
    let first = editor.tab().document.effect.clone();
    // It ends where it began, with no history. Each makes the same edits, since buffers keep room for the largest effect.
    let session = |editor: &mut Editor| {
        let (edits, mut random) = (200, fastrand::Rng::with_seed(1));
        for _ in 0..edits {
            random::edit(editor, &mut random);
            editor.tab_mut().preview.playback.set_playing(true);
            frame(&ctx, editor);
        }
        assert!(editor.tab().document.undo_labels().count() > edits / 2);
        editor.tab_mut().document = Document::new(first.clone(), None);
        editor.tab_mut().preview.playback.set_playing(false);
        editor.run(Command::Restart);
        frame(&ctx, editor);
        while editor.tab().preview.budget.is_counting() {
            std::thread::sleep(Duration::from_millis(50));
            frame(&ctx, editor);
        }
    };
    session(&mut editor);
    let before = live_bytes();
    (0..2).for_each(|_| session(&mut editor));
    // A copy of the effect is 25 kB, so keeping one in twenty edits would pass this. Other threads let go in a moment.
    let began = Instant::now();
    while live_bytes() - before > 500_000 {
        assert!(began.elapsed() < PATIENCE, "the heap grew by {} bytes", live_bytes() - before);
        std::thread::sleep(Duration::from_millis(50));
        frame(&ctx, &mut editor);
    }
}

#[test]
fn the_history_is_bounded_for_small_and_large_effects() {
    let _turn = probe::take_turn();
    for (emitters, steps) in [(1, 1024), (12, 1024), (256, 48)] {
        let emitters: Vec<_> = (0..emitters).map(|index| serde_json::json!({ "name": format!("E{index}") })).collect();
        let file = serde_json::json!({ "version": 1, "emitters": emitters }).to_string();
        let before = live_bytes();
        let mut document = Document::new(Effect::parse(file.as_bytes()).unwrap().effect, None);
        for _ in 0..1100 {
            document.effect.seed += 1;
            document.end_frame(false);
        }
        assert_eq!(document.undo_labels().count(), steps);
        assert!(live_bytes() - before < 100_000_000, "{} bytes", live_bytes() - before);
    }
}

#[test]
fn an_open_effect_is_held_as_a_working_copy_and_one_shared_snapshot() {
    let (_turn, folder) = (probe::take_turn(), tempfile::tempdir().unwrap());
    // The description is left out of the program, so it shows how many copies of the document there are.
    let weigh = |letters: usize| {
        let mut host = Host::new(folder.path().into(), Arc::new(|_| None));
        host.picture_wait = PATIENCE;
        let (ctx, before) = (Context::default(), live_bytes());
        let mut editor = Editor::new(&ctx, None, host, None);
        let mut effect = editor.tab().document.effect.clone();
        effect.description = "x".repeat(letters);
        editor.tab_mut().document = Document::new(effect, None);
        (0..3).for_each(|_| _ = frame(&ctx, &mut editor));
        live_bytes() - before
    };
    let copies = (weigh(20_000_000) - weigh(0)) as f64 / 2e7;
    assert!((1.5..2.5).contains(&copies), "{copies}");
}

#[test]
fn a_frame_that_edits_nothing_does_no_more_for_200_emitters_than_for_50() {
    let (_turn, folder) = (probe::take_turn(), tempfile::tempdir().unwrap());
    let work = |count: usize| {
        let mut host = Host::new(folder.path().into(), Arc::new(|_| None));
        host.picture_wait = PATIENCE;
        let (ctx, file) = (Context::default(), folder.path().join("effect.json"));
        let emitter = serde_json::json!({ "emission": { "rate": 1 }, "modules": [{ "type": "size_over_life" }] });
        std::fs::write(&file, serde_json::json!({ "version": 1, "emitters": vec![emitter; count] }).to_string())
            .unwrap();
        let mut editor = Editor::new(&ctx, None, host, Some(&file));
        editor.tab_mut().preview.playback.set_playing(false);
        [Command::Restart, Command::SelectAll, Command::EffectSettings].map(|command| {
            editor.run(command);
            (0..3).for_each(|_| _ = frame(&ctx, &mut editor));
            let revision = editor.tab().document.effect.revision();
            while editor.tab().preview.budget.is_counting() {
                std::thread::sleep(Duration::from_millis(50));
                frame(&ctx, &mut editor);
            }
            // The least of several, since other threads allocate too.
            let each = (0..8).map(|_| {
                let before = HEAP.stats().allocations;
                let shapes = frame(&ctx, &mut editor);
                [HEAP.stats().allocations - before, shapes]
            });
            let least = each.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap();
            // With the same revision, nothing has had to copy it, compare it or walk its values.
            assert_eq!(editor.tab().document.effect.revision(), revision, "{command:?}");
            least
        })
    };
    let (few, many) = (work(50), work(200));
    // Anything that is done for each emitter would add 150.
    let mut pairs = few.as_flattened().iter().zip(many.as_flattened());
    assert!(pairs.all(|(few, many)| *many < few + 100), "allocations and shapes: {few:?}, then {many:?}");
}
