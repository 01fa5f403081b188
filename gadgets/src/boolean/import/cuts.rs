//! Finds the small sets of wires that determine a gate.
//!
//! Behind an S-box's last gate the circuit fans out to dozens of wires, and then narrows to the
//! S-box's inputs. A maximum flow finds such a waist without listing the cuts on the way.

use std::collections::hash_map::{Entry, HashMap};
use std::collections::{BinaryHeap, VecDeque};

use crate::boolean::{Circuit, Gate};

/// The widest table to look for.
pub(super) const MAX_LEAVES: usize = 8;

const SOURCE: usize = 0;
const SINK: usize = 1;
const UNBOUNDED: u32 = u32::MAX / 2;

pub(super) struct Cutter<'a> {
    circuit: &'a Circuit,
    /// Each wire's AND depth and depth. The inside of an S-box is later than its inputs by both.
    lateness: Vec<(u32, u32)>,
    /// The gates behind a seed that are looked at.
    cone_gates: usize,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(circuit: &'a Circuit, cone_gates: usize) -> Self {
        let depths = circuit.depths(Gate::is_and).into_iter();
        Self {
            circuit,
            cone_gates,
            lateness: depths.zip(circuit.depths(|_| true)).collect(),
        }
    }

    /// Ever wider cuts behind `seed`, each as far back as its width allows, and sorted.
    pub(super) fn cuts(&self, seed: usize) -> Vec<Vec<usize>> {
        let (mut network, wires, expanded) = self.cone(seed);
        let (mut cuts, mut inside, mut flow) = (Vec::new(), 0, 0);
        loop {
            network.connect(SOURCE, exit(inside), UNBOUNDED);
            let beyond = loop {
                match network.augment() {
                    Ok(()) if flow == MAX_LEAVES => return cuts,
                    Ok(()) => flow += 1,
                    Err(beyond) => break beyond,
                }
            };
            let is_leaf = |&i: &usize| beyond[exit(i)].is_some() && beyond[entry(i)].is_none();
            let leaves: Vec<usize> = (0..wires.len()).filter(is_leaf).collect();
            let mut cut: Vec<usize> = leaves.iter().map(|&i| wires[i]).collect();
            cut.sort_unstable();
            cuts.push(cut);
            let movable = leaves.into_iter().filter(|&i| expanded[i]);
            match movable.max_by_key(|&i| self.lateness[wires[i]]) {
                Some(latest) => inside = latest,
                None => return cuts,
            }
        }
    }

    /// The latest gates behind `seed`, as a network in which a wire carries one unit from the seed
    /// towards the inputs. With it come the wires, the seed first, and whether each has operands.
    fn cone(&self, seed: usize) -> (Network, Vec<usize>, Vec<bool>) {
        let mut network = Network::default();
        let (mut wires, mut expanded) = (vec![seed], vec![false]);
        let mut places = HashMap::from([(seed, 0)]);
        let mut frontier = BinaryHeap::from([(self.lateness[seed], 0)]);
        let mut budget = self.cone_gates;
        while let Some((_, place)) = frontier.pop() {
            network.connect(entry(place), exit(place), 1);
            let Some(gate) = self.circuit.gate(wires[place]).filter(|_| budget > 0) else {
                network.connect(exit(place), SINK, UNBOUNDED);
                continue;
            };
            (expanded[place], budget) = (true, budget - 1);
            for operand in gate.operands.map(|bit| bit.index()) {
                if let Entry::Vacant(new) = places.entry(operand) {
                    frontier.push((self.lateness[operand], *new.insert(wires.len())));
                    wires.push(operand);
                    expanded.push(false);
                }
                network.connect(exit(place), entry(places[&operand]), UNBOUNDED);
            }
        }
        (network, wires, expanded)
    }
}

fn entry(place: usize) -> usize {
    2 + 2 * place
}

fn exit(place: usize) -> usize {
    3 + 2 * place
}

/// Edge `e ^ 1` is the reverse of edge `e`.
#[derive(Default)]
struct Network {
    /// The newest edge into each node.
    newest: Vec<Option<usize>>,
    edges: Vec<Edge>,
}

struct Edge {
    from: usize,
    room: u32,
    /// The next edge into the same node.
    sibling: Option<usize>,
}

impl Network {
    fn connect(&mut self, from: usize, to: usize, room: u32) {
        self.newest
            .resize(self.newest.len().max(from.max(to) + 1), None);
        for (from, to, room) in [(from, to, room), (to, from, 0)] {
            let sibling = self.newest[to].replace(self.edges.len());
            self.edges.push(Edge {
                from,
                room,
                sibling,
            });
        }
    }

    /// Sends one more unit. If it cannot, it marks the nodes that still reach the sink.
    fn augment(&mut self) -> Result<(), Vec<Option<usize>>> {
        let mut onward = vec![None; self.newest.len()];
        onward[SINK] = Some(0);
        let mut queue = VecDeque::from([SINK]);
        while let Some(node) = queue.pop_front() {
            for index in std::iter::successors(self.newest[node], |&e| self.edges[e].sibling) {
                let edge = &self.edges[index];
                if edge.room > 0 && onward[edge.from].is_none() {
                    onward[edge.from] = Some(index);
                    queue.push_back(edge.from);
                }
            }
        }
        let mut node = SOURCE;
        while node != SINK {
            let Some(index) = onward[node] else {
                return Err(onward);
            };
            self.edges[index].room -= 1;
            self.edges[index ^ 1].room += 1;
            node = self.edges[index ^ 1].from;
        }
        Ok(())
    }
}
