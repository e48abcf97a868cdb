//! The rows as a table. Only the cells in view are drawn, and a list opens as a table under its row.

use std::collections::BTreeSet;
use std::ops::Range;

use fieldloom_assist::preview::{Cell, Column, Preview, Row};
use fieldloom_assist::whole_file::Subject;
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

use super::Focus;
use crate::browser::reveal;
use crate::editor::Editor;
use crate::ui::{Glyph, Icon, Prose, Viewport};
use crate::wording::{counted, number};

/// In pixels, as `style/preview.css` has them.
const NUMBER_WIDTH: usize = 104;
const CELL_PADDING: usize = 28;
const WIDEST_COLUMN: usize = 300;
const SPARE_WIDTH: usize = 200;
const ROW_HEIGHT: usize = 32;
const SPARE_ROWS: usize = 4;
const MOST_ITEMS: usize = 200;
const SELECTED_ID: &str = "selected-cell";

#[derive(Clone, Copy)]
struct Table {
    editor: Editor,
    focus: Focus,
    /// The selected row. Every cell follows it, and should not have to follow each new result.
    current: Memo<usize>,
    /// The lists that are open, each by its row's index and its field.
    opened: RwSignal<BTreeSet<(usize, String)>>,
    /// Where each column starts, and where the last ends.
    edges: Memo<Vec<usize>>,
}

#[component]
pub fn Grid() -> impl IntoView {
    let editor: Editor = expect_context();
    let edges = Memo::new(move |_| editor.results.with(edges).unwrap_or_default());
    let current = Memo::new(move |_| editor.row_index());
    let table = Table { editor, focus: expect_context(), current, opened: RwSignal::default(), edges };
    let scroller = NodeRef::<Div>::new();
    let viewport = Viewport::of(scroller);
    let drawn = Memo::new(move |_| {
        let (Viewport { left, width, .. }, edges) = (viewport.get(), edges.read());
        let column_at = |x: usize| edges.partition_point(|edge| *edge <= x).min(edges.len().saturating_sub(1));
        column_at(left.saturating_sub(SPARE_WIDTH)).saturating_sub(1)..column_at(left + width + SPARE_WIDTH)
    });
    let row_count = Memo::new(move |_| editor.results.with(|preview| preview.rows.len()).unwrap_or(0));
    // New values alone leave the scrolling as it is; another record or column in the selected place does not.
    let selected = Memo::new(move |_| {
        let (row, field) = (current.get(), table.focus.field.get());
        let number = editor.results.with(|preview| preview.rows.get(row).map(|row| row.number));
        (row, field.as_deref().and_then(|field| table.column_of(field)), number, field)
    });
    Effect::new(move || {
        let (row, _, _, field) = selected.get();
        if let Some(scroller) = scroller.get() {
            untrack(|| table.bring_into_view(&scroller, row, field));
        }
    });
    view! {
        <div node_ref=scroller class="grid">
            <table
                role="grid"
                aria-label="Rows"
                tabindex="0"
                aria-activedescendant=move || table.focus.field.read().is_some().then_some(SELECTED_ID)
                style:width=move || pixels(NUMBER_WIDTH + edges.read().last().unwrap_or(&0))
                on:keydown=move |event| table.steer(&event)
            >
                <thead>{move || editor.results.with(|preview| table.headings(preview, drawn.get()))}</thead>
                <tbody>
                    <For each=move || 0..row_count.get() key=|index| *index children=move |index| table.live_row(index, viewport, drawn) />
                </tbody>
            </table>
        </div>
    }
}

fn pixels(width: usize) -> String {
    format!("{width}px")
}

fn edges(preview: &Preview) -> Vec<usize> {
    let mut edges = vec![0];
    for (index, column) in preview.columns.iter().enumerate() {
        let length = |row: &Row| match &row.cells[index] {
            Cell::Text(text) => text.chars().count(),
            Cell::Items(_) => "> 10 items".len(),
            Cell::Absent | Cell::Null => "missing".len(),
        };
        let characters = preview.rows.iter().map(length).chain([column.name.chars().count()]).max().unwrap_or(0);
        edges.push(edges[index] + (characters * 36 / 5 + CELL_PADDING).min(WIDEST_COLUMN));
    }
    edges
}

pub fn verdict(row: &Row) -> impl IntoView + use<> {
    let (class, glyph, word) = match row.passed() {
        false => ("fail", Glyph::Close, "fails"),
        true if row.findings.is_empty() => ("pass", Glyph::Check, "passes"),
        true => ("warn", Glyph::Warning, "passes with a warning"),
    };
    view! { <span class=class><Icon glyph /></span>{number(row.number)}<span class="visually-hidden">" "{word}</span> }
}

impl Table {
    fn headings(self, preview: &Preview, drawn: Range<usize>) -> impl IntoView + use<> {
        let edges = self.edges.read();
        let heading = |index: usize| {
            view! { <th scope="col" style:width=pixels(edges[index + 1] - edges[index])>{self.heading("", &preview.columns[index])}</th> }
        };
        view! {
            <tr>
                <th scope="col" class="row-number" style:width=pixels(NUMBER_WIDTH)>"Row"</th>
                <td class="filler" aria-hidden="true" style:width=pixels(edges[drawn.start]) />
                {drawn.clone().map(heading).collect_view()}
                <td class="filler" aria-hidden="true" />
            </tr>
        }
    }

    /// Out of view, a row keeps its number and its height, and has no cells.
    fn live_row(self, index: usize, viewport: ReadSignal<Viewport>, drawn: Memo<Range<usize>>) -> impl IntoView {
        let is_near = Memo::new(move |_| {
            let Viewport { top, height, .. } = viewport.get();
            // An open list pushes the rows after it down, by a height that is not known here.
            let is_pushed = self.opened.read().first().is_some_and(|(row, _)| *row < index);
            let is_above = !is_pushed && index + SPARE_ROWS < top / ROW_HEIGHT;
            let is_below = index > (top + height) / ROW_HEIGHT + SPARE_ROWS;
            !(is_above || is_below) || self.current.get() == index
        });
        move || {
            let drawn = if is_near.get() { drawn.get() } else { 0..0 };
            let row = |preview: &Preview| Some(self.row(index, preview.rows.get(index)?, &preview.columns, drawn));
            self.editor.results.with(row).flatten()
        }
    }

    /// It opens the column's profile.
    fn heading(self, prefix: &str, column: &Column) -> AnyView {
        let (name, field) = (column.name.clone(), format!("{prefix}{}", column.name));
        if !column.inner.is_empty() {
            return name.into_any();
        }
        let title = format!("Profile {field} over the whole file");
        let open = move |event: MouseEvent| {
            let outline = self.editor.outline.get_untracked();
            let rule = outline.as_ref().and_then(|outline| outline.rule_for(&field));
            self.editor
                .profiled
                .open(Subject::Target(rule.map_or(&field, |rule| &rule.field).clone()), event_target(&event));
        };
        view! { <button type="button" class="column-name clip" title=title on:click=open on:keydown=|event| event.stop_propagation()>{name}</button> }.into_any()
    }

    fn row(self, index: usize, row: &Row, columns: &[Column], drawn: Range<usize>) -> impl IntoView + use<> {
        let span = drawn.len() + 3;
        let cells = match row.findings.iter().find(|finding| finding.field.is_none()) {
            Some(fault) => view! {
                <td class="failed whole" colspan=drawn.len() + 1 on:click=move |_| self.focus.pick(index, None)><Prose text=fault.message.clone() /></td>
            }
            .into_any(),
            None => {
let cells = drawn.map(|at| self.cell(index, row, columns[at].name.clone(), &row.cells[at])).collect_view();
view! { {cells}<td class="filler" aria-hidden="true" /> }.into_any()
}
        };
        view! {
            <tr class:current=move || self.current.get() == index>
                <th scope="row" class="row-number" on:click=move |_| self.focus.pick_row(index)>{verdict(row)}</th>
                <td class="filler" aria-hidden="true" />
                {cells}
            </tr>
            {self.open_lists(index, row, "", columns, &row.cells, span)}
        }
    }

    fn cell(self, index: usize, row: &Row, field: String, cell: &Cell) -> AnyView {
        let finding = row.finding(&field);
        let content = match cell {
            Cell::Text(text) => text.clone().into_any(),
            Cell::Absent => finding.map(|_| view! { <em>"missing"</em> }).into_any(),
            Cell::Null => view! { <em>"null"</em> }.into_any(),
            Cell::Items(items) => {
                let glyph = if self.is_open(index, &field) { Glyph::ChevronDown } else { Glyph::ChevronRight };
                view! { <span class="items"><Icon glyph />{counted(items.len() as u64, "item")}</span> }.into_any()
            }
        };
        let is_list = matches!(cell, Cell::Items(_));
        let expanded = is_list.then(|| self.is_open(index, &field).to_string());
        let own = field.clone();
        let id = move || {
            (self.current.get() == index && self.focus.field.read().as_ref() == Some(&own)).then_some(SELECTED_ID)
        };
        let pick = move |_| {
            self.focus.pick(index, Some(field.clone()));
            if is_list {
                self.toggle(index, field.clone());
            }
        };
        let class = finding.map(|finding| if finding.is_warning { "warned" } else { "failed" });
        let reason = finding.map(|finding| finding.message.clone());
        view! { <td id=id class=class title=reason aria-expanded=expanded on:click=pick>{content}</td> }.into_any()
    }

    /// A table row for each open list among these cells.
    fn open_lists(
        self,
        index: usize,
        row: &Row,
        prefix: &str,
        columns: &[Column],
        cells: &[Cell],
        span: usize,
    ) -> AnyView {
        let list = |(column, cell): (&Column, &Cell)| {
            let Cell::Items(items) = cell else { return None };
            let field = Some(format!("{prefix}{}", column.name)).filter(|field| self.is_open(index, field))?;
            Some(view! { <tr class="list"><td colspan=span>{self.list(index, row, &field, column, items)}</td></tr> })
        };
        columns.iter().zip(cells).filter_map(list).collect_view().into_any()
    }

    fn list(self, index: usize, row: &Row, field: &str, list: &Column, items: &[Vec<Cell>]) -> AnyView {
        let span = list.inner.len() + 1;
        let item = |(position, cells): (usize, &Vec<Cell>)| {
            let prefix = format!("{field}[{position}].");
            let own = list
                .inner
                .iter()
                .zip(cells)
                .map(|(column, cell)| self.cell(index, row, format!("{prefix}{}", column.name), cell));
            view! {
                <tr><th scope="row">{format!("[{position}]")}</th>{own.collect_view()}</tr>
                {self.open_lists(index, row, &prefix, &list.inner, cells, span)}
            }
        };
        let is_shown = |(position, _): &(usize, _)| {
            *position < MOST_ITEMS || row.finding(&format!("{field}[{position}]")).is_some()
        };
        let shown: Vec<_> = items.iter().enumerate().filter(is_shown).take(2 * MOST_ITEMS).map(item).collect();
        let rest = items.len() - shown.len();
        let prefix = format!("{field}[*].");
        let headings = [list]
            .into_iter()
            .chain(&list.inner)
            .map(|column| view! { <th scope="col">{self.heading(&prefix, column)}</th> });
        view! {
            <table aria-label=field.to_owned()>
                <thead><tr>{headings.collect_view()}</tr></thead>
                <tbody>
                    {shown}
                    {(rest > 0).then(|| view! { <tr><td colspan=span><em>{number(rest as u64)}" more, in the JSON view"</em></td></tr> })}
                </tbody>
            </table>
        }
        .into_any()
    }

    fn is_open(self, index: usize, field: &str) -> bool {
        self.opened.read().contains(&(index, field.to_owned()))
    }

    fn toggle(self, index: usize, field: String) {
        let (mut opened, list) = (self.opened.write(), (index, field));
        if !opened.remove(&list) {
            opened.insert(list);
        }
    }

    /// The column that holds a field, itself or in one of its items.
    fn column_of(self, field: &str) -> Option<usize> {
        let holds = |column: &Column| {
            field.strip_prefix(&column.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
        };
        self.editor.results.with(|preview| preview.columns.iter().position(holds)).flatten()
    }

    fn bring_into_view(self, scroller: &web_sys::Element, row: usize, field: Option<String>) {
        if let Some(field) = field {
            let lists = field.match_indices('[').map(|(at, _)| (row, field[..at].to_owned()));
            let is_list = |name: &str| {
                self.editor.results.with(|preview| {
                    matches!(
                        preview.rows.get(row).and_then(|row| row.cell(&preview.columns, name)),
                        Some(Cell::Items(_))
                    )
                })
            };
            let lists: Vec<_> = lists.filter(|(_, name)| is_list(name) == Some(true)).collect();
            if !lists.is_empty() {
                self.opened.write().extend(lists);
            } else if let Some(&[left, right]) =
                self.column_of(&field).and_then(|at| self.edges.get().get(at..at + 2).map(<[_]>::to_vec)).as_deref()
            {
                let least = (NUMBER_WIDTH + right) as i32 - scroller.client_width();
                scroller.set_scroll_left(scroller.scroll_left().max(least).min(left as i32));
            }
        }
        let scroller = scroller.clone();
        request_animation_frame(move || {
            _ = reveal(&scroller, &format!("#{SELECTED_ID}")) || reveal(&scroller, ".current .row-number")
        });
    }

    fn steer(self, event: &KeyboardEvent) {
        let Some((rows, columns)) = self.editor.results.with(|it| (it.rows.len(), it.columns.clone())) else { return };
        let (row, field) = (self.editor.row_index(), self.focus.field.get());
        let column = field.as_deref().and_then(|field| self.column_of(field));
        let to_column = |at: usize| Some(columns.get(at).or(columns.last())?.name.clone());
        let (row, field) = match event.key().as_str() {
            "ArrowUp" => (row.saturating_sub(1), to_column(column.unwrap_or(0))),
            "ArrowDown" => ((row + 1).min(rows.saturating_sub(1)), to_column(column.unwrap_or(0))),
            "ArrowLeft" => (row, to_column(column.unwrap_or(0).saturating_sub(1))),
            "ArrowRight" => (row, to_column(column.map_or(0, |at| at + 1))),
            "Home" => (row, to_column(0)),
            "End" => (row, to_column(usize::MAX)),
            "Enter" | " " => {
                _ = field.clone().map(|field| self.toggle(row, field));
                (row, field)
            }
            _ => return,
        };
        event.prevent_default();
        self.focus.pick(row, field);
    }
}
