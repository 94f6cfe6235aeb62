//! One whole check on the shipped weights and the smallest built-in model. `.ci/run` runs it.

use std::process::{Command, Stdio};

use crate::desk::{BINARY, Output, items};

const EVIDENCE: &str =
    "Riverton's buses are not free. The fare is $2.50, and the transit office says that it will stay so.";

#[test]
#[ignore = "downloads 740 MB of models"]
fn the_verdict_follows_the_evidence() {
    let home = tempfile::tempdir().unwrap();
    let evidence = home.path().join("fares.txt");
    std::fs::write(&evidence, EVIDENCE).unwrap();

    let mut command = Command::new(BINARY);
    command.args(["check", "Riverton's buses are free", "--provider", "builtin", "--model", "135m", "--json"]);
    command.arg("--evidence").arg(evidence);
    command.env("CROSSEXAM_HOME", home.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let result = Output::of(command.spawn().unwrap()).succeeded().json();

    assert_eq!(result["evidence"][0]["stance"], "refutes");
    assert!(result["p_true"].as_f64().unwrap() < 0.3, "{result}");
    assert_eq!(items(&result["turns"]).len(), 8);
    assert_eq!(result["highlights"][0]["node"], "evidence:1");
    for method in ["fact_agent", "roe"] {
        assert!(result["opinions"][method].is_object(), "{result}");
    }
}
