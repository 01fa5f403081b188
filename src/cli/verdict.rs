//! Statements, claims and disclosed bytes, in plain words and as JSON.

use keyproof::provers::{Claim, Proof, Statement, System};
use serde_json::{Value as Json, json};

use super::escape;

/// The bytes of a member that a terminal is shown.
const SHOWN_BYTES: usize = 4096;

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn describe_statement(statement: &Statement) -> Json {
    let mut details = json!({
        "statement": statement.kind().to_string(),
        "cipher": statement.cipher().name(),
        "circuit_version": statement.circuit_version(),
    });
    if let Some((mode, bytes)) = statement.mac_parameters() {
        details["mode"] = mode.to_string().into();
        details["message_bytes"] = bytes.into();
    }
    details
}

pub fn describe_proof(proof: &Proof) -> Json {
    let (mut details, claim) = (describe_statement(proof.statement()), proof.claim());
    let block = |value| Json::from(proof.statement().cipher().block_domain().format(value));
    match proof.system() {
        System::Groth16(curve) => {
            details["system"] = "groth16".into();
            details["curve"] = curve.to_string().into();
        }
        other => details["system"] = other.to_string().into(),
    }
    match claim {
        Claim::Block {
            plaintext,
            ciphertext,
        } => {
            details["plaintext"] = block(plaintext);
            details["ciphertext"] = block(ciphertext);
        }
        Claim::Mac { tag } => details["tag"] = block(tag),
        _ => {}
    }
    let optional = [
        (
            "identity",
            claim.file().map(|identity| hex::encode(identity).into()),
        ),
        ("member", claim.member().map(Json::from)),
        ("start", claim.range().map(|range| range.start.into())),
        ("end", claim.range().map(|range| range.end.into())),
    ];
    for (name, value) in optional {
        if let Some(value) = value {
            details[name] = value;
        }
    }
    details["challenge_hex"] = hex::encode(proof.challenge()).into();
    details["windows"] = proof.windows().into();
    details
}

pub fn claim_in_words(proof: &Proof) -> Vec<String> {
    let (statement, claim) = (proof.statement(), proof.claim());
    let cipher = statement.cipher();
    let block = |value| cipher.block_domain().format(value);
    let identity = format!(
        "  identity   {}",
        claim.file().map(hex::encode).unwrap_or_default()
    );
    let holds = format!("The prover holds the {cipher} key of the sealed file");
    let range = claim.range().unwrap_or_default();
    match claim {
        Claim::Block {
            plaintext,
            ciphertext,
        } => vec![
            format!("The prover knows a key for {cipher} that encrypts"),
            format!("  plaintext  {}", block(plaintext)),
            format!("  ciphertext {}", block(ciphertext)),
        ],
        Claim::Mac { tag } => {
            let (mode, bytes) = statement.mac_parameters().unwrap_or_default();
            let message = format!("the message of {}", counted(bytes, "byte"));
            vec![
                format!(
                    "The prover knows a key for {cipher} under which {message} has, in mode {mode},"
                ),
                format!("  tag        {}", block(tag)),
            ]
        }
        Claim::Member { member, .. } => {
            vec![
                holds,
                identity,
                format!("and discloses all of member number {member}, name and content."),
            ]
        }
        Claim::Excerpt { member, .. } => {
            vec![
                holds,
                identity,
                format!("and bytes {range:?} of member number {member} are:"),
            ]
        }
        Claim::Openssl { .. } => vec![
            format!(
                "The prover knows a key for {cipher} under which bytes {range:?} of the OpenSSL file"
            ),
            identity,
            "decrypt to:".into(),
        ],
        _ => vec![
            holds,
            identity,
            "and discloses nothing of what is inside.".into(),
        ],
    }
}

/// Disclosed bytes, each line behind a bar so that they cannot pass for our own words.
pub fn quote(bytes: &[u8], total: u64) -> Vec<String> {
    let shown = if total > bytes.len() as u64 {
        &bytes[..SHOWN_BYTES.min(bytes.len())]
    } else {
        bytes
    };
    let text = shown.strip_suffix(b"\n").unwrap_or(shown);
    let mut lines: Vec<String> = text
        .split(|&byte| byte == b'\n')
        .map(|line| format!("  | {}", escape::bytes(line)))
        .collect();
    if total > shown.len() as u64 {
        lines.push(format!(
            "  and {} more; -o writes them all",
            counted(total - shown.len() as u64, "byte")
        ));
    }
    lines
}

/// Adds disclosed bytes to a JSON object, as text too if they are text.
pub fn add_bytes(details: &mut Json, bytes: &[u8]) {
    details["text"] = str::from_utf8(bytes).ok().into();
    details["hex"] = hex::encode(bytes).into();
}
