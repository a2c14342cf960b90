import type { JSX } from "preact";
import { ProjectField } from "../projects/project-field.tsx";

/** The names that were added, and the one that is being typed. Both count. */
export interface ProjectList {
  added: string[];
  typed: string;
}

export const namesIn = ({ added, typed }: ProjectList): string[] => [...new Set(typed ? [...added, typed] : added)];

/** Names are added one by one, as no separator is safe: a name may hold any character. */
export function ProjectListField(props: { list: ProjectList; onChange(list: ProjectList): void }): JSX.Element {
  const { list, onChange } = props;
  const remove = (name: string): void => onChange({ ...list, added: list.added.filter((other) => other !== name) });
  return (
    <>
      <div class="with-button">
        <ProjectField
          label="Project"
          required={list.added.length === 0}
          value={list.typed}
          onValue={(typed) => onChange({ ...list, typed })}
        />
        <button type="button" onClick={() => onChange({ added: namesIn(list), typed: "" })}>
          Add another
        </button>
      </div>
      {list.added.length > 0 && (
        <ul class="chips">
          {list.added.map((name) => (
            <li key={name}>
              <bdi>{name}</bdi>
              <button type="button" aria-label={`Remove ${name}`} onClick={() => remove(name)}>
                ×
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
