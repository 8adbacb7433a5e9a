//! The checks that stand between C's pointers and Rust's references.

use std::ffi::{CStr, c_char};

use crate::status::{Failure, MotefxStatus};

fn check<T>(pointer: *const T, name: &str) -> Result<(), Failure> {
    check_address(pointer.addr(), align_of::<T>(), name)
}

/// The checks that do not depend on a type are functions of their own, so that every export shares their code.
#[inline(never)]
fn check_address(address: usize, alignment: usize, name: &str) -> Result<(), Failure> {
    if address == 0 {
        Err(Failure::new(MotefxStatus::NullPointer, format!("`{name}` is null")))
    } else if address & (alignment - 1) != 0 {
        Err(Failure::bad_argument(format!("`{name}` is not aligned to {alignment} bytes")))
    } else {
        Ok(())
    }
}

#[inline(never)]
fn check_out(address: usize, alignment: usize, size: usize, first_size: usize) -> Result<(), Failure> {
    /// No struct will grow to this, so a larger size is a mistake, and clearing that much would do harm.
    const MOST_BYTES: usize = 1024;
    check_address(address, alignment, "out")?;
    check_size(size, first_size, "out")?;
    if size > MOST_BYTES {
        return Err(Failure::bad_argument(format!("`out` cannot be {size} bytes; pass its sizeof")));
    }
    Ok(())
}

fn check_size(size: usize, needed: usize, name: &str) -> Result<(), Failure> {
    if size < needed {
        return Err(Failure::bad_argument(format!("`{name}` needs {needed} bytes, not {size}; pass its sizeof")));
    }
    Ok(())
}

/// # Safety
/// `pointer` is null, or points to a `T` that nothing changes for `'a`.
pub(crate) unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { &*pointer })
}

/// # Safety
/// `pointer` is null, or points to a `T` that nothing else uses for `'a`.
pub(crate) unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T, Failure> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { &mut *pointer })
}

/// # Safety
/// `pointer` is null, or points to `count` items that nothing changes for `'a`.
pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::bad_argument(format!("`{name}` cannot hold {count} items; was the count negative?")));
    }
    // SAFETY: it is aligned, not null and of a possible length, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// # Safety
/// `pointer` is null, or points to bytes that end with a zero and that nothing changes for `'a`.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    check(pointer, name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Failure::bad_argument(format!("`{name}` is not UTF-8")))
}

/// # Safety
/// `pointer` is null, or points to `size` bytes that have been set. Any bytes are a valid `T`.
pub(crate) unsafe fn sized<T: Copy>(pointer: *const T, size: usize, name: &str) -> Result<T, Failure> {
    check(pointer, name)?;
    check_size(size, size_of::<T>(), name)?;
    // SAFETY: it is aligned, not null and large enough, and the caller vouches for the rest.
    Ok(unsafe { pointer.read() })
}

/// Checks `out`, and only then makes what goes there, so that nothing is made and lost. A caller that was built for a
/// later version finds zeros in the fields that this one lacks.
///
/// # Safety
/// `out` is null, or points to `size` bytes that can be written.
pub(crate) unsafe fn give_sized<T>(
    out: *mut T,
    size: usize,
    make: impl FnOnce() -> Result<T, Failure>,
) -> Result<(), Failure> {
    // SAFETY: the caller's contract is the same.
    unsafe { give_grown(out, size, size_of::<T>(), make) }
}

/// As [`give_sized`], for a struct that once had only `first_size` bytes. An older caller gets the fields that it knows.
/// New fields must begin past that size, since the padding at a struct's end holds no known value.
///
/// # Safety
/// `out` is null, or points to `size` bytes that can be written.
pub(crate) unsafe fn give_grown<T>(
    out: *mut T,
    size: usize,
    first_size: usize,
    make: impl FnOnce() -> Result<T, Failure>,
) -> Result<(), Failure> {
    check_out(out.addr(), align_of::<T>(), size, first_size)?;
    let value = std::mem::ManuallyDrop::new(make()?);
    // SAFETY: it is not null, the caller vouches that `size` bytes can be written, and no more than that are.
    unsafe {
        out.cast::<u8>().write_bytes(0, size);
        out.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), size.min(size_of::<T>()));
    }
    Ok(())
}

/// As [`give_sized`], for a type that never grows.
///
/// # Safety
/// `out` is null, or can be written.
pub(crate) unsafe fn give<T>(out: *mut T, make: impl FnOnce() -> Result<T, Failure>) -> Result<(), Failure> {
    // SAFETY: the caller vouches for one `T`.
    unsafe { give_sized(out, size_of::<T>(), make) }
}

/// An array as C is given it: null when it is empty.
pub(crate) fn start_of<T>(items: &[T]) -> *const T {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}

/// # Safety
/// `handle` is null, or came from `Box::into_raw` and is not used again.
pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: the caller gives up the box.
        drop(unsafe { Box::from_raw(handle) });
    }
}
