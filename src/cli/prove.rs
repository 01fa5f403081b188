mod aead;
mod age;
mod circuit;
mod mac;
mod openssl;

use std::ops::Range;
use std::path::{Path, PathBuf};

use keyproof::ciphers::{Cipher, Value};
use keyproof::provers::groth16::ProvingKey;
use keyproof::provers::sealed::{Member, Passage, Unlocked};
use keyproof::provers::{Claim, Error, Output, Plan, Proof, ProofHead, Prover, System};

use super::args::stream;
use super::args::{
    self, ChallengeArgs, KeyArgs, SecretArgs, VersionArgs, parse_block, parse_range,
};
use super::output::{self, Content};
use super::verdict::{self, counted};
use super::{Failure, Outcome, Ui, windows};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keyproof prove key papers.sealed --key my.key -o key.proof")]
pub struct Args {
    #[command(subcommand)]
    statement: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// You hold a sealed file's key; nothing else is disclosed
    #[command(
        after_help = "Example:\n  keyproof prove key papers.sealed --key my.key --challenge 'asked on Monday' -o key.proof"
    )]
    Key {
        #[command(flatten)]
        sealed: SealedArgs,
        #[command(flatten)]
        common: Common,
    },
    /// A sealed file holds this member; its name and all its content are disclosed
    #[command(
        after_help = "Example:\n  keyproof prove member papers.sealed papers/memo.txt --key my.key -o memo.proof"
    )]
    Member {
        #[command(flatten)]
        sealed: SealedArgs,
        #[command(flatten)]
        member: MemberArgs,
        #[command(flatten)]
        common: Common,
    },
    /// A member holds these bytes; the rest of it, and its name, stay hidden
    #[command(
        after_help = "Example:\n  keyproof prove excerpt papers.sealed papers/memo.txt --range 120..180 --key my.key -o quote.proof"
    )]
    Excerpt {
        #[command(flatten)]
        sealed: SealedArgs,
        #[command(flatten)]
        member: MemberArgs,
        /// The bytes to disclose, END excluded
        #[arg(long, value_name = "START..END", value_parser = parse_range, required_unless_present = "text")]
        range: Option<Range<u64>>,
        /// The text to disclose, which must occur once
        #[arg(long, conflicts_with = "range", allow_hyphen_values = true)]
        text: Option<String>,
        /// Write a job for `keyproof windows`, which holds the key, and prove nothing
        #[arg(long, conflicts_with = "pk")]
        plan: bool,
        #[command(flatten)]
        common: Common,
    },
    /// You hold a key that encrypts this plaintext to this ciphertext
    #[command(
        after_help = "Example:\n  keyproof prove block --key my.key --plaintext ffd5 -o block.proof"
    )]
    Block {
        #[command(flatten)]
        key: KeyArgs,
        /// The plaintext
        #[arg(long, value_name = "BLOCK")]
        plaintext: String,
        /// Fail unless the key gives this ciphertext
        #[arg(long, value_name = "BLOCK")]
        ciphertext: Option<String>,
        #[command(flatten)]
        common: Common,
    },
    /// You hold a key under which this message has this tag
    Mac(mac::Args),
    /// Part of a file from `openssl enc`, with AES in CBC mode, is this text
    #[command(
        after_help = "Example:\n  keyproof prove openssl insurance.aes256 --cipher aes-256 --passphrase-file pass.txt --kdf md5 --range 16..80 -o quote.proof"
    )]
    Openssl(Box<openssl::Args>),
    /// You know secret inputs on which a Bristol or Verilog circuit gives these outputs
    Circuit(circuit::Args),
    /// You hold a key under which Ascon-AEAD128 or AES-GCM accepts this message
    Aead(aead::Args),
    /// You hold the key of a file from `age`, and perhaps part of it is this text
    Age(age::Args),
}

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    challenge: ChallengeArgs,
    /// vole, vole-small or halo2; none needs a setup, and vole is by far the quickest [default: halo2; for age, HMAC and GCM, vole]
    #[arg(long, value_name = "NAME", conflicts_with = "pk")]
    system: Option<System>,
    #[command(flatten)]
    version: VersionArgs,
    /// Prove with Groth16 under this key
    #[arg(long, value_parser = stream::input())]
    pk: Option<PathBuf>,
    /// Where to write the proof
    #[arg(short, long = "out", value_name = "PROOF")]
    output: PathBuf,
}

#[derive(clap::Args)]
struct SealedArgs {
    /// The sealed file
    #[arg(value_parser = stream::input())]
    sealed: PathBuf,
    #[command(flatten)]
    secret: SecretArgs,
}

#[derive(clap::Args)]
struct MemberArgs {
    /// The member's name, as `inspect --key` lists it
    #[arg(required_unless_present = "index")]
    name: Option<String>,
    /// The member's number, in place of its name
    #[arg(long, conflicts_with = "name")]
    index: Option<usize>,
}

/// An excerpt, where there need be none.
#[derive(clap::Args)]
struct PassageArgs {
    /// Disclose these bytes of the plaintext too, END excluded
    #[arg(long, value_name = "START..END", value_parser = parse_range)]
    range: Option<Range<u64>>,
    /// Disclose this text too, which must occur once
    #[arg(long, conflicts_with = "range", allow_hyphen_values = true)]
    text: Option<String>,
}

impl PassageArgs {
    fn chosen(&self) -> Option<Passage<'_>> {
        let text = self.text.as_deref().map(Passage::from);
        self.range.clone().map(Passage::Range).or(text)
    }
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    match args.statement {
        Command::Circuit(args) => args.run(ui),
        Command::Aead(args) => args.run(ui),
        Command::Age(args) => args.run(ui),
        Command::Key { sealed, common } => sealed.prove(&common, ui, |prover, file, out| {
            whole(prover.key(file)?, out)
        }),
        Command::Member {
            sealed,
            member,
            common,
        } => sealed.prove(&common, ui, |prover, file, out| {
            whole(prover.member(file, member.chosen())?, out)
        }),
        Command::Excerpt {
            sealed,
            member,
            range,
            text,
            plan,
            common,
        } => {
            let text = Passage::from(text.as_deref().unwrap_or_default());
            let passage = range.map_or(text, Passage::Range);
            match plan {
                true => sealed.plan_excerpt(member.chosen(), &passage, &common, ui),
                false => sealed.prove(&common, ui, |prover, file, out| {
                    streamed(prover.plan_excerpt(file, member.chosen(), &passage)?, out)
                }),
            }
        }
        Command::Block {
            key: key_args,
            plaintext,
            ciphertext,
            common,
        } => {
            let file = key_args.read(ui)?;
            let (cipher, key) = (file.cipher(), file.user_key()?);
            let plaintext = parse_block("--plaintext", cipher, &plaintext)?;
            expect(
                "--ciphertext",
                cipher,
                ciphertext,
                &cipher.with_key(key)?.encrypt(&plaintext)?,
            )?;
            common.prove([&*key_args.key], ui, |prover, out| {
                whole(prover.block(cipher, key, &plaintext)?, out)
            })
        }
        Command::Mac(args) => args.run(ui),
        Command::Openssl(args) => args.run(ui),
    }
}

/// A proof's head, and the length of its file.
type Written = Result<(ProofHead, u64), Error>;

fn whole(proof: Proof, output: &mut Output) -> Written {
    let bytes = proof.to_bytes();
    output.append(&bytes)?;
    Ok((proof.head().clone(), bytes.len() as u64))
}

fn streamed(plan: Plan, output: &mut Output) -> Written {
    Ok((
        plan.head().clone(),
        plan.write(|bytes| output.append(bytes))?,
    ))
}

fn expect(option: &str, cipher: &Cipher, expected: Option<String>, actual: &Value) -> Outcome {
    match expected
        .map(|text| parse_block(option, cipher, &text))
        .transpose()?
    {
        Some(expected) if expected != *actual => Err(Failure::verdict(format!(
            "wrong key: it does not give this {option}"
        ))),
        _ => Ok(()),
    }
}

impl SealedArgs {
    fn prove(
        &self,
        common: &Common,
        ui: &Ui,
        prove: impl FnOnce(&Prover, &Unlocked, &mut Output) -> Written,
    ) -> Outcome {
        let file = args::open_sealed(&self.sealed)?;
        let unlocked = file.unlock(&self.secret.for_opening(&file, ui)?)?;
        let inputs = [&*self.sealed].into_iter().chain(self.secret.path());
        common.prove(inputs, ui, |prover, out| prove(prover, &unlocked, out))
    }

    fn plan_excerpt(&self, member: Member, passage: &Passage, common: &Common, ui: &Ui) -> Outcome {
        let file = args::open_sealed(&self.sealed)?;
        let unlocked = file.unlock(&self.secret.for_opening(&file, ui)?)?;
        let inputs = [&*self.sealed].into_iter().chain(self.secret.path());
        let output = output::start(&common.output, Content::Secret, inputs, ui)?;
        let prover = common.prover(ui)?;
        let plan = prover.plan_excerpt(&unlocked, member, passage)?;
        let details = verdict::describe_proof(plan.head());
        windows::write_job(plan, output, details, Vec::new(), ui)
    }
}

impl MemberArgs {
    fn chosen(&self) -> Member<'_> {
        let name = Member::Name(self.name.as_deref().unwrap_or_default());
        self.index.map_or(name, Member::Number)
    }
}

impl Common {
    /// Without the Groth16 key.
    fn prover<'a>(&self, ui: &'a Ui) -> Outcome<Prover<'a>> {
        let challenge = self.challenge.bytes()?.unwrap_or_default();
        let prover = Prover::new().challenge(&challenge).progress(ui);
        let prover = prover.circuit_version(self.version.version());
        Ok(self.system.into_iter().fold(prover, Prover::system))
    }

    fn prove<'a>(
        &'a self,
        inputs: impl IntoIterator<Item = &'a Path>,
        ui: &Ui,
        prove: impl FnOnce(&Prover, &mut Output) -> Written,
    ) -> Outcome {
        let prover = self.prover(ui)?;
        let mut output = output::start(
            &self.output,
            Content::Binary,
            inputs.into_iter().chain(self.pk.as_deref()),
            ui,
        )?;
        let read_key = |path| ProvingKey::read(path, ui).map_err(Failure::reading(path));
        let key = self.pk.as_deref().map(read_key).transpose()?;
        let (proof, length) = prove(&key.iter().fold(prover, Prover::groth16), &mut output)?;
        output.commit()?;

        let (path, size) = (self.output.display(), counted(length, "byte"));
        let mut lines = vec![format!(
            "Wrote {path}, a {} proof of {size}. It says:",
            proof.system()
        )];
        lines.extend(verdict::claim_in_words(&proof));
        let mut details = verdict::describe_proof(&proof);
        if let Some(bytes) = verdict::excerpt(proof.claim()) {
            lines.extend(verdict::quote(bytes, bytes.len() as u64));
            verdict::add_bytes(&mut details, bytes);
        }
        if let Claim::Openssl { .. } = proof.claim() {
            lines.push("Read that text before you send the proof: one wrong key in 256 passes the padding check.".into());
        }
        details["output"] = self.output.to_string_lossy().into();
        details["proof_bytes"] = length.into();
        ui.report(lines, details)
    }
}
