//! Faults planted in the RTL references. Each must be caught, and placed in its round.

use keyproof_checker::equivalence::Implementation::{self, Formal, Rtl};
use keyproof_checker::equivalence::{Finding, Status};
use keyproof_ciphers::Value;
use keyproof_ciphers::{Algorithm, Cipher};
use keyproof_gadgets::verilog::literal;

use crate::support::{Bench, replace_once};

const SPEEDY: &str = "speedy-3-192";
const LOWMC: &str = "lowmc-48-40-9-4";
const MIMC: &str = "mimc7-bn254";

struct Fault {
    cipher: &'static str,
    old: String,
    new: String,
    /// The first round that it changes.
    round: usize,
    /// The one bit that it changes there, for a fault that touches one.
    bit: Option<usize>,
}

impl Fault {
    fn new(cipher: &'static str, old: &str, new: &str, round: usize, bit: Option<usize>) -> Self {
        let (old, new) = (old.to_owned(), new.to_owned());
        Self {
            cipher,
            old,
            new,
            round,
            bit,
        }
    }

    /// Flips one bit of one entry of a generated table.
    fn flipped(
        cipher: &'static str,
        (width, entry): (usize, Value),
        flip: usize,
        round: usize,
        bit: Option<usize>,
    ) -> Self {
        let wrong = Value::from_bits(width, |i| entry.bit(i) != (i == flip));
        Self::new(
            cipher,
            &literal(width, &entry),
            &literal(width, &wrong),
            round,
            bit,
        )
    }

    fn planted(&self, column: Implementation) -> Bench {
        let mut bench = Bench::new(self.cipher, column);
        bench.options.random = if self.cipher == LOWMC { 16 } else { 0 };
        bench.edited_reference(&replace_once(&bench.reference(), &self.old, &self.new));
        bench
    }

    #[track_caller]
    fn assert_located(&self, finding: &Finding) {
        assert_eq!(finding.status, Status::Differs, "{finding}");
        let found = finding.difference.as_ref().unwrap();
        assert_ne!(found.expected, found.actual);
        let first = found.first_wrong_state.as_ref().unwrap();
        assert_eq!(first.round, self.round, "{finding}");
        assert_eq!(first.bit, self.bit.unwrap_or(first.bit), "{finding}");
    }

    #[track_caller]
    fn assert_caught_both_ways(&self) {
        self.assert_located(&self.planted(Rtl).finding());
        self.assert_located(&self.planted(Formal).finding());
    }

    /// Also expects the proof of the S-box alone to name the entry.
    #[track_caller]
    fn assert_caught_in_sbox(&self, module: &str, entry: &str) {
        self.assert_located(&self.planted(Rtl).finding());
        let mut bench = self.planted(Formal);
        bench.edit().sbox = Some(module.to_owned());
        let finding = bench.finding();
        self.assert_located(&finding);
        assert_eq!(finding.obligations[0].detail.as_deref(), Some(entry));
    }
}

fn algorithm(name: &str) -> Algorithm {
    name.parse::<Cipher>().unwrap().algorithm().clone()
}

#[test]
fn speedy_sbox_entry() {
    let (old, new) = ("y4, y5};", "y4, y5 ^ (x == 6'h00)};");
    let fault = Fault::new(
        SPEEDY,
        &format!("y3, {old}"),
        &format!("y3, {new}"),
        1,
        None,
    );
    fault.assert_caught_in_sbox(
        "keyproof_speedy_sbox",
        "entry 0x0 is 0x9, and should be 0x8",
    );
}

#[test]
fn speedy_round_constant() {
    Fault::new(SPEEDY, "be5466cf34e90c6c", "be5466cf34e90c4c", 2, Some(5))
        .assert_caught_both_ways();
}

#[test]
fn speedy_mix_columns_offset() {
    Fault::new(SPEEDY, "TOP-6*26", "TOP-6*25", 1, None).assert_caught_both_ways();
}

/// The permutation as the paper prints it. The first round's key is not yet permuted.
#[test]
fn speedy_key_permutation_reversed() {
    let old = "permute_key[191-t] = round_key[191-(7*t+1)%192]";
    let new = "permute_key[191-(7*t+1)%192] = round_key[191-t]";
    Fault::new(SPEEDY, old, new, 2, None).assert_caught_both_ways();
}

#[test]
fn lowmc_sbox_entry() {
    let fault = Fault::new(LOWMC, "c ^ (a & b)}", "c ^ (a & b) ^ (x == 0)}", 1, None);
    fault.assert_caught_in_sbox("keyproof_lowmc_sbox", "entry 0x0 is 0x1, and should be 0x0");
}

#[test]
fn lowmc_constant_and_matrix_bits() {
    let Algorithm::LowMc(lowmc) = algorithm(LOWMC) else {
        unreachable!()
    };
    let row = |matrix: &keyproof_ciphers::BitMatrix, i| {
        let width = matrix.columns();
        (width, Value::from_bits(width, |j| matrix.get(i, j)))
    };
    let faults = [
        Fault::flipped(
            LOWMC,
            (48, lowmc.round_constant(2).clone()),
            47,
            2,
            Some(47),
        ),
        Fault::flipped(LOWMC, row(lowmc.linear_layer(3), 17), 30, 3, Some(17)),
        Fault::flipped(LOWMC, row(lowmc.key_matrix(4), 9), 39, 4, Some(9)),
    ];
    faults.iter().for_each(Fault::assert_caught_both_ways);
}

#[test]
fn mimc_round_constant() {
    let Algorithm::Mimc(mimc) = algorithm(MIMC) else {
        unreachable!()
    };
    let fault = Fault::flipped(MIMC, (254, mimc.constants()[56].clone()), 100, 57, None);
    fault.assert_located(&fault.planted(Rtl).finding());
}

#[test]
fn aes_sbox_entry_and_round_constant() {
    for fault in aes_faults() {
        fault.assert_located(&fault.planted(Rtl).finding());
    }
}

#[test]
#[ignore = "second tier"]
fn aes_faults_fail_the_proof() {
    let [sbox, constant] = aes_faults();
    sbox.assert_caught_in_sbox("keyproof_aes_sbox", "entry 0x0 is 0x62, and should be 0x63");
    constant.assert_caught_both_ways();
}

fn aes_faults() -> [Fault; 2] {
    [
        Fault::new("aes-128", "128'h63_7c", "128'h62_7c", 1, None),
        Fault::new("aes-128", "80'h01_02_04", "80'h01_02_05", 3, Some(24)),
    ]
}

/// No sample of inputs meets this one. Only a proof does.
#[test]
fn a_fault_that_one_state_in_2_to_the_48_triggers() {
    let old = "y = mixed ^ ROUND_CONSTANT ^ round_key";
    let new = format!("{old} ^ ((x == 48'hc0ffee123456) << 7)");
    let fault = Fault::new(LOWMC, old, &new, 1, Some(7));
    assert_eq!(fault.planted(Rtl).finding().status, Status::Sampled);
    fault.assert_located(&fault.planted(Formal).finding());
}
