/** Options whose name is no ordinary word, and so always means the option. */
const DISTINCT =
  "dry_run|stale_after_days|keep_history|similarity_threshold|max_llm_calls|max_changes|purge_after_days|" +
  "date_order|epoch_unit|on_error|exclude_edge_ids|edge_ids|keep_apart";
const WORDS = "columns|delimiter|encoding|group|scope|tier|project";

const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
const WITH_VALUE = String.raw`\`?\??\b(${DISTINCT}|${WORDS})(?:=|(?<!project|group|columns|encoding):? (?=["\d]|null\b|true\b))(?:"(\w+)"|(null)\b|(true)\b)?`;
const ALONE = String.raw`\`?\b(${DISTINCT}|(?<=pass |^)(?:${WORDS})(?=$|[:.,;)]| must| or| is ))\b`;
const MENTION = new RegExp(`${QUOTED}|${WITH_VALUE}|${ALONE}`, "g");

const flagOf = (option: string): string => `--${option.replaceAll("_", "-")}`;

/** The service names options as its API does: `date_order=dmy` becomes `--date-order dmy`. Quoted text is left. */
export function inFlagSpelling(message: string): string {
  return message.replace(MENTION, (whole, option, word, isNull, isTrue, alone) => {
    const tick = whole.startsWith("`") ? "`" : "";
    if (alone) return tick + flagOf(alone);
    if (!option) return whole;
    return tick + flagOf(option) + (isTrue ? "" : ` ${isNull ? "none" : (word ?? "")}`);
  });
}
