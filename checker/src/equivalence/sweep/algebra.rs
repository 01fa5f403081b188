//! The gates.

use super::{Facts, Node, Sweep};

/// An XOR that keeps more nodes without a form than this is taken as a whole.
const MAX_PARTS: usize = 32;

impl Sweep {
    pub fn and(&mut self, left: Node, right: Node) -> Node {
        self.mux(left, right, Node::ZERO)
    }

    pub fn xor(&mut self, left: Node, right: Node) -> Node {
        self.mux(left, !right, right)
    }

    /// The XOR of many nodes, with no node for each partial sum.
    pub fn xor_all(&mut self, nodes: &[Node]) -> Node {
        let (forms, others): (Vec<_>, Vec<_>) = nodes.iter().partition(|&&n| self.has_form(n));
        let sum = self.add_forms(&forms);
        others.iter().fold(sum, |sum, &node| self.xor(sum, node))
    }

    /// `one` if `select` is 1, and `zero` if it is 0.
    pub fn mux(&mut self, select: Node, one: Node, zero: Node) -> Node {
        if let Some(value) = select.constant() {
            return if value { one } else { zero };
        }
        if one == zero {
            return one;
        }
        if let (Some(_), Some(flip)) = (one.constant(), zero.constant()) {
            return select.flip_if(flip);
        }
        let (operands, is_xor) = ([select, one, zero], one == !zero);
        if is_xor && self.has_form(select) && self.has_form(zero) {
            return self.add(select, zero);
        }
        let within = self.within_sbox(operands);
        if let Some(node) = within.filter(|&node| !self.lacks_cut(node)) {
            return node;
        }
        let cut = self.cut_of_mux(operands);
        let node = match within {
            Some(node) => node,
            None if cut.is_affine() => {
                let constant = Node::ZERO.flip_if(cut.first_row());
                let leaves = cut.leaves().iter();
                return leaves.fold(constant, |sum, &leaf| self.add(sum, leaf));
            }
            None if is_xor => self.add(select, zero),
            None => {
                let (flip, next) = (cut.first_row(), self.next_node());
                let node = *self.by_cut.entry(cut.flip_if(flip)).or_insert(next);
                if node == next {
                    self.unknown();
                }
                node.flip_if(flip)
            }
        };
        if self.lacks_cut(node) && !cut.leaves().contains(&node.plain()) {
            self.note_cut(node, cut);
        }
        node
    }

    /// Any function of a few nodes. Bit i of a row's number is the value of input i.
    pub fn table(&mut self, inputs: &[Node], value: &dyn Fn(usize) -> bool) -> Node {
        self.rows_from(0, inputs, value)
    }

    fn rows_from(&mut self, first: usize, inputs: &[Node], value: &dyn Fn(usize) -> bool) -> Node {
        let Some((&top, rest)) = inputs.split_last() else {
            return Node::ZERO.flip_if(value(first));
        };
        let [zero, one] =
            [0, 1].map(|half| self.rows_from(first | half << rest.len(), rest, value));
        self.mux(top, one, zero)
    }

    /// An XOR that looks at no cut.
    fn add(&mut self, left: Node, right: Node) -> Node {
        if let Some(flip) = left.constant() {
            return right.flip_if(flip);
        }
        let operands = [left, !right, right];
        if self.has_form(left) && self.has_form(right) {
            let sum = self.add_forms(&[left, right]);
            for (sbox, truth) in self.shared_tables(operands) {
                self.note_table(sum, sbox, truth);
            }
            return sum;
        }
        let within = self.within_sbox(operands);
        within.unwrap_or_else(|| self.add_parts(left, right))
    }

    /// Adds up the forms, and merges the other parts that belong to one S-box.
    fn add_parts(&mut self, left: Node, right: Node) -> Node {
        let parts_of = |node: Node| match &*self.facts[node.index()].parts {
            [] => vec![node.plain()],
            parts => parts.to_vec(),
        };
        let mut pending = [parts_of(left), parts_of(right)].concat();
        if pending.len() > MAX_PARTS {
            pending = vec![left.plain(), right.plain()];
        }
        let mut form = Node::ZERO.flip_if(left.is_negated() != right.is_negated());
        let mut parts: Vec<Node> = Vec::new();
        while let Some(part) = pending.pop() {
            if self.has_form(part) {
                form = self.add(form, part);
                continue;
            }
            form = form.flip_if(part.is_negated());
            let part = part.plain();
            let merge = |(place, &other): (usize, &Node)| match other == part {
                true => Some((place, Node::ZERO)),
                false => Some((place, self.within_sbox([part, !other, other])?)),
            };
            match parts.iter().enumerate().find_map(merge) {
                Some((place, sum)) => {
                    parts.swap_remove(place);
                    pending.push(sum);
                }
                None => parts.push(part),
            }
        }
        match (&parts[..], form.constant()) {
            ([], _) => return form,
            ([only], Some(flip)) => return only.flip_if(flip),
            (&[only], None) => {
                if let Some(sum) = self.within_sbox([only, !form, form]) {
                    return sum;
                }
            }
            _ => {}
        }
        parts.sort_unstable();
        parts.insert(0, form.plain());
        let (parts, next) = (parts.into_boxed_slice(), self.next_node());
        let node = *self.by_parts.entry(parts.clone()).or_insert(next);
        if node == next {
            self.push(Facts {
                parts,
                ..Facts::default()
            });
        }
        node.flip_if(form.is_negated())
    }
}
