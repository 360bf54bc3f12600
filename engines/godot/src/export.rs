//! Puts worlds into an exported game. Godot would leave out a world file and its kit files, and import its images.

use std::collections::BTreeSet;

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::editor_export_preset::ExportFilter;
use godot::classes::{
    EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, IEditorPlugin, PackedScene, SceneState,
};
use godot::prelude::*;

use crate::draw::SHADERS;
use crate::files;
use crate::load::Load;

/// Godot starts this with the editor, so the user has no plugin to turn on.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct SeamkitEditorPlugin {
    export: Option<Gd<SeamkitExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for SeamkitEditorPlugin {
    fn enter_tree(&mut self) {
        let export = SeamkitExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct SeamkitExportPlugin {
    worlds: BTreeSet<String>,
    added: BTreeSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for SeamkitExportPlugin {
    fn get_name(&self) -> GString {
        "seamkit".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        (self.worlds, self.added) = Default::default();
        let Some(preset) = self.base().get_export_preset() else { return };
        let filter = preset.get_export_filter();
        if [ExportFilter::EXPORT_SELECTED_SCENES, ExportFilter::EXPORT_SELECTED_RESOURCES].contains(&filter) {
            // No scene depends on the shaders, as the node loads them by name.
            let shaders = find(&format!("{SHADERS}/"), &[".gdshader", ".gdshaderinc"]);
            shaders.into_iter().for_each(|path| self.add(path));
        }
        // A script may name any world. A TOML file that does not load is taken to be something else.
        let excluded = preset.get_exclude_filter().to_string();
        for path in find("res://", &[".toml"]) {
            let names = [path.as_str(), path.trim_start_matches("res://")].map(GString::from);
            if !excluded.split(',').any(|pattern| names.iter().any(|name| name.matchn_glob(pattern.trim()))) {
                let _ = self.add_world(&path);
            }
        }
    }

    fn export_file(&mut self, path: GString, kind: GString, _: PackedStringArray) {
        let is_scene = kind == "PackedScene" && (path.ends_with(".tscn") || path.ends_with(".scn"));
        let state = is_scene.then(|| try_load::<PackedScene>(&path).ok()?.get_state()).flatten();
        for world in state.iter().flat_map(worlds_of) {
            if let Err(error) = self.add_world(&world) {
                self.report(&format!("{path} shows the world {world}, which is not exported:\n{error}"));
            }
        }
    }

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl SeamkitExportPlugin {
    fn add_world(&mut self, world: &str) -> Result<(), String> {
        if self.worlds.contains(world) {
            return Ok(());
        }
        let loaded = Load::start(world).wait();
        loaded.world?;
        self.worlds.insert(world.into());
        for path in loaded.files.into_iter().map(|file| file.path).filter(|path| FileAccess::file_exists(path)) {
            if path.starts_with("res://") && !path.starts_with("res://../") {
                self.add(path);
            } else {
                self.report(&format!("{world} needs {path}, which is outside the project. Move it into the project."));
            }
        }
        Ok(())
    }

    fn add(&mut self, path: String) {
        if self.added.insert(path.clone()) {
            self.base_mut().add_file(&path, &FileAccess::get_file_as_bytes(&path), false);
        }
    }

    fn report(&self, message: &str) {
        if let Some(mut platform) = self.base().get_export_platform() {
            platform.add_message(ExportMessageType::ERROR, "seamkit", message);
        }
    }
}

/// The files with these endings in all the folders that Godot looks in.
fn find(folder: &str, endings: &[&str]) -> Vec<String> {
    if FileAccess::file_exists(&format!("{folder}.gdignore")) {
        return Vec::new();
    }
    let paths =
        files::list(folder).into_iter().filter(|name| !name.starts_with('.')).map(|name| format!("{folder}{name}"));
    let within = |path: String| match path.ends_with('/') {
        true => find(&path, endings),
        false => Vec::from_iter(endings.iter().any(|end| path.to_lowercase().ends_with(end)).then_some(path)),
    };
    paths.flat_map(within).collect()
}

/// The world files in the project that a scene's terrains name. A node of an instanced scene has no type of its own.
fn worlds_of(scene: &Gd<SceneState>) -> Vec<String> {
    let is_terrain = |&node: &i32| ["SeamkitTerrain", ""].contains(&scene.get_node_type(node).to_string().as_str());
    (0..scene.get_node_count())
        .filter(is_terrain)
        .flat_map(|node| (0..scene.get_node_property_count(node)).map(move |property| (node, property)))
        .filter(|&(node, property)| scene.get_node_property_name(node, property) == "world_file")
        .map(|(node, property)| scene.get_node_property_value(node, property).to_string())
        .filter(|path| path.starts_with("res://"))
        .collect()
}
