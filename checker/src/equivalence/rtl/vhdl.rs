//! The VHDL testbench, under GHDL.

use super::Core;
use super::simulation::{RESULTS, STIMULUS, Widths};
use crate::equivalence::Error;
use crate::equivalence::tool::{GHDL, Job, Scratch};

const BENCH: &str = "keyproof_bench";

/// GHDL's option for an edition of the language.
#[derive(Clone, Copy)]
pub struct Standard(&'static str);

fn testbench(core: &Core, widths: Widths) -> String {
    let Widths { key, block, states } = widths;
    let (top, ports) = (&core.top, &core.ports);
    let each = core.parameters.iter();
    let generics: Vec<_> = each.map(|g| format!("{} => {}", g.name, g.value)).collect();
    let generics = match generics.is_empty() {
        true => String::new(),
        false => format!("generic map ({})", generics.join(", ")),
    };
    let connect = |(port, signal): &(&str, &str)| format!("{port} => {signal}");
    let connections: Vec<_> = core.connections().iter().map(connect).collect();
    let connections = connections.join(", ");

    let when = |wanted: bool, statement| if wanted { statement } else { "" };
    let show_states = when(ports.states.is_some(), r#"show("states", states);"#);
    let one_block = match &core.clock {
        None => "wait for 1000 ns;".to_owned(),
        Some(clock) => {
            let reset = when(ports.has_reset(), "reset <= '1'; tick; tick; reset <= '0';");
            let latency = clock.latency;
            format!(
                r#"{reset} start <= '1';
      for edge in 1 to {latency} loop
        tick;
        start <= '0';
        if strobe = '1' then show("state", state); end if;
      end loop;
      wait for 250 ns;"#
            )
        }
    };

    format!(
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
  signal clock, start, reset, low : std_logic := '0';
  signal reset_n, high : std_logic := '1';
  signal strobe : std_logic;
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
    )
}

fn ghdl<'a>(scratch: &'a Scratch, command: &str, standard: Standard) -> Job<'a> {
    let options = [command, standard.0, "-fsynopsys", "-frelaxed"];
    scratch.job(GHDL).args(options)
}

/// Lets GHDL order the files. It tries VHDL-2008, then VHDL-93, which reserves fewer words.
pub fn compile(core: &Core, widths: Widths, scratch: &Scratch) -> Result<Standard, Error> {
    let mut files = core.sources(scratch)?;
    files.push(scratch.write("bench.vhd", testbench(core, widths))?);
    let attempt = |standard| {
        ghdl(scratch, "-i", standard).args(&files).run()?;
        ghdl(scratch, "-m", standard).arg(BENCH).run()?;
        Ok(standard)
    };
    match attempt(Standard("--std=08")) {
        Err(first @ Error::ToolFailed { .. }) => attempt(Standard("--std=93c")).map_err(|_| first),
        other => other,
    }
}

pub fn job(scratch: &Scratch, standard: Standard) -> Job<'_> {
    let options = [
        "--assert-level=error",
        "--ieee-asserts=disable",
        "--unbuffered",
    ];
    ghdl(scratch, "-r", standard).arg(BENCH).args(options)
}
