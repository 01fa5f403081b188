//! Circuits as they ship, and circuits that are changed on purpose.

mod forged;
mod seeded;
mod whole;

use keyproof_ciphers::Field;
use keyproof_gadgets::plonkish::Layout;
use keyproof_gadgets::r1cs::R1cs;
use keyproof_provers::{CircuitVersion, Statement, StatementKind};

use super::{Description, Gap, System, prove};

/// The `block` statement of one cipher, over Pallas's field.
struct Subject {
    statement: Statement,
    r1cs: R1cs<ark_pallas::Fq>,
    inputs: usize,
    plonkish: Description,
}

impl Subject {
    fn new(cipher: &str) -> Self {
        Self::of_version(cipher, 1)
    }

    fn of_version(cipher: &str, version: u16) -> Self {
        let statement = Statement::new(StatementKind::Block, &cipher.parse().unwrap()).unwrap();
        let statement = statement.with_circuit_version(CircuitVersion::new(version).unwrap());
        let netlist = statement.netlist().unwrap();
        let (inputs, outputs) = (netlist.inputs().len(), netlist.outputs().len());
        let layout = Layout::compile(&netlist).unwrap();
        Self {
            statement,
            r1cs: R1cs::compile(&netlist).unwrap(),
            inputs,
            plonkish: Description::of(&layout, inputs + outputs).unwrap(),
        }
    }

    fn matrices(&self) -> System {
        System::from_matrices(&self.r1cs, self.inputs).unwrap()
    }

    fn prove(&self, system: System) -> Result<(), Gap> {
        prove(system, &self.statement, Field::Pallas).unwrap()
    }

    fn prove_plonkish(&self, circuit: &Description) -> Result<(), Gap> {
        self.prove(circuit.system()?)
    }
}
