//! Whether a model is loaded for our CPU kernels, or in the way that suits a GPU.
//!
//! The device decides, except inside `as_for_a_gpu`, by which `doctor` and tests run a GPU's code with no GPU.

use std::cell::Cell;

use anyhow::Result;
use candle_core::Device;
use rayon::ThreadPoolBuilder;

thread_local!(static LOADS_FOR_A_GPU: Cell<bool> = const { Cell::new(false) });

/// Ask while loading only. A loaded model keeps the answer, on whatever thread it runs.
pub fn in_cpu_style(device: &Device) -> bool {
    device.is_cpu() && !LOADS_FOR_A_GPU.get()
}

/// A model that `load` puts on the CPU gets a GPU's float layers, padded batches and key-value cache.
pub fn as_for_a_gpu<T: Send>(load: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // Loading is parallel. A pool of its own carries the mark to all of it, and to nothing else in the process.
    let pool = ThreadPoolBuilder::new().start_handler(|_| LOADS_FOR_A_GPU.set(true)).build()?;
    pool.install(load)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_reaches_every_thread_of_a_load_and_no_other() {
        let on_each_thread = || rayon::broadcast(|_| in_cpu_style(&Device::Cpu));
        let inside = as_for_a_gpu(|| Ok(on_each_thread())).unwrap();
        assert!(!inside.contains(&true));
        assert!(!on_each_thread().contains(&false));
        assert!(in_cpu_style(&Device::Cpu));
    }
}
