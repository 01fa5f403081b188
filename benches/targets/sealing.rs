//! Whole `seal` and `open` commands, against `openssl enc -aes-256-ctr` on the same file.

use std::cell::LazyCell;

use rand::RngCore;

use crate::{Group, KEYPROOF, print_ratio, run};

const BYTES: usize = 128 << 20;

pub(crate) fn measure(mut group: Group) {
    let folder = &LazyCell::new(|| {
        let (folder, mut bytes) = (tempfile::tempdir().unwrap(), vec![0; BYTES]);
        rand::thread_rng().fill_bytes(&mut bytes);
        std::fs::write(folder.path().join("plain"), bytes).unwrap();
        folder
    });
    // Each run starts with no output in place, since replacing a file makes some systems flush it.
    let fresh = |output: &str, program: &str, arguments: &str| {
        _ = std::fs::remove_file(folder.path().join(output));
        run(folder, program, arguments);
    };
    for (cipher, target) in [("aes-256", "<= 2"), ("speedy", "<= 5"), ("lowmc", "<= 15")] {
        let arguments = format!(
            "enc -aes-256-ctr -K {0}{0} -iv {0} -in plain -out ctr",
            "5a".repeat(16)
        );
        let openssl = group.median(&format!("{cipher}/openssl"), || {
            || fresh("ctr", "openssl", &arguments)
        });
        let seal = format!("seal plain --key {cipher}.key -o sealed");
        let prepare = LazyCell::new(|| {
            run(
                folder,
                KEYPROOF,
                &format!("keygen --cipher {cipher} -o {cipher}.key"),
            )
        });
        let sealing = group.median(&format!("{cipher}/seal"), || {
            LazyCell::force(&prepare);
            || fresh("sealed", KEYPROOF, &seal)
        });
        let opening = group.median(&format!("{cipher}/open"), || {
            LazyCell::force(&prepare);
            fresh("sealed", KEYPROOF, &seal);
            || {
                fresh(
                    "out/plain",
                    KEYPROOF,
                    &format!("open sealed --key {cipher}.key -o out"),
                )
            }
        });
        print_ratio(
            &format!("{cipher} seal / openssl"),
            sealing,
            openssl,
            target,
        );
        print_ratio(
            &format!("{cipher} open / openssl"),
            opening,
            openssl,
            if cipher == "aes-256" { "none" } else { target },
        );
    }
}
