import { Upload } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { answer, api } from "../api/client";
import type { NewMarket } from "../api/types";
import { TextField } from "../ui/fields";
import { Form } from "../ui/form";
import { toast } from "../ui/toasts";

interface Props {
  onRead: (market: NewMarket) => void;
}

// The bytes go as they are: the server works out the encoding and the separator.
function read(content: Blob | string): Promise<NewMarket> {
  return answer(
    api.POST("/v1/market-files", {
      body: "",
      bodySerializer: () => content,
      headers: { "Content-Type": "text/csv" },
    }),
  );
}

export function PasteForm({ onRead }: Props): JSX.Element {
  const [text, setText] = useState("");
  return (
    <Form
      action="Add these questions"
      submit={async () => {
        onRead(await read(text));
      }}
    >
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
      .then(onRead, (error: unknown) => {
        toast(`${file.name}: ${(error as Error).message}`, "bad");
      })
      .finally(() => (currentTarget.value = ""));
  };
  return (
    <label class="button small">
      <Upload size={15} /> Upload a CSV file
      <input class="unseen" type="file" accept=".csv,.tsv,.txt,text/csv" onChange={upload} />
    </label>
  );
}
