use std::collections::HashSet;
use std::path::{Path, PathBuf};

use keyproof::checker::masking::MaskedSbox;
use keyproof::gadgets::netlist::{Base, Table};
use keyproof::provers::{Progress, Unit};
use serde_json::json;

use super::args::read_text;
use super::args::stream;
use super::output::{self, Content};
use super::{Failure, Outcome, Ui};

/// The largest table, with a long comment on each entry, is far smaller.
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo 'C 5 6 B 9 0 A D 3 E F 8 4 7 1 2' > present.txt\n  keyproof sbox present.txt --bristol present.bristol\n  keyproof sbox present.txt --masked-c present.c --shares 3"
)]
pub struct Args {
    /// One table, pasted from a program or a paper: a list, an array, or pairs of input and output
    #[arg(value_name = "TABLE_FILE", value_parser = stream::input())]
    table: PathBuf,
    /// The base of entries without 0x [default: the one that makes a valid table]
    #[arg(long, value_parser = ["16", "10"])]
    base: Option<String>,
    /// The width of an entry [default: that of an input]
    #[arg(long, value_name = "M")]
    output_bits: Option<usize>,
    /// Write the Boolean circuit here, in Bristol Fashion
    #[arg(long, value_name = "FILE")]
    bristol: Option<PathBuf>,
    /// Write masked, bitsliced C here, for a table of up to 8 input bits
    #[arg(long, value_name = "FILE", requires = "shares")]
    masked_c: Option<PathBuf>,
    /// The shares of each masked bit, from 2 to 20; D shares resist D - 1 probes
    #[arg(long, value_name = "D", requires = "masked_c")]
    shares: Option<usize>,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let base = args.base.map(|base| {
        if base == "16" {
            Base::Hex
        } else {
            Base::Decimal
        }
    });
    let table = Table::parse(
        &read_text(&args.table, MAX_FILE_BYTES)?,
        base,
        args.output_bits,
    )
    .map_err(|error| Failure::usage(format!("{}: {error}", args.table.display())))?;
    if let Some(shares) = args.shares {
        MaskedSbox::check_limits(&table, shares).map_err(Failure::usage)?;
    }
    if let (Some(bristol), Some(masked)) = (&args.bristol, &args.masked_c)
        && resolved(bristol).is_some_and(|file| Some(file) == resolved(masked))
    {
        return Err(Failure::usage(
            "--bristol and --masked-c name the same file",
        ));
    }
    let start = |path: &PathBuf| output::start(path, Content::Text, [&*args.table], ui);
    let output = args.bristol.as_ref().map(start).transpose()?;
    let masked_output = args.masked_c.as_ref().map(start).transpose()?;
    ui.begin("searching for constraints", 1, Unit::Steps);
    let constraints = table.constraints();
    ui.begin("searching for a circuit", 1, Unit::Steps);
    let circuit = table.circuit()?;
    let masked = (args.shares)
        .map(|shares| MaskedSbox::new(&table, &circuit, shares))
        .transpose()
        .map_err(Failure::verdict)?;

    let (n, m) = (table.input_bits(), table.output_bits());
    let (ands, depth, xors) = (circuit.ands(), circuit.and_depth(), circuit.xors());
    let [two, four] = [2, 4].map(|lanes| circuit.parallel_ands(lanes));
    let is_permutation = n == m && HashSet::<&u16>::from_iter(table.entries()).len() == 1 << n;
    let kind = if is_permutation {
        "a permutation"
    } else {
        "not a permutation"
    };
    let mut lines = vec![
        format!(
            "An S-box from {n} bits to {m}, with {} entries. It is {kind}.",
            1 << n
        ),
        format!("  constraints      {constraints} in R1CS, given that the inputs are bits"),
        format!("  ANDs             {ands}, with {xors} XORs"),
        format!("  AND depth        {depth}"),
        format!("  2-parallel ANDs  {two}"),
        format!("  4-parallel ANDs  {four}"),
        format!("The circuit was checked on all {} inputs.", 1 << n),
    ];
    let mut details = json!({
        "input_bits": n, "output_bits": m, "permutation": is_permutation,
        "constraints": constraints, "ands": ands, "xors": xors,
        "and_depth": depth, "ands_2_parallel": two, "ands_4_parallel": four,
    });
    if let Some(mut output) = output {
        let path = output.path().to_string_lossy().into_owned();
        output.append_with(|out| circuit.write_bristol(out))?;
        output.commit()?;
        lines.push(format!("Wrote it to {path}."));
        details["output"] = path.into();
    }
    if let Some((masked, mut output)) = masked.zip(masked_output) {
        let path = output.path().to_string_lossy().into_owned();
        output.append(masked.to_c().as_bytes())?;
        output.commit()?;
        let (shares, refreshes, words) =
            (masked.shares(), masked.refreshes(), masked.random_words());
        let (ands, order) = (masked.ands(), shares - 1);
        lines.extend([
            format!("Masked with {shares} shares, for 32 S-boxes a call:"),
            format!("  ISW ANDs         {ands}"),
            format!("  refreshes        {refreshes}"),
            format!("  random words     {words}"),
            format!("  probing order    {order}, for values and not for transitions or glitches"),
            "No AND's operands share a source, so the gadgets compose.".into(),
            format!("Wrote the C to {path}."),
        ]);
        details["masked"] = json!({
            "shares": shares, "order": order, "ands": ands, "refreshes": refreshes,
            "random_words": words, "output": path,
        });
    }
    ui.report(lines, details)
}

/// One spelling for a file that need not exist yet, and none for standard output.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path)
        .ok()
        .filter(|_| !stream::is_stream(path))?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
