//! Table 2 of Mandal and Gong's paper on Boolean circuits for NIST's lightweight candidates.

use serde::Serialize;

/// What the paper gives for one circuit.
#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    pub ands: usize,
    pub xors: usize,
    pub and_depth: Option<usize>,
}

/// Our name for each row, and its ANDs, XORs and AND depth.
const TABLE: [(&str, usize, usize, Option<usize>); 34] = [
    ("aes-128", 6800, 25124, None),
    ("ace", 12288, 27648, Some(128)),
    ("ascon-p12", 3712, 15932, Some(12)),
    ("ascon-p6", 1792, 7868, Some(6)),
    ("ascon-p8", 2432, 10556, Some(8)),
    ("gimli", 8640, 17760, Some(24)),
    ("gift-128", 5120, 10240, Some(160)),
    ("twegift-64", 10315, 8166, Some(56)),
    ("twegift-64-inverse", 10315, 7718, Some(56)),
    ("keccak-p200", 3600, 10800, Some(18)),
    ("keccak-p400", 8000, 24000, Some(20)),
    ("knot-256", 13312, 23296, Some(104)),
    ("knot-384", 29184, 51041, Some(152)),
    ("knot-512", 51200, 89600, Some(200)),
    ("photon-256", 17940, 41640, Some(24)),
    ("saturnin", 7680, 22465, Some(120)),
    ("skinny-128-384", 65344, 129215, Some(392)),
    ("skinny-128-384-inverse", 41936, 80573, Some(286)),
    ("sliscp-light-192", 5184, 12096, Some(108)),
    ("sliscp-light-256", 9216, 20736, Some(144)),
    ("sliscp-light-256-9", 4608, 10368, Some(72)),
    ("sparkle-256", 25440, 31360, Some(200)),
    ("sparkle-384", 41976, 51920, Some(220)),
    ("sparkle-512", 61056, 75648, Some(240)),
    ("spongent-160", 20211, 41321, Some(160)),
    ("spongent-176", 26702, 52396, Some(180)),
    ("shadow-512", 6144, 29184, Some(19)),
    ("clyde-128", 1536, 12096, Some(24)),
    ("clyde-128-inverse", 1536, 12096, Some(37)),
    ("subterranean", 265, 772, Some(2)),
    ("tinyjambu-init", 2118, 8422, Some(50)),
    ("tinyjambu-p1024", 1024, 4096, Some(24)),
    ("wage", 37745, 62121, Some(333)),
    ("xoodoo", 4608, 13824, Some(12)),
];

/// The paper's figures for a cipher, if it has a row.
pub fn figures(name: &str) -> Option<Figures> {
    let &(_, ands, xors, and_depth) = TABLE.iter().find(|row| row.0 == name)?;
    Some(Figures {
        ands,
        xors,
        and_depth,
    })
}
