import type { Project } from "@compactor/client";

export const COUNTS: { name: keyof Project["counts"]; label: string; note: string }[] = [
  { name: "live", label: "Live edges", note: "in use" },
  { name: "soft_deleted", label: "Soft-deleted", note: "merged or deleted, still stored" },
  { name: "stale", label: "Stale", note: "ended over 30 days ago" },
  { name: "without_embedding", label: "No embedding", note: "live, but without a vector" },
];
