// An item's picture and charts. The pictures are the end of the file, so one may be asked for before it has arrived.

const NOT_CALIBRATED = "The place of the axes in the picture is not known, so the curves are drawn on axes of their own.";

// `sides` are the fields and names of the answer and of what it is compared with.
function plot(row, sides, { isEnlarged = false } = {}) {
  const charts = chartsOf(row);
  const { sawPicture, entry, fields } = sides[0];
  if (sawPicture && !row.picture && !charts.length) return null;
  const surfaces = element("div", { class: isEnlarged ? "scroll" : "surfaces" });
  const caption = element("figcaption", { class: "key" });
  const frame = element("figure", { class: `plot${charts.length ? " charted" : ""}` }, isEnlarged ? [caption, surfaces] : [surfaces, caption]);
  const explain = () => {
    const toggle = element("input", { type: "checkbox", name: "marks" });
    toggle.checked = !document.body.classList.contains("unmarked");
    caption.replaceChildren();
    filled(caption, {}, [
      frame.querySelector(".picture .marks") && element("label", {}, toggle, "Marks"),
      key(frame, sides),
      singleButtons(frame, fields.filter(({ number }) => number)),
      charts.length && row.picture && sawPicture && element("p", {}, NOT_CALIBRATED),
    ]);
  };
  if (!sawPicture) {
    surfaces.append(element("p", { class: "placeholder" }, "No picture was sent."));
  } else if (row.picture) {
    const holder = isEnlarged ? element("div") : button({ title: "Enlarge" }, () => enlarge(entry.id));
    holder.className = "picture";
    const note = surfaces.appendChild(element("p", { class: "placeholder" }, "The picture is still loading."));
    whenPictureArrives(row.picture, note, (stored) => note.replaceWith(marked(holder, stored, row, sides, explain)));
  }
  for (const { chart, names } of charts) {
    const holder = surfaces.appendChild(element("div", { class: "chart" }, chartAxes(chart)));
    keepDrawn(holder, CHART, (surface) => overlay(row, sides, names, null, surface));
  }
  if (charts.length) explain();
  return frame;
}

function whenPictureArrives(picture, note, show) {
  untilArrived(() => {
    const stored = document.getElementById(`picture-${picture}`);
    if (stored) show(stored);
    else if (document.readyState !== "loading") note.textContent = "The picture is gone, or this file is cut short.";
    return Boolean(stored);
  });
}

// Puts the picture in `holder`, and then its marks, if it has any.
function marked(holder, stored, row, sides, explain) {
  const image = holder.appendChild(element("img", { alt: "The plot of this item", src: stored.value }));
  const isOnPicture = ({ name, marks, curve }) => marks || (curve && !row.curves[name].chart);
  const names = sides[0].fields.filter(isOnPicture).map(({ name }) => name);
  const zooms = zoomingSide(sides);
  image.addEventListener("load", () => {
    if (!names.length && !zooms) return;
    const { width = image.naturalWidth, height = image.naturalHeight } = stored.dataset;
    keepDrawn(holder, { width: Number(width), height: Number(height) }, (surface) => overlay(row, sides, names, zooms, surface));
    explain();
  });
  return holder;
}
