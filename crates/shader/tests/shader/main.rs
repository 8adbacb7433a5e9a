//! Checks of the shaders' text and of what follows from the material's declarations. None needs an adapter.
#![expect(clippy::unwrap_used, reason = "the helpers of tests fail as tests do")]

mod declarations;
mod generated;
mod graphs;
mod layers;
mod printer;
mod samples;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// Parses `source`, allowing nothing that the least WebGPU device lacks.
fn parse(source: &str) -> (naga::Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let checked = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    (module, checked.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source))))
}
