import type { Page } from "@compactor/client";
import type { ComponentChildren, JSX, TargetedMouseEvent } from "preact";
import { linkTo } from "../routes.ts";
import { Loaded, type LoadedProps } from "./states.tsx";

export const PAGE_SIZE = 50;
/** For the lists whose rows each cost the service further reads. */
export const SHORT_PAGE_SIZE = 25;

/** Cursors only lead on, so the tab remembers the way back: by a page's address, that of the page before it. */
const itemOf = (address: string): string => `compactor.before.${address}`;

interface PagedProps<Data> extends LoadedProps<Data> {
  after?: string;
  /** What the link to the next page says. */
  onward?: string;
  /** Shown in place of a page that has no items. */
  whenEmpty?: ComponentChildren;
}

/** One page of a list, with links to the others. Its cursor is `after` in the address. */
export function Paged<Data extends Page<unknown>>(props: PagedProps<Data>): JSX.Element {
  return (
    <Loaded load={props.load} what={props.what}>
      {(page) => (
        <>
          {page.items.length === 0 && props.whenEmpty ? props.whenEmpty : props.children(page)}
          <Pager after={props.after} next={page.next_cursor} label={props.onward ?? "Next"} />
        </>
      )}
    </Loaded>
  );
}

function Pager({ after, next, label }: { after?: string; next: string | null; label: string }): JSX.Element | null {
  if (!after && !next) return null;
  const here = linkTo.here({});
  const onward = next && linkTo.here({ after: next });
  const back = sessionStorage.getItem(itemOf(here));

  function showTop({ currentTarget }: TargetedMouseEvent<HTMLElement>): void {
    const list = currentTarget.closest<HTMLElement>(".stack");
    if (!list) return;
    list.tabIndex = -1;
    list.focus({ preventScroll: true });
    if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
  }
  function leadOn(event: TargetedMouseEvent<HTMLElement>): void {
    if (onward && onward !== here) sessionStorage.setItem(itemOf(onward), here);
    showTop(event);
  }

  return (
    <nav class="actions" aria-label="Pages">
      {after && (
        <a class="button" href={back ?? linkTo.here({ after: undefined })} onClick={showTop}>
          {back ? "Previous" : "First page"}
        </a>
      )}
      {onward && (
        <a class="button" href={onward} onClick={leadOn}>
          {label}
        </a>
      )}
    </nav>
  );
}
