use std::io::{self, Read};

use fieldloom_formats::{Encoding, Format, Header, Notice, Start};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

/// Gives at most so many bytes a read.
struct Trickle(io::Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    records: Vec<(u64, String, String)>,
    notices: Vec<Notice>,
}

impl Outcome {
    fn read(&mut self, reader: &mut dyn Reader, lines_before: u64) {
        while let Some(record) = reader.next_record().unwrap() {
            self.records.push((lines_before + record.line, show(&record, 3), record.origin.raw().into()));
        }
        let shift = |notice: Notice| Notice { line: notice.line.map(|line| lines_before + line), ..notice };
        self.notices.extend(reader.take_notices().into_iter().map(shift));
    }

    fn of(mut reader: Box<dyn Reader>) -> Self {
        let mut outcome = Self::default();
        outcome.read(&mut *reader, 0);
        outcome
    }
}

fn untidy_file() -> impl Strategy<Value = (Vec<u8>, Settings, Vec<Selector>)> {
    let pieces: Vec<&[u8]> = vec![
        b",",
        b",",
        b"\"",
        b"\"\"",
        b"\n",
        b"\r",
        b"\r\n",
        b" ",
        b"x",
        b"=",
        b"\xc3\xb1",
        b"\xe2\x82",
        b"\xff",
        b"\x1a",
        b"\xef\xbb\xbf",
        b"\na,b,c\n",
        b"\n1,2,3\n",
        b"\n1,\"2\n2\",3\n",
        b"0123456789012345678901234567890123456789",
    ];
    let body = prop::collection::vec(select(pieces), 0..400);
    (body, select(vec!["utf-8", "windows-1252"]), 0..3_usize, any::<bool>()).prop_map(
        |(body, label, footer_lines, is_csv)| {
            let (format, selectors) = if is_csv {
                (Format::Csv, named(&["a", "b", "c"]))
            } else {
                (Format::FixedWidth, fixed_width::fields())
            };
            let encoding = Encoding::for_label(label.as_bytes());
            let settings = Settings { format: Some(format), encoding, footer_lines, ..Settings::default() };
            ([b"a,b,c\n1,2,3\n1,2,3\n", &body.concat()[..]].concat(), settings, selectors)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 200, ..ProptestConfig::default() })]

    #[test]
    fn well_formed_files_read_as_the_csv_crate_reads_them(
        table in prop::collection::vec(("[a-z]{1,40}", "[a,;\"\r\n ñ]{0,9}", "[a-z,\"]{0,70}"), 1..20),
        style in select(vec![csv::QuoteStyle::Necessary, csv::QuoteStyle::Always]),
        delimiter in select(vec![b',', b';', b'\t']),
    ) {
        let mut writer = csv::WriterBuilder::new().quote_style(style).delimiter(delimiter).from_writer(Vec::new());
        table.iter().for_each(|(a, b, c)| writer.write_record([a, b, c]).unwrap());
        let bytes = writer.into_inner().unwrap();
        let theirs = csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(&bytes[..]);
        let theirs: Vec<_> = theirs.into_records().map(|record| Vec::from_iter(&record.unwrap()).join("|")).collect();
        let settings = Settings { format: Some(Format::Csv), header: Header::None, delimiter: Some(delimiter.into()), ..Settings::default() };
        prop_assert_eq!(rows(&bytes, &settings, &positions(3)), theirs);
    }

    #[test]
    fn records_do_not_depend_on_where_reads_end((bytes, settings, selectors) in untidy_file(), length in 1..9_usize) {
        let whole = Outcome::of(opened(&bytes, &settings, &selectors));
        let input = Input::stream(Trickle(io::Cursor::new(bytes), length));
        prop_assert_eq!(Outcome::of(open(input, &settings, &selectors).unwrap()), whole);
    }

    #[test]
    fn parts_that_line_up_give_the_single_pass((bytes, settings, selectors) in untidy_file(), length in 1..300_u64) {
        let mut reader = opened(&bytes, &settings, &selectors);
        let (mut stopped, mut parts) = (reader.position(), Outcome::default());
        let mut lines = stopped.lines;
        for start in (0..bytes.len() as u64).step_by(length as usize) {
            if reader.read_part(Start::Near(start), start + length).unwrap().byte != stopped.byte {
                reader.read_part(Start::At(stopped), start + length).unwrap();
            }
            parts.read(&mut *reader, lines);
            stopped = reader.position();
            lines += stopped.lines;
        }
        prop_assert_eq!(parts, Outcome::of(opened(&bytes, &settings, &selectors)));
    }
}

#[test]
fn a_guess_at_a_boundary_is_right_where_no_cell_holds_a_line_break() {
    let text = format!("a,b,c\r\n{}", "1,\"ñ\",3\r\n".repeat(9));
    let mut reader = opened(&text, &Settings::default(), &[]);
    for byte in 1..text.len() as u64 {
        reader.read_part(Start::Near(0), byte).unwrap();
        while reader.next_record().unwrap().is_some() {}
        assert_eq!(reader.position().byte, reader.read_part(Start::Near(byte), u64::MAX).unwrap().byte);
    }
}
