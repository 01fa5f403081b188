use std::path::{Path, PathBuf};

use keyproof::provers::groth16::{BareProof, VerifyingKey};
use keyproof::provers::{Error, Proof};
use serde_json::json;

use super::args::stream;
use super::output::{self, Content};
use super::verify_snarkjs::decimal_signals;
use super::{Failure, Outcome, Ui};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a Groth16 proof and its key as snarkjs's JSON files
    #[command(
        after_help = "Example:\n  keyproof export snarkjs block.proof --vk block.vk -o for-snarkjs"
    )]
    Snarkjs {
        #[command(flatten)]
        proof: ProofArgs,
        /// The verifying key: ours, a verification_key.json or a .zkey
        #[arg(long, value_parser = stream::input())]
        vk: PathBuf,
        /// The folder for proof.json, public.json and verification_key.json
        #[arg(short, long = "out", value_name = "DIR", value_parser = stream::no_stream("three files need a folder"))]
        output: PathBuf,
    },
    /// Write a Solidity contract that verifies a setup's proofs
    #[command(after_help = "Example:\n  keyproof export solidity --vk block.vk -o Verifier.sol")]
    Solidity {
        /// The verifying key: ours, a verification_key.json or a .zkey
        #[arg(long, value_parser = stream::input())]
        vk: PathBuf,
        /// The contract's name
        #[arg(long, value_name = "NAME", default_value = "Groth16Verifier")]
        name: String,
        /// Where to write it
        #[arg(short, long = "out", value_name = "FILE")]
        output: PathBuf,
    },
    /// Print a Groth16 proof as the calldata of that contract's verifyProof
    #[command(after_help = "Example:\n  keyproof export calldata block.proof")]
    Calldata(ProofArgs),
}

#[derive(clap::Args)]
pub struct ProofArgs {
    /// A proof that was made with --pk
    #[arg(value_parser = stream::input())]
    proof: PathBuf,
    /// Which of a long excerpt's proofs, counting from 0
    #[arg(long, value_name = "N")]
    window: Option<usize>,
}

impl ProofArgs {
    fn read(&self) -> Outcome<BareProof> {
        let proof = Proof::read(&self.proof).map_err(Failure::reading(&self.proof))?;
        let bare = BareProof::of(&proof, self.window.unwrap_or(0))?;
        match (self.window, proof.window_count()) {
            (None, count @ 2..) => Err(Failure::usage(format!(
                "this excerpt is {count} proofs; choose one with --window, from 0 to {}",
                count - 1
            ))),
            _ => Ok(bare),
        }
    }
}

pub fn run(command: Command, ui: &Ui) -> Outcome {
    match command {
        Command::Snarkjs { proof, vk, output } => snarkjs(&proof, &vk, &output, ui),
        Command::Solidity {
            vk,
            name,
            output: path,
        } => {
            let key = VerifyingKey::read(&vk).map_err(Failure::reading(&vk))?;
            let source = key.to_solidity_named(&name)?;
            let mut output = output::start(&path, Content::Text, [&*vk], ui)?;
            output.append(source.as_bytes())?;
            output.commit()?;
            let (path, setup) = (path.to_string_lossy(), hex::encode(key.fingerprint()));
            let (curve, short) = (key.curve().to_string(), &setup[..16]);
            let lines = [
                format!("Wrote the contract {name} on {curve} to {path}."),
                format!("Whoever made the setup {short} can forge proofs that it accepts."),
            ];
            ui.report(
                lines,
                json!({ "output": path, "curve": curve, "setup": setup }),
            )
        }
        Command::Calldata(args) => {
            let proof = args.read()?;
            let [calldata, points] = [proof.to_calldata(), proof.to_evm_bytes()]
                .map(|bytes| format!("0x{}", hex::encode(bytes)));
            let signals = decimal_signals(&proof);
            ui.report(
                [&calldata],
                json!({ "calldata": calldata, "proof": points, "signals": signals }),
            )
        }
    }
}

fn snarkjs(args: &ProofArgs, vk: &Path, folder: &Path, ui: &Ui) -> Outcome {
    let proof = args.read()?;
    let key = VerifyingKey::read(vk).map_err(Failure::reading(vk))?;
    key.verify_bare(&proof)?;
    let [proof, signals] = proof.to_snarkjs();
    std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let mut outputs = Vec::new();
    for (name, text) in [
        ("proof.json", proof),
        ("public.json", signals),
        ("verification_key.json", key.to_snarkjs()),
    ] {
        let mut output = output::start(&folder.join(name), Content::Text, [&*args.proof, vk], ui)?;
        output.append(text.as_bytes())?;
        outputs.push(output);
    }
    outputs.into_iter().try_for_each(|output| output.commit())?;
    let folder = folder.to_string_lossy();
    let line = format!("Wrote proof.json, public.json and verification_key.json to {folder}.");
    ui.report([line], json!({ "output": folder }))
}
