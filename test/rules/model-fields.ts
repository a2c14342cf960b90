// Which other fields must agree, as the manual states it. Like the rest of the model, it shares no code with the product.
const plain = (name) => name.toLowerCase().replace(/[_-]/g, "");
const isObject = (value) => value?.constructor === Object;
const isEmpty = (value) => value === null || value === "" || value.length === 0;

/** Each as its dotted name and its value, less the empty ones. */
function otherFields(object, prefix = "") {
  return Object.entries(object).flatMap(([key, value]) => {
    if (isObject(value)) return otherFields(value, `${prefix}${plain(key)}.`);
    return isEmpty(value) ? [] : [[prefix + plain(key), value]];
  });
}

function fieldsThatCount(edge, { match_also = [], ignore_fields = [] }) {
  return otherFields(edge.attributes).flatMap(([name, value]) => {
    if (ignore_fields.map(plain).includes(name)) return [];
    if (match_also === "all" || match_also.map(plain).includes(name)) return `${name} = ${JSON.stringify(value)}`;
    const own = name.replace(/^metadata\./, "");
    if (["updatedat", "hash"].includes(own) || (own === "weight" && edge.fact)) return [];
    return own === "archivedat" ? `${name} is set` : `${name} = ${JSON.stringify(value)}`;
  });
}

/** Equal for two edges that agree in their other fields. */
export const identityOf = (edge, choice) => fieldsThatCount(edge, choice).sort().join("\n");

export const ownerOf = (edge, choice) =>
  fieldsThatCount(edge, choice)
    .filter((field) => /^(userid|agent|metadata\.tenant) /.test(field))
    .sort()
    .join("\n");
