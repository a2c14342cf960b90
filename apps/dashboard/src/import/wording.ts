const READING = "under “How to read the file”";

/** The service's advice names its query parameters. The page has a control for each. */
const CONTROLS: [advice: RegExp, control: string][] = [
  [/for other names, pass columns=fact=NAME or columns=source=NAME,target=NAME/, "choose them under Columns"],
  [/, as in columns=fact=NAME/, " under Columns"],
  [/pass columns=\w+=NAME/, "choose one under Columns"],
  [/^columns: /, "Columns: "],
  [/ An empty group= picks them\./, ""],
  [/ To store every row, pass columns=id=.*$/, ""],
  [/pass date_order(?:=dmy or date_order=mdy)?/, `set “03/04/2025 means” ${READING}`],
  [/pass epoch_unit/, `set “Numeric times are in” ${READING}`],
  [/pass (?:its )?encoding/, `set “Encoding” ${READING}`],
];

/** Quoted text is the file's own, and is left as it is. */
export function inPageWords(message: string): string {
  const reword = (text: string): string =>
    CONTROLS.reduce((said, [advice, control]) => said.replace(advice, control), text);
  return message
    .split(/("(?:[^"\\]|\\.)*")/)
    .map((part, place) => (place % 2 === 1 ? part : reword(part)))
    .join("");
}
