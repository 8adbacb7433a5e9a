//! What Godot's editor needs: to list effects at once, and to put the images and meshes of packed effects into an
//! exported game, as the files that they are.

use std::collections::HashSet;

use godot::classes::object::ConnectFlags;
use godot::classes::{
    DisplayServer, EditorExportPlugin, EditorInterface, EditorPlugin, IEditorExportPlugin, IEditorPlugin,
    ResourceLoader,
};
use godot::prelude::*;
use motefx_sim::Pack;
use motefx_sim::motefx_effect::is_pack_path;

use crate::library::{beside, read_bytes};
use crate::report;

#[derive(GodotClass)]
#[class(init, tool, base = EditorPlugin)]
struct MoteFXEditorPlugin {
    exporter: Option<Gd<MoteFXExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MoteFXEditorPlugin {
    fn enter_tree(&mut self) {
        let exporter = MoteFXExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
        scan_again_if_new();
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

/// The scan that first finds the add-on's loader has already passed over the effects, so they need another.
fn scan_again_if_new() {
    let is_known = ResourceLoader::singleton().get_recognized_extensions_for_type("").contains("motefx");
    // With no window there is no list to show, and Godot may be about to quit.
    if !is_known
        && DisplayServer::singleton().get_name() != "headless"
        && let Some(mut files) = EditorInterface::singleton().get_resource_filesystem()
    {
        let scan = files.callable("scan");
        files.connect_flags("filesystem_changed", &scan, ConnectFlags::ONE_SHOT | ConnectFlags::DEFERRED);
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
struct MoteFXExportPlugin {
    added: HashSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for MoteFXExportPlugin {
    fn get_name(&self) -> GString {
        "MoteFX".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        self.added.clear();
    }

    /// Godot would export an image as its own kind of texture, so each effect adds its files instead.
    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        let path = path.to_string();
        if path.rfind("assets/").is_some_and(|folder| is_pack_path(&path[folder..])) {
            return self.base_mut().skip();
        }
        if !path.ends_with(".motefx") && !path.ends_with(".json") {
            return;
        }
        // Most JSON files are not effects.
        let Some(mut loading) = read_bytes(&path).ok().and_then(|bytes| Pack::new().open(&bytes).ok()) else { return };
        for asset in loading.missing().iter().map(|asset| beside(&path, asset)) {
            if self.added.insert(asset.clone()) {
                match read_bytes(&asset) {
                    Ok(bytes) => self.base_mut().add_file(asset.as_str(), &PackedByteArray::from(bytes), false),
                    Err(cause) => report(&asset, cause),
                }
            }
        }
    }

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
