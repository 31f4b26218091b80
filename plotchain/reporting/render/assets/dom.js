// Text from users and models reaches the page only through `element`, as text.

const data = JSON.parse(document.getElementById("data").textContent);

// Control characters could hide or reorder text, so they are spelt out.
const printable = (text) =>
  text.replace(/\r\n/g, "\n").replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}]/gu, (character) => {
    return `\\u${character.codePointAt(0).toString(16).padStart(4, "0")}`;
  });

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  const present = children.flat(Infinity).filter(Boolean);
  node.append(...present.map((child) => (child instanceof Node ? child : printable(String(child)))));
  return node;
}

// Children may be nested lists, and those that are empty or false are left out.
const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function figure(value, digits = 6) {
  if (typeof value !== "number") return String(value);
  const rounded = Number(value.toPrecision(digits));
  return Math.abs(rounded) >= 1e9 ? rounded.toExponential() : String(rounded);
}

// The error of a field that must be exact is stored as a million.
const errorSize = (error) => (Math.abs(error) >= 1e6 ? "over 1e6" : figure(Number(Math.abs(error).toFixed(2)), 3));

const counted = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

const own = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : "");

function button(attributes, onClick, ...children) {
  const node = element("button", { type: "button", ...attributes }, children);
  node.addEventListener("click", onClick);
  return node;
}
