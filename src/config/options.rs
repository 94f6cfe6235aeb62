//! The settings, cut into what each layer below needs to be told.

use super::Settings;
use crate::check::{Options, RoeOptions, learn};
use crate::desk::signing::Signer;
use crate::evidence::{SearchOptions, Usage};
use crate::methods::prompts::{PromptOptions, Style};
use crate::methods::roe;
use crate::models::catalog;
use crate::report::ExportOptions;
use crate::session::Grade;

impl Settings {
    /// For a `Checker`.
    pub fn options(&self) -> Options {
        Options {
            paths: self.paths.clone(),
            model: self.model.clone(),
            device: self.device,
            weights: self.weights.clone(),
            quick: self.quick,
            offline: self.offline,
            search: self.search_options(),
            prompts: self.prompt_options(),
            roe: self.roe_options(),
            halt: None,
            author: self.file.name.clone(),
        }
    }

    pub fn search_options(&self) -> SearchOptions {
        SearchOptions {
            usage: Usage::Watched,
            scope: self.search.clone(),
            accesses: self.accesses.clone(),
            offline: self.offline,
            contact: self.file.contact.clone(),
            allow_private_links: self.file.allow_private_links,
            library_file: self.paths.library(),
            cache_file: self.paths.search_cache(),
        }
    }

    fn prompt_options(&self) -> PromptOptions {
        let usual_style = if self.model.is_builtin() { Style::Compact } else { Style::Full };
        PromptOptions {
            config_folder: self.paths.config.clone(),
            style: self.file.prompts.unwrap_or(usual_style),
            model: self.model.builtin_name().map(|name| catalog::short_name(name).into()),
            workflow: self.workflow.clone(),
            decision: self.decision,
        }
    }

    fn roe_options(&self) -> RoeOptions {
        RoeOptions {
            bank: self.bank.clone(),
            retrieval_threshold: self.file.retrieval_threshold.unwrap_or(roe::RETRIEVAL_THRESHOLD),
            merge_threshold: self.file.merge_threshold.unwrap_or(learn::MERGE_THRESHOLD),
            discard_threshold: self.file.discard_threshold.unwrap_or(learn::DISCARD_THRESHOLD),
        }
    }

    /// The desk's ratings, best first.
    pub fn scale(&self) -> Vec<Grade> {
        if self.file.ratings.is_empty() { Grade::standard_scale() } else { self.file.ratings.clone() }
    }

    pub fn signer(&self) -> Signer {
        Signer { scale: self.scale(), name: self.file.name.clone(), library: self.paths.library() }
    }

    pub fn export_options(&self) -> ExportOptions {
        ExportOptions {
            config_folder: self.paths.config.clone(),
            scale: self.scale(),
            organisation: self.file.organisation.clone(),
        }
    }
}
