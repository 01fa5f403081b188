mod chart;
mod paper;
mod ranking;
mod row;

use keyproof::ciphers::{Function, Length, Primitive};
use keyproof::gadgets::boolean::Circuit;
use keyproof::gadgets::plonkish::Layout;
use keyproof::provers::{Statement, StatementKind, System};
use serde_json::{Value as Json, json};

use super::args::{StatementArgs, VersionArgs, gadget_gates};
use super::verdict::{add_system, describe_statement};
use super::{Failure, Outcome, Ui};

const FURTHER_BLOCK: &str = "per_further_block";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  keyproof count excerpt --cipher speedy --system plonkish\n  keyproof count --cipher hmac-sha256 --bytes 100\n  keyproof count circuit aes_128.txt --secret 0\n\nWithout --cipher it counts lowmc."
)]
pub struct Args {
    /// key, member, excerpt, block, mac, openssl, circuit, aead or age
    #[arg(default_value = "block")]
    statement: StatementKind,
    #[command(flatten)]
    options: StatementArgs,
    #[command(flatten)]
    version: VersionArgs,
    /// The kind of circuit
    #[arg(long, value_enum, default_value = "r1cs", ignore_case = true)]
    system: Arithmetisation,
    /// Print a Markdown page that ranks every cipher by cost
    #[arg(long, conflicts_with_all = ["statement", "system"])]
    ranking: bool,
    #[command(flatten)]
    files: ranking::Files,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Arithmetisation {
    R1cs,
    #[value(alias = "halo2")]
    Plonkish,
    Vole,
    VoleSmall,
}

pub fn run(mut args: Args, ui: &Ui) -> Outcome {
    if args.ranking && args.version.version() != Default::default() {
        return Err(Failure::usage("--ranking counts circuit version 1 only"));
    }
    match (args.ranking, args.options.are_given()) {
        (true, false) => return ranking::run(&args.files, ui),
        (true, true) => return Err(Failure::usage("--ranking takes no other option")),
        (false, _) => {}
    }
    if !matches!(
        args.statement,
        StatementKind::Circuit | StatementKind::Aead | StatementKind::Age
    ) {
        args.options.cipher.get_or_insert("lowmc".parse()?);
    }
    let proved = proved(&args)?;
    let statement = match &proved {
        Some(proved) => proved.clone(),
        None => args.options.statement(args.statement, &args.version, ui)?,
    };
    let mut counts = match args.system {
        Arithmetisation::R1cs => r1cs(&statement, args.options.r1cs_system(&statement)?)?,
        _ if args.options.curve.is_some() => {
            return Err(Failure::usage(
                "--curve is for R1CS; Plonkish circuits are over Pallas, and VOLE's over bits",
            ));
        }
        Arithmetisation::Plonkish => plonkish(&statement)?,
        Arithmetisation::Vole => vole(&statement, System::Vole)?,
        Arithmetisation::VoleSmall => vole(&statement, System::VoleSmall)?,
    };
    if proved.is_none()
        && let Some(gates) = gates(&statement, &args.options)?
    {
        counts["ands"] = gates.ands().into();
        counts["xors"] = gates.xors().into();
        counts["and_depth"] = gates.and_depth().into();
    }
    let (mut details, mut lines) = (describe_statement(&statement), vec![statement.to_string()]);
    for (name, value) in counts.as_object().into_iter().flatten() {
        details[name] = value.clone();
        // JSON keeps the field for a circuit and a permutation, as it was released.
        if name == FURTHER_BLOCK && !has_blocks(&statement) {
            continue;
        }
        let shown = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        lines.push(format!("  {:<20} {shown}", name.replace('_', " ")));
    }
    ui.report(lines, details)
}

/// What `prove` proves of HMAC and GCM on VOLE, which is not one run of the bare function.
fn proved(args: &Args) -> Outcome<Option<Statement>> {
    use Arithmetisation::{Vole, VoleSmall};
    use Function::{Aes128Gcm, Aes256Gcm, HmacSha256};
    let (Vole | VoleSmall, Some(Primitive::Function(function))) =
        (args.system, &args.options.cipher)
    else {
        return Ok(None);
    };
    args.options.check_options_of(*function)?;
    let length = args.options.lengths.of(*function)?;
    let gcm = |key_bytes| Statement::gcm(key_bytes, length(Length::Data), length(Length::Message));
    let proved = match (args.statement, function) {
        (StatementKind::Mac, HmacSha256) => Statement::hmac(length(Length::Message)),
        (StatementKind::Aead, Aes128Gcm) => gcm(16),
        (StatementKind::Aead, Aes256Gcm) => gcm(32),
        _ => return Ok(None),
    };
    Ok(Some(proved?.with_circuit_version(args.version.version())))
}

/// Whether the statement is about a cipher that could take another block under the same key.
fn has_blocks(statement: &Statement) -> bool {
    statement.cipher().is_some() || statement.kind() == StatementKind::Aead
}

/// The Boolean circuit of a statement that is one run of a function of bits.
fn gates(statement: &Statement, options: &StatementArgs) -> Outcome<Option<Circuit>> {
    let in_a_field = statement
        .cipher()
        .is_some_and(|cipher| cipher.field().is_some());
    match (statement.kind(), &options.cipher) {
        (StatementKind::Aead, _) => gadget_gates(&Primitive::AsconAead, &options.lengths).map(Some),
        (
            StatementKind::Block | StatementKind::Permutation | StatementKind::Function,
            Some(primitive),
        ) if !in_a_field => gadget_gates(primitive, &options.lengths).map(Some),
        _ => Ok(statement.gates().cloned()),
    }
}

fn r1cs(statement: &Statement, system: System) -> Outcome<Json> {
    let r1cs = statement.r1cs(system)?;
    let size = r1cs.size();
    Ok(json!({
        "system": "r1cs",
        "field": system.prime_field().map(|field| field.to_string()),
        "constraints": size.constraints,
        FURTHER_BLOCK: (statement.kind() != StatementKind::Function)
            .then(|| r1cs.per_further_block())
            .transpose()?,
        "wires": size.wires,
        "nonzeros": size.nonzeros,
        "public_signals": size.public_signals,
    }))
}

fn plonkish(statement: &Statement) -> Outcome<Json> {
    System::Halo2.check(statement)?;
    let size = Layout::compile(&statement.netlist()?)?.size();
    Ok(json!({
        "system": "plonkish",
        "rows": size.rows,
        "k": size.k,
        "advice_columns": size.advice_columns,
        "fixed_columns": size.fixed_columns,
        "instance_columns": size.instance_columns,
        "permutation_columns": size.permutation_columns,
        "lookups": size.lookups,
        "degree": size.degree,
        "advice_cells": size.advice_cells,
    }))
}

fn vole(statement: &Statement, system: System) -> Outcome<Json> {
    let (size, mut counts) = (statement.size(system)?, json!({}));
    add_system(&mut counts, system);
    counts["witness_bits"] = size.witness_bits.into();
    counts["proof_bytes"] = size.proof_bytes.into();
    Ok(counts)
}
