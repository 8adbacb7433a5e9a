//! Loading an effect, and what it holds.

use std::ffi::{CString, c_char};
use std::ptr::null;
use std::sync::Arc;

use motefx_effect::model::ParameterKind;
use motefx_effect::{Asset, Error, suggest};
use motefx_sim::Program;

use crate::layer::{MotefxLayer, ramps};
use crate::material::HandedOut;
use crate::pointers::{array, give, give_grown, give_sized, shared, start_of, text};
use crate::status::{Failure, MotefxStatus, c_text, guarded, item};

/// An effect that is ready to play. Any number of instances can share it.
pub struct MotefxEffect {
    pub(crate) program: Arc<Program>,
    name: CString,
    emitter_names: Vec<CString>,
    pub(crate) cue_names: Vec<CString>,
    parameter_names: Vec<CString>,
    texture_names: Vec<Option<CString>>,
    warnings: Vec<CString>,
    /// For each layer.
    ramps: Vec<Vec<f32>>,
    pub(crate) handed_out: Vec<HandedOut>,
}

/// What an effect is, and how many of each thing it has.
#[repr(C)]
pub struct MotefxEffectInfo {
    /// One cycle, in seconds.
    pub duration: f64,
    /// What it is called.
    pub name: *const c_char,
    /// The most particles that an instance can hold.
    pub capacity: usize,
    /// For `motefx_effect_emitter_name`.
    pub emitter_count: usize,
    /// For `motefx_effect_parameter`.
    pub parameter_count: usize,
    /// For `motefx_effect_texture`.
    pub texture_count: usize,
    /// For `motefx_effect_layer`.
    pub layer_count: usize,
    /// For `motefx_effect_warning`.
    pub warning_count: usize,
    /// Whether it emits until it is stopped.
    pub looping: bool,
}

/// A value that a game can set.
#[repr(C)]
pub struct MotefxParameter {
    /// The name to set it by.
    pub name: *const c_char,
    /// 1 for a number, 3 for a vector, and 4 for a colour.
    pub component_count: usize,
    /// Its value until it is set.
    pub initial: [f32; 4],
    /// The least and the most that a number is held to, and otherwise zeros.
    pub range: [f32; 2],
}

/// An image for the host to decode. Either `bytes` or `path` is null.
#[repr(C)]
pub struct MotefxTexture {
    /// An embedded PNG, JPEG or TGA file.
    pub bytes: *const u8,
    /// The length of `bytes`.
    pub byte_count: usize,
    /// A path relative to the effect's file, or "builtin:NAME" in a file that was saved and not exported.
    pub path: *const c_char,
}

impl MotefxEffect {
    /// A handle to a loaded program, or why it did not load.
    pub(crate) fn handle(program: Result<Arc<Program>, Error>) -> Result<*mut Self, Failure> {
        Ok(Arc::into_raw(Arc::new(Self::new(program.map_err(bad_effect)?))).cast_mut())
    }

    fn new(program: Arc<Program>) -> Self {
        let effect = program.effect();
        let path = |asset: &Asset| (!matches!(asset, Asset::Image(_))).then(|| c_text(&asset.to_string()));
        Self {
            name: c_text(&effect.name),
            emitter_names: program.emitters().iter().map(|flat| c_text(&flat.emitter.name)).collect(),
            cue_names: program.cue_names().iter().map(|name| c_text(name)).collect(),
            parameter_names: effect.parameters.iter().map(|parameter| c_text(&parameter.name)).collect(),
            texture_names: program.textures().iter().map(path).collect(),
            warnings: program.warnings().iter().map(|warning| c_text(&warning.to_string())).collect(),
            ramps: program.layers().iter().map(|layer| ramps(&layer.material)).collect(),
            handed_out: program.layers().iter().map(|_| HandedOut::default()).collect(),
            program,
        }
    }

    /// Another owner of the effect behind a handle.
    ///
    /// # Safety
    /// `handle` is null, or came from `motefx_effect_load` and still has an owner.
    pub(crate) unsafe fn share(handle: *const Self) -> Result<Arc<Self>, Failure> {
        // SAFETY: every handle is a live `Arc`, and the count that the new owner gives back is added first.
        unsafe {
            shared(handle, "effect")?;
            Arc::increment_strong_count(handle);
            Ok(Arc::from_raw(handle))
        }
    }
}

pub(crate) fn bad_effect(error: Error) -> Failure {
    Failure::new(MotefxStatus::BadEffect, error.to_string())
}

/// Writes the answer to a question about an effect.
///
/// # Safety
/// The crate's contract.
pub(crate) unsafe fn answer<T>(
    effect: *const MotefxEffect,
    out: *mut T,
    size: usize,
    ask: impl FnOnce(&MotefxEffect) -> Result<T, Failure>,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_sized(out, size, || ask(shared(effect, "effect")?)) })
}

/// Reads an exported effect from the bytes of its file, which are not needed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_load(
    bytes: *const u8,
    byte_count: usize,
    out: *mut *mut MotefxEffect,
) -> MotefxStatus {
    guarded(|| {
        // SAFETY: the caller vouches for `byte_count` bytes.
        let file = unsafe { array(bytes, byte_count, "bytes") }?;
        // SAFETY: the caller vouches for `out`.
        unsafe { give(out, || MotefxEffect::handle(Program::load(file))) }
    })
}

/// Gives up an effect. Its instances, and draw data that was filled from them, keep it until they no longer need it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_free(effect: *mut MotefxEffect) {
    if !effect.is_null() {
        // SAFETY: the caller gives back the count that loading gave it.
        drop(unsafe { Arc::from_raw(effect) });
    }
}

/// Describes an effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_info(
    effect: *const MotefxEffect,
    out: *mut MotefxEffectInfo,
    size: usize,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| {
        Ok(MotefxEffectInfo {
            duration: effect.program.duration(),
            name: effect.name.as_ptr(),
            capacity: effect.program.capacity(),
            emitter_count: effect.emitter_names.len(),
            parameter_count: effect.parameter_names.len(),
            texture_count: effect.texture_names.len(),
            layer_count: effect.ramps.len(),
            warning_count: effect.warnings.len(),
            looping: effect.program.looping(),
        })
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size, ask) }
}

/// Something that plays, but perhaps not as meant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_warning(
    effect: *const MotefxEffect,
    index: usize,
    out: *mut *const c_char,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| Ok(item(&effect.warnings, index, "warning")?.as_ptr());
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size_of::<*const c_char>(), ask) }
}

/// The name of the emitter at this place in the effect's list, which has those of its groups and parts too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_emitter_name(
    effect: *const MotefxEffect,
    index: usize,
    out: *mut *const c_char,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| Ok(item(&effect.emitter_names, index, "emitter")?.as_ptr());
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size_of::<*const c_char>(), ask) }
}

/// The place in the effect's list of the first emitter with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_find_emitter(
    effect: *const MotefxEffect,
    name: *const c_char,
    out: *mut usize,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| {
        // SAFETY: the caller vouches that the name ends with a zero.
        let name = unsafe { text(name, "name") }?;
        let names = || effect.program.emitters().iter().map(|flat| flat.emitter.name.as_str());
        let missing = || {
            Failure::bad_argument(format!(
                "no emitter is called {}; {}",
                motefx_effect::quoted(name),
                suggest(name, names())
            ))
        };
        names().position(|known| known == name).ok_or_else(missing)
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size_of::<usize>(), ask) }
}

/// Describes a named parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_parameter(
    effect: *const MotefxEffect,
    index: usize,
    out: *mut MotefxParameter,
    size: usize,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| {
        let kind = &item(&effect.program.effect().parameters, index, "parameter")?.kind;
        let (component_count, range) = match kind {
            ParameterKind::Number(number) => (1, [number.min, number.max]),
            ParameterKind::Vector(_) => (3, [0.0; 2]),
            ParameterKind::Color(_) => (4, [0.0; 2]),
        };
        let name = effect.parameter_names[index].as_ptr();
        Ok(MotefxParameter { name, component_count, initial: kind.default_value(), range })
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size, ask) }
}

/// One of the images that the effect's layers use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_texture(
    effect: *const MotefxEffect,
    index: usize,
    out: *mut MotefxTexture,
    size: usize,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| {
        let file = match item(effect.program.textures(), index, "texture")? {
            Asset::Image(file) => &file[..],
            _ => &[],
        };
        let path = effect.texture_names[index].as_ref().map_or(null(), |path| path.as_ptr());
        Ok(MotefxTexture { bytes: start_of(file), byte_count: file.len(), path })
    };
    // SAFETY: the caller's contract is the one that `answer` needs.
    unsafe { answer(effect, out, size, ask) }
}

/// Describes a layer, for a host that draws the compact records with shaders of its own. Layers are in draw order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_effect_layer(
    effect: *const MotefxEffect,
    index: usize,
    out: *mut MotefxLayer,
    size: usize,
) -> MotefxStatus {
    let ask = |effect: &MotefxEffect| {
        Ok(MotefxLayer::new(item(effect.program.layers(), index, "layer")?, &effect.ramps[index]))
    };
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_grown(out, size, MotefxLayer::FIRST_SIZE, || ask(shared(effect, "effect")?)) })
}
