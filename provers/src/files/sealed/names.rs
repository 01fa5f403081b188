//! Turns the names that a sealer chose into paths that are safe to create.

use std::collections::HashSet;

const MAX_PART_BYTES: usize = 255;
/// Leaves room for the output folder's own path under the system's limit.
const MAX_PATH_BYTES: usize = 3000;
/// A folder takes far more of a disk than its name takes of a sealed file.
const MAX_DEPTH: usize = 64;
/// For the same reason, deep names cannot make more folders than there may be members.
const MAX_FOLDERS: usize = super::MAX_MEMBERS as usize;

/// A relative path for each member, by its number and its name. No two are the same, and none is a
/// folder of another.
pub(super) fn safe_paths(names: &[(usize, Vec<u8>)]) -> Vec<String> {
    let cleaned: Vec<String> = names.iter().map(|(_, name)| clean(name)).collect();
    let mut taken = Taken::default();
    // Sound names choose first, so that a repaired name never displaces one.
    let sound = |member: usize| cleaned[member].as_bytes() == names[member].1;
    let mut paths: Vec<Option<String>> = vec![None; names.len()];
    for pass in [true, false] {
        for member in (0..names.len()).filter(|&member| sound(member) == pass) {
            paths[member] = Some(cleaned[member].clone()).filter(|path| taken.claim(path));
        }
    }
    let place = |(member, path): (usize, Option<String>)| {
        let mut attempts =
            (0..).map(|attempt| numbered(names[member].0, attempt, &cleaned[member]));
        path.or_else(|| attempts.find(|path| taken.claim(path)))
            .unwrap_or_default()
    };
    paths.into_iter().enumerate().map(place).collect()
}

/// A plain name at the top of the folder, for a member whose own cannot be used.
pub(super) fn numbered(member: usize, attempt: usize, path: &str) -> String {
    let last = path.rsplit('/').next().unwrap_or_default();
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || c == '.' {
            c
        } else {
            '_'
        }
    };
    let tail: String = last.chars().map(plain).take(100).collect();
    match attempt {
        0 => format!("member-{member}-{tail}"),
        _ => format!("member-{member}.{attempt}-{tail}"),
    }
}

pub(super) fn clean(name: &[u8]) -> String {
    let reserved = |c: char| c.is_control() || (cfg!(windows) && r#"\:*?"<>|"#.contains(c));
    let text = String::from_utf8_lossy(name).replace(reserved, "_");
    let parts = text.split('/').filter(|part| !["", "."].contains(part));
    let parts = parts.map(|part| if part == ".." { "__" } else { part });
    let shortened = parts.map(|part| {
        let end = (0..=MAX_PART_BYTES).rfind(|&end| part.is_char_boundary(end));
        &part[..end.unwrap_or(0)]
    });
    let path = shortened.collect::<Vec<_>>().join("/");
    match path.rsplit('/').next() {
        Some("") | None => "unnamed".into(),
        Some(last) if path.len() > MAX_PATH_BYTES || path.split('/').count() > MAX_DEPTH => {
            last.into()
        }
        Some(_) => path,
    }
}

/// Paths by their digests, so that a deep name costs no more than its length.
#[derive(Default)]
struct Taken {
    files: HashSet<blake3::Hash>,
    folders: HashSet<blake3::Hash>,
}

impl Taken {
    fn claim(&mut self, path: &str) -> bool {
        let mut folders = Vec::new();
        let mut file = blake3::hash(b"");
        for part in path.split('/') {
            folders.push(file);
            file = blake3::keyed_hash(file.as_bytes(), part.as_bytes());
        }
        let new = folders[1..].iter().filter(|f| !self.folders.contains(f));
        let free = self.folders.len() + new.count() <= MAX_FOLDERS
            && !self.files.contains(&file)
            && !self.folders.contains(&file)
            && !folders.iter().any(|folder| self.files.contains(folder));
        if free {
            self.files.insert(file);
            self.folders.extend(&folders[1..]);
        }
        free
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_past_the_limit_on_folders_go_to_the_top() {
        let fit = MAX_FOLDERS / 50;
        let name = |member| format!("{member}/{}x", "d/".repeat(49)).into_bytes();
        let names: Vec<_> = (0..=fit)
            .map(name)
            .chain([b"0/y".into()])
            .enumerate()
            .collect();
        let paths = safe_paths(&names);
        assert_eq!(paths[fit - 1].as_bytes(), names[fit - 1].1);
        assert_eq!(paths[fit..], [format!("member-{fit}-x"), "0/y".into()]);
    }
}
