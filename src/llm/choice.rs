//! Which chat model a check is to use.

use super::openai::Endpoint;
use crate::models::catalog;

/// The provider's name for a model that runs in this process.
pub const BUILTIN: &str = "builtin";

#[derive(Clone, Debug, PartialEq)]
pub enum ModelChoice {
    /// A size, a file, a folder or a repository.
    Builtin(String),
    /// With no model named, the server's first.
    Server(Endpoint, Option<String>),
}

impl ModelChoice {
    pub fn is_builtin(&self) -> bool {
        matches!(self, Self::Builtin(_))
    }

    /// `None` for a server's model.
    pub fn builtin_name(&self) -> Option<&str> {
        match self {
            Self::Builtin(name) => Some(name),
            Self::Server(..) => None,
        }
    }

    /// Whether it can be the model that a session knows by this name and host, as far as that shows without loading it.
    pub fn may_be(&self, name: &str, host: Option<&str>) -> bool {
        match self {
            Self::Builtin(own) => host.is_none() && catalog::short_name(own) == name,
            Self::Server(endpoint, _) => host == Some(endpoint.host().as_str()),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Builtin(name) => format!("{}, on this machine", catalog::short_name(name)),
            Self::Server(endpoint, model) => {
                let name = model.as_deref().unwrap_or(endpoint.profile.title);
                format!("{name} at {}", endpoint.host())
            }
        }
    }
}
