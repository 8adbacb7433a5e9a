//! The MoteFX editor and command line.

fn main() -> std::process::ExitCode {
    motefx::cli::run()
}
