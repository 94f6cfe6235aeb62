//! A running check as text or JSON, and what is said once it has ended.

use anyhow::{Result, bail};

use super::meter::Meter;
use super::output::{remark, say, say_json};
use crate::base::signals::stop_requested;
use crate::check::{Checker, Job, Need, Record};
use crate::report::{Report, debate, plain, wording};
use crate::session::{Check, Event, Happening, Step};

/// A shorter wait before another try goes unmentioned.
const NOTABLE_WAIT_SECONDS: f32 = 1.0;

/// Prints each block of a check once it is whole, and says why the check is waiting.
#[derive(Default)]
struct Printer {
    check: Check,
    /// If not, only the waits are mentioned.
    prints_blocks: bool,
    blocks_printed: usize,
    /// A resumed check's old events come first, with an ending that no longer holds.
    is_catching_up: bool,
    /// Calls wait side by side, and one word of it will do.
    has_mentioned_stall: bool,
}

impl Printer {
    fn follow(&mut self, event: &Event) -> Result<()> {
        self.check.apply(event);
        match &event.what {
            Happening::CheckResumed { .. } => self.is_catching_up = false,
            _ if self.is_catching_up => {}
            Happening::StepRetried { reason, seconds, .. } if *seconds >= NOTABLE_WAIT_SECONDS => {
                remark(&format!("{reason}. Trying again in {seconds:.0} s."));
            }
            Happening::StepStalled { reason, seconds, .. } if !self.has_mentioned_stall => {
                self.has_mentioned_stall = true;
                remark(&format!("{reason}. Waiting up to {seconds:.0} s more; Ctrl-C stops, and keeps what is done."));
            }
            Happening::FirstReading { .. } if self.prints_blocks => {
                debate::first_reading(&self.check).iter().for_each(|text| remark(text))
            }
            // These complete no block.
            Happening::TextAdded { .. } | Happening::SentenceChecked { .. } => {}
            Happening::StepFinished { step: Step::Verdict, .. } if self.prints_blocks => self.mention_early_verdict(),
            _ if self.prints_blocks => self.print_new_blocks()?,
            _ => {}
        }
        Ok(())
    }

    /// The verdict's own block comes last, since it says whether the second opinions agree.
    fn mention_early_verdict(&self) {
        let is_waiting = self.check.steps.values().any(|state| state.is_active());
        if let Some(verdict) = self.check.verdict().filter(|_| is_waiting) {
            remark(&format!("The verdict is {}. The second opinions are still to come.", wording::score(verdict)));
        }
    }

    fn print_new_blocks(&mut self) -> Result<()> {
        for block in plain::blocks(&self.check).into_iter().skip(self.blocks_printed) {
            say(&format!("{block}\n"))?;
            self.blocks_printed += 1;
        }
        Ok(())
    }
}

pub async fn print(checker: &Checker, job: Job, as_json: bool) -> Result<()> {
    let is_catching_up = matches!(job, Job::Resume { .. });
    let mut printer = Printer { prints_blocks: !as_json, is_catching_up, ..Printer::default() };

    // Until the models are loaded there is nothing to save, so Ctrl-C just ends the process.
    let meter = Meter::new();
    checker.prepare(job.languages(), Need::Everything, &meter.reporter()).await?;
    let stop = stop_requested();
    let running = checker.start(job, &meter.reporter()).await?;
    drop(meter);

    let record = running.finish(stop, |event| printer.follow(&event)).await?;
    if as_json {
        let session = record.path.as_ref().map(|path| path.to_string_lossy());
        say_json(&Report::of(&record.check, session.as_deref()))?;
    }
    if record.check.uncheckable().is_some() {
        remark("To check it all the same, add --anyway.");
    }
    conclude(&record)
}

pub fn mention_session(record: &Record) {
    let Some(id) = record.path.as_ref().and_then(|path| path.file_stem()) else { return };
    let next = match record.check.label() {
        _ if record.saved_in_part => "Only the start was saved. Once the disk has room: crossexam resume",
        Some(_) => "Saved. To see it again: crossexam replay",
        None => "Saved. To finish it: crossexam resume",
    };
    remark(&format!("{next} {}", id.to_string_lossy()));
}

/// A check that reached no verdict is a failure of the command.
pub fn conclude(record: &Record) -> Result<()> {
    mention_session(record);
    match wording::ending(&record.check) {
        Some(reason) if record.check.verdict().is_none() => bail!(reason),
        _ => Ok(()),
    }
}
