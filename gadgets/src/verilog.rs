//! A cipher's netlist as combinational Verilog, for simulators and equivalence checkers.

use std::collections::HashMap;
use std::sync::Arc;

use keyproof_ciphers::{BitMatrix, Cipher, Domain, Value};

use crate::Error;
use crate::netlist::{Bit, Element, Gate, Label, Netlist, Node, Summand, Table, Word};

/// The top module of [`export`]: the cipher's name, with underscores for hyphens.
pub fn module_name(cipher: &Cipher) -> String {
    cipher.name().replace('-', "_")
}

/// The module in [`export`] that holds a table. They count from 0, in order of first use.
pub fn table_name(cipher: &Cipher, index: usize) -> String {
    format!("{}_table_{index}", module_name(cipher))
}

/// One Verilog-2005 file with the gates of [`encryption`](crate::ciphers::encryption).
///
/// The inputs are `key` and `plaintext`. The outputs are `ciphertext`, and `states`, which holds
/// the state after each round with the first round lowest. Bit i of a port has weight 2^i. Field
/// arithmetic uses `*` and `%`, so it is a model and not a design.
pub fn export(cipher: &Cipher) -> Result<String, Error> {
    let netlist = crate::ciphers::encryption(cipher)?;
    let (key, block) = (cipher.key_domain().bits(), cipher.block_domain().bits());
    let mut writer = Writer {
        cipher,
        lines: Vec::new(),
        tables: Vec::new(),
        wires: 0,
    };
    let names = writer.gates(&netlist, &["key".into(), "plaintext".into()])?;

    let mut ports = vec![
        format!("input  wire [{}:0] key", key - 1),
        format!("input  wire [{}:0] plaintext", block - 1),
        format!("output wire [{}:0] ciphertext", block - 1),
    ];
    writer.lines.push(String::new());
    let states = netlist.round_states();
    if !states.is_empty() {
        ports.push(format!(
            "output wire [{}:0] states",
            block * states.len() - 1
        ));
    }
    for (round, state) in states.iter().enumerate() {
        let (low, value) = (block * round, names.word(state));
        writer.line(format!("assign states[{low}+:{block}] = {value};"));
    }
    writer.line(format!(
        "assign ciphertext = {};",
        names.word(&netlist.outputs()[0])
    ));

    let (top, ports, body) = (
        module_name(cipher),
        ports.join(",\n    "),
        writer.lines.join("\n"),
    );
    let arithmetic = cipher.field().map(|field| arithmetic(&field.modulus()));
    let arithmetic = arithmetic.unwrap_or_default();
    let each = writer.tables.iter().enumerate();
    let tables: String = each
        .map(|(i, table)| table_module(&table_name(cipher, i), table))
        .collect();
    Ok(format!(
        "// The netlist of {cipher}, written by keyproof. Bit i of a port has weight 2^i.\n\
         /* verilator lint_off DECLFILENAME */\n\n\
         module {top} (\n    {ports}\n);\n{arithmetic}{body}\nendmodule\n{tables}"
    ))
}

/// The Verilog for the bits and elements of one netlist.
#[derive(Default)]
struct Names {
    bits: HashMap<usize, String>,
    elements: HashMap<Element, String>,
}

impl Names {
    fn name_bits(&mut self, indices: impl Iterator<Item = usize>, wire: &str) {
        let each = indices.enumerate();
        self.bits
            .extend(each.map(|(i, index)| (index, format!("{wire}[{i}]"))));
    }

    fn bit(&self, bit: Bit) -> String {
        match (bit.index(), bit.is_negated()) {
            (0, negated) => format!("1'b{}", u8::from(negated)),
            (index, false) => self.bits[&index].clone(),
            (index, true) => format!("~{}", self.bits[&index]),
        }
    }

    fn bits(&self, bits: &[Bit]) -> String {
        concatenation(bits.iter().map(|&bit| self.bit(bit)).collect(), 8)
    }

    fn word(&self, word: &Word) -> String {
        match word {
            Word::Bits(bits) => self.bits(bits),
            Word::Element(element) => self.elements[element].clone(),
        }
    }
}

struct Writer<'a> {
    cipher: &'a Cipher,
    lines: Vec<String>,
    tables: Vec<Arc<Table>>,
    wires: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: String) {
        self.lines.push(format!("  {line}"));
    }

    fn new_name(&mut self) -> String {
        self.wires += 1;
        format!("w{}", self.wires)
    }

    fn wire(&mut self, width: usize, value: &str) -> String {
        let name = self.new_name();
        self.line(format!("wire [{}:0] {name} = {value};", width - 1));
        name
    }

    fn element_bits(&self) -> Result<usize, Error> {
        let field = self.cipher.field().ok_or(Error::WrongField)?;
        Ok(Domain::Field(field).bits())
    }

    fn wire_for(&mut self, word: &Word, names: &Names) -> Result<String, Error> {
        let width = match word {
            Word::Bits(bits) => bits.len(),
            Word::Element(_) => self.element_bits()?,
        };
        Ok(self.wire(width, &names.word(word)))
    }

    /// Writes a netlist whose inputs are on these wires.
    fn gates(&mut self, netlist: &Netlist, inputs: &[String]) -> Result<Names, Error> {
        let mut names = Names::default();
        for (word, wire) in netlist.inputs().iter().zip(inputs) {
            names.name_bits(word.bits().iter().map(|bit| bit.index()), wire);
            names
                .elements
                .extend(word.element().map(|element| (element, wire.clone())));
        }
        let mut label: Option<&Label> = None;
        for node in &netlist.nodes {
            if label.replace(&node.label) != Some(&node.label) {
                self.lines.push(format!("\n  // {}", node.label));
            }
            self.gate(node, &mut names)?;
        }
        Ok(names)
    }

    fn gate(&mut self, node: &Node, names: &mut Names) -> Result<(), Error> {
        let element = |element: &Element| names.elements[element].clone();
        let value = match &node.gate {
            Gate::Xor(terms) => {
                let terms: Vec<_> = terms.iter().map(|&term| names.bit(term)).collect();
                let name = self.new_name();
                self.line(format!("wire {name} = {};", terms.join(" ^ ")));
                names.bits.insert(node.bits.start, name);
                return Ok(());
            }
            Gate::Matrix(matrix, input) => {
                let wire = self.matrix(matrix, &names.bits(input));
                names.name_bits(node.bits.clone(), &wire);
                return Ok(());
            }
            Gate::Table(table, input) => {
                let wire = self.lookup(table, &names.bits(input));
                names.name_bits(node.bits.clone(), &wire);
                return Ok(());
            }
            Gate::Unpack(packed, _) => {
                names.name_bits(node.bits.clone(), &element(packed));
                return Ok(());
            }
            Gate::Call(callee, inputs) => return self.call(node, callee, inputs, names),
            Gate::Pack(bits) => names.bits(bits),
            Gate::Sum(summands, constant) => {
                let add = |sum, summand: &Summand| {
                    let double = |term, _| format!("multiply({term}, 2)");
                    let term = (0..summand.shift).fold(element(&summand.element), double);
                    match summand.negative {
                        true => format!("add({sum}, multiply({term}, P - 1))"),
                        false => format!("add({sum}, {term})"),
                    }
                };
                summands
                    .iter()
                    .fold(literal(self.element_bits()?, constant), add)
            }
            Gate::Product(a, b) => format!("multiply({}, {})", element(a), element(b)),
            Gate::Power(base, exponent) => format!("power({}, {exponent})", element(base)),
        };
        let wire = self.wire(self.element_bits()?, &value);
        names.elements.insert(Element(node.elements.start), wire);
        Ok(())
    }

    /// One process for the whole product: Icarus runs a row of gates twenty times slower.
    fn matrix(&mut self, matrix: &BitMatrix, input: &str) -> String {
        let (rows, columns) = (matrix.rows(), matrix.columns());
        let (input, output) = (self.wire(columns, input), self.new_name());
        let row = |i| {
            let mask = Value::from_bits(columns, |j| matrix.get(i, j));
            format!("^({input} & {})", literal(columns, &mask))
        };
        let product = concatenation((0..rows).map(row).collect(), 1);
        self.line(format!("reg [{}:0] {output};", rows - 1));
        self.line(format!("always @* {output} = {product};"));
        output
    }

    fn lookup(&mut self, table: &Arc<Table>, input: &str) -> String {
        let known = self.tables.iter().position(|other| other == table);
        let index = known.unwrap_or_else(|| {
            self.tables.push(Arc::clone(table));
            self.tables.len() - 1
        });
        let (module, output) = (table_name(self.cipher, index), self.new_name());
        self.line(format!("wire [{}:0] {output};", table.output_bits() - 1));
        self.line(format!("{module} u_{output} (.x({input}), .y({output}));"));
        output
    }

    fn call(
        &mut self,
        node: &Node,
        callee: &Netlist,
        inputs: &[Word],
        names: &mut Names,
    ) -> Result<(), Error> {
        let wires = inputs.iter().map(|word| self.wire_for(word, names));
        let wires = wires.collect::<Result<Vec<_>, _>>()?;
        let inner = self.gates(callee, &wires)?;
        let (mut bits, mut elements) = (node.bits.clone(), node.elements.clone().map(Element));
        for output in callee.outputs() {
            let wire = self.wire_for(output, &inner)?;
            names.name_bits(bits.by_ref().take(output.bits().len()), &wire);
            let element = output.element().and_then(|_| elements.next());
            names
                .elements
                .extend(element.map(|element| (element, wire)));
        }
        Ok(())
    }
}

/// The first item is the least significant.
fn concatenation(mut items: Vec<String>, items_a_line: usize) -> String {
    items.reverse();
    let lines: Vec<_> = items
        .chunks(items_a_line)
        .map(|line| line.join(", "))
        .collect();
    match &lines[..] {
        [only] => format!("{{{only}}}"),
        _ => format!("{{\n    {}\n  }}", lines.join(",\n    ")),
    }
}

/// A constant of `width` bits, in hex.
pub fn literal(width: usize, value: &Value) -> String {
    format!("{width}'h{}", Domain::Bits(width).format(value))
}

fn table_module(name: &str, table: &Table) -> String {
    let (inputs, outputs) = (table.input_bits(), table.output_bits());
    let case = |(x, y): (usize, &u16)| format!("      {inputs}'h{x:x}: y = {outputs}'h{y:x};\n");
    let cases: String = table.entries().iter().enumerate().map(case).collect();
    format!(
        "\nmodule {name} (\n    input  wire [{}:0] x,\n    output reg  [{}:0] y\n);\n  \
         always @* begin\n    case (x)\n{cases}      default: y = {outputs}'bx;\n    endcase\n  \
         end\nendmodule\n",
        inputs - 1,
        outputs - 1,
    )
}

fn arithmetic(modulus: &Value) -> String {
    let width = modulus.bit_length();
    let modulus = literal(width, modulus);
    format!(
        "  localparam integer W = {width};
  localparam [W-1:0] P = {modulus};

  function [W-1:0] reduce(input [2*W-1:0] whole);
    reg [W-1:0] unused_zeros;
    {{unused_zeros, reduce}} = whole % {{{{W{{1'b0}}}}, P}};
  endfunction

  function [W-1:0] add(input [W-1:0] a, input [W-1:0] b);
    add = reduce({{{{W{{1'b0}}}}, a}} + {{{{W{{1'b0}}}}, b}});
  endfunction

  function [W-1:0] multiply(input [W-1:0] a, input [W-1:0] b);
    multiply = reduce(a * b);
  endfunction

  function [W-1:0] power(input [W-1:0] base, input integer exponent);
    integer i;
    begin
      power = base;
      for (i = 1; i < exponent; i = i + 1) power = multiply(power, base);
    end
  endfunction
"
    )
}
