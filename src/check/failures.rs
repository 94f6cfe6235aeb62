//! Claims that fail in a long run. A few cost only themselves, and a streak stops the run.

use anyhow::Result;

use crate::base::text::explain;
use crate::llm::Lasting;

/// This many failures in a row mean that the server is down, and not that some claims are hard.
const LONGEST_STREAK: usize = 3;

#[derive(Debug, Default)]
pub struct Failures {
    /// In the order of the claims.
    pub reasons: Vec<String>,
    streak: usize,
}

impl Failures {
    /// Notes one result of a run of `total`. It is `None` if it failed, and an error if the run should stop.
    pub fn note<T>(&mut self, result: Result<T>, total: usize) -> Result<Option<T>> {
        match result {
            Ok(done) => {
                self.streak = 0;
                Ok(Some(done))
            }
            Err(error) if error.is::<Lasting>() || self.streak + 1 >= LONGEST_STREAK.min(total) => Err(error),
            Err(error) => {
                self.streak += 1;
                self.reasons.push(explain(&error));
                Ok(None)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many results are noted before the run stops, if it does.
    fn stops_after(results: &str) -> Option<usize> {
        let mut failures = Failures::default();
        let result = |mark| if mark == 'x' { Err(anyhow::anyhow!("down")) } else { Ok(()) };
        results.chars().position(|mark| failures.note(result(mark), results.len()).is_err())
    }

    #[test]
    fn a_run_stops_on_three_failures_in_a_row_or_when_all_have_failed() {
        assert_eq!(["xx.xx.", ".xxx.", "xx", "x", ".x"].map(stops_after), [None, Some(3), Some(1), Some(0), None]);
    }
}
