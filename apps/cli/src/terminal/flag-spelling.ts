/** Options whose name is no ordinary word, and so always means the option. */
const NAMES =
  "dry_run|stale_after_days|keep_history|keep_events|similarity_threshold|max_llm_calls|max_changes|purge_after_days|" +
  "max_total_llm_calls|max_total_cost_usd|max_cost_usd|date_order|epoch_unit|on_error|on_repeated_id|spelling_threshold|keep_apart|end_replaced|match_also|ignore_fields|fold_text";
/** These mean the option only where the words around them say so. */
const WORDS = "columns|delimiter|encoding|group|keep|rescan|scope|tier";

const MENTIONS = [
  `\\??(?:${NAMES}|${WORDS})=`,
  "tier: \\d",
  `(?:scope|keep):? "\\w+"`,
  `(?:${NAMES})(?::? null|: false|: \\d+)?(?![\\w/-]|\\.\\w)`,
  `(?<=pass )(?:${WORDS})\\b`,
  `^(?:${WORDS})(?=:| must)`,
];
const QUOTED_OR_MENTION = new RegExp(`"(?:[^"\\\\]|\\\\.)*"|(?<![\\w/.-])(${MENTIONS.join("|")})`, "g");

function asFlag(mention: string): string {
  const [name = "", value] = mention.replace(/[?":]/g, "").split(/[= ]/);
  const flag = `--${name.replaceAll("_", "-")}`;
  if (value === "false") return flag.replace("--", "--no-");
  return value === undefined ? flag : `${flag} ${value === "null" ? "none" : value}`;
}

/** The service names options as its API does: `date_order=dmy` becomes `--date-order dmy`. Quoted text is left. */
export const inFlagSpelling = (message: string): string =>
  message.replace(QUOTED_OR_MENTION, (quoted, mention?: string) => (mention ? asFlag(mention) : quoted));
