import { ActivityCancellationType, type ActivityOptions, proxyActivities } from "@temporalio/workflow";
import type { Activities, ScanActivities } from "../activities/index.ts";

/** Each worker takes one piece at a time from this queue, which bounds its memory and spreads a scan. */
export const SCAN_QUEUE = "compaction-scan";

/** Deliveries have their own queue, so that a memory service that hangs takes no slot that a run needs. */
export const DELIVERY_QUEUE = "compaction-delivery";

/** Stages that may wait for Claude. When it is overloaded they fill this queue's slots, and none that other stages need. */
export const CLAUDE_QUEUE = "compaction-claude";

/** The lanes of sweeps that ask Claude nothing. A sweep can fill this queue's slots, and then takes none from other runs. */
export const SWEEP_QUEUE = "compaction-sweep";

/** How many small projects a worker has in hand for one sweep. */
export const LANES_PER_WORKER = 8;

const stageOptions: ActivityOptions = {
  startToCloseTimeout: "24 hours",
  heartbeatTimeout: "15 seconds",
  // Without waiting, the audit could be counted while a cancelled stage still applies batches.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  retry: { initialInterval: "500 ms", maximumInterval: "5 seconds", maximumAttempts: 120 },
};

export const stages = proxyActivities<Activities>(stageOptions);

export const claudeStages = proxyActivities<Activities>({ ...stageOptions, taskQueue: CLAUDE_QUEUE });

export const { scanPiece } = proxyActivities<ScanActivities>({ ...stageOptions, taskQueue: SCAN_QUEUE });

export const sweepStages = proxyActivities<Activities>({ ...stageOptions, taskQueue: SWEEP_QUEUE });
