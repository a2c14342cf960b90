import { createHash, randomBytes } from "node:crypto";
import { InvalidInput, OneOf, ProjectName, parseStrictly, Text } from "@compactor/contract";
import { invalidSetting } from "@compactor/runtime";
import Type, { type Static } from "typebox";
import { Strict } from "../http/validation.ts";

const KeyEntry = Strict({
  name: Text({ minLength: 1, maxLength: 256 }),
  sha256: Type.String({ pattern: "^[0-9a-fA-F]{64}$" }),
  access: OneOf(["read", "write"]),
  projects: Type.Union([Type.Array(ProjectName), Type.Literal("all")]),
});
/** One entry of `API_KEYS_FILE`. */
export type KeyEntry = Static<typeof KeyEntry>;

export type Projects = readonly string[] | "all";

/** Who is asking. Where the API has no keys, the name is null. */
export interface Caller {
  name: string | null;
  /** Tells apart two keys that have one name. */
  keyHash?: string;
  access: KeyEntry["access"];
  projects: Projects;
}

const hashOf = (key: string): string => createHash("sha256").update(key).digest("hex");

/** The key goes to its user, and the hash into `API_KEYS_FILE`. */
export function generateKey(): { key: string; sha256: string } {
  const key = `cmp_${randomBytes(32).toString("base64url")}`;
  return { key, sha256: hashOf(key) };
}

export class Keys {
  private readonly byHash = new Map<string, Caller>();

  /** Takes the parsed content of `API_KEYS_FILE`. */
  constructor(json: unknown) {
    for (const { sha256, ...caller } of parseEntries(json)) {
      const hash = sha256.toLowerCase();
      if (this.byHash.has(hash)) throw invalidSetting("API_KEYS_FILE", `holds the key of "${caller.name}" twice`);
      this.byHash.set(hash, { ...caller, keyHash: hash });
    }
  }

  /** Only hashes are compared, so the time that this takes reveals nothing about a key. */
  callerOf(authorization: string | undefined): Caller | undefined {
    const key = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    return key === undefined ? undefined : this.byHash.get(hashOf(key));
  }
}

function parseEntries(json: unknown): KeyEntry[] {
  try {
    return parseStrictly(Type.Array(KeyEntry), json);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    const shape = 'a list of {name, sha256, access, projects}, with projects a list or "all"';
    throw invalidSetting("API_KEYS_FILE", `must be ${shape}, but ${error.message}`);
  }
}
