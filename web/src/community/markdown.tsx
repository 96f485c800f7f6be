import type { MarkdownIt as Renderer } from "markdown-it";
import type { JSX } from "preact";

import { useLoad } from "../lib/use-load";

async function loadRenderer(): Promise<Renderer> {
  const { default: MarkdownIt } = await import("markdown-it");
  // Raw HTML stays text, and markdown-it refuses script links. An image would tell its host who
  // is reading, and a heading would pass for one of the page's own.
  const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
  markdown.disable(["image", "heading", "lheading", "table"]);
  markdown.renderer.rules.link_open = (tokens, index, options, _, renderer) => {
    tokens[index]?.attrSet("rel", "nofollow noreferrer ugc");
    return renderer.renderToken(tokens, index, options);
  };
  return markdown;
}

let renderer: ReturnType<typeof loadRenderer> | undefined;

function useRenderer(): Renderer | undefined {
  return useLoad(() => (renderer ??= loadRenderer()), []).value;
}

/** What a user wrote. It shows as plain text until the library has arrived. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const markdown = useRenderer();
  if (!markdown) return <p class="prose lagging">{text}</p>;
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: markdown.render(text) }} />;
}

/** The writer's own words on one line, without their marks and without what they quote. */
export function Excerpt({ text }: { text: string }): JSX.Element {
  const markdown = useRenderer();
  if (!markdown) return <span class="lagging">{text}</span>;
  const { body } = new DOMParser().parseFromString(markdown.render(text), "text/html");
  for (const quote of body.querySelectorAll("blockquote")) quote.remove();
  return <>{body.textContent?.replace(/\s+/g, " ").trim()}</>;
}
