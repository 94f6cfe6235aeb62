//! A form's fields. They are drawn after the page and apart from their labels, and an empty box draws no letter at all.

use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_syntax::object::{self, Array, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Point, Rect};

use super::lines::{Line, Word};
use crate::base::text::{decode, one_line};
use crate::evidence::formats::boxes::{TICKED, UNTICKED};

/// Among a field's flags, and among an annotation's.
const PUSH_BUTTON: u32 = 1 << 16;
const HIDDEN: u32 = (1 << 1) | (1 << 5);
/// As shares of the label's size: the space that is left after it, and how far from it its box may stand.
const SPACE: f64 = 0.3;
const BOX_REACH: f64 = 4.0;

struct Field {
    place: Rect,
    value: String,
    is_box: bool,
}

fn field(widget: &Dict<'_>, page: &Page<'_>) -> Option<Field> {
    // The buttons of one group leave their kind and their flags to it.
    let parent = widget.get::<Dict<'_>>(b"Parent");
    let holder = |key: &str| Some(widget).filter(|widget| widget.contains_key(key)).or(parent.as_ref());
    let kind = holder("FT")?.get::<Name<'_>>("FT")?;
    let flags = holder("Ff").and_then(|holder| holder.get::<u32>("Ff")).unwrap_or(0);
    let is_box = kind.as_str() == "Btn";
    if widget.get::<u32>("F").unwrap_or(0) & HIDDEN != 0 || (is_box && flags & PUSH_BUTTON != 0) {
        return None;
    }
    let value = if is_box {
        let state = widget.get::<Name<'_>>("AS").or_else(|| widget.get::<Name<'_>>("V"));
        if state.is_some_and(|state| state.as_str() != "Off") { TICKED } else { UNTICKED }.into()
    } else {
        one_line(&decode(holder("V")?.get::<object::String<'_>>("V")?.as_bytes()))
    };
    let object::Rect { x0, y0, x1, y1 } = widget.get("Rect")?;
    let place = page.initial_transform(true).to_kurbo().transform_rect_bbox(Rect::new(x0, y0, x1, y1));
    (!value.is_empty()).then_some(Field { place, value, is_box })
}

impl Field {
    fn holds(&self, line: &Line) -> bool {
        self.place.contains(Point::new(line.left(), line.baseline)) && line.right() <= self.place.x1 + line.size
    }

    fn is_level_with(&self, line: &Line) -> bool {
        line.direction == 0 && (self.place.y0..self.place.y1).contains(&(line.baseline - line.size / 3.0))
    }

    /// How far to the side of it `line` stands.
    fn gap(&self, line: &Line) -> f64 {
        (line.left() - self.place.x1).max(self.place.x0 - line.right()).max(0.0)
    }

    /// The place among `lines` of the nearest that could be its label.
    fn label(&self, lines: &[Line], fields: &[Self]) -> Option<usize> {
        let could_be = |line: &Line| {
            if self.is_box {
                return self.gap(line) < BOX_REACH * line.size;
            }
            // Several fields after one name are a table's row, and keep their columns.
            let is_alone = || fields.iter().filter(|field| field.is_level_with(line)).count() == 1;
            line.left() < self.place.x0 && (line.text().ends_with([':', '?']) || is_alone())
        };
        let level = (0..lines.len()).filter(|&at| self.is_level_with(&lines[at]) && !self.holds(&lines[at]));
        let nearest = |&one: &usize, &other: &usize| self.gap(&lines[one]).total_cmp(&self.gap(&lines[other]));
        level.filter(|&at| could_be(&lines[at])).min_by(nearest)
    }

    fn write_in(&self, label: &mut Line) {
        let at = label.words.iter().take_while(|word| word.left < self.place.x0).count();
        let space = SPACE * label.size;
        let left = if at == 0 { label.left() - space } else { label.words[at - 1].right + space };
        label.words.insert(at, Word { text: self.value.clone(), left, right: left });
    }
}

/// Moves each field's value into the line of its label.
pub fn join_to_labels(page: &Page<'_>, lines: &mut Vec<Line>) {
    let Some(annotations) = page.raw().get::<Array<'_>>("Annots") else { return };
    let fields: Vec<Field> = annotations.filter_iter::<Dict<'_>>().filter_map(|widget| field(&widget, page)).collect();
    for field in &fields {
        let Some(label) = field.label(lines, &fields) else { continue };
        field.write_in(&mut lines[label]);
        // What it drew is no longer needed.
        let mut places = 0..;
        lines.retain(|line| places.next() == Some(label) || !field.holds(line));
    }
}
