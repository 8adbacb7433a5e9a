//! Packs, bad files and reloading.

use std::io::Cursor;
use std::sync::Arc;

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use bevy_motefx::motefx_sim::motefx_effect::Asset as EffectAsset;
use bevy_motefx::{Effect, EffectPlayer, Effects};
use image::{ImageFormat, RgbaImage};

use crate::playing::{STREAM, instance};
use crate::stage::run_until;
use crate::{folder_with, load, server, take_messages};

fn png(width: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::new(width, 1).write_to(&mut file, ImageFormat::Png).expect("a PNG");
    file.into_inner()
}

fn textured(texture: &str) -> Vec<u8> {
    let emitter = format!(r#"{{ "name": "Smoke", "renderer": {{ "type": "billboard", "texture": "{texture}" }} }}"#);
    format!(r#"{{ "version": 1, "emitters": [{emitter}] }}"#).into_bytes()
}

#[test]
fn the_effects_of_a_pack_share_an_image() {
    let (effect, image) = (textured("assets/0123456789abcdef.png"), png(4));
    let files = [("fx/a.json", &*effect), ("fx/b.motefx", &*effect), ("fx/assets/0123456789abcdef.png", &*image)];
    let mut app = server(&folder_with("pack", &files));
    let effects = ["fx/a.json", "fx/b.motefx"].map(|path| load(&mut app, path).unwrap());
    let assets = app.world().resource::<Assets<Effect>>();
    let images = effects.each_ref().map(|effect| &assets.get(effect).unwrap().program().textures()[0]);
    assert!(matches!(images, [EffectAsset::Image(a), EffectAsset::Image(b)] if Arc::ptr_eq(a, b) && **a == *image));
}

#[test]
fn a_bad_file_is_an_error_that_names_it_and_the_cause() {
    let cases = [
        ("half.json", STREAM.as_bytes()[..90].to_vec(), "line 2"),
        ("newer.json", br#"{ "version": 99 }"#.to_vec(), "version"),
        ("source.json", textured("builtin:soft_dot"), "export or pack"),
        ("outside.json", textured("../image.png"), "outside"),
        ("lost.json", textured("absent.png"), "absent.png"),
        ("damaged.json", textured("damaged.png"), "PNG"),
        ("wide.json", textured("wide.png"), "8192"),
    ];
    let (whole, wide) = (png(64), png(8193));
    let mut files = vec![("damaged.png", &whole[..45]), ("wide.png", &*wide)];
    files.extend(cases.iter().map(|(name, bytes, _)| (*name, &**bytes)));
    let mut app = server(&folder_with("bad", &files));
    for (name, _, cause) in &cases {
        let message = load(&mut app, name).unwrap_err();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_changed_file_keeps_time_and_parameters_and_a_broken_one_changes_nothing() {
    let folder = folder_with("reload", &[("fire.json", STREAM.as_bytes())]);
    let mut app = server(&folder);
    let player = EffectPlayer::new(load(&mut app, "fire.json").unwrap()).with_parameter("heat", 2.0).paused_at(0.5);
    let entity = app.world_mut().spawn(player).id();
    app.update();
    let before = instance(&app, entity).hash();
    assert_eq!(instance(&app, entity).live(), 100);

    std::fs::write(folder.join("fire.json"), &STREAM[..90]).unwrap();
    run_until(&mut app, |app| !take_messages::<AssetLoadFailedEvent<Effect>>(app).is_empty());
    app.update();
    assert_eq!(instance(&app, entity).hash(), before);

    // The editor replaces an export by renaming.
    std::fs::write(folder.join("fire.tmp"), STREAM.replace("100", "300")).unwrap();
    std::fs::rename(folder.join("fire.tmp"), folder.join("fire.json")).unwrap();
    run_until(&mut app, |app| instance(app, entity).hash() != before);
    assert_eq!(instance(&app, entity).live(), 300);
    assert_eq!(app.world().resource::<Effects>().playing(entity).unwrap().time(), 0.5);
}

#[test]
fn a_preloaded_effect_is_freed_with_its_last_handle() {
    let mut app = server(&folder_with("unload", &[("fire.json", STREAM.as_bytes())]));
    let effect = load(&mut app, "fire.json").unwrap();
    let program = Arc::downgrade(app.world().resource::<Assets<Effect>>().get(&effect).unwrap().program());
    let before = program.strong_count();
    app.world_mut().resource_mut::<Effects>().preload(&effect, 8);
    app.update();
    assert!(program.strong_count() >= before + 8, "each instance holds the program");
    drop(effect);
    run_until(&mut app, |_| program.strong_count() == 0);
}
