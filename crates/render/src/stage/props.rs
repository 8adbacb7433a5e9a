//! The solid meshes of a backdrop, which are skinned on the device.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use motefx_effect::Mesh;
use wgpu::{BindingResource, BufferUsages, ShaderStages, TextureView};

use super::canvas::DEPTH;
use super::setting::Setting;
use super::sky::TO_SUN;
use crate::texture::{self, Content, Form, Pixels};
use crate::{Scene, ViewMode, Viewpoint, color, resources};

/// A solid mesh that stands in a stage. It hides and softens particles, and their lights shine on it.
#[derive(Clone, Debug)]
pub struct Prop {
    /// Its vertices, before their joints move them.
    pub mesh: Arc<Mesh>,
    /// For each vertex, four of the `joints` and the share of each in moving it.
    pub influences: Arc<[([u32; 4], [f32; 4])]>,
    /// The world's coordinates from the mesh's, column by column, for each joint. Props may share them.
    pub joints: Arc<[[f32; 16]]>,
    /// In linear light. It multiplies the image and the vertices' colours.
    pub color: [f32; 4],
    /// A PNG, JPEG or TGA file.
    pub image: Option<Arc<[u8]>>,
    /// Where alpha is below this, there is a hole.
    pub cutoff: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct PropView {
    pub(crate) clip_from_world: [[f32; 4]; 4],
    pub(crate) eye: [f32; 4],
    pub(crate) to_sun: [f32; 4],
    pub(crate) sun: [f32; 4],
    pub(crate) above: [f32; 4],
    pub(crate) below: [f32; 4],
    pub(crate) lights: [[[f32; 4]; 2]; 8],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex([f32; 3], [f32; 3], [f32; 2], [f32; 4], [u32; 4], [f32; 4]);

/// A prop's colour, its first joint and its cutoff.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance([f32; 4], u32, f32);

pub(crate) fn source() -> String {
    [color::WGSL, include_str!("props.wgsl")].concat()
}

/// What is on the device, by the address of what it was made from. Each entry holds that, so the address stays its own.
struct Uploads<Source: ?Sized, Made>(HashMap<usize, (Arc<Source>, Made)>);

impl<Source: ?Sized, Made: Clone> Uploads<Source, Made> {
    fn get(&mut self, source: &Arc<Source>, make: impl FnOnce() -> Made) -> Made {
        self.0.entry(Arc::as_ptr(source).addr()).or_insert_with(|| (source.clone(), make())).1.clone()
    }

    fn forget_unused(&mut self) {
        self.0.retain(|_, (source, _)| Arc::strong_count(source) > 1);
    }
}

pub(super) struct Props {
    device: wgpu::Device,
    queue: wgpu::Queue,
    module: wgpu::ShaderModule,
    layouts: [wgpu::BindGroupLayout; 2],
    sampler: wgpu::Sampler,
    white: Arc<[u8]>,
    /// By the target's format and samples, and whether colour is written.
    pipelines: HashMap<(wgpu::TextureFormat, u32, bool), wgpu::RenderPipeline>,
    /// The vertices and the indices.
    meshes: Uploads<Mesh, [wgpu::Buffer; 2]>,
    images: Uploads<[u8], wgpu::BindGroup>,
}

impl Props {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let shared = [
            resources::buffer_binding(wgpu::BufferBindingType::Uniform, false),
            resources::buffer_binding(wgpu::BufferBindingType::Storage { read_only: true }, false),
            resources::SAMPLER,
        ];
        Self {
            device: device.clone(),
            queue: queue.clone(),
            module: resources::shader(device, "props", &source()),
            layouts: [
                resources::group_layout(device, ShaderStages::VERTEX_FRAGMENT, &shared),
                resources::group_layout(device, ShaderStages::FRAGMENT, &[resources::SHEET]),
            ],
            sampler: resources::sampler(device, true, [true; 2]),
            white: Arc::new([255; 4]),
            pipelines: HashMap::new(),
            meshes: Uploads(HashMap::new()),
            images: Uploads(HashMap::new()),
        }
    }

    pub(super) fn forget_unused(&mut self) {
        self.meshes.forget_unused();
        self.images.forget_unused();
    }

    /// Draws into a render pass that is already open.
    pub(super) fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        target: &TextureView,
        props: &[Prop],
        (scene, setting, viewpoint): (&Scene, &Setting, &Viewpoint),
    ) {
        // The heat map counts only particles.
        let key = (target.texture().format(), target.texture().sample_count(), scene.mode != ViewMode::Overdraw);
        if !self.pipelines.contains_key(&key) {
            self.pipelines.insert(key, self.compile(key));
        }
        let (mut joints, mut firsts) = (vec![[0.0; 16]], HashMap::new());
        let instance = |prop: &Prop| {
            let first = *firsts.entry(prop.joints.as_ptr()).or_insert_with(|| {
                joints.extend_from_slice(&prop.joints);
                joints.len() - prop.joints.len()
            });
            Instance(prop.color, first as u32, prop.cutoff)
        };
        let instances: Vec<_> = props.iter().map(instance).collect();
        let filled = |bytes: &[u8], usage| resources::filled_buffer(&self.device, &self.queue, "props", bytes, usage);
        let view = filled(bytemuck::bytes_of(&PropView::new(scene, setting, viewpoint)), BufferUsages::UNIFORM);
        let joints = filled(bytemuck::cast_slice(&joints), BufferUsages::STORAGE);
        let bound = [view.as_entire_binding(), joints.as_entire_binding(), BindingResource::Sampler(&self.sampler)];
        pass.set_pipeline(&self.pipelines[&key]);
        pass.set_bind_group(0, &resources::group(&self.device, &self.layouts[0], bound), &[]);
        pass.set_vertex_buffer(1, filled(bytemuck::cast_slice(&instances), BufferUsages::VERTEX).slice(..));
        for (index, prop) in (0..).zip(props) {
            let [vertices, indices] = self.meshes.get(&prop.mesh, || {
                let indices = filled(bytemuck::cast_slice(prop.mesh.indices()), BufferUsages::INDEX);
                [filled(bytemuck::cast_slice(&vertices(prop)), BufferUsages::VERTEX), indices]
            });
            let image = self.images.get(prop.image.as_ref().unwrap_or(&self.white), || {
                let white = Pixels { size: [1; 2], rgba: self.white.to_vec() };
                let pixels = prop.image.as_ref().map_or(Ok(white), |file| Pixels::decode(file));
                let mut pixels = pixels.unwrap_or_else(|_| Pixels::stand_in());
                if prop.cutoff <= 0.0 {
                    // An opaque material may keep something else in alpha, which must not darken it.
                    pixels.rgba.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel[3] = 255);
                }
                let (view, _) = texture::upload(&self.device, &self.queue, &pixels, Form::whole(Content::Straight));
                resources::group(&self.device, &self.layouts[1], [BindingResource::TextureView(&view)])
            });
            pass.set_bind_group(1, &image, &[]);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..prop.mesh.indices().len() as u32, 0, index..index + 1);
        }
    }

    fn compile(&self, (format, count, shows): (wgpu::TextureFormat, u32, bool)) -> wgpu::RenderPipeline {
        let each_vertex = wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint32x4, 5 => Float32x4
        ];
        let each_prop = wgpu::vertex_attr_array![6 => Float32x4, 7 => Uint32, 8 => Float32];
        let buffers = [
            (size_of::<Vertex>(), wgpu::VertexStepMode::Vertex, &each_vertex[..]),
            (size_of::<Instance>(), wgpu::VertexStepMode::Instance, &each_prop[..]),
        ];
        let buffers = buffers.map(|(size, step_mode, attributes)| {
            Some(wgpu::VertexBufferLayout { array_stride: size as u64, step_mode, attributes })
        });
        let write_mask = if shows { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
        let (module, compilation_options) = (&self.module, wgpu::PipelineCompilationOptions::default);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("props"),
            layout: Some(&resources::pipeline_layout(&self.device, &self.layouts.each_ref())),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: compilation_options(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: compilation_options(),
                targets: &[Some(wgpu::ColorTargetState { format, blend: None, write_mask })],
            }),
            depth_stencil: Some(resources::depth_state(DEPTH, wgpu::CompareFunction::Greater, true)),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            primitive: Default::default(),
            cache: None,
            multiview_mask: None,
        })
    }
}

fn vertices(Prop { mesh, influences, .. }: &Prop) -> Vec<Vertex> {
    let vertex = |at: usize| {
        let (joints, weights) = influences.get(at).copied().unwrap_or(([0; 4], [1.0, 0.0, 0.0, 0.0]));
        let color = mesh.colors().get(at).copied().unwrap_or([1.0; 4]);
        Vertex(mesh.positions()[at], mesh.normals()[at], mesh.uvs()[at], color, joints, weights)
    };
    (0..mesh.positions().len()).map(vertex).collect()
}

impl PropView {
    fn new(scene: &Scene, setting: &Setting, viewpoint: &Viewpoint) -> Self {
        let (sky, row) = (scene.background.sky(), |[x, y, z]: [f32; 3], w: f32| [x, y, z, w]);
        let to_eye = setting.forward.map(|part| -part);
        Self {
            clip_from_world: viewpoint.clip_from_world(),
            eye: if viewpoint.is_perspective() { row(setting.eye, 1.0) } else { row(to_eye, 0.0) },
            to_sun: row(TO_SUN, scene.blends_srgb().into()),
            sun: row(sky.sun, 0.0),
            above: row(sky.ambient[0], 0.0),
            below: row(sky.ambient[1], 0.0),
            lights: setting.lights,
        }
    }
}
