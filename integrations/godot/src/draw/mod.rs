//! Draw data as Godot's objects: a `MultiMesh` for each batch, whose shader reads the records from textures.

mod batch;
mod layer;
mod records;
mod textures;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use batch::BatchItem;
use godot::classes::RenderingServer;
use godot::prelude::*;
pub use layer::{LayerResources, SharedResources};
use motefx_sim::{Batch, DrawData, Program, View};
use records::RecordTexture;

use crate::library::{self, Version};
use crate::report;
use crate::scene::Lighting;

/// What a list draws in.
#[derive(Clone, Copy)]
pub enum Target {
    /// A 3D world's scenario, on these visual layers.
    Scenario(Rid, u32),
    /// A canvas item.
    Canvas(Rid),
}

/// What all the batches of a list have in common in one frame.
pub struct Frame {
    pub view: View,
    pub lighting: Lighting,
    /// Whether a canvas holds linear light.
    pub is_linear: bool,
}

/// Keeps Godot's objects from one frame to the next, and shows as many of them as there are batches.
pub struct DrawList {
    target: Target,
    textures: Option<RecordTextures>,
    /// By the program's address and the layer's place in it.
    pools: BTreeMap<(*const Program, usize), ItemPool>,
    has_failed: bool,
}

#[derive(Default)]
struct RecordTextures {
    particles: RecordTexture,
    details: RecordTexture,
    strip_points: RecordTexture,
}

/// The items that have one layer's shader, mesh and textures.
struct ItemPool {
    version: Weak<Version>,
    items: Vec<BatchItem>,
    used: usize,
}

impl DrawList {
    pub fn new(target: Target) -> Self {
        Self { target, textures: None, pools: BTreeMap::new(), has_failed: false }
    }

    pub fn show(&mut self, data: &DrawData, frame: &Frame) {
        self.pools.retain(|_, pool| pool.version.strong_count() > 0);
        let server = &mut *RenderingServer::singleton();
        let failure = data.failure().map(ToString::to_string).or_else(|| self.show_batches(server, data, frame).err());
        if let Some(cause) = failure.as_ref().filter(|_| !self.has_failed) {
            report("effects are not drawn", cause);
        }
        self.has_failed = failure.is_some();
        for pool in self.pools.values_mut() {
            pool.items[std::mem::take(&mut pool.used)..].iter_mut().for_each(|item| item.set_visible(server, false));
        }
    }

    fn show_batches(&mut self, server: &mut RenderingServer, data: &DrawData, frame: &Frame) -> Result<(), String> {
        if data.batches().is_empty() {
            return Ok(());
        }
        let textures = self.textures.get_or_insert_default();
        textures.particles.upload(bytemuck::cast_slice(data.particles()))?;
        textures.details.upload(bytemuck::cast_slice(data.details()))?;
        textures.strip_points.upload(bytemuck::cast_slice(data.strip_points()))?;

        let mut distance = f32::INFINITY;
        for (order, batch) in data.batches().iter().enumerate() {
            let pool = match self.pools.entry((Arc::as_ptr(&batch.program), batch.layer_index)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    let Some(version) = library::version_of(&batch.program) else { continue };
                    place.insert(ItemPool { version: Rc::downgrade(&version), items: Vec::new(), used: 0 })
                }
            };
            let is_strip = matches!(batch.layer().geometry, motefx_sim::Geometry::Strip { .. });
            if pool.used == pool.items.len() {
                let Some(version) = pool.version.upgrade() else { continue };
                let records = if is_strip { &textures.strip_points } else { &textures.particles };
                let layer = &version.layers[batch.layer_index];
                pool.items.push(BatchItem::new(self.target, layer, records.texture(), textures.details.texture()));
            }
            let first = batch.records.start as usize;
            let point = if is_strip { data.strip_points()[first].position } else { data.particles()[first].position };
            // Godot draws the furthest first, so each batch must seem nearer than the last.
            distance = distance_of(batch, point, &frame.view).min(distance - 1e-3 - distance.abs().min(1e9) * 1e-5);
            pool.items[pool.used].show(server, batch, data.extra_rows(batch), frame);
            pool.items[pool.used].sort(server, &frame.view, order, distance);
            pool.used += 1;
        }
        Ok(())
    }
}

/// Godot sorts its own translucent things by their distance from the camera, where a batch has a depth along its axis.
fn distance_of(batch: &Batch, point: [f32; 3], view: &View) -> f32 {
    let offset = Vector3::from_array(point) - Vector3::from_array(view.position);
    let slant = offset.length() / offset.dot(Vector3::from_array(view.forward));
    batch.depth * if slant > 1.0 { slant.min(2.0) } else { 1.0 }
}
