//! Writes the body of a random probe. Now and then it holds something that tools read differently.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PRELUDE: &str = "wire signed [3:0] s = t ^ u; wire [0:3] d = u;
reg [3:0] rom [0:3]; initial begin rom[0] = 9; rom[1] = 4; rom[2] = 14; rom[3] = 3; end
function [4:0] f(input [3:0] a, input signed [2:0] b); if (a[0]) f = a + b; else f = b; endfunction
";

struct Writer {
    random: ChaCha8Rng,
    /// How many words were picked, and which pick takes the next word instead.
    picks: usize,
    mutated: usize,
    signals: Vec<String>,
}

/// A mutant differs in one operator, name, number or keyword.
pub fn module(seed: u64, is_mutant: bool) -> String {
    let write = |mutated| {
        let mut writer = Writer {
            random: ChaCha8Rng::seed_from_u64(seed),
            picks: 0,
            mutated,
            signals: ["t", "u", "s"].map(String::from).into(),
        };
        let items: String = (0..3).map(|number| writer.item(number)).collect();
        let text =
            format!("{PRELUDE}{items}assign y = r0 ^ r1 ^ r2 ^ r0 >> 4 ^ r1 >> 4 ^ r2 >> 4;");
        (text, writer.roll(writer.picks))
    };
    let (text, mutated) = write(usize::MAX);
    if is_mutant { write(mutated).0 } else { text }
}

impl Writer {
    fn roll(&mut self, sides: usize) -> usize {
        self.random.gen_range(0..sides as u32) as usize
    }

    fn is_hazard(&mut self) -> bool {
        self.roll(25) == 0
    }

    fn pick(&mut self, words: &str) -> String {
        let words: Vec<_> = words.split(' ').collect();
        let index = self.roll(words.len()) + usize::from(self.picks == self.mutated);
        self.picks += 1;
        words[index % words.len()].into()
    }

    fn signal(&mut self) -> String {
        self.pick(&self.signals.join(" "))
    }

    fn index(&mut self) -> String {
        let signal = self.signal();
        match self.is_hazard() {
            true => self.pick(&format!(
                "{signal} $signed({signal}[1:0]) {signal}[1:0]-1 4"
            )),
            false => self.pick(&format!("{signal}[1:0] {signal}[3:2] {signal}[2] 1 3")),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 {
            return match self.roll(12) {
                0 if self.is_hazard() => self.pick("1'bx 4'bx1x0 2'bz1"),
                // A number without a size would make a divider of 32 bits, which is slow.
                0 | 1 => self.pick("2'd0 5'sd5 -3'sd3 1'b1 3'd6 4'sb1010 6'h2b"),
                2 => format!("{}[{}]", self.signal(), self.index()),
                3 => format!("{}[{}]", self.pick("rom d"), self.index()),
                4 => format!(
                    "{}[{}{}]",
                    self.signal(),
                    self.pick("t[0]+ u[3]+ {1'b1,t[1]}-"),
                    ":2"
                ),
                _ => self.signal(),
            };
        }
        let [a, b] = [depth - 1, self.roll(depth)].map(|depth| self.expression(depth));
        match self.roll(12) {
            0 => format!("({}({a}))", self.pick("~ - ! & | ^ ~^ $signed $unsigned")),
            1 => format!("({} ? {a} : {b})", self.expression(0)),
            2 => format!("({{{}[2:1], {}}} ^ {a})", self.signal(), self.signal()),
            3 => format!("f({a}, {b})"),
            4 if self.is_hazard() => format!("({a} {} {b})", self.pick("/ %")),
            4 => format!("({a} {} ({} | 2'sb01))", self.pick("/ %"), self.signal()),
            5 => format!("({a} {} {})", self.pick("<< >> >>> <<<"), self.index()),
            6 | 7 => format!("({a} {} {b})", self.pick("== != < <= > >= === !== && ||")),
            _ => format!("({a} {} {b})", self.pick("+ - * & | ^ ~^")),
        }
    }

    fn statement(&mut self, depth: usize, target: &str, sign: &str) -> String {
        let inner = |writer: &mut Self| writer.statement(depth - 1, target, sign);
        match self.roll(if depth == 0 { 4 } else { 9 }) {
            0 => format!("{target}[{}] {sign} {};", self.index(), self.expression(1)),
            1 => {
                let (index, direction) = (self.index(), self.pick("+: +: +: -:"));
                format!(
                    "{target}[{index} {direction} 2] {sign} {};",
                    self.expression(1)
                )
            }
            2 | 3 => format!("{target} {sign} {};", self.expression(2)),
            4 => format!("if ({}) begin {} end", self.expression(1), inner(self)),
            5 => format!(
                "if ({}) begin {} end else {}",
                self.expression(1),
                inner(self),
                inner(self)
            ),
            6 => {
                let (end, value) = (self.pick("2 3 4"), self.expression(1));
                let counter = format!("{target}_i");
                format!(
                    "for ({counter} = 0; {counter} < {end}; {counter} = {counter} + 1) \
                     {target}[{counter}] {sign} ({value} >> {counter}) ^ {counter}[0];"
                )
            }
            _ => {
                let (keyword, wild) =
                    [("case", "6"), ("casez", "4'b1??0"), ("casex", "4'b?z01")][self.roll(3)];
                let claim = match self.is_hazard() {
                    true => format!("/* synopsys {} */", self.pick("full_case parallel_case")),
                    false => String::new(),
                };
                let mut text = format!("{keyword} ({}) {claim}", self.signal());
                for _ in 0..=self.roll(3) {
                    let label = match self.is_hazard() {
                        true => self.pick("4'b1?0? 4'b00x1 4'bz"),
                        false => self.pick(&format!("0 3 4'd9 -2 4'sb1111 1,8 u {wild} {wild}")),
                    };
                    text += &format!(" {label}: {}", inner(self));
                }
                if self.roll(2) == 0 {
                    text += &format!(" default: {}", inner(self));
                }
                text + " endcase"
            }
        }
    }

    /// Declares and drives one signal, from those before it.
    fn item(&mut self, number: usize) -> String {
        let name = format!("r{number}");
        let shape = self.pick("[3:0] [5:0] [7:0] signed[3:0] signed[6:0]");
        let text = match self.roll(7) {
            0 | 1 => {
                let (right, other) = (self.expression(3), self.expression(1));
                let driver = match (self.is_hazard(), self.roll(2)) {
                    (true, 0) => format!("assign {name} = {right}, {name} = {other};"),
                    (true, _) => format!(
                        "\n`ifdef SYNTHESIS\nassign {name} = {other};\n`else\nassign {name} = {right};\n`endif"
                    ),
                    _ => format!("assign {name} = {right};"),
                };
                format!("wire {shape} {name}; {driver}")
            }
            kind => {
                let left_out = usize::from(self.is_hazard());
                let listed = self.signals[left_out..].join(" or ");
                let (events, sign) = match kind {
                    2 => (format!("({listed} or d)"), "="),
                    3 => ("(posedge clk)".into(), "<="),
                    _ => ("*".into(), "="),
                };
                let mut body = format!("{name} {sign} {};", self.signal());
                if self.is_hazard() {
                    body.clear();
                }
                for _ in 0..=self.roll(2) {
                    body += &format!("\n  {}", self.statement(2, &name, sign));
                }
                let counter = self.pick("integer reg[2:0]");
                format!("reg {shape} {name}; {counter} {name}_i; always @{events} begin {body} end")
            }
        };
        self.signals.push(name);
        text + "\n"
    }
}
