//! The RTL references in `rtl/`, each set up for one instance. They share only constants with the
//! software.

use keyproof_ciphers::lowmc::LowMc;
use keyproof_ciphers::{Algorithm, BitMatrix, Cipher, Value, mimc};
use keyproof_gadgets::verilog::{literal, module_name};

use super::{Clock, Core};
use crate::equivalence::Error;
use crate::equivalence::tool::Scratch;

const MAX_SPEEDY_ROUNDS: usize = 9;
/// Simulators take minutes and gigabytes to unroll more than this.
const MAX_LOWMC_MATRIX_BITS: usize = 1 << 23;
const MIMC_DIGIT_BITS: usize = 32;

macro_rules! sources {
    ($folder:literal: $($module:literal),*) => {
        &[$(include_str!(concat!(env!("RTL_FOLDER"), "/", $folder, "/keyproof_", $module, ".v"))),*]
    };
}

/// A module from `rtl/`, and the parameters that make it one cipher.
pub struct Reference {
    cipher: Cipher,
    /// The module's name, after `keyproof_`.
    module: &'static str,
    sources: &'static [&'static str],
    parameters: Vec<(&'static str, String)>,
    rounds: usize,
    /// The edges that a clocked reference takes.
    latency: Option<usize>,
}

/// The RTL reference of a cipher as one Verilog file that needs no other. Its top module is the
/// cipher's name with underscores, then `_reference`.
pub fn reference_verilog(cipher: &Cipher) -> Result<String, Error> {
    let reference = Reference::of(cipher).map_err(Error::Usage)?;
    Ok(reference.verilog())
}

impl Reference {
    /// The cipher's reference, or the reason that it has none.
    pub fn of(cipher: &Cipher) -> Result<Self, String> {
        let none = |why: String| Err(format!("{cipher} has no RTL reference{why}"));
        let unrolled = |module, sources, rounds, parameters| Self {
            cipher: cipher.clone(),
            module,
            sources,
            parameters,
            rounds,
            latency: None,
        };
        match cipher.algorithm() {
            Algorithm::Speedy(speedy) if speedy.rounds() > MAX_SPEEDY_ROUNDS => {
                none(format!(": SPEEDY's has at most {MAX_SPEEDY_ROUNDS} rounds"))
            }
            Algorithm::Speedy(speedy) => {
                let sources = sources!("speedy": "speedy", "speedy_round", "speedy_sbox");
                let parameters = vec![("ROUNDS", speedy.rounds().to_string())];
                Ok(unrolled("speedy", sources, speedy.rounds(), parameters))
            }
            Algorithm::LowMc(lowmc) if matrix_bits(lowmc) > MAX_LOWMC_MATRIX_BITS => none(format!(
                ": LowMC's is unrolled, and takes at most {MAX_LOWMC_MATRIX_BITS} matrix entries"
            )),
            Algorithm::LowMc(lowmc) => {
                let sources =
                    sources!("lowmc": "lowmc", "lowmc_round", "lowmc_matrix", "lowmc_sbox");
                Ok(unrolled(
                    "lowmc",
                    sources,
                    lowmc.rounds(),
                    lowmc_parameters(lowmc),
                ))
            }
            &Algorithm::Aes { key_bits } if key_bits != 192 => {
                let sources = sources!("aes": "aes", "aes_key_expansion", "aes_round", "aes_sbox");
                let parameters = vec![("KEY_BITS", key_bits.to_string())];
                Ok(unrolled("aes", sources, key_bits / 32 + 6, parameters))
            }
            Algorithm::Mimc(instance) => Ok(Self::mimc(cipher, instance)),
            _ => none(String::new()),
        }
    }

    fn mimc(cipher: &Cipher, instance: &mimc::Instance) -> Self {
        let width = cipher.block_domain().bits();
        let constants = instance.constants();
        let rounds = constants.len();
        let product_edges = width.div_ceil(MIMC_DIGIT_BITS) + 1;
        Self {
            cipher: cipher.clone(),
            module: "mimc",
            sources: sources!("mimc": "mimc", "mimc_multiplier", "mimc_adder"),
            parameters: vec![
                ("WIDTH", width.to_string()),
                ("MODULUS", literal(width, &instance.field().modulus())),
                ("EXPONENT", instance.exponent().to_string()),
                ("ROUNDS", rounds.to_string()),
                ("DIGIT_BITS", MIMC_DIGIT_BITS.to_string()),
                (
                    "ROUND_CONSTANTS",
                    table(constants.iter().map(|c| literal(width, c))),
                ),
            ],
            rounds,
            latency: Some(1 + rounds * (1 + instance.exponent() as usize * product_edges)),
        }
    }

    fn top(&self) -> String {
        format!("{}_reference", module_name(&self.cipher))
    }

    /// Writes the Verilog into `scratch`, and says how to drive it.
    pub fn core(&self, scratch: &Scratch) -> Result<Core, Error> {
        let file = scratch.write("reference.v", self.verilog())?;
        let mut core = Core::new(vec![file], &self.top());
        core.ports = self.port_roles().parse()?;
        let has_sbox = self.cipher.field().is_none();
        core.sbox = has_sbox.then(|| format!("keyproof_{}_sbox", self.module));
        core.clock = self.latency.map(|edges| Clock::new("clk", edges as u32));
        Ok(core)
    }

    fn port_roles(&self) -> &'static str {
        match self.latency {
            Some(_) => "start=start,state=state,strobe=strobe",
            None => "states=states",
        }
    }

    fn verilog(&self) -> String {
        let (cipher, module, top) = (&self.cipher, self.module, self.top());
        let (key, block) = (cipher.key_domain().bits(), cipher.block_domain().bits());
        let mut ports = vec![
            ("input", key, "key"),
            ("input", block, "plaintext"),
            ("output", block, "ciphertext"),
        ];
        let mut options = format!("--top {top} --port {}", self.port_roles());
        match self.latency {
            None => ports.push(("output", block * self.rounds, "states")),
            Some(latency) => {
                ports.extend([
                    ("input", 1, "clk"),
                    ("input", 1, "start"),
                    ("output", 1, "done"),
                ]);
                ports.extend([("output", block, "state"), ("output", 1, "strobe")]);
                options += &format!(" --clock clk --latency {latency}");
            }
        }
        let declarations = listed(&ports, |&(direction, width, name)| match width {
            1 => format!("    {direction} wire {name}"),
            _ => format!("    {direction} wire [{}:0] {name}", width - 1),
        });
        let connections = listed(&ports, |(_, _, name)| format!("      .{name}({name})"));
        let parameters = listed(&self.parameters, |(name, value)| {
            format!("      .{name}({value})")
        });
        let sources = self.sources.join("\n");
        format!(
            "// The RTL reference of {cipher}, from keyproof (MIT OR Apache-2.0). To check this file:\n\
             //     keyproof check --cipher {cipher} --rtl FILE {options}\n\
             /* verilator lint_off DECLFILENAME */\n\n\
             {sources}\n\
             module {top} (\n{declarations}\n);\n  \
             keyproof_{module} #(\n{parameters}\n  ) u_core (\n{connections}\n  );\n\
             endmodule\n"
        )
    }
}

fn listed<T>(items: &[T], line: impl Fn(&T) -> String) -> String {
    items.iter().map(line).collect::<Vec<_>>().join(",\n")
}

fn matrix_bits(lowmc: &LowMc) -> usize {
    let (n, k, r) = (lowmc.block_bits(), lowmc.key_bits(), lowmc.rounds());
    n * (n * r + k * (r + 1))
}

fn lowmc_parameters(lowmc: &LowMc) -> Vec<(&'static str, String)> {
    let (n, rounds) = (lowmc.block_bits(), lowmc.rounds());
    let layers = (1..=rounds).map(|t| matrix(lowmc.linear_layer(t)));
    let constants = (1..=rounds).map(|t| literal(n, lowmc.round_constant(t)));
    let key_matrices = (0..=rounds).map(|t| matrix(lowmc.key_matrix(t)));
    vec![
        ("BLOCK_BITS", n.to_string()),
        ("KEY_BITS", lowmc.key_bits().to_string()),
        ("SBOXES", lowmc.sboxes().to_string()),
        ("ROUNDS", rounds.to_string()),
        ("LINEAR_LAYERS", table(layers)),
        ("ROUND_CONSTANTS", table(constants)),
        ("KEY_MATRICES", table(key_matrices)),
    ]
}

fn matrix(matrix: &BitMatrix) -> String {
    let width = matrix.columns();
    let row = |i| literal(width, &Value::from_bits(width, |j| matrix.get(i, j)));
    table((0..matrix.rows()).map(row))
}

/// A concatenation with the first entry lowest.
fn table(entries: impl DoubleEndedIterator<Item = String>) -> String {
    let lines: Vec<_> = entries
        .rev()
        .map(|entry| format!("        {entry}"))
        .collect();
    format!("{{\n{}\n      }}", lines.join(",\n"))
}
