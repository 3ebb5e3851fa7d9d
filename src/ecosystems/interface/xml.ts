import sax from "sax";

/** An element of a file of settings. */
export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: XmlElement[];
}

const MAX_DEPTH = 100;

/** The root element, without comments and layout. Undefined if the text does not parse. */
export function parseXml(text: string): XmlElement | undefined {
  const top: XmlElement = { name: "", attributes: {}, text: "", children: [] };
  const open = [top];
  const parser = sax.parser(true);
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = ({ name, attributes }) => {
    const element = { name, attributes: { ...(attributes as Record<string, string>) }, text: "", children: [] };
    open.at(-1)?.children.push(element);
    if (open.push(element) > MAX_DEPTH) throw new Error("nested too deeply");
  };
  parser.onclosetag = () => void open.pop();
  parser.ontext = parser.oncdata = (part) => {
    (open.at(-1) ?? top).text += part.trim().replace(/\s+/g, " ");
  };
  try {
    parser.write(text).close();
    return top.children[0];
  } catch {
    return undefined;
  }
}
