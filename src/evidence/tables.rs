//! Writes out a table's rows as sentences. Run together on one line, its cells are misread by every model.

use crate::base::text::ends_sentence;

/// `None` unless bars or tabs part it into cells.
fn cells(line: &str) -> Option<Vec<&str>> {
    let line = line.trim_matches([' ', '\r']);
    let inner = line.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')).unwrap_or(line);
    let cells: Vec<&str> = inner.split(['|', '\t']).map(str::trim).collect();
    (cells.len() > 1).then_some(cells)
}

fn is_figure(cell: &str) -> bool {
    cell.trim_start_matches(['$', '£', '€', '-']).starts_with(|first: char| first.is_ascii_digit())
}

fn starts_with_a_year(cell: &str) -> bool {
    cell.get(..4).and_then(|start| start.parse().ok()).is_some_and(|year: u16| (1900..2100).contains(&year))
}

/// Markdown draws one under the header.
fn is_rule(row: &[&str]) -> bool {
    row.iter().all(|cell| cell.contains('-') && cell.trim_matches(['-', ':']).is_empty())
}

/// `None` unless `lines` are a header and rows with figures, which tells a table from a page's menu.
fn as_sentences(lines: &[&str]) -> Option<Vec<String>> {
    let rows: Vec<Vec<&str>> = lines.iter().map(|line| cells(line)).collect::<Option<_>>()?;
    let (header, rows) = rows.split_first()?;
    let is_a_name = |cell: &&str| !is_figure(cell) || starts_with_a_year(cell);
    let has_figures = rows.iter().flatten().any(|cell| is_figure(cell));
    if !has_figures || !header.iter().all(is_a_name) {
        return None;
    }
    let sentence = |row: &Vec<&str>| {
        let named =
            |(name, cell): (&&str, &&str)| if name.is_empty() { (*cell).to_owned() } else { format!("{name}: {cell}") };
        let filled = header.iter().zip(row).filter(|(_, cell)| !cell.is_empty());
        format!("{}.", filled.map(named).collect::<Vec<_>>().join(", "))
    };
    Some(rows.iter().filter(|row| !is_rule(row)).map(sentence).collect())
}

pub fn written_out(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let width = |line: &str| cells(line).map(|cells| cells.len());
    let mut written: Vec<String> = Vec::new();
    for run in lines.chunk_by(|one, next| width(one) == width(next)) {
        let Some(sentences) = as_sentences(run) else {
            written.extend(run.iter().map(|&line| line.to_owned()));
            continue;
        };
        let caption = written.iter_mut().rfind(|line| !line.trim().is_empty());
        if let Some(caption) = caption.filter(|line| !ends_sentence(line) && !line.trim().ends_with(':')) {
            *caption = format!("{}.", caption.trim_end());
        }
        written.extend(sentences);
    }
    written.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_gets_its_header_however_the_table_was_typed() {
        let tables = [
            "Rents\nTown | 2024 | 2025\nEsk | £910 | £965\nLund | | £700",
            "Rents\r\nTown\t2024\t2025\r\nEsk\t£910\t£965\r\nLund\t\t£700",
            "Rents\n| Town | 2024 | 2025 |\n| --- | ---: | ---: |\n| Esk | £910 | £965 |\n| Lund | | £700 |",
        ];
        for table in tables {
            assert_eq!(written_out(table), "Rents.\nTown: Esk, 2024: £910, 2025: £965.\nTown: Lund, 2025: £700.");
        }
    }

    #[test]
    fn a_menu_a_title_and_rows_with_no_header_stay_as_they_are() {
        for text in ["Home | News\nSport | Jobs", "Rents rise 4% | The Post\n\nThey rose.\n", "Esk | 910\nLund | 700"] {
            assert_eq!(written_out(text), text);
        }
    }
}
