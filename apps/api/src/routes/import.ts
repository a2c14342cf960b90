import { ImportResult } from "@compactor/contract";
import { CONTENT_FAULTS } from "@compactor/formats";
import Type from "typebox";
import { projectInPath } from "../access/subjects.ts";
import { Importer, ImportOptions } from "../imports/importer.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

// The route reads any Content-Type, but the spec names one: given several, generated clients cannot send a file.
const upload = { "application/octet-stream": { schema: Type.String({ format: "binary" }) } };

export function importRoutes(api: Api, services: Services): void {
  const importer = new Importer(services);
  // The handler streams the body, whatever its type.
  api.removeAllContentTypeParsers();
  api.addContentTypeParser("*", (_request, _body, done) => done(null));

  api.post("/projects/:project/edges", {
    config: { access: { needs: "write", to: projectInPath } },
    schema: {
      operationId: "importEdges",
      summary: "Import a file of edges, all or nothing",
      description:
        "The format is told from the content, gzipped or not, whatever the Content-Type. " +
        "An edge with a stored `id` is updated, and keeps " +
        "absent fields and what it inherited. A merged edge stays merged while its survivor says all that it does.",
      params: ProjectPath,
      querystring: ImportOptions,
      upload,
      response: { 200: answer("What was stored, or in a dry run would be.", ImportResult) },
      problems: [
        "upload_stalled",
        "import_refused",
        "import_conflict",
        "file_too_large",
        "temporary_folder_unusable",
        ...CONTENT_FAULTS,
      ],
    },
    async handler({ raw, params: { project }, query, caller }) {
      const result = await importer.import(raw, project, query);
      if (query.dry_run) return result;
      const { inserted, updated, skipped } = result;
      services.logger.info({ project, requested_by: caller.name, inserted, updated, skipped }, "Imported edges");
      return result;
    },
  });
}
