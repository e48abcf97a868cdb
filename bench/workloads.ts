// The inputs and their mappings. Inputs are generated once, and kept under target/bench/.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";

export const FOLDER = "target/bench";
export const PYTHON = process.env.PEERS_PYTHON ?? "python3";

export type Workload = { mapping: string; input: string; rows: number };

const CLEAN_BLOCK_ROWS = 100_000;

function generate(kind: string, rows: number): Buffer {
  return execFileSync(PYTHON, ["bench/workloads/generate.py", kind, `${rows}`], { maxBuffer: 2 ** 30 });
}

function kept(name: string, write: (path: string) => void): string {
  const path = `${FOLDER}/${name}`;
  if (!existsSync(path)) {
    rmSync(`${path}.part`, { force: true });
    write(`${path}.part`);
    renameSync(`${path}.part`, path);
  }
  return path;
}

export function workload(kind: "roster" | "hl7" | "fhir" | "x12"): Workload {
  const rows = kind === "roster" ? 1_000_000 : 100_000;
  const name = { roster: "roster.csv", hl7: "admissions.hl7", fhir: "patients.ndjson", x12: "enrolment.edi" }[kind];
  const input = kept(name, (path) => writeFileSync(path, generate(kind, rows)));
  return { mapping: `bench/workloads/${kind}.yaml`, input, rows };
}

/** One block of people with no faults, again and again. A million rows are 146 MB. */
export function cleanRoster(millions: number): Workload {
  const rows = millions * 1_000_000;
  const input = kept(`clean-${millions}m.csv`, (path) => {
    const block = generate("clean", CLEAN_BLOCK_ROWS);
    const body = block.subarray(block.indexOf("\n") + 1);
    for (let done = 0; done < rows; done += CLEAN_BLOCK_ROWS) appendFileSync(path, done ? body : block);
  });
  return { mapping: "bench/workloads/roster.yaml", input, rows };
}

/** The same file under a mapping that expects the wrong spelling of a date, which fails every row. */
export function failing(roster: Workload): Workload {
  const mapping = `${FOLDER}/failing.yaml`;
  writeFileSync(mapping, readFileSync(roster.mapping, "utf8").replace("%m/%d/%Y", "%Y-%m-%d"));
  return { ...roster, mapping };
}
