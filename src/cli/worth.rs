//! `crossexam worth`: scores or trains the model that puts an article's claims in order.

use std::path::PathBuf;

use anyhow::Result;

use super::meter::Meter;
use super::output::{save, say};
use crate::base::text::count;
use crate::config::Settings;
use crate::lab::worth;
use crate::methods::claims::worth::Worth;
use crate::models::{Encoder, catalog};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// JSON Lines of sentences to score it on, each labelled checkworthy or other
    file: PathBuf,
    /// Train a new model on these sentences first
    #[arg(long, value_name = "FILE", requires = "output")]
    train: Option<PathBuf>,
    /// Where to write its weights
    #[arg(long, short, value_name = "FILE", requires = "train")]
    output: Option<PathBuf>,
}

pub async fn run(Arguments { file, train, output }: Arguments, settings: &Settings) -> Result<()> {
    let options = settings.options();
    let folder = options.hub().folder(catalog::ENCODER.repo, &Meter::new().reporter()).await?;
    let encoder = Encoder::load(&folder, &options.device.open()?)?;
    let examples = worth::read(&file, &encoder)?;
    let mut model = Worth::shipped();
    if let Some((train, output)) = train.zip(output) {
        model = worth::train(&worth::read(&train, &encoder)?);
        save(model.to_bytes().as_slice(), &output)?;
    }
    let [both, words] = [true, false].map(|uses_meaning| worth::macro_f1(&model, &examples, uses_meaning));
    say(&format!("Macro-F1 {both:.3} on {}, and {words:.3} by their words alone.", count(examples.len(), "sentence")))
}
