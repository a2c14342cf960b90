// One file, so that all suites share one service and one browser. The first needs that service empty.
import "./suites/journey.ts";

import "./suites/accessibility.ts";
import "./suites/finding.ts";
import "./suites/forms.ts";
import "./suites/history.ts";
import "./suites/import.ts";
import "./suites/keys.ts";
import "./suites/mem0.ts";
import "./suites/money.ts";
import "./suites/nodes.ts";
import "./suites/outages.ts";
import "./suites/plans.ts";
import "./suites/reviewing.ts";
import "./suites/reviews.ts";
import "./suites/runs.ts";
import "./suites/schedules.ts";
import "./suites/sweeps.ts";
import { afterAll, beforeAll } from "vitest";
import { startSite, stopSite } from "./site.ts";

beforeAll(startSite);
afterAll(stopSite);
