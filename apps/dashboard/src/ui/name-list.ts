/** The names that were added, and the one that is being typed. Both count. */
export interface NameList {
  added: string[];
  typed: string;
}

export const listOf = (added: string[] = []): NameList => ({ added, typed: "" });

/** What is typed is trimmed, unless it is one of the `known` names. One that was stored stays as it is. */
export function namesIn({ added, typed }: NameList, known: string[] = []): string[] {
  return [...new Set([...added, known.includes(typed) ? typed : typed.trim()])].filter(Boolean);
}
