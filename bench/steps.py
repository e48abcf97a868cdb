#!/usr/bin/env python3
"""Times each transform, check, flat reader and writer through the command line.

    cargo build --profile profiling -p fieldloom-cli
    bench/steps.py target/profiling/fieldloom [--rows N] [--only PATTERN]

Figures are nanoseconds of user CPU time for a row, the best of a few runs. "Extra" is what a step or check adds to
copying the same columns, and what a reader or writer adds to going from CSV to NDJSON.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

RUNS = 3
DIFFERENT_ROWS = 10_000
WIDTH = 32
SCHEMA = Path(__file__).parent.parent / "docs" / "mapping.schema.json"

chance = random.Random(1)


def day() -> date:
    return date(1940, 1, 1) + timedelta(days=chance.randrange(30_000))


COLUMNS: dict[str, Callable[[], str]] = {
    "name": lambda: f"{chance.choice(['Orla', 'TAM', 'ivy'])} {chance.choice(['Venn', 'Smith-Jones', 'Reyk'])}",
    "phone": lambda: f"(555) 010-{chance.randrange(10_000):04}",
    "zip": lambda: f"{chance.randrange(100_000):05}",
    "sex": lambda: chance.choice("FMU"),
    "flag": lambda: chance.choice("YN"),
    "amount": lambda: f"{chance.randrange(1, 5000)}.{chance.randrange(100):02}",
    "money": lambda: f"${chance.randrange(1, 50_000):,}.{chance.randrange(100):02}",
    "units": lambda: str(chance.randrange(1, 40)),
    "iso": lambda: day().isoformat(),
    "us": lambda: f"{day():%m/%d/%Y}",
    "worded": lambda: f"{day():%d %b %Y}",
    "clock": lambda: f"{day():%m/%d/%Y} {chance.randrange(1, 13)}:{chance.randrange(60):02} PM",
    "d8": lambda: f"{day():%Y%m%d}",
    "hl7": lambda: f"{day():%Y%m%d}{chance.randrange(24):02}3015-0500",
    "serial": lambda: str(chance.randrange(20_000, 46_000)),
    "npi": lambda: "1234567893",
    "nhs": lambda: "9990000018",
    "blank": lambda: "",
}

TRANSFORMS: list[tuple[str, object]] = [
    *[("name", step) for step in ["trim", "upper", "lower", "titleCase", "collapseSpaces"]],
    ("phone", "digits"),
    ("units", {"padLeft": {"width": 5, "with": 0}}),
    ("units", {"padRight": 5}),
    ("zip", {"prefix": "V-"}),
    ("zip", {"suffix": "-01"}),
    ("phone", {"substring": {"start": 2, "length": 3}}),
    ("phone", {"extract": r"\((\d+)\)"}),
    ("name", {"split": " "}),
    ("phone", {"replace": {"text": "-", "with": " "}}),
    ("phone", {"replace": {"pattern": "[() -]+"}}),
    ("name zip", {"join": ", "}),
    *[("name zip", step) for step in ["coalesce", "first", "last", {"item": 2}, "distinct", "count"]],
    ("name zip", {"template": "{2}: {1}"}),
    ("iso", "parseIsoDate"),
    ("us", {"parseDate": "%m/%d/%Y"}),
    ("worded", "parseDate"),
    ("clock", {"parseDateTime": "%m/%d/%Y %I:%M %p"}),
    ("hl7", "parseHl7Date"),
    ("hl7", "parseHl7DateTime"),
    ("d8", "parseX12Date"),
    ("iso", {"formatDate": "%d.%m.%Y"}),
    ("iso", {"addDays": 30}),
    ("serial", "excelDate"),
    *[("amount", step) for step in ["parseNumber", {"round": 1}, "abs"]],
    ("money", "parseNumber"),
    *[("amount units", step) for step in ["sum", "subtract", "multiply", "divide"]],
    ("flag", "parseBoolean"),
    ("sex", {"default": "U"}),
    ("sex", {"emptyIf": ["U", "N/A"]}),
    ("sex", {"lookup": "sex"}),
    ("name", {"clean": "name"}),
]

CHECKS: list[tuple[str, str, dict[str, object]]] = [
    ("zip", "required", {}),
    ("blank", "empty", {}),
    ("id", "unique", {}),
    ("zip", "regex", {"pattern": r"\d{5}(-\d{4})?"}),
    ("sex", "oneOf", {"values": ["F", "M", "U"]}),
    ("npi", "equals", {"value": "1234567893"}),
    ("phone", "contains", {"value": "010"}),
    ("phone", "startsWith", {"value": "(555)"}),
    ("hl7", "endsWith", {"value": "-0500"}),
    ("name", "length", {"max": 40}),
    ("amount", "range", {"min": 0, "max": 5000}),
    ("iso", "range", {"min": "1900-01-01"}),
    ("iso", "range", {"min": {"source": "iso"}}),
    ("iso", "notFuture", {}),
    ("npi", "npi", {}),
    ("nhs", "nhsNumber", {}),
]

WIDE = ["id", "name", "phone", "zip", "sex", "amount", "iso", "worded"]

WRITERS: list[dict[str, object]] = [
    *[{"format": name} for name in ["JSON", "CSV", "XML", "SQL"]],
    *[{"format": "SQL", "dialect": dialect, "key": "id"} for dialect in ["postgres", "sqlite", "db2"]],
    {"rawtext": True},
    {"provenance": "coarse"},
    {"provenance": "fine"},
]


@dataclass
class Bench:
    program: Path
    rows: int
    folder: Path
    copies: dict[str, float] = field(default_factory=dict)

    def records(self, columns: list[str]) -> Iterator[list[str]]:
        """The first column may be `id`, which differs in every row."""
        made = [[COLUMNS[name]() for name in columns if name != "id"] for _ in range(DIFFERENT_ROWS)]
        for number in range(self.rows):
            yield [f"M{number}"] * (columns[0] == "id") + made[number % DIFFERENT_ROWS]

    def csv(self, columns: list[str]) -> Path:
        path = self.folder / f"{'-'.join(columns)}.csv"
        if not path.exists():
            with path.open("w") as file:
                file.write("|".join([*columns, "end"]) + "\n")
                file.writelines("|".join(record) + "|x\n" for record in self.records(columns))
        return path

    def fixed_width(self) -> Path:
        path = self.folder / "wide.txt"
        with path.open("w") as file:
            file.writelines("".join(cell.ljust(WIDTH) for cell in record) + "\n" for record in self.records(WIDE))
        return path

    def xlsx(self) -> Path:
        path = self.folder / "wide.xlsx"
        office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        link = f'<Relationships><Relationship Id="r1" Type="{office}/{{}}" Target="{{}}"/></Relationships>'
        sheets = '<sheets><sheet name="Rows" sheetId="1" r:id="r1"/></sheets>'
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
            book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
            book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/sheet1.xml"))
            book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{office}">{sheets}</workbook>')
            with book.open("xl/worksheets/sheet1.xml", "w") as sheet:
                sheet.write(b"<worksheet><sheetData>" + sheet_row(WIDE))
                sheet.writelines(sheet_row(record) for record in self.records(WIDE))
                sheet.write(b"</sheetData></worksheet>")
        return path

    def time(self, file: Path, **mapping: object) -> float:
        """Every row must pass, or it would be failing that is timed."""
        path = self.folder / "mapping.yaml"
        tables = {"sex": {"F": "female", "M": "male", "U": "unknown"}}
        path.write_text(json.dumps({"target": {"title": "row"}, "tables": tables, **mapping}))
        return min(user_seconds([self.program, "run", path, file]) for _ in range(RUNS)) * 1e9 / self.rows

    def copy(self, columns: list[str]) -> float:
        key = " ".join(columns)
        if key not in self.copies:
            self.copies[key] = self.time(self.csv(columns), mappings=copy_rules(columns))
        return self.copies[key]


def sheet_row(cells: list[str]) -> bytes:
    return ("<row>" + "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells) + "</row>").encode()


def copy_rules(columns: list[str]) -> list[dict[str, object]]:
    return [{"target": name, "source": name} for name in columns]


def user_seconds(command: list[str | Path]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    if run.returncode != 0:
        raise SystemExit(run.stderr)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def cases(bench: Bench) -> Iterator[tuple[str, list[str], Callable[[], float]]]:
    """Each case's name, the columns that it reads, and how to time it."""
    for names, step in TRANSFORMS:
        columns = names.split()
        rule = {"target": "out", "source": columns if len(columns) > 1 else names, "transform": step}
        yield f"{json.dumps(step)} on {names}", columns, lambda: bench.time(bench.csv(columns), mappings=[rule])
    for name, check, arguments in CHECKS:
        mapping = {"mappings": copy_rules([name]), "validations": [{"field": name, "rule": check, **arguments}]}
        yield f"check {check} {json.dumps(arguments)}", [name], lambda: bench.time(bench.csv([name]), **mapping)
    rules = copy_rules(WIDE)
    fixed = {"format": "FIXED_WIDTH", "fields": [{"name": name, "width": WIDTH} for name in WIDE]}
    yield "read CSV, write NDJSON", WIDE, lambda: bench.copy(WIDE)
    yield "read FIXED_WIDTH", WIDE, lambda: bench.time(bench.fixed_width(), source=fixed, mappings=rules)
    yield "read XLSX", WIDE, lambda: bench.time(bench.xlsx(), mappings=rules)
    for output in WRITERS:
        yield f"write {json.dumps(output)}", WIDE, lambda: bench.time(bench.csv(WIDE), mappings=rules, output=output)


def untimed() -> set[str]:
    """The transforms and checks in the mapping schema that no case here uses."""
    definitions = json.loads(SCHEMA.read_text())["definitions"]
    steps = set(definitions["step"]["anyOf"][-1]["properties"])
    checks = {choice["const"] for choice in definitions["check"]["properties"]["rule"]["anyOf"]}
    return (steps | checks) - set(re.findall(r"\w+", str([TRANSFORMS, CHECKS])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the fieldloom binary")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--only", default="", help="time only the cases whose names match this pattern")
    options = parser.parse_args()
    if missing := untimed():
        raise SystemExit(f"add a case for {', '.join(sorted(missing))}")
    print("| Case | Row | Extra |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.program.resolve(), options.rows, Path(folder))
        for name, columns, time in cases(bench):
            if re.search(options.only, name):
                nanoseconds = time()
                print(f"| `{name}` | {nanoseconds:.0f} | {nanoseconds - bench.copy(columns):.0f} |", flush=True)


if __name__ == "__main__":
    main()
