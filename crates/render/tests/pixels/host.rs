//! Drawing into a game's own pass.

use glam::camera::rh::proj::directx;
use glam::{Mat4, Vec3};
use motefx_render::{AnyDrawData, Error, GpuSimulator, Light, Renderer, Stage, Target, Viewpoint};
use motefx_sim::DrawData;
use serde_json::json;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::support::*;

const COLOR: TextureFormat = TextureFormat::Bgra8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// A game whose camera is 2 m from the origin, and whose scene is a black wall 1 m behind it.
pub struct Host {
    renderer: Renderer,
    viewpoint: Viewpoint,
    samples: u32,
    reversed_z: bool,
    pub half_resolution: bool,
}

fn texture(format: TextureFormat, sample_count: u32, usage: TextureUsages) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    GPU.device.create_texture(&descriptor).create_view(&Default::default())
}

fn clearing<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}

impl Host {
    pub fn new(samples: u32, reversed_z: bool) -> Self {
        let (near, far) = if reversed_z { (50.0, 0.1) } else { (0.1, 50.0) };
        let projection = directx::perspective(90f32.to_radians(), 1.0, near, far);
        let view = Mat4::from_translation(Vec3::new(0.0, 0.0, -2.0));
        let viewpoint = Viewpoint::new(view.to_cols_array_2d(), projection.to_cols_array_2d(), [SIDE; 2]);
        Self {
            renderer: Renderer::new(&GPU.device, &GPU.queue).unwrap(),
            viewpoint,
            samples,
            reversed_z,
            half_resolution: false,
        }
    }

    /// Draws with the depth attachment read-only and sampled too.
    pub fn draw(&mut self, data: &DrawData, scene_color: Option<&TextureView>) -> Picture {
        let resolved = texture(COLOR, 1, TextureUsages::COPY_SRC);
        let multisampled = (self.samples > 1).then(|| texture(COLOR, self.samples, TextureUsages::empty()));
        let depth = texture(DEPTH, self.samples, TextureUsages::empty());
        let mut target = Target::new(COLOR);
        (target.samples, target.depth_format, target.reversed_z) = (self.samples, Some(DEPTH), self.reversed_z);
        (target.scene_depth, target.scene_color) = (Some(&depth), scene_color);
        target.half_resolution = self.half_resolution;
        self.renderer.prepare(data, &self.viewpoint, &target).unwrap();

        let wall = Mat4::from_cols_array_2d(&self.viewpoint.clip_from_world()).project_point3(Vec3::NEG_Z).z;
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        for depth_ops in [Some(clearing(wall)), None] {
            if depth_ops.is_none() {
                self.renderer.draw_half_resolution(&mut encoder);
            }
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: multisampled.as_ref().unwrap_or(&resolved),
                    depth_slice: None,
                    resolve_target: multisampled.as_ref().map(|_| &resolved),
                    ops: clearing(wgpu::Color::BLACK),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth,
                    depth_ops,
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            if depth_ops.is_none() {
                self.renderer.draw(&mut pass);
            }
        }
        read(encoder, resolved.texture())
    }
}

const ROWS: wgpu::TexelCopyBufferLayout =
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(SIDE * 4), rows_per_image: None };

fn read(mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Picture {
    let buffer = GPU.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(SIDE * SIDE * 4),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: ROWS };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    GPU.queue.submit([encoder.finish()]);
    let (sender, receiver) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    GPU.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap().unwrap();
    let bytes = buffer.get_mapped_range(..).unwrap();
    let srgb: Vec<_> = bytes.as_chunks().0.iter().map(|&[blue, green, red, alpha]| [red, green, blue, alpha]).collect();
    Picture { width: SIDE, linear: srgb.iter().map(|pixel| pixel.map(linear)).collect(), srgb, warnings: Vec::new() }
}

#[test]
fn the_hosts_depth_hides_and_softens_particles() {
    let soft = one(json!({ "size": 1, "transform": { "position": [1, 0, -0.5] } }), json!({ "soft_distance": 2 }));
    let data = Shot::of([card("#00ff00", [0.0; 3], 1.0), card("#ff0000", [0.0, 0.0, -1.5], 9.0), soft]).data();
    for (samples, reversed_z) in [(1, false), (1, true), (4, false), (4, true)] {
        let picture = Host::new(samples, reversed_z).draw(&data, None);
        assert_near(picture.middle(), GREEN);
        assert_near(picture.at(32, 16), BLACK);
        assert_near(picture.at(45, 32), [0.25; 3]);
    }
}

#[test]
fn distortion_reads_the_hosts_colour_and_hides_no_particle() {
    let scene = texture(COLOR, 1, TextureUsages::COPY_DST);
    let right_half_blue = (0..SIDE * SIDE).flat_map(|index| [if index % SIDE >= 32 { 255 } else { 0 }, 0, 0, 255]);
    GPU.queue.write_texture(
        scene.texture().as_image_copy(),
        &Vec::from_iter(right_half_blue),
        ROWS,
        scene.texture().size(),
    );
    let emitters = [card("#ff0000", [0.0, 0.5, 0.0], 0.5), one(json!({}), json!({ "distortion": 0.25 }))];
    let data = Shot::of(emitters).texture(plain([255, 128, 0, 255])).data();
    let mut host = Host::new(1, false);
    let picture = host.draw(&data, Some(&scene));
    assert_eq!([picture.at(34, 40), picture.at(37, 40), picture.at(32, 24)], [BLACK, BLUE, RED]);
    assert_eq!(host.draw(&data, None).extent(), [28, 20, 8, 8], "without the scene it is left out");
}

#[test]
fn the_host_sets_the_light() {
    let mut light = Light::default();
    (light.direction, light.color, light.ambient) = ([0.0, 0.0, 5.0], [0.5, 0.0, 0.0], [0.0, 0.0, 0.25]);
    let mut host = Host::new(1, false);
    host.renderer.set_light(light);
    let data = Shot::single(json!({}), json!({ "type": "mesh", "lighting": 1 })).data();
    assert_near(host.draw(&data, None).middle(), [0.5, 0.0, 0.25]);
}

#[test]
fn a_target_that_cannot_work_is_an_error_and_the_renderer_recovers() {
    let mut host = Host::new(1, false);
    let data = Shot::single(json!({}), json!({})).data();
    let mut prepare = |target| host.renderer.prepare(&data, &host.viewpoint, &target);
    assert!(matches!(prepare(Target::new(TextureFormat::Rgba8Uint)), Err(Error::Target(_))));
    assert!(matches!(prepare(Target::new(DEPTH)), Err(Error::Target(_))));
    for _ in 0..2 {
        assert!(matches!(prepare(Target::new(TextureFormat::Rgb9e5Ufloat)), Err(Error::Gpu(_))));
    }
    assert_near(host.draw(&data, None).middle(), WHITE);
}

#[test]
fn records_past_the_binding_limit_are_drawn_in_pieces() {
    let spray = json!({ "emission": { "rate": 3000 }, "speed": 1.8, "size": 0.1, "lifetime": 1, "opacity": 0.5 });
    let trailing = json!({ "emission": { "rate": 200 }, "modules": [{ "type": "trail" }, { "type": "gravity" }] });
    let kinds = [json!({ "type": "point" }), json!({ "facing": "velocity" }), json!({ "type": "mesh" })];
    let emitters = kinds.map(|kind| one(spray.clone(), kind));
    let shot = Shot::of(emitters.into_iter().chain([one(merged(spray, trailing), json!({ "type": "none" }))])).at(1.0);
    let data = shot.data();

    let (device, queue) = small_device(|limits| limits.max_storage_buffer_binding_size = 32 * 500);
    let mut small = Stage::new(&device, &queue).unwrap();
    assert!(shot.draw_on(&mut small, &device, &data).srgb == shot.draw_data(&data).srgb);
    assert!((0..4).all(|batch| small.renderer().draw_calls(batch) > 3));
}

#[test]
fn a_frame_past_the_largest_buffer_is_an_error() {
    let (device, queue) = small_device(|limits| limits.max_buffer_size = 1 << 20);
    let crowd = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 40000 }] } });
    let data = Shot::single(crowd, json!({ "type": "point" })).data();
    let viewpoint = Viewpoint::orbit(&Default::default(), [SIDE; 2]);
    let error = Renderer::new(&device, &queue).unwrap().prepare(&data, &viewpoint, &Target::new(COLOR)).unwrap_err();
    assert!(error.to_string().contains("1280000 bytes"), "{error}");
}

#[test]
fn one_call_draws_each_of_many_quads_once() {
    let count = 10_007;
    let crowd = json!({
        "emission": { "rate": 0, "bursts": [{ "time": 0, "count": count }] }, "size": 1,
        "shape": { "type": "box" },
    });
    let renderer = json!({ "type": "point_sprite", "sizing": "pixels", "blend": "additive", "intensity": 1.0 / 64.0 });
    let shot = Shot::single(crowd, renderer);
    let mut stage = stage();
    assert_eq!(shot.draw_on(&mut stage, &GPU.device, &shot.data()).total() * 64.0, count as f32);
    assert_eq!(stage.renderer().draw_calls(0), 1);
}

#[test]
fn a_device_with_no_storage_buffers_is_refused() {
    let (device, queue) = small_device(|limits| limits.max_storage_buffers_per_shader_stage = 0);
    assert!(matches!(Renderer::new(&device, &queue), Err(Error::Unsupported(_))));
    assert!(matches!(Stage::new(&device, &queue), Err(Error::Unsupported(_))));
}

#[test]
fn a_splat_lands_in_a_viewport_that_is_not_at_the_corner() {
    // The viewport is the target's lower right quarter, and shows 2 m at 16 pixels to the metre.
    let heap = json!({ "emission": { "rate": 0, "bursts": [{ "time": 0, "count": 200 }] }, "transform": { "position": [0.53, 0.28, 0] } });
    let shot = Shot::single(heap, json!({ "type": "point", "blend": "additive" }));
    let mut instance = GpuSimulator::new(&GPU.device, &GPU.queue).instance(shot.instance().program()).unwrap();
    let parallel = directx::orthographic(-1.0, 1.0, -1.0, 1.0, -1.0, 1.0).to_cols_array_2d();
    let mut viewpoint = Viewpoint::new(Mat4::IDENTITY.to_cols_array_2d(), parallel, [u32::MAX; 2]);
    let (mut renderer, mut data) = (Renderer::new(&GPU.device, &GPU.queue).unwrap(), AnyDrawData::new());
    instance.advance(0.1);
    data.fill([&mut instance], &viewpoint.sort_view());
    renderer.prepare_any(&data, &viewpoint, &Target::new(COLOR)).expect("no size is too large to prepare");
    viewpoint.size = [32; 2];
    renderer.prepare_any(&data, &viewpoint, &Target::new(COLOR)).unwrap();

    let view = &texture(COLOR, 1, TextureUsages::COPY_SRC);
    let ops = clearing(wgpu::Color::BLACK);
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    });
    pass.set_viewport(32.0, 32.0, 32.0, 32.0, 0.0, 1.0);
    renderer.draw(&mut pass);
    drop(pass);
    assert_eq!(read(encoder, view.texture()).extent(), [48 + 8, 48 - 5, 1, 1]);
}
