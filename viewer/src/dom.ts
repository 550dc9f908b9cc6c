// The only way in which the page makes elements. Strings become text nodes, so nothing in a model can become markup.

export type Content = Node | string | false | undefined;
type Attributes = Record<string, string | number | undefined>;

function filled<T extends Element>(element: T, attributes: Attributes, content: Content[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const part of content) if (part) element.append(part);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...content: Content[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, content);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...content: Content[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

export function button(attributes: Attributes, onClick: () => void, ...content: Content[]): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, ...content);
  element.addEventListener("click", onClick);
  return element;
}

/** A long name, which may break after its separators. */
export function breakable(name: string): HTMLElement {
  return html("span", {}, ...name.split(/(?<=[/._])/).flatMap((piece) => [piece, html("wbr")]));
}

/** A message, with what stands in backticks as code. A name may end in backticks of its own. */
export function prose(text: string): Content[] {
  return text.split(/`([^`]*`*)`/).map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));
}
