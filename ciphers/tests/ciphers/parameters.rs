use ark_ff::{Fp64, MontBackend, MontConfig};
use keyproof_ciphers::mimc::{Instance, Mimc, keccak_chain};
use keyproof_ciphers::{Cipher, Domain, Error, Field, Key, Value};
use num_bigint::BigUint;
use proptest::prelude::*;

/// 101 - 1 is not a multiple of 3, so cubing permutes this field.
#[derive(MontConfig)]
#[modulus = "101"]
#[generator = "2"]
struct Small;
type F101 = Fp64<MontBackend<Small, 1>>;

#[test]
fn cubing_works_where_it_permutes() {
    let constants = [0u64, 7, 20, 33, 90];
    let mimc = Mimc::new(3, constants.map(F101::from).to_vec()).unwrap();
    for x in 0..101 {
        let expected = constants.iter().fold(x, |x, c| (x + 42 + c).pow(3) % 101) + 42;
        assert_eq!(mimc.encrypt(42.into(), x.into()), expected.into());
        assert_eq!(mimc.decrypt(42.into(), expected.into()), x.into());
    }
}

#[test]
fn mimc_refuses_what_does_not_permute_or_is_too_short() {
    let mimc = |e, rounds| Mimc::<ark_bn254::Fr>::new(e, keccak_chain("x").take(rounds).collect());
    let cubing = mimc(3, 161).unwrap_err();
    assert!(matches!(
        cubing,
        Error::NotAPermutation {
            exponent: 3,
            gcd: 3,
            ..
        }
    ));
    assert_eq!("mimc3-bn254".parse::<Cipher>().unwrap_err(), cubing);
    assert!(mimc(5, 109).unwrap_err().to_string().contains("110 rounds"));
    assert!(mimc(5, 110).is_ok() && mimc(1, 500).is_err() && mimc(0, 500).is_err());
    assert!(Instance::MIMC5_BN254.over::<ark_bls12_381::Fr>().is_err());
}

#[test]
fn names_are_forgiving_and_bounded() {
    for (typed, full) in [
        (" LowMC ", "lowmc-256-128-63-14"),
        ("speedy", "speedy-7-192"),
    ] {
        assert_eq!(typed.parse::<Cipher>().unwrap().name(), full);
    }
    let huge = "lowmc-18446744073709551615-1-1-18446744073709551615";
    for bad in [
        "",
        "des",
        "lowmc-8-8-3-1",
        "lowmc-0-0-0-0",
        "speedy-0-192",
        "speedy-7-128",
        huge,
    ] {
        assert!(bad.parse::<Cipher>().is_err(), "{bad}");
    }
}

#[test]
fn values_are_never_cut_or_reduced() {
    let field = Domain::Field(Field::Bn254);
    let p = BigUint::from(&Field::Bn254.modulus());
    assert_eq!(field.parse(&p.to_string()), Err(Error::OutOfRange(field)));
    assert!(field.parse(&(p - 1u8).to_string()).is_ok());
    assert_eq!(field.parse("0XfF"), Ok(255.into()));
    assert_eq!(Domain::Bits(9).parse(" 01 Ff\r\n"), Ok(511.into()));
    for bad in ["200", "", "0x", "-1", "+1", "1g", "1\n2"] {
        assert!(Domain::Bits(9).parse(bad).is_err(), "{bad:?}");
    }
    assert_eq!(format!("{:?}", Key::new(77.into())), "Key(..)");
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn any_lowmc_decrypts_what_it_encrypts(
        n in 3usize..150, k in 1usize..150, m in 1usize..50, r in 1usize..5, bytes: [u8; 32],
    ) {
        let keyed = crate::keyed(&format!("lowmc-{n}-{k}-{}-{r}", m.min(n / 3)), &bytes[..19]);
        let block = Value::from_be_bytes(&bytes).slice(100, n);
        prop_assert_eq!(keyed.decrypt(&keyed.encrypt(&block)?)?, block);
    }

    #[test]
    fn digits_agree_with_num_bigint(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        let (value, integer) = (Value::from_be_bytes(&bytes), BigUint::from_bytes_be(&bytes));
        prop_assert_eq!(value.to_string(), integer.to_string());
        prop_assert_eq!(Domain::Bits(320).format(&value), format!("{integer:080x}"));
        prop_assert_eq!(Domain::Bits(320).parse(&format!("{integer:X}"))?, value);
    }
}
