//! The VHDL testbench, under GHDL.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Core;
use super::simulation::{RESULTS, STIMULUS, Widths, binary};
use super::wiring::bits_of;
use crate::equivalence::Error;
use crate::equivalence::tool::{GHDL, Job, Scratch, printable};

const BENCH: &str = "keyproof_bench";

/// GHDL's option for an edition of the language.
#[derive(Clone, Copy)]
pub struct Standard(&'static str);

/// The width of each port that is a vector, by its name in lower case.
type Vectors = HashMap<String, usize>;

fn testbench(core: &Core, widths: Widths, vectors: &Vectors) -> Result<String, Error> {
    let Widths {
        key_port: key,
        block,
        states,
        ..
    } = widths;
    let (top, ports) = (&core.top, &core.ports);
    let each = core.parameters.iter();
    let generics: Vec<_> = each.map(|g| format!("{} => {}", g.name, g.value)).collect();
    let generics = match generics.is_empty() {
        true => String::new(),
        false => format!("generic map ({})", generics.join(", ")),
    };
    let connect = |(port, signal): &(&str, &str)| format!("{port} => {signal}");
    let mut connections: Vec<_> = core.connections().iter().map(connect).collect();
    for tie in &core.ties {
        let width = vectors.get(&tie.name.to_ascii_lowercase());
        let (quote, width) = width.map_or(('\'', 1), |&width| ('"', width));
        let digits = binary(&bits_of(&tie.number_of_width(width)?, width));
        connections.push(connect(&(&tie.name, &format!("{quote}{digits}{quote}"))));
    }
    let connections = connections.join(", ");

    let when = |wanted: bool, statement| if wanted { statement } else { "" };
    let show_states = when(ports.states.is_some(), r#"show("states", states);"#);
    let one_block = match &core.clock {
        None => "wait for 1000 ns;".to_owned(),
        Some(clock) => {
            let reset = when(ports.has_reset(), "reset <= '1'; tick; tick; reset <= '0';");
            let latency = clock.latency;
            let load = when(ports.load.is_some(), "load <= '1'; tick; load <= '0';");
            let signal = core.ready_signal();
            let ready = ports.ready.as_ref().map_or(String::new(), |_| {
                format!(
                    r#"wait for 250 ns;
      for edge in 1 to {latency} loop exit when {signal} /= '0'; tick; end loop;
      show("ready", (0 => {signal}));"#
                )
            });
            let wait_for_done = when(ports.done.is_some(), "exit when done /= '0';");
            let show_done = when(ports.done.is_some(), r#"show("done", (0 => done));"#);
            format!(
                r#"{reset} {load} {ready} start <= '1';
      for edge in 1 to {latency} loop
        tick;
        start <= '0';
        wait for 250 ns;
        if strobe = '1' then show("state", state); end if;
        {wait_for_done}
      end loop;
      {show_done}"#
            )
        }
    };

    Ok(format!(
        r#"library ieee;
use ieee.std_logic_1164.all;
use std.textio.all;

entity {BENCH} is
end entity;

architecture bench of {BENCH} is
  signal key : std_logic_vector({key} - 1 downto 0) := (others => '0');
  signal data_in : std_logic_vector({block} - 1 downto 0) := (others => '0');
  signal data_out, state : std_logic_vector({block} - 1 downto 0);
  signal states : std_logic_vector({states} - 1 downto 0);
  signal clock, start, load, reset : std_logic := '0';
  signal reset_n : std_logic := '1';
  signal strobe, done, ready : std_logic;
begin
  dut : entity work.{top} {generics}
    port map ({connections});

  reset_n <= not reset;

  process
    file stimulus : text open read_mode is "{STIMULUS}";
    file results : text open write_mode is "{RESULTS}";
    variable pair : line;
    variable next_key : bit_vector(key'range);
    variable next_input : bit_vector(data_in'range);

    procedure show(word : string; value : std_logic_vector) is
      constant letters : string(1 to 9) := "UX01ZWLH-";
      variable shown : line;
    begin
      write(shown, word & ' ');
      for i in value'range loop
        write(shown, letters(std_logic'pos(value(i)) + 1));
      end loop;
      writeline(results, shown);
    end procedure;

    procedure tick is
    begin
      wait for 250 ns; clock <= '1';
      wait for 500 ns; clock <= '0';
      wait for 250 ns;
    end procedure;
  begin
    while not endfile(stimulus) loop
      readline(stimulus, pair);
      read(pair, next_key);
      read(pair, next_input);
      key <= to_stdlogicvector(next_key);
      data_in <= to_stdlogicvector(next_input);
      {one_block}
      {show_states}
      show("output", data_out);
    end loop;
    file_close(results);
    wait;
  end process;
end architecture;
"#
    ))
}

pub fn ghdl<'a>(scratch: &'a Scratch, command: &str, standard: Standard) -> Job<'a> {
    let options = [command, standard.0, "-fsynopsys", "-frelaxed"];
    scratch.job(GHDL).args(options)
}

/// Lets GHDL order the files, and returns what it printed. It tries VHDL-2008, then VHDL-93, which
/// reserves fewer words.
pub fn analyse(
    files: &[PathBuf],
    top: &str,
    scratch: &Scratch,
) -> Result<(Standard, String), Error> {
    let attempt = |standard| {
        ghdl(scratch, "-i", standard).args(files).run()?;
        Ok((standard, ghdl(scratch, "-m", standard).arg(top).run()?))
    };
    match attempt(Standard("--std=08")) {
        Err(first @ Error::ToolFailed { .. }) => attempt(Standard("--std=93c")).map_err(|_| first),
        other => other,
    }
}

/// GHDL only warns of a component that has no entity, and leaves its outputs at U.
pub fn unbound_component(log: &str) -> Option<String> {
    let warning = log.lines().find(|line| line.contains("is not bound"))?;
    let (place, _) = warning.split_once(":warning")?;
    let name = warning
        .split("component ")
        .nth(1)?
        .split_whitespace()
        .next()?;
    Some(printable(&format!(
        "{place}: the component {name} has no entity; add its file to --rtl"
    )))
}

pub fn generic_options(core: &Core) -> impl Iterator<Item = String> {
    core.parameters
        .iter()
        .map(|one| format!("-g{}={}", one.name, one.value.trim_matches('"')))
}

/// VHDL connects only equal widths. GHDL tells them in the head of a waveform of the core alone.
fn vectors(core: &Core, standard: Standard, scratch: &Scratch) -> Result<Vectors, Error> {
    let wanted = core
        .port_names()
        .into_iter()
        .map(|port| format!("/{}/{port}\n", core.top).to_ascii_lowercase());
    scratch.write(
        "ports",
        format!("$ version 1.1\n{}", wanted.collect::<String>()),
    )?;
    scratch.write("ports.vcd", "")?;
    let job = ghdl(scratch, "-r", standard)
        .arg(&core.top)
        .args(generic_options(core));
    let options = [
        "--vcd=ports.vcd",
        "--read-wave-opt=ports",
        "--stop-time=0ns",
        "--stop-delta=1",
    ];
    // Whatever stops this run, the testbench meets too, and reports.
    _ = job.args(options).arg("--ieee-asserts=disable").run();
    let vector = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["$var", _, width, _, name, ..] => {
            Some((name.split_once('[')?.0.to_owned(), width.parse().ok()?))
        }
        _ => None,
    };
    Ok(encoding_rs::UTF_8
        .decode(&scratch.take("ports.vcd")?)
        .0
        .lines()
        .filter_map(vector)
        .collect())
}

/// Sets the width of the key's port. Also returns the message for a component with no entity.
pub fn compile(
    core: &Core,
    widths: &mut Widths,
    scratch: &Scratch,
) -> Result<(Standard, Option<String>), Error> {
    let (standard, log) = analyse(&core.sources(scratch)?, &core.top, scratch)?;
    let vectors = vectors(core, standard, scratch)?;
    widths.key_port = vectors
        .get(&core.ports.key.to_ascii_lowercase())
        .copied()
        .unwrap_or(widths.key);
    let bench = scratch.write("bench.vhd", testbench(core, *widths, &vectors)?)?;
    ghdl(scratch, "-i", standard).arg(bench).run()?;
    ghdl(scratch, "-m", standard).arg(BENCH).run()?;
    Ok((standard, unbound_component(&log)))
}

pub fn job(scratch: &Scratch, standard: Standard) -> Job<'_> {
    let options = [
        "--assert-level=error",
        "--ieee-asserts=disable",
        "--unbuffered",
    ];
    ghdl(scratch, "-r", standard).arg(BENCH).args(options)
}
