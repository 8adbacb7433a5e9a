//! The plug-in in a real Bevy app. Those that draw need a graphics adapter, which can be a software one.

mod conformance;
mod drawing;
mod loading;
mod playing;
mod stage;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_motefx::{Effect, MoteFxPlugin};

/// An empty folder of this name, with these files then put in it.
fn folder_with(name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).expect("the old folder is removed");
    }
    std::fs::create_dir_all(&folder).expect("the folder is made");
    for (name, bytes) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().expect("a folder")).expect("the folder is made");
        std::fs::write(path, bytes).expect("the file is written");
    }
    folder
}

/// An app with no renderer, which watches its files, and whose frames last 10 ms.
fn server(folder: &Path) -> App {
    let mut app = App::new();
    let file_path = folder.display().to_string();
    let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
    app.add_plugins((MinimalPlugins, TransformPlugin, assets, MoteFxPlugin { particle_events: 64 }));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
    app.finish();
    app.cleanup();
    app
}

/// The effect, or what Bevy logs about it.
fn load(app: &mut App, path: &str) -> Result<Handle<Effect>, String> {
    let handle: Handle<Effect> = app.world().load_asset(path.to_owned());
    let state = |app: &App| app.world().resource::<AssetServer>().load_state(&handle);
    stage::run_until(app, |app| state(app).is_loaded() || state(app).is_failed());
    match state(app) {
        bevy::asset::LoadState::Failed(error) => Err(error.to_string()),
        _ => Ok(handle),
    }
}

fn take_messages<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut().resource_mut::<Messages<M>>().drain().collect()
}
