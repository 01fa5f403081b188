//! Sparkle (Beierle and others). A state is the little-endian words x_0, y_0, x_1, y_1 and so on.

/// c_0 to c_7.
pub const CONSTANTS: [u32; 8] = [
    0xb7e1_5162,
    0xbf71_5880,
    0x38b4_da56,
    0x324e_7738,
    0xbb11_85eb,
    0x4f7c_7b57,
    0xcfbf_a1c8,
    0xc2b3_293d,
];

/// For each round of Alzette, how far y and then x are rotated to the right.
pub const ROTATIONS: [[u32; 2]; 4] = [[31, 24], [17, 17], [0, 31], [24, 16]];

fn alzette([mut x, mut y]: [u32; 2], constant: u32) -> [u32; 2] {
    for [r, s] in ROTATIONS {
        x = x.wrapping_add(y.rotate_right(r));
        y ^= x.rotate_right(s);
        x ^= constant;
    }
    [x, y]
}

pub(crate) fn permute(state: &mut [u8], steps: usize) {
    let words = state.as_chunks_mut::<4>().0;
    let branch = |pair: &[[u8; 4]]| [pair[0], pair[1]].map(u32::from_le_bytes);
    let mut branches: Vec<[u32; 2]> = words.chunks(2).map(branch).collect();
    for step in 0..steps {
        branches[0][1] ^= CONSTANTS[step % 8];
        branches[1][1] ^= step as u32;
        for (branch, constant) in branches.iter_mut().zip(CONSTANTS) {
            *branch = alzette(*branch, constant);
        }
        let (left, right) = branches.split_at_mut(words.len() / 4);
        let [tx, ty] = [0, 1].map(|half| {
            let sum = left.iter().fold(0, |sum, branch| sum ^ branch[half]);
            (sum ^ sum << 16).rotate_left(16)
        });
        for ([x, y], [u, v]) in right.iter_mut().zip(&*left) {
            (*x, *y) = (*x ^ u ^ ty, *y ^ v ^ tx);
        }
        right.rotate_left(1);
        left.swap_with_slice(right);
    }
    for (place, word) in words.iter_mut().zip(branches.as_flattened()) {
        *place = word.to_le_bytes();
    }
}
