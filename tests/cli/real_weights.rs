//! One whole check on the shipped weights and the smallest built-in model. `.ci/run` runs it.

use std::process::Command;

use crate::desk::BINARY;

#[test]
#[ignore = "downloads 740 MB of models"]
fn the_verdict_follows_the_evidence() {
    let home = tempfile::tempdir().unwrap();
    let evidence = home.path().join("fares.txt");
    std::fs::write(
        &evidence,
        "Riverton's buses are not free. The fare is $2.50, and the transit office says that it will stay so.",
    )
    .unwrap();
    let mut command = Command::new(BINARY);
    command
        .args([
            "check",
            "Riverton's buses are free",
            "--provider",
            "builtin",
            "--model",
            "135m",
            "--json",
            "--evidence",
        ])
        .arg(evidence);
    let output = command.env("CROSSEXAM_HOME", home.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(result["evidence"][0]["stance"] == "refutes" && result["p_true"].as_f64().unwrap() < 0.3, "{result}");
    assert_eq!(
        (result["turns"].as_array().unwrap().len(), &result["highlights"][0]["node"]),
        (8, &"evidence:1".into())
    );
    assert!(result["opinions"]["fact_agent"].is_object() && result["opinions"]["roe"].is_object(), "{result}");
}
