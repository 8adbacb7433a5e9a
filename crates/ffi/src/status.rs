//! How failures, panics included, reach the caller.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use motefx_sim::PlayError;

/// How a call went. Later versions may add failures.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MotefxStatus {
    /// It worked.
    Ok = 0,
    /// A pointer was null.
    NullPointer = 1,
    /// An argument was out of range, or named something that is not there.
    BadArgument = 2,
    /// The bytes are not an effect that can be played.
    BadEffect = 3,
    /// There was not enough memory.
    OutOfMemory = 4,
    /// A fault in the library. Free the handles that the call was given.
    Internal = 5,
    /// A seek, a prewarm or a long advance would take too long. The instance plays on from that time, with what was born
    /// before it left out.
    SeekTooLong = 6,
}

/// It is boxed so that a result fits in a register, which makes every export shorter.
pub(crate) struct Failure(Box<(MotefxStatus, String)>);

impl Failure {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(status: MotefxStatus, message: String) -> Self {
        Self(Box::new((status, message)))
    }

    pub(crate) fn bad_argument(message: impl Into<String>) -> Self {
        Self::new(MotefxStatus::BadArgument, message.into())
    }
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        let status = match error {
            PlayError::OutOfMemory(_) => MotefxStatus::OutOfMemory,
            PlayError::SeekTooLong { .. } => MotefxStatus::SeekTooLong,
            _ => MotefxStatus::BadArgument,
        };
        Self::new(status, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did, or "" if none has. It lasts until the next failure there.
#[unsafe(no_mangle)]
pub extern "C" fn motefx_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of an exported function, and keeps the message of its failure or its panic.
pub(crate) fn guarded(body: impl FnOnce() -> Result<(), Failure>) -> MotefxStatus {
    report(catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let message = format!("a fault in MoteFX ({}); please report it", cause.unwrap_or("?"));
        Err(Failure::new(MotefxStatus::Internal, message))
    }))
}

#[inline(never)]
fn report(result: Result<(), Failure>) -> MotefxStatus {
    let Err(Failure(failure)) = result else { return MotefxStatus::Ok };
    let (status, message) = *failure;
    // A thread that is ending has nowhere to keep the message, and the status still says that it failed.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_text(&message)));
    status
}

/// A zero would cut a C string short, so it becomes U+FFFD.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// The item at `index`, where `noun` says what the items are.
pub(crate) fn item<'a, T>(items: &'a [T], index: usize, noun: &str) -> Result<&'a T, Failure> {
    items.get(index).ok_or_else(|| missing(noun, index, items.len()))
}

#[cold]
#[inline(never)]
fn missing(noun: &str, index: usize, count: usize) -> Failure {
    Failure::bad_argument(format!("there is no {noun} {index}; there are {count}, from 0"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let message = || LAST_ERROR.with_borrow(|message| message.to_string_lossy().into_owned());
        assert_eq!(guarded(|| panic!("plain")), MotefxStatus::Internal);
        assert!(message().contains("(plain)"));
        assert_eq!(guarded(|| panic!("{}\0", message().is_empty())), MotefxStatus::Internal);
        assert!(message().contains("(false\u{fffd})"));
    }
}
