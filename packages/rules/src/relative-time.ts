// Words whose meaning depends on when they were said: "today", "last week", "two days ago".

/** The ten most used languages, and a few more. */
const LANGUAGES = ["en", "zh", "zh-Hant", "hi", "es", "ar", "fr", "bn", "pt", "ru", "id", "ur", "de", "ja"];
const UNITS = ["minute", "hour", "day", "week", "month", "year"] as const;
/** One for each form of the plural in these languages. */
const AMOUNTS = [-100, -11, -5, -3, -2, -1, 0, 1, 2, 3, 5, 11, 100];

const days = "monday|tuesday|wednesday|thursday|friday|saturday|sunday";
const months = "january|february|march|april|may|june|july|august|september|october|november|december";
const spans = "morning|afternoon|evening|night|weekend|quarter|spring|summer|autumn|fall|winter";

/** Patterns for what `Intl.RelativeTimeFormat` does not know. */
const FURTHER = [
  "ago|tonight|recently|lately|earlier|at the moment|the other day",
  `(?:this|last|next|coming) (?:${spans}|${days}|${months})|(?<!every |each )(?:${days})|just \\w+ed|just (?:got|had|came|left|went)`,
  "anoche|esta (?:noche|tarde)|hace (?:poco|un rato)|la semana que viene|acaba de",
  "ce (?:matin|soir|week-end)|cet après-midi|cette nuit|tout à l'heure|vient de",
  "esta (?:manhã|noite)|há pouco|acabou de|semana que vem",
  "только что|недавно|tadi|barusan|semalam|vorhin|gerade eben|letzten? woche",
  "कल|अभी|پرسوں|کل|ابھی|এইমাত্র|কাল|البارحة|الليلة|منذ قليل",
  "今晚|今早|今日|昨晚|明早|明晚|刚才|刚刚|剛才|剛剛|这周|上星期|下星期|最近|今朝|今夜|昨夜|さっき",
].flatMap((pattern) => pattern.split(/\|(?![^(]*\))/));

/** Scripts that put no space between words, or join short words to the next. */
const unspaced = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Arabic}]/u;

/** Arabic's vowel signs are optional, and apostrophes have two shapes. */
const plain = (text: string): string =>
  text
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[\u064b-\u0652]/g, "");

/** A number may be spelled in words, so any word stands for it. One that comes first need not be matched. */
function patternOf(parts: Intl.RelativeTimeFormatPart[]): string {
  const pattern = parts.map(({ type, value }) => (type === "literal" ? plain(value) : "\0")).join("");
  return pattern
    .replace(/^\0\s*/, "")
    .replace(/\s/g, " ")
    .replace("\0", "\\S{1,12}(?: \\S{1,12})?");
}

function compile(): Record<"ascii" | "any", RegExp> {
  const known = LANGUAGES.flatMap((language) => {
    const format = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
    const phrases = UNITS.flatMap((unit) => AMOUNTS.map((amount) => format.formatToParts(amount, unit)));
    return [...phrases, format.formatToParts(0, "second")].map(patternOf);
  });
  const patterns = [...new Set([...known, ...FURTHER.map(plain)])];
  const anyOf = (isWanted: (pattern: string) => boolean): string => patterns.filter(isWanted).sort().join("|");
  const words = `(?<![\\p{L}\\p{M}])(?:${anyOf((pattern) => !unspaced.test(pattern))})(?![\\p{L}\\p{M}])`;
  return {
    ascii: new RegExp(`\\b(?:${anyOf(isAscii)})\\b`),
    any: new RegExp(`${words}|${anyOf((pattern) => unspaced.test(pattern))}`, "u"),
  };
}

const isAscii = (text: string): boolean => !/[^\0-\x7f]/.test(text);

let compiled: ReturnType<typeof compile> | undefined;

export function hasRelativeTime(words: string): boolean {
  // A fact that is a JSON document spells a line break as an escape, which would join the next word.
  const text = words.includes("\\") ? words.replace(/\\[nrt]/g, " ") : words;
  compiled ??= compile();
  // Every copy of a project passes through here, and the pattern for ASCII is many times faster.
  return isAscii(text) ? compiled.ascii.test(text.toLowerCase()) : compiled.any.test(plain(text));
}
