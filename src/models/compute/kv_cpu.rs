//! Paged attention on the CPU. It reads the cache in place, once for up to four tokens.
#![allow(clippy::needless_range_loop)]

use candle_core::{Device, Result, Tensor};
use half::bf16;
use rayon::prelude::*;

use super::elementwise::softmax_row;
use super::kv_cache::{KvShape, PAGE, Placement, Slot};
use super::{add_scaled, vectorised, with_values};

/// Tokens that attend together.
const TEAM: usize = 4;
/// Values of a head that are mixed at once; head sizes are a multiple of it.
const STRIP: usize = 32;
/// The score of a slot that a token may not see.
const HIDDEN: f32 = -1e30;

/// A page that a team reads, and how much of it each member may see.
struct Visit {
    page: usize,
    visible: [usize; TEAM],
}

/// One layer's head, as bfloat16 bits: the format that these models are trained in.
struct Head {
    /// `[page][dimension][slot]`, so that a register scores a whole page.
    keys: Vec<u16>,
    /// `[page][slot][dimension]`.
    values: Vec<u16>,
}

pub struct CpuStore {
    shape: KvShape,
    heads: Vec<Head>,
    /// Where each token of the batch goes.
    slots: Vec<Slot>,
    /// What each team of the batch reads.
    teams: Vec<Vec<Visit>>,
}

impl CpuStore {
    pub fn supports(shape: KvShape) -> bool {
        shape.head_size.is_multiple_of(STRIP)
    }

    pub fn new(shape: KvShape) -> Self {
        // Zeroed memory costs nothing until a page is first written.
        let zeros = || vec![0; shape.pages * PAGE * shape.head_size];
        let heads = (0..shape.layers * shape.kv_heads).map(|_| Head { keys: zeros(), values: zeros() }).collect();
        Self { shape, heads, slots: Vec::new(), teams: Vec::new() }
    }

    pub fn begin(&mut self, tokens: &[Placement]) {
        self.slots = tokens.iter().map(Placement::slot).collect();
        self.teams = tokens.chunks(TEAM).map(|team| visits(team, self.shape.pages)).collect();
    }

    pub fn attend(&mut self, layer: usize, queries: &Tensor, keys: &Tensor, values: &Tensor) -> Result<Tensor> {
        let KvShape { heads, kv_heads, head_size, .. } = self.shape;
        let tokens = self.slots.len();
        let mut by_head = vec![0f32; heads * tokens * head_size];
        let caches = self.heads[layer * kv_heads..][..kv_heads].par_iter_mut();
        let outputs = by_head.par_chunks_mut(heads / kv_heads * tokens * head_size);

        let run = |queries: &[f32], keys: &[f32], values: &[f32]| {
            let pass = Pass { shape: self.shape, slots: &self.slots, teams: &self.teams, queries, keys, values };
            caches.zip(outputs).enumerate().for_each(|(kv_head, (head, out))| {
                pass.store(kv_head, head);
                pass.attend(kv_head, head, out);
            });
        };
        with_values(queries, |q| with_values(keys, |k| with_values(values, |v| run(q, k, v))))???;

        let by_head = Tensor::from_vec(by_head, (heads, tokens, head_size), &Device::Cpu)?;
        by_head.transpose(0, 1)?.reshape((tokens, heads * head_size))
    }
}

/// A batch at one layer. The floats are `[tokens, heads * head_size]`.
struct Pass<'a> {
    shape: KvShape,
    slots: &'a [Slot],
    teams: &'a [Vec<Visit>],
    queries: &'a [f32],
    keys: &'a [f32],
    values: &'a [f32],
}

impl Pass<'_> {
    fn store(&self, kv_head: usize, head: &mut Head) {
        let KvShape { kv_heads, head_size: size, .. } = self.shape;
        for (token, slot) in self.slots.iter().enumerate() {
            let from = (token * kv_heads + kv_head) * size;
            for d in 0..size {
                head.keys[(slot.page * size + d) * PAGE + slot.in_page] = bf16::from_f32(self.keys[from + d]).to_bits();
                head.values[slot.in_store() * size + d] = bf16::from_f32(self.values[from + d]).to_bits();
            }
        }
    }

    /// `out` is `[heads that share this one's keys, tokens, head_size]`.
    fn attend(&self, kv_head: usize, head: &Head, out: &mut [f32]) {
        let KvShape { heads, kv_heads, head_size: size, .. } = self.shape;
        let tokens = self.slots.len();
        let mut scratch = Vec::new();
        for (index, out) in out.chunks_mut(tokens * size).enumerate() {
            let query_head = kv_head * (heads / kv_heads) + index;
            for (team, (visits, out)) in self.teams.iter().zip(out.chunks_mut(TEAM * size)).enumerate() {
                // A short team repeats its last member.
                let queries = std::array::from_fn(|member| {
                    let token = (team * TEAM + member).min(tokens - 1);
                    &self.queries[(token * heads + query_head) * size..][..size]
                });
                attend_team(head, visits, queries, &mut scratch, out);
            }
        }
    }
}

/// The pages that any member of `team` sees.
fn visits(team: &[Placement], pages: usize) -> Vec<Visit> {
    let mut visible = vec![[0; TEAM]; pages];
    for (member, token) in team.iter().enumerate() {
        for span in &token.0 {
            visible[span.page][member] = span.length;
        }
    }
    let all = visible.into_iter().enumerate().map(|(page, visible)| Visit { page, visible });
    all.filter(|visit| visit.visible != [0; TEAM]).collect()
}

/// From bfloat16, which is the high half of an `f32`.
#[inline(always)]
fn widen<const N: usize>(bits: &[u16; N]) -> [f32; N] {
    let mut floats = [0.0; N];
    for i in 0..N {
        floats[i] = f32::from_bits(u32::from(bits[i]) << 16);
    }
    floats
}

/// `M` members of a team against one head; `out` is `[M, head_size]`.
#[inline(always)]
fn attend_members<const M: usize>(
    head: &Head,
    visits: &[Visit],
    queries: [&[f32]; TEAM],
    scores: &mut Vec<f32>,
    out: &mut [f32],
) {
    let size = queries[0].len();
    let width = visits.len() * PAGE;
    scores.resize(M * width, 0.0);
    score_keys::<M>(head, visits, queries, scores);
    for row in scores.chunks_mut(width) {
        softmax_row(row, (size as f32).sqrt().recip());
    }
    mix_values::<M>(head, visits, size, scores, out);
}

/// Fills `scores`, which is `[M, visits * PAGE]`.
#[inline(always)]
fn score_keys<const M: usize>(head: &Head, visits: &[Visit], queries: [&[f32]; TEAM], scores: &mut [f32]) {
    let size = queries[0].len();
    let width = visits.len() * PAGE;
    let pair_at = |d: usize| std::array::from_fn(|m| [queries[m][d], queries[m][d + 1]]);
    let pairs: Vec<[[f32; 2]; M]> = (0..size).step_by(2).map(pair_at).collect();

    for (index, visit) in visits.iter().enumerate() {
        let keys = head.keys[visit.page * size * PAGE..][..size * PAGE].as_chunks::<PAGE>().0;
        // Two sums a member, so that one multiply-add does not wait for the last.
        let mut even = [[0f32; PAGE]; M];
        let mut odd = [[0f32; PAGE]; M];
        for (keys, pair) in keys.as_chunks::<2>().0.iter().zip(&pairs) {
            let first = widen(&keys[0]);
            let second = widen(&keys[1]);
            for m in 0..M {
                add_scaled(&mut even[m], &first, pair[m][0]);
                add_scaled(&mut odd[m], &second, pair[m][1]);
            }
        }

        for m in 0..M {
            add_scaled(&mut even[m], &odd[m], 1.0);
            let page = &mut scores[m * width + index * PAGE..][..PAGE];
            page.copy_from_slice(&even[m]);
            if visit.visible[m] < PAGE {
                page[visit.visible[m]..].fill(HIDDEN);
            }
        }
    }
}

/// Sums the values that `scores` weigh, for heads of `size`.
#[inline(always)]
fn mix_values<const M: usize>(head: &Head, visits: &[Visit], size: usize, scores: &[f32], out: &mut [f32]) {
    let width = visits.len() * PAGE;
    let strips = size / STRIP;
    for strip in 0..strips {
        let mut sums = [[0f32; STRIP]; M];
        for (index, visit) in visits.iter().enumerate() {
            let values = head.values[visit.page * size * PAGE..][..size * PAGE].as_chunks::<STRIP>().0;
            let weights: [&[f32]; M] = std::array::from_fn(|m| &scores[m * width + index * PAGE..][..PAGE]);
            for slot in 0..PAGE {
                let value = widen(&values[slot * strips + strip]);
                for m in 0..M {
                    add_scaled(&mut sums[m], &value, weights[m][slot]);
                }
            }
        }
        for m in 0..M {
            out[m * size + strip * STRIP..][..STRIP].copy_from_slice(&sums[m]);
        }
    }
}

vectorised! {
    fn attend_team(head: &Head, visits: &[Visit], queries: [&[f32]; TEAM], scratch: &mut Vec<f32>, out: &mut [f32]) {
        match out.len() / queries[0].len() {
            1 => attend_members::<1>(head, visits, queries, scratch, out),
            2 => attend_members::<2>(head, visits, queries, scratch, out),
            3 => attend_members::<3>(head, visits, queries, scratch, out),
            _ => attend_members::<TEAM>(head, visits, queries, scratch, out),
        }
    }
}
