//! A decoded image, made ready for a layer's shader to read.

use motefx_effect::limits;
use motefx_shader::{Level, Texels};

use crate::effect::MotefxEffect;
use crate::pointers::{array, free, give, give_sized, shared};
use crate::status::{Failure, MotefxStatus, guarded, item};

/// The mipmaps of a 2D array texture, with a layer for each frame. Free it once they are uploaded.
pub struct MotefxSheet {
    levels: Vec<Level>,
}

/// One mipmap of a sheet.
#[repr(C)]
pub struct MotefxSheetLevel {
    /// Rows of 8-bit RGBA from the top, one layer after another. Colour is multiplied by alpha.
    pub rgba: *const u8,
    /// The width and height of a frame, and the number of layers.
    pub size: [u32; 3],
    /// How many levels the sheet has. It is 1 for a texture that is read as sharp squares.
    pub level_count: u32,
}

/// Prepares the image of a layer's texture, from its rows of 8-bit RGBA from the top, exactly as they were saved. Frames
/// are skipped evenly to fit in `most_layers`, and halved to fit in `most_side` pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_sheet_create(
    effect: *const MotefxEffect,
    layer: usize,
    index: usize,
    rgba: *const u8,
    width: u32,
    height: u32,
    most_layers: u32,
    most_side: u32,
    out: *mut *mut MotefxSheet,
) -> MotefxStatus {
    let create = || {
        // SAFETY: the caller vouches for the handle.
        let texture = unsafe { shared(effect, "effect") }?.material_texture(layer, index)?;
        let Texels::Image(_, form) = texture.texels else {
            return Err(Failure::bad_argument(format!("texture {index} is a table, which needs no sheet")));
        };
        let side = limits::IMAGE_SIDE;
        let misfit =
            || Failure::bad_argument(format!("the image is {width}x{height}; make each side from 1 to {side}"));
        if width.max(height) > side {
            return Err(misfit());
        }
        // SAFETY: the caller vouches for four bytes for each pixel.
        let rgba = unsafe { array(rgba, width as usize * height as usize * 4, "rgba") }?;
        let largest = Level::new([width, height], rgba, form, most_layers, most_side).ok_or_else(misfit)?;
        let levels = std::iter::successors(Some(largest), |level| if texture.nearest { None } else { level.halved() });
        Ok(Box::into_raw(Box::new(MotefxSheet { levels: levels.collect() })))
    };
    // SAFETY: the caller vouches for `out`.
    guarded(|| unsafe { give(out, create) })
}

/// One of its mipmaps, from 0 for the largest. The pixels last as long as the sheet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_sheet_level(
    sheet: *const MotefxSheet,
    index: usize,
    out: *mut MotefxSheetLevel,
    size: usize,
) -> MotefxStatus {
    let ask = |MotefxSheet { levels }: &MotefxSheet| {
        let level = item(levels, index, "level")?;
        Ok(MotefxSheetLevel { rgba: level.rgba().as_ptr(), size: level.size(), level_count: levels.len() as u32 })
    };
    // SAFETY: the caller vouches for the handle, and for `size` bytes at `out`.
    guarded(|| unsafe { give_sized(out, size, || ask(shared(sheet, "sheet")?)) })
}

/// Frees a sheet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_sheet_free(sheet: *mut MotefxSheet) {
    // SAFETY: every handle is a box, which the caller gives up.
    unsafe { free(sheet) }
}
