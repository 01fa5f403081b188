//! `encrypt` and `decrypt`.

use keyproof::ciphers::{Error, KeyedCipher, Value};
use serde_json::json;

use super::args::{KeyArgs, parse_block};
use super::{Outcome, Ui};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    key: KeyArgs,
    /// Hex for a bit cipher, decimal for a field cipher, or 0x hex for either
    block: String,
}

pub fn encrypt(args: Args, ui: &Ui) -> Outcome {
    apply(args, KeyedCipher::encrypt, "ciphertext", ui)
}

pub fn decrypt(args: Args, ui: &Ui) -> Outcome {
    apply(args, KeyedCipher::decrypt, "plaintext", ui)
}

fn apply(
    args: Args,
    operation: fn(&KeyedCipher, &Value) -> Result<Value, Error>,
    name: &str,
    ui: &Ui,
) -> Outcome {
    let key = args.key.read(ui)?;
    let cipher = key.cipher();
    let keyed = cipher.with_key(key.user_key()?)?;
    let result = operation(&keyed, &parse_block("the block", cipher, &args.block)?)?;
    let result = cipher.block_domain().format(&result);
    ui.report([&result], json!({ "cipher": cipher.name(), name: result }))
}
