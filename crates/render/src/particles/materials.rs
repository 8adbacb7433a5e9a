//! What each layer of a program needs on the device. It is made once, and kept while the program lives.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use motefx_effect::model::{Blend, Filter};
use motefx_effect::{Asset, Mesh};
use motefx_sim::{Geometry, Layer, Program};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{Device, Queue};

use super::geometry::Templates;
use crate::cache::Cache;
use crate::resources;
use crate::texture::{Content, Form, Pixels, Sheet, Textures};

pub(super) struct LayerResources {
    pub(super) group: wgpu::BindGroup,
    pub(super) texture: Arc<Sheet>,
    pub(super) templates: Arc<Templates>,
    mask: Arc<Sheet>,
    /// Held so that it stays cached.
    _ramps: Arc<wgpu::TextureView>,
}

pub(super) struct ProgramResources {
    pub(super) layers: Vec<LayerResources>,
    pub(super) warnings: Vec<String>,
}

pub(super) struct Materials {
    pub(super) layout: wgpu::BindGroupLayout,
    /// By address. The weak pointer keeps that from being reused.
    programs: HashMap<usize, (Weak<Program>, Arc<ProgramResources>)>,
    textures: Textures,
    templates: Cache<Option<Arc<Mesh>>, Templates>,
    samplers: HashMap<(bool, [bool; 2]), wgpu::Sampler>,
}

impl Materials {
    pub(super) fn new(device: &Device) -> Self {
        use resources::{PICTURE, SAMPLER, SHEET};
        let types = [SHEET, SAMPLER, SHEET, SAMPLER, PICTURE];
        Self {
            layout: resources::group_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &types),
            programs: HashMap::new(),
            textures: Textures::default(),
            templates: Cache::default(),
            samplers: HashMap::new(),
        }
    }

    /// Loads every layer at once, so that an emitter that starts late does not stall the effect.
    pub(super) fn of(&mut self, device: &Device, queue: &Queue, program: &Arc<Program>) -> Arc<ProgramResources> {
        let address = Arc::as_ptr(program).addr();
        if let Some((_, known)) = self.programs.get(&address) {
            return known.clone();
        }
        let mut made = ProgramResources { layers: Vec::new(), warnings: Vec::new() };
        for layer in program.layers() {
            let loaded = self.load(device, queue, program, layer);
            for (role, index, sheet) in
                [("texture", layer.texture, &loaded.texture), ("mask", layer.mask, &loaded.mask)]
            {
                if let Some(problem) = &sheet.problem {
                    let emitter = &program.effect().emitters[layer.emitter].name;
                    made.warnings.push(format!("the {role} of \"{emitter}\", {}, {problem}", asset(program, index)));
                }
            }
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
        let material = &layer.material;
        let mut form = Form::whole(match material.blend {
            _ if layer.distorts => Content::Data,
            Blend::Premultiplied => Content::Premultiplied,
            _ => Content::Straight,
        });
        if let (Some(flipbook), Some(_)) = (&material.flipbook, layer.texture) {
            form.grid = [flipbook.columns, flipbook.rows];
            form.frames = flipbook.frame_count();
        }
        let texture = self.textures.sheet(device, queue, asset(program, layer.texture), form);
        let mask = self.textures.sheet(device, queue, asset(program, layer.mask), Form::whole(Content::Data));
        let ramps = self.textures.ramps(device, queue, material);

        let smooth = material.filter == Filter::Smooth;
        let [texture_sampler, mask_sampler] = [layer.repeats, [true; 2]].map(|repeats| {
            let make = || resources::sampler(device, smooth, repeats);
            self.samplers.entry((smooth, repeats)).or_insert_with(make).clone()
        });
        let bound = [
            TextureView(&texture.view),
            Sampler(&texture_sampler),
            TextureView(&mask.view),
            Sampler(&mask_sampler),
            TextureView(&ramps),
        ];
        let group = resources::group(device, &self.layout, bound);
        let templates = self.templates.get(mesh(layer).cloned(), |_| Templates::default());
        LayerResources { group, texture, templates, mask, _ramps: ramps }
    }
}

pub(super) fn mesh(layer: &Layer) -> Option<&Arc<Mesh>> {
    if let Geometry::Mesh { mesh, .. } = &layer.geometry { Some(mesh) } else { None }
}

fn asset(program: &Program, index: Option<usize>) -> &Asset {
    index.map_or(&Asset::None, |index| &program.textures()[index])
}
