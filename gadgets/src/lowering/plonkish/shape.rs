//! How many columns of each kind a circuit has, and which gates.

use std::sync::Arc;

use super::layers::Layers;
use crate::Error;
use crate::netlist::{Gate, Netlist, Table};
use crate::tuning::LayoutTuning;

/// Pallas's modulus is above 2^254, so lanes that total this many bits cannot wrap.
const TRACK_BITS: usize = 253;
/// halo2 keeps five rows for blinding, and one more to end its permutation.
const RESERVED_ROWS: usize = 6;
/// The power gate's operands.
const MIN_OPERANDS: usize = 4;
/// Rows times columns. A prover needs about 300 bytes for each.
const MAX_CELLS: usize = 1 << 24;

#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    /// Columns that hold any bit or element.
    pub(super) operands: usize,
    /// XORs that can end in one row.
    pub(super) lanes: usize,
    /// Running sums side by side.
    pub(super) tracks: usize,
    /// The width of a lane, which holds the sum of the longest XOR.
    pub(super) lane_bits: usize,
    pub(super) tables: Vec<Arc<Table>>,
    pub(super) exponents: Vec<u64>,
}

pub(super) fn k_for(rows: usize) -> u32 {
    (rows + RESERVED_ROWS).next_power_of_two().ilog2().max(4)
}

impl Shape {
    /// Tries each shape on an estimate of its rows.
    pub(super) fn choose(plan: &Netlist, layers: &Layers) -> Result<Self, Error> {
        let mut shape = Self {
            lane_bits: layers.longest().max(2).ilog2() as usize + 1,
            ..Self::default()
        };
        // Rows that may fill the gaps among the sums, rows that may not, and linear relations.
        let (mut fillers, mut relations) = (0, vec![1]);
        relations.extend(plan.inputs.iter().map(|port| port.bits().len()));
        relations.extend(plan.outputs.iter().flat_map(|port| port.bits()).map(|_| 1));
        for node in &plan.nodes {
            match &node.gate {
                Gate::Table(table, _) if !shape.tables.contains(table) => {
                    shape.tables.push(Arc::clone(table))
                }
                Gate::Power(_, exponent) if !shape.exponents.contains(exponent) => {
                    shape.exponents.push(*exponent)
                }
                Gate::Unpack(_, width) => relations.extend([*width, 1]),
                Gate::Pack(bits) => relations.push(bits.len() + 1),
                _ => {}
            }
            fillers += usize::from(matches!(
                node.gate,
                Gate::Table(..) | Gate::Power(..) | Gate::Product(..)
            ));
        }
        let sums = super::place::standalone_sums(plan);
        relations.extend(
            sums.iter()
                .filter(|&&standalone| standalone)
                .map(|_| MIN_OPERANDS),
        );
        let widths = shape
            .tables
            .iter()
            .map(|table| table.input_bits() + table.output_bits());
        let narrowest = widths.fold(MIN_OPERANDS, usize::max);

        let tuning = &plan.tuning.layout;
        let whole_layer = layers
            .widest()
            .div_ceil(shape.lanes_per_track())
            .clamp(1, tuning.max_tracks);
        let mut candidates = Vec::new();
        for tracks in (1..=whole_layer).filter(|&tracks| tracks <= 2 || tracks == whole_layer) {
            let groups = layers.groups(tracks * shape.lanes_per_track());
            let groups: Vec<_> = groups
                .map(|group| (group.terms.len(), group.xors.len()))
                .collect();
            let lane_counts = if groups.is_empty() {
                0..=0
            } else {
                1..=tuning.max_lanes
            };
            for (operands, lanes) in (narrowest..=tuning.max_operands.max(narrowest))
                .flat_map(|o| lane_counts.clone().map(move |l| (o, l)))
            {
                let term_rows = groups
                    .iter()
                    .map(|(terms, _)| terms.div_ceil(operands))
                    .sum::<usize>();
                let group_rows = groups
                    .iter()
                    .map(|(terms, xors)| terms.div_ceil(operands).max(xors.div_ceil(lanes)));
                let relation_rows = relations
                    .iter()
                    .map(|cells| cells.div_ceil(operands))
                    .sum::<usize>();
                let rows = group_rows.sum::<usize>().max(term_rows + fillers) + relation_rows + 1;
                let candidate = Self {
                    operands,
                    lanes,
                    tracks,
                    ..shape.clone()
                };
                let k = k_for(rows.max(shape.table_rows()));
                if candidate.columns() << k <= MAX_CELLS {
                    candidates.push((candidate.cost_per_row(tuning) << k, candidate));
                }
            }
        }
        let cheapest = candidates.into_iter().min_by_key(|(cost, _)| *cost);
        let too_large =
            || Error::TooLarge(format!("halo2 is limited to 2^{} cells", MAX_CELLS.ilog2()));
        cheapest.map(|(_, shape)| shape).ok_or_else(too_large)
    }

    /// The work of deriving a key and proving, in hundredths of a commitment to a full column.
    fn cost_per_row(&self, tuning: &LayoutTuning) -> usize {
        tuning.opening_cost
            + tuning.copied_cost * (self.operands + self.lanes)
            + tuning.lookup_cost * self.lanes
            + tuning.sum_cost * self.tracks
            + tuning.column_cost * self.columns()
    }

    fn columns(&self) -> usize {
        (self.tracks + 2) * (self.operands + self.lanes + 1)
    }

    pub(super) fn lanes_per_track(&self) -> usize {
        TRACK_BITS / self.lane_bits
    }

    /// Half of a lane's value is below this.
    pub(super) fn half_range(&self) -> u64 {
        1 << (self.lane_bits - 1)
    }

    /// The rows of the longer lookup table, and the one that halo2 pads it from.
    pub(super) fn table_rows(&self) -> usize {
        let entries = 1 + self
            .tables
            .iter()
            .map(|table| table.entries().len())
            .sum::<usize>();
        1 + entries.max(self.half_range() as usize)
    }
}
