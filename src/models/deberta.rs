//! DeBERTa-v3 (He et al., 2021), whose attention adds two terms for the distance between tokens.

use std::ops::Range;

use anyhow::{Context, Result};
use candle_core::Tensor;

use super::batch::{Batch, Scoring, products};
use super::checkpoint::{Checkpoint, Norm, Sizes};
use super::compute::{DistanceIndex, DistanceTerms, PROJECTIONS, STRIP};
use super::layers::Layer;

/// How far up the model each of its inner layers is, in per cent.
pub const INNER_DEPTHS: [usize; 3] = [67, 80, 92];

pub struct Deberta {
    embeddings: Checkpoint,
    norm: Norm,
    layers: Vec<(Layer, Distances)>,
    /// Rows of the distance table for each direction.
    buckets: usize,
    max_distance: usize,
}

/// A layer's projections of the distance table, each `[heads, head_size, 2 * buckets + STRIP]`.
struct Distances {
    for_queries: Tensor,
    for_keys: Tensor,
    /// The tensor that those two are the halves of.
    both: Tensor,
}

impl Distances {
    fn new(table: &Tensor, layer: &Layer, heads: usize) -> Result<Self> {
        let projected = layer.project.forward(table)?.t()?.reshape((PROJECTIONS, heads, (), table.dim(0)?))?;
        // A token's query meets the table's keys, and its key meets the table's queries.
        let both =
            Tensor::cat(&[projected.get(1)?, projected.get(0)?], 0)?.pad_with_zeros(2, 0, STRIP)?.contiguous()?;
        Ok(Self { for_queries: both.narrow(0, 0, heads)?, for_keys: both.narrow(0, heads, heads)?, both })
    }
}

/// What a batch needs of the distance table. All the layers share it.
struct Reach {
    /// The table's row for each distance, from the most negative up.
    rows: Vec<u32>,
    /// For a padded batch: the span of those rows, and each pair of tokens' place in it.
    padded: Option<(Range<usize>, DistanceIndex)>,
}

impl Deberta {
    pub fn load(checkpoint: &Checkpoint, sizes: &Sizes) -> Result<Self> {
        let weights = checkpoint.within("deberta");
        let table = weights.tensor("encoder.rel_embeddings.weight")?;
        let table = weights.norm("encoder.LayerNorm")?.of(&table)?;

        let mut layers = Vec::new();
        for layer in Layer::load_all(&weights, sizes)? {
            let distances = Distances::new(&table, &layer, sizes.num_attention_heads)?;
            layers.push((layer, distances));
        }

        Ok(Self {
            embeddings: weights.within("embeddings").mapped_afresh()?,
            norm: weights.norm("embeddings.LayerNorm")?,
            layers,
            buckets: table.dim(0)? / 2,
            max_distance: sizes.max_position_embeddings,
        })
    }

    /// Each sequence's first token: from the last layer, and from the inner ones side by side.
    pub fn forward(&self, batch: &Batch<'_>) -> Result<(Tensor, Tensor)> {
        let reach = self.reach(batch)?;
        let words = self.embeddings.rows("word_embeddings", &batch.token_ids())?;
        let mut hidden = self.norm.of(&words)?;
        let depths = INNER_DEPTHS.map(|depth| self.layers.len() * depth / 100);
        let mut inner = Vec::new();
        for (below, (layer, distances)) in self.layers.iter().enumerate() {
            // In a shallow model, several depths are one layer.
            for _ in depths.iter().filter(|&&depth| depth == below) {
                inner.push(batch.first_tokens(&hidden)?);
            }
            hidden = layer.forward(&hidden, batch, &Disentangled { distances, reach: &reach })?;
        }
        Ok((batch.first_tokens(&hidden)?, Tensor::cat(&inner, 1)?))
    }

    fn reach(&self, batch: &Batch<'_>) -> Result<Reach> {
        let longest = batch.sequences.iter().map(Range::len).max().unwrap_or_default();
        let farthest = longest.saturating_sub(1) as isize;
        let rows: Vec<u32> = (-farthest..=farthest).map(|distance| self.row(distance) as u32).collect();
        let Some(padding) = &batch.padding else { return Ok(Reach { rows, padded: None }) };

        let span = self.row(-farthest)..self.row(farthest) + 1;
        let columns: Vec<u32> = rows.iter().map(|row| row - span.start as u32).collect();
        let index = DistanceIndex::new(&columns, span.len(), padding.stacks, &self.embeddings.device)?;
        Ok(Reach { rows, padded: Some((span, index)) })
    }

    /// Near distances have a row each; far ones share rows on a log scale.
    fn row(&self, distance: isize) -> usize {
        let near = (self.buckets / 2) as f32;
        let gap = distance.unsigned_abs() as f32;
        let bucket = if gap <= near {
            gap
        } else {
            let share = (gap / near).ln() / ((self.max_distance as f32 - 1.0) / near).ln();
            (share * (near - 1.0)).ceil() + near
        };
        let row = self.buckets as isize + distance.signum() * bucket as isize;
        row.clamp(0, 2 * self.buckets as isize - 1) as usize
    }
}

/// One layer's scoring: content to content, content to distance, and distance to content.
struct Disentangled<'a> {
    distances: &'a Distances,
    reach: &'a Reach,
}

impl Scoring for Disentangled<'_> {
    fn scores(&self, queries_and_keys: &Tensor) -> Result<Tensor> {
        let (span, index) = self.reach.padded.as_ref().context("the batch is not padded")?;
        let terms = against_table(&queries_and_keys.flatten_to(1)?, &self.distances.both, span)?;
        Ok(index.add(&products(queries_and_keys)?, &terms)?)
    }

    fn distances(&self) -> Option<DistanceTerms<'_>> {
        let Distances { for_queries, for_keys, .. } = self.distances;
        Some(DistanceTerms { for_queries, for_keys, buckets: &self.reach.rows })
    }

    fn scale(&self, head_size: usize) -> f32 {
        const TERMS: f32 = 3.0;
        (TERMS * head_size as f32).sqrt().recip()
    }
}

/// From `[stacks, length, head_size]` to `[stacks, length, rows]`. All of a head's sequences share its table.
fn against_table(tokens: &Tensor, table: &Tensor, rows: &Range<usize>) -> Result<Tensor> {
    let (stacks, length, head_size) = tokens.dims3()?;
    let table = table.narrow(2, rows.start, rows.len())?.contiguous()?;
    let tokens = tokens.reshape((table.dim(0)?, (), head_size))?;
    Ok(tokens.matmul(&table)?.reshape((stacks, length, rows.len()))?)
}
