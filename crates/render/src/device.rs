//! Finds an adapter and opens a device.

use wgpu::{Backend, Backends};

use crate::Error;

/// Asks for DX12 on Windows, Metal on macOS and Vulkan elsewhere. The `WGPU_*` variables override it.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let backends = if cfg!(windows) {
        Backends::DX12
    } else if cfg!(target_vendor = "apple") {
        Backends::METAL
    } else {
        Backends::VULKAN
    };
    wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() }.with_env()
}

/// Asks for the best limits that `adapter` has, and for no optional feature.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor { label: Some("MoteFX"), required_limits: adapter.limits(), ..Default::default() }
}

/// A graphics API's usual name.
pub fn backend_name(backend: Backend) -> &'static str {
    match backend {
        Backend::Dx12 => "DX12",
        Backend::Vulkan => "Vulkan",
        Backend::Metal => "Metal",
        Backend::Gl => "OpenGL",
        Backend::BrowserWebGpu => "WebGPU",
        Backend::Noop => "no backend",
    }
}

/// An open graphics device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The graphics API.
    pub instance: wgpu::Instance,
    /// The adapter that was chosen.
    pub adapter: wgpu::Adapter,
    /// Makes resources.
    pub device: wgpu::Device,
    /// Takes work.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the fastest adapter, or the one that the `WGPU_*` variables choose. It needs no window.
    pub fn new() -> Result<Self, Error> {
        let descriptor = instance_descriptor();
        let backends = descriptor.backends;
        let instance = wgpu::Instance::new(descriptor);
        let adapter = choose_adapter(&instance, backends, std::env::var("WGPU_ADAPTER_NAME").ok().as_deref())?;
        let (device, queue) = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))
            .map_err(|error| Error::NoDevice(error.to_string()))?;
        Ok(Self { instance, adapter, device, queue })
    }

    /// The adapter's name and its backend's, as in "Radeon 780M on DX12".
    pub fn describe(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} on {}", info.name, backend_name(info.backend))
    }
}

// wgpu's own helper for `WGPU_ADAPTER_NAME` panics when nothing matches.
fn choose_adapter(instance: &wgpu::Instance, backends: Backends, name: Option<&str>) -> Result<wgpu::Adapter, Error> {
    if let Some(name) = name {
        let adapters = pollster::block_on(instance.enumerate_adapters(backends));
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let place = names.iter().position(|found| found.to_lowercase().contains(&name.to_lowercase()));
        let cause = || format!("none of {names:?} is called \"{name}\"");
        return place.map(|place| adapters[place].clone()).ok_or_else(|| Error::NoAdapter { cause: cause() });
    }
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
        let tried = Backend::ALL.into_iter().filter(|&backend| backends.contains(backend.into()));
        let names = tried.map(backend_name).collect::<Vec<_>>().join(" or ");
        let cause =
            if names.is_empty() { "no known backend was asked for".into() } else { format!("none offers {names}") };
        Error::NoAdapter { cause }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_adapter_is_an_error_with_its_cause_and_remedy() {
        let backends = Backends::BROWSER_WEBGPU;
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..instance_descriptor() });
        let message = choose_adapter(&instance, backends, None).unwrap_err().to_string();
        assert!(message.contains("none offers WebGPU") && message.contains("WGPU_BACKEND"), "{message}");
        let message = choose_adapter(&instance, backends, Some("Voodoo")).unwrap_err().to_string();
        assert!(message.contains("\"Voodoo\"") && message.contains("WGPU_ADAPTER_NAME"), "{message}");
    }
}
