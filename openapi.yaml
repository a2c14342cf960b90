# Generated from the routes by `npm run openapi`. Do not edit.
openapi: 3.1.0
info:
  title: compactor
  version: 0.2.0
  description: "Compacts the edges of an agent's knowledge-graph memory: plans first, checks again, can undo."
servers:
  - url: /
tags:
  - name: Runs
    description: Start, follow, apply and undo compactions.
  - name: Projects
    description: Edges in and out, and their counts.
  - name: Reviews
    description: Pairs that only a person can settle.
  - name: Sweeps
    description: Survey, compact and undo many projects at once.
  - name: Schedules
    description: Compact projects at set times.
  - name: Service
    description: Health and metrics.
paths:
  /compactions:
    post:
      operationId: startCompaction
      summary: Start a compaction
      tags:
        - Runs
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CompactionInput"
            example:
              project: acme
              dry_run: true
              tier: 2
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: A repeat of the request gets the same run.
      security:
        - apiKey: []
      responses:
        "202":
          description: The new run.
          headers:
            Location:
              schema:
                type: string
              description: Where to poll it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`, `price_unknown`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`idempotency_key_reused`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listRuns
      summary: List runs, newest first
      tags:
        - Runs
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: query
          name: project
          required: false
          description: The project whose edges are meant.
        - schema:
            $ref: "#/components/schemas/RunStatus"
          in: query
          name: status
          required: false
        - schema:
            $ref: "#/components/schemas/RunKind"
          in: query
          name: kind
          required: false
        - schema:
            type: string
            format: uuid
          in: query
          name: parent_id
          required: false
          description: Only the applies and undos of this run.
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          in: query
          name: schedule
          required: false
          description: Up to 100 letters, digits, `_`, `.` and `-`.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of runs.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RunPage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/nodes:
    post:
      operationId: startNodeRun
      summary: Start merging the nodes that are one thing under several names
      tags:
        - Runs
      description: A merge moves edges and rewrites no fact. The next compaction finds the copies that it uncovers.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/NodeRunInput"
            example:
              project: acme
              dry_run: true
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: A repeat of the request gets the same run.
      security:
        - apiKey: []
      responses:
        "202":
          description: The new run.
          headers:
            Location:
              schema:
                type: string
              description: Where to poll it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`, `cannot_merge_nodes`, `price_unknown`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`idempotency_key_reused`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}/apply:
    post:
      operationId: applyRun
      summary: Carry out a run's unapplied plan
      tags:
        - Runs
      description: Each change is checked again first. Claude is asked nothing. To take it back, undo the new run.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ApplyInput"
            example:
              exclude_edge_ids:
                - edge-17
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: A repeat of the request gets the same run.
      security:
        - apiKey: []
      responses:
        "202":
          description: The new run.
          headers:
            Location:
              schema:
                type: string
              description: Where to poll it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`, `undo_window_closed`, `table_mismatch`, `not_applicable`, `plan_changed`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`idempotency_key_reused`, `unknown_edge_ids`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}/exclusions:
    patch:
      operationId: changeExclusions
      summary: Leave changes out of a plan, or put them back
      tags:
        - Runs
      description: Exclusions are stored with the plan, and every apply of it honours them. A later dry run starts with them.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ExclusionsInput"
            example:
              add:
                - edge-17
              remove:
                - edge-9
        description: A filter stands for every open change that it lists, and `{}` for all of them.
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
      security:
        - apiKey: []
      responses:
        "200":
          description: The exclusions are stored.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Exclusions"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`, `not_applicable`, `undo_window_closed`, `table_mismatch`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`unknown_edge_ids`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}/undo:
    post:
      operationId: undoRun
      summary: Revert a run, or some of its changes
      tags:
        - Runs
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UndoInput"
            example:
              edge_ids:
                - edge-17
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: A repeat of the request gets the same run.
      security:
        - apiKey: []
      responses:
        "202":
          description: The new run.
          headers:
            Location:
              schema:
                type: string
              description: Where to poll it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`, `undo_window_closed`, `table_mismatch`, `not_undoable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`idempotency_key_reused`, `unknown_edge_ids`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}/cancel:
    post:
      operationId: cancelRun
      summary: Stop a run between two batches
      tags:
        - Runs
      description: What was applied stays, is counted, and can be undone. A run that has ended is left as it is.
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
      security:
        - apiKey: []
      responses:
        "202":
          description: The run, which may take a moment to end.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}:
    get:
      operationId: getRun
      summary: Poll a run, or wait for it to end
      tags:
        - Runs
      parameters:
        - schema:
            format: double
            type: number
            minimum: 0
            maximum: 60
          in: query
          name: wait
          required: false
          description: Answer when the run ends, or after so many seconds.
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
        - schema:
            type: string
          in: header
          name: if-none-match
          required: false
          description: An earlier `ETag`.
      security:
        - apiKey: []
      responses:
        "200":
          description: The run, whatever its status.
          headers:
            ETag:
              schema:
                type: string
              description: Send it as `If-None-Match` to get a 304 while nothing has changed.
            Retry-After:
              schema:
                format: int64
                type: integer
              description: Seconds until the next poll, while the run is unfinished.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "304":
          description: The run is as it was.
          headers:
            ETag:
              schema:
                type: string
              description: Send it as `If-None-Match` to get a 304 while nothing has changed.
            Retry-After:
              schema:
                format: int64
                type: integer
              description: Seconds until the next poll, while the run is unfinished.
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /audits/{audit_id}:
    get:
      operationId: getAudit
      summary: Get the audit of a run that has ended
      tags:
        - Runs
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: audit_id
          required: true
          description: From the run's `result`.
      security:
        - apiKey: []
      responses:
        "200":
          description: The audit.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Audit"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}/changes:
    get:
      operationId: listChanges
      summary: List or export a run's changes
      tags:
        - Runs
      parameters:
        - schema:
            $ref: "#/components/schemas/ChangeStage"
          in: query
          name: stage
          required: false
        - schema:
            $ref: "#/components/schemas/ChangeFlag"
          in: query
          name: flag
          required: false
          description: "`nodes_differ`: the two edges join other nodes. `loses_words`: the dropped fact has a name, number or
            negation that the survivor lacks. `fields_differ`: a field that the run ignores differs. `chain`: the
            survivor is dropped too."
        - schema:
            type: string
            pattern: ^[^\x00]*$
            maxLength: 1000
          in: query
          name: q
          required: false
          description: Words, or phrases in quotes, that the edge or its survivor must hold.
        - schema:
            format: double
            type: number
            minimum: -1
            maximum: 1
          in: query
          name: max_similarity
          required: false
          description: Only pairs whose cosine is known, and at most this.
        - schema:
            type: boolean
          in: query
          name: excluded
          required: false
        - schema:
            $ref: "#/components/schemas/ChangeState"
          in: query
          name: state
          required: false
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          in: query
          name: edge_id
          required: false
        - schema:
            enum:
              - plan
              - risk
            type: string
          in: query
          name: order
          required: false
          description: "`risk` puts those first that are likeliest wrong. Default: `plan`."
        - schema:
            type: boolean
            deprecated: true
          in: query
          name: follow_survivors
          required: false
          description: "Has no effect: `survivor_change` is always given."
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page; or, by `Accept`, the whole list as a stream.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChangePage"
            application/x-ndjson:
              schema:
                type: string
            text/csv:
              schema:
                type: string
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}/counts:
    get:
      operationId: countChanges
      summary: Count a run's changes as they now stand
      tags:
        - Runs
      description: A run's `result` is as it ended. These counts follow its exclusions, applies and undos.
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
      security:
        - apiKey: []
      responses:
        "200":
          description: The counts that are not 0.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChangeCounts"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}/blockers:
    get:
      operationId: listBlockers
      summary: List the later runs that stand in the way of an undo
      tags:
        - Runs
      description: An undo would skip these changes with `later_change`. It checks the edges themselves only when it runs.
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          in: query
          name: edge_id
          required: false
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
      security:
        - apiKey: []
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Blockers"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /compactions/{id}/kept-pairs:
    get:
      operationId: listKeptPairs
      summary: List the candidates that did not merge, and why
      tags:
        - Runs
      description: A run keeps the first 10,000 of each reason.
      parameters:
        - schema:
            $ref: "#/components/schemas/ChangeStage"
          in: query
          name: stage
          required: false
        - schema:
            $ref: "#/components/schemas/KeptReason"
          in: query
          name: reason
          required: false
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The run.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of pairs.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KeptPairPage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects:
    get:
      operationId: listProjects
      summary: List the projects
      tags:
        - Projects
      description: A project is listed while it has edges, or a run still holds a copy of one of its facts. With `state` or
        `order`, a page can be shorter than `limit`.
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
            maxLength: 1000
          in: query
          name: q
          required: false
          description: Text that the name must hold, in any case.
        - schema:
            $ref: "#/components/schemas/ProjectState"
          in: query
          name: state
          required: false
          description: "Why a project needs attention: its newest run on edges, or on nodes, failed or was cut short by a limit;
            or pairs wait for a person."
        - schema:
            $ref: "#/components/schemas/ProjectOrder"
          in: query
          name: order
          required: false
          description: "`attention`: those that failed, were cut short, or wait for review, then the rest. Default: `name`."
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of projects.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectPage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects/{project}:
    get:
      operationId: getProject
      summary: Count a project's edges
      tags:
        - Projects
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
      security:
        - apiKey: []
      responses:
        "200":
          description: The project.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Project"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: forgetProject
      summary: Forget a project, for good
      tags:
        - Projects
      description: Erases its edges in the built-in table, and every copy of their words and vectors in the service's tables.
        Your own store is never touched. Its runs can no longer be applied or undone. Audits stay, and so do the
        decisions that keep apart edges or nodes that stay.
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: query
          name: confirm
          required: true
          description: The project's name again.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
      security:
        - apiKey: []
      responses:
        "200":
          description: It is forgotten.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ForgottenProject"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects/{project}/edges:
    post:
      operationId: importEdges
      summary: Import a file of edges, all or nothing
      tags:
        - Projects
      description: The format is told from the content, gzipped or not, whatever the Content-Type. An edge with a stored `id`
        is updated, and keeps absent fields and what it inherited. A merged edge stays merged while its survivor says
        all that it does.
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      parameters:
        - schema:
            type: boolean
          in: query
          name: dry_run
          required: false
          description: Say what the import would do, and store nothing.
        - schema:
            enum:
              - fail
              - skip
            type: string
          in: query
          name: on_error
          required: false
          description: "`skip` stores the good rows of a file with bad ones. Default: `fail`."
        - schema:
            enum:
              - fail
              - last
            type: string
          in: query
          name: on_repeated_id
          required: false
          description: "Where one id stands on different nodes, words or owners, `last` stores only its last row. Default: `fail`."
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: query
          name: group
          required: false
          description: Store only the edges of this project or group of the file; if empty, those that name none.
        - schema:
            type: string
            maxLength: 4096
          in: query
          name: columns
          required: false
          description: Which column or key holds which field, as in `source=From,target=To,fact=Sentence`. `id=` reads no column
            as the id.
        - schema:
            enum:
              - dmy
              - mdy
            type: string
          in: query
          name: date_order
          required: false
          description: How to read `03/04/2025` when no other date settles it.
        - schema:
            enum:
              - s
              - ms
              - us
            type: string
          in: query
          name: epoch_unit
          required: false
          description: "The unit of times given as a number since 1970. Default: told from the size, for 1973 to 2286."
        - schema:
            enum:
              - comma
              - semicolon
              - tab
              - pipe
            type: string
          in: query
          name: delimiter
          required: false
          description: "For CSV. Default: told from the header."
        - schema:
            type: string
            maxLength: 40
          in: query
          name: encoding
          required: false
          description: "Such as `windows-1251` or `shift_jis`. Default: UTF-8, UTF-16 or Windows-1252, told from the bytes."
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
      security:
        - apiKey: []
      responses:
        "200":
          description: What was stored, or in a dry run would be.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ImportResult"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`upload_stalled`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`import_refused`, `import_conflict`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`file_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`invalid_rows`, `mixed_projects`, `unknown_group`, `unknown_format`, `line_too_long`, `nesting_too_deep`,
            `damaged_gzip`, `invalid_encoding`, `invalid_json`, `invalid_csv`, `invalid_parquet`, `invalid_graphml`,
            `ambiguous_columns`, `ambiguous_date`, `repeated_id`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporary_folder_unusable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listEdges
      summary: List, search or export a project's edges, by id
      tags:
        - Projects
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
            maxLength: 1000
          in: query
          name: q
          required: false
          description: Words that an edge's id, nodes, relation and fact must together hold, in any case.
        - schema:
            type: boolean
          in: query
          name: include_deleted
          required: false
          description: "Also soft-deleted edges. Default: false."
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page; or, by `Accept`, the whole list as a stream.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EdgePage"
            application/x-ndjson:
              schema:
                type: string
            text/csv:
              schema:
                type: string
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects/{project}/edges/{id}:
    get:
      operationId: getEdge
      summary: Get an edge, and the live edge that it merged into
      tags:
        - Projects
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          in: path
          name: id
          required: true
      security:
        - apiKey: []
      responses:
        "200":
          description: The edge, live or not.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ResolvedEdge"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects/{project}/changes:
    get:
      operationId: listProjectChanges
      summary: Search the changes of all of a project's runs, newest first
      tags:
        - Projects
      description: "`q` also finds the merges of nodes that moved such an edge. Past a run's `undoable_until`, its changes are
        found only by their ids."
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
            maxLength: 1000
          in: query
          name: q
          required: false
          description: Words, or phrases in quotes, that the edge or its survivor must hold.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          in: query
          name: edge_id
          required: false
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          in: query
          name: survivor_id
          required: false
        - schema:
            $ref: "#/components/schemas/ChangeStage"
          in: query
          name: stage
          required: false
        - schema:
            $ref: "#/components/schemas/ChangeState"
          in: query
          name: state
          required: false
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of changes.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectChangePage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects/{project}/edges/{id}/history:
    get:
      operationId: getEdgeHistory
      summary: Tell what each run did to an edge, and where its fact is now
      tags:
        - Projects
      description: Newest first, with the merges of nodes that moved it. `state_then` says what each run did.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          in: path
          name: id
          required: true
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of the edge's history.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EdgeHistory"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `search_timed_out`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects/{project}/reviews:
    get:
      operationId: listReviews
      summary: List the pairs that await a person
      tags:
        - Reviews
      description: Of both subjects, unless one is named. A pair is listed while both of its edges or nodes are live,
        unchanged and undecided.
      parameters:
        - schema:
            $ref: "#/components/schemas/Subject"
          in: query
          name: subject
          required: false
          description: What the ids are of. Where it is absent, edges.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of pairs.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ReviewPage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    post:
      operationId: decidePair
      summary: Decide any pair of edges or nodes
      tags:
        - Reviews
      description: The decision holds from the next run on, until the content of either edge changes.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DecisionInput"
            example:
              keep_id: edge-42
              drop_id: edge-17
              verdict: distinct
      parameters:
        - schema:
            type: boolean
          in: query
          name: dry_run
          required: false
          description: "Store nothing, and show what would follow. Default: false."
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
      security:
        - apiKey: []
      responses:
        "200":
          description: The decision, which replaces any earlier one on the pair.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Decision"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`, `cannot_end`, `cannot_merge_nodes`, `supersedes_ring`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`end_before_start`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects/{project}/decisions:
    get:
      operationId: listDecisions
      summary: List what people have decided, newest first
      tags:
        - Reviews
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of decisions.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DecisionPage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /projects/{project}/decisions/{id}:
    delete:
      operationId: withdrawDecision
      summary: Withdraw a decision
      tags:
        - Reviews
      description: Planned changes that rest on it are skipped. What was applied stays, until it is undone.
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          in: path
          name: project
          required: true
          description: The project whose edges are meant.
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The decision.
      security:
        - apiKey: []
      responses:
        "204":
          description: It is withdrawn.
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /sweeps:
    post:
      operationId: startSweep
      summary: Compact many projects in one operation
      tags:
        - Sweeps
      description: Each project gets its own run, plan and audit. A dry sweep surveys a store.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SweepInput"
            example:
              projects: all
              input:
                dry_run: true
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: A repeat of the request gets the same sweep.
      security:
        - apiKey: []
      responses:
        "202":
          description: The sweep.
          headers:
            Location:
              schema:
                type: string
              description: Where to poll it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Sweep"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`cannot_merge_nodes`, `price_unknown`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`idempotency_key_reused`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listSweeps
      summary: List sweeps, newest first
      tags:
        - Sweeps
      description: A key sees those whose projects are all its own.
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          in: query
          name: schedule
          required: false
          description: Up to 100 letters, digits, `_`, `.` and `-`.
        - schema:
            $ref: "#/components/schemas/RunStatus"
          in: query
          name: status
          required: false
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of sweeps.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SweepPage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /sweeps/{id}:
    get:
      operationId: getSweep
      summary: Poll a sweep, or wait for it to end
      tags:
        - Sweeps
      parameters:
        - schema:
            format: double
            type: number
            minimum: 0
            maximum: 60
          in: query
          name: wait
          required: false
          description: Answer when the sweep ends, or after so many seconds.
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The sweep.
        - schema:
            type: string
          in: header
          name: if-none-match
          required: false
          description: An earlier `ETag`.
      security:
        - apiKey: []
      responses:
        "200":
          description: The sweep, whatever its status.
          headers:
            ETag:
              schema:
                type: string
              description: Send it as `If-None-Match` to get a 304 while nothing has changed.
            Retry-After:
              schema:
                format: int64
                type: integer
              description: Seconds until the next poll, while the sweep is unfinished.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Sweep"
        "304":
          description: The sweep is as it was.
          headers:
            ETag:
              schema:
                type: string
              description: Send it as `If-None-Match` to get a 304 while nothing has changed.
            Retry-After:
              schema:
                format: int64
                type: integer
              description: Seconds until the next poll, while the sweep is unfinished.
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /sweeps/{id}/projects:
    get:
      operationId: listSweptProjects
      summary: List how a sweep's projects fared, most removed first
      tags:
        - Sweeps
      parameters:
        - schema:
            $ref: "#/components/schemas/Outcome"
          in: query
          name: outcome
          required: false
        - schema:
            type: boolean
          in: query
          name: has_reviews
          required: false
          description: Whether pairs wait for a person now.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The sweep.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of projects.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SweptProjectPage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /sweeps/{id}/apply:
    post:
      operationId: applySweep
      summary: Carry out a sweep's unapplied plans
      tags:
        - Sweeps
      description: Starts a new sweep, over the projects that have something to apply.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SweepFollowUpInput"
            example:
              projects:
                - acme
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The sweep.
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: A repeat of the request gets the same sweep.
      security:
        - apiKey: []
      responses:
        "202":
          description: The sweep.
          headers:
            Location:
              schema:
                type: string
              description: Where to poll it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Sweep"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`, `undo_window_closed`, `table_mismatch`, `not_applicable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`idempotency_key_reused`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /sweeps/{id}/undo:
    post:
      operationId: undoSweep
      summary: Revert a sweep's changes
      tags:
        - Sweeps
      description: Starts a new sweep, over the projects that have something to undo.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SweepFollowUpInput"
            example:
              projects:
                - acme
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The sweep.
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: A repeat of the request gets the same sweep.
      security:
        - apiKey: []
      responses:
        "202":
          description: The sweep.
          headers:
            Location:
              schema:
                type: string
              description: Where to poll it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Sweep"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`, `undo_window_closed`, `table_mismatch`, `not_undoable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`idempotency_key_reused`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /sweeps/{id}/cancel:
    post:
      operationId: cancelSweep
      summary: Start no more projects, and cancel the runs under way
      tags:
        - Sweeps
      description: What was applied stays, is counted, and can be undone. A sweep that has ended is left as it is.
      parameters:
        - schema:
            type: string
            pattern: ^[^\x00]*$
          in: path
          name: id
          required: true
          description: The sweep.
      security:
        - apiKey: []
      responses:
        "202":
          description: The sweep, which may take a moment to end.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Sweep"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /schedules:
    get:
      operationId: listSchedules
      summary: List schedules
      tags:
        - Schedules
      description: By name. A key sees those whose projects are all its own.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: "Default: 100."
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before.
      security:
        - apiKey: []
      responses:
        "200":
          description: A page of schedules.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SchedulePage"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /schedules/{name}:
    put:
      operationId: putSchedule
      summary: Create or replace a schedule
      tags:
        - Schedules
      description: Each firing is a sweep. A condition holds if the stored schedule already is as this request has it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ScheduleInput"
            example:
              cron: 30 3 * * *
              time_zone: Europe/Paris
              projects:
                - acme
              input:
                tier: 2
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          in: path
          name: name
          required: true
          description: Up to 100 letters, digits, `_`, `.` and `-`.
        - schema:
            type: string
          in: header
          name: if-match
          required: false
          description: Only replace the schedule of this `revision`.
        - schema:
            type: string
          in: header
          name: if-none-match
          required: false
          description: "`*`: only create a schedule."
      security:
        - apiKey: []
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`cannot_merge_nodes`, `price_unknown`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "412":
          description: "`name_taken`, `schedule_changed`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: getSchedule
      summary: Read a schedule
      tags:
        - Schedules
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          in: path
          name: name
          required: true
          description: Up to 100 letters, digits, `_`, `.` and `-`.
      security:
        - apiKey: []
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteSchedule
      summary: Delete a schedule
      tags:
        - Schedules
      description: A firing that is under way is cancelled.
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          in: path
          name: name
          required: true
          description: Up to 100 letters, digits, `_`, `.` and `-`.
      security:
        - apiKey: []
      responses:
        "204":
          description: It is gone.
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /schedules/{name}/fire:
    post:
      operationId: fireSchedule
      summary: Fire a schedule now, even if it is paused
      tags:
        - Schedules
      description: If a firing is under way, no other starts, and the answer is that one.
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          in: path
          name: name
          required: true
          description: Up to 100 letters, digits, `_`, `.` and `-`.
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: A repeat of the request gets the same sweep.
      security:
        - apiKey: []
      responses:
        "202":
          description: The sweep.
          headers:
            Location:
              schema:
                type: string
              description: Where to poll it.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Sweep"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`compaction_in_progress`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`idempotency_key_reused`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /schedules/{name}/pause:
    post:
      operationId: pauseSchedule
      summary: Keep a schedule from firing. A firing that is under way goes on
      tags:
        - Schedules
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          in: path
          name: name
          required: true
          description: Up to 100 letters, digits, `_`, `.` and `-`.
      security:
        - apiKey: []
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /schedules/{name}/resume:
    post:
      operationId: resumeSchedule
      summary: Let a paused schedule fire again
      tags:
        - Schedules
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          in: path
          name: name
          required: true
          description: Up to 100 letters, digits, `_`, `.` and `-`.
      security:
        - apiKey: []
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Schedule"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`body_too_large`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`, `temporal_unavailable`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /healthz:
    get:
      operationId: checkHealth
      summary: Whether the process is alive
      tags:
        - Service
      security: []
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        "403":
          description: "`foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /readyz:
    get:
      operationId: checkReadiness
      summary: Whether PostgreSQL and Temporal can be used
      tags:
        - Service
      security: []
      responses:
        "200":
          description: Both can.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        "403":
          description: "`foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `temporal_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /caller:
    get:
      operationId: getCaller
      summary: What the key of this request may do
      tags:
        - Service
      security:
        - apiKey: []
      responses:
        "200":
          description: The key's grant.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Caller"
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      tags:
        - Service
      description: They sum over all projects, so they need a key for all projects.
      security:
        - apiKey: []
      responses:
        "200":
          description: The metrics.
          content:
            text/plain:
              schema:
                type: string
        "400":
          description: "`invalid_input`, `malformed_request`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `foreign_origin`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "500":
          description: "`internal_error`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`database_unavailable`, `not_migrated`, `invalid_setting`"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
components:
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: Needed when the API runs with `API_KEYS_FILE`.
  schemas:
    ApplyInput:
      type: object
      properties:
        exclude_edge_ids:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          maxItems: 100000
          description: Leave out the changes that would drop these edges.
        expected_changes:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: Refuse with `plan_changed` unless this many changes are planned and not left out.
      title: ApplyInput
      additionalProperties: false
    Audit:
      type: object
      required:
        - exact_deduped
        - stale_gc
        - semantic_merged
        - audit_id
        - duration
        - compaction_id
        - project
        - kind
        - status
        - dry_run
        - tier
        - requested_by
        - delivery
      properties:
        exact_deduped:
          format: int64
          type: integer
          minimum: 0
          description: Edges merged into an identical one.
        stale_gc:
          format: int64
          type: integer
          minimum: 0
          description: Edges erased because they ended long ago.
        semantic_merged:
          format: int64
          type: integer
          minimum: 0
          description: Edges merged into one that says the same in other words.
        audit_id:
          type: string
          format: uuid
          description: The run's audit.
        duration:
          format: int64
          type: integer
          minimum: 0
          description: Milliseconds.
        compaction_id:
          type: string
          format: uuid
          description: The run.
        project:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 256
          description: The project whose edges are meant.
        kind:
          $ref: "#/components/schemas/RunKind"
        status:
          $ref: "#/components/schemas/RunStatus"
        dry_run:
          type: boolean
          description: "Plan only, and change nothing. Default: false."
        tier:
          $ref: "#/components/schemas/Tier"
        requested_by:
          type:
            - string
            - "null"
          description: The API key's name, or `schedule:NAME`.
        delivery:
          $ref: "#/components/schemas/Delivery"
        nodes_merged:
          format: int64
          type: integer
          minimum: 0
          description: Only where the run is about nodes; as in its `details`.
      title: Audit
      additionalProperties: true
      examples:
        - exact_deduped: 5
          stale_gc: 3
          semantic_merged: 0
          audit_id: 0b9c7a52-3d1e-4f6a-8c20-5e7d9f1a2b34
          duration: 412
          compaction_id: 6f1d2c3b-8a47-4e95-b0d6-71c2e3f4a5b6
          project: acme
          kind: compact
          status: succeeded
          dry_run: false
          tier: 1
          requested_by: nightly
          delivery: delivered
    BadLine:
      type: object
      required:
        - line
        - problem
      properties:
        line:
          format: int64
          type: integer
          minimum: 1
        problem:
          type: string
      title: BadLine
      description: A record of a file, by the line on which it starts.
      additionalProperties: true
    Blocker:
      type: object
      required:
        - compaction_id
        - stage
        - count
      properties:
        compaction_id:
          type: string
          format: uuid
          description: A later run, which must be undone first.
        stage:
          $ref: "#/components/schemas/ChangeStage"
        count:
          format: int64
          type: integer
          minimum: 0
          description: The changes of this stage that wait for it.
      title: Blocker
      additionalProperties: true
    Blockers:
      type: object
      required:
        - blockers
      properties:
        blockers:
          type: array
          items:
            $ref: "#/components/schemas/Blocker"
      title: Blockers
      additionalProperties: true
    Caller:
      type: object
      required:
        - name
        - access
        - projects
      properties:
        name:
          type:
            - string
            - "null"
          description: Null where the API has no keys.
        access:
          enum:
            - read
            - write
          type: string
        projects:
          type:
            - array
            - "null"
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
            description: The project whose edges are meant.
          description: Null for all.
      title: Caller
      additionalProperties: true
    Change:
      type: object
      required:
        - stage
        - edge_id
        - survivor_id
        - state
        - state_then
        - decided_by
        - excluded
        - ends_at
        - reason
        - similarity
        - edge
        - survivor
        - flags
        - differences
        - blocked_by
      properties:
        stage:
          $ref: "#/components/schemas/ChangeStage"
        edge_id:
          type: string
          description: The edge that is dropped, or ended; or the node.
        survivor_id:
          type:
            - string
            - "null"
          description: The edge that takes it in, or supersedes it; null for a hard delete.
        state:
          $ref: "#/components/schemas/ChangeState"
        state_then:
          $ref: "#/components/schemas/ChangeState"
        decided_by:
          $ref: "#/components/schemas/Decider"
        excluded:
          type: boolean
          description: Whether the plan's stored exclusions name it.
        ends_at:
          type:
            - string
            - "null"
          format: date-time
          description: In the stage `end`, the edge's new `t_invalid`.
        reason:
          type:
            - string
            - "null"
          description: If skipped, a code such as `edge_changed`; else Claude's reason, if it gave one.
        similarity:
          format: double
          type:
            - number
            - "null"
          description: The cosine of the two vectors.
        edge:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        survivor:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        flags:
          type: array
          items:
            $ref: "#/components/schemas/ChangeFlag"
        differences:
          type: array
          items:
            $ref: "#/components/schemas/FieldDifference"
          description: With the flag `fields_differ`, until `undoable_until`.
        survivor_change:
          $ref: "#/components/schemas/SurvivorChange"
        last_survivor_id:
          type: string
          description: "With the flag `chain`: the edge at its end."
        last_survivor:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        surviving_node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        blocked_by:
          type:
            - string
            - "null"
          format: uuid
          description: With the reason `later_change`, the run to undo first.
      title: Change
      description: "`state_then` is how this run left the change, and `state` what has become of it since. The edges are as
        planned, and null after `undoable_until`."
      additionalProperties: true
      examples:
        - stage: exact
          edge_id: edge-17
          survivor_id: edge-42
          state: applied
          state_then: applied
          flags: []
          differences: []
          decided_by: rule
          excluded: false
          ends_at: null
          blocked_by: null
          reason: null
          similarity: null
          edge:
            id: edge-17
            source: ada
            relation: WORKS_AT
            target: acme
            fact: Ada works at Acme.
            t_valid: 2024-02-01T00:00:00Z
            t_invalid: null
            created_at: 2025-01-10T08:15:00Z
          survivor:
            id: edge-42
            source: ada
            relation: WORKS_AT
            target: acme
            fact: Ada works at Acme.
            t_valid: 2024-02-01T00:00:00Z
            t_invalid: null
            created_at: 2025-03-02T16:40:00Z
    ChangeCount:
      type: object
      required:
        - stage
        - state
        - excluded
        - count
      properties:
        stage:
          $ref: "#/components/schemas/ChangeStage"
        state:
          $ref: "#/components/schemas/ChangeState"
        excluded:
          type: boolean
        count:
          format: int64
          type: integer
          minimum: 0
          description: The changes of this kind.
      title: ChangeCount
      additionalProperties: true
    ChangeCounts:
      type: object
      required:
        - counts
      properties:
        counts:
          type: array
          items:
            $ref: "#/components/schemas/ChangeCount"
      title: ChangeCounts
      additionalProperties: true
    ChangeFilter:
      type: object
      properties:
        stage:
          $ref: "#/components/schemas/ChangeStage"
        flag:
          $ref: "#/components/schemas/ChangeFlag"
        q:
          type: string
          pattern: ^[^\x00]*$
          maxLength: 1000
          description: Words, or phrases in quotes, that the edge or its survivor must hold.
        max_similarity:
          format: double
          type: number
          minimum: -1
          maximum: 1
          description: Only pairs whose cosine is known, and at most this.
        excluded:
          type: boolean
      title: ChangeFilter
      additionalProperties: false
      description: A change must match all that is given.
    ChangeFlag:
      enum:
        - nodes_differ
        - loses_words
        - fields_differ
        - chain
      type: string
      title: ChangeFlag
      description: "`nodes_differ`: the two edges join other nodes. `loses_words`: the dropped fact has a name, number or
        negation that the survivor lacks. `fields_differ`: a field that the run ignores differs. `chain`: the survivor
        is dropped too."
    ChangePage:
      type: object
      required:
        - items
        - next_cursor
        - total
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Change"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
        total:
          format: int64
          type: integer
          minimum: 0
          description: The changes on all pages, as counted when the first page was read.
      title: ChangePage
      additionalProperties: true
    ChangeStage:
      enum:
        - exact
        - stale
        - semantic
        - purge
        - end
        - node
      type: string
      title: ChangeStage
    ChangeState:
      enum:
        - planned
        - applied
        - skipped
        - undone
      type: string
      title: ChangeState
    CompactionInput:
      type: object
      required:
        - project
      properties:
        project:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 256
          description: The project whose edges are meant.
        dry_run:
          type: boolean
          description: "Plan only, and change nothing. Default: false."
        tier:
          $ref: "#/components/schemas/Tier"
        stale_after_days:
          type:
            - integer
            - "null"
          minimum: 1
          maximum: 365000
          description: "Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`."
          x-omitempty: true
        keep_history:
          type: boolean
          description: "Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless
            `stale_after_days` is a number."
        keep_events:
          type: boolean
          description: "Keep copies whose dates show that they may be two events. Default: true."
        similarity_threshold:
          format: double
          type:
            - number
            - "null"
          minimum: 0.5
          exclusiveMaximum: 1
          description: "Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9."
          x-omitempty: true
        spelling_threshold:
          format: double
          type: number
          minimum: 0.5
          exclusiveMaximum: 1
          description: "The threshold where a project has no vectors, so that spellings are compared. Default: a given
            `similarity_threshold`, or else 0.6."
        scope:
          $ref: "#/components/schemas/Scope"
        fold_text:
          type: boolean
          description: "Exact copies may differ in case, spacing and a final full stop. Default: false."
        keep:
          $ref: "#/components/schemas/Keep"
        end_replaced:
          type: boolean
          description: "In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false."
        max_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude, retries included. 0 gives an estimate. Default: 1000."
        max_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. 0 gives an estimate. Default: no limit."
        max_changes:
          type:
            - integer
            - "null"
          minimum: 0
          maximum: 2000000000
          description: "A real run that plans more fails before it changes anything. Default: no limit."
          x-omitempty: true
        purge_after_days:
          type:
            - integer
            - "null"
          minimum: 1
          maximum: 365000
          description: "Also erase edges that this service soft-deleted longer ago. Default: never."
          x-omitempty: true
        rescan:
          type: boolean
          description: "Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every
            edge anew. Default: false."
        match_also:
          $ref: "#/components/schemas/MatchAlso"
        ignore_fields:
          $ref: "#/components/schemas/IgnoreFields"
      title: CompactionInput
      additionalProperties: false
    CompactionResult:
      type: object
      required:
        - exact_deduped
        - stale_gc
        - semantic_merged
        - audit_id
        - duration
      properties:
        exact_deduped:
          format: int64
          type: integer
          minimum: 0
          description: Edges merged into an identical one.
        stale_gc:
          format: int64
          type: integer
          minimum: 0
          description: Edges erased because they ended long ago.
        semantic_merged:
          format: int64
          type: integer
          minimum: 0
          description: Edges merged into one that says the same in other words.
        audit_id:
          type: string
          format: uuid
          description: The run's audit.
        duration:
          format: int64
          type: integer
          minimum: 0
          description: Milliseconds.
      title: CompactionResult
      description: What a run changed; for a dry run, would change; for an undo, restored.
      additionalProperties: true
    Decider:
      enum:
        - rule
        - claude
        - person
      type: string
      title: Decider
    Decision:
      type: object
      required:
        - id
        - keep_id
        - drop_id
        - verdict
        - decided_by
        - decided_at
        - ends_at
        - warnings
      properties:
        id:
          type:
            - string
            - "null"
          format: uuid
          description: Null with `dry_run`.
        subject:
          $ref: "#/components/schemas/Subject"
        keep_id:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 512
        drop_id:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 512
        verdict:
          $ref: "#/components/schemas/DecisionVerdict"
        decided_by:
          type:
            - string
            - "null"
          description: The API key's name.
        decided_at:
          type: string
          format: date-time
        ends_at:
          type:
            - string
            - "null"
          format: date-time
          description: With `supersedes`, the `t_invalid` that `drop_id` is to have.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Notice"
      title: Decision
      additionalProperties: true
    DecisionInput:
      type: object
      required:
        - keep_id
        - drop_id
        - verdict
      properties:
        subject:
          $ref: "#/components/schemas/Subject"
        keep_id:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 512
        drop_id:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 512
        verdict:
          $ref: "#/components/schemas/DecisionVerdict"
      title: DecisionInput
      additionalProperties: false
    DecisionPage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ListedDecision"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: DecisionPage
      additionalProperties: true
    DecisionVerdict:
      enum:
        - duplicate
        - distinct
        - supersedes
        - same
        - different
      type: string
      title: DecisionVerdict
      description: "`duplicate`: `keep_id` says all that `drop_id` says. `supersedes`: `drop_id` was true until `keep_id`
        began. Nodes take `same`, by which `drop_id` merges into `keep_id`, or `different`."
    Delivery:
      enum:
        - pending
        - delivered
        - failed
        - not_configured
      type: string
      title: Delivery
      description: Whether the memory service has the audit.
    Edge:
      type: object
      required:
        - id
        - source
        - relation
        - target
        - fact
        - t_valid
        - t_invalid
        - created_at
        - embedding
        - provenance
        - attributes
        - deleted_at
        - merged_into
      properties:
        id:
          type: string
        source:
          type: string
        relation:
          type: string
        target:
          type: string
        fact:
          type: string
        t_valid:
          type:
            - string
            - "null"
          format: date-time
          description: When the fact began to be true.
        t_invalid:
          type:
            - string
            - "null"
          format: date-time
          description: When it stopped; null while it is still true.
        created_at:
          type:
            - string
            - "null"
          format: date-time
          description: When it was recorded.
        embedding:
          type:
            - array
            - "null"
          items:
            format: double
            type: number
        provenance:
          type: array
          items:
            type: string
          description: The episodes or documents that it came from.
        attributes:
          type: object
          description: Any others. All but bookkeeping, such as `updated_at`, must agree for a merge.
          additionalProperties: true
        deleted_at:
          type:
            - string
            - "null"
          format: date-time
          description: Set by a soft delete; an edge without it is live.
        merged_into:
          type:
            - string
            - "null"
          description: The edge that took this one in.
      title: Edge
      additionalProperties: true
      examples:
        - id: edge-17
          source: ada
          relation: WORKS_AT
          target: acme
          fact: Ada works at Acme.
          t_valid: 2024-02-01T00:00:00Z
          t_invalid: null
          created_at: 2025-01-10T08:15:00Z
          embedding:
            - 0.12
            - -0.48
            - 0.87
          provenance:
            - episode-3
          attributes:
            confidence: 0.9
          deleted_at: null
          merged_into: null
    EdgeCounts:
      type: object
      required:
        - live
        - soft_deleted
        - stale
        - without_embedding
      properties:
        live:
          format: int64
          type: integer
          minimum: 0
          description: Edges without `deleted_at`.
        soft_deleted:
          format: int64
          type: integer
          minimum: 0
          description: Edges with `deleted_at`.
        stale:
          format: int64
          type: integer
          minimum: 0
          description: Edges, live or not, that ended over 30 days ago.
        without_embedding:
          format: int64
          type: integer
          minimum: 0
          description: Live edges that have no vector.
      title: EdgeCounts
      additionalProperties: true
    EdgeHistory:
      type: object
      required:
        - items
        - next_cursor
        - now
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ProjectChange"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
        now:
          $ref: "#/components/schemas/Whereabouts"
      title: EdgeHistory
      additionalProperties: true
    EdgePage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Edge"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: EdgePage
      additionalProperties: true
    EdgeSummary:
      type: object
      required:
        - id
        - source
        - relation
        - target
        - fact
        - t_valid
        - t_invalid
        - created_at
      properties:
        id:
          type: string
        source:
          type: string
        relation:
          type: string
        target:
          type: string
        fact:
          type: string
        t_valid:
          type:
            - string
            - "null"
          format: date-time
          description: When the fact began to be true.
        t_invalid:
          type:
            - string
            - "null"
          format: date-time
          description: When it stopped; null while it is still true.
        created_at:
          type:
            - string
            - "null"
          format: date-time
          description: When it was recorded.
      title: EdgeSummary
      additionalProperties: true
    Estimate:
      type: object
      required:
        - pairs
        - requests
        - input_tokens
        - output_tokens
        - cost_usd
      properties:
        pairs:
          format: int64
          type: integer
          minimum: 0
          description: Pairs that a full run asks about if none proves a duplicate; every merge saves some.
        requests:
          format: int64
          type: integer
          minimum: 0
          description: Requests for those pairs.
        input_tokens:
          format: int64
          type: integer
          minimum: 0
          description: Approximate.
        output_tokens:
          format: int64
          type: integer
          minimum: 0
          description: Approximate, with an allowance for thinking.
        cost_usd:
          format: double
          type:
            - number
            - "null"
          minimum: 0
          description: Of those tokens. Null if the model's price is not known.
      title: Estimate
      description: What a full tier 2 run needs beyond the cache. Given with a limit of 0.
      additionalProperties: true
    Exclusions:
      type: object
      required:
        - excluded
      properties:
        excluded:
          format: int64
          type: integer
          minimum: 0
          description: The planned changes that are now excluded.
        decided:
          format: int64
          type: integer
          minimum: 0
          description: With `keep_apart`, the decisions that were stored.
      title: Exclusions
      additionalProperties: true
    ExclusionsInput:
      type: object
      properties:
        add:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          maxItems: 100000
          description: No apply may change these edges.
        remove:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          maxItems: 100000
          description: Put these back in the plan.
        add_matching:
          $ref: "#/components/schemas/ChangeFilter"
        remove_matching:
          $ref: "#/components/schemas/ChangeFilter"
        keep_apart:
          type: boolean
          description: Also decide that the pairs which this request adds differ, so that no later run merges them.
      title: ExclusionsInput
      description: A filter stands for every open change that it lists, and `{}` for all of them.
      additionalProperties: false
    FieldDifference:
      type: object
      required:
        - name
      properties:
        name:
          type: string
        edge:
          type: string
          description: The dropped edge's value as JSON, cut at 200 characters.
        survivor:
          type: string
          description: The survivor's value, likewise.
      title: FieldDifference
      description: A side that lacks the field is left out.
      additionalProperties: true
    Firing:
      type: object
      required:
        - succeeded
        - busy
        - failed
        - llm_calls
      properties:
        succeeded:
          format: int64
          type: integer
          minimum: 0
          description: Projects whose runs succeeded.
        unchanged:
          format: int64
          type: integer
          minimum: 0
          description: Projects passed over by `skip_unchanged`.
        busy:
          format: int64
          type: integer
          minimum: 0
          description: Projects passed over, as another run was under way.
        failed:
          format: int64
          type: integer
          minimum: 0
          description: Projects with a run that failed.
        llm_calls:
          format: int64
          type: integer
          minimum: 0
          description: Requests to Claude.
        cost_usd:
          format: double
          type:
            - number
            - "null"
          minimum: 0
          description: What those cost. Null if the model's price is not known.
          x-omitempty: true
        reserved_usd:
          format: double
          type: number
          minimum: 0
          description: The most that the requests without a reply may cost.
      title: Firing
      description: What a schedule's last firing that has ended did. Its sweep says more.
      additionalProperties: true
    ForgottenProject:
      type: object
      required:
        - project
        - audit_id
        - edges
        - runs
        - decisions
        - edges_stay
      properties:
        project:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 256
          description: The project whose edges are meant.
        audit_id:
          type: string
          format: uuid
          description: The audit, of the kind `forget`.
        edges:
          format: int64
          type: integer
          minimum: 0
          description: Edges erased from the built-in table, live or not.
        runs:
          format: int64
          type: integer
          minimum: 0
          description: Runs that lost all but their counts and audits.
        decisions:
          format: int64
          type: integer
          minimum: 0
          description: Decisions erased.
        edges_stay:
          type: boolean
          description: Whether your own store has edges of the project. It is never touched.
      title: ForgottenProject
      additionalProperties: true
    Health:
      type: object
      required:
        - status
      properties:
        status:
          enum:
            - ok
          type: string
      title: Health
      additionalProperties: true
    IgnoreFields:
      anyOf:
        - type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          maxItems: 1000
        - enum:
            - all
          type: string
      title: IgnoreFields
      description: Fields that need not agree for a merge, or `all`. The dropped edge's value leaves the store with it.
    ImportResult:
      type: object
      required:
        - inserted
        - updated
        - unchanged
        - skipped
        - format
        - columns
        - other_columns
        - warnings
      properties:
        inserted:
          format: int64
          type: integer
          minimum: 0
          description: New edges.
        updated:
          format: int64
          type: integer
          minimum: 0
          description: Stored edges that changed.
        unchanged:
          format: int64
          type: integer
          minimum: 0
          description: Stored edges that stayed as they were.
        skipped:
          format: int64
          type: integer
          minimum: 0
          description: Bad rows left out under `on_error=skip`.
        format:
          type: string
          description: "`ndjson`, `json`, `csv`, `markdown`, `parquet` or `graphml`."
        columns:
          type: object
          description: For each field that the file has, the columns or keys that were read as it.
          additionalProperties:
            type: array
            items:
              type: string
        other_columns:
          type: array
          items:
            type: string
          description: The first 100 of those that went to `attributes`.
        group:
          type: string
          description: The project or group that the stored rows name, if any.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Notice"
        first_edges:
          type: array
          items:
            $ref: "#/components/schemas/IncomingEdge"
          description: "In a dry run: the first 10, as read."
      title: ImportResult
      additionalProperties: true
      examples:
        - inserted: 118
          updated: 2
          unchanged: 0
          skipped: 0
          format: ndjson
          columns:
            source:
              - from
            target:
              - to
            relation:
              - relationType
          other_columns:
            - weight
          warnings: []
    IncomingEdge:
      type: object
      required:
        - source
        - target
      properties:
        id:
          type: string
        source:
          type: string
        relation:
          type: string
        target:
          type: string
        fact:
          type: string
        t_valid:
          type:
            - string
            - "null"
          format: date-time
          description: When the fact began to be true.
          x-omitempty: true
        t_invalid:
          type:
            - string
            - "null"
          format: date-time
          description: When it stopped; null while it is still true.
          x-omitempty: true
        created_at:
          type:
            - string
            - "null"
          format: date-time
          description: When it was recorded.
          x-omitempty: true
        embedding:
          type:
            - array
            - "null"
          items:
            format: double
            type: number
          x-omitempty: true
        provenance:
          type: array
          items:
            type: string
          description: The episodes or documents that it came from.
        attributes:
          type: object
          description: Any others. All but bookkeeping, such as `updated_at`, must agree for a merge.
          additionalProperties: true
        deleted_at:
          type:
            - string
            - "null"
          format: date-time
          description: Set by a soft delete; an edge without it is live.
          x-omitempty: true
        merged_into:
          type:
            - string
            - "null"
          description: The edge that took this one in.
          x-omitempty: true
      title: IncomingEdge
      description: An edge on its way in. A field that is absent keeps its stored value, or takes its default.
      additionalProperties: true
    Keep:
      enum:
        - newest
        - fullest
      type: string
      title: Keep
      description: "`fullest` also merges a newer edge into an older one that says more. Default: `newest`."
    KeptPair:
      type: object
      required:
        - stage
        - keep_id
        - drop_id
        - reason
        - explanation
        - similarity
        - keep
        - drop
      properties:
        stage:
          $ref: "#/components/schemas/ChangeStage"
        keep_id:
          type: string
          description: The newer edge.
        drop_id:
          type: string
          description: The older edge.
        reason:
          $ref: "#/components/schemas/KeptReason"
        explanation:
          type:
            - string
            - "null"
          description: Claude's reason, if it was asked.
        similarity:
          format: double
          type:
            - number
            - "null"
          description: The cosine of the two vectors.
        subject:
          $ref: "#/components/schemas/Subject"
        node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        surviving_node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        keep:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        drop:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
      title: KeptPair
      description: "`keep` and `drop` are as planned, and null after `undoable_until`."
      additionalProperties: true
    KeptPairPage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/KeptPair"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: KeptPairPage
      additionalProperties: true
    KeptReason:
      enum:
        - would_shorten
        - separate_periods
        - different_nodes
        - different_numbers
        - decided_distinct
        - distinct
        - conflict
        - unsure
        - unverified
        - merged_elsewhere
        - not_tried
        - would_lose_vector
        - different_owners
        - reverse
        - ambiguous
        - may_be_two_events
      type: string
      title: KeptReason
    ListedDecision:
      type: object
      required:
        - id
        - keep_id
        - drop_id
        - verdict
        - decided_by
        - decided_at
        - keep
        - drop
      properties:
        id:
          type: string
          format: uuid
          description: The decision.
        subject:
          $ref: "#/components/schemas/Subject"
        keep_id:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 512
        drop_id:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 512
        verdict:
          $ref: "#/components/schemas/DecisionVerdict"
        decided_by:
          type:
            - string
            - "null"
          description: The API key's name.
        decided_at:
          type: string
          format: date-time
        keep:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        drop:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        surviving_node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
      title: ListedDecision
      description: "`keep` and `drop` are as they are now; null once erased or reworded."
      additionalProperties: true
    ListedProject:
      type: object
      required:
        - project
        - counts
        - last_run
        - last_node_run
        - states
        - waiting_reviews
      properties:
        project:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 256
          description: The project whose edges are meant.
        counts:
          anyOf:
            - $ref: "#/components/schemas/EdgeCounts"
            - type: "null"
        last_run:
          anyOf:
            - $ref: "#/components/schemas/Run"
            - type: "null"
        last_node_run:
          anyOf:
            - $ref: "#/components/schemas/Run"
            - type: "null"
        states:
          type: array
          items:
            $ref: "#/components/schemas/ProjectState"
        waiting_reviews:
          format: int64
          type: integer
          minimum: 0
          description: The pairs that wait for a person now, counted up to 100.
      title: ListedProject
      description: "`counts` is null for a project that had over 25000 edges within the last minute; get that project to count
        them."
      additionalProperties: true
    MatchAlso:
      anyOf:
        - type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
          maxItems: 1000
        - enum:
            - all
          type: string
      title: MatchAlso
      description: Bookkeeping fields that must agree for a merge too, or `all`. A nested one is written `metadata.hash`.
    NodeRunInput:
      type: object
      required:
        - project
      properties:
        project:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 256
          description: The project whose edges are meant.
        dry_run:
          type: boolean
          description: "Plan only, and change nothing. Default: false."
        max_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude, retries included. 0 gives an estimate. Default: 1000."
        max_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. 0 gives an estimate. Default: no limit."
        max_changes:
          type:
            - integer
            - "null"
          minimum: 0
          maximum: 2000000000
          description: "A real run that plans more fails before it changes anything. Default: no limit."
          x-omitempty: true
        match_also:
          $ref: "#/components/schemas/MatchAlso"
        ignore_fields:
          $ref: "#/components/schemas/IgnoreFields"
      title: NodeRunInput
      additionalProperties: false
    NodeSummary:
      type: object
      required:
        - id
        - name
        - facts
      properties:
        id:
          type: string
          description: In a table, its name.
        name:
          type: string
        facts:
          type: array
          items:
            type: string
          description: A few of its edges, as sentences.
      title: NodeSummary
      additionalProperties: true
    Notice:
      type: object
      required:
        - code
        - message
      properties:
        code:
          type: string
          description: Stable, for programs.
        message:
          type: string
          description: For people.
        rows:
          format: int64
          type: integer
          description: "With `repeated_id`: how many gave way."
      title: Notice
      description: A warning or an error.
      additionalProperties: true
    Outcome:
      enum:
        - waiting
        - running
        - done
        - unchanged
        - cut_short
        - busy
        - failed
        - canceled
      type: string
      title: Outcome
    Outcomes:
      type: object
      required:
        - waiting
        - running
        - done
        - unchanged
        - cut_short
        - busy
        - failed
        - canceled
      properties:
        waiting:
          format: int64
          type: integer
          minimum: 0
          description: Projects that have not had their turn.
        running:
          format: int64
          type: integer
          minimum: 0
          description: Projects under way.
        done:
          format: int64
          type: integer
          minimum: 0
          description: Projects whose runs succeeded, with no work left.
        unchanged:
          format: int64
          type: integer
          minimum: 0
          description: Projects passed over by `skip_unchanged`.
        cut_short:
          format: int64
          type: integer
          minimum: 0
          description: Projects whose runs succeeded, but in which a limit on requests or dollars left work.
        busy:
          format: int64
          type: integer
          minimum: 0
          description: Projects passed over, as another run was under way.
        failed:
          format: int64
          type: integer
          minimum: 0
          description: Projects with a run that failed, or could not start.
        canceled:
          format: int64
          type: integer
          minimum: 0
          description: Projects whose run was cancelled, or that a stopped sweep did not reach.
      title: Outcomes
      additionalProperties: true
    Problem:
      type: object
      required:
        - title
        - status
        - code
        - detail
      properties:
        title:
          type: string
          description: The name of the HTTP status.
        status:
          type: integer
          minimum: 400
          maximum: 599
        code:
          type: string
          description: Stable, for programs.
        detail:
          type: string
          description: What happened and what to do, for people.
        field:
          type: string
          description: "With `invalid_input`: the field or parameter at fault."
        compaction_id:
          type: string
          format: uuid
          description: "With `compaction_in_progress`: the run that holds the project."
        lines:
          type: array
          items:
            $ref: "#/components/schemas/BadLine"
          description: "With a refused file: its first 100 bad records."
        columns:
          type: array
          items:
            type: string
          description: "With `unknown_format` or `ambiguous_columns`: the names found, to choose from in `columns`."
        projects:
          type: array
          items:
            type: string
          description: "With `mixed_projects` or `unknown_group`: the groups in the file."
      title: Problem
      description: An error, as in RFC 9457.
      additionalProperties: true
      examples:
        - title: Bad Request
          status: 400
          code: invalid_input
          detail: dryRun is not a known field
          field: dryRun
    Progress:
      type: object
      required:
        - done
        - total
      properties:
        done:
          format: int64
          type: integer
          minimum: 0
          description: Units of work done in this stage, or phase.
        total:
          format: int64
          type: integer
          minimum: 0
          description: Units in all; 0 while unknown.
        phase:
          type: string
          description: "In tier 2: `embed`, `scan`, then `verify`. Each counts anew."
      title: Progress
      additionalProperties: true
    Project:
      type: object
      required:
        - project
        - counts
        - last_run
        - last_node_run
        - states
        - waiting_reviews
      properties:
        project:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 256
          description: The project whose edges are meant.
        counts:
          $ref: "#/components/schemas/EdgeCounts"
        last_run:
          anyOf:
            - $ref: "#/components/schemas/Run"
            - type: "null"
        last_node_run:
          anyOf:
            - $ref: "#/components/schemas/Run"
            - type: "null"
        states:
          type: array
          items:
            $ref: "#/components/schemas/ProjectState"
        waiting_reviews:
          format: int64
          type: integer
          minimum: 0
          description: The pairs that wait for a person now, counted up to 100.
      title: Project
      additionalProperties: true
      examples:
        - project: acme
          counts:
            live: 112
            soft_deleted: 5
            stale: 0
            without_embedding: 2
          last_run:
            id: 6f1d2c3b-8a47-4e95-b0d6-71c2e3f4a5b6
            kind: compact
            parent_id: null
            schedule: null
            sweep_id: null
            status: succeeded
            input:
              project: acme
              dry_run: false
              tier: 1
              stale_after_days: 30
              keep_history: false
              similarity_threshold: 0.9
              scope: project
              max_llm_calls: 1000
              max_changes: null
              purge_after_days: null
            stage: null
            progress: null
            result:
              exact_deduped: 5
              stale_gc: 3
              semantic_merged: 0
              audit_id: 0b9c7a52-3d1e-4f6a-8c20-5e7d9f1a2b34
              duration: 412
            details:
              edges_scanned: 120
              live_edges: 120
              skipped: 0
              purged: 0
              ended: 0
              nodes_scanned: 0
              nodes_merged: 0
              candidate_pairs: 0
              set_aside: 0
              unverified: 0
              without_embedding: 0
              vectors_compared: 0
              kept_as_events: 0
              folded_copies: 0
              fuller_pairs: 0
              llm_calls: 0
              cached_verdicts: 0
              input_tokens: 0
              output_tokens: 0
              reserved_usd: 0
              cost_usd: 0
              kept_by_field: {}
              differing_fields: {}
            warnings: []
            error: null
            created_at: 2025-03-04T02:00:00Z
            finished_at: 2025-03-04T02:00:00.43Z
            undoable_until: 2025-03-11T02:00:00.43Z
          last_node_run: null
          states: []
          waiting_reviews: 0
    ProjectChange:
      type: object
      required:
        - stage
        - edge_id
        - survivor_id
        - state
        - state_then
        - decided_by
        - excluded
        - ends_at
        - reason
        - similarity
        - edge
        - survivor
        - flags
        - differences
        - blocked_by
        - compaction_id
        - run_kind
        - dry_run
        - run_created_at
      properties:
        stage:
          $ref: "#/components/schemas/ChangeStage"
        edge_id:
          type: string
          description: The edge that is dropped, or ended; or the node.
        survivor_id:
          type:
            - string
            - "null"
          description: The edge that takes it in, or supersedes it; null for a hard delete.
        state:
          $ref: "#/components/schemas/ChangeState"
        state_then:
          $ref: "#/components/schemas/ChangeState"
        decided_by:
          $ref: "#/components/schemas/Decider"
        excluded:
          type: boolean
          description: Whether the plan's stored exclusions name it.
        ends_at:
          type:
            - string
            - "null"
          format: date-time
          description: In the stage `end`, the edge's new `t_invalid`.
        reason:
          type:
            - string
            - "null"
          description: If skipped, a code such as `edge_changed`; else Claude's reason, if it gave one.
        similarity:
          format: double
          type:
            - number
            - "null"
          description: The cosine of the two vectors.
        edge:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        survivor:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        flags:
          type: array
          items:
            $ref: "#/components/schemas/ChangeFlag"
        differences:
          type: array
          items:
            $ref: "#/components/schemas/FieldDifference"
          description: With the flag `fields_differ`, until `undoable_until`.
        survivor_change:
          $ref: "#/components/schemas/SurvivorChange"
        last_survivor_id:
          type: string
          description: "With the flag `chain`: the edge at its end."
        last_survivor:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
        node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        surviving_node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        blocked_by:
          type:
            - string
            - "null"
          format: uuid
          description: With the reason `later_change`, the run to undo first.
        compaction_id:
          type: string
          format: uuid
          description: The run. A plan, its apply and its undo each list the change.
        run_kind:
          $ref: "#/components/schemas/RunKind"
        dry_run:
          type: boolean
          description: Whether that run only planned. `state` says what has become of it.
        run_created_at:
          type: string
          format: date-time
      title: ProjectChange
      description: A `Change`, with the run that it belongs to.
      additionalProperties: true
    ProjectChangePage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ProjectChange"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: ProjectChangePage
      additionalProperties: true
    ProjectOrder:
      enum:
        - name
        - attention
      type: string
      title: ProjectOrder
    ProjectPage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ListedProject"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: ProjectPage
      additionalProperties: true
    ProjectState:
      enum:
        - failed
        - cut_short
        - has_reviews
      type: string
      title: ProjectState
      description: "Why a project needs attention: its newest run on edges, or on nodes, failed or was cut short by a limit;
        or pairs wait for a person."
    Replacements:
      type: object
      required:
        - candidate_pairs
        - unverified
        - cached_verdicts
      properties:
        candidate_pairs:
          format: int64
          type: integer
          minimum: 0
          description: Pairs of which the newer fact may have replaced the older.
        unverified:
          format: int64
          type: integer
          minimum: 0
          description: Those that lack one of the two opinions.
        cached_verdicts:
          format: int64
          type: integer
          minimum: 0
          description: Their verdicts that were read from the cache.
        estimate:
          $ref: "#/components/schemas/Estimate"
      title: Replacements
      description: The share of `end_replaced`. The run's own `unverified`, `cached_verdicts` and `estimate` include it.
      additionalProperties: true
    ResolvedEdge:
      type: object
      required:
        - id
        - source
        - relation
        - target
        - fact
        - t_valid
        - t_invalid
        - created_at
        - embedding
        - provenance
        - attributes
        - deleted_at
        - merged_into
        - resolved_id
      properties:
        id:
          type: string
        source:
          type: string
        relation:
          type: string
        target:
          type: string
        fact:
          type: string
        t_valid:
          type:
            - string
            - "null"
          format: date-time
          description: When the fact began to be true.
        t_invalid:
          type:
            - string
            - "null"
          format: date-time
          description: When it stopped; null while it is still true.
        created_at:
          type:
            - string
            - "null"
          format: date-time
          description: When it was recorded.
        embedding:
          type:
            - array
            - "null"
          items:
            format: double
            type: number
        provenance:
          type: array
          items:
            type: string
          description: The episodes or documents that it came from.
        attributes:
          type: object
          description: Any others. All but bookkeeping, such as `updated_at`, must agree for a merge.
          additionalProperties: true
        deleted_at:
          type:
            - string
            - "null"
          format: date-time
          description: Set by a soft delete; an edge without it is live.
        merged_into:
          type:
            - string
            - "null"
          description: The edge that took this one in.
        resolved_id:
          type:
            - string
            - "null"
          description: The live edge that this one finally merged into, if any.
      title: ResolvedEdge
      additionalProperties: true
    Review:
      type: object
      required:
        - stage
        - keep_id
        - drop_id
        - reason
        - explanation
        - similarity
        - keep
        - drop
        - compaction_id
      properties:
        stage:
          $ref: "#/components/schemas/ChangeStage"
        keep_id:
          type: string
          description: The newer edge.
        drop_id:
          type: string
          description: The older edge.
        reason:
          $ref: "#/components/schemas/KeptReason"
        explanation:
          type:
            - string
            - "null"
          description: Claude's reason, if it was asked.
        similarity:
          format: double
          type:
            - number
            - "null"
          description: The cosine of the two vectors.
        subject:
          $ref: "#/components/schemas/Subject"
        node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        surviving_node:
          anyOf:
            - $ref: "#/components/schemas/NodeSummary"
            - type: "null"
        keep:
          $ref: "#/components/schemas/EdgeSummary"
        drop:
          $ref: "#/components/schemas/EdgeSummary"
        compaction_id:
          type: string
          format: uuid
          description: The last run that found the pair.
      title: Review
      description: A pair that awaits a person. For nodes, `keep` and `drop` hold only `id`, the name as `source`, and a `fact`.
      additionalProperties: true
      examples:
        - stage: exact
          keep_id: edge-42
          drop_id: edge-17
          reason: would_shorten
          explanation: null
          similarity: null
          keep:
            id: edge-42
            source: ada
            relation: WORKS_AT
            target: acme
            fact: Ada works at Acme.
            t_valid: 2024-02-01T00:00:00Z
            t_invalid: 2025-03-01T00:00:00Z
            created_at: 2025-03-02T16:40:00Z
          drop:
            id: edge-17
            source: ada
            relation: WORKS_AT
            target: acme
            fact: Ada works at Acme.
            t_valid: 2024-02-01T00:00:00Z
            t_invalid: null
            created_at: 2025-01-10T08:15:00Z
          compaction_id: 6f1d2c3b-8a47-4e95-b0d6-71c2e3f4a5b6
    ReviewPage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Review"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: ReviewPage
      additionalProperties: true
    Run:
      type: object
      required:
        - id
        - kind
        - parent_id
        - schedule
        - sweep_id
        - status
        - input
        - stage
        - progress
        - result
        - details
        - warnings
        - error
        - created_at
        - finished_at
        - undoable_until
      properties:
        id:
          type: string
          format: uuid
          description: The run.
        kind:
          $ref: "#/components/schemas/RunKind"
        parent_id:
          type:
            - string
            - "null"
          format: uuid
          description: The run that this one applies or undoes.
        schedule:
          type:
            - string
            - "null"
          description: The schedule that started it.
        sweep_id:
          type:
            - string
            - "null"
          format: uuid
          description: The sweep that started it.
        status:
          $ref: "#/components/schemas/RunStatus"
        input:
          $ref: "#/components/schemas/RunInput"
        stage:
          type:
            - string
            - "null"
          description: The activity under way, such as `exactDedup`.
        progress:
          anyOf:
            - $ref: "#/components/schemas/Progress"
            - type: "null"
        waiting:
          $ref: "#/components/schemas/Waiting"
        result:
          anyOf:
            - $ref: "#/components/schemas/CompactionResult"
            - type: "null"
        details:
          $ref: "#/components/schemas/RunDetails"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Notice"
        error:
          anyOf:
            - $ref: "#/components/schemas/Notice"
            - type: "null"
        created_at:
          type: string
          format: date-time
        finished_at:
          type:
            - string
            - "null"
          format: date-time
        undoable_until:
          type:
            - string
            - "null"
          format: date-time
          description: Until then it can be applied or undone, and shows edges' content.
      title: Run
      additionalProperties: true
      examples:
        - id: 6f1d2c3b-8a47-4e95-b0d6-71c2e3f4a5b6
          kind: compact
          parent_id: null
          schedule: null
          sweep_id: null
          status: succeeded
          input:
            project: acme
            dry_run: false
            tier: 1
            stale_after_days: 30
            keep_history: false
            similarity_threshold: 0.9
            scope: project
            max_llm_calls: 1000
            max_changes: null
            purge_after_days: null
          stage: null
          progress: null
          result:
            exact_deduped: 5
            stale_gc: 3
            semantic_merged: 0
            audit_id: 0b9c7a52-3d1e-4f6a-8c20-5e7d9f1a2b34
            duration: 412
          details:
            edges_scanned: 120
            live_edges: 120
            skipped: 0
            purged: 0
            ended: 0
            nodes_scanned: 0
            nodes_merged: 0
            candidate_pairs: 0
            set_aside: 0
            unverified: 0
            without_embedding: 0
            vectors_compared: 0
            kept_as_events: 0
            folded_copies: 0
            fuller_pairs: 0
            llm_calls: 0
            cached_verdicts: 0
            input_tokens: 0
            output_tokens: 0
            reserved_usd: 0
            cost_usd: 0
            kept_by_field: {}
            differing_fields: {}
          warnings: []
          error: null
          created_at: 2025-03-04T02:00:00Z
          finished_at: 2025-03-04T02:00:00.43Z
          undoable_until: 2025-03-11T02:00:00.43Z
    RunDetails:
      type: object
      required:
        - edges_scanned
        - live_edges
        - skipped
        - purged
        - ended
        - nodes_scanned
        - nodes_merged
        - candidate_pairs
        - set_aside
        - unverified
        - without_embedding
        - vectors_compared
        - kept_as_events
        - folded_copies
        - fuller_pairs
        - llm_calls
        - cached_verdicts
        - input_tokens
        - output_tokens
        - reserved_usd
        - cost_usd
        - kept_by_field
        - differing_fields
      properties:
        edges_scanned:
          format: int64
          type: integer
          minimum: 0
          description: The project's edges, live or not, when the run looked.
        live_edges:
          format: int64
          type: integer
          minimum: 0
          description: The live ones among them.
        skipped:
          format: int64
          type: integer
          minimum: 0
          description: Planned changes that were not carried out; each says why.
        purged:
          format: int64
          type: integer
          minimum: 0
          description: Soft-deleted edges erased by `purge_after_days`.
        ended:
          format: int64
          type: integer
          minimum: 0
          description: Edges whose `t_invalid` was set, as a person decided or `end_replaced` found.
        nodes_scanned:
          format: int64
          type: integer
          minimum: 0
          description: The nodes that a run of the kind `nodes` found on the live edges.
        nodes_merged:
          format: int64
          type: integer
          minimum: 0
          description: Nodes whose edges moved to another; for an undo, moved back.
        candidate_pairs:
          format: int64
          type: integer
          minimum: 0
          description: Pairs within the threshold and scope.
        set_aside:
          format: int64
          type: integer
          minimum: 0
          description: Candidate pairs kept apart without asking Claude.
        unverified:
          format: int64
          type: integer
          minimum: 0
          description: Pairs that needed a verdict and got none.
        without_embedding:
          format: int64
          type: integer
          minimum: 0
          description: Edges left out of tier 2 for want of a usable vector.
        vectors_compared:
          format: int64
          type: integer
          minimum: 0
          description: Vectors that tier 2 compared anew; the pairs among the rest were known from the run before.
        kept_as_events:
          format: int64
          type: integer
          minimum: 0
          description: Copies that stay because they may be other events than the newest copy.
        folded_copies:
          format: int64
          type: integer
          minimum: 0
          description: In a dry run, the further copies that `fold_text` would merge.
        fuller_pairs:
          format: int64
          type: integer
          minimum: 0
          description: "Newer edges that `keep: fullest` would merge into an older one that says more."
        llm_calls:
          format: int64
          type: integer
          minimum: 0
          description: Requests sent to Claude, but for those that it turned away with 429 or 529.
        cached_verdicts:
          format: int64
          type: integer
          minimum: 0
          description: Verdicts read from the cache.
        input_tokens:
          format: int64
          type: integer
          minimum: 0
          description: As Claude reported them.
        output_tokens:
          format: int64
          type: integer
          minimum: 0
          description: As Claude reported them.
        reserved_usd:
          format: double
          type: number
          minimum: 0
          description: The most that the requests without a reply may cost. It counts toward `max_cost_usd`.
        model:
          type: string
          description: The model that the run asks, or would.
        cost_usd:
          format: double
          type:
            - number
            - "null"
          minimum: 0
          description: Of the reported tokens. Null if the model's price is not known.
        kept_by_field:
          type: object
          properties: {}
          additionalProperties:
            format: int64
            type: integer
          description: For each other field, the edges that it kept from merging or, in tier 2, from being compared with most
            others.
        differing_fields:
          type: object
          properties: {}
          additionalProperties:
            format: int64
            type: integer
          description: For each field that need not agree, the planned merges in which it differs.
        left_live_edges:
          type: boolean
          description: After a run that erased edges, whether the project still had a live one.
        estimate:
          $ref: "#/components/schemas/Estimate"
        replacements:
          $ref: "#/components/schemas/Replacements"
        similarity_histogram:
          type: array
          items:
            $ref: "#/components/schemas/SimilarityBin"
      title: RunDetails
      additionalProperties: true
    RunInput:
      type: object
      required:
        - project
        - dry_run
        - tier
        - stale_after_days
        - keep_history
        - similarity_threshold
        - scope
        - max_llm_calls
        - max_changes
        - purge_after_days
      properties:
        project:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 256
          description: The project whose edges are meant.
        dry_run:
          type: boolean
          description: "Plan only, and change nothing. Default: false."
        tier:
          $ref: "#/components/schemas/Tier"
        stale_after_days:
          type:
            - integer
            - "null"
          minimum: 1
          maximum: 365000
          description: "Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`."
        keep_history:
          type: boolean
          description: "Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless
            `stale_after_days` is a number."
        keep_events:
          type: boolean
          description: "Keep copies whose dates show that they may be two events. Default: true."
        similarity_threshold:
          format: double
          type:
            - number
            - "null"
          minimum: 0.5
          exclusiveMaximum: 1
          description: "Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9."
        spelling_threshold:
          format: double
          type: number
          minimum: 0.5
          exclusiveMaximum: 1
          description: "The threshold where a project has no vectors, so that spellings are compared. Default: a given
            `similarity_threshold`, or else 0.6."
        scope:
          $ref: "#/components/schemas/Scope"
        fold_text:
          type: boolean
          description: "Exact copies may differ in case, spacing and a final full stop. Default: false."
        keep:
          $ref: "#/components/schemas/Keep"
        end_replaced:
          type: boolean
          description: "In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false."
        max_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude, retries included. 0 gives an estimate. Default: 1000."
        max_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. 0 gives an estimate. Default: no limit."
        max_changes:
          type:
            - integer
            - "null"
          minimum: 0
          maximum: 2000000000
          description: "A real run that plans more fails before it changes anything. Default: no limit."
        purge_after_days:
          type:
            - integer
            - "null"
          minimum: 1
          maximum: 365000
          description: "Also erase edges that this service soft-deleted longer ago. Default: never."
        rescan:
          type: boolean
          description: "Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every
            edge anew. Default: false."
        match_also:
          $ref: "#/components/schemas/MatchAlso"
        ignore_fields:
          $ref: "#/components/schemas/IgnoreFields"
        exclude_edge_ids:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          maxItems: 100000
          description: Leave out the changes that would drop these edges.
        edge_ids:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          minItems: 1
          maxItems: 100000
          description: "Revert only the changes that dropped these edges. Default: the whole run."
        keep_apart:
          type: boolean
          description: "Record the pairs as `distinct`, so that they do not merge again. Default: true with `edge_ids`."
        force:
          type: boolean
          description: "With `edge_ids`, restore those edges even if their survivor, source or project has since been changed or
            removed. Default: false."
        subject:
          $ref: "#/components/schemas/Subject"
      title: RunInput
      description: The input with its defaults. An apply or undo repeats that of its parent.
      additionalProperties: true
    RunKind:
      enum:
        - compact
        - apply
        - undo
        - forget
        - nodes
      type: string
      title: RunKind
    RunOptions:
      type: object
      required:
        - dry_run
        - tier
        - stale_after_days
        - keep_history
        - similarity_threshold
        - scope
        - max_llm_calls
        - max_changes
        - purge_after_days
      properties:
        dry_run:
          type: boolean
          description: "Plan only, and change nothing. Default: false."
        tier:
          $ref: "#/components/schemas/Tier"
        stale_after_days:
          type:
            - integer
            - "null"
          minimum: 1
          maximum: 365000
          description: "Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`."
        keep_history:
          type: boolean
          description: "Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless
            `stale_after_days` is a number."
        keep_events:
          type: boolean
          description: "Keep copies whose dates show that they may be two events. Default: true."
        similarity_threshold:
          format: double
          type:
            - number
            - "null"
          minimum: 0.5
          exclusiveMaximum: 1
          description: "Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9."
        spelling_threshold:
          format: double
          type: number
          minimum: 0.5
          exclusiveMaximum: 1
          description: "The threshold where a project has no vectors, so that spellings are compared. Default: a given
            `similarity_threshold`, or else 0.6."
        scope:
          $ref: "#/components/schemas/Scope"
        fold_text:
          type: boolean
          description: "Exact copies may differ in case, spacing and a final full stop. Default: false."
        keep:
          $ref: "#/components/schemas/Keep"
        end_replaced:
          type: boolean
          description: "In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false."
        max_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude, retries included. 0 gives an estimate. Default: 1000."
        max_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. 0 gives an estimate. Default: no limit."
        max_changes:
          type:
            - integer
            - "null"
          minimum: 0
          maximum: 2000000000
          description: "A real run that plans more fails before it changes anything. Default: no limit."
        purge_after_days:
          type:
            - integer
            - "null"
          minimum: 1
          maximum: 365000
          description: "Also erase edges that this service soft-deleted longer ago. Default: never."
        rescan:
          type: boolean
          description: "Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every
            edge anew. Default: false."
        match_also:
          $ref: "#/components/schemas/MatchAlso"
        ignore_fields:
          $ref: "#/components/schemas/IgnoreFields"
      title: RunOptions
      description: The input of each run, with the defaults that a run would take now.
      additionalProperties: true
    RunOptionsInput:
      type: object
      properties:
        dry_run:
          type: boolean
          description: "Plan only, and change nothing. Default: false."
        tier:
          $ref: "#/components/schemas/Tier"
        stale_after_days:
          type:
            - integer
            - "null"
          minimum: 1
          maximum: 365000
          description: "Erase edges that ended longer ago than this; null erases none. Default: 30, or null with `keep_history`."
          x-omitempty: true
        keep_history:
          type: boolean
          description: "Merge only edges whose `t_invalid` is equal. Default: false, but true on a Graphiti graph unless
            `stale_after_days` is a number."
        keep_events:
          type: boolean
          description: "Keep copies whose dates show that they may be two events. Default: true."
        similarity_threshold:
          format: double
          type:
            - number
            - "null"
          minimum: 0.5
          exclusiveMaximum: 1
          description: "Pairs above this cosine are candidates. Null, with scope `same_nodes`, takes all. Default: 0.9."
          x-omitempty: true
        spelling_threshold:
          format: double
          type: number
          minimum: 0.5
          exclusiveMaximum: 1
          description: "The threshold where a project has no vectors, so that spellings are compared. Default: a given
            `similarity_threshold`, or else 0.6."
        scope:
          $ref: "#/components/schemas/Scope"
        fold_text:
          type: boolean
          description: "Exact copies may differ in case, spacing and a final full stop. Default: false."
        keep:
          $ref: "#/components/schemas/Keep"
        end_replaced:
          type: boolean
          description: "In tier 2, also end the facts that newer ones have replaced, on two opinions of Claude. Default: false."
        max_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude, retries included. 0 gives an estimate. Default: 1000."
        max_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. 0 gives an estimate. Default: no limit."
        max_changes:
          type:
            - integer
            - "null"
          minimum: 0
          maximum: 2000000000
          description: "A real run that plans more fails before it changes anything. Default: no limit."
          x-omitempty: true
        purge_after_days:
          type:
            - integer
            - "null"
          minimum: 1
          maximum: 365000
          description: "Also erase edges that this service soft-deleted longer ago. Default: never."
          x-omitempty: true
        rescan:
          type: boolean
          description: "Compare all vectors, not only new and changed ones. The merges are the same; `end_replaced` pairs every
            edge anew. Default: false."
        match_also:
          $ref: "#/components/schemas/MatchAlso"
        ignore_fields:
          $ref: "#/components/schemas/IgnoreFields"
      title: RunOptionsInput
      additionalProperties: false
      description: The input of each run, without `project`.
    RunPage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Run"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: RunPage
      additionalProperties: true
    RunStatus:
      enum:
        - queued
        - running
        - succeeded
        - failed
        - canceled
      type: string
      title: RunStatus
    Schedule:
      type: object
      required:
        - name
        - cron
        - time_zone
        - projects
        - input
        - max_total_llm_calls
        - next_fire_times
        - paused
        - revision
        - last_fired_at
        - running
      properties:
        name:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
          description: Up to 100 letters, digits, `_`, `.` and `-`.
        cron:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 200
          description: Five fields, as in `30 3 * * *`; or `@daily`, `@every 6h`.
        time_zone:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 100
          description: "An IANA name. Default: `UTC`."
        projects:
          $ref: "#/components/schemas/ScheduledProjects"
        input:
          $ref: "#/components/schemas/RunOptions"
        merge_nodes:
          type: boolean
          description: "Merge each project's nodes before its compaction, under the same limits. Default: false."
        skip_unchanged:
          type: boolean
          description: "Pass over a project in which a run could find nothing new. Default: false."
        max_total_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude in all the runs of one sweep. Default: 10000."
        max_total_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. Default: no limit."
        next_fire_times:
          type: array
          items:
            type: string
            format: date-time
          description: The next few; none if it is paused, or no date matches.
        paused:
          type: boolean
          description: A paused schedule fires only when it is told to.
        revision:
          type: string
          description: Changes with the definition. Send it as `If-Match`.
        empty_projects:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
            description: The project whose edges are meant.
          description: Those that it names which have no edges. Absent while that is unknown.
        last_fired_at:
          type:
            - string
            - "null"
          format: date-time
        last_firing:
          $ref: "#/components/schemas/Firing"
        last_sweep_id:
          type: string
          format: uuid
          description: Its newest firing, which may be under way.
        running:
          type: boolean
          description: Whether a firing is under way. One that falls due meanwhile is left out.
      title: Schedule
      additionalProperties: true
      examples:
        - name: nightly
          cron: 30 3 * * *
          time_zone: UTC
          projects:
            - acme
          input:
            dry_run: false
            tier: 2
            stale_after_days: 30
            keep_history: false
            similarity_threshold: 0.9
            scope: project
            max_llm_calls: 1000
            max_changes: null
            purge_after_days: null
          max_total_llm_calls: 10000
          next_fire_times:
            - 2025-06-02T03:30:00Z
            - 2025-06-03T03:30:00Z
            - 2025-06-04T03:30:00Z
          last_fired_at: 2025-06-01T03:30:00Z
          running: false
          paused: false
          revision: q3Zk1vXo8mTa
    ScheduleInput:
      type: object
      required:
        - cron
        - projects
      properties:
        cron:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 200
          description: Five fields, as in `30 3 * * *`; or `@daily`, `@every 6h`.
        time_zone:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 100
          description: "An IANA name. Default: `UTC`."
        projects:
          $ref: "#/components/schemas/ScheduledProjects"
        input:
          $ref: "#/components/schemas/RunOptionsInput"
        merge_nodes:
          type: boolean
          description: "Merge each project's nodes before its compaction, under the same limits. Default: false."
        skip_unchanged:
          type: boolean
          description: "Pass over a project in which a run could find nothing new. Default: false."
        max_total_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude in all the runs of one sweep. Default: 10000."
        max_total_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. Default: no limit."
      title: ScheduleInput
      additionalProperties: false
    SchedulePage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Schedule"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: SchedulePage
      additionalProperties: true
    ScheduledProjects:
      anyOf:
        - type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
            description: The project whose edges are meant.
          minItems: 1
          maxItems: 1000
        - enum:
            - all
          type: string
      title: ScheduledProjects
      description: "A list, or `all`: every project that has edges when the sweep begins."
    Scope:
      enum:
        - project
        - same_nodes
        - both
      type: string
      title: Scope
      description: "`same_nodes` keeps only pairs that join the same two nodes; `both` adds all of those to the project's.
        Default: `project`."
    SimilarityBin:
      type: object
      required:
        - above
        - up_to
        - pairs
      properties:
        above:
          format: double
          type: number
        up_to:
          format: double
          type: number
        pairs:
          format: int64
          type: integer
          minimum: 0
          description: Candidate pairs with a cosine in this range.
      title: SimilarityBin
      additionalProperties: true
    Subject:
      enum:
        - edges
        - nodes
      type: string
      title: Subject
      description: What the ids are of. Where it is absent, edges.
    SurvivorChange:
      type: object
      required:
        - stage
        - survivor_id
      properties:
        stage:
          $ref: "#/components/schemas/ChangeStage"
        survivor_id:
          type:
            - string
            - "null"
      title: SurvivorChange
      description: "With the flag `chain`: the change that drops the survivor."
      additionalProperties: true
    Sweep:
      type: object
      required:
        - id
        - kind
        - parent_id
        - schedule
        - status
        - projects
        - input
        - max_total_llm_calls
        - outcomes
        - result
        - details
        - warnings
        - error
        - created_at
        - finished_at
        - undoable_until
      properties:
        id:
          type: string
          format: uuid
          description: The sweep.
        kind:
          $ref: "#/components/schemas/SweepKind"
        parent_id:
          type:
            - string
            - "null"
          format: uuid
          description: The sweep that this one applies or undoes.
        schedule:
          type:
            - string
            - "null"
          description: The schedule of which it is a firing.
        status:
          $ref: "#/components/schemas/RunStatus"
        projects:
          $ref: "#/components/schemas/ScheduledProjects"
        input:
          $ref: "#/components/schemas/RunOptions"
        merge_nodes:
          type: boolean
          description: "Merge each project's nodes before its compaction, under the same limits. Default: false."
        skip_unchanged:
          type: boolean
          description: "Pass over a project in which a run could find nothing new. Default: false."
        max_total_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude in all the runs of one sweep. Default: 10000."
        max_total_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. Default: no limit."
        outcomes:
          $ref: "#/components/schemas/Outcomes"
        result:
          $ref: "#/components/schemas/SweepResult"
        details:
          $ref: "#/components/schemas/RunDetails"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Notice"
        error:
          anyOf:
            - $ref: "#/components/schemas/Notice"
            - type: "null"
        created_at:
          type: string
          format: date-time
        finished_at:
          type:
            - string
            - "null"
          format: date-time
        undoable_until:
          type:
            - string
            - "null"
          format: date-time
          description: Until then all of it can be applied or undone.
      title: Sweep
      description: "One operation over many projects. It has `succeeded` once every project has had its turn: `outcomes` says
        how they fared. `details` sums the runs' details."
      additionalProperties: true
      examples:
        - id: 3c5e9b14-72d0-4a86-9f31-d84b0a6c7e25
          kind: compact
          parent_id: null
          schedule: nightly
          status: succeeded
          projects: all
          input:
            dry_run: false
            tier: 1
            stale_after_days: 30
            keep_history: false
            similarity_threshold: 0.9
            scope: project
            max_llm_calls: 1000
            max_changes: null
            purge_after_days: null
          max_total_llm_calls: 10000
          outcomes:
            waiting: 0
            running: 0
            done: 298
            unchanged: 0
            cut_short: 0
            busy: 1
            failed: 1
            canceled: 0
          result:
            exact_deduped: 1204
            stale_gc: 87
            semantic_merged: 0
          details:
            edges_scanned: 9120
            live_edges: 9120
            skipped: 0
            purged: 0
            ended: 0
            nodes_scanned: 0
            nodes_merged: 0
            candidate_pairs: 0
            set_aside: 0
            unverified: 0
            without_embedding: 0
            vectors_compared: 0
            kept_as_events: 0
            folded_copies: 0
            fuller_pairs: 0
            llm_calls: 0
            cached_verdicts: 0
            input_tokens: 0
            output_tokens: 0
            reserved_usd: 0
            cost_usd: 0
            kept_by_field: {}
            differing_fields: {}
          warnings: []
          error: null
          created_at: 2025-03-04T02:00:00Z
          finished_at: 2025-03-04T02:00:09.2Z
          undoable_until: 2025-03-11T02:00:00.43Z
    SweepFollowUpInput:
      type: object
      properties:
        projects:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 256
            description: The project whose edges are meant.
          minItems: 1
          maxItems: 1000
          description: "Only these. Default: all of the sweep's."
      title: SweepFollowUpInput
      additionalProperties: false
    SweepInput:
      type: object
      required:
        - projects
      properties:
        projects:
          $ref: "#/components/schemas/ScheduledProjects"
        input:
          $ref: "#/components/schemas/RunOptionsInput"
        merge_nodes:
          type: boolean
          description: "Merge each project's nodes before its compaction, under the same limits. Default: false."
        skip_unchanged:
          type: boolean
          description: "Pass over a project in which a run could find nothing new. Default: false."
        max_total_llm_calls:
          type: integer
          minimum: 0
          maximum: 2000000000
          description: "The most requests to Claude in all the runs of one sweep. Default: 10000."
        max_total_cost_usd:
          format: double
          type: number
          minimum: 0
          maximum: 1000000
          description: "The most that those requests may cost. Default: no limit."
        nodes_only:
          type: boolean
          description: "Merge each project's nodes, and compact nothing. Default: false."
      title: SweepInput
      additionalProperties: false
    SweepKind:
      enum:
        - compact
        - nodes
        - apply
        - undo
      type: string
      title: SweepKind
    SweepPage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Sweep"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: SweepPage
      additionalProperties: true
    SweepResult:
      type: object
      required:
        - exact_deduped
        - stale_gc
        - semantic_merged
      properties:
        exact_deduped:
          format: int64
          type: integer
          minimum: 0
          description: Edges merged into an identical one.
        stale_gc:
          format: int64
          type: integer
          minimum: 0
          description: Edges erased because they ended long ago.
        semantic_merged:
          format: int64
          type: integer
          minimum: 0
          description: Edges merged into one that says the same in other words.
      title: SweepResult
      description: What the runs that have ended changed; in a dry sweep, would change; in an undo, restored.
      additionalProperties: true
    SweptProject:
      type: object
      required:
        - project
        - outcome
        - result
        - waiting_reviews
        - error
        - runs
      properties:
        project:
          type: string
          pattern: ^[^\x00]*$
          minLength: 1
          maxLength: 256
          description: The project whose edges are meant.
        outcome:
          $ref: "#/components/schemas/Outcome"
        result:
          $ref: "#/components/schemas/SweepResult"
        waiting_reviews:
          format: int64
          type: integer
          minimum: 0
          description: The pairs that wait for a person now, counted up to 100.
        error:
          anyOf:
            - $ref: "#/components/schemas/Notice"
            - type: "null"
        runs:
          type: array
          items:
            $ref: "#/components/schemas/Run"
          description: Its runs in this sweep, oldest first.
      title: SweptProject
      additionalProperties: true
    SweptProjectPage:
      type: object
      required:
        - items
        - next_cursor
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SweptProject"
        next_cursor:
          type:
            - string
            - "null"
          description: Pass as `cursor` for the next page; null on the last.
      title: SweptProjectPage
      additionalProperties: true
    Tier:
      enum:
        - 1
        - 2
      title: Tier
      type: integer
      description: "1: exact only; 2: exact and semantic. Default: 1."
    UndoInput:
      type: object
      properties:
        edge_ids:
          type: array
          items:
            type: string
            pattern: ^[^\x00]*$
            minLength: 1
            maxLength: 512
          minItems: 1
          maxItems: 100000
          description: "Revert only the changes that dropped these edges. Default: the whole run."
        keep_apart:
          type: boolean
          description: "Record the pairs as `distinct`, so that they do not merge again. Default: true with `edge_ids`."
        force:
          type: boolean
          description: "With `edge_ids`, restore those edges even if their survivor, source or project has since been changed or
            removed. Default: false."
      title: UndoInput
      additionalProperties: false
    Waiting:
      type: object
      required:
        - reason
        - since
        - until
      properties:
        reason:
          enum:
            - overloaded
            - rate_limited
          type: string
        since:
          type: string
          format: date-time
        until:
          type: string
          format: date-time
          description: If Claude is still busy after this, the run fails.
      title: Waiting
      description: Claude turns requests away, and the run keeps trying. That costs nothing.
      additionalProperties: true
    Whereabouts:
      type: object
      required:
        - edge_id
        - edge
      properties:
        edge_id:
          type: string
          description: This edge, or the last one that it has merged into.
        edge:
          anyOf:
            - $ref: "#/components/schemas/EdgeSummary"
            - type: "null"
      title: Whereabouts
      description: Where the fact is now. `edge` is null if no live edge holds it.
      additionalProperties: true
