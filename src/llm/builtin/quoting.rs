//! A quotation that the model chooses but cannot reword.

/// The tokens still to come of each quotation that fits what has been written.
#[derive(Default)]
pub struct Quotations(Vec<Vec<u32>>);

impl Quotations {
    pub fn new(all: Vec<Vec<u32>>) -> Self {
        Self(all)
    }

    /// The likeliest token that some quotation goes on with, and then all that leave no choice. Empty at the end.
    pub fn go_on(&mut self, logits: &[f32]) -> Vec<u32> {
        let logit = |token: &u32| logits.get(*token as usize).copied().unwrap_or(f32::MIN);
        let offered = self.0.iter().filter_map(|rest| rest.first().copied());
        let chosen = offered.max_by(|a, b| logit(a).total_cmp(&logit(b)));
        self.0.retain(|rest| rest.first().copied() == chosen);

        let first = self.0.first().cloned().unwrap_or_default();
        let is_settled = |&(place, token): &(usize, u32)| self.0.iter().all(|rest| rest.get(place) == Some(&token));
        let settled: Vec<u32> = first.into_iter().enumerate().take_while(is_settled).map(|(_, token)| token).collect();
        for rest in &mut self.0 {
            rest.drain(..settled.len());
        }
        self.0.retain(|rest| !rest.is_empty());
        settled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_chooses_only_where_quotations_part() {
        let mut quotations = Quotations::new(vec![vec![1, 2, 3, 4], vec![1, 2, 0, 4, 4], vec![3, 3]]);
        assert_eq!(quotations.go_on(&[9.0, 2.0, 9.0, 1.0, 9.0]), [1, 2]);
        assert_eq!(quotations.go_on(&[2.0, 9.0, 9.0, 1.0, 9.0]), [0, 4, 4]);
        assert!(quotations.go_on(&[0.0; 5]).is_empty());
    }
}
