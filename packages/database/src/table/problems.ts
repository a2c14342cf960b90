import { Failure } from "@compactor/runtime";

/** Something amiss, and what to do about it: two clauses without a full stop. */
export interface Problem {
  what: string;
  fix: string;
}

export const inWords = (problems: Problem[]): string => problems.map(({ what, fix }) => `${what} (${fix})`).join("; ");

/** A description that cannot be used with its table. */
export class Unfit extends Failure {
  constructor(
    table: string,
    readonly problems: Problem[],
  ) {
    super("invalid_setting", `EDGE_TABLE cannot be used with ${table}: ${inWords(problems)}.`);
  }
}
