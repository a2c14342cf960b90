import { Argument, program } from "commander";
import { changedFacts } from "./changed-facts.ts";
import { changedVectors } from "./changed-vectors.ts";
import { dates } from "./dates.ts";
import { HEADER, lineOf } from "./figures.ts";
import { files } from "./files.ts";
import { finding } from "./finding.ts";
import { folding } from "./folding.ts";
import { tier1On } from "./graph.ts";
import { growth } from "./growth.ts";
import { importing } from "./import.ts";
import { labelled } from "./labelled.ts";
import { largeFacts } from "./large-facts.ts";
import { mem0 } from "./mem0.ts";
import { retention, unchangedProjects } from "./nightly.ts";
import { labelledNodes, nodes } from "./nodes.ts";
import { polling } from "./polling.ts";
import { recall } from "./recall/index.ts";
import { reviewing, riskOrder } from "./reviewing.ts";
import { similarity } from "./similarity.ts";
import { smallProject } from "./small-project.ts";
import { type Bench, startBench } from "./stack.ts";
import { sweeps, sweepsBesideRelease, sweepsOnFalkorDB } from "./sweeps.ts";
import { tier1, tier1Large } from "./tier-1.ts";
import { tier2, tier2Large } from "./tier-2.ts";

const parts = {
  similarity,
  "tier-2": tier2,
  "tier-2-large": tier2Large,
  "changed-vectors": changedVectors,
  "changed-facts": changedFacts,
  "tier-1": tier1,
  dates,
  "tier-1-large": tier1Large,
  folding,
  nodes,
  falkordb: tier1On("FalkorDB"),
  neo4j: tier1On("Neo4j"),
  mem0,
  import: importing,
  files,
  growth,
  "small-project": smallProject,
  polling,
  finding,
  reviewing,
  "large-facts": largeFacts,
  "sweeps-release": sweepsBesideRelease,
  sweeps,
  "sweeps-falkordb": sweepsOnFalkorDB,
  "unchanged-projects": unchangedProjects,
  retention,
};

program
  .name("npm run bench --")
  .description("Prints each figure beside its baseline, and exits with 1 if a target is missed.")
  .addArgument(new Argument("[parts...]", "default: all").choices(Object.keys(parts)))
  .option("--scale <share>", "shrink the data for a quick try; the targets hold at 1", Number, 1)
  .option("--labelled <file>", "instead, count the requests that tier 2 needs on edges with attributes.gold")
  .option("--labelled-nodes <file>", "instead, count the names that merge on edges with attributes.gold_source")
  .option("--risk-order <file>", "instead, count the wrong merges that come first by risk, by attributes.gold")
  .option("--recall", "instead, measure what the real mem0's search finds before and after a run")
  .parse();
const options = program.opts();
const names = program.args.length > 0 ? program.args : Object.keys(parts);
const onFiles = Object.entries({ labelled, labelledNodes, riskOrder }).flatMap(([name, part]) =>
  options[name] ? [(bench: Bench) => part(bench, options[name])] : [],
);
const instead = options.recall ? [recall] : onFiles;
const chosen = instead.length > 0 ? instead : names.map((name) => parts[name]);

const bench = await startBench(options.scale, chosen.includes(mem0) || chosen.includes(recall));
// The servers die with this process, but the folder would stay, and it can hold gigabytes.
process.once("SIGINT", () => void bench.stop().finally(() => process.exit(130)));
try {
  console.log(HEADER);
  for (const part of chosen) {
    for await (const figure of part(bench)) {
      console.log(lineOf(figure));
      if (figure.met === false) process.exitCode = 1;
    }
  }
} finally {
  await bench.stop();
}
