//! DeBERTa-v3 (He et al., 2021), whose attention adds two terms for the distance between tokens.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use candle_core::Tensor;

use super::batch::{Batch, Scoring, by_head};
use super::checkpoint::{Checkpoint, Norm, Sizes};
use super::compute::DistanceIndex;
use super::layers::Layer;

pub struct Deberta {
    embeddings: Checkpoint,
    norm: Norm,
    layers: Vec<(Layer, Distances)>,
    /// Rows of the distance table for each direction.
    buckets: usize,
    max_distance: usize,
}

/// A layer's projections of the distance table, `[heads, 2 * buckets, head_size]`.
struct Distances {
    queries: Tensor,
    keys: Tensor,
}

/// What sequences of one length need of the distance table.
struct Reach {
    rows: Range<usize>,
    index: DistanceIndex,
}

impl Deberta {
    pub fn load(checkpoint: &Checkpoint, sizes: &Sizes) -> Result<Self> {
        let weights = checkpoint.within("deberta");
        let table = weights.tensor("encoder.rel_embeddings.weight")?;
        let table = weights.norm("encoder.LayerNorm")?.of(&table)?;

        let mut layers = Vec::new();
        for layer in Layer::load_all(&weights, sizes)? {
            let distances = Distances {
                queries: by_head(&layer.query.forward(&table)?, sizes.num_attention_heads)?,
                keys: by_head(&layer.key.forward(&table)?, sizes.num_attention_heads)?,
            };
            layers.push((layer, distances));
        }

        Ok(Self {
            embeddings: weights.within("embeddings"),
            norm: weights.norm("embeddings.LayerNorm")?,
            layers,
            buckets: table.dim(0)? / 2,
            max_distance: sizes.max_position_embeddings,
        })
    }

    /// The last layer's `[tokens, hidden]`.
    pub fn forward(&self, batch: &Batch<'_>) -> Result<Tensor> {
        let reaches = self.reaches(batch)?;
        let words = self.embeddings.rows("word_embeddings", &batch.token_ids())?;
        let mut hidden = self.norm.of(&words)?;
        for (layer, distances) in &self.layers {
            hidden = layer.forward(&hidden, batch, &Disentangled { distances, reaches: &reaches })?;
        }
        Ok(hidden)
    }

    /// One for each length that attention will see. All the layers share them.
    fn reaches(&self, batch: &Batch<'_>) -> Result<HashMap<usize, Reach>> {
        let mut reaches = HashMap::new();
        if let Some(padding) = &batch.padding {
            let (rows, columns) = self.rows_and_columns(padding.length);
            let index = DistanceIndex::for_gather(&columns, padding.stacks, &self.embeddings.device)?;
            reaches.insert(padding.length, Reach { rows, index });
        } else {
            for length in batch.sequences.iter().map(Range::len) {
                let (rows, columns) = self.rows_and_columns(length);
                let index = DistanceIndex::for_loop(&columns);
                reaches.insert(length, Reach { rows, index });
            }
        }
        Ok(reaches)
    }

    /// The table's rows that a sequence uses, and each distance's place among them, from the most negative up.
    fn rows_and_columns(&self, length: usize) -> (Range<usize>, Vec<u32>) {
        let farthest = length.saturating_sub(1) as isize;
        let rows = self.row(-farthest)..self.row(farthest) + 1;
        let columns = (-farthest..=farthest).map(|distance| (self.row(distance) - rows.start) as u32).collect();
        (rows, columns)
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
    reaches: &'a HashMap<usize, Reach>,
}

impl Scoring for Disentangled<'_> {
    fn scores(&self, queries: &Tensor, keys: &Tensor) -> Result<Tensor> {
        let reach = &self.reaches[&queries.dim(1)?];
        let content = queries.matmul(&keys.t()?)?;
        let from_query = against_table(queries, &self.distances.keys, &reach.rows)?;
        let from_key = against_table(keys, &self.distances.queries, &reach.rows)?;
        Ok(reach.index.add(&content, &from_query, &from_key)?)
    }

    fn scale(&self, head_size: usize) -> f32 {
        const TERMS: f32 = 3.0;
        (TERMS * head_size as f32).sqrt().recip()
    }
}

/// From `[stacks, length, head_size]` to `[stacks, length, rows]`. All of a head's sequences share its table.
fn against_table(tokens: &Tensor, table: &Tensor, rows: &Range<usize>) -> Result<Tensor> {
    let (stacks, length, head_size) = tokens.dims3()?;
    let table = table.narrow(1, rows.start, rows.len())?;
    let tokens = tokens.reshape((table.dim(0)?, (), head_size))?;
    Ok(tokens.matmul(&table.t()?)?.reshape((stacks, length, rows.len()))?)
}
