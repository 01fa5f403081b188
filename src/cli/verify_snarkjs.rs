use std::path::Path;

use keyproof::provers::System;
use keyproof::provers::groth16::{BareProof, VerifyingKey};
use serde_json::json;

use super::{Failure, Outcome, Ui};

pub fn run(proof: &Path, signals: &Path, vk: &Path, ui: &Ui) -> Outcome {
    let key = VerifyingKey::read(vk).map_err(Failure::reading(vk))?;
    let proof =
        BareProof::read_snarkjs(proof, signals, key.curve()).map_err(Failure::reading(proof))?;
    key.verify_bare(&proof)?;

    let (signals, setup) = (decimal_signals(&proof), hex::encode(key.fingerprint()));
    let mut lines = vec!["The proof is valid for these public signals:".to_owned()];
    lines.extend(signals.iter().map(|signal| format!("  {signal}")));
    lines.push("Not checked: what they mean. Compare them with the values that you expect.".into());
    lines.push(format!(
        "Trust: {}. Whoever made the setup {} can forge such proofs.",
        System::Groth16(key.curve()),
        &setup[..16]
    ));
    let details = json!({
        "valid": true, "system": "groth16", "curve": key.curve().to_string(),
        "signals": signals, "setup": setup,
    });
    ui.report(lines, details)
}

pub fn decimal_signals(proof: &BareProof) -> Vec<String> {
    proof.signals().iter().map(ToString::to_string).collect()
}
