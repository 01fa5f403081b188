//! A small module, as Icarus Verilog simulates it on every input and as keyproof reads it.

use std::path::Path;
use std::process::Command;

use keyproof_checker::equivalence::{Clock, Error, Finding, Implementation, check};
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::verilog;

use crate::support::Bench;

/// Its key is `t` and its plaintext `u`.
const CIPHER: &str = "lowmc-4-4-1-2";
const EDGES: u32 = 4;
/// The third order shows what keeps its value while only `t` changes.
const TESTBENCH: &str = r#"
    module bench;
      reg clk = 0; reg [7:0] x; wire [3:0] y; integer i;
      probe dut (.clk(clk), .t(x[3:0]), .u(x[7:4]), .y(y));
      initial for (i = 0; i < 768; i = i + 1) begin
        #10 x = i < 256 ? i * 37 : i < 512 ? {i[3:0], i[7:4]} : i;
        repeat (8) #10 clk = !clk;
        #10 $display("y %0d %b", x, y);
      end
    endmodule"#;

/// The body of a module from `t` and `u` to `y`, each of four bits. It starts on line 2.
pub struct Probe(pub String);

impl Probe {
    fn module(&self) -> String {
        let body = &self.0;
        format!("module probe (input clk, input [3:0] t, u, output [3:0] y);\n{body}\nendmodule\n")
    }

    pub fn is_clocked(&self) -> bool {
        self.0.contains("clk")
    }

    /// Entry `16 * u + t` is `y`, unless that has an X or depends on the inputs before.
    pub fn simulate(&self) -> Vec<Option<u8>> {
        let bench = Bench::new(CIPHER, Implementation::Rtl);
        let source = bench.file("bench.v", self.module() + TESTBENCH);
        let program = source.with_extension("vvp");
        let run = |command: &mut Command| {
            let output = command.output().unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{errors}\n{}", self.0);
            String::from_utf8(output.stdout).unwrap()
        };
        run(Command::new("iverilog")
            .args(["-g2012", "-gstrict-expr-width", "-s", "bench", "-o"])
            .args([&program, &source]));
        let mut seen = vec![Vec::new(); 256];
        for line in run(Command::new("vvp").arg("-n").arg(&program)).lines() {
            if let ["y", x, y] = line.split(' ').collect::<Vec<_>>()[..] {
                seen[x.parse::<usize>().unwrap()].push(u8::from_str_radix(y, 2).ok());
            }
        }
        let settled = |three: &Vec<Option<u8>>| three[0].filter(|_| three[..] == [three[0]; 3]);
        seen.iter().map(settled).collect()
    }

    /// The verdict on a core that is right just where `y` is this table's entry.
    pub fn prove(&self, table: &[u8]) -> Result<Finding, Error> {
        let mut bench = Bench::new(CIPHER, Implementation::Formal);
        let digits: String = table
            .iter()
            .rev()
            .map(|entry| format!("{entry:x}"))
            .collect();
        let top = format!(
            "module top (input clk, input [3:0] key, plaintext, output [3:0] ciphertext);
               localparam [1023:0] TABLE = 1024'h{digits};
               wire [3:0] right, y;
               lowmc_4_4_1_2 u_cipher (.key(key), .plaintext(plaintext), .ciphertext(right));
               probe u_probe (clk, key, plaintext, y);
               assign ciphertext = right ^ (y ^ TABLE[{{plaintext, key, 2'b0}}+:4]);
             endmodule\n{}",
            verilog::export(bench.cipher()).unwrap()
        );
        let files = vec![
            bench.file("probe.v", self.module()),
            bench.file("top.v", top),
        ];
        bench.core(files, "top").clock = self.is_clocked().then(|| Clock::new("clk", EDGES));
        bench.options.timeout = std::time::Duration::from_secs(20);
        Ok(check(&bench.options)?.ciphers.remove(0).results.remove(0))
    }

    /// The table of the imported circuit.
    pub fn import(&self) -> Result<Vec<u8>, keyproof_gadgets::Error> {
        let circuit = Circuit::from_verilog(&self.module(), Path::new("."), Some("probe"))?;
        let entry = |x: u64| {
            let y = &circuit.evaluate(&[0, x % 16, x / 16].map(Into::into))?[0];
            Ok((0..4).map(|bit| u8::from(y.bit(bit)) << bit).sum())
        };
        (0..256).map(entry).collect()
    }
}
