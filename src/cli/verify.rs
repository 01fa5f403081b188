use std::ops::Range;
use std::path::PathBuf;

use keyproof::ciphers::modes::MacMode;
use keyproof::ciphers::{Primitive, Value};
use keyproof::provers::groth16::VerifyingKey;
use keyproof::provers::{
    CircuitVersion, Claim, Error, ProofHead, ProofReader, Source, Statement, StatementKind, System,
    Verified, Verifier,
};
use serde_json::json;

use super::args::stream;
use super::args::{
    ChallengeArgs, CircuitArgs, indexed, is_ascon_nonce, parse_bits, parse_block, parse_gcm_nonce,
    parse_gcm_tag, parse_hmac_tag, parse_range, read_bytes, warn_about,
};
use super::output::{self, Content};
use super::verdict::{self, counted};
use super::{Failure, Outcome, Ui, documents, escape, verify_snarkjs};

/// No circuit has a wider value. One that is too wide for its own place fails the comparison.
const WIDEST_VALUE: usize = 1 << 14;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  keyproof verify quote.proof --file papers.sealed --challenge 'asked on Monday'
  keyproof verify block.proof --cipher aes-128 --plaintext 00 --ciphertext 66e94bd4ef8a2c3b884cfa59ca342b2e
  keyproof verify proof.json --public-signals public.json --vk verification_key.json")]
pub struct Args {
    /// The proof
    #[arg(value_parser = stream::input())]
    proof: PathBuf,
    /// The verifying key of a Groth16 setup that you trust
    #[arg(long, value_parser = stream::input())]
    vk: Option<PathBuf>,
    /// The public signals, if the proof is snarkjs's JSON
    #[arg(long, value_name = "FILE", requires = "vk", conflicts_with_all = ["Expectations", "CircuitArgs",  "challenge", "challenge_hex"], value_parser = stream::input())]
    public_signals: Option<PathBuf>,
    #[command(flatten)]
    challenge: ChallengeArgs,
    #[command(flatten)]
    expected: Expectations,
    #[command(flatten)]
    format: CircuitArgs,
}

#[derive(clap::Args)]
struct Expectations {
    /// Your own copy of the sealed, OpenSSL or age file, MAC message, circuit or AEAD ciphertext
    #[arg(long, value_parser = stream::input())]
    file: Option<PathBuf>,
    /// Write the disclosed bytes to this file, or a disclosure's documents to this folder
    #[arg(short = 'o', long = "out", value_name = "OUT")]
    out: Option<PathBuf>,
    /// Expect this statement
    #[arg(long)]
    statement: Option<StatementKind>,
    /// Accept no other proof system: vole (either size), vole-small, halo2 or groth16
    #[arg(long, value_name = "NAME", value_parser = ["vole", "vole-small", "halo2", "groth16"], ignore_case = true, hide_possible_values = true)]
    system: Option<String>,
    /// Accept no other version of the circuits
    #[arg(long, value_name = "N")]
    circuit_version: Option<CircuitVersion>,
    /// Expect the member to have this name, which an `excerpt` does not prove
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// Expect the member with this number, counted from 0
    #[arg(long, value_name = "N")]
    index: Option<usize>,
    /// Expect exactly these bytes to be disclosed, END excluded
    #[arg(long, value_name = "START..END", value_parser = parse_range)]
    range: Option<Range<u64>>,
    /// Expect this cipher; `block` and `mac` require it
    #[arg(long)]
    cipher: Option<Primitive>,
    /// Expect this MAC mode [default: prefixed]
    #[arg(long)]
    mode: Option<MacMode>,
    /// Expect this plaintext; `block` requires it
    #[arg(long, value_name = "BLOCK")]
    plaintext: Option<String>,
    /// Expect this public input of a circuit
    #[arg(long, value_name = "INDEX=HEX")]
    public: Vec<String>,
    /// Expect this output of a circuit
    #[arg(long, value_name = "INDEX=HEX")]
    output: Vec<String>,
    /// Expect this nonce; `aead` requires it
    #[arg(long, value_name = "HEX")]
    nonce: Option<String>,
    /// Your own copy of the associated data of an `aead` [default: none]
    #[arg(long, value_name = "FILE", value_parser = stream::input())]
    ad: Option<PathBuf>,
    /// Expect this ciphertext; `block` requires it
    #[arg(long, value_name = "BLOCK")]
    ciphertext: Option<String>,
    /// Expect this tag; `mac` and `aead` require it
    #[arg(long, value_name = "BLOCK", allow_hyphen_values = true)]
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
    let reader = ProofReader::new(&Source::path(&args.proof));
    let reader = reader.map_err(Failure::reading(&args.proof))?;
    let proof = reader.head().clone();
    let read_key = |path| VerifyingKey::read(path).map_err(Failure::reading(path));
    let key = args.vk.as_deref().map(read_key).transpose()?;
    let expected = &args.expected;
    let named = expected.cipher.as_ref().and_then(Primitive::cipher);
    let (cipher, kind) = (
        named.or(proof.statement().cipher()),
        proof.statement().kind(),
    );
    let subject = proof.statement().subject_name();
    if let Some(other) = expected
        .cipher
        .as_ref()
        .filter(|other| named.is_none() && other.to_string() != subject)
    {
        return Err(Error::Rejected(format!(
            "it proves {}, which is not about {other}",
            proof.statement()
        ))
        .into());
    }
    let (circuit_file, file) = match kind {
        StatementKind::Circuit => (expected.file.as_ref(), None),
        _ if args.format.are_given() => {
            return Err(Error::Rejected(format!(
                "a `{kind}` proof has no bearing on --msb-first or --top"
            ))
            .into());
        }
        _ => (None, expected.file.as_ref()),
    };
    let circuit = circuit_file
        .map(|path| args.format.read(path))
        .transpose()?;
    // If the verifier names a block cipher, its values are that cipher's, whatever the proof is about.
    let is_gcm = named.is_none() && verdict::is_gcm(proof.statement());
    let is_hmac = named.is_none() && proof.statement().hmac_bytes().is_some();
    let data_limit = match is_gcm {
        true => Statement::MAX_GCM_DATA_BYTES,
        false => Statement::MAX_AEAD_BYTES,
    };
    let data = expected
        .ad
        .as_ref()
        .map(|path| read_bytes(path, data_limit))
        .transpose()?;
    let block = |option, text: &Option<String>| {
        text.as_ref()
            .map(|text| match cipher {
                Some(cipher) => parse_block(option, cipher, text),
                None => parse_bits(option, WIDEST_VALUE, text),
            })
            .transpose()
    };
    let nonce = match &expected.nonce {
        Some(text) if is_gcm && expected.cipher.is_none() && is_ascon_nonce(text) => {
            let reason =
                "it is about AES-GCM with a nonce of 96 bits, and this is a nonce of 128 bits";
            return Err(Error::Rejected(reason.into()).into());
        }
        Some(text) if is_gcm => Some(Value::from_be_bytes(&parse_gcm_nonce(text)?)),
        text => block("--nonce", text)?,
    };
    let tag = match &expected.tag {
        Some(text) if is_gcm => Some(Value::from_be_bytes(&parse_gcm_tag(text)?)),
        Some(text) if is_hmac => Some(parse_hmac_tag(text)?),
        text => block("--tag", text)?,
    };
    if kind == StatementKind::Disclosure && expected.out.as_deref().is_some_and(stream::is_stream) {
        return Err(Failure::usage(
            "a disclosure's documents need a folder; without -o they are printed",
        ));
    }
    let inputs = [
        Some(&args.proof),
        args.vk.as_ref(),
        expected.file.as_ref(),
        expected.ad.as_ref(),
    ];
    let inputs = inputs.into_iter().flatten().map(PathBuf::as_path);
    let output = expected
        .out
        .as_ref()
        .filter(|_| kind != StatementKind::Disclosure)
        .map(|path| output::start(path, Content::Binary, inputs.clone(), ui))
        .transpose()?;

    let verifier = Verifier::new().progress(ui);
    let verifier = with(verifier, key.as_ref(), Verifier::groth16);
    let verifier = with(
        verifier,
        args.challenge.bytes()?.as_deref(),
        Verifier::challenge,
    );
    let verifier = with(verifier, file, Verifier::file);
    let verifier = with(verifier, circuit.as_ref(), Verifier::circuit);
    let verifier = with(verifier, data.as_deref(), Verifier::associated_data);
    let mut verifier = with(verifier, nonce, Verifier::nonce);
    for (index, value) in numbered_values("--public", &expected.public)? {
        verifier = verifier.public_input(index, value);
    }
    for (index, value) in numbered_values("--output", &expected.output)? {
        verifier = verifier.circuit_output(index, value);
    }
    let verifier = with(verifier, expected.statement, Verifier::statement);
    let verifier = with(verifier, expected.system(&proof)?, Verifier::system);
    let verifier = with(
        verifier,
        expected.circuit_version,
        Verifier::circuit_version,
    );
    let verifier = with(
        verifier,
        expected.name.as_deref().map(str::as_bytes),
        Verifier::name,
    );
    let verifier = with(verifier, expected.index, Verifier::member);
    let verifier = with(verifier, expected.range.clone(), Verifier::range);
    let verifier = with(verifier, expected.cipher.as_ref(), Verifier::primitive);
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
    let verifier = with(verifier, tag, Verifier::tag);
    let verifier = with(
        verifier,
        expected.text.as_deref().map(str::as_bytes),
        Verifier::text,
    );
    let verified = with(verifier, output, Verifier::disclose_to).verify_reader(reader)?;
    cipher.inspect(|cipher| warn_about(cipher, ui));
    let (lines, claim_lines, mut details) = describe(&proof, &verified, key.as_ref(), expected);
    let Some(shown) = (verified.documents.as_ref()).filter(|_| kind == StatementKind::Disclosure)
    else {
        return ui.report(lines, details);
    };
    let (before, mut after) = (&lines[..claim_lines], lines[claim_lines..].to_vec());
    let mut paths = Vec::new();
    if let Some(folder) = &expected.out {
        output::point_out_leftovers(folder, ui);
        paths = documents::write(shown, folder, inputs.collect(), ui)?;
        let count = counted(paths.len() as u64, "document");
        after.push(format!("Wrote {count} into {}.", folder.display()));
        details["output"] = folder.to_string_lossy().into();
    }
    documents::report(shown, &paths, [before, &after], &details, ui)
}

impl Expectations {
    /// `groth16` stands for either curve, since the verifying key fixes that.
    fn system(&self, proof: &ProofHead) -> Result<Option<System>, Error> {
        match (self.system.as_deref(), proof.system()) {
            (Some(name), System::Groth16(_)) if name.eq_ignore_ascii_case("groth16") => Ok(None),
            (Some(name), other) if name.eq_ignore_ascii_case("groth16") => Err(Error::Rejected(
                format!("it is a proof on {other}, not on Groth16"),
            )),
            (name, _) => name.map(str::parse).transpose(),
        }
    }
}

fn numbered_values(option: &str, texts: &[String]) -> Outcome<Vec<(usize, Value)>> {
    let value = |text: &String| {
        let (index, digits) = indexed(option, text)?;
        Ok((index, parse_bits(option, WIDEST_VALUE, digits)?))
    };
    texts.iter().map(value).collect()
}

fn with<'a, T>(
    verifier: Verifier<'a>,
    value: Option<T>,
    set: fn(Verifier<'a>, T) -> Verifier<'a>,
) -> Verifier<'a> {
    value.into_iter().fold(verifier, set)
}

/// The verdict in lines, how many of them come before what is disclosed, and the verdict as JSON.
fn describe(
    proof: &ProofHead,
    verified: &Verified,
    key: Option<&VerifyingKey>,
    expected: &Expectations,
) -> (Vec<String>, usize, serde_json::Value) {
    let mut details = verdict::describe_proof(proof);
    details["valid"] = true.into();
    details["fresh"] = verified.fresh.into();
    let about = expected
        .file
        .as_ref()
        .map(|path| format!(" for {}", path.display()));
    let mut lines = vec![format!("The proof is valid{}.", about.unwrap_or_default())];
    lines.extend(verdict::claim_in_words(proof));
    let claim_lines = lines.len();
    if let Some(disclosed) = &verified.disclosed {
        let length = disclosed.range.end - disclosed.range.start;
        if let Some(name) = &disclosed.name {
            lines.push(format!(
                "It is named {} and holds {}:",
                escape::label(name),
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
    lines.extend(caveats(proof, expected).iter().map(|&line| line.to_owned()));
    lines.push(match (verified.fresh, proof.challenge().is_empty()) {
        (true, _) => "It answers your challenge, so it was made after you chose that.".into(),
        (false, true) => "It answers no challenge, so it does not show when it was made.".into(),
        (false, false) => format!(
            "You gave no challenge, so it does not show when it was made. Its own is {}.",
            escape::label(proof.challenge())
        ),
    });
    if key.is_some_and(|key| !key.knows_its_circuit()) {
        lines.push("This key names no circuit. The proof is worth nothing unless the key was made for exactly this statement, with these public inputs; its .zkey would show that.".into());
    }
    lines.push(match key.map(|key| hex::encode(key.fingerprint())) {
        Some(setup) => {
            details["setup"] = setup.clone().into();
            format!(
                "Trust: {}. Whoever made the setup {} can forge such proofs.",
                proof.system(),
                &setup[..16]
            )
        }
        None if proof.system() == System::Halo2 => {
            "Trust: halo2, with no setup. It rests on discrete logarithms and Fiat-Shamir.".into()
        }
        None => format!(
            "Trust: {}, with no setup. It rests on AES, SHAKE and Fiat-Shamir, and is new.",
            proof.system()
        ),
    });
    (lines, claim_lines, details)
}

/// What a valid proof of this claim does not show.
fn caveats(proof: &ProofHead, expected: &Expectations) -> &'static [&'static str] {
    const OPENSSL: [&str; 2] = [
        "Such a file does not commit to its key, and any key turns it into some bytes: the proof is worth as much as this text is meaningful.",
        "Not proved: the passphrase, the rest of the file, or that its author made only one reading of these blocks.",
    ];
    const AGE: [&str; 2] = [
        "The header's MAC pins the file key. The proof does not show which recipient the prover is, if any.",
        "Not proved: that any recipient can open the file, or its chunks' Poly1305 tags. So age may refuse any chunk as damaged, even one whose text is shown.",
    ];
    const HMAC: [&str; 2] = [
        "The tag pins the secret, as far as the message and the tag were fixed before the prover chose it.",
        "Not proved: the secret's length or strength. A weak one can be guessed from the tag, with no proof.",
    ];
    const GCM: [&str; 2] = [
        "The tag pins the key to 128 bits, as far as these values were fixed before the prover chose it.",
        "Not proved: that the message has only one key. GCM does not commit to its key, and an author can make one message open under two.",
    ];
    match proof.claim() {
        Claim::Age { .. } => &AGE,
        Claim::Mac { .. } if proof.statement().hmac_bytes().is_some() => &HMAC,
        Claim::Aead { .. } if verdict::is_gcm(proof.statement()) => &GCM,
        Claim::Circuit { .. } => {
            &["The prover chose any value above that you did not give with --public or --output."]
        }
        Claim::Block { .. } | Claim::Mac { .. } | Claim::Aead { .. } => &[
            "This pins the key only as far as these values were fixed before the prover chose it.",
        ],
        Claim::Excerpt { .. } => &["Not proved: the member's name, or what surrounds these bytes."],
        Claim::Openssl { .. } if expected.text.is_some() => &OPENSSL[1..],
        Claim::Openssl { .. } => &OPENSSL,
        _ => &[],
    }
}
