//! Which setting wins, and what is said of a mistake.

use super::*;
use crate::models::catalog;

fn merged(flags: Flags, variables: &[(&str, &str)], file: &str) -> Result<Settings> {
    let home = tempfile::tempdir()?;
    let paths = Paths { config: home.path().into(), data: home.path().into(), cache: home.path().into() };
    std::fs::write(paths.config_file(), file)?;
    let variable = |name: &str| variables.iter().find(|(own, _)| *own == name).map(|(_, value)| (*value).to_owned());
    Settings::merge(flags, &variable, ConfigFile::read(&paths.config_file())?, paths)
}

#[test]
fn with_nothing_set_the_model_is_built_in_and_nothing_is_searched_whatever_keys_exist() {
    let settings = merged(Flags::default(), &[("OPENAI_API_KEY", "sk-1")], "").unwrap();
    assert_eq!(settings.model, ModelChoice::Builtin(catalog::CHAT_3B.repo.into()));
    assert_eq!(settings.search.providers, []);
    assert!(!settings.chosen);
}

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let flags = Flags { model: Some("flag".into()), ..Flags::default() };
    let variables = [("CROSSEXAM_MODEL", "variable"), ("CROSSEXAM_THEME", "variable")];
    let settings = merged(flags, &variables, "model: file\ntheme: file\nsearch: [wikipedia]").unwrap();
    assert_eq!(settings.model, ModelChoice::Builtin("flag".into()));
    assert_eq!(settings.theme.as_deref(), Some("variable"));
    assert_eq!(settings.search.providers, [Provider::Wikipedia]);
}

#[test]
fn a_saved_providers_key_does_not_follow_a_new_address() {
    let flags = Flags { base_url: Some("http://localhost:8080/v1".into()), ..Flags::default() };
    for file in ["provider: openai\nmodel: big", "provider: builtin\nmodel: 360m"] {
        let settings = merged(flags.clone(), &[("OPENAI_API_KEY", "sk-1")], file).unwrap();
        assert!(matches!(settings.model, ModelChoice::Server(endpoint, None) if endpoint.key.is_empty()));
    }
}

#[test]
fn mistakes_are_named() {
    for (file, cause) in [
        ("theme: dark\nmodle: x", "line 2"),
        ("provider: opnai", "Choose builtin, openai"),
        ("search: bing", "Choose wikipedia"),
        ("base_url: localhost", "Write it like"),
    ] {
        let error = merged(Flags::default(), &[], file).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn saving_a_choice_keeps_the_rest_of_the_file() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("config.yaml");
    std::fs::write(&path, "# Mine\nsearch:\n  - wikipedia\ntheme: light\nbase_url: http://a.example\n").unwrap();
    save(&path, &[("search", "none".into()), ("base_url", ().into()), ("model", "a: b".into())]).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "# Mine\ntheme: light\nsearch: none\nmodel: 'a: b'\n");
}
