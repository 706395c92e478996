// Makes the controls of the panel, and brings them up to date without losing the focus or what is being typed.
// Texts only ever become text nodes, so nothing in a user's file can be markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

const HANDLERS = /** @type {const} */ (["onclick", "onchange", "oninput"]);

/** The keys that the program has not yet taken. Until it has, its text is older than the field's. */
export const typing = { keys: 0 };

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function patch(old, fresh) {
  const isTypedIn = old === document.activeElement && old.getAttribute("value") === fresh.getAttribute("value");
  const chosen = fresh instanceof HTMLSelectElement ? fresh.value : "";
  // Whether a section is open is the user's to say.
  for (const { name } of [...old.attributes])
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (name !== "open") old.setAttribute(name, value);
  for (const handler of HANDLERS) Object.assign(old, { [handler]: fresh[handler] });
  const hasNewText = old.textContent !== fresh.textContent;
  update(old, [...fresh.childNodes]);
  if (old instanceof HTMLSelectElement) old.value = chosen;
  if (old instanceof HTMLTextAreaElement && hasNewText && typing.keys === 0) old.value = old.defaultValue;
  if (old instanceof HTMLInputElement && old.type === "checkbox") old.checked = old.defaultChecked;
  else if (old instanceof HTMLInputElement && !isTypedIn) old.value = old.defaultValue;
}

/**
 * Gives an element these children. Those that it has already stay, if they are of the same tag and name.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function update(parent, children) {
  const nodes = children.flatMap((child) => (child ? [typeof child === "string" ? new Text(child) : child] : []));
  // A section that comes or goes must not push the others out of their places.
  const [had, wanted] = [[...parent.childNodes], nodes].map((list) => new Set(list.map(idOf)));
  for (const old of [...parent.children]) if (old.id && !wanted.has(old.id)) old.remove();
  for (const [index, fresh] of nodes.entries()) {
    const old = parent.childNodes[index];
    if (!old || (idOf(fresh) && !had.has(idOf(fresh)))) {
      parent.insertBefore(fresh, old ?? null);
    } else if (old instanceof HTMLElement && fresh instanceof HTMLElement && isTheSame(old, fresh)) {
      patch(old, fresh);
    } else if (!old.isEqualNode(fresh)) {
      old.replaceWith(fresh);
    }
  }
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.id : "");

/** @type {(one: HTMLElement, other: HTMLElement) => boolean} */
const isTheSame = (one, other) =>
  one.tagName === other.tagName && one.id === other.id && one.getAttribute("name") === other.getAttribute("name");

/** @param {Child[]} children */
export const row = (...children) => make("div", { class: "row" }, ...children);

/** @param {string} text */
export const heading = (text) => make("h2", {}, text);

/** @param {string} text */
export const note = (text) => make("p", { class: "small" }, text);

/** @type {(id: string, title: string, ...children: Child[]) => HTMLElement} */
export const section = (id, title, ...children) => make("details", { id }, make("summary", {}, title), ...children);

/** @type {(text: string, onclick: () => unknown, attributes?: Attributes) => HTMLElement} */
export const button = (text, onclick, attributes = {}) =>
  make("button", { type: "button", class: "control", onclick, ...attributes }, text);

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
const labelled = (label, control) => make("label", {}, make("span", {}, label), control);

/** @param {Event} event */
const inputOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/**
 * An empty field gives `undefined`.
 * @param {string} label
 * @param {unknown} value
 * @param {(value: number | undefined) => unknown} onChange
 * @param {unknown} [placeholder] What holds while it is empty.
 */
export function numberField(label, value, onChange, placeholder) {
  /** @param {Event} event */
  const onchange = (event) => {
    const input = inputOf(event);
    if (input.reportValidity()) onChange(input.value === "" ? undefined : input.valueAsNumber);
  };
  // A span or a distribution is too much for one field.
  const isPlain = value === undefined || typeof value === "number";
  const attributes = { type: "number", step: "any", name: label, value: isPlain ? value : undefined, onchange };
  return labelled(
    label,
    make("input", { ...attributes, placeholder: String(isPlain ? (placeholder ?? "") : "as written") }),
  );
}

/** @type {(label: string, value: unknown, onChange: (value: string | undefined) => unknown) => HTMLElement} */
export function textField(label, value, onChange) {
  /** @param {Event} event */
  const onchange = (event) => onChange(inputOf(event).value || undefined);
  return labelled(label, make("input", { type: "text", name: label, value: String(value ?? ""), onchange }));
}

/** @type {(label: string, checked: boolean, onChange: (checked: boolean) => unknown) => HTMLElement} */
export function checkbox(label, checked, onChange) {
  /** @param {Event} event */
  const onchange = (event) => onChange(inputOf(event).checked);
  return make("label", {}, make("input", { type: "checkbox", name: label, checked, onchange }), label);
}

/**
 * @param {string} label
 * @param {(string | [string, string])[]} choices Values, or pairs of a value and its words.
 * @param {string} chosen
 * @param {(value: string) => unknown} onChange
 */
export function menu(label, choices, chosen, onChange) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  if (!pairs.some(([value]) => value === chosen)) pairs.unshift([chosen, chosen || "…"]);
  const options = pairs.map(([value, text]) => make("option", { value, selected: value === chosen }, text));
  /** @param {Event} event */
  const onchange = (event) => onChange(inputOf(event).value);
  return labelled(label, make("select", { class: "control", name: label, onchange }, ...options));
}

/** @param {[string, string][]} pairs */
export const facts = (pairs) =>
  make(
    "table",
    { class: "facts" },
    ...pairs.map(([name, value]) => make("tr", {}, make("th", {}, name), make("td", {}, value))),
  );

/**
 * Opens the section that holds a control, and gives that the focus.
 * @param {string} within The id of an element.
 * @param {string} name
 */
export function focusOn(within, name) {
  const control = document.querySelector(`#${within} [name="${CSS.escape(name)}"]`);
  control?.closest("details")?.setAttribute("open", "");
  if (control instanceof HTMLElement) control.focus();
}
