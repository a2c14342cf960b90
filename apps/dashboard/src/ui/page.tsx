import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { savedScroll } from "../shell/scroll.ts";

interface PageProps {
  title: string;
  /** The tab that is shown, for the window's title. */
  part?: string;
  /** The pages above this one, outermost first. */
  trail?: { label: string; href: string }[];
  badge?: ComponentChildren;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  isNarrow?: boolean;
  children: ComponentChildren;
}

export function Page({ title, part, trail, badge, lead, actions, isNarrow, children }: PageProps): JSX.Element {
  const page = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    document.title = [part, title, "compactor"].filter(Boolean).join(" · ");
  }, [title, part]);
  // No document loads between views, so nothing else tells a screen reader or the keyboard that this is a new one.
  useLayoutEffect(() => {
    if (savedScroll() === undefined) scrollTo(0, 0);
    const find = (selector: string) => page.current?.querySelector<HTMLElement>(selector);
    (find("[autofocus]") ?? find("h1"))?.focus({ preventScroll: true });
  }, []);

  return (
    <div class={isNarrow ? "page narrow" : "page"} ref={page}>
      <header class="page-header">
        {trail && (
          <nav class="trail" aria-label="Breadcrumb">
            {trail.map(({ label, href }) => (
              <a key={href} href={href} dir="auto">
                {label}
              </a>
            ))}
          </nav>
        )}
        <div class="page-title">
          <h1 tabIndex={-1} dir="auto">
            {title}
          </h1>
          {badge}
          {actions && <div class="actions">{actions}</div>}
        </div>
        {lead && <p class="muted">{lead}</p>}
      </header>
      {children}
    </div>
  );
}
