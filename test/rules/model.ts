// The rules as the manual states them, written for clarity alone and sharing no code with the product.
import { identityOf, ownerOf } from "./model-fields.ts";

const DAY_MS = 86_400_000;
const NEVER = 10n ** 30n;

function micros(time) {
  const [whole, fraction = ""] = time.replace("Z", "").split(".");
  return BigInt(Date.parse(`${whole}Z`)) * 1000n + BigInt(fraction.padEnd(6, "0"));
}

const isUnset = (time) => time === null || micros(time) === 0n || time.startsWith("0001-");
const endOf = (edge) => (isUnset(edge.t_invalid) ? NEVER : micros(edge.t_invalid));
const startOf = (edge) => (isUnset(edge.t_valid) ? -NEVER : micros(edge.t_valid));
export const isTrueAt = (edge, ms) => startOf(edge) <= BigInt(ms) * 1000n && endOf(edge) > BigInt(ms) * 1000n;

function newestFirst(a, b) {
  return Number(micros(b.created_at) - micros(a.created_at)) || Buffer.compare(Buffer.from(b.id), Buffer.from(a.id));
}

function cosine(one, other) {
  const dot = (a, b) => a.reduce((sum, value, i) => sum + Math.fround(value) * Math.fround(b[i]), 0);
  return one?.length && one.length === other?.length
    ? dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other))
    : 0;
}

/** The graphs hold no word whose case is a value. */
const fold = (text) => text.normalize().toLowerCase().replace(/ +/g, " ").trim().replace(/\.$/, "");
const nodesOf = ({ source, target }) => [source, target].sort().join("\n");

const isDated = (edge) => !isUnset(edge.t_valid);
const beginningOf = (edge) => (isDated(edge) ? startOf(edge) : micros(edge.created_at));
const isLasting = ({ fact }) => fact.startsWith("Likes");
const isRelative = ({ fact }) => fact.startsWith("Today");

function getsStart(keep, drop) {
  if (!isDated(drop)) return false;
  if (isDated(keep)) return startOf(drop) < startOf(keep) && endOf(drop) >= startOf(keep);
  return startOf(drop) < endOf(keep) && (endOf(drop) >= micros(keep.created_at) || endOf(drop) === endOf(keep));
}

export function inherit(keep, drop, { isExact, isInterrupted }) {
  keep.provenance = [...keep.provenance, ...new Set(drop.provenance.filter((item) => !keep.provenance.includes(item)))];
  if (!isInterrupted && getsStart(keep, drop)) keep.t_valid = drop.t_valid;
  if (micros(drop.created_at) > micros(keep.created_at)) keep.created_at = drop.created_at;
  if (isExact && !keep.embedding?.length && drop.embedding?.length) keep.embedding = drop.embedding;
}

function mayBeTwoEvents(keep, drop) {
  if (isDated(keep) && isDated(drop)) return startOf(keep) !== startOf(drop);
  const apart = Math.abs(Number(micros(keep.created_at) - micros(drop.created_at)));
  return isRelative(drop) && (apart === 0 || apart >= 3600e6);
}

/** The five that began nearest to this one. Of two equally near, the earlier. */
function nearestIn(series, edge) {
  const inOrder = series.toSorted(
    (a, b) => Number(beginningOf(a) - beginningOf(b)) || Buffer.compare(Buffer.from(a.id), Buffer.from(b.id)),
  );
  const earlier = inOrder.slice(0, inOrder.indexOf(edge)).reverse();
  const later = inOrder.slice(inOrder.indexOf(edge) + 1);
  const distance = (other) => Math.abs(Number(beginningOf(other) - beginningOf(edge)));
  return [...earlier, ...later].sort((a, b) => distance(a) - distance(b)).slice(0, 5);
}

/** The table after a run, with `deleted_at` as `true`, and the run's merges in order. */
export function compactByTheBook(dump, input, judge) {
  const { keep_history, keep_events = true, stale_after_days, tier, fold_text, keep, scope, ...fieldChoice } = input;
  const now = BigInt(Date.now()) * 1000n;
  const isStale = (edge) => stale_after_days !== null && endOf(edge) < now - BigInt(stale_after_days * DAY_MS) * 1000n;
  const edges = Object.values(structuredClone(dump)).filter((edge) => !isStale(edge));
  const identities = new Map(edges.map((edge) => [edge.id, identityOf(edge, fieldChoice)]));
  const agree = (one, other) => identities.get(one.id) === identities.get(other.id);
  const merges = [];

  function liesBetween(one, other) {
    const [from, to] = [beginningOf(one), beginningOf(other)].sort((a, b) => Number(a - b));
    const targets = [one.target.toLowerCase(), other.target.toLowerCase()];
    return Object.values(dump).some(
      (third) =>
        (!third.deleted_at || third.merged_into) &&
        third.relation &&
        [one.relation, other.relation].includes(third.relation) &&
        ownerOf(third, fieldChoice) === ownerOf(one, fieldChoice) &&
        !targets.includes(third.target.toLowerCase()) &&
        from < beginningOf(third) &&
        beginningOf(third) <= to,
    );
  }

  function whyNot(keep, drop, { isInterrupted, isJudged }) {
    const mayBeEvent = keep_events && !isLasting(drop);
    const needsStart = mayBeEvent && isDated(drop) && !isDated(keep);
    if (mayBeEvent && !isJudged && mayBeTwoEvents(keep, drop)) return "events";
    if (keep_history ? endOf(keep) !== endOf(drop) : endOf(keep) < endOf(drop)) return "periods";
    if ((startOf(keep) > now || startOf(drop) > now) && startOf(keep) !== startOf(drop)) return "periods";
    if (needsStart && !getsStart(keep, drop)) return "events";
    if (isInterrupted && (keep_history || beginningOf(keep) < beginningOf(drop))) return "periods";
    return isInterrupted && needsStart ? "events" : null;
  }

  const live = () => edges.filter((edge) => !edge.deleted_at).sort(newestFirst);
  function merge(keep, drop, how) {
    inherit(keep, drop, how);
    Object.assign(drop, { deleted_at: true, merged_into: keep.id });
    merges.push({ keep: keep.id, drop: drop.id, ...how });
  }

  const spell = fold_text ? fold : (text) => text;
  const wordsOf = ({ source, target, relation, fact }) => [source, target, spell(relation), spell(fact)].join("\n");
  /** For each copy that stays as an event, the newest copy. */
  const events = new Map();
  for (const drop of live()) {
    const copies = live().filter(
      (edge) => newestFirst(edge, drop) < 0 && wordsOf(edge) === wordsOf(drop) && agree(edge, drop),
    );
    const around = (keep) => ({ isExact: true, isInterrupted: liesBetween(dump[keep.id], drop) });
    const keep = copies.find((copy) => !whyNot(copy, drop, around(copy)));
    if (keep) merge(keep, drop, around(keep));
    else if (copies[0] && whyNot(copies[0], drop, around(copies[0])) === "events") events.set(drop.id, copies[0].id);
  }

  /** Undefined for two edges that are no candidates. */
  function rankOf(newer, older) {
    if (events.has(newer.id) || events.has(older.id)) {
      const newest = events.get(older.id);
      const series = Object.values(dump).filter(({ id }) => newest && (events.get(id) ?? id) === newest);
      const isNear = (one, other) =>
        series.includes(dump[one.id]) && nearestIn(series, dump[one.id]).includes(dump[other.id]);
      return isNear(newer, older) || isNear(older, newer) ? 0 : undefined;
    }
    const similarity = Math.fround(cosine(newer.embedding, older.embedding));
    if (similarity > 0.9) return similarity;
    return scope === "both" && nodesOf(newer) === nodesOf(older) ? 0 : undefined;
  }

  // Claude sees the edges as the exact merges leave them.
  const shown = structuredClone(tier === 2 ? live() : []);
  const confirmed = [];
  const mayAsk = (keep, drop) =>
    agree(keep, drop) && !whyNot(keep, drop, { isInterrupted: liesBetween(keep, drop), isJudged: true });
  const isDropped = (edge) => confirmed.some(([, drop]) => drop === edge);
  const hasTaken = (edge) => confirmed.some(([keep]) => keep === edge);
  for (const older of shown) {
    const tries = shown
      .filter((newer) => newestFirst(newer, older) < 0 && !isDropped(newer) && mayAsk(newer, older))
      .map((newer) => ({ newer, rank: rankOf(newer, older) }))
      .filter(({ rank }) => rank !== undefined)
      .sort((a, b) => b.rank - a.rank);
    for (const { newer } of tries.slice(0, 5)) {
      const verdict = isDropped(older) ? undefined : judge(newer, older);
      if (verdict === "duplicate" && !hasTaken(older)) confirmed.push([newer, older]);
      const mayReverse = keep === "fullest" && !hasTaken(newer) && !isRelative(older) && mayAsk(older, newer);
      if (verdict === "reverse" && mayReverse) confirmed.push([older, newer]);
    }
  }
  const table = Object.fromEntries(edges.map((edge) => [edge.id, edge]));
  for (const [keep, drop] of confirmed) {
    const isJudged = isDated(keep) || !isDated(table[keep.id]) || !isDated(drop);
    const how = { isExact: false, isInterrupted: liesBetween(keep, drop), isJudged };
    if (!whyNot({ ...keep, t_valid: table[keep.id].t_valid }, drop, how)) merge(table[keep.id], table[drop.id], how);
  }
  return { table, merges };
}
