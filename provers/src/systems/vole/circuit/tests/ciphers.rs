//! The ciphers' programs: what they compute, what they cost, and that they never change.

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Permutation, Value};
use keyproof_gadgets::Error;
use keyproof_gadgets::ciphers::{ascon, encryption, permutation};
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::netlist::{Netlist, Word};

use super::*;

/// Witness bits, degree, constraints and the start of the digest, for one block. A change to any of
/// them breaks stored proofs.
#[rustfmt::skip]
const PINNED: [(&str, usize, usize, usize, &str); 12] = [
    ("aes-128", 1280, 3, 21, "e7d1701dc348ff80"),
    ("aes-256", 1888, 3, 29, "a3e79c50ca990e5d"),
    ("gift-128", 5120, 2, 215, "e8f071782186d015"),
    ("lowmc-128-128-10-20", 600, 2, 6, "766b1764626515a0"),
    ("lowmc-128-128-10-32", 960, 2, 9, "5aaf74a14db37489"),
    ("lowmc-129-129-43-4", 516, 2, 7, "24b4c81292bd83cc"),
    ("lowmc-256-128-63-14", 2518, 2, 23, "20d6c63431ca8920"),
    ("present-80", 2124, 2, 90, "26610aa7d8c23564"),
    ("simon-128-128", 4352, 2, 35, "4c914278a6a7d6ce"),
    ("speedy-5-192", 1920, 2, 42, "af4399eeafa58af5"),
    ("speedy-6-192", 2304, 2, 50, "e2c52174ccf02860"),
    ("speedy-7-192", 2688, 2, 58, "e0475eed2b0e6d72"),
];

const OTHER_LOWMCS: [&str; 11] = [
    "lowmc-1024-128-10-92",
    "lowmc-128-128-1-252",
    "lowmc-128-80-31-12",
    "lowmc-192-192-10-30",
    "lowmc-192-192-64-4",
    "lowmc-196-128-63-14",
    "lowmc-255-255-85-4",
    "lowmc-256-128-10-39",
    "lowmc-256-256-10-38",
    "lowmc-256-80-49-12",
    "lowmc-512-256-66-18",
];

/// These fields of each vector in a file, as their text.
fn vectors<const N: usize>(name: &str, fields: [&str; N]) -> Vec<[String; N]> {
    let path = format!("{}/../vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let vectors = file["vectors"].as_array().unwrap();
    assert!(!vectors.is_empty());
    let text = |vector: &serde_json::Value| fields.map(|f| vector[f].as_str().unwrap().to_owned());
    vectors.iter().map(text).collect()
}

fn from_hex(text: &str) -> Value {
    Value::from_be_bytes(&hex::decode(text).unwrap())
}

/// Runs every vector, and proves the first.
fn check_vectors(name: &str) -> Program {
    let cipher = cipher(name);
    let program = compile(&blocks(&cipher, 1));
    let vectors = vectors(name, ["key", "plaintext", "ciphertext"]);
    for (number, [key, plaintext, ciphertext]) in vectors.iter().enumerate() {
        let block = |text| cipher.block_domain().parse(text).unwrap();
        let inputs = [block(plaintext), cipher.key_domain().parse(key).unwrap()];
        let outputs = [block(ciphertext)];
        assert_eq!(run(&program, &inputs).unwrap(), outputs, "{name}");
        if number == 0 {
            round_trip(Size::Fast, &program, &inputs, &outputs);
        }
    }
    program
}

#[test]
fn the_listed_ciphers_match_their_vectors_and_their_pins() {
    let found = PINNED.map(|(name, ..)| {
        let program = check_vectors(name);
        let (bits, digest) = (program.witness_bits(), hex::encode(&program.digest()[..8]));
        (name, bits, program.degree(), program.constraints(), digest)
    });
    let pinned = PINNED.map(|(name, bits, d, count, digest)| (name, bits, d, count, digest.into()));
    assert_eq!(found, pinned);
}

#[test]
#[ignore = "second tier"]
fn the_other_lowmc_instances_match_their_vectors() {
    OTHER_LOWMCS
        .into_iter()
        .for_each(|name| _ = check_vectors(name));
}

#[test]
fn permutations_match_their_vectors() {
    for name in ["ascon-p12", "gimli", "keccak-p200", "keccak-p400", "xoodoo"] {
        let program = compile(&permutation(name.parse::<Permutation>().unwrap()).unwrap());
        for [input, output] in vectors(name, ["input", "output"]) {
            let found = run(&program, &[from_hex(&input)]).unwrap();
            assert_eq!(found, [from_hex(&output)], "{name}");
        }
    }
}

#[test]
fn ascon_tags_match_their_vectors() {
    for [tag, inputs @ ..] in vectors("ascon-aead128", ["tag", "key", "nonce", "ad", "ciphertext"])
    {
        let mut net = Netlist::new("aead");
        let [key, nonce, data, text] = inputs.each_ref().map(|hex| net.input_bits(4 * hex.len()));
        let computed = ascon::aead_tag(&mut net, &key, &nonce, &data, &text);
        net.output(Word::Bits(computed));
        let found = run(&compile(&net), &inputs.map(|text| from_hex(&text)));
        assert_eq!(found.unwrap(), [from_hex(&tag)]);
    }
}

#[test]
fn chained_calls_match_the_cmac_vectors() {
    let encryptor = Encryptor::new(&cipher("aes-128")).unwrap();
    let lowering = Lowering::default();
    for [key, message, tag] in vectors("aes-128-cmac", ["key", "message", "tag"]) {
        let mut message = hex::decode(message).unwrap();
        let length = message.len();
        message.resize(length.next_multiple_of(16), 0);
        let mut inputs: Vec<Value> = message.chunks(16).map(Value::from_be_bytes).collect();
        let mut net = Netlist::new("cmac");
        let chunks: Vec<Word> = (inputs.iter().map(|_| Word::Bits(net.input_bits(128)))).collect();
        net.end_public_inputs();
        let key_port = Word::Bits(net.input_bits(128));
        let computed = encryptor.mac(&mut net, MacMode::Cmac, &key_port, &chunks, length);
        net.output(computed);
        inputs.push(from_hex(&key));
        let program = lowering.compile(&net).unwrap();
        round_trip(Size::Fast, &program, &inputs, &[from_hex(&tag)]);
    }
}

#[test]
fn a_further_aes_block_costs_1216_bits_and_one_for_each_hidden_bit() {
    let aes = cipher("aes-256");
    let whole = |count| compile(&blocks(&aes, count)).witness_bits();
    assert_eq!(whole(3) - whole(2), 1216);

    let mut net = Netlist::new("part");
    let block = net.input(aes.block_domain());
    net.end_public_inputs();
    let key = net.input(aes.key_domain());
    let stream = Encryptor::new(&aes)
        .unwrap()
        .encrypt(&mut net, &key, &block);
    net.output(Word::Bits(stream.bits()[8..32].to_vec()));
    let (program, inputs) = (compile(&net), [1.into(), 2.into()]);
    assert_eq!(program.witness_bits(), whole(1) + 128 - 24);
    round_trip(Size::Small, &program, &inputs, &evaluate(&net, &inputs));
}

#[test]
fn field_arithmetic_is_refused() {
    let mimc = cipher("mimc");
    for net in [encryption(&mimc).unwrap(), blocks(&mimc, 1)] {
        let refusal = Lowering::default().compile(&net).err();
        assert!(matches!(refusal, Some(Error::NotBoolean(_))));
    }
}

#[test]
fn programs_past_the_limits_are_refused() {
    let nested = |depth: usize, calls: usize, width: usize| {
        let mut net = Netlist::new("leaf");
        net.input_bits(width);
        for _ in 0..depth {
            let callee = Arc::new(std::mem::replace(&mut net, Netlist::new("caller")));
            let input = [Word::Bits(net.input_bits(width))];
            (0..calls).for_each(|_| _ = net.call(&callee, &input));
        }
        net
    };
    let long = blocks(&cipher("gift-128"), 1700);
    for net in [nested(70, 1, 1), nested(60, 2, 1 << 14), long] {
        let refusal = Lowering::default().compile(&net).err();
        assert!(matches!(refusal, Some(Error::TooLarge(_))));
    }
}
