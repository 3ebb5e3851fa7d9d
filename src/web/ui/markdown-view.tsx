import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { clip } from "../../util/text/text.ts";
import { CodeBlock } from "./code-block.tsx";
import { LinkedText } from "./ref-links.tsx";

// Renders users' Markdown as text and a fixed set of elements. No string is ever parsed as HTML.

/** Pairing emphasis marks takes quadratic time, so a very long paragraph gets no emphasis. */
const unlessLong = (rest: string) => (rest.length > 3000 ? undefined : false);

const marked = new Marked({ gfm: true, breaks: true, tokenizer: { emStrong: unlessLong, del: unlessLong } });

export function MarkdownView({ text }: { text: string }) {
  const content = useMemo(() => {
    try {
      return render(marked.lexer(text), false);
    } catch {
      // Deep nesting can overflow the stack.
      return <p class="verbatim">{text}</p>;
    }
  }, [text]);
  return <div class="prose">{content}</div>;
}

export function ShowAll({ isWhole, onToggle }: { isWhole: boolean; onToggle(isWhole: boolean): void }) {
  return (
    <button type="button" class="as-link" aria-expanded={isWhole} onClick={() => onToggle(!isWhole)}>
      {isWhole ? "Show less" : "Show all"}
    </button>
  );
}

const BRIEF_LENGTH = 400;

/** The start of a long text, with a button for the rest. */
export function BriefMarkdown({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  // A text that is only a little longer is not worth a click.
  if (text.length <= 1.5 * BRIEF_LENGTH) return <MarkdownView text={text} />;
  return (
    <>
      <MarkdownView text={isWhole ? text : clip(text, BRIEF_LENGTH)} />
      <ShowAll isWhole={isWhole} onToggle={setWhole} />
    </>
  );
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };

/** The lexer does not decode named entities, since it expects its output to become HTML. */
const decoded = (text: string) => text.replace(/&(amp|lt|gt|quot|apos|nbsp);/g, (_, name) => ENTITIES[name] ?? "");

function outbound(href: string, label: ComponentChildren): ComponentChildren {
  const url = URL.canParse(decoded(href)) ? new URL(decoded(href)) : undefined;
  if (!url || !["http:", "https:", "mailto:"].includes(url.protocol)) return label;
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noopener noreferrer nofollow">
      {label}
    </a>
  );
}

function render(tokens: readonly Token[], isInLink: boolean): ComponentChildren {
  return tokens.map((token) => element(token as MarkedToken, isInLink));
}

function element(token: MarkedToken, isInLink: boolean): ComponentChildren {
  const inner = (tokens: Token[]) => render(tokens, isInLink);
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "text":
      if (token.tokens) return inner(token.tokens);
      return isInLink ? decoded(token.text) : <LinkedText text={decoded(token.text)} />;
    case "escape":
      return token.text;
    case "paragraph":
      return <p>{inner(token.tokens)}</p>;
    // This is not a real heading, so that a writer cannot change the page's outline.
    case "heading":
      return <p class={token.depth < 3 ? "heading major" : "heading"}>{inner(token.tokens)}</p>;
    case "strong":
      return <strong>{inner(token.tokens)}</strong>;
    case "em":
      return <em>{inner(token.tokens)}</em>;
    case "del":
      return <del>{inner(token.tokens)}</del>;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <CodeBlock text={token.text} />;
    case "blockquote":
      return <blockquote>{inner(token.tokens)}</blockquote>;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "list":
      return token.ordered ? <ol start={token.start || 1}>{inner(token.items)}</ol> : <ul>{inner(token.items)}</ul>;
    case "list_item":
      return <li>{inner(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token);
    case "link":
      return outbound(token.href, render(token.tokens, true));
    // An image becomes a link, since loading it would tell its host who is reading.
    case "image":
      return isInLink ? token.text : outbound(token.href, `Image: ${token.text || token.href}`);
    case "html":
      return token.block ? <p class="verbatim">{token.raw}</p> : token.raw;
  }
}

function table({ header, rows }: Tokens.Table) {
  const cells = (row: Tokens.TableCell[], Cell: "th" | "td") =>
    row.map(({ tokens, align }, column) => (
      <Cell key={column} style={{ textAlign: align }}>
        {render(tokens, false)}
      </Cell>
    ));
  return (
    <table>
      <thead>
        <tr>{cells(header, "th")}</tr>
      </thead>
      <tbody>
        {rows.map((row, place) => (
          <tr key={place}>{cells(row, "td")}</tr>
        ))}
      </tbody>
    </table>
  );
}
