import { startService } from "../../../test/support/service.ts";
import { describeStore } from "../../store/test/conformance.ts";
import { usedBySql } from "./used-by-sql.ts";

describeStore({
  name: "the built-in table",
  open: async (options) => usedBySql(await startService(options), "compactor.edges", "deleted_at is null"),
});
