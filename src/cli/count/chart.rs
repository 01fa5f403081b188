//! The ranking's chart: a row for each of the paper's circuits, and a panel for each cost.

use super::row::Row;

/// In the order of [`Row::costs`].
const TITLES: [&str; 6] = [
    "ANDs",
    "XORs",
    "AND depth",
    "R1CS constraints",
    "Plonkish cells",
    "VOLE witness bits",
];

const NAMES_WIDTH: usize = 156;
const PANEL_WIDTH: usize = 124;
const PANEL_GAP: usize = 34;
const ROW_HEIGHT: usize = 18;
const TOP: usize = 84;

const STYLE: &str = "<style>text{font:12px sans-serif;fill:#222}.title{font-weight:bold}\
    .ours{fill:#0b62a4}.paper{fill:none;stroke:#c8500a;stroke-width:1.5}\
    .gap{stroke:#c8500a}.grid{stroke:#ccc}.band{fill:#f3f3f3}</style>";

/// The rows that the paper has, fewest ANDs first.
pub fn svg(rows: &[Row]) -> String {
    let mut rows: Vec<&Row> = rows.iter().filter(|row| row.paper.is_some()).collect();
    rows.sort_by_key(|row| row.ands);
    let (width, height) = (left_of(TITLES.len()), top_of(rows.len()) + 8);
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#),
        "<title>What each lightweight primitive costs</title>".into(),
        STYLE.into(),
        format!(r##"<rect width="{width}" height="{height}" fill="#fff"/>"##),
        r#"<text x="8" y="22" class="title">One run of each primitive, on logarithmic scales</text>"#.into(),
        dot(left_of(3), 18),
        format!(r#"<text x="{}" y="22">keyproof</text>"#, left_of(3) + 10),
        ring(left_of(4), 18),
        format!(r#"<text x="{}" y="22">Mandal and Gong, Table 2</text>"#, left_of(4) + 10),
    ];
    for (index, row) in rows.iter().enumerate() {
        let y = top_of(index);
        if index % 2 == 0 {
            parts.push(format!(
                r#"<rect y="{y}" width="{width}" height="{ROW_HEIGHT}" class="band"/>"#
            ));
        }
        parts.push(format!(r#"<text x="8" y="{}">{}</text>"#, y + 13, row.name));
    }
    parts.extend((0..TITLES.len()).flat_map(|cost| panel(&rows, cost)));
    parts.join("\n") + "\n</svg>\n"
}

fn panel(rows: &[&Row], cost: usize) -> Vec<String> {
    let counts = || rows.iter().flat_map(|row| row.costs()[cost]).flatten();
    let low = counts().min().unwrap_or(1).max(1).ilog10();
    let high = counts().max().unwrap_or(1).max(1).ilog10() + 1;
    let left = left_of(cost);
    // Whole pixels, so that a last digit of the logarithm cannot show as drift.
    let x = |count: usize| {
        let decades = (count.max(1) as f64).log10() - f64::from(low);
        left + (decades / f64::from(high - low) * PANEL_WIDTH as f64).round() as usize
    };
    let mut parts = vec![format!(
        r#"<text x="{}" y="{}" class="title" text-anchor="middle">{}</text>"#,
        left + PANEL_WIDTH / 2,
        TOP - 28,
        TITLES[cost]
    )];
    for power in low..=high {
        let (x, unit) = (
            x(10usize.pow(power)),
            ["", "k", "M", "G"][power as usize / 3],
        );
        parts.push(format!(
            r#"<path d="M{x} {TOP}V{}" class="grid"/><text x="{x}" y="{}" text-anchor="middle">{}{unit}</text>"#,
            top_of(rows.len()),
            TOP - 6,
            10usize.pow(power % 3),
        ));
    }
    for (index, row) in rows.iter().enumerate() {
        let [ours, papers] = row.costs()[cost].map(|count| count.map(x));
        let y = top_of(index) + ROW_HEIGHT / 2;
        if let Some((from, to)) = ours.zip(papers) {
            parts.push(format!(
                r#"<path d="M{from} {y}H{to}" class="gap"/>{}"#,
                ring(to, y)
            ));
        }
        parts.extend(ours.map(|x| dot(x, y)));
    }
    parts
}

fn left_of(panel: usize) -> usize {
    NAMES_WIDTH + panel * (PANEL_WIDTH + PANEL_GAP)
}

fn top_of(row: usize) -> usize {
    TOP + row * ROW_HEIGHT
}

fn dot(x: usize, y: usize) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="3.5" class="ours"/>"#)
}

fn ring(x: usize, y: usize) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="5.5" class="paper"/>"#)
}
