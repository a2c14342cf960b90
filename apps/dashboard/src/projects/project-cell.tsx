import type { JSX } from "preact";
import { linkTo } from "../routes.ts";

/** The heading of a project's row in a table. */
export function ProjectCell({ project }: { project: string }): JSX.Element {
  return (
    <th scope="row">
      <a href={linkTo.project(project)} dir="auto">
        {project}
      </a>
    </th>
  );
}
