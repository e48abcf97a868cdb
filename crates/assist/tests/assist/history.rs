use fieldloom_assist::history::{History, apply, difference};
use fieldloom_assist::lines::{Lines, Region};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TEXT: &str = "(a|b|é|è|😀|\r\n|\n){0,8}";

#[test]
fn an_amended_step_is_undone_as_one_and_ends_redo() {
    let mut history = History::new("a");
    history.record("ab");
    history.amend("abc");
    history.undo();
    assert_eq!((&**history.text(), history.steps()), ("a", 0));
    history.record("x");
    assert!(!history.can_redo());
}

#[test]
fn columns_count_utf16_units_after_any_byte_order_mark() {
    let text = "\u{feff}😀é\r\nb\rc";
    let region = Region { start_line_number: 1, start_column: 3, end_line_number: 3, end_column: 1 };
    assert_eq!(&text[Lines::new(text).span(region)], "é\r\nb\r");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn undo_and_redo_pass_through_every_text(mut texts in prop::collection::vec(TEXT, 1..6)) {
        texts.dedup();
        let mut history = History::new(&texts[0]);
        texts.iter().for_each(|text| history.record(text));
        for text in texts.iter().rev() {
            prop_assert_eq!(&**history.text(), text);
            history.undo();
        }
        for text in &texts {
            prop_assert_eq!(&**history.text(), text);
            history.redo();
        }
    }

    #[test]
    fn a_difference_survives_being_put_in_lines_and_columns(before in TEXT, after in TEXT) {
        let (lines, mut edit) = (Lines::new(&before), difference(&before, &after));
        edit.span = lines.span(lines.region(&edit.span));
        prop_assert_eq!(apply(&before, vec![edit]), Some(after));
    }
}
