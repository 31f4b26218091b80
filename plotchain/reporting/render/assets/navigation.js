// The events that change the address, and the way back: to the same view, the same place and the same focus.

const SCROLL_PAUSE_MS = 150;
// The item that is being read is the one at this share of the window's height.
const READING_LINE = 0.3;

// The list grows as its pictures load, so `keepPlace` is done again until the reader moves.
let keepPlace = null;
// The filter that the keyboard is stepping through, whose values are one step for Back.
let stepping = { control: null, hasStepped: false };
let held = {};
let scrollTimer = 0;

const itemNamed = (id) => [...list.children].find((item) => item.dataset.id === id);
const focusables = () => [...document.querySelectorAll("a[href], #filters [name]")].filter((node) => !node.closest("#list, #reasons"));

function goTo(view, state = {}) {
  clearTimeout(scrollTimer);
  replaceAddress(currentView(), { scrollY, focus: focusables().indexOf(document.activeElement) });
  history.pushState(state, "", `#${view}`);
  showView();
}

function holdPlace(move) {
  keepPlace = () => {
    move();
    held = { y: scrollY, height: list.offsetHeight };
  };
  keepPlace();
}

// Scrolls to what the address names: the item being read, a section, the item opened last, or else the list.
function reveal() {
  const view = currentView();
  const item = itemNamed(view.get("at") ?? (view.has("section") ? null : view.getAll("item").at(-1)));
  const target = item?.firstChild ?? document.getElementById(view.get("section")) ?? document.getElementById("items");
  if (!item) target.tabIndex = -1;
  holdPlace(() => (target.matches("table") ? target.closest("section") : target).scrollIntoView());
  target.focus({ preventScroll: true });
}

function noteOpenItems(id, isOpening) {
  const others = [...list.querySelectorAll(".item[open]")].map((item) => item.dataset.id).filter((other) => other !== id);
  const open = isOpening ? [...others, id] : others;
  const view = without(currentView(), ["item", "at", "section"]);
  // An address without any item would open the first ones again.
  for (const name of open.length || without(view, ["marks", "repeat"]).size ? open : [""]) view.append("item", name);
  replaceAddress(view);
}

function noteReading() {
  if (enlarged.open || keepPlace) return;
  const y = READING_LINE * innerHeight;
  const read = [...list.querySelectorAll(".item[open]")].find((item) => {
    const { top, bottom } = item.getBoundingClientRect();
    return top <= y && y < bottom;
  });
  const view = without(currentView(), ["at", "section"]);
  const lastOpened = itemNamed(view.getAll("item").at(-1))?.getBoundingClientRect();
  const isLastInView = lastOpened && lastOpened.top < innerHeight && lastOpened.bottom > y;
  if (read && !isLastInView) view.set("at", read.dataset.id);
  replaceAddress(view, { scrollY });
}

function showRepeat(id, number) {
  const view = new URLSearchParams([...currentView()].filter(([name, value]) => name !== "repeat" || !isRepeatOf(value, id)));
  view.append("repeat", `${number}:${id}`);
  replaceAddress(view);
  showView();
  itemNamed(id).querySelector(".repeats [aria-pressed=true]").focus();
}

function enlarge(id) {
  const view = currentView();
  view.set("enlarged", id);
  goTo(view, { isEnlarged: true });
}

enlarged.addEventListener("click", ({ target }) => (target === enlarged || target.closest(".picture")) && enlarged.close());
enlarged.addEventListener("close", () => {
  if (enlarged.open || !currentView().has("enlarged")) return;
  if (history.state?.isEnlarged) history.back();
  else replaceAddress(without(currentView(), ["enlarged"]));
});

const filterBar = document.getElementById("filters");
filterBar.addEventListener("keydown", ({ target }) => {
  if (stepping.control !== target) stepping = { control: target, hasStepped: false };
});
for (const type of ["focusout", "pointerdown"]) filterBar.addEventListener(type, () => (stepping = {}));
filterBar.addEventListener("input", ({ target }) => {
  const view = without(currentView(), [target.name, ...PLACE_KEYS]);
  if (target.value !== own(data.defaults, target.name)) view.set(target.name, target.value);
  keepPlace = null;
  if (stepping.control === target && stepping.hasStepped) {
    replaceAddress(view);
    showView();
  } else {
    goTo(view);
  }
  stepping.hasStepped = true;
});

document.addEventListener("change", ({ target }) => {
  if (target.name !== "marks") return;
  const view = without(currentView(), ["marks"]);
  if (!target.checked) view.set("marks", "off");
  replaceAddress(view);
  setControls(view);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const wanted = new URLSearchParams(link.hash.slice(1));
  let kept = only(currentView(), link.id === "clear" ? ["run", "against", "sort", "marks"] : ["marks"]);
  if (wanted.has("section")) kept = without(currentView(), ["section", "at"]);
  goTo(new URLSearchParams([...without(wanted, ["marks"]), ...kept]));
  reveal();
});

history.scrollRestoration = "manual";
new ResizeObserver(() => keepPlace?.()).observe(list);
for (const type of ["wheel", "touchstart", "keydown", "pointerdown"]) window.addEventListener(type, () => (keepPlace = null), true);
window.addEventListener("scroll", () => {
  // The browser scrolls by itself too, but only when the list has grown.
  if (scrollY !== held.y && list.offsetHeight === held.height) keepPlace = null;
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(noteReading, SCROLL_PAUSE_MS);
});

// An address that was typed or pasted has no state.
window.addEventListener("popstate", ({ state }) => {
  clearTimeout(scrollTimer);
  stepping = {};
  showView();
  if (state?.scrollY === undefined) return location.hash && reveal();
  holdPlace(() => scrollTo(0, state.scrollY));
  focusables()[state.focus]?.focus({ preventScroll: true });
});

showView();
if (only(currentView(), ["item", "at"]).size || (location.hash && history.state?.scrollY === undefined)) reveal();
else if (history.state?.scrollY) holdPlace(scrollTo.bind(window, 0, history.state.scrollY));
// Until now a search has had only the ids to go by.
withDetails(() => {
  if (!currentView().has("search")) return;
  showView();
  if (currentView().has("item")) reveal();
});
