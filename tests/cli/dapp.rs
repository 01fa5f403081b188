//! Transcripts of the exports for snarkjs and contracts, and of reading snarkjs's JSON.
//! `scripts/tests/slow/npm` tries the same files on snarkjs itself and on an EVM.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{Field, PrimeField};
use num_bigint::BigUint;
use serde_json::{Value as Json, json};

use crate::sandbox::Sandbox;

const VERIFY: &str =
    "verify out/proof.json --public-signals out/public.json --vk out/verification_key.json";
const KEY: &str = "out/verification_key.json";

/// A setup, a proof about the plaintext 7, and its export. Also returns the ciphertext.
fn exported(cipher: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("keygen --cipher {cipher} -o key"));
    sandbox.ok(&format!("setup block --cipher {cipher} --pk pk --vk vk"));
    sandbox.ok("prove block --key key --plaintext 7 --pk pk -o proof");
    sandbox.ok("export snarkjs proof --vk vk -o out");
    let ciphertext = sandbox.ok("encrypt --key key 7").trim().to_owned();
    (sandbox, ciphertext)
}

fn read(sandbox: &Sandbox, name: &str) -> Json {
    serde_json::from_slice(&sandbox.read(name)).unwrap()
}

/// Verifies with one value replaced, which must fail.
#[track_caller]
fn refuses(sandbox: &Sandbox, [name, pointer]: [&str; 2], value: Json, status: i32, cause: &str) {
    let (original, mut json) = (sandbox.read(name), read(sandbox, name));
    *json.pointer_mut(pointer).unwrap() = value;
    sandbox.write(name, json.to_string());
    sandbox.fails(VERIFY, status, cause);
    sandbox.write(name, original);
}

fn plus_modulus<F: PrimeField>(value: &Json) -> Json {
    let value: BigUint = value.as_str().unwrap().parse().unwrap();
    (value + F::MODULUS.into()).to_string().into()
}

fn outside_the_subgroup<C: SWCurveConfig>() -> Json {
    let point = (1u64..)
        .filter_map(|x| Affine::<C>::get_point_from_x_unchecked(x.into(), true))
        .find(|point| !point.is_in_correct_subgroup_assuming_on_curve())
        .unwrap();
    let (x, y) = point.xy().unwrap();
    let coordinate = |element: C::BaseField| {
        let parts = element.to_base_prime_field_elements();
        match &parts.map(|part| part.to_string()).collect::<Vec<_>>()[..] {
            [only] => json!(only),
            parts => json!(parts),
        }
    };
    json!([x, y, C::BaseField::ONE].map(coordinate))
}

fn refuses_bad_values<Fr: PrimeField, Fq: PrimeField, G2: SWCurveConfig>(sandbox: &Sandbox) {
    let (proof, signals, key) = ("out/proof.json", "out/public.json", read(sandbox, KEY));
    for (index, signal) in read(sandbox, signals)
        .as_array()
        .unwrap()
        .iter()
        .enumerate()
    {
        let place = [signals, &format!("/{index}")];
        refuses(sandbox, place, plus_modulus::<Fr>(signal), 1, "at or above");
        refuses(sandbox, place, json!("8"), 1, "does not hold");
    }
    for number in [json!(1u64 << 53), json!(7.0), json!(1e40), json!(-7)] {
        refuses(sandbox, [signals, "/1"], number, 2, "unsafe JSON number");
    }
    for text in ["-7", "+7", "0_7", "", "7e0"] {
        refuses(sandbox, [signals, "/1"], json!(text), 2, "public signal 1");
    }
    refuses(sandbox, [signals, ""], json!(["1"]), 1, "takes 3 public");

    let aliased = plus_modulus::<Fq>(&read(sandbox, proof)["pi_a"][0]);
    for (pointer, value, status, cause) in [
        ("/pi_a/0", aliased, 1, "at or above"),
        ("/pi_a", json!(["0", "1", "0"]), 1, "pi_a is zero"),
        ("/pi_c", json!(["0", "0", "1"]), 1, "pi_c is zero"),
        ("/pi_c/1", json!("5"), 1, "not on the curve"),
        ("/pi_b", outside_the_subgroup::<G2>(), 1, "subgroup"),
        ("/pi_b", key["vk_alpha_1"].clone(), 2, "not a point"),
        ("/pi_c", key["vk_alpha_1"].clone(), 1, "does not hold"),
        ("/protocol", json!("plonk"), 2, "groth16"),
    ] {
        refuses(sandbox, [proof, pointer], value, status, cause);
    }
    for (pointer, value, cause) in [
        ("/vk_delta_2", key["vk_gamma_2"].clone(), "no phase-2"),
        ("/vk_beta_2", outside_the_subgroup::<G2>(), "subgroup"),
        ("/IC/2", json!(["0", "1", "0"]), "IC[2] is zero"),
        ("/nPublic", json!(2), "nPublic + 1"),
        ("/curve", json!("pallas"), "curve"),
    ] {
        refuses(sandbox, [KEY, pointer], value, 2, cause);
    }
    sandbox.ok(VERIFY);
}

#[test]
fn bad_values_are_refused_on_bn254() {
    use ark_bn254::{Fq, Fr, g2};
    let (sandbox, _) = exported("mimc5-bn254");
    refuses_bad_values::<Fr, Fq, g2::Config>(&sandbox);
    let place = ["out/proof.json", "/curve"];
    refuses(&sandbox, place, json!("bls12381"), 1, "the key on bn254");
}

#[test]
fn bad_values_are_refused_on_bls12_381() {
    use ark_bls12_381::{Fq, Fr, g1, g2};
    let (sandbox, _) = exported("mimc5-bls12-381");
    refuses_bad_values::<Fr, Fq, g2::Config>(&sandbox);
    let outside = outside_the_subgroup::<g1::Config>();
    refuses(
        &sandbox,
        ["out/proof.json", "/pi_a"],
        outside,
        1,
        "subgroup",
    );
}

#[test]
fn exports_hold_the_proof_and_its_signals() {
    let (sandbox, ciphertext) = exported("mimc5-bn254");
    let signals = sandbox.json(VERIFY)["signals"].clone();
    assert_eq!([&signals[0], &signals[1]], [&ciphertext, "7"]);

    let proof = read(&sandbox, "out/proof.json");
    let pointers = "a/0 a/1 b/0/1 b/0/0 b/1/1 b/1/0 c/0 c/1".split(' ');
    let coordinates = pointers.map(|pointer| proof.pointer(&format!("/pi_{pointer}")).unwrap());
    let words: String = coordinates
        .chain(signals.as_array().unwrap())
        .map(|word| word.as_str().unwrap().parse::<BigUint>().unwrap())
        .map(|word| format!("{word:064x}"))
        .collect();
    assert_eq!(sandbox.ok("export calldata proof").trim()[10..], words);

    sandbox.ok("export solidity --vk vk -o ours.sol");
    sandbox.ok(&format!("export solidity --vk {KEY} -o theirs.sol"));
    let source = String::from_utf8(sandbox.read("ours.sol")).unwrap();
    assert!(source.contains("uint256[3]") && !source.contains("{{"));
    assert_eq!(sandbox.read("theirs.sol"), source.as_bytes());

    let claim = format!("verify proof --vk {KEY} --cipher mimc5-bn254 --ciphertext {ciphertext}");
    sandbox.ok(&format!("{claim} --plaintext 7"));
    sandbox.fails(&format!("{claim} --plaintext 8"), 1, "not valid");
    let setup = |file: &str| sandbox.json(&format!("inspect {file}"))["setup"].clone();
    assert!(setup("pk").is_string() && setup(KEY) == setup("pk"));
}

#[test]
fn a_verifier_takes_any_name_that_solidity_would() {
    let sandbox = crate::fixtures::copy();
    let export = "export solidity --vk mac-bn254.vk";
    let text = |name: &str| String::from_utf8(sandbox.read(name)).unwrap();
    sandbox.ok(&format!("{export} -o default.sol"));
    assert!(text("default.sol").contains("\ncontract Groth16Verifier {"));
    for name in ["MacVerifier", "_v2", "integer8"] {
        sandbox.ok(&format!("{export} --name {name} -o {name}.sol"));
        let expected = text("default.sol").replace("Groth16Verifier", name);
        assert_eq!(text(&format!("{name}.sol")), expected);
    }
    for (names, cause) in [
        (["2fast", "a-b", "A{}", "Prüfer"], "no Solidity identifier"),
        (
            ["mapping", "uint8", "verify", "pairs"],
            "already has a meaning",
        ),
    ] {
        for name in names {
            sandbox.fails(&format!("{export} --name {name} -o x"), 2, cause);
        }
    }
}

#[test]
fn json_is_read_as_users_save_it() {
    let (sandbox, _) = exported("mimc5-bn254");
    let text = |name| String::from_utf8(sandbox.read(name)).unwrap();
    let windows = |name| format!("\u{feff}\r\n{}", text(name).replace('\n', "\r\n"));
    sandbox.write("out/proof.json", windows("out/proof.json"));
    let utf16 = windows(KEY).encode_utf16().collect::<Vec<_>>();
    let utf16: Vec<u8> = utf16.into_iter().flat_map(u16::to_le_bytes).collect();
    sandbox.write(KEY, utf16);
    let signals = text("out/public.json");
    for seven in ["7", "\"0x07\"", "\" 7 \""] {
        sandbox.write("out/public.json", signals.replace("\"7\"", seven));
        sandbox.ok(VERIFY);
    }
}

#[test]
fn mistakes_are_named() {
    let (sandbox, _) = exported("mimc5-bn254");
    sandbox.ok("setup block --cipher mimc5-bn254 --pk other.pk --vk other.vk");
    sandbox.fails(
        "export snarkjs proof --vk other.vk -o x",
        1,
        "does not hold",
    );
    sandbox.fails("export snarkjs proof --vk vk -o out", 2, "--force");
    sandbox.fails("export solidity --vk pk -o x", 2, "it is a proving key");
    sandbox.fails("export solidity --vk vk -o vk --force", 2, "is an input");
    sandbox.fails("export calldata proof --window 1", 2, "numbered 0 to 0");
    let ours = VERIFY.replace("out/proof.json", "proof");
    sandbox.fails(&ours, 2, "not snarkjs's JSON");
    let prove = "prove block --key key --plaintext 7 -o x --pk";
    sandbox.fails(&format!("{prove} {KEY}"), 2, "its .zkey");
    sandbox.write(
        "short.zkey",
        b"zkey\x01\0\0\0\x01\0\0\0\x01\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff",
    );
    sandbox.fails(&format!("{prove} short.zkey"), 2, "cut short");
}

#[test]
fn a_key_that_names_no_circuit_leaves_nothing_to_the_prover() {
    let sandbox = crate::fixtures::copy();
    let verify = |name: &str| {
        sandbox.ok(&format!(
            "export snarkjs {name}-bn254.proof --vk {name}-bn254.vk -o {name}"
        ));
        format!("verify {name}-bn254.proof --vk {name}/verification_key.json")
    };
    sandbox.fails(&verify("mac"), 2, "give the .zkey");
    sandbox.fails(&verify("aead"), 2, "give the .zkey");
    let circuit = format!("{} --file adder.txt", verify("circuit"));
    sandbox.fails(&circuit, 2, "input 1 needs --public");
    sandbox.ok(&format!("{circuit} --public 1=2"));
}

/// The circuit's second output is its input 0, and the `.zkey` is snarkjs's for `--secret 0`. With
/// `--secret 1` only matrix C differs. The false proof says that, with input 0 = 1 and that output 0.
#[test]
fn a_zkey_is_taken_only_for_its_own_choice_of_secret_inputs() {
    let sandbox = Sandbox::new();
    for name in ["circuit.txt", "false.proof", "secret0.zkey"] {
        let path = crate::sandbox::repository("tests/cases/zkey").join(name);
        sandbox.write(name, std::fs::read(path).unwrap());
    }
    let verify = "--file circuit.txt --vk secret0.zkey";
    for stated in ["", "--public 0=1"] {
        let line = format!("verify false.proof {verify} {stated}");
        sandbox.fails(&line, 1, "for another circuit");
    }
    // On equal inputs the two circuits have the same witness.
    sandbox.write("one", "1");
    let prove = "prove circuit circuit.txt --pk secret0.zkey -o proof";
    let swapped = format!("{prove} --secret 1=one --public 0=1");
    sandbox.fails(&swapped, 2, "for another circuit");
    sandbox.ok(&format!("{prove} --secret 0=one --public 1=1"));
    sandbox.ok(&format!("verify proof {verify}"));
}
