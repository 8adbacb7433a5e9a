//! Keeps a console window from standing beside the editor on Windows.
//!
//! `motefx.exe` is a console program, because shells wait for no other kind, and so would lose its exit code. Its
//! manifest asks Explorer to make no console for it, but Windows before 11 24H2 makes one all the same.

use std::os::windows::{io::AsRawHandle, process::CommandExt};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io};

/// Tells an editor that its output goes nowhere.
const DETACHED: &str = "MOTEFX_DETACHED";
const DETACHED_PROCESS: u32 = 0x8;

/// If the console was made for this process, starts the editor without one, so that exiting closes it.
pub fn leave_if_unshared(file: Option<&Path>) -> bool {
    // A shell would have printed at least its prompt.
    let screen = winapi_util::console::screen_buffer_info(io::stderr());
    screen.is_ok_and(|screen| screen.cursor_position() == (0, 0))
        && env::current_exe().and_then(|program| detach(Command::new(program).args(file)).spawn()).is_ok()
}

/// Whether nobody can read what this process prints.
pub fn is_absent() -> bool {
    io::stderr().as_raw_handle().is_null() || env::var_os(DETACHED).is_some()
}

/// Makes `command` start with no console.
pub fn detach(command: &mut Command) -> &mut Command {
    command.creation_flags(DETACHED_PROCESS).env(DETACHED, "1");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}
