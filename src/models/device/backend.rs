//! Opens CUDA or Metal, once for the process, and falls back or refuses if it does not pass the `probe`.

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail};
use candle_core::{Device, utils};

use super::probe;
use crate::base::panics;

pub static CUDA: Backend = Backend {
    feature: "cuda",
    is_built: utils::cuda_is_available,
    open: open_cuda,
    use_slow_kernels: SLOW_CUDA_KERNELS,
    remedy_for_opening: "check the driver",
    remedy_for_results: "build for the card's compute capability, and update the driver",
    opened: OnceLock::new(),
};

pub static METAL: Backend = Backend {
    feature: "metal",
    is_built: utils::metal_is_available,
    open: || Device::new_metal(0),
    use_slow_kernels: None,
    remedy_for_opening: "Metal needs a GPU and macOS 15 or later",
    remedy_for_results: "update macOS",
    opened: OnceLock::new(),
};

/// The fast quantised kernels are machine code for one generation of cards, and on another they fail without a word.
/// These go through PTX like all the other kernels, so they run wherever the rest does.
#[cfg(feature = "cuda")]
const SLOW_CUDA_KERNELS: Option<fn()> = Some(|| candle_core::quantized::cuda::set_force_dmmv(true));
#[cfg(not(feature = "cuda"))]
const SLOW_CUDA_KERNELS: Option<fn()> = None;

/// `Device::new_cuda` gives each thread a stream of its own, with nothing to order them. Our weights are loaded on
/// some threads and used on others, so all must share one.
fn open_cuda() -> candle_core::Result<Device> {
    let device = Device::new_cuda_with_stream(0)?;
    // The events order work between streams, at the cost of several driver calls for each operation.
    // SAFETY: a `Backend` opens its device once, so the process has this one stream only.
    #[cfg(feature = "cuda")]
    unsafe {
        device.as_cuda_device()?.disable_event_tracking();
    }
    // TF32 products halve the readers' time, and round far less than the CPU's eight bits do.
    #[cfg(feature = "cuda")]
    candle_core::cuda::set_gemm_reduced_precision_f32(true);
    Ok(device)
}

/// A kind of GPU. It is opened and probed at most once, and everything in the process shares the outcome.
pub struct Backend {
    feature: &'static str,
    is_built: fn() -> bool,
    open: fn() -> candle_core::Result<Device>,
    /// Switches the whole process to other quantised kernels, where there are any.
    use_slow_kernels: Option<fn()>,
    remedy_for_opening: &'static str,
    remedy_for_results: &'static str,
    opened: OnceLock<Result<Gpu, String>>,
}

struct Gpu {
    device: Device,
    kernels: Kernels,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kernels {
    Fast,
    Slow,
}

impl Backend {
    pub fn device(&self) -> Result<Device> {
        let feature = self.feature;
        if !(self.is_built)() {
            bail!("this build has no {feature} support. Build with `--features {feature}`, or use `--device cpu`");
        }
        match self.gpu() {
            Ok(gpu) => Ok(gpu.device.clone()),
            Err(refusal) => bail!("{refusal}. Or use `--device cpu`"),
        }
    }

    /// Why this build cannot use a GPU that it has support for.
    pub fn refusal(&self) -> Option<&str> {
        if (self.is_built)() { self.gpu().err() } else { None }
    }

    pub fn has_slow_kernels(&self) -> bool {
        self.gpu().is_ok_and(|gpu| gpu.kernels == Kernels::Slow)
    }

    fn gpu(&self) -> Result<&Gpu, &str> {
        let opened = self.opened.get_or_init(|| {
            let opened = self.start(probe::run);
            match &opened {
                Ok(gpu) => tracing::info!(kernels = ?gpu.kernels, "opened a {} device", self.feature),
                Err(_) => tracing::warn!("refused the {} device; doctor says why", self.feature),
            }
            opened
        });
        opened.as_ref().map_err(String::as_str)
    }

    fn start(&self, probe: impl Fn(&Device) -> Result<()>) -> Result<Gpu, String> {
        let Self { feature, remedy_for_opening, remedy_for_results, .. } = self;
        let device = self
            .open_device()
            .map_err(|error| format!("no {feature} device could be opened ({error:#}); {remedy_for_opening}"))?;
        let kernels = self.choose_kernels(|| probe(&device)).map_err(|error| {
            format!("the {feature} device does not compute what the CPU does ({error:#}); {remedy_for_results}")
        })?;
        Ok(Gpu { device, kernels })
    }

    /// Candle's Metal panics where there is no GPU, and before macOS 15.
    fn open_device(&self) -> Result<Device> {
        let opened = panics::caught(self.open).context("the system does not offer one")?;
        opened.map_err(|error| anyhow!(first_line(&error)))
    }

    fn choose_kernels(&self, probe: impl Fn() -> Result<()>) -> Result<Kernels> {
        let Err(fault) = probe() else { return Ok(Kernels::Fast) };
        let Some(use_slow_kernels) = self.use_slow_kernels else { return Err(fault) };
        use_slow_kernels();
        probe()?;
        Ok(Kernels::Slow)
    }
}

/// Candle's errors can go on with a backtrace.
pub fn first_line(error: &candle_core::Error) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use anyhow::ensure;

    use super::*;

    thread_local!(static IS_SLOW: Cell<bool> = const { Cell::new(false) });

    /// The CPU in the part of a GPU.
    fn backend() -> Backend {
        Backend {
            feature: "mock",
            is_built: || true,
            open: || Ok(Device::Cpu),
            use_slow_kernels: Some(|| IS_SLOW.set(true)),
            remedy_for_opening: "plug it in",
            remedy_for_results: "rebuild",
            opened: OnceLock::new(),
        }
    }

    fn right_only_when_slow(_: &Device) -> Result<()> {
        ensure!(IS_SLOW.get(), "a product is off");
        Ok(())
    }

    #[test]
    fn a_sound_device_keeps_its_fast_kernels() {
        let backend = backend();
        assert_eq!(backend.gpu().unwrap().kernels, Kernels::Fast);
        assert_eq!(backend.refusal(), None);
        assert!(!IS_SLOW.get());
    }

    #[test]
    fn wrong_fast_kernels_give_way_to_slow_ones_that_are_right() {
        assert_eq!(backend().start(right_only_when_slow).unwrap().kernels, Kernels::Slow);
    }

    #[test]
    fn a_device_that_stays_wrong_is_refused_by_name() {
        let refusal = "the mock device does not compute what the CPU does (a product is off); rebuild";
        let with_no_other_kernels = Backend { use_slow_kernels: None, ..backend() };
        assert_eq!(with_no_other_kernels.start(right_only_when_slow).err().unwrap(), refusal);
        assert_eq!(backend().start(|_| bail!("a product is off")).err().unwrap(), refusal);
    }

    #[test]
    fn a_panic_while_opening_is_a_refusal() {
        let backend = Backend { open: || panic!("no such device"), ..backend() };
        let refusal = "no mock device could be opened (the system does not offer one); plug it in";
        assert_eq!(backend.refusal(), Some(refusal));
        assert_eq!(backend.device().unwrap_err().to_string(), format!("{refusal}. Or use `--device cpu`"));
    }

    #[test]
    fn the_drivers_own_reason_is_passed_on() {
        let backend = Backend { open: || candle_core::bail!("too old\nat frame 1"), ..backend() };
        assert_eq!(backend.refusal(), Some("no mock device could be opened (too old); plug it in"));
    }
}
