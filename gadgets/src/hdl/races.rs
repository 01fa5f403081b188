//! Finds a register that is assigned with `=`, and read by another clocked block or through a wire.
//! Whether the reader sees its old value or its new one is then up to the simulator.

use std::collections::HashMap;

use super::{Design, Error};

pub fn refuse_any(design: &Design) -> Result<(), Error> {
    let mut writers = HashMap::new();
    for block in &design.blocks {
        let blocking = block.registers.iter().filter(|one| one.is_blocking);
        writers.extend(blocking.map(|register| (register.output, &block.place)));
    }
    if writers.is_empty() {
        return Ok(());
    }
    let mut is_seen = vec![false; design.gates.len()];
    for block in &design.blocks {
        let mut nets = block.inputs.clone();
        while let Some(net) = nets.pop() {
            if let Some(writer) = writers.get(&net) {
                return Err(Error::Refused(format!(
                    "{writer}: this block assigns a register with = and the block at {} reads \
                     what comes of it, which is a race; assign it with <=",
                    block.place
                )));
            }
            if !std::mem::replace(&mut is_seen[net as usize], true) {
                design.gates[net as usize].operands(|operand| nets.push(operand));
            }
        }
    }
    Ok(())
}
