use std::io::{self, Cursor, Read};

use fieldloom_formats::Start;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CLAIM: [&str; 2] = ["patient/NM1-3", "2400 > SV1-1.2"];
const CHARGE: [&str; 2] = ["PID-5.1", "FT1 > FT1-19[*].1"];

/// Gives its bytes a few at a time.
struct Trickle(Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

#[test]
fn an_interchange_cut_anywhere_never_passes_as_whole() {
    let text = interchange("837", "X222", x12::FAMILY);
    let whole = rows(&text, "", &CLAIM);
    for length in 106..text.len() - 1 {
        let mut cut = rows(&text[..length], "", &CLAIM);
        assert!(cut.pop().is_some_and(|last| last.starts_with('!')), "{}", &text[..length]);
        assert!(cut.iter().zip(&whole).all(|(cut, whole)| cut == whole || cut.starts_with('!')), "{}", &text[..length]);
    }
}

#[test]
fn a_batch_or_frame_cut_anywhere_never_passes_as_whole() {
    let body = message("ORU", hl7::ORDERS);
    for (text, slack) in [(format!("BHS|^~\\&\r{body}{body}BTS"), 0), (format!("\x0b{body}\x1c\r"), 1)] {
        for length in 9..text.len() - slack {
            assert!(rows(&text[..length], "OBX", &[]).pop().is_some_and(|last| last.starts_with('!')), "{length}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    /// The copies outgrow the reader's window, and the padding moves where that ends.
    #[test]
    fn rows_do_not_depend_on_where_reads_end(padding in 0..3000usize, step in 1..5000usize, is_x12: bool, is_wide: bool) {
        let (sample, queries) = if is_x12 { (CLAIMS, CLAIM) } else { (CHARGES, CHARGE) };
        let sample = sample.replace('\n', "\r\n").replace("VAR", "VÄR").replace("var", "vär");
        let text = "\n".repeat(padding) + &sample.repeat(40);
        let bytes = if is_wide { utf16(&text) } else { text.into_bytes() };
        let input = Input::stream(Trickle(Cursor::new(bytes), step));
        let mut reader = open(input, &Settings::default(), &selectors(&queries)).unwrap();
        prop_assert_eq!(drain(&mut *reader, &queries), vec![rows(&sample, "", &queries); 40].concat());
        prop_assert!(reader.take_notices().is_empty());
    }

    #[test]
    fn parts_give_the_rows_of_one_pass(size in 1..2000u64, form in 0..3usize) {
        let framed = CHARGES.replace("MSH|", "\x1c\r\x0bMSH|") + "\x1c\r";
        let text = [CHARGES.into(), framed, format!("{CHARGES}BHS|^~\\&\n{CHARGES}BTS|8\n")][form].clone();
        let mut reader = reader(&text, &Settings::default(), &CHARGE);
        prop_assert!(reader.is_divisible());
        let (mut stopped, mut all, mut lines) = (reader.position(), Vec::new(), 0);
        for start in (0..text.len() as u64).step_by(size as usize) {
            let guess = reader.read_part(Start::Near(start), start + size).unwrap();
            if (guess.byte, &guess.state) != (stopped.byte, &stopped.state) {
                prop_assert_eq!(form, 2);
                reader.read_part(Start::At(stopped), start + size).unwrap();
            }
            all.extend(drain(&mut *reader, &CHARGE));
            stopped = reader.position();
            lines += stopped.lines;
        }
        prop_assert_eq!(all, rows(&text, "", &CHARGE));
        prop_assert!(form == 1 || lines == text.lines().count() as u64);
        prop_assert!(reader.take_notices().is_empty());
    }
}
