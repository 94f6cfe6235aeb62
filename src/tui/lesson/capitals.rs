//! A narrow font of capitals, three lines tall, so that a question or a short passage fits a projector in big type.
//!
//! Each cell holds two by two dots, as block characters, which every terminal's font has.

const DOTS_A_CELL: usize = 2;
/// By their dots: 1 is top left, 2 top right, 4 bottom left and 8 bottom right.
const BLOCKS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

/// Its five rows of dots, from the top down.
fn glyph(character: char) -> Option<&'static str> {
    Some(match character.to_ascii_uppercase() {
        'A' => ".##. #..# #### #..# #..#",
        'B' => "###. #..# ###. #..# ###.",
        'C' => ".### #... #... #... .###",
        'D' => "###. #..# #..# #..# ###.",
        'E' => "#### #... ###. #... ####",
        'F' => "#### #... ###. #... #...",
        'G' => ".### #... #.## #..# .###",
        'H' => "#..# #..# #### #..# #..#",
        'I' => "### .#. .#. .#. ###",
        'J' => "...# ...# ...# #..# .##.",
        'K' => "#..# #.#. ##.. #.#. #..#",
        'L' => "#... #... #... #... ####",
        'M' => "#...# ##.## #.#.# #...# #...#",
        'N' => "#..# ##.# #.## #..# #..#",
        'O' => ".##. #..# #..# #..# .##.",
        'P' => "###. #..# ###. #... #...",
        'Q' => ".##. #..# #..# #.#. .#.#",
        'R' => "###. #..# ###. #.#. #..#",
        'S' => ".### #... .##. ...# ###.",
        'T' => "##### ..#.. ..#.. ..#.. ..#..",
        'U' => "#..# #..# #..# #..# .##.",
        'V' => "#...# #...# .#.#. .#.#. ..#..",
        'W' => "#...# #...# #.#.# ##.## #...#",
        'X' => "#...# .#.#. ..#.. .#.#. #...#",
        'Y' => "#...# .#.#. ..#.. ..#.. ..#..",
        'Z' => "#### ..#. .#.. #... ####",
        '0' => "#### #..# #..# #..# ####",
        '1' => ".#. ##. .#. .#. ###",
        '2' => "###. ...# .##. #... ####",
        '3' => "###. ...# .##. ...# ###.",
        '4' => "#..# #..# #### ...# ...#",
        '5' => "#### #... ###. ...# ###.",
        '6' => ".##. #... ###. #..# .##.",
        '7' => "#### ...# ..#. .#.. .#..",
        '8' => ".##. #..# .##. #..# .##.",
        '9' => ".##. #..# .### ...# .##.",
        '.' => ".. .. .. .. ##",
        ',' => ".. .. .. .# #.",
        ':' => ".. ## .. ## ..",
        ';' => ".. .# .. .# #.",
        '!' => "# # # . #",
        '?' => "###. ...# .##. .... .#..",
        '\'' => "# # . . .",
        '"' => "#.# #.# ... ... ...",
        '-' => "... ... ### ... ...",
        '+' => "... .#. ### .#. ...",
        '=' => "... ### ... ### ...",
        '/' => "..# ..# .#. #.. #..",
        '(' => ".# #. #. #. .#",
        ')' => "#. .# .# .# #.",
        '[' => "## #. #. #. ##",
        ']' => "## .# .# .# ##",
        '%' => "##..# ##.#. ..#.. .#.## #..##",
        '$' => ".#### #.#.. .###. ..#.# ####.",
        '°' => "## ## .. .. ..",
        '£' => "..## .#.. ###. .#.. ####",
        ' ' => ".. .. .. .. ..",
        _ => return None,
    })
}

/// Six rows of dots, the first of them blank. `None` if the font lacks one of its characters.
fn dots(text: &str) -> Option<[Vec<bool>; 6]> {
    let mut rows: [Vec<bool>; 6] = Default::default();
    for character in text.chars() {
        for (row, drawn) in rows[1..].iter_mut().zip(glyph(character)?.split(' ')) {
            row.extend(drawn.chars().map(|dot| dot == '#'));
            // Every letter starts on a cell's edge, so that it always has the same shape.
            row.resize((row.len() + 1).next_multiple_of(DOTS_A_CELL), false);
        }
    }
    Some(rows)
}

fn cells(text: &str) -> Option<usize> {
    Some(dots(text)?[1].len() / DOTS_A_CELL)
}

fn drawn(text: &str) -> Option<Vec<String>> {
    let rows = dots(text)?;
    let line = |pair: &[Vec<bool>]| {
        let dot = |row: usize, column: usize| usize::from(pair[row].get(column) == Some(&true));
        let block = |left| BLOCKS[dot(0, left) | dot(0, left + 1) << 1 | dot(1, left) << 2 | dot(1, left + 1) << 3];
        (0..pair[1].len()).step_by(DOTS_A_CELL).map(block).collect()
    };
    Some(rows.chunks(DOTS_A_CELL).map(line).collect())
}

/// `None` if the font lacks one of its characters, or a word is wider than `width`.
pub fn lines(text: &str, width: usize) -> Option<Vec<String>> {
    let mut rows: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let longer = rows.last().map(|row| format!("{row} {word}"));
        match (rows.last_mut(), longer) {
            (Some(row), Some(longer)) if cells(&longer)? <= width => *row = longer,
            _ if cells(word)? <= width => rows.push(word.into()),
            _ => return None,
        }
    }
    Some(rows.iter().map(|row| drawn(row)).collect::<Option<Vec<_>>>()?.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_glyph_is_a_rectangle_and_no_two_are_alike() {
        let mut seen = std::collections::HashSet::new();
        for character in (' '..='°').filter(|character| !character.is_ascii_lowercase()) {
            let Some(glyph) = glyph(character) else { continue };
            let widths: Vec<usize> = glyph.split(' ').map(str::len).collect();
            assert_eq!(widths, [widths[0]; 5], "{character}");
            assert!(seen.insert(glyph), "{character}");
        }
    }

    #[test]
    fn text_is_wrapped_at_words_or_refused() {
        assert_eq!(lines("Hi", 9).unwrap(), ["▖▗ ▄▖", "▙▟ ▐ ", "▌▐ ▟▖"]);
        assert_eq!(lines("Hi hi", 9).unwrap().len(), 6);
        assert_eq!(lines("Hippopotamus", 9), None);
        assert_eq!(lines("公交", 9), None);
    }
}
