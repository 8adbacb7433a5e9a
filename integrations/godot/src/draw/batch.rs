//! The objects that draw one batch.

use godot::classes::multi_mesh::TransformFormat;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ImageTexture, Material, MultiMesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;
use motefx_sim::{Batch, View};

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
    /// Those of the mesh and of the material. Telling the server directly is much quicker than telling them.
    ids: [Rid; 2],
    names: [StringName; 3],
    capacity: u32,
    told: Told,
}

/// What Godot already has, since telling it again is not free.
#[derive(Default)]
struct Told {
    is_visible: Option<bool>,
    count: Option<u32>,
    first_record: Option<u32>,
    first_detail: Option<u32>,
    shading: Vec<f32>,
    surroundings: Option<(Lighting, bool)>,
    camera: Option<[f32; 3]>,
    distance: Option<f32>,
    order: Option<usize>,
}

/// Notes a value, and returns whether it is a new one.
fn changes<T: Copy + PartialEq>(told: &mut Option<T>, value: T) -> bool {
    told.replace(value) != Some(value)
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
        let ids = [mesh.get_rid(), material.get_rid()];
        Self { target, id, mesh, material, ids, names, capacity: 0, told: Told::default() }
    }

    /// Gives it a batch to draw.
    pub fn show(&mut self, server: &mut RenderingServer, batch: &Batch, extra_rows: &[[f32; 4]], frame: &Frame) {
        self.set_visible(server, true);
        let (count, [mesh, material], told) = (batch.records.end - batch.records.start, self.ids, &mut self.told);
        if count > self.capacity {
            self.capacity = count.next_power_of_two().max(64);
            self.mesh.set_instance_count(self.capacity as i32);
        }
        if changes(&mut told.count, count) {
            server.multimesh_set_visible_instances(mesh, count as i32);
        }

        let [first_record, first_detail, shading] = &self.names;
        if changes(&mut told.first_record, batch.records.start) {
            server.material_set_param(material, first_record, &batch.records.start.to_variant());
        }
        if let Some(first) = batch.first_detail.filter(|&first| changes(&mut told.first_detail, first)) {
            server.material_set_param(material, first_detail, &first.to_variant());
        }
        let floats: [&[f32]; 2] =
            [bytemuck::cast_slice(std::slice::from_ref(&batch.shading)), extra_rows.as_flattened()];
        if told.shading.split_at_checked(floats[0].len()) != Some(floats.into()) {
            told.shading.clear();
            told.shading.extend(floats.into_iter().flatten());
            server.material_set_param(material, shading, &PackedFloat32Array::from(&told.shading[..]).to_variant());
        }
        if changes(&mut told.surroundings, (frame.lighting, frame.is_linear)) {
            for (name, value) in frame.lighting.uniforms() {
                self.material.set_shader_parameter(name, &value);
            }
            self.material.set_shader_parameter("stores_srgb", &(!frame.is_linear).to_variant());
        }
    }

    /// `order` is the batch's place in its list, and `distance` is what Godot sorts it by in 3D.
    pub fn sort(&mut self, server: &mut RenderingServer, view: &View, order: usize, distance: f32) {
        match self.target {
            // With every batch at the main camera, their offsets give the same order from any other.
            Target::Scenario(..) => {
                if changes(&mut self.told.camera, view.position) {
                    let place = Transform3D::new(Basis::IDENTITY, Vector3::from_array(view.position));
                    server.instance_set_transform(self.id, place);
                }
                if changes(&mut self.told.distance, distance) {
                    server.instance_set_pivot_data(self.id, -distance, false);
                }
            }
            // The node's children count up from 0, and are drawn over it.
            Target::Canvas(_) => {
                if changes(&mut self.told.order, order) {
                    server.canvas_item_set_draw_index(self.id, i32::MIN / 2 + order as i32);
                }
            }
        }
    }

    pub fn set_visible(&mut self, server: &mut RenderingServer, visible: bool) {
        if changes(&mut self.told.is_visible, visible) {
            match self.target {
                Target::Scenario(..) => server.instance_set_visible(self.id, visible),
                Target::Canvas(_) => server.canvas_item_set_visible(self.id, visible),
            }
        }
    }
}

impl Drop for BatchItem {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.id);
    }
}
