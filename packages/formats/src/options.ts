import { OneOf } from "@compactor/contract";
import Type, { type Static } from "typebox";

/** Every option is one string, so that it serves as a query parameter and as a flag. */
export const ReadOptions = Type.Partial(
  Type.Object({
    columns: Type.String({
      maxLength: 4096,
      description:
        "Which column or key holds which field, as in `source=From,target=To,fact=Sentence`. `id=` reads no column as the id.",
    }),
    date_order: OneOf(["dmy", "mdy"], { description: "How to read `03/04/2025` when no other date settles it." }),
    epoch_unit: OneOf(["s", "ms", "us"], {
      description: "The unit of times given as a number since 1970. Default: told from the size, for 1973 to 2286.",
    }),
    delimiter: OneOf(["comma", "semicolon", "tab", "pipe"], { description: "For CSV. Default: told from the header." }),
    encoding: Type.String({
      maxLength: 40,
      description:
        "Such as `windows-1251` or `shift_jis`. Default: UTF-8, UTF-16 or Windows-1252, told from the bytes.",
    }),
  }),
);
export type ReadOptions = Static<typeof ReadOptions>;
