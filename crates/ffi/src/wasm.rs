//! Memory for JavaScript to put arguments in.

use std::alloc::{Layout, alloc, dealloc};

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), align_of::<u64>()).ok()
}

/// `size` bytes that are aligned for any argument, or null if there is no memory for them.
#[unsafe(no_mangle)]
pub extern "C" fn motefx_allocate(size: usize) -> *mut u8 {
    // SAFETY: the layout is never empty.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

/// Takes back what `motefx_allocate` gave for this size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motefx_release(memory: *mut u8, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !memory.is_null()) {
        // SAFETY: the caller says that it was allocated with this size, and so with this layout.
        unsafe { dealloc(memory, layout) }
    }
}
