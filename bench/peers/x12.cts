// Reads and parses an 834 with node-x12, and maps nothing. Prints the seconds taken and the number of members.
import { readFileSync } from "node:fs";
import { type X12Interchange, X12Parser } from "node-x12";

const start = performance.now();
const interchange = new X12Parser(true).parse(readFileSync(process.argv[2], "utf8")) as X12Interchange;
const seconds = (performance.now() - start) / 1000;

const segments = interchange.functionalGroups.flatMap((group) => group.transactions).flatMap((set) => set.segments);
console.log(JSON.stringify({ seconds, rows: segments.filter((segment) => segment.tag === "INS").length }));
