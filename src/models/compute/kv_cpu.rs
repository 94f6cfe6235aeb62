//! Paged attention on the CPU. It reads the cache in place, once for up to four tokens.
#![allow(clippy::needless_range_loop)]

use candle_core::{Device, Result, Tensor};
use half::bf16;
use rayon::prelude::*;

use super::elementwise::softmax_row;
use super::kv_cache::{KvShape, PAGE, Placement};
use super::{vectorised, with_values};

/// Tokens that attend together.
const TEAM: usize = 4;
/// Values of a head that are mixed at once; head sizes are a multiple of it.
const STRIP: usize = 32;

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
    slots: Vec<(usize, usize)>,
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
        let KvShape { heads, kv_heads, head_size: size, .. } = self.shape;
        let (tokens, sharing) = (self.slots.len(), heads / kv_heads);
        let mut by_head = vec![0f32; heads * tokens * size];
        let work = self.heads[layer * kv_heads..][..kv_heads]
            .par_iter_mut()
            .zip(by_head.par_chunks_mut(sharing * tokens * size));
        let run = |queries: &[f32], keys: &[f32], values: &[f32]| {
            work.enumerate().for_each(|(kv_head, (head, out))| {
                for (token, &(page, slot)) in self.slots.iter().enumerate() {
                    let from = (token * kv_heads + kv_head) * size;
                    for d in 0..size {
                        head.keys[(page * size + d) * PAGE + slot] = bf16::from_f32(keys[from + d]).to_bits();
                        head.values[(page * PAGE + slot) * size + d] = bf16::from_f32(values[from + d]).to_bits();
                    }
                }
                let mut scratch = Vec::new();
                for (index, out) in out.chunks_mut(tokens * size).enumerate() {
                    for (team, (visits, out)) in self.teams.iter().zip(out.chunks_mut(TEAM * size)).enumerate() {
                        let query = |member: usize| {
                            let token = (team * TEAM + member).min(tokens - 1);
                            &queries[(token * heads + kv_head * sharing + index) * size..][..size]
                        };
                        attend_team(head, visits, std::array::from_fn(query), &mut scratch, out);
                    }
                }
            });
        };
        with_values(queries, |q| with_values(keys, |k| with_values(values, |v| run(q, k, v))))???;
        Tensor::from_vec(by_head, (heads, tokens, size), &Device::Cpu)?.transpose(0, 1)?.reshape((tokens, heads * size))
    }
}

fn visits(team: &[Placement], pages: usize) -> Vec<Visit> {
    let mut visible = vec![[0; TEAM]; pages];
    for (member, token) in team.iter().enumerate() {
        token.0.iter().for_each(|span| visible[span.page][member] = span.length);
    }
    let all = visible.into_iter().enumerate().map(|(page, visible)| Visit { page, visible });
    all.filter(|visit| visit.visible != [0; TEAM]).collect()
}

#[inline(always)]
fn widen<const N: usize>(bits: &[u16; N]) -> [f32; N] {
    let mut floats = [0.0; N];
    for i in 0..N {
        floats[i] = f32::from_bits(u32::from(bits[i]) << 16);
    }
    floats
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], values: &[f32; N], scale: f32) {
    for i in 0..N {
        sums[i] = values[i].mul_add(scale, sums[i]);
    }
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
    let (size, width) = (queries[0].len(), visits.len() * PAGE);
    scores.resize(M * width, 0.0);
    let pairs: Vec<[[f32; 2]; M]> =
        (0..size / 2).map(|d| std::array::from_fn(|m| [queries[m][2 * d], queries[m][2 * d + 1]])).collect();
    for (index, visit) in visits.iter().enumerate() {
        let keys = head.keys[visit.page * size * PAGE..][..size * PAGE].as_chunks::<PAGE>().0;
        // Two sums a member, so that one multiply-add does not wait for the last.
        let (mut even, mut odd) = ([[0f32; PAGE]; M], [[0f32; PAGE]; M]);
        for (keys, pair) in keys.as_chunks::<2>().0.iter().zip(&pairs) {
            let (first, second) = (widen(&keys[0]), widen(&keys[1]));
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
                page[visit.visible[m]..].fill(-1e30);
            }
        }
    }
    scores.chunks_mut(width).for_each(|row| softmax_row(row, (size as f32).sqrt().recip()));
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
