//! DeBERTa-v3 (He et al., 2021), whose attention adds two terms for the distance between tokens.

use anyhow::Result;
use candle_core::Tensor;
use tokenizers::Encoding;

use super::checkpoint::{Checkpoint, Norm, Sizes};
use super::layers::{Layer, split, token_ids};
use crate::models::compute;

pub struct Deberta {
    embeddings: Checkpoint,
    norm: Norm,
    layers: Vec<(Layer, Distances)>,
    buckets: usize,
    max_distance: usize,
}

/// A layer's projections of the distance embeddings, `[heads, 2 * buckets, head_size]`.
struct Distances {
    queries: Tensor,
    keys: Tensor,
}

impl Deberta {
    pub fn load(checkpoint: &Checkpoint, sizes: &Sizes) -> Result<Self> {
        let model = checkpoint.within("deberta");
        let table = model.norm("encoder.LayerNorm")?.of(&model.tensor("encoder.rel_embeddings.weight")?)?;
        let with_distances = |layer: Layer| {
            let distances = Distances {
                queries: layer.by_head(&layer.query.forward(&table)?)?,
                keys: layer.by_head(&layer.key.forward(&table)?)?,
            };
            Ok((layer, distances))
        };
        Ok(Self {
            embeddings: model.within("embeddings"),
            norm: model.norm("embeddings.LayerNorm")?,
            layers: Layer::load_all(&model, sizes)?.into_iter().map(with_distances).collect::<Result<_>>()?,
            buckets: table.dim(0)? / 2,
            max_distance: sizes.max_position_embeddings,
        })
    }

    /// The last layer's `[length, hidden]` for each sequence.
    pub fn forward(&self, batch: &[Encoding]) -> Result<Vec<Tensor>> {
        let mut hidden = self.norm.of(&self.embeddings.rows("word_embeddings", &token_ids(batch))?)?;
        for (layer, distances) in &self.layers {
            hidden = layer.forward(&hidden, batch, |queries, keys| self.weigh(queries, keys, distances))?;
        }
        split(&hidden, batch)
    }

    fn weigh(&self, queries: &Tensor, keys: &Tensor, distances: &Distances) -> Result<Tensor> {
        let (_, length, head_size) = queries.dims3()?;
        let rows: Vec<usize> = (1 - length as isize..length as isize).map(|distance| self.row(distance)).collect();
        let (first, count) = (rows[0], rows[rows.len() - 1] - rows[0] + 1);
        let against = |tokens: &Tensor, table: &Tensor| tokens.matmul(&table.narrow(1, first, count)?.t()?);
        let columns: Vec<u32> = rows.iter().map(|row| (row - first) as u32).collect();
        let scores = compute::add_by_distance(
            &queries.matmul(&keys.t()?)?,
            &against(queries, &distances.keys)?,
            &against(keys, &distances.queries)?,
            &columns,
        )?;
        Ok(compute::softmax(&scores, (3.0 * head_size as f32).sqrt().recip())?)
    }

    /// Near distances have a row each; far ones share rows on a log scale.
    fn row(&self, distance: isize) -> usize {
        let (near, far) = ((self.buckets / 2) as f32, distance.unsigned_abs() as f32);
        let bucket = if far <= near {
            far
        } else {
            ((far / near).ln() / ((self.max_distance as f32 - 1.0) / near).ln() * (near - 1.0)).ceil() + near
        };
        (self.buckets as isize + distance.signum() * bucket as isize).clamp(0, 2 * self.buckets as isize - 1) as usize
    }
}
