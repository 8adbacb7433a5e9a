//! Finds an adapter and opens a device.

use std::path::Path;

use wgpu::{AdapterInfo, Backend, Backends, DeviceType, Dx12Compiler, PowerPreference};

use crate::Error;

/// Asks for DX12 on Windows, Metal on macOS and Vulkan elsewhere. The `WGPU_*` variables override it.
///
/// On DX12, shaders are compiled by the `dxcompiler.dll` beside the program if there is one, and otherwise by the
/// system's FXC.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = if cfg!(windows) {
        Backends::DX12
    } else if cfg!(target_vendor = "apple") {
        Backends::METAL
    } else {
        Backends::VULKAN
    };
    descriptor.backend_options.dx12.shader_compiler = shader_compiler(&std::env::current_exe().unwrap_or_default());
    descriptor.with_env()
}

/// Left to itself, wgpu would load any program's `dxcompiler.dll` from `PATH`.
fn shader_compiler(program: &Path) -> Dx12Compiler {
    let library = program.with_file_name("dxcompiler.dll");
    match library.to_str() {
        Some(path) if library.is_absolute() && library.is_file() => Dx12Compiler::DynamicDxc { dxc_path: path.into() },
        _ => Dx12Compiler::Fxc,
    }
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

/// The adapter that `WGPU_ADAPTER_NAME` names, or else the fastest, or the most frugal if `WGPU_POWER_PREF` is `low`.
/// With a `surface`, only those that can draw to it count.
pub fn choose_adapter(adapters: &[wgpu::Adapter], surface: Option<&wgpu::Surface<'_>>) -> Result<wgpu::Adapter, Error> {
    let usable: Vec<_> =
        adapters.iter().filter(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface))).collect();
    let offers: Vec<_> = usable.iter().map(|adapter| adapter.get_info()).collect();
    let power = PowerPreference::from_env().unwrap_or(PowerPreference::HighPerformance);
    let chosen = choose(&offers, wanted_name().as_deref(), power).ok_or_else(|| {
        let names: Vec<_> = offers.iter().map(|offer| &offer.name).collect();
        let cause = match wanted_name() {
            Some(name) => format!("none of {names:?} is called \"{name}\""),
            None if adapters.is_empty() => none_offers(instance_descriptor().backends),
            None => "none can draw to the window".into(),
        };
        Error::NoAdapter { cause }
    })?;
    log::info!("drawing with {:?}", offers[chosen]);
    Ok(usable[chosen].clone())
}

/// What to tell someone whose graphics card was passed over for Windows' software adapter.
///
/// wgpu does not list a card of resource-binding tier 1, so this cannot tell such a card from none at all.
pub fn software_warning(adapter: &AdapterInfo) -> Option<String> {
    let is_fallback = adapter.backend == Backend::Dx12 && adapter.device_type == DeviceType::Cpu;
    (is_fallback && wanted_name().is_none()).then(|| {
        format!(
            "drawing is done in software by {}, which is slow, since no graphics card offers DirectX 12 with resource \
             binding tier 2. Update the card's driver, or set WGPU_BACKEND=vulkan",
            adapter.name
        )
    })
}

fn wanted_name() -> Option<String> {
    std::env::var("WGPU_ADAPTER_NAME").ok().filter(|name| !name.is_empty())
}

// wgpu's own helper for `WGPU_ADAPTER_NAME` panics when nothing matches, and eframe's choice does not use it.
fn choose(offers: &[AdapterInfo], name: Option<&str>, power: PowerPreference) -> Option<usize> {
    let rank = |offer: &AdapterInfo| match (offer.device_type, power) {
        (DeviceType::DiscreteGpu, PowerPreference::LowPower) => 1,
        (DeviceType::IntegratedGpu, PowerPreference::HighPerformance) => 1,
        (DeviceType::DiscreteGpu | DeviceType::IntegratedGpu, _) => 0,
        (DeviceType::Other, _) => 2,
        (DeviceType::VirtualGpu, _) => 3,
        (DeviceType::Cpu, _) => 4,
    };
    let is_named =
        |offer: &AdapterInfo| name.is_none_or(|name| offer.name.to_lowercase().contains(&name.to_lowercase()));
    (0..offers.len()).filter(|&place| is_named(&offers[place])).min_by_key(|&place| rank(&offers[place]))
}

fn none_offers(backends: Backends) -> String {
    let tried = Backend::ALL.into_iter().filter(|&backend| backends.contains(backend.into()));
    let names = tried.map(backend_name).collect::<Vec<_>>().join(" or ");
    if names.is_empty() { "no known backend was asked for".into() } else { format!("none offers {names}") }
}

/// An open graphics device.
///
/// Open one and share its clones. NVIDIA's Vulkan driver can deadlock if one device is closed while other threads are
/// using another.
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
    /// Opens the adapter that [`choose_adapter`] picks. It needs no window.
    pub fn new() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(instance_descriptor());
        let adapter = choose_adapter(&pollster::block_on(instance.enumerate_adapters(Backends::all())), None)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn offer(name: &str, device_type: DeviceType) -> AdapterInfo {
        AdapterInfo { name: name.into(), ..AdapterInfo::new(device_type, Backend::Dx12) }
    }

    #[test]
    fn a_card_is_chosen_by_its_name_or_else_by_its_power() {
        let offers = [
            offer("Microsoft Basic Render Driver", DeviceType::Cpu),
            offer("Radeon 780M", DeviceType::IntegratedGpu),
            offer("GeForce RTX 4060", DeviceType::DiscreteGpu),
        ];
        let [fast, frugal] = [PowerPreference::HighPerformance, PowerPreference::LowPower];
        assert_eq!(
            [fast, frugal, PowerPreference::None].map(|power| choose(&offers, None, power)),
            [2, 1, 1].map(Some)
        );
        assert_eq!(
            ["radeon", "BASIC", "Voodoo"].map(|name| choose(&offers, Some(name), fast)),
            [Some(1), Some(0), None]
        );
    }

    #[test]
    fn falling_back_to_software_on_windows_is_told_with_its_remedy() {
        let warning = software_warning(&offer("Microsoft Basic Render Driver", DeviceType::Cpu)).unwrap();
        assert!(warning.contains("tier 2") && warning.contains("WGPU_BACKEND=vulkan"), "{warning}");
        assert_eq!(software_warning(&offer("Radeon 780M", DeviceType::IntegratedGpu)), None);
    }

    #[test]
    fn a_missing_adapter_is_an_error_with_its_cause_and_remedy() {
        let message = choose_adapter(&[], None).unwrap_err().to_string();
        assert!(message.contains("none offers") && message.contains("WGPU_BACKEND"), "{message}");
        assert_eq!(none_offers(Backends::VULKAN | Backends::DX12), "none offers Vulkan or DX12");
    }

    #[test]
    fn only_the_shader_compiler_beside_the_program_is_loaded() {
        let folder = tempfile::tempdir().unwrap();
        let (program, library) = (folder.path().join("motefx.exe"), folder.path().join("dxcompiler.dll"));
        assert!(matches!(shader_compiler(&program), Dx12Compiler::Fxc));
        std::fs::write(&library, "").unwrap();
        let chosen = shader_compiler(&program);
        assert!(matches!(chosen, Dx12Compiler::DynamicDxc { dxc_path } if Path::new(&dxc_path) == library));
    }
}
