//! ALSA, through which PipeWire and PulseAudio play too. It is loaded when it is needed, so the program runs without it.
#![allow(unsafe_code, reason = "it calls a C library")]

use std::ffi::{CStr, CString, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use libloading::Library;

use super::{Shared, Stream};

const RATE: u32 = 48_000;
/// The frames that are written at a time, and how many microseconds the device may queue.
const BLOCK: usize = 480;
const LATENCY: c_uint = 40_000;

const PLAYBACK: c_int = 0;
const NONBLOCKING: c_int = 1;
const SIGNED_16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;

macro_rules! functions {
    ($($name:ident($($argument:ty),*) -> $result:ty;)+) => {
        struct Alsa {
            $($name: unsafe extern "C" fn($($argument),*) -> $result,)+
            _library: Library,
        }

        impl Alsa {
            fn load() -> Result<Self, libloading::Error> {
                // SAFETY: This is the system's ALSA, each type is that of `alsa/pcm.h` or `alsa/error.h`, and the library
                // is kept for as long as its functions are.
                unsafe {
                    let library = Library::new("libasound.so.2")?;
                    Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)+ _library: library })
                }
            }
        }
    };
}

functions! {
    snd_pcm_open(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
    snd_pcm_nonblock(Pcm, c_int) -> c_int;
    snd_pcm_set_params(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
    snd_pcm_writei(Pcm, *const c_void, c_ulong) -> c_long;
    snd_pcm_delay(Pcm, *mut c_long) -> c_int;
    snd_pcm_recover(Pcm, c_int, c_int) -> c_int;
    snd_pcm_close(Pcm) -> c_int;
    snd_strerror(c_int) -> *const c_char;
}

/// It is never unloaded, since its plug-ins may leave threads behind.
static ALSA: LazyLock<Option<Alsa>> = LazyLock::new(|| Alsa::load().inspect_err(|why| log::info!("{why}")).ok());

/// An open device.
struct Device(&'static Alsa, Pcm);

impl Alsa {
    fn check(&self, code: c_int) -> Result<(), String> {
        if code >= 0 {
            return Ok(());
        }
        // SAFETY: It gives a static C string for any code.
        let cause = unsafe { CStr::from_ptr((self.snd_strerror)(code)) };
        Err(format!("no audio device can be used ({})", cause.to_string_lossy()))
    }
}

impl Device {
    fn open(name: &str) -> Result<Self, String> {
        let alsa = ALSA.as_ref().ok_or("the ALSA library is missing; install libasound2 or alsa-lib")?;
        let (name, mut pcm) = (CString::new(name).map_err(|why| why.to_string())?, std::ptr::null_mut());
        // SAFETY: Both pointers are valid for the call. A device that is busy would make a blocking call wait for ever.
        alsa.check(unsafe { (alsa.snd_pcm_open)(&mut pcm, name.as_ptr(), PLAYBACK, NONBLOCKING) })?;
        let device = Self(alsa, pcm);
        // SAFETY: The device is open.
        alsa.check(unsafe { (alsa.snd_pcm_nonblock)(pcm, 0) })?;
        // SAFETY: The device is open.
        alsa.check(unsafe { (alsa.snd_pcm_set_params)(pcm, SIGNED_16, INTERLEAVED, 2, RATE, 1, LATENCY) })?;
        Ok(device)
    }

    /// Waits until all of them are queued.
    fn write(&mut self, mut frames: &[[i16; 2]]) -> Result<(), String> {
        let &mut Self(alsa, pcm) = self;
        while !frames.is_empty() {
            // SAFETY: The device is open, and takes frames of two 16-bit samples, of which there are this many.
            let written = unsafe { (alsa.snd_pcm_writei)(pcm, frames.as_ptr().cast(), frames.len() as c_ulong) };
            match usize::try_from(written) {
                Ok(count) => frames = frames.get(count..).unwrap_or_default(),
                // SAFETY: The device is open.
                Err(_) => alsa.check(unsafe { (alsa.snd_pcm_recover)(pcm, written as c_int, 1) })?,
            }
        }
        Ok(())
    }

    fn has_queue(&mut self) -> bool {
        let mut frames = 0;
        // SAFETY: The device is open, and the pointer is valid for the call.
        unsafe { (self.0.snd_pcm_delay)(self.1, &mut frames) < 0 || frames > 0 }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: The device is open, and is not used again.
        unsafe { (self.0.snd_pcm_close)(self.1) };
    }
}

/// Plays until the device is no longer needed.
pub(super) fn play(shared: &Arc<Shared>, name: &str) -> Result<(), String> {
    let (mut device, mut stream) = (Device::open(name)?, Stream::new(shared, RATE));
    let (mut frames, mut due) = ([[0.0; 2]; BLOCK], Instant::now());
    while shared.needs_device() {
        stream.fill(&mut frames);
        device.write(&frames.map(|frame| frame.map(|sample| (sample * 32768.0).round() as i16)))?;
        // The null and file devices take all that they are given at once, so the clock has to set the pace.
        due = if device.has_queue() { Instant::now() } else { due + Duration::from_secs(BLOCK as u64) / RATE };
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}
