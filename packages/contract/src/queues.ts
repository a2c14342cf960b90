/** The task queue in Temporal on which every workflow runs. */
export const TASK_QUEUE = "compaction";
