//! Builds C programs against the libraries that cargo has just built.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::CRATE;

#[derive(Clone, Copy)]
pub enum Build {
    StaticC,
    SharedC,
    SharedCpp,
}

/// Returns what it printed.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    stdout
}

pub fn compile(source: &Path, build: Build, folder: &Path) -> PathBuf {
    let test = std::env::current_exe().expect("a path");
    let (libraries, program) = (test.parent().expect("a folder"), folder.join("program"));
    let (compiler, language) = match build {
        Build::SharedCpp => ("c++", ["-std=c++11", "-xc++"]),
        _ => ("cc", ["-std=c99", "-xc"]),
    };
    let mut command = Command::new(compiler);
    command.args(["-g", "-Wall", "-Wextra", "-Wpedantic", "-Werror", &format!("-I{CRATE}/include")]).args(language);
    command.arg(source).arg("-xnone").arg("-o").arg(&program);
    match build {
        Build::StaticC => command.arg(libraries.join("libmotefx_ffi.a")).args(["-lpthread", "-ldl"]),
        _ => command.arg("-L").arg(libraries).args(["-lmotefx_ffi", "-Xlinker", "-rpath", "-Xlinker"]).arg(libraries),
    };
    succeeds(command.arg("-lm"));
    program
}

/// A command that fails on any bad access or leak.
pub fn under_valgrind(program: &Path) -> Command {
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--error-exitcode=99", "--leak-check=full"]).arg(program);
    command
}
