// The address holds the view: the filters, the order, the open items and their repeats, and what is on the screen.
// The controls and the list only ever follow it, so that links, Back and reloading cannot disagree with them.

const controls = [...document.querySelectorAll("#filters [name]")];
// The keys that say where one is in the list. They lapse when the list changes.
const PLACE_KEYS = ["item", "repeat", "at", "enlarged", "section"];

const currentView = () => new URLSearchParams(location.hash.slice(1));
const chosen = (view, name) => view.get(name) ?? own(data.defaults, name);
const without = (view, names) => new URLSearchParams([...view].filter(([name]) => !names.includes(name)));
const only = (view, names) => new URLSearchParams([...view].filter(([name]) => names.includes(name)));

// A repeat is written as its number and its item's id, as in `2:pump_007`.
const isRepeatOf = (written, id) => written.slice(written.indexOf(":") + 1) === id;
const repeatOf = (view, id) => parseInt(view.getAll("repeat").find((written) => isRepeatOf(written, id)));

function viewOfItem(view, id) {
  const alone = without(view, PLACE_KEYS);
  alone.set("item", id);
  if (repeatOf(view, id)) alone.set("repeat", `${repeatOf(view, id)}:${id}`);
  return alone;
}

function replaceAddress(view, state = {}) {
  history.replaceState({ ...history.state, ...state }, "", view.size ? `#${view}` : location.href.split("#")[0]);
}

function setControls(view) {
  for (const control of controls) {
    const value = chosen(view, control.name);
    control.querySelector(".unknown")?.remove();
    // An address may come from another page, whose value no item here has.
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.append(element("option", { class: "unknown", value }, value));
    }
    if (control.value !== value) control.value = value;
  }
  const unmarked = view.get("marks") === "off";
  document.body.classList.toggle("unmarked", unmarked);
  for (const toggle of document.querySelectorAll("[name=marks]")) toggle.checked = !unmarked;
}

const runNamed = (name) => data.runs.findIndex((known) => known.name === name);

// The positions of the run that is shown and of the one that it is compared with.
function runsOf(view) {
  const [run, against] = [chosen(view, "run"), chosen(view, "against")].map(runNamed);
  return against < 0 || against === run ? [run] : [run, against];
}
