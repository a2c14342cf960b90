import { linkTo } from "../routes.ts";

export function trailTo(project?: string): { label: string; href: string }[] {
  const top = { label: "Projects", href: linkTo.projects() };
  return project === undefined ? [top] : [top, { label: project, href: linkTo.project(project) }];
}
