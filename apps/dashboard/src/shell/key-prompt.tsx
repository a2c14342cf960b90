import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { setKey } from "../api/session.ts";
import { Form, TextField } from "../ui/fields.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";

export function KeyPrompt({ wasWrong }: { wasWrong: boolean }): JSX.Element {
  const [typed, setTyped] = useState("");
  return (
    <Page title="Enter an API key" lead="This service shows its data only to those who hold a key." isNarrow>
      <Form class="card" onSubmit={() => setKey(typed.trim())}>
        {wasWrong && <Notice tone="danger">The service does not know that key. Check it, and try again.</Notice>}
        <TextField
          label="API key"
          hint="It stays in this tab until you close it. An operator makes keys with “compactor key”."
          type="password"
          pattern="\s*[!-~]+\s*"
          title="A key has no spaces and no accents."
          required
          autofocus
          value={typed}
          onValue={setTyped}
        />
        <div class="actions">
          <button type="submit" class="primary">
            Continue
          </button>
        </div>
      </Form>
    </Page>
  );
}
