//! A place in a form's draft of the document, which one control reads and writes.

use fieldloom_assist::edit::{Data, Part, Path};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Slot {
    pub data: Memo<Option<Data>>,
    write: Callback<Option<Data>>,
}

impl Slot {
    pub fn root(draft: RwSignal<Data>) -> Self {
        let write = Callback::new(move |data: Option<Data>| draft.set(data.unwrap_or(Data::BLANK)));
        Self { data: Memo::new(move |_| Some(draft.get())), write }
    }

    /// A view of this slot's data. `write` gets what the slot holds, and the view's new value.
    pub fn adapt(
        self,
        read: impl Fn(&Data) -> Option<Data> + Send + Sync + 'static,
        write: impl Fn(Data, Option<Data>) -> Option<Data> + Send + Sync + 'static,
    ) -> Self {
        self.adapt_boxed(Box::new(read), Box::new(write))
    }

    fn adapt_boxed(self, read: Box<Read>, write: Box<Write>) -> Self {
        let read = move |data: &Option<Data>| read(data.as_ref()?).filter(|data| !data.is_blank());
        Self {
            data: Memo::new(move |_| self.data.try_with(&read).flatten()),
            write: Callback::new(move |new| self.put(write(self.now(), new))),
        }
    }

    /// A map that loses its last key goes too.
    pub fn key(self, key: &str) -> Self {
        let (read_key, key) = (key.to_owned(), key.to_owned());
        self.adapt(
            move |map| map.get(&read_key).cloned(),
            move |map, value| Some(map.with(&key, value)).filter(Data::has_children),
        )
    }

    /// An item of a list, or the one value that stands for a list. Emptying it leaves it in place.
    pub fn item(self, index: usize) -> Self {
        self.adapt(
            move |list| list.items().get(index).cloned(),
            move |list, item| {
                let Data::List(mut items) = list else { return item };
                let held = items.get_mut(index)?;
                *held = item.unwrap_or_else(|| emptied(held));
                Some(Data::List(items))
            },
        )
    }

    pub fn at(self, path: &Path) -> Self {
        path.0.iter().fold(self, |slot, part| match part {
            Part::Key(key) => slot.key(key),
            Part::Index(index) => slot.item(*index),
        })
    }

    pub fn now(self) -> Data {
        self.data.get_untracked().unwrap_or(Data::BLANK)
    }

    pub fn text(self) -> String {
        self.data.with(|data| data.as_ref().and_then(Data::text).unwrap_or_default().into())
    }

    /// Changes only when this aspect of the data does, so controls that depend on it keep their focus.
    pub fn shape<T: PartialEq + Send + Sync + 'static>(self, of: fn(&Data) -> T) -> Memo<T> {
        Memo::new(move |_| self.data.with(|data| of(data.as_ref().unwrap_or(&Data::BLANK))))
    }

    pub fn put(self, data: Option<Data>) {
        self.write.run(data);
    }

    pub fn set(self, data: impl Into<Data>) {
        self.put(Some(data.into()));
    }

    pub fn edit_items(self, edit: impl FnOnce(&mut Vec<Data>)) {
        let mut items = self.now().items().to_vec();
        edit(&mut items);
        self.put(Some(Data::List(items)).filter(Data::has_children));
    }

    /// A list of one is written as its item, unless it was a list before.
    pub fn one_or_many(self) -> Self {
        self.adapt(
            |data| Some(Data::List(data.items().to_vec())),
            |old, new| match new.as_ref().map(Data::items) {
                Some([only]) if !matches!(old, Data::List(_)) => Some(only.clone()),
                _ => new,
            },
        )
    }
}

type Read = dyn Fn(&Data) -> Option<Data> + Send + Sync;
type Write = dyn Fn(Data, Option<Data>) -> Option<Data> + Send + Sync;

pub fn emptied(data: &Data) -> Data {
    if matches!(data, Data::Map(_)) { Data::Map(Vec::new()) } else { "".into() }
}
