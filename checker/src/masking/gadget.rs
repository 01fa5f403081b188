//! Gadgets as lists of operations on words. The same lists are printed, evaluated and probed.

/// One operation, whose result is one place for a probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation<Word> {
    /// This bit in every lane.
    Constant(bool),
    /// A fresh uniform word.
    Random,
    Xor(Word, Word),
    And(Word, Word),
}

/// A straight-line program on shares. Its words are numbered: the shares of each operand in turn,
/// and then the result of each operation.
#[derive(Clone, Debug)]
pub struct Gadget {
    pub operands: usize,
    pub shares: usize,
    pub operations: Vec<Operation<usize>>,
    /// The shares of each result in turn.
    pub results: Vec<usize>,
}

impl Gadget {
    pub fn new(operands: usize, shares: usize) -> Self {
        Self {
            operands,
            shares,
            operations: Vec::new(),
            results: Vec::new(),
        }
    }

    /// Ishai, Sahai and Wagner's multiplication (CRYPTO 2003). Barthe et al. (CCS 2016) prove it
    /// SNI for any number of shares.
    pub fn and(shares: usize) -> Self {
        let mut gadget = Self::new(2, shares);
        let (a, b) = (gadget.operand(0), gadget.operand(1));
        let mut c: Vec<usize> = (0..shares)
            .map(|i| gadget.push(Operation::And(a[i], b[i])))
            .collect();
        for (i, j) in pairs(shares) {
            let random = gadget.push(Operation::Random);
            c[i] = gadget.push(Operation::Xor(c[i], random));
            // The random word comes first: the bare sum of both products depends on the secrets.
            let mut cross = random;
            for (left, right) in [(a[i], b[j]), (a[j], b[i])] {
                let product = gadget.push(Operation::And(left, right));
                cross = gadget.push(Operation::Xor(cross, product));
            }
            c[j] = gadget.push(Operation::Xor(c[j], cross));
        }
        gadget.results = c;
        gadget
    }

    /// The ISW multiplication by (1, 0, ..., 0), which the same paper proves SNI. The cheaper
    /// refresh, with one random word a share, is not.
    pub fn refresh(shares: usize) -> Self {
        let mut gadget = Self::new(1, shares);
        let mut c = gadget.operand(0);
        for (i, j) in pairs(shares) {
            let random = gadget.push(Operation::Random);
            c[i] = gadget.push(Operation::Xor(c[i], random));
            c[j] = gadget.push(Operation::Xor(c[j], random));
        }
        gadget.results = c;
        gadget
    }

    /// One share of a sum. It is run once for each share, so it never mixes two.
    pub fn sum(terms: usize) -> Self {
        let mut gadget = Self::new(terms, 1);
        let sum = (0..terms).reduce(|sum, term| gadget.push(Operation::Xor(sum, term)));
        gadget.results = vec![sum.unwrap_or_else(|| gadget.push(Operation::Constant(false)))];
        gadget
    }

    pub fn operand(&self, index: usize) -> Vec<usize> {
        (index * self.shares..(index + 1) * self.shares).collect()
    }

    pub fn push(&mut self, operation: Operation<usize>) -> usize {
        self.operations.push(operation);
        self.operands * self.shares + self.operations.len() - 1
    }

    pub fn random_words(&self) -> usize {
        let is_random = |operation: &&Operation<usize>| **operation == Operation::Random;
        self.operations.iter().filter(is_random).count()
    }

    /// The results, from the operands' shares and a meaning for each operation.
    pub fn run<Word: Clone>(
        &self,
        mut words: Vec<Word>,
        mut apply: impl FnMut(Operation<Word>) -> Word,
    ) -> Vec<Word> {
        assert_eq!(words.len(), self.operands * self.shares);
        for &operation in &self.operations {
            words.push(apply(match operation {
                Operation::Constant(bit) => Operation::Constant(bit),
                Operation::Random => Operation::Random,
                Operation::Xor(a, b) => Operation::Xor(words[a].clone(), words[b].clone()),
                Operation::And(a, b) => Operation::And(words[a].clone(), words[b].clone()),
            }));
        }
        self.results.iter().map(|&i| words[i].clone()).collect()
    }
}

fn pairs(shares: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..shares).flat_map(move |i| (i + 1..shares).map(move |j| (i, j)))
}
