//! Prints a program as C99. The AND and the refresh are printed once each, and a sum is a loop over
//! the shares, so the file grows with the circuit plus the square of the shares.

use super::gadget::{Gadget, Operation};
use super::program::{Action, Place, Program, Step};

const RANDOM: &str = "uint32_t (*random)(void)";

const BARRIER: &str = r#"/* Hides a value from the optimiser, which would otherwise regroup the operations
 * and compute a secret. Shares in memory are volatile, so that no two are moved
 * in one register. */
static inline uint32_t masked_hide(uint32_t x)
{
#if defined(__GNUC__) || defined(__clang__)
    __asm__ __volatile__("" : "+r"(x));
    return x;
#else
    volatile uint32_t hidden = x;
    return hidden;
#endif
}"#;

pub fn file(program: &Program, shares: usize) -> String {
    let signature = format!(
        "void masked_sbox(uint32_t out[][{shares}], const uint32_t in[][{shares}], {RANDOM})"
    );
    let mut parts = vec![
        header(program, shares),
        "#include <stdint.h>".into(),
        format!("{signature};"),
    ];
    let steps = || program.steps.iter();
    // Compilers warn of whatever is unused.
    if steps().any(|step| step.action != Action::Sum || step.operands.len() > 1) {
        parts.push(BARRIER.into());
    }
    if steps().any(|step| step.operands.contains(&Place::One)) {
        parts.push(format!(
            "static const uint32_t masked_one[{shares}] = {{0xffffffffu}};"
        ));
    }
    parts.push(function(
        "static void masked_copy(volatile uint32_t *c, const volatile uint32_t *a)",
        for_each_share(shares, sum("c[i]", vec!["a[i]".into()])),
    ));
    if program.count(Action::Refresh) > 0 {
        parts.push(gadget_function("masked_refresh", &Gadget::refresh(shares)));
    }
    if program.count(Action::And) > 0 {
        parts.push(gadget_function("masked_and", &Gadget::and(shares)));
    }
    let mut body = vec![format!(
        "volatile uint32_t w[{} * {shares}];",
        work_places(program)
    )];
    if steps().all(|step| step.action == Action::Sum) {
        body.push("(void)random;".into());
    }
    body.extend(steps().flat_map(|step| statement(step, shares)));
    parts.push(function(&signature, body));
    parts.join("\n\n") + "\n"
}

fn header(program: &Program, shares: usize) -> String {
    format!(
        "\
/* A masked S-box from {inputs} bits to {outputs}, with {shares} shares. Written by keyproof sbox.
 *
 * in[i] and out[i] hold bit i of 32 S-boxes side by side, as shares whose XOR is
 * the value. Bit 0 is the least significant. out may be the same array as in.
 * Share the inputs uniformly. random is called {words} times, and must return a
 * fresh, uniform, secret word each time.
 *
 * The code is probing secure at order {order}, and composes with itself and with
 * sharewise linear layers (it is PINI). That covers single values only: not
 * transitions in registers or on buses, glitches or faults. Check your compiler's
 * output, and measure your device. Shares are left on the stack, in an array of
 * {bytes} bytes and in spilled registers. */",
        inputs = program.inputs,
        outputs = program.outputs,
        words = program.unrolled(shares).random_words(),
        order = shares - 1,
        bytes = 4 * shares * work_places(program),
    )
}

fn work_places(program: &Program) -> usize {
    let end = |step: &Step| match step.target {
        Place::Work(index) => index + 1,
        _ => 0,
    };
    program.steps.iter().map(end).max().unwrap_or(0)
}

/// A pointer to the shares.
fn sharing(place: Place, shares: usize) -> String {
    match place {
        Place::One => "masked_one".into(),
        Place::In(index) => format!("in[{index}]"),
        Place::Work(index) => format!("&w[{index} * {shares}]"),
        Place::Out(index) => format!("out[{index}]"),
    }
}

/// Share `i`, where `s` is `&w[i]`. Given `w[index][i]`, GCC would compute each address afresh.
fn share(place: Place, shares: usize) -> String {
    match place {
        Place::Work(index) => format!("s[{index} * {shares}]"),
        _ => format!("{}[i]", sharing(place, shares)),
    }
}

fn statement(step: &Step, shares: usize) -> Vec<String> {
    let places = [&step.target].into_iter().chain(&step.operands);
    let arguments = Vec::from_iter(places.map(|&place| sharing(place, shares))).join(", ");
    match step.action {
        Action::And => vec![format!("masked_and({arguments}, random);")],
        Action::Refresh => vec![format!("masked_refresh({arguments}, random);")],
        Action::Sum if step.operands.len() == 1 => vec![format!("masked_copy({arguments});")],
        Action::Sum => {
            let terms = step.operands.iter().map(|&term| share(term, shares));
            let mut body = vec!["volatile uint32_t *s = &w[i];".into()];
            body.extend(sum(&share(step.target, shares), terms.collect()));
            for_each_share(shares, body)
        }
    }
}

fn sum(target: &str, terms: Vec<String>) -> Vec<String> {
    operations(&Gadget::sum(terms.len()), terms, |_| target.into())
}

fn for_each_share(shares: usize, body: Vec<String>) -> Vec<String> {
    let mut lines = vec![format!("for (int i = 0; i < {shares}; i++) {{")];
    lines.extend(indented(body));
    lines.push("}".into());
    lines
}

fn gadget_function(name: &str, gadget: &Gadget) -> String {
    let (mut parameters, mut words) = (String::new(), Vec::new());
    for operand in ('a'..).take(gadget.operands) {
        parameters += &format!("const volatile uint32_t *{operand}, ");
        words.extend((0..gadget.shares).map(|i| format!("{operand}[{i}]")));
    }
    function(
        &format!("static void {name}(volatile uint32_t *c, {parameters}{RANDOM})"),
        operations(gadget, words, |i| format!("c[{i}]")),
    )
}

/// One statement for each operation, and then one that stores each result.
fn operations(
    gadget: &Gadget,
    words: Vec<String>,
    target: impl Fn(usize) -> String,
) -> Vec<String> {
    let mut lines = Vec::new();
    let results = gadget.run(words, |operation| {
        let value = match operation {
            Operation::Constant(bit) => format!("{:#x}u", u32::from(bit).wrapping_neg()),
            Operation::Random => "random()".into(),
            Operation::Xor(a, b) => format!("masked_hide({a} ^ {b})"),
            Operation::And(a, b) => format!("masked_hide({a} & {b})"),
        };
        let word = format!("t{}", lines.len());
        lines.push(format!("uint32_t {word} = {value};"));
        word
    });
    let stores = results.iter().enumerate();
    lines.extend(stores.map(|(i, word)| format!("{} = {word};", target(i))));
    lines
}

fn function(signature: &str, body: Vec<String>) -> String {
    format!("{signature}\n{{\n{}\n}}", indented(body).join("\n"))
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.iter().map(|line| format!("    {line}")).collect()
}
