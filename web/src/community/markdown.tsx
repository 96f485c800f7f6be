import type { JSX } from "preact";

import { useLoad } from "../lib/use-load";

async function loadRenderer(): Promise<(text: string) => string> {
  const { default: MarkdownIt } = await import("markdown-it");
  // Raw HTML stays text, and markdown-it refuses script links. An image would tell its host who
  // is reading, and a heading would pass for one of the page's own.
  const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
  markdown.disable(["image", "heading", "lheading", "table"]);
  markdown.renderer.rules.link_open = (tokens, index, options, _, renderer) => {
    tokens[index]?.attrSet("rel", "nofollow noreferrer ugc");
    return renderer.renderToken(tokens, index, options);
  };
  return (text) => markdown.render(text);
}

let renderer: ReturnType<typeof loadRenderer> | undefined;

/** What a user wrote. It shows as plain text until the library has arrived. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const render = useLoad(() => (renderer ??= loadRenderer()), []).value;
  if (!render) return <p class="prose lagging">{text}</p>;
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: render(text) }} />;
}
