//! Recognises a core that is right but for the order of the bits or bytes on its ports.

use keyproof_ciphers::{Cipher, Domain, Key, Value};

use super::cases::Case;
use super::compare::{Direction, Observation};
use super::rtl::Role;

#[derive(Clone, Copy)]
enum Reversal {
    Bits,
    Bytes,
    BitsInEachByte,
}

impl Reversal {
    fn apply(self, domain: Domain, value: &Value) -> Value {
        let last_bit = domain.bits() - 1;
        let last_byte = domain.bytes() - 1;
        Value::from_bits(8 * domain.bytes(), |i| match self {
            Self::Bits => i <= last_bit && value.bit(last_bit - i),
            Self::Bytes => value.bit(8 * (last_byte - i / 8) + i % 8),
            Self::BitsInEachByte => value.bit(i ^ 7),
        })
    }

    /// The `--reverse` options that undo it on these of the key, the input and the output.
    fn options(self, direction: Direction, ports: [bool; 3]) -> String {
        let roles = match direction {
            Direction::Encrypt => [Role::Key, Role::Plaintext, Role::Ciphertext],
            Direction::Decrypt => [Role::Key, Role::Ciphertext, Role::Plaintext],
        };
        let named = roles
            .iter()
            .zip(ports)
            .filter(|(_, is_reversed)| *is_reversed);
        let named: Vec<_> = named.map(|(role, _)| role.name()).collect();
        let list = if ports == [true; 3] {
            String::new()
        } else {
            format!(":{}", named.join(","))
        };
        match self {
            Self::Bits => format!("--reverse bits{list}"),
            Self::Bytes => format!("--reverse bytes{list}"),
            Self::BitsInEachByte => format!("--reverse bits{list} --reverse bytes{list}"),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Bits => "the bits",
            Self::Bytes => "the bytes",
            Self::BitsInEachByte => "the bits in each byte",
        }
    }
}

/// Whether the key, the input and the output are reversed, and how to say so.
const REVERSED_PORTS: [([bool; 3], &str); 7] = [
    ([false, false, true], "the output"),
    ([true, true, true], "the key, the input and the output"),
    ([false, true, true], "the input and the output"),
    ([true, false, false], "the key"),
    ([false, true, false], "the input"),
    ([true, true, false], "the key and the input"),
    ([true, false, true], "the key and the output"),
];

/// Names an order of bits or bytes under which every output would be right.
pub fn explain(
    cipher: &Cipher,
    direction: Direction,
    cases: &[Case],
    observations: &[Observation],
) -> Option<String> {
    let (keys, blocks) = (cipher.key_domain(), cipher.block_domain());
    let explains = |reversal: Reversal, ports: [bool; 3]| {
        let turned = |port: usize, domain, value: &Value| match ports[port] {
            true => reversal.apply(domain, value),
            false => value.clone(),
        };
        // A reversed input can fall outside a field, and then says nothing either way.
        let verdicts = cases.iter().zip(observations).filter_map(|(case, seen)| {
            let keyed = cipher
                .with_key(&Key::new(turned(0, keys, &case.key)))
                .ok()?;
            let input = turned(1, blocks, direction.input_and_output(case).0);
            let output = match direction {
                Direction::Encrypt => keyed.encrypt(&input).ok()?,
                Direction::Decrypt => keyed.decrypt(&input).ok()?,
            };
            Some(output == turned(2, blocks, &seen.output))
        });
        let mut verdicts = verdicts.peekable();
        verdicts.peek().is_some() && verdicts.all(|matches| matches)
    };
    for reversal in [Reversal::Bits, Reversal::Bytes, Reversal::BitsInEachByte] {
        for (ports, names) in REVERSED_PORTS {
            if explains(reversal, ports) {
                let (what, options) = (reversal.name(), reversal.options(direction, ports));
                return Some(format!(
                    "it would match with {what} of {names} reversed: add {options}"
                ));
            }
        }
    }
    None
}
