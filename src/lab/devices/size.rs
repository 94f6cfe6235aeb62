//! How large the generated networks are, and how often each is run.

use candle_core::DType;

use super::chat_file::ChatShape;
use super::trial::Schedule;
use crate::models::generated::{ReaderShape, VOCABULARY};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// Enough to go through every kernel, in about a second.
    Small,
    /// The shapes of all-MiniLM-L6-v2, DeBERTa-v3-large and SmolLM3-3B.
    Real,
}

impl Size {
    pub(super) fn encoder(self) -> ReaderShape {
        match self {
            Self::Small => SMALL_READER.shape(),
            Self::Real => Reader { width: 384, layers: 6, heads: 12 }.shape(),
        }
    }

    pub(super) fn entailment(self) -> ReaderShape {
        // Sharper attention, without which the loss of a whole distance term would pass for rounding.
        const SHARPENING: f32 = 1.5;
        let shape = match self {
            Self::Small => SMALL_READER.shape(),
            Self::Real => Reader { width: 1024, layers: 24, heads: 16 }.shape(),
        };
        ReaderShape { spread: SHARPENING * shape.spread, ..shape }
    }

    pub(super) fn chat(self) -> ChatShape {
        match self {
            // A block of Q4_K is 256 wide.
            Self::Small => {
                ChatShape { width: 256, widened: 256, layers: 2, heads: 4, kv_heads: 2, vocabulary: VOCABULARY }
            }
            Self::Real => {
                ChatShape { width: 2048, widened: 11_008, layers: 36, heads: 16, kv_heads: 4, vocabulary: 128_256 }
            }
        }
    }

    pub(super) fn schedule(self) -> Schedule {
        match self {
            Self::Small => Schedule { timed: 1, threads: 2 },
            Self::Real => Schedule { timed: 5, threads: 3 },
        }
    }
}

/// The sizes in which encoders and entailment models differ.
struct Reader {
    width: usize,
    layers: usize,
    heads: usize,
}

const SMALL_READER: Reader = Reader { width: 64, layers: 2, heads: 2 };

impl Reader {
    fn shape(self) -> ReaderShape {
        let Self { width, layers, heads } = self;
        ReaderShape {
            width,
            widened: 4 * width,
            layers,
            heads,
            positions: 512,
            distances: 512,
            spread: even_spread(width),
            dtype: DType::F16,
        }
    }
}

/// Weights drawn evenly from within this of zero make a layer's outputs as large as its inputs. Much smaller ones would
/// leave attention too flat for a fault in it to show, and larger ones would blow up the CPU's rounding.
pub(super) fn even_spread(inputs: usize) -> f32 {
    (3.0 / inputs as f32).sqrt()
}
