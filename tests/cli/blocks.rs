//! Keys, single blocks, MACs and exports.

use serde_json::Value as Json;

use crate::sandbox::{Sandbox, repository};

fn vector(name: &str, index: usize) -> Json {
    let file = std::fs::read(repository(&format!("vectors/{name}.json"))).unwrap();
    serde_json::from_slice::<Json>(&file).unwrap()["vectors"][index].clone()
}

/// Writes the key as `k`, and returns the plaintext and the ciphertext.
fn load(sandbox: &Sandbox, cipher: &str) -> [String; 2] {
    let vector = vector(cipher, 6);
    sandbox.write("k", vector["key"].as_str().unwrap());
    ["plaintext", "ciphertext"].map(|field| vector[field].as_str().unwrap().to_owned())
}

#[test]
fn encrypt_and_decrypt_print_the_vectors() {
    let sandbox = Sandbox::new();
    for cipher in [
        "lowmc-129-129-43-4",
        "speedy-7-192",
        "mimc7-bn254",
        "aes-256",
    ] {
        let [plaintext, ciphertext] = load(&sandbox, cipher);
        assert_eq!(
            sandbox
                .ok(&format!("encrypt --cipher {cipher} --key k {plaintext}"))
                .trim(),
            ciphertext
        );
        assert_eq!(
            sandbox.json(&format!("decrypt --cipher {cipher} --key k {ciphertext}"))["plaintext"],
            plaintext
        );
    }
}

#[test]
fn a_key_file_works_as_people_save_it() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("keygen -o k")["cipher"], "aes-256");
    let (clean, expected) = (
        String::from_utf8(sandbox.read("k")).unwrap(),
        sandbox.ok("encrypt --key k 0"),
    );
    let value = clean.rsplit(' ').next().unwrap();
    for text in [clean.as_str(), value] {
        let utf16 = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let spaced = format!("\n\n  {}", text.replace('\n', " \t\n\n"));
        let saved = [
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            text.to_uppercase(),
            spaced,
        ];
        for bytes in saved.map(String::into_bytes).into_iter().chain([utf16]) {
            sandbox.write("saved", bytes);
            assert_eq!(
                sandbox.ok("encrypt --cipher AES-256 --key saved 0X0"),
                expected
            );
        }
    }
    sandbox.write("cut", &clean[..clean.len() - 3]);
    sandbox.fails("encrypt --key cut 0", 2, "cut short");
    sandbox.write("bare", value);
    sandbox.fails("encrypt --key bare 0", 2, "--cipher");
    sandbox.write("newer", clean.replace("key 1", "key 2"));
    sandbox.fails("encrypt --key newer 0", 2, "upgrade");
}

#[test]
fn a_key_is_never_replaced_or_shown() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o k");
    let key = [
        "# a long comment\n".repeat(99).into_bytes(),
        sandbox.read("k"),
    ]
    .concat();
    sandbox.write("k", &key);
    sandbox.write("bare", "5ec2e7");
    sandbox.fails("keygen -o k --force", 2, "never replaced");
    sandbox.fails("keygen -o bare --force", 2, "never replaces");
    sandbox.fails(
        "export r1cs block --cipher mimc -o k --force",
        2,
        "never replaced",
    );
    sandbox.fails(
        "prove block --cipher speedy --key bare --plaintext 1 -o bare --force",
        2,
        "is an input",
    );
    assert_eq!(sandbox.read("k"), key);
    assert!(
        !sandbox
            .ok("inspect k")
            .contains(str::from_utf8(&key[key.len() - 9..key.len() - 1]).unwrap())
    );
    for line in [
        "encrypt --cipher mimc --key bare 1",
        "encrypt --cipher aes-128 --key 5ec2e7 1",
    ] {
        let run = sandbox.run(line);
        assert!(run.status == 2 && !run.stderr.contains("5ec2e7"));
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&sandbox.path("k").metadata().unwrap()) & 0o077,
        0
    );
}

#[test]
fn bad_blocks_and_ciphers_name_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen --cipher mimc5-bn254 -o k");
    let p = "21888242871839275222246405745257275088548364400416034343698204186575808495617";
    sandbox.fails(
        &format!("encrypt --key k {p}"),
        2,
        "at or above the modulus",
    );
    sandbox.fails("encrypt --key k ff", 2, "decimal");
    sandbox.fails(
        "encrypt --cipher speedy --key k 1",
        2,
        "the key is for mimc5-bn254",
    );
    sandbox.fails("keygen --cipher mimc3-bn254 -o x", 2, "does not permute");
    sandbox.fails(
        "keygen --cipher lowmc-9-9-4-1 -o x",
        2,
        "room for 3 S-boxes",
    );
    sandbox.fails("keygen --cipher \u{1b}[2J -o x", 2, "unknown cipher");
    assert!(
        !sandbox
            .run("keygen --cipher \u{1b}[2J -o x")
            .stderr
            .contains('\u{1b}')
    );
    sandbox.fails(
        "prove block --key k --plaintext 1 -o p",
        2,
        "needs Groth16 on bn254",
    );
    sandbox.fails(
        "setup key --cipher mimc --pk pk --vk vk",
        2,
        "proved with halo2",
    );
    sandbox.fails(
        "count --cipher mimc5-bn254 --curve bls12-381",
        2,
        "belongs to one field",
    );
}

#[test]
fn a_block_is_proved_on_each_system() {
    for (cipher, curve) in [
        ("lowmc-128-128-10-20", "bls12-381"),
        ("speedy-7-192", "bn254"),
    ] {
        let sandbox = Sandbox::new();
        let [plaintext, ciphertext] = load(&sandbox, cipher);
        sandbox.ok(&format!(
            "setup block --cipher {cipher} --curve {curve} --pk pk --vk vk"
        ));
        let claim = format!("--cipher {cipher} --plaintext {plaintext} --ciphertext");
        for (pk, vk, largest) in [("--pk pk", "--vk vk", 600), ("", "", 16_000)] {
            sandbox.fails(
                &format!("prove block --key k {claim} 0 {pk} -o q"),
                1,
                "wrong key",
            );
            sandbox.ok(&format!(
                "prove block --key k {claim} {ciphertext} {pk} -o p --force"
            ));
            assert!(sandbox.read("p").len() < largest);
            assert!(
                sandbox
                    .ok(&format!("verify p {claim} {ciphertext} {vk}"))
                    .contains("does not show when")
            );
            sandbox.fails(&format!("verify p {claim} 0 {vk}"), 1, "another ciphertext");
            sandbox.fails(
                &format!("verify p {vk}"),
                2,
                "needs --cipher, --plaintext, --ciphertext",
            );
        }
    }
}

#[test]
fn another_librarys_cmac_is_proved() {
    let (sandbox, vector) = (Sandbox::new(), vector("aes-128-cmac", 1));
    let tag = vector["tag"].as_str().unwrap();
    sandbox.write("k", vector["key"].as_str().unwrap());
    sandbox.write(
        "m",
        hex::decode(vector["message"].as_str().unwrap()).unwrap(),
    );
    assert_eq!(
        sandbox
            .ok("mac --cipher aes-128 --key k --mode cmac m")
            .trim(),
        tag
    );
    sandbox.ok(&format!(
        "prove mac --cipher aes-128 --key k --mode cmac --message m --tag {tag} -o p"
    ));
    let verify = format!("verify p --cipher aes-128 --tag {tag}");
    sandbox.ok(&format!("{verify} --file m --mode cmac"));
    sandbox.fails(&format!("{verify} --file m"), 1, "mode cmac, not prefixed");
    sandbox.write("other", [0; 16]);
    sandbox.fails(
        &format!("{verify} --file other --mode cmac"),
        1,
        "does not hold",
    );
    sandbox.write("long", [0; 5001]);
    sandbox.fails(
        &format!("{verify} --file long --mode cmac"),
        1,
        "message of 16 bytes",
    );
    sandbox.fails(
        "prove mac --cipher aes-128 --key k --message long -o q",
        2,
        "limited to",
    );
    sandbox.fails(
        "mac --cipher aes-128 --key k --mode cbc-mac long",
        2,
        "whole blocks",
    );
}

#[test]
fn a_mac_setup_is_for_one_length() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen --cipher mimc7-bn254 -o k");
    sandbox.write("m", "forty bytes of message, in two chunks...");
    sandbox.ok("setup mac --cipher mimc7-bn254 --bytes 40 --pk pk --vk vk");
    sandbox.ok("prove mac --key k --message m --pk pk -o p");
    sandbox.ok(&format!(
        "verify p --cipher mimc7-bn254 --file m --vk vk --tag {}",
        sandbox.ok("mac --key k m")
    ));
    sandbox.write("m", "shorter");
    sandbox.fails(
        "prove mac --key k --message m --pk pk -o q",
        2,
        "another circuit",
    );
    sandbox.fails("setup mac --cipher mimc7-bn254 --pk a --vk b", 2, "--bytes");
}

#[test]
fn exports_put_the_signals_in_circoms_order() {
    let (sandbox, cipher) = (Sandbox::new(), "lowmc-256-80-49-12");
    let [plaintext, ciphertext] = load(&sandbox, cipher);
    sandbox.ok(&format!("export r1cs block --cipher {cipher} -o c.r1cs"));
    sandbox.ok(&format!(
        "export wtns block --cipher {cipher} --key k --plaintext {plaintext} -o w.wtns"
    ));
    let (r1cs, wtns) = (sandbox.read("c.r1cs"), sandbox.read("w.wtns"));
    let counts: Vec<u32> = r1cs[60..88]
        .chunks(4)
        .map(|b| u32::from_le_bytes(b.try_into().unwrap()))
        .collect();
    assert_eq!(counts[1..4], [2, 3, 1]);
    let count = sandbox.json(&format!("count --cipher {cipher}"));
    assert!(count["wires"] == counts[0] && count["constraints"] == counts[6]);
    let wire = |index: usize| {
        hex::encode(
            wtns[76 + 32 * index..][..16]
                .iter()
                .rev()
                .copied()
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(
        [wire(2) + &wire(1), wire(4) + &wire(3)],
        [ciphertext, plaintext]
    );
    assert!(wire(6).ends_with(str::from_utf8(&sandbox.read("k")).unwrap()));
}

#[test]
fn every_command_shows_an_example() {
    let sandbox = Sandbox::new();
    let mut pending = vec![String::new()];
    let mut seen = 0;
    while let Some(command) = pending.pop() {
        let help = sandbox.ok(&format!("{command} --help"));
        assert!(help.contains("Example"), "keyproof{command}");
        // A command's name is the first word of an indented line, in a list before the options.
        let lists = help
            .split("\n\n")
            .take_while(|part| !part.starts_with("Options:"));
        let lists =
            lists.filter(|part| !part.starts_with("Arguments:") && !part.starts_with("Usage:"));
        let names = (lists.flat_map(str::lines))
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name));
        pending.extend(names.map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 25);
    let (help, script) = (sandbox.ok("--help"), sandbox.ok("completions bash"));
    let commands = script
        .lines()
        .filter_map(|line| line.trim().strip_prefix("keyproof,")?.strip_suffix(')'));
    let commands: Vec<_> = commands.filter(|name| *name != "help").collect();
    assert!(commands.contains(&"file-key"));
    for name in commands {
        assert!(
            help.contains(&format!("\n  {name} ")),
            "{name} has no group"
        );
    }
}
