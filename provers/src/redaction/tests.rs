//! Selections on real sealed files. `text/tests.rs` has the spellings.

use super::*;
use crate::files::sealed::{SealedFile, Secret, Sources};
use crate::{Existing, KeyFile, Output, Silent};

/// Seals a folder `d`, and gives each shown member as `name: content` with `#` for a hidden byte.
fn select(
    files: &[(&str, &[u8])],
    selection: Selection,
) -> Result<(Vec<String>, Selected), String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join("d").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let secret = Secret::Key(KeyFile::generate(&"aes-256".parse().unwrap()));
    let output = Output::create(folder.path().join("sealed"), Existing::Refuse).unwrap();
    let sources = Sources::collect(&[folder.path().join("d")]).unwrap();
    let file: SealedFile = sources.seal(&secret, output, &Silent).unwrap();
    let unlocked = file.unlock(&secret).unwrap();
    let selected = (unlocked.select(&selection, &Silent)).map_err(|error| error.to_string())?;
    let names = unlocked.names(&Silent).unwrap();
    let masked = |bytes: &[u8], shown: &Vec<Range<u64>>| {
        assert_eq!(&ranges::union(shown.clone()), shown);
        let is_shown = |at| shown.iter().any(|range| range.contains(&at));
        let each = (0..)
            .zip(bytes)
            .map(|(at, &b)| if is_shown(at) { b } else { b'#' });
        String::from_utf8_lossy(&each.collect::<Vec<_>>()).into_owned()
    };
    let describe = |shown: &Shown| {
        let name = &names[shown.member];
        let file = files.iter().find(|file| file.0.as_bytes() == &name[2..]);
        let content = masked(file.unwrap().1, &shown.content);
        format!("{}: {content}", masked(name, &shown.name))
    };
    Ok((selected.members.iter().map(describe).collect(), selected))
}

#[track_caller]
fn shows(files: &[(&str, &[u8])], selection: Selection, expected: &[&str]) -> Selected {
    let (shown, selected) = select(files, selection).unwrap();
    assert_eq!(shown, expected);
    selected
}

#[track_caller]
fn refuses(files: &[(&str, &[u8])], selection: Selection, cause: &str) {
    let message = select(files, selection).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

const PAPERS: &[(&str, &[u8])] = &[
    ("a/Jane_Doe.txt", b"notes"),
    ("a/memo", b"Ask Jane Doe or JANE\nDOE now."),
    ("ab", b"one two one"),
    ("empty", b""),
];

fn doe() -> Selection {
    Selection::new().hide("jane doe")
}

#[test]
fn members_folders_quotes_and_ranges_mix() {
    let selection = Selection::new()
        .show("./d/a/")
        .show("d/empty")
        .show("d/a/memo");
    let selection = selection
        .quote("d/ab", "two")
        .range("d/ab", 0..2)
        .range("d/ab", 1..4);
    let all = [
        "d/a/Jane_Doe.txt: notes",
        "d/a/memo: Ask Jane Doe or JANE\nDOE now.",
        "d/ab: one two####",
        "d/empty: ",
    ];
    assert_eq!(shows(PAPERS, selection, &all).warnings(), []);
    shows(
        PAPERS,
        Selection::new().show("d/ab").no_names(),
        &["####: one two one"],
    );
    shows(PAPERS, Selection::new(), &[]);
}

#[test]
fn a_text_is_struck_from_contents_and_names() {
    let struck = [
        "d/a/########.txt: notes",
        "d/a/memo: Ask ######## or ######## now.",
    ];
    let selected = shows(PAPERS, doe().show("d/a"), &struck);
    assert_eq!(selected.matches(), [3]);
    assert_eq!(
        selected.warnings(),
        [Warning::GapLengths, Warning::SortedNames]
    );
}

#[test]
fn no_fragment_shows_at_the_edge_of_a_passage() {
    let struck = ["d/a/memo: ############ or #############"];
    shows(PAPERS, doe().range("d/a/memo", 10..18), &struck);
    shows(PAPERS, doe().quote("d/a/memo", "Doe or JA"), &struck);
}

#[test]
fn padding_widens_gaps_in_contents_and_names() {
    let padded = [
        "d/a/##########xt: notes",
        "d/a/memo: Ask ##########r ##########ow.",
    ];
    let selected = shows(PAPERS, doe().show("d/a").pad(10), &padded);
    assert!(!selected.warnings().contains(&Warning::GapLengths));
    let greek: &[(&str, &[u8])] = &[("m", "xαβ Jane Doeγδε".as_bytes())];
    shows(greek, doe().show("d").pad(9), &["d/m: xαβ#########γδε"]);
}

#[test]
fn what_may_give_a_name_away_is_warned_of() {
    let warnings = |text: &str, selection: Selection| {
        let (_, selected) = select(&[("m", text.as_bytes())], selection.show("d").pad(2)).unwrap();
        selected.warnings
    };
    for (hide, rest) in [
        ("Jane Doe", "Doe"),
        ("Bo Wu", "WU, Bo"),
        ("Bo Wu", "bowuk"),
        ("John Smith", "smithj@x.org"),
        ("Mary Smith-Jones", "Jones"),
        ("Maria de la Cruz Gomez", "Gomez"),
        ("Иван Петров", "Петрову"),
        ("山田 太郎", "山田さん"),
        ("Müller", "Mueller"),
        ("Núñez", "NÃºÃ±ez"),
    ] {
        let (text, member, offset) = (0, 0, Some(hide.len() as u64 + 4));
        let found = warnings(&format!("{hide} .. {rest}"), Selection::new().hide(hide));
        assert_eq!(
            found,
            [Warning::WordShown {
                text,
                member,
                offset
            }],
            "{rest}"
        );
    }
    let isa = Selection::new().hide("Isa");
    assert_eq!(warnings("This is a memo", isa), [Warning::InsideWord(0)]);
    let quote = Selection::new().quote("d/m", "not guilty").pad(4);
    let (_, selected) = select(&[("m", b"I am not guilty of it")], quote).unwrap();
    assert_eq!(selected.warnings, [Warning::PassageCut(0)]);
    assert_eq!(warnings("Jane Doe. Ms Doe", doe().hide("Doe")), []);
    assert_eq!(warnings("Jane Doe does", doe()), []);
    let ann = Selection::new().hide("Ann");
    assert_eq!(warnings("Ann is planning", ann), [Warning::InsideWord(0)]);
    let narrowed = Selection::new().quote("d/m", "one");
    assert_eq!(warnings("one two", narrowed), [Warning::ShownWhole(0)]);
}

#[test]
fn a_member_that_cannot_be_searched_needs_as_is() {
    let files: &[(&str, &[u8])] = &[("memo", b"Jane Doe"), ("photo", b"\0\x01Jane Doe\0")];
    refuses(files, doe().show("d"), "d/photo is not plain text");
    refuses(files, doe().range("d/photo", 2..4), "--as-is");
    refuses(files, doe().show("d/memo").as_is("d/photo"), "also list it");
    let struck = ["d/memo: ########", "d/photo: \0\x01########\0"];
    let selected = shows(files, doe().show("d").as_is("d/photo"), &struck);
    assert!(selected.warnings().contains(&Warning::NotSearched(1)));
}

#[test]
fn an_original_is_refused_if_its_text_version_has_the_name() {
    let files: &[(&str, &[u8])] = &[
        ("a.pdf", b"%PDF-1.7"),
        ("a.pdf.txt", b"Jane Doe"),
        ("b.pdf", b"%PDF-1.7"),
        ("b.pdf.txt", b"nobody"),
        ("memo", b"Jane Doe"),
    ];
    refuses(files, doe().show("d"), "its text version is d/a.pdf.txt");
    refuses(files, doe().show("d").as_is("d"), "not even --as-is");
    let with = |name| doe().show("d/memo").show(name).as_is(name);
    refuses(files, with("d/a.pdf"), "not even --as-is");
    shows(
        files,
        with("d/b.pdf"),
        &["d/b.pdf: %PDF-1.7", "d/memo: ########"],
    );
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    let new = Selection::new;
    for (selection, cause) in [
        (
            doe().hide("Jane Do3").show("d"),
            "text 2, \"Jane Do3\", matches nothing",
        ),
        (doe().show("d/ab"), "matches nothing"),
        (doe(), "matches nothing"),
        (new().show("d").hide(" \u{200b}"), "is empty"),
        (new().show("d").hide("Jos\u{fffd}"), "not valid UTF-8"),
        (new().show(""), "no member is named"),
        (new().show("/"), "no member is named"),
        (new().show("memo"), "did you mean d/a/memo?"),
        (new().quote("d/a", "x"), "is a folder"),
        (new().quote("d/ab", ""), "is empty"),
        (new().quote("d/ab", "three"), "not found in d/ab"),
        (
            new().quote("d/ab", "one"),
            "2 times in d/ab, at 0..3, 8..11;",
        ),
        (new().range("d/ab", 5..12), "has 11 bytes"),
        (new().show("d").pad(0), "at least 1"),
    ] {
        refuses(PAPERS, selection, cause);
    }
}
