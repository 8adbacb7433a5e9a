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

pub(crate) struct Failure(pub MotefxStatus, pub String);

impl Failure {
    pub(crate) fn bad_argument(message: impl Into<String>) -> Self {
        Self(MotefxStatus::BadArgument, message.into())
    }
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::OutOfMemory(_) => Self(MotefxStatus::OutOfMemory, error.to_string()),
            PlayError::SeekTooLong { .. } => Self(MotefxStatus::SeekTooLong, error.to_string()),
            _ => Self::bad_argument(error.to_string()),
        }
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
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return MotefxStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Failure(MotefxStatus::Internal, format!("a fault in MoteFX ({}); please report it", cause.unwrap_or("?")))
        }
    };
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
    let missing = || Failure::bad_argument(format!("there is no {noun} {index}; there are {}, from 0", items.len()));
    items.get(index).ok_or_else(missing)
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
