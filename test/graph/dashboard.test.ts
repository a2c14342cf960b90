import { expect, inject, onTestFinished, test } from "vitest";
import { launchChromium, skipsBrowser } from "../browser/chromium.ts";
import { reviewApplyAndUndo, STORY } from "../browser/story.ts";
import { startTestApi } from "../support/api.ts";
import { newProject, startService } from "../support/service.ts";
import { openOwner } from "./owner.ts";
import { PRODUCTS } from "./servers.ts";

// The page knows nothing of the server behind the API, so one product is enough.
const [product] = PRODUCTS;

test.skipIf(skipsBrowser)(
  "in a graph, a reviewer unticks, applies and undoes, and history stays by default",
  async () => {
    const owner = await openOwner(product, inject("graphUrls")[product]);
    const service = await startService({ env: { GRAPH_URL: owner.url } });
    const api = await startTestApi(service.env);
    const browser = await launchChromium();
    onTestFinished(() => Promise.all([browser.close(), api.stop(), service.stop(), owner.stop()]));
    service.claude.judge = () => "duplicate";
    const project = newProject();
    const idOf = (short) => `${project}/${short}`;
    const edges = [...STORY, { id: "history", fact: "Ada lived in Leeds.", embedding: [-1, 0], t_invalid: -900 }];
    await owner.insert(
      project,
      edges.map((edge) => ({ ...edge, id: idOf(edge.id) })),
    );

    await reviewApplyAndUndo(browser, api, project, idOf);
    expect(await api.client.projectChanges(project, { edge_id: idOf("history") }).all()).toEqual([]);
  },
);
