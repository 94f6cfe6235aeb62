//! Reads input in bursts, and tells a paste from typing on a terminal that does not mark pastes.

use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseEventKind};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::dropped;

/// No one types this many keys at once. The rest of such a paste may lag, as over SSH, and is waited for.
const PASTED_KEYS: usize = 12;
const GAP: Duration = Duration::from_millis(2);
const GAP_IN_A_PASTE: Duration = Duration::from_millis(120);
/// More of a paste's events than this are text.
const TEXT_PERCENT: usize = 80;

fn typed(event: &Event) -> Option<char> {
    let key = event.as_key_press_event()?;
    match (key.code, key.modifiers - KeyModifiers::SHIFT) {
        (KeyCode::Char(character), KeyModifiers::NONE) => Some(character),
        (KeyCode::Tab, KeyModifiers::NONE) => Some('\t'),
        (KeyCode::Enter, _) => Some('\r'),
        (KeyCode::Char('j'), KeyModifiers::CONTROL) => Some('\n'),
        _ => None,
    }
}

fn is_idle(event: &Event) -> bool {
    match event {
        Event::Mouse(mouse) => matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)),
        Event::Key(key) => key.kind == KeyEventKind::Release,
        _ => false,
    }
}

fn read_burst() -> io::Result<Vec<Event>> {
    let mut burst = Vec::new();
    let mut keys = 0;
    loop {
        let event = event::read()?;
        if typed(&event).is_some() {
            keys += 1;
        }
        if !is_idle(&event) {
            burst.push(event);
        }
        let gap = if keys < PASTED_KEYS { GAP } else { GAP_IN_A_PASTE };
        if !burst.is_empty() && !event::poll(gap)? {
            return Ok(burst);
        }
    }
}

/// Whatever arrives together comes together.
pub fn read() -> io::Result<UnboundedReceiver<io::Result<Vec<Event>>>> {
    let (sender, receiver) = unbounded_channel();
    std::thread::Builder::new().name("input".into()).spawn(move || {
        loop {
            let burst = read_burst();
            let failed = burst.is_err();
            if sender.send(burst).is_err() || failed {
                return;
            }
        }
    })?;
    Ok(receiver)
}

/// A line break with more text after it gives a paste away, as does a whole path that comes all at once. Stray control
/// keys in it are dropped.
pub fn join_unmarked_paste(burst: Vec<Event>) -> Vec<Event> {
    let text: String = burst.iter().filter_map(typed).collect();
    let is_mostly_text = text.chars().count() * 100 > burst.len() * TEXT_PERCENT;
    let has_inner_break = text.trim().contains(['\r', '\n']);
    // A key that came with a path, such as enter, was meant as a key.
    let is_only_text = text.chars().filter(|character| !character.is_control()).count() == burst.len();
    let is_drop = is_only_text && burst.len() >= PASTED_KEYS && dropped::files(&text).is_some();
    if is_mostly_text && (has_inner_break || is_drop) { vec![Event::Paste(text)] } else { burst }
}
