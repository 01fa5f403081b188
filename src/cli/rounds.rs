use keyproof::ciphers::lowmc::Rounds;
use serde_json::json;

use super::{Outcome, Ui};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  keyproof rounds --block 256 --key-bits 128 --sboxes 63 --data 128"
)]
pub struct Args {
    /// The bits of a block
    #[arg(long, value_name = "N")]
    block: usize,
    /// The bits of a key
    #[arg(long, value_name = "K")]
    key_bits: usize,
    /// The S-boxes in a round
    #[arg(long, value_name = "M")]
    sboxes: usize,
    /// The base-2 logarithm of the blocks that an attacker may see under one key
    #[arg(long, value_name = "D")]
    data: usize,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let (n, k, m, d) = (args.block, args.key_bits, args.sboxes, args.data);
    let rounds = Rounds::new(n, k, m, d)?;
    let v3 = rounds.v3();
    let cipher = format!("lowmc-{n}-{k}-{m}-{v3}");
    let mut details = json!({ "rounds": v3, "rounds_v2": rounds.v2, "cipher": cipher });
    let mut lines = vec![
        v3.to_string(),
        format!("The v3 formula gives {cipher} for 2^{d} blocks of data, as the largest of:"),
    ];
    for (field, attack, reach) in [
        (
            "statistical_state_guessing",
            "statistical, with state guessing",
            rounds.statistical_state_guessing,
        ),
        ("boomerang", "boomerang", rounds.boomerang),
        (
            "derivative_bit_guessing",
            "derivative, with bit guessing",
            rounds.derivative_bit_guessing,
        ),
        (
            "derivative_interpolation",
            "derivative, with interpolation",
            rounds.derivative_interpolation,
        ),
        (
            "impossible_polytopic",
            "impossible polytopic",
            rounds.impossible_polytopic,
        ),
    ] {
        lines.push(format!("  {attack:<34}{reach:>5}"));
        details[field] = reach.into();
    }
    lines.push(match rounds.v2 {
        Some(v2) => format!("The paper's v2 formula gives {v2}."),
        None => "The paper's v2 formula has no answer for so wide a key.".into(),
    });
    lines.push("Neither adds a margin, or knows of attacks after 2017.".into());
    ui.report(lines, details)
}
