//! The gates that a VOLE proof is about, to run on a case.

use keyproof_ciphers::Value;
use keyproof_gadgets::vole::Program;
use keyproof_provers::run_vole;

use super::Error;
use super::compare::Observation;

/// The one output that the witness gives for these inputs, and any constraint that it fails.
pub fn observe(program: &Program, public: &[Value], secret: &Value) -> Result<Observation, Error> {
    let inputs: Vec<Value> = public.iter().chain([secret]).cloned().collect();
    let (outputs, fault) = match run_vole(program, &inputs) {
        Ok(outputs) => (outputs, None),
        Err(cause) => {
            let witness = program.witness(&inputs.iter().collect::<Vec<_>>())?;
            (witness.outputs(), Some(cause.to_string()))
        }
    };
    let miscount = (outputs.len() != 1).then(|| format!("it has {} outputs", outputs.len()));
    let output = outputs.into_iter().next().unwrap_or_default();
    Ok(Observation::new(output, fault.or(miscount)))
}
