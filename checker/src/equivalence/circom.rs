//! Compiles the `block` statement from the circom templates, and reads its witness and its matrices.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use keyproof_ciphers::{Cipher, Field, Value};
use keyproof_gadgets::verilog::module_name;
use num_bigint::BigUint;

use super::Error;
use super::circuits::{self, Circuit, Inputs};
use super::constraints::System;
use super::tool::{Scratch, Tool};

const TEMPLATES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/circuits.rs"));

const CIRCOM: Tool = Tool {
    program: "circom",
    advice: "run `npm install circom2` here, or put circom 2.1.5 or later on the PATH",
};
const NODE: Tool = Tool {
    program: "node",
    advice: "run `apt-get install nodejs` or `brew install node`",
};

/// A `.wtns` file over a 32-byte field has this many bytes before wire 0.
const WITNESS_HEADER_BYTES: usize = 76;
const ELEMENT_BYTES: usize = 32;

/// One circuit for each field, or none if no template defines the cipher.
pub fn compile(cipher: &Cipher, timeout: Duration) -> Result<Vec<Circuit>, Error> {
    let name = module_name(cipher);
    let definition = format!("function {name}()");
    let Some((file, _)) = TEMPLATES
        .iter()
        .find(|(_, text)| text.contains(&definition))
    else {
        return Ok(Vec::new());
    };
    let main = format!(
        "pragma circom 2.1.5;\ninclude \"circuits/keyproof.circom\";\ninclude \"{file}\";\n\
         component main {{public [plaintext, context]}} = KeyproofBlockStatement({name}());\n"
    );
    let compile = |field| {
        let generator = Generator::compile(field, &main, timeout)?;
        let r1cs = generator.scratch.take("main.r1cs")?;
        let constraints = Box::new(move || System::from_file(&r1cs));
        let run = Box::new(move |inputs: &Inputs| Ok((generator.run(inputs)?, None)));
        Ok(Circuit {
            field,
            run,
            constraints,
        })
    };
    circuits::fields(cipher.field())
        .into_iter()
        .map(compile)
        .collect()
}

/// circom's witness generator, which also asserts each constraint that it does not itself assign.
struct Generator {
    scratch: Scratch,
    runs: AtomicUsize,
}

impl Generator {
    fn compile(field: Field, main: &str, timeout: Duration) -> Result<Self, Error> {
        let scratch = Scratch::new(timeout)?;
        for (path, text) in TEMPLATES {
            scratch.write(path, text)?;
        }
        scratch.write("main.circom", main)?;
        let prime = match field {
            Field::Bls12_381 => "bls12381".to_owned(),
            Field::Bn254 => "bn128".to_owned(),
            other => other.to_string(),
        };
        let mut attempts = compilers().map(|compiler| {
            let job = scratch.job_at(CIRCOM, compiler);
            job.args(["main.circom", "--wasm", "--r1cs", "--O0", "--prime", &prime])
                .run()
        });
        let found = attempts.find(|result| !matches!(result, Err(Error::MissingTool { .. })));
        drop(attempts);
        found.unwrap_or_else(|| Err(CIRCOM.missing()))?;
        Ok(Self {
            scratch,
            runs: AtomicUsize::new(0),
        })
    }

    /// The output signals, of which there are as many as the plaintext has.
    fn run(&self, signals: &Inputs) -> Result<Vec<Value>, Error> {
        let [plaintext, context, key] = signals
            .each_ref()
            .map(|values| values.iter().map(Value::to_string).collect::<Vec<_>>());
        let inputs = serde_json::json!({ "plaintext": plaintext, "context": context, "key": key });

        let number = self.runs.fetch_add(1, Ordering::Relaxed);
        let (input, witness) = (format!("{number}.json"), format!("{number}.wtns"));
        self.scratch.write(&input, inputs.to_string())?;
        let generator = ["main_js/generate_witness.js", "main_js/main.wasm"];
        self.scratch
            .job(NODE)
            .args(generator)
            .args([&input, &witness])
            .run()?;

        let bytes = self.scratch.take(&witness)?;
        let wires = bytes.get(WITNESS_HEADER_BYTES..).unwrap_or_default();
        let outputs = wires.chunks(ELEMENT_BYTES).skip(1).take(plaintext.len());
        let outputs = outputs.map(|wire| Value::from(&BigUint::from_bytes_le(wire)));
        Ok(outputs.collect())
    }
}

/// A native circom, then the npm package, on the `PATH` or in this project.
fn compilers() -> impl Iterator<Item = PathBuf> {
    let local = std::path::absolute("node_modules/.bin/circom2");
    ["circom".into(), "circom2".into()].into_iter().chain(local)
}
