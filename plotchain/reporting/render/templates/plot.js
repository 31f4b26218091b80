// An item's picture. The pictures are the end of the file, so one may be asked for before it has arrived.

const enlarged = document.getElementById("enlarged");

// `sides` are the fields and names of the answer and of what it is compared with.
function plot(picture, sides) {
  const note = element("p", { class: "placeholder" }, "The picture is still loading.");
  const frame = element("figure", { class: "plot" }, note);
  const deliver = () => {
    const stored = document.getElementById(`picture-${picture}`);
    if (stored) {
      const button = element("button", { type: "button", class: "picture", title: "Enlarge" });
      button.addEventListener("click", () => enlarge(stored, sides));
      frame.replaceChildren(...marked(button, stored, sides));
    } else if (document.readyState !== "loading") {
      note.textContent = "The picture is gone, or this file is cut short.";
    }
    return Boolean(stored);
  };
  untilArrived(deliver);
  return frame;
}

// Puts the picture in `holder`, and returns that with its caption.
function marked(holder, stored, [now, before]) {
  const image = element("img", { alt: "The plot of this item", src: stored.value });
  const caption = element("figcaption", { class: "key" });
  image.addEventListener("load", () => {
    if (!now.fields.some((field) => field.marks)) return;
    const { width = image.naturalWidth, height = image.naturalHeight } = stored.dataset;
    const marks = overlay(now.fields, before?.fields ?? [], width, height);
    const toggle = element("input", { type: "checkbox", name: "marks" });
    toggle.checked = !document.body.classList.contains("unmarked");
    holder.append(marks);
    caption.append(element("label", {}, toggle, "Marks"), ...key(marks, now.name, before?.name));
  });
  holder.append(image);
  return [holder, caption];
}

function enlarge(stored, sides) {
  const [holder, caption] = marked(element("div", { class: "picture" }), stored, sides);
  const close = element("button", { type: "button" }, "Close");
  for (const target of [close, holder]) target.addEventListener("click", () => enlarged.close());
  enlarged.replaceChildren(element("header", {}, caption, close), element("div", { class: "scroll" }, holder));
  enlarged.showModal();
}

enlarged.addEventListener("click", (event) => event.target === enlarged && enlarged.close());
