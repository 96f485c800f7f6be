import { Download } from "lucide-preact";
import type { JSX } from "preact";

/** Downloads from one of the API's export routes. */
export function ExportLinks({ route, what }: { route: string; what: string }): JSX.Element {
  return (
    <div class="chips">
      {["CSV", "JSON"].map((format) => (
        <a
          key={format}
          class="button small"
          download
          href={`${route}?format=${format.toLowerCase()}`}
          aria-label={`Download ${what} as ${format}`}
        >
          <Download size={15} /> {format}
        </a>
      ))}
    </div>
  );
}
