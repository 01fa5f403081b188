//! Writes a netlist as a Verilog module.
