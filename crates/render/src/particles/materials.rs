//! What each layer of a program needs on the device. It is made once, and kept while the program lives.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use motefx_effect::Asset;
use motefx_shader::{BaseMesh, Texels};
use motefx_sim::{Layer, Program};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{Device, Queue};

use super::geometry::Templates;
use super::pipelines::material_layout;
use crate::cache::Cache;
use crate::resources;
use crate::stage::samples::Edges;
use crate::texture::{Pixels, Sheet, Textures};

pub(super) struct LayerResources {
    pub(super) group: wgpu::BindGroup,
    pub(super) templates: Arc<Templates>,
    /// Held so that they stay cached.
    pub(super) textures: Vec<Arc<Sheet>>,
}

pub(super) struct ProgramResources {
    pub(super) layers: Vec<LayerResources>,
    pub(super) warnings: Vec<String>,
    pub(super) edges: Edges,
}

#[derive(Default)]
pub(super) struct Materials {
    /// By address. The weak pointer keeps that from being reused.
    programs: HashMap<usize, (Weak<Program>, Arc<ProgramResources>)>,
    pub(super) textures: Textures,
    templates: Cache<BaseMesh, Templates>,
    samplers: HashMap<(bool, [bool; 2]), wgpu::Sampler>,
}

impl Materials {
    /// Loads every layer at once, so that an emitter that starts late does not stall the effect.
    pub(super) fn of(&mut self, device: &Device, queue: &Queue, program: &Arc<Program>) -> Arc<ProgramResources> {
        let address = Arc::as_ptr(program).addr();
        if let Some((_, known)) = self.programs.get(&address) {
            return known.clone();
        }
        let mut made = ProgramResources { layers: Vec::new(), warnings: Vec::new(), edges: Edges::Hidden };
        for layer in program.layers() {
            let loaded = self.load(device, queue, program, layer);
            for (texture, sheet) in layer.shader.textures.iter().zip(&loaded.textures) {
                if let (Texels::Image(image, _), Some(problem)) = (&texture.texels, &sheet.problem) {
                    let (emitter, asset) = (program.emitter_name(layer.emitter), &program.textures()[*image]);
                    made.warnings.push(format!("the {} of \"{emitter}\", {asset}, {problem}", texture.slot));
                }
            }
            let borders = layer.texture.and(loaded.textures.first()).map_or([true; 2], |main| main.borders);
            made.edges = made.edges.max(Edges::of(layer, borders));
            made.layers.push(loaded);
        }
        let made = Arc::new(made);
        self.programs.insert(address, (Arc::downgrade(program), made.clone()));
        made
    }

    pub(super) fn supply(&mut self, asset: &Asset, pixels: Pixels) {
        self.textures.supply(asset, pixels);
        self.programs.clear();
    }

    pub(super) fn end_frame(&mut self) {
        self.programs.retain(|_, (program, _)| program.strong_count() > 0);
        self.textures.end_frame();
        self.templates.end_frame();
    }

    /// Forgets everything that is on the device.
    pub(super) fn clear(&mut self) {
        self.programs.clear();
        self.textures.clear();
        self.templates = Cache::default();
    }

    fn load(&mut self, device: &Device, queue: &Queue, program: &Program, layer: &Layer) -> LayerResources {
        let (mut textures, mut samplers) = (Vec::new(), Vec::new());
        for texture in &layer.shader.textures {
            textures.push(match &texture.texels {
                Texels::Image(image, form) => self.textures.sheet(device, queue, &program.textures()[*image], *form),
                Texels::Ramps(ramps) => self.textures.ramps(device, queue, ramps),
            });
            let (smooth, repeats) = (!texture.nearest, texture.repeats);
            let make = || resources::sampler(device, smooth, repeats);
            samplers.push(self.samplers.entry((smooth, repeats)).or_insert_with(make).clone());
        }
        let bound =
            textures.iter().zip(&samplers).flat_map(|(sheet, sampler)| [TextureView(&sheet.view), Sampler(sampler)]);
        let group = resources::group(device, &material_layout(device, textures.len()), bound);
        let templates = self.templates.get(layer.shader.base_mesh.clone(), |_| Templates::default());
        templates.get(device, queue, &layer.shader, false);
        LayerResources { group, templates, textures }
    }
}
