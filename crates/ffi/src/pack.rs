//! Loading effects whose images and meshes are in files of their own.

use std::ffi::{CString, c_char};

use motefx_sim::{Loading, Pack};

use crate::effect::{MotefxEffect, bad_effect};
use crate::pointers::{array, exclusive, free, give, shared};
use crate::status::{MotefxStatus, c_text, guarded, item};

/// Lets the effects that are loaded through it share their images and meshes. Any number of threads can use it.
pub struct MotefxPack(Pack);

/// An effect that is waiting for the files that it names. It belongs to one thread at a time.
pub struct MotefxLoading {
    loading: Loading,
    paths: Vec<(String, CString)>,
}

/// Makes a pack with nothing loaded. One can serve a whole game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_pack_create(out: *mut *mut MotefxPack) -> MotefxStatus {
    // SAFETY: the caller vouches for `out`.
    guarded(|| unsafe { give(out, || Ok(Box::into_raw(Box::new(MotefxPack(Pack::new()))))) })
}

/// Frees a pack. The effects that were loaded through it, or are still loading, are not affected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_pack_free(pack: *mut MotefxPack) {
    // SAFETY: the caller gives up the handle.
    unsafe { free(pack) }
}

/// Begins to load an export of any form from the bytes of its file, and counts the other files that it needs. Those that
/// are in memory already are not among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_pack_open(
    pack: *const MotefxPack,
    bytes: *const u8,
    byte_count: usize,
    out: *mut *mut MotefxLoading,
    missing_count: *mut usize,
) -> MotefxStatus {
    guarded(|| {
        // SAFETY: the caller vouches for the handle, and for `byte_count` bytes.
        let (pack, file) = unsafe { (shared(pack, "pack")?, array(bytes, byte_count, "bytes")?) };
        let open = || {
            let mut loading = pack.0.open(file).map_err(bad_effect)?;
            let paths: Vec<_> = loading.missing().iter().map(|path| (path.clone(), c_text(path))).collect();
            // SAFETY: the caller vouches for `missing_count`.
            unsafe { give(missing_count, || Ok(paths.len())) }?;
            Ok(Box::into_raw(Box::new(MotefxLoading { loading, paths })))
        };
        // SAFETY: the caller vouches for `out`.
        unsafe { give(out, open) }
    })
}

/// The path of one of those files, from the effect's own folder. It never leads out of that, and lasts until the loading
/// is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_loading_path(
    loading: *const MotefxLoading,
    index: usize,
    out: *mut *const c_char,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle and for `out`.
    guarded(|| unsafe { give(out, || Ok(item(&shared(loading, "loading")?.paths, index, "file")?.1.as_ptr())) })
}

/// Gives the contents of one of those files, which are not needed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_loading_supply(
    loading: *mut MotefxLoading,
    index: usize,
    bytes: *const u8,
    byte_count: usize,
) -> MotefxStatus {
    guarded(|| {
        // SAFETY: the caller vouches for the handle, and for `byte_count` bytes.
        let (loading, file) = unsafe { (exclusive(loading, "loading")?, array(bytes, byte_count, "bytes")?) };
        loading.loading.supply(&item(&loading.paths, index, "file")?.0, file).map_err(bad_effect)
    })
}

/// Makes the effect, once every file has been supplied. Effects that share an image give the same `bytes` for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_loading_finish(
    loading: *mut MotefxLoading,
    out: *mut *mut MotefxEffect,
) -> MotefxStatus {
    // SAFETY: the caller vouches for the handle and for `out`.
    guarded(|| unsafe { give(out, || MotefxEffect::handle(exclusive(loading, "loading")?.loading.finish())) })
}

/// Frees a loading, whether or not it was finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_loading_free(loading: *mut MotefxLoading) {
    // SAFETY: the caller gives up the handle.
    unsafe { free(loading) }
}
