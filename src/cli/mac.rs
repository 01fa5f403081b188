use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use keyproof::ciphers::modes::{Mac, MacMode};
use keyproof::gadgets::host;
use keyproof::provers::{Error, Progress, Unit};
use serde_json::json;

use super::args::KeyArgs;
use super::args::stream;
use super::{Outcome, Ui};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keyproof mac --key my.key message.txt")]
pub struct Args {
    #[command(flatten)]
    key: KeyArgs,
    /// prefixed, cbc-mac or cmac
    #[arg(long, default_value_t)]
    mode: MacMode,
    /// The message, byte for byte
    #[arg(value_parser = stream::input())]
    message_file: PathBuf,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let key = args.key.read(ui)?;
    let cipher = key.cipher();
    let keyed = cipher.with_key(key.user_key()?)?;
    let failed = Error::io(&args.message_file);
    let mut file = host::open(&args.message_file).map_err(&failed)?;
    let metadata = file.metadata().map_err(&failed)?;
    let tag = if metadata.is_file() {
        ui.begin("authenticating", metadata.len(), Unit::Bytes);
        let (mut mac, mut reader) = (
            Mac::new(&keyed, args.mode, metadata.len())?,
            BufReader::new(file),
        );
        while let piece @ [_, ..] = reader.fill_buf().map_err(&failed)? {
            let length = piece.len();
            mac.update(piece);
            reader.consume(length);
            ui.advance(length as u64);
        }
        mac.finish()?
    } else {
        // A pipe does not know its length beforehand.
        let mut message = Vec::new();
        file.read_to_end(&mut message).map_err(&failed)?;
        Mac::tag(&keyed, args.mode, &message)?
    };
    let tag = cipher.block_domain().format(&tag);
    ui.report(
        [&tag],
        json!({ "cipher": cipher.name(), "mode": args.mode.to_string(), "tag": tag }),
    )
}
