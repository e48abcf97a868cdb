//! The starter mappings in `public/examples/`, each with a synthetic sample.

use web_sys::File;

use crate::browser::files;

pub struct Example {
    pub name: &'static str,
    pub format: &'static str,
    pub title: &'static str,
    pub shows: &'static str,
    extension: &'static str,
}

const fn example([name, extension, format, title, shows]: [&'static str; 5]) -> Example {
    Example { name, format, title, shows, extension }
}

pub static ALL: [Example; 7] = [
    example(["csv-roster", "csv", "CSV", "Roster to member", "Dates, codes and failing rows"]),
    example(["834-to-eligibility", "edi", "X12", "834 to eligibility", "Members and their coverage"]),
    example(["837p-to-claim", "edi", "X12", "837P to claim", "Claims with their service lines"]),
    example(["adt-to-member", "hl7", "HL7v2", "ADT to member", "Patients and their insurance"]),
    example(["dft-to-charge", "hl7", "HL7v2", "DFT to charge", "A row for each charge"]),
    example(["fhir-to-member", "json", "FHIR", "Patient to member", "Patients joined to their Coverage"]),
    example(["fixed-width-to-member", "txt", "Fixed width", "Mainframe file to member", "Header, detail and trailer"]),
];

pub fn named(name: &str) -> Option<&'static Example> {
    ALL.iter().find(|example| example.name == name)
}

impl Example {
    pub async fn mapping(&self) -> Option<String> {
        files::read_text(&files::fetch(&format!("examples/{}/mapping.yaml", self.name), "").await?).await
    }

    pub async fn sample(&self) -> Option<File> {
        let Self { name, extension, .. } = self;
        files::fetch(&format!("examples/{name}/sample.{extension}"), &format!("{name}.{extension}")).await
    }
}
