//! Draw data, as compact records and as plain triangles.

use std::sync::Arc;

use motefx_sim::{Detail, DrawData, Lens, Light, Particle, Program, Shading, StripPoint, Triangles, Vertex, View};

use crate::effect::MotefxEffect;
use crate::instance::MotefxInstance;
use crate::layer::MotefxRenderState;
use crate::manager::MotefxManager;
use crate::pointers::{array, exclusive, free, give, give_grown, give_sized, shared, sized, start_of};
use crate::status::{Failure, MotefxStatus, guarded, item};

/// What there is to draw. Keep one and refill it each frame. What it hands out lasts until it is next filled or freed.
#[derive(Default)]
pub struct MotefxDraw {
    data: DrawData,
    triangles: Triangles,
    /// That of the last fill, until its triangles have been made.
    unexpanded: Option<Lens>,
    effects: Vec<Arc<MotefxEffect>>,
}

/// The camera that draw data is sorted and turned for, in right-handed axes. Compact records need only the first two.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MotefxCamera {
    /// Its place in the world.
    pub position: [f32; 3],
    /// The direction that it looks in.
    pub forward: [f32; 3],
    /// Roughly toward the top of the picture.
    pub up: [f32; 3],
    /// The vertical angle of view in degrees, or 0 for a parallel view.
    pub field_of_view: f32,
    /// How much of the world a parallel view shows, from bottom to top.
    pub height_metres: f32,
    /// The picture's height, for points, lines and sprites that are measured in pixels.
    pub height_pixels: u32,
}

/// The compact records of every batch, in world space. They can be copied to a GPU as they are.
#[repr(C)]
pub struct MotefxRecords {
    /// Of every shape but strips.
    pub particles: *const Particle,
    /// The length of `particles`.
    pub particle_count: usize,
    /// Of the batches that have them.
    pub details: *const Detail,
    /// The length of `details`.
    pub detail_count: usize,
    /// Of trails, ribbons and beams.
    pub strip_points: *const StripPoint,
    /// The length of `strip_points`.
    pub strip_point_count: usize,
    /// For `motefx_draw_batch`.
    pub batch_count: usize,
}

/// Records that one call can draw.
#[repr(C)]
pub struct MotefxBatch {
    /// The effect that they are of: the handle that loading it gave.
    pub effect: *const MotefxEffect,
    /// For `motefx_effect_layer`.
    pub layer: usize,
    /// Where they begin: among the strip points for a strip, and otherwise among the particles.
    pub first_record: u32,
    /// How many there are.
    pub record_count: u32,
    /// Where their details begin, if `has_details`.
    pub first_detail: u32,
    /// Whether the records have details. Each has its material's `details_per_record`, side by side.
    pub has_details: bool,
    /// Their layer's values as they are now. It stays last, since it is how this struct grows.
    pub shading: Shading,
}

/// The values of a layered material that follow a batch's `shading` in its shader's uniform.
#[repr(C)]
pub struct MotefxExtraRows {
    /// Four floats for each row, or null.
    pub floats: *const f32,
    /// How many rows there are. A plain material has none.
    pub row_count: usize,
}

/// The lights that are on, in world space.
#[repr(C)]
pub struct MotefxLights {
    /// From the most important to the camera to the least. An engine with room for only some takes the first.
    pub lights: *const Light,
    /// The length of `lights`.
    pub light_count: usize,
}

/// Plain triangles, in world space.
#[repr(C)]
pub struct MotefxTriangles {
    /// Of every call.
    pub vertices: *const Vertex,
    /// The length of `vertices`.
    pub vertex_count: usize,
    /// Three places in `vertices` for each triangle.
    pub indices: *const u32,
    /// The length of `indices`.
    pub index_count: usize,
    /// For `motefx_draw_call`.
    pub call_count: usize,
}

/// Plain triangles that share their render state.
#[repr(C)]
pub struct MotefxDrawCall {
    /// The effect that they and their texture are of: the handle that loading it gave.
    pub effect: *const MotefxEffect,
    /// For `motefx_effect_layer`.
    pub layer: usize,
    /// Where their indices begin.
    pub first_index: u32,
    /// How many indices there are.
    pub index_count: u32,
    /// Their texture and blend.
    pub state: MotefxRenderState,
}

impl MotefxBatch {
    /// In the first release, the shading ended before its tiling.
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, shading.tiling);
}

impl MotefxCamera {
    fn lens(&self) -> Result<Lens, Failure> {
        let numbers = [self.position, self.forward, self.up, [self.height_metres; 3]];
        if !numbers.as_flattened().iter().all(|number| number.is_finite()) || self.forward == [0.0; 3] {
            return Err(Failure::bad_argument("the camera needs finite numbers, and a `forward` that is not zero"));
        }
        let view = View::new(self.position, self.forward);
        match self.field_of_view {
            0.0 => Ok(Lens::orthographic(view, self.up, self.height_metres, self.height_pixels)),
            0.0..180.0 => Ok(Lens::perspective(view, self.up, self.field_of_view, self.height_pixels)),
            _ => Err(Failure::bad_argument("the camera's `field_of_view` must be from 0 to under 180 degrees")),
        }
    }
}

impl MotefxDraw {
    fn handle_of(&self, program: &Arc<Program>) -> *const MotefxEffect {
        self.effects.iter().find(|effect| Arc::ptr_eq(&effect.program, program)).map_or(std::ptr::null(), Arc::as_ptr)
    }

    fn filled_from(&mut self, manager: &MotefxManager, lens: Lens) -> Result<(), Failure> {
        self.unexpanded = Some(lens);
        self.effects.clone_from(&manager.effects);
        self.data.failure().map_or(Ok(()), |error| Err(error.clone().into()))
    }

    fn expanded(&mut self) -> Result<&Self, Failure> {
        if let Some(lens) = &self.unexpanded {
            self.triangles.fill(&self.data, lens)?;
            self.unexpanded = None;
        }
        Ok(self)
    }
}

/// Makes empty draw data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_create(out: *mut *mut MotefxDraw) -> MotefxStatus {
    // SAFETY: the caller vouches for `out`.
    guarded(|| unsafe { give(out, || Ok(Box::into_raw(Box::default()))) })
}

/// Frees draw data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_free(draw: *mut MotefxDraw) {
    // SAFETY: every handle is a box, which the caller gives up.
    unsafe { free(draw) }
}

/// Replaces its contents with these instances as they are now. Those of one effect share batches and are sorted
/// together. `size` is that of the camera. If there is no memory for the records, it fails and is left empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_fill(
    draw: *mut MotefxDraw,
    instances: *const *mut MotefxInstance,
    instance_count: usize,
    camera: *const MotefxCamera,
    size: usize,
) -> MotefxStatus {
    guarded(|| {
        // SAFETY: the caller vouches for the handle, the list and the camera, which holds only numbers.
        let (draw, handles, camera) = unsafe {
            (exclusive(draw, "draw")?, array(instances, instance_count, "instances")?, sized(camera, size, "camera")?)
        };
        // SAFETY: the caller vouches that each item is null or a live handle.
        let instances = handles.iter().map(|&handle| unsafe { shared(handle, "instances[i]") });
        instances.clone().try_for_each(|instance| instance.map(drop))?;
        let lens = camera.lens()?;
        draw.data.fill(instances.clone().flatten().map(|instance| &instance.playing), &lens.view());
        draw.unexpanded = Some(lens);
        draw.effects.clear();
        for instance in instances.flatten() {
            if draw.handle_of(&instance.effect.program).is_null() {
                draw.effects.push(instance.effect.clone());
            }
        }
        draw.data.failure().map_or(Ok(()), |error| Err(error.clone().into()))
    })
}

/// As `motefx_draw_fill`, with a manager's effects that are shown and share a bit with `layers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_fill_manager(
    draw: *mut MotefxDraw,
    manager: *const MotefxManager,
    layers: u32,
    camera: *const MotefxCamera,
    size: usize,
) -> MotefxStatus {
    guarded(|| {
        // SAFETY: the caller vouches for the handles and the camera, which holds only numbers.
        let (draw, own, camera) =
            unsafe { (exclusive(draw, "draw")?, shared(manager, "manager")?, sized(camera, size, "camera")?) };
        let lens = camera.lens()?;
        own.manager.fill(&mut draw.data, &lens.view(), layers);
        draw.filled_from(own, lens)
    })
}

/// Sizes it for all that a manager has preloaded, so that filling it allocates nothing. It is left with no batches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_reserve(draw: *mut MotefxDraw, manager: *const MotefxManager) -> MotefxStatus {
    guarded(|| {
        // SAFETY: the caller vouches for the handles.
        let (draw, own) = unsafe { (exclusive(draw, "draw")?, shared(manager, "manager")?) };
        own.manager.reserve_draw_data(&mut draw.data);
        // Any lens makes no triangles of no batches.
        draw.filled_from(own, Lens::orthographic(View::default(), [0.0, 1.0, 0.0], 1.0, 1))
    })
}

/// The compact records, for a host with particle shaders of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_records(
    draw: *const MotefxDraw,
    out: *mut MotefxRecords,
    size: usize,
) -> MotefxStatus {
    let ask = |MotefxDraw { data, .. }: &MotefxDraw| MotefxRecords {
        particles: start_of(data.particles()),
        particle_count: data.particles().len(),
        details: start_of(data.details()),
        detail_count: data.details().len(),
        strip_points: start_of(data.strip_points()),
        strip_point_count: data.strip_points().len(),
        batch_count: data.batches().len(),
    };
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_sized(out, size, || shared(draw, "draw").map(ask)) })
}

/// One batch of compact records. Draw them in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_batch(
    draw: *const MotefxDraw,
    index: usize,
    out: *mut MotefxBatch,
    size: usize,
) -> MotefxStatus {
    let ask = |draw: &MotefxDraw| {
        let batch = item(draw.data.batches(), index, "batch")?;
        Ok(MotefxBatch {
            effect: draw.handle_of(&batch.program),
            layer: batch.layer_index,
            first_record: batch.records.start,
            record_count: batch.records.end - batch.records.start,
            first_detail: batch.first_detail.unwrap_or(0),
            has_details: batch.first_detail.is_some(),
            shading: batch.shading,
        })
    };
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_grown(out, size, MotefxBatch::FIRST_SIZE, || ask(shared(draw, "draw")?)) })
}

/// The extra rows of the batch at `index`. Ask only if its material's `shading_rows` are more than `shading` holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_extra_rows(
    draw: *const MotefxDraw,
    index: usize,
    out: *mut MotefxExtraRows,
    size: usize,
) -> MotefxStatus {
    let ask = |draw: &MotefxDraw| {
        let rows = draw.data.extra_rows(item(draw.data.batches(), index, "batch")?);
        Ok(MotefxExtraRows { floats: start_of(rows.as_flattened()), row_count: rows.len() })
    };
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_sized(out, size, || ask(shared(draw, "draw")?)) })
}

/// The lights of the effects that it was filled with, for the game to light its scene by.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_lights(
    draw: *const MotefxDraw,
    out: *mut MotefxLights,
    size: usize,
) -> MotefxStatus {
    let ask = |MotefxDraw { data, .. }: &MotefxDraw| MotefxLights {
        lights: start_of(data.lights()),
        light_count: data.lights().len(),
    };
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_sized(out, size, || shared(draw, "draw").map(ask)) })
}

/// The records as plain triangles, for any engine. They are made when they are first asked for after a fill.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_triangles(
    draw: *mut MotefxDraw,
    out: *mut MotefxTriangles,
    size: usize,
) -> MotefxStatus {
    let ask = |MotefxDraw { triangles, .. }: &MotefxDraw| MotefxTriangles {
        vertices: start_of(triangles.vertices()),
        vertex_count: triangles.vertices().len(),
        indices: start_of(triangles.indices()),
        index_count: triangles.indices().len(),
        call_count: triangles.calls().len(),
    };
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_sized(out, size, || exclusive(draw, "draw")?.expanded().map(ask)) })
}

/// One call of plain triangles. Draw them in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_draw_call(
    draw: *mut MotefxDraw,
    index: usize,
    out: *mut MotefxDrawCall,
    size: usize,
) -> MotefxStatus {
    let ask = |draw: &MotefxDraw| {
        let call = item(draw.triangles.calls(), index, "call")?;
        Ok(MotefxDrawCall {
            effect: draw.handle_of(&call.program),
            layer: call.layer_index,
            first_index: call.indices.start,
            index_count: call.indices.end - call.indices.start,
            state: MotefxRenderState::new(&call.program.layers()[call.layer_index], call.repeats),
        })
    };
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_sized(out, size, || ask(exclusive(draw, "draw")?.expanded()?)) })
}
