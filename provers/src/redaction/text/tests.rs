//! Each case marks what must be struck between ‹ and ›. The encoded ones come from Python's
//! `email`, `base64`, `urllib` and `json`.

use std::ops::Range;

use proptest::prelude::*;

use super::*;

fn scan(bytes: &[u8], hide: &str, piece: usize, thorough: bool) -> Findings {
    let hidden = Hidden::new(&[hide.into()]).unwrap();
    let wanted = std::slice::from_ref(&(0..u64::MAX));
    let mut scanner = Scanner::new(&hidden, wanted, thorough);
    bytes.chunks(piece).for_each(|piece| scanner.push(piece));
    scanner.finish()
}

fn offsets(ranges: &[Range<u64>]) -> Vec<u64> {
    let mut all: Vec<_> = ranges.iter().cloned().flatten().collect();
    all.sort_unstable();
    all.dedup();
    all
}

type Encode = fn(&str) -> Vec<u8>;
const UTF_8: Encode = |text| text.into();
const LE: Encode = |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
const BE: Encode = |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect();

/// The bytes without the marks, and the marked ranges.
fn unmark(marked: &str, encode: Encode) -> (Vec<u8>, Vec<Range<u64>>) {
    let (mut bytes, mut ranges) = (Vec::new(), Vec::new());
    for (index, part) in marked.split(['‹', '›']).enumerate() {
        let start = bytes.len() as u64;
        bytes.extend(encode(part));
        ranges.extend((index % 2 == 1).then_some(start..bytes.len() as u64));
    }
    (bytes, ranges)
}

#[track_caller]
fn check(hide: &str, marked: &str, encode: Encode) {
    let (bytes, ranges) = unmark(marked, encode);
    let found = scan(&bytes, hide, 4097, false);
    assert_eq!(offsets(&found.places), offsets(&ranges), "{marked:.200?}");
    assert_eq!(found.counts, [ranges.len() as u64], "{marked:.200}");
    assert_eq!(found.doubt, None, "{marked:.200}");
}

const SPELLINGS: &[(&str, &str)] = &[
    ("Jane Doe", "‹Jane Doe›, ‹JANE DOE›'s and (‹jane doe›)"),
    (
        "Jane Doe",
        "‹Jane\r\n   Doe› ‹Jane\u{a0}Doe› ‹Jane\tDoe› ‹Jane\n> > Doe›",
    ),
    (
        "Jane Doe",
        "‹Ja-\nne Doe› ‹Ja\u{ad}\r\n> ne Doe› ‹Ja\nne Doe› ‹Jane\n * Doe›",
    ),
    (
        "Jane Doe",
        "‹J\u{200b}a\u{2060}n\u{feff}e\u{200f} D\u{fe0f}o\u{3164}e›",
    ),
    (
        "Jane Doe",
        "‹Ｊａｎｅ　Ｄｏｅ› ‹𝐉𝐚𝐧𝐞 𝐃𝐨𝐞› ‹Ⓙane Doe› ‹J a n e  D o e›",
    ),
    (
        "Jane Doe",
        "‹Jane_Doe›.txt ‹jane-doe›/ ‹jane.doe›@x.org ‹JaneDoe›84 \"‹Jane\",\"Doe›\"",
    ),
    (
        "Jane Doe",
        "11  said ‹Jane\n12  Doe› and\nRB> ‹Jane\nRB> Doe›",
    ),
    (
        "José Núñez",
        "‹JOSÉ NÚÑEZ› ‹Jose\u{301} Nu\u{301}n\u{303}ez› ‹Jose Nunez›",
    ),
    ("Rene\u{301}", "‹René›, ‹Rene\u{301}\u{323}›."),
    ("Strauß", "‹STRAUSS› ‹STRAUẞ› ‹ſtrauß›"),
    ("Griffin", "‹Griﬃn›"),
    ("Işık İnan", "‹IŞIK İNAN› ‹ışık inan›"),
    ("Οδυσσεύς", "‹ΟΔΥΣΣΕΥΣ›"),
    ("Łukasz O'Brien", "‹lukasz o’brien› ‹ŁUKASZ OʼBRIEN›"),
    ("Иван Петров", "это ‹ИВАН\nПЕТРОВ›у"),
    ("山田太郎", "これは‹山田\n太郎›と‹山田　太郎›です"),
    ("김철수", "‹김철수›는 ‹\u{1100}\u{1175}\u{11b7}철수›"),
    ("محمد", "قال ‹مُحَمَّـد› لي"),
    ("Ann", "‹Ann›, pl‹ann›ing, but plan now and plan\nnow"),
    ("C++", "‹c++› but not c or c+"),
    ("$48,000", "‹$48,000› and ‹48000›"),
    (
        "José Doe",
        "‹Jos&eacute;&nbsp;Doe› ‹Jos&#233; Doe› ‹&#x4a;os&amp;eacute; Doe›",
    ),
    (
        "José Doe",
        "<p>‹Jo<b>s&eacute;</b><br\n class=\"x\">Doe›</p><a href=\"‹jose.doe›\">",
    ),
    (
        "José Doe",
        "?q=‹Jos%C3%A9%20Doe›&r=‹Jos%E9+Doe›&s=‹Jos%25C3%25A9%2520Doe›",
    ),
    (
        "José Doe",
        r#"["‹Jos\u00e9\nDoe›", "‹\ud835\udc09os\xc3\xa9 Doe›", "‹Jos\303\251 Doe›"]"#,
    ),
    (
        "José Doe",
        "‹Jos=C3=\r\n=A9 Doe›, ‹Jos=E9=20D=\noe›, ‹Jos&eac=\nute; <b class=3Dx>Doe›",
    ),
    (
        "José Doe",
        "To: =?utf-8?q?‹Jos=C3=A9_Doe›?=, =?ISO-8859-1?Q?‹Jos?=\n =?ISO-8859-1?Q?=E9_Doe›?=",
    ),
    ("José Doe", "From: =?utf-8?b?‹Sm9zw6kgRG9l›?= <a@x.org>"),
    (
        "Jane Doe",
        "https://x.org/u/‹SmFuZSBEb2U›= ‹4a616e6520446f65›",
    ),
    ("Li Wei", "‹liwei›1984@x.org ‹LiWei›Statement.txt"),
    ("علی کریمی", "‹علي كريمي›"),
    ("Jane Doe", "?d=CAESC‹EphbmUgRG9l›GAE= /id_‹SmFuZSBEb2U›"),
    ("Ben Ede", "q=‹BEN%20EDE› name=‹BEN EDE›"),
];

#[test]
fn every_spelling_is_struck_in_every_encoding_and_nothing_else_is() {
    for (hide, marked) in SPELLINGS {
        check(hide, marked, UTF_8);
        for encode in [UTF_8, LE, BE] {
            check(hide, &format!("\u{feff}{marked}"), encode);
        }
    }
    for encode in [LE, BE] {
        check("Jane Doe", "no mark, ‹Jane Doe›.", encode);
        check("Иван", "без метки, ‹Иван›.", encode);
    }
}

#[test]
fn no_amount_of_space_parts_a_name() {
    for filler in [" ", "\u{200b}", "\n> "] {
        let marked = format!("a ‹Jane{}Doe› b", filler.repeat(70_000));
        check("Jane Doe", &marked, UTF_8);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn a_name_is_found_across_the_end_of_a_block(
        (hide, marked) in prop::sample::select(SPELLINGS),
        before in 16_300..16_390usize,
        filler in prop::sample::select(&["x\n", "x "][..]),
        encode in prop::sample::select(&[UTF_8, LE][..]),
    ) {
        let filler = &filler.repeat(before)[..before];
        check(hide, &format!("\u{feff}{filler}\n{marked}\n{filler}"), encode);
    }
}

#[test]
fn mixed_encodings_are_all_searched() {
    let parts = [
        LE("\u{feff}Jane Doe\n"),
        UTF_8("and Jane Doe\n"),
        LE("Jane Doe."),
    ];
    let found = scan(&parts.concat(), "Jane Doe", 4096, false);
    let struck = offsets(&found.places);
    assert!(
        (2..18)
            .chain(24..32)
            .chain(33..49)
            .all(|at| struck.contains(&at))
    );

    let parts = [
        &b"\x89PNG\0\0\x01"[..],
        &BE("Jane Doe"),
        b"\xff\0jane doe\0",
    ];
    let found = scan(&parts.concat(), "Jane Doe", 4096, true);
    let struck = offsets(&found.places);
    assert!((7..23).chain(25..33).all(|at| struck.contains(&at)));
    assert_eq!((found.counts, found.doubt), (vec![2], Some(Doubt::Binary)));

    let found = scan(b"Jos\xe9 Doe", "José Doe", 4096, true);
    assert_eq!(
        (found.counts, found.doubt),
        (vec![1], Some(Doubt::LegacyEncoding))
    );
}

#[test]
fn noise_spells_no_name() {
    let mut noise = vec![0; 1 << 20];
    blake3::Hasher::new().finalize_xof().fill(&mut noise);
    for hide in ["Ann", "Smith"] {
        assert_eq!(scan(&noise, hide, 1 << 16, true).counts, [0]);
    }
}

const BASE64_LINE: &str =
    "VGhlIGJvYXJkIHdhcyB0b2xkIG9uIDYgTWFyY2ggYW5kIGNob3NlIG5vdCB0byByZWNhbGwgaXQu";

#[test]
fn what_cannot_be_searched_is_doubted() {
    let quoted = "Content-Transfer-Encoding: quoted-printable\n\n";
    for (text, doubt) in [
        ("PK\x03\x04", Doubt::Binary),
        ("red \x1b[0m", Doubt::Binary),
        ("J\0\0\0a\0\0\0", Doubt::Binary),
        ("%PDF-1.4\n(Ja) Tj", Doubt::Format("PDF")),
        (r"{\rtf1 Jos\'e9}", Doubt::Format("RTF")),
        (
            "> CONTENT-Transfer-Encoding:  Base64\r\n\r\nSGk=",
            Doubt::Encoded,
        ),
        ("<img src='data:image/gif;base64,R0lG'>", Doubt::Encoded),
        ("begin 644 memo.txt\n", Doubt::Encoded),
        (
            "Autocrypt: addr=a@x.org; keydata=\n mDMEXEcE",
            Doubt::Encoded,
        ),
        ("DKIM-Signature: v=1; bh=2jUSOH9N", Doubt::Signature),
        ("> X-Google-DKIM-Signature: v=1", Doubt::Signature),
        ("-----BEGIN PGP SIGNATURE-----", Doubt::Signature),
        (
            &format!("see\n  {BASE64_LINE}\r\n  SGk=\r\n"),
            Doubt::Encoded,
        ),
        (
            &format!("{{\"a\":\"{}\"}}", BASE64_LINE.repeat(3)),
            Doubt::Encoded,
        ),
        ("x=H4sIAAAAAAAAA/NKzEtVcMlPBQA=", Doubt::Encoded),
        (&"%41".repeat(30_000), Doubt::Encoded),
        ("From: =?koi8-r?B?6dfBzg==?=", Doubt::Charset),
        (
            &format!("Content-Type: text/plain; charset=\"iso-8859-2\"\n{quoted}"),
            Doubt::Charset,
        ),
        ("Content-Type: text/plain; charset=UTF-7\n", Doubt::Charset),
        ("?q=Dvo%F8%E1k", Doubt::Charset),
    ] {
        let found = scan(text.as_bytes(), "Dvořák", 4096, false);
        assert_eq!(found.doubt, Some(doubt), "{text:.80}");
    }
}

#[test]
fn ordinary_mail_and_tables_are_not_doubted() {
    let mail = format!(
        "X-Filter: v=1; b=\r\n {BASE64_LINE}\r\n {BASE64_LINE}\r\nX-Spam: {0}\r\n\
         From: ‹Jane Doe› <‹jane.doe›@x.org>\r\nContent-Type: text/plain; charset=utf-8\r\n\
         Content-Transfer-Encoding: 8bit\r\n\r\n100% sure: a=b & c<d. https://x.org/?t={0}\r\n",
        BASE64_LINE.repeat(3)
    );
    check("Jane Doe", &mail, UTF_8);
    let digest = format!("{}\n", blake3::hash(b"").to_hex());
    check(
        "Jane Doe",
        &(digest.repeat(3) + "1,\"‹Jane Doe›\",4.5\x1a"),
        UTF_8,
    );
}

#[test]
fn a_quotation_is_found_as_it_is_typed() {
    for (quote, marked) in [
        ("\"it's safe\", he said", "So ‹“it’s\r\n  safe”, he said›."),
        ("not to recall it", "chose ‹not to re-\n> call it›."),
        (
            "a well-known fault -- again...",
            "‹a well-\nknown fault—again…›",
        ),
        ("the\nfinal café", "‹the ﬁnal cafe\u{301}›."),
        ("The valve", "the valve. ‹The valve›"),
        ("a part", "apart, ‹a part›"),
        ("-5 degrees", "5 degrees or ‹−5 degrees›"),
        ("the test", "‹the test›, ‹the\ntest› and ‹the test›"),
        ("48,000", "48.000 48000"),
    ] {
        for encode in [UTF_8, LE, BE] {
            let (bytes, ranges) = unmark(&format!("\u{feff}{marked}"), encode);
            let mut finder = QuoteFinder::new(&[quote]);
            bytes.chunks(3).for_each(|piece| finder.push(piece));
            assert_eq!(finder.finish()[0].places, ranges, "{marked}");
        }
    }
    let mut finder = QuoteFinder::new(&["two\n"]);
    finder.push(b"one\ntwo\nthree");
    assert_eq!(offsets(&finder.finish()[0].places), [4, 5, 6, 7]);
}
