// Elements are made here, never from HTML, so a user's text stays text.

export const byId = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

type Attributes = Readonly<Record<string, string | number | boolean>>;

function filled<T extends Element>(made: T, attributes: Attributes, children: readonly (Node | string)[]): T {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export const html = (tag: string, attributes: Attributes = {}, ...children: (Node | string)[]): HTMLElement =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag: string, attributes: Attributes = {}, ...children: (Node | string)[]): SVGElement =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

/** Makes the buttons in `bar` a choice of one, named by their values. Gives the function that chooses. */
export function tabs(bar: HTMLElement, onChoice: (name: string) => void): (name: string) => void {
  const buttons = [...bar.querySelectorAll("button")];
  const choose = (name: string): void => {
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.value === name));
    onChoice(name);
  };
  for (const button of buttons) button.onclick = () => choose(button.value);
  return choose;
}

export const downloadLink = (name: string, content: BlobPart): HTMLElement =>
  html("a", { href: URL.createObjectURL(new Blob([content])), download: name.replace(/.*\//, "") }, name);
