//! Each gadget against its standard's own example, and its count of ANDs.

use keyproof_ciphers::Domain;

use super::*;
use crate::boolean::Circuit;
use crate::modes::Encryptor;

fn hex(digits: &str) -> Value {
    let domain = Domain::Bits(4 * digits.len() + 4);
    domain.parse(&format!("0{digits}")).unwrap()
}

/// Checks the netlist and its gates, and returns how many of those are ANDs.
fn check<const N: usize>(
    inputs: [&str; N],
    expected: &str,
    gadget: fn(&mut Netlist, [Vec<Bit>; N]) -> Vec<Bit>,
) -> usize {
    let net = function("test", inputs.map(|digits| 4 * digits.len()), gadget);
    let values = net.evaluate::<ark_bn254::Fr>(&inputs.map(hex)).unwrap();
    assert_eq!(values.words(net.outputs()), [hex(expected)]);
    let gates = Circuit::from_netlist(&net).unwrap();
    assert_eq!(gates.evaluate(&inputs.map(hex)).unwrap(), [hex(expected)]);
    gates.ands()
}

#[test]
fn an_addition_takes_31_ands() {
    let add = |net: &mut Netlist, [a, b]: [Vec<Bit>; 2]| adder::add(net, &a, &b);
    assert_eq!(check(["fffffffe", "80000003"], "80000001", add), 31);
}

#[test]
fn sha_256_gives_the_examples_of_fips_180() {
    let state = "6a09e667bb67ae853c6ef372a54ff53a510e527f9b05688c1f83d9ab5be0cd19";
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let block = format!("61626380{:0>120}", "18");
    let ands = check([state, &block], abc, |net, [state, block]| {
        sha256::compress(net, &state, &block)
    });
    assert_eq!(ands, 22_573);

    let block = hex(&block).to_be_bytes(64).try_into().unwrap();
    let schedule = Value::from_be_bytes(&sha256::schedule(&block));
    let schedule = Domain::Bits(2048).format(&schedule);
    let ands = check([state, &schedule], abc, |net, [state, schedule]| {
        sha256::compress_scheduled(net, &state, &schedule)
    });
    assert_eq!(ands, 16_248);

    // Its padding takes a second block, which is constant.
    let message = b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
    let message = Domain::Bits(448).format(&Value::from_be_bytes(message));
    let digest = "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1";
    check([&message], digest, |net, [message]| {
        sha256::digest(net, &message)
    });
}

#[test]
fn hmac_gives_case_6_of_rfc_4231() {
    let tag = "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54";
    check([&"aa".repeat(131)], tag, |net, [key]| {
        let message = constant(b"Test Using Larger Than Block-Size Key - Hash Key First");
        hmac::tag(net, &key, &message)
    });
}

#[test]
fn hkdf_gives_case_1_of_rfc_5869() {
    let inputs = [
        "000102030405060708090a0b0c",
        &"0b".repeat(22),
        "f0f1f2f3f4f5f6f7f8f9",
    ];
    let output =
        "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865";
    check(inputs, output, |net, [salt, secret, info]| {
        hkdf::derive(net, &salt, &secret, &info, 42)
    });
}

#[test]
fn chacha20_gives_the_block_of_rfc_8439() {
    let key = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
    let block = "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e\
                 d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e";
    let inputs = [key, "00000001", "000000090000004a00000000"];
    let ands = check(inputs, block, |net, [key, counter, nonce]| {
        chacha20::block(net, &key, &counter, &nonce)
    });
    assert!((10_400..=336 * 31).contains(&ands), "{ands}");
}

#[test]
fn ghash_gives_case_2_of_the_gcm_paper() {
    let blocks = format!("0388dace60b6a392f328c2b971b2fe78{:0>32}", "80");
    let inputs = ["66e94bd4ef8a2c3b884cfa59ca342b2e", &blocks];
    let hash = "f38cbb1ad69223dcc3457ae5b6b0f885";
    let ands = check(inputs, hash, |net, [h, x]| ghash::hash(net, &h, &x));
    assert_eq!(ands, 2 * 2_187);
}

#[test]
fn gcm_gives_case_4_of_the_gcm_paper() {
    let inputs = [
        "feffe9928665731c6d6a8f9467308308",
        "cafebabefacedbaddecaf888",
        "feedfacedeadbeeffeedfacedeadbeefabaddad2",
        "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72\
         1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39",
    ];
    let sealed = "42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e\
                  21d514b25466931c7d8f6a5aac84aa051ba30b396a0aac973d58e091\
                  5bc94fbc3221a5db94fae95ae7121a47";
    check(inputs, sealed, |net, [key, nonce, data, plaintext]| {
        let aes = Encryptor::new(&"aes-128".parse().unwrap()).unwrap();
        let (ciphertext, tag) = gcm::encrypt(net, &aes, &key, &nonce, &data, &plaintext);
        concatenate(&[&ciphertext, &tag])
    });
}
