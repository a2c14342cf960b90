import type { JSX } from "preact";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo } from "../routes.ts";
import { moment } from "../ui/format.ts";
import { titleOf } from "./outcome.ts";

/** Names a run by what it was and when, since an id tells a person nothing. */
export function RunLink({ id }: { id: string }): JSX.Element {
  const { data: run } = useLoad(() => api().run(id), [id], { isOnce: true });
  return (
    <a href={linkTo.run(id)}>{run ? `${titleOf(run).toLowerCase()} of ${moment(run.created_at)}` : "other run"}</a>
  );
}

/** For a message of the service in which every UUID is a run's. */
export function WithRunLinks({ text }: { text: string }): JSX.Element {
  const parts = text.split(/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/);
  return <p>{parts.map((part, place) => (place % 2 === 1 ? <RunLink key={part} id={part} /> : part))}</p>;
}
