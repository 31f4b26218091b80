// The script runs before the rest of the file has arrived: first the items' details, then their pictures.

const waiting = new Set();

// Calls `deliver` now, and whenever more of the file has come, until it returns true.
function untilArrived(deliver) {
  if (!deliver()) waiting.add(deliver);
}

function deliverWaiting() {
  for (const deliver of waiting) if (deliver()) waiting.delete(deliver);
}

const arrivals = new MutationObserver(deliverWaiting);
arrivals.observe(document.body, { childList: true, subtree: true });
document.addEventListener("DOMContentLoaded", () => {
  arrivals.disconnect();
  deliverWaiting();
});

// The details are whole once the element after them has begun.
function hasDetails() {
  if (!data.texts && document.getElementById("pictures")) {
    const { texts, rows } = JSON.parse(document.getElementById("details").textContent);
    rows.forEach((details, position) => Object.assign(data.rows[position], details));
    data.texts = texts;
  }
  return Boolean(data.texts);
}

function withDetails(use) {
  untilArrived(() => {
    if (hasDetails()) use();
    return hasDetails();
  });
}
