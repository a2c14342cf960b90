import { stringify } from "csv-stringify/sync";

/** Spreadsheets run a cell that starts so. Apostrophes count too, so that the guard can always be taken off again. */
const FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;

export const guardFormula = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

export const unguardFormula = (text: string): string => (text[0] === "'" && FORMULA.test(text) ? text.slice(1) : text);

/** As in PostgreSQL, null is an empty cell and the empty string is `""`. */
export function csvLines(records: unknown[][]): string {
  return stringify(records, {
    record_delimiter: "windows",
    quoted_match: /^$|^\s|\s$|[\r\n;\t]/,
    cast: { string: guardFormula },
  });
}
