//! Results to standard output, messages to standard error, and the exit code.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use motefx_effect::{Error, Problem, Severity};

/// Why a command stopped early.
#[derive(Debug)]
pub struct Failure {
    code: u8,
    message: String,
}

impl Failure {
    /// Something is wrong with a file, or with the machine.
    pub fn input(message: impl Display) -> Self {
        Self { code: 1, message: format!("error: {message}") }
    }

    /// Something is wrong with the arguments.
    pub fn usage(message: impl Display) -> Self {
        Self { code: 2, ..Self::input(message) }
    }

    /// Something is wrong at known places in `file`.
    pub fn in_file(file: &Path, error: &Error) -> Self {
        let lines: Vec<_> = error.problems.iter().map(|problem| describe(file, problem)).collect();
        Self { code: 1, message: lines.join("\n") }
    }

    /// Tells the user now, and keeps the exit code for later.
    pub fn reported(self) -> Self {
        self.report();
        Self { message: String::new(), ..self }
    }

    /// Tells the user, and gives the code to exit with.
    pub fn report(&self) -> ExitCode {
        if !self.message.is_empty() {
            warn(&self.message);
        }
        ExitCode::from(self.code)
    }
}

/// A problem as `file: line N: path: cause`.
pub fn describe(file: &Path, problem: &Problem) -> String {
    let mut problem = problem.clone();
    if problem.severity == Severity::Warning {
        problem.message.insert_str(0, "warning: ");
    }
    format!("{}: {problem}", file.display())
}

/// Writes a line of results. A reader that has seen enough and closed the pipe is no error.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match writeln!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line of messages. If that fails there is nowhere left to say so.
pub fn warn(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}
