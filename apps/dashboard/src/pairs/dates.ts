/** Programs write epoch 0 or the year 1 for a time that they have not set, and no run takes those for dates. */
export const isSet = (time: string | null | undefined): time is string =>
  !!time && !/^(1970-01-01T00:00:00Z$|000[01]-)/.test(time);

export const hasEnded = (end: string | null): boolean => isSet(end) && Date.parse(end) <= Date.now();

/** The word that goes before an end's date. */
export const endWordOf = (end: string | null): string => (hasEnded(end) ? "ended" : "true until");
