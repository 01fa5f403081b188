//! Runs the AES gadget on bits of our own type: 64 blocks at once, one in each bit of a `u64`.

use keyproof::ciphers::{Cipher, Key, Value};
use keyproof::gadgets::{boolean::Evaluator, ciphers};

struct SideBySide;

impl Evaluator for SideBySide {
    type Bit = u64;

    fn constant(&mut self, value: bool) -> u64 {
        if value { u64::MAX } else { 0 }
    }

    fn xor(&mut self, left: &u64, right: &u64) -> u64 {
        left ^ right
    }

    fn and(&mut self, left: &u64, right: &u64) -> u64 {
        left & right
    }
}

/// Bit i of all 64 values, for each i.
fn transposed(value: impl Fn(u64) -> Value) -> Vec<u64> {
    let slice = |i| (0..64).map(|at| u64::from(value(at).bit(i)) << at).sum();
    (0..128).map(slice).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (cipher, key): (Cipher, _) = ("aes-128".parse()?, Key::new(0xc0ffee.into()));
    let inputs = [
        transposed(|_| key.expose().clone()),
        transposed(Value::from),
    ];
    let outputs = ciphers::encryption(&cipher)?.run(&mut SideBySide, &inputs)?;

    for block in 0..64 {
        let ours = Value::from_bits(128, |i| outputs[0][i] >> block & 1 == 1);
        assert_eq!(ours, cipher.with_key(&key)?.encrypt(&block.into())?);
    }
    println!("64 blocks went through the gadget at once, and all agree with the software.");
    Ok(())
}
