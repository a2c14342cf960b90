import { render } from "preact";
import { App } from "./shell/app.tsx";
import { keepFocusInPage } from "./shell/focus.ts";
import { keepScrollPlace } from "./shell/scroll.ts";

render(<App />, document.getElementById("app") as HTMLElement);
keepFocusInPage();
keepScrollPlace();
