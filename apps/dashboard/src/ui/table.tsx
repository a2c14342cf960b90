import type { ComponentChildren, JSX } from "preact";

type Heading = string | { text: ComponentChildren; class?: "numeric"; title?: string };

interface TableProps {
  label?: string;
  headings: Heading[];
  /** The rows. */
  children: ComponentChildren;
}

export function Table({ label, headings, children }: TableProps): JSX.Element {
  const cells = headings.map((heading) => (typeof heading === "string" ? { text: heading } : heading));
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {cells.map(({ text, ...attributes }, place) => (
            <th key={place} {...attributes}>
              {text}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
