import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { TextField, type TextFieldProps } from "../ui/fields.tsx";

/** Takes any name, and suggests the first few that exist. */
export function ProjectField(props: TextFieldProps): JSX.Element {
  const { data } = useLoad(() => api().projects({ limit: 100 }).page(), []);
  return <TextField {...props} suggestions={data?.items.map(({ project }) => project) ?? []} />;
}
