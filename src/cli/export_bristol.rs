use std::path::PathBuf;

use keyproof::ciphers::Primitive;
use keyproof::gadgets::boolean::Circuit;
use serde_json::json;

use super::args::stream;
use super::args::{CircuitArgs, Lengths, gadget_gates, warn_about};
use super::output::{self, Content};
use super::{Failure, Outcome, Ui};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  keyproof export bristol --cipher lowmc -o lowmc.txt\n  keyproof export bristol --cipher aes-128 --share-xors -o aes.txt\n  keyproof export bristol core.v -o core.txt"
)]
pub struct Args {
    /// A bit cipher, a permutation, or a function such as ascon-aead128 or sha256
    #[arg(long, required_unless_present = "file", conflicts_with_all = ["file", "msb_first", "top"])]
    cipher: Option<Primitive>,
    /// A Verilog or Bristol circuit to convert, in place of a cipher
    #[arg(value_parser = stream::input())]
    file: Option<PathBuf>,
    #[command(flatten)]
    format: CircuitArgs,
    #[command(flatten)]
    lengths: Lengths,
    /// Search for fewer XORs, by sharing sub-sums. Takes seconds, and adds no ANDs or AND depth
    #[arg(long)]
    share_xors: bool,
    /// Where to write it
    #[arg(short, long = "out", value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let mut output = output::start(&args.output, Content::Text, args.file.as_deref(), ui)?;
    let has_lengths = matches!(
        args.cipher,
        Some(Primitive::AsconAead | Primitive::Function(_))
    );
    if args.lengths.are_given() && !has_lengths {
        return Err(Failure::usage(
            "--bytes and the other lengths are for ascon-aead128, aes-128-gcm, sha256 and their like",
        ));
    }
    let (name, circuit): (String, Circuit) = match (&args.cipher, &args.file) {
        (Some(primitive), _) => {
            primitive.cipher().inspect(|cipher| warn_about(cipher, ui));
            (
                primitive.to_string(),
                gadget_gates(primitive, &args.lengths)?,
            )
        }
        (None, Some(path)) => (path.display().to_string(), args.format.read(path)?),
        (None, None) => return Err(Failure::usage("name a cipher with --cipher, or a circuit")),
    };
    let circuit = match args.share_xors {
        true => circuit.with_shared_xors()?,
        false => circuit,
    };
    output.append_with(|out| circuit.write_bristol(out))?;
    output.commit()?;

    let (ands, depth, xors) = (circuit.ands(), circuit.and_depth(), circuit.xors());
    let (inputs, outputs) = (circuit.input_widths(), circuit.output_widths());
    let path = args.output.to_string_lossy();
    let ports = match args.cipher {
        Some(Primitive::Cipher(_)) => "The inputs are the key and the plaintext, and the output is the ciphertext".into(),
        Some(Primitive::AsconAead) => "The inputs are the key, the nonce, and any associated data and ciphertext, and the output is the tag".into(),
        Some(Primitive::Function(function)) => {
            let inputs: Vec<&str> = function.inputs().iter().map(|port| port.0).collect();
            let (inputs, outputs) = (inputs.join(", "), function.outputs().join(" and "));
            format!("It takes {inputs}, less any that is empty, and gives {outputs} as one value. Each is the big-endian integer of its bytes")
        }
        _ => format!("The inputs have {inputs:?} bits and the outputs {outputs:?}"),
    };
    ui.report(
        [
            format!("Wrote {name} to {path}: {ands} ANDs at depth {depth}, and {xors} XORs."),
            format!("{ports}, least significant bit first."),
        ],
        json!({
            "output": path, "ands": ands, "and_depth": depth, "xors": xors,
            "input_bits": inputs, "output_bits": outputs,
        }),
    )
}
