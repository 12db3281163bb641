// An agent repeats what it reads in documents and on web pages, so its text is not trusted.
//
// - HTML is shown as text. That is what `react-markdown` does, unless you add `rehype-raw`.
// - An image becomes a link. Loading it would send its URL, and any secret in it, to another site.
// - A link must be a full web or mail address. It opens in a new tab, and has no referrer.

import { Component, memo } from "react";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";

const COMPONENTS = {
  a: SafeLink,
  img: ({ src, alt }) => <SafeLink href={src}>{alt ? `Image: ${alt}` : "Image"}</SafeLink>,
  // What scrolls sideways must be within the keyboard's reach.
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
};

export function SafeLink({ href, children }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

export const Markdown = memo(function Markdown({ text }) {
  return (
    <div className="text markdown" dir="auto">
      <OrPlainText text={text}>
        <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      </OrPlainText>
    </div>
  );
});

/** Text that is nested too deeply overflows the parser's stack. That must not blank the page. */
class OrPlainText extends Component {
  state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  render() {
    return this.state.hasFailed ? <p>{this.props.text}</p> : this.props.children;
  }
}
