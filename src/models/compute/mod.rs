//! The few tensor operations where candle's CPU kernels are too slow for a live debate.
//!
//! Each takes and returns candle tensors, and has a plain candle twin that serves GPUs and is the
//! reference in tests. Vector instructions are chosen at run time, so no build flag is needed.

#[cfg(target_arch = "aarch64")]
mod arm;
mod attention;
mod distance;
mod elementwise;
mod kernel;
mod kv_cache;
mod kv_cpu;
mod kv_tensors;
mod linear;
mod panels;
mod style;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use attention::{DistanceTerms, PROJECTIONS, STRIP, attend};
pub use distance::DistanceIndex;
pub use elementwise::{add_norm, gelu, softmax, swiglu};
pub use kv_cache::{KvShape, KvStore, PAGE, Placement, Span};
pub use linear::Linear;
pub use style::{as_for_a_gpu, in_cpu_style};

use candle_core::{Result, Storage, Tensor};

/// Lends the values of an `f32` tensor on the CPU without copying them.
fn with_values<R>(tensor: &Tensor, read: impl FnOnce(&[f32]) -> R) -> Result<R> {
    let tensor = tensor.contiguous()?;
    let (storage, layout) = tensor.storage_and_layout();
    match (&*storage, layout.contiguous_offsets()) {
        (Storage::Cpu(cpu), Some((start, end))) => Ok(read(&cpu.as_slice::<f32>()?[start..end])),
        _ => candle_core::bail!("a CPU kernel was given a tensor on another device"),
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], values: &[f32; N], scale: f32) {
    for i in 0..N {
        sums[i] = values[i].mul_add(scale, sums[i]);
    }
}

/// Compiles a plain loop once per instruction set and picks the widest that this CPU has.
///
/// Every 64-bit Arm has NEON, so there the one compilation is in vectors already.
macro_rules! vectorised {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),* $(,)?) $body:block) => {
        $(#[$doc])*
        $vis fn $name($($arg: $type),*) {
            #[inline(always)]
            fn portable($($arg: $type),*) $body
            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512dq")]
                fn avx512($($arg: $type),*) { portable($($arg),*) }
                #[target_feature(enable = "avx2,fma")]
                fn avx2($($arg: $type),*) { portable($($arg),*) }
                if $crate::models::compute::x86::has_avx512() {
                    // SAFETY: the CPU has the features that the function was compiled for.
                    return unsafe { avx512($($arg),*) };
                }
                if $crate::models::compute::x86::has_avx2() {
                    // SAFETY: as above.
                    return unsafe { avx2($($arg),*) };
                }
            }
            portable($($arg),*)
        }
    };
}
use vectorised;

/// The vector instructions in use, for benchmark reports.
pub fn instruction_set() -> &'static str {
    kernel::Kernel::available().next().map_or("candle's own kernels", kernel::Kernel::name)
}

#[cfg(test)]
pub mod testing {
    use candle_core::{Device, Shape, Tensor};
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    /// Uniform between -1 and 1.
    pub fn noise(shape: impl Into<Shape>, seed: u64) -> Tensor {
        let shape = shape.into();
        let mut rng = StdRng::seed_from_u64(seed);
        let values = (0..shape.elem_count()).map(|_| rng.random_range(-1f32..1.0)).collect();
        Tensor::from_vec(values, shape, &Device::Cpu).unwrap()
    }

    /// The largest difference, as a share of the largest expected value.
    pub fn relative_error(actual: &Tensor, expected: &Tensor) -> f32 {
        let peak = |tensor: &Tensor| tensor.abs().unwrap().max_all().unwrap().to_scalar::<f32>().unwrap();
        peak(&(actual.to_device(expected.device()).unwrap() - expected).unwrap()) / peak(expected)
    }
}
