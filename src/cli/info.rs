//! `motefx info`

use motefx_render::backend_name;

use super::picture::open_gpu;
use super::{Failure, print};

pub fn run() -> Result<(), Failure> {
    print(format_args!("version: {}", env!("CARGO_PKG_VERSION")))?;
    let adapter = open_gpu()?.adapter.get_info();
    print(format_args!("adapter: {} ({:?})", adapter.name, adapter.device_type))?;
    print(format_args!("backend: {}", backend_name(adapter.backend)))?;
    print(format!("driver: {} {}", adapter.driver, adapter.driver_info).trim_end())
}
