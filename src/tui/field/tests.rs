//! Editing by whole characters.

use crossterm::event::KeyCode::{self, Backspace, Char, Delete, Home, Left, Right, Up};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::style::Modifier;

use super::*;

const CLUSTERS: [&str; 5] = ["👩‍👩‍👧", "🇫🇷", "e\u{301}\u{323}", "👍🏽", "❤️"];

fn after(text: &str, keys: &[KeyCode]) -> Field {
    let mut field = Field::new("", true);
    field.set(text);
    for &key in keys {
        field.press(key.into());
    }
    field
}

#[test]
fn the_cursor_and_both_ways_of_deleting_take_a_whole_character() {
    for cluster in CLUSTERS {
        let text = format!("a{cluster}{cluster}");
        assert_eq!(after(&text, &[Backspace]).text(), format!("a{cluster}"));
        assert_eq!(after(&text, &[Home, Right, Delete]).text(), format!("a{cluster}"));
        assert_eq!(after(&text, &[Left, Char('x')]).text(), format!("a{cluster}x{cluster}"));
        assert_eq!(after(&text, &[Home, Right, Right, Char('x')]).text(), format!("a{cluster}x{cluster}"));

        let from_below = after(&format!("{cluster}\nb"), &[Up, Char('x')]).text();
        assert!(from_below.contains(cluster), "{from_below}");
    }
}

#[test]
fn deleting_at_a_lines_edge_still_joins_the_lines() {
    assert_eq!(after("a\nb", &[Left, Backspace]).text(), "ab");
    assert_eq!(after("a\nb", &[Left, Left, Delete]).text(), "ab");
}

#[test]
fn a_character_under_the_cursor_is_drawn_whole() {
    for cluster in CLUSTERS {
        let mut field = after(&format!("a{cluster}z"), &[Home, Right]);
        let mut terminal = Terminal::new(TestBackend::new(12, 1)).unwrap();
        let frame = terminal.draw(|frame| field.draw(frame, frame.area(), true, &Theme::colourless())).unwrap();

        let drawn: String = frame.buffer.content.iter().map(|cell| cell.symbol().trim()).collect();
        assert_eq!(drawn, format!("a{cluster}z"));
        assert!(frame.buffer[(1, 0)].modifier.contains(Modifier::REVERSED));
    }
}
