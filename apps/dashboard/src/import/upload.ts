import type { ImportResult, Problem, Query } from "@compactor/client";
import { problemOf } from "../api/errors.ts";
import { api, isUnreachable } from "../api/session.ts";
import { hasEdges } from "../projects/names.ts";

export type ImportOptions = Query<"importEdges">;

/** A file, and how to read it. */
export interface Source {
  file: File;
  options: ImportOptions;
}

/** What importing a source would do. Its options have gained what it takes to get past bad rows and groups. */
export interface Preview extends Source {
  project: string;
  result: ImportResult;
  badLines: NonNullable<Problem["lines"]>;
  /** Empty unless the file names several. */
  groups: string[];
  /** The file's group would join edges that came from elsewhere. */
  mixesGroups?: boolean;
}

export async function upload(project: string, { file, options }: Source): Promise<ImportResult> {
  if (isUnreachable(project)) throw new Error(`No address reaches a project named “${project}”. Use another name.`);
  // A browser would fail the upload as if the network had.
  const isReadable = await file
    .stream()
    .getReader()
    .read()
    .then(Boolean, () => false);
  if (!isReadable) throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
  return api().importEdges(project, file, options);
}

export async function previewOf(draft: Omit<Preview, "result">): Promise<Preview> {
  const { project, file, options } = draft;
  try {
    const result = await upload(project, { file, options: { ...options, dry_run: true } });
    // Rows that are stored already show that the project holds this very group.
    const isNewGroup = !!result.group && result.group !== project && result.inserted === edgesIn(result);
    return { ...draft, result, mixesGroups: isNewGroup && (await hasEdges(project)) };
  } catch (error) {
    const { code, lines = [], projects = [] } = problemOf(error) ?? {};
    if (code === "invalid_rows" && !options.on_error) {
      return previewOf({ ...draft, badLines: lines, options: { ...options, on_error: "skip" } });
    }
    if (code === "mixed_projects" && options.group === undefined) {
      return previewOf({ ...draft, groups: projects, options: { ...options, group: projects[0] } });
    }
    throw error;
  }
}

export const edgesIn = ({ inserted, updated, unchanged }: ImportResult): number => inserted + updated + unchanged;

/** In a file with several groups. */
export const hasUngrouped = ({ options, result }: Preview): boolean =>
  options.group === "" || result.warnings.some(({ code }) => code === "ungrouped_rows");
