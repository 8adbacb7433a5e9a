//! Drawing chosen emitters at half resolution. Each run of them in the draw list is drawn apart, against a shrunken copy
//! of the scene's depth, and then laid over the scene in its place in the list.

use std::ops::Range;

use glam::{Mat4, UVec2, Vec2};
use wgpu::BindingResource::TextureView as Bound;
use wgpu::{BindGroup, Device, LoadOp, RenderPipeline, ShaderStages, TextureFormat, TextureUsages, TextureView};

use super::draw::Draw;
use super::uniforms::View;
use crate::{Light, Target, ViewMode, Viewpoint, resources};

const COLOR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Shaders read this while [`DEPTH`] is an attachment.
const DEPTH_COPY: TextureFormat = TextureFormat::R32Float;
/// Each run costs a texture and a pass over the screen. Those that are further away are drawn as usual.
const MOST_RUNS: usize = 4;

impl Target<'_> {
    /// Whether this mode draws anything at half resolution.
    pub(crate) fn halves_in(&self, mode: ViewMode) -> bool {
        self.half_resolution && matches!(mode, ViewMode::Shaded | ViewMode::NoHdr)
    }

    /// The pass that a run is drawn in.
    pub(super) fn halved(&self) -> Self {
        Self { color_format: COLOR, samples: 1, depth_format: Some(DEPTH), scene_depth: None, ..*self }
    }
}

/// The runs of draws that are drawn at half resolution, or why those that ask for it are not.
pub(super) fn runs(
    draws: &[Draw],
    size: [u32; 2],
    target: &Target,
    mode: ViewMode,
) -> Result<Vec<Range<usize>>, String> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (index, draw) in draws.iter().enumerate().filter(|_| target.halves_in(mode)) {
        if draw.is_solid() && !target.recopies_depth {
            // The scene's depth does not hold it, so it could hide nothing that is drawn apart.
            break;
        }
        match runs.last_mut() {
            _ if !draw.layer().is_half_resolution() => {}
            Some(run) if run.end == index => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs.drain(..runs.len().saturating_sub(MOST_RUNS));
    let cause = match target.scene_depth.map(|depth| [depth.texture().width(), depth.texture().height()]) {
        _ if runs.is_empty() => return Ok(runs),
        None if target.depth_format.is_some() && !target.depth_is_empty => "the target has no scene_depth",
        Some(own) if own != size => "the viewport is not the whole of the scene's depth",
        _ => return Ok(runs),
    };
    Err(format!("nothing is drawn at half resolution, since {cause}"))
}

/// What the two pipelines depend on: the target's colour, samples and depth, and the samples of the scene's depth.
pub(super) type Formats = (TextureFormat, u32, Option<TextureFormat>, u32);

pub(super) fn formats(target: &Target) -> Formats {
    let depth_samples = target.scene_depth.map_or(1, |depth| depth.texture().sample_count());
    (target.color_format, target.samples, target.depth_format, depth_samples)
}

pub(crate) fn source(depth_samples: u32) -> String {
    let source = format!("const SAMPLES = {depth_samples};\n{}", include_str!("half.wgsl"));
    match depth_samples {
        1 => source,
        _ => source.replace("scene_depth: texture_2d", "scene_depth: texture_multisampled_2d"),
    }
}

#[derive(Clone, Debug)]
pub(super) struct HalfPipelines {
    shrink: RenderPipeline,
    enlarge: RenderPipeline,
    scene_layout: wgpu::BindGroupLayout,
    run_layout: wgpu::BindGroupLayout,
}

impl HalfPipelines {
    pub(super) fn new(device: &Device, (format, samples, depth, depth_samples): Formats) -> Self {
        let module = &resources::shader(device, "half resolution", &source(depth_samples));
        let texture = |multisampled| resources::texture_binding(wgpu::TextureViewDimension::D2, false, multisampled);
        let uniform = resources::buffer_binding(wgpu::BufferBindingType::Uniform, false);
        let [scene_layout, run_layout] = [[uniform, texture(depth_samples > 1)], [texture(false); 2]]
            .map(|types| resources::group_layout(device, ShaderStages::FRAGMENT, &types));
        let pipeline = |entry_point, layouts: &[_], color, count, depth_stencil| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&resources::pipeline_layout(device, layouts)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("whole_screen"),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil,
                multisample: wgpu::MultisampleState { count, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    targets: &[Some(color)],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let always = |format, writes| resources::depth_state(format, wgpu::CompareFunction::Always, writes);
        let over =
            wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() };
        let shrink = pipeline("shrink", &[&scene_layout], DEPTH_COPY.into(), 1, Some(always(DEPTH, true)));
        let enlarge =
            pipeline("enlarge", &[&scene_layout, &run_layout], over, samples, depth.map(|own| always(own, false)));
        Self { shrink, enlarge, scene_layout, run_layout }
    }
}

/// The textures of half the size. They are kept until that changes.
#[derive(Clone)]
pub(super) struct Surfaces {
    size: [u32; 2],
    /// The shaders' `View`.
    pub(super) view: wgpu::Buffer,
    depth: TextureView,
    pub(super) depth_copy: TextureView,
    colors: Vec<TextureView>,
}

impl Surfaces {
    /// Those in `slot`, or new ones if it has none that fit, readied for this view and this many runs.
    pub(super) fn ready(
        slot: &mut Option<Self>,
        (device, queue): (&Device, &wgpu::Queue),
        (viewpoint, light): (&Viewpoint, &Light),
        runs: usize,
    ) -> Self {
        let size = viewpoint.size.map(|side| side.div_ceil(2).max(1));
        let texture =
            |format| resources::texture(device, "half resolution", size, format, TextureUsages::RENDER_ATTACHMENT);
        slot.take_if(|known| known.size != size);
        let own = slot.get_or_insert_with(|| Self {
            size,
            view: resources::buffer(device, "half view", size_of::<View>() as u64, wgpu::BufferUsages::UNIFORM),
            depth: texture(DEPTH),
            depth_copy: texture(DEPTH_COPY),
            colors: Vec::new(),
        });
        own.colors.resize_with(runs.max(own.colors.len()), || texture(COLOR));

        // An odd side is padded at the right or the bottom, so that each texel is two pixels wide and high.
        let scale = viewpoint.extent() / (2 * UVec2::from(size)).as_vec2();
        let shift = (scale - 1.0) * Vec2::new(1.0, -1.0);
        let padding = Mat4::from_translation(shift.extend(0.0)) * Mat4::from_scale(scale.extend(1.0));
        let clip_from_view = (padding * viewpoint.projection()).to_cols_array_2d();
        let halved = Viewpoint { clip_from_view, size, pixel_scale: viewpoint.pixel_scale * 0.5, ..*viewpoint };
        queue.write_buffer(&own.view, 0, bytemuck::bytes_of(&View::new(&halved, light)));
        own.clone()
    }
}

/// The passes of a prepared frame's runs.
pub(super) struct HalfPlan {
    pub(super) runs: Vec<Range<usize>>,
    surfaces: Surfaces,
    pipelines: HalfPipelines,
    scene: BindGroup,
    of_runs: Vec<BindGroup>,
    /// What the depth is cleared to where the scene has none.
    far: Option<f32>,
}

impl HalfPlan {
    /// `view` is the uniform of the whole picture, and `blank` is bound where the scene has no depth.
    pub(super) fn new(
        device: &Device,
        (runs, surfaces, pipelines): (Vec<Range<usize>>, Surfaces, HalfPipelines),
        target: &Target,
        (view, blank): (&wgpu::Buffer, &TextureView),
    ) -> Self {
        let bound = [view.as_entire_binding(), Bound(target.scene_depth.unwrap_or(blank))];
        let scene = resources::group(device, &pipelines.scene_layout, bound);
        let of_run =
            |color| resources::group(device, &pipelines.run_layout, [Bound(&surfaces.depth_copy), Bound(color)]);
        let of_runs = surfaces.colors[..runs.len()].iter().map(of_run).collect();
        let far = target.scene_depth.is_none().then_some(f32::from(!target.reversed_z));
        Self { runs, surfaces, pipelines, scene, of_runs, far }
    }

    /// Copies the scene's depth as it is now.
    pub(super) fn shrink_depth(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = self.begin(encoder, &self.surfaces.depth_copy, LoadOp::Clear(self.far.unwrap_or(0.0)));
        if self.far.is_none() {
            pass.set_pipeline(&self.pipelines.shrink);
            pass.set_bind_group(0, &self.scene, &[]);
            pass.draw(0..3, 0..1);
        }
    }

    /// Opens the pass that a run is drawn in.
    pub(super) fn begin_run<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, run: usize) -> wgpu::RenderPass<'a> {
        self.begin(encoder, &self.surfaces.colors[run], LoadOp::Load)
    }

    /// Lays a run over the scene.
    pub(super) fn lay_over(&self, pass: &mut wgpu::RenderPass, run: usize) {
        pass.set_pipeline(&self.pipelines.enlarge);
        pass.set_bind_group(0, &self.scene, &[]);
        pass.set_bind_group(1, &self.of_runs[run], &[]);
        pass.draw(0..3, 0..1);
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        view: &TextureView,
        depth: LoadOp<f32>,
    ) -> wgpu::RenderPass<'a> {
        let (load, store) = (LoadOp::Clear(wgpu::Color::TRANSPARENT), wgpu::StoreOp::Store);
        let ops = wgpu::Operations { load, store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("half resolution"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.surfaces.depth,
                depth_ops: Some(wgpu::Operations { load: depth, store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
