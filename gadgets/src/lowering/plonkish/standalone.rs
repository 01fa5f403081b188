use std::cell::RefCell;

use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::dev::MockProver;
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{self, Advice, Circuit, Column, ConstraintSystem, Instance};

use super::gates::Config;
use super::shape::Shape;
use super::{Layout, Witness};
use crate::Error;

thread_local! {
    /// halo2 configures a circuit from its type alone, so a shape known only at run time waits here.
    static SHAPE: RefCell<Option<Shape>> = const { RefCell::new(None) };
}

/// A layout as a whole circuit, with one instance column. Get it from [`Layout::with_circuit`].
#[derive(Clone, Copy)]
pub struct Standalone<'a> {
    layout: &'a Layout,
    witness: Value<&'a Witness>,
}

/// The columns of a [`Standalone`].
#[derive(Clone)]
pub struct StandaloneConfig(Config, Column<Instance>);

impl Layout {
    /// Lends the circuit to `run`, which must give it to halo2 on this same thread. Deriving keys
    /// needs no witness.
    pub fn with_circuit<T>(
        &self,
        witness: Option<&Witness>,
        run: impl FnOnce(Standalone) -> T,
    ) -> T {
        let outer = SHAPE.replace(Some(self.shape.clone()));
        let result = run(Standalone {
            layout: self,
            witness: witness.map_or(Value::unknown(), Value::known),
        });
        SHAPE.set(outer);
        result
    }

    /// Checks every gate, lookup and copy on a witness, with halo2's `MockProver`.
    pub fn check(&self, witness: &Witness) -> Result<(), Error> {
        match self.failures(witness, self.public_signals(witness)).first() {
            Some(failure) => Err(Error::Unsatisfied(
                failure.lines().next().unwrap_or_default().to_owned(),
            )),
            None => Ok(()),
        }
    }

    pub(super) fn failures(&self, witness: &Witness, signals: Vec<Fp>) -> Vec<String> {
        match self.with_circuit(Some(witness), |circuit| {
            MockProver::run(self.k(), &circuit, vec![signals])
        }) {
            Ok(prover) => prover
                .verify()
                .err()
                .iter()
                .flatten()
                .map(ToString::to_string)
                .collect(),
            Err(error) => vec![error.to_string()],
        }
    }
}

impl Standalone<'_> {
    /// The column and the row of each private input.
    pub fn private_inputs(&self, config: &StandaloneConfig) -> Vec<(Column<Advice>, usize)> {
        let cells = &self.layout.cells;
        let cell = |&position: &usize| {
            let (slot, row, _) = cells.advice[position];
            (config.0.advice[&slot], row)
        };
        let private = cells.inputs[cells.public_inputs..].iter();
        private.map(cell).collect()
    }
}

impl Circuit<Fp> for Standalone<'_> {
    type Config = StandaloneConfig;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self {
            witness: Value::unknown(),
            ..*self
        }
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> StandaloneConfig {
        let shape = SHAPE
            .with_borrow(Clone::clone)
            .expect("the circuit is used where it was lent");
        let (config, instance) = (Config::new(meta, &shape), meta.instance_column());
        meta.enable_equality(instance);
        StandaloneConfig(config, instance)
    }

    fn synthesize(
        &self,
        config: StandaloneConfig,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        let StandaloneConfig(config, instance) = config;
        self.layout.load_tables(&config, &mut layouter)?;
        let cells = self
            .layout
            .assign(&config, &mut layouter, self.witness, &[])?;
        let mut public = self.layout.public_cells().enumerate();
        public.try_for_each(|(row, position)| {
            layouter.constrain_instance(cells[position].cell(), instance, row)
        })
    }
}
