//! Pasted text: UTF-8 whatever the mapping says, often cut out of a spreadsheet, and often without its header.

use std::io::Read;

use fieldloom_engine::{Job, Run};
use fieldloom_formats::{Encoding, Format, Header, Input, ReadError, Settings, replay};

/// The run, and whether it reads bare rows.
pub(super) fn open<'j>(job: &'j Job<'j>, mut input: Input, columns: &[String]) -> Result<(Run<'j>, bool), ReadError> {
    let mut text = String::new();
    input.read_to_string(&mut text)?;
    let (own, selectors) = (job.mapping().settings(), job.mapping().selectors());
    let settings = Settings {
        format: own.format.map(|format| if format == Format::Xlsx { Format::Csv } else { format }),
        encoding: Encoding::for_label(b"utf-8"),
        header: if own.header == Header::None { Header::None } else { Header::Find },
        delimiter: own.delimiter.filter(|delimiter| text.contains(*delimiter)),
        skip_lines: 0,
        footer_lines: 0,
        ..own.clone()
    };
    let format = Format::of(&mut Input::memory(text.as_str()), &settings)?;
    let refusal = match fieldloom_formats::open(Input::memory(text.as_str()), &settings, selectors) {
        Ok(reader) => {
            let is_bare = format.is_flat() && reader.layout().header_line.is_none();
            return Ok((Run::over(job, reader)?, is_bare));
        }
        Err(refusal) => refusal,
    };
    if !format.is_flat() || columns.is_empty() {
        return Err(refusal);
    }
    let delimiter = settings.delimiter.unwrap_or_else(|| commonest_delimiter(&text));
    let quote = settings.quote.unwrap_or('"').to_string();
    let quoted = |name: &String| format!("{quote}{}{quote}", name.replace(&quote, &quote.repeat(2)));
    let header = columns.iter().map(quoted).collect::<Vec<_>>().join(&delimiter.to_string());
    let settings = Settings { delimiter: Some(delimiter), ..settings };
    Ok((Run::over(job, replay(format, &header, &text, &settings, selectors)?)?, true))
}

fn commonest_delimiter(text: &str) -> char {
    ['|', ';', ',', '\t'].into_iter().max_by_key(|delimiter| text.matches(*delimiter).count()).unwrap_or(',')
}
