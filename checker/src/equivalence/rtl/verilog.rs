//! The Verilog testbench, under Icarus or Verilator.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use keyproof_gadgets::verilog::literal;

use super::Core;
use super::simulation::{RESULTS, STIMULUS, Widths};
use crate::equivalence::Error;
use crate::equivalence::tool::{IVERILOG, Job, Scratch, VERILATOR, VVP};

const BENCH: &str = "keyproof_bench";

/// `#(.NAME(VALUE), ...)`, or nothing.
pub fn parameter_overrides(core: &Core) -> String {
    let each = core.parameters.iter();
    let list: Vec<_> = each.map(|p| format!(".{}({})", p.name, p.value)).collect();
    match list.is_empty() {
        true => String::new(),
        false => format!("#({})", list.join(", ")),
    }
}

fn testbench(core: &Core, widths: Widths) -> Result<String, Error> {
    let Widths {
        key_port: key,
        block,
        states,
        ..
    } = widths;
    let (top, ports) = (&core.top, &core.ports);
    let (input, output) = core.input_and_output();
    let overrides = parameter_overrides(core);
    let connect = |(port, signal): &(&str, &str)| format!(".{port}({signal})");
    let mut connections: Vec<_> = core.connections().iter().map(connect).collect();
    for tie in &core.ties {
        let number = tie.number()?;
        connections.push(connect(&(
            &tie.name,
            &literal(number.bit_length().max(1), &number),
        )));
    }
    let connections = connections.join(", ");

    // Ports are read inside the core, where they have their declared widths.
    let show = |word: &str, port: &str| format!("$fdisplay(results, \"{word} %b\", dut.{port});");
    let show_if_named = |word, port: &Option<String>| show_port(port, |port| show(word, port));
    let mut shown = vec![show("key", &ports.key), show("input", input)];
    shown.extend(
        core.ties
            .iter()
            .enumerate()
            .map(|(index, tie)| show(&format!("tie{index}"), &tie.name)),
    );
    shown.extend([
        show_if_named("done", &ports.done),
        show_if_named("states", &ports.states),
        show("output", output),
    ]);
    let shown = shown.join("\n      ");

    // Icarus only warns of a parameter that the core lacks. Reading it makes that an error.
    let touch = |name: &str| format!("$display(\"%0d\", dut.{name});");
    let parameters: String = core.parameters.iter().map(|p| touch(&p.name)).collect();

    let apply = "key = next_key; data_in = next_input;";
    let one_block = match &core.clock {
        // Passing through X shows up a latch, and lets an unrolled core settle in one wave.
        None => format!(
            "`ifndef VERILATOR\n      key = 'bx; data_in = 'bx; #1000;\n      `endif\n      \
             {apply} #1000;"
        ),
        Some(clock) => {
            let reset = if ports.has_reset() {
                "reset = 1; tick; tick; reset = 0;"
            } else {
                ""
            };
            let state = show_port(&ports.state, |port| {
                format!("if (strobe === 1'b1) {}", show("state", port))
            });
            let latency = clock.latency;
            let load = show_port(&ports.load, |_| "load = 1; tick; load = 0;".into());
            let ready = show_port(&ports.ready, |port| {
                let (signal, shown) = (core.ready_signal(), show("ready", port));
                format!(
                    "#250; for (edges = 0; edges < {latency} && {signal} === 1'b0; edges = edges + 1) tick; {shown}"
                )
            });
            let waits = show_port(&ports.done, |_| "&& (edges == 0 || done === 1'b0)".into());
            format!(
                "{apply} {reset} {load} {ready} start = 1;\n      \
                 for (edges = 0; edges < {latency} {waits}; edges = edges + 1) begin\n        \
                 tick; start = 0; #250; {state}\n      \
                 end"
            )
        }
    };

    Ok(format!(
        r#"`timescale 1ns / 1ps
module {BENCH};
  reg [{key}-1:0] key, next_key;
  reg [{block}-1:0] data_in, next_input;
  reg clock = 0, start = 0, load = 0, reset = 0;
  wire reset_n = !reset;
  wire [{block}-1:0] data_out, state;
  wire [{states}-1:0] states;
  wire strobe, done, ready;
  reg [8*1024-1:0] path;
  integer stimulus, results, edges;

  {top} {overrides} dut ({connections});

  task tick;
    begin #250 clock = 1; #500 clock = 0; #250; end
  endtask

  initial begin
    if ($test$plusargs("parameters")) begin {parameters} end
    if ($value$plusargs("{STIMULUS}=%s", path)) stimulus = $fopen(path, "r");
    if ($value$plusargs("{RESULTS}=%s", path)) results = $fopen(path, "w");
    #1000;
    while ($fscanf(stimulus, "%b %b\n", next_key, next_input) == 2) begin
      {one_block}
      {shown}
      $fflush(results);
    end
    $fclose(results);
    $finish;
  end
endmodule
"#
    ))
}

fn show_port(port: &Option<String>, statement: impl Fn(&str) -> String) -> String {
    port.as_deref().map(statement).unwrap_or_default()
}

/// The testbench comes first, so that a core with no `timescale` takes its one.
fn sources(core: &Core, widths: Widths, scratch: &Scratch) -> Result<Vec<OsString>, Error> {
    let mut arguments = Vec::new();
    for folder in core.include_folders() {
        let folder = Path::new(".").join(folder);
        arguments.push(joined(
            "-I",
            &path::absolute(&folder).map_err(Error::at(&folder))?,
        ));
    }
    arguments.extend(
        core.defines
            .iter()
            .map(|one| format!("-D{}={}", one.name, one.value).into()),
    );
    arguments.push(scratch.write("bench.v", testbench(core, widths)?)?.into());
    arguments.extend(
        core.sources(scratch)?
            .into_iter()
            .map(PathBuf::into_os_string),
    );
    Ok(arguments)
}

fn joined(prefix: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(prefix);
    argument.push(path);
    argument
}

/// Tries SystemVerilog, then Verilog-2005, in which `bit`, `byte` and `final` are still names.
fn in_either_language(attempt: impl Fn(bool) -> Result<String, Error>) -> Result<(), Error> {
    match attempt(true) {
        Err(first @ Error::ToolFailed { .. }) => attempt(false).map(drop).map_err(|_| first),
        other => other.map(drop),
    }
}

pub fn compile_with_icarus(core: &Core, widths: Widths, scratch: &Scratch) -> Result<(), Error> {
    let sources = sources(core, widths, scratch)?;
    in_either_language(|modern| {
        let language = if modern { "-g2012" } else { "-g2005" };
        let job = scratch.job(IVERILOG).in_current_folder();
        job.args([language, "-gstrict-expr-width", "-s", BENCH, "-o"])
            .arg(scratch.path("bench.vvp"))
            .args(&sources)
            .run()
    })
    .map_err(|error| missing_port(core, &error).unwrap_or(error))
}

/// Icarus words this mistake in terms of the testbench, which the user has never seen.
fn missing_port(core: &Core, error: &Error) -> Option<Error> {
    let Error::ToolFailed { log, .. } = error else {
        return None;
    };
    let mut ports = core.port_names().into_iter();
    let missing = ports.find(|port| log.contains(&format!("``{port}'' is not a port of dut.")));
    missing.map(Error::no_port)
}

pub fn compile_with_verilator(core: &Core, widths: Widths, scratch: &Scratch) -> Result<(), Error> {
    let sources = sources(core, widths, scratch)?;
    in_either_language(|modern| {
        let language = if modern { "1800-2017" } else { "1364-2005" };
        let job = scratch.job(VERILATOR).in_current_folder();
        job.args(["--binary", "-j", "0", "--no-MMD", "--top-module", BENCH])
            .args([
                "--default-language",
                language,
                "-Wno-fatal",
                "-Wno-lint",
                "-Wno-style",
            ])
            .args([
                "--x-assign",
                "unique",
                "--x-initial",
                "unique",
                "--unroll-count",
                "8192",
            ])
            .args([
                "-MAKEFLAGS",
                "-s OPT_FAST=-O0 OPT_GLOBAL=-O0",
                "-o",
                "bench",
                "--Mdir",
            ])
            .arg(scratch.path("verilated"))
            .args(&sources)
            .run()
    })
}

fn with_files<'a>(job: Job<'a>, scratch: &Scratch) -> Job<'a> {
    let file = |name| joined(&format!("+{name}="), &scratch.path(name));
    job.in_current_folder().args([STIMULUS, RESULTS].map(file))
}

pub fn icarus_job(scratch: &Scratch) -> Job<'_> {
    let job = scratch.job(VVP).arg("-N").arg(scratch.path("bench.vvp"));
    with_files(job, scratch)
}

/// `filling` is what unknown bits become: 0 zeros, 1 ones, 2 random.
pub fn verilator_job(scratch: &Scratch, filling: u8) -> Job<'_> {
    let job = scratch.job_at(VERILATOR, scratch.path("verilated/bench"));
    with_files(job, scratch).args([
        &format!("+verilator+rand+reset+{filling}"),
        "+verilator+seed+1",
    ])
}
