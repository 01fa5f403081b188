use std::io::Read;
use std::path::{Path, PathBuf};

use keyproof::gadgets::host;
use keyproof::provers::age;
use keyproof::provers::groth16::{ProvingKey, VerifyingKey};
use keyproof::provers::sealed::SealedFile;
use keyproof::provers::{Error, FileKind, KeyFile, KeyKind, ProofReader, Source, WindowJob};
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::args::SecretArgs;
use super::args::stream;
use super::verdict::{describe_proof, describe_statement};
use super::{Failure, Outcome, Ui, escape};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keyproof inspect papers.sealed --key my.key")]
pub struct Args {
    /// A sealed file, proof, key, proving key or verifying key; an age file; or snarkjs's .zkey or verification_key.json
    #[arg(value_parser = stream::input())]
    file: PathBuf,
    #[command(flatten)]
    secret: SecretArgs,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let (path, failed) = (&args.file, Failure::reading(&args.file));
    let source = rereadable(path)?;
    let start = source.start()?;
    let kind = FileKind::starting_with(&start)
        .or_else(|| age::is_age(&start).then_some(FileKind::Age))
        .or_else(|| snarkjs_kind(path))
        .ok_or_else(|| Failure::usage(format!("{} is not a file of keyproof's", path.display())))?;
    let details = match kind {
        FileKind::Sealed => {
            return inspect_sealed(&SealedFile::read(source).map_err(failed)?, &args.secret, ui);
        }
        FileKind::Proof => {
            let head = ProofReader::new(&source).and_then(ProofReader::skip);
            let mut details = describe_proof(&head.map_err(failed)?);
            details["verified"] = false.into();
            details
        }
        FileKind::Age => {
            let file = age::summary(&source, ui).map_err(failed)?;
            json!({ "identity": hex::encode(file.identity), "recipients": file.recipients, "bytes": file.bytes })
        }
        FileKind::ProvingKey => describe_setup(
            &ProvingKey::from_source(&source, ui)
                .map_err(failed)?
                .verifying_key(),
        ),
        FileKind::VerifyingKey => {
            describe_setup(&VerifyingKey::from_source(&source).map_err(failed)?)
        }
        FileKind::Job => {
            let mut details = describe_proof(WindowJob::read(&source).map_err(failed)?.head());
            details["holds_key"] = true.into();
            details
        }
        FileKind::Part => {
            let windows = WindowJob::windows_in(&source).map_err(failed)?;
            json!({ "start": windows.start, "end": windows.end })
        }
        _ => {
            let key = KeyFile::parse(&start, None).map_err(failed)?;
            let key_kind = if key.kind() == KeyKind::File {
                "file"
            } else {
                "user"
            };
            json!({ "cipher": key.cipher().name(), "key_kind": key_kind, "status": key.cipher().status() })
        }
    };
    let (lines, object) = fields(kind, &details);
    ui.report(lines, object)
}

/// A file's start tells how to read it, so standard input is copied: to memory, if it is short
/// enough to be a key.
fn rereadable(path: &Path) -> Result<Source, Error> {
    if path != Path::new(host::STANDARD_INPUT) {
        return Ok(Source::path(path));
    }
    let mut input = host::open(path).map_err(Error::io(path))?;
    let mut magic = Vec::new();
    let read = input.by_ref().take(16).read_to_end(&mut magic);
    read.map_err(Error::io(path))?;
    if FileKind::starting_with(&magic) == Some(FileKind::Job) {
        let reason = "a job holds a key, which a copy would leave on disk: name its file, not -";
        return Err(Error::Usage(reason.into()));
    }
    let mut copy = tempfile::spooled_tempfile(1 << 20);
    std::io::copy(&mut magic.chain(input), &mut copy)
        .map(|_| Source::reader(copy))
        .map_err(Error::io(path))
}

/// The kind and then the details, as lines and as one object.
fn fields(kind: FileKind, details: &Json) -> (Vec<String>, Json) {
    let name = match kind {
        FileKind::Sealed => "sealed",
        FileKind::Proof => "proof",
        FileKind::Age => "age",
        FileKind::ProvingKey => "proving-key",
        FileKind::VerifyingKey => "verifying-key",
        FileKind::Job => "job",
        FileKind::Part => "part",
        _ => "key",
    };
    let mut object = json!({ "kind": name });
    let mut lines = vec![format!("kind: {kind}")];
    for (name, value) in details.as_object().into_iter().flatten() {
        let shown = value
            .as_str()
            .map_or_else(|| value.to_string(), String::from);
        lines.push(format!("{}: {shown}", name.replace('_', " ")));
        object[name] = value.clone();
    }
    (lines, object)
}

fn snarkjs_kind(path: &Path) -> Option<FileKind> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "zkey" => Some(FileKind::ProvingKey),
        "json" => Some(FileKind::VerifyingKey),
        _ => None,
    }
}

/// A member takes ten bytes of a header and far more as a JSON value, so each is written as it
/// is described.
#[derive(Serialize)]
struct Listing<'a> {
    #[serde(flatten)]
    header: Json,
    members: Members<'a>,
}

#[derive(Clone, Copy)]
struct Members<'a> {
    file: &'a SealedFile,
    /// Empty without the key.
    names: &'a [Vec<u8>],
}

impl Members<'_> {
    fn lines(self) -> impl Iterator<Item = String> {
        self.file
            .member_sizes()
            .enumerate()
            .map(move |(index, bytes)| {
                let name = self
                    .names
                    .get(index)
                    .map(|name| format!("  {}", escape::bytes(name)));
                format!("{index:>7} {bytes:>14} bytes{}", name.unwrap_or_default())
            })
    }
}

impl Serialize for Members<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.file.member_sizes().enumerate().map(|(index, bytes)| {
            let mut member = json!({ "member": index, "bytes": bytes });
            if let Some(name) = self.names.get(index) {
                member["name"] = String::from_utf8_lossy(name).into();
            }
            member
        }))
    }
}

fn inspect_sealed(file: &SealedFile, secret: &SecretArgs, ui: &Ui) -> Outcome {
    let names = &match secret.is_given() {
        true => file.unlock(&secret.for_opening(file, ui)?)?.names(ui)?,
        false => file.check(ui).map(|()| Vec::new())?,
    };
    let mut details = json!({
        "cipher": file.cipher().name(), "identity": hex::encode(file.identity()),
        "sealed_with": file.passphrase_cost().map_or("key", |_| "passphrase"),
    });
    if let Some(cost) = file.passphrase_cost() {
        details["argon2id_kib"] = cost.memory_kib.into();
        details["argon2id_passes"] = cost.passes.into();
        details["argon2id_lanes"] = cost.lanes.into();
    }
    details["member_count"] = file.member_sizes().len().into();
    let (lines, header) = fields(FileKind::Sealed, &details);
    let members = Members { file, names };
    ui.report(
        lines.into_iter().chain(members.lines()),
        Listing { header, members },
    )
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
