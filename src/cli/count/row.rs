//! What one cipher costs, as a row of the ranking.

use keyproof::ciphers::Primitive;
use keyproof::gadgets::boolean::Circuit;
use keyproof::gadgets::plonkish::Layout;
use keyproof::provers::groth16::Curve;
use keyproof::provers::{Statement, StatementKind, System};
use serde::Serialize;

use super::paper::{self, Figures};
use crate::cli::Outcome;
use crate::cli::args::Lengths;

/// Ascon-AEAD128 is measured on one block of ciphertext.
const AEAD_BYTES: u64 = 16;

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub block_bits: usize,
    pub ands: Option<usize>,
    pub xors: Option<usize>,
    pub and_depth: Option<usize>,
    pub constraints: usize,
    pub advice_cells: Option<usize>,
    pub witness_bits: Option<usize>,
    pub paper: Option<Figures>,
}

impl Row {
    pub fn measure(primitive: &Primitive) -> Outcome<Self> {
        let (statement, block_bits) = match primitive {
            Primitive::Cipher(cipher) => (
                Statement::new(StatementKind::Block, cipher)?,
                cipher.block_domain().bits(),
            ),
            Primitive::Permutation(permutation) => (
                Statement::permutation(*permutation),
                permutation.state_bits(),
            ),
            Primitive::AsconAead => (Statement::aead(0, AEAD_BYTES)?, 8 * AEAD_BYTES as usize),
            Primitive::Function(function) => {
                let shape = Lengths::default().shape(*function)?;
                (Statement::computation(&shape), 8 * shape.output())
            }
        };
        let field_cipher = primitive.cipher().filter(|cipher| cipher.field().is_some());
        let system = field_cipher.map_or(System::Groth16(Curve::Bls12_381), |cipher| {
            System::supporting(cipher)[0]
        });
        let (gates, witness_bits) = match field_cipher {
            None => (
                Some(Circuit::from_netlist(&statement.function()?)?),
                statement.size(System::Vole)?.witness_bits,
            ),
            Some(_) => (None, None),
        };
        let advice_cells = match System::Halo2.check(&statement) {
            Ok(()) => Some(Layout::compile(&statement.netlist()?)?.size().advice_cells),
            Err(_) => None,
        };
        let name = primitive.to_string();
        Ok(Self {
            block_bits,
            ands: gates.as_ref().map(Circuit::ands),
            xors: gates.as_ref().map(Circuit::xors),
            and_depth: gates.as_ref().map(Circuit::and_depth),
            constraints: statement.r1cs(system)?.size().constraints,
            advice_cells,
            witness_bits,
            paper: paper::figures(&name),
            name,
        })
    }

    /// The ANDs, XORs, AND depth, constraints, cells and witness bits, each with the paper's.
    pub fn costs(&self) -> [[Option<usize>; 2]; 6] {
        [
            [self.ands, self.paper.map(|paper| paper.ands)],
            [self.xors, self.paper.map(|paper| paper.xors)],
            [self.and_depth, self.paper.and_then(|paper| paper.and_depth)],
            [Some(self.constraints), None],
            [self.advice_cells, None],
            [self.witness_bits, None],
        ]
    }
}
