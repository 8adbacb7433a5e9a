//! Arithmetic on a group of particles at once: sixteen, or four in WebAssembly.
//!
//! Only operations that IEEE 754 defines exactly are used: no fused multiply-add and no approximate reciprocal. So
//! every instruction set gives the same bits. A kernel may skip work when no lane needs it, but only if doing the work
//! would leave those lanes as they are.

use fearless_simd::Level;
pub use fearless_simd::prelude::*;
pub use functions::*;
pub use transpose::*;
pub use vector::V3;

cfg_select! {
    // Its registers hold four, so sixteen would only make every kernel four times as long to download.
    target_family = "wasm" => {
        pub use fearless_simd::{f32x4 as F, i32x4 as I, mask32x4 as Mask, u32x4 as U};
        pub const LANES: usize = 4;
    }
    _ => {
        pub use fearless_simd::{f32x16 as F, i32x16 as I, mask32x16 as Mask, u32x16 as U};
        pub const LANES: usize = 16;
    }
}

/// Compiles `$body` as a function of its own, with the vector instructions of `$simd`. Whatever it calls on lanes must
/// be `#[inline(always)]` or a kernel itself, or else it would be compiled without them.
macro_rules! kernel {
    ($simd:expr, $body:expr) => {
        $crate::lanes::outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

/// Binds `$simd` to the token of the instruction set `$width`, and evaluates `$body`.
macro_rules! with_simd {
    ($width:expr, $simd:ident => $body:expr) => {
        match $width {
            #[cfg(all(target_arch = "x86_64", not(base_width)))]
            $crate::lanes::Width::Avx512($simd) => $body,
            #[cfg(all(target_arch = "x86_64", not(base_width)))]
            $crate::lanes::Width::Avx2($simd) => $body,
            $crate::lanes::Width::Base($simd) => $body,
        }
    };
}

// Declared after the macros, so that they can use them.
mod functions;
mod transpose;
mod vector;

#[inline(never)]
#[cfg_attr(web_package, optimize(speed))]
pub fn outlined<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

cfg_select! {
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2") => {
        type Base = fearless_simd::Sse2;
        fn base() -> Option<Base> { Level::baseline().as_sse2() }
    }
    all(target_arch = "aarch64", target_feature = "neon") => {
        type Base = fearless_simd::Neon;
        fn base() -> Option<Base> { Level::baseline().as_neon() }
    }
    all(target_arch = "wasm32", target_feature = "simd128") => {
        type Base = fearless_simd::WasmSimd128;
        fn base() -> Option<Base> { Level::baseline().as_wasm_simd128() }
    }
    _ => {
        type Base = fearless_simd::Fallback;
        fn base() -> Option<Base> { Some(Base::new()) }
    }
}

/// The instruction sets that the kernels are compiled for. Every build has them all, so that tests reach them,
/// unless it sets `base_width` in order to compile sooner.
#[derive(Clone, Copy, Debug)]
pub enum Width {
    #[cfg(all(target_arch = "x86_64", not(base_width)))]
    Avx512(fearless_simd::Avx512),
    #[cfg(all(target_arch = "x86_64", not(base_width)))]
    Avx2(fearless_simd::Avx2),
    Base(Base),
}

impl Width {
    /// The widest that this processor has, up to `most_bits`.
    pub fn detect(most_bits: u32) -> Self {
        #[cfg(all(target_arch = "x86_64", not(base_width)))]
        if let (Some(simd), 512..) = (Level::new().as_avx512(), most_bits) {
            return Self::Avx512(simd);
        }
        #[cfg(all(target_arch = "x86_64", not(base_width)))]
        if let (Some(simd), 256..) = (Level::new().as_avx2(), most_bits) {
            return Self::Avx2(simd);
        }
        let _ = most_bits;
        Self::Base(base().expect("the build's own target has these instructions"))
    }

    pub fn bits(self) -> u32 {
        match self {
            #[cfg(all(target_arch = "x86_64", not(base_width)))]
            Self::Avx512(_) => 512,
            #[cfg(all(target_arch = "x86_64", not(base_width)))]
            Self::Avx2(_) => 256,
            Self::Base(_) => 128,
        }
    }
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> F<S> {
    F::splat(simd, value)
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> I<S> {
    I::load_array(simd, std::array::from_fn(|lane| lane as i32))
}

/// The first `count` lanes, or all of them.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: usize) -> Mask<S> {
    lane_numbers(simd).simd_lt(count.min(LANES) as i32)
}

#[inline(always)]
pub fn to_float<S: Simd>(whole: I<S>) -> F<S> {
    whole.to_float()
}

/// Rounds towards zero. The lanes that matter must fit.
#[inline(always)]
pub fn to_whole<S: Simd>(number: F<S>) -> I<S> {
    number.to_int()
}

/// Goes between choosing some lanes of what is in memory and storing the result there. The compiler would otherwise make
/// AVX2's masked store of that, which takes many times as long on AMD's processors.
#[inline(always)]
pub fn avoid_masked_stores<S: Simd>(simd: S) {
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx2(_) = simd.level() {
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::Release);
    }
    let _ = simd;
}

/// Whether [`prefetch`] does anything, and so whether it is worth finding what to ask for.
pub const PREFETCHES: bool = cfg!(target_arch = "x86_64");

/// Asks for `data` to be in the cache soon. Kernels skip rows and jump about within a group, which hides from the
/// processor that they go through the groups in order.
#[inline(always)]
pub fn prefetch<T>(data: &[T]) {
    prefetch_start(data, usize::MAX);
}

/// As [`prefetch`], for no more than the first `bytes`.
#[inline(always)]
pub fn prefetch_start<T: ?Sized>(data: &T, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(data).min(bytes)).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch reads and writes nothing.
        #[allow(unsafe_code)]
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(data).cast::<i8>().wrapping_add(offset));
        }
    }
    let _ = (data, bytes);
}

/// The numbers of the lanes that are set in a mask's bits.
pub fn set_lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
