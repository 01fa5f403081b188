//! Embeds the test vectors and the circom templates, so that a new cipher's are checked as soon as
//! they exist. Each folder becomes a list of paths and contents.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rustc-env=RTL_FOLDER={}", keyproof_rtl::FOLDER);
    for (folder, root, extension) in [
        ("vectors", keyproof_vectors::FOLDER, ".json"),
        ("circuits", keyproof_circuits::FOLDER, ".circom"),
    ] {
        println!("cargo::rerun-if-changed={root}");
        let mut paths = files_under(root)?;
        paths.retain(|path| path.ends_with(extension));
        paths.sort();
        let entry = |path: &String| {
            let name = format!("{folder}{}", &path[root.len()..]);
            format!("({name:?}, include_str!({path:?}))")
        };
        let entries: Vec<_> = paths.iter().map(entry).collect();
        let list = format!("&[{}]", entries.join(","));
        fs::write(output.join(format!("{folder}.rs")), list)?;
    }
    Ok(())
}

fn files_under(path: &str) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let inner = format!("{path}/{}", entry?.file_name().display());
        if Path::new(&inner).is_dir() {
            files.extend(files_under(&inner)?);
        } else {
            files.push(inner);
        }
    }
    Ok(files)
}
