//! What is worth offering to a user once a check has loaded their chat model. Each offer is made only once.

use anyhow::Result;
use serde::Serialize;

use super::{Checker, Options};
use crate::base::cache::Cache;
use crate::llm::builtin;
use crate::models::catalog;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Offer {
    Calibrate {
        model: String,
        /// Tells it from a model of the same name elsewhere.
        key: String,
    },
    /// The checkpoint of a built-in model, which its quantised copy has made needless.
    DeleteDownload { model: String, bytes: u64 },
}

fn needless_download(options: &Options) -> Option<Offer> {
    let name = options.model.builtin_name()?;
    let pinned = catalog::find(name)?;
    let is_needless = builtin::is_quantised(name, &options.paths.cache) && options.hub().missing_bytes(name) == 0;
    is_needless.then(|| Offer::DeleteDownload { model: pinned.repo.into(), bytes: pinned.bytes })
}

impl Checker {
    fn offers_made(&self) -> Result<Cache> {
        Cache::lasting(&self.options.paths.offers(), false)
    }

    /// The first that was never made.
    pub fn next_offer(&self) -> Result<Option<Offer>> {
        let Some(model) = self.models.chat_model.get() else { return Ok(None) };
        let is_calibrated = self.models.trusts.read().contains_key(&model.calibration_name);
        let calibrate = Offer::Calibrate { model: model.name.clone(), key: model.calibration_name.clone() };

        let made = self.offers_made()?;
        let mut offers = (!is_calibrated).then_some(calibrate).into_iter().chain(needless_download(&self.options));
        Ok(offers.find(|offer| made.get::<bool>(offer).is_none()))
    }

    pub fn note_offered(&self, offer: &Offer) -> Result<()> {
        self.offers_made()?.put(offer, &true);
        Ok(())
    }
}
