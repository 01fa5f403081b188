//! The fields of `--json`.

use crate::fixtures::copy;

/// Scripts read these by the names in `docs/scripting.md`.
#[test]
fn json_keeps_its_fields() {
    let sandbox = copy();
    let proof = "statement circuit_version cipher system challenge_hex windows identity member";
    for (line, fields) in [
        ("keygen -o k", "cipher output systems"),
        (
            "seal papers --key k -o s",
            "output cipher identity member_count bytes systems skipped",
        ),
        ("open s --key k -o opened", "output member_count renamed"),
        ("file-key s --key k -o f", "output identity"),
        ("inspect f", "kind cipher key_kind status"),
        (
            "inspect passphrase.sealed",
            "kind cipher identity sealed_with argon2id_kib member_count members",
        ),
        (
            "inspect toy-bn254.vk",
            "kind statement public_signals curve setup",
        ),
        (
            "inspect excerpt-bn254.proof",
            &format!("{proof} kind curve start end verified"),
        ),
        (
            "verify member-halo2.proof --file mimc5-pallas.sealed",
            &format!("{proof} valid fresh name bytes text hex"),
        ),
        ("verify member-halo2.proof", "valid error"),
        ("keygen --misspelt", "error"),
    ] {
        let printed = sandbox.run(&format!("{line} --json")).stdout;
        let object: serde_json::Value = serde_json::from_str(&printed).expect(line);
        for field in fields.split(' ') {
            assert!(!object[field].is_null(), "{line} has no {field}: {printed}");
        }
    }
    assert_eq!(sandbox.json("inspect f")["key_kind"], "file");
    assert_eq!(sandbox.json("inspect toy-bn254.pk")["kind"], "proving-key");
}
