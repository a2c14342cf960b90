// Generated from the routes by `npm run openapi`. Do not edit.
export interface paths {
    "/compactions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List runs, newest first */
        get: operations["listRuns"];
        put?: never;
        /** Start a compaction */
        post: operations["startCompaction"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/nodes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start merging the nodes that are one thing under several names
         * @description A merge moves edges and rewrites no fact. The next compaction finds the copies that it uncovers.
         */
        post: operations["startNodeRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/{id}/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Carry out a run's unapplied plan
         * @description Each change is checked again first. Claude is asked nothing. To take it back, undo the new run.
         */
        post: operations["applyRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/{id}/exclusions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Leave changes out of a plan, or put them back
         * @description Exclusions are stored with the plan, and every apply of it honours them. A later dry run starts with them.
         */
        patch: operations["changeExclusions"];
        trace?: never;
    };
    "/compactions/{id}/undo": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Revert a run, or some of its changes */
        post: operations["undoRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stop a run between two batches
         * @description What was applied stays, is counted, and can be undone. A run that has ended is left as it is.
         */
        post: operations["cancelRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Poll a run, or wait for it to end */
        get: operations["getRun"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/audits/{audit_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the audit of a run that has ended */
        get: operations["getAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/{id}/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List or export a run's changes */
        get: operations["listChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/{id}/counts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count a run's changes as they now stand
         * @description A run's `result` is as it ended. These counts follow its exclusions, applies and undos.
         */
        get: operations["countChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/{id}/blockers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the later runs that stand in the way of an undo
         * @description An undo would skip these changes with `later_change`. It checks the edges themselves only when it runs.
         */
        get: operations["listBlockers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/compactions/{id}/kept-pairs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the candidates that did not merge, and why
         * @description A run keeps the first 10,000 of each reason.
         */
        get: operations["listKeptPairs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the projects
         * @description A project is listed while it has edges, or a run still holds a copy of one of its facts. With `state` or `order`, a page can be shorter than `limit`.
         */
        get: operations["listProjects"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count a project's edges */
        get: operations["getProject"];
        put?: never;
        post?: never;
        /**
         * Forget a project, for good
         * @description Erases its edges in the built-in table, and every copy of their words and vectors in the service's tables. Your own store is never touched. Its runs can no longer be applied or undone. Audits stay, and so do the decisions that keep apart edges or nodes that stay.
         */
        delete: operations["forgetProject"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/edges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List, search or export a project's edges, by id */
        get: operations["listEdges"];
        put?: never;
        /**
         * Import a file of edges, all or nothing
         * @description The format is told from the content, gzipped or not, whatever the Content-Type. An edge with a stored `id` is updated, and keeps absent fields and what it inherited. A merged edge stays merged while its survivor says all that it does.
         */
        post: operations["importEdges"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/edges/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an edge, and the live edge that it merged into */
        get: operations["getEdge"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Search the changes of all of a project's runs, newest first
         * @description `q` also finds the merges of nodes that moved such an edge. Past a run's `undoable_until`, its changes are found only by their ids.
         */
        get: operations["listProjectChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/edges/{id}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Tell what each run did to an edge, and where its fact is now
         * @description Newest first, with the merges of nodes that moved it. `state_then` says what each run did.
         */
        get: operations["getEdgeHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/reviews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the pairs that await a person
         * @description Of both subjects, unless one is named. A pair is listed while both of its edges or nodes are live, unchanged and undecided.
         */
        get: operations["listReviews"];
        put?: never;
        /**
         * Decide any pair of edges or nodes
         * @description The decision holds from the next run on, until the content of either edge changes.
         */
        post: operations["decidePair"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/decisions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List what people have decided, newest first */
        get: operations["listDecisions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/projects/{project}/decisions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Withdraw a decision
         * @description Planned changes that rest on it are skipped. What was applied stays, until it is undone.
         */
        delete: operations["withdrawDecision"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sweeps": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List sweeps, newest first
         * @description A key sees those whose projects are all its own.
         */
        get: operations["listSweeps"];
        put?: never;
        /**
         * Compact many projects in one operation
         * @description Each project gets its own run, plan and audit. A dry sweep surveys a store.
         */
        post: operations["startSweep"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sweeps/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Poll a sweep, or wait for it to end */
        get: operations["getSweep"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sweeps/{id}/projects": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List how a sweep's projects fared, most removed first */
        get: operations["listSweptProjects"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sweeps/{id}/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Carry out a sweep's unapplied plans
         * @description Starts a new sweep, over the projects that have something to apply.
         */
        post: operations["applySweep"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sweeps/{id}/undo": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Revert a sweep's changes
         * @description Starts a new sweep, over the projects that have something to undo.
         */
        post: operations["undoSweep"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/sweeps/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start no more projects, and cancel the runs under way
         * @description What was applied stays, is counted, and can be undone. A sweep that has ended is left as it is.
         */
        post: operations["cancelSweep"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List schedules
         * @description By name. A key sees those whose projects are all its own.
         */
        get: operations["listSchedules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/schedules/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a schedule */
        get: operations["getSchedule"];
        /**
         * Create or replace a schedule
         * @description Each firing is a sweep. A condition holds if the stored schedule already is as this request has it.
         */
        put: operations["putSchedule"];
        post?: never;
        /**
         * Delete a schedule
         * @description A firing that is under way is cancelled.
         */
        delete: operations["deleteSchedule"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/schedules/{name}/fire": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Fire a schedule now, even if it is paused
         * @description If a firing is under way, no other starts, and the answer is that one.
         */
        post: operations["fireSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/schedules/{name}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Keep a schedule from firing. A firing that is under way goes on */
        post: operations["pauseSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/schedules/{name}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Let a paused schedule fire again */
        post: operations["resumeSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether the process is alive */
        get: operations["checkHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether PostgreSQL and Temporal can be used */
        get: operations["checkReadiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/caller": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What the key of this request may do */
        get: operations["getCaller"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Metrics for Prometheus
         * @description They sum over all projects, so they need a key for all projects.
         */
        get: operations["getMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** ApplyInput */
        ApplyInput: {
            /** @description Leave out the changes that would drop these edges. */
            exclude_edge_ids?: string[];
            /** @description Refuse with `plan_changed` unless this many changes are planned and not left out. */
            expected_changes?: number;
        };
        /**
         * Audit
         * @example {
         *       "exact_deduped": 5,
         *       "stale_gc": 3,
         *       "semantic_merged": 0,
         *       "audit_id": "0b9c7a52-3d1e-4f6a-8c20-5e7d9f1a2b34",
         *       "duration": 412,
         *       "compaction_id": "6f1d2c3b-8a47-4e95-b0d6-71c2e3f4a5b6",
         *       "project": "acme",
         *       "kind": "compact",
         *       "status": "succeeded",
         *       "dry_run": false,
         *       "tier": 1,
         *       "requested_by": "nightly",
         *       "delivery": "delivered"
         *     }
         */
        Audit: {
            /**
             * Format: int64
             * @description Edges merged into an identical one.
             */
            exact_deduped: number;
            /**
             * Format: int64
             * @description Edges erased because they ended long ago.
             */
            stale_gc: number;
            /**
             * Format: int64
             * @description Edges merged into one that says the same in other words.
             */
            semantic_merged: number;
            /**
             * Format: uuid
             * @description The run's audit.
             */
            audit_id: string;
            /**
             * Format: int64
             * @description Milliseconds.
             */
            duration: number;
            /**
             * Format: uuid
             * @description The run.
             */
            compaction_id: string;
            /** @description The project whose edges are meant. */
            project: string;
            kind: components["schemas"]["RunKind"];
            status: components["schemas"]["RunStatus"];
            /** @description Plan only, and change nothing. Default: false. */
            dry_run: boolean;
            tier: components["schemas"]["Tier"];
            /** @description The API key's name, or `schedule:NAME`. */
            requested_by: string | null;
            delivery: components["schemas"]["Delivery"];
            /**
             * Format: int64
             * @description Only where the run is about nodes; as in its `details`.
             */
            nodes_merged?: number;
        };
        /**
         * BadLine
         * @description A record of a file, by the line on which it starts.
         */
        BadLine: {
            /** Format: int64 */
            line: number;
            problem: string;
        };
        /** Blocker */
        Blocker: {
            /**
             * Format: uuid
             * @description A later run, which must be undone first.
             */
            compaction_id: string;
            stage: components["schemas"]["ChangeStage"];
            /**
             * Format: int64
             * @description The changes of this stage that wait for it.
             */
            count: number;
        };
        /** Blockers */
        Blockers: {
            blockers: components["schemas"]["Blocker"][];
        };
        /** Caller */
        Caller: {
            /** @description Null where the API has no keys. */
            name: string | null;
            /** @enum {string} */
            access: "read" | "write";
            /** @description Null for all. */
            projects: string[] | null;
        };
        /**
         * Change
         * @description `state_then` is how this run left the change, and `state` what has become of it since. The edges are as planned, and null after `undoable_until`.
         * @example {
         *       "stage": "exact",
         *       "edge_id": "edge-17",
         *       "survivor_id": "edge-42",
         *       "state": "applied",
         *       "state_then": "applied",
         *       "flags": [],
         *       "differences": [],
         *       "decided_by": "rule",
         *       "excluded": false,
         *       "ends_at": null,
         *       "blocked_by": null,
         *       "reason": null,
         *       "similarity": null,
         *       "edge": {
         *         "id": "edge-17",
         *         "source": "ada",
         *         "relation": "WORKS_AT",
         *         "target": "acme",
         *         "fact": "Ada works at Acme.",
         *         "t_valid": "2024-02-01T00:00:00Z",
         *         "t_invalid": null,
         *         "created_at": "2025-01-10T08:15:00Z"
         *       },
         *       "survivor": {
         *         "id": "edge-42",
         *         "source": "ada",
         *         "relation": "WORKS_AT",
         *         "target": "acme",
         *         "fact": "Ada works at Acme.",
         *         "t_valid": "2024-02-01T00:00:00Z",
         *         "t_invalid": null,
         *         "created_at": "2025-03-02T16:40:00Z"
         *       }
         *     }
         */
        Change: {
            stage: components["schemas"]["ChangeStage"];
            /** @description The edge that is dropped, or ended; or the node. */
            edge_id: string;
            /** @description The edge that takes it in, or supersedes it; null for a hard delete. */
            survivor_id: string | null;
            state: components["schemas"]["ChangeState"];
            state_then: components["schemas"]["ChangeState"];
            decided_by: components["schemas"]["Decider"];
            /** @description Whether the plan's stored exclusions name it. */
            excluded: boolean;
            /**
             * Format: date-time
             * @description In the stage `end`, the edge's new `t_invalid`.
             */
            ends_at: string | null;
            /** @description If skipped, a code such as `edge_changed`; else Claude's reason, if it gave one. */
            reason: string | null;
            /**
             * Format: double
             * @description The cosine of the two vectors.
             */
            similarity: number | null;
            edge: components["schemas"]["EdgeSummary"] | null;
            survivor: components["schemas"]["EdgeSummary"] | null;
            flags: components["schemas"]["ChangeFlag"][];
            /** @description With the flag `fields_differ`, until `undoable_until`. */
            differences: components["schemas"]["FieldDifference"][];
            survivor_change?: components["schemas"]["SurvivorChange"];
            /** @description With the flag `chain`: the edge at its end. */
            last_survivor_id?: string;
            last_survivor?: components["schemas"]["EdgeSummary"] | null;
            node?: components["schemas"]["NodeSummary"] | null;
            surviving_node?: components["schemas"]["NodeSummary"] | null;
            /**
             * Format: uuid
             * @description With the reason `later_change`, the run to undo first.
             */
            blocked_by: string | null;
        };
        /** ChangeCount */
        ChangeCount: {
            stage: components["schemas"]["ChangeStage"];
            state: components["schemas"]["ChangeState"];
            excluded: boolean;
            /**
             * Format: int64
             * @description The changes of this kind.
             */
            count: number;
        };
        /** ChangeCounts */
        ChangeCounts: {
            counts: components["schemas"]["ChangeCount"][];
        };
        /**
         * ChangeFilter
         * @description A change must match all that is given.
         */
        ChangeFilter: {
            stage?: components["schemas"]["ChangeStage"];
            flag?: components["schemas"]["ChangeFlag"];
            /** @description Words, or phrases in quotes, that the edge or its survivor must hold. */
            q?: string;
            /**
             * Format: double
             * @description Only pairs whose cosine is known, and at most this.
             */
            max_similarity?: number;
            excluded?: boolean;
        };
        /**
         * ChangeFlag
         * @description `nodes_differ`: the two edges join other nodes. `loses_words`: the dropped fact has a name, number or negation that the survivor lacks. `fields_differ`: a field that the run ignores differs. `chain`: the survivor is dropped too.
         * @enum {string}
         */
        ChangeFlag: "nodes_differ" | "loses_words" | "fields_differ" | "chain";
        /** ChangePage */
        ChangePage: {
            items: components["schemas"]["Change"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
            /**
             * Format: int64
             * @description The changes on all pages, as counted when the first page was read.
             */
            total: number;
        };
        /**
         * ChangeStage
         * @enum {string}
         */
        ChangeStage: "exact" | "stale" | "semantic" | "purge" | "end" | "node";
        /**
         * ChangeState
         * @enum {string}
         */
        ChangeState: "planned" | "applied" | "skipped" | "undone";
        /** CompactionInput */
        CompactionInput: {
            /** @description The project whose edges are meant. */
            project: string;
            /** @description Plan only, and change nothing. Default: false. */
            dry_run?: boolean;
            tier?: components["schemas"]["Tier"];
            /** @description Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`. */
            stale_after_days?: number | null;
            /** @description Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless `stale_after_days` is a number. */
            keep_history?: boolean;
            /** @description Keep copies whose dates show that they may be two events. Default: true. */
            keep_events?: boolean;
            /**
             * Format: double
             * @description Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9.
             */
            similarity_threshold?: number | null;
            /**
             * Format: double
             * @description The threshold where a project has no vectors, so that spellings are compared. Default: a given `similarity_threshold`, or else 0.6.
             */
            spelling_threshold?: number;
            scope?: components["schemas"]["Scope"];
            /** @description Exact copies may differ in case, spacing and a final full stop. Default: false. */
            fold_text?: boolean;
            keep?: components["schemas"]["Keep"];
            /** @description In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false. */
            end_replaced?: boolean;
            /** @description The most requests to Claude, retries included. 0 gives an estimate. Default: 1000. */
            max_llm_calls?: number;
            /**
             * Format: double
             * @description The most that those requests may cost. 0 gives an estimate. Default: no limit.
             */
            max_cost_usd?: number;
            /** @description A real run that plans more fails before it changes anything. Default: no limit. */
            max_changes?: number | null;
            /** @description Also erase edges that this service soft-deleted longer ago. Default: never. */
            purge_after_days?: number | null;
            /** @description Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every edge anew. Default: false. */
            rescan?: boolean;
            match_also?: components["schemas"]["MatchAlso"];
            ignore_fields?: components["schemas"]["IgnoreFields"];
        };
        /**
         * CompactionResult
         * @description What a run changed; for a dry run, would change; for an undo, restored.
         */
        CompactionResult: {
            /**
             * Format: int64
             * @description Edges merged into an identical one.
             */
            exact_deduped: number;
            /**
             * Format: int64
             * @description Edges erased because they ended long ago.
             */
            stale_gc: number;
            /**
             * Format: int64
             * @description Edges merged into one that says the same in other words.
             */
            semantic_merged: number;
            /**
             * Format: uuid
             * @description The run's audit.
             */
            audit_id: string;
            /**
             * Format: int64
             * @description Milliseconds.
             */
            duration: number;
        };
        /**
         * Decider
         * @enum {string}
         */
        Decider: "rule" | "claude" | "person";
        /** Decision */
        Decision: {
            /**
             * Format: uuid
             * @description Null with `dry_run`.
             */
            id: string | null;
            subject?: components["schemas"]["Subject"];
            keep_id: string;
            drop_id: string;
            verdict: components["schemas"]["DecisionVerdict"];
            /** @description The API key's name. */
            decided_by: string | null;
            /** Format: date-time */
            decided_at: string;
            /**
             * Format: date-time
             * @description With `supersedes`, the `t_invalid` that `drop_id` is to have.
             */
            ends_at: string | null;
            warnings: components["schemas"]["Notice"][];
        };
        /** DecisionInput */
        DecisionInput: {
            subject?: components["schemas"]["Subject"];
            keep_id: string;
            drop_id: string;
            verdict: components["schemas"]["DecisionVerdict"];
        };
        /** DecisionPage */
        DecisionPage: {
            items: components["schemas"]["ListedDecision"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * DecisionVerdict
         * @description `duplicate`: `keep_id` says all that `drop_id` says. `supersedes`: `drop_id` was true until `keep_id` began. Nodes take `same`, by which `drop_id` merges into `keep_id`, or `different`.
         * @enum {string}
         */
        DecisionVerdict: "duplicate" | "distinct" | "supersedes" | "same" | "different";
        /**
         * Delivery
         * @description Whether the memory service has the audit.
         * @enum {string}
         */
        Delivery: "pending" | "delivered" | "failed" | "not_configured";
        /**
         * Edge
         * @example {
         *       "id": "edge-17",
         *       "source": "ada",
         *       "relation": "WORKS_AT",
         *       "target": "acme",
         *       "fact": "Ada works at Acme.",
         *       "t_valid": "2024-02-01T00:00:00Z",
         *       "t_invalid": null,
         *       "created_at": "2025-01-10T08:15:00Z",
         *       "embedding": [
         *         0.12,
         *         -0.48,
         *         0.87
         *       ],
         *       "provenance": [
         *         "episode-3"
         *       ],
         *       "attributes": {
         *         "confidence": 0.9
         *       },
         *       "deleted_at": null,
         *       "merged_into": null
         *     }
         */
        Edge: {
            id: string;
            source: string;
            relation: string;
            target: string;
            fact: string;
            /**
             * Format: date-time
             * @description When the fact began to be true.
             */
            t_valid: string | null;
            /**
             * Format: date-time
             * @description When it stopped; null while it is still true.
             */
            t_invalid: string | null;
            /**
             * Format: date-time
             * @description When it was recorded.
             */
            created_at: string | null;
            embedding: number[] | null;
            /** @description The episodes or documents that it came from. */
            provenance: string[];
            /** @description Any others. All but bookkeeping, such as `updated_at`, must agree for a merge. */
            attributes: {
                [key: string]: unknown;
            };
            /**
             * Format: date-time
             * @description Set by a soft delete; an edge without it is live.
             */
            deleted_at: string | null;
            /** @description The edge that took this one in. */
            merged_into: string | null;
        };
        /** EdgeCounts */
        EdgeCounts: {
            /**
             * Format: int64
             * @description Edges without `deleted_at`.
             */
            live: number;
            /**
             * Format: int64
             * @description Edges with `deleted_at`.
             */
            soft_deleted: number;
            /**
             * Format: int64
             * @description Edges, live or not, that ended over 30 days ago.
             */
            stale: number;
            /**
             * Format: int64
             * @description Live edges that have no vector.
             */
            without_embedding: number;
        };
        /** EdgeHistory */
        EdgeHistory: {
            items: components["schemas"]["ProjectChange"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
            now: components["schemas"]["Whereabouts"];
        };
        /** EdgePage */
        EdgePage: {
            items: components["schemas"]["Edge"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /** EdgeSummary */
        EdgeSummary: {
            id: string;
            source: string;
            relation: string;
            target: string;
            fact: string;
            /**
             * Format: date-time
             * @description When the fact began to be true.
             */
            t_valid: string | null;
            /**
             * Format: date-time
             * @description When it stopped; null while it is still true.
             */
            t_invalid: string | null;
            /**
             * Format: date-time
             * @description When it was recorded.
             */
            created_at: string | null;
        };
        /**
         * Estimate
         * @description What a full tier 2 run needs beyond the cache. Given with a limit of 0.
         */
        Estimate: {
            /**
             * Format: int64
             * @description Pairs that a full run asks about if none proves a duplicate; every merge saves some.
             */
            pairs: number;
            /**
             * Format: int64
             * @description Requests for those pairs.
             */
            requests: number;
            /**
             * Format: int64
             * @description Approximate.
             */
            input_tokens: number;
            /**
             * Format: int64
             * @description Approximate, with an allowance for thinking.
             */
            output_tokens: number;
            /**
             * Format: double
             * @description Of those tokens. Null if the model's price is not known.
             */
            cost_usd: number | null;
        };
        /** Exclusions */
        Exclusions: {
            /**
             * Format: int64
             * @description The planned changes that are now excluded.
             */
            excluded: number;
            /**
             * Format: int64
             * @description With `keep_apart`, the decisions that were stored.
             */
            decided?: number;
        };
        /**
         * ExclusionsInput
         * @description A filter stands for every open change that it lists, and `{}` for all of them.
         */
        ExclusionsInput: {
            /** @description No apply may change these edges. */
            add?: string[];
            /** @description Put these back in the plan. */
            remove?: string[];
            add_matching?: components["schemas"]["ChangeFilter"];
            remove_matching?: components["schemas"]["ChangeFilter"];
            /** @description Also decide that the pairs which this request adds differ, so that no later run merges them. */
            keep_apart?: boolean;
        };
        /**
         * FieldDifference
         * @description A side that lacks the field is left out.
         */
        FieldDifference: {
            name: string;
            /** @description The dropped edge's value as JSON, cut at 200 characters. */
            edge?: string;
            /** @description The survivor's value, likewise. */
            survivor?: string;
        };
        /**
         * Firing
         * @description What a schedule's last firing that has ended did. Its sweep says more.
         */
        Firing: {
            /**
             * Format: int64
             * @description Projects whose runs succeeded.
             */
            succeeded: number;
            /**
             * Format: int64
             * @description Projects passed over by `skip_unchanged`.
             */
            unchanged?: number;
            /**
             * Format: int64
             * @description Projects passed over, as another run was under way.
             */
            busy: number;
            /**
             * Format: int64
             * @description Projects with a run that failed.
             */
            failed: number;
            /**
             * Format: int64
             * @description Requests to Claude.
             */
            llm_calls: number;
            /**
             * Format: double
             * @description What those cost. Null if the model's price is not known.
             */
            cost_usd?: number | null;
            /**
             * Format: double
             * @description The most that the requests without a reply may cost.
             */
            reserved_usd?: number;
        };
        /** ForgottenProject */
        ForgottenProject: {
            /** @description The project whose edges are meant. */
            project: string;
            /**
             * Format: uuid
             * @description The audit, of the kind `forget`.
             */
            audit_id: string;
            /**
             * Format: int64
             * @description Edges erased from the built-in table, live or not.
             */
            edges: number;
            /**
             * Format: int64
             * @description Runs that lost all but their counts and audits.
             */
            runs: number;
            /**
             * Format: int64
             * @description Decisions erased.
             */
            decisions: number;
            /** @description Whether your own store has edges of the project. It is never touched. */
            edges_stay: boolean;
        };
        /** Health */
        Health: {
            /** @enum {string} */
            status: "ok";
        };
        /**
         * IgnoreFields
         * @description Fields that need not agree for a merge, or `all`. The dropped edge's value leaves the store with it.
         */
        IgnoreFields: string[] | "all";
        /**
         * ImportResult
         * @example {
         *       "inserted": 118,
         *       "updated": 2,
         *       "unchanged": 0,
         *       "skipped": 0,
         *       "format": "ndjson",
         *       "columns": {
         *         "source": [
         *           "from"
         *         ],
         *         "target": [
         *           "to"
         *         ],
         *         "relation": [
         *           "relationType"
         *         ]
         *       },
         *       "other_columns": [
         *         "weight"
         *       ],
         *       "warnings": []
         *     }
         */
        ImportResult: {
            /**
             * Format: int64
             * @description New edges.
             */
            inserted: number;
            /**
             * Format: int64
             * @description Stored edges that changed.
             */
            updated: number;
            /**
             * Format: int64
             * @description Stored edges that stayed as they were.
             */
            unchanged: number;
            /**
             * Format: int64
             * @description Bad rows left out under `on_error=skip`.
             */
            skipped: number;
            /** @description `ndjson`, `json`, `csv`, `markdown`, `parquet` or `graphml`. */
            format: string;
            /** @description For each field that the file has, the columns or keys that were read as it. */
            columns: {
                [key: string]: string[];
            };
            /** @description The first 100 of those that went to `attributes`. */
            other_columns: string[];
            /** @description The project or group that the stored rows name, if any. */
            group?: string;
            warnings: components["schemas"]["Notice"][];
            /** @description In a dry run: the first 10, as read. */
            first_edges?: components["schemas"]["IncomingEdge"][];
        };
        /**
         * IncomingEdge
         * @description An edge on its way in. A field that is absent keeps its stored value, or takes its default.
         */
        IncomingEdge: {
            id?: string;
            source: string;
            relation?: string;
            target: string;
            fact?: string;
            /**
             * Format: date-time
             * @description When the fact began to be true.
             */
            t_valid?: string | null;
            /**
             * Format: date-time
             * @description When it stopped; null while it is still true.
             */
            t_invalid?: string | null;
            /**
             * Format: date-time
             * @description When it was recorded.
             */
            created_at?: string | null;
            embedding?: number[] | null;
            /** @description The episodes or documents that it came from. */
            provenance?: string[];
            /** @description Any others. All but bookkeeping, such as `updated_at`, must agree for a merge. */
            attributes?: {
                [key: string]: unknown;
            };
            /**
             * Format: date-time
             * @description Set by a soft delete; an edge without it is live.
             */
            deleted_at?: string | null;
            /** @description The edge that took this one in. */
            merged_into?: string | null;
        };
        /**
         * Keep
         * @description `fullest` also merges a newer edge into an older one that says more. Default: `newest`.
         * @enum {string}
         */
        Keep: "newest" | "fullest";
        /**
         * KeptPair
         * @description `keep` and `drop` are as planned, and null after `undoable_until`.
         */
        KeptPair: {
            stage: components["schemas"]["ChangeStage"];
            /** @description The newer edge. */
            keep_id: string;
            /** @description The older edge. */
            drop_id: string;
            reason: components["schemas"]["KeptReason"];
            /** @description Claude's reason, if it was asked. */
            explanation: string | null;
            /**
             * Format: double
             * @description The cosine of the two vectors.
             */
            similarity: number | null;
            subject?: components["schemas"]["Subject"];
            node?: components["schemas"]["NodeSummary"] | null;
            surviving_node?: components["schemas"]["NodeSummary"] | null;
            keep: components["schemas"]["EdgeSummary"] | null;
            drop: components["schemas"]["EdgeSummary"] | null;
        };
        /** KeptPairPage */
        KeptPairPage: {
            items: components["schemas"]["KeptPair"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * KeptReason
         * @enum {string}
         */
        KeptReason: "would_shorten" | "separate_periods" | "different_nodes" | "different_numbers" | "decided_distinct" | "distinct" | "conflict" | "unsure" | "unverified" | "merged_elsewhere" | "not_tried" | "would_lose_vector" | "different_owners" | "reverse" | "ambiguous" | "may_be_two_events";
        /**
         * ListedDecision
         * @description `keep` and `drop` are as they are now; null once erased or reworded.
         */
        ListedDecision: {
            /**
             * Format: uuid
             * @description The decision.
             */
            id: string;
            subject?: components["schemas"]["Subject"];
            keep_id: string;
            drop_id: string;
            verdict: components["schemas"]["DecisionVerdict"];
            /** @description The API key's name. */
            decided_by: string | null;
            /** Format: date-time */
            decided_at: string;
            keep: components["schemas"]["EdgeSummary"] | null;
            drop: components["schemas"]["EdgeSummary"] | null;
            node?: components["schemas"]["NodeSummary"] | null;
            surviving_node?: components["schemas"]["NodeSummary"] | null;
        };
        /**
         * ListedProject
         * @description `counts` is null for a project that had over 25000 edges within the last minute; get that project to count them.
         */
        ListedProject: {
            /** @description The project whose edges are meant. */
            project: string;
            counts: components["schemas"]["EdgeCounts"] | null;
            last_run: components["schemas"]["Run"] | null;
            last_node_run: components["schemas"]["Run"] | null;
            states: components["schemas"]["ProjectState"][];
            /**
             * Format: int64
             * @description The pairs that wait for a person now, counted up to 100.
             */
            waiting_reviews: number;
        };
        /**
         * MatchAlso
         * @description Bookkeeping fields that must agree for a merge too, or `all`. A nested one is written `metadata.hash`.
         */
        MatchAlso: string[] | "all";
        /** NodeRunInput */
        NodeRunInput: {
            /** @description The project whose edges are meant. */
            project: string;
            /** @description Plan only, and change nothing. Default: false. */
            dry_run?: boolean;
            /** @description The most requests to Claude, retries included. 0 gives an estimate. Default: 1000. */
            max_llm_calls?: number;
            /**
             * Format: double
             * @description The most that those requests may cost. 0 gives an estimate. Default: no limit.
             */
            max_cost_usd?: number;
            /** @description A real run that plans more fails before it changes anything. Default: no limit. */
            max_changes?: number | null;
            match_also?: components["schemas"]["MatchAlso"];
            ignore_fields?: components["schemas"]["IgnoreFields"];
        };
        /** NodeSummary */
        NodeSummary: {
            /** @description In a table, its name. */
            id: string;
            name: string;
            /** @description A few of its edges, as sentences. */
            facts: string[];
        };
        /**
         * Notice
         * @description A warning or an error.
         */
        Notice: {
            /** @description Stable, for programs. */
            code: string;
            /** @description For people. */
            message: string;
            /**
             * Format: int64
             * @description With `repeated_id`: how many gave way.
             */
            rows?: number;
        };
        /**
         * Outcome
         * @enum {string}
         */
        Outcome: "waiting" | "running" | "done" | "unchanged" | "cut_short" | "busy" | "failed" | "canceled";
        /** Outcomes */
        Outcomes: {
            /**
             * Format: int64
             * @description Projects that have not had their turn.
             */
            waiting: number;
            /**
             * Format: int64
             * @description Projects under way.
             */
            running: number;
            /**
             * Format: int64
             * @description Projects whose runs succeeded, with no work left.
             */
            done: number;
            /**
             * Format: int64
             * @description Projects passed over by `skip_unchanged`.
             */
            unchanged: number;
            /**
             * Format: int64
             * @description Projects whose runs succeeded, but in which a limit on requests or dollars left work.
             */
            cut_short: number;
            /**
             * Format: int64
             * @description Projects passed over, as another run was under way.
             */
            busy: number;
            /**
             * Format: int64
             * @description Projects with a run that failed, or could not start.
             */
            failed: number;
            /**
             * Format: int64
             * @description Projects whose run was cancelled, or that a stopped sweep did not reach.
             */
            canceled: number;
        };
        /**
         * Problem
         * @description An error, as in RFC 9457.
         * @example {
         *       "title": "Bad Request",
         *       "status": 400,
         *       "code": "invalid_input",
         *       "detail": "dryRun is not a known field",
         *       "field": "dryRun"
         *     }
         */
        Problem: {
            /** @description The name of the HTTP status. */
            title: string;
            status: number;
            /** @description Stable, for programs. */
            code: string;
            /** @description What happened and what to do, for people. */
            detail: string;
            /** @description With `invalid_input`: the field or parameter at fault. */
            field?: string;
            /**
             * Format: uuid
             * @description With `compaction_in_progress`: the run that holds the project.
             */
            compaction_id?: string;
            /** @description With a refused file: its first 100 bad records. */
            lines?: components["schemas"]["BadLine"][];
            /** @description With `unknown_format` or `ambiguous_columns`: the names found, to choose from in `columns`. */
            columns?: string[];
            /** @description With `mixed_projects` or `unknown_group`: the groups in the file. */
            projects?: string[];
        };
        /** Progress */
        Progress: {
            /**
             * Format: int64
             * @description Units of work done in this stage, or phase.
             */
            done: number;
            /**
             * Format: int64
             * @description Units in all; 0 while unknown.
             */
            total: number;
            /** @description In tier 2: `embed`, `scan`, then `verify`. Each counts anew. */
            phase?: string;
        };
        /**
         * Project
         * @example {
         *       "project": "acme",
         *       "counts": {
         *         "live": 112,
         *         "soft_deleted": 5,
         *         "stale": 0,
         *         "without_embedding": 2
         *       },
         *       "last_run": {
         *         "id": "6f1d2c3b-8a47-4e95-b0d6-71c2e3f4a5b6",
         *         "kind": "compact",
         *         "parent_id": null,
         *         "schedule": null,
         *         "sweep_id": null,
         *         "status": "succeeded",
         *         "input": {
         *           "project": "acme",
         *           "dry_run": false,
         *           "tier": 1,
         *           "stale_after_days": 30,
         *           "keep_history": false,
         *           "similarity_threshold": 0.9,
         *           "scope": "project",
         *           "max_llm_calls": 1000,
         *           "max_changes": null,
         *           "purge_after_days": null
         *         },
         *         "stage": null,
         *         "progress": null,
         *         "result": {
         *           "exact_deduped": 5,
         *           "stale_gc": 3,
         *           "semantic_merged": 0,
         *           "audit_id": "0b9c7a52-3d1e-4f6a-8c20-5e7d9f1a2b34",
         *           "duration": 412
         *         },
         *         "details": {
         *           "edges_scanned": 120,
         *           "live_edges": 120,
         *           "skipped": 0,
         *           "purged": 0,
         *           "ended": 0,
         *           "nodes_scanned": 0,
         *           "nodes_merged": 0,
         *           "candidate_pairs": 0,
         *           "set_aside": 0,
         *           "unverified": 0,
         *           "without_embedding": 0,
         *           "vectors_compared": 0,
         *           "kept_as_events": 0,
         *           "folded_copies": 0,
         *           "fuller_pairs": 0,
         *           "llm_calls": 0,
         *           "cached_verdicts": 0,
         *           "input_tokens": 0,
         *           "output_tokens": 0,
         *           "reserved_usd": 0,
         *           "cost_usd": 0,
         *           "kept_by_field": {},
         *           "differing_fields": {}
         *         },
         *         "warnings": [],
         *         "error": null,
         *         "created_at": "2025-03-04T02:00:00Z",
         *         "finished_at": "2025-03-04T02:00:00.43Z",
         *         "undoable_until": "2025-03-11T02:00:00.43Z"
         *       },
         *       "last_node_run": null,
         *       "states": [],
         *       "waiting_reviews": 0
         *     }
         */
        Project: {
            /** @description The project whose edges are meant. */
            project: string;
            counts: components["schemas"]["EdgeCounts"];
            last_run: components["schemas"]["Run"] | null;
            last_node_run: components["schemas"]["Run"] | null;
            states: components["schemas"]["ProjectState"][];
            /**
             * Format: int64
             * @description The pairs that wait for a person now, counted up to 100.
             */
            waiting_reviews: number;
        };
        /**
         * ProjectChange
         * @description A `Change`, with the run that it belongs to.
         */
        ProjectChange: {
            stage: components["schemas"]["ChangeStage"];
            /** @description The edge that is dropped, or ended; or the node. */
            edge_id: string;
            /** @description The edge that takes it in, or supersedes it; null for a hard delete. */
            survivor_id: string | null;
            state: components["schemas"]["ChangeState"];
            state_then: components["schemas"]["ChangeState"];
            decided_by: components["schemas"]["Decider"];
            /** @description Whether the plan's stored exclusions name it. */
            excluded: boolean;
            /**
             * Format: date-time
             * @description In the stage `end`, the edge's new `t_invalid`.
             */
            ends_at: string | null;
            /** @description If skipped, a code such as `edge_changed`; else Claude's reason, if it gave one. */
            reason: string | null;
            /**
             * Format: double
             * @description The cosine of the two vectors.
             */
            similarity: number | null;
            edge: components["schemas"]["EdgeSummary"] | null;
            survivor: components["schemas"]["EdgeSummary"] | null;
            flags: components["schemas"]["ChangeFlag"][];
            /** @description With the flag `fields_differ`, until `undoable_until`. */
            differences: components["schemas"]["FieldDifference"][];
            survivor_change?: components["schemas"]["SurvivorChange"];
            /** @description With the flag `chain`: the edge at its end. */
            last_survivor_id?: string;
            last_survivor?: components["schemas"]["EdgeSummary"] | null;
            node?: components["schemas"]["NodeSummary"] | null;
            surviving_node?: components["schemas"]["NodeSummary"] | null;
            /**
             * Format: uuid
             * @description With the reason `later_change`, the run to undo first.
             */
            blocked_by: string | null;
            /**
             * Format: uuid
             * @description The run. A plan, its apply and its undo each list the change.
             */
            compaction_id: string;
            run_kind: components["schemas"]["RunKind"];
            /** @description Whether that run only planned. `state` says what has become of it. */
            dry_run: boolean;
            /** Format: date-time */
            run_created_at: string;
        };
        /** ProjectChangePage */
        ProjectChangePage: {
            items: components["schemas"]["ProjectChange"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * ProjectOrder
         * @enum {string}
         */
        ProjectOrder: "name" | "attention";
        /** ProjectPage */
        ProjectPage: {
            items: components["schemas"]["ListedProject"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * ProjectState
         * @description Why a project needs attention: its newest run on edges, or on nodes, failed or was cut short by a limit; or pairs wait for a person.
         * @enum {string}
         */
        ProjectState: "failed" | "cut_short" | "has_reviews";
        /**
         * Replacements
         * @description The share of `end_replaced`. The run's own `unverified`, `cached_verdicts` and `estimate` include it.
         */
        Replacements: {
            /**
             * Format: int64
             * @description Pairs of which the newer fact may have replaced the older.
             */
            candidate_pairs: number;
            /**
             * Format: int64
             * @description Those that lack one of the two opinions.
             */
            unverified: number;
            /**
             * Format: int64
             * @description Their verdicts that were read from the cache.
             */
            cached_verdicts: number;
            estimate?: components["schemas"]["Estimate"];
        };
        /** ResolvedEdge */
        ResolvedEdge: {
            id: string;
            source: string;
            relation: string;
            target: string;
            fact: string;
            /**
             * Format: date-time
             * @description When the fact began to be true.
             */
            t_valid: string | null;
            /**
             * Format: date-time
             * @description When it stopped; null while it is still true.
             */
            t_invalid: string | null;
            /**
             * Format: date-time
             * @description When it was recorded.
             */
            created_at: string | null;
            embedding: number[] | null;
            /** @description The episodes or documents that it came from. */
            provenance: string[];
            /** @description Any others. All but bookkeeping, such as `updated_at`, must agree for a merge. */
            attributes: {
                [key: string]: unknown;
            };
            /**
             * Format: date-time
             * @description Set by a soft delete; an edge without it is live.
             */
            deleted_at: string | null;
            /** @description The edge that took this one in. */
            merged_into: string | null;
            /** @description The live edge that this one finally merged into, if any. */
            resolved_id: string | null;
        };
        /**
         * Review
         * @description A pair that awaits a person. For nodes, `keep` and `drop` hold only `id`, the name as `source`, and a `fact`.
         * @example {
         *       "stage": "exact",
         *       "keep_id": "edge-42",
         *       "drop_id": "edge-17",
         *       "reason": "would_shorten",
         *       "explanation": null,
         *       "similarity": null,
         *       "keep": {
         *         "id": "edge-42",
         *         "source": "ada",
         *         "relation": "WORKS_AT",
         *         "target": "acme",
         *         "fact": "Ada works at Acme.",
         *         "t_valid": "2024-02-01T00:00:00Z",
         *         "t_invalid": "2025-03-01T00:00:00Z",
         *         "created_at": "2025-03-02T16:40:00Z"
         *       },
         *       "drop": {
         *         "id": "edge-17",
         *         "source": "ada",
         *         "relation": "WORKS_AT",
         *         "target": "acme",
         *         "fact": "Ada works at Acme.",
         *         "t_valid": "2024-02-01T00:00:00Z",
         *         "t_invalid": null,
         *         "created_at": "2025-01-10T08:15:00Z"
         *       },
         *       "compaction_id": "6f1d2c3b-8a47-4e95-b0d6-71c2e3f4a5b6"
         *     }
         */
        Review: {
            stage: components["schemas"]["ChangeStage"];
            /** @description The newer edge. */
            keep_id: string;
            /** @description The older edge. */
            drop_id: string;
            reason: components["schemas"]["KeptReason"];
            /** @description Claude's reason, if it was asked. */
            explanation: string | null;
            /**
             * Format: double
             * @description The cosine of the two vectors.
             */
            similarity: number | null;
            subject?: components["schemas"]["Subject"];
            node?: components["schemas"]["NodeSummary"] | null;
            surviving_node?: components["schemas"]["NodeSummary"] | null;
            keep: components["schemas"]["EdgeSummary"];
            drop: components["schemas"]["EdgeSummary"];
            /**
             * Format: uuid
             * @description The last run that found the pair.
             */
            compaction_id: string;
        };
        /** ReviewPage */
        ReviewPage: {
            items: components["schemas"]["Review"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * Run
         * @example {
         *       "id": "6f1d2c3b-8a47-4e95-b0d6-71c2e3f4a5b6",
         *       "kind": "compact",
         *       "parent_id": null,
         *       "schedule": null,
         *       "sweep_id": null,
         *       "status": "succeeded",
         *       "input": {
         *         "project": "acme",
         *         "dry_run": false,
         *         "tier": 1,
         *         "stale_after_days": 30,
         *         "keep_history": false,
         *         "similarity_threshold": 0.9,
         *         "scope": "project",
         *         "max_llm_calls": 1000,
         *         "max_changes": null,
         *         "purge_after_days": null
         *       },
         *       "stage": null,
         *       "progress": null,
         *       "result": {
         *         "exact_deduped": 5,
         *         "stale_gc": 3,
         *         "semantic_merged": 0,
         *         "audit_id": "0b9c7a52-3d1e-4f6a-8c20-5e7d9f1a2b34",
         *         "duration": 412
         *       },
         *       "details": {
         *         "edges_scanned": 120,
         *         "live_edges": 120,
         *         "skipped": 0,
         *         "purged": 0,
         *         "ended": 0,
         *         "nodes_scanned": 0,
         *         "nodes_merged": 0,
         *         "candidate_pairs": 0,
         *         "set_aside": 0,
         *         "unverified": 0,
         *         "without_embedding": 0,
         *         "vectors_compared": 0,
         *         "kept_as_events": 0,
         *         "folded_copies": 0,
         *         "fuller_pairs": 0,
         *         "llm_calls": 0,
         *         "cached_verdicts": 0,
         *         "input_tokens": 0,
         *         "output_tokens": 0,
         *         "reserved_usd": 0,
         *         "cost_usd": 0,
         *         "kept_by_field": {},
         *         "differing_fields": {}
         *       },
         *       "warnings": [],
         *       "error": null,
         *       "created_at": "2025-03-04T02:00:00Z",
         *       "finished_at": "2025-03-04T02:00:00.43Z",
         *       "undoable_until": "2025-03-11T02:00:00.43Z"
         *     }
         */
        Run: {
            /**
             * Format: uuid
             * @description The run.
             */
            id: string;
            kind: components["schemas"]["RunKind"];
            /**
             * Format: uuid
             * @description The run that this one applies or undoes.
             */
            parent_id: string | null;
            /** @description The schedule that started it. */
            schedule: string | null;
            /**
             * Format: uuid
             * @description The sweep that started it.
             */
            sweep_id: string | null;
            status: components["schemas"]["RunStatus"];
            input: components["schemas"]["RunInput"];
            /** @description The activity under way, such as `exactDedup`. */
            stage: string | null;
            progress: components["schemas"]["Progress"] | null;
            waiting?: components["schemas"]["Waiting"];
            result: components["schemas"]["CompactionResult"] | null;
            details: components["schemas"]["RunDetails"];
            warnings: components["schemas"]["Notice"][];
            error: components["schemas"]["Notice"] | null;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            finished_at: string | null;
            /**
             * Format: date-time
             * @description Until then it can be applied or undone, and shows edges' content.
             */
            undoable_until: string | null;
        };
        /** RunDetails */
        RunDetails: {
            /**
             * Format: int64
             * @description The project's edges, live or not, when the run looked.
             */
            edges_scanned: number;
            /**
             * Format: int64
             * @description The live ones among them.
             */
            live_edges: number;
            /**
             * Format: int64
             * @description Planned changes that were not carried out; each says why.
             */
            skipped: number;
            /**
             * Format: int64
             * @description Soft-deleted edges erased by `purge_after_days`.
             */
            purged: number;
            /**
             * Format: int64
             * @description Edges whose `t_invalid` was set, as a person decided or `end_replaced` found.
             */
            ended: number;
            /**
             * Format: int64
             * @description The nodes that a run of the kind `nodes` found on the live edges.
             */
            nodes_scanned: number;
            /**
             * Format: int64
             * @description Nodes whose edges moved to another; for an undo, moved back.
             */
            nodes_merged: number;
            /**
             * Format: int64
             * @description Pairs within the threshold and scope.
             */
            candidate_pairs: number;
            /**
             * Format: int64
             * @description Candidate pairs kept apart without asking Claude.
             */
            set_aside: number;
            /**
             * Format: int64
             * @description Pairs that needed a verdict and got none.
             */
            unverified: number;
            /**
             * Format: int64
             * @description Edges left out of tier 2 for want of a usable vector.
             */
            without_embedding: number;
            /**
             * Format: int64
             * @description Vectors that tier 2 compared anew; the pairs among the rest were known from the run before.
             */
            vectors_compared: number;
            /**
             * Format: int64
             * @description Copies that stay because they may be other events than the newest copy.
             */
            kept_as_events: number;
            /**
             * Format: int64
             * @description In a dry run, the further copies that `fold_text` would merge.
             */
            folded_copies: number;
            /**
             * Format: int64
             * @description Newer edges that `keep: fullest` would merge into an older one that says more.
             */
            fuller_pairs: number;
            /**
             * Format: int64
             * @description Requests sent to Claude, but for those that it turned away with 429 or 529.
             */
            llm_calls: number;
            /**
             * Format: int64
             * @description Verdicts read from the cache.
             */
            cached_verdicts: number;
            /**
             * Format: int64
             * @description As Claude reported them.
             */
            input_tokens: number;
            /**
             * Format: int64
             * @description As Claude reported them.
             */
            output_tokens: number;
            /**
             * Format: double
             * @description The most that the requests without a reply may cost. It counts toward `max_cost_usd`.
             */
            reserved_usd: number;
            /** @description The model that the run asks, or would. */
            model?: string;
            /**
             * Format: double
             * @description Of the reported tokens. Null if the model's price is not known.
             */
            cost_usd: number | null;
            /** @description For each other field, the edges that it kept from merging or, in tier 2, from being compared with most others. */
            kept_by_field: {
                [key: string]: number;
            };
            /** @description For each field that need not agree, the planned merges in which it differs. */
            differing_fields: {
                [key: string]: number;
            };
            /** @description After a run that erased edges, whether the project still had a live one. */
            left_live_edges?: boolean;
            estimate?: components["schemas"]["Estimate"];
            replacements?: components["schemas"]["Replacements"];
            similarity_histogram?: components["schemas"]["SimilarityBin"][];
        };
        /**
         * RunInput
         * @description The input with its defaults. An apply or undo repeats that of its parent.
         */
        RunInput: {
            /** @description The project whose edges are meant. */
            project: string;
            /** @description Plan only, and change nothing. Default: false. */
            dry_run: boolean;
            tier: components["schemas"]["Tier"];
            /** @description Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`. */
            stale_after_days: number | null;
            /** @description Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless `stale_after_days` is a number. */
            keep_history: boolean;
            /** @description Keep copies whose dates show that they may be two events. Default: true. */
            keep_events?: boolean;
            /**
             * Format: double
             * @description Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9.
             */
            similarity_threshold: number | null;
            /**
             * Format: double
             * @description The threshold where a project has no vectors, so that spellings are compared. Default: a given `similarity_threshold`, or else 0.6.
             */
            spelling_threshold?: number;
            scope: components["schemas"]["Scope"];
            /** @description Exact copies may differ in case, spacing and a final full stop. Default: false. */
            fold_text?: boolean;
            keep?: components["schemas"]["Keep"];
            /** @description In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false. */
            end_replaced?: boolean;
            /** @description The most requests to Claude, retries included. 0 gives an estimate. Default: 1000. */
            max_llm_calls: number;
            /**
             * Format: double
             * @description The most that those requests may cost. 0 gives an estimate. Default: no limit.
             */
            max_cost_usd?: number;
            /** @description A real run that plans more fails before it changes anything. Default: no limit. */
            max_changes: number | null;
            /** @description Also erase edges that this service soft-deleted longer ago. Default: never. */
            purge_after_days: number | null;
            /** @description Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every edge anew. Default: false. */
            rescan?: boolean;
            match_also?: components["schemas"]["MatchAlso"];
            ignore_fields?: components["schemas"]["IgnoreFields"];
            /** @description Leave out the changes that would drop these edges. */
            exclude_edge_ids?: string[];
            /** @description Revert only the changes that dropped these edges. Default: the whole run. */
            edge_ids?: string[];
            /** @description Record the pairs as `distinct`, so that they do not merge again. Default: true with `edge_ids`. */
            keep_apart?: boolean;
            /** @description With `edge_ids`, restore those edges even if their survivor, source or project has since been changed or removed. Default: false. */
            force?: boolean;
            subject?: components["schemas"]["Subject"];
        };
        /**
         * RunKind
         * @enum {string}
         */
        RunKind: "compact" | "apply" | "undo" | "forget" | "nodes";
        /**
         * RunOptions
         * @description The input of each run, with the defaults that a run would take now.
         */
        RunOptions: {
            /** @description Plan only, and change nothing. Default: false. */
            dry_run: boolean;
            tier: components["schemas"]["Tier"];
            /** @description Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`. */
            stale_after_days: number | null;
            /** @description Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless `stale_after_days` is a number. */
            keep_history: boolean;
            /** @description Keep copies whose dates show that they may be two events. Default: true. */
            keep_events?: boolean;
            /**
             * Format: double
             * @description Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9.
             */
            similarity_threshold: number | null;
            /**
             * Format: double
             * @description The threshold where a project has no vectors, so that spellings are compared. Default: a given `similarity_threshold`, or else 0.6.
             */
            spelling_threshold?: number;
            scope: components["schemas"]["Scope"];
            /** @description Exact copies may differ in case, spacing and a final full stop. Default: false. */
            fold_text?: boolean;
            keep?: components["schemas"]["Keep"];
            /** @description In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false. */
            end_replaced?: boolean;
            /** @description The most requests to Claude, retries included. 0 gives an estimate. Default: 1000. */
            max_llm_calls: number;
            /**
             * Format: double
             * @description The most that those requests may cost. 0 gives an estimate. Default: no limit.
             */
            max_cost_usd?: number;
            /** @description A real run that plans more fails before it changes anything. Default: no limit. */
            max_changes: number | null;
            /** @description Also erase edges that this service soft-deleted longer ago. Default: never. */
            purge_after_days: number | null;
            /** @description Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every edge anew. Default: false. */
            rescan?: boolean;
            match_also?: components["schemas"]["MatchAlso"];
            ignore_fields?: components["schemas"]["IgnoreFields"];
        };
        /**
         * RunOptionsInput
         * @description The input of each run, without `project`.
         */
        RunOptionsInput: {
            /** @description Plan only, and change nothing. Default: false. */
            dry_run?: boolean;
            tier?: components["schemas"]["Tier"];
            /** @description Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`. */
            stale_after_days?: number | null;
            /** @description Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless `stale_after_days` is a number. */
            keep_history?: boolean;
            /** @description Keep copies whose dates show that they may be two events. Default: true. */
            keep_events?: boolean;
            /**
             * Format: double
             * @description Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9.
             */
            similarity_threshold?: number | null;
            /**
             * Format: double
             * @description The threshold where a project has no vectors, so that spellings are compared. Default: a given `similarity_threshold`, or else 0.6.
             */
            spelling_threshold?: number;
            scope?: components["schemas"]["Scope"];
            /** @description Exact copies may differ in case, spacing and a final full stop. Default: false. */
            fold_text?: boolean;
            keep?: components["schemas"]["Keep"];
            /** @description In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false. */
            end_replaced?: boolean;
            /** @description The most requests to Claude, retries included. 0 gives an estimate. Default: 1000. */
            max_llm_calls?: number;
            /**
             * Format: double
             * @description The most that those requests may cost. 0 gives an estimate. Default: no limit.
             */
            max_cost_usd?: number;
            /** @description A real run that plans more fails before it changes anything. Default: no limit. */
            max_changes?: number | null;
            /** @description Also erase edges that this service soft-deleted longer ago. Default: never. */
            purge_after_days?: number | null;
            /** @description Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every edge anew. Default: false. */
            rescan?: boolean;
            match_also?: components["schemas"]["MatchAlso"];
            ignore_fields?: components["schemas"]["IgnoreFields"];
        };
        /** RunPage */
        RunPage: {
            items: components["schemas"]["Run"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * RunStatus
         * @enum {string}
         */
        RunStatus: "queued" | "running" | "succeeded" | "failed" | "canceled";
        /**
         * Schedule
         * @example {
         *       "name": "nightly",
         *       "cron": "30 3 * * *",
         *       "time_zone": "UTC",
         *       "projects": [
         *         "acme"
         *       ],
         *       "input": {
         *         "dry_run": false,
         *         "tier": 2,
         *         "stale_after_days": 30,
         *         "keep_history": false,
         *         "similarity_threshold": 0.9,
         *         "scope": "project",
         *         "max_llm_calls": 1000,
         *         "max_changes": null,
         *         "purge_after_days": null
         *       },
         *       "max_total_llm_calls": 10000,
         *       "next_fire_times": [
         *         "2025-06-02T03:30:00Z",
         *         "2025-06-03T03:30:00Z",
         *         "2025-06-04T03:30:00Z"
         *       ],
         *       "last_fired_at": "2025-06-01T03:30:00Z",
         *       "running": false,
         *       "paused": false,
         *       "revision": "q3Zk1vXo8mTa"
         *     }
         */
        Schedule: {
            /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
            name: string;
            /** @description Five fields, as in `30 3 * * *`; or `@daily`, `@every 6h`. */
            cron: string;
            /** @description An IANA name. Default: `UTC`. */
            time_zone: string;
            projects: components["schemas"]["ScheduledProjects"];
            input: components["schemas"]["RunOptions"];
            /** @description Merge each project's nodes before its compaction, under the same limits. Default: false. */
            merge_nodes?: boolean;
            /** @description Pass over a project in which a run could find nothing new. Default: false. */
            skip_unchanged?: boolean;
            /** @description The most requests to Claude in all the runs of one sweep. Default: 10000. */
            max_total_llm_calls: number;
            /**
             * Format: double
             * @description The most that those requests may cost. Default: no limit.
             */
            max_total_cost_usd?: number;
            /** @description The next few; none if it is paused, or no date matches. */
            next_fire_times: string[];
            /** @description A paused schedule fires only when it is told to. */
            paused: boolean;
            /** @description Changes with the definition. Send it as `If-Match`. */
            revision: string;
            /** @description Those that it names which have no edges. Absent while that is unknown. */
            empty_projects?: string[];
            /** Format: date-time */
            last_fired_at: string | null;
            last_firing?: components["schemas"]["Firing"];
            /**
             * Format: uuid
             * @description Its newest firing, which may be under way.
             */
            last_sweep_id?: string;
            /** @description Whether a firing is under way. One that falls due meanwhile is left out. */
            running: boolean;
        };
        /** ScheduleInput */
        ScheduleInput: {
            /** @description Five fields, as in `30 3 * * *`; or `@daily`, `@every 6h`. */
            cron: string;
            /** @description An IANA name. Default: `UTC`. */
            time_zone?: string;
            projects: components["schemas"]["ScheduledProjects"];
            input?: components["schemas"]["RunOptionsInput"];
            /** @description Merge each project's nodes before its compaction, under the same limits. Default: false. */
            merge_nodes?: boolean;
            /** @description Pass over a project in which a run could find nothing new. Default: false. */
            skip_unchanged?: boolean;
            /** @description The most requests to Claude in all the runs of one sweep. Default: 10000. */
            max_total_llm_calls?: number;
            /**
             * Format: double
             * @description The most that those requests may cost. Default: no limit.
             */
            max_total_cost_usd?: number;
        };
        /** SchedulePage */
        SchedulePage: {
            items: components["schemas"]["Schedule"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * ScheduledProjects
         * @description A list, or `all`: every project that has edges when the sweep begins.
         */
        ScheduledProjects: string[] | "all";
        /**
         * Scope
         * @description `same_nodes` keeps only pairs that join the same two nodes; `both` adds all of those to the project's. Default: `project`.
         * @enum {string}
         */
        Scope: "project" | "same_nodes" | "both";
        /** SimilarityBin */
        SimilarityBin: {
            /** Format: double */
            above: number;
            /** Format: double */
            up_to: number;
            /**
             * Format: int64
             * @description Candidate pairs with a cosine in this range.
             */
            pairs: number;
        };
        /**
         * Subject
         * @description What the ids are of. Where it is absent, edges.
         * @enum {string}
         */
        Subject: "edges" | "nodes";
        /**
         * SurvivorChange
         * @description With the flag `chain`: the change that drops the survivor.
         */
        SurvivorChange: {
            stage: components["schemas"]["ChangeStage"];
            survivor_id: string | null;
        };
        /**
         * Sweep
         * @description One operation over many projects. It has `succeeded` once every project has had its turn: `outcomes` says how they fared. `details` sums the runs' details.
         * @example {
         *       "id": "3c5e9b14-72d0-4a86-9f31-d84b0a6c7e25",
         *       "kind": "compact",
         *       "parent_id": null,
         *       "schedule": "nightly",
         *       "status": "succeeded",
         *       "projects": "all",
         *       "input": {
         *         "dry_run": false,
         *         "tier": 1,
         *         "stale_after_days": 30,
         *         "keep_history": false,
         *         "similarity_threshold": 0.9,
         *         "scope": "project",
         *         "max_llm_calls": 1000,
         *         "max_changes": null,
         *         "purge_after_days": null
         *       },
         *       "max_total_llm_calls": 10000,
         *       "outcomes": {
         *         "waiting": 0,
         *         "running": 0,
         *         "done": 298,
         *         "unchanged": 0,
         *         "cut_short": 0,
         *         "busy": 1,
         *         "failed": 1,
         *         "canceled": 0
         *       },
         *       "result": {
         *         "exact_deduped": 1204,
         *         "stale_gc": 87,
         *         "semantic_merged": 0
         *       },
         *       "details": {
         *         "edges_scanned": 9120,
         *         "live_edges": 9120,
         *         "skipped": 0,
         *         "purged": 0,
         *         "ended": 0,
         *         "nodes_scanned": 0,
         *         "nodes_merged": 0,
         *         "candidate_pairs": 0,
         *         "set_aside": 0,
         *         "unverified": 0,
         *         "without_embedding": 0,
         *         "vectors_compared": 0,
         *         "kept_as_events": 0,
         *         "folded_copies": 0,
         *         "fuller_pairs": 0,
         *         "llm_calls": 0,
         *         "cached_verdicts": 0,
         *         "input_tokens": 0,
         *         "output_tokens": 0,
         *         "reserved_usd": 0,
         *         "cost_usd": 0,
         *         "kept_by_field": {},
         *         "differing_fields": {}
         *       },
         *       "warnings": [],
         *       "error": null,
         *       "created_at": "2025-03-04T02:00:00Z",
         *       "finished_at": "2025-03-04T02:00:09.2Z",
         *       "undoable_until": "2025-03-11T02:00:00.43Z"
         *     }
         */
        Sweep: {
            /**
             * Format: uuid
             * @description The sweep.
             */
            id: string;
            kind: components["schemas"]["SweepKind"];
            /**
             * Format: uuid
             * @description The sweep that this one applies or undoes.
             */
            parent_id: string | null;
            /** @description The schedule of which it is a firing. */
            schedule: string | null;
            status: components["schemas"]["RunStatus"];
            projects: components["schemas"]["ScheduledProjects"];
            input: components["schemas"]["RunOptions"];
            /** @description Merge each project's nodes before its compaction, under the same limits. Default: false. */
            merge_nodes?: boolean;
            /** @description Pass over a project in which a run could find nothing new. Default: false. */
            skip_unchanged?: boolean;
            /** @description The most requests to Claude in all the runs of one sweep. Default: 10000. */
            max_total_llm_calls: number;
            /**
             * Format: double
             * @description The most that those requests may cost. Default: no limit.
             */
            max_total_cost_usd?: number;
            outcomes: components["schemas"]["Outcomes"];
            result: components["schemas"]["SweepResult"];
            details: components["schemas"]["RunDetails"];
            warnings: components["schemas"]["Notice"][];
            error: components["schemas"]["Notice"] | null;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            finished_at: string | null;
            /**
             * Format: date-time
             * @description Until then all of it can be applied or undone.
             */
            undoable_until: string | null;
        };
        /** SweepFollowUpInput */
        SweepFollowUpInput: {
            /** @description Only these. Default: all of the sweep's. */
            projects?: string[];
        };
        /** SweepInput */
        SweepInput: {
            projects: components["schemas"]["ScheduledProjects"];
            input?: components["schemas"]["RunOptionsInput"];
            /** @description Merge each project's nodes before its compaction, under the same limits. Default: false. */
            merge_nodes?: boolean;
            /** @description Pass over a project in which a run could find nothing new. Default: false. */
            skip_unchanged?: boolean;
            /** @description The most requests to Claude in all the runs of one sweep. Default: 10000. */
            max_total_llm_calls?: number;
            /**
             * Format: double
             * @description The most that those requests may cost. Default: no limit.
             */
            max_total_cost_usd?: number;
            /** @description Merge each project's nodes, and compact nothing. Default: false. */
            nodes_only?: boolean;
        };
        /**
         * SweepKind
         * @enum {string}
         */
        SweepKind: "compact" | "nodes" | "apply" | "undo";
        /** SweepPage */
        SweepPage: {
            items: components["schemas"]["Sweep"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * SweepResult
         * @description What the runs that have ended changed; in a dry sweep, would change; in an undo, restored.
         */
        SweepResult: {
            /**
             * Format: int64
             * @description Edges merged into an identical one.
             */
            exact_deduped: number;
            /**
             * Format: int64
             * @description Edges erased because they ended long ago.
             */
            stale_gc: number;
            /**
             * Format: int64
             * @description Edges merged into one that says the same in other words.
             */
            semantic_merged: number;
        };
        /** SweptProject */
        SweptProject: {
            /** @description The project whose edges are meant. */
            project: string;
            outcome: components["schemas"]["Outcome"];
            result: components["schemas"]["SweepResult"];
            /**
             * Format: int64
             * @description The pairs that wait for a person now, counted up to 100.
             */
            waiting_reviews: number;
            error: components["schemas"]["Notice"] | null;
            /** @description Its runs in this sweep, oldest first. */
            runs: components["schemas"]["Run"][];
        };
        /** SweptProjectPage */
        SweptProjectPage: {
            items: components["schemas"]["SweptProject"][];
            /** @description Pass as `cursor` for the next page; null on the last. */
            next_cursor: string | null;
        };
        /**
         * Tier
         * @description 1: exact only; 2: exact and semantic. Default: 1.
         * @enum {integer}
         */
        Tier: 1 | 2;
        /** UndoInput */
        UndoInput: {
            /** @description Revert only the changes that dropped these edges. Default: the whole run. */
            edge_ids?: string[];
            /** @description Record the pairs as `distinct`, so that they do not merge again. Default: true with `edge_ids`. */
            keep_apart?: boolean;
            /** @description With `edge_ids`, restore those edges even if their survivor, source or project has since been changed or removed. Default: false. */
            force?: boolean;
        };
        /**
         * Waiting
         * @description Claude turns requests away, and the run keeps trying. That costs nothing.
         */
        Waiting: {
            /** @enum {string} */
            reason: "overloaded" | "rate_limited";
            /** Format: date-time */
            since: string;
            /**
             * Format: date-time
             * @description If Claude is still busy after this, the run fails.
             */
            until: string;
        };
        /**
         * Whereabouts
         * @description Where the fact is now. `edge` is null if no live edge holds it.
         */
        Whereabouts: {
            /** @description This edge, or the last one that it has merged into. */
            edge_id: string;
            edge: components["schemas"]["EdgeSummary"] | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    listRuns: {
        parameters: {
            query?: {
                /** @description The project whose edges are meant. */
                project?: string;
                status?: components["schemas"]["RunStatus"];
                kind?: components["schemas"]["RunKind"];
                /** @description Only the applies and undos of this run. */
                parent_id?: string;
                /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
                schedule?: string;
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of runs. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunPage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    startCompaction: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat of the request gets the same run. */
                "idempotency-key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "project": "acme",
                 *       "dry_run": true,
                 *       "tier": 2
                 *     }
                 */
                "application/json": components["schemas"]["CompactionInput"];
            };
        };
        responses: {
            /** @description The new run. */
            202: {
                headers: {
                    /** @description Where to poll it. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress`, `price_unknown` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    startNodeRun: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat of the request gets the same run. */
                "idempotency-key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "project": "acme",
                 *       "dry_run": true
                 *     }
                 */
                "application/json": components["schemas"]["NodeRunInput"];
            };
        };
        responses: {
            /** @description The new run. */
            202: {
                headers: {
                    /** @description Where to poll it. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress`, `cannot_merge_nodes`, `price_unknown` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    applyRun: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat of the request gets the same run. */
                "idempotency-key"?: string;
            };
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "exclude_edge_ids": [
                 *         "edge-17"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["ApplyInput"];
            };
        };
        responses: {
            /** @description The new run. */
            202: {
                headers: {
                    /** @description Where to poll it. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress`, `undo_window_closed`, `table_mismatch`, `not_applicable`, `plan_changed` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_key_reused`, `unknown_edge_ids` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    changeExclusions: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        /** @description A filter stands for every open change that it lists, and `{}` for all of them. */
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "add": [
                 *         "edge-17"
                 *       ],
                 *       "remove": [
                 *         "edge-9"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["ExclusionsInput"];
            };
        };
        responses: {
            /** @description The exclusions are stored. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Exclusions"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress`, `not_applicable`, `undo_window_closed`, `table_mismatch` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unknown_edge_ids` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    undoRun: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat of the request gets the same run. */
                "idempotency-key"?: string;
            };
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "edge_ids": [
                 *         "edge-17"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["UndoInput"];
            };
        };
        responses: {
            /** @description The new run. */
            202: {
                headers: {
                    /** @description Where to poll it. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress`, `undo_window_closed`, `table_mismatch`, `not_undoable` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_key_reused`, `unknown_edge_ids` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancelRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The run, which may take a moment to end. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getRun: {
        parameters: {
            query?: {
                /** @description Answer when the run ends, or after so many seconds. */
                wait?: number;
            };
            header?: {
                /** @description An earlier `ETag`. */
                "if-none-match"?: string;
            };
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The run, whatever its status. */
            200: {
                headers: {
                    /** @description Send it as `If-None-Match` to get a 304 while nothing has changed. */
                    ETag?: string;
                    /** @description Seconds until the next poll, while the run is unfinished. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description The run is as it was. */
            304: {
                headers: {
                    /** @description Send it as `If-None-Match` to get a 304 while nothing has changed. */
                    ETag?: string;
                    /** @description Seconds until the next poll, while the run is unfinished. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getAudit: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description From the run's `result`. */
                audit_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The audit. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Audit"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listChanges: {
        parameters: {
            query?: {
                stage?: components["schemas"]["ChangeStage"];
                /** @description `nodes_differ`: the two edges join other nodes. `loses_words`: the dropped fact has a name, number or negation that the survivor lacks. `fields_differ`: a field that the run ignores differs. `chain`: the survivor is dropped too. */
                flag?: components["schemas"]["ChangeFlag"];
                /** @description Words, or phrases in quotes, that the edge or its survivor must hold. */
                q?: string;
                /** @description Only pairs whose cosine is known, and at most this. */
                max_similarity?: number;
                excluded?: boolean;
                state?: components["schemas"]["ChangeState"];
                edge_id?: string;
                /** @description `risk` puts those first that are likeliest wrong. Default: `plan`. */
                order?: "plan" | "risk";
                /** @description Has no effect: `survivor_change` is always given. */
                follow_survivors?: boolean;
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page; or, by `Accept`, the whole list as a stream. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangePage"];
                    "application/x-ndjson": string;
                    "text/csv": string;
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    countChanges: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The counts that are not 0. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangeCounts"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listBlockers: {
        parameters: {
            query?: {
                edge_id?: string;
            };
            header?: never;
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Newest first. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Blockers"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listKeptPairs: {
        parameters: {
            query?: {
                stage?: components["schemas"]["ChangeStage"];
                reason?: components["schemas"]["KeptReason"];
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The run. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of pairs. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeptPairPage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listProjects: {
        parameters: {
            query?: {
                /** @description Text that the name must hold, in any case. */
                q?: string;
                /** @description Why a project needs attention: its newest run on edges, or on nodes, failed or was cut short by a limit; or pairs wait for a person. */
                state?: components["schemas"]["ProjectState"];
                /** @description `attention`: those that failed, were cut short, or wait for review, then the rest. Default: `name`. */
                order?: components["schemas"]["ProjectOrder"];
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of projects. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProjectPage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getProject: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The project. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Project"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    forgetProject: {
        parameters: {
            query: {
                /** @description The project's name again. */
                confirm: string;
            };
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is forgotten. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ForgottenProject"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listEdges: {
        parameters: {
            query?: {
                /** @description Words that an edge's id, nodes, relation and fact must together hold, in any case. */
                q?: string;
                /** @description Also soft-deleted edges. Default: false. */
                include_deleted?: boolean;
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page; or, by `Accept`, the whole list as a stream. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EdgePage"];
                    "application/x-ndjson": string;
                    "text/csv": string;
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    importEdges: {
        parameters: {
            query?: {
                /** @description Say what the import would do, and store nothing. */
                dry_run?: boolean;
                /** @description `skip` stores the good rows of a file with bad ones. Default: `fail`. */
                on_error?: "fail" | "skip";
                /** @description Where one id stands on different nodes, words or owners, `last` stores only its last row. Default: `fail`. */
                on_repeated_id?: "fail" | "last";
                /** @description Store only the edges of this project or group of the file; if empty, those that name none. */
                group?: string;
                /** @description Which column or key holds which field, as in `source=From,target=To,fact=Sentence`. `id=` reads no column as the id. */
                columns?: string;
                /** @description How to read `03/04/2025` when no other date settles it. */
                date_order?: "dmy" | "mdy";
                /** @description The unit of times given as a number since 1970. Default: told from the size, for 1973 to 2286. */
                epoch_unit?: "s" | "ms" | "us";
                /** @description For CSV. Default: told from the header. */
                delimiter?: "comma" | "semicolon" | "tab" | "pipe";
                /** @description Such as `windows-1251` or `shift_jis`. Default: UTF-8, UTF-16 or Windows-1252, told from the bytes. */
                encoding?: string;
            };
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string | {
                    [key: string]: unknown;
                }[];
            };
        };
        responses: {
            /** @description What was stored, or in a dry run would be. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportResult"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `upload_stalled` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `import_refused`, `import_conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `file_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `invalid_rows`, `mixed_projects`, `unknown_group`, `unknown_format`, `line_too_long`, `nesting_too_deep`, `damaged_gzip`, `invalid_encoding`, `invalid_json`, `invalid_csv`, `invalid_parquet`, `invalid_graphml`, `ambiguous_columns`, `ambiguous_date`, `repeated_id` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporary_folder_unusable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getEdge: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The edge, live or not. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ResolvedEdge"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listProjectChanges: {
        parameters: {
            query?: {
                /** @description Words, or phrases in quotes, that the edge or its survivor must hold. */
                q?: string;
                edge_id?: string;
                survivor_id?: string;
                stage?: components["schemas"]["ChangeStage"];
                state?: components["schemas"]["ChangeState"];
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of changes. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProjectChangePage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getEdgeHistory: {
        parameters: {
            query?: {
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of the edge's history. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EdgeHistory"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listReviews: {
        parameters: {
            query?: {
                /** @description What the ids are of. Where it is absent, edges. */
                subject?: components["schemas"]["Subject"];
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of pairs. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewPage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    decidePair: {
        parameters: {
            query?: {
                /** @description Store nothing, and show what would follow. Default: false. */
                dry_run?: boolean;
            };
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "keep_id": "edge-42",
                 *       "drop_id": "edge-17",
                 *       "verdict": "distinct"
                 *     }
                 */
                "application/json": components["schemas"]["DecisionInput"];
            };
        };
        responses: {
            /** @description The decision, which replaces any earlier one on the pair. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Decision"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress`, `cannot_end`, `cannot_merge_nodes`, `supersedes_ring` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `end_before_start` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listDecisions: {
        parameters: {
            query?: {
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of decisions. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DecisionPage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    withdrawDecision: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The project whose edges are meant. */
                project: string;
                /** @description The decision. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is withdrawn. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listSweeps: {
        parameters: {
            query?: {
                /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
                schedule?: string;
                status?: components["schemas"]["RunStatus"];
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of sweeps. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SweepPage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    startSweep: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat of the request gets the same sweep. */
                "idempotency-key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "projects": "all",
                 *       "input": {
                 *         "dry_run": true
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["SweepInput"];
            };
        };
        responses: {
            /** @description The sweep. */
            202: {
                headers: {
                    /** @description Where to poll it. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sweep"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `cannot_merge_nodes`, `price_unknown` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSweep: {
        parameters: {
            query?: {
                /** @description Answer when the sweep ends, or after so many seconds. */
                wait?: number;
            };
            header?: {
                /** @description An earlier `ETag`. */
                "if-none-match"?: string;
            };
            path: {
                /** @description The sweep. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The sweep, whatever its status. */
            200: {
                headers: {
                    /** @description Send it as `If-None-Match` to get a 304 while nothing has changed. */
                    ETag?: string;
                    /** @description Seconds until the next poll, while the sweep is unfinished. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sweep"];
                };
            };
            /** @description The sweep is as it was. */
            304: {
                headers: {
                    /** @description Send it as `If-None-Match` to get a 304 while nothing has changed. */
                    ETag?: string;
                    /** @description Seconds until the next poll, while the sweep is unfinished. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listSweptProjects: {
        parameters: {
            query?: {
                outcome?: components["schemas"]["Outcome"];
                /** @description Whether pairs wait for a person now. */
                has_reviews?: boolean;
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @description The sweep. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of projects. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SweptProjectPage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    applySweep: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat of the request gets the same sweep. */
                "idempotency-key"?: string;
            };
            path: {
                /** @description The sweep. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "projects": [
                 *         "acme"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["SweepFollowUpInput"];
            };
        };
        responses: {
            /** @description The sweep. */
            202: {
                headers: {
                    /** @description Where to poll it. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sweep"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress`, `undo_window_closed`, `table_mismatch`, `not_applicable` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    undoSweep: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat of the request gets the same sweep. */
                "idempotency-key"?: string;
            };
            path: {
                /** @description The sweep. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "projects": [
                 *         "acme"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["SweepFollowUpInput"];
            };
        };
        responses: {
            /** @description The sweep. */
            202: {
                headers: {
                    /** @description Where to poll it. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sweep"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress`, `undo_window_closed`, `table_mismatch`, `not_undoable` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancelSweep: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The sweep. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The sweep, which may take a moment to end. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sweep"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listSchedules: {
        parameters: {
            query?: {
                /** @description Default: 100. */
                limit?: number;
                /** @description The `next_cursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of schedules. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SchedulePage"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSchedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The schedule. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    putSchedule: {
        parameters: {
            query?: never;
            header?: {
                /** @description Only replace the schedule of this `revision`. */
                "if-match"?: string;
                /** @description `*`: only create a schedule. */
                "if-none-match"?: string;
            };
            path: {
                /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "cron": "30 3 * * *",
                 *       "time_zone": "Europe/Paris",
                 *       "projects": [
                 *         "acme"
                 *       ],
                 *       "input": {
                 *         "tier": 2
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["ScheduleInput"];
            };
        };
        responses: {
            /** @description The schedule. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `cannot_merge_nodes`, `price_unknown` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `name_taken`, `schedule_changed` */
            412: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteSchedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is gone. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fireSchedule: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat of the request gets the same sweep. */
                "idempotency-key"?: string;
            };
            path: {
                /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The sweep. */
            202: {
                headers: {
                    /** @description Where to poll it. */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sweep"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `compaction_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pauseSchedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The schedule. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resumeSchedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description Up to 100 letters, digits, `_`, `.` and `-`. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The schedule. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `body_too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Both can. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `temporal_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getCaller: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The key's grant. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Caller"];
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The metrics. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description `invalid_input`, `malformed_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `foreign_origin` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal_error` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `database_unavailable`, `not_migrated`, `invalid_setting` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
