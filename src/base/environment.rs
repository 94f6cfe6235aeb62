//! Environment variables, read the same way everywhere.

/// An empty variable counts as unset.
pub fn environment(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether a variable that is a switch is on.
pub fn is_on(value: Option<String>) -> bool {
    value.is_some_and(|value| !["0", "false", "no", "off"].contains(&value.to_lowercase().as_str()))
}
