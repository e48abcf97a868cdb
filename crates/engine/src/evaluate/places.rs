//! Reads targets that rules have set.

use bumpalo::collections::Vec as ArenaVec;

use super::{Evaluated, Evaluator, Frame, Slots};
use crate::Value;
use crate::plan::{Level, Place};

/// The path of a value that was found, spelt only if it is needed.
#[derive(Clone, Copy)]
pub(super) struct Trail<'t> {
    before: Option<&'t Trail<'t>>,
    path: &'t str,
    index: Option<usize>,
}

impl Trail<'_> {
    pub fn spell(&self) -> String {
        let before = self.before.map_or(String::new(), |before| before.spell() + ".");
        let index = self.index.map_or(String::new(), |index| format!("[{index}]"));
        format!("{before}{}{index}", self.path)
    }
}

impl<'m: 'a, 'a> Evaluator<'_, 'm, 'a> {
    pub(super) fn field(&mut self, place: &'m Place, frame: &Frame<'_, 'm, 'a>) -> Evaluated<Value<'a>> {
        let value = match place {
            Place::Slot(slot) => *frame.slots.get(*slot),
            _ => self.gather(place, frame.level, frame.slots),
        };
        if value.has_failed() { Err(None) } else { Ok(value) }
    }

    pub(crate) fn gather(&mut self, place: &'m Place, level: &'m Level, slots: Slots<'_, 'a>) -> Value<'a> {
        let mut found = ArenaVec::new_in(self.arena);
        self.visit(place, level, slots, None, &mut |_, value, _| found.extend_from_slice(value.items()));
        match found.into_bump_slice() {
            [] => Value::Absent,
            [only] => *only,
            several => Value::List(several),
        }
    }

    /// Calls `visit` for each value at a place. Meanwhile `[*]` on the same list means the item in hand, so that a
    /// check on `lines[*].end` can compare it with `lines[*].start`.
    pub(super) fn visit(
        &mut self,
        place: &'m Place,
        level: &'m Level,
        slots: Slots<'_, 'a>,
        before: Option<&Trail<'_>>,
        visit: &mut dyn FnMut(&mut Self, Value<'a>, Trail<'_>),
    ) {
        let trail = |path, index| Trail { before, path, index };
        match place {
            Place::Slot(slot) => visit(self, *slots.get(*slot), trail(&level.targets[*slot].path, None)),
            Place::Whole { path, slots: own } => {
                let fields = self.arena.alloc_slice_fill_iter(own.iter().map(|slot| *slots.get(*slot)));
                visit(self, Value::Item(fields), trail(path, None));
            }
            Place::Indexed { list, items } => {
                let only = self.item_in_hand(list);
                for (index, place) in items.iter().filter(|(index, _)| only.is_none_or(|only| only == *index)) {
                    self.memory.bound.push((list, *index));
                    self.visit(place, level, slots, before, visit);
                    self.memory.bound.pop();
                }
            }
            Place::Items { list, slot, only, inside } => {
                let (target, value) = (&level.targets[*slot], *slots.get(*slot));
                let items = match value {
                    Value::Failed => return visit(self, value, trail(&target.path, None)),
                    Value::Absent | Value::Null => &[],
                    _ => value.items(),
                };
                let only = only.or_else(|| self.item_in_hand(list));
                for index in only.map_or(0..items.len(), |only| only..only + 1) {
                    let (item, here) =
                        (items.get(index).copied().unwrap_or_default(), trail(&target.path, Some(index)));
                    self.memory.bound.push((list, index));
                    match (inside, &target.items, item) {
                        (Some(place), Some(level), Value::Item(fields)) => {
                            self.visit(place, level, Slots::all(fields), Some(&here), visit)
                        }
                        (Some(place), Some(level), _) => {
                            self.visit(place, level, Slots::all(&[]), Some(&here), visit);
                        }
                        _ => visit(self, item, here),
                    }
                    self.memory.bound.pop();
                }
            }
        }
    }

    fn item_in_hand(&self, list: &str) -> Option<usize> {
        self.memory.bound.iter().find(|(own, _)| *own == list).map(|(_, index)| *index)
    }
}
