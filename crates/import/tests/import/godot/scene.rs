//! Small scenes of one particle, written from their settings. A `;` stands for a new line.

use motefx_import::Import;
use motefx_sim::ParticleState;

use crate::support::*;

#[derive(Clone, Default)]
pub struct Scene {
    pub two_d: bool,
    pub on_cpu: bool,
    /// The sections before the process material.
    pub resources: String,
    pub process: String,
    pub material: String,
    /// The settings of the node above the particles.
    pub parent: String,
    /// The particle node's settings, and any nodes after it.
    pub node: String,
}

pub fn flat(process: &str) -> Scene {
    Scene { two_d: true, ..solid(process) }
}

pub fn solid(process: &str) -> Scene {
    Scene { process: process.into(), ..Scene::default() }
}

pub fn resource(class: &str, id: &str, settings: &str) -> String {
    format!("[sub_resource type=\"{class}\" id=\"{id}\"];{settings};")
}

/// A straight curve with the id `line`, and its texture with the id `curve`.
pub fn line(from: f32, to: f32) -> String {
    let slope = to - from;
    resource(
        "Curve",
        "line",
        &format!("_data = [Vector2(0, {from}), 0, {slope}, 0, 0, Vector2(1, {to}), {slope}, 0, 0, 0]"),
    ) + &resource("CurveTexture", "curve", "curve = SubResource(\"line\")")
}

pub fn exactly(name: &str, value: f32) -> String {
    format!("{name}_min = {value};{name}_max = {value};")
}

impl Scene {
    pub fn cpu(self) -> Self {
        Self { on_cpu: true, ..self }
    }

    pub fn with(self, resources: &str) -> Self {
        Self { resources: self.resources + resources, ..self }
    }

    pub fn material(self, material: &str) -> Self {
        Self { material: material.into(), ..self }
    }

    pub fn under(self, parent: &str) -> Self {
        Self { parent: parent.into(), ..self }
    }

    pub fn node(self, node: &str) -> Self {
        Self { node: node.into(), ..self }
    }

    pub fn text(&self) -> String {
        let Self { resources, process, material, parent, node, .. } = self;
        let kind = if self.two_d { "2D" } else { "3D" };
        let still = if self.two_d && self.on_cpu { "gravity = Vector2(0, 0)" } else { "gravity = Vector3(0, 0, 0)" };
        let process = format!("spread = 0;{still};particle_flag_disable_z = {};{process};", self.two_d);
        let (motion, own) = match self.on_cpu {
            true => (String::new(), process),
            false => (
                resource("ParticleProcessMaterial", "motion", &process),
                "process_material = SubResource(\"motion\")".into(),
            ),
        };
        let (look, drawn) = match self.two_d {
            true => (
                resource("CanvasItemMaterial", "look", material),
                "material = SubResource(\"look\");texture = ExtResource(\"spark\")",
            ),
            false => (
                resource(
                    "StandardMaterial3D",
                    "look",
                    &format!("shading_mode = 0;vertex_color_use_as_albedo = true;{material}"),
                ) + &resource("QuadMesh", "quad", "material = SubResource(\"look\")"),
                if self.on_cpu { "mesh = SubResource(\"quad\")" } else { "draw_pass_1 = SubResource(\"quad\")" },
            ),
        };
        let unit = if self.on_cpu { "CPU" } else { "GPU" };
        format!(
            "[gd_scene format=3];[ext_resource type=\"Texture2D\" path=\"res://spark.png\" id=\"spark\"];{resources}{motion}{look}\
             [node name=\"Root\" type=\"Node{kind}\"];[node name=\"Arm\" type=\"Node{kind}\" parent=\".\"];{parent};\
             [node name=\"Sparks\" type=\"{unit}Particles{kind}\" parent=\"Arm\"];amount = 1;explosiveness = 1;{own};{drawn};{node}"
        )
        .replace(';', "\n")
    }

    #[track_caller]
    pub fn import(&self) -> Import {
        imported(self.text())
    }

    /// In a project with these settings under `[rendering]`.
    #[track_caller]
    pub fn import_in(&self, rendering: &str) -> Import {
        Folder::new().with("project.godot", format!("config_version=5\n[rendering]\n{rendering}")).import(self.text())
    }

    /// The particle half way through its life.
    #[track_caller]
    pub fn particle(&self) -> ParticleState {
        aged(&self.import(), 0, 0.5).remove(0).1
    }
}
