// The workloads written directly for each browser peer. Each maps, validates and counts every row, and writes nothing.
import * as duckdb from "@duckdb/duckdb-wasm";
import { evalFhirPathTyped, Hl7Message, parseFhirPath, toTypedValue } from "@medplum/core";
import Papa from "papaparse";
import { inferSchema, initParser } from "udsv";

type Member = { externalId?: string; dateOfBirth?: string; [field: string]: unknown };

const SEX: Record<string, string> = { F: "female", M: "male", U: "unknown" };
const PAYERS = new Set(["AETNA", "BCBS", "CIGNA", "UHC"]);
const TODAY = new Date().toISOString().slice(0, 10);
const DAYS = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const FHIR_PATHS = [
  "identifier.where(system='urn:example:mrn').value",
  "name.where(use='official').family",
  "name.where(use='official').given.first()",
  "birthDate",
  "gender",
  "address.city",
  "address.postalCode",
];
const ROSTER_QUERY = String.raw`
  SELECT count(*) n, count(*) FILTER (member_id IS NOT NULL
      AND try_strptime(dob, '%m/%d/%Y')::DATE <= DATE '${TODAY}' AND regexp_matches(zip, '^\d{5}(-\d{4})?$')
      AND sex IN ('F', 'M', 'U') AND try_cast(effective AS DATE) IS NOT NULL
      AND payer_code IN ('AETNA', 'BCBS', 'CIGNA', 'UHC') AND try_cast(premium AS DECIMAL(12, 2)) BETWEEN 0 AND 5000) ok,
    count(trim(first_name)), count(trim(last_name)), count(lower(email)), count(translate(phone, '() -', '')),
    count(concat_ws(', ', addr1, addr2)), count(city), count(upper(state))
  FROM read_csv('in.csv', all_varchar = true, header = true)`;

const counts = { passed: 0, failed: 0 };
/** Holding each row keeps the compiler from leaving out the work of making it. */
const held: Member[] = [];
let database: duckdb.AsyncDuckDB;

const date = (year: string, month: string, day: string) =>
  +day >= 1 && +day <= DAYS[+month] ? `${year}-${month}-${day}` : undefined;

function count(row: Member, isValid = true) {
  held[0] = row;
  if (isValid && row.externalId && row.dateOfBirth && row.dateOfBirth <= TODAY) counts.passed++;
  else counts.failed++;
}

function rosterRow(cells: string[]) {
  const born = /^(\d\d)\/(\d\d)\/(\d{4})$/.exec(cells[3]);
  const since = /^(\d{4})-(\d\d)-(\d\d)$/.exec(cells[13]);
  const monthlyPremium = Number(cells[14]);
  const line1 = cells[8] ? `${cells[7]}, ${cells[8]}` : cells[7];
  const row = {
    externalId: cells[0],
    firstName: cells[1].trim(),
    lastName: cells[2].trim(),
    dateOfBirth: born ? date(born[3], born[1], born[2]) : undefined,
    gender: SEX[cells[4]],
    email: cells[5].toLowerCase(),
    phone: cells[6].replace(/\D/g, ""),
    address: { line1, city: cells[9], state: cells[10].toUpperCase(), postalCode: cells[11] },
    coveragePolicies: [
      { payerAlias: cells[12], effectiveDate: since && date(since[1], since[2], since[3]), monthlyPremium },
    ],
  };
  const isPremium = monthlyPremium >= 0 && monthlyPremium <= 5000;
  count(row, /^\d{5}(-\d{4})?$/.test(cells[11]) && PAYERS.has(cells[12]) && isPremium);
}

const peers: Record<string, (file: File) => Promise<unknown>> = {
  PapaParse(file) {
    let isHeader = true;
    const chunk = ({ data }: { data: string[][] }) => {
      for (const cells of data) {
        if (isHeader) isHeader = false;
        else rosterRow(cells);
      }
    };
    return new Promise((complete) => Papa.parse(file, { skipEmptyLines: true, chunk, complete }));
  },

  async uDSV(file) {
    let parser: ReturnType<typeof initParser> | undefined;
    for await (const text of file.stream().pipeThrough(new TextDecoderStream())) {
      parser ??= initParser(inferSchema(text));
      parser.chunk(text, parser.stringArrs, (cells: string[]) => void rosterRow(cells));
    }
    parser?.end();
  },

  async "DuckDB-Wasm"(file) {
    await database.registerFileHandle("in.csv", file, duckdb.DuckDBDataProtocol.BROWSER_FILEREADER, true);
    const [{ n, ok }] = (await (await database.connect()).query(ROSTER_QUERY)).toArray();
    Object.assign(counts, { passed: Number(ok), failed: Number(n - ok) });
  },

  async "Medplum HL7"(file) {
    for (const text of (await file.text()).split(/(?=MSH\|)/)) {
      const pid = Hl7Message.parse(text).getSegment("PID");
      if (!pid) continue;
      const born = pid.getComponent(7, 1);
      count({
        externalId: pid.getField(3).components.find((parts) => parts[4] === "MR")?.[0],
        lastName: pid.getComponent(5, 1),
        firstName: pid.getComponent(5, 2),
        dateOfBirth: date(born.slice(0, 4), born.slice(4, 6), born.slice(6)),
        gender: SEX[pid.getComponent(8, 1)],
        address: { city: pid.getComponent(11, 3), postalCode: pid.getComponent(11, 5) },
      });
    }
  },

  async "Medplum FHIRPath"(file) {
    const paths = FHIR_PATHS.map((path) => parseFhirPath(path));
    for (const line of (await file.text()).split("\n")) {
      if (!line) continue;
      const resource = [toTypedValue(JSON.parse(line))];
      const values = paths.map((path) => evalFhirPathTyped(path, resource)[0]?.value);
      const [externalId, lastName, firstName, born, gender, city, postalCode] = values;
      const [year, month, day] = born.split("-");
      const dateOfBirth = date(year, month, day);
      count({ externalId, lastName, firstName, dateOfBirth, gender, address: { city, postalCode } });
    }
  },
};

/** Starting the database is not timed. */
async function time(peer: string, file: File) {
  if (peer === "DuckDB-Wasm") {
    database = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), new Worker("duckdb-browser-eh.worker.js"));
    await database.instantiate(new URL("duckdb-eh.wasm", location.href).href);
  }
  const start = performance.now();
  await peers[peer](file);
  return { seconds: (performance.now() - start) / 1000, ...counts };
}

Object.assign(window, { time, held });
