//! GIFT-128. Bit i of a list is the paper's b_i.

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::lightweight::gift;

use super::words::{rotate_right, scatter};
use crate::netlist::{Bit, Netlist, Table, Word};

static SBOX: LazyLock<Arc<Table>> =
    LazyLock::new(|| Arc::new(Table::new(gift::SBOX, 4).expect("the S-box is a table")));

/// All 40 rounds.
pub(super) fn encrypt(net: &mut Netlist, key: &[Bit], plaintext: &[Bit]) -> Vec<Bit> {
    let (mut b, mut k) = (plaintext.to_vec(), key.to_vec());
    for (round, constant) in (1..).zip(gift::ROUND_CONSTANTS) {
        net.begin_round(round);
        net.step("SubCells");
        b = b
            .chunks(4)
            .flat_map(|cell| net.lookup(&SBOX, cell))
            .collect();
        b = scatter(&b, gift::position);

        net.step("AddRoundKey");
        let (u, v) = (&k[64..96], &k[..32]);
        for i in 0..32 {
            b[4 * i + 2] = net.xor([b[4 * i + 2], u[i]]);
            b[4 * i + 1] = net.xor([b[4 * i + 1], v[i]]);
        }
        for i in 0..6 {
            b[4 * i + 3] = b[4 * i + 3].flip_if(constant >> i & 1 == 1);
        }
        b[127] = !b[127];
        k = [
            &k[32..],
            &rotate_right(&k[..16], 12),
            &rotate_right(&k[16..32], 2),
        ]
        .concat();
        net.end_round(Word::Bits(b.clone()));
    }
    b
}
