import { Upload } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import type { Schema } from "../api/types";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { Notice } from "../ui/notice";
import { toast } from "../ui/toasts";

interface Props {
  onRead: (file: Schema<"MarketFile">) => Promise<void>;
}

// The bytes go as they are: the server works out the encoding and the separator.
function read(content: Blob | string): Promise<Schema<"MarketFile">> {
  return answer(
    api.POST("/v1/market-files", {
      body: "",
      bodySerializer: () => content,
      headers: { "Content-Type": "text/csv" },
    }),
  );
}

/** Says what a file holds that the form has not taken. */
export function LeftOut({ market, ignoredColumns, notes }: Schema<"MarketFile">): JSX.Element {
  const names = ignoredColumns.map((name) => `“${name}”`);
  return (
    <>
      {names.length > 0 && (
        <Notice tone="warn">
          Ignored the {names.length === 1 ? "column" : "columns"} {names.join(", ")}. The usual
          headings are title, probability, loading and weight.
        </Notice>
      )}
      {notes.map((note) => (
        <Notice key={note} tone="warn">
          Note: {note}.
        </Notice>
      ))}
      {market.liquidity !== undefined && (
        <Notice tone="warn">Ignored the file’s liquidity. What you put up sets it.</Notice>
      )}
    </>
  );
}

export function PasteForm({ onRead }: Props): JSX.Element {
  const [text, setText] = useState("");
  return (
    <Form action="Add these questions" submit={() => read(text).then(onRead)}>
      <TextField
        label="One question a line, or rows from a spreadsheet"
        hint="Put its chance after it, if you like. Rows from a spreadsheet can have the headings title, probability, loading and weight."
        placeholder={"Will wheat top 8 tonnes a hectare? 60%\nWill bread get dearer? 35%"}
        rows={8}
        required
        value={text}
        onChange={setText}
      />
    </Form>
  );
}

export function UploadButton({ onRead }: Props): JSX.Element {
  const upload = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.[0];
    if (!file) return;
    void read(file)
      .then(onRead)
      .catch((error: unknown) => {
        toast(`${file.name}: ${(error as Error).message}`, "bad");
      })
      .finally(() => (currentTarget.value = ""));
  };
  return (
    <label class="button small">
      <Upload size={15} /> Upload a CSV file or workbook
      <input class="unseen" type="file" accept=".csv,.tsv,.txt,.xlsx,text/csv" onChange={upload} />
    </label>
  );
}
