//! Xoodoo (Daemen, Hoffert, Van Assche and Van Keer), with 12 rounds. Lane (x, y) is word x + 4y.

use std::array::from_fn;

/// c_-11 to c_0.
pub const ROUND_CONSTANTS: [u32; 12] = [
    0x058, 0x038, 0x3c0, 0x0d0, 0x120, 0x014, 0x060, 0x02c, 0x380, 0x0f0, 0x1a0, 0x012,
];

type Plane = [u32; 4];

/// A <<< (t, v).
fn shift(plane: Plane, t: usize, v: u32) -> Plane {
    from_fn(|x| plane[(x + 4 - t) % 4].rotate_left(v))
}

pub(crate) fn permute(state: &mut [u32; 12]) {
    let mut a: [Plane; 3] = from_fn(|y| from_fn(|x| state[x + 4 * y]));
    for constant in ROUND_CONSTANTS {
        let p = from_fn(|x| a[0][x] ^ a[1][x] ^ a[2][x]);
        let (near, far) = (shift(p, 1, 5), shift(p, 1, 14));
        a = a.map(|plane| from_fn(|x| plane[x] ^ near[x] ^ far[x]));
        a = [a[0], shift(a[1], 1, 0), shift(a[2], 0, 11)];
        a[0][0] ^= constant;
        a = from_fn(|y| from_fn(|x| a[y][x] ^ !a[(y + 1) % 3][x] & a[(y + 2) % 3][x]));
        a = [a[0], shift(a[1], 0, 1), shift(a[2], 2, 8)];
    }
    state.copy_from_slice(a.as_flattened());
}
