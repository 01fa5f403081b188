use std::path::PathBuf;

use keyproof::ciphers::Cipher;
use keyproof::ciphers::modes::MacMode;
use keyproof::provers::groth16::VerifyingKey;
use keyproof::provers::{Claim, Proof, StatementKind, Verified, Verifier};
use serde_json::json;

use super::args::{ChallengeArgs, parse_block, warn_about};
use super::verdict::{self, counted};
use super::{Failure, Outcome, Ui, escape, verify_snarkjs};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  keyproof verify quote.proof --file papers.sealed --challenge 'asked on Monday'
  keyproof verify block.proof --cipher aes-128 --plaintext 00 --ciphertext 66e94bd4ef8a2c3b884cfa59ca342b2e
  keyproof verify proof.json --public-signals public.json --vk verification_key.json")]
pub struct Args {
    /// The proof
    proof: PathBuf,
    /// The verifying key of a Groth16 setup that you trust
    #[arg(long)]
    vk: Option<PathBuf>,
    /// The public signals, if the proof is snarkjs's JSON
    #[arg(long, value_name = "FILE", requires = "vk", conflicts_with_all = ["Expectations", "challenge", "challenge_hex"])]
    public_signals: Option<PathBuf>,
    #[command(flatten)]
    challenge: ChallengeArgs,
    #[command(flatten)]
    expected: Expectations,
}

#[derive(clap::Args)]
struct Expectations {
    /// Your own copy of the sealed file, OpenSSL file or MAC message
    #[arg(long)]
    file: Option<PathBuf>,
    /// Write the disclosed bytes here
    #[arg(short = 'o', long = "out", value_name = "OUT")]
    out: Option<PathBuf>,
    /// Expect this statement
    #[arg(long)]
    statement: Option<StatementKind>,
    /// Expect this cipher; `block` and `mac` require it
    #[arg(long)]
    cipher: Option<Cipher>,
    /// Expect this MAC mode [default: prefixed]
    #[arg(long)]
    mode: Option<MacMode>,
    /// Expect this plaintext; `block` requires it
    #[arg(long, value_name = "BLOCK")]
    plaintext: Option<String>,
    /// Expect this ciphertext; `block` requires it
    #[arg(long, value_name = "BLOCK")]
    ciphertext: Option<String>,
    /// Expect this tag; `mac` requires it
    #[arg(long, value_name = "BLOCK")]
    tag: Option<String>,
    /// Expect exactly this text to be disclosed
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let outcome = match (&args.public_signals, &args.vk) {
        (Some(signals), Some(vk)) => verify_snarkjs::run(&args.proof, signals, vk, ui),
        _ => verify(&args, ui),
    };
    if let Err(failure) = &outcome {
        ui.report([""; 0], json!({ "valid": false, "error": failure.message }))?;
    }
    outcome
}

fn verify(args: &Args, ui: &Ui) -> Outcome {
    let proof = Proof::read(&args.proof).map_err(Failure::reading(&args.proof))?;
    let read_key = |path| VerifyingKey::read(path).map_err(Failure::reading(path));
    let key = args.vk.as_deref().map(read_key).transpose()?;
    let expected = &args.expected;
    let cipher = expected
        .cipher
        .as_ref()
        .unwrap_or(proof.statement().cipher());
    let block = |option, text: &Option<String>| {
        text.as_ref()
            .map(|text| parse_block(option, cipher, text))
            .transpose()
    };
    let inputs = [Some(&args.proof), args.vk.as_ref(), expected.file.as_ref()];
    let inputs = inputs.into_iter().flatten().map(PathBuf::as_path);
    let output = expected
        .out
        .as_ref()
        .map(|path| ui.output(path, inputs))
        .transpose()?;

    let verifier = Verifier::new().progress(ui);
    let verifier = with(verifier, key.as_ref(), Verifier::groth16);
    let verifier = with(
        verifier,
        args.challenge.bytes()?.as_deref(),
        Verifier::challenge,
    );
    let verifier = with(verifier, expected.file.as_ref(), Verifier::file);
    let verifier = with(verifier, expected.statement, Verifier::statement);
    let verifier = with(verifier, expected.cipher.as_ref(), Verifier::cipher);
    let verifier = with(verifier, expected.mode, Verifier::mode);
    let verifier = with(
        verifier,
        block("--plaintext", &expected.plaintext)?,
        Verifier::plaintext,
    );
    let verifier = with(
        verifier,
        block("--ciphertext", &expected.ciphertext)?,
        Verifier::ciphertext,
    );
    let verifier = with(verifier, block("--tag", &expected.tag)?, Verifier::tag);
    let verifier = with(
        verifier,
        expected.text.as_deref().map(str::as_bytes),
        Verifier::text,
    );
    let verified = with(verifier, output, Verifier::output).verify(&proof)?;
    warn_about(cipher, ui);
    report(&proof, &verified, key.as_ref(), expected, ui)
}

fn with<'a, T>(
    verifier: Verifier<'a>,
    value: Option<T>,
    set: fn(Verifier<'a>, T) -> Verifier<'a>,
) -> Verifier<'a> {
    value.into_iter().fold(verifier, set)
}

fn report(
    proof: &Proof,
    verified: &Verified,
    key: Option<&VerifyingKey>,
    expected: &Expectations,
    ui: &Ui,
) -> Outcome {
    let mut details = verdict::describe_proof(proof);
    details["valid"] = true.into();
    details["fresh"] = verified.fresh.into();
    let about = expected
        .file
        .as_ref()
        .map(|path| format!(" for {}", path.display()));
    let mut lines = vec![format!("The proof is valid{}.", about.unwrap_or_default())];
    lines.extend(verdict::claim_in_words(proof));
    if let Some(disclosed) = &verified.disclosed {
        let length = disclosed.range.end - disclosed.range.start;
        if let Some(name) = &disclosed.name {
            lines.push(format!(
                "It is named \"{}\" and holds {}:",
                escape::bytes(name),
                counted(length, "byte")
            ));
            details["name"] = String::from_utf8_lossy(name).into();
        }
        lines.extend(verdict::quote(&disclosed.bytes, length));
        details["bytes"] = length.into();
        if disclosed.bytes.len() as u64 == length {
            verdict::add_bytes(&mut details, &disclosed.bytes);
        }
    }
    lines.extend(
        caveats(proof.claim(), expected)
            .iter()
            .map(|&line| line.to_owned()),
    );
    lines.push(match (verified.fresh, proof.challenge().is_empty()) {
        (true, _) => "It answers your challenge, so it was made after you chose that.".into(),
        (false, true) => "It answers no challenge, so it does not show when it was made.".into(),
        (false, false) => format!(
            "You gave no challenge, so it does not show when it was made. Its own is \"{}\".",
            escape::bytes(proof.challenge())
        ),
    });
    lines.push(match key.map(|key| hex::encode(key.fingerprint())) {
        Some(setup) => {
            details["setup"] = setup.clone().into();
            format!(
                "Trust: {}. Whoever made the setup {} can forge such proofs.",
                proof.system(),
                &setup[..16]
            )
        }
        None => {
            "Trust: halo2, with no setup. It rests on discrete logarithms and Fiat-Shamir.".into()
        }
    });
    ui.report(lines, details)
}

/// What a valid proof of this claim does not show.
fn caveats(claim: &Claim, expected: &Expectations) -> &'static [&'static str] {
    const OPENSSL: [&str; 2] = [
        "Such a file does not commit to its key, and any key turns it into some bytes: the proof is worth as much as this text is meaningful.",
        "Not proved: the passphrase, the rest of the file, or that its author made only one reading of these blocks.",
    ];
    match claim {
        Claim::Block { .. } | Claim::Mac { .. } => &[
            "This pins the key only as far as these values were fixed before the prover chose it.",
        ],
        Claim::Excerpt { .. } => &["Not proved: the member's name, or what surrounds these bytes."],
        Claim::Openssl { .. } if expected.text.is_some() => &OPENSSL[1..],
        Claim::Openssl { .. } => &OPENSSL,
        _ => &[],
    }
}
