/** Something amiss, and what to do about it: two clauses without a full stop. */
export interface Problem {
  what: string;
  fix: string;
}

/**
 * One result of `compactor doctor`. An error keeps a run or an undo from working; a warning is for a person to judge.
 */
export type Finding =
  | { check: string; level: "ok"; what: string; fix?: undefined }
  | ({ check: string; level: "warning" | "error" } & Problem);

export const passed = (check: string, what: string): Finding => ({ check, level: "ok", what });
export const warning = (check: string, problem: Problem): Finding => ({ check, level: "warning", ...problem });
export const error = (check: string, problem: Problem): Finding => ({ check, level: "error", ...problem });
