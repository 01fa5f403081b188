//! Statements, claims and disclosed bytes, in plain words and as JSON.

use keyproof::ciphers::{Cipher, Domain, Function, Value};
use keyproof::provers::{Claim, ProofHead, Statement, System};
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
        statement.interface().map_or("cipher", |_| "circuit"): statement.subject_name(),
        "circuit_version": statement.circuit_version(),
    });
    if let Some((mode, bytes)) = statement.mac_parameters() {
        details["mode"] = mode.to_string().into();
        details["message_bytes"] = bytes.into();
    }
    if let Some(bytes) = statement.hmac_bytes() {
        details["message_bytes"] = bytes.into();
    }
    if let Some((data, ciphertext)) = statement.aead_lengths() {
        details["ad_bytes"] = data.into();
        details["message_bytes"] = ciphertext.into();
    }
    if let Some(interface) = statement.interface() {
        details["secret_inputs"] = interface.secret_inputs().into();
    }
    details
}

pub fn is_gcm(statement: &Statement) -> bool {
    let name = statement.subject_name();
    [Function::Aes128Gcm, Function::Aes256Gcm]
        .map(Function::name)
        .contains(&name.as_str())
}

/// A block of the statement's cipher, or a tag.
fn format_block(statement: &Statement, value: &Value) -> String {
    let tag = Domain::Bits(statement.hmac_bytes().map_or(128, |_| 256));
    (statement.cipher().map_or(tag, Cipher::block_domain)).format(value)
}

fn format_nonce(statement: &Statement, nonce: &Value) -> String {
    Domain::Bits(if is_gcm(statement) { 96 } else { 128 }).format(nonce)
}

/// The one run of bytes that a claim holds.
pub fn excerpt(claim: &Claim) -> Option<&[u8]> {
    match claim {
        Claim::Excerpt { bytes, .. } | Claim::Openssl { bytes, .. } => Some(bytes),
        Claim::Age { excerpt, .. } | Claim::Aead { excerpt, .. } => {
            excerpt.as_ref().map(|text| &text.bytes[..])
        }
        _ => None,
    }
}

/// Each input and each output of a `circuit` claim in hex, or none for a secret.
fn circuit_values(proof: &ProofHead) -> [Vec<Option<String>>; 2] {
    let (
        Some(interface),
        Claim::Circuit {
            public, outputs, ..
        },
    ) = (proof.statement().interface(), proof.claim())
    else {
        return Default::default();
    };
    let mut inputs = vec![None; interface.inputs.len()];
    for ((index, bits), value) in interface.public_inputs().zip(public) {
        inputs[index] = Some(Domain::Bits(bits).format(value));
    }
    let outputs = interface.outputs.iter().zip(outputs);
    [
        inputs,
        outputs
            .map(|(&bits, value)| Some(Domain::Bits(bits).format(value)))
            .collect(),
    ]
}

pub fn add_system(details: &mut Json, system: System) {
    match system {
        System::Groth16(curve) => {
            details["system"] = "groth16".into();
            details["curve"] = curve.to_string().into();
        }
        System::Vole | System::VoleSmall => {
            let small = system == System::VoleSmall;
            details["system"] = "vole".into();
            details["parameters"] = if small { "128s" } else { "128f" }.into();
        }
        other => details["system"] = other.to_string().into(),
    }
}

/// Which proof systems a cipher's files work with, in words and as JSON.
pub fn describe_systems(cipher: &Cipher) -> (String, Vec<Json>) {
    let systems = System::supporting(cipher);
    let words = match systems[..] {
        [System::Halo2] => "halo2 only, which needs no setup".to_owned(),
        [only] => format!("{only} only, which needs a trusted setup; mimc5-pallas needs none"),
        _ => "vole and halo2, which need no setup, and Groth16 on bls12-381 or bn254".to_owned(),
    };
    let mut objects = vec![json!({}); systems.len()];
    for (object, system) in objects.iter_mut().zip(systems) {
        add_system(object, system);
    }
    (format!("Proofs work with {words}."), objects)
}

pub fn describe_proof(proof: &ProofHead) -> Json {
    let (mut details, claim) = (describe_statement(proof.statement()), proof.claim());
    let block = |value| Json::from(format_block(proof.statement(), value));
    add_system(&mut details, proof.system());
    match claim {
        Claim::Block {
            plaintext,
            ciphertext,
            ..
        } => {
            details["plaintext"] = block(plaintext);
            details["ciphertext"] = block(ciphertext);
        }
        Claim::Mac { tag, .. } => details["tag"] = block(tag),
        Claim::Aead { nonce, tag, .. } => {
            details["nonce"] = format_nonce(proof.statement(), nonce).into();
            details["tag"] = block(tag);
        }
        Claim::Circuit { .. } => {
            let [inputs, outputs] = circuit_values(proof);
            details["inputs"] = inputs.into();
            details["outputs"] = outputs.into();
        }
        _ => {}
    }
    let optional = [
        (
            "identity",
            claim
                .identity()
                .map(|identity| hex::encode(identity).into()),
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
    details["windows"] = proof.window_count().into();
    details
}

pub fn claim_in_words(proof: &ProofHead) -> Vec<String> {
    let (statement, claim) = (proof.statement(), proof.claim());
    let cipher = statement.subject_name();
    let block = |value| format_block(statement, value);
    let identity = format!(
        "  identity   {}",
        claim.identity().map(hex::encode).unwrap_or_default()
    );
    let holds = format!("The prover holds the {cipher} key of the sealed file");
    let range = claim.range().unwrap_or_default();
    let plaintext =
        (claim.range()).map(|range| format!("and bytes {range:?} of its plaintext are:"));
    match claim {
        Claim::Block {
            plaintext,
            ciphertext,
            ..
        } => vec![
            format!("The prover knows a key for {cipher} that encrypts"),
            format!("  plaintext  {}", block(plaintext)),
            format!("  ciphertext {}", block(ciphertext)),
        ],
        Claim::Mac { tag, .. } if statement.hmac_bytes().is_some() => {
            let bytes = counted(statement.hmac_bytes().unwrap_or_default(), "byte");
            vec![
                format!(
                    "The prover knows a secret under which the message of {bytes} has, by {cipher},"
                ),
                format!("  tag        {}", block(tag)),
            ]
        }
        Claim::Mac { tag, .. } => {
            let (mode, bytes) = statement.mac_parameters().unwrap_or_default();
            let message = format!("the message of {}", counted(bytes, "byte"));
            vec![
                format!(
                    "The prover knows a key for {cipher} under which {message} has, in mode {mode},"
                ),
                format!("  tag        {}", block(tag)),
            ]
        }
        Claim::Aead { nonce, tag, .. } => {
            let (data, bytes) = statement.aead_lengths().unwrap_or_default();
            let (data, bytes) = (counted(data, "byte"), counted(bytes, "byte"));
            let mut lines = vec![
                format!(
                    "The prover knows a key for {cipher} that accepts the ciphertext of {bytes}, with {data} of associated data and"
                ),
                format!("  nonce      {}", format_nonce(statement, nonce)),
                format!("  tag        {}", block(tag)),
            ];
            lines.extend(plaintext);
            lines
        }
        Claim::Age { .. } => vec![
            "The prover holds the file key of the age file".into(),
            identity,
            plaintext.unwrap_or("and discloses nothing of what is inside.".into()),
        ],
        Claim::Circuit { .. } => {
            let mut lines = vec![format!(
                "The prover knows secret inputs for the circuit {cipher:.16}, with"
            )];
            for (noun, values) in ["input", "output"].into_iter().zip(circuit_values(proof)) {
                for (index, value) in values.iter().enumerate() {
                    let (name, value) = (
                        format!("{noun} {index}"),
                        value.as_deref().unwrap_or("secret"),
                    );
                    lines.push(format!("  {name:<10} {value}"));
                }
            }
            lines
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
        Claim::Disclosure { members, .. } if !members.is_empty() => {
            let members = counted(members.len() as u64, "member");
            vec![
                holds,
                identity,
                format!("and discloses all or part of {members}."),
            ]
        }
        Claim::Key { .. } | Claim::Disclosure { .. } => vec![
            holds,
            identity,
            "and discloses nothing of what is inside.".into(),
        ],
        // Another crate's list of claims cannot be matched in full.
        _ => vec![format!("It proves {statement}.")],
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
