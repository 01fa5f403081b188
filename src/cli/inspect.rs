use std::path::{Path, PathBuf};

use keyproof::provers::groth16::{ProvingKey, VerifyingKey};
use keyproof::provers::{FileKind, KeyFile, KeyKind, Proof};
use serde_json::{Value as Json, json};

use super::args::{SecretArgs, open_sealed};
use super::verdict::{describe_proof, describe_statement};
use super::{Failure, Outcome, Ui, escape};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keyproof inspect papers.sealed --key my.key")]
pub struct Args {
    /// A sealed file, proof, key, proving key or verifying key; or snarkjs's .zkey or verification_key.json
    file: PathBuf,
    #[command(flatten)]
    secret: SecretArgs,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let (path, failed) = (&args.file, Failure::reading(&args.file));
    let kind = FileKind::of(path)?
        .or_else(|| snarkjs_kind(path))
        .ok_or_else(|| Failure::usage(format!("{} is not a file of keyproof's", path.display())))?;
    let mut members = Vec::new();
    let details = match kind {
        FileKind::Sealed => describe_sealed(path, &args.secret, &mut members, ui)?,
        FileKind::Proof => {
            let mut details = describe_proof(&Proof::read(path).map_err(failed)?);
            details["verified"] = false.into();
            details
        }
        FileKind::ProvingKey => {
            describe_setup(&ProvingKey::read(path, ui).map_err(failed)?.verifying_key())
        }
        FileKind::VerifyingKey => describe_setup(&VerifyingKey::read(path).map_err(failed)?),
        _ => {
            let key = KeyFile::read(path, None).map_err(failed)?;
            let opens = if key.kind() == KeyKind::File {
                "one sealed file"
            } else {
                "all that it seals"
            };
            json!({ "cipher": key.cipher().name(), "opens": opens, "status": key.cipher().status() })
        }
    };
    let mut object = json!({ "kind": kind.to_string() });
    let mut lines = vec![format!("kind: {kind}")];
    for (name, value) in details.as_object().into_iter().flatten() {
        let shown = match value {
            Json::String(text) => text.clone(),
            Json::Array(items) if name == "members" => items.len().to_string(),
            other => other.to_string(),
        };
        lines.push(format!("{}: {shown}", name.replace('_', " ")));
        object[name] = value.clone();
    }
    ui.report(lines.into_iter().chain(members), object)
}

fn snarkjs_kind(path: &Path) -> Option<FileKind> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "zkey" => Some(FileKind::ProvingKey),
        "json" => Some(FileKind::VerifyingKey),
        _ => None,
    }
}

fn describe_sealed(
    path: &Path,
    secret: &SecretArgs,
    lines: &mut Vec<String>,
    ui: &Ui,
) -> Outcome<Json> {
    let file = open_sealed(path)?;
    let names = match secret.is_given() {
        true => file.unlock(&secret.for_opening(&file, ui)?)?.names(ui)?,
        false => file.check(ui).map(|()| Vec::new())?,
    };
    let mut members = Vec::new();
    for (index, bytes) in file.member_sizes().enumerate() {
        let mut member = json!({ "index": index, "bytes": bytes });
        let mut line = format!("{index:>7} {bytes:>14} bytes");
        if let Some(name) = names.get(index) {
            member["name"] = String::from_utf8_lossy(name).into();
            line = format!("{line}  {}", escape::bytes(name));
        }
        members.push(member);
        lines.push(line);
    }
    let sealed_with = file.passphrase_cost().map_or("a key".to_owned(), |cost| {
        format!(
            "a passphrase (Argon2id, {} KiB, {} passes, {} lanes)",
            cost.memory_kib, cost.passes, cost.lanes
        )
    });
    Ok(json!({
        "cipher": file.cipher().name(), "identity": hex::encode(file.identity()),
        "sealed_with": sealed_with, "members": members,
    }))
}

fn describe_setup(key: &VerifyingKey) -> Json {
    let mut details = key
        .statement()
        .map_or_else(|| json!({ "format": "snarkjs" }), describe_statement);
    details["public_signals"] = key.public_signals().into();
    details["curve"] = key.curve().to_string().into();
    details["setup"] = hex::encode(key.fingerprint()).into();
    details
}
