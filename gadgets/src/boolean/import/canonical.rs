//! Recognises one S-box in tables that differ by the order and the signs of their bits.
//!
//! Bits are sorted by their Walsh spectra, which neither order nor sign changes. A tie can leave
//! two forms of one S-box, which costs a second table and nothing else.

use crate::netlist::Table;

pub(super) struct Canonical {
    pub(super) entries: Vec<u16>,
    /// For each input of the canonical form, the table's input and whether it is negated.
    pub(super) inputs: Vec<(usize, bool)>,
}

impl Canonical {
    pub(super) fn of(table: &Table) -> Self {
        let (n, m) = (table.input_bits(), table.output_bits());
        let spectra: Vec<Vec<i32>> = (0..m).map(|output| spectrum(table, output)).collect();
        let signature = |output: usize, mask: usize| {
            let points = spectra[output]
                .iter()
                .enumerate()
                .filter(|(u, _)| u & mask == mask);
            sorted(points.map(|(u, value)| (u.count_ones(), value.abs())))
        };
        let mut inputs: Vec<usize> = (0..n).collect();
        inputs.sort_by_cached_key(|&i| sorted((0..m).map(|j| signature(j, 1 << i))));
        let mut outputs: Vec<usize> = (0..m).collect();
        outputs.sort_by_cached_key(|&j| {
            inputs
                .iter()
                .map(|i| signature(j, 1 << i))
                .collect::<Vec<_>>()
        });

        let permuted = |x: usize| {
            let entry = table.entries()[(0..n).map(|i| (x >> i & 1) << inputs[i]).sum::<usize>()];
            (0..m).map(|j| (entry >> outputs[j] & 1) << j).sum()
        };
        let permuted: &Vec<u16> = &(0..1 << n).map(permuted).collect();
        let signed = |signs: usize| (0..1 << n).map(move |x| permuted[x ^ signs] ^ permuted[signs]);
        let signs = (0..1 << n)
            .min_by(|&a, &b| signed(a).cmp(signed(b)))
            .unwrap_or(0);
        Self {
            entries: signed(signs).collect(),
            inputs: (0..n).map(|i| (inputs[i], signs >> i & 1 == 1)).collect(),
        }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}

fn spectrum(table: &Table, output: usize) -> Vec<i32> {
    let sign = |entry: &u16| 1 - 2 * i32::from(entry >> output & 1);
    let mut values: Vec<i32> = table.entries().iter().map(sign).collect();
    for half in (0..table.input_bits()).map(|bit| 1 << bit) {
        for x in (0..values.len()).filter(|x| x & half == 0) {
            let (low, high) = (values[x], values[x + half]);
            (values[x], values[x + half]) = (low + high, low - high);
        }
    }
    values
}
