//! The objects that draw one batch.

use godot::classes::multi_mesh::TransformFormat;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ImageTexture, Material, MultiMesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;
use motefx_sim::Batch;

use super::{Frame, LayerResources, Target};
use crate::scene::Lighting;

/// The manager has already culled, so Godot is given bounds this far out in metres or pixels.
const REACH: f32 = 1e6;

pub struct BatchItem {
    target: Target,
    /// An instance in a scenario, or a canvas item.
    id: Rid,
    mesh: Gd<MultiMesh>,
    material: Gd<ShaderMaterial>,
    names: [StringName; 3],
    capacity: u32,
    is_visible: bool,
    /// What Godot already has, since telling it again is not free.
    shading: Vec<f32>,
    surroundings: Option<(Lighting, bool)>,
    camera: Option<[f32; 3]>,
}

impl BatchItem {
    pub fn new(target: Target, layer: &LayerResources, records: &Gd<ImageTexture>, details: &Gd<ImageTexture>) -> Self {
        let geometry = layer.geometry(target);
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&geometry.shader);
        material.set_shader_parameter("records", &records.to_variant());
        material.set_shader_parameter("details", &details.to_variant());
        for (index, texture) in layer.textures.iter().enumerate() {
            material.set_shader_parameter(format!("mfx_texture_{index}").as_str(), &texture.to_variant());
        }
        if let Some(vertices) = &geometry.vertices {
            material.set_shader_parameter("vertices", &vertices.texture().to_variant());
        }
        // The shader reads no instance's transform, so they are of the smaller kind.
        let mut mesh = MultiMesh::new_gd();
        mesh.set_transform_format(TransformFormat::TRANSFORM_2D);
        mesh.set_mesh(&geometry.mesh);
        mesh.set_custom_aabb(Aabb::new(Vector3::splat(-REACH), Vector3::splat(2.0 * REACH)));

        let distorts = layer.shader.variant.state().reads_scene_color;
        let mut server = RenderingServer::singleton();
        let id = match target {
            Target::Scenario(scenario, layers) => {
                let id = server.instance_create2(mesh.get_rid(), scenario);
                server.instance_set_layer_mask(id, layers);
                server.instance_geometry_set_material_override(id, material.get_rid());
                server.instance_geometry_set_cast_shadows_setting(id, ShadowCastingSetting::OFF);
                // Godot's copy of the screen holds nothing translucent, so a distortion would paint over that.
                material.set_render_priority(if distorts { Material::RENDER_PRIORITY_MIN } else { 0 });
                id
            }
            Target::Canvas(parent) => {
                let id = server.canvas_item_create();
                let bounds = Rect2::new(Vector2::splat(-REACH), Vector2::splat(2.0 * REACH));
                server.canvas_item_set_parent(id, parent);
                server.canvas_item_set_material(id, material.get_rid());
                server.canvas_item_set_custom_rect_ex(id, true).rect(bounds).done();
                server.canvas_item_set_copy_to_backbuffer(id, distorts, Rect2::default());
                server.canvas_item_add_multimesh(id, mesh.get_rid());
                id
            }
        };
        let names = ["first_record", "first_detail", "shading"].map(StringName::from);
        let (shading, surroundings, camera) = (Vec::new(), None, None);
        Self { target, id, mesh, material, names, capacity: 0, is_visible: true, shading, surroundings, camera }
    }

    /// `order` is the batch's place in its list, and `distance` is what Godot sorts it by in 3D.
    pub fn show(&mut self, batch: &Batch, extra_rows: &[[f32; 4]], frame: &Frame, order: usize, distance: f32) {
        self.set_visible(true);
        let count = batch.records.end - batch.records.start;
        if count > self.capacity {
            self.capacity = count.next_power_of_two().max(64);
            self.mesh.set_instance_count(self.capacity as i32);
        }
        self.mesh.set_visible_instance_count(count as i32);

        let [first_record, first_detail, shading] = &self.names;
        self.material.set_shader_parameter(first_record, &batch.records.start.to_variant());
        if let Some(first) = batch.first_detail {
            self.material.set_shader_parameter(first_detail, &first.to_variant());
        }
        let own: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&batch.shading));
        let floats = || own.iter().chain(extra_rows.as_flattened());
        if !self.shading.iter().eq(floats()) {
            self.shading.clear();
            self.shading.extend(floats());
            self.material.set_shader_parameter(shading, &PackedFloat32Array::from(&self.shading[..]).to_variant());
        }
        let surroundings = (frame.lighting, frame.is_linear);
        if self.surroundings.replace(surroundings) != Some(surroundings) {
            for (name, value) in frame.lighting.uniforms() {
                self.material.set_shader_parameter(name, &value);
            }
            self.material.set_shader_parameter("stores_srgb", &(!frame.is_linear).to_variant());
        }

        let mut server = RenderingServer::singleton();
        match self.target {
            // With every batch at the main camera, their offsets give the same order from any other.
            Target::Scenario(..) => {
                if self.camera.replace(frame.view.position) != Some(frame.view.position) {
                    let place = Transform3D::new(Basis::IDENTITY, Vector3::from_array(frame.view.position));
                    server.instance_set_transform(self.id, place);
                }
                server.instance_set_pivot_data(self.id, -distance, false);
            }
            // The node's children count up from 0, and are drawn over it.
            Target::Canvas(_) => server.canvas_item_set_draw_index(self.id, i32::MIN / 2 + order as i32),
        }
    }

    pub fn hide(&mut self) {
        self.set_visible(false);
    }

    fn set_visible(&mut self, visible: bool) {
        if std::mem::replace(&mut self.is_visible, visible) != visible {
            match self.target {
                Target::Scenario(..) => RenderingServer::singleton().instance_set_visible(self.id, visible),
                Target::Canvas(_) => RenderingServer::singleton().canvas_item_set_visible(self.id, visible),
            }
        }
    }
}

impl Drop for BatchItem {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.id);
    }
}
