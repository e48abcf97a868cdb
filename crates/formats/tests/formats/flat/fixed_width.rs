use fieldloom_formats::Format;

use super::*;

pub fn fields() -> Vec<Selector> {
    let field = |start, width| selector("field", Locator::Characters { start, width });
    vec![field(0, Some(2)), field(2, Some(5)), field(7, None)]
}

#[test]
fn places_count_characters_and_a_line_may_end_early() {
    let settings = Settings { format: Some(Format::FixedWidth), skip_lines: 1, footer_lines: 1, ..Settings::default() };
    let bytes = ["HDR\r\n01MuñozSalem\r\n   \r\n02Ve\r\n".as_bytes(), b"03Mu\xf1oz\r\nTRL\r\n\x1a"].concat();
    assert_eq!(rows(bytes, &settings, &fields()), ["01|Muñoz|Salem", "02|Ve|", "!encoding"]);
    assert_eq!(rows("HDR\n01Ve\0\0\0\n\0 \0\nTRL", &settings, &fields()), ["01|Ve   |"]);
    assert!(refusal("01", &settings, &named(&["id"])).message.contains("`id`"));
}

#[test]
fn only_even_padded_lines_are_taken_for_fixed_width() {
    let format = |text: String| opened(text, &Settings::default(), &[]).layout().format;
    assert_eq!(format(format!("HDR\n{}TRL3\n", "001Venn      Salem  \n".repeat(3))), Format::FixedWidth);
    assert_eq!(format("001|Venn      |Salem  \n".repeat(5)), Format::Csv);
    assert_eq!(format(format!("id\n{}", "3edac2e3-d223-6fae-d515\n".repeat(5))), Format::Csv);
}
