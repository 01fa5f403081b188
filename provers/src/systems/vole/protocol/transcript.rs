//! Every use of SHAKE128. Each ends its input with a byte of its own, and the lengths of its parts
//! follow from the shape, which `mu` binds.

use keccak::{Backend, BackendClosure, Keccak, ParState1600, State1600};
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use zeroize::{Zeroize, Zeroizing};

use super::field::Gf128;
use super::params::{Shape, Size};

pub(super) type Digest = [u8; 32];

const RATE: usize = 168;

#[derive(Clone, Copy)]
enum Domain {
    LeafKeys = 0,
    Commitment = 1,
    Seeds = 3,
    Iv = 4,
    Statement = 8,
    VoleHash = 9,
    ZkHash = 10,
    Delta = 11,
}

fn reader(domain: Domain, parts: &[&[u8]]) -> impl XofReader + use<> {
    let mut shake = Shake128::default();
    parts.iter().for_each(|part| shake.update(part));
    shake.update(&[domain as u8]);
    shake.finalize_xof()
}

fn hash<const N: usize>(domain: Domain, parts: &[&[u8]]) -> [u8; N] {
    let mut output = [0; N];
    reader(domain, parts).read(&mut output);
    output
}

pub(super) fn mu(shape: Shape, statement: &[u8; 32]) -> Digest {
    let size = match shape.size {
        Size::Fast => b'f',
        Size::Small => b's',
    };
    let bits = (shape.witness_bits as u64).to_le_bytes();
    let parts: [&[u8]; 4] = [
        b"keyproof vole 1",
        &[size, shape.degree as u8],
        &bits,
        statement,
    ];
    hash(Domain::Statement, &parts)
}

/// The tree's root, which is secret, and the salt.
pub(super) type Seeds = Zeroizing<[[u8; 16]; 2]>;

/// Two openings of one tree would reveal the witness. So all that a challenge depends on goes in
/// here, in case the randomness repeats.
pub(super) fn seeds(secret: &[u8], mu: &Digest, randomness: &[u8]) -> Seeds {
    let message = Zeroizing::new([secret, mu, randomness].concat());
    let mut digests = Zeroizing::new(Vec::new());
    hash_each(Domain::Seeds, &[&message[..]], &mut digests);
    Zeroizing::new(bytemuck::must_cast(digests[0]))
}

pub(super) fn iv(salt: &[u8]) -> Gf128 {
    Gf128::from_bytes(hash(Domain::Iv, &[salt]))
}

/// An element of GF(2^384) for each repetition in turn.
pub(super) fn leaf_keys(iv: Gf128) -> impl FnMut() -> [Gf128; 3] {
    let mut reader = reader(Domain::LeafKeys, &[&iv.to_bytes()]);
    move || {
        let mut key = [[0; 16]; 3];
        reader.read(key.as_flattened_mut());
        key.map(Gf128::from_bytes)
    }
}

/// The commitment to all leaves, from their own commitments, a repetition at a time.
pub(super) fn commitment(repetitions: &[&[u8]]) -> Digest {
    let mut digests = Vec::new();
    for alike in repetitions.chunk_by(|left, right| left.len() == right.len()) {
        hash_each(Domain::Commitment, alike, &mut digests);
    }
    hash(Domain::Commitment, &[digests.as_flattened()])
}

pub(super) fn vole_hash_key(
    mu: &Digest,
    commitment: &Digest,
    corrections: &[u8],
    iv: Gf128,
) -> [u8; 88] {
    hash(
        Domain::VoleHash,
        &[mu, commitment, corrections, &iv.to_bytes()],
    )
}

pub(super) fn zk_hash_key(
    vole_hash_key: &[u8; 88],
    hashed_sum: &[u8],
    hashed_columns: &[u8],
    masked_witness: &[u8],
) -> [u8; 56] {
    hash(
        Domain::ZkHash,
        &[vole_hash_key, hashed_sum, hashed_columns, masked_witness],
    )
}

/// `coefficients` starts at that of X^0.
pub(super) fn delta(zk_hash_key: &[u8; 56], coefficients: &[u8], counter: &[u8]) -> Gf128 {
    Gf128::from_bytes(hash(Domain::Delta, &[zk_hash_key, coefficients, counter]))
}

/// The first counter whose [`delta`] is acceptable, and that delta.
pub(super) fn grind(
    zk_hash_key: &[u8; 56],
    coefficients: &[u8],
    acceptable: impl Fn(Gf128) -> bool,
) -> (u32, Gf128) {
    const AT_ONCE: usize = 16;
    let mut messages = vec![[zk_hash_key, coefficients, &[0; 4]].concat(); AT_ONCE];
    let mut digests = Vec::new();
    let mut counters = (0..u32::MAX).step_by(AT_ONCE);
    let found = counters.find_map(|first| {
        for (message, counter) in messages.iter_mut().zip(first..=u32::MAX) {
            *message.last_chunk_mut()? = counter.to_le_bytes();
        }
        digests.clear();
        hash_each(Domain::Delta, &messages, &mut digests);
        let deltas = digests
            .iter()
            .map(|digest| Gf128::from_bytes(digest.as_chunks().0[0]));
        (first..=u32::MAX)
            .zip(deltas)
            .find(|&(_, delta)| acceptable(delta))
    });
    found.expect("thousands of counters suffice, and there are billions")
}

/// Appends the hash of each of some messages of one length, and wipes its states. Vector instructions
/// permute several states in the time of one, and the `shake` crate has no way to use that.
fn hash_each(domain: Domain, messages: &[impl AsRef<[u8]>], digests: &mut Vec<Digest>) {
    struct Job<'a, M>(Domain, &'a [M], &'a mut Vec<Digest>);

    impl<M: AsRef<[u8]>> BackendClosure for Job<'_, M> {
        fn call_once<B: Backend>(self) {
            let Job(domain, messages, digests) = self;
            let mut states = ParState1600::<B>::default();
            for messages in messages.chunks(states.len()) {
                states.fill([0; 25]);
                // The domain's byte and the padding's first follow the message.
                for block in 0..(messages[0].as_ref().len() + 2).div_ceil(RATE) {
                    for (state, message) in states.iter_mut().zip(messages) {
                        absorb(state, domain, message.as_ref(), block * RATE);
                    }
                    B::get_par_f1600()(&mut states);
                }
                digests.extend(states[..messages.len()].iter().map(|state| {
                    let words = [0, 1, 2, 3].map(|index| state[index].to_le_bytes());
                    bytemuck::must_cast::<_, Digest>(words)
                }));
            }
            states.iter_mut().zeroize();
        }
    }

    Keccak::new().with_backend(Job(domain, messages, digests));
}

/// Adds the block at `start` of a message, its domain and SHAKE's padding.
fn absorb(state: &mut State1600, domain: Domain, message: &[u8], start: usize) {
    let (words, tail) =
        message[start.min(message.len())..(start + RATE).min(message.len())].as_chunks();
    for (lane, word) in state.iter_mut().zip(words) {
        *lane ^= u64::from_le_bytes(*word);
    }
    let tail_start = message.len() - tail.len();
    let last = (message.len() + 2).next_multiple_of(RATE) - 1;
    let ending = (tail_start..).zip(tail.iter().copied().chain([domain as u8, 0x1f]));
    for (place, byte) in ending.chain([(last, 0x80)]) {
        if (start..start + RATE).contains(&place) {
            state[(place - start) / 8] ^= u64::from(byte) << (place % 8 * 8);
        }
    }
}
