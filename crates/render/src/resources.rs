//! Short ways to make wgpu's objects.

use wgpu::{BindingResource, BindingType, BufferUsages, Device, ShaderStages, TextureFormat, TextureUsages};

pub(crate) fn shader(device: &Device, label: &str, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

pub(crate) fn buffer(device: &Device, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}

pub(crate) fn filled_buffer(
    device: &Device,
    queue: &wgpu::Queue,
    label: &str,
    bytes: &[u8],
    usage: BufferUsages,
) -> wgpu::Buffer {
    let made = buffer(device, label, bytes.len() as u64, usage);
    queue.write_buffer(&made, 0, bytes);
    made
}

pub(crate) fn texture_descriptor(
    label: &str,
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

/// A texture that shaders can read, as a view of the whole of it.
pub(crate) fn texture(
    device: &Device,
    label: &str,
    size: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    device.create_texture(&texture_descriptor(label, size, format, usage)).create_view(&Default::default())
}

/// Fills every layer of one level of `texture` from tightly packed rows.
pub(crate) fn write_level(queue: &wgpu::Queue, texture: &wgpu::Texture, mip_level: u32, bytes: &[u8]) {
    let size = texture.size().mip_level_size(mip_level, texture.dimension());
    let bytes_per_row = texture.format().block_copy_size(None).map(|bytes| bytes * size.width);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(size.height) };
    queue.write_texture(wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() }, bytes, layout, size);
}

/// A trilinear sampler, or else one that takes the nearest texel of the largest level.
pub(crate) fn sampler(device: &Device, smooth: bool, repeats: [bool; 2]) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] =
        repeats.map(|repeat| if repeat { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge });
    let mut descriptor = wgpu::SamplerDescriptor { address_mode_u, address_mode_v, ..Default::default() };
    if smooth {
        descriptor.mag_filter = wgpu::FilterMode::Linear;
        descriptor.min_filter = wgpu::FilterMode::Linear;
        descriptor.mipmap_filter = wgpu::MipmapFilterMode::Linear;
    } else {
        descriptor.lod_max_clamp = 0.0;
    }
    device.create_sampler(&descriptor)
}

pub(crate) const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub(crate) const PICTURE: BindingType = texture_binding(wgpu::TextureViewDimension::D2, true, false);
pub(crate) const SHEET: BindingType = texture_binding(wgpu::TextureViewDimension::D2Array, true, false);

pub(crate) const fn texture_binding(
    view_dimension: wgpu::TextureViewDimension,
    filterable: bool,
    multisampled: bool,
) -> BindingType {
    BindingType::Texture { sample_type: wgpu::TextureSampleType::Float { filterable }, view_dimension, multisampled }
}

pub(crate) const fn buffer_binding(ty: wgpu::BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

/// A layout whose bindings are numbered in order.
pub(crate) fn group_layout(device: &Device, visibility: ShaderStages, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// A group whose bindings are numbered in order.
pub(crate) fn group<'a>(
    device: &Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(crate) fn pipeline_layout(device: &Device, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() })
}

/// The pipeline of a shader's only compute entry point. Without a layout it takes the shader's.
pub(crate) fn compute_pipeline(
    device: &Device,
    label: &str,
    module: &wgpu::ShaderModule,
    layout: Option<&wgpu::PipelineLayout>,
) -> wgpu::ComputePipeline {
    // FXC takes half a minute over the zeroing of a large array, so our kernels write workgroup memory before reading.
    let compilation_options =
        wgpu::PipelineCompilationOptions { zero_initialize_workgroup_memory: false, ..Default::default() };
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(label),
        layout,
        module,
        entry_point: None,
        compilation_options,
        cache: None,
    })
}

pub(crate) fn depth_state(
    format: TextureFormat,
    compare: wgpu::CompareFunction,
    writes: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
