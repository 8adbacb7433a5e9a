//! The textures and base meshes of the loaded effects, on the device.

use std::sync::{Arc, Weak};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use motefx_sim::motefx_shader::{LayerShader, Texture as LayerTexture};
use motefx_sim::{Batch, Program};

use super::pipeline::{Shaders, VariantShader, textures_layout};
use crate::sheet::Sheet;
use crate::{Effect, Effects};

/// Effects and sheets are known by their addresses, which the references here keep from being reused.
#[derive(Resource, Default)]
pub(super) struct Materials {
    effects: HashMap<usize, EffectMaterials>,
    textures: HashMap<usize, (Weak<Sheet>, TextureView)>,
}

struct EffectMaterials {
    effect: Effect,
    shaders: Vec<VariantShader>,
    /// Empty until they are prepared. A layer that the device cannot hold has none.
    layers: Vec<Option<Material>>,
    is_loaded: bool,
}

pub(super) struct Material {
    pub(super) shader: VariantShader,
    pub(super) textures: BindGroup,
    pub(super) vertices: Buffer,
    pub(super) indices: Buffer,
    pub(super) index_count: u32,
}

fn address(program: &Arc<Program>) -> usize {
    Arc::as_ptr(program).addr()
}

impl Materials {
    pub(super) fn of(&self, batch: &Batch) -> Option<&Material> {
        self.effects.get(&address(&batch.program))?.layers.get(batch.layer_index)?.as_ref()
    }

    pub(super) fn shaders(&self) -> impl Iterator<Item = &VariantShader> {
        self.effects.values().flat_map(|effect| &effect.shaders)
    }
}

pub(super) fn extract(
    mut materials: ResMut<Materials>,
    effects: Extract<Res<Effects>>,
    shaders: Extract<Res<Shaders>>,
) {
    for effect in effects.loaded.values().map(|loaded| &loaded.effect) {
        let known = materials.effects.entry(address(effect.program())).or_insert_with(|| {
            let layers = effect.program().layers().iter();
            let shaders = layers.map(|layer| shaders.0[&layer.shader.variant].clone()).collect();
            EffectMaterials { effect: effect.clone(), shaders, layers: Vec::new(), is_loaded: true }
        });
        known.is_loaded = true;
    }
    materials.effects.retain(|_, known| std::mem::take(&mut known.is_loaded));
}

pub(super) fn prepare(
    mut materials: ResMut<Materials>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    cache: Res<PipelineCache>,
) {
    let Materials { effects, textures } = &mut *materials;
    textures.retain(|_, (sheet, _)| sheet.strong_count() > 0);
    for known in effects.values_mut().filter(|known| known.layers.is_empty()) {
        let layers = known.effect.program().layers().iter().zip(known.effect.sheets.iter()).zip(&known.shaders);
        for ((layer, sheets), shader) in layers {
            let views = sheets.iter().map(|sheet| {
                let uploaded = textures.entry(Arc::as_ptr(sheet).addr());
                uploaded.or_insert_with(|| (Arc::downgrade(sheet), upload(&device, &queue, sheet))).1.clone()
            });
            let group = bind_textures(&device, &cache, &layer.shader, views);
            known.layers.push(material(&device, &layer.shader, shader.clone(), group));
        }
    }
}

fn material(
    device: &RenderDevice,
    layer: &LayerShader,
    shader: VariantShader,
    textures: BindGroup,
) -> Option<Material> {
    let buffer = |contents: &[u8], usage| {
        if contents.is_empty() || contents.len() as u64 > device.limits().max_buffer_size {
            error!("an effect's mesh of {} bytes is not drawn, as the device cannot hold it", contents.len());
            return None;
        }
        Some(device.create_buffer_with_data(&BufferInitDescriptor { label: Some("motefx_mesh"), contents, usage }))
    };
    let indices = layer.base_mesh.indices();
    Some(Material {
        shader,
        textures,
        vertices: buffer(bytemuck::cast_slice(&layer.base_mesh.vertices()), BufferUsages::VERTEX)?,
        indices: buffer(bytemuck::cast_slice(&indices), BufferUsages::INDEX)?,
        index_count: indices.len() as u32,
    })
}

fn upload(device: &RenderDevice, queue: &RenderQueue, sheet: &Sheet) -> TextureView {
    let descriptor = TextureDescriptor {
        label: Some("motefx_texture"),
        size: sheet.size,
        mip_level_count: sheet.levels,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: sheet.format,
        usage: TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, &sheet.bytes);
    texture.create_view(&TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() })
}

fn bind_textures(
    device: &RenderDevice,
    cache: &PipelineCache,
    layer: &LayerShader,
    views: impl Iterator<Item = TextureView>,
) -> BindGroup {
    let pairs: Vec<_> = views.zip(layer.textures.iter().map(|texture| sampler(device, texture))).collect();
    let resources = pairs
        .iter()
        .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| BindGroupEntry { binding, resource }).collect();
    device.create_bind_group("motefx_textures", &cache.get_bind_group_layout(&textures_layout(pairs.len())), &entries)
}

fn sampler(device: &RenderDevice, texture: &LayerTexture) -> Sampler {
    let [address_mode_u, address_mode_v] =
        texture.repeats.map(|repeats| if repeats { AddressMode::Repeat } else { AddressMode::ClampToEdge });
    let addressed = SamplerDescriptor { address_mode_u, address_mode_v, ..default() };
    let (mag_filter, min_filter, mipmap_filter) = (FilterMode::Linear, FilterMode::Linear, MipmapFilterMode::Linear);
    device.create_sampler(&match texture.nearest {
        true => SamplerDescriptor { lod_max_clamp: 0.0, ..addressed },
        false => SamplerDescriptor { mag_filter, min_filter, mipmap_filter, ..addressed },
    })
}
