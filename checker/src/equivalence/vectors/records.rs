//! Files of `NAME = VALUE` lines: NIST's `.rsp` files for ECB, and the lightweight competition's
//! known answers for authenticated ciphers.

/// The hex digits of an AES block.
const BLOCK_DIGITS: usize = 32;

/// A vector's fields, under our own names, after the number of its first line.
pub type Record<'a> = (usize, Vec<(&'static str, &'a str)>);

/// Whether the first line that is no comment is a section's title, or gives a field.
pub fn starts(text: &str) -> bool {
    let mut lines = text.split(['\r', '\n']).map(content);
    let first = lines.find(|line| !line.is_empty()).unwrap_or_default();
    let names = |name: &str| name.starts_with(char::is_alphabetic) && !name.contains(['"', '{']);
    first
        .strip_prefix('[')
        .map_or(first.contains('=') && names(first), names)
}

fn content(line: &str) -> &str {
    line.split_once('#').map_or(line, |split| split.0).trim()
}

/// Stops after `limit` records.
pub fn parse<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    limit: usize,
) -> Result<Vec<Record<'a>>, String> {
    let (mut records, mut open, mut has_blocks) = (Vec::new(), Record::default(), false);
    for (number, whole) in lines {
        let (line, refuse) = (content(whole), |why: &str| {
            Err(format!("line {number}: {why}"))
        });
        if whole.contains("MCT test data") {
            return refuse(
                "each Monte Carlo answer takes 1,000 encryptions; use a KAT or MMT file",
            );
        }
        has_blocks |= whole.contains("MMT test data");
        if line.is_empty() || line.starts_with('[') {
            continue;
        }
        let Some((name, value)) = line.split_once('=') else {
            return refuse("expected NAME = VALUE");
        };
        let field = match &name.trim().to_ascii_lowercase()[..] {
            "count" => "count",
            "key" => "key",
            "plaintext" | "pt" => "plaintext",
            "ciphertext" | "ct" => "ciphertext",
            "nonce" => "nonce",
            "ad" => "ad",
            "tag" => "tag",
            "iv" => {
                return refuse("these vectors have an IV, so they test a mode; use the ECB file");
            }
            other => return refuse(&format!("a cipher's vector has no field {other:.24}")),
        };
        // Blank lines are not relied on: a vector ends where one of its fields comes again.
        if open.1.iter().any(|(known, _)| *known == field) {
            finish(std::mem::take(&mut open), has_blocks, &mut records)?;
        }
        if records.len() > limit {
            return Ok(records);
        } else if open.1.is_empty() {
            open.0 = number;
        }
        open.1.push((field, value.trim()));
    }
    if !open.1.is_empty() {
        finish(open, has_blocks, &mut records)?;
    }
    Ok(records)
}

fn finish<'a>(
    (line, mut fields): Record<'a>,
    has_blocks: bool,
    records: &mut Vec<Record<'a>>,
) -> Result<(), String> {
    let find = |name| {
        fields
            .iter()
            .find(|field| field.0 == name)
            .map(|field| field.1)
    };
    let (plain, sealed) = (
        find("plaintext").unwrap_or_default(),
        find("ciphertext").unwrap_or_default(),
    );
    let uneven = || format!("line {line}: its ciphertext's length does not fit its plaintext's");
    if find("nonce").is_some() && find("tag").is_none() {
        // The competition's CT ends with the tag.
        let (text, tag) = sealed.split_at_checked(plain.len()).ok_or_else(uneven)?;
        fields.retain(|field| field.0 != "ciphertext");
        fields.extend([("ciphertext", text), ("tag", tag)]);
    } else if has_blocks && !plain.is_empty() {
        if plain.len() != sealed.len() || !plain.len().is_multiple_of(BLOCK_DIGITS) {
            return Err(uneven());
        }
        for at in (0..plain.len()).step_by(BLOCK_DIGITS) {
            let block = |text: &'a str| text.get(at..at + BLOCK_DIGITS).unwrap_or_default();
            let key = ("key", find("key").unwrap_or_default());
            records.push((
                line,
                vec![
                    key,
                    ("plaintext", block(plain)),
                    ("ciphertext", block(sealed)),
                ],
            ));
        }
        return Ok(());
    }
    records.push((line, fields));
    Ok(())
}
