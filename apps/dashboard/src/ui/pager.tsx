import type { Page } from "@compactor/client";
import type { JSX, TargetedMouseEvent } from "preact";
import { linkTo } from "../routes.ts";
import { Loaded, type LoadedProps } from "./states.tsx";

export const PAGE_SIZE = 50;

/** Cursors only lead on, so the way back is remembered: by a page's address, that of the page before it. */
const pageBefore = new Map<string, string>();

/** One page of a list, with links to the others. Its cursor is `after` in the address. */
export function Paged<Data extends Page<unknown>>(props: LoadedProps<Data> & { after?: string }): JSX.Element {
  return (
    <Loaded load={props.load} what={props.what}>
      {(page) => (
        <>
          {props.children(page)}
          <Pager after={props.after} next={page.next_cursor} />
        </>
      )}
    </Loaded>
  );
}

function Pager({ after, next }: { after?: string; next: string | null }): JSX.Element | null {
  if (!after && !next) return null;
  const here = linkTo.here({});
  const onward = next && linkTo.here({ after: next });
  const back = pageBefore.get(here);

  function showTop({ currentTarget }: TargetedMouseEvent<HTMLElement>): void {
    const list = currentTarget.closest<HTMLElement>(".stack");
    if (!list) return;
    list.tabIndex = -1;
    list.focus({ preventScroll: true });
    if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
  }
  function leadOn(event: TargetedMouseEvent<HTMLElement>): void {
    if (onward && onward !== here) pageBefore.set(onward, here);
    showTop(event);
  }

  return (
    <nav class="pager" aria-label="Pages">
      {after && (
        <a class="button" href={back ?? linkTo.here({ after: undefined })} onClick={showTop}>
          {back ? "Previous" : "First page"}
        </a>
      )}
      {onward && (
        <a class="button" href={onward} onClick={leadOn}>
          Next
        </a>
      )}
    </nav>
  );
}
