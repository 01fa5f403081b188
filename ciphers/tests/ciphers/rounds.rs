use keyproof_ciphers::Cipher;
use keyproof_ciphers::lowmc::Rounds;
use serde_json::Value as Json;

#[test]
fn the_formulas_give_every_row_of_the_designers_script() {
    let file: Json =
        serde_json::from_str(include_str!("../../../vectors/lowmc-rounds.json")).unwrap();
    let rows = file["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 39);
    for row in rows {
        let field = |name: &str| row[name].as_u64().map(|number| number as usize);
        let [n, k, m, d] = ["n", "k", "m", "d"].map(|name| field(name).unwrap());
        let rounds = Rounds::new(n, k, m, d).unwrap();
        for (name, found) in [
            ("rounds_v3", rounds.v3()),
            (
                "statistical_state_guessing",
                rounds.statistical_state_guessing,
            ),
            ("boomerang", rounds.boomerang),
            ("derivative_bit_guessing", rounds.derivative_bit_guessing),
            ("derivative_interpolation", rounds.derivative_interpolation),
            ("impossible_polytopic", rounds.impossible_polytopic),
        ] {
            assert_eq!(Some(found), field(name), "{name} of {row}");
        }
        if let Some(paper) = field("rounds_paper_v2") {
            assert_eq!(rounds.v2, Some(paper), "{row}");
        }
    }
}

#[test]
fn extreme_shapes_end_and_impossible_ones_are_refused() {
    for (n, k, m, d) in [
        (3, 1, 1, 1),
        (3, 2048, 1, 3),
        (2048, 2048, 1, 2048),
        (32, 128, 10, 32),
    ] {
        let rounds = Rounds::new(n, k, m, d).unwrap();
        assert_eq!(rounds.v2.is_some(), 10 * k <= 23 * n);
    }
    for (n, k, m, d) in [
        (0, 1, 1, 1),
        (8, 8, 3, 1),
        (128, 80, 1, 81),
        (usize::MAX, 8, 1, 1),
    ] {
        assert!(Rounds::new(n, k, m, d).is_err());
    }
}

#[test]
fn only_a_custom_instance_that_falls_short_draws_a_warning() {
    let warning = |name: &str| name.parse::<Cipher>().unwrap().warning();
    assert!(warning("lowmc-128-128-1-252").unwrap().contains("287"));
    assert!(warning("lowmc-256-128-10-38").unwrap().contains("39"));
    assert!(
        warning("lowmc-128-128-10-19")
            .unwrap()
            .contains("20 even with two blocks")
    );
    for enough in [
        "lowmc-256-128-10-39",
        "lowmc-256-80-49-12",
        "lowmc",
        "aes-128",
    ] {
        assert_eq!(warning(enough), None);
    }
}

#[test]
fn tinyjambu_has_a_key_for_any_fixed_point_and_draws_a_warning() {
    let cipher: Cipher = "tinyjambu-p1024".parse().unwrap();
    let parse = |text| cipher.block_domain().parse(text).unwrap();
    let key = keyproof_ciphers::Key::new(parse("e088da03c2abac20a4a8bc21a4a9e820"));
    let block = parse("00112233445566778899aabbccddeeff");
    assert_eq!(
        cipher.with_key(&key).unwrap().encrypt(&block).unwrap(),
        block
    );
    assert!(cipher.warning().unwrap().contains("anyone can"));
}
